//! The charts of each view, made from the engine's results.

mod advice;
mod bill;
mod forecast;
mod reserve;

use std::rc::Rc;

pub use advice::{break_even, cost_by_setting, heat_map, minimum_terms, normalized, throttling_by_setting};
pub use bill::{meter_units, scaling_curve};
pub use forecast::{forecast_bill, partition_growth, staircase, storage_growth};
pub use reserve::{commitment, load_duration, reservation_cost};
use ruscope::Time;

use crate::{Axis, Cells, Chart, Concept, Data, Guide, Mark, Series, Unit};

const TIME: Axis = Axis { unit: Unit::Time, name: "Time" };
const RUS: Axis = Axis { unit: Unit::Number, name: "RU/s" };
const MONTHLY: Axis = Axis { unit: Unit::Money, name: "A month" };
const TALL: u32 = 280;
const SHORT: u32 = 190;

fn chart(title: &str, x: Axis, y: Axis, height: u32) -> Chart {
    Chart { title: title.into(), x, y, series: Vec::new(), guides: Vec::new(), height }
}

impl Chart {
    /// Adds a series unless it is empty.
    fn with(mut self, name: &str, concept: Concept, mark: Mark, data: Data) -> Chart {
        let empty = match &data {
            Data::Cells(cells) => cells.values.is_empty(),
            Data::Points(points) => points.is_empty(),
        };
        if !empty {
            self.series.push(Series { name: name.into(), concept, mark, data });
        }
        self
    }

    fn level(mut self, name: &'static str, concept: Concept, value: f64) -> Chart {
        self.guides.push(Guide { name, concept, value, upright: false, draggable: false });
        self
    }

    fn upright(mut self, name: &'static str, concept: Concept, value: f64) -> Chart {
        self.guides.push(Guide { name, concept, value, upright: true, draggable: false });
        self
    }

    /// Lets the reader move the guide added last.
    fn draggable(mut self) -> Chart {
        if let Some(guide) = self.guides.last_mut() {
            guide.draggable = true;
        }
        self
    }
}

/// One value for each of these hours, with gaps where hours are missing.
fn hourly(hours: &[Time], values: &mut dyn Iterator<Item = f64>) -> Data {
    let first = hours.first().copied().unwrap_or_default();
    let mut cells = Vec::new();
    for (hour, value) in hours.iter().zip(values) {
        cells.resize((hour.hour() - first.hour()) as usize, f32::NAN);
        cells.push(value as f32);
    }
    Data::Cells(Cells { start: first.0 as f64, step: 3_600.0, values: Rc::new(cells) })
}
