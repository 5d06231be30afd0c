//! Matches the edited scenario's resources with the newly derived ones, and merges each pair.

use std::{collections::BTreeMap, rc::Rc};

use ruscope::{
    Scenario,
    scenario::{Account, Resource, Workload},
};

use super::{
    Keep,
    merge::{Versions, merge},
    note_replaced,
};
use crate::{
    derive::{Origin, region_names},
    remarks::Remarks,
};

pub fn outline(resource: &Resource) -> Resource {
    let mut outline = Resource { workload: None, observed: Rc::default(), ..resource.clone() };
    if let Some(existing) = &mut outline.existing {
        (existing.history, existing.data_usage, existing.index_usage) = (Vec::new(), None, None);
    }
    outline
}

/// The imported resources in their own order, with the typed ones at their places among them.
pub fn lay_over(
    (old, edited): (&Scenario, &Scenario),
    derived: Vec<(Resource, &Origin)>,
    account: &Account,
    keep: Keep,
    remarks: &mut Remarks,
) -> Vec<Resource> {
    let mut known = BTreeMap::new();
    for resource in &old.resources {
        known.extend(resource.imported_as.as_ref().map(|id| (id, (resource, None))));
    }
    let mut typed = Vec::new();
    for (at, resource) in edited.resources.iter().enumerate() {
        match resource.imported_as.as_ref().and_then(|id| known.get_mut(id)) {
            Some((_, own @ None)) => *own = Some(resource),
            // The container that stands in for real ones gives way to them, unless it has been edited.
            _ if old.resources.contains(resource) && resource.imported_as.is_none() => {}
            _ => typed.push((at, Resource { imported_as: None, ..resource.clone() })),
        }
    }
    let mut pairs: Vec<_> = derived.iter().map(|(new, _)| known.remove(new.imported_as.as_ref()?)).collect();
    for ((new, origin), pair) in derived.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
        // A file may have been added or removed that gave its database, or the case of its name.
        let is_alike = |id: &&&String| origin.aliases.contains(**id) || is_named_alike(known[**id].0, new);
        *pair = known.keys().find(is_alike).copied().and_then(|id| known.remove(id));
    }

    let (mut all, nothing) = (Vec::new(), Resource::default());
    for ((new, origin), pair) in derived.into_iter().zip(pairs) {
        match pair {
            Some((_, None)) => {}
            Some((old, Some(own))) => all.push(merged(old, own, (new, origin), keep, remarks)),
            None => all.push(match typed.iter().position(|(_, own)| is_named_alike(own, &new)) {
                Some(at) => merged(&nothing, &typed.remove(at).1, (new, origin), keep, remarks),
                None => new,
            }),
        }
    }
    for own in known.into_values().filter_map(|(old, own)| own.filter(|own| is_edited(old, own))) {
        remarks
            .note(format_args!("{}: no file shows it any more, so it was removed with its edits.", own.name));
    }
    for (at, resource) in typed {
        all.insert(at.min(all.len()), resource);
    }
    all.iter_mut().for_each(|resource| keep_read_shares(resource, &edited.account, account));
    all
}

fn is_edited(old: &Resource, own: &Resource) -> bool {
    let own = outline(own);
    merge(Versions { old, edited: &own, new: old }).0 != *old
}

fn is_named_alike(own: &Resource, new: &Resource) -> bool {
    let databases = own.database.as_ref().zip(new.database.as_ref());
    own.name.eq_ignore_ascii_case(&new.name)
        && databases.is_none_or(|(own, new)| own.eq_ignore_ascii_case(new))
}

fn merged(
    old: &Resource,
    edited: &Resource,
    (new, origin): (Resource, &Origin),
    keep: Keep,
    remarks: &mut Remarks,
) -> Resource {
    let mut own = outline(edited);
    if keep == Keep::AllButSettings {
        (own.mode, own.rus, own.via_rus, own.shared_containers) =
            (old.mode, old.rus, None, old.shared_containers);
        own.schedule.clone_from(&old.schedule);
    }
    let (mut resource, mut replaced) = merge(Versions { old, edited: &own, new: &outline(&new) });
    if let Some((existing, derived)) = resource.existing.as_mut().zip(new.existing) {
        existing.history = derived.history;
    }
    (resource.workload, resource.observed) = (new.workload, new.observed);
    let is_typed = edited.workload.is_some() && edited.trace().is_none_or(|trace| !trace.exported);
    if is_typed && origin.has_new_load && resource.workload.is_some() {
        replaced.push("workload".into());
    } else if is_typed {
        if resource.workload.is_some() && edited.observed.is_empty() {
            resource.observed = Rc::default();
        }
        resource.workload.clone_from(&edited.workload);
    } else if let (Some(own), Some(Workload::Trace(trace))) = (edited.trace(), &mut resource.workload) {
        Rc::make_mut(trace).write_share = own.write_share;
    }
    note_replaced(if resource.name.is_empty() { "The resource" } else { &resource.name }, &replaced, remarks);
    resource
}

/// Keeps each of a typed workload's read shares with its region.
fn keep_read_shares(resource: &mut Resource, before: &Account, after: &Account) {
    let Some(split) = resource.pattern_mut().and_then(|pattern| pattern.regions.as_mut()) else { return };
    let before = region_names(before);
    let share = |name: &String| before.iter().zip(&split.read_shares).find(|(held, _)| *held == name);
    split.read_shares = region_names(after).iter().map(|name| share(name).map_or(0.0, |it| *it.1)).collect();
    if split.read_shares.iter().all(|&share| share == 0.0) {
        split.read_shares.clear();
    }
}
