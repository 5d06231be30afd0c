//! The sheets about all accounts together, and the trail between them and one container's views.

mod plan;
mod report;
mod reserve;
mod spending;

use ruscope::Estate;
use ruscope::advice::NextStepKind;
use ruscope::estate::{EstateNextStep, EstateTotals};
use yew::prelude::*;

use crate::document::Sheet;
use crate::locale::{self, capitalised};
use crate::page::Page;
use crate::state::{Action, Dialog, PricedEstate};
use crate::widgets::{button, group, hint, only_if, plain_button, refusal, reveal, tag, text};

pub fn view(page: &Page, sheet: Sheet) -> Html {
    let estate = match page.estate() {
        Ok(estate) => estate,
        Err(error) => {
            let headline =
                html! { <h2 class="headline" data-testid="headline"><strong>{"No total yet"}</strong></h2> };
            let parts = vec![headline, refusal(page, &error), spending::unpriced_accounts(page)];
            return tag("div", "sheets stack", parts);
        }
    };
    let content = match sheet {
        Sheet::Overview => Ok(spending::view(page, &estate)),
        Sheet::Plan => Ok(plan::view(page, &estate)),
        Sheet::Reserve => Ok(reserve::view(page, &estate)),
        Sheet::Report => estate.report(page.options()).map(|it| report::view(page, &it)),
    };
    let content = tag("div", "view", content.unwrap_or_else(|error| vec![refusal(page, &error)]));
    let tabs = Sheet::ALL.map(|it| (it.title(), it == sheet));
    let choose = page.dispatch.reform(|at: usize| {
        Action::Choose(String::new(), Box::new(move |it| it.sheet = Some(Sheet::ALL[at])))
    });
    let results = tag("div", "results card", vec![super::tabbed(&tabs, &choose, content)]);
    let class = if sheet == Sheet::Report { "sheets reporting" } else { "sheets" };
    tag("div", class, vec![headline(page, &estate), results])
}

/// The way back up from a container's views.
pub fn trail(page: &Page) -> Html {
    let document = page.document();
    only_if(document.has_overview() && document.sheet().is_none(), || {
        let up = button(page, "All accounts", "link", |page| show(page, Sheet::Overview));
        let account = account_name(page.scenario().account.name.as_deref(), document.others.before);
        let steps = vec![up, account.into(), page.resource_name(page.resource()).into()];
        let steps = tag("ol", "", steps.into_iter().map(|step| tag("li", "", vec![step])).collect());
        let alone = only_if(document.is_estate(), || {
            hint("The figures below are for this account alone, without any reservation that it shares.")
        });
        html! { <nav class="trail" aria-label="Where you are">{steps}{alone}</nav> }
    })
}

/// The total, and what it is for.
pub fn sentence(page: &Page, totals: &EstateTotals) -> (String, String) {
    let counted = |count: usize, noun: &str| {
        format!("{} {noun}{}", locale::number(count as f64, 0), if count == 1 { "" } else { "s" })
    };
    let containers = counted(totals.accounts.iter().map(|it| it.resources.len()).sum(), "container");
    let figure = totals.monthly.total.map_or("No price yet".into(), |total| {
        capitalised(page.locale.qualified(totals.certainty, &page.locale.rough_money(total))) + " a month"
    });
    (figure, format!(" for {containers} in {}", counted(totals.accounts.len(), "account")))
}

fn headline(page: &Page, estate: &PricedEstate) -> Html {
    let (totals, locale) = (&estate.totals, &page.locale);
    let (figure, rest) = sentence(page, totals);
    let range = totals.monthly_range.and_then(|range| locale.money_range(range));
    let range = range.map_or(Html::default(), |range| text("b", "", format!("The data allows {range} · ")));
    let fault = page.fault().map_or(Html::default(), |fault| {
        let discard = plain_button("Discard".into(), "link", page.act(|| Action::DiscardFaults));
        tag("p", "flag", vec![format!("Out of date. {fault} ").into(), discard])
    });
    let unpriced = totals.unpriced.iter().map(|it| text("li", "warning", locale.say(&it.text))).collect();
    let summary = vec![
        tag("p", "breakdown", vec![range, super::cost_parts(page, &totals.monthly).join(" · ").into()]),
        estate
            .plan(page.options())
            .map_or(Html::default(), |plan| next_step(page, plan.next_step.clone(), estate)),
        missing(page),
        only_if(!totals.unpriced.is_empty(), || tag("ul", "notes", unpriced)),
    ];
    group(vec![
        html! { <h2 class="headline" data-testid="headline" aria-live="polite" aria-atomic="true"><strong>{figure}</strong>{rest}</h2> },
        tag("div", "summary", summary),
        fault,
    ])
}

/// A total that lacks an account must say so wherever it is shown.
fn missing(page: &Page) -> Html {
    let names = &page.document().others.gaps.accounts;
    only_if(!names.is_empty(), || {
        text("p", "flag", format!("Left out of the import, and so of every figure: {}.", names.join(", ")))
    })
}

fn next_step(page: &Page, step: EstateNextStep, estate: &PricedEstate) -> Html {
    let account = estate.calculator.names().iter().position(|name| Some(name) == step.account.as_ref());
    let class = match step.kind {
        NextStepKind::Diagnose => "next-step caution",
        NextStepKind::Export => "next-step evidence",
        _ => "next-step",
    };
    button(page, page.locale.say_roughly(&step.text), class, move |page| {
        match (step.kind, account.zip(step.resource)) {
            (NextStepKind::Diagnose, Some((account, resource))) => {
                page.step_down(account, resource);
                page.choose(|it| it.view = crate::document::View::Partitions);
            }
            (NextStepKind::Export, _) => page.show(Some(Dialog::Import)),
            (NextStepKind::Reserve, _) => {
                // The step is about a year's reservation.
                page.choose(|it| it.years = 1);
                show(page, Sheet::Reserve);
            }
            _ => show(page, Sheet::Plan),
        }
    })
}

fn show(page: &Page, sheet: Sheet) {
    page.choose(move |it| it.sheet = Some(sheet));
    reveal(".results");
}

fn account_name(name: Option<&str>, at: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("account {}", at + 1), String::from)
}

/// A container's name, which leads to its views.
fn container(page: &Page, name: String, account: usize, resource: usize) -> Html {
    button(page, name, "link", move |page| page.step_down(account, resource))
}

fn remove_button(page: &Page, name: &str, at: usize) -> Html {
    let remove = move || {
        Action::EditEstate(String::new(), Box::new(move |it: &mut Estate| drop(it.accounts.remove(at))))
    };
    // The second click of a double click would remove the account that has taken this one's place.
    let onclick = page.dispatch.filter_reform(move |event: MouseEvent| (event.detail() < 2).then(remove));
    only_if(!page.document().others.accounts.is_empty(), || {
        html! { <button type="button" class="small" aria-label={format!("Remove {name}")} onclick={move |event| _ = onclick.emit(event)}>{"Remove"}</button> }
    })
}
