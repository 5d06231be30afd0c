//! A text field that keeps what was typed, and says beside it what is wrong.

use ruscope::scenario::Column;
use ruscope::{Error, Time, Value};
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::{group, new_id, only_if, plain_button, text};
use crate::document::Typed;
use crate::locale::{self, Notation, read_list, read_number};
use crate::page::Page;
use crate::state::Action;

/// What `u32` holds, rounded down.
const LARGEST_WHOLE: f64 = 4e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Whole,
    /// RU/s of demand.
    Load,
    Decimal,
    /// Typed as a percentage, and held as a share.
    Percent,
    Date,
    Text,
    /// Several lines of text.
    Document,
    /// RU/s for each hour.
    List,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Empty,
    Number(f64),
    Text(String),
    List(Column),
}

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

/// May refuse the entry, with a message.
pub type OnEntry = Callback<Entry, Result<(), String>>;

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
    problem: Option<String>,
}

impl Kind {
    fn write(self, entry: &Entry) -> AttrValue {
        match (entry, self) {
            (Entry::Empty, _) => String::new(),
            (Entry::Text(text), _) => text.clone(),
            (Entry::List(column), _) => {
                let value = |value: Option<f64>| value.map_or("-".into(), |value| locale::number(value, 2));
                column.values().map(value).collect::<Vec<_>>().join("; ")
            }
            (Entry::Number(time), Kind::Date) => Time(*time as i64).to_date(),
            (Entry::Number(share), Kind::Percent) => locale::number(share * 100.0, 4),
            (Entry::Number(number), Kind::Load) => locale::number(*number, 2),
            (Entry::Number(number), _) => locale::number(*number, 9),
        }
        .into()
    }

    fn read(self, text: &str) -> Result<Entry, String> {
        let mark = locale::decimal_mark();
        let number = |notation| read_number(text, notation).ok_or("Enter a number, such as 250 or 20k.");
        Ok(match self {
            _ if text.trim().is_empty() => Entry::Empty,
            Kind::Text | Kind::Document => Entry::Text(text.into()),
            Kind::Date => {
                Entry::Number(Time::parse(text.trim()).ok_or("Enter a date such as 2027-12-31.")?.0 as f64)
            }
            Kind::Load => Entry::Number(number(Notation::Thousands)?),
            Kind::Decimal => Entry::Number(number(Notation::Decimal(mark))?),
            Kind::Percent => Entry::Number(number(Notation::Decimal(mark))? / 100.0),
            Kind::Whole => match number(Notation::Thousands)? {
                whole if whole.fract() == 0.0 && (0.0..=LARGEST_WHOLE).contains(&whole) => {
                    Entry::Number(whole)
                }
                _ => {
                    return Err(format!(
                        "Enter a whole number from 0 to {}.",
                        locale::number(LARGEST_WHOLE, 0)
                    ));
                }
            },
            Kind::List => {
                let refuse = |piece: &str| {
                    let (piece, most) =
                        (String::from_iter(piece.chars().take(30)), locale::number(Column::MAX, 0));
                    format!(
                        "Found “{piece}”; each value must be a number from 0 to {most}, or a dash for a gap."
                    )
                };
                Entry::List(Column::from_values(read_list(text, mark).map_err(refuse)?).unwrap_or_default())
            }
        })
    }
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
    fn shown(&self) -> (AttrValue, Option<String>) {
        let holds = |it: &&Typed| {
            it.problem.is_some() || self.kind.read(&it.text).is_ok_and(|read| self.value.is_same(&read))
        };
        match self.typed().filter(holds) {
            Some(typed) => (typed.text.clone().into(), typed.problem.clone()),
            None => (self.kind.write(&self.value), None),
        }
    }
}

impl Field {
    fn refusal(&self, context: &Context<Field>) -> Option<Html> {
        let FieldProps { page, kind, error, .. } = context.props();
        if let Some(problem) = &self.problem {
            return Some(text("p", "", problem.clone()));
        }
        let error = error.as_ref()?;
        let figure = |value: &Value| match (value, kind) {
            (Value::Number(share), Kind::Percent) => page.locale.percent(*share, 4),
            _ => page.locale.figure(value),
        };
        let message = locale::capitalised(error.message.render(&figure) + ".");
        let offer = |&near: &f64| {
            let label = format!("Use {}", figure(&Value::Number(near)));
            plain_button(label.into(), "small", context.link().callback(move |_| Message::Accept(near)))
        };
        let offers = error.nearest.iter().filter(|_| !matches!(kind, Kind::List | Kind::Text));
        Some(group(vec![text("p", "", message), offers.map(offer).collect()]))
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
        let outcome = kind.read(&self.text).and_then(|entry| {
            if entry == Entry::Empty && placeholder.is_none() {
                return Err("Enter a value.".into());
            }
            self.value = entry.clone();
            on_entry.emit(entry)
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
        if is_same_field && new.typed() == old.typed() && new.typed().is_some() {
            new.page.dispatch.emit(Action::Untype(new.path.to_string()));
        }
        if new.is_kept() || !is_same_field || !new.value.is_same(&self.value) {
            ((self.text, self.problem), self.value) = (new.shown(), new.value.clone());
        }
        true
    }

    fn view(&self, context: &Context<Field>) -> Html {
        let FieldProps { label, hint, kind, placeholder, .. } = context.props();
        let refusal = self.refusal(context);
        let about = AttrValue::from(format!("{}-about", self.id));
        let invalid = refusal.is_some().then_some("true");
        let oninput = context.link().callback(|event: InputEvent| {
            // A text area has the same `value`.
            Message::Type(event.target_unchecked_into::<HtmlInputElement>().value())
        });
        let is_long = matches!(kind, Kind::List | Kind::Document);
        let keys = matches!(kind, Kind::Whole | Kind::Load | Kind::Decimal).then_some("decimal");
        html! {
            <div class={if is_long { "field wide" } else { "field" }}>
                <label for={&self.id}>{label}</label>
                <@{if is_long { "textarea" } else { "input" }}
                    id={&self.id} ref={&self.node} value={&self.text} {placeholder} {oninput}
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

impl Entry {
    pub fn number(&self) -> Option<f64> {
        if let Entry::Number(number) = self { Some(*number) } else { None }
    }

    /// Allows for a value that comes back through another unit, and for an empty field that stands for zero.
    fn is_same(&self, typed: &Entry) -> bool {
        match (self, typed) {
            (Entry::Number(held), Entry::Number(typed)) => (held - typed).abs() <= typed.abs() * 1e-12,
            (Entry::Empty, Entry::Number(0.0)) | (Entry::Number(0.0), Entry::Empty) => true,
            (Entry::Text(held), Entry::Text(typed)) => {
                held.eq_ignore_ascii_case(typed.trim()) || held == typed
            }
            _ => self == typed,
        }
    }
}
