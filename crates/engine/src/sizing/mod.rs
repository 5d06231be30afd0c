//! The reservation that saves the most over its term, on the least that the load can have been.

mod commitment;
mod offer;

pub use commitment::{Commitment, SavingAtLoad};
pub use offer::Offer;
use ruscope_rules::reservation::Term;

use crate::growth;
use crate::load::Side;
use crate::prelude::*;
use crate::pricing::{Ledger, Needs, PricedAccount, Tariff, allowance};

/// What each month of a term would draw from a reservation. Months that are alike share their needs.
pub fn needs_by_month(account: &PricedAccount, ledger: &Ledger, term: Term) -> Vec<Rc<Needs>> {
    let mut months: Vec<Rc<Needs>> = Vec::new();
    let mut before = None;
    for (month, traffic) in (0..term.years() * 12).zip(growth::traffic_by_month(&account.scenario)) {
        let conditions = Some((traffic, allowance(&account.scenario, month)));
        months.push(match months.last().filter(|_| conditions == before) {
            Some(same) => same.clone(),
            None if month == 0 => Rc::new(Needs::of(ledger, Side::Least)),
            None => {
                Rc::new(needs_at(account, ledger, traffic, Rc::new(Tariff::of(&account.scenario, month))))
            }
        });
        before = conditions;
    }
    months
}

/// The needs once the load is `traffic` times a ledger's, and the settings have followed it.
pub fn needs_at(account: &PricedAccount, ledger: &Ledger, traffic: f64, tariff: Rc<Tariff>) -> Needs {
    let replays = ledger.replays.iter().enumerate();
    let replays =
        replays.map(|(at, today)| account.models[at].replay(growth::following(account, at, today, traffic)));
    Needs::of(&Ledger::new(tariff, ledger.hours, replays.collect()), Side::Least)
}

/// The best one-year purchase on top of what is held, and what it saves a month.
pub fn best_extra(account: &PricedAccount, ledger: &Ledger) -> (Rus, Money) {
    let months = needs_by_month(account, ledger, Term::OneYear);
    let offer = Offer::new(&ledger.tariff, &months, Term::OneYear, account.held.rus, Rus(0));
    let best = offer.best();
    (best, offer.monthly_saving(best))
}
