//! Saving, opening and printing.

use ruscope::share::Disclosure;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::file_button;
use crate::app::open_when_read;
use crate::export;
use crate::page::Page;
use crate::state::Origin;
use crate::widgets::{button, group, hint, section, tag};

pub fn view(page: &Page) -> Html {
    let opening = page.clone();
    let open = Callback::from(move |files: Vec<JsValue>| open(&opening, &files[0]));
    let scenario = vec![
        button(page, "Save the scenario", "primary", |page| {
            export::scenario(page, &page.scenario().disclosing(Disclosure::ALL))
        }),
        file_button("Open a scenario file", false, open),
    ];
    let results = vec![
        button(page, "Hourly bill as CSV", "", export::hourly_bill),
        button(page, "Print this view", "", print),
    ];
    group(vec![
        section(
            "Scenario",
            vec![
                hint(
                    "The scenario as JSON, with its names and prices, and all that was read from imported files.",
                ),
                tag("div", "buttons", scenario),
            ],
        ),
        section(
            "Results",
            vec![hint("Each chart has its own SVG and PNG buttons."), tag("div", "buttons", results)],
        ),
    ])
}

pub fn open(page: &Page, file: &JsValue) {
    open_when_read(page, page.host.read_json(file), Origin::File);
}

fn print(page: &Page) {
    page.choose(|it| it.dialog = None);
    gloo::timers::callback::Timeout::new(50, || _ = gloo::utils::window().print()).forget();
}
