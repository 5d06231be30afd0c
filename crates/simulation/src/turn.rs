//! A past that was unlike today: the load stepped or drifted, or a script began, ended or gave way to autoscale.

use std::fmt;

use fastrand::Rng;

use crate::generate::{between, chance, pick};
use crate::{Account, Case, DAY, Flaws, Kind, Mode, PARTITION_RUS, Resource, Setting, WEEK, round_up};

/// A case with another past. The month ahead is still that of the case it was made from, unless the past goes on.
pub struct Turn {
    pub exported: Case,
    /// Whether the month ahead goes as the past did.
    pub goes_on: bool,
    what: String,
}

impl Turn {
    /// Whether the first resource has had one setting, layout and set of regions for over two weeks.
    pub fn applies(case: &Case) -> bool {
        let (account, resource) = (&case.account, &case.account.resources[0]);
        account.hours > 2 * WEEK
            && account.regions_since() == 0
            && !account.is_serverless()
            && account.throughput_limit.is_none()
            && !case.is_throttled()
            && (resource.scheduled || resource.has_one_setting())
            && resource.layouts.len() == 1
            && resource.sale.is_none()
    }

    /// The turn is from two days old to all but a week of the data, and is half the time in the last week.
    pub fn of(case: &Case, seed: u64) -> Turn {
        let (mut rng, mut account) = (Rng::with_seed(!seed), case.account.clone());
        let oldest = if rng.bool() { WEEK } else { account.hours - WEEK };
        let latest = account.hours - rng.usize(2 * DAY..=oldest);
        // A weekend cannot show what has become of the working days.
        let hour = (0..=latest).rfind(|&hour| account.working_hours(hour) >= DAY).unwrap_or(0);
        if !account.resources[0].scheduled
            && account.resources.iter().any(|it| it.life.start > 0)
            && rng.bool()
        {
            return with_an_initial_load(case, &mut rng);
        }
        let mut resource = account.resources[0].clone();
        let what = match rng.u8(0..6) {
            0 | 1 if resource.scheduled => return with_missed_days(case, &mut rng),
            _ if resource.scheduled => before_the_script(&mut resource, hour),
            0 => under_a_script(&account, &mut resource, hour),
            kind => {
                // A nightly job only grows: one that shrinks moves the day by less than any step that is looked for.
                let factor =
                    between(&mut rng, 1.15, 4.0).powi(if kind == 3 { -1 } else { pick(&mut rng, &[1, -1]) });
                other_load(&mut resource, hour, factor, kind)
            }
        };
        account.resources[0] = resource;
        let only_levels = Flaws { missing: vec![Kind::Normalized, Kind::RequestUnits], ..Flaws::default() };
        let flaws = if chance(&mut rng, 0.15) { only_levels } else { case.flaws.clone() };
        let flaws = if flaws.leave_a_trace(&account) { flaws } else { Flaws::default() };
        Turn { exported: Case { account, flaws }, goes_on: false, what: format!("until hour {hour}, {what}") }
    }
}

/// Every resource that was created a week and a half ago or more began with up to three days of heavier load.
fn with_an_initial_load(case: &Case, rng: &mut Rng) -> Turn {
    let (mut account, hours) = (case.account.clone(), rng.usize(6..=3 * DAY));
    for resource in account.resources.iter_mut().filter(|it| it.life.start > 0 && it.life.len() > 11 * DAY) {
        let first = resource.life.start..resource.life.start + hours;
        for demand in resource.demand.iter_mut().flatten() {
            let highest = demand.iter().copied().fold(0.0, f64::max);
            demand[first.clone()].fill(2.0 * highest);
        }
    }
    let exported = Case { account, flaws: Flaws::default() };
    Turn { exported, goes_on: false, what: format!("an initial load of {hours} hours") }
}

/// A job that does not run on some days, and a script that stays low on those.
fn with_missed_days(case: &Case, rng: &mut Rng) -> Turn {
    let mut account = case.account.clone();
    let days: Vec<_> = (2..account.hours / DAY).filter(|_| chance(rng, 0.15)).collect();
    let resource = &mut account.resources[0];
    let low = (0..DAY * 7).min_by_key(|&hour| resource.settings[hour].rus).unwrap_or(0);
    for hour in days.iter().flat_map(|day| day * DAY..(day + 1) * DAY) {
        resource.settings[hour] = resource.settings[low];
        resource.demand.iter_mut().flatten().for_each(|hours| hours[hour] = hours[low]);
    }
    let exported = Case { account, flaws: Flaws::default() };
    Turn { exported, goes_on: true, what: format!("no job on days {days:?}") }
}

fn before_the_script(resource: &mut Resource, until: usize) -> String {
    // Until it has been lowered, raised and lowered again, nothing tells a script from a change by hand.
    let moves =
        (1..resource.settings.len()).rev().filter(|&at| resource.settings[at] != resource.settings[at - 1]);
    let until = moves.take(4).last().map_or(0, |fourth| until.min(fourth - 1));
    let highest = Setting { rus: resource.highest_ahead(), ..resource.setting_today() };
    resource.settings[..until].fill(highest);
    resource.scheduled = false;
    format!("no script, or until hour {until}")
}

/// Manual throughput, lowered in the hours of the day that never need more than a third of today's.
fn under_a_script(account: &Account, resource: &mut Resource, until: usize) -> String {
    let (high, layout) = (resource.setting_today().rus, resource.partitions_today().to_vec());
    let lowest = resource.minimum(Mode::Manual, account.today(), PARTITION_RUS * layout.len() as u64);
    let low = round_up(high as f64 / 3.0, 100).max(lowest).min(high);
    let fits = |hour: usize| {
        let hours = resource.demand.iter().flatten().flat_map(|hours| hours.iter().skip(hour).step_by(DAY));
        hours.copied().fold(0.0, f64::max) * (layout.len() as f64) < low as f64
    };
    let day: Vec<_> = (0..DAY).map(|hour| Setting::manual(if fits(hour) { low } else { high })).collect();
    (0..until).for_each(|hour| resource.settings[hour] = day[hour % DAY]);
    format!("a script between {low} and {high}")
}

fn other_load(resource: &mut Resource, until: usize, factor: f64, kind: u8) -> String {
    let (name, share): (_, fn(usize, usize) -> f64) = match kind {
        1 => ("drifting from", |hour, until| 1.0 - hour as f64 / until as f64),
        2 => ("before 08:00", |hour, _| f64::from(hour % DAY < 8)),
        3 => ("at 02:00 drifting from", |hour, until| {
            f64::from(hour % DAY == 2) * (1.0 - hour as f64 / until as f64)
        }),
        _ => ("at", |_, _| 1.0),
    };
    for hours in resource.demand.iter_mut().flatten() {
        (0..until).for_each(|hour| hours[hour] *= 1.0 + (factor - 1.0) * share(hour, until));
    }
    format!("load {name} {factor:.2} times today's")
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} | export: {}", self.what, self.exported.flaws)
    }
}
