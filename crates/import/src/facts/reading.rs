//! How to get from the samples that a reader stored to times in UTC and true values.

use ruscope::Time;

use crate::{
    DecimalMark, Problem,
    metric::Metric,
    read::{settle, swap_day_and_month},
    samples::{Block, Samples},
    time::{Span, gcd},
};

#[derive(Clone, Copy)]
pub struct Reading {
    /// Swap day and month, in the zone with this offset.
    pub swap: Option<i64>,
    pub shift: i64,
    /// Round times to multiples of this.
    pub snap: Option<i64>,
    pub mark: DecimalMark,
}

impl Reading {
    #[inline(always)]
    pub fn time(&self, stored: u32) -> i64 {
        let time =
            i64::from(self.swap.map_or(stored, |offset| swap_day_and_month(stored, offset))) + self.shift;
        self.snap.map_or(time, |step| (time + step / 2) / step * step)
    }

    /// The block's stride, if it survives this reading.
    fn stride(&self, block: &Block) -> Option<i64> {
        block.stride().filter(|_| self.swap.is_none() && self.snap.is_none()).map(i64::from)
    }

    /// A value for each of `len` steps from `start`, with NaN for a gap.
    pub fn values(
        &self,
        samples: &Samples,
        metric: Metric,
        (start, step, len): (i64, i64, usize),
    ) -> Result<Vec<f64>, Problem> {
        let mut cells = vec![f64::NAN; len];
        for block in samples.blocks() {
            self.place(block, metric, (start, step), &mut cells).map_err(|time| conflict(metric, time))?;
        }
        Ok(cells)
    }

    /// Fails with a time that has two values.
    #[inline(never)]
    fn place(&self, block: &Block, metric: Metric, grid: (i64, i64), cells: &mut [f64]) -> Result<(), i64> {
        let (values, (start, step)) = (block.values(), grid);
        let put = |cell: &mut f64, stored: f64| {
            let value = settle(stored, self.mark);
            if cell.is_nan() {
                *cell = value;
            } else if metric == Metric::LogCharge && !value.is_nan() {
                *cell += value;
            } else if self.snap.is_some() || *cell == value || value.is_nan() {
                *cell = cell.max(value);
            } else {
                return false;
            }
            true
        };
        let time = |at| self.time(block.time(at));
        let nearest = |at| usize::try_from((time(at) - start + step / 2).div_euclid(step)).ok();
        if self.stride(block) == Some(step)
            && let Some(run) = nearest(0).and_then(|first| cells.get_mut(first..)?.get_mut(..values.len()))
        {
            let clash = run.iter_mut().zip(&*values).position(|(cell, &value)| !put(cell, value));
            return clash.map_or(Ok(()), |at| Err(time(at)));
        }
        for (at, &value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            if nearest(at).and_then(|cell| cells.get_mut(cell)).is_some_and(|cell| !put(cell, value)) {
                return Err(time(at));
            }
        }
        Ok(())
    }
}

fn conflict(metric: Metric, time: i64) -> Problem {
    Problem::new(format!(
        "found two different values of {} for one series at {}. Name the column that tells them apart Container, \
         Region or Partition; or, if the clocks went back, export in UTC.",
        metric.title(),
        Time(time).to_rfc3339()
    ))
}

/// The times of one series.
pub struct Times {
    pub first: i64,
    /// The greatest common divisor of the gaps between them.
    pub stride: i64,
    /// From the earliest to the latest.
    pub extent: Span,
    /// The same of those with a value.
    pub data: Option<Span>,
}

impl Times {
    pub fn of(samples: &Samples, reading: &Reading) -> Times {
        let first = samples.blocks().next().map_or(0, |block| reading.time(block.time(0)));
        let mut times = Times { first, stride: 0, extent: first..first, data: None };
        samples.blocks().for_each(|block| times.add(block, reading));
        times
    }

    #[inline(never)]
    fn add(&mut self, block: &Block, reading: &Reading) {
        let mut previous = self.first;
        let mut visit = |at: usize| {
            let time = reading.time(block.time(at));
            if time - previous != self.stride {
                self.stride = gcd(self.stride, time - previous);
            }
            previous = time;
            self.extent = self.extent.start.min(time)..self.extent.end.max(time);
            if block.has_value(at) {
                let data = self.data.get_or_insert(time..time);
                *data = data.start.min(time)..data.end.max(time);
            }
        };
        let all = 0..block.count();
        if reading.stride(block).is_some() {
            let has_value = |at: &usize| block.has_value(*at);
            let filled = [all.clone().find(has_value), all.clone().rfind(has_value)];
            [0, 1, all.end - 1].into_iter().chain(filled.into_iter().flatten()).for_each(visit);
        } else {
            all.for_each(&mut visit);
        }
    }
}
