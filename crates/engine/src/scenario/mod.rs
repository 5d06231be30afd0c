//! Version 1 of the scenario: the one document behind the API, saved files, links and embeds.
//!
//! Stored scenarios must open for ever, so a field here may be added but never changed or removed.

mod column;
mod estate;
mod existing;
mod imports;
mod pattern;
mod prices;
mod schedule;
mod trace;
mod workload;

use alloc::{rc::Rc, string::String, vec::Vec};

pub use column::{Column, Packed};
pub use estate::{Estate, MAX_ACCOUNTS, MAX_ESTATE_RESOURCES};
pub use existing::{Bound, Existing, Metric, Observed, PartitionLife, PartitionRus, SettingChange, Usage};
pub use imports::{ImportedFile, Imports};
pub use pattern::{Consistency, HotPartition, Operation, Operations, Pattern, RegionSplit, Shape, Vcores};
pub use prices::{Meter, Prices, RegionRates};
use ruscope_rules::{Mode, Rus, Setting, Storage, setting};
pub use schedule::Schedule;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
pub use trace::{Measure, Period, Series, Trace};
pub use workload::Workload;

use crate::Time;

pub const VERSION: u32 = 1;

/// The most samples in a scenario, gaps included.
pub const MAX_SAMPLES: usize = 100_000_000;
/// The longest span, from the first sample to the last: three years.
pub const MAX_HOURS: usize = 26_304;
/// The most that series times hours can come to. A series without a region counts once for each region.
pub const MAX_SERIES_HOURS: usize = 20_000_000;
/// Azure's own limit is 500 for an account.
pub const MAX_RESOURCES: usize = 1_000;
pub const MAX_PARTITIONS: u32 = 100_000;
/// The most partitions that one resource's trace and layout can name.
pub const MAX_NAMED_PARTITIONS: usize = 5_000;
pub const MAX_REGIONS: usize = 64;
/// The highest setting.
pub const MAX_RUS: Rus = Rus(40_000_000);

/// An account, its resources and their load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scenario {
    /// Always 1.
    #[serde(deserialize_with = "known_version")]
    #[schemars(with = "u32", range(min = 1, max = 1))]
    pub version: u32,
    pub account: Account,
    pub resources: Vec<Resource>,
    /// Resources that existed for part of the data. They count only in the bill as it was.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deleted: Vec<Resource>,
    /// Reservations held: one, or a list.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub reservation: Vec<Reservation>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub prices: Prices,
    /// Compound change in all traffic each month, for forecasts: 0.02 is 2% more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub traffic_growth_per_month: f64,
    /// Today's date, which forecasts and expiries count from. Without it nothing expires.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub as_of: Option<Time>,
    /// The files that it was imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imports: Option<Rc<Imports>>,
}

impl Scenario {
    pub fn new(account: Account, resources: Vec<Resource>) -> Scenario {
        Scenario {
            version: VERSION,
            account,
            resources,
            reservation: Vec::new(),
            prices: Prices::default(),
            traffic_growth_per_month: 0.0,
            as_of: None,
            deleted: Vec::new(),
            imports: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Account {
    /// In the order added. The first takes writes.
    pub regions: Vec<Region>,
    /// Regions that were removed during the data, or since. Series may name them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_regions: Vec<Region>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub multi_write: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub free_tier: bool,
    /// The first year of an Azure free account, which adds 400 RU/s and 25 GB.
    #[serde(default, skip_serializing_if = "is_default")]
    pub azure_free_account: bool,
    /// When that year ends. A year from `asOf` if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azure_free_account_until: Option<Time>,
    /// Azure refuses a change that takes the settings, added up over resources and regions, past this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub throughput_limit: Option<Rus>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub burst: bool,
    /// Autoscale for each partition and region apart.
    #[serde(default = "yes")]
    pub dynamic_scaling: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub api: Api,
    #[serde(default, skip_serializing_if = "is_default")]
    pub backup: Backup,
    /// Used only in commands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Used only in commands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_group: Option<String>,
    /// The subscription's id, which tells two accounts of one name apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<String>,
}

impl Account {
    /// A new account in these regions.
    pub fn in_regions(names: &[&str]) -> Account {
        Account {
            regions: names.iter().map(|&name| Region::named(name)).collect(),
            former_regions: Vec::new(),
            azure_free_account_until: None,
            throughput_limit: None,
            multi_write: false,
            free_tier: false,
            azure_free_account: false,
            burst: false,
            dynamic_scaling: true,
            api: Api::Nosql,
            backup: Backup::default(),
            name: None,
            resource_group: None,
            subscription: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Region {
    /// `eastus2` or `East US 2`. A region outside the built-in list needs an entry in `prices.regions`.
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone_redundant: bool,
    /// Whether it was added to an account that is in Azure without it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub planned: bool,
    /// When it was added, if that was during the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Time>,
    /// When a former region was removed. After the data if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
}

impl Region {
    pub fn named(name: &str) -> Region {
        Region { name: name.into(), zone_redundant: false, planned: false, from: None, until: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    #[default]
    Nosql,
    Mongodb,
    Cassandra,
    Gremlin,
    Table,
}

/// The default, two periodic copies, is free.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Backup {
    pub policy: BackupPolicy,
    /// Between periodic copies.
    pub interval_hours: u32,
    /// How long periodic copies are kept.
    pub retention_hours: u32,
}

impl Default for Backup {
    fn default() -> Backup {
        Backup { policy: BackupPolicy::Periodic, interval_hours: 4, retention_hours: 8 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum BackupPolicy {
    Periodic,
    Continuous7Days,
    Continuous30Days,
    /// Priced like 30 days.
    Continuous35Days,
}

/// A container, or a database whose containers share its throughput.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Resource {
    #[serde(default)]
    pub name: String,
    /// The database or keyspace that holds the container. Used only in commands and imports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub database: Option<String>,
    pub mode: Mode,
    /// The manual RU/s or the autoscale max to price. Serverless has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rus: Option<Rus>,
    /// Moves the setting by the clock. `rus` is then its highest value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// A higher value to set on the way to `rus`, so that every partition splits evenly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via_rus: Option<Rus>,
    /// Data plus index, in one region.
    #[serde(default, skip_serializing_if = "is_default")]
    pub storage_gb: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub storage_growth_gb_per_month: f64,
    /// The mean RU/s spent deleting expired items.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ttl_rus: f64,
    /// Present on a shared-throughput database: how many containers share it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_containers: Option<u32>,
    /// Present once the resource exists in Azure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub existing: Option<Existing>,
    /// The demand. Without it the resource bills its observed levels, or else its floor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workload: Option<Workload>,
    /// What Azure reported. Never replayed as demand.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub observed: Rc<[Observed]>,
    /// What the imported files call it, which a new name does not change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported_as: Option<String>,
}

impl Resource {
    pub fn setting(&self) -> Setting {
        Setting { mode: self.mode, rus: self.rus.unwrap_or_default() }
    }

    pub fn storage(&self) -> Storage {
        Storage::from_f64(self.storage_gb)
    }

    pub fn trace(&self) -> Option<&Rc<Trace>> {
        match &self.workload {
            Some(Workload::Trace(trace)) => Some(trace),
            _ => None,
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.workload {
            Some(Workload::Pattern(pattern)) => Some(pattern),
            _ => None,
        }
    }

    /// Whether it has a trace or anything that Azure reported.
    pub fn has_samples(&self) -> bool {
        self.trace().is_some() || !self.observed.is_empty()
    }

    /// Whether its load came from Azure's metrics, as opposed to being typed or written out by hand.
    pub fn is_measured(&self) -> bool {
        let is_exported =
            self.trace().is_some_and(|trace| trace.exported || trace.measure != Measure::Demand);
        self.exists()
            && self.pattern().is_none()
            && (is_exported || !self.observed.is_empty() || self.imported_as.is_some())
    }

    /// Whether the resource is in Azure already.
    pub fn exists(&self) -> bool {
        self.existing.is_some() || self.data_shows_it_exists()
    }

    /// Named partitions and observed series can only come from Azure.
    pub fn data_shows_it_exists(&self) -> bool {
        !self.observed.is_empty() || self.trace().is_some_and(|trace| trace.names_partitions())
    }

    /// Whether the setting being priced is not the one in Azure.
    pub fn is_being_tried(&self) -> bool {
        self.setting() != self.live_setting()
            || self.schedule.as_ref() != self.live_schedule()
            || self.via_rus.is_some()
    }

    /// The schedule that runs in Azure today.
    pub fn live_schedule(&self) -> Option<&Schedule> {
        match &self.existing {
            Some(existing) if existing.rus.is_some() || existing.mode.is_some() => existing.schedule.as_ref(),
            _ => self.schedule.as_ref(),
        }
    }

    /// The setting in Azure today, as opposed to the one being tried.
    pub fn live_setting(&self) -> Setting {
        let existing = self.existing.as_ref();
        let mode = existing.and_then(|existing| existing.mode).unwrap_or(self.mode);
        // The resource's own value may be for another mode, in which it is not a valid setting.
        let own = self.rus.map(|rus| setting::neighbours(mode, rus)[1]);
        let rus = existing.and_then(|existing| existing.rus).or(own).filter(|_| mode != Mode::Serverless);
        Setting { mode, rus: rus.unwrap_or_default() }
    }

    /// Prices another setting, leaving what is true in Azure as it is.
    pub fn try_setting(&mut self, setting: Setting) {
        if self.exists() {
            let (live, schedule) = (self.live_setting(), self.live_schedule().cloned());
            let existing = self.existing.get_or_insert_default();
            existing.schedule = schedule;
            existing.mode = Some(live.mode);
            existing.rus = (live.mode != Mode::Serverless).then_some(live.rus);
        }
        (self.mode, self.schedule, self.via_rus) = (setting.mode, None, None);
        self.rus = (setting.mode != Mode::Serverless).then_some(setting.rus);
    }
}

/// Reserved capacity, priced as the cheapest combination of sizes that totals `rus`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Reservation {
    /// 1 or 3.
    pub years: u32,
    /// Meter RU/s, a multiple of 100.
    pub rus: Rus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<Time>,
}

/// The schema of [`one_or_many`].
#[derive(JsonSchema)]
#[schemars(untagged, inline, description = "")]
#[expect(dead_code, reason = "only its shape is used")]
enum OneOrMany {
    One(Reservation),
    Many(Vec<Reservation>),
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Reservation>, D::Error> {
    struct Visitor;

    impl<'de> de::Visitor<'de> for Visitor {
        type Value = Vec<Reservation>;

        fn expecting(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
            formatter.write_str("a reservation or a list of them")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
            Reservation::deserialize(de::value::MapAccessDeserializer::new(map)).map(|one| alloc::vec![one])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(list))
        }
    }

    deserializer.deserialize_any(Visitor)
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(de::Error::custom(format_args!(
            "found a version {other} scenario; this release of RU Scope reads version {VERSION}"
        ))),
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn yes() -> bool {
    true
}
