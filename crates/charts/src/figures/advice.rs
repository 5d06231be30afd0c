//! The Compare, Partitions and Change views' charts.

use ruscope::Rus;
use ruscope::advice::{BreakEven, Diagnosis, PartitionRow, SweepPoint};
use ruscope::limits::{Cause, MinimumTerm};

use super::{MONTHLY, RUS, SHORT, TALL, TIME, chart, hourly};
use crate::{Axis, Chart, Concept, Data, Mark, Unit};

const SETTING: Axis = Axis { name: "Manual RU/s or autoscale max", ..RUS };
const ROWS: Axis = Axis { unit: Unit::Rows, name: "" };
/// The room that a chart's axes take.
const FRAME: u32 = 66;

fn by_setting(
    chart: Chart,
    sweep: &[SweepPoint],
    now: Option<Rus>,
    values: fn(&SweepPoint) -> [Option<f64>; 2],
) -> Chart {
    let points = |at: usize| {
        Data::Points(
            sweep.iter().filter_map(|point| Some((point.rus.0 as f64, values(point)[at]?))).collect(),
        )
    };
    let chart = chart.with("Manual", Concept::Alternative, Mark::ThinLine, points(0)).with(
        "Autoscale",
        Concept::Billed,
        Mark::Line,
        points(1),
    );
    match now {
        Some(now) => chart.upright("Now", Concept::Limit, now.0 as f64),
        None => chart,
    }
}

pub fn cost_by_setting(sweep: &[SweepPoint], now: Option<Rus>) -> Chart {
    by_setting(chart("Cost against the setting", SETTING, MONTHLY, TALL - 40), sweep, now, |point| {
        [Some(point.manual_monthly.to_f64()), point.autoscale_monthly.map(f64::from)]
    })
}

pub fn throttling_by_setting(sweep: &[SweepPoint], now: Option<Rus>) -> Chart {
    let y = Axis { unit: Unit::Share, name: "Of all RU" };
    by_setting(chart("Throttling against the setting", SETTING, y, TALL - 40), sweep, now, |point| {
        [Some(point.manual_refused_share), point.autoscale_refused_share]
    })
}

pub fn break_even(figures: &BreakEven) -> Chart {
    let (idle, full, manual) =
        (figures.idle_monthly.to_f64(), figures.full_monthly.to_f64(), figures.manual_monthly.to_f64());
    let x = Axis { unit: Unit::Share, name: "Mean billed level, as a share of the max" };
    chart("Where autoscale and manual break even", x, MONTHLY, TALL - 40)
        .with(
            "Manual",
            Concept::Alternative,
            Mark::ThinLine,
            Data::Points(vec![(0.0, manual), (1.0, manual)]),
        )
        .with(
            "Autoscale",
            Concept::Billed,
            Mark::Line,
            Data::Points(vec![(0.0, idle), (idle / full, idle), (1.0, full)]),
        )
        .with(
            "You are here",
            Concept::Multiplier,
            Mark::Dots,
            Data::Points(vec![(figures.use_share, figures.autoscale_monthly.to_f64())]),
        )
        .upright("Break-even", Concept::Floor, figures.break_even_share)
}

/// The rows are labelled by the caller, who knows the locale and the regions' names.
pub fn heat_map(diagnosis: &Diagnosis, rows: &[(String, &PartitionRow)]) -> Chart {
    let each = if rows.len() > 6 { 16 } else { 32 };
    let mut map = chart(
        "Use of each partition's budget",
        TIME,
        Axis { name: "Partition", ..ROWS },
        FRAME + each * rows.len() as u32,
    );
    for (label, row) in rows {
        let mut pressure = row.pressure.iter().map(|pressure| pressure.map_or(f64::NAN, f64::from));
        map = map.with(label, Concept::Demand, Mark::Heat, hourly(&diagnosis.hour_starts, &mut pressure));
    }
    map
}

pub fn normalized(diagnosis: &Diagnosis) -> Chart {
    let values = hourly(
        &diagnosis.hour_starts,
        &mut diagnosis.normalized.iter().map(|share| share.unwrap_or(f64::NAN)),
    );
    chart("Normalized RU consumption", TIME, Axis { unit: Unit::Share, name: "Busiest partition" }, SHORT)
        .with("Hourly max", Concept::Demand, Mark::Area, values)
        .level("429s above", Concept::Refused, 1.0)
}

/// `sure` is marked where a past setting that is unknown may hold the minimum above the terms.
pub fn minimum_terms(title: &str, terms: &[MinimumTerm], sure: Rus) -> Chart {
    let mut bars = chart(title, RUS, ROWS, FRAME + 28 * terms.len() as u32);
    for term in terms {
        let cause = match term.cause {
            Cause::Base => "Base",
            Cause::Storage => "Storage",
            Cause::History => "History",
            Cause::Containers => "Containers",
            Cause::Reported => "Reported",
        };
        let (marker, concept) = if term.binds { ("▶ ", Concept::Billed) } else { ("", Concept::Floor) };
        bars = bars.with(
            &[marker, cause].concat(),
            concept,
            Mark::Bar,
            Data::Points(vec![(term.rus.0 as f64, 0.0)]),
        );
    }
    match terms.iter().any(|term| term.binds && term.rus < sure) {
        true => bars.upright("Surely allowed", Concept::Limit, sure.0 as f64),
        false => bars,
    }
}
