//! What decides a resource's partition count and minimum, whatever setting is tried.

use ruscope_rules::minimum::{self, Footprint, Terms};
use ruscope_rules::{partition, scale, serverless};

use crate::prelude::*;
use crate::scenario::{Api, MAX_PARTITIONS, MAX_RUS, Resource, Schedule};
use crate::workload::partitions;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraints {
    /// The setting in Azure. `None` for a planned resource.
    pub live: Option<Setting>,
    /// The partition count, if it was given or named.
    pub known: Option<u32>,
    /// Otherwise, the partitions that it took to serve the load on serverless.
    fewest: u32,
    /// The highest value ever set in Azure.
    pub highest: Rus,
    /// Whether `highest` is only the least that explains the reported minimum.
    pub highest_is_inferred: bool,
    /// The most that the highest value can have been, where the exports leave that open.
    highest_possible: Rus,
    pub reported_minimum: Option<Rus>,
    pub shared_containers: Option<u32>,
    pub partition_capacity: Storage,
}

impl Constraints {
    pub fn of(resource: &Resource, api: Api) -> Constraints {
        let existing = resource.existing.as_ref();
        let live = resource.exists().then(|| resource.live_setting());
        let named =
            || Some(partitions::lives(resource).iter().filter(|life| life.until.is_none()).count() as u32);
        let history = existing.iter().flat_map(|existing| &existing.history).map(|change| change.rus);
        let highest = history
            .chain(existing.and_then(|existing| existing.highest_ever_rus))
            .chain(live.map(|live| live.rus));
        let mut it = Constraints {
            fewest: 0,
            highest_is_inferred: false,
            highest_possible: Rus(0),
            live,
            known: existing
                .and_then(|existing| existing.partitions)
                .or_else(named)
                .filter(|&count| count > 0),
            highest: highest.max().unwrap_or_default(),
            reported_minimum: existing.and_then(|existing| existing.reported_minimum_rus),
            shared_containers: resource.shared_containers,
            partition_capacity: partition::capacity(api == Api::Cassandra),
        };
        if let Some((Setting { mode, .. }, reported)) = live.zip(it.reported_minimum)
            && mode != Mode::Serverless
            && reported > it.terms(mode, resource.storage(), Rus(0)).lowest()
        {
            // Only a past setting can have lifted the minimum, and it binds the other mode too.
            let too_low = (reported.round_up(mode.step()) - mode.step()).0 * minimum::history_divisor(mode);
            it.highest = (Rus(too_low) + Mode::Manual.step()).min(MAX_RUS);
            it.highest_is_inferred = true;
        }
        if let Some(live) = live {
            let partitions = it.partitions(live, resource.storage());
            if live.mode == Mode::Serverless {
                if it.known.is_none() && resource.is_measured() {
                    it.fewest = resource
                        .peak_rus(api)
                        .0
                        .div_ceil(serverless::ceiling(1).0)
                        .min(MAX_PARTITIONS.into()) as u32;
                }
                // The conversion starts it at this value.
                it.highest = it.highest.max(serverless::ceiling(partitions.max(it.fewest)));
            } else if resource.is_measured() && !states_highest(resource) {
                let allowed = resource.live_schedule().map_or(live.rus, Schedule::lowest);
                let minimum = it.reported_minimum.unwrap_or(allowed);
                let by_minimum = Rus(minimum.0 * minimum::history_divisor(live.mode));
                it.highest_possible = by_minimum.min(scale::instant_max(partitions));
            }
        }
        it
    }

    /// The lowest value that Azure is sure to accept, whatever was set before the data.
    pub fn surely_allowed(&self, mode: Mode, storage: Storage) -> Rus {
        let unseen = if self.reported(mode).is_some() { Rus(0) } else { self.highest_possible };
        self.lowest(mode, storage, unseen)
    }

    /// The partitions at a setting that storage has already raised.
    pub fn partitions(&self, setting: Setting, storage: Storage) -> u32 {
        let created = partition::initial(self.live.unwrap_or(setting), self.shared_containers.is_some());
        let before =
            self.known.unwrap_or(created.max(self.fewest).max(partition::for_throughput(self.highest)));
        before
            .max(partition::for_throughput(setting.rus))
            .max(partition::for_storage(storage, self.partition_capacity))
    }

    /// The terms of the minimum, once the resource has also been set to `tried`.
    pub fn terms(&self, mode: Mode, storage: Storage, tried: Rus) -> Terms {
        let highest_ever = self.highest.max(tried);
        Terms::of(mode, Footprint { storage, highest_ever, shared_containers: self.shared_containers })
    }

    /// The minimum that Azure reported, if it was for this mode.
    pub fn reported(&self, mode: Mode) -> Option<Rus> {
        self.reported_minimum.filter(|_| self.live.is_some_and(|live| live.mode == mode))
    }

    /// The lowest value that may be set, once the resource has also been set to `tried`.
    pub fn lowest(&self, mode: Mode, storage: Storage, tried: Rus) -> Rus {
        let terms = self.terms(mode, storage, tried);
        let Some(reported) = self.reported(mode) else { return terms.lowest() };
        // Azure's figure already counts the past, but not a value that has yet to be set.
        let history = if tried > self.highest { terms.history } else { Rus(0) };
        reported.round_up(mode.step()).max(terms.base).max(terms.storage).max(history)
    }
}

/// Whether the highest value ever set was given, and is not merely the highest in the data.
fn states_highest(resource: &Resource) -> bool {
    let stated = resource.existing.as_ref().and_then(|existing| existing.highest_ever_rus);
    stated.is_some_and(|stated| resource.history().iter().all(|change| change.rus < stated))
}
