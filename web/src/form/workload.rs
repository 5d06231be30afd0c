//! A resource's demand: its shape and height, and how it falls on partitions and regions.

use std::rc::Rc;

use ruscope::scenario::{HotPartition, Measure, Pattern, RegionSplit, Resource, Shape, Workload};
use yew::prelude::*;

use super::{Choices, Form, listed, operations, resource, show};
use crate::document::View;
use crate::examples;
use crate::page::Page;
use crate::widgets::{Entry, FieldProps, Kind, group, hint, only_if};

pub const SHAPES: Choices<Shape> = &[
    (Shape::Steady, "Steady"),
    (Shape::OfficeHours, "Office hours"),
    (Shape::EveningPeak, "Evening peak"),
    (Shape::NightlyBatch, "Nightly batch"),
    (Shape::Spiky, "Spiky"),
    (Shape::Hourly, "Hourly values"),
];

/// Nothing unless the workload is typed.
pub fn with_pattern(
    form: &Form<Resource>,
    resource: &Resource,
    view: fn(&Form<Pattern>, &Pattern) -> Html,
) -> Html {
    resource
        .pattern()
        .map_or(Html::default(), |pattern| view(&form.within("workload", Resource::pattern_mut), pattern))
}

pub fn main(form: &Form<Resource>, resource: &Resource) -> Html {
    if resource.pattern().is_some() {
        return with_pattern(form, resource, shape);
    }
    let locale = &form.page().locale;
    let about = match resource.trace() {
        Some(trace) => {
            let measure = match trace.measure {
                Measure::Demand => "demand",
                Measure::Peak => "peaks",
                Measure::Mean => "means",
            };
            let step = match trace.step_seconds {
                step if step % 3_600 == 0 => format!("{} h", step / 3_600),
                step if step % 60 == 0 => format!("{} min", step / 60),
                step => format!("{step} s"),
            };
            format!(
                "{} series of {measure}, one value every {step}.",
                locale.number(trace.series.len() as f64, 0)
            )
        }
        None if resource.observed.is_empty() => "No workload, so every hour is idle.".into(),
        None => "Azure's own figures, without the demand behind them.".into(),
    };
    let retype = only_if(!form.page().is_embed, || {
        form.button("Type a workload instead", |it| {
            let pattern = examples::pattern((Shape::OfficeHours, 400.0, 3_000.0));
            (it.workload, it.observed) = (Some(Workload::Pattern(pattern.into())), Rc::default());
        })
    });
    group(vec![hint(about), retype])
}

fn shape(form: &Form<Pattern>, pattern: &Pattern) -> Html {
    let is_scaled = pattern.operations.is_some() || pattern.vcores.is_some();
    let heights = if pattern.shape == Shape::Hourly {
        let words = (
            "Hourly RU/s",
            "Each hour's peak from Monday 00:00, typed or pasted. A dash or an empty line is a gap.",
        );
        let set = |it: &mut Pattern, entry| {
            if let Entry::List(values) = entry {
                it.hourly_rus = values;
            }
        };
        show(form.field(
            "hourlyRus",
            words,
            Kind::List,
            Entry::List(pattern.hourly_rus.clone()),
            Rc::new(set),
        ))
    } else {
        let base = ("Base RU/s", "Request units a second, in the quietest hour.");
        let peak = ("Peak RU/s", "The busiest second of the busiest hour.");
        group(vec![
            only_if(pattern.shape != Shape::Steady, || {
                form.number("baseRus", base, Kind::Load, pattern.base_rus, |it, rus| it.base_rus = rus)
            }),
            form.number("peakRus", peak, Kind::Load, pattern.peak_rus, |it, rus| it.peak_rus = rus),
        ])
    };
    let kept = form.page().document().aside.of_resource(form.page().resource()).hourly_rus;
    let reshape = move |it: &mut Pattern, at: usize| {
        it.reshape(SHAPES[at].0);
        if let Some(kept) = kept.as_ref().filter(|_| it.shape == Shape::Hourly) {
            it.hourly_rus = kept.clone();
        }
    };
    let (names, chosen) = listed(SHAPES, pattern.shape);
    group(vec![
        form.list("Shape", names, chosen, Rc::new(reshape)),
        heights,
        only_if(is_scaled, || hint("These give only the proportions: the estimate below sets the height.")),
    ])
}

pub fn more(form: &Form<Resource>) -> Html {
    let is_typed = resource::chosen(form.page()).1.pattern().is_some();
    let details = ["ttlRus", "workload.hot", "workload.regions", "workload.meanToPeak", "workload.utc"];
    group(vec![
        only_if(is_typed, || {
            form.fold("I don't know my RU/s", &["workload.operations", "workload.vcores"], operations::view)
        }),
        match is_typed {
            true => form.fold_for(View::Partitions, "Hot partition, regions, TTL", &details, spread),
            false => form.fold("TTL deletes", &details, spread),
        },
    ])
}

fn spread(page: &Page) -> Html {
    let (form, resource) = resource::chosen(page);
    group(vec![
        with_pattern(&form, resource, hot),
        with_pattern(&form, resource, split),
        // On serverless it is beside the mode.
        only_if(resource.rus.is_some(), || mean(&form, resource)),
        ttl(&form, resource),
        with_pattern(&form, resource, |form, pattern| {
            let words = ("UTC offset (minutes)", "The shape's own clock: 60 for Paris, -300 for New York.");
            form.amount(
                "utcOffsetMinutes",
                words,
                Kind::Decimal,
                pattern.utc_offset_minutes.into(),
                |it, minutes| {
                    it.utc_offset_minutes = minutes as i32;
                },
            )
        }),
    ])
}

pub fn ttl(form: &Form<Resource>, resource: &Resource) -> Html {
    let words = ("TTL deletes (RU/s)", "Expired items use spare RU/s and never raise the autoscale level.");
    form.amount("ttlRus", words, Kind::Load, resource.ttl_rus, |it, rus| it.ttl_rus = rus)
}

pub fn mean(form: &Form<Resource>, resource: &Resource) -> Html {
    with_pattern(form, resource, |form, pattern| {
        let words = ("Mean load (% of peak)", "Within an hour. Serverless cannot be priced without it.");
        form.optional("meanToPeak", words, Kind::Percent, (pattern.mean_to_peak, "unknown"), |it, share| {
            it.mean_to_peak = share;
        })
    })
}

pub fn hot(form: &Form<Pattern>, pattern: &Pattern) -> Html {
    let words = ("Hot partition (% of load)", "The share that lands on one physical partition.");
    let share = form.optional(
        "hot.share",
        words,
        Kind::Percent,
        (pattern.hot.map(|hot| hot.share), "even"),
        |it, share| {
            let single_key = it.hot.is_some_and(|hot| hot.single_key);
            it.hot = share.map(|share| HotPartition { share, single_key });
        },
    );
    let single_key = pattern.hot.map_or(Html::default(), |hot| {
        let words = ("It is a single key", "No split can divide one key's load.");
        form.within("hot", |it| it.hot.as_mut())
            .check(words, hot.single_key, |it, is_one| it.single_key = is_one)
    });
    group(vec![share, single_key])
}

fn split(form: &Form<Pattern>, pattern: &Pattern) -> Html {
    let regions = &form.page().entered().account.regions;
    if regions.len() < 2 && pattern.regions.is_none() {
        return Html::default();
    }
    let words = ("Divide the load among regions", "Otherwise every region carries all of it.");
    let switch = form.check(words, pattern.regions.is_some(), |it, is_divided| {
        it.regions = is_divided.then(|| RegionSplit { write_share: 0.2, read_shares: Vec::new() });
    });
    let Some(split) = &pattern.regions else { return group(vec![switch]) };
    let (form, count) = (form.within("regions", |it| it.regions.as_mut()), regions.len());
    let reads = |at: usize| {
        let set = move |it: &mut RegionSplit, entry: Entry| {
            it.read_shares.resize(count, 1.0);
            it.read_shares[at] = entry.number().unwrap_or_default();
        };
        let weight = Entry::Number(split.read_shares.get(at).copied().unwrap_or(1.0));
        let about = if at + 1 == count { "Weights, such as 70 and 30." } else { "" };
        let field =
            form.field(&format!("readShares[{at}]"), ("", about), Kind::Decimal, weight, Rc::new(set));
        show(FieldProps {
            label: format!("Reads in {}", super::account::region_name(&regions[at].name)).into(),
            ..field
        })
    };
    let writes = ("Writes (% of load)", "Replicated, so they load every region.");
    group(vec![
        switch,
        form.amount("writeShare", writes, Kind::Percent, split.write_share, |it, share| {
            it.write_share = share
        }),
        (0..count).map(reads).collect(),
    ])
}
