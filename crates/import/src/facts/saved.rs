//! The samples of a scenario that has no files behind it, as the facts of one more file.

use std::collections::BTreeSet;

use ruscope::{
    Mode, Setting, Time, price_list,
    scenario::{self, Bound, Column, ImportedFile, Measure, Observed, Resource, Scenario, Trace},
};

use super::{Facts, Offer, Series};
use crate::{
    export::{Labels, STATUS_CODE, THROTTLED},
    metric::{Aggregation, Metric},
    time::{Changes, HOUR, hull},
};

const GB: f64 = (1u64 << 30) as f64;

/// The file, and the names that it gives each resource with samples. `None` if there are no samples.
pub fn of_saved_scenario(scenario: &Scenario) -> Option<(ImportedFile, Vec<Option<Labels>>)> {
    let measured = scenario.resources.iter().filter(|resource| resource.has_samples()).count();
    let mut facts = Facts { is_table: true, ..Facts::default() };
    facts.account_names.extend(scenario.account.name.as_deref().map(str::to_lowercase));
    let (mut names, mut taken) = (Vec::new(), BTreeSet::new());
    for (at, resource) in scenario.resources.iter().enumerate() {
        let mut labels = labels(resource);
        if (labels.container.is_none() && measured > 1) || !taken.insert(labels.clone()) {
            labels.container = Some(format!("resource {}", at + 1));
        }
        if resource.has_samples() {
            add(resource, &labels, &mut facts);
        }
        names.push(resource.has_samples().then_some(labels));
    }
    (!facts.series.is_empty()).then(|| (facts.store("Earlier scenario", "RU Scope scenario"), names))
}

fn labels(resource: &Resource) -> Labels {
    let name = Some(resource.name.clone()).filter(|name| !name.is_empty());
    let (database, container) = match resource.database.clone().or(name.clone()) {
        Some(database) if resource.shared_containers.is_some() => (Some(database), Some(String::new())),
        _ => (resource.database.clone().filter(|_| name.is_some()), name),
    };
    Labels { database, container, ..Labels::default() }
}

fn add(resource: &Resource, labels: &Labels, facts: &mut Facts) {
    let (existing, live) = (resource.existing.clone().unwrap_or_default(), resource.live_setting());
    let mut settings = Changes::default();
    for change in &existing.history {
        settings.push(change.from.0, Setting { mode: change.mode, rus: change.rus });
    }
    if settings.is_empty() {
        settings.push(0, live);
    }
    let mut all: Vec<_> = resource.trace().map_or(Vec::new(), |trace| traced(trace, labels, &settings));
    all.extend(resource.observed.iter().flat_map(|one| observed(one, &resource.observed, labels)));
    let Some(span) = hull(all.iter().map(|series| series.data.clone())) else { return };

    let has_levels = all.iter().any(|series| series.metric == Metric::Provisioned);
    let hours = Time(span.start).hour()..Time(span.end - 1).hour() + 1;
    let mut add = |metric, first_hour: i64, values: &[f64]| {
        let kind = (metric, Aggregation::Maximum);
        all.extend(Series::new(kind, labels.clone(), (first_hour * HOUR, HOUR), values));
    };
    for (mode, metric) in [(Mode::Autoscale, Metric::AutoscaleMax), (Mode::Manual, Metric::Provisioned)] {
        let value = |hour| Some(settings.at(hour * HOUR)).filter(|it| it.mode == mode);
        let values = hours.clone().map(|hour| value(hour).map_or(f64::NAN, |it| it.rus.0 as f64));
        if mode == Mode::Autoscale || !has_levels {
            add(metric, hours.start, &values.collect::<Vec<_>>());
        }
    }
    for (metric, usage) in
        [(Metric::DataUsage, existing.data_usage), (Metric::IndexUsage, existing.index_usage)]
    {
        add(metric, hours.end - 1, &[usage.map_or(f64::NAN, |usage| usage.gb.max(0.0) * GB)]);
    }
    for series in &mut all {
        series.file_extent = hours.start * HOUR..hours.end * HOUR;
    }
    facts.series.extend(all);
    let (minimum, partitions) = (existing.reported_minimum_rus, existing.partitions);
    facts.offers.push(Offer { labels: labels.clone(), setting: live, minimum, partitions });
}

fn values(column: &Column) -> impl Iterator<Item = f64> {
    column.values().map(|value| value.unwrap_or(f64::NAN))
}

fn in_region(labels: &Labels, region: &Option<String>) -> Labels {
    Labels { region: region.as_deref().map(price_list::canonical), ..labels.clone() }
}

fn traced(trace: &Trace, labels: &Labels, settings: &Changes<Setting>) -> Vec<Series> {
    let (start, step) = (trace.start.0, i64::from(trace.step_seconds));
    let aggregation = match trace.measure {
        Measure::Demand => Aggregation::Unstated,
        Measure::Peak => Aggregation::Maximum,
        Measure::Mean => Aggregation::Average,
    };
    let is_percentage = trace.hottest_only && settings.0.iter().all(|(_, setting)| setting.rus.0 > 0);
    let metric = if is_percentage { Metric::Normalized } else { Metric::Rate };
    let first_hour = Time(start + step.min(HOUR) / 2).hour();
    let one = |series: &scenario::Series| {
        let own = |(at, rus): (i64, f64)| {
            if is_percentage { rus * 100.0 / settings.at(start + at * step).rus.0 as f64 } else { rus }
        };
        let values: Vec<_> = (0..).zip(values(&series.rus)).map(own).collect();
        let labels = Labels { range: series.partition.clone(), ..in_region(labels, &series.region) };
        let mut made = Series::new((metric, aggregation), labels, (start, step), &values)?;
        made.clipped_hours = series.clipped_hours.iter().map(|&hour| first_hour + i64::from(hour)).collect();
        Some(made)
    };
    trace.series.iter().filter_map(one).collect()
}

fn observed(observed: &Observed, beside: &[Observed], labels: &Labels) -> Option<Series> {
    let (mut labels, step) = (in_region(labels, &observed.region), i64::from(observed.step_seconds));
    let (kind, factor) = match observed.metric {
        scenario::Metric::BilledRus if observed.bound == Some(Bound::AtLeast) => {
            ((Metric::Provisioned, Aggregation::Average), 1.0)
        }
        scenario::Metric::BilledRus => ((Metric::Provisioned, Aggregation::Maximum), 1.0),
        scenario::Metric::MeanRus => ((Metric::RequestUnits, Aggregation::Total), step as f64),
        _ => ((Metric::Requests, Aggregation::Count), 100.0),
    };
    let mut values: Vec<_> = values(&observed.values).map(|value| value * factor).collect();
    // An export divides requests by status, so the throttled ones leave the count of all.
    let place = |it: &Observed| (it.region.clone(), it.start, it.step_seconds);
    let is_throttled = |it: &&Observed| it.metric == scenario::Metric::HundredThrottled;
    if is_throttled(&observed) {
        labels.others.insert(STATUS_CODE.into(), THROTTLED.into());
    } else if kind.0 == Metric::Requests
        && let Some(throttled) = beside.iter().filter(is_throttled).find(|it| place(it) == place(observed))
    {
        labels.others.insert(STATUS_CODE.into(), "other".into());
        for (all, throttled) in values.iter_mut().zip(throttled.values.values()) {
            *all -= (throttled.unwrap_or(0.0) * factor).min(*all);
        }
    }
    Series::new(kind, labels, (observed.start.0, step), &values)
}
