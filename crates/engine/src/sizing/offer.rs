//! Buying on top of what is held, for one term: what each size saves, and which saves the most.

use ruscope_rules::bill;
use ruscope_rules::reservation::{MILLION, Need, SMALL, Term};

use crate::prelude::*;
use crate::pricing::{Baskets, LARGEST, Needs, PERIODIC_FROM, Tariff};

/// Savings closer than this are a tie: each region's worth is cut off at a trillionth.
const TIE: Money = Money(1_000);

pub struct Offer {
    /// Every hour of the months that differ, beyond what is held.
    pub needs: Needs,
    pub baskets: Baskets,
    /// It is taken to be renewed as it expires, so that nothing is bought early to replace it.
    pub held: Rus,
}

impl Offer {
    /// It can price any size up to `buy`, or that could pay.
    pub fn new(tariff: &Tariff, months: &[Rc<Needs>], term: Term, held: Rus, buy: Rus) -> Offer {
        let are_alike = months.iter().all(|month| Rc::ptr_eq(month, &months[0]));
        let needs = Needs::beyond(if are_alike { &months[..1] } else { months }, held).sorted();
        let most = (needs.full_cover() + needs.full_cover() + Rus(LARGEST * MILLION.0)).max(buy);
        Offer { baskets: Baskets::new(tariff, term, most), needs, held }
    }

    fn saving(&self, buy: Rus) -> Money {
        self.needs.total_worth(buy) - Money(self.baskets.hourly(buy).0 * self.needs.account().len() as i128)
    }

    /// In the term's average month.
    pub fn monthly_saving(&self, buy: Rus) -> Money {
        bill::monthly(self.saving(buy), self.needs.account().len())
    }

    /// In a month with these needs.
    pub fn monthly_saving_in(&self, month: &Needs, buy: Rus) -> Money {
        let worth = month.total_worth(self.held + buy) - month.total_worth(self.held);
        bill::monthly(worth, month.account().len()) - bill::monthly(self.baskets.hourly(buy), 1)
    }

    /// The saving is linear between the corners of the need and the whole millions, so the best is at one.
    pub fn best(&self) -> Rus {
        let mut best = (Money::ZERO, Rus(0));
        let mut last = Rus(0);
        let mut consider = |buy: Rus| {
            if core::mem::replace(&mut last, buy) != buy {
                let saving = self.saving(buy);
                if saving > best.0 + TIE || (saving >= best.0 - TIE && buy < best.1) {
                    best = (saving, buy);
                }
            }
        };
        for corner in self.needs.corners() {
            let above = corner.full_cover();
            if Need::from(above) != corner {
                consider(above - SMALL.size);
            }
            consider(above);
            let millions = above.0 / MILLION.0;
            if millions > PERIODIC_FROM {
                (millions - LARGEST..=millions + LARGEST).for_each(|near| consider(Rus(near * MILLION.0)));
            }
        }
        let top = (self.needs.full_cover().0 / MILLION.0).min(PERIODIC_FROM) + LARGEST;
        (1..=top).for_each(|millions| consider(Rus(millions * MILLION.0)));
        best.1
    }
}
