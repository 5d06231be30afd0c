//! What an import has to tell the user, and to ask.

use std::{collections::BTreeSet, fmt::Display};

use crate::{Choice, Note, Problem, Question};

const MOST_NOTES: usize = 5_000;

/// Stages add to it, and none decides anything by its notes.
#[derive(Default)]
pub struct Remarks {
    pub notes: Vec<Note>,
    questions: Vec<Question>,
    noted: BTreeSet<(Option<String>, String)>,
    asked: BTreeSet<(Option<String>, String)>,
}

/// Why an import cannot go on.
pub enum Stop {
    Ask(Vec<Question>),
    Refuse(Problem),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Stop {
        Stop::Refuse(problem)
    }
}

impl Remarks {
    pub fn note(&mut self, text: impl Display) {
        self.add(None, text.to_string());
    }

    pub fn note_on(&mut self, file: &str, text: impl Display) {
        self.add(Some(file.into()), text.to_string());
    }

    fn add(&mut self, file: Option<String>, text: String) {
        if self.notes.len() < MOST_NOTES && self.noted.insert((file.clone(), text.clone())) {
            self.notes.push(Note { text, file, account: None });
        }
    }

    /// `subject` is the entry of `answers.resources` that takes the answer.
    pub fn ask(&mut self, key: &'static str, subject: Option<&str>, text: String, choices: Vec<Choice>) {
        let resource = subject.map(String::from);
        if self.asked.insert((resource.clone(), key.into())) {
            self.questions.push(Question { key, resource, account: None, text, choices });
        }
    }

    pub fn ask_yes_or_no(&mut self, key: &'static str, text: &str) {
        self.ask(key, None, text.into(), vec![Choice::new(true, "Yes"), Choice::new(false, "No")]);
    }

    pub fn withdraw(&mut self, is_unwanted: impl Fn(&Question) -> bool) {
        self.questions.retain(|question| !is_unwanted(question));
    }

    /// Ends a round of questions. The next stage needs their answers.
    pub fn answered(&mut self) -> Result<(), Stop> {
        if self.questions.is_empty() { Ok(()) } else { Err(Stop::Ask(std::mem::take(&mut self.questions))) }
    }
}
