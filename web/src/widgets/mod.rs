//! The pieces that forms, views and dialogs are made of.

mod attention;
mod containers;
mod entry;
mod field;
mod figure;
mod gesture;
mod select;

use std::rc::Rc;

pub use attention::{focus, reveal};
pub use containers::{Modal, disclosure, fold, fold_open, held, unless_wrong};
pub use entry::{Entry, Kind};
pub use field::{Field, FieldProps, OnEntry};
pub use figure::{FigureProps, figure};

use ruscope::advice::{Shell, Step};
use ruscope::billing::{Note, Severity};
use ruscope::{Error, Reason, Rule};
pub use select::{check, segments, select};

use yew::prelude::*;

use crate::page::Page;
use crate::state::{Action, Notice};

pub fn button(
    page: &Page,
    label: impl Into<AttrValue>,
    class: &'static str,
    click: impl Fn(&Page) + 'static,
) -> Html {
    fn build(page: &Page, label: AttrValue, class: &'static str, click: Rc<dyn Fn(&Page)>) -> Html {
        let page = page.clone();
        plain_button(label, class, Callback::from(move |_| click(&page)))
    }
    build(page, label.into(), class, Rc::new(click))
}

pub fn plain_button(label: AttrValue, class: &'static str, onclick: Callback<MouseEvent>) -> Html {
    // A double click would act twice, or on whatever has taken the button's place. A link may be a toggle.
    let onclick = onclick
        .filter_reform(move |event: MouseEvent| (event.detail() < 2 || class == "link").then_some(event));
    html! { <button type="button" {class} onclick={move |event| _ = onclick.emit(event)}>{label}</button> }
}

/// A line drawing on a 16 by 16 grid.
pub fn icon(path: &'static str) -> Html {
    html! { <svg class="glyph" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

/// Any element with a class and children, which takes far less code than a use of `html!`.
pub fn tag(name: &'static str, class: &'static str, children: Vec<Html>) -> Html {
    let mut element = yew::virtual_dom::VTag::new(name);
    if !class.is_empty() {
        element.add_attribute("class", class);
    }
    element.add_children(children);
    element.into()
}

pub fn text(name: &'static str, class: &'static str, text: impl Into<AttrValue>) -> Html {
    tag(name, class, vec![Html::from(text.into())])
}

pub fn group(children: Vec<Html>) -> Html {
    children.into_iter().collect()
}

/// Keeps a place among its siblings, so that they keep their state when it comes and goes.
pub fn only_if(is_shown: bool, content: impl FnOnce() -> Html) -> Html {
    if is_shown { content() } else { Html::default() }
}

pub fn section(title: &'static str, children: Vec<Html>) -> Html {
    tag("section", "", vec![text("h3", "", title), group(children)])
}

pub fn hint(words: impl Into<AttrValue>) -> Html {
    text("p", "hint", words)
}

/// `class` is `badge`, with any colour.
pub fn badge(class: &'static str, words: &'static str) -> Html {
    group(vec![text("span", class, words), " ".into()])
}

/// An error that belongs to no one field.
pub fn refusal(page: &Page, error: &Error) -> Html {
    text("p", "refusal", page.locale.sentence(&error.message))
}

/// A figure with its name above it and its meaning below.
pub fn stat(label: &'static str, figure: String, meaning: impl Into<AttrValue>) -> Html {
    tag("div", "stat", vec![text("dt", "", label), text("dd", "figure", figure), text("dd", "hint", meaning)])
}

pub fn stats(stats: Vec<Html>) -> Html {
    tag("dl", "stats", stats)
}

/// The first cell of each row is its heading.
pub fn table(label: &str, headings: Vec<Html>, rows: Vec<Vec<Html>>) -> Html {
    let row = |cells: Vec<Html>| {
        let cell = |(at, content): (usize, Html)| match at {
            0 => html! { <th scope="row">{content}</th> },
            _ => tag("td", "", vec![content]),
        };
        tag("tr", "", cells.into_iter().enumerate().map(cell).collect())
    };
    let headings = tag("tr", "", headings.into_iter().map(|heading| tag("th", "", vec![heading])).collect());
    let parts = vec![tag("thead", "", vec![headings]), tag("tbody", "", rows.into_iter().map(row).collect())];
    scroller("table", label, tag("table", "", parts))
}

pub fn cells<Text: Into<Html>>(texts: impl IntoIterator<Item = Text>) -> Vec<Html> {
    texts.into_iter().map(Into::into).collect()
}

/// What may scroll must be reachable by keyboard.
fn scroller(class: &'static str, label: &str, content: Html) -> Html {
    html! { <div {class} role="group" aria-label={label.to_owned()} tabindex="0">{content}</div> }
}

pub fn source(rule: Rule) -> Html {
    let Some(url) = rule.url() else { return text("span", "source own", "(RU Scope's own judgement)") };
    let title = format!("Source: {} (Microsoft, {})", rule.title(), rule.source_date());
    html! { <a class="source" href={url} target="_blank" rel="noreferrer" aria-label={title.clone()} {title}>{"source"}</a> }
}

pub fn reason(page: &Page, reason: &Reason) -> Html {
    group(vec![(page.locale.say(&reason.text) + " ").into(), source(reason.rule)])
}

/// The arithmetic behind a figure, each step with its source, and then what was assumed.
pub fn working(page: &Page, reasons: &[Reason]) -> Html {
    let mut assumed: Vec<&'static str> = Vec::new();
    for assumption in reasons.iter().filter_map(|step| step.rule.assumption()) {
        if !assumed.contains(&assumption) {
            assumed.push(assumption);
        }
    }
    let steps = reasons.iter().map(|step| tag("li", "", vec![reason(page, step)])).collect();
    let assumptions = only_if(!assumed.is_empty(), || {
        tag(
            "li",
            "hint",
            vec![fold(page, "What is assumed", move |_| assumed.iter().copied().map(hint).collect())],
        )
    });
    tag("ul", "working", vec![steps, assumptions])
}

pub fn folded_working(page: &Page, reasons: Vec<Reason>) -> Html {
    fold(page, "Show the working", move |page| working(page, &reasons))
}

/// Where there are several resources, each note says which it is about.
pub fn notes(page: &Page, notes: &mut dyn Iterator<Item = &Note>) -> Html {
    let item = |note: &Note| {
        let about = note.resource.filter(|_| page.report().resources.len() > 1);
        let name = about.map_or(Html::default(), |at| text("b", "", page.resource_name(at) + ": "));
        tag(
            "li",
            if note.severity == Severity::Warning { "warning" } else { "" },
            vec![name, reason(page, &note.reason)],
        )
    };
    let items: Vec<Html> = notes.map(item).collect();
    only_if(!items.is_empty(), || tag("ul", "notes", items))
}

/// Text to take elsewhere.
pub fn code(page: &Page, label: &str, content: String) -> Html {
    // A browser would break a line between an option's hyphens.
    let piece = |(at, piece): (usize, &str)| match at {
        0 => piece.to_owned().into(),
        _ => {
            let (name, rest) = piece.split_at(piece.find([' ', '=', '\n']).unwrap_or(piece.len()));
            group(vec![" ".into(), text("span", "", ["--", name].concat()), rest.to_owned().into()])
        }
    };
    let block =
        scroller("lines", label, tag("pre", "", content.split(" --").enumerate().map(piece).collect()));
    let copy = only_if(!page.is_embed, || {
        button(page, "Copy", "small copy", move |page| {
            page.notify(Notice::news("Copied."));
            page.watch(page.host.copy(&content));
        })
    });
    tag("div", "code", vec![block, copy])
}

pub fn shell_choice(page: &Page, label: &'static str) -> Html {
    let shells = [Shell::Bash, Shell::PowerShell];
    let chosen = shells.iter().position(|shell| *shell == page.options().shell);
    let choose = page
        .dispatch
        .reform(move |at: usize| Action::Choose(String::new(), Box::new(move |it| it.shell = shells[at])));
    segments(label, vec!["Bash".into(), "PowerShell".into()], chosen, choose)
}

/// What to do in Azure, with the commands for the chosen shell.
pub fn steps(page: &Page, steps: &[Step]) -> Html {
    let item = |step: &Step| {
        let command = step.command.as_ref().map_or(Html::default(), |command| {
            let text = if page.options().shell == Shell::Bash { &command.az } else { &command.powershell };
            code(page, "Command", text.clone())
        });
        tag("li", "", vec![tag("p", "", vec![reason(page, &step.reason)]), command])
    };
    let has_commands = steps.iter().any(|step| step.command.is_some());
    group(vec![
        only_if(has_commands, || shell_choice(page, "Commands for")),
        tag("ol", "steps", steps.iter().map(item).collect()),
    ])
}

/// The message at the foot of the window. The regions are always there, so that what enters them is announced.
pub fn notice(page: &Page, notice: Option<&Notice>) -> Html {
    let message = |is_problem: bool| {
        let notice = notice.filter(|notice| notice.is_problem == is_problem);
        notice.map_or(Html::default(), |notice| {
            let dismiss = plain_button("Dismiss".into(), "small", page.act(|| Action::Notify(None)));
            tag(
                "div",
                if is_problem { "notice problem" } else { "notice" },
                vec![text("p", "", notice.text.clone()), dismiss],
            )
        })
    };
    html! {
        <div class="notices"><div role="alert">{message(true)}</div><div role="status">{message(false)}</div></div>
    }
}

/// An id that no other element has.
pub fn new_id() -> AttrValue {
    thread_local!(static COUNT: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    format!("ruscope-{}", COUNT.replace(COUNT.get() + 1)).into()
}
