//! What the importer's worker reports, and its markup.

use std::collections::BTreeSet;

use ruscope::Estate;
use ruscope_bridge::read;
use serde::Deserialize;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::questions::Question;
use crate::document::Gaps;
use crate::host;
use crate::page::Page;
use crate::widgets::{fold, hint, only_if, section, tag, text};

pub enum Reply {
    Progress(Progress),
    Questions(Questions),
    Done(Box<Imported>),
    Error(Failure),
}

#[derive(Default, Deserialize)]
pub struct Progress {
    stage: Option<String>,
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
    pub estate: Estate,
    notes: Vec<Note>,
    understood: Vec<Understood>,
}

#[derive(Deserialize)]
struct Note {
    text: String,
    file: Option<String>,
    account: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Understood {
    file: String,
    format: String,
    summary: String,
    account: Option<String>,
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
        let doing = match self.stage.as_deref() {
            Some("unpacking") => "Unpacking ",
            Some("accounts") => "Working out ",
            _ => "Reading ",
        };
        html! { <label class="progress">{doing}{&self.file}<progress value={loaded} max={total} /></label> }
    }
}

impl Note {
    fn in_full(&self) -> String {
        self.account.iter().chain(&self.file).map(|name| format!("{name}: ")).collect::<String>() + &self.text
    }
}

impl Imported {
    /// Adds this import's to those from `before`, without any account that is now there.
    pub fn gaps(&self, before: Gaps) -> Gaps {
        let accounts = &self.estate.accounts;
        let names = accounts.iter().filter_map(|it| it.account.name.as_ref());
        let present: BTreeSet<&String> =
            names.chain(self.understood.iter().flat_map(|it| &it.account)).collect();
        let named: BTreeSet<&String> =
            self.notes.iter().flat_map(|it| &it.account).chain(&before.accounts).collect();
        let missing: Vec<String> = named.difference(&present).map(|&name| name.clone()).collect();
        // One container has no overview to show notes on.
        let is_several = self.containers() + missing.len() > 1;
        let mut seen = BTreeSet::new();
        let notes = self.notes.iter().map(Note::in_full).chain(before.notes);
        Gaps {
            accounts: missing,
            notes: notes.filter(|note| is_several && seen.insert(note.clone())).collect(),
        }
    }

    fn containers(&self) -> usize {
        self.estate.accounts.iter().map(|it| it.resources.len()).sum()
    }

    pub fn view(&self, page: &Page) -> Html {
        let note = |it: &Note| text("li", "", it.in_full());
        let notes = || tag("ul", "notes", self.notes.iter().map(note).collect());
        let files = match &self.estate.accounts[..] {
            [_] => files(&self.understood),
            accounts => {
                let (count, understood) = (self.containers(), self.understood.clone());
                let found =
                    text("p", "answer", format!("{} accounts, with {count} containers.", accounts.len()));
                tag(
                    "div",
                    "",
                    vec![found, fold(page, "The files that were read", move |_| files(&understood))],
                )
            }
        };
        section("What was understood", vec![files, only_if(!self.notes.is_empty(), notes)])
    }
}

fn files(understood: &[Understood]) -> Html {
    let file = |it: &Understood| tag("li", "", vec![described(&it.file, &it.format, &it.summary)]);
    tag("ul", "remedies", understood.iter().map(file).collect())
}

/// A file's name and format, over a line for each thing that it holds.
pub fn described(name: &str, format: &str, summary: &str) -> Html {
    let title = tag("p", "", vec![text("b", "", name.to_owned()), format!(": {format}").into()]);
    tag("div", "", vec![title, summary.split("; ").map(|line| hint(line.to_owned())).collect()])
}
