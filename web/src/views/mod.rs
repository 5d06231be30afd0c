//! The six views of a priced scenario, and the tabs that choose among them.

mod bill;
mod bulk_load;
mod change;
mod compare;
pub mod estate;
mod fleet;
mod partitions;
mod past;
mod reserve;
mod storage;

use ruscope::Money;
use ruscope::billing::Cost;
use ruscope_charts::Chart;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::document::View;
use crate::form::Form;
use crate::form::account::region_picker;
use crate::page::Page;
use crate::state::Action;
use crate::widgets::{group, only_if, tag, text};

pub fn tabs(page: &Page) -> Html {
    let choose = page
        .dispatch
        .reform(|at: usize| Action::Choose(String::new(), Box::new(move |it| it.view = View::ALL[at])));
    tabbed(&View::ALL.map(|view| (view.title(), view == page.options().view)), &choose, content(page))
}

/// Each tab has its title, and whether it is the chosen one.
fn tabbed(tabs: &[(&'static str, bool)], on_choose: &Callback<usize>, content: Html) -> Html {
    let tab = |(at, &(title, is_chosen)): (usize, &(&'static str, bool))| {
        let (selected, tabindex) = if is_chosen { ("true", "0") } else { ("false", "-1") };
        html! { <button type="button" role="tab" aria-selected={selected} {tabindex} onclick={on_choose.reform(move |_| at)}>{title}</button> }
    };
    let chosen = tabs.iter().find(|tab| tab.1).map(|tab| tab.0);
    html! {
        <>
            <div role="tablist" aria-label="Views" onkeydown={move_among_tabs}>{group(tabs.iter().enumerate().map(tab).collect())}</div>
            <div role="tabpanel" aria-label={chosen}>{content}</div>
        </>
    }
}

/// What a month's total is made of.
pub fn cost_parts(page: &Page, cost: &Cost) -> Vec<String> {
    let throughput = cost.throughput.map(|sum| ("Throughput", sum));
    let others = [("reservation", cost.reservation), ("storage", cost.storage), ("backup", cost.backup)];
    let sums = throughput.into_iter().chain(others.into_iter().filter(|(_, sum)| *sum != Money(0)));
    sums.map(|(name, sum)| format!("{name} {}", page.locale.rough_money(sum))).collect()
}

fn move_among_tabs(event: KeyboardEvent) {
    let neighbour = || {
        let tab = event.target_dyn_into::<Element>()?;
        let (first, last) =
            tab.parent_element().map(|list| (list.first_element_child(), list.last_element_child()))?;
        match event.key().as_str() {
            "ArrowRight" => tab.next_element_sibling().or(first),
            "ArrowLeft" => tab.previous_element_sibling().or(last),
            "Home" => first,
            "End" => last,
            _ => None,
        }
    };
    if let Some(tab) = neighbour().map(JsCast::unchecked_into::<HtmlElement>) {
        event.prevent_default();
        let _ = tab.focus();
        tab.click();
    }
}

/// The chosen view. An embed gets its answer and main chart only.
pub fn content(page: &Page) -> Html {
    html! { <Content page={page.clone()} /> }
}

/// A view is not drawn again for a dialog, a notice or a save, which leave the page as it is.
#[derive(PartialEq, Properties)]
struct ContentProps {
    page: Page,
}

struct Content;

impl Component for Content {
    type Message = ();
    type Properties = ContentProps;

    fn create(_: &Context<Content>) -> Content {
        Content
    }

    fn view(&self, context: &Context<Content>) -> Html {
        chosen_view(&context.props().page)
    }
}

fn chosen_view(page: &Page) -> Html {
    let view = page.options().view;
    let parts = match view {
        View::Bill => bill::view(page),
        View::Compare => compare::view(page),
        View::Reserve => reserve::view(page),
        View::Storage => storage::view(page),
        View::Partitions => partitions::view(page),
        View::Change => change::view(page),
    };
    let class = if page.shown.is_stale() { "view stale" } else { "view" };
    html! { <div key={view.title()} {class}>{group(parts)}</div> }
}

fn clock_choice(page: &Page) -> Html {
    only_if(page.has_dates(), || {
        let clocks = &[(false, "UTC"), (true, "Local")];
        Form::of_options(page, None).segments(
            "Times in",
            clocks,
            page.options().local_time,
            |it, is_local| {
                it.local_time = is_local;
            },
        )
    })
}

/// The inputs that belong to a view, in a row. A read-only embed has none.
fn controls(page: &Page, inputs: Vec<Html>) -> Html {
    only_if(!page.is_readonly, || tag("div", "controls", inputs))
}

/// What only the full app shows.
fn in_app(page: &Page, parts: impl FnOnce() -> Vec<Html>) -> Html {
    only_if(!page.is_embed, || group(parts()))
}

/// A view's answer in a sentence.
fn answer(words: impl Into<AttrValue>) -> Html {
    text("p", "answer", words)
}

/// A line of a list of sums.
fn item(label: String, detail: String, sum: String) -> Html {
    tag("span", "item", vec![text("span", "", label), text("span", "hint", detail), text("b", "", sum)])
}

fn charts(figures: Vec<Html>) -> Html {
    tag("div", "charts", figures)
}

/// The chosen resource's name and a colon, where there are several.
fn whose(page: &Page) -> String {
    if page.report().resources.len() > 1 { page.resource_name(page.resource()) + ": " } else { String::new() }
}

/// A chart about the chosen resource, which its title names.
fn own_figure(page: &Page, chart: Chart) -> Html {
    crate::widgets::figure(page, Chart { title: whose(page) + &chart.title, ..chart })
}

/// The first `shown` of `count` rows, with the rest folded away except in print.
fn abridged(
    page: &Page,
    count: usize,
    shown: usize,
    rows: impl Fn(&Page, std::ops::Range<usize>) -> Html + 'static,
) -> Html {
    let shown = if count <= shown + 2 || page.is_printing { count } else { shown };
    let first = rows(page, 0..shown);
    let rest = only_if(count > shown, || {
        let summary = format!("Show the other {}", page.locale.number((count - shown) as f64, 0));
        crate::widgets::fold(page, summary, move |page| rows(page, shown..count))
    });
    group(vec![first, rest])
}
