//! `<ru-scope>`: one view, with only that view's inputs.

pub mod attributes;

use js_sys::Function;
use ruscope::share::Disclosure;
use ruscope_charts::Theme;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::document::View;
use crate::form::{account, resource, workload};
use crate::host::Host;
use crate::link::{Link, Linked};
use crate::page::Page;
use crate::root::{self, Message, Root};
use crate::state::{Action, Notice, Origin};
use crate::views;
use crate::widgets::{button, group, only_if, tag, text};
use crate::{export, headline};

/// How the host page has asked for the embed to be shown.
#[derive(Clone, Default)]
pub struct Framing {
    /// The reader's own if `None`.
    pub theme: Option<Theme>,
    pub is_readonly: bool,
    /// `None` until the attributes have been read. The error says what is wrong with them.
    outcome: Option<Result<(), String>>,
}

impl Framing {
    pub fn is_ready(&self) -> bool {
        self.outcome == Some(Ok(()))
    }
}

#[wasm_bindgen]
pub struct Embed(AppHandle<Root>);

#[wasm_bindgen]
impl Embed {
    #[wasm_bindgen(constructor)]
    pub fn new(element: Element, host: Host, on_report: Function) -> Embed {
        let on_report = Callback::from(move |report| _ = on_report.call1(&JsValue::NULL, &report));
        Embed(root::mount(element, host, Some(on_report)))
    }

    /// `scenario` is the element's property, if it has been set.
    pub fn update(&self, attributes: &JsValue, scenario: &JsValue) {
        let mut framing = Framing::default();
        let mut messages = Vec::new();
        let outcome = attributes::read(attributes, scenario, &mut framing)
            .map(|document| messages.push(Message::Act(Action::Open(document.into(), Origin::Link))));
        messages.push(Message::Frame(Framing { outcome: Some(outcome), ..framing }));
        self.0.send_message_batch(messages);
    }

    pub fn destroy(self) {
        self.0.destroy();
    }
}

pub fn view(page: &Page, framing: &Framing, notice: Option<&Notice>) -> Html {
    let problem = match &framing.outcome {
        None => return Html::default(),
        Some(Err(problem)) => Some(problem),
        Some(Ok(())) => notice.filter(|notice| notice.is_problem).map(|notice| &notice.text),
    };
    if let Some(problem) = problem {
        return html! { <p class="refusal" role="alert"><b>{"RU Scope: "}</b>{problem}</p> };
    }
    // The host page already holds the whole scenario.
    let disclosure = Disclosure::ALL;
    let link =
        html! { <Linked page={page.clone()} {disclosure} content={to_app as fn(&Page, &Link) -> Html} /> };
    group(vec![
        headline::view(page),
        only_if(!page.is_readonly, || tag("div", "controls", inputs(page))),
        views::content(page),
        tag("div", "spread foot", vec![text("span", "hint", page.price_date()), link]),
    ])
}

fn inputs(page: &Page) -> Vec<Html> {
    let (form, chosen) = resource::chosen(page);
    let load = || only_if(chosen.pattern().is_some(), || workload::main(&form, chosen));
    let (setting, storage) = (|| resource::setting(&form, chosen), || resource::storage(&form, chosen));
    let mut inputs = match page.options().view {
        View::Bill => {
            let ttl = only_if(chosen.ttl_rus > 0.0, || workload::ttl(&form, chosen));
            vec![load(), setting(), ttl, account::multi_write(page)]
        }
        View::Compare | View::Reserve => vec![load(), setting()],
        View::Storage => vec![setting(), storage(), resource::growth(&form, chosen)],
        View::Partitions => {
            vec![load(), setting(), storage(), workload::with_pattern(&form, chosen, workload::hot)]
        }
        View::Change => vec![
            setting(),
            storage(),
            resource::highest_ever(&form, chosen),
            resource::partitions(&form, chosen),
        ],
    };
    inputs.insert(0, resource::picker(page));
    inputs
}

fn to_app(page: &Page, link: &Link) -> Html {
    let href = match link {
        Link::Ready { fragment, .. } => format!("{}#{fragment}", page.host.site_url()),
        // Without the document, it would open something other than what is shown.
        Link::Pending => return html! { <a role="link" aria-disabled="true">{"Open in RU Scope"}</a> },
        Link::TooLarge(_) => {
            return group(vec![
                button(page, "Too large for a link: save as a file", "small", |page| {
                    export::document(page, page.document())
                }),
                html! { <a href={page.host.site_url()} target="_blank" rel="noreferrer">{"Drop the file on RU Scope"}</a> },
            ]);
        }
    };
    html! { <a {href} target="_blank" rel="noreferrer">{"Open in RU Scope"}</a> }
}
