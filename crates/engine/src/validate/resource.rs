//! A resource's setting, size, history and typed workload.

use ruscope_rules::{charge, setting::neighbours};

use super::{Checked, count, each, multiple, name, range};
use crate::prelude::*;
use crate::scenario::{
    Column, Existing, MAX_HOURS, MAX_NAMED_PARTITIONS, MAX_PARTITIONS, MAX_RUS, Operations, Pattern,
    Resource, Schedule, Shape,
};

/// Two petabytes. Even Cassandra's smaller partitions stay within the limit on partitions.
const MAX_STORAGE_GB: f64 = 2_000_000.0;

pub fn resource(resource: &Resource) -> Checked {
    name("name", Some(&resource.name))?;
    name("database", resource.database.as_deref())?;
    setting(resource.mode, resource.rus)?;
    schedule(resource.schedule.as_ref(), resource.setting())?;
    if let Some(via) = resource.via_rus {
        setting(resource.mode, Some(via)).map_err(|error| error.at("viaRus"))?;
        range("viaRus", via.0 as f64, resource.setting().rus.0 as f64, MAX_RUS.0 as f64)?;
    }
    range("storageGb", resource.storage_gb, 0.0, MAX_STORAGE_GB)?;
    range("storageGrowthGbPerMonth", resource.storage_growth_gb_per_month, 0.0, MAX_STORAGE_GB / 100.0)?;
    range("ttlRus", resource.ttl_rus, 0.0, Column::MAX)?;
    if let Some(containers) = resource.shared_containers {
        range("sharedContainers", containers.into(), 0.0, 500.0)?;
        if resource.mode == Mode::Serverless {
            return Err(Error::new(
                "sharedContainers",
                say!("found a shared database; serverless has only containers"),
            ));
        }
    }
    if let Some(facts) = &resource.existing {
        existing(facts, resource).map_err(|error| error.under("existing"))?;
    }
    resource.pattern().map_or(Ok(()), pattern).map_err(|error| error.under("workload"))
}

pub fn setting(mode: Mode, rus: Option<Rus>) -> Checked {
    let what = if mode == Mode::Manual { "manual RU/s" } else { "an autoscale max" };
    let rus = match (mode, rus) {
        (Mode::Serverless, None) => return Ok(()),
        (Mode::Serverless, Some(rus)) => {
            return Err(Error::new("rus", say!("found {}; serverless has no RU/s setting", rus)));
        }
        (_, None) => return Err(Error::new("rus", say!("found nothing; {} is required", what))),
        (_, Some(rus)) => rus,
    };
    let mut nearest = neighbours(mode, rus.min(MAX_RUS)).map(|near| near.0 as f64).to_vec();
    nearest.dedup();
    if nearest == [rus.0 as f64] {
        return Ok(());
    }
    let message = say!(
        "found {}; {} must be a multiple of {} from {} to {}",
        rus,
        what,
        mode.step(),
        mode.lowest(),
        MAX_RUS
    );
    Err(Error::new("rus", message).offering(&nearest))
}

fn schedule(schedule: Option<&Schedule>, Setting { mode, rus }: Setting) -> Checked {
    let Some(schedule) = schedule else { return Ok(()) };
    if ![Schedule::DAY, Schedule::WEEK].contains(&schedule.0.len()) {
        let message =
            say!("found {} value(s); a schedule has 24 for a day or 168 for a week", schedule.0.len());
        return Err(Error::new("schedule", message));
    }
    schedule
        .0
        .iter()
        .try_for_each(|&value| setting(mode, Some(value)).map_err(|error| error.at("schedule")))?;
    if schedule.highest() != rus {
        let message =
            say!("found {}; with a schedule it is the schedule's highest value, {}", rus, schedule.highest());
        return Err(Error::new("rus", message).offering(&[schedule.highest().0 as f64]));
    }
    Ok(())
}

fn existing(existing: &Existing, resource: &Resource) -> Checked {
    let mode = existing.mode.unwrap_or(resource.mode);
    if existing.rus.is_some() || (resource.rus.is_none() && mode != Mode::Serverless) {
        setting(mode, existing.rus)?;
    }
    range("partitions", existing.partitions.unwrap_or(1).into(), 1.0, MAX_PARTITIONS.into())?;
    for (field, rus) in
        [("highestEverRus", existing.highest_ever_rus), ("reportedMinimumRus", existing.reported_minimum_rus)]
    {
        range(field, rus.unwrap_or_default().0 as f64, 0.0, MAX_RUS.0 as f64)?;
    }
    schedule(existing.schedule.as_ref(), resource.live_setting())?;
    count("partitionRus", existing.partition_rus.len(), 0, MAX_NAMED_PARTITIONS)?;
    each("partitionRus", &existing.partition_rus, &mut |_, own| {
        range("rus", own.rus.0 as f64, 1.0, MAX_RUS.0 as f64)
    })?;
    count("history", existing.history.len(), 0, MAX_HOURS)?;
    each("history", &existing.history, &mut |at, change| {
        if at > 0 && change.from < existing.history[at - 1].from {
            return Err(Error::new(
                "from",
                say!("found {}, before the entry above; list the oldest first", change.from),
            ));
        }
        setting(change.mode, (change.mode != Mode::Serverless).then_some(change.rus))
    })?;
    count("layout", existing.layout.len(), 0, MAX_NAMED_PARTITIONS)?;
    each("layout", &existing.layout, &mut |at, life| {
        if existing.layout[..at].iter().any(|earlier| earlier.id == life.id) {
            return Err(Error::new(
                "id",
                say!("found \"{}\" twice; each partition is listed once", &life.id),
            ));
        }
        if life.from.zip(life.until).is_some_and(|(from, until)| until <= from) {
            return Err(Error::new(
                "until",
                say!("found a time at or before `from`; a partition ends after it begins"),
            ));
        }
        range("share", life.share.unwrap_or(1.0), 1e-6, 1.0)
    })
}

fn pattern(pattern: &Pattern) -> Checked {
    range("peakRus", pattern.peak_rus, 0.0, Column::MAX)?;
    range("baseRus", pattern.base_rus, 0.0, Column::MAX)?;
    if pattern.shape == Shape::Hourly {
        count("hourlyRus", pattern.hourly_rus.len(), 1, MAX_HOURS)?;
        if pattern.hourly_rus.values().all(|value| value.is_none()) {
            return Err(Error::new("hourlyRus", say!("found only gaps; at least one hour needs a value")));
        }
    } else if pattern.shape != Shape::Steady && pattern.base_rus > pattern.peak_rus {
        let message =
            say!("found a base of {}; it cannot be above the peak of {}", pattern.base_rus, pattern.peak_rus);
        return Err(Error::new("baseRus", message).offering(&[pattern.peak_rus]));
    }
    range("utcOffsetMinutes", pattern.utc_offset_minutes.into(), -720.0, 840.0)?;
    multiple("utcOffsetMinutes", pattern.utc_offset_minutes.into(), 15.0)?;
    range("meanToPeak", pattern.mean_to_peak.unwrap_or(1.0), 0.0, 1.0)?;
    range("hot.share", pattern.hot.map_or(0.0, |hot| hot.share), 0.0, 1.0)?;
    if let Some(split) = &pattern.regions {
        range("regions.writeShare", split.write_share, 0.0, 1.0)?;
        each("regions.readShares", &split.read_shares, &mut |_, &weight| range("", weight, 0.0, 1e6))?;
        if !split.read_shares.is_empty() && split.read_shares.iter().all(|&weight| weight == 0.0) {
            return Err(Error::new(
                "regions.readShares",
                say!("found only zeros; some region must take the reads"),
            ));
        }
    }
    if let Some(mix) = &pattern.operations {
        operations(mix).map_err(|error| error.under("operations"))?;
    }
    if let Some(cluster) = pattern.vcores {
        if pattern.operations.is_some() {
            return Err(Error::new(
                "vcores",
                say!("found both vcores and operations; only one can set the height"),
            ));
        }
        range("vcores.count", cluster.count, 0.0, 40_000.0)?;
        range("vcores.replicationFactor", cluster.replication_factor, 1.0, 100.0)?;
    }
    Ok(())
}

pub fn operations(mix: &Operations) -> Checked {
    range("itemKb", mix.item_kb, 0.001, charge::MAX_ITEM_KB)?;
    range("indexedProperties", mix.indexed_properties.into(), 0.0, 1e6)?;
    range("changedProperties", mix.changed_properties.into(), 0.0, 1e6)?;
    for (key, operation) in Operations::NAMES.iter().zip(mix.each()) {
        let checked = range("perSecond", operation.per_second, 0.0, Column::MAX);
        checked
            .and(range("charge", operation.charge.unwrap_or(0.0), 0.0, 1e6))
            .map_err(|error| error.under(key))?;
    }
    let total = crate::workload::estimate::of_operations(mix).rus;
    if total > Column::MAX {
        return Err(Error::new(
            "",
            say!("found operations that need {} RU/s; the limit is {}", total, Column::MAX),
        ));
    }
    Ok(())
}
