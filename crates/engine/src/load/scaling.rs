//! The levels that autoscale reaches on a load, before anything that Azure reported is brought in.

use core::ops::Range;

use ruscope_rules::autoscale;

use super::demand::Peaks;
use super::{Epoch, Lane, Placement, Side, overlap};
use crate::prelude::*;

/// Hours in a row at one manual RU/s, max or serverless ceiling.
#[derive(Clone)]
pub struct Span {
    pub hours: Range<usize>,
    pub capacity: Rus,
}

/// Which of a stream's peaks are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Seen,
    /// Five-second peaks.
    Sustained,
    Bound(Side),
}

pub struct Scaled {
    /// What dynamic scaling bills, by region and hour. Empty unless it was asked for.
    pub dynamic: Vec<Vec<u32>>,
    /// For each hour, `partitions × peak` of the busiest partition anywhere.
    pub hottest: Vec<Load>,
}

/// Each epoch with its lanes.
pub type Layout = Vec<(Epoch, Vec<Lane>)>;

pub fn spans(capacities: impl Iterator<Item = Rus>) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (at, capacity) in capacities.enumerate() {
        match spans.last_mut().filter(|span| span.capacity == capacity) {
            Some(span) => span.hours.end = at + 1,
            None => spans.push(Span { hours: at..at + 1, capacity }),
        }
    }
    spans
}

/// The spans that reach into some hours, cut to them.
pub fn spans_within<'a>(spans: &'a [Span], hours: &'a Range<usize>) -> impl Iterator<Item = Span> + 'a {
    let rest = &spans[spans.partition_point(|span| span.hours.end <= hours.start)..];
    let cut = |span: &Span| Span { hours: overlap(&span.hours, hours), capacity: span.capacity };
    rest.iter().map(cut).take_while(|span| !span.hours.is_empty())
}

impl Scaled {
    pub fn of(
        placement: &Placement,
        layout: &Layout,
        spans: &[Span],
        reading: Reading,
        is_dynamic: bool,
    ) -> Scaled {
        let (hours, regions) =
            (placement.offered.len(), if is_dynamic { placement.regions.len() } else { 0 });
        let mut scaled = Scaled { dynamic: vec![vec![0; hours]; regions], hottest: vec![Load(0); hours] };
        for (epoch, lanes) in layout {
            for (region, place) in placement.regions.iter().enumerate() {
                let lanes: Vec<&Lane> = lanes.iter().filter(|lane| lane.region == region).collect();
                for span in spans_within(spans, &overlap(&epoch.hours, &place.hours)) {
                    scaled.add(placement, region, (&lanes, epoch.partitions()), &span, reading);
                }
            }
        }
        scaled
    }

    /// What classic autoscale bills in every region.
    pub fn classic(&self, spans: &[Span]) -> Vec<u32> {
        let mut levels = Vec::with_capacity(self.hottest.len());
        for Span { hours, capacity } in spans {
            levels.extend(
                self.hottest[hours.clone()].iter().map(|&need| autoscale::classic(*capacity, need).0 as u32),
            );
        }
        levels
    }

    fn add(
        &mut self,
        placement: &Placement,
        region: usize,
        (lanes, partitions): (&[&Lane], u32),
        span: &Span,
        reading: Reading,
    ) {
        let (hours, range) = (span.hours.clone(), autoscale::Range::of(span.capacity));
        let (mut levels, mut narrow_hottest) = (vec![0u64; hours.len()], vec![0; hours.len()]);
        let (hottest, mut absent) = (&mut self.hottest[hours.clone()], u64::from(partitions));
        for lane in lanes {
            let (peaks, count) =
                (peaks(placement, lane.stream, reading), u64::from(carriers(placement, lane, reading)));
            let (hourly, need) = (&peaks.hourly[hours.clone()], lane.need());
            absent -= count;
            let fits = lane.budget_share == 1.0 && need(peaks.highest).0 < u32::MAX.into();
            if let Some(range) = range.narrow().filter(|_| fits) {
                let sums = (&mut levels[..], &mut narrow_hottest[..]);
                match lane.factor() {
                    (_, Some(whole)) => add_narrow(hourly, |peak| peak * whole, count as u32, range, sums),
                    (factor, None) => {
                        // In fixed point, which vectorises. Rounding the fraction up keeps a third of three whole.
                        let whole = factor as u32;
                        let part = (((factor - f64::from(whole)) * 4_294_967_296.0) as u32).saturating_add(1);
                        let need =
                            |peak: u32| peak * whole + ((u64::from(peak) * u64::from(part)) >> 32) as u32;
                        add_narrow(hourly, need, count as u32, range, sums)
                    }
                }
                continue;
            }
            let weight = count as f64 * lane.budget_share;
            for ((&peak, level), hottest) in hourly.iter().zip(&mut levels).zip(&mut *hottest) {
                let need = need(peak);
                let own = range.level(need).0;
                *level += if lane.budget_share == 1.0 { own * count } else { (own as f64 * weight) as u64 };
                hottest.0 = if need.0 > hottest.0 { need.0 } else { hottest.0 };
            }
        }
        let are_full = reading == Reading::Bound(Side::Most)
            && placement.regions[region].absent_is_unknown
            && absent > 0;
        let absent_need = if are_full { Load::from(span.capacity) } else { Load(0) };
        for (hottest, need) in hottest.iter_mut().zip(narrow_hottest) {
            hottest.0 = hottest.0.max(need.into()).max(absent_need.0);
        }
        if let Some(billed) = self.dynamic.get_mut(region) {
            let absent = range.level(absent_need).0 * absent;
            for (billed, level) in billed[hours].iter_mut().zip(levels) {
                *billed = (autoscale::dynamic(Load(level + absent), partitions).0 as u32).max(*billed);
            }
        }
    }
}

fn peaks(placement: &Placement, stream: usize, reading: Reading) -> &Peaks {
    match reading {
        Reading::Seen => &placement.demand.streams[stream].seen,
        Reading::Sustained => &placement.demand.streams[stream].sustained,
        Reading::Bound(side) => placement.peaks(stream, side),
    }
}

/// How many of a lane's partitions carry its load. At the least, only the one that was the busiest does.
fn carriers(placement: &Placement, lane: &Lane, reading: Reading) -> u32 {
    let spread = placement.spread;
    match reading {
        Reading::Bound(Side::Least) if spread.is_budget_unknown => 0,
        Reading::Bound(Side::Least)
            if spread.busiest_region_only && lane.region != placement.cheapest_region =>
        {
            0
        }
        Reading::Bound(Side::Least) if spread.busiest_partition_only => 1,
        _ => lane.count,
    }
}

/// Adds `count` partitions whose needs fit 32 bits, as nearly all do, in a loop that is vectorised.
#[inline(never)]
fn add_narrow(
    peaks: &[u32],
    need: impl Fn(u32) -> u32,
    count: u32,
    range: autoscale::Range<u32>,
    (levels, hottest): (&mut [u64], &mut [u32]),
) {
    for ((&peak, level), hottest) in peaks.iter().zip(levels).zip(hottest) {
        let need = need(peak);
        *level += u64::from(range.level(need)) * u64::from(count);
        *hottest = if need > *hottest { need } else { *hottest };
    }
}
