//! Edits that touch more than one field, or must land on a valid value.

use ruscope_rules::{reservation, setting};

use crate::prelude::*;
use crate::price_list::{self, canonical};
use crate::scenario::{
    Account, Api, Column, MAX_RUS, Pattern, Prices, RegionRates, Resource, Shape, Workload,
};
use crate::workload::{estimate, hourly_values};

impl Resource {
    pub fn pattern_mut(&mut self) -> Option<&mut Pattern> {
        match &mut self.workload {
            Some(Workload::Pattern(pattern)) => Some(pattern),
            _ => None,
        }
    }

    /// Tries the valid setting nearest to `rus`.
    pub fn try_near(&mut self, rus: f64) {
        let [below, above] = setting::neighbours(self.mode, Rus(rus as u64).min(MAX_RUS));
        let nearer = if rus - below.0 as f64 <= above.0 as f64 - rus { below } else { above };
        self.try_setting(Setting { mode: self.mode, rus: nearer });
    }

    /// The typed workload's height, or the highest samples of a trace's series added up.
    pub(crate) fn peak_rus(&self, api: Api) -> Rus {
        let peak = match &self.workload {
            Some(Workload::Pattern(pattern)) => estimate::of_pattern(pattern, api).map_or_else(
                || hourly_values(pattern).into_iter().flatten().fold(0.0, f64::max),
                |height| height.rus,
            ),
            Some(Workload::Trace(trace)) => {
                trace.series.iter().map(|series| series.rus.values().flatten().fold(0.0, f64::max)).sum()
            }
            None => 0.0,
        };
        Rus((peak + 0.999) as u64)
    }
}

impl Pattern {
    /// Changes shape. The hourly shape starts from the values of the shape before it.
    pub fn reshape(&mut self, shape: Shape) {
        if shape == Shape::Hourly && self.shape != Shape::Hourly {
            let values = hourly_values(self).into_iter().map(|value| value.unwrap_or(f64::NAN));
            self.hourly_rus = Column::from_values(values).unwrap_or_default();
        } else if shape != Shape::Hourly && self.shape == Shape::Hourly {
            let values = || self.hourly_rus.values().flatten();
            (self.base_rus, self.peak_rus) =
                (values().reduce(f64::min).unwrap_or(0.0), values().fold(0.0, f64::max));
            self.hourly_rus = Column::default();
        }
        self.base_rus = self.base_rus.min(self.peak_rus);
        self.shape = shape;
    }
}

impl Prices {
    pub fn code(&self) -> &str {
        self.currency.as_deref().unwrap_or("USD")
    }

    /// The exchange rate and own rates belong to one currency. Those for the new one come from `earlier`, if there.
    pub fn switch_currency(&mut self, currency: Option<String>, earlier: &[Prices]) {
        let is_same = self.code() == currency.as_deref().unwrap_or("USD");
        self.currency = currency;
        if is_same {
            return;
        }
        self.drop_rates();
        (self.per_usd, self.date) = (None, None);
        if let Some(kept) = earlier.iter().find(|kept| kept.code() == self.code()) {
            *self = Prices { currency: self.currency.take(), discount: self.discount, ..kept.clone() };
        }
    }

    /// A region outside the built-in list keeps its entry, by which alone it is known.
    pub(crate) fn drop_rates(&mut self) {
        self.regions.retain(|rates| price_list::find(&rates.name).is_none());
        for rates in &mut self.regions {
            *rates = RegionRates { name: rates.name.clone(), ..RegionRates::default() };
        }
    }
}

impl Account {
    pub fn is_in(&self, region: &str) -> bool {
        self.regions.iter().any(|own| canonical(&own.name) == canonical(region))
    }
}

impl Scenario {
    /// The first name of the form `container-2` that no resource has.
    pub fn unused_name(&self) -> String {
        let mut names = (self.resources.len() + 1..).map(|number| alloc::format!("container-{number}"));
        names.find(|name| self.resources.iter().all(|it| it.name != *name)).unwrap_or_default()
    }

    /// Puts one resource in another mode at about the same RU/s. Serverless comes and goes for all at once.
    pub fn switch_mode(&mut self, resource: usize, mode: Mode) {
        for (at, one) in self.resources.iter_mut().enumerate() {
            if at == resource || mode == Mode::Serverless || one.mode == Mode::Serverless {
                let (live_mode, live) = one.existing.as_ref().map_or((None, None), |it| (it.mode, it.rus));
                let is_carried_along = at != resource && mode != Mode::Serverless;
                let mode =
                    live_mode.filter(|&live| is_carried_along && live != Mode::Serverless).unwrap_or(mode);
                let rus = one.rus.or(live).unwrap_or_else(|| one.peak_rus(self.account.api));
                one.try_setting(Setting { mode, rus: setting::neighbours(mode, rus.min(MAX_RUS))[1] });
            }
        }
    }

    /// Redraws a typed workload along a stroke, given as instants and the RU/s drawn in one region.
    pub fn draw_load(&mut self, resource: usize, stroke: [(Time, f64); 2]) {
        let Some(pattern) = self.resources.get_mut(resource).and_then(Resource::pattern_mut) else { return };
        if !pattern.is_drawable() {
            return;
        }
        pattern.reshape(Shape::Hourly);
        let mut cells = pattern.hourly_rus.cells().to_vec();
        let local = |time: Time| {
            Time(time.0.saturating_add(i64::from(pattern.utc_offset_minutes) * 60)).hour()
                - Time::TYPED_WEEK.hour()
        };
        let [(from, start), (until, end)] = stroke.map(|(time, rus)| (local(time), rus));
        for hour in (from.min(until)..=from.max(until)).take(cells.len()) {
            let rus = if from == until {
                end
            } else {
                start + (end - start) * (hour - from) as f64 / (until - from) as f64
            };
            let at = hour.rem_euclid(cells.len().max(1) as i64) as usize;
            if let Some((cell, drawn)) = cells.get_mut(at).zip(Column::cell(nearest_unit(rus).0 as f64)) {
                *cell = drawn;
            }
        }
        pattern.hourly_rus = Column::from_cells(cells);
    }
}

impl Pattern {
    /// Whether the curve on the page is the pattern's own values, neither scaled nor divided among regions.
    pub fn is_drawable(&self) -> bool {
        self.operations.is_none() && self.vcores.is_none() && self.regions.is_none()
    }
}

/// The multiple of 100 RU/s nearest to `rus`.
pub fn nearest_unit(rus: f64) -> Rus {
    let unit = reservation::SMALL.size.0;
    Rus(((rus / unit as f64 + 0.5) as u64).saturating_mul(unit))
}
