//! Hours without evidence of today's load, such as those before a container was created, are priced like hours with it.

use core::ops::Range;

use super::{DAY_HOURS, WEEK_HOURS};
use crate::prelude::*;

/// Pairs of an hour of the data and the hour that is priced in its place.
pub type StandIns = Vec<(usize, usize)>;

/// The hours of a week before Saturday, in UTC.
pub const WORKING_HOURS: usize = 5 * DAY_HOURS;

/// What two hours share besides the time of day, the most alike first.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Weekday,
    /// The same hour of two working days, or of two days at the weekend.
    KindOfDay,
    HourAlone,
}

impl Likeness {
    pub const ANY: [Likeness; 3] = [Likeness::Weekday, Likeness::KindOfDay, Likeness::HourAlone];

    /// A number under [`WEEK_HOURS`] that like clock hours share.
    pub fn slot(self, hour: i64) -> usize {
        let since_monday = (hour - Time::TYPED_WEEK.hour()).rem_euclid(WEEK_HOURS as i64) as usize;
        match self {
            Likeness::Weekday => since_monday,
            Likeness::KindOfDay if since_monday >= WORKING_HOURS => DAY_HOURS + since_monday % DAY_HOURS,
            _ => since_monday % DAY_HOURS,
        }
    }
}

/// For each hour outside `evidence`, the most like one within it. Where several are as like, they take turns.
pub fn choose(
    hours: &[i64],
    evidence: &Range<usize>,
    likenesses: &[Likeness],
    is_known: impl Fn(usize) -> bool,
) -> StandIns {
    if evidence.len() == hours.len() {
        return Vec::new();
    }
    let mut slots: Vec<_> = likenesses.iter().map(|&it| (it, vec![(Vec::new(), 0); WEEK_HOURS])).collect();
    for at in evidence.clone().filter(|&at| is_known(at)) {
        slots.iter_mut().for_each(|(likeness, slots)| slots[likeness.slot(hours[at])].0.push(at));
    }
    let stand_in = |at: usize| {
        slots.iter_mut().find_map(|(likeness, slots)| {
            let (choices, turn) = &mut slots[likeness.slot(hours[at])];
            *turn += 1;
            Some((at, choices[usize::checked_rem(*turn - 1, choices.len())?]))
        })
    };
    (0..hours.len()).filter(|at| !evidence.contains(at)).filter_map(stand_in).collect()
}

/// Moves hours from the times of the week that the data has more often to those that it has less often.
pub fn whole_weeks(hours: &[i64]) -> StandIns {
    let mut slots = vec![Vec::new(); WEEK_HOURS];
    (0..hours.len()).for_each(|at| slots[Likeness::Weekday.slot(hours[at])].push(at));
    // Each hour of the day starts on another weekday, so that the remainders fall evenly on all.
    let in_turn = (0..DAY_HOURS).flat_map(|hour| (0..7).map(move |day| (day + hour) % 7 * DAY_HOURS + hour));
    let seen: Vec<_> = in_turn.map(|slot| &slots[slot]).filter(|own| !own.is_empty()).collect();
    let (mut spare, mut wanted) = (Vec::new(), Vec::new());
    for (index, own) in seen.iter().enumerate() {
        let share = (index + 1) * hours.len() / seen.len() - index * hours.len() / seen.len();
        spare.extend(&own[..own.len().saturating_sub(share)]);
        wanted.extend(core::iter::repeat_n(own[own.len() - 1], share.saturating_sub(own.len())));
    }
    spare.into_iter().zip(wanted).collect()
}

pub fn fill<T: Copy>(values: &mut [T], stand_ins: &[(usize, usize)]) {
    let sources: Vec<T> = stand_ins.iter().map(|&(_, from)| values[from]).collect();
    stand_ins.iter().zip(sources).for_each(|(&(at, _), value)| values[at] = value);
}
