//! Why requests are throttled, partition by partition, and what would help.

use ruscope::Time;
use ruscope::advice::{Diagnosis, PartitionRow, Remedy, RemedyKind, SpikeRange, Verdict, Window};
use ruscope_charts::figures;
use yew::prelude::*;

use super::compare::apply_button;
use super::{abridged, clock_choice, controls, in_app, own_figure, region_picker, whose};
use crate::page::Page;
use crate::widgets::{
    badge, cells, fold, folded_working, group, hint, only_if, reason, refusal, section, stat, stats, steps,
    table, tag, text,
};

/// The worst partitions are the ones drawn.
const ROWS_DRAWN: usize = 24;
const ROWS_LISTED: usize = 8;

pub fn view(page: &Page) -> Vec<Html> {
    let zoom = page.zoom();
    let window = Window {
        from: zoom.map(|span| Time::of_hour(Time(span.from() as i64).hour())),
        until: zoom.map(|span| Time(span.until().ceil() as i64)),
    };
    // A window can fall in a gap, and then the charts must stay for the way back out.
    let diagnose = |window| page.shown.priced.diagnose(page.resource(), window, page.options().advice);
    let windowed = diagnose(window);
    let is_window = zoom.is_some() && windowed.is_ok();
    let diagnosis = match windowed.or_else(|_| diagnose(Window::default())) {
        Ok(diagnosis) => diagnosis,
        Err(error) => return vec![refusal(page, &error)],
    };
    let class = match diagnosis.verdict {
        Verdict::Clear | Verdict::Healthy | Verdict::Unknown => "answer",
        _ => "answer warning",
    };
    let scope = if is_window {
        "For the hours zoomed in on."
    } else {
        "Drag across a chart to diagnose a shorter window."
    };
    let region = page.region(diagnosis.worst_row.map_or(0, |at| diagnosis.rows[at].region));
    let rows = rows_in(page, &diagnosis, region);
    vec![
        controls(page, vec![region_picker(page, "Region shown", region), clock_choice(page)]),
        tag("p", class, vec![whose(page).into(), reason(page, &diagnosis.summary)]),
        figures_of(page, &diagnosis),
        folded_working(page, diagnosis.working.clone()),
        only_if(!rows.is_empty(), || heat_map(page, &diagnosis, &rows)),
        diagnosis.spike.map_or(Html::default(), |range| spike(page, range)),
        in_app(page, || {
            vec![
                only_if(diagnosis.peak_normalized.is_some(), || {
                    group(vec![own_figure(page, figures::normalized(&diagnosis)), hint(scope)])
                }),
                only_if(!diagnosis.remedies.is_empty(), || {
                    let those = |helps| diagnosis.remedies.iter().filter(move |it| it.helps == helps);
                    let list = tag(
                        "ul",
                        "remedies",
                        those(true).chain(those(false)).map(|it| remedy(page, it)).collect(),
                    );
                    section("What would help", vec![list])
                }),
                only_if(!rows.is_empty(), || section("Each partition", vec![listing(page, &rows)])),
            ]
        }),
    ]
}

/// A region's rows, in the engine's order: the worst first.
fn rows_in<'a>(page: &Page, diagnosis: &'a Diagnosis, region: usize) -> Vec<(String, &'a PartitionRow)> {
    diagnosis
        .rows
        .iter()
        .filter(|row| row.region == region)
        .map(|row| (page.locale.say(&row.label), row))
        .collect()
}

fn heat_map(page: &Page, diagnosis: &Diagnosis, rows: &[(String, &PartitionRow)]) -> Html {
    let cut = only_if(rows.len() > ROWS_DRAWN, || hint(format!("The worst {ROWS_DRAWN} of {}.", rows.len())));
    group(vec![own_figure(page, figures::heat_map(diagnosis, &rows[..rows.len().min(ROWS_DRAWN)])), cut])
}

fn figures_of(page: &Page, diagnosis: &Diagnosis) -> Html {
    let locale = &page.locale;
    let known = |label, share: Option<f64>, meaning: &'static str| {
        share.map_or(Html::default(), |share| stat(label, locale.share(share), meaning))
    };
    let certainty = page.resource_report().refusal_certainty;
    let budget = format!("each serves up to {} RU/s", locale.number(diagnosis.budget_rus, 0));
    stats(vec![
        stat("Physical partitions", locale.number(diagnosis.partitions.into(), 0), budget),
        known("Normalized RU consumption", diagnosis.peak_normalized, "the busiest partition, at its peak"),
        stat("Throttled", locale.throttled(certainty, diagnosis.refused_share), "of all RU, in the replay"),
        known("429s", diagnosis.throttled_request_share, "of requests, as Azure counted"),
    ])
}

fn spike(page: &Page, range: SpikeRange) -> Html {
    let locale = &page.locale;
    let level = format!("{} to {}", locale.number(range.low_rus.0 as f64, 0), locale.rus(range.high_rus));
    let bill =
        format!("{} to {}", locale.rough_money(range.low_monthly), locale.rough_money(range.high_monthly));
    section(
        "The five-second rule",
        vec![
            hint(
                "Autoscale reaches its max only after five seconds at 100%. A shorter spike shows as 100% normalized, and bills somewhere in this range.",
            ),
            stats(vec![
                stat("Highest level", level, "in the most expensive hour"),
                stat("A month", bill, "with short spikes left out, or in full"),
            ]),
        ],
    )
}

fn remedy(page: &Page, remedy: &Remedy) -> Html {
    let (class, mark) = if remedy.helps { ("badge", "Helps") } else { ("badge plain", "Does not help") };
    let list = remedy.steps.clone();
    let label = if remedy.kind == RemedyKind::EvenSplit { "Try the even split" } else { "Try it" };
    let trial =
        remedy.change.as_ref().map_or(Html::default(), |change| apply_button(page, label, "small", change));
    let parts = vec![
        tag(
            "div",
            "spread",
            vec![
                tag(
                    "span",
                    "",
                    vec![text("b", "", page.locale.say(&remedy.name)), " ".into(), badge(class, mark)],
                ),
                trial,
            ],
        ),
        tag("p", "", vec![reason(page, &remedy.reason)]),
        only_if(!list.is_empty(), || fold(page, "How to do it", move |page| steps(page, &list))),
    ];
    tag("li", "", parts)
}

fn listing(page: &Page, rows: &[(String, &PartitionRow)]) -> Html {
    let figures: Vec<_> = rows
        .iter()
        .map(|(name, row)| (name.clone(), row.peak_rus, row.peak_normalized, row.refused_share))
        .collect();
    abridged(page, figures.len(), ROWS_LISTED, move |page, range| {
        let locale = &page.locale;
        let row = |(name, peak, normalized, refused): &(String, f64, f64, f64)| {
            cells([
                name.clone(),
                locale.number(*peak, 0),
                locale.share(*normalized),
                locale.throttled(page.resource_report().refusal_certainty, Some(*refused)),
            ])
        };
        let headings = cells(["Partition", "Peak RU/s", "Normalized", "Throttled"]);
        table("Each partition", headings, figures[range].iter().map(row).collect())
    })
}
