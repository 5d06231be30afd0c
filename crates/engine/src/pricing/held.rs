//! The reservations in force at some time.

use ruscope_rules::reservation::Term;

use super::{Baskets, Purchase, Tariff};
use crate::prelude::*;
use crate::scenario::Reservation;
use crate::validate;

#[derive(Default)]
pub struct Held {
    pub rus: Rus,
    pub hourly: Money,
    pub reservations: Vec<(Reservation, Vec<Purchase>)>,
}

impl Held {
    /// The scenario's reservations that are still in force `months` from its date.
    pub fn of(scenario: &Scenario, tariff: &Tariff, months: u32) -> Held {
        Held::at(&scenario.reservation, tariff, scenario.as_of.map(|today| today.plus_months(months)))
    }

    /// Those in force `then`. Without a date, nothing has expired.
    pub fn at(reservations: &[Reservation], tariff: &Tariff, then: Option<Time>) -> Held {
        let mut held = Held::default();
        for &reservation in reservations {
            if reservation.expires.zip(then).is_none_or(|(expiry, then)| expiry > then) {
                let term = validate::term(reservation.years).unwrap_or(Term::OneYear);
                let purchases = Baskets::new(tariff, term, reservation.rus).purchases(reservation.rus);
                held.rus += reservation.rus;
                held.hourly += purchases.iter().map(|purchase| purchase.hourly).sum();
                held.reservations.push((reservation, purchases));
            }
        }
        held
    }

    /// When the first of them expires.
    pub fn next_expiry(&self) -> Option<Time> {
        self.reservations.iter().filter_map(|(reservation, _)| reservation.expires).min()
    }
}
