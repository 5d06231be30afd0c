//! Importing: choosing files, answering what they leave open, and seeing what was understood.

mod choosing;
mod questions;
mod replies;

use js_sys::Array;
use ruscope::scenario::{Prices, Resource};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use self::questions::{Answer, Answers, Question, Topic};
use self::replies::{Failure, Imported, Progress, Reply};
use super::{file_button, files, queries};
use crate::document::Document;
use crate::export::SCENARIO_ENDING;
use crate::host::{self, ImportJob};
use crate::page::{Page, Shared};
use crate::state::{Action, Notice, Origin};
use crate::widgets::{fold, group, hint, only_if, plain_button, section, tag, text};

#[derive(PartialEq, Properties)]
pub struct ImportProps {
    pub page: Page,
    pub dropped: Shared<Option<JsValue>>,
}

pub enum Message {
    Add(Vec<JsValue>),
    /// The index of one of the files behind the scenario on the page.
    Remove(usize),
    TryExample,
    /// From the worker.
    Reply(JsValue),
    Answer(Topic, Option<Answer>),
    Continue,
    /// Imports the same files again, to this end.
    Switch(Aim),
    Accept,
    Cancel,
}

/// What the import does to the scenario on the page.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Aim {
    #[default]
    Replace,
    /// The files are another account's, so they cannot be added.
    ReplaceAccount,
    Add,
    Remove(usize),
}

#[derive(Default)]
enum Stage {
    #[default]
    Choosing,
    Reading(Progress),
    Asking,
    Done(Box<Imported>),
}

#[derive(Default)]
pub struct Import {
    stage: Stage,
    /// Files chosen later join the earlier ones, since one may answer another's questions.
    files: Vec<JsValue>,
    /// Those of `files` that have been read without fault.
    sound_files: Vec<JsValue>,
    aim: Aim,
    is_aim_chosen: bool,
    questions: Vec<Question>,
    answers: Answers,
    problem: Option<String>,
    job: Option<Job>,
}

/// Ends its worker when dropped.
struct Job(ImportJob, #[expect(dead_code, reason = "JavaScript calls it")] Closure<dyn Fn(JsValue)>);

impl Drop for Job {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Import {
    fn start(&mut self, context: &Context<Import>, aim: Aim) {
        let (page, link) = (&context.props().page, context.link().clone());
        let on_reply = Closure::<dyn Fn(JsValue)>::new(move |reply| link.send_message(Message::Reply(reply)));
        let is_example = self.files.is_empty() && aim == Aim::Replace;
        let files = if is_example { JsValue::NULL } else { Array::from_iter(&self.files).into() };
        let request = host::object(&[("files", files)]);
        if let Aim::Add | Aim::Remove(_) = aim {
            self.answers.forget_account();
            host::set(&request, "base", &ruscope_bridge::write(page.scenario()));
        }
        if let Aim::Remove(index) = aim {
            host::set(&request, "remove", &Array::of1(&index.into()));
        }
        host::set(&request, "answers", &self.answers.to_js());
        self.job = Some(Job(page.host.start_import(&request, on_reply.as_ref().unchecked_ref()), on_reply));
        (self.stage, self.aim, self.problem) = (Stage::Reading(Progress::default()), aim, None);
        self.questions.clear();
    }

    fn add(&mut self, context: &Context<Import>, added: Vec<JsValue>) {
        let page = &context.props().page;
        if let [file] = &added[..]
            && host::text(file, "name").ends_with(SCENARIO_ENDING)
        {
            return files::open(page, file);
        }
        self.files.extend(added);
        self.answers = Answers::default();
        let usual = if page.is_imported() { Aim::Add } else { Aim::Replace };
        self.start(context, if self.is_aim_chosen { self.aim } else { usual });
    }

    fn hear(&mut self, context: &Context<Import>, reply: Reply) {
        let page = &context.props().page;
        match reply {
            Reply::Progress(progress) => self.stage = Stage::Reading(progress),
            Reply::Questions(asked) if asked.questions.iter().any(Question::is_among_accounts) => {
                self.hear(context, Reply::SeveralAccounts);
            }
            Reply::Questions(asked) => {
                (self.stage, self.questions) = (Stage::Asking, asked.questions);
                self.sound_files = self.files.clone();
            }
            Reply::Done(imported) => {
                // Prices or settings alone are meant for the scenario on the page.
                let is_addition = !imported.scenario.resources.iter().any(Resource::has_samples)
                    && (page.shown.work.is_own() || imported.scenario.account.name.is_none());
                (self.stage, self.sound_files) = (Stage::Done(imported), self.files.clone());
                match self.aim {
                    Aim::Replace if is_addition && !self.is_aim_chosen => self.start(context, Aim::Add),
                    Aim::Remove(_) => self.accept(page),
                    _ => {}
                }
            }
            Reply::SeveralAccounts if self.aim == Aim::Add => self.start(context, Aim::ReplaceAccount),
            Reply::SeveralAccounts => {
                let message = "These files hold several accounts, and this page shows one at a time. Nothing has \
                               changed. Choose the files of one account.";
                self.hear(context, Reply::Error(Failure { message: message.into(), resumable: false }));
            }
            Reply::Error(failure) if failure.resumable && !self.questions.is_empty() => {
                (self.stage, self.problem) = (Stage::Asking, Some(failure.message));
            }
            Reply::Error(failure) => {
                let (kept, problem) = (std::mem::take(&mut self.sound_files), Some(failure.message));
                *self = Import { problem, files: kept.clone(), sound_files: kept, ..Import::default() };
            }
        }
    }

    fn accept(&mut self, page: &Page) {
        let Import { stage: Stage::Done(imported), aim, .. } = std::mem::take(self) else { return };
        let (mut scenario, current) = (imported.scenario, page.scenario());
        let notice = match aim {
            Aim::Add => "The files were added. Undo takes them out again.",
            Aim::Remove(_) => "The file was removed. Undo brings it back.",
            Aim::Replace | Aim::ReplaceAccount => {
                // No usage export holds these, so the ones entered stay.
                if scenario.prices == Prices::default() {
                    scenario.prices = current.prices.clone();
                }
                scenario.prices.discount = current.prices.discount;
                scenario.reservation = current.reservation.clone();
                "Imported, keeping any discount and reservations entered. Undo brings back the rest."
            }
        };
        page.dispatch.emit(match aim {
            Aim::Add | Aim::Remove(_) => Action::Revise(scenario.into()),
            Aim::Replace | Aim::ReplaceAccount => {
                let document = Document { options: page.options().habits(), ..Document::of(scenario) };
                Action::Open(document.into(), Origin::File)
            }
        });
        page.dispatch.emit(Action::Reassure(Notice::news(notice)));
    }

    fn take_dropped(context: &Context<Import>) {
        if let Some(files) = &*context.props().dropped {
            context.link().send_message(Message::Add(host::list(files)));
        }
    }

    /// `first` is the stage's own button.
    fn buttons(&self, context: &Context<Import>, first: Html) -> Html {
        let (page, link) = (&context.props().page, context.link());
        let switch = |label: &'static str, aim| {
            plain_button(label.into(), "", link.callback(move |_| Message::Switch(aim)))
        };
        let other = match self.aim {
            Aim::Add => switch("Start a new scenario instead", Aim::Replace),
            Aim::Replace if page.shown.work.is_own() => switch("Join the current scenario instead", Aim::Add),
            _ => Html::default(),
        };
        let more = || group(vec![other, file_button("Add more files", true, link.callback(Message::Add))]);
        let again = plain_button("Start again".into(), "", link.callback(|_| Message::Cancel));
        tag("div", "buttons", vec![first, only_if(!self.files.is_empty(), more), again])
    }
}

impl Component for Import {
    type Message = Message;
    type Properties = ImportProps;

    fn create(context: &Context<Import>) -> Import {
        Import::take_dropped(context);
        Import::default()
    }

    fn changed(&mut self, context: &Context<Import>, old: &ImportProps) -> bool {
        if context.props().dropped != old.dropped {
            Import::take_dropped(context);
        }
        true
    }

    fn update(&mut self, context: &Context<Import>, message: Message) -> bool {
        match message {
            Message::Add(files) => self.add(context, files),
            Message::Remove(index) => {
                *self = Import::default();
                self.start(context, Aim::Remove(index));
            }
            Message::TryExample => {
                *self = Import::default();
                self.start(context, Aim::Replace);
            }
            Message::Reply(reply) => self.hear(context, Reply::read(&reply)),
            Message::Answer(topic, value) => self.answers.set(topic, value),
            Message::Continue => {
                self.job.iter().for_each(|job| job.0.resume(&self.answers.to_js()));
                (self.stage, self.problem) = (Stage::Reading(Progress::default()), None);
            }
            Message::Switch(aim) => {
                self.is_aim_chosen = true;
                self.start(context, aim);
            }
            Message::Accept => self.accept(&context.props().page),
            Message::Cancel => *self = Import::default(),
        }
        true
    }

    fn view(&self, context: &Context<Import>) -> Html {
        let (page, link) = (&context.props().page, context.link());
        let other_account = only_if(self.aim == Aim::ReplaceAccount, || {
            hint(
                "These files are for another account than the current scenario, so they cannot be added to it.",
            )
        });
        let body = match &self.stage {
            Stage::Choosing => group(vec![
                self.chooser(context),
                fold(page, "Get your data", queries::view),
                Import::listed(context),
            ]),
            Stage::Reading(progress) => {
                let cancel = plain_button("Cancel".into(), "", link.callback(|_| Message::Cancel));
                tag("div", "spread", vec![progress.view(), cancel])
            }
            Stage::Asking => {
                let on_answer = link.callback(|(topic, value)| Message::Answer(topic, value));
                let is_complete = self.questions.iter().all(|question| self.answers.get(question).is_some());
                let onclick = link.callback(|_| Message::Continue);
                let next = html! { <button type="button" class="primary" disabled={!is_complete} {onclick}>{"Continue"}</button> };
                let fields = questions::view(page, &self.questions, &self.answers, &on_answer);
                group(vec![
                    other_account,
                    section("The files do not say", fields),
                    self.buttons(context, next),
                ])
            }
            Stage::Done(imported) => {
                let label = match self.aim {
                    Aim::Add => "Add to the current scenario",
                    _ if page.shown.work.is_own() => "Replace the current scenario",
                    _ => "Use this data",
                };
                let accept = plain_button(label.into(), "primary", link.callback(|_| Message::Accept));
                group(vec![other_account, imported.view(), self.buttons(context, accept)])
            }
        };
        let problem = self.problem.as_ref().map_or(Html::default(), |it| text("p", "refusal", it.clone()));
        html! { <><div role="alert">{problem}</div><div class="stack" aria-live="polite">{body}</div></> }
    }
}
