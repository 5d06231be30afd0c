//! What the buttons at the top of the page open.

mod examples;
mod files;
mod import;
mod queries;
mod saved;
mod share;

pub use examples::open as open_example;
use wasm_bindgen::JsValue;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::page::{Page, Shared};
use crate::state::{Action, Dialog, State};
use crate::widgets::{Modal, button, notice};

pub fn opener(page: &Page, label: &'static str, class: &'static str, dialog: Dialog) -> Html {
    button(page, label, class, move |page| page.show(Some(dialog)))
}

pub fn view(page: &Page, state: &State, dropped: &Shared<Option<JsValue>>) -> Html {
    let (title, children) = match state.dialog {
        None => return Html::default(),
        Some(Dialog::Examples) => ("Examples", examples::view(page)),
        Some(Dialog::Saved) => ("Saved work", html! { <saved::Saved page={page.clone()} /> }),
        Some(dialog @ (Dialog::Import | Dialog::ExampleEstate)) => {
            let opens_example = dialog == Dialog::ExampleEstate;
            let import =
                html! { <import::Import page={page.clone()} dropped={dropped.clone()} {opens_example} /> };
            (if opens_example { "Opening the example" } else { "Import usage" }, import)
        }
        Some(Dialog::Share) => ("Share", share::view(page, state.disclosure)),
        Some(Dialog::Export) => ("Export", files::view(page)),
    };
    let (notice, on_close) = (notice(page, state.notice.as_ref()), page.act(|| Action::Show(None)));
    html! { <Modal key={title} {title} {children} {notice} {on_close} /> }
}

/// A button that opens the browser's file picker.
fn file_button(label: &'static str, multiple: bool, on_files: Callback<Vec<JsValue>>) -> Html {
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = input.files().map_or(Vec::new(), |files| js_sys::Array::from(&files).to_vec());
        // Otherwise choosing the same file again would do nothing.
        input.set_value("");
        if !files.is_empty() {
            on_files.emit(files);
        }
    };
    html! { <label class="button">{label}<input type="file" {multiple} {onchange} /></label> }
}
