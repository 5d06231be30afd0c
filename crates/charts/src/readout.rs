//! A chart's values at a point, and as a table.

use crate::{Chart, Data, Mark, Span};

/// Where the cursor rests, and each series' value there.
#[derive(Clone, Debug, PartialEq)]
pub struct Readout {
    pub x: f64,
    /// How long the values hold; zero for a point.
    pub length: f64,
    pub values: Vec<Option<f64>>,
}

impl Chart {
    /// The x at which a cursor can rest within `span`: each point, or about `most` runs of cells.
    pub fn stops(&self, span: Span, most: usize) -> Vec<(f64, f64)> {
        let finest = self.finest_step();
        let mut stops: Vec<(f64, f64)> = Vec::new();
        for series in &self.series {
            match &series.data {
                Data::Cells(cells) if Some(cells.step) == finest => {
                    let visible = cells.range(span.from(), span.until());
                    let each = visible.len().div_ceil(most).max(1);
                    return visible
                        .step_by(each)
                        .map(|at| (cells.start + cells.step * at as f64, cells.step * each as f64))
                        .collect();
                }
                Data::Points(points) if finest.is_none() => {
                    for &(x, _) in points {
                        let at = stops.partition_point(|stop| stop.0 < x);
                        if stops.get(at).is_none_or(|stop| stop.0 != x) {
                            stops.insert(at, (x, 0.0));
                        }
                    }
                }
                _ => {}
            }
        }
        stops
    }

    /// Over a run of cells, each series gives its highest. At a step, it gives the new value.
    pub fn readout(&self, (x, length): (f64, f64)) -> Readout {
        let value = |series: &crate::Series| match &series.data {
            Data::Cells(cells) => cells.extremes(x, x + length).map(|(_, high)| high),
            Data::Points(points) => points
                .iter()
                .rfind(|point| point.0 == x)
                .map(|point| if series.mark == Mark::Bar { x } else { point.1 }),
        };
        Readout { x, length, values: self.series.iter().map(value).collect() }
    }
}
