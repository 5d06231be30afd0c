//! A link to the scenario on the page, which the browser compresses in the background.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use ruscope::Scenario;
use ruscope::share::Disclosure;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::embed::attributes;
use crate::host;
use crate::page::Page;

/// At most about 80 KB of link, which every current browser opens.
const MOST_SAMPLES: usize = 20_000;
/// An embed waits for a pause in the typing.
const PAUSE_MS: u32 = 100;

/// What goes to someone else. The imported files' facts change no figure, and may be megabytes.
pub fn shared(scenario: &Scenario, disclosure: Disclosure) -> Scenario {
    Scenario { imports: None, ..scenario.disclosing(disclosure) }
}

pub enum Link {
    Pending,
    TooLarge,
    Ready {
        /// Without the `#`.
        fragment: String,
        scenario: JsValue,
        /// Whether the samples were cut down to one an hour.
        is_reduced: bool,
    },
}

#[derive(Properties)]
pub struct LinkedProps {
    pub page: Page,
    pub disclosure: Disclosure,
    pub content: fn(&Page, &Link) -> Html,
}

impl PartialEq for LinkedProps {
    fn eq(&self, other: &LinkedProps) -> bool {
        (&self.page, self.disclosure) == (&other.page, other.disclosure)
    }
}

pub enum Message {
    Encode,
    Encoded(u32, Link),
}

pub struct Linked {
    link: Link,
    /// Counts the scenarios asked for, so that a late link to an earlier one is dropped.
    request: u32,
    _pause: Timeout,
}

impl Linked {
    fn waiting(context: &Context<Linked>, request: u32) -> Linked {
        let (link, pause) =
            (context.link().clone(), if context.props().page.is_embed { PAUSE_MS } else { 0 });
        Linked {
            link: Link::Pending,
            request,
            _pause: Timeout::new(pause, move || link.send_message(Message::Encode)),
        }
    }

    fn encode(&mut self, context: &Context<Linked>) {
        let LinkedProps { page, disclosure, .. } = context.props();
        let is_reduced = page.scenario().sample_count() > MOST_SAMPLES;
        let whole = match is_reduced {
            true if page.scenario().hourly_sample_count() > MOST_SAMPLES => None,
            true => page.calculator().reduced_to_hours(),
            false => Some(page.scenario().clone()),
        };
        let Some(whole) = whole.filter(|whole| whole.sample_count() <= MOST_SAMPLES) else {
            self.link = Link::TooLarge;
            return;
        };
        let scenario = ruscope_bridge::write(&shared(&whole, *disclosure));
        let (link, request) = (context.link().clone(), self.request);
        let encoding =
            page.host.encode_link(&scenario, &page.options().view.name(), &attributes::to_js(page.options()));
        let done = move |outcome: Result<JsValue, String>| {
            let fragment = outcome.ok().and_then(|fragment| fragment.as_string());
            let ready =
                fragment.map_or(Link::TooLarge, |fragment| Link::Ready { fragment, scenario, is_reduced });
            link.send_message(Message::Encoded(request, ready));
        };
        host::when_settled(encoding, Box::new(done));
    }
}

impl Component for Linked {
    type Message = Message;
    type Properties = LinkedProps;

    fn create(context: &Context<Linked>) -> Linked {
        Linked::waiting(context, 0)
    }

    fn update(&mut self, context: &Context<Linked>, message: Message) -> bool {
        match message {
            Message::Encode => self.encode(context),
            Message::Encoded(request, link) if request == self.request => self.link = link,
            Message::Encoded(..) => {}
        }
        true
    }

    fn changed(&mut self, context: &Context<Linked>, old: &LinkedProps) -> bool {
        let new = context.props();
        let is_same = Rc::ptr_eq(&new.page.state.priced, &old.page.state.priced)
            && (new.disclosure, new.page.options().view) == (old.disclosure, old.page.options().view)
            && attributes::of(new.page.options()) == attributes::of(old.page.options());
        if !is_same {
            *self = Linked::waiting(context, self.request + 1);
        }
        true
    }

    fn view(&self, context: &Context<Linked>) -> Html {
        (context.props().content)(&context.props().page, &self.link)
    }
}
