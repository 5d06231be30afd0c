//! The physical partitions: which are alive when, what each carries, and how they split.

use core::ops::Range;

use ruscope_rules::scale::{self, Peers};

use super::{Demand, Timeline};
use crate::prelude::*;
use crate::scenario::{HotPartition, PartitionLife};
use crate::workload::partitions::split_times;

/// Partitions that are alike, so that thousands cost no more to replay than one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    pub count: u32,
    /// The share of the key space that each owns.
    pub width: f64,
    /// The named partition whose load they carry, as an index into [`Demand::ids`].
    pub id: Option<usize>,
    /// The share of that load on each that is a single key, and so stays whole in a split.
    pub key: f64,
    /// The share of that load on each that a split halves.
    pub spread: f64,
    /// Whether they outlive their epoch.
    pub survives: bool,
    /// Whether Azure has split them since, so that they are the first to split on the way to today's count.
    pub was_split: bool,
}

impl Group {
    pub fn weight(&self) -> f64 {
        self.key + self.spread
    }

    fn even(count: u32, width: f64, spread: f64) -> Group {
        Group { count, width, id: None, key: 0.0, spread, survives: false, was_split: false }
    }
}

/// A stretch of hours with one set of partitions. The hour of a split belongs to both its epochs.
#[derive(Clone, Debug)]
pub struct Epoch {
    pub hours: Range<usize>,
    /// Whether the next epoch starts within this one's last hour.
    pub overlaps_next: bool,
    pub groups: Vec<Group>,
    /// How many partitions the resource has now.
    today: u32,
}

impl Epoch {
    /// Equal shares of the key space, and of the load unless one partition is hot.
    pub fn even(partitions: u32, hot: Option<HotPartition>, hours: usize) -> Epoch {
        let width = 1.0 / f64::from(partitions);
        let mut groups = vec![Group::even(partitions, width, width)];
        if let Some(hot) = hot.filter(|hot| hot.share > width || hot.single_key) {
            let load = hot.share.max(width);
            let key = if hot.single_key { hot.share } else { 0.0 };
            groups = vec![Group { key, ..Group::even(1, width, load - key) }];
            if partitions > 1 {
                groups.push(Group::even(partitions - 1, width, (1.0 - load) / f64::from(partitions - 1)));
            }
        }
        Epoch { hours: 0..hours, overlaps_next: false, groups, today: partitions }
    }

    pub fn partitions(&self) -> u32 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// The shares of the key space of the narrowest and the widest partition.
    pub fn widths(&self) -> (f64, f64) {
        let widths = || self.groups.iter().map(|group| group.width);
        (widths().fold(1.0, f64::min), widths().fold(0.0, f64::max))
    }

    /// Whether some partitions own about twice the key space of others, as an uneven split leaves them.
    pub fn is_uneven(&self) -> bool {
        let (narrowest, widest) = self.widths();
        widest > 1.5 * narrowest
    }

    /// Splits partitions until there are at least `partitions`.
    pub fn grow(&mut self, partitions: u32, demand: &Demand) {
        let mut wanted = partitions.saturating_sub(self.partitions());
        if wanted == 0 {
            return;
        }
        let mut highest = vec![0; demand.ids.len()];
        for stream in &demand.streams {
            if let Some(id) = stream.partition {
                highest[id] = stream.seen.highest.max(highest[id]);
            }
        }
        while wanted > 0 {
            let is_past = self.partitions() < self.today && self.groups.iter().any(|group| group.was_split);
            let peers = self.groups.iter().map(|group| Peers {
                count: if is_past && !group.was_split { 0 } else { group.count },
                width: group.width,
                load: group.weight() * group.id.map_or(1.0, |id| highest[id].into()),
            });
            let Some(at) = scale::next_to_split(peers) else { return };
            let parent = self.groups[at];
            let splits =
                parent.count.min(if is_past { wanted.min(self.today - self.partitions()) } else { wanted });
            wanted -= splits;
            self.groups[at].count -= splits;
            let child =
                Group { count: splits, width: parent.width / 2.0, spread: parent.spread / 2.0, ..parent };
            self.groups.retain(|group| group.count > 0);
            self.add(child);
            self.add(Group { key: 0.0, ..child });
        }
    }

    fn add(&mut self, new: Group) {
        match self.groups.iter_mut().find(|group| Group { count: new.count, ..**group } == new) {
            Some(alike) => alike.count += new.count,
            None => self.groups.push(new),
        }
    }
}

/// The epochs of a resource whose partitions are named or declared, with `today` partitions in the last.
pub fn named(lives: &[PartitionLife], today: u32, demand: &Demand, timeline: &Timeline) -> Vec<Epoch> {
    let unnamed = today.saturating_sub(lives.iter().filter(|life| life.until.is_none()).count() as u32);
    let splits = split_times(lives);
    let epoch = |at: usize| {
        let (from, until) = (at.checked_sub(1).map(|before| splits[before]), splits.get(at).copied());
        let alive =
            || lives.iter().filter(|life| life.from <= from && life.until.is_none_or(|end| Some(end) > from));
        let declared: f64 = alive().filter_map(|life| life.share).sum();
        // Partitions without a series are not there yet while the named ones own all the keys.
        let unnamed = if until.is_some() && declared > 1.0 - 1e-6 { 0 } else { unnamed };
        let undeclared = alive().filter(|life| life.share.is_none()).count() as u32 + unnamed;
        let rest = ((1.0 - declared) / f64::from(undeclared.max(1))).max(1e-9);
        let whole = (declared + rest * f64::from(undeclared)).max(rest);
        let group = |count, share: f64, id: Option<usize>, survives| {
            let spread = if demand.ids.is_empty() { share / whole } else { f64::from(id.is_some()) };
            Group { id, survives, ..Group::even(count, share / whole, spread) }
        };
        let mut groups: Vec<Group> = alive()
            .map(|life| {
                let id = demand.ids.binary_search(&life.id).ok();
                Group {
                    was_split: life.until.is_some(),
                    ..group(1, life.share.unwrap_or(rest), id, life.until != until)
                }
            })
            .collect();
        if unnamed > 0 || groups.is_empty() {
            groups.push(group(unnamed.max(1), rest, None, true));
        }
        let hours = timeline.during(from, until);
        let overlaps_next = until.is_some_and(|until| timeline.position(until.hour()) < hours.end);
        Epoch { hours, overlaps_next, groups, today }
    };
    (0..=splits.len()).map(epoch).collect()
}
