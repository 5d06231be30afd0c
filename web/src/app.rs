//! The full app: its entry from JavaScript, and the frame around the views.

use gloo::events::{EventListener, EventListenerOptions};

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::dialogs;
use crate::document::{Options, format};
use crate::embed::attributes;
use crate::host::{self, Host};
use crate::page::{Page, Shared};
use crate::root::{self, Message, Root};
use crate::state::{Action, Dialog, Notice, Origin, State};
use crate::views;
use crate::widgets::{badge, group, notice, only_if, tag};
use crate::{assumptions, form, headline, questions};

#[wasm_bindgen]
pub struct App(AppHandle<Root>);

#[wasm_bindgen(js_name = mountApp)]
pub fn mount_app(element: Element, host: Host, opening: &JsValue) -> App {
    let app = App(root::mount(element, host, None));
    app.open(opening);
    app
}

#[wasm_bindgen]
impl App {
    /// Shows a link's `document`, or a stored one with its `slot`, or else a `message` that says why there is none.
    pub fn open(&self, opening: &JsValue) {
        if let Some(message) = host::get(opening, "message").as_string() {
            return self.0.send_message(Message::Act(Action::Notify(Some(Notice::problem(&message)))));
        }
        let value = host::get(opening, "document");
        if value.is_undefined() {
            return;
        }
        let origin = ruscope_bridge::read(&host::get(opening, "slot")).map_or(Origin::Link, Origin::Restored);
        let action = match format::read(&value, Options::default()) {
            Ok(mut document) => {
                // A version 1 link has its choices as an embed's attributes.
                document.options = attributes::choices(&host::get(opening, "attributes"), &document);
                Action::Open(document.into(), origin)
            }
            Err(error) => Action::Notify(Some(Notice::not_opened(&error))),
        };
        self.0.send_message(Message::Act(action));
    }

    pub fn notify(&self, text: &str) {
        self.0.send_message(Message::Act(Action::Notify(Some(Notice::news(text)))));
    }
}

/// Undo and redo by keyboard, and files dropped anywhere.
pub fn listen(send: Callback<Message>) -> [EventListener; 3] {
    let on = |name: &'static str, handle: fn(&Event, &Callback<Message>)| {
        let (send, options) = (send.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&gloo::utils::document(), name, options, move |event| {
            handle(event, &send)
        })
    };
    [on("keydown", shortcut), on("dragover", |event, _| event.prevent_default()), on("drop", drop_files)]
}

fn shortcut(event: &Event, send: &Callback<Message>) {
    let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
    let own_undo = "input[type=text], textarea, dialog *";
    let has_own_undo =
        event.target_dyn_into::<Element>().is_some_and(|target| target.matches(own_undo) == Ok(true));
    if has_own_undo || !(event.ctrl_key() || event.meta_key()) {
        return;
    }
    match event.key().as_str() {
        "z" | "Z" if !event.shift_key() => send.emit(Message::Act(Action::Undo)),
        "z" | "Z" | "y" => send.emit(Message::Act(Action::Redo)),
        _ => return,
    }
    event.prevent_default();
}

fn drop_files(event: &Event, send: &Callback<Message>) {
    let files = event.unchecked_ref::<DragEvent>().data_transfer().and_then(|transfer| transfer.files());
    let Some(files) = files.filter(|files| files.length() > 0) else { return };
    event.prevent_default();
    send.emit(Message::Act(Action::Show(Some(Dialog::Import))));
    send.emit(Message::Drop(js_sys::Array::from(&files).into()));
}

/// The title tells tabs apart, and heads each printed sheet.
pub fn name_tab(page: &Page) {
    let title = match page.shown.work.is_own() {
        true => page.document().title() + " · RU Scope",
        false => "RU Scope: Azure Cosmos DB throughput calculator".into(),
    };
    let document = gloo::utils::document();
    if document.title() != title {
        document.set_title(&title);
    }
}

pub fn view(page: &Page, state: &State, dropped: &Shared<Option<JsValue>>) -> Html {
    let sheet = page.document().sheet();
    html! {
        <>
            {header(page, state)}
            {only_if(sheet.is_none(), || questions::view(page))}
            {views::estate::trail(page)}
            <main>{sheet.map_or_else(|| calculator(page), |sheet| views::estate::view(page, sheet))}</main>
            {footer(page)}
            // A dialog shows the notice itself, since all behind it is inert.
            {only_if(state.dialog.is_none(), || notice(page, state.notice.as_ref()))}
            {dialogs::view(page, state, dropped)}
        </>
    }
}

/// One account's inputs, and the views of one of its containers.
fn calculator(page: &Page) -> Html {
    let results = tag("div", "results card", vec![views::tabs(page)]);
    group(vec![headline::view(page), form::sidebar(page), results, assumptions::view(page)])
}

fn header(page: &Page, state: &State) -> Html {
    let opens = |label, class, dialog| dialogs::opener(page, label, class, dialog);
    let rename = page.dispatch.reform(|event: InputEvent| {
        Action::Rename(event.target_unchecked_into::<HtmlInputElement>().value())
    });
    let (name, default_name) = (page.document().name.clone(), page.document().default_title());
    // A button that is disabled outright would drop the focus.
    let history = |label: &'static str, icon: &'static str, is_possible: bool, action: fn() -> Action| {
        html! {
            <button type="button" class="icon" aria-label={label} title={label} aria-disabled={(!is_possible).then_some("true")} onclick={page.act(action)}>
                {crate::widgets::icon(icon)}
            </button>
        }
    };
    html! {
        <header>
            <h1>{crate::widgets::icon("M1 13h3V8h4V3h4v7h3")}{"RU Scope"}</h1>
            <p>{"Azure Cosmos DB throughput calculator"}</p>
            <div class="work">
                {only_if(!page.shown.work.is_own(), || badge("badge plain", "Example"))}
                <input type="text" aria-label="Name of this work" maxlength="120" value={name} placeholder={default_name} oninput={rename} />
                {opens("Saved work", "", Dialog::Saved)}
            </div>
            <b class="printed">{page.document().title()}</b>
            <div class="history">
                {history("Undo", "M6 3 2.5 6.5 6 10M3 6.5h7a3.5 3.5 0 0 1 0 7H8", state.can_undo(), || Action::Undo)}
                {history("Redo", "m10 3 3.5 3.5L10 10m3-3.5H6a3.5 3.5 0 0 0 0 7h2", state.can_redo(), || Action::Redo)}
            </div>
            <div class="actions">
                {opens("Examples", "", Dialog::Examples)}
                {opens("Import usage", "primary", Dialog::Import)}
                {opens("Share", "", Dialog::Share)}
                {opens("Export", "", Dialog::Export)}
            </div>
        </header>
    }
}

fn footer(page: &Page) -> Html {
    let shown = page.clone();
    // The browser's own download fails without a word.
    let onclick = move |event: MouseEvent| {
        event.prevent_default();
        shown.watch(shown.host.download_offline());
    };
    html! {
        <footer>
            <p>
                {page.price_date()}
                {" Everything runs in your browser and nothing is uploaded. RU Scope is not a Microsoft product."}
            </p>
            if !page.host.is_offline() {
                <p class="links">
                    <a href="guide.html">{"How autoscale is billed"}</a>
                    <a href="ruscope.html" download="ruscope.html" {onclick}>{"Download for offline use"}</a>
                </p>
            }
        </footer>
    }
}
