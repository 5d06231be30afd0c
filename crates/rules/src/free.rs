//! What an account gets for nothing.

use crate::{Mode, Rus, Storage};

/// How long an Azure free account's allowance lasts. Source: [`Rule::FreeTier`](crate::Rule::FreeTier).
pub const AZURE_FREE_ACCOUNT_MONTHS: u32 = 12;

/// Taken off once for the whole account: throughput each hour, storage each month.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowance {
    /// Comes off the billed level, before any multiplier.
    pub rus: Rus,
    /// Comes off the stored size, summed over regions.
    pub storage: Storage,
}

/// The free tier, plus what an Azure free account adds in its first year.
/// Source: [`Rule::FreeTier`](crate::Rule::FreeTier).
///
/// ```
/// # use ruscope_rules::*;
/// let both = free::allowance(true, true);
/// assert_eq!((both.rus, both.storage), (Rus(1_400), Storage::gb(50)));
/// ```
pub fn allowance(free_tier: bool, azure_free_account: bool) -> Allowance {
    let (tier, account) = (u64::from(free_tier), u64::from(azure_free_account));
    Allowance { rus: Rus(1_000 * tier + 400 * account), storage: Storage::gb(25 * (tier + account)) }
}

/// The order in which regions and modes get the free RU/s. Source: [`Rule::FreeTier`](crate::Rule::FreeTier).
///
/// ```
/// # use ruscope_rules::*;
/// assert!(free::order(2).take(3).eq([(0, Mode::Manual), (0, Mode::Autoscale), (1, Mode::Manual)]));
/// ```
pub fn order(regions: usize) -> impl Iterator<Item = (usize, Mode)> {
    (0..regions).flat_map(|region| [(region, Mode::Manual), (region, Mode::Autoscale)])
}

/// Covers as much of `wanted` as is `left`, and returns the part covered.
/// Source: [`Rule::FreeTier`](crate::Rule::FreeTier).
///
/// ```
/// # use ruscope_rules::*;
/// let mut left = Rus(1_000);
/// assert_eq!([400, 900].map(|rus| free::take(&mut left, Rus(rus))), [Rus(400), Rus(600)]);
/// ```
pub fn take<T: Copy + Ord + core::ops::Sub<Output = T>>(left: &mut T, wanted: T) -> T {
    let covered = wanted.min(*left);
    *left = *left - covered;
    covered
}
