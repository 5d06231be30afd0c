//! A container or shared database: its settings, partitions, storage and true load.

use std::{fmt, ops::Range};

use crate::{Account, SERVERLESS_PARTITION_RUS, round_up};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Manual,
    Autoscale,
    Serverless,
}

impl Mode {
    /// Settings are multiples of this.
    pub fn step(self) -> u64 {
        if self == Mode::Autoscale { 1_000 } else { 100 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub mode: Mode,
    /// The manual RU/s or the autoscale max.
    pub rus: u64,
}

impl Setting {
    pub const SERVERLESS: Setting = Setting { mode: Mode::Serverless, rus: 0 };

    pub fn manual(rus: u64) -> Setting {
        Setting { mode: Mode::Manual, rus }
    }

    pub fn autoscale(rus: u64) -> Setting {
        Setting { mode: Mode::Autoscale, rus }
    }

    /// The RU/s that each partition may use.
    pub fn budget(self, partitions: usize) -> f64 {
        match self.mode {
            Mode::Serverless => SERVERLESS_PARTITION_RUS as f64,
            _ => self.rus as f64 / partitions as f64,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} {}", self.mode, self.rus)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Partition {
    pub id: usize,
    /// The partition at the start of the data that it descends from. Those are equally wide.
    pub ancestor: usize,
    /// Its part of the ancestor's keys and load. No export says how a split divides load, so it is halved.
    pub part: f64,
}

impl Partition {
    /// The layout after the partition with this id has given way to two children.
    pub fn split(layout: &[Partition], id: usize) -> Vec<Partition> {
        let next = layout.iter().map(|partition| partition.id + 1).max().unwrap_or(0);
        let (parents, mut rest): (Vec<Partition>, Vec<_>) = layout.iter().partition(|it| it.id == id);
        for parent in parents {
            rest.extend([next, next + 1].map(|id| Partition { id, part: parent.part / 2.0, ..parent }));
        }
        rest
    }
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    /// How many containers share it, if it is a database.
    pub shared_containers: Option<usize>,
    pub life: Range<usize>,
    /// One for each hour of the data.
    pub settings: Vec<Setting>,
    /// Whether a script makes `settings` repeat, and will go on doing so.
    pub scheduled: bool,
    /// The highest setting before the data.
    pub highest_before: u64,
    /// Each layout with its first hour, oldest first.
    pub layouts: Vec<(usize, Vec<Partition>)>,
    /// The RU/s asked for in the busiest second, by region, ancestor partition and hour.
    pub demand: Vec<Vec<Vec<f64>>>,
    pub mean_to_peak: f64,
    /// Hours whose load happens only once.
    pub sale: Option<Range<usize>>,
    /// Data plus index, today.
    pub gb: f64,
    pub gb_per_hour: f64,
    /// What is notable about it, for a failure's report.
    pub traits: Vec<String>,
}

impl Resource {
    /// A 10 GB container that lives throughout, with the same load in every region, divided by `shares`.
    pub fn new(account: &Account, setting: Setting, shares: &[f64], peak: impl Fn(usize) -> f64) -> Resource {
        let by_hour = |share: &f64| (0..account.hours).map(|hour| share * peak(hour)).collect();
        Resource {
            name: "orders".into(),
            shared_containers: None,
            life: 0..account.hours,
            settings: vec![setting; account.hours],
            scheduled: false,
            highest_before: 0,
            layouts: vec![(
                0,
                (0..shares.len()).map(|id| Partition { id, ancestor: id, part: 1.0 }).collect(),
            )],
            demand: vec![shares.iter().map(by_hour).collect(); account.regions.len()],
            mean_to_peak: 0.6,
            sale: None,
            gb: 10.0,
            gb_per_hour: 0.0,
            traits: Vec::new(),
        }
    }

    /// Splits these partitions at an hour after every earlier split.
    pub fn split(&mut self, hour: usize, ids: impl IntoIterator<Item = usize>) {
        let layout =
            ids.into_iter().fold(self.partitions_today().to_vec(), |it, id| Partition::split(&it, id));
        self.layouts.push((hour, layout));
    }

    pub fn setting_today(&self) -> Setting {
        self.settings[self.life.end - 1]
    }

    /// The setting in an hour from now on, if nothing is changed.
    pub fn setting_ahead(&self, hour: usize) -> Setting {
        if self.scheduled { self.settings[hour] } else { self.setting_today() }
    }

    pub fn highest_ahead(&self) -> u64 {
        self.life.clone().map(|hour| self.setting_ahead(hour).rus).max().unwrap_or(0)
    }

    pub fn has_one_setting(&self) -> bool {
        self.life.clone().all(|hour| self.settings[hour] == self.setting_today())
    }

    pub fn partitions(&self, hour: usize) -> &[Partition] {
        self.layouts.iter().rfind(|(from, _)| *from <= hour).map_or(&[], |(_, layout)| layout)
    }

    pub fn partitions_today(&self) -> &[Partition] {
        self.partitions(usize::MAX)
    }

    pub fn asked(&self, region: usize, partition: &Partition, hour: usize) -> f64 {
        self.demand[region][partition.ancestor][hour] * partition.part
    }

    /// The most that is asked of a partition from now on.
    pub fn peak(&self, account: &Account, partition: &Partition) -> f64 {
        let in_region = |(region, _)| account.evidence(self).map(move |it| self.asked(region, partition, it));
        account.regions_at(account.today()).flat_map(in_region).fold(0.0, f64::max)
    }

    pub fn gb_at(&self, hour: usize) -> f64 {
        self.gb - self.gb_per_hour * (self.settings.len() - 1 - hour) as f64
    }

    pub fn highest_ever(&self, hour: usize) -> u64 {
        self.settings[self.life.start..=hour].iter().map(|it| it.rus).fold(self.highest_before, u64::max)
    }

    /// The lowest setting that Azure accepts in an hour, given the highest ever.
    pub fn minimum(&self, mode: Mode, hour: usize, highest: u64) -> u64 {
        let (gb, highest) = (self.gb_at(hour), highest as f64);
        let extra_containers = self.shared_containers.unwrap_or(0).saturating_sub(25) as f64;
        let terms = match mode {
            Mode::Manual => [400.0 + 100.0 * extra_containers, gb, highest / 100.0],
            Mode::Autoscale => [1_000.0 + 1_000.0 * extra_containers, gb * 10.0, highest / 10.0],
            Mode::Serverless => [0.0; 3],
        };
        round_up(terms.into_iter().fold(0.0, f64::max), mode.step())
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (setting, partitions) = (self.setting_today(), self.partitions_today().len());
        write!(out, "{}: {setting}, {partitions} partitions, {:.0} GB", self.name, self.gb)?;
        if self.life.len() < self.settings.len() {
            write!(out, ", in hours {:?}", self.life)?;
        }
        self.traits.iter().try_for_each(|text| write!(out, ", {text}"))
    }
}
