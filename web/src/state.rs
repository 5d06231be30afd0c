//! What the user has entered and chosen, with its history. No browser types.

use std::cell::OnceCell;
use std::rc::Rc;

use ruscope::advice::AdviceOptions;
use ruscope::billing::PastBill;
use ruscope::scenario::Resource;
use ruscope::{Calculator, Error, Mode, Report, Scenario, Time};

pub use crate::options::{Dialog, Options};
use crate::views::View;

const UNDO_STEPS: usize = 200;
/// The key of edits made by dragging on a chart.
pub const DRAG: &str = "drag";

#[derive(Clone)]
pub struct State {
    pub document: Document,
    /// The last scenario that was valid, priced.
    pub priced: Rc<Priced>,
    /// Why the document is not that scenario.
    pub error: Option<Error>,
    /// How many fields hold text that is not a value.
    pub unread_fields: i32,
    pub options: Options,
    pub notice: Option<Notice>,
    /// Changes when the document is replaced, so that fields drop their half-typed text.
    pub generation: u32,
    /// Whether the document came from outside, rather than from the history.
    pub is_just_opened: bool,
    today: Time,
    past: Vec<Document>,
    future: Vec<Document>,
    /// Edits in a row with the same key are one undo step.
    last_edit: String,
}

#[derive(Clone)]
pub struct Document {
    pub scenario: Rc<Scenario>,
    /// Shared by every edit of what was opened.
    pub origin: Rc<Origin>,
    pub is_edited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// What a first visit shows.
    Welcome,
    Example,
    Link,
    Storage,
    /// An import or a scenario file.
    File,
}

pub struct Priced {
    pub calculator: Calculator,
    pub report: Report,
    past: OnceCell<Option<PastBill>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
}

pub type Edit<T> = Box<dyn FnOnce(&mut T)>;

pub enum Action {
    /// The key names the field. An empty one makes an undo step of its own.
    Edit(String, Edit<Scenario>),
    Choose(Edit<Options>),
    /// A choice made by dragging on a chart.
    Drag(Edit<Options>),
    Open(Rc<Scenario>, Origin),
    Notify(Option<Notice>),
    /// A notice that gives way to one already there.
    Reassure(Notice),
    CountUnread(i32),
    /// Ends a run of edits, such as a drag.
    Settle,
    Undo,
    Redo,
}

impl Priced {
    fn of(calculator: Calculator) -> Rc<Priced> {
        Rc::new(Priced { report: calculator.evaluate(), calculator, past: OnceCell::new() })
    }

    /// Worked out once, and only if it is looked at.
    pub fn as_it_was(&self) -> Option<&PastBill> {
        self.past.get_or_init(|| self.calculator.as_it_was().ok().flatten()).as_ref()
    }

    /// The resource that the next step names, if it is throttled.
    fn throttled(&self, advice: AdviceOptions) -> Option<usize> {
        let comparison = self.calculator.compare(advice).ok()?;
        let is_throttled =
            |&at: &usize| comparison.rows.iter().any(|row| row.resource == at && row.throttled);
        comparison.next_step.resource.filter(is_throttled)
    }
}

impl State {
    pub fn new(mut scenario: Scenario, origin: Origin, today: Time) -> Result<State, Error> {
        scenario.as_of = Some(today);
        Ok(State {
            priced: Priced::of(Calculator::new(scenario.clone())?),
            document: Document { scenario: Rc::new(scenario), origin: Rc::new(origin), is_edited: false },
            error: None,
            unread_fields: 0,
            options: Options::default(),
            notice: None,
            generation: 0,
            is_just_opened: true,
            today,
            past: Vec::new(),
            future: Vec::new(),
            last_edit: String::new(),
        })
    }

    pub fn is_stale(&self) -> bool {
        self.error.is_some() || self.unread_fields > 0
    }

    pub fn is_dragging(&self) -> bool {
        self.last_edit == DRAG
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn apply(&mut self, action: Action) {
        if matches!(action, Action::Edit(..) | Action::Choose(_) | Action::Undo | Action::Redo) {
            self.notice.take_if(|notice| !notice.is_problem);
        }
        match action {
            Action::Edit(key, edit) => self.edit(key, edit),
            Action::Choose(choose) => choose(&mut self.options),
            Action::Drag(choose) => {
                choose(&mut self.options);
                self.last_edit = DRAG.into();
            }
            Action::Open(scenario, origin) => self.open(Rc::unwrap_or_clone(scenario), origin),
            Action::Notify(notice) => self.notice = notice,
            Action::Reassure(notice) => _ = self.notice.get_or_insert(notice),
            Action::CountUnread(more) => self.unread_fields += more,
            Action::Settle => self.last_edit.clear(),
            Action::Undo => self.travel(|state| (&mut state.past, &mut state.future)),
            Action::Redo => self.travel(|state| (&mut state.future, &mut state.past)),
        }
        if self.options.view == View::Partitions && !self.options.is_picked {
            self.options.pick(self.priced.throttled(self.options.advice).unwrap_or(self.options.resource));
        }
    }

    fn edit(&mut self, key: String, edit: Edit<Scenario>) {
        let mut scenario = Scenario::clone(&self.document.scenario);
        edit(&mut scenario);
        if scenario == *self.document.scenario {
            return;
        }
        if key.is_empty() || key != self.last_edit {
            self.remember();
        }
        let before = &self.document.scenario.resources;
        if before[0].mode != Mode::Serverless {
            self.options.provisioned = before.iter().map(Resource::setting).collect();
        }
        if before.len() != scenario.resources.len() {
            (self.options.target_mode, self.options.target_rus) = (None, None);
        }
        self.last_edit = key;
        (self.document.scenario, self.document.is_edited) = (Rc::new(scenario), true);
        self.reprice();
    }

    /// A scenario that is not valid leaves the present one in place.
    fn open(&mut self, scenario: Scenario, origin: Origin) {
        match State::new(scenario, origin, self.today) {
            Ok(opened) => {
                self.remember();
                let Options { view, local_time, shell, advice, .. } = self.options;
                *self = State {
                    options: Options { view, local_time, shell, advice, ..opened.options },
                    generation: self.generation + 1,
                    unread_fields: self.unread_fields,
                    past: std::mem::take(&mut self.past),
                    ..opened
                };
            }
            Err(error) => (self.notice, self.options.dialog) = (Some(Notice::not_opened(&error)), None),
        }
    }

    fn remember(&mut self) {
        if self.past.len() == UNDO_STEPS {
            self.past.remove(0);
        }
        self.past.push(self.document.clone());
        self.future.clear();
    }

    fn travel(&mut self, stacks: fn(&mut State) -> (&mut Vec<Document>, &mut Vec<Document>)) {
        let present = self.document.clone();
        let (from, to) = stacks(self);
        let Some(document) = from.pop() else { return };
        to.push(present);
        if !Rc::ptr_eq(&document.origin, &self.document.origin) {
            self.notice = None;
        }
        (self.document, self.is_just_opened) = (document, false);
        self.generation += 1;
        self.last_edit.clear();
        self.reprice();
    }

    fn reprice(&mut self) {
        self.options.applied = None;
        match self.priced.calculator.with(Scenario::clone(&self.document.scenario)) {
            Ok(calculator) => {
                let priced = Priced::of(calculator);
                if priced.report.hour_starts != self.priced.report.hour_starts {
                    self.options.zoom = None;
                }
                (self.priced, self.error) = (priced, None);
            }
            Err(error) => self.error = Some(error),
        }
    }
}

impl Notice {
    pub fn news(text: &str) -> Notice {
        Notice { text: text.into(), is_problem: false }
    }

    pub fn problem(text: &str) -> Notice {
        Notice { text: text.into(), is_problem: true }
    }

    pub fn not_opened(error: &Error) -> Notice {
        Notice::problem(&format!("That scenario could not be opened, and nothing has changed: {error}."))
    }
}

#[cfg(test)]
mod tests {
    use ruscope::Rus;

    use super::*;
    use crate::examples;

    fn state() -> State {
        State::new(examples::welcome(), Origin::Welcome, Time(0)).unwrap()
    }

    fn set_max(state: &mut State, key: &str, rus: u64) {
        state.apply(Action::Edit(key.into(), Box::new(move |it| it.resources[0].rus = Some(Rus(rus)))));
    }

    fn priced_max(state: &State) -> u64 {
        state.priced.report.resources[0].rus.unwrap().0
    }

    #[test]
    fn a_wrong_value_keeps_the_last_good_result() {
        let mut state = state();
        set_max(&mut state, "rus", 4_500);
        assert_eq!((state.is_stale(), priced_max(&state)), (true, 30_000));
        set_max(&mut state, "rus", 45_000);
        assert_eq!((state.is_stale(), priced_max(&state)), (false, 45_000));
    }

    #[test]
    fn typing_in_one_field_is_one_undo_step() {
        let mut state = state();
        for rus in [4, 40, 400, 4_000, 40_000] {
            set_max(&mut state, "rus", rus);
        }
        set_max(&mut state, "", 50_000);
        let mut after = |action| {
            state.apply(action);
            priced_max(&state)
        };
        let steps = [Action::Undo, Action::Undo, Action::Undo, Action::Redo, Action::Redo];
        assert_eq!(steps.map(&mut after), [40_000, 30_000, 30_000, 40_000, 50_000]);
    }

    #[test]
    fn a_scenario_that_is_not_valid_changes_nothing() {
        let mut state = state();
        set_max(&mut state, "rus", 40_000);
        let mut empty = examples::welcome();
        empty.resources.clear();
        state.apply(Action::Open(empty.into(), Origin::File));
        assert_eq!(priced_max(&state), 40_000);
        assert!(state.notice.unwrap().text.contains("resources: found 0 item"));
    }
}
