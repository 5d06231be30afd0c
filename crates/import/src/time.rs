//! Spans of time, and values that change over it. Times are seconds since 1970 in UTC.

use std::ops::Range;

pub const HOUR: i64 = 3_600;
pub const DAY: i64 = 24 * HOUR;

pub type Span = Range<i64>;

/// From the earliest start to the latest end.
pub fn hull(spans: impl IntoIterator<Item = Span>) -> Option<Span> {
    spans.into_iter().reduce(|left, right| left.start.min(right.start)..left.end.max(right.end))
}

pub fn overlap(left: &Span, right: &Span) -> Option<Span> {
    Some(left.start.max(right.start)..left.end.min(right.end)).filter(|both| !both.is_empty())
}

/// The same times, in order, as spans that do not touch.
pub fn joined(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut ends: Vec<_> = spans.into_iter().map(|span| (span.start, span.end)).collect();
    ends.sort_unstable();
    let mut all: Vec<Span> = Vec::new();
    for (start, end) in ends.into_iter().filter(|(start, end)| start < end) {
        match all.last_mut() {
            Some(last) if start <= last.end => last.end = last.end.max(end),
            _ => all.push(start..end),
        }
    }
    all
}

/// The parts of `span` outside `holes`, which are [`joined`].
pub fn without(span: Span, holes: &[Span]) -> Vec<Span> {
    let (mut parts, mut start) = (Vec::new(), span.start);
    for hole in holes.iter().filter_map(|hole| overlap(hole, &span)) {
        parts.push(start..hole.start);
        start = hole.end;
    }
    parts.push(start..span.end);
    parts.retain(|part| !part.is_empty());
    parts
}

pub fn gcd(left: i64, right: i64) -> i64 {
    if right == 0 { left.abs() } else { gcd(right, left % right) }
}

/// A value and the times at which it changed, oldest first. The first also holds before its time.
#[derive(Clone, Debug, Default)]
pub struct Changes<T>(pub Vec<(i64, T)>);

impl<T: Copy + Default + PartialEq> Changes<T> {
    pub fn push(&mut self, from: i64, value: T) {
        match self.0.last() {
            Some(&(_, last)) if last == value => {}
            last => self.0.push((last.map_or(from, |last| from.max(last.0)), value)),
        }
    }

    pub fn at(&self, time: i64) -> T {
        let later = self.0.partition_point(|&(from, _)| from <= time);
        self.0.get(later.saturating_sub(1)).map(|&(_, value)| value).unwrap_or_default()
    }

    pub fn latest(&self) -> T {
        self.at(i64::MAX)
    }

    /// Every value that held at some time in `span`.
    pub fn during(&self, span: Span) -> impl Iterator<Item = T> {
        let later = self.0.partition_point(|&(from, _)| from <= span.start);
        let changes = self.0[later..].iter().take_while(move |&&(from, _)| from < span.end);
        [self.at(span.start)].into_iter().chain(changes.map(|&(_, value)| value))
    }

    pub fn times(&self) -> impl Iterator<Item = i64> {
        self.0.iter().skip(1).map(|&(from, _)| from)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
