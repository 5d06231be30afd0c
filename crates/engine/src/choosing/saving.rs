//! The saving that the data supports. One resource may be at its least while another is at its most.

use ruscope_rules::bill;

use crate::load::{Outlook, Replay, Side};
use crate::prelude::*;
use crate::pricing::{Held, Ledger, PricedAccount};

/// The month's bill on each side, less the price of what is held.
pub fn monthly(account: &PricedAccount, ledger: &Ledger, held: Rus) -> Option<[Money; 2]> {
    let held = Held { rus: held, ..Default::default() };
    let [least, most] = ledger.on_both_sides(|side| {
        ledger.monthly(side, &held, account.scenario.account.backup, account.stored()).total
    });
    Some([least?, most?])
}

/// The part of a month's saving on one side that a load between the two sides would not give.
///
/// From autoscale to autoscale, an hour saves nothing if its load is even and just at the old floor. That cannot be
/// ruled out in an hour whose level is open.
pub fn unsure(ledger: &Ledger, before: &Replay, after: &Replay, side: Side) -> Money {
    let is_open = match (before.trial.setting.mode, after.trial.setting.mode) {
        _ if before.has_one_bill() || before.trial == after.trial => false,
        (Mode::Manual, _) => return manual_gap(ledger, before, after, side),
        // Readings are hours that were seen, with nothing in between.
        modes => modes == (Mode::Autoscale, Mode::Autoscale) && before.sides.outlook == Outlook::Bound,
    };
    if !is_open {
        return Money::ZERO;
    }
    let in_region = |region: usize| {
        let [least, most] = Side::BOTH.map(|side| &before.levels(side).by_region[region]);
        let [now, then] = [before, after].map(|replay| &replay.levels(side).by_region[region]);
        let open = (0..ledger.hours).filter(|&at| least[at] != most[at]);
        let saved = open.map(|at| u64::from(now[at].saturating_sub(then[at]))).sum();
        ledger.tariff.cost(Mode::Autoscale, region, Rus(saved))
    };
    bill::monthly((0..ledger.tariff.regions.len()).map(in_region).sum(), ledger.hours)
}

/// A manual setting that moves may stay at its least while the load is at its most.
fn manual_gap(ledger: &Ledger, before: &Replay, after: &Replay, side: Side) -> Money {
    let [least, own] = [Side::Least, side].map(|side| &before.levels(side).totals);
    let gap = |region: usize| ledger.tariff.cost(Mode::Manual, region, own[region] - least[region]);
    let regions = (0..own.len()).filter(|_| !before.trial.sets_the_same(&after.trial));
    bill::monthly(regions.map(gap).sum(), ledger.hours)
}

/// What a resource's own throughput is sure to fall by in a month, on one side.
pub fn own(before: &Ledger, after: &Ledger, side: Side, at: usize) -> Money {
    let costs = before.resource_cost(side, at).zip(after.resource_cost(side, at));
    let saving =
        costs.map(|(now, then)| bill::monthly(now, before.hours) - bill::monthly(then, before.hours));
    saving.unwrap_or_default() - unsure(before, &before.replays[at], &after.replays[at], side)
}

/// What a resource saves more at its most than at its least.
fn lean(before: &Ledger, after: &Ledger, at: usize) -> Money {
    if before.replays[at].has_one_bill() && after.replays[at].has_one_bill() {
        return Money::ZERO;
    }
    own(before, after, Side::Most, at) - own(before, after, Side::Least, at)
}

/// Takes each resource on the side where going from one ledger to another saves least.
pub struct WorstCase<'a> {
    account: &'a PricedAccount,
    held: Rus,
    before: &'a Ledger,
    at_most: Vec<bool>,
}

impl<'a> WorstCase<'a> {
    pub fn of(account: &'a PricedAccount, held: Rus, before: &'a Ledger, after: &Ledger) -> WorstCase<'a> {
        let at_most = (0..account.models.len()).map(|at| lean(before, after, at) < Money::ZERO).collect();
        WorstCase { account, held, before, at_most }
    }

    /// The month's bill in that case, less the price of what is held.
    pub fn monthly(&self, ledger: &Ledger) -> Option<Money> {
        let gap = |at: usize| {
            let [least, most] = Side::BOTH.map(|side| ledger.resource_cost(side, at).unwrap_or_default());
            bill::monthly(most - least, ledger.hours)
        };
        let [least, most] = monthly(self.account, ledger, self.held)?;
        let open = (0..self.at_most.len()).filter(|&at| !ledger.replays[at].has_one_bill());
        // A reservation covers part of any gap, which is shared out in proportion.
        let (chosen, all) = open.fold((0.0, 0.0), |(chosen, all), at| {
            let gap = gap(at).to_f64();
            (chosen + if self.at_most[at] { gap } else { 0.0 }, all + gap)
        });
        let unsure = |(at, &at_most): (usize, &bool)| {
            unsure(
                self.before,
                &self.before.replays[at],
                &ledger.replays[at],
                Side::BOTH[usize::from(at_most)],
            )
        };
        let bill = if chosen == all {
            most
        } else {
            least + Money::from_f64((most - least).to_f64() * chosen / all)
        };
        Some(bill + self.at_most.iter().enumerate().map(unsure).sum())
    }

    pub fn saving(&self, after: &Ledger) -> Option<Money> {
        Some(self.monthly(self.before)? - self.monthly(after)?)
    }
}
