//! The saving that the data supports. One resource may be at its least while another is at its most.

use ruscope_rules::bill;

use crate::load::Side;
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

/// What a resource's own throughput falls by in a month.
pub fn own(before: &Ledger, after: &Ledger, side: Side, at: usize) -> Money {
    let costs = before.resource_cost(side, at).zip(after.resource_cost(side, at));
    costs.map_or(Money::ZERO, |(now, then)| {
        bill::monthly(now, before.hours) - bill::monthly(then, before.hours)
    })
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
    at_most: Vec<bool>,
}

impl<'a> WorstCase<'a> {
    pub fn of(account: &'a PricedAccount, held: Rus, before: &Ledger, after: &Ledger) -> WorstCase<'a> {
        let at_most = (0..account.models.len()).map(|at| lean(before, after, at) < Money::ZERO).collect();
        WorstCase { account, held, at_most }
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
        Some(if chosen == all {
            most
        } else {
            least + Money::from_f64((most - least).to_f64() * chosen / all)
        })
    }
}
