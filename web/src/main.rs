//! RU Scope in the browser: the full app and the embeds, which show the same views.
//!
//! Nothing here works out a bill. Edits go up as [`state::Action`]s, and the engine's results come down.

mod app;
mod assumptions;
mod dialogs;
mod document;
mod embed;
mod examples;
mod export;
mod form;
mod headline;
mod host;
mod link;
mod locale;
mod opening;
mod page;
mod questions;
mod root;
mod saving;
mod state;
mod views;
mod widgets;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod layers;
#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

/// JavaScript starts the page, through [`app::mount_app`] or [`embed::Embed`].
fn main() {}
