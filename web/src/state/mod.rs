//! The document on the page, with its history and its price. No browser types.

mod accounts;
mod estate;
mod history;
mod notice;
mod priced;
mod shown;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use estate::{EstatePricer, PricedEstate};
use history::{History, Version};
pub use history::{Origin, Work};
pub use notice::Notice;
pub use priced::Priced;
use ruscope::share::Disclosure;
use ruscope::{Error, Estate, Scenario, Time};
pub use shown::Shown;

use crate::document::{Document, Gaps, OPTION_KEY, Options, Typed, View};

/// The key of edits made by dragging on a chart.
pub const DRAG: &str = "drag";

pub struct State {
    /// Replaced only when it changes, so that its address tells whether anything must be drawn or saved.
    pub shown: Rc<Shown>,
    pub dialog: Option<Dialog>,
    pub disclosure: Disclosure,
    pub notice: Option<Notice>,
    /// Whether the document is still as it was opened.
    pub is_untouched: bool,
    pub pricer: Rc<EstatePricer>,
    history: History,
    today: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Examples,
    Saved,
    Import,
    /// The import of the synthetic estate, which opens it when done.
    ExampleEstate,
    Share,
    Export,
}

pub type Edit<T> = Box<dyn Fn(&mut T)>;

/// Actions in a row with the same key, which names a field, are one undo step. An empty key is a step alone.
pub enum Action {
    Edit(String, Edit<Scenario>),
    EditEstate(String, Edit<Estate>),
    /// Shows the views of an account's resource.
    StepDown(usize, usize),
    Choose(String, Edit<Options>),
    /// A choice that belongs to the step just made.
    Amend(Edit<Options>),
    Type(Typed),
    Rename(String),
    DiscardFaults,
    Open(Box<Document>, Origin),
    /// Other accounts for the same work, as when files are added to it.
    Revise(Box<Estate>, Gaps),
    /// Ends a drag, or the typing in a field.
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
            shown: Rc::new(Shown::of(Document::of(scenario), Work::default(), today, None)?),
            dialog: None,
            disclosure: Disclosure::default(),
            notice: None,
            is_untouched: true,
            pricer: Rc::new(EstatePricer::new(today)),
            history: History::default(),
            today,
        })
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn apply(&mut self, action: Action) {
        use Action::*;
        if matches!(action, Edit(..) | EditEstate(..) | StepDown(..) | Choose(..) | Show(_) | Undo | Redo) {
            self.notice.take_if(|notice| !notice.is_problem);
        }
        match action {
            Edit(key, edit) => self.edit(&key, &edit),
            EditEstate(key, edit) => self.edit_estate(&key, &edit),
            StepDown(account, resource) => self.step_down(account, resource),
            Choose(key, choose) => self.choose(&key, &choose),
            Amend(choose) => choose(&mut self.document().options),
            Type(typed) => {
                if typed.problem.is_some() {
                    self.take_back_typing(&typed.key);
                }
                let texts = &mut self.step(&typed.key).document.typed;
                texts.retain(|it| it.key != typed.key);
                texts.push(typed);
            }
            Rename(name) => self.step("name").document.name = name,
            DiscardFaults => {
                let shown = self.step("");
                shown.document.discard_faults();
                shown.error = None;
            }
            Open(document, origin) => self.open(*document, origin),
            Revise(estate, gaps) => self.revise(*estate, gaps),
            Settle => self.history.end_step(),
            Cancel if self.shown.is_dragging => self.travel(|history, _| history.cancel()),
            Cancel => {}
            Undo => self.travel(History::undo),
            Redo => self.travel(History::redo),
            Show(dialog) => {
                self.history.end_step();
                self.dialog = dialog;
            }
            Disclose(disclosure) => self.disclosure = disclosure,
            Notify(notice) => self.notice = notice,
            Reassure(notice) => _ = self.notice.get_or_insert(notice),
            Saved(Ok(())) => _ = self.notice.take_if(|notice| notice.is_about_saving),
            Saved(Err(text)) => self.notice = Some(Notice::not_saved(&text)),
        }
        self.follow_up();
    }

    fn follow_up(&mut self) {
        let is_dragging = self.history.is_within(DRAG);
        if self.shown.is_dragging != is_dragging {
            Rc::make_mut(&mut self.shown).is_dragging = is_dragging;
        }
        let options = &self.shown.document.options;
        if options.view == View::Partitions && !options.is_picked {
            let resource = self.shown.priced.throttled(options.advice).unwrap_or(options.resource);
            self.document().options.pick(resource);
        }
    }

    /// For a change that is no step to undo.
    fn document(&mut self) -> &mut Document {
        &mut Rc::make_mut(&mut self.shown).document
    }

    /// For a change that can be undone.
    fn step(&mut self, key: &str) -> &mut Shown {
        self.history.begin(key, &self.shown);
        let shown = Rc::make_mut(&mut self.shown);
        (shown.work.is_edited, self.is_untouched) = (true, false);
        shown
    }

    fn edit(&mut self, key: &str, edit: &dyn Fn(&mut Scenario)) {
        let (mut entered, today) = (self.shown.document.entered().clone(), self.today);
        edit(&mut entered);
        if entered != *self.shown.document.entered() {
            let before = self.history.before(key).filter(|_| key != DRAG).map(|it| it.scenario.clone());
            self.step(key).enter(entered, (key, edit), before, today);
        }
    }

    /// The start of a text that turns out to be wrong was never meant as a value.
    fn take_back_typing(&mut self, key: &str) {
        let Some(before) = self.history.before(key) else { return };
        let Shown { work, priced, .. } = &*self.shown;
        if let Ok(shown) = Shown::of(before.clone(), work.clone(), self.today, Some(priced)) {
            self.shown = Rc::new(shown);
        }
    }

    fn choose(&mut self, key: &str, choose: &dyn Fn(&mut Options)) {
        let before = &self.shown.document.options;
        let mut options = before.clone();
        choose(&mut options);
        if options == *before {
            return;
        }
        let moves_fields = options.resource != before.resource || key == DRAG;
        let document = if options.asks_the_same(before) {
            self.history.end_step();
            self.document()
        } else {
            &mut self.step(key).document
        };
        if moves_fields {
            document.forget_typed(OPTION_KEY);
        }
        document.options = options;
        self.is_untouched = false;
    }

    fn open(&mut self, document: Document, origin: Origin) {
        let is_restored = matches!(origin, Origin::Restored(_));
        // Storage may answer late, and must not then take the page from its user.
        let is_in_use =
            !self.is_untouched || self.dialog.is_some() || self.shown.work.origin != Origin::Welcome;
        if is_restored && is_in_use {
            return;
        }
        let work = self.history.new_work(origin);
        let Some(before) = self.replace(document, work) else { return };
        if !is_restored {
            self.history.begin("", &before);
        }
        (self.is_untouched, self.disclosure) = (true, Disclosure::default());
    }

    /// Returns what was shown before. A document whose scenario is not valid leaves that in place.
    fn replace(&mut self, document: Document, work: Work) -> Option<Rc<Shown>> {
        let shown = Shown::of(document, work, self.today, Some(&self.shown.priced));
        (self.notice, self.dialog) = (shown.as_ref().err().map(Notice::not_opened), None);
        Some(std::mem::replace(&mut self.shown, Rc::new(shown.ok()?)))
    }

    fn travel(&mut self, go: fn(&mut History, Version) -> Option<Version>) {
        let present = (self.shown.document.clone(), self.shown.work.clone());
        let Some((document, work)) = go(&mut self.history, present) else { return };
        if work.key != self.shown.work.key {
            self.notice = None;
        }
        // Every document in the history has been priced before.
        if let Ok(shown) = Shown::of(document, work, self.today, Some(&self.shown.priced)) {
            (self.shown, self.is_untouched) = (Rc::new(shown), false);
        }
    }
}
