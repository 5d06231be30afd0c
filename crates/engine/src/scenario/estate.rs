//! Several accounts that share reservations.

use alloc::vec::Vec;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{OneOrMany, Reservation, Scenario, VERSION, known_version, one_or_many};

pub const MAX_ACCOUNTS: usize = 500;
/// The most containers and shared databases, over all accounts.
pub const MAX_ESTATE_RESOURCES: usize = 10_000;

/// All of one owner's accounts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Estate {
    /// Always 1.
    #[serde(deserialize_with = "known_version")]
    #[schemars(with = "u32", range(min = 1, max = 1))]
    pub version: u32,
    pub accounts: Vec<Scenario>,
    /// Reservations that the accounts share: one, or a list. They are for one write region, unless every account
    /// has multi-region writes.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub reservation: Vec<Reservation>,
    /// Reservations that the accounts with multi-region writes share.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub multi_write_reservation: Vec<Reservation>,
}

impl Estate {
    pub fn new(accounts: Vec<Scenario>) -> Estate {
        Estate { version: VERSION, accounts, reservation: Vec::new(), multi_write_reservation: Vec::new() }
    }
}
