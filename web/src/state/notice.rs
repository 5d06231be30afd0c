//! The message at the foot of the window.

use ruscope::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    /// Whether it holds only until a save succeeds.
    pub(super) is_about_saving: bool,
}

impl Notice {
    pub fn news(text: &str) -> Notice {
        Notice { text: text.into(), is_problem: false, is_about_saving: false }
    }

    pub fn problem(text: &str) -> Notice {
        Notice { is_problem: true, ..Notice::news(text) }
    }

    pub fn not_opened(error: &Error) -> Notice {
        Notice::problem(&format!("That scenario could not be opened, and nothing has changed: {error}."))
    }

    pub(super) fn not_saved(text: &str) -> Notice {
        Notice { is_about_saving: true, ..Notice::problem(text) }
    }
}
