//! What Azure reported, by the hour.

use ruscope_rules::autoscale;

use crate::prelude::*;
use crate::price_list::canonical;
use crate::scenario::{Bound, Column, Metric, Observed};
use crate::workload::{Grid, scan};

/// Each list is empty unless some series gave it.
#[derive(Default)]
pub struct Observations {
    /// By region and hour.
    pub billed: Vec<Vec<Billed>>,
    /// Whether a billed level was given once for several regions.
    pub is_billed_unsplit: bool,
    /// Each hour's mean RU/s by region, where it was given hourly or finer.
    pub means: Vec<Vec<u32>>,
    /// Load summed over each hour's seconds and over regions.
    pub consumed: Vec<Option<f64>>,
    /// In hundreds, spread evenly over a step of several hours.
    requests: Vec<Option<f64>>,
    throttled: Vec<Option<f64>>,
    /// The grid of the request counts, if its step is over an hour.
    pub coarse_counts: Option<Grid>,
}

/// What the reports allow an hour's billed level to have been. Zero is no bound.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Billed {
    pub least: u32,
    pub most: u32,
}

impl Billed {
    pub fn exact(self) -> Option<Rus> {
        (self.most > 0 && self.least >= self.most).then_some(Rus(self.most.into()))
    }
}

impl Observations {
    pub fn of(observed: &[Observed], regions: &[String], hours: &[i64]) -> Observations {
        let mut all = Observations::default();
        for series in observed {
            let own = series.region.as_deref().map(canonical);
            let own = own.map(|own| regions.iter().position(|name| *name == own));
            // A former region is no part of the month ahead.
            let Some(own) = own.map_or(Some(None), |found| found.map(Some)) else { continue };
            let grid = Grid::new(series.start, series.step_seconds);
            let summary = |&hour: &i64| scan::above(grid.slice(series.values.cells(), hour), Column::GAP);
            let reported = hours.iter().map(summary).enumerate().filter(|(_, hour)| hour.count > 0);
            let is_coarse = grid.step > grid.seconds;
            let (sums, weight) = match series.metric {
                Metric::BilledRus => {
                    // An hour's own level holds in each region only until that region has one.
                    let is_covered = |region: &String| {
                        let same = |other: &Observed| {
                            (other.metric, other.bound) == (series.metric, None)
                                && other.region.as_deref().is_some_and(|name| canonical(name) == *region)
                        };
                        series.bound.is_none() && observed.iter().any(same)
                    };
                    let places = |&at: &usize| own.map_or_else(|| !is_covered(&regions[at]), |own| own == at);
                    let places: Vec<usize> = (0..regions.len()).filter(places).collect();
                    all.is_billed_unsplit |= series.bound.is_none() && own.is_none() && regions.len() > 1;
                    all.billed.resize(regions.len(), vec![Billed::default(); hours.len()]);
                    for (at, hour) in reported {
                        let level = autoscale::dynamic(Column::load(hour.highest), 1).0 as u32;
                        places.iter().for_each(|&region| {
                            all.billed[region][at].narrow(level, series.bound, is_coarse)
                        });
                    }
                    continue;
                }
                Metric::MeanRus => {
                    if let Some(region) = own.or((regions.len() == 1).then_some(0)).filter(|_| !is_coarse) {
                        all.means.resize(regions.len(), vec![0; hours.len()]);
                        for (at, hour) in reported.clone() {
                            all.means[region][at] = (hour.total * u64::from(grid.seconds) / 360_000) as u32;
                        }
                    }
                    (&mut all.consumed, f64::from(grid.seconds))
                }
                counts => {
                    all.coarse_counts = all.coarse_counts.or(is_coarse.then_some(grid));
                    let sums = if counts == Metric::HundredRequests {
                        &mut all.requests
                    } else {
                        &mut all.throttled
                    };
                    (sums, f64::from(grid.seconds) / f64::from(grid.step))
                }
            };
            for (at, hour) in reported {
                sums.resize(hours.len(), None);
                *sums[at].get_or_insert(0.0) += hour.total as f64 * weight;
            }
        }
        all
    }

    pub fn billed_in(&self, region: usize, at: usize) -> Billed {
        self.billed.get(region).map_or(Billed::default(), |levels| levels[at])
    }

    /// The share of requests that got a 429 in these hours, if both counts were reported.
    pub fn throttled_share(&self, hours: impl Iterator<Item = usize>) -> Option<f64> {
        if self.requests.is_empty() || self.throttled.is_empty() {
            return None;
        }
        let counts = hours.filter_map(|at| self.requests[at].zip(self.throttled[at]));
        let (requests, throttled) = counts.fold((0.0, 0.0), |sums, hour| (sums.0 + hour.0, sums.1 + hour.1));
        (requests > 0.0).then(|| (throttled / requests).min(1.0))
    }
}

impl Billed {
    /// A maximum over several hours is a most. Their average says nothing of any one.
    fn narrow(&mut self, level: u32, bound: Option<Bound>, is_coarse: bool) {
        if bound != Some(Bound::AtMost) && !is_coarse {
            self.least = self.least.max(level);
        }
        if bound != Some(Bound::AtLeast) && (self.most == 0 || level < self.most) {
            self.most = level;
        }
    }
}
