//! Examples to open.

use yew::prelude::*;

use crate::examples::{Example, MICROSOFT, QUESTIONS, WORKLOADS};
use crate::page::Page;
use crate::state::{Action, Dialog, Origin};
use crate::widgets::{button, group, only_if, reveal, section, tag};

pub fn view(page: &Page) -> Html {
    let entry = |example: &'static Example| button(page, example.title, "", |page| open(page, example));
    let menu = |examples: &'static [Example]| tag("div", "menu", examples.iter().map(entry).collect());
    group(vec![
        section(
            "Several accounts",
            vec![tag(
                "div",
                "menu",
                vec![super::opener(page, "A synthetic company's accounts", "", Dialog::ExampleEstate)],
            )],
        ),
        section("Synthetic workloads", vec![menu(WORKLOADS)]),
        section("From Microsoft's documentation", vec![menu(MICROSOFT)]),
        // Otherwise these are above the headline.
        only_if(page.shown.work.is_own(), || section("Common questions", vec![menu(QUESTIONS)])),
    ])
}

pub fn open(page: &Page, example: &Example) {
    page.dispatch.emit(Action::Open(example.document(page.options().habits()).into(), Origin::Example));
    reveal(".results");
}
