//! A link to the document on the page, which the browser compresses in the background.

use gloo::timers::callback::Timeout;

use ruscope::share::Disclosure;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::document::format;
use crate::host;
use crate::page::Page;

/// A link holds every sample or is not made. One that is passed on must survive being copied.
const SHARED: Limit = Limit { samples: 100_000, characters: 80_000 };
/// An embed's link goes straight to the browser, of which Firefox takes the least.
const FOLLOWED: Limit = Limit { samples: 500_000, characters: 1_000_000 };
/// An embed waits for a pause in the typing.
const PAUSE_MS: u32 = 100;

struct Limit {
    samples: usize,
    characters: usize,
}

pub enum Link {
    Pending,
    /// With what a file in its place may reveal.
    TooLarge(Disclosure),
    Ready {
        /// Without the `#`.
        fragment: String,
        document: JsValue,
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
        let (page, disclosure) = (&context.props().page, context.props().disclosure);
        let limit = if page.is_embed { FOLLOWED } else { SHARED };
        if page.document().accounts().map(ruscope::Scenario::sample_count).sum::<usize>() > limit.samples {
            self.link = Link::TooLarge(disclosure);
            return;
        }
        let document = format::write(&page.document().shared(disclosure));
        let (link, request, encoding) =
            (context.link().clone(), self.request, page.host.encode_link(&document));
        let done = move |outcome: Result<JsValue, String>| {
            let fragment =
                outcome.ok().and_then(|it| it.as_string()).filter(|it| it.len() <= limit.characters);
            let ready =
                fragment.map_or(Link::TooLarge(disclosure), |fragment| Link::Ready { fragment, document });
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
        if new.disclosure != old.disclosure || new.page.document() != old.page.document() {
            *self = Linked::waiting(context, self.request + 1);
        }
        true
    }

    fn view(&self, context: &Context<Linked>) -> Html {
        (context.props().content)(&context.props().page, &self.link)
    }
}
