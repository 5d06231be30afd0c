//! An account over the hours of its data.

use std::{fmt, ops::Range};

use chrono::{DateTime, Datelike, TimeDelta, Utc};

use crate::{DAY, LOCATIONS, Location, Mode, Resource, WEEK};

#[derive(Clone, Debug)]
pub struct Account {
    pub api: Api,
    /// Midnight, so that hour 0 starts a day.
    pub start: DateTime<Utc>,
    pub hours: usize,
    /// In the order added.
    pub regions: Vec<Region>,
    pub multi_write: bool,
    pub free_tier: bool,
    /// The hour in which dynamic scaling was turned on.
    pub dynamic_from: Option<usize>,
    pub throughput_limit: Option<u64>,
    pub resources: Vec<Resource>,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub location: Location,
    pub zone_redundant: bool,
    pub life: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Nosql,
    Mongodb,
    Cassandra,
    Gremlin,
    Table,
}

impl Api {
    pub fn gb_per_partition(self) -> f64 {
        if self == Api::Cassandra { 30.0 } else { 50.0 }
    }
}

impl Account {
    /// An empty account in East US 2 with dynamic scaling, whose data starts on Friday 1 May 2026.
    pub fn new(days: usize) -> Account {
        let hours = days * DAY;
        Account {
            api: Api::Nosql,
            start: DateTime::UNIX_EPOCH + TimeDelta::days(20_574),
            hours,
            regions: vec![Region { location: LOCATIONS[0], zone_redundant: false, life: 0..hours }],
            multi_write: false,
            free_tier: false,
            dynamic_from: Some(0),
            throughput_limit: None,
            resources: Vec::new(),
        }
    }

    /// The last hour of the data.
    pub fn today(&self) -> usize {
        self.hours - 1
    }

    pub fn is_weekday(&self, hour: usize) -> bool {
        (self.start.weekday().num_days_from_monday() as usize + hour / DAY) % 7 < 5
    }

    /// How many hours on weekdays the data has from this one on.
    pub fn working_hours(&self, from: usize) -> usize {
        (from..self.hours).filter(|&hour| self.is_weekday(hour)).count()
    }

    pub fn is_dynamic(&self, hour: usize) -> bool {
        self.dynamic_from.is_some_and(|from| from <= hour)
    }

    pub fn is_serverless(&self) -> bool {
        self.resources.iter().any(|resource| resource.setting_today().mode == Mode::Serverless)
    }

    pub fn regions_at(&self, hour: usize) -> impl Iterator<Item = (usize, &Region)> {
        self.regions.iter().enumerate().filter(move |(_, region)| region.life.contains(&hour))
    }

    /// The resources that exist today, with their indexes.
    pub fn living(&self) -> impl Iterator<Item = (usize, &Resource)> {
        self.resources.iter().enumerate().filter(|(_, resource)| resource.life.end == self.hours)
    }

    /// The hour since which the regions have been today's.
    pub fn regions_since(&self) -> usize {
        let ends = self.regions.iter().flat_map(|region| [region.life.start, region.life.end]);
        ends.filter(|&hour| hour < self.hours).max().unwrap_or(0)
    }

    /// The hours that show a resource's load in today's regions.
    pub fn evidence(&self, resource: &Resource) -> Range<usize> {
        resource.life.start.max(self.regions_since())..self.hours
    }

    /// The hour whose load stands for `hour` from now on: itself, or the first like it with evidence.
    pub fn hour_like(&self, resource: &Resource, hour: usize) -> usize {
        let evidence = self.evidence(resource);
        let period = if evidence.len() >= WEEK { WEEK } else { DAY };
        hour + evidence.start.saturating_sub(hour).next_multiple_of(period)
    }
}

impl fmt::Display for Account {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?}, {} days", self.api, self.hours / DAY)?;
        for region in &self.regions {
            write!(out, ", {}{}", region.location.name, if region.zone_redundant { " (zones)" } else { "" })?;
            if region.life.len() < self.hours {
                write!(out, " in hours {:?}", region.life)?;
            }
        }
        let switches = [(self.multi_write, ", multi-write"), (self.free_tier, ", free tier")];
        switches.iter().filter(|(on, _)| *on).try_for_each(|(_, name)| out.write_str(name))?;
        match self.dynamic_from {
            None => out.write_str(", classic")?,
            Some(0) => out.write_str(", dynamic")?,
            Some(hour) => write!(out, ", dynamic from hour {hour}")?,
        }
        if let Some(limit) = self.throughput_limit {
            write!(out, ", limit {limit}")?;
        }
        self.resources.iter().try_for_each(|resource| write!(out, "; {resource}"))
    }
}
