//! The one document behind the page. Saved work, undo, files, links, snippets and print are all made from it.

mod accounts;
mod aside;
pub mod format;
mod options;

use std::rc::Rc;

pub use accounts::{Gaps, Others};
use aside::Switch;
pub use aside::{Applied, Aside};
pub use options::{Options, Sheet, View};
use ruscope::Scenario;
use ruscope::scenario::Resource;
use ruscope::share::Disclosure;
use serde::{Deserialize, Serialize};

/// How the keys of fields that set [`Options`] start. All but these and the next are paths in the scenario.
pub const OPTION_KEY: &str = "options.";
/// How the keys of fields that are about all accounts start.
pub const ESTATE_KEY: &str = "estate.";

#[derive(Clone, PartialEq)]
pub struct Document {
    /// Empty until the user gives one.
    pub name: String,
    /// The open account, with every valid edit. This is what is priced.
    pub scenario: Rc<Scenario>,
    /// The scenario as entered, while the engine refuses it.
    pub draft: Option<Rc<Scenario>>,
    pub typed: Vec<Typed>,
    pub options: Options,
    pub aside: Aside,
    pub others: Rc<Others>,
}

/// A field's text, as it was typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Typed {
    pub key: String,
    pub label: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Problem>,
}

/// Why a text was not taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Problem {
    pub message: String,
    /// The nearest valid values.
    pub nearest: Vec<f64>,
}

impl Document {
    pub fn of(scenario: Scenario) -> Document {
        Document {
            name: String::new(),
            scenario: Rc::new(Scenario { as_of: None, ..scenario }),
            draft: None,
            typed: Vec::new(),
            options: Options::default(),
            aside: Aside::default(),
            others: Rc::default(),
        }
    }

    /// What the forms show.
    pub fn entered(&self) -> &Scenario {
        self.draft.as_ref().unwrap_or(&self.scenario)
    }

    pub fn title(&self) -> String {
        Some(self.name.trim())
            .filter(|name| !name.is_empty())
            .map_or_else(|| self.default_title(), String::from)
    }

    /// How many accounts there are, or the only one's name, or else its first container's.
    pub fn default_title(&self) -> String {
        let Scenario { account, resources, .. } = &*self.scenario;
        match (&account.name, &resources[..]) {
            _ if !self.others.accounts.is_empty() => format!("{} accounts", self.accounts().count()),
            (Some(name), _) => name.clone(),
            (None, [only]) if !only.name.is_empty() => only.name.clone(),
            (None, [first, rest @ ..]) if !first.name.is_empty() => {
                format!("{} and {} more", first.name, rest.len())
            }
            _ => "Untitled".into(),
        }
    }

    pub fn typed_in(&self, key: &str) -> Option<&Typed> {
        self.typed.iter().find(|typed| typed.key == key)
    }

    /// The texts that are not values.
    pub fn unread(&self) -> impl Iterator<Item = &Typed> {
        self.typed.iter().filter(|typed| typed.problem.is_some())
    }

    pub fn forget_typed(&mut self, prefix: &str) {
        self.typed.retain(|typed| !typed.key.starts_with(prefix));
    }

    /// Leaves each field showing the value that is priced.
    pub fn discard_faults(&mut self) {
        self.draft = None;
        self.typed.clear();
    }

    /// Keeps all that refers to the scenario in step, as `next` is about to be entered.
    pub fn follow(&mut self, next: &Scenario) {
        let entered = self.draft.clone().unwrap_or_else(|| self.scenario.clone());
        self.aside.keep(&entered, next);
        self.options.applied = None;
        if next.resources.len() != entered.resources.len() {
            (self.options.target_mode, self.options.target_rus) = (None, None);
            self.options.resource = self.options.resource.min(next.resources.len().saturating_sub(1));
        }
        if let Some(removed) = removed(&entered.reservation, &next.reservation) {
            self.close_up("reservation", removed);
        }
        if let Some(removed) = removed(&entered.resources, &next.resources) {
            let open = self.others.before;
            self.options.left_out.retain(|(account, _)| *account != open);
            return self.close_up("resources", removed);
        }
        // Text that is no value gives way to a mode, a shape or advice that sets its field or takes it away.
        for (at, (old, new)) in entered.resources.iter().zip(&next.resources).enumerate() {
            let shape = |it: &Resource| it.pattern().map(|pattern| pattern.shape);
            if old.setting() != new.setting() {
                self.swap_typed(at, "rus", [old, new].map(|it| Switch { mode: Some(it.mode), shape: None }));
            }
            if shape(old) != shape(new) {
                self.swap_typed(at, "workload", [old, new].map(|it| Switch { mode: None, shape: shape(it) }));
            }
        }
        if next.prices.currency != entered.prices.currency {
            self.forget_typed("prices.regions");
        }
    }

    /// Clears a resource's fields under `key`. What a switch takes away comes back with it.
    fn swap_typed(&mut self, at: usize, key: &str, [from, to]: [Switch; 2]) {
        let place = format!("resources[{at}].");
        let own = |typed: &Typed| {
            let within = typed.key.strip_prefix(&place).filter(|within| within.starts_with(key))?;
            Some(Typed { key: within.into(), ..typed.clone() })
        };
        let left = self.unread().filter_map(own).collect();
        self.forget_typed(&format!("{place}{key}"));
        if from != to {
            let back = self.aside.swap_texts(at, (from, left), to).into_iter();
            self.typed.extend(back.map(|typed| Typed { key: format!("{place}{}", typed.key), ..typed }));
        }
    }

    /// Keeps each text with its own item, when one before it leaves a list.
    fn close_up(&mut self, list: &str, removed: usize) {
        self.forget_typed(&format!("{list}[{removed}]"));
        for typed in &mut self.typed {
            let place = typed.key.strip_prefix(list).and_then(|key| key.strip_prefix('[')?.split_once(']'));
            if let Some((at, rest)) = place.and_then(|(at, rest)| Some((at.parse::<usize>().ok()?, rest)))
                && at > removed
            {
                typed.key = format!("{list}[{}]{rest}", at - 1);
            }
        }
    }

    /// Whether an edit of the draft at `key` means the same when it is made to the valid scenario.
    pub fn shares_edit(&self, key: &str) -> bool {
        let (Some(draft), valid) = (&self.draft, &self.scenario) else { return false };
        let has_other_rates = draft.prices.currency != valid.prices.currency;
        // An edit finds its place by counting from the start of a list. One without a key may be in any.
        let lists = [
            ("resources", draft.resources.len() != valid.resources.len()),
            ("reservation", draft.reservation.len() != valid.reservation.len()),
            ("account.regions", draft.account.regions.len() != valid.account.regions.len()),
        ];
        let is_adrift =
            lists.iter().any(|(list, differs)| *differs && (key.is_empty() || key.starts_with(list)));
        let is_rate = key.starts_with("prices.regions") || key == "prices.perUsd";
        !(is_adrift || is_rate && has_other_rates)
    }

    /// What goes to someone else. The imported files' facts change no figure, and may be megabytes.
    pub fn shared(&self, disclosure: Disclosure) -> Document {
        let share = |it: &Scenario| Scenario { imports: None, ..it.disclosing(disclosure) };
        let accounts = self.others.accounts.iter().map(share).collect();
        let gaps = self.others.gaps.disclosing(disclosure);
        let is_shown = |typed: &&Typed| {
            let is_name = [".name", ".database", ".resourceGroup"].iter().any(|end| typed.key.ends_with(end));
            let is_price = typed.key.starts_with("prices") || typed.key.ends_with(".discount");
            (disclosure.names || !is_name) && (disclosure.prices || !is_price)
        };
        Document {
            name: if disclosure.names { self.name.clone() } else { String::new() },
            scenario: Rc::new(share(&self.scenario)),
            others: Rc::new(Others { accounts, gaps, ..Others::clone(&self.others) }),
            draft: self.draft.as_deref().map(share).map(Rc::new),
            typed: self.typed.iter().filter(is_shown).cloned().collect(),
            options: self.options.clone(),
            // It shows nowhere, so the sender cannot check it.
            aside: Aside::default(),
        }
    }
}

/// The index of the item that a list has lost, if it is shorter.
fn removed<T: PartialEq>(old: &[T], new: &[T]) -> Option<usize> {
    (new.len() < old.len()).then(|| old.iter().zip(new).take_while(|(old, new)| old == new).count())
}
