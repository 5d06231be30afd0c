//! Numbers, money and dates in the browser's locale, in and out.

mod read;

use std::cell::RefCell;

use js_sys::{Array, Date, Function, Intl, JSON};
pub use read::{Notation, read_list, read_number};
use ruscope::{Certainty, Money, Phrase, Rus, Setting, Time, Value};
use ruscope_charts::{Labels, Unit};
use wasm_bindgen::{JsCast, JsValue};

use crate::state::Shown;

const HOURS_IN_WEEK: usize = 168;
const DAY: f64 = 86_400.0;
const CLOCK: &str = r#""hour":"2-digit","minute":"2-digit","hourCycle":"h23""#;

pub struct Locale {
    currency: String,
    pub has_dates: bool,
    is_local_time: bool,
    /// A typed week has weekdays but no dates.
    is_undated: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Date,
}

thread_local! {
    /// Making a formatter takes a hundred times as long as using one.
    static FORMATTERS: RefCell<Vec<(String, Function)>> = RefCell::default();
}

/// `options` are the members of Intl's options, as JSON.
fn format(kind: Kind, options: &str, value: f64) -> String {
    FORMATTERS.with_borrow_mut(|known| {
        let at = known.iter().position(|(key, _)| key == options).unwrap_or_else(|| {
            // Fields read Latin digits only, so they are also what is written.
            let json = format!(r#"{{"numberingSystem":"latn",{options}}}"#);
            let parsed = JSON::parse(&json).unwrap_or_default().unchecked_into();
            let formatter = match kind {
                Kind::Number => Intl::NumberFormat::new(&Array::new(), &parsed).format(),
                Kind::Date => Intl::DateTimeFormat::new(&Array::new(), &parsed).format(),
            };
            known.push((options.into(), formatter));
            known.len() - 1
        });
        let text = known[at].1.call1(&JsValue::NULL, &(value + 0.0).into());
        text.ok().and_then(|text| text.as_string()).unwrap_or_default()
    })
}

/// Up to `most` decimals.
pub fn number(value: f64, most: u32) -> String {
    format(Kind::Number, &format!(r#""maximumFractionDigits":{most}"#), value)
}

/// For machines: a decimal point, and no grouping.
pub fn plain(value: f64) -> String {
    crate::host::json(&value.into()).as_string().unwrap_or_default()
}

/// Data that can hide throttling is never said to have none.
pub fn known_throttling(certainty: Certainty, share: Option<f64>) -> Option<f64> {
    share.filter(|&share| share > 0.0 || certainty != Certainty::AtLeast)
}

pub fn capitalised(mut text: String) -> String {
    text.get_mut(..1).map(str::make_ascii_uppercase);
    text
}

pub fn decimal_mark() -> char {
    if number(0.5, 1).contains(',') { ',' } else { '.' }
}

/// When something happened, on the reader's clock.
pub fn moment(milliseconds: f64) -> String {
    format(Kind::Date, r#""dateStyle":"medium","timeStyle":"short""#, milliseconds)
}

impl Locale {
    pub fn of(shown: &Shown) -> Locale {
        let (report, resources) = (&shown.priced.report, &shown.priced.calculator.scenario().resources);
        let is_typed = !resources.iter().any(|resource| resource.has_samples());
        Locale {
            currency: report.currency.clone(),
            has_dates: !is_typed,
            is_local_time: shown.document.options.local_time && !is_typed,
            is_undated: is_typed && report.hours <= HOURS_IN_WEEK,
        }
    }

    pub fn number(&self, value: f64, most: u32) -> String {
        number(value, most)
    }

    /// `30,000 RU/s`.
    pub fn rus(&self, rus: Rus) -> String {
        number(rus.0 as f64, 0) + "\u{a0}RU/s"
    }

    /// `autoscale 30,000`.
    pub fn setting(&self, Setting { mode, rus }: Setting) -> String {
        if rus == Rus(0) {
            mode.name().into()
        } else {
            format!("{} {}", mode.name(), number(rus.0 as f64, 0))
        }
    }

    pub fn percent(&self, share: f64, most: u32) -> String {
        format(
            Kind::Number,
            &format!(r#""style":"percent","signDisplay":"negative","maximumFractionDigits":{most}"#),
            share,
        )
    }

    /// A small share never rounds to nothing.
    pub fn share(&self, share: f64) -> String {
        if share > 0.0 && share < 0.001 {
            format!("<{}", self.percent(0.001, 1))
        } else {
            self.percent(share, 1)
        }
    }

    fn currency(&self, amount: f64, digits: &str) -> String {
        format(Kind::Number, &format!(r#""style":"currency","currency":"{}"{digits}"#, self.currency), amount)
    }

    /// To the cent. A smaller sum never shows as zero.
    pub fn money(&self, amount: impl Into<f64>) -> String {
        let amount = amount.into();
        let is_tiny = amount != 0.0 && amount.abs() < 0.01;
        self.currency(amount, if is_tiny { r#","maximumSignificantDigits":2"# } else { "" })
    }

    /// Without cents, from a hundred up.
    pub fn rough_money(&self, amount: impl Into<f64>) -> String {
        let amount = amount.into();
        if amount.abs() < 100.0 && amount.fract() != 0.0 {
            return self.money(amount);
        }
        self.currency(amount, r#","minimumFractionDigits":0,"maximumFractionDigits":0"#)
    }

    pub fn known_money(&self, amount: Option<Money>) -> String {
        amount.map_or("unknown".into(), |amount| self.money(amount))
    }

    /// `at most $12`, or `unknown`.
    pub fn qualified_money(&self, certainty: Certainty, amount: Option<Money>) -> String {
        amount.map_or("unknown".into(), |amount| self.qualified(certainty, &self.money(amount)))
    }

    /// `$12 to $15`, unless the ends read the same.
    pub fn money_range(&self, [least, most]: [Money; 2]) -> Option<String> {
        let (least, most) = (self.rough_money(least), self.rough_money(most));
        (least != most).then(|| format!("{least} to {most}"))
    }

    pub fn date(&self, time: Time) -> String {
        self.figure(&Value::Date(time))
    }

    /// `at most 12`.
    pub fn qualified(&self, certainty: Certainty, figure: &str) -> String {
        let word = match certainty {
            Certainty::Exact => "",
            Certainty::AtMost => "at most ",
            Certainty::AtLeast => "at least ",
            Certainty::Estimate => "about ",
        };
        [word, figure].concat()
    }

    pub fn throttled(&self, certainty: Certainty, share: Option<f64>) -> String {
        match known_throttling(certainty, share) {
            Some(share) if share > 0.0 => self.qualified(certainty, &self.share(share)),
            Some(share) => self.share(share),
            None => "unknown".into(),
        }
    }

    pub fn say(&self, phrase: &Phrase) -> String {
        phrase.render(&|value| self.figure(value))
    }

    /// An error's message, as a sentence of its own.
    pub fn sentence(&self, message: &Phrase) -> String {
        capitalised(self.say(message) + ".")
    }

    pub fn say_roughly(&self, phrase: &Phrase) -> String {
        phrase.render(&|value| {
            if let Value::Money(sum) = value { self.rough_money(*sum) } else { self.figure(value) }
        })
    }

    pub fn figure(&self, value: &Value) -> String {
        match *value {
            Value::Number(value) => number(value, if value.abs() < 10.0 { 4 } else { 2 }),
            Value::Share(share) => self.share(share),
            Value::Money(amount) => self.money(amount),
            Value::Price(price) => self.currency(price, r#","maximumFractionDigits":6"#),
            Value::Date(time) => {
                format(Kind::Date, r#""dateStyle":"medium","timeZone":"UTC""#, time.0 as f64 * 1e3)
            }
            Value::Text(_) | Value::Phrase(_) => String::new(),
        }
    }

    fn time(&self, seconds: f64, parts: &[&str]) -> String {
        let zone = if self.is_local_time { "" } else { r#""timeZone":"UTC","# };
        format(Kind::Date, &[zone, &parts.join(",")].concat(), seconds * 1e3)
    }

    fn day(&self) -> &'static str {
        if self.is_undated { r#""weekday":"short""# } else { r#""month":"short","day":"numeric""# }
    }
}

impl Labels for Locale {
    fn tick(&self, unit: Unit, value: f64, step: f64) -> String {
        let compact = r#","notation":"compact","maximumSignificantDigits":4"#;
        match unit {
            Unit::Time if step >= 91.0 * DAY => self.time(value, &[self.day(), r#""year":"numeric""#]),
            Unit::Time if (value + self.clock_offset(value)) % DAY == 0.0 => self.time(value, &[self.day()]),
            Unit::Time if step < 60.0 => self.time(value, &[CLOCK, r#""second":"2-digit""#]),
            Unit::Time => self.time(value, &[CLOCK]),
            Unit::Money => self.currency(value, compact),
            Unit::Share => self.percent(value, 2),
            Unit::Month => self.value(unit, value),
            Unit::Number | Unit::Count | Unit::Rows if step >= 1_000.0 => {
                format(Kind::Number, &compact[1..], value)
            }
            Unit::Number | Unit::Count | Unit::Rows => number(value, 4),
        }
    }

    fn value(&self, unit: Unit, value: f64) -> String {
        match unit {
            Unit::Time if value % 60.0 != 0.0 => {
                self.time(value, &[self.day(), CLOCK, r#""second":"2-digit""#])
            }
            Unit::Time => self.time(value, &[self.day(), CLOCK]),
            Unit::Month => {
                let start = Date::utc((value / 12.0).floor(), value % 12.0);
                format(Kind::Date, r#""month":"short","year":"numeric","timeZone":"UTC""#, start)
            }
            Unit::Money => self.money(value),
            Unit::Share => self.share(value),
            Unit::Number | Unit::Count | Unit::Rows => {
                number(value, if value.abs() < 1_000.0 { 2 } else { 0 })
            }
        }
    }

    fn clock_offset(&self, time: f64) -> f64 {
        if self.is_local_time { Date::new(&(time * 1e3).into()).get_timezone_offset() * -60.0 } else { 0.0 }
    }

    fn clock(&self) -> &str {
        if self.is_local_time { "Local time" } else { "UTC" }
    }
}
