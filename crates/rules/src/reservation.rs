//! Reserved capacity: what it costs and how the meter draws on it.

use crate::{Factor, Money, Rus, bill};

/// How long a reservation is paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// Twelve months.
    OneYear,
    /// Thirty-six months.
    ThreeYears,
}

impl Term {
    /// One or three.
    pub fn years(self) -> u32 {
        if self == Term::OneYear { 1 } else { 3 }
    }
}

/// A size that Azure sells. Source: [`Rule::ResTiers`](crate::Rule::ResTiers).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tier {
    /// Meter RU/s.
    pub size: Rus,
    /// Single-write discounts in thousandths, for one year and for three.
    discounts: [u64; 2],
}

/// The smallest size, bought in any number.
pub const SMALL: Tier = Tier { size: Rus(100), discounts: [200, 300] };

/// Every large size is a multiple of this.
pub const MILLION: Rus = Rus(1_000_000);

/// The large sizes, ascending.
pub const LARGE: [Tier; 7] = [
    Tier { size: Rus(1_000_000), discounts: [270, 395] },
    Tier { size: Rus(2_000_000), discounts: [285, 423] },
    Tier { size: Rus(3_000_000), discounts: [290, 432] },
    Tier { size: Rus(5_000_000), discounts: [354, 499] },
    Tier { size: Rus(10_000_000), discounts: [402, 550] },
    Tier { size: Rus(20_000_000), discounts: [426, 575] },
    Tier { size: Rus(30_000_000), discounts: [434, 583] },
];

impl Tier {
    /// The share off the list price. Large multi-write sizes get five points more.
    /// Source: [`Rule::ResTiers`](crate::Rule::ResTiers).
    ///
    /// ```
    /// # use ruscope_rules::reservation::*;
    /// assert_eq!(SMALL.discount(Term::ThreeYears, true).to_f64(), 0.3);
    /// assert_eq!(LARGE[0].discount(Term::OneYear, true).to_f64(), 0.32);
    /// ```
    pub fn discount(self, term: Term, multi_write: bool) -> Factor {
        let extra = if multi_write && self != SMALL { 50 } else { 0 };
        Factor((self.discounts[usize::from(term == Term::ThreeYears)] + extra) * 1_000)
    }

    /// What one of these costs an hour, used or not, given [`list_price`] in the wanted currency.
    /// Source: [`Rule::ResTiers`](crate::Rule::ResTiers).
    ///
    /// ```
    /// # use ruscope_rules::{Money, reservation::*};
    /// assert_eq!(LARGE[1].hourly(Term::OneYear, false, list_price(false)), Money::from_f64(114.4));
    /// ```
    pub fn hourly(self, term: Term, multi_write: bool, list_price: Money) -> Money {
        bill::throughput(self.size, list_price).times(self.discount(term, multi_write).complement())
    }
}

/// The USD price of a meter unit that reservations are discounted from, whatever the region.
/// Source: [`Rule::ResRatios`](crate::Rule::ResRatios).
///
/// ```
/// # use ruscope_rules::*;
/// assert_eq!(reservation::list_price(true), Money::from_f64(0.016));
/// ```
pub fn list_price(multi_write: bool) -> Money {
    Money::from_f64(if multi_write { 0.016 } else { 0.008 })
}

/// What a year's savings plan for databases charges an hour to cover as much as a reservation of `size`.
/// Source: [`Rule::SavingsPlan`](crate::Rule::SavingsPlan).
///
/// ```
/// # use ruscope_rules::{*, reservation::*};
/// assert_eq!(savings_plan_hourly(Rus(10_000), list_price(false)), Money::from_f64(0.704));
/// ```
pub fn savings_plan_hourly(size: Rus, list_price: Money) -> Money {
    bill::throughput(size, list_price).times(SAVINGS_PLAN_DISCOUNT.complement())
}

/// The savings plan's share off the list price. Source: [`Rule::SavingsPlan`](crate::Rule::SavingsPlan).
pub const SAVINGS_PLAN_DISCOUNT: Factor = Factor(120_000);

/// The ratio of a region that has none published, from its USD price for manual throughput.
/// Source: [`Rule::ResRatios`](crate::Rule::ResRatios).
///
/// ```
/// # use ruscope_rules::*;
/// assert_eq!(reservation::ratio_from_price(Money::from_f64(0.0088)).to_f64(), 1.1);
/// ```
pub fn ratio_from_price(manual_usd: Money) -> Factor {
    Factor::from_f64(manual_usd.to_f64() / list_price(false).to_f64())
}

/// Reserved capacity, or a draw on it, in ten-thousandths of a meter RU/s: the precision of the ratios.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need(pub u64);

impl Need {
    const PER_RUS: u64 = 10_000;

    /// What a meter quantity draws in a region with this ratio.
    /// Source: [`Rule::ResConsumption`](crate::Rule::ResConsumption).
    ///
    /// ```
    /// # use ruscope_rules::{*, reservation::Need};
    /// assert_eq!(Need::of(Rus(50_000), Factor::from_f64(1.625)), Need::from(Rus(81_250)));
    /// ```
    #[inline(always)]
    pub fn of(meter: Rus, ratio: Factor) -> Need {
        Need(meter.0.wrapping_mul(ratio.0 / (Factor::ONE.0 / Self::PER_RUS)))
    }

    /// The smallest reservation that covers this. Source: [`Rule::ResTiers`](crate::Rule::ResTiers).
    ///
    /// ```
    /// # use ruscope_rules::{*, reservation::Need};
    /// assert_eq!(Need::from(Rus(150)).full_cover(), Rus(200));
    /// ```
    pub fn full_cover(self) -> Rus {
        Rus(self.0.div_ceil(Self::PER_RUS)).round_up(SMALL.size)
    }

    /// In meter RU/s.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::PER_RUS as f64
    }
}

impl From<Rus> for Need {
    fn from(reserved: Rus) -> Need {
        Need(reserved.0.saturating_mul(Self::PER_RUS))
    }
}

/// What an hour draws from `reserved`, given the need of the regions so far, in account order.
/// A region's own draw is the difference that it makes to this.
/// Source: [`Rule::ResConsumption`](crate::Rule::ResConsumption).
///
/// ```
/// # use ruscope_rules::{Rus, reservation::*};
/// assert_eq!(drawn(Rus(100_000).into(), Rus(156_250).into()), Need::from(Rus(100_000)));
/// ```
#[inline(always)]
pub fn drawn(reserved: Need, need: Need) -> Need {
    if need.0 < reserved.0 { need } else { reserved }
}

/// The pay-as-you-go cost that a sum of draws, in [`Need`]'s unit, replaces in one region.
/// Source: [`Rule::ResConsumption`](crate::Rule::ResConsumption).
///
/// ```
/// # use ruscope_rules::{*, reservation::*};
/// let japan = worth(Need::from(Rus(56_250)).0.into(), Factor::from_f64(1.125), Money::from_f64(0.009));
/// assert_eq!(japan, Money::from_f64(4.5));
/// ```
pub fn worth(drawn: u128, ratio: Factor, per_unit: Money) -> Money {
    per_unit.mul_div(drawn, Need::of(bill::UNIT, ratio).0)
}
