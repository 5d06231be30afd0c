//! Undo and redo, over whole documents.

use super::Shown;
use crate::document::Document;

const UNDO_STEPS: usize = 200;

/// Which piece of work a document is a version of, so that each version is saved in that work's place.
#[derive(Clone, Default, PartialEq)]
pub struct Work {
    /// Differs for each opening.
    pub key: u32,
    pub origin: Origin,
    /// Since it was opened.
    pub is_edited: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// What a first visit shows.
    #[default]
    Welcome,
    Example,
    Link,
    /// An import or a file.
    File,
    /// Chosen from the saved work, by its id.
    Saved(String),
    /// What the tab last showed.
    Restored(Slot),
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
pub struct Slot {
    pub id: String,
    /// Whether it holds more than an example.
    pub own: bool,
}

pub type Version = (Document, Work);

#[derive(Default)]
pub struct History {
    past: Vec<Version>,
    future: Vec<Version>,
    /// What the open step took from `future`, in case it is cancelled.
    displaced: Vec<Version>,
    /// The key of the step that is open.
    step: String,
    openings: u32,
}

impl Work {
    /// Whether it is more than an example.
    pub fn is_own(&self) -> bool {
        match &self.origin {
            Origin::Welcome | Origin::Example => self.is_edited,
            Origin::Restored(slot) => self.is_edited || slot.own,
            Origin::Link | Origin::File | Origin::Saved(_) => true,
        }
    }

    /// The id of the saved work that it was opened from.
    pub fn slot(&self) -> Option<&str> {
        match &self.origin {
            Origin::Saved(id) | Origin::Restored(Slot { id, .. }) => Some(id),
            _ => None,
        }
    }
}

impl History {
    pub fn new_work(&mut self, origin: Origin) -> Work {
        self.openings += 1;
        Work { key: self.openings, is_edited: origin == Origin::File, origin }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn is_within(&self, key: &str) -> bool {
        !key.is_empty() && self.step == key
    }

    /// Starts a step from the present version, unless the step for `key` is open.
    pub fn begin(&mut self, key: &str, present: &Shown) {
        if self.is_within(key) {
            return;
        }
        if self.past.len() == UNDO_STEPS {
            self.past.remove(0);
        }
        self.past.push((present.document.clone(), present.work.clone()));
        (self.displaced, self.step) = (std::mem::take(&mut self.future), key.into());
    }

    /// The document from before the open step, if that is the one for `key`.
    pub fn before(&self, key: &str) -> Option<&Document> {
        self.past.last().filter(|_| self.is_within(key)).map(|(document, _)| document)
    }

    pub fn end_step(&mut self) {
        self.step.clear();
    }

    /// Leaves no trace of the open step.
    pub fn cancel(&mut self) -> Option<Version> {
        self.end_step();
        self.future = std::mem::take(&mut self.displaced);
        self.past.pop()
    }

    pub fn undo(&mut self, present: Version) -> Option<Version> {
        self.end_step();
        self.past.pop().inspect(|_| self.future.push(present))
    }

    pub fn redo(&mut self, present: Version) -> Option<Version> {
        self.end_step();
        self.future.pop().inspect(|_| self.past.push(present))
    }
}
