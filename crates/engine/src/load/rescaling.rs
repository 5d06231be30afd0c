//! A setting that its owner moves, on no schedule, or on one that is new or not always kept.

use core::ops::Range;

use super::stand_ins::{self, Likeness};
use super::{DAY_HOURS, History, Placement, Side, WEEK_HOURS};
use crate::prelude::*;
use crate::scenario::{Resource, Schedule};

/// This many changes are a habit, as is a dip and a return, if the last was recent.
const HABIT: usize = 4;
/// So are this many hours below its schedule in the last week.
const OFF_SCHEDULE_HOURS: usize = 8;

pub struct Rescaling {
    /// The least and the most that the setting is in each hour of the data.
    pub schedules: [Rc<Schedule>; 2],
    /// For a habit, the side that is nearer to how the setting has gone lately.
    pub shown: Option<Side>,
}

impl Rescaling {
    /// `None` if today's setting is there to stay and serves all that the earlier ones did.
    pub fn of(
        resource: &Resource,
        placement: &Placement,
        history: &History,
        evidence: &Range<usize>,
        is_coarse: bool,
    ) -> Option<Rescaling> {
        let (live, schedule, changes) =
            (resource.live_setting(), resource.live_schedule(), resource.history());
        let last = changes.last().filter(|_| live.mode != Mode::Serverless)?;
        let (hours, needs) = (&placement.demand.hours, history.needs(placement));
        let today = |at: usize| schedule.map_or(live.rus, |schedule| schedule.at(hours[at]));
        let then = |at: usize| match history.settings[at] {
            setting if setting.mode != Mode::Serverless && evidence.contains(&at) => setting.rus,
            _ => today(at),
        };
        let was_needed = |at: usize| then(at) > today(at) && needs[at] > today(at).into();

        // The setting that the latest run of changes began from, and those changes. A switch of mode ends a habit.
        let in_mode = &changes[changes.iter().rposition(|it| it.mode != live.mode).map_or(0, |at| at + 1)..];
        let stay = |at: usize| in_mode[at + 1].from.hour() - in_mode[at].from.hour();
        // A habit that has twice paused for long, as a monthly one does, is not over when it does so again.
        let mut stays: Vec<i64> = (1..in_mode.len().saturating_sub(1)).map(stay).collect();
        stays.sort_unstable();
        let patience = stays.iter().rev().nth(1).map_or(0, |stay| stay * 5 / 2).max(WEEK_HOURS as i64);
        let is_pause = |&at: &usize| stay(at) > patience;
        let run = &in_mode[(0..in_mode.len().saturating_sub(1)).rfind(is_pause).unwrap_or(0)..];
        let began = run.get(1).map_or(0, |first| hours.partition_point(|&hour| hour < first.from.hour()));
        let stood = hours[hours.len() - 1] - last.from.hour();
        let is_new = began + WEEK_HOURS > evidence.end;
        let is_habit = match schedule {
            Some(_) => {
                let last_week = evidence.end.saturating_sub(WEEK_HOURS).max(evidence.start)..evidence.end;
                is_new && began > evidence.start + DAY_HOURS
                    || last_week.filter(|&at| then(at) < today(at)).count() >= OFF_SCHEDULE_HOURS
            }
            None => {
                let mut since_as_today = in_mode.iter().skip_while(|change| change.rus != live.rus);
                stood < patience
                    && (in_mode.len() > HABIT || since_as_today.any(|change| change.rus < live.rus))
            }
        };
        let over = |value: &dyn Fn(usize) -> Rus| Rc::new(Schedule::over(hours, value));
        let lean = |expected: &dyn Fn(usize) -> Rus, sides: [&dyn Fn(usize) -> Rus; 2]| {
            let total = |setting: &dyn Fn(usize) -> Rus| evidence.clone().map(setting).sum::<Rus>().0;
            Some(if 2 * total(expected) > total(sides[0]) + total(sides[1]) {
                Side::Most
            } else {
                Side::Least
            })
        };
        if !is_habit {
            // Since a schedule first ran for a day, the nights that it missed or overran are part of how it runs.
            let first_day =
                || first_run(began.max(evidence.start)..evidence.end, DAY_HOURS, |at| then(at) == today(at));
            let kept_from = schedule.map_or(evidence.end, |_| first_day().unwrap_or(began));
            let ran = |at: usize| if at >= kept_from { then(at) } else { today(at) };
            let departures: u64 = evidence.clone().map(|at| ran(at).0.abs_diff(today(at).0)).sum();
            let is_irregular = departures * 100 > evidence.clone().map(today).sum::<Rus>().0;
            let least = |at: usize| ran(at).min(today(at));
            let most = |at: usize| {
                if schedule.is_none() || was_needed(at) { then(at) } else { ran(at) }.max(today(at))
            };
            let shown = lean(&ran, [&least, &most]).filter(|_| is_irregular);
            let applies = is_irregular || evidence.clone().any(was_needed);
            return applies.then(|| Rescaling { schedules: [over(&least), over(&most)], shown });
        }

        // A habit that began during the data stands for the like hours before it too.
        let mut lately: Vec<Rus> = (0..hours.len()).map(then).collect();
        let since = began.clamp(evidence.start, evidence.end)..evidence.end;
        stand_ins::fill(&mut lately, &stand_ins::choose(hours, &since, &Likeness::ANY[..2], |_| true));
        let lately = |at: usize| lately[at];
        let mut used: Vec<Rus> = in_mode.iter().map(|change| change.rus).collect();
        used.sort_unstable();
        // At the least it is lowered whenever the load allows. A value for several hours is only their highest.
        let least = |at: usize| {
            let serving = used.partition_point(|&rus| !is_coarse && Load::from(rus) < needs[at]);
            used.get(serving).map_or(today(at), |&rus| rus.min(today(at))).min(then(at))
        };
        let most = |at: usize| lately(at).max(if was_needed(at) { then(at) } else { today(at) });
        // One that has stood for longer than ever, and than a weekend, may have ended.
        let pauses = run.windows(2).skip(1).map(|pair| pair[1].from.hour() - pair[0].from.hour());
        let has_ended = schedule.is_none() && stood > pauses.fold(3 * DAY_HOURS as i64, i64::max);
        let expected = |at: usize| if has_ended { today(at) } else { lately(at) };
        let shown = lean(&expected, [&least, &most]);
        Some(Rescaling { schedules: [over(&least), over(&most)], shown })
    }
}

/// The first hour of the first `length` in a row for which something `holds`.
fn first_run(mut hours: Range<usize>, length: usize, holds: impl Fn(usize) -> bool) -> Option<usize> {
    let mut run = 0;
    let last = hours.find(|&at| {
        run = if holds(at) { run + 1 } else { 0 };
        run == length
    })?;
    Some(last + 1 - length)
}
