//! Sentences with their figures kept apart, so that a page can write the figures for its locale.

use alloc::{borrow::Cow, boxed::Box, string::String, string::ToString, vec::Vec};
use core::fmt::{self, Write};

use ruscope_rules::{Factor, Load, Money, Rule, Rus, Storage};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use crate::Time;

/// Makes a [`Phrase`] from a template with `{}` for each value. `(s)` is a plural unless the value before it is 1.
#[macro_export]
macro_rules! say {
    ($template:literal $(, $value:expr)* $(,)?) => {
        $crate::Phrase::new($template, [$($crate::Value::from($value)),*])
    };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// Names a whole sentence, whatever its wording. Empty for a line of arithmetic or a fragment.
    id: &'static str,
    template: &'static str,
    values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    /// From 0 to 1, shown as a percentage.
    Share(f64),
    /// A sum, shown to the cent or the whole unit.
    Money(f64),
    /// A rate, shown with all its digits.
    Price(f64),
    Date(Time),
    Text(String),
    Phrase(Box<Phrase>),
}

impl Phrase {
    #[inline(never)]
    pub fn new<const COUNT: usize>(template: &'static str, values: [Value; COUNT]) -> Phrase {
        Phrase { id: "", template, values: values.into() }
    }

    pub(crate) fn named(self, id: &'static str) -> Phrase {
        Phrase { id, ..self }
    }

    /// The id of its first sentence.
    pub fn id(&self) -> &'static str {
        self.id
    }

    /// This, followed by more whole sentences.
    pub(crate) fn then(self, more: impl IntoIterator<Item = Phrase>) -> Phrase {
        more.into_iter().fold(self, |text, next| {
            let id = text.id;
            crate::say!("{} {}", text, next).named(id)
        })
    }

    /// The sentence, with `figure` writing each number, sum and date.
    pub fn render(&self, figure: &dyn Fn(&Value) -> String) -> String {
        let mut text = String::new();
        let mut values = self.values.iter();
        let mut plural = "s";
        for literal in self.template.split("{}") {
            for (at, part) in literal.split("(s)").enumerate() {
                text.push_str(if at > 0 { plural } else { "" });
                text.push_str(part);
            }
            let value = values.next();
            plural = if matches!(value, Some(Value::Number(1.0 | -1.0))) { "" } else { "s" };
            match value {
                Some(Value::Text(name)) => text.push_str(name),
                Some(Value::Phrase(inner)) => text.push_str(&inner.render(figure)),
                Some(value) => text.push_str(&figure(value)),
                None => {}
            }
        }
        text
    }
}

/// English digits, and money without its currency.
impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(&|value| match *value {
            Value::Number(number) | Value::Price(number) => grouped(number, 0, 6),
            Value::Share(share) => grouped(share * 100.0, 0, if share.abs() < 0.001 { 4 } else { 1 }) + "%",
            Value::Money(amount) => grouped(amount, 2, 2),
            Value::Date(time) => time.to_date(),
            Value::Text(_) | Value::Phrase(_) => String::new(),
        }))
    }
}

/// `1,234.5`, with between `fewest` and `most` decimals.
fn grouped(number: f64, fewest: usize, most: usize) -> String {
    if number.is_nan() || number.abs() >= 1e18 {
        return if number.is_nan() { "NaN" } else { "an enormous number" }.into();
    }
    let scale = 10u128.pow(most as u32);
    let scaled = (number.abs() * scale as f64 + 0.5) as u128;
    let whole = ((scaled / scale) as u64).to_string();
    let mut text = String::from(if number < 0.0 && scaled > 0 { "-" } else { "" });
    for (at, digit) in whole.char_indices() {
        if at > 0 && (whole.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    let decimals = &((scaled % scale + scale) as u64).to_string()[1..];
    let decimals = &decimals[..decimals.trim_end_matches('0').len().max(fewest)];
    if !decimals.is_empty() {
        let _ = write!(text, ".{decimals}");
    }
    text
}

macro_rules! values {
    ($($type:ty: |$it:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($it: $type) -> Value {
                $value
            }
        }
    )*};
}

values! {
    f64: |number| Value::Number(number);
    u32: |count| Value::Number(count.into());
    u64: |count| Value::Number(count as f64);
    usize: |count| Value::Number(count as f64);
    Rus: |rus| Value::Number(rus.0 as f64);
    Load: |load| Value::Number(load.to_f64());
    Storage: |storage| Value::Number(storage.to_f64());
    Factor: |factor| Value::Number(factor.to_f64());
    Money: |money| Value::Money(money.to_f64());
    Time: |time| Value::Date(time);
    &str: |text| Value::Text(text.into());
    &String: |text| Value::Text(text.clone());
    String: |text| Value::Text(text);
    Phrase: |phrase| Value::Phrase(Box::new(phrase));
}

impl Serialize for Phrase {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl JsonSchema for Phrase {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Phrase".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string" })
    }
}

/// One step of the working behind a figure, and the rule that it applies.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Reason {
    pub text: Phrase,
    /// Names the sentence, whatever its wording. Empty for a line of arithmetic.
    pub id: &'static str,
    /// The rule's id, as `rules()` lists it.
    #[serde(serialize_with = "rule_id")]
    #[schemars(with = "String")]
    pub rule: Rule,
}

impl Phrase {
    pub fn by(self, rule: Rule) -> Reason {
        Reason { id: self.id, text: self, rule }
    }
}

/// A rule with its link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Source {
    pub id: &'static str,
    pub title: &'static str,
    /// `null` for RU Scope's own judgements.
    pub url: Option<&'static str>,
    /// Of the version of Microsoft's page that the rule follows.
    pub date: &'static str,
    /// What RU Scope decides where the page does not.
    pub assumption: Option<&'static str>,
}

impl From<Rule> for Source {
    fn from(rule: Rule) -> Source {
        Source {
            id: rule.id(),
            title: rule.title(),
            url: rule.url(),
            date: rule.source_date(),
            assumption: rule.assumption(),
        }
    }
}

fn rule_id<S: Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.id())
}
