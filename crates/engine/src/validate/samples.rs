//! Traces and observed series: their grids, their regions and partitions, and their size.

use super::{Checked, count, each, name, range};
use crate::prelude::*;
use crate::price_list::canonical;
use crate::scenario::{
    Account, Column, MAX_HOURS, MAX_NAMED_PARTITIONS, MAX_SAMPLES, MAX_SERIES_HOURS, Resource, Series, Trace,
};
use crate::workload::{Grid, partitions};

/// Each split adds a stretch of time with its own layout.
const MAX_SPLIT_TIMES: usize = 1_000;

/// Advice holds every named partition of every layout in every region, once for each region that may fail.
const MAX_FAILOVER_LANES: usize = 2_000_000;

const MAX_SERIES: usize = 20_000;

pub fn totals(scenario: &Scenario) -> Checked {
    let traces = scenario.resources.iter().filter_map(Resource::trace);
    let samples: u64 = traces.flat_map(|trace| &trace.series).map(|series| series.rus.len() as u64).sum();
    if samples > MAX_SAMPLES as u64 {
        return Err(Error::new("resources", say!("found {} samples; the limit is {}", samples, MAX_SAMPLES)));
    }
    Ok(())
}

/// Refuses a scenario whose hourly summaries would be too large to hold.
pub fn series_hours(scenario: &Scenario, hours: usize) -> Checked {
    let regions = scenario.account.regions.len();
    let series = |resource: &Resource| {
        let places = |series: &Series| if series.region.is_some() { 1 } else { regions };
        resource
            .trace()
            .map_or(0, |trace| trace.series.iter().map(places).sum())
            .max(regions)
            .max(resource.observed.len())
    };
    let cells = scenario.resources.iter().map(|resource| series(resource) as u64).sum::<u64>() * hours as u64;
    if cells > MAX_SERIES_HOURS as u64 {
        return Err(Error::new(
            "resources",
            say!("found {} series-hours; the limit is {}", cells, MAX_SERIES_HOURS),
        ));
    }
    Ok(())
}

pub fn resource(resource: &Resource, account: &Account) -> Checked {
    let regions: Vec<String> =
        account.regions.iter().chain(&account.former_regions).map(|region| canonical(&region.name)).collect();
    each("observed", &resource.observed, &mut |_, observed| {
        region(observed.region.as_deref(), &regions)?;
        grid(observed.start, observed.step_seconds, &observed.values)
    })?;
    let read_shares =
        resource.pattern().and_then(|pattern| pattern.regions.as_ref()).map_or(0, |it| it.read_shares.len());
    if read_shares > 0 {
        count("workload.regions.readShares", read_shares, account.regions.len(), account.regions.len())?;
    }
    if let Some(samples) = resource.trace() {
        trace(samples, &regions).map_err(|error| error.under("workload"))?;
    }
    partitions(resource, regions.len())
}

fn trace(trace: &Trace, regions: &[String]) -> Checked {
    range("writeShare", trace.write_share, 0.0, 1.0)?;
    count("series", trace.series.len(), 1, MAX_SERIES)?;
    let mut places = Vec::new();
    each("series", &trace.series, &mut |at, series| {
        if series.partition.is_some() != trace.names_partitions()
            || (trace.hottest_only && series.partition.is_some())
        {
            let message = say!(
                "found series with and without a partition; name one in all series, or in none if hottestOnly"
            );
            return Err(Error::new("partition", message));
        }
        name("partition", series.partition.as_deref())?;
        places.push((at, region(series.region.as_deref(), regions)?));
        Ok(())
    })?;
    for series in &trace.series {
        grid(trace.start, trace.step_seconds, &series.rus)?;
    }
    count("atMost", trace.at_most.len(), 0, MAX_HOURS)?;
    let ids = partitions::ids(trace);
    let mut taken = vec![0u64; ids.len().max(1)];
    for (at, region) in places {
        let id = trace.series[at].partition.as_ref().and_then(|id| ids.binary_search(id).ok()).unwrap_or(0);
        let mask = region.map_or(u64::MAX, |region| 1 << region);
        if taken[id] & mask != 0 {
            let message = say!("found a second series for the same region and partition; each can have one");
            return Err(Error::new("", message).under_item("series", at));
        }
        taken[id] |= mask;
    }
    if trace.series.iter().all(|series| series.rus.cells().iter().all(|&cell| cell == Column::GAP)) {
        return Err(Error::new("series", say!("found no sample at all; at least one value is required")));
    }
    Ok(())
}

fn region(name: Option<&str>, regions: &[String]) -> Result<Option<usize>, Error> {
    let Some(name) = name else { return Ok(None) };
    let message = || say!("found \"{}\"; the account's regions are {}", name, regions.join(", "));
    let wanted = canonical(name);
    regions
        .iter()
        .position(|region| *region == wanted)
        .map(Some)
        .ok_or_else(|| Error::new("region", message()))
}

fn grid(start: Time, step: u32, column: &Column) -> Checked {
    if step == 0 || !(3_600u32.is_multiple_of(step) || step.is_multiple_of(3_600)) {
        let message = say!("found {}; a step must divide 3,600 or be a multiple of it", step);
        return Err(Error::new("stepSeconds", message));
    }
    let hours = Grid::new(start, step).hours(column.len());
    if hours.end - hours.start > MAX_HOURS as i64 {
        let message =
            say!("found a series of {} hours; the limit is {}", (hours.end - hours.start) as u64, MAX_HOURS);
        return Err(Error::new("stepSeconds", message));
    }
    Ok(())
}

fn partitions(resource: &Resource, regions: usize) -> Checked {
    let lives = partitions::lives(resource);
    let splits = partitions::split_times(&lives).len();
    count("existing.layout", splits, 0, MAX_SPLIT_TIMES)?;
    let most = (MAX_FAILOVER_LANES / ((splits + 1) * regions * regions)).min(MAX_NAMED_PARTITIONS);
    if lives.len() > most {
        let message = say!(
            "found {} named partition(s); with {} region(s) and {} split time(s) the limit is {}",
            lives.len(),
            regions,
            splits,
            most
        );
        return Err(Error::new(
            if resource.trace().is_some() { "workload.series" } else { "existing.layout" },
            message,
        ));
    }
    let Some(existing) = &resource.existing else { return Ok(()) };
    let alive = || lives.iter().filter(|life| life.until.is_none());
    let count = alive().count();
    if count == 0 && !lives.is_empty() && existing.partitions.is_none() {
        let message = say!("found only partitions that have ended; list those that replaced them");
        return Err(Error::new("existing.layout", message));
    }
    if let Some(partitions) = existing.partitions.filter(|&partitions| count > partitions as usize) {
        let message = say!("found {}, but {} partitions are named and alive at once", partitions, count);
        return Err(Error::new("existing.partitions", message).offering(&[count as f64]));
    }
    range("existing.layout", alive().filter_map(|life| life.share).sum::<f64>() - 1e-6, -1.0, 1.0).map_err(
        |_| {
            Error::new(
                "existing.layout",
                say!("found shares that add up to more than 1; together they are the whole key space"),
            )
        },
    )
}
