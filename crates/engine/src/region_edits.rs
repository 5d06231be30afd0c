//! Adding, replacing and removing a region, with each resource's load kept in step.

use crate::prelude::*;
use crate::price_list::canonical;
use crate::scenario::{Column, Metric, Observed, Region, Resource, Series, Trace, Workload};

impl Scenario {
    /// Replaces, adds (at the end) or removes (with `None`) a region.
    ///
    /// The load of a region that is removed does not vanish: its reads move to the first region left.
    pub fn edit_region(&mut self, at: usize, name: Option<&str>) {
        let regions = &mut self.account.regions;
        // A former region that comes back brings its series with it.
        self.account
            .former_regions
            .retain(|former| name.is_none_or(|name| canonical(name) != canonical(&former.name)));
        let old = regions.get(at).map(|region| canonical(&region.name));
        match (regions.get_mut(at), name) {
            (Some(region), Some(name)) => region.name = name.into(),
            (None, Some(name)) => regions
                .push(Region { planned: self.resources.iter().any(Resource::exists), ..Region::named(name) }),
            (Some(_), None) => drop(regions.remove(at)),
            (None, None) => return,
        }
        let target = name.or(regions.first().map(|region| region.name.as_str())).map(canonical);
        for resource in self.resources.iter_mut().chain(&mut self.deleted) {
            let split = resource.pattern_mut().and_then(|pattern| pattern.regions.as_mut());
            if let Some(shares) =
                split.map(|split| &mut split.read_shares).filter(|shares| !shares.is_empty())
            {
                if old.is_none() {
                    shares.push(0.0);
                } else if name.is_none() && at < shares.len() {
                    shares.remove(at);
                    // If it took every read, the others now share them equally.
                    if shares.iter().all(|&share| share == 0.0) {
                        shares.clear();
                    }
                }
            }
            if let Some((old, target)) =
                old.as_ref().zip(target.as_ref()).filter(|(old, target)| old != target)
            {
                move_load(resource, old, target, name.is_none());
            }
        }
    }
}

fn is_in(region: &Option<String>, name: &str) -> bool {
    region.as_deref().is_some_and(|region| canonical(region) == name)
}

fn move_load(resource: &mut Resource, old: &str, target: &str, is_removed: bool) {
    let mut has_moved = false;
    if let Some(Workload::Trace(trace)) = &mut resource.workload {
        let Trace { series, write_share, .. } = Rc::make_mut(trace);
        while let Some(at) = series.iter().position(|one| is_in(&one.region, old)) {
            let moved = series.remove(at);
            match series.iter_mut().find(|one| is_in(&one.region, target) && one.partition == moved.partition)
            {
                Some(own) => {
                    own.rus = sum(&own.rus, &moved.rus, 1.0 - *write_share);
                    own.clipped_hours.extend(moved.clipped_hours);
                    own.clipped_hours.sort_unstable();
                    own.clipped_hours.dedup();
                }
                None => series.insert(at, Series { region: Some(target.into()), ..moved }),
            }
            has_moved = true;
        }
    }
    let mut observed = resource.observed.to_vec();
    // What Azure billed says nothing of a region that has taken on another's load.
    let is_void = |one: &Observed| is_in(&one.region, old) || has_moved;
    observed.retain(|one| !(is_removed && one.metric == Metric::BilledRus && is_void(one)));
    while let Some(at) = observed.iter().position(|one| is_in(&one.region, old)) {
        let moved = observed.remove(at);
        let kind = |one: &Observed| (one.metric, one.start, one.step_seconds);
        match observed.iter_mut().find(|one| is_in(&one.region, target) && one.metric == moved.metric) {
            Some(own) if kind(own) == kind(&moved) => own.values = sum(&own.values, &moved.values, 1.0),
            // Half of a total would be a wrong total.
            Some(_) => observed.retain(|one| one.metric != moved.metric),
            None => observed.insert(at, Observed { region: Some(target.into()), ..moved }),
        }
    }
    resource.observed = observed.into();
}

/// `own` plus `share` of `moved`, with a gap only where both have one.
fn sum(own: &Column, moved: &Column, share: f64) -> Column {
    let (mut own_values, mut moved_values) = (own.values(), moved.values());
    let value = |_| match (own_values.next().flatten(), moved_values.next().flatten()) {
        (Some(own), Some(moved)) => (own + moved * share).min(Column::MAX),
        (own, moved) => own.or(moved).unwrap_or(f64::NAN),
    };
    Column::from_values((0..own.len().max(moved.len())).map(value)).unwrap_or_default()
}
