//! What each hour would draw from a reservation, and what a reservation of any size is worth.

use ruscope_rules::bill;
use ruscope_rules::reservation::{self, Need};

use super::{Ledger, Tariff};
use crate::load::Side;
use crate::prelude::*;

pub struct Needs {
    regions: Vec<Region>,
}

struct Region {
    ratio: Factor,
    rate: Money,
    /// Each hour's need of this region and those before it.
    needs: Vec<u64>,
    /// Once `needs` is sorted, the sum of those before each index. Empty until then.
    sums: Vec<u128>,
}

impl Region {
    /// What this region and those before it draw, over all hours.
    fn drawn(&self, reserved: Need) -> u128 {
        if self.sums.is_empty() {
            return self
                .needs
                .iter()
                .map(|&need| u128::from(reservation::drawn(reserved, Need(need)).0))
                .sum();
        }
        let covered = self.needs.partition_point(|&need| reservation::drawn(reserved, Need(need)) < reserved);
        self.sums[covered] + u128::from(reserved.0) * (self.needs.len() - covered) as u128
    }
}

impl Needs {
    pub fn of(ledger: &Ledger, side: Side) -> Needs {
        Needs::of_meter(&ledger.tariff, ledger.meter(side))
    }

    /// From meter RU/s by region and hour.
    pub fn of_meter(tariff: &Tariff, meter: Vec<Vec<u64>>) -> Needs {
        Needs::in_order(meter.into_iter().enumerate().map(|(at, mut hours)| {
            let ratio = tariff.regions[at].ratio;
            hours.iter_mut().for_each(|meter| *meter = Need::of(Rus(*meter), ratio).0);
            (ratio, tariff.throughput(Mode::Manual, at).net, hours)
        }))
    }

    /// From each region's ratio, rate and own hourly need, in the order in which they draw.
    pub(super) fn in_order(own: impl Iterator<Item = (Factor, Money, Vec<u64>)>) -> Needs {
        let mut regions: Vec<Region> = Vec::new();
        for (ratio, rate, mut needs) in own {
            let before = regions.last().map_or(&[][..], |last| &last.needs);
            needs.iter_mut().zip(before).for_each(|(need, before)| *need = need.saturating_add(*before));
            regions.push(Region { ratio, rate, needs, sums: Vec::new() });
        }
        Needs { regions }
    }

    /// Each region's ratio and rate, and the hourly need of it and those before it.
    pub(super) fn running(&self) -> impl Iterator<Item = (Factor, Money, &[u64])> {
        self.regions.iter().map(|region| (region.ratio, region.rate, &region.needs[..]))
    }

    /// Every hour's need times `share`.
    pub fn scaled(&self, share: f64) -> Needs {
        self.map(|_, need| (need as f64 * share) as u64)
    }

    /// These needs, each hour's cut off at that of `other`.
    pub fn capped(&self, other: &Needs) -> Needs {
        let most = other.account();
        self.map(|hour, need| need.min(most[hour]))
    }

    fn map(&self, new: impl Fn(usize, u64) -> u64) -> Needs {
        let region = |region: &Region| {
            let needs = region.needs.iter().enumerate().map(|(hour, &need)| new(hour, need)).collect();
            Region { needs, sums: Vec::new(), ..*region }
        };
        Needs { regions: self.regions.iter().map(region).collect() }
    }

    /// The hours of several periods as one, less what `held` already covers.
    pub fn beyond(periods: &[Rc<Needs>], held: Rus) -> Needs {
        let region = |(at, first): (usize, &Region)| {
            let hours = periods.iter().flat_map(|period| &period.regions[at].needs);
            let needs = hours.map(|need| need.saturating_sub(Need::from(held).0)).collect();
            Region { needs, sums: Vec::new(), ..*first }
        };
        Needs { regions: periods[0].regions.iter().enumerate().map(region).collect() }
    }

    /// Makes each later question a binary search, for callers with many to ask.
    pub fn sorted(mut self) -> Needs {
        for region in &mut self.regions {
            region.needs.sort_unstable();
            let mut sum = 0;
            region.sums.push(sum);
            for &need in &region.needs {
                sum += u128::from(need);
                region.sums.push(sum);
            }
        }
        self
    }

    fn draws(&self, reserved: Need) -> impl Iterator<Item = (&Region, u128)> {
        let mut before = 0;
        self.regions.iter().map(move |region| {
            let so_far = region.drawn(reserved);
            (region, so_far - core::mem::replace(&mut before, so_far))
        })
    }

    /// For each region, the pay-as-you-go cost that the reservation replaces over all hours.
    pub fn worth(&self, reserved: Rus) -> Vec<Money> {
        self.draws(reserved.into())
            .map(|(region, drawn)| reservation::worth(drawn, region.ratio, region.rate))
            .collect()
    }

    pub fn total_worth(&self, reserved: Rus) -> Money {
        self.draws(reserved.into())
            .map(|(region, drawn)| reservation::worth(drawn, region.ratio, region.rate))
            .sum()
    }

    /// For each region, the meter units that the reservation covers.
    pub fn covered_units(&self, reserved: Rus) -> Vec<f64> {
        self.draws(reserved.into())
            .map(|(region, drawn)| drawn as f64 / Need::of(bill::UNIT, region.ratio).0 as f64)
            .collect()
    }

    /// The share of a reservation that is drawn, over all hours.
    pub fn used_share(&self, reserved: Rus) -> f64 {
        let all = self.account();
        let paid = Need::from(reserved).0 as f64 * all.len() as f64;
        self.regions
            .last()
            .filter(|_| paid > 0.0)
            .map_or(1.0, |last| last.drawn(reserved.into()) as f64 / paid)
    }

    /// Each hour's need of the whole account.
    pub fn account(&self) -> &[u64] {
        self.regions.last().map_or(&[], |last| &last.needs)
    }

    /// The sizes at which a reservation's worth changes slope. Once sorted, each is given once for a region.
    pub fn corners(&self) -> impl Iterator<Item = Need> {
        self.regions.iter().flat_map(|region| region.needs.chunk_by(|a, b| a == b)).map(|run| Need(run[0]))
    }

    pub fn full_cover(&self) -> Rus {
        Need(self.account().iter().copied().max().unwrap_or(0)).full_cover()
    }
}
