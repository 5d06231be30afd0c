//! Synthetic exports to try the importers on: thirty days, hour by hour, of one small account or of several.

mod accounts;

use std::{collections::BTreeMap, f64::consts::TAU};

use fastrand::Rng;
use ruscope::{Mode, Time, scenario::Api};
use serde_json::{Value, json};

use self::accounts::{Account, Container, ESTATE, SHOP};

const HOURS: usize = 30 * 24;
const GB: f64 = (1u64 << 30) as f64;
const SEED: u64 = 2_026;

/// One account: the name and text of each file, as `az` would print them.
pub fn example_export() -> Vec<(&'static str, String)> {
    let metrics = SHOP.metrics(&mut Rng::with_seed(SEED));
    vec![("synthetic-metrics.json", metrics), ("synthetic-account.json", SHOP.settings())]
}

/// Five accounts with thirty containers, each account in a folder of its own.
pub fn example_estate() -> Vec<(String, String)> {
    let mut random = Rng::with_seed(SEED);
    let files = |account: &Account| {
        [("account.json", account.settings()), ("metrics.json", account.metrics(&mut random))]
            .map(|(name, text)| (format!("{}/{name}", account.name), text))
    };
    ESTATE.iter().flat_map(files).collect()
}

/// The text of each series, by metric.
type Metrics = BTreeMap<&'static str, Vec<String>>;

impl Account {
    fn id(&self) -> String {
        format!(
            "/subscriptions/00000000-0000-0000-0000-00000000000{}/resourceGroups/synthetic\
             /providers/Microsoft.DocumentDB/databaseAccounts/{}",
            self.subscription, self.name
        )
    }

    fn settings(&self) -> String {
        let location = |(priority, name)| json!({ "locationName": name, "failoverPriority": priority });
        let capabilities = [
            ("EnableCassandra", self.api == Api::Cassandra),
            ("EnableServerless", self.containers[0].mode == Mode::Serverless),
        ];
        let capabilities = capabilities.iter().filter(|it| it.1).map(|it| json!({ "name": it.0 }));
        let account = json!({
            "id": self.id(),
            "kind": if self.api == Api::Mongodb { "MongoDB" } else { "GlobalDocumentDB" },
            "capabilities": capabilities.collect::<Value>(),
            "enableMultipleWriteLocations": self.multi_write,
            "enablePerRegionPerPartitionAutoscale": true,
            "locations": self.regions.iter().enumerate().map(location).collect::<Value>(),
        });
        account.to_string()
    }

    fn metrics(&self, random: &mut Rng) -> String {
        let mut metrics = Metrics::new();
        let times: Vec<_> = (0..HOURS as i64)
            .map(|hour| Time::of_hour(Time::TYPED_WEEK.hour() + hour).to_rfc3339())
            .collect();
        for container in self.containers {
            for region in self.regions {
                self.report(container, (region, &times), &mut metrics, random);
            }
        }
        let metric = |(name, series): (&str, Vec<String>)| {
            let (id, series) = (self.id(), series.join(","));
            format!(
                r#"{{"id":"{id}/providers/Microsoft.Insights/metrics/{name}","name":{{"value":"{name}"}},"timeseries":[{series}]}}"#
            )
        };
        let metrics: Vec<_> = metrics.into_iter().map(metric).collect();
        format!(r#"{{"interval":"PT1H","value":[{}]}}"#, metrics.join(","))
    }

    /// The metrics of its requests and their charge, and the dimension and codes that tell served from throttled.
    fn request_metrics(&self) -> [&'static str; 5] {
        match self.api {
            Api::Mongodb => ["MongoRequests", "MongoRequestCharge", "errorcode", "0", "16500"],
            Api::Cassandra => ["CassandraRequests", "CassandraRequestCharges", "errorcode", "-1", "4097"],
            _ => ["TotalRequests", "TotalRequestUnits", "statuscode", "200", "429"],
        }
    }

    fn report(
        &self,
        it: &Container,
        (region, times): (&str, &[String]),
        metrics: &mut Metrics,
        random: &mut Rng,
    ) {
        let mut add =
            |metric, split: Option<(&str, &str)>, aggregation: &str, value: &dyn Fn(usize) -> f64| {
                let dimensions =
                    [("databasename", self.database), ("collectionname", it.name), ("region", region)];
                let dimension = |(name, value)| json!({ "name": { "value": name }, "value": value });
                let dimensions: Value = dimensions.into_iter().chain(split).map(dimension).collect();
                let point = |(hour, time)| {
                    format!(r#"{{"timeStamp":"{time}","{aggregation}":{}}}"#, value(hour).round() as u64)
                };
                let data = times.iter().enumerate().map(point).collect::<Vec<_>>().join(",");
                metrics
                    .entry(metric)
                    .or_default()
                    .push(format!(r#"{{"metadatavalues":{dimensions},"data":[{data}]}}"#));
            };
        let loads = it.percentages(random);
        let budget = it.rus / loads.len() as f64;
        let sum = |hour: usize, floor: f64| {
            loads.iter().map(|load| load[hour].max(floor) * budget / 100.0).sum::<f64>()
        };
        if it.mode != Mode::Serverless {
            for (id, load) in loads.iter().enumerate() {
                let partition = ("partitionkeyrangeid", &*id.to_string());
                add("NormalizedRUConsumption", Some(partition), "maximum", &|hour| load[hour]);
            }
            let level = |hour| if it.mode == Mode::Autoscale { sum(hour, 10.0) } else { it.rus };
            add("ProvisionedThroughput", None, "maximum", &level);
        }
        if it.mode == Mode::Autoscale {
            add("AutoscaleMaxThroughput", None, "maximum", &|_| it.rus);
        }
        let used = |hour| sum(hour, 0.0) * 0.55 * 3_600.0;
        let refused =
            |hour: usize| if loads.iter().any(|load| load[hour] == 100.0) { used(hour) / 200.0 } else { 0.0 };
        let [requests, charge, code, served, throttled] = self.request_metrics();
        add(charge, None, "total", &used);
        add(requests, Some((code, served)), "count", &|hour| used(hour) / 5.0);
        add(requests, Some((code, throttled)), "count", &refused);
        let growth = if it.peaks[0] > 0.0 { 0.04 } else { 0.0 };
        let bytes = |hour| it.gb * GB * (1.0 - growth + growth * hour as f64 / HOURS as f64);
        add("DataUsage", None, "maximum", &|hour| bytes(hour) * 0.85);
        add("IndexUsage", None, "maximum", &|hour| bytes(hour) * 0.15);
    }
}

impl Container {
    /// By partition and hour.
    fn percentages(&self, random: &mut Rng) -> Vec<Vec<f64>> {
        let mut percentage = |peak: f64, hour: usize| {
            let day = 0.5 - 0.5 * (TAU * (hour as f64 - 3.0) / 24.0).cos();
            let weekend = if hour / 24 % 7 >= 5 { 0.7 } else { 1.0 };
            let shape = self.trough + (1.0 - self.trough) * day * weekend;
            (peak * shape * (0.94 + 0.12 * random.f64())).min(100.0).round()
        };
        self.peaks.iter().map(|&peak| (0..HOURS).map(|hour| percentage(peak, hour)).collect()).collect()
    }
}
