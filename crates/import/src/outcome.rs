//! What an import gives back: a scenario, questions or a problem.

use std::fmt;

use ruscope::Scenario;
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Done(Box<Imported>),
    Questions { questions: Vec<Question> },
}

#[derive(Debug, Serialize)]
pub struct Imported {
    pub scenario: Scenario,
    pub notes: Vec<Note>,
    pub understood: Vec<Understood>,
}

/// Something assumed, left out or worth a check.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Note {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// What one file was taken to hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Understood {
    pub file: String,
    pub format: String,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    /// The key of the answer.
    pub key: &'static str,
    /// The entry of `answers.resources` that takes the answer: a resource's name, or a file's.
    pub resource: Option<String>,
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
    /// Whether the file was refused for being about another account than the rest.
    pub is_other_account: bool,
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
        let place: Vec<_> =
            [named, self.line.map(|line| format!("line {line}")), column].into_iter().flatten().collect();
        let colon = if place.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", place.join(", "), self.message)
    }
}

impl std::error::Error for Problem {}
