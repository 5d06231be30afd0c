//! What happens to a resource: creation, deletion, settings, splits and storage.

use fastrand::Rng;

use super::{MARGIN, between, chance, moment, pick};
use crate::{Account, Api, DAY, Mode, PARTITION_RUS, Partition, Resource, Setting, WEEK, round_up};

/// A resource that has no load yet.
pub fn resource(rng: &mut Rng, account: &Account, name: &str, serverless: bool) -> Resource {
    let partitions =
        if serverless { rng.usize(1..=3) } else { pick(rng, &[1, 1, 1, 2, 2, 3, 4, 4, 6, 8, 14]) };
    let mode = pick(rng, &[Mode::Manual, Mode::Autoscale]);
    let rus = round_up(partitions as f64 * 400.0 * 25f64.powf(rng.f64().sqrt()), mode.step());
    let setting = if serverless { Setting::SERVERLESS } else { Setting { mode, rus } };
    let mut resource = Resource::new(account, setting, &vec![0.0; partitions], |_| 0.0);
    resource.name = name.into();
    // The first lives throughout, so that some series spans the data.
    if !account.resources.is_empty() {
        match rng.u8(0..6) {
            0 => resource.life.start = moment(rng, &resource.life),
            1 => resource.life.end = moment(rng, &resource.life),
            _ => {}
        }
    }
    let room = partitions as f64 * account.api.gb_per_partition();
    resource.gb =
        room * if serverless || chance(rng, 0.4) { between(rng, 0.7, 0.98) } else { between(rng, 0.01, 0.3) };
    if chance(rng, 0.4) {
        resource.gb_per_hour = resource.gb * between(rng, 0.02, 0.3) / account.hours as f64;
    }
    if serverless {
        return resource;
    }
    if account.api != Api::Table && chance(rng, 0.12) {
        let containers = pick(rng, &[2, 2, 3, 3, 4, 5, 27]);
        resource.shared_containers = Some(containers);
        resource.traits.push(format!("shared by {containers}"));
    }
    if resource.life.start == 0 && chance(rng, 0.2) {
        resource.highest_before = partitions as u64 * PARTITION_RUS;
        resource.traits.push(format!("once at {}", resource.highest_before));
    }
    if resource.life.len() == account.hours && chance(rng, 0.12) {
        schedule(rng, account, &mut resource);
    } else {
        if resource.life.len() >= 2 * MARGIN {
            change(rng, &mut resource);
        }
        keep_to_minimums(&mut resource);
    }
    resource
}

fn schedule(rng: &mut Rng, account: &Account, resource: &mut Resource) {
    let Setting { mode, rus } = resource.setting_today();
    let most = PARTITION_RUS * resource.partitions_today().len() as u64;
    let minimum = resource.minimum(mode, account.today(), most);
    let high = rus.max(2 * minimum).min(most);
    let low = round_up(high as f64 * between(rng, 0.1, 0.5), mode.step()).max(minimum);
    // A weekly schedule shows only once it has repeated, and needs a whole week of load to go with it.
    let weekdays = account.hours > 2 * WEEK && account.evidence(resource).len() >= WEEK && rng.bool();
    let (first, length) = (rng.usize(0..DAY), rng.usize(4..=14));
    for (hour, setting) in resource.settings.iter_mut().enumerate() {
        let is_high = (hour + DAY - first) % DAY < length && (!weekdays || account.is_weekday(hour));
        setting.rus = if is_high { high } else { low };
    }
    resource.scheduled = true;
    resource.traits.push(format!("{high} {} and else {low}", if weekdays { "on weekdays" } else { "daily" }));
}

fn change(rng: &mut Rng, resource: &mut Resource) {
    let (hour, before) = (moment(rng, &resource.life), resource.setting_today());
    let count = resource.partitions_today().len();
    let scaled = |factor: f64| round_up(before.rus as f64 * factor, before.mode.step());
    let within_partitions = |rus: u64| Setting { rus: rus.min(count as u64 * PARTITION_RUS), ..before };
    let event = match rng.u8(0..14) {
        0 => {
            resource.settings[hour..].fill(within_partitions(scaled(between(rng, 1.2, 3.0))));
            "raised"
        }
        1 => {
            resource.settings[hour..].fill(within_partitions(scaled(between(rng, 0.3, 0.8))));
            "lowered"
        }
        2 => {
            resource.settings[hour..hour + rng.usize(1..DAY)].fill(within_partitions(scaled(2.0)));
            "raised for some hours"
        }
        3 => {
            let mode = if before.mode == Mode::Manual { Mode::Autoscale } else { Mode::Manual };
            resource.settings[hour..].fill(Setting { mode, rus: round_up(before.rus as f64, mode.step()) });
            "switched"
        }
        4 => {
            let splits = if rng.bool() { count } else { rng.usize(1..=count) };
            let rus = (count + splits) as u64 * PARTITION_RUS - 1_000 * rng.u64(0..10);
            resource.settings[hour..].fill(Setting { rus, ..before });
            split(rng, resource, hour, splits);
            "raised and split"
        }
        5 => {
            let splits = if rng.bool() { count } else { 1 };
            split(rng, resource, hour, splits);
            "split"
        }
        _ => return,
    };
    resource.traits.push(format!("{event} in hour {hour} from {before} on {count}"));
}

fn split(rng: &mut Rng, resource: &mut Resource, hour: usize, count: usize) {
    let mut ids: Vec<_> = resource.partitions_today().iter().map(|it: &Partition| it.id).collect();
    rng.shuffle(&mut ids);
    ids.truncate(count);
    ids.sort_unstable();
    resource.split(hour, ids);
}

/// Azure accepts nothing under the minimum, and raises a setting that storage outgrows.
fn keep_to_minimums(resource: &mut Resource) {
    let (mut highest, mut raises) = (resource.highest_before, Vec::new());
    for hour in resource.life.clone() {
        let Setting { mode, rus } = resource.settings[hour];
        let minimum = resource.minimum(mode, hour, highest);
        if minimum > rus && !raises.contains(&minimum) {
            raises.push(minimum);
        }
        resource.settings[hour].rus = rus.max(minimum);
        highest = highest.max(resource.settings[hour].rus);
    }
    if !raises.is_empty() {
        resource.traits.push(format!("held at the minimum {raises:?}"));
    }
}
