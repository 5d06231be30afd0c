//! The demand that data clipped at 100% hides, estimated from the 429s that Azure counted.
//!
//! A throttled request is taken to cost as much as a served one, and to be meant for a partition that was full.

use super::demand::{Demand, Stream};
use crate::prelude::*;
use crate::scenario::Column;

/// Retries are counted as 429s too, so a higher share of requests says no more about the demand.
const MOST_THROTTLED: f64 = 0.9;
/// A sample this near its hour's peak was clipped too: imported percentages are rounded.
const FULL: f64 = 0.9999;
/// While one partition is full, a mean below this over all of them is uneven load.
const UNEVEN_BELOW: f64 = 0.75;

#[derive(Clone, Copy, Default)]
pub struct Clipping {
    /// Whether some samples were raised by an estimate.
    pub is_estimated: bool,
    /// Whether some hour was clipped without counts for that very hour.
    pub is_uncounted: bool,
    /// Whether the clipped load is, or may be, on a few partitions. It may then be one key, which no split divides.
    pub is_uneven: bool,
}

/// Adds the throttled load back to the samples that were clipped, and marks the hours.
pub fn restore(demand: &mut Demand) -> Clipping {
    let mut clipping = Clipping::default();
    if demand.streams.iter().all(|stream| stream.clipped.is_empty()) {
        return clipping;
    }
    let factors = factors(demand);
    for stream in &demand.streams {
        for &at in stream.clipped.iter().filter(|&&at| factors[at] != Some(1.0)) {
            demand.clipped[at] = true;
            clipping.is_estimated |= factors[at].is_some();
            clipping.is_uncounted |= factors[at].is_none() || demand.observed.coarse_counts.is_some();
        }
    }
    for stream in &mut demand.streams {
        let factor = |at: usize| Some((at, factors[at].filter(|&factor| factor > 1.0)?));
        let raises: Vec<(usize, f64)> = stream.clipped.iter().copied().filter_map(factor).collect();
        stream.clipped.retain(|&at| factors[at].is_none());
        if raises.is_empty() {
            continue;
        }
        let mut cells = stream.column.cells().to_vec();
        for (at, factor) in raises {
            let range = demand.grid.range(cells.len(), demand.hours[at]);
            for (cell, &seen) in cells[range.clone()].iter_mut().zip(&stream.column.cells()[range]) {
                if is_full(seen, stream.seen.hourly[at]) {
                    *cell =
                        Column::cell((Column::load(seen).to_f64() * factor).min(Column::MAX)).unwrap_or(seen);
                }
            }
        }
        let Stream { column, seen, totals, sustained, .. } =
            Stream::of(Column::from_cells(cells), demand.grid, &demand.hours);
        (stream.column, stream.seen, stream.totals, stream.sustained) = (column, seen, totals, sustained);
    }
    Clipping { is_uneven: is_uneven(demand), ..clipping }
}

fn is_full(cell: u32, peak: u32) -> bool {
    cell != Column::GAP && Column::load(cell).0 as f64 >= f64::from(peak) * FULL
}

/// For each hour, what its full partitions were asked for over what they served, if 429s were counted.
fn factors(demand: &Demand) -> Vec<Option<f64>> {
    let (mut served, mut full) = (vec![0.0; demand.hours.len()], vec![0.0; demand.hours.len()]);
    for (index, stream) in demand.streams.iter().enumerate() {
        served.iter_mut().zip(&stream.totals).for_each(|(sum, total)| *sum += total);
        for &at in &stream.clipped {
            let cells = demand.cells(index, at).iter().filter(|&&cell| is_full(cell, stream.seen.hourly[at]));
            full[at] +=
                cells.map(|&cell| Column::load(cell).0 as f64).sum::<f64>() * f64::from(demand.grid.seconds);
        }
    }
    // The 429s of a whole day all fell in its clipped hours.
    let counted_together = |a: &i64, b: &i64| {
        demand
            .observed
            .coarse_counts
            .is_some_and(|grid| grid.range(usize::MAX >> 1, *a) == grid.range(usize::MAX >> 1, *b))
    };
    let mut factors = Vec::with_capacity(served.len());
    for run in demand.hours.chunk_by(counted_together) {
        let hours = factors.len()..factors.len() + run.len();
        let [served, full]: [f64; 2] = [&served, &full].map(|loads| loads[hours.clone()].iter().sum());
        let share = demand.observed.throttled_share(hours.clone()).filter(|_| full > 0.0);
        let factor = share
            .map(|share| share.min(MOST_THROTTLED))
            .map(|share| 1.0 + served / full * share / (1.0 - share));
        factors.resize(hours.end, factor);
    }
    factors
}

/// Judged in the clipped hour with the highest peak, in the region of that peak.
fn is_uneven(demand: &Demand) -> bool {
    if demand.ids.is_empty() {
        return demand.hottest_only && demand.clipped.contains(&true);
    }
    let hours = (0..demand.hours.len()).filter(|&at| demand.clipped[at]);
    let peaks = hours.flat_map(|at| demand.streams.iter().map(move |stream| (stream, at)));
    let top = peaks.max_by_key(|&(stream, at)| stream.seen.hourly[at]);
    top.is_some_and(|(top, at)| {
        let is_beside =
            |stream: &&Stream| stream.region == top.region && stream.gaps.binary_search(&at).is_err();
        let loads =
            || demand.streams.iter().filter(is_beside).map(|stream| f64::from(stream.seen.hourly[at]));
        loads().sum::<f64>() < UNEVEN_BELOW * f64::from(top.seen.hourly[at]) * loads().count() as f64
    })
}
