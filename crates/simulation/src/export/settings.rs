//! `az cosmosdb show` and `az cosmosdb … throughput show`.

use super::{ACCOUNT_ID, database};
use crate::{Account, Api, Mode, PARTITION_RUS, Resource, Setting};

pub fn account(account: &Account, hour: usize) -> String {
    let locations = account.regions_at(hour).enumerate().map(|(priority, (_, region))| {
        let (name, zones) = (region.location.name, region.zone_redundant);
        format!(r#"{{"failoverPriority":{priority},"isZoneRedundant":{zones},"locationName":"{name}"}}"#)
    });
    let (kind, capability) = match account.api {
        Api::Nosql => ("GlobalDocumentDB", None),
        Api::Mongodb => ("MongoDB", Some("EnableMongo")),
        Api::Cassandra => ("GlobalDocumentDB", Some("EnableCassandra")),
        Api::Gremlin => ("GlobalDocumentDB", Some("EnableGremlin")),
        Api::Table => ("GlobalDocumentDB", Some("EnableTable")),
    };
    let capabilities = capability.into_iter().chain(account.is_serverless().then_some("EnableServerless"));
    let capabilities: Vec<_> = capabilities.map(|name| format!(r#"{{"name":"{name}"}}"#)).collect();
    let capacity = account.throughput_limit.map(|limit| format!(r#"{{"totalThroughputLimit":{limit}}}"#));
    format!(
        r#"{{
  "capabilities": [{capabilities}],
  "capacity": {capacity},
  "enableBurstCapacity": false,
  "enableFreeTier": {free_tier},
  "enableMultipleWriteLocations": {multi_write},
  "enablePerRegionPerPartitionAutoscale": {dynamic},
  "id": "{ACCOUNT_ID}",
  "kind": "{kind}",
  "locations": [{locations}],
  "name": "shop"
}}
"#,
        capabilities = capabilities.join(","),
        capacity = capacity.as_deref().unwrap_or("null"),
        free_tier = account.free_tier,
        multi_write = account.multi_write,
        dynamic = account.is_dynamic(hour),
        locations = locations.collect::<Vec<_>>().join(","),
    )
}

pub fn throughput(account: &Account, resource: &Resource, hour: usize) -> String {
    let Setting { mode, rus } = resource.settings[hour];
    let (autoscale, throughput) = match mode {
        Mode::Autoscale => (format!(r#"{{"maxThroughput":{rus}}}"#), rus / 10),
        _ => ("null".into(), rus),
    };
    format!(
        r#"{{
  "id": "{ACCOUNT_ID}/{path}/throughputSettings/default",
  "resource": {{
    "autoscaleSettings": {autoscale},
    "instantMaximumThroughput": "{instant}",
    "minimumThroughput": "{minimum}",
    "throughput": {throughput}
  }}
}}
"#,
        path = path(account, resource),
        instant = resource.partitions(hour).len() as u64 * PARTITION_RUS,
        minimum = resource.minimum(mode, hour, resource.highest_ever(hour)),
    )
}

fn path(account: &Account, resource: &Resource) -> String {
    let (database, name) = (database(account, resource), &resource.name);
    let (databases, containers) = match account.api {
        Api::Nosql => ("sqlDatabases", "containers"),
        Api::Mongodb => ("mongodbDatabases", "collections"),
        Api::Cassandra => ("cassandraKeyspaces", "tables"),
        Api::Gremlin => ("gremlinDatabases", "graphs"),
        Api::Table => return format!("tables/{name}"),
    };
    match resource.shared_containers {
        Some(_) => format!("{databases}/{database}"),
        None => format!("{databases}/{database}/{containers}/{name}"),
    }
}
