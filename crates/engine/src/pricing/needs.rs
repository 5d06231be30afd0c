//! What each hour would draw from a reservation, and what a reservation of any size is worth.

use ruscope_rules::bill;
use ruscope_rules::reservation::{self, Need};

use super::Ledger;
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
        let mut so_far = vec![0; ledger.hours];
        let region = |(at, meter): (usize, Vec<u64>)| {
            let ratio = ledger.tariff.regions[at].ratio;
            so_far.iter_mut().zip(meter).for_each(|(sum, meter)| *sum += Need::of(Rus(meter), ratio).0);
            Region {
                ratio,
                rate: ledger.tariff.throughput(Mode::Manual, at).net,
                needs: so_far.clone(),
                sums: Vec::new(),
            }
        };
        Needs { regions: ledger.meter(side).into_iter().enumerate().map(region).collect() }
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
