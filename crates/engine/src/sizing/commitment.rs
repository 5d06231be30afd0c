//! A purchase over its whole term, and how far load may fall before it loses money.

use ruscope_rules::bill;

use super::Offer;
use crate::prelude::*;
use crate::pricing::Needs;

/// Under other traffic the load is priced again, with settings raised as it needs or lowered in step with it.
/// Pooled hours all fall in step with the load.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Commitment {
    pub rus: Rus,
    pub monthly_price: Money,
    pub total_price: Money,
    /// Of the reservation, at today's load.
    pub unused_share: f64,
    /// The saving so far at the end of each month, with traffic growth and as allowances end.
    pub cumulative_saving: Vec<Money>,
    pub total_saving: Money,
    /// How far load may fall before the purchase loses money, from 0 to 1 in whole percent. `null` if it loses already.
    pub tolerable_fall: Option<f64>,
    pub at_load: Vec<SavingAtLoad>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SavingAtLoad {
    /// As a share of today's.
    pub load: f64,
    pub monthly_saving: Money,
}

impl Commitment {
    /// `months` are the needs over the term, and `at_load` gives them at a share of today's load.
    pub fn of(months: &[Rc<Needs>], at_load: &dyn Fn(f64) -> Needs, offer: &Offer, rus: Rus) -> Commitment {
        let monthly_price = bill::monthly(offer.baskets.hourly(rus), 1);
        let mut total_saving = Money::ZERO;
        let mut cumulative_saving = Vec::new();
        for alike in months.chunk_by(Rc::ptr_eq) {
            let saving = offer.monthly_saving_in(&alike[0], rus);
            cumulative_saving.extend(alike.iter().map(|_| {
                total_saving += saving;
                total_saving
            }));
        }
        let saving = |percent: u32| match percent {
            _ if rus == Rus(0) => Money::ZERO,
            100 => offer.monthly_saving_in(&months[0], rus),
            _ => offer.monthly_saving_in(&at_load(f64::from(percent) / 100.0), rus),
        };
        let points = [100, 75, 50, 25].map(|percent| (percent, saving(percent)));
        Commitment {
            rus,
            monthly_price,
            total_price: monthly_price.mul_div(months.len() as u128, 1),
            unused_share: 1.0 - months[0].used_share(offer.held + rus),
            cumulative_saving,
            total_saving,
            tolerable_fall: (points[0].1 > Money::ZERO)
                .then(|| f64::from(100 - lowest_paying(&points, saving)) / 100.0),
            at_load: points
                .map(|(percent, monthly_saving)| SavingAtLoad {
                    load: f64::from(percent) / 100.0,
                    monthly_saving,
                })
                .into(),
        }
    }
}

/// The lowest percentage of today's load at which nothing is lost. The first of the descending `points` pays.
///
/// Each try prices the account again, and the saving is nearly linear, so each is where a straight line meets zero.
fn lowest_paying(points: &[(u32, Money)], saving: impl Fn(u32) -> Money) -> u32 {
    let paying = points.iter().take_while(|point| point.1 >= Money::ZERO).count();
    let (mut pays, mut loses) =
        (points[paying - 1], points.get(paying).copied().unwrap_or_else(|| (0, saving(0))));
    if loses.1 >= Money::ZERO {
        return 0;
    }
    while pays.0 - loses.0 > 1 {
        let part = pays.1.to_f64() / (pays.1 - loses.1).to_f64();
        let next = (pays.0 - (part * f64::from(pays.0 - loses.0)) as u32).clamp(loses.0 + 1, pays.0 - 1);
        let point = (next, saving(next));
        *if point.1 >= Money::ZERO { &mut pays } else { &mut loses } = point;
    }
    pays.0
}
