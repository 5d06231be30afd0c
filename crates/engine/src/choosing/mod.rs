//! Advice as values: candidates are generated, judged against both sides of the data, and chosen once.

pub mod candidates;
mod decision;
pub mod diagnosis;
mod heat;
pub mod modes;
mod next_step;
pub mod remedies;
pub mod reserving;
pub mod risks;
mod saving;
pub mod search;
pub mod serverless;
mod settle;

pub use decision::{Action, Choice, Decision};
pub use heat::PartitionRow;
pub use next_step::Next;
pub use risks::Risk;
pub use saving::WorstCase;
pub use settle::{Obstacle, counted, lowered_first, obstacle, with_scaling};

use crate::prelude::*;
use crate::pricing::Tariff;

/// A saving is worth a change only above both a dollar a month and this share of what it saves on.
const WORTHWHILE_SHARE: f64 = 0.02;

pub fn is_worthwhile(tariff: &Tariff, saving: Money, on: Money) -> bool {
    saving >= Money::from_f64(1.0).times(tariff.per_usd).max(on.times(Factor::from_f64(WORTHWHILE_SHARE)))
}

/// What going from one pair of sides to another saves on each.
fn savings(before: [Money; 2], after: [Money; 2]) -> [Money; 2] {
    [before[0] - after[0], before[1] - after[1]]
}

/// The saving that the data supports: the smaller one.
fn sure_saving(before: [Money; 2], after: [Money; 2]) -> Money {
    let [least, most] = savings(before, after);
    least.min(most)
}
