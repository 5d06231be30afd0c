//! The Reserve view's charts.

use std::rc::Rc;

use ruscope::reserve::{ReservationCurves, Sizing};

use super::{MONTHLY, RUS, SHORT, TALL, chart};
use crate::{Axis, Cells, Chart, Concept, Data, Mark, Unit};

pub fn reservation_cost(curves: &ReservationCurves, sizing: &Sizing) -> Chart {
    let name = if sizing.held_rus.0 > 0 { "RU/s reserved on top of what you hold" } else { "RU/s reserved" };
    let term = |years| {
        if years == sizing.years {
            (Concept::Reservation, Mark::Line)
        } else {
            (Concept::Alternative, Mark::ThinLine)
        }
    };
    let (one, three) = (term(1), term(3));
    chart("Cost by reservation size", Axis { name, ..RUS }, MONTHLY, TALL)
        .with("1 year", one.0, one.1, Data::Points(curves.cost[0].clone()))
        .with("3 years", three.0, three.1, Data::Points(curves.cost[1].clone()))
        .upright("Full cover", Concept::Floor, (sizing.full_cover_rus - sizing.held_rus).0 as f64)
        .upright("Buy", Concept::Limit, sizing.commitment.rus.0 as f64)
        .draggable()
}

pub fn load_duration(curves: &ReservationCurves, sizing: &Sizing) -> Chart {
    let values = Rc::new(curves.duration.iter().map(|&need| need as f32).collect());
    let need = Cells { start: 0.0, step: 1.0, values };
    let x = Axis { unit: Unit::Count, name: "Hours, the busiest first" };
    chart("Need against the reservation", x, Axis { name: "Meter RU/s", ..RUS }, TALL)
        .with("Need", Concept::Billed, Mark::Area, Data::Cells(need))
        .level("Reserved", Concept::Reservation, (sizing.held_rus + sizing.commitment.rus).0 as f64)
        .draggable()
}

pub fn commitment(sizing: &Sizing) -> Chart {
    let savings =
        [0.0].into_iter().chain(sizing.commitment.cumulative_saving.iter().map(|saving| saving.to_f64()));
    let points = savings.enumerate().map(|(month, saving)| (month as f64, saving)).collect();
    let (x, y) = (Axis { unit: Unit::Count, name: "Months" }, Axis { name: "Saved so far", ..MONTHLY });
    chart("Saving over the whole term", x, y, SHORT).with(
        "Saved so far",
        Concept::Reservation,
        Mark::Area,
        Data::Points(points),
    )
}
