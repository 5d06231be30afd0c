//! The Bill view's charts.

use ruscope::billing::Curve;
use ruscope::{Mode, Report, Time};

use super::{RUS, SHORT, TALL, TIME, chart, hourly};
use crate::{Axis, Cells, Chart, Concept, Data, Mark, Unit};

pub fn scaling_curve(title: &str, curve: &Curve, hours: &[Time]) -> Chart {
    let demand =
        Cells { start: curve.start.0 as f64, step: curve.step_seconds.into(), values: curve.demand.clone() };
    let by_hour = |values: &[f64]| hourly(hours, &mut values.iter().copied());
    let clipped =
        curve.clipped.iter().map(|&clipped| if clipped { curve.capacity.0 as f64 / 40.0 } else { f64::NAN });
    let clipped: Vec<f64> = if curve.clipped.contains(&true) { clipped.collect() } else { Vec::new() };
    let mut chart = chart(title, TIME, RUS, TALL)
        .with("Demand", Concept::Demand, Mark::Area, Data::Cells(demand))
        .with("Throttled", Concept::Refused, Mark::Solid, by_hour(&curve.refused))
        .with("At 100%", Concept::Multiplier, Mark::Solid, by_hour(&clipped))
        .with("Replayed", Concept::Alternative, Mark::ThinLine, by_hour(&curve.calculated))
        .with("Schedule", Concept::Limit, Mark::ThinLine, by_hour(&curve.schedule))
        .with("Billed", Concept::Billed, Mark::Line, by_hour(&curve.billed));
    if let Some(floor) = curve.floor {
        chart = chart.level("Floor", Concept::Floor, floor.0 as f64);
    }
    let capacity = curve.capacity.0 as f64;
    match curve.setting.mode {
        _ if !curve.schedule.is_empty() => chart,
        Mode::Autoscale => chart.level("Max", Concept::Limit, capacity).draggable(),
        Mode::Manual => chart.level("Setting", Concept::Limit, capacity).draggable(),
        Mode::Serverless => chart.level("Ceiling", Concept::Limit, capacity),
    }
}

/// Meter units for each hour or, on serverless, which has none, the cost.
pub fn meter_units(report: &Report) -> Chart {
    let (hours, figures) = (&report.hour_starts, &report.hourly);
    if report.resources.iter().any(|resource| resource.mode == Mode::Serverless) {
        let cost = hourly(hours, &mut figures.cost.iter().map(|cost| cost.to_f64()));
        let y = Axis { unit: Unit::Money, name: "An hour" };
        return chart("Cost by the hour", TIME, y, SHORT).with("Cost", Concept::Billed, Mark::Solid, cost);
    }
    let total = hourly(hours, &mut figures.meter_units.iter().copied());
    let chart = chart(
        "Meter units by the hour, whole account",
        TIME,
        Axis { unit: Unit::Number, name: "Units" },
        SHORT,
    );
    if figures.multiplier_units.iter().all(|&extra| extra == 0.0) {
        return chart.with("Units", Concept::Billed, Mark::Solid, total);
    }
    let mut plain =
        figures.meter_units.iter().zip(&figures.multiplier_units).map(|(total, extra)| total - extra);
    let multiplied = match (figures.has_autoscale_multiplier, figures.has_zone_multiplier) {
        (true, true) => "With the 1.5× for autoscale and 1.25× for zones",
        (true, false) => "With the 1.5× for autoscale",
        (false, _) => "With the 1.25× for zones",
    };
    chart.with(multiplied, Concept::Multiplier, Mark::Solid, total).with(
        "RU/s ÷ 100",
        Concept::Billed,
        Mark::Solid,
        hourly(hours, &mut plain),
    )
}
