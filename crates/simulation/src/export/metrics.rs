//! `az monitor metrics list`.

use std::{fmt::Write, ops::Range};

use chrono::TimeDelta;

use super::{ACCOUNT_ID, Kind, series::Series};
use crate::{Account, Api, DAY, Flaws};

pub fn response(
    account: &Account,
    kind: Kind,
    series: &[Series],
    flaws: &Flaws,
    hours: &Range<usize>,
) -> String {
    let time = |hour: usize| format!("{:?}", account.start + TimeDelta::hours(hour as i64));
    let (step, interval) = if flaws.daily.contains(&kind) { (DAY, "P1D") } else { (1, "PT1H") };
    let buckets: Vec<_> = hours.clone().step_by(step).map(|start| (start, time(start))).collect();
    let most =
        flaws.cut_off.as_ref().filter(|(_, kinds)| kinds.contains(&kind)).map_or(usize::MAX, |it| it.0);
    let has_values = |series: &&Series| series.values[hours.clone()].iter().any(Option::is_some);
    let (aggregation, (name, unit)) = (aggregation(kind, flaws), name_and_unit(kind, account.api));

    let mut timeseries = Vec::new();
    for series in series.iter().filter(has_values).take(most) {
        let mut data = String::new();
        for (start, stamp) in &buckets {
            // Writing to a string cannot fail.
            let _ = match value(kind, &series.values, *start..start + step, flaws) {
                Some(value) => write!(data, r#"{{"{aggregation}":{value},"timeStamp":"{stamp}"}},"#),
                None => write!(data, r#"{{"timeStamp":"{stamp}"}},"#),
            };
        }
        data.pop();
        let dimensions = series.dimensions.iter().map(|(name, value)| {
            format!(r#"{{"name":{{"localizedValue":"{name}","value":"{name}"}},"value":"{value}"}}"#)
        });
        let dimensions = dimensions.collect::<Vec<_>>().join(",");
        timeseries.push(format!(r#"{{"data":[{data}],"metadatavalues":[{dimensions}]}}"#));
    }
    format!(
        r#"{{
  "interval": "{interval}",
  "namespace": "Microsoft.DocumentDB/databaseAccounts",
  "timespan": "{start}/{end}",
  "value": [{{
    "errorCode": "Success",
    "id": "{ACCOUNT_ID}/providers/Microsoft.Insights/metrics/{name}",
    "name": {{"value": "{name}"}},
    "timeseries": [{timeseries}],
    "unit": "{unit}"
  }}]
}}
"#,
        start = time(hours.start),
        end = time(hours.end),
        timeseries = timeseries.join(",\n"),
    )
}

fn value(kind: Kind, values: &[Option<f64>], bucket: Range<usize>, flaws: &Flaws) -> Option<f64> {
    if flaws
        .hole
        .as_ref()
        .is_some_and(|(hours, kinds)| hours.contains(&bucket.start) && kinds.contains(&kind))
    {
        return None;
    }
    let values = values[bucket].iter().flatten().copied();
    if values.clone().next().is_none() {
        return (kind == Kind::Normalized && flaws.zero_padding).then_some(0.0);
    }
    let value = match aggregation(kind, flaws) {
        "maximum" => values.fold(0.0, f64::max),
        "average" => values.clone().sum::<f64>() / values.count() as f64,
        _ => values.sum(),
    };
    let precision = match kind {
        Kind::Normalized if !flaws.whole_percentages => 1e4,
        Kind::RequestUnits => 1e2,
        _ => 1.0,
    };
    Some((value * precision).round() / precision)
}

fn aggregation(kind: Kind, flaws: &Flaws) -> &'static str {
    match kind {
        Kind::RequestUnits => "total",
        Kind::Requests => "count",
        _ if flaws.averaged.contains(&kind) => "average",
        _ => "maximum",
    }
}

pub fn name_and_unit(kind: Kind, api: Api) -> (&'static str, &'static str) {
    let (requests, request_units) = match api {
        Api::Nosql | Api::Table => ("TotalRequests", "TotalRequestUnits"),
        Api::Mongodb => ("MongoRequests", "MongoRequestCharge"),
        Api::Cassandra => ("CassandraRequests", "CassandraRequestCharges"),
        Api::Gremlin => ("GremlinRequests", "GremlinRequestCharges"),
    };
    match kind {
        Kind::Normalized => ("NormalizedRUConsumption", "Percent"),
        Kind::Provisioned => ("ProvisionedThroughput", "Count"),
        Kind::AutoscaleMax => ("AutoscaleMaxThroughput", "Count"),
        Kind::RequestUnits => (request_units, "Count"),
        Kind::Requests => (requests, "Count"),
        Kind::Data => ("DataUsage", "Bytes"),
        Kind::Index => ("IndexUsage", "Bytes"),
        Kind::Partitions => ("PhysicalPartitionCount", "Count"),
        Kind::Account | Kind::Throughput => unreachable!("{kind:?} is not a metric"),
    }
}
