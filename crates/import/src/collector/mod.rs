//! The scripts that collect every account's files into one archive, both made from the tables here.
//!
//! The metrics' dimensions and intervals are those of
//! <https://learn.microsoft.com/azure/azure-monitor/reference/supported-metrics/microsoft-documentdb-databaseaccounts-metrics>.

use ruscope::advice::Shell;

/// For each API: what marks its accounts, and its words in `az cosmosdb`. The last is for any other account.
const APIS: [[&str; 4]; 5] = [
    ["EnableCassandra", "cassandra", "keyspace", "table"],
    ["EnableGremlin", "gremlin", "database", "graph"],
    ["EnableTable", "table", "-", "-"],
    ["MongoDB", "mongodb", "database", "collection"],
    ["GlobalDocumentDB", "sql", "database", "container"],
];

/// Which accounts are asked, the metric, its aggregation, its [`Grain`], and what splits it besides the database.
type Request = (&'static str, &'static str, &'static str, Grain, &'static str);

/// The interval, and the hours to go back or `all`.
type Grain = [&'static str; 2];

const HOURLY: Grain = ["PT1H", "all"];
/// For a metric that is listed only by five minutes, at which the whole period would be most of the archive.
const LATEST: Grain = ["PT5M", "6"];

const BY_REGION: &str = "CollectionName,Region";
const BY_PARTITION: &str = "CollectionName,Region,PhysicalPartitionId";
const BY_RANGE: &str = "CollectionName,Region,PartitionKeyRangeId";
const BY_ERROR: &str = "CollectionName,ErrorCode";
/// Microsoft says that a split by collection shows nothing for a shared database, though others have seen it do so.
const BY_OWNER: &str = "OfferOwnerRid,Region,PartitionKeyRangeId,PhysicalPartitionId";

const REQUESTS: [Request; 17] = [
    ("all", "NormalizedRUConsumption", "Maximum", HOURLY, BY_RANGE),
    ("shared", "NormalizedRUConsumption", "Maximum", HOURLY, BY_OWNER),
    ("all", "AutoscaledRU", "Maximum", HOURLY, BY_PARTITION),
    ("all", "PhysicalPartitionThroughputInfo", "Maximum", HOURLY, BY_PARTITION),
    ("all", "ProvisionedThroughput", "Maximum", HOURLY, BY_REGION),
    ("all", "AutoscaleMaxThroughput", "Maximum", HOURLY, "CollectionName"),
    ("all", "DataUsage", "Maximum", HOURLY, BY_REGION),
    ("all", "IndexUsage", "Maximum", HOURLY, BY_REGION),
    ("all", "PhysicalPartitionCount", "Maximum", LATEST, BY_REGION),
    ("sql,table", "TotalRequestUnits", "Total", HOURLY, "CollectionName,Region,CapacityType"),
    ("sql,table", "TotalRequests", "Count", HOURLY, "CollectionName,StatusCode"),
    ("mongodb", "MongoRequestCharge", "Total", HOURLY, BY_REGION),
    ("mongodb", "MongoRequests", "Count", HOURLY, BY_ERROR),
    ("cassandra", "CassandraRequestCharges", "Total", HOURLY, BY_REGION),
    ("cassandra", "CassandraRequests", "Count", HOURLY, BY_ERROR),
    ("gremlin", "GremlinRequestCharges", "Total", HOURLY, BY_REGION),
    ("gremlin", "GremlinRequests", "Count", HOURLY, BY_ERROR),
];

/// What else the scripts have in common.
const VALUES: [(&str, &str); 8] = [
    // A point takes up to 64 bytes, and Resource Manager drops a reply of over 8 MB.
    ("points", "60000"),
    // Azure Monitor has been seen to answer a longer period with its last 31 days, and no error:
    // <https://github.com/Azure/azure-sdk-for-python/issues/13547>.
    ("hours", "720"),
    ("jobs", "8"),
    (
        "passing",
        "Too ?Many ?Requests|Throttl|\\(429\\)|Server ?Error|Unavailable|Gateway|timed out|Connection",
    ),
    ("no throughput", "\\(NotFound\\)|serverless accounts"),
    (
        "accounts",
        "[].[id, join(',', [locations[].locationName][]), join(',', [kind, capabilities[].name][])]",
    ),
    ("metrics", "providers/Microsoft.Insights/metrics?api-version=2023-10-01"),
    ("prices", "https://prices.azure.com/api/retail/prices"),
];

/// The text of `collect.sh` or `collect.ps1`.
pub fn script(shell: Shell) -> String {
    let template = match shell {
        Shell::Bash => include_str!("collect.sh"),
        Shell::PowerShell => include_str!("collect.ps1"),
    };
    let requests = REQUESTS.map(|(who, metric, aggregation, [interval, hours], split)| {
        format!("  '{who:9} {metric:31} {aggregation:7} {interval} {hours:3} {split}'")
    });
    let apis = APIS.map(|[mark, api, parent, child]| format!("  '{mark:16} {api:9} {parent:8} {child}'"));
    // Git may check the templates out with Windows line ends, which Bash cannot run.
    let text = template.replace('\r', "");
    let text = text.replace("{{requests}}", &requests.join("\n")).replace("{{apis}}", &apis.join("\n"));
    VALUES.iter().fold(text, |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        export::Dimension,
        metric::{Aggregation, Metric},
    };

    #[test]
    fn the_importer_reads_all_that_is_asked_for_in_its_best_aggregation() {
        for (_, name, aggregation, _, split) in REQUESTS {
            let metric = Metric::named(name).expect(name);
            assert_eq!(Aggregation::named(aggregation), Some(metric.aggregations()[0]), "{name}");
            assert!(split.split(',').all(|dimension| Dimension::named(dimension).is_some()), "{name}");
        }
    }

    #[test]
    fn no_blank_is_left_in_a_script() {
        for shell in [Shell::Bash, Shell::PowerShell] {
            assert!(!script(shell).contains("{{"), "{shell:?}");
        }
    }
}
