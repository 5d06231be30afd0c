//! Saving, opening and printing.

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::file_button;
use crate::page::Page;
use crate::state::Origin;
use crate::widgets::{button, group, hint, only_if, section, tag};
use crate::{export, opening};

pub fn view(page: &Page) -> Html {
    let opening = page.clone();
    let open = Callback::from(move |files: Vec<JsValue>| open(&opening, &files[0]));
    let work = vec![
        button(page, "Save this work", "primary", |page| export::document(page, page.document())),
        file_button("Open a scenario file", false, open),
    ];
    let results = vec![
        // The hours are one account's.
        only_if(page.document().sheet().is_none() || !page.document().is_estate(), || {
            button(page, "Hourly bill as CSV", "", export::hourly_bill)
        }),
        button(page, "Print this view", "", print),
        button(page, "Scenario for the API", "", export::scenario),
    ];
    group(vec![
        section(
            "Your work",
            vec![
                hint(
                    "Everything on the page, with its names and prices, and all that was read from imported files.",
                ),
                tag("div", "buttons", work),
            ],
        ),
        section(
            "Results",
            vec![hint("Each chart has its own SVG and PNG buttons."), tag("div", "buttons", results)],
        ),
    ])
}

pub fn open(page: &Page, file: &JsValue) {
    opening::when_read(page, page.host.read_json(file), Origin::File);
}

fn print(page: &Page) {
    page.show(None);
    gloo::timers::callback::Timeout::new(50, || _ = gloo::utils::window().print()).forget();
}
