//! The advice for several resources, as one table.

use std::cmp::Ordering;

use ruscope::Money;
use ruscope::advice::{Action, Comparison, Risk, Row};
use yew::prelude::*;

use super::compare::apply_button;
use crate::page::Page;
use crate::widgets::{self, badge, button, group, hint, only_if, tag, text};

const HEADINGS: [&str; 7] = [
    "Container",
    "Action",
    "Saving a month",
    "Setting",
    "Throughput a month",
    "Throttled now",
    "Throttled after",
];
const ROWS_SHOWN: usize = 50;

pub fn table(page: &Page, mut comparison: Comparison) -> Html {
    let (locale, count) = (&page.locale, comparison.rows.len());
    let sort = page.options().sort;
    if let Some((column, descends)) = sort {
        // By insertion, since the library's sort adds kilobytes to the page for at most a thousand rows.
        let after = if descends { Ordering::Less } else { Ordering::Greater };
        for row in std::mem::take(&mut comparison.rows) {
            let at = comparison.rows.partition_point(|it| order(page, column, it, &row) != after);
            comparison.rows.insert(at, row);
        }
    }
    let dynamic = only_if(comparison.dynamic_scaling_saving != Money::ZERO, || {
        let saving = locale.money(comparison.dynamic_scaling_saving);
        hint(format!("Turning on dynamic scaling for the account comes first, and saves {saving} a month."))
    });
    let saving = comparison.monthly_saving;
    let (sum, outcome) = if saving < Money::ZERO { (-saving, "more") } else { (saving, "saved") };
    // Otherwise the button is beside the next step.
    let is_apart =
        comparison.next_step.change.is_none() && !comparison.change.is_empty() && !page.is_readonly;
    let apply =
        only_if(is_apart, || apply_button(page, "Apply the table's changes", "small", &comparison.change));
    let total = format!(
        "Together: {} a month {outcome}, leaving a bill of {}. Each saving counts the free tier and reservations once.",
        locale.money(sum),
        locale.qualified_money(comparison.certainty_after, comparison.monthly_after),
    );
    let export = only_if(!page.is_embed, || button(page, "Export CSV", "small", crate::export::comparison));
    let rows = super::abridged(page, count, ROWS_SHOWN, move |page, range| {
        let headings =
            HEADINGS.iter().enumerate().map(|(column, name)| heading(page, column, name)).collect();
        widgets::table(
            "Advice for each container",
            headings,
            comparison.rows[range].iter().map(|it| row(page, it)).collect(),
        )
    });
    group(vec![
        dynamic,
        tag("div", "fleet", vec![rows]),
        tag("div", "spread", vec![hint(total), tag("div", "buttons", vec![apply, export])]),
    ])
}

fn order(page: &Page, column: usize, a: &Row, b: &Row) -> Ordering {
    match column {
        0 => page.locale.say(&a.name).cmp(&page.locale.say(&b.name)),
        1 => page.locale.say(&a.action).cmp(&page.locale.say(&b.action)),
        2 => a.monthly_saving.cmp(&b.monthly_saving),
        3 => a.today.rus.cmp(&b.today.rus),
        4 => a.monthly_throughput.cmp(&b.monthly_throughput),
        5 => a.refused_share.partial_cmp(&b.refused_share).unwrap_or(Ordering::Equal),
        _ => a.advised_refused_share.partial_cmp(&b.advised_refused_share).unwrap_or(Ordering::Equal),
    }
}

fn heading(page: &Page, column: usize, name: &str) -> Html {
    let descends = page.options().sort.filter(|sort| sort.0 == column).map(|sort| sort.1);
    let arrow = descends.map_or("", |descends| if descends { " ↓" } else { " ↑" });
    let next = (column, descends.map_or(column > 1, |descends| !descends));
    button(page, [name, arrow].concat(), "link", move |page| page.choose(move |it| it.sort = Some(next)))
}

fn row(page: &Page, row: &Row) -> Vec<Html> {
    let (locale, at) = (&page.locale, row.resource);
    let name = button(page, locale.say(&row.name), "link", move |page| page.choose(move |it| it.pick(at)));
    let throttled = |share| locale.throttled(page.report().resources[at].refusal_certainty, share);
    let is_scheduled = page.scenario().resources[at].schedule.is_some();
    let now = throttled(row.refused_share);
    vec![
        name,
        action(page, row),
        locale.money(row.monthly_saving).into(),
        group(vec![locale.setting(row.today).into(), only_if(is_scheduled, || hint("on a schedule"))]),
        locale.known_money(row.monthly_throughput).into(),
        if row.throttled { text("b", "risky", "⚠ ".to_owned() + &now) } else { now.into() },
        throttled(row.advised_refused_share).into(),
    ]
}

fn action(page: &Page, row: &Row) -> Html {
    let kind = match row.kind {
        Action::Change | Action::Keep => Html::default(),
        Action::Pending => badge("badge plain", "Pending"),
        Action::Export => badge("badge plain", "Needs data"),
        Action::Diagnose => badge("badge caution", "Diagnose"),
        Action::RaiseLimit => badge("badge caution", "Blocked"),
    };
    group(vec![
        kind,
        only_if(row.unused, || badge("badge caution", "Unused")),
        row.risks.iter().map(risk).collect(),
        page.locale.say(&row.action).into(),
        only_if(row.kind != Action::Export, || lack(row)),
    ])
}

fn risk(risk: &Risk) -> Html {
    match risk {
        Risk::MissesMargins { .. } => badge("badge plain", "Short of headroom"),
        Risk::OnlyWhenNew { .. } | Risk::KeepsPartitions { .. } => badge("badge plain", "Only when new"),
        Risk::Splits { .. } => badge("badge caution", "Splits"),
        Risk::EstimatedDemand => badge("badge caution", "Estimated"),
        Risk::AssumedSetting => badge("badge caution", "Past setting assumed"),
        Risk::EndsSchedule => badge("badge caution", "Ends the schedule"),
        Risk::EndsRedistribution => badge("badge caution", "Evens the partitions"),
    }
}

pub fn lack(row: &Row) -> Html {
    only_if(row.lacks.is_some(), || hint("More data could show a further saving: see the notes in Bill."))
}
