//! Azure Monitor metrics: REST, batch, `az monitor metrics list` old and new, and `Get-AzMetric`.
//!
//! <https://learn.microsoft.com/rest/api/monitor/metrics/list>

use jiter::{Jiter, Peek};
use serde_json::Value;

use super::{
    check_utf8,
    json::{Stop, get, text},
    resource::ResourceId,
    same,
};
use crate::{
    Problem,
    export::{Export, Labels, Series, clean},
    metric::{Aggregation, Metric},
    samples::Samples,
};

const AGGREGATIONS: [(&[u8], Aggregation); 5] = [
    (b"maximum", Aggregation::Maximum),
    (b"total", Aggregation::Total),
    (b"average", Aggregation::Average),
    (b"count", Aggregation::Count),
    (b"minimum", Aggregation::Minimum),
];
/// What the CLI and the API return unless told otherwise.
pub const DEFAULT_TOP: usize = 10;

#[derive(Default)]
pub struct Reader {
    /// The open series. Its dimensions may come after its points.
    times: Vec<u32>,
    /// By [`AGGREGATIONS`]. Each ends at its last value.
    values: [Vec<f64>; 5],
    /// Series closed in the open metric.
    count: usize,
}

impl Reader {
    /// Reads points up to the end of their list, moving `done` past each.
    #[inline(never)]
    pub fn read_points(
        &mut self,
        jiter: &mut Jiter,
        started: &mut bool,
        done: &mut usize,
        export: &mut Export,
    ) -> Result<(), Stop> {
        while let Some(peek) = if *started { jiter.array_step()? } else { jiter.known_array()? } {
            if peek != Peek::Object {
                return Err(too_shallow().into());
            }
            let (mut time, mut values) = (None, [f64::NAN; 5]);
            let mut key = jiter.next_object_bytes()?;
            while let Some(name) = key {
                let is = |known: &[u8]| same(name, known) || name.eq_ignore_ascii_case(known);
                if is(b"timeStamp") {
                    time = Some(read_time(jiter, export)?);
                } else if let Some(at) = AGGREGATIONS.iter().position(|(known, _)| is(known)) {
                    values[at] = read_value(jiter)?;
                } else {
                    jiter.next_skip()?;
                }
                key = jiter.next_key_bytes()?;
            }
            let time =
                time.ok_or_else(|| Problem::new("found a data point with no timeStamp. Export it again."))?;
            for (column, value) in self.values.iter_mut().zip(values).filter(|(_, value)| !value.is_nan()) {
                column.resize(self.times.len(), f64::NAN);
                column.push(value);
            }
            self.times.push(time);
            export.count_samples(1)?;
            (*started, *done) = (true, jiter.current_index());
        }
        Ok(())
    }

    /// Ends an element of `timeseries`. `metric` is what has been read of the object around that list.
    pub fn close_series(
        &mut self,
        series: &Value,
        metric: &Value,
        export: &mut Export,
    ) -> Result<(), Problem> {
        if get(series, "data").is_string() || get(series, "metadatavalues").is_string() {
            return Err(too_shallow());
        }
        let mut labels = Labels::default();
        for dimension in get(series, "metadatavalues").as_array().into_iter().flatten() {
            let value = match get(dimension, "value") {
                Value::String(text) => text.clone(),
                Value::Number(number) => number.to_string(),
                other => {
                    let expected = format!("a value for {}. Export it again.", clean(name(dimension)));
                    return Err(Problem::found(other.to_string().as_bytes(), &expected));
                }
            };
            check_utf8(&value)?;
            export.label(&mut labels, name(dimension), &value);
        }
        let metric = Metric::named(name(metric));
        let [_, total, average, count, _] = &mut self.values;
        if metric == Some(Metric::RequestUnits) && total.is_empty() {
            total.extend(average.iter().zip(count).map(|(average, count)| average * *count));
        }
        let present = AGGREGATIONS.iter().zip(&self.values).filter(|(_, values)| !values.is_empty());
        let mut present: Vec<_> =
            present.map(|((_, aggregation), values)| (*aggregation, &values[..])).collect();
        let mut useful = metric.iter().flat_map(|metric| metric.aggregations());
        if let Some(best) = useful.find_map(|wanted| present.iter().find(|(found, _)| found == wanted)) {
            present = vec![*best];
        } else if present.is_empty() {
            present.push((Aggregation::Unstated, &[]));
        }
        for (aggregation, values) in present {
            let samples = collect(&self.times, values);
            export.add_series(Series {
                metric: None,
                aggregation,
                labels: labels.clone(),
                step: None,
                samples,
            })?;
        }
        self.times.clear();
        self.values.iter_mut().for_each(Vec::clear);
        self.count += 1;
        Ok(())
    }

    /// Names the series read within a metric, or gives those within a response their interval.
    /// Returns whether the object is one of the two.
    pub fn close_object(
        &mut self,
        object: &Value,
        first: usize,
        export: &mut Export,
    ) -> Result<bool, Problem> {
        if let Some(interval) = get(object, "interval").as_str().filter(|_| get(object, "value").is_array()) {
            let expected = "an interval from one minute to one day. Export again with \"--interval PT1H\".";
            let step = seconds(interval).ok_or_else(|| Problem::found(interval.as_bytes(), expected))?;
            export.series.iter_mut().skip(first).for_each(|series| series.step = Some(step));
            return Ok(true);
        }
        match get(object, "timeseries") {
            Value::Null => return Ok(false),
            Value::Array(unread) if unread.is_empty() => {}
            _ => return Err(too_shallow()),
        }
        export.format = "Azure Monitor metrics";
        // Azure Monitor's times are in UTC, marked or not.
        export.clock.zoneless = false;
        let (count, name, code) =
            (std::mem::take(&mut self.count), clean(name(object)), text(object, "errorCode"));
        if !["", "Success"].contains(&code) {
            let found = format!("{code} {}", text(object, "errorMessage"));
            return Err(Problem::found(
                found.trim().as_bytes(),
                &format!("data for {name}. Export it again."),
            ));
        }
        let id = ResourceId(text(object, "id"));
        let Some(metric) = Metric::named(&name).filter(|_| !id.is_foreign()) else {
            export.series.truncate(first);
            export.note(format!("The metric \"{name}\" has no bearing on a Cosmos DB bill."));
            return Ok(true);
        };
        export.requested.push(metric);
        id.name_account(export);
        export.series.iter_mut().skip(first).for_each(|series| series.metric = Some(metric));
        name_shared_databases(&mut export.series, first);
        if count == DEFAULT_TOP && !has_raised_top(&export.name) && !export.cut_off.contains(&metric) {
            export.cut_off.push(metric);
        }
        Ok(true)
    }
}

/// No reply says how many series were asked for, so the collector ends each file's name as in `-top82.json`.
fn has_raised_top(file: &str) -> bool {
    let top = file.strip_suffix(".json").and_then(|name| name.rsplit_once("-top")?.1.parse().ok());
    top > Some(DEFAULT_TOP)
}

/// In a split by the owner of the throughput and not by container, keeps the shared databases if there are any.
/// Only their id tells them from containers: it has four bytes, which are eight letters, and a container's has eight.
fn name_shared_databases(all: &mut Vec<Series>, first: usize) {
    const OWNER: &str = "offerownerrid";
    let is_database = |Series { labels, .. }: &Series| {
        labels.container.is_none() && labels.others.get(OWNER).is_some_and(|id| id.len() == 8)
    };
    if all.iter().skip(first).any(is_database) {
        for mut series in all.split_off(first).into_iter().filter(is_database) {
            series.labels.container = Some(String::new());
            series.labels.others.remove(OWNER);
            all.push(series);
        }
    }
}

#[inline(always)]
fn read_time(jiter: &mut Jiter, export: &mut Export) -> Result<u32, Stop> {
    let time = export.clock.read(jiter.next_str()?.as_bytes())?;
    if export.clock.ambiguous.is_some() {
        return Err(Problem::new("found a timeStamp that reads two ways. Write dates as 2026-06-01.").into());
    }
    Ok(time)
}

#[inline(always)]
fn read_value(jiter: &mut Jiter) -> Result<f64, Stop> {
    let value = match jiter.peek()? {
        Peek::Null => return Ok(jiter.known_null().map(|()| f64::NAN)?),
        peek => jiter.known_float(peek)?,
    };
    if !(0.0..1e18).contains(&value) {
        return Err(Problem::found(value.to_string().as_bytes(), "a number that is not negative.").into());
    }
    Ok(value)
}

#[inline(never)]
fn collect(times: &[u32], values: &[f64]) -> Samples {
    let mut samples = Samples::default();
    for (at, &time) in times.iter().enumerate() {
        samples.push(time, values.get(at).copied().unwrap_or(f64::NAN));
    }
    samples
}

fn name(object: &Value) -> &str {
    let name = get(object, "name");
    name.as_str().unwrap_or_else(|| text(name, "value"))
}

/// `PT5M` or `P1D`, or Python's `0:05:00` or `1 day, 0:00:00`.
fn seconds(interval: &str) -> Option<u32> {
    let interval = interval.to_ascii_uppercase();
    let numbers = interval.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers: Vec<u16> = numbers.map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
    let units: &[u64] = match interval.replace(|c: char| c.is_ascii_digit(), "").as_str() {
        "PTS" => &[1],
        "PTM" => &[60],
        "PTH" => &[3_600],
        "PD" => &[86_400],
        "::" => &[3_600, 60, 1],
        " DAY, ::" | " DAYS, ::" | ".::" => &[86_400, 3_600, 60, 1],
        _ => return None,
    };
    let seconds: u64 = numbers.iter().zip(units).map(|(&number, unit)| u64::from(number) * unit).sum();
    (1..=31 * 86_400).contains(&seconds).then_some(seconds as u32)
}

fn too_shallow() -> Problem {
    Problem::new(
        "found text in place of the data points. In PowerShell, export with \"ConvertTo-Json -Depth 10\".",
    )
}
