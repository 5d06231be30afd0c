//! Recognises a setting that a script moves every day or every week.

use std::collections::BTreeMap;

use ruscope::{Rus, Setting, Time, scenario::Schedule};

use super::{grid::runs, levels::History};
use crate::time::{HOUR, Span, joined};

const DAY: usize = Schedule::DAY;
const WEEK: usize = Schedule::WEEK;

/// The values before and after.
type Move = (Rus, Rus);

/// The highest value in each of the last hours, where the metrics give one.
struct Recent {
    first_hour: i64,
    values: Vec<Option<Rus>>,
}

/// How the moves that a schedule calls for compare with those made.
#[derive(Default)]
struct Fit {
    made: usize,
    missed: usize,
    extra: usize,
}

/// The schedule that still ran when the data ended.
pub fn recognise(history: &History) -> Option<Schedule> {
    let recent = Recent::of(history).filter(Recent::repeats)?.in_latest_phase();
    let usual_day = recent.usual(DAY, 5, None);
    let daily = recent.with_new_values(usual_day.clone());
    let weekly = recent.with_new_values(recent.usual(WEEK, 3, Some(&usual_day)));
    let (by_day, by_week) = (recent.fit(&daily, WEEK), recent.fit(&weekly, WEEK));
    // One week is always its own weekly schedule, so it counts only as a daily one that rests at the weekend.
    let (margin, is_weekly) = match recent.values.len() / WEEK {
        0 => (0, false),
        1 => {
            let (fit, midweek) = (recent.fit(&usual_day, WEEK), &weekly.0[DAY..4 * DAY]);
            (4, fit.made >= 8 && fit.extra == 0 && midweek.chunks(DAY).all(|day| day == usual_day.0))
        }
        _ => {
            // Two weeks that begin on a move show only three.
            let are_alike =
                recent.values.iter().zip(&recent.values[WEEK..]).all(|(left, right)| left == right);
            (2, recent.fit(&weekly, 3 * WEEK).is_good(if are_alike { 3 } else { 4 }))
        }
    };
    let schedule = if is_weekly && by_week.faults() + margin <= by_day.faults() {
        weekly
    } else if by_day.is_good(5) {
        daily
    } else {
        return None;
    };
    (schedule.lowest() < schedule.highest() && schedule.0.contains(&history.changes.latest().rus))
        .then_some(schedule)
}

impl Fit {
    fn faults(&self) -> usize {
        self.missed + self.extra
    }

    fn is_good(&self, fewest: usize) -> bool {
        self.made >= fewest && self.made > self.missed && self.made > self.extra
    }
}

impl Recent {
    /// Up to three weeks, all in today's mode.
    fn of(history: &History) -> Option<Recent> {
        let (known, changes) = (joined(history.known.iter().cloned()), &history.changes);
        let mode = changes.latest().mode;
        let in_mode = changes.0.iter().rev().take_while(|(_, setting)| setting.mode == mode).last()?.0;
        let end = Time(known.last()?.end - 1).hour() + 1;
        let first_hour = Time(in_mode + HOUR - 1).hour().max(end - 3 * WEEK as i64);
        let value = |hour: i64| {
            let span = hour * HOUR..(hour + 1) * HOUR;
            let next = known.get(known.partition_point(|it| it.end <= span.start))?;
            changes.during(span.clone()).map(|it: Setting| it.rus).max().filter(|_| next.start < span.end)
        };
        // Steps of several hours show that a setting moves, but not when.
        let is_vague = |span: &&Span| span.end - span.start > HOUR && span.end > (end - WEEK as i64) * HOUR;
        (changes.0.len() > 3 && history.uncertain.iter().filter(is_vague).count() < 2)
            .then(|| Recent { first_hour, values: (first_hour..end).map(value).collect() })
    }

    /// How the setting moved, if it did, at the start of this hour.
    fn move_at(&self, at: usize) -> Option<Move> {
        let (before, now) = ((*self.values.get(at.checked_sub(1)?)?)?, (*self.values.get(at)?)?);
        (before != now).then_some((before, now))
    }

    fn moves(&self) -> impl Iterator<Item = (usize, Move)> {
        (0..self.values.len()).filter_map(|at| Some((at, self.move_at(at)?)))
    }

    /// Whether most moves recur a day or a week apart, as those of a script that follows the load do not.
    fn repeats(&self) -> bool {
        let recurs = |&(at, step): &(usize, Move)| {
            let others = [at + DAY, at + WEEK, at.wrapping_sub(DAY), at.wrapping_sub(WEEK)];
            others.into_iter().any(|other| self.move_at(other) == Some(step))
        };
        self.moves().filter(recurs).count() * 2 > self.moves().count()
    }

    /// Moves the hours before a clock change to where a script on local time now puts them.
    fn in_latest_phase(mut self) -> Recent {
        if let Some(last) = self.last_move_before_shift(1) {
            self.values.copy_within(..=last, 1);
        } else if let Some(last) = self.last_move_before_shift(DAY - 1) {
            self.values.copy_within(1..=last, 0);
        }
        self
    }

    /// The last move at the old time of day, if raises and cuts alike have since come `shift` hours later.
    fn last_move_before_shift(&self, shift: usize) -> Option<usize> {
        let mut seen = BTreeMap::new();
        for (at, step) in self.moves() {
            seen.entry((step, at % DAY)).or_insert((at, at)).1 = at;
        }
        let shifted = |(&(step, hour), &(_, last_old)): (&(Move, usize), &(usize, usize))| {
            let &(first_new, _) = seen.get(&(step, (hour + shift) % DAY))?;
            (last_old < first_new).then_some((step.0 < step.1, last_old, first_new))
        };
        let pairs: Vec<_> = seen.iter().filter_map(shifted).collect();
        let (last_old, first_new) = (pairs.iter().map(|it| it.1).max()?, pairs.iter().map(|it| it.2).min()?);
        let has_both = pairs.iter().any(|it| it.0) && pairs.iter().any(|it| !it.0);
        (has_both && last_old + 1 < first_new).then_some(last_old)
    }

    fn planned(&self, schedule: &Schedule, at: usize) -> Rus {
        schedule.at(self.first_hour + at as i64)
    }

    /// Each hour's commonest value over the last few periods. A tie goes to `otherwise`, or else to the latest.
    fn usual(&self, period: usize, periods: usize, otherwise: Option<&Schedule>) -> Schedule {
        let mut previous = self.values.iter().flatten().next().copied().unwrap_or_default();
        let slot = |hour: i64| {
            let first = (hour - self.first_hour).rem_euclid(period as i64) as usize;
            let seen: Vec<_> = self.values.iter().skip(first).step_by(period).flatten().copied().collect();
            let seen = &seen[seen.len().saturating_sub(periods)..];
            let expected = otherwise.map(|schedule| schedule.at(hour));
            let votes =
                |value: &Rus| (seen.iter().filter(|it| *it == value).count(), Some(*value) == expected);
            previous = seen.iter().copied().max_by_key(votes).or(expected).unwrap_or(previous);
            previous
        };
        let monday = Time::TYPED_WEEK.hour();
        Schedule((monday..monday + period as i64).map(slot).collect())
    }

    /// Replaces each value for which the script set one other, the last two times that it was due.
    fn with_new_values(&self, mut schedule: Schedule) -> Schedule {
        let planned: Vec<_> = (0..self.values.len()).map(|at| self.planned(&schedule, at)).collect();
        let set = |run: std::ops::Range<usize>| {
            Some((planned[run.start], self.values[run.start.midpoint(run.end)]?))
        };
        let times: Vec<_> = runs(&planned, |left, right| left == right).filter_map(set).collect();
        // One new value that has stood through two moves was set by hand, in place of the script.
        if let [.., (_, first), (_, second), (_, last)] = times[..]
            && first == last
            && second == last
            && !schedule.0.contains(&last)
        {
            return schedule;
        }
        for value in &mut schedule.0 {
            let mut latest = times.iter().rev().filter(|(planned, _)| planned == value).map(|(_, set)| *set);
            if let Some((new, _)) = latest.next().zip(latest.next()).filter(|(last, before)| last == before) {
                *value = new;
            }
        }
        schedule
    }

    /// Over the last `hours`.
    fn fit(&self, schedule: &Schedule, hours: usize) -> Fit {
        let mut fit = Fit::default();
        for at in self.values.len().saturating_sub(hours).max(1)..self.values.len() {
            let Some((before, now)) = self.values[at - 1].zip(self.values[at]) else { continue };
            let (made, due) =
                (now.cmp(&before), self.planned(schedule, at).cmp(&self.planned(schedule, at - 1)));
            if made == due {
                fit.made += usize::from(due.is_ne());
            } else {
                fit.missed += usize::from(due.is_ne());
                fit.extra += usize::from(made.is_ne());
            }
        }
        fit
    }
}
