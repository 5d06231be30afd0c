//! Hours without evidence of today's load, such as those before a container was created, are priced like hours with it.

use core::ops::Range;

use super::Side;
use crate::prelude::*;

const PERIODS: [usize; 2] = [168, 24];

/// Pairs of an hour outside `evidence` and the hour within it that stands in: the same hour of the week, or else of
/// the day. Where several qualify they take turns.
pub fn choose(
    hours: &[i64],
    evidence: &Range<usize>,
    is_known: impl Fn(usize) -> bool,
) -> Vec<(usize, usize)> {
    if evidence.len() == hours.len() {
        return Vec::new();
    }
    let slot = |at: usize, period: usize| hours[at].rem_euclid(period as i64) as usize;
    let mut slots = PERIODS.map(|period| vec![(Vec::new(), 0usize); period]);
    for at in evidence.clone().filter(|&at| is_known(at)) {
        slots.iter_mut().for_each(|slots| {
            let period = slots.len();
            slots[slot(at, period)].0.push(at);
        });
    }
    let mut stand_in = |at: usize| {
        slots.iter_mut().find_map(|slots| {
            let period = slots.len();
            let (choices, turn) = &mut slots[slot(at, period)];
            *turn += 1;
            Some((at, choices[(*turn - 1).checked_rem(choices.len())?]))
        })
    };
    (0..hours.len()).filter(|at| !evidence.contains(at)).filter_map(&mut stand_in).collect()
}

/// Pairs that give the hours left over from whole weeks an even share of each day of the week.
pub fn whole_weeks(hours: &[i64], evidence: &Range<usize>) -> Vec<(usize, usize)> {
    let [week, day] = PERIODS;
    let Some(first) = evidence.end.checked_sub(week).filter(|&first| first >= evidence.start) else {
        return Vec::new();
    };
    let is_unbroken = hours[hours.len() - 1] - hours[0] + 1 == hours.len() as i64;
    let spare = (0..hours.len() % week).filter(|_| is_unbroken);
    spare.map(|at| (at, first + (at + day - first % day) % day + day * (at % 7))).collect()
}

/// What whole weeks would add to the sum of some levels.
pub fn drift(levels: &[u32], pairs: &[(usize, usize)]) -> i64 {
    pairs.iter().map(|&(at, from)| i64::from(levels[from]) - i64::from(levels[at])).sum()
}

/// Moves a side's levels to those of whole weeks, if that widens it by more than `share`.
pub fn balance(
    by_region: &[Vec<u32>],
    pairs: &[(usize, usize)],
    side: Side,
    share: f64,
) -> Option<Vec<Vec<u32>>> {
    let total = by_region.iter().flatten().map(|&level| f64::from(level)).sum::<f64>();
    let moves = by_region.iter().map(|levels| drift(levels, pairs)).sum::<i64>() as f64;
    let widening = if side == Side::Most { moves } else { -moves };
    let reading = StandIns { pairs: Vec::new(), otherwise: vec![(side, pairs.to_vec())] };
    let mut balanced = (widening > share * total).then(|| by_region.to_vec())?;
    balanced.iter_mut().for_each(|levels| reading.fill(levels, side));
    Some(balanced)
}

/// Which hours are priced like which others.
pub struct StandIns {
    pub pairs: Vec<(usize, usize)>,
    /// Where the month may instead go like other hours of the data, their pairs and the side that they widen.
    pub otherwise: Vec<(Side, Vec<(usize, usize)>)>,
}

impl StandIns {
    pub fn fill<T: Copy + PartialOrd>(&self, values: &mut [T], side: Side) {
        let reading = |(_, pairs): &(Side, Vec<_>)| {
            let mut others = values.to_vec();
            copy(&mut others, pairs);
            others
        };
        let readings: Vec<_> =
            self.otherwise.iter().filter(|(widened, _)| *widened == side).map(reading).collect();
        copy(values, &self.pairs);
        for (at, other) in readings.into_iter().flat_map(|reading| reading.into_iter().enumerate()) {
            if (other > values[at]) == (side == Side::Most) {
                values[at] = other;
            }
        }
    }
}

fn copy<T: Copy>(values: &mut [T], pairs: &[(usize, usize)]) {
    pairs.iter().for_each(|&(at, from)| values[at] = values[from]);
}
