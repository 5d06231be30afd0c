//! The account's regions and switches: from its own file, else from the series and the answers.

use std::collections::{BTreeMap, BTreeSet};

use ruscope::{
    Time, price_list, say,
    scenario::{Account, MAX_REGIONS, Region},
};

use super::{
    dating::{Date, Exports},
    life::{self, Life},
    subjects::Subject,
};
use crate::{
    Choice, Problem,
    facts::{AccountState, File},
    limits,
    metric::Metric,
    record::AccountAnswers,
    remarks::Remarks,
    time::{Changes, DAY, Span, hull},
};

/// What building a resource needs to know of the account's regions.
pub struct Regions {
    pub count: Changes<u32>,
    /// Whether dynamic scaling is on, or may be.
    pub may_scale_apart: bool,
}

pub struct Settled {
    pub account: Account,
    pub serverless: Option<bool>,
    /// `None` unless the files say.
    pub dynamic_scaling: Option<bool>,
    /// The answers that it rests on.
    pub answers: AccountAnswers,
}

/// What is known of an account apart from its files.
pub struct Given<'a> {
    pub answers: &'a AccountAnswers,
    /// The account of the scenario that the first files were added to.
    pub typed: Option<&'a Account>,
}

pub fn settle(
    files: &[File],
    (subjects, exports): (&[Subject], &Exports),
    given: &Given,
    remarks: &mut Remarks,
) -> Result<Settled, Problem> {
    let lives = life::of_regions(subjects);
    limits::check(lives.len(), MAX_REGIONS, "regions")?;
    let all = || subjects.iter().flat_map(|subject| &subject.series);
    let scaled = hull(all().filter(|it| it.metric == Metric::Autoscaled).filter_map(|it| it.active.clone()));
    let mut seen = BTreeMap::<&String, Span>::new();
    for (region, series) in all().filter_map(|series| Some((series.labels.region.as_ref()?, series))) {
        let both = hull(seen.remove(region).into_iter().chain([series.data.clone()]));
        seen.extend(both.map(|both| (region, both)));
    }
    let agrees = |state: &AccountState, end: i64| {
        let fits = |(name, life): (&String, &Life)| {
            let is_listed = state.account.regions.iter().any(|region| region.name == *name);
            let is_alive = life.span().contains(&(end - 1));
            if is_listed {
                is_alive
            } else {
                !is_alive || seen[name].start >= end || seen[name].end + DAY <= end
            }
        };
        let is_scaled = scaled.as_ref().is_some_and(|scaled| scaled.start < end && end < scaled.end + DAY);
        lives.iter().all(fits) && !(is_scaled && state.dynamic_scaling == Some(false))
    };
    let dated = files.iter().enumerate().filter_map(|(index, file)| {
        let state = file.facts.account.as_ref()?;
        Some((exports.date(index, &|end| agrees(state, end)), state))
    });
    let stated = dated.max_by_key(|(date, _)| *date);

    let mut answers = AccountAnswers::default();
    let mut account = match stated {
        Some((Date::Today, state)) => state.account.clone(),
        Some((Date::Earlier(_), state)) => {
            remarks.note(
                "The account file matches an earlier export, so today's regions are from the latest data.",
            );
            with_regions_seen(state.account.clone(), &lives)
        }
        None => without_file(files, &lives, given, &mut answers, remarks),
    };
    for region in &mut account.regions {
        region.from = lives.get(&price_list::canonical(&region.name)).and_then(|life| life.from).map(Time);
        if let Some(from) = region.from {
            remarks.note(say!("The region {} was added on {}.", &region.name, from));
        }
    }
    let current = names(&account);
    for (name, life) in lives.iter().filter(|(name, _)| !current.contains(name)) {
        remarks.note(format_args!(
            "The account no longer has the region {name}, which counts only in the past."
        ));
        let (from, until) = (life.from.map(Time), life.until.map(Time));
        account.former_regions.push(Region { from, until, ..Region::named(name) });
    }
    let group = files.iter().filter_map(|file| file.facts.resource_group.clone()).min();
    let name = files.iter().find_map(|file| file.facts.account_names.first().cloned());
    let subscription = files.iter().find_map(|file| file.facts.subscription.clone());
    account.name = name.or_else(|| given.typed?.name.clone());
    account.subscription = subscription.or_else(|| given.typed?.subscription.clone());
    account.resource_group = group.or_else(|| given.typed?.resource_group.clone());
    if let Some(typed) = given.typed {
        (account.azure_free_account, account.azure_free_account_until) =
            (typed.azure_free_account, typed.azure_free_account_until);
    }
    // Azure reports Autoscaled RU only with dynamic scaling.
    let shown = scaled.map(|_| true);
    let dynamic_scaling = match stated {
        Some((Date::Today, state)) => state.dynamic_scaling.or(shown),
        _ => shown.or(stated.and_then(|(_, state)| state.dynamic_scaling)),
    };
    Ok(Settled { account, serverless: stated.map(|(_, state)| state.serverless), dynamic_scaling, answers })
}

pub fn names(account: &Account) -> Vec<String> {
    account.regions.iter().map(|region| price_list::canonical(&region.name)).collect()
}

/// Adds the regions that the data has at its end, oldest first, and takes away those that it shows to have gone.
fn with_regions_seen(mut account: Account, lives: &BTreeMap<String, Life>) -> Account {
    let held = names(&account);
    let has_ended =
        |it: &Region| lives.get(&price_list::canonical(&it.name)).is_some_and(|it| it.until.is_some());
    let mut added: Vec<_> = lives.iter().filter(|(name, _)| !held.contains(name)).collect();
    added.sort_by_key(|(_, life)| life.from);
    account.regions.extend(added.into_iter().map(|(name, _)| Region::named(name)));
    if !account.regions.iter().all(has_ended) {
        account.regions.retain(|region| !has_ended(region));
    }
    account.former_regions.clear();
    account
}

fn without_file(
    files: &[File],
    lives: &BTreeMap<String, Life>,
    given: &Given,
    used: &mut AccountAnswers,
    remarks: &mut Remarks,
) -> Account {
    let mut account = given.typed.cloned().unwrap_or_else(|| Account::in_regions(&[]));
    let (held, has_resources) = (names(&account), files.iter().any(|file| file.facts.is_about_resources()));
    let answered = given.answers.region.as_ref().filter(|_| lives.is_empty());
    used.region = answered.cloned();
    let mut named = lives.keys().chain(answered).peekable();
    if named.peek().is_some() && !named.any(|name| held.contains(name)) {
        (account.regions, account.multi_write) =
            (Vec::from_iter(answered.map(|it| Region::named(it))), false);
    }
    let kept = account.regions.len();
    let mut account = with_regions_seen(account, lives);
    if account.regions.is_empty() {
        let priced: BTreeSet<_> =
            files.iter().flat_map(|file| &file.facts.prices).map(|it| &it.region).collect();
        let only = priced.first().filter(|_| priced.len() == 1 && !has_resources);
        account.regions.push(Region::named(only.map_or(price_list::BASIS, |name| name)));
        if only.is_none() {
            let choices = price_list::REGIONS.iter().map(|it| Choice::new(it.name, it.display_name));
            let text =
                "Which region is the account in? If it has several, add the output of \"az cosmosdb show\".";
            remarks.ask("region", None, text.into(), choices.collect());
        }
    }
    let now = names(&account);
    if !held.is_empty() && now != held {
        remarks.note(format_args!("The scenario moves from {} to {}.", held.join(", "), now.join(", ")));
    }
    if now.len() > 1 {
        if kept == 0 {
            remarks.note(format_args!(
                "The files do not say which region came first, so {} takes the writes.",
                now[0]
            ));
        }
        if kept <= 1 && !account.multi_write && given.answers.multi_write.is_none() {
            remarks.ask_yes_or_no("multiWrite", "Does the account take writes in every region?");
        }
    }
    used.multi_write = given.answers.multi_write;
    account.multi_write = used.multi_write.unwrap_or(account.multi_write);
    if has_resources {
        remarks.note("Without the output of \"az cosmosdb show\", check the regions, zone redundancy, free tier and backup.");
    }
    account
}

impl Regions {
    pub fn of(settled: &Settled) -> Regions {
        let Account { regions, former_regions, .. } = &settled.account;
        let all = || regions.iter().chain(former_regions).map(life_of);
        let edges = all().flat_map(|life| [life.from, life.until]).flatten();
        let mut count = Changes::default();
        for time in BTreeSet::from_iter(edges.chain([i64::MIN])) {
            count.push(time, all().filter(|life| life.span().contains(&time)).count() as u32);
        }
        count.push(i64::MAX, regions.len() as u32);
        Regions { count, may_scale_apart: settled.dynamic_scaling != Some(false) }
    }
}

pub fn life_of(region: &Region) -> Life {
    Life { from: region.from.map(|time| time.0), until: region.until.map(|time| time.0) }
}
