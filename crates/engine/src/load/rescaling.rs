//! A setting that its owner moves without a schedule. The month ahead may go as the data did, or stay as it is today.

use core::ops::Range;

use super::{DAY_HOURS, History, Side, WEEK_HOURS};
use crate::prelude::*;
use crate::scenario::{Resource, Schedule};

/// This many changes are a habit, as is a dip and a return, if the last was within a week.
const HABIT: usize = 4;
/// So are this many hours below its schedule in the last week.
const OFF_SCHEDULE_HOURS: usize = 8;

pub struct Rescaling {
    /// The least and the most that the setting is in each hour of the data.
    pub schedules: [Rc<Schedule>; 2],
    /// For a habit, the side that is nearer to how the data went.
    pub shown: Option<Side>,
}

impl Rescaling {
    /// `None` if today's setting is there to stay and serves all that the earlier ones did.
    pub fn of(
        resource: &Resource,
        history: &History,
        hours: &[i64],
        evidence: &Range<usize>,
        is_coarse: bool,
        needs: impl FnOnce() -> Vec<Load>,
    ) -> Option<Rescaling> {
        let (live, schedule, changes) =
            (resource.live_setting(), resource.live_schedule(), resource.history());
        let last = changes.last().filter(|_| live.mode != Mode::Serverless)?;
        let today = |at: usize| schedule.map_or(live.rus, |schedule| schedule.at(hours[at]));
        let then = |at: usize| match history.settings[at] {
            setting if setting.mode != Mode::Serverless && evidence.contains(&at) => setting.rus,
            _ => today(at),
        };
        let is_recent = last.from.hour() + WEEK_HOURS as i64 > hours[hours.len() - 1];
        let mut since_as_today = changes.iter().skip_while(|change| change.rus != live.rus);
        let has_come_back = since_as_today.any(|change| change.rus < live.rus);
        let last_week = evidence.end.saturating_sub(WEEK_HOURS).max(evidence.start)..evidence.end;
        let is_habit = match schedule {
            Some(_) => last_week.filter(|&at| then(at) < today(at)).count() >= OFF_SCHEDULE_HOURS,
            None => is_recent && (changes.len() > HABIT || has_come_back),
        };
        let higher: Vec<usize> = evidence.clone().filter(|&at| then(at) > today(at)).collect();
        let needs = if higher.is_empty() { Vec::new() } else { needs() };
        if !is_habit && higher.iter().all(|&at| needs[at] <= today(at).into()) {
            return None;
        }
        let lean: i64 = evidence.clone().map(|at| then(at).0 as i64 - today(at).0 as i64).sum();
        // A value for several hours is only their highest.
        let lowest = changes.iter().map(|change| change.rus).filter(|&rus| is_coarse && rus > Rus(0)).min();
        // A habit that began during the data stands for the hours before it too.
        let began = changes.get(1).map_or(0, |first| hours.partition_point(|&hour| hour < first.from.hour()));
        let period = if began + WEEK_HOURS <= evidence.end { WEEK_HOURS } else { DAY_HOURS };
        let as_lately =
            |at: usize| match at < began && began >= evidence.start + WEEK_HOURS && began < evidence.end {
                true => then(at + (evidence.end - 1 - at) / period * period).min(then(at)),
                false => then(at),
            };
        let least = |at| if is_habit { lowest.unwrap_or(as_lately(at)).min(today(at)) } else { today(at) };
        Some(Rescaling {
            schedules: [Schedule::over(hours, least), Schedule::over(hours, |at| then(at).max(today(at)))]
                .map(Rc::new),
            shown: is_habit.then_some(if lean > 0 { Side::Most } else { Side::Least }),
        })
    }
}
