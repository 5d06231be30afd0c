//! The values of a typed pattern.

use super::Grid;
use crate::prelude::*;
use crate::scenario::{Column, Pattern, Shape};

pub const WEEK: usize = 168;

/// Percent of the way from base to peak, for each hour of the day.
const EVENING: [u8; 24] =
    [30, 15, 5, 0, 0, 0, 5, 15, 25, 30, 35, 35, 40, 40, 40, 45, 50, 60, 75, 90, 100, 95, 75, 50];

/// The hour of the week and the percent of the way to the peak, for each spike.
const SPIKES: [(u8, u8); 12] = [
    (10, 70),
    (15, 100),
    (33, 55),
    (43, 85),
    (59, 100),
    (76, 45),
    (86, 75),
    (93, 60),
    (106, 90),
    (113, 100),
    (133, 50),
    (162, 65),
];

/// The hours after which a pattern repeats.
pub fn period(pattern: &Pattern) -> usize {
    if pattern.shape == Shape::Hourly { pattern.hourly_rus.len() } else { WEEK }
}

/// One period of hourly peaks on the pattern's own clock, before any operation mix scales them.
pub fn hourly_values(pattern: &Pattern) -> Vec<Option<f64>> {
    let percent = |hour: usize| match pattern.shape {
        Shape::OfficeHours if hour < 5 * 24 && (9..18).contains(&(hour % 24)) => 100,
        Shape::NightlyBatch if (1..4).contains(&(hour % 24)) => 100,
        Shape::EveningPeak => EVENING[hour % 24],
        Shape::Spiky => SPIKES.iter().find(|spike| usize::from(spike.0) == hour).map_or(0, |spike| spike.1),
        Shape::Steady => 100,
        _ => 0,
    };
    if pattern.shape == Shape::Hourly {
        return pattern.hourly_rus.values().collect();
    }
    // Operations and vCores set the height, so with them the peak can be left out.
    let is_scaled = pattern.operations.is_some() || pattern.vcores.is_some();
    let peak = if is_scaled && pattern.peak_rus == 0.0 { 1.0 } else { pattern.peak_rus };
    let rise = peak - pattern.base_rus;
    (0..WEEK).map(|hour| Some(pattern.base_rus + rise * f64::from(percent(hour)) / 100.0)).collect()
}

/// What makes the pattern's busiest hour `height`.
pub fn scale_to(pattern: &Pattern, height: f64) -> f64 {
    let highest = hourly_values(pattern).into_iter().flatten().fold(0.0, f64::max);
    if highest > 0.0 { height / highest } else { 0.0 }
}

/// The pattern times `scale` over these ascending hours, with gaps between them.
pub fn samples(pattern: &Pattern, scale: f64, hours: &[i64]) -> (Grid, Column) {
    let values = hourly_values(pattern);
    // A clock that is part of an hour from UTC changes level within a billing hour.
    let step: i64 = if pattern.utc_offset_minutes % 60 == 0 { 3_600 } else { 900 };
    let first = hours.first().copied().unwrap_or_default();
    let mut cells = Vec::new();
    for &hour in hours {
        cells.resize(((hour - first) * 3_600 / step) as usize, Column::GAP);
        for second in (0..3_600).step_by(step as usize) {
            let local = Time(Time::of_hour(hour).0 + second + i64::from(pattern.utc_offset_minutes) * 60);
            let at = (local.hour() - Time::TYPED_WEEK.hour()).rem_euclid(values.len() as i64);
            let value =
                values[at as usize].and_then(|value| Column::cell((value * scale).clamp(0.0, Column::MAX)));
            cells.push(value.unwrap_or(Column::GAP));
        }
    }
    (Grid::new(Time::of_hour(first), step as u32), Column::from_cells(cells))
}
