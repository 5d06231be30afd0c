//! A setting that a script moves by the clock.

use alloc::vec::Vec;

use ruscope_rules::Rus;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Time;

/// The highest manual RU/s or max in each clock hour, from Monday 00:00 UTC: 24 values for a day or 168 for a week.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Schedule(pub Vec<Rus>);

impl Schedule {
    pub const DAY: usize = 24;
    pub const WEEK: usize = 168;

    /// The value in the clock hour with this number.
    pub fn at(&self, hour: i64) -> Rus {
        let slot = (hour - Time::TYPED_WEEK.hour()).rem_euclid(self.0.len().max(1) as i64);
        self.0.get(slot as usize).copied().unwrap_or_default()
    }

    /// One that is long enough to give each of these ascending clock hours the value for its index.
    pub(crate) fn over(hours: &[i64], value: impl Fn(usize) -> Rus) -> Schedule {
        let length = hours[hours.len() - 1] - hours[0] + 1;
        let mut values = alloc::vec![value(0); length as usize];
        for (at, hour) in hours.iter().enumerate() {
            values[(hour - Time::TYPED_WEEK.hour()).rem_euclid(length) as usize] = value(at);
        }
        Schedule(values)
    }

    pub fn highest(&self) -> Rus {
        self.0.iter().copied().max().unwrap_or_default()
    }

    pub fn lowest(&self) -> Rus {
        self.0.iter().copied().min().unwrap_or_default()
    }
}
