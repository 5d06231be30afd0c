//! A document as it is written to files, links and storage, and read back from any version.
//!
//! Version 1 is a scenario or an estate alone. Version 2 holds the open account, with the rest of the page beside it.

use std::rc::Rc;

use ruscope::scenario::{
    Imports, MAX_REGIONS, MAX_RESOURCES, Observed, Reservation, Resource, Trace, Workload,
};
use ruscope::{Error, Scenario, say};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use super::{Aside, Document, Gaps, Options, Others, Typed};
use crate::host;

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Written {
    version: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    scenario: Scenario,
    #[serde(skip_serializing_if = "Option::is_none")]
    draft: Option<Scenario>,
    /// Whether the draft's samples were left out, being the scenario's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    draft_shares_samples: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    typed: Vec<Typed>,
    #[serde(default)]
    options: Options,
    #[serde(skip_serializing_if = "Option::is_none")]
    aside: Option<Aside>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_accounts: Vec<Scenario>,
    /// How many of those come before `scenario`.
    #[serde(skip_serializing_if = "Option::is_none")]
    accounts_before: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shared_reservation: Vec<Reservation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shared_multi_write_reservation: Vec<Reservation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gaps: Option<Gaps>,
}

type Samples = (Option<Rc<Trace>>, Rc<[Observed]>);

/// The large parts of a scenario.
#[derive(Clone, Default, PartialEq)]
pub struct Bulk {
    /// One entry for each resource.
    pub samples: Vec<Samples>,
    /// The imported files' facts, and the deleted resources.
    pub archive: (Option<Rc<Imports>>, Vec<Resource>),
}

impl Bulk {
    fn take(scenario: &mut Scenario) -> Bulk {
        let take = |resource: &mut Resource| {
            let trace = resource.trace().cloned();
            resource.workload.take_if(|_| trace.is_some());
            (trace, std::mem::take(&mut resource.observed))
        };
        Bulk {
            samples: scenario.resources.iter_mut().map(take).collect(),
            archive: (scenario.imports.take(), std::mem::take(&mut scenario.deleted)),
        }
    }

    fn put(self, scenario: &mut Scenario) {
        (scenario.imports, scenario.deleted) = self.archive;
        for (resource, (trace, observed)) in scenario.resources.iter_mut().zip(self.samples) {
            resource.workload = trace.map(Workload::Trace).or(resource.workload.take());
            resource.observed = observed;
        }
    }
}

pub fn write(document: &Document) -> JsValue {
    ruscope_bridge::write(&Written::of(document))
}

/// The document without its other accounts and its scenario's large parts, and those parts.
pub fn write_apart(document: &Document) -> (JsValue, Bulk) {
    let mut written = Written::of(document);
    written.other_accounts.clear();
    let bulk = Bulk::take(&mut written.scenario);
    (ruscope_bridge::write(&written), bulk)
}

/// `otherwise` are the options for a version 1 scenario, which has none.
pub fn read(value: &JsValue, otherwise: Options) -> Result<Document, Error> {
    match host::get(value, "version").as_f64() {
        Some(version) if version == f64::from(VERSION) => {
            ruscope_bridge::read::<Written>(value)?.into_document()
        }
        Some(version) if version > f64::from(VERSION) => Err(Error::new(
            "version",
            say!("found version {}; this release of RU Scope reads up to version {}", version, VERSION),
        )),
        _ if !host::get(value, "accounts").is_undefined() => {
            Document::of_estate(ruscope_bridge::read(value)?, Gaps::default(), otherwise)
                .ok_or_else(|| Error::new("accounts", say!("found no account; expected at least one")))
        }
        _ => Ok(Document { options: otherwise, ..Document::of(ruscope_bridge::read(value)?) }),
    }
}

impl Written {
    fn of(document: &Document) -> Written {
        // Naming every field makes a new one an error here until it is written.
        let Document { name, scenario, draft, typed, options, aside, others } = document.clone();
        let Others { accounts, before, reservation, multi_write_reservation, gaps } =
            Rc::unwrap_or_clone(others);
        let (scenario, whole) = (Rc::unwrap_or_clone(scenario), draft.map(Rc::unwrap_or_clone));
        let mut light = whole.clone();
        let draft_shares_samples =
            light.as_mut().is_some_and(|light| Bulk::take(light) == Bulk::take(&mut scenario.clone()));
        let draft = if draft_shares_samples { light } else { whole };
        let aside = Some(aside).filter(|aside| *aside != Aside::default());
        Written {
            version: VERSION,
            name,
            scenario,
            draft,
            draft_shares_samples,
            typed,
            options,
            aside,
            other_accounts: accounts,
            accounts_before: Some(before).filter(|&count| count > 0),
            shared_reservation: reservation,
            gaps: Some(gaps).filter(|gaps| *gaps != Gaps::default()),
            shared_multi_write_reservation: multi_write_reservation,
        }
    }

    fn into_document(self) -> Result<Document, Error> {
        let Written { name, scenario, mut draft, draft_shares_samples, typed, options, aside, .. } = self;
        options.advice.check().map_err(|error| error.under("options.advice"))?;
        if let Some(draft) = &mut draft {
            // The forms draw a draft that the engine has not passed.
            let (resources, regions) = (draft.resources.len(), draft.account.regions.len());
            if !(1..=2 * MAX_RESOURCES).contains(&resources) || !(1..=2 * MAX_REGIONS).contains(&regions) {
                return Err(Error::new(
                    "draft",
                    say!("found {} resource(s) in {} region(s)", resources, regions),
                ));
            }
            if draft_shares_samples {
                Bulk::take(&mut scenario.clone()).put(draft);
            }
        }
        let (draft, aside) = (draft.map(Rc::new), aside.unwrap_or_default());
        let others = Rc::new(Others {
            before: self.accounts_before.unwrap_or(0).min(self.other_accounts.len()),
            accounts: self.other_accounts,
            gaps: self.gaps.unwrap_or_default(),
            reservation: self.shared_reservation,
            multi_write_reservation: self.shared_multi_write_reservation,
        });
        Ok(Document { name, draft, typed, options, aside, others, ..Document::of(scenario) })
    }
}
