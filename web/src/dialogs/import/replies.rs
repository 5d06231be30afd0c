//! What the importer's worker reports, and its markup.

use ruscope::Scenario;
use ruscope_bridge::read;
use serde::Deserialize;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::questions::Question;
use crate::host;
use crate::widgets::{hint, only_if, section, tag, text};

pub enum Reply {
    Progress(Progress),
    Questions(Questions),
    Done(Box<Imported>),
    /// The files lead to more than one account.
    SeveralAccounts,
    Error(Failure),
}

#[derive(Default, Deserialize)]
pub struct Progress {
    file: String,
    loaded: Option<f64>,
    total: Option<f64>,
}

#[derive(Deserialize)]
pub struct Questions {
    pub questions: Vec<Question>,
}

#[derive(Deserialize)]
pub struct Imported {
    pub scenario: Scenario,
    notes: Vec<Note>,
    understood: Vec<Understood>,
}

#[derive(Deserialize)]
struct Note {
    text: String,
    file: Option<String>,
}

#[derive(Deserialize)]
struct Understood {
    file: String,
    format: String,
    summary: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Failure {
    pub message: String,
    /// Whether other answers can still be given.
    pub resumable: bool,
}

impl Reply {
    /// Serde's own tagged enums would hold a second copy of every sample.
    pub fn read(reply: &JsValue) -> Reply {
        let read = match host::text(reply, "type").as_str() {
            "progress" => read(reply).map(Reply::Progress),
            "questions" => read(reply).map(Reply::Questions),
            "done" if host::get(reply, "scenario").is_undefined() => Ok(Reply::SeveralAccounts),
            "done" => read(reply).map(Reply::Done),
            _ => read(reply).map(Reply::Error),
        };
        read.unwrap_or_else(|error| {
            Reply::Error(Failure { message: error.to_string(), ..Failure::default() })
        })
    }
}

impl Progress {
    pub fn view(&self) -> Html {
        let [loaded, total] = [self.loaded, self.total].map(|bytes| bytes.map(crate::locale::plain));
        html! { <label class="progress">{"Reading "}{&self.file}<progress value={loaded} max={total} /></label> }
    }
}

impl Imported {
    pub fn view(&self) -> Html {
        let file = |it: &Understood| tag("li", "", vec![described(&it.file, &it.format, &it.summary)]);
        let note = |it: &Note| {
            let file = it.file.as_ref().map_or(String::new(), |file| format!("{file}: "));
            text("li", "", file + &it.text)
        };
        let notes = || tag("ul", "notes", self.notes.iter().map(note).collect());
        let files = tag("ul", "remedies", self.understood.iter().map(file).collect());
        section("What was understood", vec![files, only_if(!self.notes.is_empty(), notes)])
    }
}

/// A file's name and format, over a line for each thing that it holds.
pub fn described(name: &str, format: &str, summary: &str) -> Html {
    let title = tag("p", "", vec![text("b", "", name.to_owned()), format!(": {format}").into()]);
    tag("div", "", vec![title, summary.split("; ").map(|line| hint(line.to_owned())).collect()])
}
