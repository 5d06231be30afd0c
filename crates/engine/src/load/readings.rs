//! The ways in which the month ahead may go like the data. Each side takes the one that goes furthest its way.

use super::stand_ins::{self, Likeness, StandIns};
use super::{DAY_HOURS, Side, WEEK_HOURS};
use crate::prelude::*;

/// The share by which whole weeks must move a bill to be a reading of their own.
const PART_WEEK: f64 = 0.02;

pub struct Readings {
    pub hours: Rc<Vec<i64>>,
    /// All the evidence, standing in for the hours outside it.
    pub whole: StandIns,
    /// Parts of the data that the month may go like instead, with the side that each may widen.
    pub parts: Vec<(Side, StandIns)>,
    /// The days left over from whole weeks may be all busy or all quiet, which a month is not.
    pub whole_weeks: StandIns,
}

/// What one side makes of the hours.
#[derive(Default)]
pub struct Chosen {
    pub stand_ins: StandIns,
    /// Whether whole weeks widened it.
    pub is_part_week: bool,
}

impl Readings {
    /// For a bill that follows the load, and comes to `amount` in each hour of the data.
    pub fn of_load(&self, side: Side, amount: impl Fn(usize) -> f64) -> Chosen {
        let parts = self.parts.iter().filter(|(widens, _)| *widens == side).map(|(_, part)| part);
        self.furthest([&self.whole].into_iter().chain(parts).collect(), side, amount)
    }

    /// For one that follows a setting alone.
    pub fn of_setting(&self, side: Side, amount: impl Fn(usize) -> f64) -> Chosen {
        self.furthest(vec![&Vec::new()], side, amount)
    }

    /// Whether counting every hour of the week equally would add much to some amounts.
    fn is_part_week(&self, amount: impl Fn(usize) -> f64) -> bool {
        let mut slots = [(0.0, 0.0); WEEK_HOURS];
        for (at, &hour) in self.hours.iter().enumerate() {
            let (sum, count) = &mut slots[Likeness::Weekday.slot(hour)];
            (*sum, *count) = (*sum + amount(at), *count + 1.0);
        }
        let seen = || slots.iter().filter(|(_, count)| *count > 0.0);
        let mean = seen().map(|(sum, _)| sum).sum::<f64>() / self.hours.len() as f64;
        let even = seen().map(|(sum, count)| sum / count).sum::<f64>() / seen().count() as f64;
        even - mean > PART_WEEK * mean.abs()
    }

    /// Nights, days and weekends each take their own reading, so that a rise in one hides no fall in another.
    fn furthest(&self, readings: Vec<&StandIns>, side: Side, amount: impl Fn(usize) -> f64) -> Chosen {
        if readings.len() == 1 && self.whole_weeks.is_empty() {
            return Chosen { stand_ins: readings[0].clone(), is_part_week: false };
        }
        let reach = |at: usize| if side == Side::Most { amount(at) } else { -amount(at) };
        let mut sources: Vec<Vec<usize>> = Vec::new();
        for reading in &readings {
            let mut own: Vec<usize> = (0..self.hours.len()).collect();
            stand_ins::fill(&mut own, reading);
            if !self.whole_weeks.is_empty() && self.is_part_week(|at| reach(own[at])) {
                sources.push(own.clone());
                stand_ins::fill(&mut own, &self.whole_weeks);
            }
            sources.push(own);
        }
        if sources.len() == 1 {
            return Chosen { stand_ins: readings[0].clone(), is_part_week: false };
        }
        let slots: Vec<usize> = self.hours.iter().map(|&hour| Likeness::KindOfDay.slot(hour)).collect();
        let mut best = [(f64::NEG_INFINITY, 0); 2 * DAY_HOURS];
        for (index, own) in sources.iter().enumerate() {
            let mut sums = [0.0; 2 * DAY_HOURS];
            slots.iter().zip(own).for_each(|(&slot, &from)| sums[slot] += reach(from));
            best.iter_mut().zip(sums).filter(|(best, sum)| *sum > best.0).for_each(|(best, sum)| {
                *best = (sum, index);
            });
        }
        let chosen = slots.iter().enumerate().map(|(at, &slot)| (at, sources[best[slot].1][at]));
        Chosen {
            stand_ins: chosen.filter(|(at, from)| at != from).collect(),
            is_part_week: sources.len() > readings.len(),
        }
    }
}
