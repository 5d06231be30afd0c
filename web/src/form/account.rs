//! The account's regions, switches and reservations.

use std::rc::Rc;

use ruscope::advice::Change;
use ruscope::price_list::{self, REGIONS};
use ruscope::scenario::{Account, Api, BackupPolicy, Region, Reservation};
use ruscope::{Rus, Scenario, Time};
use yew::prelude::*;

use super::resource::{figure, whole};
use super::{Choices, Form};
use crate::page::Page;
use crate::widgets::{Kind, group, hint, only_if, refusal, tag};

pub const TERMS: Choices<u32> = &[(1, "1 year"), (3, "3 years")];
const APIS: Choices<Api> = &[
    (Api::Nosql, "NoSQL"),
    (Api::Mongodb, "MongoDB"),
    (Api::Cassandra, "Cassandra"),
    (Api::Gremlin, "Gremlin"),
    (Api::Table, "Table"),
];
pub const BACKUPS: Choices<BackupPolicy> = &[
    (BackupPolicy::Periodic, "Periodic"),
    (BackupPolicy::Continuous7Days, "Continuous, 7 days"),
    (BackupPolicy::Continuous30Days, "Continuous, 30 days"),
    (BackupPolicy::Continuous35Days, "Continuous, 35 days"),
];
/// What Add region offers first.
const COMMON_REGIONS: [&str; 4] = ["westus2", "eastus2", "northeurope", "westeurope"];

fn account(page: &Page) -> (Form<Account>, &Account) {
    (Form::of_scenario(page).within("account", |it| Some(&mut it.account)), &page.entered().account)
}

pub fn region_name(name: &str) -> AttrValue {
    price_list::find(name).map_or_else(|| name.to_owned().into(), |listing| listing.display_name.into())
}

pub fn region_picker(page: &Page, label: &'static str, shown: usize) -> Html {
    let regions = &page.scenario().account.regions;
    only_if(regions.len() > 1, || {
        let names = regions.iter().map(|region| region_name(&region.name)).collect();
        Form::of_options(page, None).list(label, names, Some(shown), Rc::new(|it, at| it.region = Some(at)))
    })
}

pub fn regions(page: &Page) -> Html {
    let (form, regions) = (Form::of_scenario(page), &page.entered().account.regions);
    let taken: Vec<String> = regions.iter().map(|region| price_list::canonical(&region.name)).collect();
    let is_free = |name: &str| !taken.iter().any(|taken| taken == name);
    let row = |(at, region): (usize, &Region)| {
        let offered = REGIONS.iter().filter(|listing| is_free(listing.name) || listing.name == taken[at]);
        let mut offered: Vec<(AttrValue, AttrValue)> =
            offered.map(|it| (it.name.into(), it.display_name.into())).collect();
        let chosen = offered.iter().position(|(name, _)| *name == taken[at]).unwrap_or_else(|| {
            offered.push((region.name.clone().into(), region.name.clone().into()));
            offered.len() - 1
        });
        let names = offered.iter().map(|(_, shown)| shown.clone()).collect();
        let label = if at == 0 { "Region".into() } else { format!("Region {}", at + 1) };
        let replace = move |it: &mut Scenario, choice: usize| it.edit_region(at, Some(&offered[choice].0));
        let zones = form.within("", move |it| it.account.regions.get_mut(at));
        let planned = only_if(region.planned, || hint("Planned: the data has no load for it."));
        let extras = vec![
            zones.check(("Availability zones", ""), region.zone_redundant, |it, is_on| {
                it.zone_redundant = is_on
            }),
            only_if(regions.len() > 1, || form.button("Remove", move |it| it.edit_region(at, None))),
        ];
        group(vec![
            form.list(&label, names, Some(chosen), Rc::new(replace)),
            planned,
            tag("div", "spread", extras),
        ])
    };
    let next = COMMON_REGIONS
        .into_iter()
        .chain(REGIONS.iter().map(|listing| listing.name))
        .find(|name| is_free(name));
    let add = next.map_or(Html::default(), |name| {
        form.button("+ Add region", move |it| it.edit_region(it.account.regions.len(), Some(name)))
    });
    let error = page.shown.error.as_ref().filter(|error| error.field.starts_with("account.regions"));
    let message = error.map_or(Html::default(), |error| refusal(page, error));
    group(vec![regions.iter().enumerate().map(row).collect(), message, add])
}

pub fn multi_write(page: &Page) -> Html {
    let (form, account) = account(page);
    only_if(account.regions.len() > 1 || account.multi_write, || {
        let words = ("Multi-region writes", "Twice the price, and no 1.5× for autoscale.");
        form.check(words, account.multi_write, |it, is_on| it.multi_write = is_on)
    })
}

fn dynamic_scaling(page: &Page) -> Html {
    let words = ("Dynamic scaling", "Each partition and region scales apart. On for new accounts.");
    Form::of_scenario(page).check(words, page.entered().account.dynamic_scaling, |it, is_on| {
        Change { settings: Vec::new(), dynamic_scaling: Some(is_on) }.apply(it);
    })
}

pub fn switches(page: &Page) -> Html {
    let (form, account) = account(page);
    let free = ("Free tier", "The first 1,000 RU/s and 25 GB.");
    group(vec![multi_write(page), form.check(free, account.free_tier, |it, is_on| it.free_tier = is_on)])
}

pub fn names(page: &Page) -> Html {
    let (form, account) = account(page);
    group(vec![
        form.text("name", ("Account name", ""), account.name.as_deref(), |it, name| it.name = name),
        form.text("resourceGroup", ("Resource group", ""), account.resource_group.as_deref(), |it, name| {
            it.resource_group = name;
        }),
    ])
}

pub fn more(page: &Page) -> Html {
    let (form, account) = account(page);
    let (backup, policy) = (form.within("backup", |it| Some(&mut it.backup)), account.backup);
    let periodic = only_if(policy.policy == BackupPolicy::Periodic, || {
        let (every, kept) = (("Hours between copies", ""), ("Hours kept", "Two copies are free."));
        group(vec![
            backup.number("intervalHours", every, Kind::Whole, policy.interval_hours.into(), |it, hours| {
                it.interval_hours = hours as u32;
            }),
            backup.number("retentionHours", kept, Kind::Whole, policy.retention_hours.into(), |it, hours| {
                it.retention_hours = hours as u32;
            }),
        ])
    });
    let burst = ("Burst capacity", "Small partitions spend saved idle RU on short spikes.");
    let limit = ("Throughput limit (RU/s)", "Azure refuses a change that takes the account past it.");
    let trial = ("Azure free account", "400 RU/s and 25 GB in its first year.");
    group(vec![
        dynamic_scaling(page),
        form.check(burst, account.burst, |it, is_on| it.burst = is_on),
        form.check(trial, account.azure_free_account, |it, is_on| it.azure_free_account = is_on),
        only_if(account.azure_free_account, || {
            let until = (account.azure_free_account_until.map(|time| time.0 as f64), "in a year");
            form.optional(
                "azureFreeAccountUntil",
                ("Free until", "As yyyy-mm-dd."),
                Kind::Date,
                until,
                |it, time| {
                    it.azure_free_account_until = time.map(|time| Time(time as i64));
                },
            )
        }),
        form.optional(
            "throughputLimit",
            limit,
            Kind::Whole,
            (figure(account.throughput_limit), "none"),
            |it, rus| {
                it.throughput_limit = rus.map(whole);
            },
        ),
        form.select("API", APIS, account.api, |it, api| it.api = api),
        backup.select("Backup", BACKUPS, policy.policy, |it, policy| it.policy = policy),
        periodic,
        names(page),
    ])
}

pub fn traffic_growth(page: &Page) -> Html {
    let (words, growth) = (("Traffic growth (% a month)", ""), page.entered().traffic_growth_per_month);
    Form::of_scenario(page).amount("trafficGrowthPerMonth", words, Kind::Percent, growth, |it, share| {
        it.traffic_growth_per_month = share;
    })
}

pub fn reservations(page: &Page) -> Html {
    let form = Form::of_scenario(page);
    let row = |(at, held): (usize, &Reservation)| {
        let one = form.within(&format!("reservation[{at}]"), move |it| it.reservation.get_mut(at));
        let (size, expiry) =
            (("Reserved RU/s", "As on the reservation in Azure."), held.expires.map(|time| time.0 as f64));
        group(vec![
            one.number("rus", size, Kind::Whole, held.rus.0 as f64, |it, rus| it.rus = whole(rus)),
            one.segments("Term held", TERMS, held.years, |it, years| it.years = years),
            one.optional("expires", ("Expires", ""), Kind::Date, (expiry, "yyyy-mm-dd"), |it, time| {
                it.expires = time.map(|time| Time(time as i64));
            }),
            form.button("Remove reservation", move |it| _ = it.reservation.remove(at)),
        ])
    };
    group(vec![
        page.entered().reservation.iter().enumerate().map(row).collect(),
        form.button("+ Add reservation", |it| {
            it.reservation.push(Reservation { years: 1, rus: Rus(1_000), expires: None })
        }),
    ])
}
