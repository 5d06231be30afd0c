//! Components that decide when their content is shown.

use std::rc::Rc;

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{icon, tag, text};
use crate::page::{Page, Shared};

type Content = Shared<dyn Fn(&Page) -> Html>;

/// A disclosure whose content is worked out only while it is open.
pub fn fold(page: &Page, summary: impl Into<Html>, content: impl Fn(&Page) -> Html + 'static) -> Html {
    fold_open(page, summary.into(), false, Rc::new(content))
}

pub fn fold_open(page: &Page, summary: Html, starts_open: bool, content: Rc<dyn Fn(&Page) -> Html>) -> Html {
    let content: Content = Shared(content);
    html! { <Fold page={page.clone()} {summary} {starts_open} {content} /> }
}

#[derive(PartialEq, Properties)]
struct FoldProps {
    page: Page,
    summary: Html,
    starts_open: bool,
    content: Content,
}

struct Fold {
    is_open: bool,
}

impl Component for Fold {
    type Message = ();
    type Properties = FoldProps;

    fn create(context: &Context<Fold>) -> Fold {
        Fold { is_open: context.props().starts_open }
    }

    fn update(&mut self, _: &Context<Fold>, (): ()) -> bool {
        self.is_open = !self.is_open;
        true
    }

    fn changed(&mut self, context: &Context<Fold>, old: &FoldProps) -> bool {
        self.is_open |= context.props().starts_open && !old.starts_open;
        true
    }

    fn view(&self, context: &Context<Fold>) -> Html {
        let FoldProps { page, summary, content, .. } = context.props();
        disclosure(summary.clone(), self.is_open.then(|| content(page)), context.link().callback(|()| ()))
    }
}

/// Open if there is `content`. For a caller that keeps that choice itself.
pub fn disclosure(summary: Html, content: Option<Html>, on_toggle: Callback<()>) -> Html {
    let onclick = on_toggle.reform(|event: MouseEvent| event.prevent_default());
    html! {
        <details open={content.is_some()}>
            <summary {onclick}>{summary}</summary>
            if let Some(content) = content {
                {tag("div", "folded", vec![content])}
            }
        </details>
    }
}

/// Shows `content` or, while an option is wrong and there is none, says so.
pub fn unless_wrong(content: Option<Html>) -> Html {
    let flag = || text("p", "flag", "There is no result until the value marked is put right.");
    tag("div", "stack", vec![content.unwrap_or_else(flag)])
}

/// Shows `content` or, while there is none, the last there was.
pub fn held(content: Option<Html>) -> Html {
    html! { <Held {content} /> }
}

#[derive(Properties)]
struct HeldProps {
    content: Option<Html>,
}

/// Comparing two trees would cost as much as drawing one.
impl PartialEq for HeldProps {
    fn eq(&self, _: &HeldProps) -> bool {
        false
    }
}

struct Held;

impl Component for Held {
    type Message = ();
    type Properties = HeldProps;

    fn create(_: &Context<Held>) -> Held {
        Held
    }

    fn changed(&mut self, context: &Context<Held>, _: &HeldProps) -> bool {
        context.props().content.is_some()
    }

    fn view(&self, context: &Context<Held>) -> Html {
        context.props().content.clone().unwrap_or_default()
    }
}

#[derive(PartialEq, Properties)]
pub struct ModalProps {
    pub title: &'static str,
    pub children: Html,
    pub notice: Html,
    pub on_close: Callback<()>,
}

/// The browser's own modal dialog, which holds the focus and closes on Escape.
pub struct Modal(NodeRef);

impl Component for Modal {
    type Message = ();
    type Properties = ModalProps;

    fn create(_: &Context<Modal>) -> Modal {
        Modal(NodeRef::default())
    }

    fn update(&mut self, context: &Context<Modal>, (): ()) -> bool {
        context.props().on_close.emit(());
        false
    }

    fn view(&self, context: &Context<Modal>) -> Html {
        let ModalProps { title, children, notice, .. } = context.props();
        let (onclose, onclick) = (context.link().callback(|_| ()), context.link().callback(|_| ()));
        html! {
            <dialog ref={&self.0} aria-label={*title} {onclose}>
                <div class="title">
                    {text("h2", "", *title)}
                    <button type="button" class="icon" aria-label="Close" {onclick}>{icon("m3 3 10 10m0-10L3 13")}</button>
                </div>
                {tag("div", "stack", vec![children.clone()])}
                {notice.clone()}
            </dialog>
        }
    }

    fn rendered(&mut self, _: &Context<Modal>, is_first: bool) {
        if let Some(dialog) = self.0.cast::<HtmlDialogElement>().filter(|_| is_first) {
            let _ = dialog.show_modal();
        }
    }

    /// Closing gives the focus back to where it was.
    fn destroy(&mut self, _: &Context<Modal>) {
        if let Some(dialog) = self.0.cast::<HtmlDialogElement>() {
            dialog.close();
        }
    }
}
