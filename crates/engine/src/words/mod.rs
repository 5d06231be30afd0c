//! Values as whole sentences, each with an id. Nothing here decides anything.

pub mod advice;
pub mod diagnosis;
pub mod estate;
pub mod evidence;
pub mod modes;
pub mod notes;
pub mod plan;
pub mod report;
pub mod reservation;
pub mod script;
pub mod steps;

/// A whole sentence and its id. No sentence is made of parts of another.
macro_rules! sentence {
    ($id:literal, $template:literal $(, $value:expr)* $(,)?) => {
        $crate::say!($template $(, $value)*).named($id)
    };
}
pub(crate) use sentence;

use crate::prelude::*;
use crate::pricing::PricedAccount;

/// Leads with the resource's name, where there are several.
pub fn about(account: &PricedAccount, at: usize, text: Phrase) -> Phrase {
    if account.models.len() == 1 {
        return text;
    }
    let id = text.id();
    say!("{}: {}", account.name(at), text).named(id)
}

fn share(share: f64) -> Value {
    Value::Share(share)
}
