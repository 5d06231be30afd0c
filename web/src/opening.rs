//! Opening a document that JavaScript holds.

use js_sys::Promise;
use wasm_bindgen::JsValue;

use crate::document::{Options, format};
use crate::host;
use crate::page::Page;
use crate::state::{Action, Notice, Origin};

/// Opens it, or says why not. `otherwise` are the options for one that brings none.
pub fn action(value: &JsValue, origin: Origin, otherwise: Options) -> Action {
    match format::read(value, otherwise) {
        Ok(document) => Action::Open(document.into(), origin),
        Err(error) => Action::Notify(Some(Notice::not_opened(&error))),
    }
}

pub fn when_read(page: &Page, value: Promise, origin: Origin) {
    let (dispatch, habits) = (page.dispatch.clone(), page.options().habits());
    let open = move |outcome: Result<JsValue, String>| match outcome {
        Ok(value) => dispatch.emit(action(&value, origin, habits)),
        Err(message) => dispatch.emit(Action::Notify(Some(Notice::problem(&message)))),
    };
    host::when_settled(value, Box::new(open));
}
