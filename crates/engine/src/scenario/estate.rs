//! Several accounts that share reservations.

use alloc::vec::Vec;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{OneOrMany, Reservation, Scenario, VERSION, known_version, one_or_many};

/// All of one owner's accounts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Estate {
    /// Always 1.
    #[serde(deserialize_with = "known_version")]
    #[schemars(with = "u32", range(min = 1, max = 1))]
    pub version: u32,
    pub accounts: Vec<Scenario>,
    /// Reservations that any of the accounts can draw on: one, or a list.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub reservation: Vec<Reservation>,
}

impl Estate {
    pub fn new(accounts: Vec<Scenario>) -> Estate {
        Estate { version: VERSION, accounts, reservation: Vec::new() }
    }
}
