//! `az rest`, for Azure Monitor's metrics and the Retail Prices API.

use std::{collections::BTreeMap, fs};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::{Arguments, NOW, Reply, StandIn, id};
use crate::{
    Account, Api, Flaws, Kind, LOCATIONS,
    export::{
        metrics::name_and_unit,
        series::{Past, Series},
    },
};

const PRICES: &str = "https://prices.azure.com/api/retail/prices";
const MOST_BYTES: usize = 8_000_000;
/// Those that the simulation does not record, which have no series here.
const UNRECORDED: [&str; 2] = ["AutoscaledRU", "PhysicalPartitionThroughputInfo"];

type Query<'a> = BTreeMap<&'a str, &'a str>;

impl StandIn {
    pub(super) fn rest(&self, arguments: &Arguments) -> Reply {
        let url = arguments.get("url")?.replace("%20", " ");
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let query: Query = query.split('&').filter_map(|pair| pair.split_once('=')).collect();
        let reply = match path.strip_suffix("/providers/Microsoft.Insights/metrics") {
            Some(account) => self.metrics(self.find(account)?, &query)?,
            None if path == PRICES => {
                arguments.get("skip-authorization-header").and_then(|_| prices(&query))?
            }
            None => return Err(arguments.not_a_read()),
        };
        if reply.len() > MOST_BYTES {
            return Err(format!("Bad Request(ResponseTooLarge: the reply has {} bytes)", reply.len()));
        }
        fs::write(arguments.get("output-file")?, reply).map(|()| String::new()).map_err(|it| it.to_string())
    }

    /// Accounts differ in what Azure has been seen to do both ways: padding with zeros, and naming shared databases.
    fn metrics(&self, at: usize, query: &Query) -> Reply {
        let (account, name) = (&self.accounts[at], parameter(query, "metricnames")?);
        let kind = Kind::METRICS.into_iter().find(|kind| name_and_unit(*kind, account.api).0 == name);
        let interval = parameter(query, "interval")?;
        let step = match interval {
            _ if kind.is_none() && !UNRECORDED.contains(&name) => return Err(bad("metric", name)),
            "PT5M" => TimeDelta::minutes(5),
            "PT1H" if kind != Some(Kind::Partitions) => TimeDelta::hours(1),
            _ => return Err(bad("interval", interval)),
        };
        let (start, end) = timespan(parameter(query, "timespan")?)?;
        if kind == Some(Kind::Index) && end <= account.start && self.is_first("failed") {
            return Err("Forbidden(AuthorizationFailed: this one call always fails)".into());
        }
        let aggregation = parameter(query, "aggregation")?.to_lowercase();
        let top = query.get("top").map_or(Ok(10), |top| top.parse().map_err(|_| bad("top", top)))?;
        let series = match kind {
            Some(kind) => split(account, kind, at.is_multiple_of(2), parameter(query, "$filter")?)?,
            None => Vec::new(),
        };

        let times = (0..).map(|at| start + step * at).take_while(|time| *time < end);
        let hour =
            |time: DateTime<Utc>| usize::try_from((time - account.start).num_minutes().div_euclid(60)).ok();
        let buckets: Vec<_> = times.map(|time| (format!("{time:?}"), hour(time))).collect();
        let value = |series: &Series, hour: Option<usize>| *series.values.get(hour?)?;
        let has_values = |series: &&Series| buckets.iter().any(|(_, hour)| value(series, *hour).is_some());
        let padding = (kind == Some(Kind::Normalized) && at % 3 == 1).then_some(0.0);
        let written = |series: &Series| {
            let point = |(time, hour): &(String, _)| match value(series, *hour).or(padding) {
                Some(value) => format!(r#"{{"timeStamp":"{time}","{aggregation}":{value:.4}}}"#),
                None => format!(r#"{{"timeStamp":"{time}"}}"#),
            };
            let dimension =
                |(name, value): &(&str, String)| json!({ "name": { "value": name }, "value": value });
            let dimensions: Value = series.dimensions.iter().map(dimension).collect();
            let data: Vec<_> = buckets.iter().map(point).collect();
            format!(r#"{{"metadatavalues":{dimensions},"data":[{}]}}"#, data.join(","))
        };
        let timeseries: Vec<_> = series.iter().filter(has_values).take(top).map(written).collect();
        Ok(format!(
            r#"{{"timespan":"{start:?}/{end:?}","interval":"{interval}","value":[{{"id":"{}/providers/Microsoft.Insights/metrics/{name}","name":{{"value":"{name}"}},"timeseries":[{}],"errorCode":"Success"}}]}}"#,
            id(at),
            timeseries.join(",")
        ))
    }
}

/// Azure keeps 93 days, and gives the last 31 of a longer period.
fn timespan(text: &str) -> Result<(DateTime<Utc>, DateTime<Utc>), String> {
    let times = text.split_once('/').and_then(|(start, end)| Some((start.parse().ok()?, end.parse().ok()?)));
    let (start, end): (DateTime<Utc>, DateTime<Utc>) = times
        .filter(|(start, _)| *start >= NOW - TimeDelta::days(93))
        .ok_or_else(|| bad("timespan", text))?;
    Ok((start.max(end - TimeDelta::days(31)), end))
}

/// `names_databases` says whether a split by collection shows a shared database's normalized RU.
fn split(account: &Account, kind: Kind, names_databases: bool, filter: &str) -> Result<Vec<Series>, String> {
    let is_http = matches!(account.api, Api::Nosql | Api::Table);
    let further: &[&str] = match kind {
        Kind::AutoscaleMax => &[],
        Kind::Normalized => &["region", "partitionkeyrangeid", "physicalpartitionid", "offerownerrid"],
        Kind::RequestUnits if is_http => &["region", "capacitytype"],
        Kind::Requests if is_http => &["region", "statuscode"],
        Kind::Requests => &["region", "errorcode"],
        _ => &["region"],
    };
    let is_known = |name: &&str| ["databasename", "collectionname"].contains(name) || further.contains(name);
    let filter = filter.to_lowercase();
    let asked = filter.split(" and ").map(|term| term.strip_suffix(" eq '*'").filter(is_known));
    let asked: Vec<_> = asked.collect::<Option<_>>().ok_or_else(|| bad("filter", &filter))?;

    let mut all = Past::of(account).series(kind, &Flaws::default());
    let is_database = |series: &Series| series.dimensions.contains(&("collectionname", "<empty>".into()));
    if kind == Kind::Normalized && asked.contains(&"offerownerrid") {
        for series in &mut all {
            let owner = if is_database(series) { "AAAAAA==" } else { "AAAAAAAAAAA=" };
            series.dimensions.retain(|(name, _)| *name != "collectionname");
            series.dimensions.push(("offerownerrid", owner.into()));
        }
    } else if kind == Kind::Normalized && !names_databases {
        all.retain(|series| !is_database(series));
    }
    match all.iter().flat_map(|series| &series.dimensions).find(|(name, _)| !asked.contains(name)) {
        Some((name, _)) => Err(format!("The stand-in gives this metric only split by {name}.")),
        None => Ok(all),
    }
}

/// One price on each of two pages.
fn prices(query: &Query) -> Reply {
    let filter = parameter(query, "$filter")?;
    let region =
        filter.strip_prefix("serviceName eq 'Azure Cosmos DB' and armRegionName eq ").unwrap_or_default();
    let region = region.trim_matches('\'');
    let location = LOCATIONS.iter().find(|it| it.name.replace(' ', "").to_lowercase() == region);
    let location = location.ok_or_else(|| bad("filter", filter))?;
    let (product, meter, price, next) = match query.get("$skip") {
        None => {
            let next = format!("{PRICES}?$filter={}&$skip=1", filter.replace(' ', "%20"));
            ("Azure Cosmos DB", "100 RU/s", location.unit_price, Some(next))
        }
        Some(_) => ("Azure Cosmos DB serverless", "1M RUs", location.serverless_price, None),
    };
    let item = json!({
        "currencyCode": "USD", "retailPrice": price, "armRegionName": region, "type": "Consumption",
        "productName": product, "skuName": "RUs", "meterName": meter,
    });
    Ok(json!({ "Items": [item], "NextPageLink": next }).to_string())
}

fn parameter<'a>(query: &Query<'a>, name: &str) -> Result<&'a str, String> {
    query.get(name).copied().ok_or_else(|| bad(name, ""))
}

fn bad(what: &str, found: &str) -> String {
    format!("Bad Request(the {what} \"{found}\" is not valid here)")
}
