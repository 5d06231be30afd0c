//! Making a scenario fit to hand to someone else: without what is private, and small enough for a link.

use alloc::format;

use crate::prelude::*;
use crate::price_list;
use crate::pricing::PricedAccount;
use crate::scenario::{Column, Measure, Metric, Observed, RegionRates, Series, Trace};
use crate::workload::Grid;
use crate::workload::scan::{Above, above};

const HOUR: u32 = crate::time::HOUR as u32;

/// What a shared scenario may reveal. Nothing, by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Disclosure {
    /// The names of the account, its databases and its containers.
    pub names: bool,
    /// The negotiated discount and any rates of one's own.
    pub prices: bool,
}

impl Disclosure {
    pub const ALL: Disclosure = Disclosure { names: true, prices: true };
}

impl Scenario {
    pub fn disclosing(&self, disclosure: Disclosure) -> Scenario {
        let mut shared = self.clone();
        shared.as_of = None;
        // The files hold every name and price.
        shared.imports.take_if(|_| disclosure != Disclosure::ALL);
        if !disclosure.names {
            (shared.account.name, shared.account.resource_group) = (None, None);
            for (at, resource) in shared.resources.iter_mut().chain(&mut shared.deleted).enumerate() {
                (resource.database, resource.imported_as) = (None, None);
                resource.name = format!("resource-{}", at + 1);
            }
        }
        if !disclosure.prices {
            let prices = &mut shared.prices;
            (prices.discount, prices.date) = (0.0, None);
            // A region outside the built-in list is known only by its entry here.
            prices.regions.retain(|rates| price_list::find(&rates.name).is_none());
            prices.regions.iter_mut().for_each(|rates| {
                *rates = RegionRates { name: rates.name.clone(), ..RegionRates::default() }
            });
        }
        shared
    }

    pub fn sample_count(&self) -> usize {
        self.columns().map(|(_, column)| column.len()).sum()
    }

    /// About what reducing it to hours would leave, without doing the work.
    pub fn hourly_sample_count(&self) -> usize {
        self.columns().map(|(step, column)| column.len() / (HOUR / step.max(1)).max(1) as usize).sum()
    }

    /// Each column with its step.
    fn columns(&self) -> impl Iterator<Item = (u32, &Column)> {
        let resources = || self.resources.iter().chain(&self.deleted);
        let traces = resources().filter_map(|resource| resource.trace());
        let traced =
            traces.flat_map(|trace| trace.series.iter().map(|series| (trace.step_seconds, &series.rus)));
        let observed = resources().flat_map(|resource| resource.observed.iter());
        traced.chain(observed.map(|observed| (observed.step_seconds, &observed.values)))
    }
}

/// The scenario with its samples cut down to one an hour, or `None` if that would change the bill.
///
/// Each peak then counts as lasting its hour, so throttling can only be overstated.
pub(crate) fn reduced_to_hours(account: &PricedAccount) -> Option<Scenario> {
    let mut reduced = account.scenario.clone();
    for (resource, model) in reduced.resources.iter_mut().zip(&account.models) {
        let mut observed: Vec<_> = resource.observed.iter().map(hourly_observed).collect();
        if let Some(trace) = resource.trace().filter(|trace| trace.step_seconds < HOUR) {
            if model.mean_ratio.is_some() {
                observed.retain(|observed| observed.metric != Metric::MeanRus);
                observed.push(hourly_means(account, &model.placement.offered)?);
            }
            resource.workload = Some(hourly_peaks(trace).into());
        }
        resource.observed = observed.into();
    }
    let total = |account: &PricedAccount| account.monthly(account.ledger(), account.ledger().shown()).total;
    let (before, after) = (total(account)?, total(&PricedAccount::new(reduced.clone(), None).ok()?)?);
    ((before.to_f64() - after.to_f64()).abs() < 0.005).then_some(reduced)
}

/// What keeps the price of serverless once a trace has only peaks.
fn hourly_means(account: &PricedAccount, offered: &[f64]) -> Option<Observed> {
    let (first, mut cells) = (*account.timeline.hours.first()?, Vec::new());
    for (hour, offered) in account.timeline.hours.iter().zip(offered) {
        cells.resize((hour - first) as usize, Column::GAP);
        cells.push(Column::cell(offered / 100.0 / f64::from(HOUR))?);
    }
    let (start, values) = (Time::of_hour(first), Column::from_cells(cells));
    Some(Observed { metric: Metric::MeanRus, region: None, start, step_seconds: HOUR, values, bound: None })
}

/// One value for each hour that has a sample, or `None` if a value is too large for a column.
fn by_hour(grid: Grid, column: &Column, value: &dyn Fn(Above) -> f64) -> Option<Column> {
    let hours = grid.hours(column.len()).map(|hour| above(grid.slice(column.cells(), hour), Column::GAP));
    Column::from_values(hours.map(|hour| if hour.count > 0 { value(hour) } else { f64::NAN }))
}

fn peak(hour: Above) -> f64 {
    Column::load(hour.highest).to_f64()
}

fn hourly_peaks(trace: &Trace) -> Trace {
    let grid = Grid::new(trace.start, trace.step_seconds);
    let peaks = |series: &Series| Series {
        rus: by_hour(grid, &series.rus, &peak).unwrap_or_default(),
        ..series.clone()
    };
    Trace {
        start: Time::of_hour(grid.first_hour),
        step_seconds: HOUR,
        measure: if trace.measure == Measure::Mean { Measure::Mean } else { Measure::Peak },
        series: trace.series.iter().map(peaks).collect(),
        ..trace.clone()
    }
}

fn hourly_observed(observed: &Observed) -> Observed {
    let grid = Grid::new(observed.start, observed.step_seconds);
    let value = |hour: Above| match observed.metric {
        Metric::BilledRus => peak(hour),
        Metric::MeanRus => Load(hour.total).to_f64() * f64::from(grid.seconds) / f64::from(HOUR),
        Metric::HundredRequests | Metric::HundredThrottled => Load(hour.total).to_f64(),
    };
    match (grid.step < HOUR).then(|| by_hour(grid, &observed.values, &value)).flatten() {
        Some(values) => {
            Observed { start: Time::of_hour(grid.first_hour), step_seconds: HOUR, values, ..observed.clone() }
        }
        None => observed.clone(),
    }
}
