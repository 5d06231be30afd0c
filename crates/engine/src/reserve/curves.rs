//! What the Reserve view draws.

use ruscope_rules::bill;
use ruscope_rules::reservation::{Need, SMALL, Term};

use super::{ReservationOptions, ledgers};
use crate::choosing::Decision;
use crate::load::Side;
use crate::prelude::*;
use crate::pricing::{Needs, PricedAccount};
use crate::sizing::{self, Offer};

const POINTS: u64 = 120;

#[derive(Clone, Debug, PartialEq)]
pub struct ReservationCurves {
    /// RU/s bought on top of what is held, against the throughput and reservations of the term's average month,
    /// for one and three years.
    pub cost: [Vec<(f64, f64)>; 2],
    /// Each of today's hours' need in meter RU/s, the highest first.
    pub duration: Vec<f64>,
}

pub fn curves(account: &PricedAccount, advised: &Decision, options: ReservationOptions) -> ReservationCurves {
    let ((ledger, _), held) = (ledgers(account, advised, options.settings), &account.held);
    let (today, buy) = (Needs::of(ledger, Side::Least).sorted(), options.buy.unwrap_or_default());
    let months = sizing::needs_by_month(account, ledger, Term::ThreeYears);
    let offer = |term: Term, most| {
        Offer::new(&ledger.tariff, &months[..12 * term.years() as usize], term, held.rus, most)
    };
    let terms = [Term::OneYear, Term::ThreeYears];
    let marks =
        [offer(terms[0], buy).best(), offer(terms[1], buy).best(), today.full_cover() - held.rus, buy];
    let end = marks.into_iter().fold(Rus(1_000), Rus::max).0 / 10 * 11;
    let mut sizes: Vec<u64> = (0..=POINTS).map(|at| Rus(end / POINTS * at).round_up(SMALL.size).0).collect();
    sizes.extend(marks.map(|mark| mark.0));
    sizes.sort_unstable();
    sizes.dedup();
    let cost = terms.map(|term| {
        let offer = offer(term, Rus(sizes[sizes.len() - 1]));
        let uncovered =
            bill::monthly(offer.needs.total_worth(offer.needs.full_cover()), offer.needs.account().len());
        let without = uncovered + bill::monthly(held.hourly, 1);
        sizes
            .iter()
            .map(|&size| (size as f64, (without - offer.monthly_saving(Rus(size))).to_f64()))
            .collect()
    });
    ReservationCurves {
        cost,
        duration: today.account().iter().rev().map(|&need| Need(need).to_f64()).collect(),
    }
}
