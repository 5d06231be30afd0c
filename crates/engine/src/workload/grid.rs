//! Which samples fall in which clock hour.

use core::ops::Range;

use crate::time::{HOUR, Time};

/// A sample belongs to the hour that holds its midpoint. Longer steps are first cut into hours.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub start: Time,
    pub step: u32,
    pub first_hour: i64,
    /// How long a sample lasts within one hour.
    pub seconds: u32,
    per_hour: i64,
    /// The samples that the first hour lacks.
    missing: i64,
    hours_per_sample: i64,
}

impl Grid {
    pub fn new(start: Time, step: u32) -> Grid {
        let seconds = i64::from(step).min(HOUR);
        // In half-seconds, since an odd step has its midpoint on one.
        let midpoint = 2 * start.0 + seconds;
        Grid {
            start,
            step,
            first_hour: midpoint.div_euclid(2 * HOUR),
            seconds: seconds as u32,
            per_hour: HOUR / seconds,
            missing: midpoint.rem_euclid(2 * HOUR) / (2 * seconds),
            hours_per_sample: i64::from(step) / seconds,
        }
    }

    /// The hours that `len` samples reach.
    pub fn hours(&self, len: usize) -> Range<i64> {
        let count = (len as i64 + self.missing + self.per_hour - 1) / self.per_hour * self.hours_per_sample;
        self.first_hour..self.first_hour + count
    }

    /// The cells of one hour.
    #[inline]
    pub fn slice<'a>(&self, cells: &'a [u32], hour: i64) -> &'a [u32] {
        &cells[self.range(cells.len(), hour)]
    }

    #[inline]
    pub fn range(&self, len: usize, hour: i64) -> Range<usize> {
        let mut offset = hour - self.first_hour;
        if self.hours_per_sample > 1 {
            offset = offset.div_euclid(self.hours_per_sample);
        }
        let first = offset * self.per_hour - self.missing;
        let within = |at: i64| at.max(0).min(len as i64) as usize;
        within(first)..within(first + self.per_hour)
    }
}
