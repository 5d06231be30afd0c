//! The cheapest combination of Azure's sizes for a given total.

use ruscope_rules::reservation::{LARGE, MILLION, SMALL, Term, Tier};

use super::Tariff;
use crate::prelude::*;

/// The largest size, in millions. It has the deepest discount.
pub const LARGEST: u64 = LARGE[LARGE.len() - 1].size.0 / MILLION.0;

/// Any 30 smaller sizes hold some that add up to a multiple of the largest, and are better replaced
/// by it. So past this many millions, a cheapest basket only gains more of the largest.
pub const PERIODIC_FROM: u64 = LARGEST * (LARGE[LARGE.len() - 2].size.0 / MILLION.0);

/// Some reservations of one size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Purchase {
    pub size_rus: Rus,
    pub quantity: u64,
    /// Off the list price, from 0 to 1.
    pub discount: f64,
    pub hourly: Money,
}

/// The cheapest way to buy each total.
pub struct Baskets {
    small: Purchase,
    large: [Purchase; LARGE.len()],
    /// For each whole number of millions, the cheapest hourly cost and one size in that basket.
    cheapest: Vec<(Money, usize)>,
}

impl Baskets {
    /// Prices any total up to `most`.
    pub fn new(tariff: &Tariff, term: Term, most: Rus) -> Baskets {
        let one = |tier: Tier| Purchase {
            size_rus: tier.size,
            quantity: 1,
            discount: tier.discount(term, tariff.multi_write).to_f64(),
            hourly: tier.hourly(term, tariff.multi_write, tariff.reservation_list_price()),
        };
        let large = LARGE.map(one);
        let mut cheapest = vec![(Money::ZERO, 0)];
        for millions in 1..=(most.0 / MILLION.0).min(PERIODIC_FROM + LARGEST) as usize {
            let with = |(at, size): (usize, &Purchase)| {
                let rest = millions.checked_sub((size.size_rus.0 / MILLION.0) as usize)?;
                Some((cheapest[rest].0 + size.hourly, at))
            };
            cheapest.extend(large.iter().enumerate().filter_map(with).min());
        }
        Baskets { small: one(SMALL), large, cheapest }
    }

    /// A total as a count of the largest size, the millions left over, and small units.
    fn parts(total: Rus) -> (u64, usize, u64) {
        let millions = total.0 / MILLION.0;
        let largest = millions.saturating_sub(PERIODIC_FROM) / LARGEST;
        (largest, (millions - largest * LARGEST) as usize, total.0 % MILLION.0 / SMALL.size.0)
    }

    pub fn hourly(&self, total: Rus) -> Money {
        let (largest, millions, small) = Baskets::parts(total);
        let times = |one: Purchase, quantity: u64| Money(one.hourly.0 * i128::from(quantity));
        times(self.large[LARGE.len() - 1], largest) + self.cheapest[millions].0 + times(self.small, small)
    }

    /// What to buy, the largest size first.
    pub fn purchases(&self, total: Rus) -> Vec<Purchase> {
        let (largest, mut millions, small) = Baskets::parts(total);
        let mut quantities = [0; LARGE.len()];
        quantities[LARGE.len() - 1] = largest;
        while millions > 0 {
            let size = self.cheapest[millions].1;
            quantities[size] += 1;
            millions -= (LARGE[size].size.0 / MILLION.0) as usize;
        }
        let all = self.large.into_iter().zip(quantities).rev().chain([(self.small, small)]);
        let times = |(one, quantity): (Purchase, u64)| Purchase {
            quantity,
            hourly: one.hourly.mul_div(quantity.into(), 1),
            ..one
        };
        all.filter(|(_, quantity)| *quantity > 0).map(times).collect()
    }
}
