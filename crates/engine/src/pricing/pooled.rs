//! Several accounts' needs, added up hour by hour.
//!
//! Azure does not say which account draws first. Here the usage that a reservation saves least on does, so a saving
//! is never overstated and does not depend on the order of the accounts.

use ruscope_rules::reservation::{self, Need};

use super::{Needs, Tariff};
use crate::prelude::*;

/// Sizing takes time in the square of the distinct prices. Past this many, a price counts as the next one down.
const MOST_PRICES: usize = 16;
/// Enough of a draw to tell two prices apart.
const SAMPLE_DRAW: u128 = 1_000_000_000;

#[derive(Clone)]
pub struct Pooled {
    /// The cheapest first.
    groups: Vec<Group>,
}

/// The regions in which a draw is worth the same.
#[derive(Clone)]
struct Group {
    worth: Money,
    ratio: Factor,
    rate: Money,
    /// Signed, because a change is taken off where it is largest from a load that is at its least.
    needs: Vec<i64>,
}

impl Pooled {
    /// Empty hours for accounts with these tariffs.
    pub fn new<'a>(tariffs: impl Iterator<Item = &'a Tariff>, hours: usize) -> Pooled {
        let mut groups = Vec::new();
        for tariff in tariffs {
            groups.extend(tariff.regions.iter().enumerate().map(|(at, region)| {
                let (ratio, rate) = (region.ratio, tariff.throughput(Mode::Manual, at).net);
                Group { worth: reservation::worth(SAMPLE_DRAW, ratio, rate), ratio, rate, needs: Vec::new() }
            }));
        }
        groups.sort_by_key(|group| (group.worth, group.ratio));
        groups.dedup_by_key(|group| group.worth);
        let step = groups.len().div_ceil(MOST_PRICES).max(1);
        let kept = groups.into_iter().step_by(step);
        Pooled { groups: kept.map(|group| Group { needs: vec![0; hours], ..group }).collect() }
    }

    /// Adds an account's needs beyond what it holds for itself, or with a `sign` of -1 takes them off.
    /// `hours` gives its own hour for each of the pool's.
    pub fn add(&mut self, needs: &Needs, held: Rus, hours: &[u32], sign: i64) {
        let (held, mut before) = (Need::from(held).0, None::<&[u64]>);
        for (ratio, rate, running) in needs.running() {
            let worth = reservation::worth(SAMPLE_DRAW, ratio, rate);
            let group = self.groups.partition_point(|group| group.worth <= worth).saturating_sub(1);
            for (sum, &hour) in self.groups[group].needs.iter_mut().zip(hours) {
                let earlier = before.map_or(held, |before| before[hour as usize].max(held));
                *sum = sum.wrapping_add(sign * running[hour as usize].saturating_sub(earlier) as i64);
            }
            before = Some(running);
        }
    }

    /// The pay-as-you-go cost that a reservation replaces over all hours: at least, and in the luckiest order.
    pub fn worth(&self, reserved: Rus) -> [Money; 2] {
        let least = self.worth_in(self.groups.iter(), reserved);
        [least, if self.groups.len() > 1 { self.worth_in(self.groups.iter().rev(), reserved) } else { least }]
    }

    fn worth_in<'a>(&self, order: impl Iterator<Item = &'a Group>, reserved: Rus) -> Money {
        let reserved = Need::from(reserved).0 as i64;
        let mut running = vec![0i64; self.groups.first().map_or(0, |first| first.needs.len())];
        let mut before = 0;
        let worth = |group: &Group| {
            running.iter_mut().zip(&group.needs).for_each(|(sum, &need)| *sum = sum.wrapping_add(need));
            let so_far: i128 = running.iter().map(|&need| i128::from(need.min(reserved))).sum();
            let drawn = so_far - core::mem::replace(&mut before, so_far);
            let worth = reservation::worth(drawn.unsigned_abs(), group.ratio, group.rate);
            if drawn < 0 { -worth } else { worth }
        };
        order.map(worth).sum()
    }

    pub fn into_needs(self) -> Needs {
        Needs::in_order(self.groups.into_iter().map(|group| {
            (group.ratio, group.rate, group.needs.into_iter().map(|need| need.max(0) as u64).collect())
        }))
    }
}
