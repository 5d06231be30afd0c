//! The Storage view's charts, which step on the day of each raise.

use ruscope::Time;
use ruscope::forecast::{Forecast, Month, Raise};

use super::{MONTHLY, RUS, SHORT, TALL, chart};
use crate::{Axis, Chart, Concept, Data, Mark, Unit};

/// An entry of the forecast, or a raise on the way to it.
struct Moment<'a> {
    x: f64,
    month: &'a Month,
    raise: Option<&'a Raise>,
}

/// With each raise of one resource or, for the account, the first raise in each month.
fn moments(forecast: &Forecast, resource: Option<usize>) -> Vec<Moment<'_>> {
    let mut raises: Vec<Vec<&Raise>> = vec![Vec::new(); forecast.months.len()];
    for raise in forecast.raises.iter().filter(|raise| raise.month > 0) {
        let known = &mut raises[raise.month];
        match resource {
            Some(at) => known.extend((raise.resource == at).then_some(raise)),
            None if known.iter().all(|it| raise.months_from_now < it.months_from_now) => *known = vec![raise],
            None => {}
        }
    }
    let mut moments = Vec::new();
    for (at, (month, raises)) in forecast.months.iter().zip(raises).enumerate() {
        for raise in raises {
            moments.push(Moment {
                x: raise.date.map_or(raise.months_from_now, position),
                month,
                raise: Some(raise),
            });
        }
        moments.push(Moment { x: month.date.map_or(at as f64, position), month, raise: None });
    }
    moments
}

/// A date on an axis of calendar months.
fn position(date: Time) -> f64 {
    let since_epoch = (date.month_number() - Time(0).month_number()).max(0) as u32;
    let [start, end] = [0, 1].map(|more| Time(0).plus_months(since_epoch + more).0);
    f64::from(date.month_number()) + (date.0 - start) as f64 / (end - start) as f64
}

/// Each value holds until the next.
fn steps(moments: &[Moment], value: &dyn Fn(&Moment) -> Option<f64>) -> Data {
    let mut points: Vec<(f64, f64)> = Vec::new();
    for (x, y) in moments.iter().filter_map(|moment| Some((moment.x, value(moment)?))) {
        points.extend(points.last().filter(|last| last.1 != y).map(|last| (x, last.1)));
        points.push((x, y));
    }
    Data::Points(points)
}

fn by_month(title: &str, forecast: &Forecast, y: Axis, height: u32) -> Chart {
    let x = if forecast.months.first().is_some_and(|month| month.date.is_some()) {
        Axis { unit: Unit::Month, name: "Month" }
    } else {
        Axis { unit: Unit::Count, name: "Months from now" }
    };
    chart(title, x, y, height)
}

pub fn storage_growth(forecast: &Forecast, at: usize) -> Chart {
    let moments = moments(forecast, Some(at));
    let stored =
        |it: &Moment| (it.x, it.raise.map_or(it.month.resources[at].storage_gb, |raise| raise.storage_gb));
    let limit = |it: &Moment| {
        it.raise.map(|raise| raise.storage_limit_gb).or(it.month.resources[at].storage_limit_gb)
    };
    by_month("Stored data against the limit", forecast, Axis { name: "GB", ..RUS }, TALL - 40)
        .with("Stored", Concept::Storage, Mark::Area, Data::Points(moments.iter().map(stored).collect()))
        .with("Limit", Concept::Limit, Mark::Line, steps(&moments, &limit))
}

pub fn staircase(forecast: &Forecast, at: usize) -> Chart {
    let moments = moments(forecast, Some(at));
    let floor = |it: &Moment| {
        Some(it.raise.map_or(it.month.resources[at].floor_rus, |raise| raise.floor_rus)?.0 as f64)
    };
    let setting =
        |it: &Moment| Some(it.raise.map(|raise| raise.to_rus).or(it.month.resources[at].rus)?.0 as f64);
    by_month("The setting and its floor", forecast, RUS, TALL - 40)
        .with("Idle hour", Concept::Floor, Mark::Area, steps(&moments, &floor))
        .with("Max or setting", Concept::Limit, Mark::Line, steps(&moments, &setting))
}

pub fn partition_growth(forecast: &Forecast, at: usize) -> Chart {
    let partitions =
        steps(&moments(forecast, Some(at)), &|it| Some(it.month.resources[at].partitions.into()));
    by_month("Physical partitions", forecast, Axis { unit: Unit::Count, name: "At least" }, SHORT).with(
        "Partitions",
        Concept::Alternative,
        Mark::Line,
        partitions,
    )
}

pub fn forecast_bill(forecast: &Forecast) -> Chart {
    let moments = moments(forecast, None);
    by_month("The bill, whole account", forecast, MONTHLY, SHORT)
        .with(
            "Total",
            Concept::Billed,
            Mark::Line,
            steps(&moments, &|it| Some(it.month.monthly.total?.to_f64())),
        )
        .with(
            "Storage",
            Concept::Storage,
            Mark::Area,
            steps(&moments, &|it| Some(it.month.monthly.storage.to_f64())),
        )
}
