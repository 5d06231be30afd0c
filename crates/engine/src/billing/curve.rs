//! What the scaling curve draws for one resource in one region.

use ruscope_rules::autoscale;

use crate::load::{Model, Side};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::Column;

pub struct Curve {
    pub start: Time,
    pub step_seconds: u32,
    /// RU/s summed over partitions, sample by sample, with NaN for a gap.
    pub demand: Rc<Vec<f32>>,
    /// For each hour of the report, the billed RU/s, with NaN where another hour stands in. Empty for serverless.
    pub billed: Vec<f64>,
    /// For each hour, the mean RU/s throttled. Empty if none is.
    pub refused: Vec<f64>,
    /// For each hour, what the load should bill where `billed` is Azure's own figure. Otherwise empty.
    pub calculated: Vec<f64>,
    /// For each hour, the manual RU/s or max of a schedule. Empty if there is none.
    pub schedule: Vec<f64>,
    /// For each hour, whether the data hit 100%.
    pub clipped: Vec<bool>,
    pub setting: Setting,
    /// The manual RU/s, the max or the serverless ceiling.
    pub capacity: Rus,
    pub floor: Option<Rus>,
}

pub fn curve(account: &PricedAccount, resource: usize, region: usize) -> Option<Curve> {
    let (model, ledger) = (account.models.get(resource)?, account.ledger());
    let demand = model.curves.get(region)?.get_or_init(|| Rc::new(summed(model, region))).clone();
    let replay = &ledger.replays[resource];
    let (trial, setting) = (&replay.trial, replay.trial.setting);
    let levels = |levels: &[u32]| {
        let mut levels: Vec<f64> = levels.iter().copied().map(f64::from).collect();
        replay
            .levels(ledger.shown())
            .stand_ins
            .iter()
            .filter(|_| setting.mode == Mode::Autoscale)
            .for_each(|&(at, _)| levels[at] = f64::NAN);
        levels
    };
    let check = super::report::calculated_beside_observed(account, resource);
    let hours = account.timeline.hours.iter().filter(|_| trial.schedule.is_some());
    Some(Curve {
        start: model.demand().grid.start,
        step_seconds: model.demand().grid.step,
        demand,
        billed: if setting.mode == Mode::Serverless {
            Vec::new()
        } else {
            levels(&replay.levels(ledger.shown()).by_region[region])
        },
        refused: replay.refused[region].iter().map(|refused| refused / 360_000.0).collect(),
        calculated: check.map_or(Vec::new(), |check| levels(&check.levels(Side::Least).by_region[region])),
        schedule: hours.map(|&hour| trial.capacity_in(hour).0 as f64).collect(),
        clipped: model.demand().clipped.clone(),
        setting,
        capacity: trial.capacity(),
        floor: (setting.mode == Mode::Autoscale && trial.schedule.is_none())
            .then(|| autoscale::floor(setting.rus)),
    })
}

fn summed(model: &Model, region: usize) -> Vec<f32> {
    let streams =
        || model.demand().streams.iter().filter(|stream| stream.region.is_none_or(|own| own == region));
    let length = streams().map(|stream| stream.column.len()).max().unwrap_or(0);
    let (mut sums, mut seen) = (vec![0u64; length], vec![Column::GAP; length]);
    for stream in streams() {
        for ((&cell, sum), seen) in stream.column.cells().iter().zip(&mut sums).zip(&mut seen) {
            *sum += Column::load(cell).0;
            *seen |= cell;
        }
    }
    let rus = |(sum, seen)| {
        if seen == Column::GAP {
            f32::NAN
        } else {
            (Load(sum).to_f64() * model.placement.regions[region].share) as f32
        }
    };
    sums.into_iter().zip(seen).map(rus).collect()
}
