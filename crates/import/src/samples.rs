//! Timed values in the order read, at four bytes each where times are even and values have two decimals at most.

use std::borrow::Cow;

/// Small enough that the open blocks of many series stay in the cache, and large enough to be worth a call.
const BLOCK: usize = 1_024;

#[derive(Debug, Default)]
pub struct Samples {
    full: Vec<Block>,
    open: Block,
}

#[derive(Debug, Default)]
pub struct Block {
    /// Seconds since 1970. Empty when `first` and `stride` give them.
    times: Vec<u32>,
    first: u32,
    stride: u32,
    /// NaN where the file has an empty value.
    values: Vec<f64>,
    /// In place of `values`, where it loses nothing. Negative for an empty value.
    hundredths: Vec<i32>,
}

impl Samples {
    #[inline(always)]
    pub fn push(&mut self, time: u32, value: f64) {
        let open = &mut self.open;
        if !open.times.is_empty() {
            open.times.push(time);
        } else if time != open.even_time(open.values.len()) {
            open.break_step(time);
        }
        open.values.push(value);
        if open.values.len() == BLOCK {
            self.seal();
        }
    }

    #[inline(never)]
    fn seal(&mut self) {
        let open = &mut self.open;
        let hundredths = |&value: &f64| if value.is_nan() { -1 } else { (value * 100.0 + 0.5) as i32 };
        let hundredths: Vec<_> = open.values.iter().map(hundredths).collect();
        let pairs = hundredths.iter().zip(&open.values);
        let exact =
            pairs.fold(true, |exact, (&kept, &value)| exact & ((expand(kept) == value) | value.is_nan()));
        let (values, hundredths) =
            if exact { (Vec::new(), hundredths) } else { (open.values.clone(), Vec::new()) };
        self.full.push(Block { times: open.times.clone(), values, hundredths, ..*open });
        open.times.clear();
        open.values.clear();
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.full.iter().chain([&self.open]).filter(|block| block.count() > 0)
    }

    pub fn map_times(&mut self, change: impl Fn(u32) -> u32) {
        for block in self.full.iter_mut().chain([&mut self.open]) {
            block.times = block.times().map(&change).collect();
        }
    }
}

impl Block {
    pub fn count(&self) -> usize {
        self.values.len() + self.hundredths.len()
    }

    #[inline(always)]
    pub fn has_value(&self, at: usize) -> bool {
        self.hundredths.get(at).map_or_else(|| !self.values[at].is_nan(), |hundredths| *hundredths >= 0)
    }

    /// NaN where the file has an empty value.
    pub fn values(&self) -> Cow<'_, [f64]> {
        if self.hundredths.is_empty() {
            Cow::Borrowed(&self.values)
        } else {
            self.hundredths.iter().copied().map(expand).collect()
        }
    }

    pub fn times(&self) -> impl Iterator<Item = u32> {
        (0..self.count()).map(|at| self.time(at))
    }

    #[inline(always)]
    pub fn time(&self, at: usize) -> u32 {
        self.times.get(at).copied().unwrap_or(self.even_time(at))
    }

    /// The seconds from each sample to the next, if they are known to be equal and to run forward.
    pub fn stride(&self) -> Option<u32> {
        (self.times.is_empty() && self.count() > 1 && self.stride as i32 > 0).then_some(self.stride)
    }

    #[inline(always)]
    fn even_time(&self, at: usize) -> u32 {
        self.first.wrapping_add(self.stride.wrapping_mul(at as u32))
    }

    /// Takes the next time, which is not the one expected.
    #[inline(never)]
    fn break_step(&mut self, time: u32) {
        match self.values.len() {
            0 => self.first = time,
            1 => self.stride = time.wrapping_sub(self.first),
            _ => self.times = self.times().chain([time]).collect(),
        }
    }
}

#[inline(always)]
fn expand(hundredths: i32) -> f64 {
    if hundredths < 0 { f64::NAN } else { f64::from(hundredths) / 100.0 }
}
