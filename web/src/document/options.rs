//! The choices that affect what is shown, and are no part of the scenario.

use ruscope::advice::{AdviceOptions, BulkLoadOptions, Shell};
use ruscope::reserve::Settings;
use ruscope::{Mode, Rus};
use serde::{Deserialize, Serialize};

use super::Applied;

/// Stored for ever: a field may be added, but never changed or removed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Options {
    pub view: View,
    pub resource: usize,
    /// Whether `resource` has been chosen, as opposed to being the first.
    pub is_picked: bool,
    /// Each view has its own first choice.
    pub region: Option<usize>,
    /// From and until, in seconds since 1970.
    pub zoom: Option<(f64, f64)>,
    pub local_time: bool,
    pub shell: Shell,
    /// A column of the comparison table, and whether it descends.
    pub sort: Option<(usize, bool)>,
    /// Always valid, since every view depends on it.
    pub advice: AdviceOptions,
    pub years: u32,
    pub reserve_for: Settings,
    pub buy: Option<Rus>,
    pub months: u32,
    pub hold_settings: bool,
    pub target_mode: Option<Mode>,
    pub target_rus: Option<Rus>,
    pub bulk_load: BulkLoadOptions,
    pub shows_bulk_load: bool,
    /// The advice just applied, until the next edit.
    pub applied: Option<Applied>,
    /// Shown in place of `view`, where there is more than one container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<Sheet>,
    /// The plan's unticked changes: an account with a resource, or alone for its dynamic scaling. By index, so that
    /// a link gives no name away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<(usize, Option<usize>)>,
    /// A share of today's total.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving_target: Option<f64>,
}

/// A view of all accounts together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sheet {
    Overview,
    Plan,
    Reserve,
    Report,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Bill,
    Compare,
    Reserve,
    Storage,
    Partitions,
    Change,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            view: View::Bill,
            resource: 0,
            is_picked: false,
            region: None,
            zoom: None,
            local_time: false,
            shell: Shell::Bash,
            sort: None,
            advice: AdviceOptions::default(),
            years: 1,
            reserve_for: Settings::Advised,
            buy: None,
            months: 24,
            hold_settings: false,
            target_mode: None,
            target_rus: None,
            bulk_load: BulkLoadOptions::default(),
            shows_bulk_load: false,
            applied: None,
            sheet: None,
            left_out: Vec::new(),
            saving_target: None,
        }
    }
}

impl Options {
    /// A change planned for one resource is not meant for the next.
    pub fn pick(&mut self, resource: usize) {
        self.is_picked = true;
        if resource != self.resource {
            (self.resource, self.region, self.target_mode, self.target_rus) = (resource, None, None, None);
        }
    }

    /// Whether the two differ only in where the user is looking, which is no step to undo.
    pub fn asks_the_same(&self, other: &Options) -> bool {
        let asked = |it: &Options| Options {
            view: View::Bill,
            resource: 0,
            is_picked: false,
            region: None,
            zoom: None,
            local_time: false,
            shell: Shell::Bash,
            sort: None,
            shows_bulk_load: false,
            sheet: None,
            ..it.clone()
        };
        asked(self) == asked(other)
    }

    /// Without those that refer to a resource, a region or an hour.
    pub fn for_other_resources(&self) -> Options {
        let Options {
            sort, years, reserve_for, buy, months, hold_settings, bulk_load, shows_bulk_load, ..
        } = *self;
        Options {
            sort,
            years,
            reserve_for,
            buy,
            months,
            hold_settings,
            bulk_load,
            shows_bulk_load,
            sheet: self.sheet,
            saving_target: self.saving_target,
            ..self.habits()
        }
    }

    /// Without those that are about the account that was open.
    pub fn for_other_account(&self) -> Options {
        Options { buy: None, left_out: self.left_out.clone(), ..self.for_other_resources() }
    }

    /// Those that carry over to a scenario that brings no choices of its own.
    pub fn habits(&self) -> Options {
        let Options { view, local_time, shell, advice, .. } = *self;

        Options { view, local_time, shell, advice, ..Options::default() }
    }
}

impl Sheet {
    pub const ALL: [Sheet; 4] = [Sheet::Overview, Sheet::Plan, Sheet::Reserve, Sheet::Report];

    pub fn title(self) -> &'static str {
        ["Overview", "Plan", "Reservation", "Report"][self as usize]
    }
}

impl View {
    pub const ALL: [View; 6] =
        [View::Bill, View::Compare, View::Reserve, View::Storage, View::Partitions, View::Change];

    pub fn title(self) -> &'static str {
        ["Bill", "Compare", "Reserve", "Storage", "Partitions", "Change"][self as usize]
    }

    /// As in attributes.
    pub fn name(self) -> String {
        self.title().to_ascii_lowercase()
    }

    pub fn named(name: &str) -> Option<View> {
        View::ALL.into_iter().find(|view| view.name() == name)
    }
}
