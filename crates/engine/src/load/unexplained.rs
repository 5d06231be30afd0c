//! What Azure billed above the most that the load in the data explains.

use super::{History, Placement, Side};
use crate::prelude::*;

#[derive(Default)]
pub struct Unexplained {
    /// By region and hour. Empty if there is none.
    pub levels: Vec<Vec<u32>>,
    /// The setting that would serve it, were it all on the busiest partition.
    pub need: Load,
}

impl Unexplained {
    pub fn of(placement: &Placement, history: &History) -> Unexplained {
        let (observed, mut found) = (&placement.demand.observed, Unexplained::default());
        if observed.billed.is_empty()
            || history.settings.iter().all(|setting| setting.mode != Mode::Autoscale)
        {
            return found;
        }
        let calculated = history.calculated(placement, Side::Most);
        for (region, levels) in calculated.iter().enumerate() {
            for at in
                (0..levels.len()).filter(|&at| history.settings[at].mode == Mode::Autoscale && levels[at] > 0)
            {
                let billed = observed.billed[region][at].least;
                if billed <= levels[at] {
                    continue;
                }
                found.levels.resize(calculated.len(), Vec::new());
                found.levels[region].resize(levels.len(), 0);
                found.levels[region][at] = billed - levels[at];
                // Rounded percentages, and a level that lags by an hour, are no sign of hidden load.
                let nearby =
                    levels[at.saturating_sub(1)..levels.len().min(at + 2)].iter().copied().fold(0, u32::max);
                let excess = u64::from(billed.saturating_sub(nearby));
                if excess > 100 + history.settings[at].rus.0 / 100 {
                    let partitions = if history.dynamic.contains(&at) { history.partitions[at] } else { 1 };
                    found.need =
                        found.need.max(Rus(u64::from(nearby) + excess * u64::from(partitions)).into());
                }
            }
        }
        found
    }
}
