//! The importer's questions, as fields, and the answers given so far.

use js_sys::Object;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use yew::prelude::*;

use crate::form::show;
use crate::host;
use crate::page::Page;
use crate::widgets::{Entry, FieldProps, Kind, select, tag};

#[derive(Deserialize)]
pub struct Question {
    key: String,
    /// The resource or file that it is about, if any.
    resource: Option<String>,
    /// The account that it is about, where there are several.
    account: Option<String>,
    text: String,
    /// Empty when the answer is a number.
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    value: Answer,
    label: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Answer {
    Flag(bool),
    Number(f64),
    Word(String),
}

/// A question's account, resource and key.
pub type Topic = (Option<String>, Option<String>, String);

#[derive(Default)]
pub struct Answers(Vec<(Topic, Answer)>);

impl Question {
    fn topic(&self) -> Topic {
        (self.account.clone(), self.resource.clone(), self.key.clone())
    }
}

impl Answers {
    pub fn get(&self, question: &Question) -> Option<&Answer> {
        let topic = question.topic();
        self.0.iter().find(|answer| answer.0 == topic).map(|answer| &answer.1)
    }

    pub fn set(&mut self, topic: Topic, value: Option<Answer>) {
        self.0.retain(|answer| answer.0 != topic);
        self.0.extend(value.map(|value| (topic, value)));
    }

    /// For importing into a scenario, which has its own.
    pub fn forget_account(&mut self) {
        self.0.retain(|((_, _, key), _)| !matches!(key.as_str(), "region" | "dynamicScaling" | "multiWrite"));
    }

    pub fn to_js(&self) -> JsValue {
        let general = host::object(&[]);
        for ((account, resource, key), value) in &self.0 {
            let mut place = general.clone();
            for (list, name) in [("accounts", account), ("resources", resource)] {
                if let Some(name) = name {
                    place = member(&member(&place, list), name);
                }
            }
            host::set(&place, key, &ruscope_bridge::write(value));
        }
        general
    }
}

/// The object at `key`, which is made if there is none. It has no prototype, so any name is an ordinary key.
fn member(object: &JsValue, key: &str) -> JsValue {
    if host::get(object, key).is_undefined() {
        host::set(object, key, &Object::<JsValue>::create(JsValue::NULL.unchecked_ref()));
    }
    host::get(object, key)
}

pub fn view(
    page: &Page,
    questions: &[Question],
    answers: &Answers,
    on_answer: &Callback<(Topic, Option<Answer>)>,
) -> Vec<Html> {
    let field = |question: &Question| {
        let (label, given) = (AttrValue::from(question.text.clone()), answers.get(question));
        let (choices, asked) = (&question.choices, question.topic());
        let on_answer = on_answer.reform(move |value| (asked.clone(), value));
        if !choices.is_empty() {
            let names = choices.iter().map(|choice| choice.label.clone().into()).collect();
            let values: Vec<Answer> = choices.iter().map(|choice| choice.value.clone()).collect();
            let chosen = values.iter().position(|value| Some(value) == given);
            return select(label, names, chosen, on_answer.reform(move |at: usize| values.get(at).cloned()));
        }
        let kind = if matches!(question.key.as_str(), "rus" | "partitions" | "stepSeconds") {
            Kind::Whole
        } else {
            Kind::Decimal
        };
        let on_entry = Callback::from(move |entry: Entry| {
            on_answer.emit(entry.number().map(Answer::Number));
            Ok(())
        });
        let value =
            if let Some(Answer::Number(number)) = given { Entry::Number(*number) } else { Entry::Empty };
        show(FieldProps {
            page: page.clone(),
            path: "".into(),
            label,
            hint: "".into(),
            kind,
            value,
            placeholder: Some("".into()),
            error: None,
            on_entry,
        })
    };
    vec![tag("div", "questionnaire", questions.iter().map(field).collect())]
}
