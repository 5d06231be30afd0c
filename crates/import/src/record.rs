//! What a scenario keeps beside its files: the answers given, and what the files alone led to.
//!
//! Saved scenarios must open for ever, so a field here may be added but never changed or removed.

use std::collections::BTreeMap;

use ruscope::{Mode, Scenario, scenario::Account};
use serde::{Deserialize, Serialize};

use crate::{Answers, Problem, export};

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub answers: Remembered,
    /// The account of the scenario that the first files were added to. It stands where no file says otherwise.
    pub typed: Option<Account>,
    /// The scenario that the files alone led to, without its samples.
    pub outline: Scenario,
}

/// The answers that a scenario rests on. Those about one file are part of its facts.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    pub account: AccountAnswers,
    /// By `importedAs`.
    pub resources: BTreeMap<String, ResourceAnswers>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AccountAnswers {
    pub region: Option<String>,
    pub dynamic_scaling: Option<bool>,
    pub multi_write: Option<bool>,
    pub per_usd: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ResourceAnswers {
    pub mode: Option<Mode>,
    pub rus: Option<u64>,
    pub partitions: Option<u32>,
}

impl Record {
    pub fn open(text: &str) -> Result<Record, Problem> {
        let message = "found that it is damaged, or from a newer release of RU Scope. Import the files as a new scenario.";
        serde_json::from_str(text).map_err(|_| Problem::answer("base.imports.record", message))
    }

    pub fn store(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl AccountAnswers {
    pub fn updated(&self, new: &Answers) -> AccountAnswers {
        AccountAnswers {
            region: new.anywhere(|new| export::region(new.region.as_ref()?)).or_else(|| self.region.clone()),
            dynamic_scaling: new.anywhere(|new| new.dynamic_scaling).or(self.dynamic_scaling),
            multi_write: new.anywhere(|new| new.multi_write).or(self.multi_write),
            per_usd: new.anywhere(|new| new.per_usd).or(self.per_usd),
        }
    }
}

impl ResourceAnswers {
    pub fn of(answers: &Answers) -> ResourceAnswers {
        ResourceAnswers { mode: answers.mode, rus: answers.rus, partitions: answers.partitions }
    }

    /// RU/s that were given for another mode do not carry over.
    pub fn or(self, other: ResourceAnswers) -> ResourceAnswers {
        let is_same_mode = self.mode.zip(other.mode).is_none_or(|(own, other)| own == other);
        ResourceAnswers {
            mode: self.mode.or(other.mode),
            rus: self.rus.or(other.rus.filter(|_| is_same_mode)),
            partitions: self.partitions.or(other.partitions),
        }
    }
}
