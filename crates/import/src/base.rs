//! The scenario that files are added to, taken apart into its files, its record and its edits.

use std::rc::Rc;

use ruscope::{
    Scenario,
    scenario::{Account, ImportedFile, Resource, Workload},
};

use crate::{
    Answers, Problem,
    derive::{self, Inputs, Name},
    edits,
    facts::{self, File},
    record::{Record, Remembered, ResourceAnswers},
    remarks::{Remarks, Stop},
};

pub struct Base {
    pub files: Vec<ImportedFile>,
    pub record: Record,
    /// The scenario as the user left it.
    pub edited: Scenario,
}

impl Base {
    pub fn of(scenario: &Scenario) -> Result<Base, Stop> {
        let mut edited = scenario.clone();
        if let Some(imports) = &scenario.imports {
            return Ok(Base { files: imports.files.clone(), record: Record::open(&imports.record)?, edited });
        }
        let invalid =
            |error: ruscope::Error| Problem::answer(&format!("base.{}", error.field), &error.message);
        ruscope::validate(scenario).map_err(invalid)?;
        let typed = Account { former_regions: Vec::new(), ..scenario.account.clone() };
        let outline = Scenario::new(typed.clone(), Vec::new());
        let mut record = Record { answers: live_settings(scenario), typed: Some(typed), outline };
        let Some((file, names)) = facts::of_saved_scenario(scenario) else {
            return Ok(Base { files: Vec::new(), record, edited });
        };
        for (resource, labels) in edited.resources.iter_mut().zip(names) {
            if let Some(labels) = labels {
                resource.imported_as = Some(Name::of(&labels).id());
                if let Some(Workload::Trace(trace)) = &mut resource.workload {
                    Rc::make_mut(trace).exported = true;
                }
            }
        }
        // The switch in Azure may not be the one being tried.
        let mut existing = scenario.resources.iter().filter_map(|resource| resource.existing.as_ref());
        record.answers.account.dynamic_scaling = existing.find_map(|existing| existing.dynamic_scaling);
        let inputs = Inputs {
            files: &[File::open(&file, 0)?],
            first_new: 1,
            answers: &Answers::default(),
            remembered: &record.answers,
            typed: record.typed.as_ref(),
            spares: false,
        };
        record.outline = edits::outline(&derive::derive(&inputs, &mut Remarks::default())?.scenario);
        for resource in edited.resources.iter_mut().filter(|resource| resource.imported_as.is_some()) {
            let derived = record.outline.resources.iter().find(|it| it.imported_as == resource.imported_as);
            derived.into_iter().for_each(|derived| complete(resource, derived));
        }
        Ok(Base { files: vec![file], record, edited })
    }
}

/// What a resource that is already in Azure says of itself answers the questions about it.
fn live_settings(scenario: &Scenario) -> Remembered {
    let mut answers = Remembered::default();
    for resource in scenario.resources.iter().filter(|resource| resource.exists()) {
        let (live, partitions) =
            (resource.live_setting(), resource.existing.as_ref().and_then(|it| it.partitions));
        let name = Name { database: resource.database.clone(), container: Some(resource.name.clone()) };
        let own = ResourceAnswers {
            mode: Some(live.mode),
            rus: Some(live.rus.0).filter(|rus| *rus > 0),
            partitions,
        };
        answers.resources.insert(name.id(), own);
    }
    answers
}

/// Fills in what the resource left to defaults, so that only what it states counts as an edit.
fn complete(resource: &mut Resource, derived: &Resource) {
    if !resource.is_being_tried() {
        (resource.mode, resource.rus, resource.schedule) =
            (derived.mode, derived.rus, derived.schedule.clone());
    }
    let own = resource.existing.take().unwrap_or_default();
    let mut existing = derived.existing.clone().unwrap_or_default();
    (existing.highest_ever_rus, existing.pooled) = (own.highest_ever_rus, own.pooled);
    if !own.layout.is_empty() {
        existing.layout = own.layout;
    }
    if !own.partition_rus.is_empty() {
        existing.partition_rus = own.partition_rus;
    }
    resource.existing = Some(existing);
}
