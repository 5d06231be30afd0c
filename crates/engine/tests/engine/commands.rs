//! The commands, against <https://learn.microsoft.com/cli/azure/cosmosdb> and
//! <https://learn.microsoft.com/powershell/module/az.cosmosdb>.

use ruscope::advice::{Command, RemedyKind, Shell, Step};
use ruscope::reserve::ReservationOptions;
use ruscope::{Calculator, Rus};
use serde_json::{Value, from_value, json};

use crate::support::*;

fn shop(api: &str, resource: Value) -> Calculator {
    let resource = with(with(container("manual", 4_000, Value::Null), json!({ "database": "db" })), resource);
    calculator(with(
        account(vec![resource]),
        json!({ "account": { "api": api, "name": "shop", "resourceGroup": "rg" } }),
    ))
}

fn commands(steps: Vec<Step>) -> Vec<Command> {
    steps.into_iter().filter_map(|step| step.command).collect()
}

fn making(calculator: &Calculator, change: Value) -> Vec<Command> {
    commands(calculator.steps(&from_value(change).unwrap()).unwrap())
}

#[test]
fn each_api_has_its_own_commands_to_switch_set_and_verify() {
    let container = ("--database-name='db' --name='orders'", "-DatabaseName 'db' -Name 'orders'");
    let database = ("--name='db'", "-Name 'db'");
    let in_keyspace = ("--keyspace-name='db' --name='orders'", "-KeyspaceName 'db' -Name 'orders'");
    for (api, shared, group, noun, (az, powershell)) in [
        ("nosql", None, "sql container", "SqlContainer", container),
        ("nosql", Some(3), "sql database", "SqlDatabase", database),
        ("mongodb", None, "mongodb collection", "MongoDBCollection", container),
        ("mongodb", Some(3), "mongodb database", "MongoDBDatabase", database),
        ("cassandra", None, "cassandra table", "CassandraTable", in_keyspace),
        ("cassandra", Some(3), "cassandra keyspace", "CassandraKeyspace", database),
        ("gremlin", None, "gremlin graph", "GremlinGraph", container),
        ("gremlin", Some(3), "gremlin database", "GremlinDatabase", database),
        ("table", None, "table", "Table", ("--name='orders'", "-Name 'orders'")),
    ] {
        let az = format!("--resource-group='rg' --account-name='shop' {az}");
        let powershell = format!("-ResourceGroupName 'rg' -AccountName 'shop' {powershell}");
        let expected = json!([
            {
                "az": format!("az cosmosdb {group} throughput migrate {az} --throughput-type autoscale"),
                "powershell": format!("Invoke-AzCosmosDB{noun}ThroughputMigration {powershell} -ThroughputType Autoscale"),
            },
            {
                "az": format!("az cosmosdb {group} throughput update {az} --max-throughput 6000"),
                "powershell": format!("Update-AzCosmosDB{noun}Throughput {powershell} -AutoscaleMaxThroughput 6000"),
            },
            {
                "az": format!("az cosmosdb {group} throughput show {az}"),
                "powershell": format!("Get-AzCosmosDB{noun}Throughput {powershell}"),
            },
        ]);
        let change = json!({ "settings": [{ "mode": "autoscale", "rus": 6_000 }] });
        assert_matches(making(&shop(api, json!({ "sharedContainers": shared })), change), expected);
    }
}

#[test]
fn dynamic_scaling_is_switched_on_the_account() {
    let on = json!({
        "az": "az cosmosdb update --resource-group='rg' --name='shop' --enable-prpp-autoscale true",
        "powershell": "Update-AzCosmosDBAccount -ResourceGroupName 'rg' -Name 'shop' -EnablePerRegionPerPartitionAutoscale $true",
    });
    let check = json!({ "az": "az cosmosdb show --resource-group='rg' --name='shop'" });
    assert_matches(making(&shop("nosql", json!({})), json!({ "dynamicScaling": true })), json!([on, check]));
}

#[test]
fn serverless_is_a_new_account_of_the_same_api() {
    let create =
        making(&shop("mongodb", json!({})), json!({ "settings": [{ "mode": "serverless" }] })).remove(0);
    assert!(create.az.ends_with(
        "--locations regionName='eastus2' --capabilities EnableServerless EnableMongo --kind MongoDB"
    ));
    assert!(
        create.powershell.ends_with("-Location 'eastus2' -Capabilities EnableServerless -ApiKind MongoDB")
    );
}

#[test]
fn a_reservation_is_quoted_bought_and_checked_for_each_size() {
    let orders = |multi_write: bool| {
        let document =
            with(account(vec![container("manual", 600_000, Value::Null)]), regions(&["eastus2", "westus2"]));
        let calculator = calculator(with(document, json!({ "account": { "multiWrite": multi_write } })));
        commands(
            calculator
                .size_reservation(ReservationOptions { years: 3, ..ReservationOptions::default() })
                .unwrap()
                .steps,
        )
    };
    let single = orders(false);
    let scope = "--billing-scope='/subscriptions/<id>'";
    assert_eq!(single.len(), 5);
    assert_says(
        &single[0],
        &format!(
            "reservation-order calculate --sku='Cosmos_DB_1_Million_RUs' {scope} --quantity 1 --term P3Y"
        ),
    );
    assert_says(&single[3], &format!("--sku='Cosmos_DB_100_RUs' {scope} --quantity 2000 --term P3Y"));
    assert_says(
        &single[3],
        "New-AzReservation -ReservationOrderId '<id from the quote>' -Sku 'Cosmos_DB_100_RUs'",
    );
    assert_says(&orders(true)[0], "Cosmos_DB_1_Million_mRUs");
}

#[test]
fn a_name_stays_one_literal_argument() {
    for (name, bash, powershell) in [
        ("a b;$(c)`d`\"", "'a b;$(c)`d`\"'", "'a b;$(c)`d`\"'"),
        ("o'clock", r"'o'\''clock'", "'o''clock'"),
        ("o\u{2019}clock", "'o\u{2019}clock'", "'o\u{2019}\u{2019}clock'"),
        ("--yes", "'--yes'", "'--yes'"),
    ] {
        assert_eq!(
            (Shell::Bash.quote(name).as_str(), Shell::PowerShell.quote(name).as_str()),
            (bash, powershell)
        );
        let change = json!({ "settings": [{ "mode": "manual", "rus": 500 }] });
        let set = making(&shop("nosql", json!({ "name": name })), change).remove(0);
        assert!(set.az.ends_with(&format!(" --name={bash} --throughput 500")));
        assert!(set.powershell.ends_with(&format!(" -Name {powershell} -Throughput 500")));
    }
}

#[test]
fn the_sku_of_a_size_above_a_million_is_looked_up() {
    let options = ReservationOptions { buy: Some(Rus(2_000_000)), ..ReservationOptions::default() };
    let steps = commands(shop("nosql", json!({})).size_reservation(options).unwrap().steps);
    let catalog = json!({
        "az": "az reservations catalog show --subscription-id='<id>' --reserved-resource-type CosmosDb",
        "powershell": "Get-AzReservationCatalog -SubscriptionId '<id>' -ReservedResourceType CosmosDb",
    });
    assert_matches(&steps[0], catalog);
    assert_says(&steps[1], "--sku='<SKU for 2 million RU/s>'");
}

#[test]
fn a_serverless_account_is_converted_once_for_all_its_containers() {
    let idle = || on_partitions(1, container("serverless", 0, Value::Null));
    let settings = [0, 1].map(|at| json!({ "resource": at, "mode": "manual", "rus": 400 }));
    let change = from_value(json!({ "settings": settings })).unwrap();
    let steps = calculator(account(vec![idle(), idle()])).steps(&change).unwrap();
    assert_says(&steps[0], "capacity mode");
    assert_eq!((steps.len(), commands(steps).len()), (5, 4));
}

/// The steps of a remedy for 1,950 RU/s on one of four partitions that have 1,000 each.
fn remedy(kind: RemedyKind, api: &str, shared: Option<u32>) -> Vec<Step> {
    let hot = json!({ "workload": partitions(&[1_950.0, 0.0, 0.0, 0.0]), "sharedContainers": shared });
    diagnosis(&shop(api, hot)).remedies.into_iter().find(|remedy| remedy.kind == kind).unwrap().steps
}

/// <https://learn.microsoft.com/azure/cosmos-db/merge>.
#[test]
fn a_merge_warns_of_blocked_clients_before_it_is_switched_on() {
    let steps = remedy(RemedyKind::Merge, "nosql", None);
    assert_says(&steps[0], "refuses every client but");
    assert_says(&steps[2], "--enable-partition-merge true");
    assert_says(&steps[2], "-EnablePartitionMerge $true");
    assert_says(&steps[4], "az cosmosdb sql container merge --resource-group");
    assert_says(steps.last(), "cannot be undone");
    let merge = json!({
        "az": "az cosmosdb mongodb database merge --resource-group='rg' --account-name='shop' --name='db'",
        "powershell": "Invoke-AzCosmosDBMongoDBDatabaseMerge -ResourceGroupName 'rg' -AccountName 'shop' -Name 'db'",
    });
    assert_matches(&remedy(RemedyKind::Merge, "mongodb", Some(2))[4].command, merge);
    assert_eq!(remedy(RemedyKind::Merge, "gremlin", None), []);
}

/// <https://learn.microsoft.com/azure/cosmos-db/how-to-redistribute-throughput-across-partitions>.
#[test]
fn redistribution_is_set_checked_and_reset() {
    let steps = commands(remedy(RemedyKind::Redistribute, "nosql", None));
    assert_says(&steps[2], "az cosmosdb sql container redistribute-partition-throughput");
    assert_says(&steps[2], "--target-partition-info '<id>=2000'");
    assert_says(
        &steps[2],
        "Object (New-AzCosmosDBPhysicalPartitionThroughputObject -Id '<id>' -Throughput 2000)",
    );
    assert_says(&steps[3], "Get-AzCosmosDBSqlContainerPerPartitionThroughput");
    assert_says(&steps[4], "--evenly-distribute");
    // The CLI has no such command for a database.
    assert_eq!(commands(remedy(RemedyKind::Redistribute, "nosql", Some(2))), []);
}

#[test]
fn commands_that_go_below_the_minimum_come_with_a_warning() {
    let first = |resource: Value, rus: u64| {
        let change = from_value(json!({ "settings": [{ "mode": "manual", "rus": rus }] })).unwrap();
        shop("nosql", resource).steps(&change).unwrap().remove(0)
    };
    let once_large = json!({ "existing": { "highestEverRus": 150_000 } });
    assert_says(first(once_large.clone(), 1_400), "will refuse this: it will not go below 1,500");
    assert_says(first(once_large, 1_500), "--throughput 1500");
    assert_says(first(json!({ "rus": 100_000 }), 400), "already has 100,000 RU/s cannot go below 1,000");
}

#[test]
fn steps_tell_namesakes_apart_by_their_database() {
    let within = |database| {
        with(container("manual", 1_000, steady(100.0)), json!({ "database": database, "existing": {} }))
    };
    let calculator = calculator(account(vec![within("shop"), within("staging")]));
    let steps = calculator.steps(&calculator.compare(BARE).unwrap().change).unwrap();
    assert_says(&steps, "staging/orders to");
    assert_says(&steps, "--database-name='staging' --name='orders'");
}
