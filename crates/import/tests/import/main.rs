//! The importers, through their public interface. All data here is synthetic.

mod adding;
mod archives;
mod editing;
mod estates;
mod evidence;
mod files;
mod formats;
mod history;
mod kept;
mod lifetimes;
mod meaning;
mod mutation;
mod refusals;
mod rescaling;
mod schedules;
mod settings;
mod shop;
mod simulated;
mod spellings;

use files::File;
use ruscope::{
    Scenario,
    scenario::{Column, Existing},
};
use ruscope_import::{Imported, Importer, Outcome, Problem};
use serde_json::{Value, json};

fn attempt(files: &[File], answers: Value, base: Option<&Scenario>) -> Result<Outcome, Problem> {
    let mut importer = Importer::default();
    for (at, bytes) in files.iter().enumerate() {
        importer.read(&format!("file{at}"), bytes)?;
    }
    importer.resolve(&serde_json::from_value(answers).unwrap(), base)
}

/// Every scenario that a test gets has been accepted by the engine.
fn update(files: &[File], answers: Value, base: Option<&Scenario>) -> Imported {
    match attempt(files, answers, base).unwrap() {
        Outcome::Done(imported) => {
            ruscope::evaluate(&imported.scenario).unwrap();
            *imported
        }
        asked => panic!("{asked:?}"),
    }
}

fn import(files: &[File], answers: Value) -> Imported {
    update(files, answers, None)
}

fn asked(files: &[File], answers: Value) -> Vec<&'static str> {
    match attempt(files, answers, None).unwrap() {
        Outcome::Questions { questions } => questions.iter().map(|question| question.key).collect(),
        Outcome::Done(_) => Vec::new(),
    }
}

fn refusal(files: &[File], answers: Value) -> Problem {
    attempt(files, answers, None).unwrap_err()
}

/// Autoscale to 10,000 RU/s in one region, and whatever `more` adds.
fn usual(more: Value) -> Value {
    let mut answers =
        json!({ "region": "eastus2", "mode": "autoscale", "rus": 10_000, "dynamicScaling": true });
    answers.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    answers
}

/// With -1 for a gap.
fn values(column: &Column) -> Vec<f64> {
    column.values().map(|value| value.unwrap_or(-1.0)).collect()
}

/// The series of the first resource.
fn loads(imported: &Imported) -> Vec<Vec<f64>> {
    imported.scenario.resources[0].trace().unwrap().series.iter().map(|series| values(&series.rus)).collect()
}

fn notes(imported: &Imported, words: &str) -> bool {
    imported.notes.iter().any(|note| note.text.contains(words))
}

fn add(base: &Imported, file: File) -> Imported {
    update(&[file], json!({}), Some(&base.scenario))
}

/// Of the first resource.
fn existing(imported: &Imported) -> &Existing {
    imported.scenario.resources[0].existing.as_ref().unwrap()
}

/// The scenario without the list of its files, which has their names and order.
fn unlisted(scenario: &Scenario) -> Scenario {
    Scenario { imports: None, ..scenario.clone() }
}

fn through_json(scenario: &Scenario) -> Scenario {
    serde_json::from_str(&serde_json::to_string(scenario).unwrap()).unwrap()
}
