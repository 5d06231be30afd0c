//! Today's storage, as data plus index in one region, and how fast it grows.

use ruscope::say;

use super::{
    grid::{Grid, Join, grouped, only},
    life::active,
    subjects::Subject,
};
use crate::{
    Problem,
    facts::Series,
    metric::{Aggregation, Metric},
    remarks::Remarks,
    time::{DAY, HOUR},
};

const GB: f64 = (1u64 << 30) as f64;
const MONTH: f64 = 730.0 * HOUR as f64;
/// How often Azure measures storage. A Total over longer adds the measurements up.
const MEASURED_EVERY: i64 = 300;
/// More than any container holds, so the unit must be wrong.
const MOST_GB: f64 = 1e6;
/// Growth past this is a bulk load, which does not go on every month.
const MOST_GROWTH_GB: f64 = 20_000.0;

#[derive(Default)]
pub struct Storage {
    pub gb: f64,
    pub growth_gb_per_month: f64,
}

pub fn of(subject: &Subject, regions: usize, remarks: &mut Remarks) -> Result<Storage, Problem> {
    let (label, [data, index]) =
        (&subject.label, [Metric::DataUsage, Metric::IndexUsage].map(|it| subject.of(it)));
    match (data.is_empty(), index.is_empty()) {
        (true, true) => return Ok(Storage::default()),
        (true, false) => {
            remarks
                .note(format_args!("{label}: Index Usage alone does not give the storage. Add Data Usage."));
            return Ok(Storage::default());
        }
        (false, true) => {
            remarks
                .note(format_args!("{label}: storage is Data Usage alone, though the index is billed too."));
        }
        (false, false) => {}
    }
    let mut sum = Storage::default();
    for usage in [data, index] {
        let latest = usage.iter().map(|series| series.data.end).max();
        for series in grouped(&usage, |series| &series.labels.container).values() {
            // A container of a shared database that has gone from its file's last day was deleted.
            let end = series.iter().map(|it| it.data.end + it.step.max(DAY)).max();
            if latest < end {
                add(&mut sum, series, regions, remarks)?;
            }
        }
    }
    if sum.gb > MOST_GB {
        let message =
            say!("found {} GB for {}; the most is {}. Storage is read in bytes.", sum.gb, label, MOST_GB);
        return Err(Problem::new(message));
    }
    let thousandths = |gb: f64| (gb.max(0.0) * 1e3).round() / 1e3;
    let growth_gb_per_month = thousandths(sum.growth_gb_per_month.min(MOST_GROWTH_GB));
    Ok(Storage { gb: thousandths(sum.gb), growth_gb_per_month })
}

/// Adds one container's latest size in its fullest region, and its change in a month if a week or more shows one.
fn add(sum: &mut Storage, series: &[&Series], regions: usize, remarks: &mut Remarks) -> Result<(), Problem> {
    let end = active(series).map_or(0, |span| span.end);
    let is_latest = |it: &Series| it.data.end + DAY > end;
    let is_total = |it: &Series| it.aggregation == Aggregation::Total;
    let uses_totals = only(series, is_latest).iter().all(|it| is_total(it));
    let series = only(series, |it| is_total(it) == uses_totals);
    let (grid, mut gb) = (Grid::over(&series)?, Vec::new());
    let alike = grouped(&series, |it| (&it.labels.region, if uses_totals { it.step } else { 0 }));
    for ((region, step), parts) in alike {
        let copies = if uses_totals && region.is_none() { regions.max(1) } else { 1 };
        let unit = GB * (step / MEASURED_EVERY).max(1) as f64 * copies as f64;
        Join::Highest
            .merge(&mut gb, grid.combine(&parts, Join::Sum)?.iter().map(|bytes| bytes / unit).collect());
        if uses_totals {
            let text = "Storage was worked out from a Total. Export the Maximum to be sure of it.";
            remarks.note_on(&parts[0].file.name, text);
        }
    }
    let mut points = gb.iter().enumerate().filter(|(_, gb)| **gb > 0.0);
    let Some((first, &oldest)) = points.next() else { return Ok(()) };
    let (last, &latest) = points.next_back().unwrap_or((first, &oldest));
    let seconds = grid.time(last) - grid.time(first);
    sum.gb += latest;
    if seconds + grid.step >= 7 * DAY && seconds > 0 {
        let usual = usual_growth(&gb[first..=last], grid.step);
        sum.growth_gb_per_month += usual.unwrap_or((latest - oldest) / seconds as f64) * MONTH;
    }
    Ok(())
}

/// In GB a second: the median change over a week, in the last three. One bulk load or purge does not move it.
fn usual_growth(gb: &[f64], step: i64) -> Option<f64> {
    let week = ((7 * DAY / step) as usize).max(1);
    let pairs = gb.iter().zip(gb.get(week..)?).rev().take(3 * week);
    let known = pairs.filter(|(before, after)| **before > 0.0 && **after > 0.0);
    let mut changes: Vec<f64> = known.map(|(before, after)| after - before).collect();
    changes.sort_unstable_by(f64::total_cmp);
    changes.get(changes.len() / 2).map(|change| change / (week as i64 * step) as f64)
}
