//! One run of hours for accounts whose data covers different dates, or none.
//!
//! It is every hour that any dated account has. An account without one of them lends the same hour of the week,
//! taking its weeks in turn. A typed pattern repeats on its own clock.

use crate::load::{DAY_HOURS, WEEK_HOURS};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::{MAX_HOURS, Metric, Resource};

pub struct Hours {
    pub count: usize,
    /// For each account, the index of its own hour for each of these.
    pub own: Vec<Vec<u32>>,
    /// Whether an account's data stands in for hours that it lacks.
    pub are_borrowed: bool,
}

impl Hours {
    pub fn of(accounts: &[&PricedAccount]) -> Hours {
        // Serverless draws on no reservation, so its dates should not stretch the others'.
        let mut drawing: Vec<_> = accounts.iter().copied().filter(|it| !is_serverless(it)).collect();
        if drawing.is_empty() {
            drawing = accounts.into();
        }
        let hours = shared(&drawing);
        Hours {
            count: hours.len(),
            own: accounts.iter().map(|account| own_hours(account, &hours)).collect(),
            are_borrowed: drawing.iter().any(|it| is_dated(it) && *it.timeline.hours != hours),
        }
    }
}

fn is_serverless(account: &PricedAccount) -> bool {
    account.resource(0).mode == Mode::Serverless
}

fn is_dated(account: &PricedAccount) -> bool {
    let is_dated = |it: &Resource| {
        it.trace().is_some() || it.observed.iter().any(|series| series.metric == Metric::BilledRus)
    };
    account.scenario.resources.iter().any(is_dated)
}

/// The hours after which a typed account repeats.
fn period(account: &PricedAccount) -> i64 {
    account.timeline.hours.last().map_or(1, |last| last - Time::TYPED_WEEK.hour() + 1).max(1)
}

fn shared(accounts: &[&PricedAccount]) -> Vec<i64> {
    let Some(first) = accounts.first() else { return Vec::new() };
    if accounts.iter().all(|account| account.timeline == first.timeline) {
        return first.timeline.hours.to_vec();
    }
    let dated = accounts.iter().filter(|account| is_dated(account));
    let mut hours: Vec<i64> = dated.flat_map(|account| account.timeline.hours.iter().copied()).collect();
    if hours.is_empty() {
        let periods = || accounts.iter().map(|account| period(account));
        let longest = periods().max().unwrap_or(1);
        let mut multiples = (longest..=MAX_HOURS as i64).step_by(longest as usize);
        let whole = multiples.find(|length| periods().all(|period| length % period == 0));
        return (0..whole.unwrap_or(longest)).map(|hour| Time::TYPED_WEEK.hour() + hour).collect();
    }
    hours.sort();
    hours.dedup();
    hours.split_off(hours.len().saturating_sub(MAX_HOURS))
}

fn own_hours(account: &PricedAccount, hours: &[i64]) -> Vec<u32> {
    let own = &*account.timeline.hours;
    if own == hours {
        return (0..own.len() as u32).collect();
    }
    let (start, period) = (Time::TYPED_WEEK.hour(), (!is_dated(account)).then(|| period(account)));
    // Under a week of data lends the same hour of the day, and under a day any hour.
    let mut lenders = [WEEK_HOURS, DAY_HOURS, 1].map(|cycle| {
        let mut alike = vec![(0, Vec::new()); cycle];
        own.iter()
            .enumerate()
            .for_each(|(at, hour)| alike[hour.rem_euclid(cycle as i64) as usize].1.push(at));
        alike
    });
    let mut lent = |hour: i64| {
        lenders.iter_mut().find_map(|alike| {
            let slot = hour.rem_euclid(alike.len() as i64) as usize;
            let (turn, those) = &mut alike[slot];
            *turn += 1;
            those.get(*turn % those.len().max(1)).copied()
        })
    };
    let own_hour = |&hour: &i64| {
        let on_own_clock = period.map_or(hour, |period| start + (hour - start).rem_euclid(period));
        own.binary_search(&on_own_clock).ok().or_else(|| lent(hour)).unwrap_or(0) as u32
    };
    hours.iter().map(own_hour).collect()
}
