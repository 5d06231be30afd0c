//! A text field that keeps what was typed, and says beside it what is wrong.

use ruscope::{Error, Value};
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::{Entry, Kind, group, new_id, only_if, plain_button, text};
use crate::document::{Problem, Typed};
use crate::locale;
use crate::page::Page;
use crate::state::Action;

#[derive(Clone, PartialEq, Properties)]
pub struct FieldProps {
    pub page: Page,
    /// Under which the document keeps the text. Empty for a field that is no part of it.
    pub path: AttrValue,
    pub label: AttrValue,
    pub hint: AttrValue,
    pub kind: Kind,
    pub value: Entry,
    /// What holds while the field is empty. Without it, a value is required.
    pub placeholder: Option<AttrValue>,
    /// What the engine finds wrong with the value.
    pub error: Option<Error>,
    pub on_entry: OnEntry,
}

/// May refuse the entry.
pub type OnEntry = Callback<Entry, Result<(), Error>>;

pub enum Message {
    Type(String),
    Accept(f64),
}

pub struct Field {
    id: AttrValue,
    node: NodeRef,
    text: AttrValue,
    /// The value that `text` was written from or read as.
    value: Entry,
    /// Why `text` is not a value.
    problem: Option<Problem>,
}

impl FieldProps {
    /// A sample document may hold anything, so it is never kept.
    fn is_kept(&self) -> bool {
        !self.path.is_empty() && self.kind != Kind::Document
    }

    fn typed(&self) -> Option<&Typed> {
        self.page.document().typed_in(&self.path)
    }

    /// The text as typed, unless the value has since become another, and its problem.
    fn shown(&self) -> (AttrValue, Option<Problem>) {
        let holds = |it: &&Typed| {
            it.problem.is_some() || self.kind.read(&it.text).is_ok_and(|read| self.value.is_same(&read))
        };
        match self.typed().filter(holds) {
            Some(typed) => (typed.text.clone().into(), typed.problem.clone()),
            None => (self.kind.write(&self.value), None),
        }
    }

    /// In the field's own units.
    fn figure(&self, value: &Value) -> String {
        match (value, self.kind) {
            (Value::Number(share), Kind::Percent) => self.page.locale.percent(*share, 4),
            _ => self.page.locale.figure(value),
        }
    }

    fn problem(&self, error: &Error) -> Problem {
        let message = locale::capitalised(error.message.render(&|value| self.figure(value)) + ".");
        let is_number = !matches!(self.kind, Kind::List | Kind::Text);
        Problem { message, nearest: if is_number { error.nearest.clone() } else { Vec::new() } }
    }
}

impl Field {
    fn refusal(&self, context: &Context<Field>) -> Option<Html> {
        let props = context.props();
        let problem = self.problem.clone().or_else(|| Some(props.problem(props.error.as_ref()?)))?;
        let offer = |&near: &f64| {
            let label = format!("Use {}", props.figure(&Value::Number(near)));
            plain_button(label.into(), "small", context.link().callback(move |_| Message::Accept(near)))
        };
        Some(group(vec![text("p", "", problem.message), problem.nearest.iter().map(offer).collect()]))
    }
}

impl Component for Field {
    type Message = Message;
    type Properties = FieldProps;

    fn create(context: &Context<Field>) -> Field {
        let (text, problem) = context.props().shown();
        Field { id: new_id(), node: NodeRef::default(), text, value: context.props().value.clone(), problem }
    }

    fn update(&mut self, context: &Context<Field>, message: Message) -> bool {
        let FieldProps { page, path, label, kind, placeholder, on_entry, .. } = context.props();
        self.text = match message {
            Message::Type(text) => text.into(),
            Message::Accept(number) => {
                self.node.cast::<HtmlElement>().map(|input| input.focus());
                kind.write(&Entry::Number(number))
            }
        };
        let unread = |message: String| Problem { message, nearest: Vec::new() };
        let outcome = kind.read(&self.text).map_err(unread).and_then(|entry| {
            if entry == Entry::Empty && placeholder.is_none() {
                return Err(unread("Enter a value.".into()));
            }
            self.value = entry.clone();
            on_entry.emit(entry).map_err(|error| context.props().problem(&error))
        });
        self.problem = outcome.err();
        if context.props().is_kept() {
            let [key, label, text] = [path, label, &self.text].map(|it| it.as_str().to_owned());
            page.dispatch.emit(Action::Type(Typed { key, label, text, problem: self.problem.clone() }));
        }
        true
    }

    fn changed(&mut self, context: &Context<Field>, old: &FieldProps) -> bool {
        let new = context.props();
        let is_same_field = (&new.path, &new.label) == (&old.path, &old.label);
        if is_same_field && (&new.value, new.typed()) == (&old.value, old.typed()) {
            return (&new.error, &new.hint, &new.placeholder) != (&old.error, &old.hint, &old.placeholder);
        }
        if new.is_kept() || !is_same_field || !new.value.is_same(&self.value) {
            ((self.text, self.problem), self.value) = (new.shown(), new.value.clone());
        }
        true
    }

    fn view(&self, context: &Context<Field>) -> Html {
        let FieldProps { page, label, hint, kind, placeholder, .. } = context.props();
        let refusal = self.refusal(context);
        let about = AttrValue::from(format!("{}-about", self.id));
        let invalid = refusal.is_some().then_some("true");
        let oninput = context.link().callback(|event: InputEvent| {
            // A text area has the same `value`.
            Message::Type(event.target_unchecked_into::<HtmlInputElement>().value())
        });
        let onblur = page.act(|| Action::Settle);
        let is_long = matches!(kind, Kind::List | Kind::Document);
        let keys = matches!(kind, Kind::Whole | Kind::Load | Kind::Decimal).then_some("decimal");
        html! {
            <div class={if is_long { "field wide" } else { "field" }}>
                <label for={&self.id}>{label}</label>
                <@{if is_long { "textarea" } else { "input" }}
                    id={&self.id} ref={&self.node} value={&self.text} {placeholder} {oninput} {onblur}
                    type={(!is_long).then_some("text")} inputmode={keys} autocomplete="off" spellcheck="false"
                    aria-invalid={invalid} aria-describedby={&about}
                />
                <div id={about} class="about">
                    {only_if(refusal.is_none() && !hint.is_empty(), || super::hint(hint))}
                    if let Some(refusal) = refusal {
                        <div class="refusal" role="alert">{refusal}</div>
                    }
                </div>
            </div>
        }
    }
}
