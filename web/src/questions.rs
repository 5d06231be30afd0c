//! The questions that people come with. Each is asked of the user's own work, or else of an example.

use yew::prelude::*;

use crate::dialogs::{open_example, opener};
use crate::document::{Sheet, View};
use crate::examples::{Example, QUESTIONS};
use crate::page::Page;
use crate::state::Dialog;
use crate::widgets::{button, group, reveal};

const OVERPAYING: &str = "Am I overpaying?";
const ALL_ACCOUNTS: &str = "What do all my accounts cost?";

pub fn view(page: &Page) -> Html {
    let question = |example: &'static Example| match page.shown.work.is_own() {
        true => asked(page, example.own_title, example.view),
        false => button(page, example.title, "", |page| open_example(page, example)),
    };
    let mut entries: Vec<Html> = QUESTIONS.iter().map(question).collect();
    let overpaying = match page.is_imported() {
        true => asked(page, OVERPAYING, View::Compare),
        false => opener(page, OVERPAYING, "", Dialog::Import),
    };
    entries.insert(1, overpaying);
    entries.insert(
        2,
        match page.document().has_overview() && page.shown.work.is_own() {
            true => button(page, ALL_ACCOUNTS, "", |page| page.choose(|it| it.sheet = Some(Sheet::Overview))),
            false if page.shown.work.is_own() => opener(page, ALL_ACCOUNTS, "", Dialog::Import),
            false => opener(page, ALL_ACCOUNTS, "", Dialog::ExampleEstate),
        },
    );
    entries.push(opener(page, "Can I put this in our docs?", "", Dialog::Share));
    html! { <nav class="questions" aria-label="Common questions">{group(entries)}</nav> }
}

fn asked(page: &Page, title: &'static str, view: View) -> Html {
    button(page, title, "", move |page| {
        page.choose(move |it| it.view = view);
        reveal(".results");
    })
}
