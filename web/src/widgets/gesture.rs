//! What a pointer or a key does to a chart, apart from the browser's events.

use ruscope_charts::{Chart, Concept, Drawn, Scale, Span, Unit};

/// How near, in pixels, a pointer must be to take hold of a line.
const REACH: f64 = 8.0;
/// The fewest samples that a zoom leaves in view.
const FEWEST_STEPS: f64 = 4.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// The guide that may be moved. True if it is upright.
    Guide(bool),
    Curve,
    Zoom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drag {
    pub grip: Grip,
    pub start: Point,
    pub latest: Point,
    /// The axes are held as they were, or the line would run from the pointer.
    pub axes: (Scale, Scale),
}

/// What may be dragged on a chart.
#[derive(Clone, Copy)]
pub struct Movable {
    pub guide: bool,
    pub curve: bool,
    /// Whether any drag draws, and not only one that starts on the curve.
    pub is_drawing: bool,
    /// Whether moving up or down scrolls the page, as a finger does. It then moves no line that way.
    pub scrolls: bool,
}

pub fn grip(chart: &Chart, drawn: &Drawn, (x, y): Point, movable: Movable) -> Option<Grip> {
    if movable.curve && movable.is_drawing {
        return Some(Grip::Curve);
    }
    let is_near = |scale: Scale, value: f64, pixel: f64| (scale.pixel(value) - pixel).abs() <= REACH;
    for guide in chart
        .guides
        .iter()
        .filter(|guide| guide.draggable && movable.guide && (guide.upright || !movable.scrolls))
    {
        if if guide.upright { is_near(drawn.x, guide.value, x) } else { is_near(drawn.y, guide.value, y) } {
            return Some(Grip::Guide(guide.upright));
        }
    }
    let demand = chart
        .series
        .iter()
        .position(|series| series.concept == Concept::Demand)
        .filter(|_| movable.curve && !movable.scrolls);
    let height = demand.and_then(|at| chart.readout((drawn.x.value(x), 1e-3)).values[at]);
    if height.is_some_and(|height| is_near(drawn.y, height, y)) {
        return Some(Grip::Curve);
    }
    (chart.x.unit == Unit::Time).then_some(Grip::Zoom)
}

/// The stop that holds `x`, or else the nearest.
pub fn stop_at(stops: &[(f64, f64)], x: f64) -> Option<usize> {
    let after = stops.partition_point(|&(start, length)| start + length / 2.0 < x);
    let distance = |at: usize| stops.get(at).map(|&(start, length)| (start + length / 2.0 - x).abs());
    match (after.checked_sub(1).and_then(distance), distance(after)) {
        (Some(before), Some(next)) if next < before => Some(after),
        (Some(_), _) => Some(after - 1),
        (None, next) => next.map(|_| after),
    }
}

/// A window of `length` around `centre`, or `None` once that is the whole period.
pub fn zoomed(chart: &Chart, period: Span, centre: f64, length: f64) -> Option<Span> {
    let length = length.max(FEWEST_STEPS * chart.finest_step().unwrap_or(1.0));
    (length < period.length()).then(|| period.window(centre, length))
}

impl Drag {
    /// Whether the pointer has moved far enough that this is no click.
    pub fn has_moved(&self) -> bool {
        (self.latest.0 - self.start.0).abs().max((self.latest.1 - self.start.1).abs()) > 3.0
    }

    /// The values under a point. Past the top or the right, they go on rising.
    pub fn values(&self, (x, y): Point) -> Point {
        (self.axes.0.value_beyond(x), self.axes.1.value_beyond(y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_rests_on_the_cell_under_it_or_the_nearest_point() {
        let cells = [(0.0, 10.0), (10.0, 10.0), (20.0, 10.0)];
        assert_eq!([-5.0, 9.9, 10.1, 99.0].map(|x| stop_at(&cells, x)), [0, 0, 1, 2].map(Some));
        assert_eq!([40.0, 60.0].map(|x| stop_at(&[(0.0, 0.0), (100.0, 0.0)], x)), [Some(0), Some(1)]);
        assert_eq!(stop_at(&[], 1.0), None);
    }
}
