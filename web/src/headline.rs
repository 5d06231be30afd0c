//! The answer in one sentence, what it is made of, and the best next step.

use ruscope::advice::{NextStep, NextStepKind};
use ruscope::billing::{Note, Severity};
use ruscope::reserve::Settings;

use ruscope::{Certainty, Mode, Money};
use yew::prelude::*;

use crate::document::{Options, View};
use crate::locale::capitalised;
use crate::page::Page;
use crate::state::{Action, Dialog};
use crate::views;
use crate::widgets::{button, group, held, notes, only_if, plain_button, tag, text};

/// The rest are in the Bill view.
const WARNINGS_SHOWN: usize = 2;

pub fn view(page: &Page) -> Html {
    let ((figure, rest), is_stale) = (parts(page), page.shown.is_stale());
    // Lines that came and went during a drag would move the chart under the pointer.
    let advice = (!page.shown.is_dragging).then(|| advice(page));
    let class = if is_stale { "headline stale" } else { "headline" };
    let headline = html! { <h2 {class} data-testid="headline" aria-live="polite" aria-atomic="true"><strong>{figure}</strong>{rest}</h2> };
    // The fault lies over the breakdown, so that the field being typed in stays where it is.
    let breakdown = tag("p", "breakdown", vec![range(page), breakdown(page).into()]);
    let basis = tag("div", "basis", vec![only_if(is_stale, || staleness(page)), breakdown]);
    group(vec![
        headline,
        tag("div", if is_stale { "summary stale" } else { "summary" }, vec![basis, held(advice)]),
    ])
}

pub fn sentence(page: &Page) -> String {
    let estate = page.document().is_estate().then(|| page.estate().ok()).flatten();
    let (figure, rest) = estate.map_or_else(|| parts(page), |it| views::estate::sentence(page, &it.totals));
    figure + &rest
}

fn parts(page: &Page) -> (String, String) {
    let (report, locale) = (page.report(), &page.locale);
    let Some(total) = report.monthly.total else {
        return ("No price yet".into(), ": serverless bills the mean load, and only peaks are known".into());
    };
    let mode = report.resources[0].mode;
    let basis = match (report.resources.len(), mode) {
        (1, Mode::Manual) => " on manual throughput".into(),
        (1, _) => format!(" on {}", mode.name()),
        (count, _) => format!(" for {count} resources"),
    };
    let against_manual = match report.saving_over_manual {
        _ if total == Money(0) && page.scenario().account.free_tier => ", all within the free tier".into(),
        // Within a range, it could be more or less.
        _ if report.monthly_range.is_some() => String::new(),
        Some(share) if report.resources.len() == 1 && share.abs() >= 0.005 => {
            let setting = match page.scenario().resources[0].schedule {
                Some(_) => "on the same schedule".into(),
                None => {
                    format!("at {}", locale.number(report.resources[0].rus.unwrap_or_default().0 as f64, 0))
                }
            };
            let (share, way) = (locale.percent(share.abs(), 0), if share > 0.0 { "less" } else { "more" });
            format!(", {share} {way} than manual {setting}")
        }
        _ => String::new(),
    };
    let figure = capitalised(locale.qualified(report.certainty, &locale.rough_money(total)));
    (figure + " a month", basis + &against_manual)
}

/// The next step, and the first warnings that it does not repeat.
fn advice(page: &Page) -> Html {
    let comparison =
        (!page.is_embed).then(|| page.calculator().compare(page.options().advice).ok()).flatten();
    let step = comparison.map(|it| it.next_step);
    let said = step.as_ref().map_or(String::new(), |step| page.locale.say(&step.text));
    let is_news = |note: &&Note| {
        note.severity == Severity::Warning && !said.contains(&page.locale.say(&note.reason.text))
    };
    let mut warnings = page.report().notes.iter().filter(is_news).take(WARNINGS_SHOWN);
    group(vec![step.map_or(Html::default(), |step| next_step(page, step)), notes(page, &mut warnings)])
}

fn range(page: &Page) -> Html {
    let range = page.report().monthly_range.and_then(|range| page.locale.money_range(range));
    range.map_or(Html::default(), |range| {
        group(vec![text("b", "", format!("The data allows {range}")), " · ".into()])
    })
}

fn breakdown(page: &Page) -> String {
    let (report, locale) = (page.report(), &page.locale);
    let mut parts = views::cost_parts(page, &report.monthly);
    if report.monthly_meter_units > 0.0 {
        parts.push(format!("{} meter units", locale.number(report.monthly_meter_units, 0)));
    }
    if report.certainty == Certainty::Estimate {
        parts.push("an estimate, as the bill's notes explain".into());
    }
    parts.join(" · ")
}

fn staleness(page: &Page) -> Html {
    let cause = page.fault().unwrap_or_default();
    let discard = plain_button("Discard".into(), "link", page.act(|| Action::DiscardFaults));
    html! { <div class="fault" role="status"><p title={cause.clone()}><b>{"Out of date. "}</b>{cause}</p>{discard}</div> }
}

fn next_step(page: &Page, step: NextStep) -> Html {
    let (class, show): (_, fn(&mut Options)) = match step.kind {
        NextStepKind::Change | NextStepKind::Keep => ("next-step", |it| it.view = View::Compare),
        NextStepKind::Diagnose => {
            ("next-step caution", |it| (it.view, it.zoom, it.region) = (View::Partitions, None, None))
        }
        // The step is about a year's best size, whatever has been tried in the view since.
        NextStepKind::Reserve => ("next-step", |it| {
            (it.view, it.years, it.reserve_for, it.buy) = (View::Reserve, 1, Settings::Advised, None);
        }),
        NextStepKind::Export => ("next-step evidence", |_| {}),
    };
    button(page, page.locale.say_roughly(&step.text), class, move |page| {
        page.choose(move |it| {
            show(it);
            step.resource.into_iter().for_each(|at| it.pick(at));
        });
        match step.kind {
            NextStepKind::Export => page.show(Some(Dialog::Import)),
            _ => crate::widgets::reveal(".results"),
        }
    })
}
