//! The Reserve and Storage views' charts.

use std::rc::Rc;

use ruscope::Time;
use ruscope::forecast::{Forecast, Month, ResourceMonth};
use ruscope::reserve::{ReservationCurves, Sizing};

use super::{MONTHLY, RUS, SHORT, TALL, chart};
use crate::{Axis, Cells, Chart, Concept, Data, Mark, Unit};

pub fn reservation_cost(curves: &ReservationCurves, sizing: &Sizing) -> Chart {
    let name = if sizing.held_rus.0 > 0 { "RU/s reserved on top of what you hold" } else { "RU/s reserved" };
    chart("Cost by reservation size", Axis { name, ..RUS }, MONTHLY, TALL)
        .with("1 year", Concept::Reservation, Mark::Line, Data::Points(curves.cost[0].clone()))
        .with("3 years", Concept::Alternative, Mark::ThinLine, Data::Points(curves.cost[1].clone()))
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

fn by_month(title: &str, forecast: &Forecast, y: Axis, height: u32) -> Chart {
    let dated = forecast.months.first().is_some_and(|month| month.date.is_some());
    let x = if dated {
        Axis { unit: Unit::Month, name: "Month" }
    } else {
        Axis { unit: Unit::Count, name: "Months from now" }
    };
    chart(title, x, y, height)
}

fn months(forecast: &Forecast, value: &dyn Fn(&Month) -> Option<f64>) -> Data {
    let start = forecast.months.first().and_then(|month| month.date).map_or(0, Time::month_number);
    let values = forecast.months.iter().filter_map(value).map(|value| value as f32).collect();
    Data::Cells(Cells { start: start.into(), step: 1.0, values: Rc::new(values) })
}

fn of_resource(forecast: &Forecast, resource: usize, value: fn(&ResourceMonth) -> Option<f64>) -> Data {
    months(forecast, &|month| month.resources.get(resource).and_then(value))
}

pub fn storage_growth(forecast: &Forecast, resource: usize) -> Chart {
    by_month("Stored data against the limit", forecast, Axis { name: "GB", ..RUS }, TALL - 40)
        .with(
            "Stored",
            Concept::Storage,
            Mark::Area,
            of_resource(forecast, resource, |month| Some(month.storage_gb)),
        )
        .with(
            "Limit",
            Concept::Limit,
            Mark::Line,
            of_resource(forecast, resource, |month| month.storage_limit_gb),
        )
}

pub fn staircase(forecast: &Forecast, resource: usize) -> Chart {
    by_month("The setting and its floor", forecast, RUS, TALL - 40)
        .with(
            "Idle hour",
            Concept::Floor,
            Mark::Area,
            of_resource(forecast, resource, |month| Some(month.floor_rus?.0 as f64)),
        )
        .with(
            "Max or setting",
            Concept::Limit,
            Mark::Line,
            of_resource(forecast, resource, |month| Some(month.rus?.0 as f64)),
        )
}

pub fn partition_growth(forecast: &Forecast, resource: usize) -> Chart {
    let partitions = of_resource(forecast, resource, |month| Some(month.partitions.into()));
    by_month("Physical partitions", forecast, Axis { unit: Unit::Count, name: "At least" }, SHORT).with(
        "Partitions",
        Concept::Alternative,
        Mark::Line,
        partitions,
    )
}

pub fn forecast_bill(forecast: &Forecast) -> Chart {
    by_month("The bill, whole account", forecast, MONTHLY, SHORT)
        .with(
            "Total",
            Concept::Billed,
            Mark::Line,
            months(forecast, &|month| Some(month.monthly.total?.to_f64())),
        )
        .with(
            "Storage",
            Concept::Storage,
            Mark::Area,
            months(forecast, &|month| Some(month.monthly.storage.to_f64())),
        )
}
