//! The accounts that can draw on one reservation, on one run of hours.

use core::cell::OnceCell;

use ruscope_rules::bill;

use super::hours::Hours;
use super::members::Entry;
use crate::prelude::*;
use crate::pricing::{Held, Needs, Pooled, Tariff};
use crate::scenario::Reservation;

pub struct Pool {
    /// For the price of a reservation.
    pub tariff: Tariff,
    /// Indexes among the priced accounts. None, if it is only a reservation that nothing can use.
    pub members: Vec<usize>,
    /// What they share. Each first draws on what it holds itself.
    pub held: Held,
    hours: OnceCell<Hours>,
}

/// Which needs to pool.
#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    All,
    /// Those beyond what each account holds for itself.
    BeyondOwn,
}

impl Pool {
    pub fn of(priced: &[Entry], multi_write: bool, held: &[Reservation]) -> Pool {
        let accounts = || priced.iter().map(Entry::account);
        let members = accounts().enumerate().filter(|(_, it)| it.tariff.multi_write == multi_write);
        let members: Vec<usize> = members.map(|(at, _)| at).collect();
        // Where exchange rates differ, the highest overstates no saving.
        let dearest = members.iter().map(|&at| &priced[at].account().tariff).max_by_key(|it| it.per_usd);
        let tariff = Tariff { multi_write, ..Tariff::clone(dearest.unwrap_or(&priced[0].account().tariff)) };
        let today = accounts().filter_map(|account| account.scenario.as_of).max();
        Pool { held: Held::at(held, &tariff, today), tariff, members, hours: OnceCell::new() }
    }

    pub fn hours(&self, priced: &[Entry]) -> &Hours {
        self.hours.get_or_init(|| {
            Hours::of(&self.members.iter().map(|&at| priced[at].account()).collect::<Vec<_>>())
        })
    }

    /// The members' needs added up. `needs` gives them by index among the priced accounts.
    pub fn pooled(&self, priced: &[Entry], counting: Counting, needs: &dyn Fn(usize) -> Rc<Needs>) -> Pooled {
        let hours = self.hours(priced);
        let mut pooled =
            Pooled::new(self.members.iter().map(|&at| &*priced[at].account().tariff), hours.count);
        for (&at, own) in self.members.iter().zip(&hours.own) {
            let held = if counting == Counting::All { Rus(0) } else { priced[at].account().held.rus };
            pooled.add(&needs(at), held, own, 1);
        }
        pooled
    }

    /// The same for each month of a term. `months` has each member's, in order.
    pub fn by_month(
        &self,
        priced: &[Entry],
        counting: Counting,
        months: &[Vec<Rc<Needs>>],
    ) -> Vec<Rc<Needs>> {
        if let ([only], true) = (months, counting == Counting::All || self.own_held(priced) == Rus(0)) {
            return only.clone();
        }
        let mut pooled: Vec<Rc<Needs>> = Vec::new();
        for month in 0..months[0].len() {
            let is_as_before = month > 0 && months.iter().all(|own| Rc::ptr_eq(&own[month], &own[month - 1]));
            let needs =
                |at: usize| months[self.members.partition_point(|&member| member < at)][month].clone();
            pooled.push(match is_as_before {
                true => pooled[month - 1].clone(),
                false => Rc::new(self.pooled(priced, counting, &needs).into_needs()),
            });
        }
        pooled
    }

    /// What the members hold for themselves.
    pub fn own_held(&self, priced: &[Entry]) -> Rus {
        self.members.iter().map(|&at| priced[at].account().held.rus).sum()
    }

    /// The pay-as-you-go cost that what they share replaces in a month, at least and at most.
    pub fn monthly_worth(&self, priced: &[Entry], pooled: &Pooled) -> [Money; 2] {
        pooled.worth(self.held.rus).map(|worth| bill::monthly(worth, self.hours(priced).count))
    }
}
