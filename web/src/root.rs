//! The component that holds the state, for the app and for each embed.

use std::rc::Rc;

use gloo::events::EventListener;

use ruscope_charts::Theme;
use wasm_bindgen::JsValue;
use web_sys::{Element, MediaQueryList};
use yew::prelude::*;

use crate::embed::{self, Framing};
use crate::host::{Host, today};
use crate::locale::Locale;
use crate::page::{self, Page, Shared};
use crate::saving::Saver;
use crate::state::{Action, Priced, State};
use crate::{app, examples};

#[derive(PartialEq, Properties)]
pub struct RootProps {
    host: Host,
    /// Present for an embed, which is told of each new report.
    on_report: Option<Callback<JsValue>>,
}

pub enum Message {
    Act(Action),
    Frame(Framing),
    Drop(JsValue),
    Print(bool),
    Redraw,
}

pub struct Root {
    state: State,
    page: Page,
    framing: Framing,
    /// Files dropped on the page, for the import dialog.
    dropped: Shared<Option<JsValue>>,
    darkness: Option<MediaQueryList>,
    saver: Saver,
    announced: Option<Shared<Priced>>,
    _listeners: Vec<EventListener>,
}

pub fn mount(element: Element, host: Host, on_report: Option<Callback<JsValue>>) -> AppHandle<Root> {
    yew::Renderer::with_root_and_props(element, RootProps { host, on_report }).render()
}

impl Component for Root {
    type Message = Message;
    type Properties = RootProps;

    fn create(context: &Context<Root>) -> Root {
        let darkness =
            gloo::utils::window().match_media("screen and (prefers-color-scheme: dark)").ok().flatten();
        let link = context.link().clone();
        let redraw = move |_: &Event| link.send_message(Message::Redraw);
        let mut listeners =
            Vec::from_iter(darkness.as_ref().map(|query| EventListener::new(query, "change", redraw)));
        for (name, is_printing) in [("beforeprint", true), ("afterprint", false)] {
            let link = context.link().clone();
            let print = move |_: &Event| link.send_message(Message::Print(is_printing));
            listeners.push(EventListener::new(&gloo::utils::window(), name, print));
        }
        if context.props().on_report.is_none() {
            listeners.extend(app::listen(context.link().callback(|message| message)));
        }
        let Ok(state) = State::new(examples::welcome(), today()) else {
            unreachable!("a test opens every example")
        };
        let framing = Framing::default();
        Root {
            page: page(context, &state, &framing, theme(&framing, darkness.as_ref()), false),
            state,
            framing,
            dropped: Shared::new(None),
            darkness,
            saver: Saver::default(),
            announced: None,
            _listeners: listeners,
        }
    }

    fn update(&mut self, context: &Context<Root>, message: Message) -> bool {
        let mut is_printing = self.page.is_printing;
        let is_opening = matches!(message, Message::Act(Action::Open(..) | Action::Revise(..)));
        match message {
            Message::Act(action) => self.state.apply(action),
            Message::Frame(framing) => self.framing = framing,
            Message::Drop(files) => self.dropped = Shared::new(Some(files)),
            Message::Print(has_begun) => is_printing = has_begun,
            Message::Redraw => {}
        }
        if self.state.dialog.is_none() {
            self.dropped = Shared::new(None);
        }
        let (theme, old) = (theme(&self.framing, self.darkness.as_ref()), &self.page);
        let is_same = Rc::ptr_eq(&old.shown, &self.state.shown)
            && (old.theme, old.is_readonly, old.is_printing)
                == (theme, self.framing.is_readonly, is_printing);
        if !is_same {
            self.page = page(context, &self.state, &self.framing, theme, is_printing);
        }
        // Yew may put `rendered` off after a long drawing, and the tab could be closed in between.
        if is_opening && !self.page.is_embed {
            self.saver.save(&self.page, self.state.is_untouched);
        }
        true
    }

    fn view(&self, _: &Context<Root>) -> Html {
        let page = &self.page;
        let theme = if page.theme == Theme::Dark { "dark" } else { "light" };
        let (frame, content) = match page.is_embed {
            true => ("embed", embed::view(page, &self.framing, self.state.notice.as_ref())),
            false => ("app", app::view(page, &self.state, &self.dropped)),
        };
        html! { <div class={["ruscope", frame, theme].join(" ")} lang="en">{content}</div> }
    }

    fn rendered(&mut self, context: &Context<Root>, _: bool) {
        let Some(on_report) = &context.props().on_report else {
            app::name_tab(&self.page);
            return self.saver.save(&self.page, self.state.is_untouched);
        };
        let priced = Some(Shared(self.page.shown.priced.clone()));
        if self.announced != priced && self.framing.is_ready() {
            on_report.emit(ruscope_bridge::write(self.page.report()));
        }
        self.announced = priced;
    }
}

fn theme(framing: &Framing, darkness: Option<&MediaQueryList>) -> Theme {
    let is_dark = darkness.is_some_and(MediaQueryList::matches);
    framing.theme.unwrap_or(if is_dark { Theme::Dark } else { Theme::Light })
}

fn page(context: &Context<Root>, state: &State, framing: &Framing, theme: Theme, is_printing: bool) -> Page {
    Shared::new(page::Context {
        shown: state.shown.clone(),
        pricer: state.pricer.clone(),
        dispatch: context.link().callback(Message::Act),
        locale: Locale::of(&state.shown),
        host: context.props().host.clone(),
        theme,
        is_embed: context.props().on_report.is_some(),
        is_readonly: framing.is_readonly,
        is_printing,
    })
}
