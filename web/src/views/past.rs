//! The imported period as it was, beside a month from now on.

use ruscope::billing::{PastBill, PastResource};
use ruscope::{Time, say};
use yew::prelude::*;

use crate::page::Page;
use crate::widgets::{badge, cells, fold, group, hint, only_if, stat, stats, table};

pub fn view(page: &Page) -> Html {
    let Some(past) = page.shown.priced.as_it_was() else { return Html::default() };
    let (locale, report) = (&page.locale, page.report());
    // `until` is the first instant after the period.
    let last = Time(past.until.0 - 1);
    let period = locale.say(&say!(
        "throughput in {} hour(s), {} to {}, before any reservation",
        past.hours,
        past.from,
        last
    ));
    let tiles = stats(vec![
        stat("The period as it was", locale.qualified_money(past.certainty, past.throughput), period),
        stat(
            "A month from now on",
            locale.qualified_money(report.certainty, report.monthly.total),
            "the whole bill for 730 hours, at the settings on this page",
        ),
    ]);
    let each =
        |page: &Page| page.shown.priced.as_it_was().map_or(Html::default(), |past| listing(page, past));
    group(vec![tiles, only_if(past.resources.len() > 1, || fold(page, "Each container as it was", each))])
}

fn listing(page: &Page, past: &PastBill) -> Html {
    let locale = &page.locale;
    let row = |it: &PastResource| {
        let name = vec![
            (locale.say(&it.name) + " ").into(),
            only_if(it.deleted, || badge("badge plain", "Deleted")),
        ];
        vec![group(name), locale.number(it.hours as f64, 0).into(), locale.known_money(it.throughput).into()]
    };
    group(vec![
        hint("Each hour is priced at the containers, regions and settings that were in force then."),
        table(
            "Each container as it was",
            cells(["Container", "Hours", "Throughput"]),
            past.resources.iter().map(row).collect(),
        ),
    ])
}
