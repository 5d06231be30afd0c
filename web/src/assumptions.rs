//! The scenario in words, for print, which leaves the sidebar out. A view's own inputs are printed where they are.

use ruscope::scenario::{BackupPolicy, Meter, Pattern, Region, Resource, Shape};
use yew::prelude::*;

use crate::form::account::{BACKUPS, region_name};
use crate::form::workload::SHAPES;
use crate::form::{Choices, prices};
use crate::page::Page;
use crate::widgets::{cells, only_if, section, table, tag, text};

pub fn view(page: &Page) -> Html {
    only_if(page.is_printing, || {
        let row = |(at, resource): (usize, &Resource)| {
            cells([
                page.resource_name(at),
                setting(page, resource),
                load(page, resource),
                storage(page, resource),
            ])
        };
        let rows = page.scenario().resources.iter().enumerate().map(row).collect();
        let resources = table("Containers", cells(["Container", "Setting", "Load", "Storage"]), rows);
        let lines = [account(page), pricing(page), outlook(page)].map(|line| text("p", "", line));
        let parts = [resources].into_iter().chain(lines).collect();
        tag("div", "printed", vec![section("What this assumes", parts)])
    })
}

/// The parts that apply, with commas between them.
fn listed(parts: Vec<Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn named<V: PartialEq>(choices: Choices<V>, chosen: V) -> &'static str {
    choices.iter().find(|choice| choice.0 == chosen).map_or("", |choice| choice.1)
}

fn setting(page: &Page, resource: &Resource) -> String {
    let (locale, existing) = (&page.locale, resource.existing.clone().unwrap_or_default());
    listed(vec![
        Some(locale.setting(resource.setting())),
        resource.schedule.as_ref().map(|it| format!("on a schedule down to {}", locale.rus(it.lowest()))),
        resource.is_being_tried().then(|| format!("{} in Azure", locale.setting(resource.live_setting()))),
        resource.shared_containers.map(|count| format!("shared by {count} containers")),
        existing.partitions.map(|count| format!("partitions: {count}")),
        existing.highest_ever_rus.map(|rus| format!("highest ever {}", locale.rus(rus))),
        existing.reported_minimum_rus.map(|rus| format!("minimum {}", locale.rus(rus))),
    ])
}

fn load(page: &Page, resource: &Resource) -> String {
    let otherwise = if resource.has_samples() { "From samples" } else { "Idle" };
    listed(vec![
        Some(resource.pattern().map_or(otherwise.into(), |pattern| typed_load(page, pattern))),
        (resource.ttl_rus > 0.0)
            .then(|| format!("TTL deletes {} RU/s", page.locale.number(resource.ttl_rus, 0))),
    ])
}

fn typed_load(page: &Page, pattern: &Pattern) -> String {
    let (locale, api) = (&page.locale, page.scenario().account.api);
    let rus = |rus| locale.number(rus, 0);
    let height = match (ruscope::workload::estimate::of_pattern(pattern, api), pattern.shape) {
        (Some(estimate), _) => Some(format!("an estimated peak of {} RU/s", rus(estimate.rus))),
        (None, Shape::Hourly) => None,
        (None, Shape::Steady) => Some(format!("{} RU/s", rus(pattern.peak_rus))),
        (None, _) => Some(format!("{} to {} RU/s", rus(pattern.base_rus), rus(pattern.peak_rus))),
    };
    let offset = pattern.utc_offset_minutes;
    listed(vec![
        Some(named(SHAPES, pattern.shape).into()),
        height,
        pattern.mean_to_peak.map(|share| format!("mean {} of peak", locale.share(share))),
        pattern.hot.map(|hot| {
            format!("{} on one {}", locale.share(hot.share), if hot.single_key { "key" } else { "partition" })
        }),
        pattern
            .regions
            .as_ref()
            .map(|it| format!("divided among regions, {} writes", locale.share(it.write_share))),
        (offset != 0).then(|| format!("{offset} minutes from UTC")),
    ])
}

fn storage(page: &Page, resource: &Resource) -> String {
    let (gb, growth) = (|gb| page.locale.number(gb, 1) + " GB", resource.storage_growth_gb_per_month);
    listed(vec![
        Some(gb(resource.storage_gb)),
        (growth != 0.0).then(|| format!("growing {} a month", gb(growth))),
    ])
}

fn account(page: &Page) -> String {
    let (account, backup) = (&page.scenario().account, page.scenario().account.backup);
    let region = |it: &Region| {
        Some(format!("{}{}", region_name(&it.name), if it.zone_redundant { " with zones" } else { "" }))
    };
    let switches = [
        (account.multi_write, "multi-region writes"),
        (account.dynamic_scaling, "dynamic scaling"),
        (account.burst, "burst capacity"),
        (account.free_tier, "free tier"),
        (account.azure_free_account, "Azure free account"),
    ];
    let mut parts: Vec<_> = account.regions.iter().map(region).collect();
    parts.extend(switches.map(|(is_on, name)| is_on.then(|| name.into())));
    parts.push(account.throughput_limit.map(|rus| format!("a limit of {}", page.locale.rus(rus))));
    let copies = (backup.policy == BackupPolicy::Periodic)
        .then(|| format!("every {} hours, kept for {}", backup.interval_hours, backup.retention_hours));
    format!(
        "Account: {}. Backup: {}.",
        listed(parts),
        listed(vec![Some(named(BACKUPS, backup.policy).into()), copies])
    )
}

fn pricing(page: &Page) -> String {
    let (locale, prices) = (&page.locale, &page.scenario().prices);
    let mut parts = vec![
        Some(page.report().currency.clone()),
        prices.per_usd.map(|rate| format!("{} to the US dollar", locale.number(rate, 6))),
        (prices.discount > 0.0).then(|| format!("a discount of {}", locale.share(prices.discount))),
    ];
    for rates in prices.regions.iter().filter(|rates| page.scenario().account.is_in(&rates.name)) {
        parts.extend(Meter::ALL.map(|meter| {
            let (label, region) = (prices::LABELS[meter as usize], region_name(&rates.name));
            rates.get(meter).map(|rate| format!("{} ({label}; {region})", locale.number(rate, 6)))
        }));
    }
    parts.extend(page.scenario().reservation.iter().map(|held| {
        let expiry = held.expires.map_or(String::new(), |time| format!(" until {}", locale.date(time)));
        Some(format!("a {}-year reservation of {}{expiry}", held.years, locale.rus(held.rus)))
    }));
    format!("Prices: {}.", listed(parts))
}

fn outlook(page: &Page) -> String {
    let (locale, advice) = (&page.locale, page.options().advice);
    let failover = advice.failover && page.scenario().account.regions.len() > 1;
    format!(
        "From {} hours of {} load, with traffic growing {} a month. The advice keeps {} headroom, allows {} throttling{}.",
        locale.number(page.report().hours as f64, 0),
        if page.has_dates() { "measured" } else { "typed" },
        locale.percent(page.scenario().traffic_growth_per_month, 2),
        locale.percent(advice.headroom, 2),
        locale.percent(advice.refusal_budget, 2),
        if failover { " and survives a failover" } else { "" },
    )
}
