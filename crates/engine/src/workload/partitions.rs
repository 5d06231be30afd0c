//! The partitions that a resource declares or names.

use alloc::collections::BTreeSet;

use crate::prelude::*;
use crate::scenario::{PartitionLife, Resource, Trace};

/// The distinct partitions that a trace names, sorted.
pub fn ids(trace: &Trace) -> Vec<String> {
    let mut ids: Vec<&String> = trace.series.iter().filter_map(|series| series.partition.as_ref()).collect();
    ids.sort_unstable();
    ids.dedup();
    ids.into_iter().cloned().collect()
}

pub fn lives(resource: &Resource) -> Vec<PartitionLife> {
    let mut lives = resource.existing.as_ref().map_or(Vec::new(), |existing| existing.layout.clone());
    let mut named = resource.trace().map_or(Vec::new(), |trace| ids(trace));
    let mut declared = BTreeSet::new();
    declared.extend(lives.iter().map(|life| &life.id));
    named.retain(|id| !declared.contains(id));
    lives.extend(named.into_iter().map(|id| PartitionLife { id, share: None, from: None, until: None }));
    lives
}

/// The distinct instants at which partitions begin or end, ascending.
pub fn split_times(lives: &[PartitionLife]) -> Vec<Time> {
    let mut times: Vec<Time> = Vec::new();
    for time in lives.iter().flat_map(|life| [life.from, life.until]).flatten() {
        if let Err(at) = times.binary_search(&time) {
            times.insert(at, time);
        }
    }
    times
}
