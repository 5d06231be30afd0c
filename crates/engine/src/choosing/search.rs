//! The cheapest setting of a mode that Azure accepts and that holds the most that the load can have been.

use crate::load::{AdviceOptions, Side, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;

/// Once a setting is found, the partition-hours that may be replayed in looking for a cheaper split.
const MAX_WORK: usize = 50_000_000;
/// Laying out one partition in one region takes as long as replaying this many of its hours.
const LANE_WORK: usize = 100;

/// One resource in one mode, under one kind of scaling and one set of margins.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub account: &'a PricedAccount,
    pub resource: usize,
    pub mode: Mode,
    pub dynamic: bool,
    pub options: AdviceOptions,
}

impl Search<'_> {
    pub fn trial(&self, rus: Rus, via: Option<Rus>) -> Trial {
        Trial {
            dynamic: self.dynamic,
            ..self.account.trial(self.resource, Setting { mode: self.mode, rus }, via)
        }
    }

    /// The lowest setting that advice may name: one that Azure surely accepts, and that any unseen load fits.
    pub fn lowest_advisable(&self) -> Rus {
        let allowed =
            self.account.models[self.resource].constraints.surely_allowed(self.mode, self.storage());
        allowed.max(self.for_unseen_load())
    }

    /// Load that is not in the samples is known to do no worse at the RU/s that it has today.
    pub fn for_unseen_load(&self) -> Rus {
        let need =
            self.account.models[self.resource].bounds.unseen_need.to_f64() * (1.0 + self.options.headroom);
        Rus(need as u64).min(self.account.live_trial(self.resource).capacity()).round_up(self.mode.step())
    }

    /// The lowest setting from `from` up that holds the load seen, with the margins.
    pub fn lowest_holding(&self, from: Rus, via: Option<Rus>) -> Option<Rus> {
        let model = &self.account.models[self.resource];
        let from = Setting { mode: self.mode, rus: from };
        let options =
            AdviceOptions { headroom: self.options.headroom.max(model.bounds.rounding), ..self.options };
        (!model.demand().streams.is_empty())
            .then(|| model.lowest_holding(from, via, self.storage(), options))?
    }

    pub fn cheapest_safe(&self) -> Option<Trial> {
        let (account, at) = (self.account, self.resource);
        let model = &account.models[at];
        let first = self.trial(self.lowest_holding(self.lowest_advisable(), None)?, None);
        let keeps_partitions =
            model.constraints.live.is_some() && first.partitions <= account.live_trial(at).partitions;
        if !keeps_partitions && !self.may_split() {
            return None;
        }
        let stays_even = model.placement.is_uniform() && first.from == first.partitions;
        if self.mode == Mode::Manual || keeps_partitions || stays_even {
            return Some(first);
        }
        // Another split can even out the load and so bill less. Doubling the count brings the same pattern back.
        let cost = |trial: &Trial| account.ledger().monthly_if(Side::Most, at, &model.replay(trial.clone()));
        let (mut best, mut partitions, mut work) = ((cost(&first), first.clone()), first.partitions, 0);
        let regions = model.placement.regions.len();
        while partitions < 2 * first.partitions && work < MAX_WORK {
            let from = model.last_with_count(self.mode, partitions) + self.mode.step();
            let Some(latest) = self.lowest_holding(from, None).map(|rus| self.trial(rus, None)) else {
                break;
            };
            work += (account.hours() + LANE_WORK * regions) * regions * model.demand().ids.len().max(1);
            partitions = latest.partitions;
            let candidate = cost(&latest);
            if candidate < best.0 {
                best = (candidate, latest);
            }
        }
        Some(best.1)
    }

    /// A split thins every budget. It is not risked on load that is unseen, or that may be one key.
    pub fn may_split(&self) -> bool {
        let model = &self.account.models[self.resource];
        let (demand, has_several) = (model.demand(), self.account.live_trial(self.resource).partitions > 1);
        let is_spread_unknown =
            model.bounds.is_unbounded || model.bounds.lacks_series() || demand.hottest_only && has_several;
        model.constraints.live.is_none() || !(is_spread_unknown || demand.clipping.is_uneven && has_several)
    }

    fn storage(&self) -> Storage {
        self.account.resource(self.resource).storage()
    }
}
