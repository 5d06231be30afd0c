//! The work that this browser has kept.

use serde::Deserialize;
use yew::prelude::*;

use crate::page::Page;
use crate::state::Origin;
use crate::widgets::{button, group, hint, tag};
use crate::{host, locale, opening};

#[derive(PartialEq, Properties)]
pub struct SavedProps {
    pub page: Page,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    id: String,
    label: String,
    saved_at: f64,
}

/// `None` until storage has answered.
pub struct Saved(Option<Result<Vec<Entry>, String>>);

pub enum Message {
    Listed(Result<Vec<Entry>, String>),
    Forget(String),
}

impl Component for Saved {
    type Message = Message;
    type Properties = SavedProps;

    fn create(context: &Context<Saved>) -> Saved {
        let link = context.link().clone();
        let listed = move |outcome: Result<_, String>| {
            let entries =
                outcome.and_then(|list| ruscope_bridge::read(&list).map_err(|error| error.to_string()));
            link.send_message(Message::Listed(entries));
        };
        host::when_settled(context.props().page.host.recent(), Box::new(listed));
        Saved(None)
    }

    fn update(&mut self, context: &Context<Saved>, message: Message) -> bool {
        let page = &context.props().page;
        match message {
            Message::Listed(entries) => self.0 = Some(entries),
            Message::Forget(id) => {
                let is_sure =
                    gloo::utils::window().confirm_with_message("Delete this work for good?") == Ok(true);
                if let (true, Some(Ok(entries))) = (is_sure, &mut self.0) {
                    entries.retain(|entry| entry.id != id);
                    page.watch(page.host.forget(&id));
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Saved>) -> Html {
        let page = &context.props().page;
        let row = |entry: &Entry| {
            let (id, forgotten, link) = (entry.id.clone(), entry.id.clone(), context.link().clone());
            let open = button(
                page,
                format!("{} ({})", entry.label, locale::moment(entry.saved_at)),
                "",
                move |page| opening::when_read(page, page.host.open(&id), Origin::Saved(id.clone())),
            );
            let forget = button(page, "Delete", "small", move |_| {
                link.send_message(Message::Forget(forgotten.clone()))
            });
            tag("div", "spread", vec![open, forget])
        };
        match &self.0 {
            None => hint("Looking…"),
            Some(Err(problem)) => hint(problem.clone()),
            Some(Ok(entries)) if entries.is_empty() => {
                hint("Nothing yet. Whatever you edit or import is kept here.")
            }
            Some(Ok(entries)) => group(vec![
                hint(
                    "Kept in this browser until you delete it. Opening an example, a file or a link never replaces it.",
                ),
                tag("div", "menu saved", entries.iter().map(row).collect()),
            ]),
        }
    }
}
