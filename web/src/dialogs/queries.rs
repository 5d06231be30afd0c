//! "Get your data": the commands, portal steps and queries that export an account's usage.

use ruscope::Time;
use ruscope::advice::Shell;
use ruscope::scenario::{Account, Api};
use yew::prelude::*;

use crate::form::account;
use crate::host::today;
use crate::page::Page;
use crate::widgets::{code, fold, group, hint, shell_choice, tag, text};

const DAYS: i64 = 30;

/// A file's name, its metric and aggregation, and what it is split by besides database and container.
type Metric = (&'static str, &'static str, &'static str, &'static [&'static str]);

/// Those that every API reports.
const METRICS: [Metric; 8] = [
    ("normalized", "NormalizedRUConsumption", "Maximum", &["Region", "PartitionKeyRangeId"]),
    ("provisioned", "ProvisionedThroughput", "Maximum", &["Region"]),
    ("max", "AutoscaleMaxThroughput", "Maximum", &[]),
    ("autoscaled", "AutoscaledRU", "Maximum", &["Region", "PhysicalPartitionId"]),
    ("data", "DataUsage", "Maximum", &["Region"]),
    ("index", "IndexUsage", "Maximum", &["Region"]),
    ("partitions", "PhysicalPartitionCount", "Maximum", &["Region"]),
    ("budgets", "PhysicalPartitionThroughputInfo", "Maximum", &["Region", "PhysicalPartitionId"]),
];

const PORTAL_STEPS: [&str; 4] = [
    "In the account, open Monitoring, then Metrics. Choose the last 30 days, with a granularity of 1 hour.",
    "Pick Normalized RU Consumption with the Max aggregation, and filter it to one database and collection.",
    "Apply splitting by PartitionKeyRangeId, with the limit at 50.",
    "Choose Share, then Download to Excel. Do the same for Provisioned Throughput, without splitting.",
];

const QUERIES: [(&str, &str); 3] = [
    (
        "Load by the second, to import here",
        "CDBPartitionKeyRUConsumption\n| where TimeGenerated > ago(6h)\n| summarize RequestCharge = sum(RequestCharge)\n    by bin(TimeGenerated, 1s), DatabaseName, CollectionName, RegionName, PartitionKeyRangeId",
    ),
    (
        "The hottest keys",
        "CDBPartitionKeyRUConsumption\n| where TimeGenerated > ago(1d) and isnotempty(PartitionKey)\n| summarize RU = sum(RequestCharge) by CollectionName, PartitionKey, bin(TimeGenerated, 1s)\n| summarize PeakRUs = max(RU) by CollectionName, PartitionKey\n| top 20 by PeakRUs",
    ),
    (
        "429s by operation",
        "CDBDataPlaneRequests\n| where TimeGenerated > ago(1d)\n| summarize Throttled = countif(StatusCode == 429), Requests = count() by CollectionName, OperationName\n| order by Throttled desc",
    ),
];

pub fn view(page: &Page) -> Html {
    let portal = |_: &Page| tag("ol", "steps", PORTAL_STEPS.map(|step| text("li", "", step)).into());
    group(vec![
        tag("div", "controls", vec![account::names(page), shell_choice(page, "Shell")]),
        hint(
            "Run these with the Azure CLI or in Cloud Shell. They only read. The last step prints an error for each database or container without throughput of its own, which does no harm. Then drop all the files here.",
        ),
        code(page, "Export commands", commands(&page.scenario().account, page.options().shell, today())),
        fold(page, "From the portal instead", portal),
        fold(page, "From diagnostic logs, by the second", logs),
    ])
}

fn logs(page: &Page) -> Html {
    let query = |(title, query): (&'static str, &str)| {
        group(vec![text("b", "", title), code(page, title, query.into())])
    };
    group(vec![
        hint(
            "Diagnostic logs are off until you turn them on, and Azure bills them by the GB. Export the result as CSV; Log Analytics cuts a long result short, so keep the period small.",
        ),
        group(QUERIES.map(query).into()),
    ])
}

/// The period starts on the hour, so that each bucket is one billed hour.
fn commands(account: &Account, shell: Shell, now: Time) -> String {
    let quoted = |name: &Option<String>, otherwise| shell.quote(name.as_deref().unwrap_or(otherwise));
    let (name, group) =
        (quoted(&account.name, "my-account"), quoted(&account.resource_group, "my-resource-group"));
    let [start, end] = [now.hour() - DAYS * 24, now.hour()].map(|hour| Time::of_hour(hour).to_rfc3339());
    let (assignment, onward) = if shell == Shell::Bash { ("id=", " \\\n  ") } else { ("$id = ", " `\n  ") };
    let show = format!("az cosmosdb show --name {name} --resource-group {group}");
    let mut lines = vec![
        format!("{show} --output json > account.json"),
        format!("{assignment}$({show} --query id --output tsv)"),
    ];
    for (file, metric, aggregation, splits) in METRICS.into_iter().chain(request_metrics(account.api)) {
        // Microsoft lists no other interval for this one.
        let interval = if metric == "PhysicalPartitionCount" { "5m" } else { "1h" };
        let filters: Vec<String> = ["DatabaseName", "CollectionName"]
            .iter()
            .chain(splits)
            .map(|it| format!("{it} eq '*'"))
            .collect();
        let parts = [
            format!(
                "az monitor metrics list --resource \"$id\" --metrics {metric} --aggregation {aggregation}"
            ),
            format!("--start-time {start} --end-time {end} --interval {interval} --top 100000"),
            format!("--filter \"{}\" --output json > {file}.json", filters.join(" and ")),
        ];
        lines.push(parts.join(onward));
    }
    lines.push(throughput_commands(
        account.api,
        shell,
        &format!("--account-name {name} --resource-group {group}"),
    ));
    lines.join("\n")
}

/// Each API reports charges and requests under its own names, and Azure refuses a dimension that one lacks.
fn request_metrics(api: Api) -> [Metric; 2] {
    let (charges, requests) = match api {
        Api::Mongodb => ("MongoRequestCharge", "MongoRequests"),
        Api::Cassandra => ("CassandraRequestCharges", "CassandraRequests"),
        Api::Gremlin => ("GremlinRequestCharges", "GremlinRequests"),
        Api::Nosql | Api::Table => {
            return [
                ("used", "TotalRequestUnits", "Total", &["Region", "CapacityType"]),
                ("requests", "TotalRequests", "Count", &["StatusCode"]),
            ];
        }
    };
    [("used", charges, "Total", &["Region"]), ("requests", requests, "Count", &["ErrorCode"])]
}

/// Writes every setting, with the minimum that Azure allows it, to one file.
fn throughput_commands(api: Api, shell: Shell, account: &str) -> String {
    // Shows the throughput of each thing of a kind, and then does `inner` for it.
    let each = |kind: &str, scope: &str, variable: &str, inner: &str| {
        let list = format!("az cosmosdb {kind} list {scope} --query '[].name' --output tsv");
        let show = format!("az cosmosdb {kind} throughput show {scope} --name \"${variable}\" --output json");
        let body: String =
            [&show[..]].into_iter().chain(inner.lines()).flat_map(|line| ["  ", line, "\n"]).collect();
        match shell {
            Shell::Bash => format!("{list} |\nwhile IFS=$'\\r' read -r {variable}; do\n{body}done"),
            Shell::PowerShell => format!("{list} |\nForEach-Object {{\n  ${variable} = $_\n{body}}}"),
        }
    };
    let nested = |api: &str, database: &str, container: &str| {
        let scope = format!("{account} --{database}-name \"$db\"");
        each(
            &format!("{api} {database}"),
            account,
            "db",
            &each(&format!("{api} {container}"), &scope, "name", ""),
        )
    };
    let commands = match api {
        Api::Nosql => nested("sql", "database", "container"),
        Api::Mongodb => nested("mongodb", "database", "collection"),
        Api::Cassandra => nested("cassandra", "keyspace", "table"),
        Api::Gremlin => nested("gremlin", "database", "graph"),
        Api::Table => each("table", account, "name", ""),
    };
    commands + " > throughput.json"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_export_covers_thirty_days_from_the_hour_and_quotes_names() {
        let account = Account { name: Some("it's $HOME".into()), ..Account::in_regions(&["eastus2"]) };
        let now = Time::parse("2027-01-31T10:42:00Z").unwrap();
        let bash = commands(&account, Shell::Bash, now);
        assert!(bash.contains("--start-time 2027-01-01T10:00:00Z --end-time 2027-01-31T10:00:00Z"));
        assert!(bash.contains(r"--name 'it'\''s $HOME'"));
        assert!(commands(&account, Shell::PowerShell, now).contains("--name 'it''s $HOME'"));
    }

    #[test]
    fn each_api_is_asked_in_its_own_terms() {
        let bash =
            |api| commands(&Account { api, ..Account::in_regions(&["eastus2"]) }, Shell::Bash, Time(0));
        for (api, requests, setting) in [
            (Api::Nosql, "TotalRequests ", "sql container throughput show"),
            (Api::Table, "TotalRequests ", "cosmosdb table throughput show"),
            (Api::Mongodb, "MongoRequests ", "mongodb collection throughput show"),
            (Api::Cassandra, "CassandraRequests ", "--keyspace-name \"$db\" --name \"$name\""),
            (Api::Gremlin, "GremlinRequests ", "gremlin graph throughput show"),
        ] {
            let (text, is_http) = (bash(api), matches!(api, Api::Nosql | Api::Table));
            assert!(text.contains(requests) && text.contains(setting), "{text}");
            let dimensions = ["StatusCode", "CapacityType", "ErrorCode"].map(|name| text.contains(name));
            assert_eq!(dimensions, [is_http, is_http, !is_http], "{api:?}");
        }
    }
}
