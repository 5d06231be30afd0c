//! One printed page for a manager, in money and plain words.

use ruscope::estate::{AccountTotal, EstateReport, EstateTotals, ReportChange};
use ruscope::{Money, Phrase};
use yew::prelude::*;

use super::spending::{bar, sum};
use crate::page::Page;
use crate::widgets::{button, cells, group, hint, only_if, section, stat, stats, table, tag, text};

/// As many as fit the page.
const ACCOUNTS_SHOWN: usize = 6;

pub fn view(page: &Page, report: &EstateReport) -> Vec<Html> {
    let (locale, totals, commitment) = (&page.locale, &report.totals, &report.commitment);
    let said = |phrase: &Phrase| text("p", "", locale.say_roughly(phrase));
    let maybe = |phrase: &Option<Phrase>| phrase.as_ref().map_or(Html::default(), said);
    let basis = report.period.map_or("From typed figures, not measured use.".into(), |[first, last]| {
        format!("From use measured between {} and {}.", locale.date(first), locale.date(last))
    });
    let print = button(page, "Print the report", "primary", |_| _ = gloo::utils::window().print());
    let title = tag(
        "div",
        "",
        vec![
            text("h2", "", "What Azure Cosmos DB costs, and what can be saved"),
            hint(format!("{}. {basis}", page.document().title())),
        ],
    );
    let by_changes = report.changes_monthly_saving;
    let changes = if by_changes < Money::ZERO {
        ("Changing settings adds", -by_changes)
    } else {
        ("Changing settings saves", by_changes)
    };
    let figures = vec![
        stat("Cost today", sum(page, totals.certainty, totals.monthly.total), "a month"),
        stat(changes.0, locale.rough_money(changes.1), "a month"),
        stat("A commitment saves", locale.rough_money(commitment.monthly_saving), "a month more"),
    ];
    let noted = "Some of the data was assumed or left out when it was read. The overview lists what.";
    let noted = (!page.document().others.gaps.notes.is_empty()).then(|| noted.into());
    let unknowns = report.unknowns.iter().map(|it| locale.say_roughly(it)).chain(noted);
    let unknowns: Vec<Html> = unknowns.map(|words| text("li", "", words)).collect();
    let parts = vec![
        tag("div", "spread", vec![title, print]),
        stats(figures),
        super::missing(page),
        section("Today's cost", vec![said(&report.cost), accounts(page, totals)]),
        section(
            "The saving",
            vec![said(&report.saving), top_changes(page, &report.changes), maybe(&report.other_changes)],
        ),
        section("The commitment", vec![said(&commitment.text), maybe(&commitment.downside)]),
        only_if(!unknowns.is_empty(), || {
            section("What the data could not show", vec![tag("ul", "points", unknowns)])
        }),
    ];
    vec![tag("article", "report", parts)]
}

fn accounts(page: &Page, totals: &EstateTotals) -> Html {
    let largest = totals.accounts.iter().filter_map(|it| it.monthly.total).max().unwrap_or_default();
    let row = |it: &AccountTotal| {
        let parts = vec![
            text("span", "", it.name.clone()),
            text("span", "hint", page.locale.share(it.share)),
            bar(it.monthly.total, largest),
            text("span", "sum", sum(page, it.certainty, it.monthly.total)),
        ];
        tag("li", "", parts)
    };
    let count = totals.accounts.len();
    group(vec![
        only_if(count > 1, || {
            tag("ul", "spending", totals.accounts.iter().take(ACCOUNTS_SHOWN).map(row).collect())
        }),
        only_if(count > ACCOUNTS_SHOWN, || {
            hint(format!("These are the {ACCOUNTS_SHOWN} largest of {count} accounts."))
        }),
    ])
}

fn top_changes(page: &Page, changes: &[ReportChange]) -> Html {
    let locale = &page.locale;
    let row = |it: &ReportChange| {
        let name = it.name.as_ref().map_or("The whole account".into(), |name| locale.say(name));
        let place = group(vec![name.into(), hint(it.account.clone())]);
        let words =
            [locale.say(&it.change), locale.say(&it.risk), super::plan::saving(page, it.monthly_saving)];
        [vec![place], cells(words)].concat()
    };
    let headings = cells(["Where", "Change", "Risk", "Saves a month"]);
    only_if(!changes.is_empty(), || table("The largest changes", headings, changes.iter().map(row).collect()))
}
