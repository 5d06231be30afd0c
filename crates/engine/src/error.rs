//! Why an input was refused.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;
use core::ops::{Deref, DerefMut};

use crate::Phrase;

/// An input that cannot be priced, with where it is and what would do instead.
///
/// It is boxed to keep every `Result` small. The fields are those of [`Fault`].
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Fault>);

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The path in the scenario or the options, such as `resources[0].rus`.
    pub field: String,
    /// What was found and what is allowed.
    pub message: Phrase,
    /// The nearest valid values, for a number.
    pub nearest: Vec<f64>,
}

impl Error {
    pub fn new(field: &str, message: Phrase) -> Error {
        Error(Box::new(Fault { field: field.into(), message, nearest: Vec::new() }))
    }

    pub(crate) fn offering(mut self, nearest: &[f64]) -> Error {
        self.nearest = nearest.into();
        self
    }

    /// The same error, about another field.
    pub(crate) fn at(mut self, field: &str) -> Error {
        self.field = field.into();
        self
    }

    /// The same error as seen from the object that holds `key`.
    pub fn under(mut self, key: &str) -> Error {
        let dot = if self.field.is_empty() || self.field.starts_with('[') { "" } else { "." };
        self.field = [key, dot, &self.field].concat();
        self
    }

    /// The same error as seen from the object that holds the list `key`.
    pub fn under_item(self, key: &str, index: usize) -> Error {
        self.under(&alloc::format!("{key}[{index}]"))
    }
}

impl Deref for Error {
    type Target = Fault;

    fn deref(&self) -> &Fault {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Fault {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.field.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", self.field, self.message)
    }
}

impl core::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Error {
        Error::new("", crate::say!("{}", alloc::format!("{message}")))
    }

    fn invalid_type(found: serde::de::Unexpected, allowed: &dyn serde::de::Expected) -> Error {
        Error::invalid_value(found, allowed)
    }

    fn invalid_value(found: serde::de::Unexpected, allowed: &dyn serde::de::Expected) -> Error {
        use serde::de::Unexpected;
        let found = match found {
            Unexpected::Bool(flag) => crate::say!("{}", if flag { "true" } else { "false" }),
            Unexpected::Unsigned(number) => crate::say!("{}", number as f64),
            Unexpected::Signed(number) => crate::say!("{}", number as f64),
            Unexpected::Float(number) => crate::say!("{}", number),
            Unexpected::Str(text) => crate::say!("\"{}\"", text.chars().take(60).collect::<String>()),
            Unexpected::Other(what) => crate::say!("{}", what),
            Unexpected::Unit => crate::say!("null"),
            Unexpected::Seq => crate::say!("a list"),
            _ => crate::say!("an object"),
        };
        let allowed = alloc::format!("{allowed}");
        let allowed = match allowed.as_str() {
            "u32" | "u64" => "a whole number that is not negative",
            "i32" | "usize" => "a whole number",
            "f64" => "a number",
            "a sequence" => "a list",
            name if name.starts_with("struct ") => "an object",
            other => other,
        };
        Error::new("", crate::say!("found {}; expected {}", found, allowed))
    }

    fn unknown_variant(found: &str, allowed: &'static [&'static str]) -> Error {
        Error::new("", crate::say!("found \"{}\"; expected one of {}", found, allowed.join(", ")))
    }

    fn unknown_field(found: &str, allowed: &'static [&'static str]) -> Error {
        Error::new(
            found,
            crate::say!("found the unknown key \"{}\"; the keys here are {}", found, allowed.join(", ")),
        )
    }

    fn missing_field(field: &'static str) -> Error {
        Error::new(field, crate::say!("found nothing; {} is required", field))
    }
}
