//! Why requests are refused, partition by partition, and what would help.

use ruscope::Time;
use ruscope::advice::{Diagnosis, PartitionRow, Remedy, SpikeRange, Verdict, Window};
use ruscope::scenario::Measure;
use ruscope_charts::figures;
use yew::prelude::*;

use super::compare::apply_button;
use super::{abridged, clock_choice, controls, in_app, region_picker, whose};
use crate::page::Page;
use crate::widgets::{
    cells, figure, fold, group, hint, only_if, reason, refusal, section, stat, stats, steps, table, tag, text,
};

/// The busiest partitions are the ones drawn.
const ROWS_DRAWN: usize = 24;
const ROWS_LISTED: usize = 8;

pub fn view(page: &Page) -> Vec<Html> {
    let zoom = page.options().zoom;
    let window = Window {
        from: zoom.map(|span| Time::of_hour(Time(span.from() as i64).hour())),
        until: zoom.map(|span| Time(span.until().ceil() as i64)),
    };
    // A window can fall in a gap, and then the charts must stay for the way back out.
    let diagnose = |window| page.calculator().diagnose(page.resource(), window, page.options().advice);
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
    let rows = busiest(page, &diagnosis);
    vec![
        controls(page, vec![region_picker(page, "Region shown"), clock_choice(page)]),
        tag("p", class, vec![whose(page).into(), reason(page, &diagnosis.summary)]),
        figures_of(page, &diagnosis),
        only_if(!rows.is_empty(), || heat_map(page, &diagnosis, &rows)),
        diagnosis.spike.map_or(Html::default(), |range| spike(page, range)),
        in_app(page, || {
            vec![
                only_if(diagnosis.peak_normalized.is_some(), || {
                    group(vec![figure(page, figures::normalized(&diagnosis)), hint(scope)])
                }),
                only_if(!diagnosis.remedies.is_empty(), || {
                    let list =
                        tag("ul", "remedies", diagnosis.remedies.iter().map(|it| remedy(page, it)).collect());
                    section("What would help", vec![list])
                }),
                only_if(!rows.is_empty(), || section("Each partition", vec![listing(page, &rows)])),
            ]
        }),
    ]
}

/// The chosen region's rows, the busiest first.
fn busiest<'a>(page: &Page, diagnosis: &'a Diagnosis) -> Vec<(String, &'a PartitionRow)> {
    let mut rows: Vec<(String, &PartitionRow)> = Vec::new();
    for row in diagnosis.rows.iter().filter(|row| row.region == page.region()) {
        let at = rows.partition_point(|(_, other)| other.peak_rus >= row.peak_rus);
        rows.insert(at, (page.locale.say(&row.label), row));
    }
    rows
}

fn heat_map(page: &Page, diagnosis: &Diagnosis, rows: &[(String, &PartitionRow)]) -> Html {
    let cut =
        only_if(rows.len() > ROWS_DRAWN, || hint(format!("The busiest {ROWS_DRAWN} of {}.", rows.len())));
    group(vec![figure(page, figures::heat_map(diagnosis, &rows[..rows.len().min(ROWS_DRAWN)])), cut])
}

fn figures_of(page: &Page, diagnosis: &Diagnosis) -> Html {
    let locale = &page.locale;
    let known = |label, share: Option<f64>, meaning: &'static str| {
        share.map_or(Html::default(), |share| stat(label, locale.share(share), meaning))
    };
    let has_means =
        page.scenario().resources[page.resource()].trace().is_some_and(|it| it.measure == Measure::Mean);
    let certainty = page.resource_report().refusal_certainty;
    let budget = format!("each serves up to {} RU/s", locale.number(diagnosis.budget_rus, 0));
    stats(vec![
        stat("Physical partitions", locale.number(diagnosis.partitions.into(), 0), budget),
        known(
            "Normalized RU consumption",
            diagnosis.peak_normalized.filter(|_| !has_means),
            "the busiest partition, at its peak",
        ),
        stat("Refused", locale.refused(certainty, diagnosis.refused_share), "of all RU, in the replay"),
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
                stat("Highest level", level, "in the dearest hour"),
                stat("A month", bill, "with short spikes left out, or in full"),
            ]),
        ],
    )
}

fn remedy(page: &Page, remedy: &Remedy) -> Html {
    let (class, mark) = if remedy.helps { ("badge", "Helps") } else { ("badge plain", "Does not help") };
    let list = remedy.steps.clone();
    let trial = remedy
        .change
        .as_ref()
        .map_or(Html::default(), |change| apply_button(page, "Try it", "small", change));
    let parts = vec![
        tag(
            "div",
            "spread",
            vec![
                tag(
                    "span",
                    "",
                    vec![text("b", "", page.locale.say(&remedy.name)), " ".into(), text("span", class, mark)],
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
                locale.refused(page.resource_report().refusal_certainty, Some(*refused)),
            ])
        };
        let headings = cells(["Partition", "Peak RU/s", "Normalized", "Refused"]);
        table("Each partition", headings, figures[range].iter().map(row).collect())
    })
}
