//! What the scenario costs hour by hour, and why.

use std::rc::Rc;

use ruscope::billing::{Line, LineKind, ObservedCheck};
use ruscope::rules::bill::HOURS_PER_MONTH;
use ruscope::scenario::Pattern;
use ruscope::{Time, say};
use ruscope_charts::{Chart, Labels, Unit, figures};
use yew::prelude::*;

use super::{abridged, clock_choice, controls, in_app, item, past, region_picker, whose};
use crate::form::account::region_name;
use crate::page::Page;
use crate::state::{Action, DRAG};
use crate::widgets::{
    FigureProps, figure, fold, fold_open, group, hint, notes, only_if, section, stat, stats, tag, working,
};

const LINES_SHOWN: usize = 12;
const NOTES_SHOWN: usize = 8;
/// The steps of an hour's working that fit beside the cursor.
const STEPS_IN_TIP: usize = 4;

pub fn view(page: &Page) -> Vec<Html> {
    let report = page.report();
    let noted =
        |page: &Page, range: std::ops::Range<usize>| notes(page, &mut page.report().notes[range].iter());
    vec![
        in_app(page, || vec![past::view(page)]),
        controls(page, vec![region_picker(page, "Region shown", page.region(0)), clock_choice(page)]),
        scaling_curve(page),
        report.monthly_low.map_or(Html::default(), |low| {
            let low = page.locale.money(low);
            hint(format!(
                "As little as {low} a month if spikes shorter than five seconds do not count in full."
            ))
        }),
        page.resource_report().observed.as_ref().map_or(Html::default(), |check| observed(page, check)),
        in_app(page, || {
            vec![
                figure(page, figures::meter_units(report)),
                section("The bill for a month from now on", vec![invoice(page)]),
            ]
        }),
        dearest_hours(page),
        in_app(page, || {
            let count = report.notes.len();
            vec![only_if(count > 0, || section("Notes", vec![abridged(page, count, NOTES_SHOWN, noted)]))]
        }),
    ]
}

fn curve_chart(page: &Page) -> Option<Chart> {
    let curve = page.calculator().curve(page.resource(), page.region(0))?;
    let regions = &page.scenario().account.regions;
    let place = if regions.len() > 1 {
        format!(" in {}", region_name(&regions[page.region(0)].name))
    } else {
        String::new()
    };
    let title = whose(page) + "Demand and what is billed" + &place;
    Some(figures::scaling_curve(&title, &curve, &page.report().hour_starts))
}

fn scaling_curve(page: &Page) -> Html {
    let Some(chart) = curve_chart(page) else { return Html::default() };
    let (at, is_editable) = (page.resource(), !page.is_readonly && !page.shown.is_stale());
    let is_drawable =
        is_editable && page.scenario().resources[at].pattern().is_some_and(Pattern::is_drawable);
    let on_guide = page
        .dispatch
        .reform(move |rus| Action::Edit(DRAG.into(), Box::new(move |it| it.resources[at].try_near(rus))));
    let on_stroke = page.dispatch.reform(move |stroke: [(f64, f64); 2]| {
        let stroke = stroke.map(|(time, rus)| (Time(time as i64), rus));
        Action::Edit(DRAG.into(), Box::new(move |it| it.draw_load(at, stroke)))
    });
    let shown = page.clone();
    FigureProps {
        explain: Some(Callback::from(move |time| tip(&shown, time))),
        on_guide: is_editable.then_some(on_guide),
        on_stroke: is_drawable.then_some(on_stroke),
        ..FigureProps::new(page, chart)
    }
    .show()
}

fn tip(page: &Page, time: f64) -> Html {
    let hour = page.report().hour_starts.binary_search(&Time::of_hour(Time(time as i64).hour()));
    let reasons = hour.ok().and_then(|hour| page.calculator().explain_hour(page.resource(), hour).ok());
    reasons.iter().flatten().take(STEPS_IN_TIP).map(|reason| hint(page.locale.say(&reason.text))).collect()
}

fn observed(page: &Page, check: &ObservedCheck) -> Html {
    let locale = &page.locale;
    let sign = if check.difference >= 0.0005 { "+" } else { "" };
    stats(vec![
        stat("Azure billed", locale.number(check.billed, 0), "RU/s-hours at this setting"),
        stat("Calculated", locale.number(check.replayed, 0), "from the demand alone"),
        stat(
            "Difference",
            [sign, &locale.percent(check.difference, 1)].concat(),
            "your own check on the model",
        ),
    ])
}

fn line(page: &Page, at: usize) -> Html {
    let (locale, Line { label, quantity, monthly, certainty, .. }) = (&page.locale, &page.report().lines[at]);
    let sum = locale.qualified_money(*certainty, *monthly);
    let period = match page.report().lines[at].kind {
        LineKind::Throughput | LineKind::Covered => locale.say(&say!(" in {} hour(s)", page.report().hours)),
        _ => String::new(),
    };
    let summary = item(locale.say(label), locale.say(quantity) + &period, sum);
    fold(page, summary, move |page| working(page, &page.report().lines[at].working))
}

fn invoice(page: &Page) -> Html {
    let (report, locale) = (page.report(), &page.locale);
    let lines = abridged(page, report.lines.len(), LINES_SHOWN, |page, range| {
        range.map(|at| line(page, at)).collect()
    });
    let period = format!(
        "{} and {} meter units over {} hours, scaled to {HOURS_PER_MONTH}",
        locale.known_money(report.cost.total),
        locale.number(report.meter_units, 1),
        locale.number(report.hours as f64, 0),
    );
    let total = item("Total".into(), period, locale.qualified_money(report.certainty, report.monthly.total));

    tag("div", "items", vec![lines, tag("div", "total", vec![total])])
}

fn dearest_hours(page: &Page) -> Html {
    let (report, locale) = (page.report(), &page.locale);
    let entry = |(rank, &hour): (usize, &usize)| {
        let units = report.hourly.meter_units.get(hour).filter(|&&units| units > 0.0);
        let summary = item(
            locale.value(Unit::Time, report.hour_starts[hour].0 as f64),
            units.map_or(String::new(), |&units| format!("{} meter units", locale.number(units, 2))),
            locale.known_money(report.hourly.cost.get(hour).copied()),
        );
        let content = move |page: &Page| {
            let reasons = page.calculator().explain_hour(page.resource(), hour).unwrap_or_default();
            let part = || hint(format!("The part that is {}:", page.resource_name(page.resource())));
            group(vec![only_if(page.report().resources.len() > 1, part), working(page, &reasons)])
        };
        fold_open(page, summary, rank == 0, Rc::new(content))
    };
    let (title, count) =
        if page.is_embed { ("The most expensive hour", 1) } else { ("The most expensive hours", 3) };
    let entries: Vec<Html> = report.dearest_hours.iter().take(count).enumerate().map(entry).collect();
    only_if(!entries.is_empty(), || section(title, vec![tag("div", "items", entries)]))
}
