//! The account's regions and switches: from its own file, else the answers, the base or the series.

use ruscope::{
    Mode, price_list,
    scenario::{Account, MAX_REGIONS, Region, Resource},
};

use super::{Context, carry, merge, resource::Plan, source::Source};
use crate::{Choice, Problem, export, limits, metric::Metric, order::distinct};

pub fn settle(sources: &[Source], cx: &mut Context) -> Result<Account, Problem> {
    let names = distinct(cx.exports.iter().flat_map(|export| &export.account_names));
    if let [first, second, ..] = names.iter().collect::<Vec<_>>()[..] {
        return Err(Problem::new(format!(
            "found two accounts, {first} and {second}. Import one account at a time."
        )));
    }
    let base = cx.base.map(|base| &base.account);
    if let Some((held, name)) = base.and_then(|base| base.name.as_ref()).zip(names.first())
        && !held.eq_ignore_ascii_case(name)
    {
        cx.note(format_args!("These files are for the account {name}, but the scenario was for {held}."));
    }
    let mut account = match cx.exports.iter().flat_map(|export| &export.accounts).next_back() {
        Some(facts) => Account {
            azure_free_account: base.is_some_and(|base| base.azure_free_account),
            ..facts.account.clone()
        },
        None => without_file(sources, cx)?,
    };
    let group = cx.exports.iter().find_map(|export| export.resource_group.clone());
    account.name = names.first().map(|name| (*name).clone()).or_else(|| base?.name.clone());
    account.resource_group = group.or_else(|| base?.resource_group.clone());
    Ok(account)
}

fn without_file(sources: &[Source], cx: &mut Context) -> Result<Account, Problem> {
    let seen = distinct(sources.iter().filter_map(|source| source.series.labels.region.clone()));
    limits::check(seen.len(), MAX_REGIONS, "regions")?;
    let answered = cx.answers.anywhere(|answers| export::region(answers.region.as_ref()?));
    let priced = distinct(cx.exports.iter().flat_map(|export| &export.prices).map(|price| &price.region));

    let mut account = cx.base.map_or_else(|| Account::in_regions(&[]), |base| base.account.clone());
    // A lone region beside a stand-in came from the price file, and says nothing of the account.
    let is_placeholder =
        cx.known_base().is_none() && cx.base.is_some_and(|base| base.prices.regions.len() == 1);
    if is_placeholder && !cx.has_only_prices() && account.regions.len() == 1 {
        account.regions.clear();
    }
    let held = carry::names(&account);
    let resources = cx.base.map_or(&[][..], |base| &base.resources);
    let is_real = account.name.is_some() || resources.iter().any(Resource::exists);
    let is_settled = held.len() > 1 && is_real || resources.iter().any(names_regions);
    let answered = answered.filter(|name| seen.iter().all(|other| other == name));
    let wanted: Vec<String> = match answered {
        Some(name) if !held.contains(&name) && !is_settled => vec![name],
        _ if !held.is_empty() && (is_real || seen.is_empty() || seen.iter().any(|it| held.contains(it))) => {
            if answered.is_some_and(|name| held != [name]) {
                cx.note("The scenario already has the account's regions, so they were used in place of the answer.");
            }
            held.iter().chain(seen.iter().filter(|name| !held.contains(name))).cloned().collect()
        }
        Some(name) => vec![name],
        _ if !seen.is_empty() => seen.into_iter().collect(),
        _ if priced.len() == 1 && cx.has_only_prices() => priced.into_iter().cloned().collect(),
        _ => {
            let choices =
                price_list::REGIONS.iter().map(|listing| Choice::new(listing.name, listing.display_name));
            let text =
                "Which region is the account in? If it has several, add the output of \"az cosmosdb show\".";
            cx.ask("region", None, text, choices.collect());
            vec![price_list::BASIS.into()]
        }
    };
    limits::check(wanted.len(), MAX_REGIONS, "regions")?;
    let multi_write = cx.answers.anywhere(|answers| answers.multi_write);
    if wanted != held {
        let kept = if wanted.starts_with(&held) { held.len() } else { 0 };
        let added = &wanted[kept..];
        account.regions.truncate(kept);
        account.regions.extend(added.iter().map(|name| Region::named(name)));
        account.multi_write &= kept > 0;
        if kept > 0 {
            cx.note(format_args!("Added to the scenario's regions: {}.", added.join(", ")));
        } else if !held.is_empty() {
            cx.note(format_args!("The scenario moves from {} to {}.", held.join(", "), added.join(", ")));
        }
        if kept == 0 && wanted.len() > 1 {
            cx.note(format_args!(
                "The files do not say which region came first, so {} takes the writes.",
                wanted[0]
            ));
        }
        if kept <= 1 && wanted.len() > 1 && !account.multi_write && multi_write.is_none() {
            cx.ask("multiWrite", None, "Does the account take writes in every region?", yes_or_no());
        }
        if !cx.has_only_prices() {
            cx.note("Without the output of \"az cosmosdb show\", check the regions, zone redundancy, free tier and backup.");
        }
    }
    account.multi_write = multi_write.unwrap_or(account.multi_write);
    Ok(account)
}

fn names_regions(resource: &Resource) -> bool {
    resource.trace().is_some_and(|trace| merge::regions(trace) > 0)
        || resource.observed.iter().any(|series| series.region.is_some())
}

/// Dynamic scaling is asked about only where it changes the bill.
pub fn settle_scaling(account: &mut Account, plans: &[Plan], cx: &mut Context) {
    if cx.states_scaling() {
        return;
    }
    let answer = cx.answers.anywhere(|answers| answers.dynamic_scaling);
    // Azure reports Autoscaled RU only with dynamic scaling.
    let shown = plans.iter().any(|plan| plan.entry.has(Metric::Autoscaled)).then_some(true);
    let uneven = || plans.iter().filter(|plan| plan.is_uneven());
    match shown.or(answer).or(cx.known_base().map(|base| base.account.dynamic_scaling)) {
        Some(dynamic) => {
            account.dynamic_scaling = dynamic;
            // The base may never have needed to ask.
            let is_first = |plan: &Plan| {
                let held = plan.entry.base.and_then(Resource::trace);
                plan.timeline.mode == Some(Mode::Autoscale)
                    && held.is_none_or(|trace| trace.series.len() == 1)
            };
            if shown.or(answer).is_none() && uneven().any(is_first) {
                let state = if dynamic { "on" } else { "off" };
                cx.note(format_args!(
                    "Dynamic scaling is {state}, as in the scenario. It changes this bill."
                ));
            }
        }
        None if uneven().any(|plan| plan.timeline.mode.is_none_or(|mode| mode == Mode::Autoscale)) => {
            let text = "Is dynamic scaling (per-region and per-partition autoscale) on? The portal shows it under \
                        the account's Features.";
            cx.ask("dynamicScaling", None, text, yes_or_no());
        }
        None if plans.iter().any(|plan| plan.demand.is_some()) => {
            cx.note(
                "Dynamic scaling is taken to be on, as on new accounts. Check it before comparing autoscale.",
            );
        }
        None => {}
    }
}

fn yes_or_no() -> Vec<Choice> {
    vec![Choice::new(true, "Yes"), Choice::new(false, "No")]
}
