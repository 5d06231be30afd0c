//! Importing: choosing files, answering what they leave open, and seeing what was understood.

mod accepting;
mod choosing;
mod questions;
mod replies;

use js_sys::Array;
use ruscope::scenario::Resource;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use self::questions::{Answer, Answers, Question, Topic};
use self::replies::{Imported, Progress, Reply};
use super::{file_button, files, queries};
use crate::export::SCENARIO_ENDING;
use crate::host::{self, ImportJob};
use crate::page::{Page, Shared};
use crate::state::Origin;
use crate::widgets::{fold, group, only_if, plain_button, section, tag, text};

#[derive(PartialEq, Properties)]
pub struct ImportProps {
    pub page: Page,
    pub dropped: Shared<Option<JsValue>>,
    /// Whether to import the synthetic estate, and open it unasked.
    pub opens_example: bool,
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

/// What files are added to. One account's files need not name it.
fn base(page: &Page) -> JsValue {
    if !page.document().is_estate() {
        return ruscope_bridge::write(page.scenario());
    }
    let mut estate = page.document().estate();
    estate.accounts.iter_mut().for_each(|account| account.as_of = page.scenario().as_of);
    ruscope_bridge::write(&estate)
}

impl Import {
    fn start(&mut self, context: &Context<Import>, aim: Aim) {
        let (page, link) = (&context.props().page, context.link().clone());
        let on_reply = Closure::<dyn Fn(JsValue)>::new(move |reply| link.send_message(Message::Reply(reply)));
        let is_example = self.files.is_empty() && aim == Aim::Replace;
        let files = if is_example { JsValue::NULL } else { Array::from_iter(&self.files).into() };
        let request = host::object(&[("files", files)]);
        if context.props().opens_example {
            host::set(&request, "example", &"estate".into());
        }
        if let Aim::Add | Aim::Remove(_) = aim {
            self.answers.forget_account();
            host::set(&request, "base", &base(page));
        }
        if let Aim::Remove(index) = aim {
            let of_account =
                || host::object(&[("account", page.document().others.before.into()), ("file", index.into())]);
            let removal = if page.document().is_estate() { of_account() } else { index.into() };
            host::set(&request, "remove", &Array::of1(&removal));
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
        let work = &page.shown.work;
        let is_example = !work.is_own() || work.origin == Origin::Example;
        let usual = if (page.is_imported() || page.document().is_estate()) && !is_example {
            Aim::Add
        } else {
            Aim::Replace
        };
        self.start(context, if self.is_aim_chosen { self.aim } else { usual });
    }

    fn hear(&mut self, context: &Context<Import>, reply: Reply) {
        let page = &context.props().page;
        match reply {
            Reply::Progress(progress) => self.stage = Stage::Reading(progress),
            Reply::Questions(asked) => {
                (self.stage, self.questions) = (Stage::Asking, asked.questions);
                self.sound_files = self.files.clone();
            }
            Reply::Done(imported) => {
                // Prices or settings alone are meant for the scenario on the page.
                let is_addition = matches!(&imported.estate.accounts[..], [only]
                    if !only.resources.iter().any(Resource::has_samples)
                        && (page.shown.work.is_own() || only.account.name.is_none()));
                (self.stage, self.sound_files) = (Stage::Done(imported), self.files.clone());
                match self.aim {
                    _ if context.props().opens_example => self.open_example(page),
                    Aim::Replace if is_addition && !self.is_aim_chosen => self.start(context, Aim::Add),
                    Aim::Remove(_) => self.accept(page),
                    _ => {}
                }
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
        if context.props().opens_example {
            context.link().send_message(Message::TryExample);
        }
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
                group(vec![section("The files do not say", fields), self.buttons(context, next)])
            }
            Stage::Done(imported) => {
                let label = match self.aim {
                    Aim::Add => "Add to the current scenario",
                    _ if page.shown.work.is_own() => "Replace the current scenario",
                    _ => "Use this data",
                };
                let accept = plain_button(label.into(), "primary", link.callback(|_| Message::Accept));
                group(vec![imported.view(page), self.buttons(context, accept)])
            }
        };
        let problem = self.problem.as_ref().map_or(Html::default(), |it| text("p", "refusal", it.clone()));
        html! { <><div role="alert">{problem}</div><div class="stack" aria-live="polite">{body}</div></> }
    }
}
