//! What an import gives back: an estate or a scenario, questions or a problem.

use std::fmt;

use ruscope::{Estate, Scenario, scenario::ImportedFile};
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Outcome<T = Imported> {
    Done(Box<T>),
    Questions { questions: Vec<Question> },
}

#[derive(Debug, Serialize)]
pub struct ImportedEstate {
    pub estate: Estate,
    pub notes: Vec<Note>,
    pub understood: Vec<Understood>,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    pub scenario: Scenario,
    pub notes: Vec<Note>,
    pub understood: Vec<Understood>,
}

impl TryFrom<ImportedEstate> for Imported {
    type Error = Problem;

    fn try_from(ImportedEstate { estate, notes, understood }: ImportedEstate) -> Result<Imported, Problem> {
        let [scenario] = <[Scenario; 1]>::try_from(estate.accounts).map_err(|all| {
            let names: Vec<_> =
                all.iter().map(|it| it.account.name.as_deref().unwrap_or("one unnamed")).collect();
            Problem::new(format!("found several accounts: {}. Import them as an estate.", names.join(", ")))
        })?;
        Ok(Imported { scenario, notes, understood })
    }
}

/// How far the unpacking of an archive has come, in unpacked bytes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Progress {
    pub file: String,
    pub loaded: u64,
    pub total: u64,
}

/// Something assumed, left out or worth a check.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Note {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The account that it is about, where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
}

impl Note {
    pub(crate) fn on(file: &str, text: String) -> Note {
        Note { text, file: Some(file.into()), account: None }
    }

    pub(crate) fn left_out(problem: &Problem) -> Note {
        let cause = Problem { file: None, ..problem.clone() };
        Note::on(problem.file.as_deref().unwrap_or_default(), format!("This file was left out: {cause}"))
    }
}

/// What one file was taken to hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Understood {
    pub file: String,
    pub format: String,
    pub summary: String,
    /// The account that it went to, where there are several. Prices go to all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
}

impl Understood {
    pub(crate) fn of(file: &ImportedFile) -> Understood {
        let ImportedFile { name, format, summary, .. } = file.clone();
        Understood { file: name, format, summary, account: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    /// The key of the answer.
    pub key: &'static str,
    /// The entry of `answers.resources` that takes the answer: a resource's name, or a file's.
    pub resource: Option<String>,
    /// The entry of `answers.accounts` that takes the answer, where there are several accounts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    pub text: String,
    /// Empty when the answer is a number.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    pub value: Value,
    pub label: String,
}

impl Choice {
    pub(crate) fn new(value: impl Into<Value>, label: &str) -> Choice {
        Choice { value: value.into(), label: label.into() }
    }
}

/// Why a file or an answer was refused.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problem {
    pub file: Option<Box<str>>,
    /// From 1.
    pub line: Option<u64>,
    /// From 1: a table's cell, or a byte in a line of JSON.
    pub column: Option<u32>,
    /// The name of the table's column.
    pub heading: Option<Box<str>>,
    /// The path of a bad answer.
    pub field: Option<Box<str>>,
    /// What was found and what to do.
    pub message: String,
    /// The account at fault, where there are several.
    pub account: Option<Box<str>>,
    /// Whether the import as a whole has passed a limit, so that leaving one file out would not help.
    pub ends_import: bool,
}

impl Problem {
    #[cold]
    pub(crate) fn new(message: impl ToString) -> Problem {
        Problem { message: message.to_string(), ..Problem::default() }
    }

    #[cold]
    pub(crate) fn found(cell: &[u8], expected: &str) -> Problem {
        let text: String = String::from_utf8_lossy(cell).chars().take(60).collect();
        Problem::new(format!("found \"{}\", expected {expected}", text.replace(char::is_control, " ")))
    }

    pub(crate) fn answer(field: &str, message: impl ToString) -> Problem {
        Problem { field: Some(field.into()), ..Problem::new(message) }
    }

    pub(crate) fn of(self, file: &str) -> Problem {
        Problem { file: Some(file.into()), ..self }
    }

    /// Places the problem, unless it has a place already.
    pub(crate) fn at(self, line: u64, column: usize) -> Problem {
        Problem { line: self.line.or(Some(line)), column: self.column.or(Some(column as u32)), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let column = match &self.heading {
            Some(heading) => Some(format!("column \"{heading}\"")),
            None => self.column.map(|column| format!("column {column}")),
        };
        let named = self.field.as_deref().or(self.file.as_deref()).map(String::from);
        let account = self.account.as_deref().map(String::from);
        let place: Vec<_> = [account, named, self.line.map(|line| format!("line {line}")), column]
            .into_iter()
            .flatten()
            .collect();
        let colon = if place.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", place.join(", "), self.message)
    }
}

impl std::error::Error for Problem {}
