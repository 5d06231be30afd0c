//! What Azure Monitor records in each hour, split as the export asks.

use std::collections::BTreeSet;

use super::{Kind, database};
use crate::{Account, Api, Flaws, Mode, Resource, serve::Hour};

const RU_PER_REQUEST: f64 = 5.0;
const INDEX_SHARE: f64 = 0.15;
const BYTES_PER_GB: f64 = (1u64 << 30) as f64;

pub struct Series {
    pub dimensions: Vec<(&'static str, String)>,
    /// For each hour of the data.
    pub values: Vec<Option<f64>>,
}

impl Series {
    fn with(mut self, dimension: &'static str, value: impl ToString) -> Series {
        self.dimensions.push((dimension, value.to_string()));
        self
    }
}

/// Every resource's hours as they were.
pub struct Past<'a>(Vec<ResourcePast<'a>>);

struct ResourcePast<'a> {
    account: &'a Account,
    resource: &'a Resource,
    hours: Vec<Option<Hour>>,
}

/// How regions come together in a series that is not split by them.
type Join = fn(f64, f64) -> f64;

impl<'a> Past<'a> {
    pub fn of(account: &'a Account) -> Past<'a> {
        let past = |resource| {
            let hours = (0..account.hours).map(|hour| Hour::past(account, resource, hour)).collect();
            ResourcePast { account, resource, hours }
        };
        Past(account.resources.iter().map(past).collect())
    }

    pub fn series(&self, kind: Kind, flaws: &Flaws) -> Vec<Series> {
        self.0.iter().flat_map(|past| past.series(kind, flaws)).collect()
    }
}

impl ResourcePast<'_> {
    fn series(&self, kind: Kind, flaws: &Flaws) -> Vec<Series> {
        let resource = self.resource;
        let highest = flaws.not_by_region.then_some(f64::max as Join);
        let sum = flaws.not_by_region.then_some((|a, b| a + b) as Join);
        let bytes = |share: f64| move |_: &Hour, hour, _| Some(resource.gb_at(hour) * share * BYTES_PER_GB);
        match kind {
            Kind::Account | Kind::Throughput => Vec::new(),
            // Serverless has no setting to report, or to give a percentage of.
            Kind::Normalized | Kind::Provisioned | Kind::AutoscaleMax if self.account.is_serverless() => {
                Vec::new()
            }
            Kind::Normalized => self.normalized(flaws, highest),
            Kind::Provisioned => self.by_region(self.owner("__Empty"), highest, |it, _, region| {
                let (level, floor) = (it.levels[region], it.setting.rus as f64 / 10.0);
                let varies = flaws.averaged.contains(&kind) && it.setting.mode == Mode::Autoscale;
                Some(if varies { floor + (level - floor) * resource.mean_to_peak } else { level })
            }),
            Kind::AutoscaleMax => self.by_region(self.owner("__Empty"), Some(f64::max), |it, _, _| {
                (it.setting.mode == Mode::Autoscale).then_some(it.setting.rus as f64)
            }),
            Kind::Partitions => self
                .by_region(self.owner("<empty>"), None, |it, _, region| Some(it.served[region].len() as f64)),
            Kind::RequestUnits => self.by_container(sum, |it, _, region| Some(it.used[region])),
            Kind::Requests => self.requests(),
            Kind::Data => self.by_container(None, bytes(1.0 - INDEX_SHARE)),
            Kind::Index => self.by_container(None, bytes(INDEX_SHARE)),
        }
    }

    fn normalized(&self, flaws: &Flaws, join: Option<Join>) -> Vec<Series> {
        let resource = self.resource;
        let scale = if flaws.averaged.contains(&Kind::Normalized) { resource.mean_to_peak } else { 1.0 };
        let of = |id: Option<usize>| {
            self.by_region(self.owner("<empty>"), join, |it, hour, region| {
                let partitions = resource.partitions(hour).iter().zip(&it.served[region]);
                let served = partitions.filter(|(partition, _)| id.is_none_or(|id| id == partition.id));
                served.map(|(_, rus)| 100.0 * scale * rus / it.budget).reduce(f64::max)
            })
        };
        if flaws.not_by_partition {
            return of(None);
        }
        let ids: BTreeSet<_> =
            resource.layouts.iter().flat_map(|(_, layout)| layout).map(|it| it.id).collect();
        let labelled = |id| of(Some(id)).into_iter().map(move |it| it.with("partitionkeyrangeid", id));
        ids.into_iter().flat_map(labelled).collect()
    }

    fn requests(&self) -> Vec<Series> {
        let (dimension, served_code, throttled_code) = match self.account.api {
            Api::Nosql | Api::Table => ("statuscode", 200, 429),
            Api::Mongodb => ("errorcode", 0, 16_500),
            Api::Cassandra => ("errorcode", 0, 4_097),
            Api::Gremlin => ("errorcode", 0, 429),
        };
        let count = |code: u32, ru: fn(&Hour) -> &[f64]| {
            let requests = move |it: &Hour, _, region: usize| {
                Some(ru(it)[region] / RU_PER_REQUEST).filter(|it| *it > 0.0)
            };
            self.by_container(Some(|a, b| a + b), requests)
                .into_iter()
                .map(move |it| it.with(dimension, code))
        };
        count(served_code, |it| &it.used).chain(count(throttled_code, |it| &it.throttled)).collect()
    }

    /// The collection name under which throughput is reported. Metrics differ in their `marker` for a database.
    fn owner<'a>(&'a self, marker: &'a str) -> &'a str {
        if self.resource.shared_containers.is_some() { marker } else { &self.resource.name }
    }

    /// Traffic and storage are reported for each container, and those of a shared database are alike.
    fn by_container(
        &self,
        join: Option<Join>,
        read: impl Fn(&Hour, usize, usize) -> Option<f64>,
    ) -> Vec<Series> {
        let Some(count) = self.resource.shared_containers else {
            return self.by_region(&self.resource.name, join, read);
        };
        let part = |it: &Hour, hour, region| read(it, hour, region).map(|value| value / count as f64);
        (1..=count)
            .flat_map(|at| self.by_region(&format!("{}-{at}", self.resource.name), join, part))
            .collect()
    }

    /// `read` is given what happened, the hour and the region.
    fn by_region(
        &self,
        collection: &str,
        join: Option<Join>,
        read: impl Fn(&Hour, usize, usize) -> Option<f64>,
    ) -> Vec<Series> {
        let regions = &self.account.regions;
        let value = |hour: usize, region: usize| {
            read(self.hours[hour].as_ref().filter(|_| regions[region].life.contains(&hour))?, hour, region)
        };
        let series = |value: &dyn Fn(usize) -> Option<f64>| {
            Series { dimensions: Vec::new(), values: (0..self.hours.len()).map(value).collect() }
                .with("collectionname", collection)
                .with("databasename", database(self.account, self.resource))
        };
        match join {
            Some(join) => {
                vec![series(&|hour| (0..regions.len()).filter_map(|at| value(hour, at)).reduce(join))]
            }
            None => (0..regions.len())
                .map(|at| series(&|hour| value(hour, at)).with("region", regions[at].location.name))
                .collect(),
        }
    }
}
