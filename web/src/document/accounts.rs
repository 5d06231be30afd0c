//! A document's several accounts. One is open in the forms, and the others wait beside it.

use std::rc::Rc;

use ruscope::scenario::Reservation;
use ruscope::share::Disclosure;
use ruscope::{Estate, Scenario};
use serde::{Deserialize, Serialize};

use super::{Aside, Document, Options, Sheet};

/// All of an estate but the account that is open.
#[derive(Clone, Default, PartialEq)]
pub struct Others {
    pub accounts: Vec<Scenario>,
    /// How many of them come before the open one.
    pub before: usize,
    pub reservation: Vec<Reservation>,
    pub multi_write_reservation: Vec<Reservation>,
    pub gaps: Gaps,
}

/// What the imports of several containers said of themselves, which the accounts do not hold.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Gaps {
    /// The names of those that had files, and were left out.
    pub accounts: Vec<String>,
    pub notes: Vec<String>,
}

impl Gaps {
    /// A note may quote any name or price.
    pub fn disclosing(&self, disclosure: Disclosure) -> Gaps {
        let named = |name: &String| if disclosure.names { name.clone() } else { "an account".into() };
        let notes = if disclosure == Disclosure::ALL { self.notes.clone() } else { Vec::new() };
        Gaps { accounts: self.accounts.iter().map(named).collect(), notes }
    }
}

impl Document {
    /// Opens on the overview if there is more than one container. `None` without an account.
    pub fn of_estate(estate: Estate, gaps: Gaps, options: Options) -> Option<Document> {
        let first = Document::of(estate.accounts.first()?.clone());
        let others = Rc::new(Others { gaps, ..Others::default() });
        let mut document = Document { options, others, ..first }.holding(estate, 0)?;
        document.options.sheet = document.has_overview().then_some(Sheet::Overview);
        Some(document)
    }

    pub fn accounts(&self) -> impl Iterator<Item = &Scenario> {
        let (before, after) = self.others.accounts.split_at(self.others.before);
        before.iter().chain([&*self.scenario]).chain(after)
    }

    pub fn estate(&self) -> Estate {
        Estate {
            reservation: self.others.reservation.clone(),
            multi_write_reservation: self.others.multi_write_reservation.clone(),
            ..Estate::new(self.accounts().cloned().collect())
        }
    }

    /// Whether it holds more than one scenario can.
    pub fn is_estate(&self) -> bool {
        let Others { accounts, reservation, multi_write_reservation, .. } = &*self.others;
        !(accounts.is_empty() && reservation.is_empty() && multi_write_reservation.is_empty())
    }

    pub fn has_overview(&self) -> bool {
        self.is_estate() || self.scenario.resources.len() > 1 || !self.others.gaps.accounts.is_empty()
    }

    /// The sheet about all accounts that is shown, unless a container's views are.
    pub fn sheet(&self) -> Option<Sheet> {
        self.options.sheet.filter(|_| self.has_overview())
    }

    /// The same work with these accounts, of which the one at `open`, or else the last, is open.
    pub fn holding(&self, estate: Estate, open: usize) -> Option<Document> {
        let Estate { mut accounts, reservation, multi_write_reservation, .. } = estate;
        accounts.iter_mut().for_each(|account| account.as_of = None);
        let (before, count) = (open.min(accounts.len().checked_sub(1)?), accounts.len());
        let (scenario, mut document) = (accounts.remove(before), self.clone());
        // Rows are known by their place.
        let has_fewer = count <= self.others.accounts.len();
        if has_fewer {
            document.options.left_out.clear();
        }
        if has_fewer || before != self.others.before {
            document.discard_faults();
            document.aside = Aside::default();
            document.options = document.options.for_other_account();
        }
        if scenario != *self.scenario {
            (document.scenario, document.draft, document.options.applied) = (Rc::new(scenario), None, None);
            document.typed.retain(|typed| typed.key.starts_with(super::ESTATE_KEY));
        }
        let gaps = self.others.gaps.clone();
        let others = Others { accounts, before, reservation, multi_write_reservation, gaps };
        if others != *self.others {
            document.others = Rc::new(others);
        }
        Some(document)
    }
}
