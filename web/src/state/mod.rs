//! The document on the page, with its history and its price. No browser types.

mod history;
mod priced;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use history::History;
pub use history::{Origin, Work};
pub use priced::Priced;
use ruscope::share::Disclosure;
use ruscope::{Error, Scenario, Time};

use crate::document::{Document, OPTION_KEY, Options, Typed, View};

/// The key of edits made by dragging on a chart.
pub const DRAG: &str = "drag";

/// Only `document` is kept or shared.
#[derive(Clone)]
pub struct State {
    pub document: Document,
    pub work: Work,
    pub priced: Rc<Priced>,
    /// Why the engine refuses the document's draft.
    pub error: Option<Error>,
    pub dialog: Option<Dialog>,
    pub disclosure: Disclosure,
    pub notice: Option<Notice>,
    /// Whether the document is still as it was opened.
    pub is_untouched: bool,
    history: History,
    today: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Examples,
    Saved,
    Import,
    Share,
    Export,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    /// Whether it holds only until a save succeeds.
    is_about_saving: bool,
}

pub type Edit<T> = Box<dyn Fn(&mut T)>;

/// Actions in a row with the same key, which names a field, are one undo step. An empty key is a step alone.
pub enum Action {
    Edit(String, Edit<Scenario>),
    Choose(String, Edit<Options>),
    /// A choice that belongs to the step just made.
    Amend(Edit<Options>),
    Type(Typed),
    /// The field with this key has been given a value in some other way.
    Untype(String),
    Rename(String),
    DiscardFaults,
    Open(Box<Document>, Origin),
    /// Another scenario for the same work, as when files are added to it.
    Revise(Box<Scenario>),
    /// Ends a drag.
    Settle,
    /// Takes back a drag that was cut short.
    Cancel,
    Undo,
    Redo,
    Show(Option<Dialog>),
    Disclose(Disclosure),
    Notify(Option<Notice>),
    /// A notice that gives way to one already there.
    Reassure(Notice),
    Saved(Result<(), String>),
}

impl State {
    pub fn new(scenario: Scenario, today: Time) -> Result<State, Error> {
        Ok(State {
            priced: Priced::of(&scenario, today, None)?,
            document: Document::of(scenario),
            work: Work::default(),
            error: None,
            dialog: None,
            disclosure: Disclosure::default(),
            notice: None,
            is_untouched: true,
            history: History::default(),
            today,
        })
    }

    /// Whether something entered is left out of the figures.
    pub fn is_stale(&self) -> bool {
        self.error.is_some() || self.document.unread().next().is_some()
    }

    pub fn is_dragging(&self) -> bool {
        self.history.is_within(DRAG)
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn apply(&mut self, action: Action) {
        if matches!(
            action,
            Action::Edit(..) | Action::Choose(..) | Action::Show(_) | Action::Undo | Action::Redo
        ) {
            self.notice.take_if(|notice| !notice.is_problem);
        }
        match action {
            Action::Edit(key, edit) => self.edit(&key, &edit),
            Action::Choose(key, choose) => self.choose(&key, &choose),
            Action::Amend(choose) => choose(&mut self.document.options),
            Action::Type(typed) => {
                self.begin(&typed.key);
                self.document.typed.retain(|it| it.key != typed.key);
                self.document.typed.push(typed);
            }
            Action::Untype(key) => self.document.typed.retain(|it| it.key != key),
            Action::Rename(name) => {
                self.begin("name");
                self.document.name = name;
            }
            Action::DiscardFaults => {
                self.begin("");
                self.document.discard_faults();
                self.error = None;
            }
            Action::Open(document, origin) => self.open(*document, origin),
            Action::Revise(scenario) => self.revise(*scenario),
            Action::Settle => self.history.end_step(),
            Action::Cancel if self.is_dragging() => self.travel(|history, _| history.cancel()),
            Action::Cancel => {}
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::Show(dialog) => self.dialog = dialog,
            Action::Disclose(disclosure) => self.disclosure = disclosure,
            Action::Notify(notice) => self.notice = notice,
            Action::Reassure(notice) => _ = self.notice.get_or_insert(notice),
            Action::Saved(Ok(())) => _ = self.notice.take_if(|notice| notice.is_about_saving),
            Action::Saved(Err(text)) => {
                self.notice = Some(Notice { text, is_problem: true, is_about_saving: true })
            }
        }
        let options = &mut self.document.options;
        if options.view == View::Partitions && !options.is_picked {
            options.pick(self.priced.throttled(options.advice).unwrap_or(options.resource));
        }
    }

    /// Comes before each change that can be undone.
    fn begin(&mut self, key: &str) {
        self.history.begin(key, (&self.document, &self.work));
        (self.work.is_edited, self.is_untouched) = (true, false);
    }

    fn edit(&mut self, key: &str, edit: &dyn Fn(&mut Scenario)) {
        let edited = |scenario: &Scenario| {
            let mut scenario = scenario.clone();
            edit(&mut scenario);
            Rc::new(scenario)
        };
        let entered = edited(self.document.entered());
        if *entered == *self.document.entered() {
            return;
        }
        self.begin(key);
        self.document.follow(&entered);
        if let Err(error) = self.accept(entered.clone()) {
            // A valid edit counts whatever else is wrong.
            if self.document.shares_edit(key) {
                _ = self.accept(edited(&self.document.scenario));
            }
            (self.document.draft, self.error) = (Some(entered), Some(error));
        }
    }

    /// Makes `scenario` the one that is priced, if the engine allows it.
    fn accept(&mut self, scenario: Rc<Scenario>) -> Result<(), Error> {
        let priced = Priced::of(&scenario, self.today, Some(&self.priced))?;
        if priced.report.hour_starts != self.priced.report.hour_starts {
            self.document.options.zoom = None;
        }
        (self.document.scenario, self.document.draft) = (scenario, None);
        (self.priced, self.error) = (priced, None);
        Ok(())
    }

    fn choose(&mut self, key: &str, choose: &dyn Fn(&mut Options)) {
        let mut options = self.document.options.clone();
        choose(&mut options);
        if options == self.document.options {
            return;
        }
        if options.asks_the_same(&self.document.options) {
            self.history.end_step();
        } else {
            self.begin(key);
        }
        if options.resource != self.document.options.resource {
            self.document.forget_typed(OPTION_KEY);
        }
        (self.document.options, self.is_untouched) = (options, false);
    }

    fn open(&mut self, document: Document, origin: Origin) {
        let is_restored = matches!(origin, Origin::Restored(_));
        // Storage may answer late, and must not then take the page from its user.
        if is_restored && !(self.is_untouched && self.work.origin == Origin::Welcome) {
            return;
        }
        let before = (self.document.clone(), self.work.clone());
        if self.replace(document) {
            if !is_restored {
                self.history.begin("", (&before.0, &before.1));
            }
            (self.work, self.is_untouched) = (self.history.new_work(origin), true);
            self.disclosure = Disclosure::default();
        }
    }

    fn revise(&mut self, scenario: Scenario) {
        let before = (self.document.clone(), self.work.clone());
        let (name, options) = (before.0.name.clone(), before.0.options.habits());
        if self.replace(Document { name, options, ..Document::of(scenario) }) {
            self.history.begin("", (&before.0, &before.1));
            (self.work.is_edited, self.is_untouched) = (true, false);
        }
    }

    /// A document whose scenario is not valid leaves the present one in place.
    fn replace(&mut self, document: Document) -> bool {
        self.notice = self.show(document).err().as_ref().map(Notice::not_opened);
        self.dialog = None;
        self.notice.is_none()
    }

    fn travel(&mut self, go: fn(&mut History, (Document, Work)) -> Option<(Document, Work)>) {
        let Some((document, work)) = go(&mut self.history, (self.document.clone(), self.work.clone())) else {
            return;
        };
        if work.key != self.work.key {
            self.notice = None;
        }
        (self.work, self.is_untouched) = (work, false);
        // Every document in the history has been priced before.
        _ = self.show(document);
    }

    fn show(&mut self, mut document: Document) -> Result<(), Error> {
        let price = |scenario| Priced::of(scenario, self.today, Some(&self.priced));
        let (priced, error) = match document.draft.as_deref().map(price) {
            Some(Ok(priced)) => {
                document.scenario = document.draft.take().unwrap_or(document.scenario);
                (priced, None)
            }
            refused => (price(&document.scenario)?, refused.and_then(Result::err)),
        };
        (self.document, self.priced, self.error) = (document, priced, error);
        Ok(())
    }
}

impl Notice {
    pub fn news(text: &str) -> Notice {
        Notice { text: text.into(), is_problem: false, is_about_saving: false }
    }

    pub fn problem(text: &str) -> Notice {
        Notice { is_problem: true, ..Notice::news(text) }
    }

    pub fn not_opened(error: &Error) -> Notice {
        Notice::problem(&format!("That scenario could not be opened, and nothing has changed: {error}."))
    }
}
