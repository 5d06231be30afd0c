//! The lowest setting that keeps every hour's throttling within a budget.
//!
//! More RU/s can throttle more, because a split thins every partition's budget. So the search goes
//! through one partition count at a time; within a count, throttling only falls as the setting rises.

use ruscope_rules::{partition, scale};

use super::{Epoch, Lane, Model};
use crate::prelude::*;
use crate::scenario::{MAX_PARTITIONS, MAX_RUS};
use crate::validate;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct AdviceOptions {
    /// The share of its RU that any hour may have throttled.
    pub refusal_budget: f64,
    /// The share by which demand is raised first.
    pub headroom: f64,
    /// Whether the setting must hold when any one region's reads move to the others.
    pub failover: bool,
}

impl Default for AdviceOptions {
    fn default() -> AdviceOptions {
        AdviceOptions { refusal_budget: 0.01, headroom: 0.2, failover: true }
    }
}

impl AdviceOptions {
    pub fn check(self) -> Result<(), Error> {
        validate::range("refusalBudget", self.refusal_budget, 0.0, 1.0)?;
        validate::range("headroom", self.headroom, 0.0, 10.0)
    }
}

/// A search, whose answer is kept with the model.
#[derive(Clone, Copy, PartialEq)]
pub struct Query {
    from: Setting,
    via: Option<Rus>,
    storage: Storage,
    options: AdviceOptions,
}

impl Model {
    /// The lowest setting from `from` up that holds the load seen, after going through `via`.
    pub fn lowest_holding(
        &self,
        from: Setting,
        via: Option<Rus>,
        storage: Storage,
        options: AdviceOptions,
    ) -> Option<Rus> {
        let query = Query { from, via, storage, options };
        if let Some(&(_, answer)) = self.searches.borrow().iter().find(|(asked, _)| *asked == query) {
            return answer;
        }
        let answer = search(self, query);
        let mut searches = self.searches.borrow_mut();
        searches.truncate(255);
        searches.insert(0, (query, answer));
        answer
    }

    /// The highest setting that has this many partitions.
    pub fn last_with_count(&self, mode: Mode, partitions: u32) -> Rus {
        let created = partition::rus_at_creation(mode, self.constraints.shared_containers.is_some());
        if self.constraints.live.is_some() {
            scale::instant_max(partitions)
        } else {
            Rus(created.0 * u64::from(partitions))
        }
    }
}

fn search(model: &Model, Query { from, via, storage, options }: Query) -> Option<Rus> {
    let mode = from.mode;
    if is_too_hot(model, mode, options) {
        return None;
    }
    let (mut low, mut suspect) = (from.rus, 0);
    let mut layout: Option<(u32, Vec<Epoch>)> = None;
    while low <= MAX_RUS {
        let trial = model.trial(Setting { mode, rus: low }, None, via, storage);
        let epochs = match layout {
            Some((from, mut epochs)) if from == trial.from => {
                epochs.iter_mut().for_each(|epoch| epoch.grow(trial.partitions, model.demand()));
                epochs
            }
            _ => model.placement.epochs(trial.from, trial.partitions),
        };
        let high = model.last_with_count(mode, trial.partitions).min(MAX_RUS).max(low);
        if let Some(rus) = LoadTest::new(model, &epochs, options).lowest(low, high, mode.step(), &mut suspect)
        {
            return Some(rus);
        }
        layout = Some((trial.from, epochs));
        low = high + mode.step();
    }
    None
}

/// Whether a hot share that no split divides is throttled too often even on a full partition of its own.
fn is_too_hot(model: &Model, mode: Mode, options: AdviceOptions) -> bool {
    let Some(hot) = model.placement.undivided_hot(&model.constraints) else { return false };
    let epoch = Epoch::even(MAX_PARTITIONS, Some(hot), model.demand().hours.len());
    let full = model.last_with_count(mode, MAX_PARTITIONS);
    LoadTest::new(model, &[epoch], options).lowest(full, full, mode.step(), &mut 0).is_none()
}

/// One layout under headroom, as it is and with each region lost in turn.
struct LoadTest<'a> {
    model: &'a Model,
    cases: Vec<Vec<Lane>>,
    /// The lanes of each case that might throttle anything at the setting found so far.
    strained: Vec<Vec<Lane>>,
    budget: f64,
}

impl<'a> LoadTest<'a> {
    fn new(model: &'a Model, epochs: &[Epoch], options: AdviceOptions) -> LoadTest<'a> {
        let placement = &model.placement;
        let regions = placement.regions.len();
        let failures = (0..regions).filter(|_| options.failover && regions > 1).map(Some);
        let lanes = |failed| {
            merged(epochs.iter().flat_map(|epoch| {
                model.within_evidence(placement.lanes(epoch, 1.0 + options.headroom, failed))
            }))
        };
        let mut cases: Vec<Vec<Lane>> = [None].into_iter().chain(failures).map(lanes).collect();
        cases.dedup();
        LoadTest { model, strained: cases.clone(), cases, budget: options.refusal_budget }
    }

    fn holds(&self, rus: Rus, at: usize) -> bool {
        let demand = self.model.demand();
        let now = |lane: &&Lane| lane.hours.contains(&at);
        self.strained.iter().zip(&self.cases).all(|(strained, all)| {
            let refused: f64 = strained.iter().filter(now).map(|lane| lane.refused(demand, rus, at)).sum();
            let offered = || all.iter().filter(now).map(|lane| lane.offered(demand, at)).sum::<f64>();
            refused == 0.0 || refused <= offered() * self.budget * (1.0 + 1e-9)
        })
    }

    /// The lowest multiple of `step` from `low` to `high` at which every hour holds.
    /// `suspect` is the hour that ruled out the last layout, and is tried first.
    fn lowest(&mut self, low: Rus, high: Rus, step: Rus, suspect: &mut usize) -> Option<Rus> {
        self.forget_unstrained(low);
        let mut low = self.lowest_for_hour(*suspect, low, high, step)?;
        let mut needs = vec![0.0; self.model.demand().hours.len()];
        self.strained.iter().flatten().for_each(|lane| lane.raise_needs(self.model.demand(), &mut needs));
        // The busiest hour goes first, so that few others are left to look at.
        let most = needs.iter().copied().fold(0.0, f32::max);
        for at in needs.iter().position(|&need| need == most).into_iter().chain(0..needs.len()) {
            // The margin is for single precision.
            if needs[at] > low.0 as f32 * 0.9999 {
                *suspect = at;
                low = self.lowest_for_hour(at, low, high, step)?;
            }
        }
        Some(low)
    }

    fn lowest_for_hour(&mut self, at: usize, low: Rus, high: Rus, step: Rus) -> Option<Rus> {
        if self.holds(low, at) {
            return Some(low);
        }
        if !self.holds(high, at) {
            return None;
        }
        let (mut fails, mut holds) = (low.0 / step.0, high.0 / step.0);
        while holds - fails > 1 {
            let middle = fails.midpoint(holds);
            *if self.holds(Rus(middle * step.0), at) { &mut holds } else { &mut fails } = middle;
        }
        self.forget_unstrained(Rus(holds * step.0));
        Some(Rus(holds * step.0))
    }

    fn forget_unstrained(&mut self, rus: Rus) {
        let demand = self.model.demand();
        self.strained.iter_mut().for_each(|lanes| lanes.retain(|lane| lane.may_refuse(demand, rus)));
    }
}

/// Regions that carry the same load as one lane.
fn merged(lanes: impl Iterator<Item = Lane>) -> Vec<Lane> {
    let mut merged: Vec<Lane> = Vec::new();
    for lane in lanes.map(|lane| Lane { region: 0, ..lane }) {
        match merged.last_mut().filter(|last| **last == Lane { count: last.count, ..lane.clone() }) {
            Some(last) => last.count += lane.count,
            None => merged.push(lane),
        }
    }
    merged
}
