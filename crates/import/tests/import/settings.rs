//! Settings, accounts and prices: what the files settle, and what is asked.

use ruscope::{
    Mode, Rus, Scenario,
    scenario::{Api, BackupPolicy},
};
use serde_json::json;

use crate::{asked, files::*, import, loads, refusal, shop::*, usual};

pub fn history(scenario: &Scenario) -> Vec<(i64, Mode, u64)> {
    let changes = &scenario.resources[0].existing.as_ref().unwrap().history;
    changes.iter().map(|change| ((change.from.0 - START) / 3_600, change.mode, change.rus.0)).collect()
}

#[test]
fn a_percentage_is_of_the_max_in_force_at_the_time() {
    let max = hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &[GAP, 8_000.0, GAP, 4_000.0])]);
    let imported = import(&[normalized(&[(ORDERS, &[50.0; 4])]), max], json!({ "region": "eastus2" }));
    assert_eq!(loads(&imported), [[4_000.0, 4_000.0, 4_000.0, 2_000.0]]);
    assert_eq!(history(&imported.scenario), [(0, Mode::Autoscale, 8_000), (3, Mode::Autoscale, 4_000)]);
    assert_eq!(imported.scenario.resources[0].rus, Some(Rus(4_000)));
}

#[test]
fn a_steady_level_without_a_max_is_a_time_on_manual() {
    let max =
        hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &[&[GAP; 8][..], &[5_000.0; 2]].concat())]);
    let billed =
        hourly("ProvisionedThroughput", "maximum", &[(ORDERS, &[&[700.0; 8][..], &[500.0, 900.0]].concat())]);
    let imported = import(&[max, billed], json!({ "region": "eastus2" }));
    assert_eq!(history(&imported.scenario), [(0, Mode::Manual, 700), (8, Mode::Autoscale, 5_000)]);
}

#[test]
fn an_empty_export_of_the_max_means_manual_unless_the_level_says_otherwise() {
    let with = |levels: &[f64]| {
        let billed = hourly("ProvisionedThroughput", "maximum", &[(ORDERS, levels)]);
        [billed, hourly("AutoscaleMaxThroughput", "maximum", &[]), account(&["East US 2"], json!({}))]
    };
    let resource = &import(&with(&[600.0, 600.0]), json!({})).scenario.resources[0];
    assert_eq!((resource.mode, resource.rus), (Mode::Manual, Some(Rus(600))));
    assert_eq!(asked(&with(&[100.0, 640.0]), json!({})), ["mode"]);
}

#[test]
fn only_what_changes_the_bill_is_asked() {
    let regional = [normalized(&[("region=West US", &[1.0]), ("region=East US", &[2.0])])];
    assert_eq!(asked(&regional, json!({})), ["multiWrite", "mode", "rus", "dynamicScaling"]);
    assert_eq!(asked(&regional, json!({ "mode": "manual", "rus": 400 })), ["multiWrite"]);
    assert_eq!(asked(&[normalized(&[("", &[1.0])])], json!({ "mode": "autoscale" })), ["region", "rus"]);
}

#[test]
fn each_resource_takes_its_own_answer_first() {
    let file = normalized(&[
        ("databasename=a,collectionname=x", &[50.0]),
        ("databasename=b,collectionname=x", &[50.0]),
    ]);
    let imported =
        import(&[file], usual(json!({ "resources": { "b/x": { "mode": "manual", "rus": 400 } } })));
    let settings: Vec<_> = imported.scenario.resources.iter().map(|resource| resource.rus).collect();
    assert_eq!(settings, [Some(Rus(10_000)), Some(Rus(400))]);
}

#[test]
fn a_throughput_file_gives_the_setting_to_a_table_that_names_nothing() {
    let resource = json!({
        "throughput": 100, "autoscaleSettings": { "maxThroughput": 6_000 },
        "minimumThroughput": "2000", "instantMaximumThroughput": "30000",
    });
    let files = [
        b"time,Normalized RU\n2026-06-01 00:00,50\n".into(),
        throughput("db/containers/orders", resource.clone()),
    ];
    let imported = import(&files, json!({ "region": "eastus2" }));
    let existing = imported.scenario.resources[0].existing.as_ref().unwrap();
    assert_eq!((existing.partitions, existing.reported_minimum_rus), (Some(3), Some(Rus(2_000))));
    assert_eq!(loads(&imported), [[3_000.0]]);
    let two = [&files[..], &[throughput("db/containers/carts", resource)]].concat();
    assert_eq!(asked(&two, json!({})), ["container"]);
    let chosen =
        import(&two, json!({ "region": "eastus2", "resources": { "file0": { "container": "carts" } } }));
    let traced: Vec<_> =
        chosen.scenario.resources.iter().map(|it| (&it.name[..], it.workload.is_some())).collect();
    assert_eq!(traced, [("carts", true), ("orders", false)]);
}

#[test]
fn an_account_file_gives_regions_and_switches() {
    let more = json!({
        "kind": "MongoDB", "enableMultipleWriteLocations": true, "enableFreeTier": true,
        "enablePerRegionPerPartitionAutoscale": false, "backupPolicy": { "type": "Continuous" },
    });
    let scenario = import(&[account(&["West US", "Lunar North"], more)], json!({})).scenario;
    let account = &scenario.account;
    let regions: Vec<_> =
        account.regions.iter().map(|region| (&region.name[..], region.zone_redundant)).collect();
    assert_eq!(regions, [("westus", false), ("lunarnorth", true)]);
    assert_eq!((account.multi_write, account.free_tier, account.dynamic_scaling), (true, true, false));
    assert_eq!((account.api, account.backup.policy), (Api::Mongodb, BackupPolicy::Continuous30Days));
    assert_eq!((account.name.as_deref(), account.resource_group.as_deref()), (Some("shop"), Some("group")));
}

#[test]
fn a_serverless_account_is_priced_from_its_totals() {
    let serverless = account(&["East US 2"], json!({ "capabilities": [{ "name": "EnableServerless" }] }));
    let totals = hourly("TotalRequestUnits", "total", &[(ORDERS, &[3_600_000.0])]);
    let scenario = import(&[serverless, totals, normalized(&[(ORDERS, &[90.0])])], json!({})).scenario;
    let cost = ruscope::evaluate(&scenario).unwrap().cost.total.map(f64::from).unwrap();
    assert!((cost - 3.6 * 0.25).abs() < 1e-9, "{cost}");
}

#[test]
fn prices_in_another_currency_imply_its_rate_and_the_free_tier_is_no_price() {
    let items = [("eastus2", "Free Tier", "100 RU/s", 0.0), ("eastus2", "RUs", "100 RU/s", 0.0072)];
    let listed = import(&[prices("EUR", &items)], json!({})).scenario.prices;
    assert_eq!(
        (listed.currency.as_deref(), listed.per_usd, listed.regions[0].manual),
        (Some("EUR"), Some(0.9), Some(0.0072))
    );
    assert_eq!(listed.date, None);
    assert_eq!(asked(&[prices("EUR", &[("lunarnorth", "RUs", "100 RU/s", 1.0)])], json!({})), ["perUsd"]);
    assert!(
        refusal(&[prices("EUR", &items), prices("GBP", &items)], json!({})).message.contains("one currency")
    );
}

#[test]
fn a_bad_answer_names_its_field() {
    let file = [normalized(&[(ORDERS, &[50.0])])];
    let cases = [
        (json!({ "rus": 4_500 }), "rus"),
        (json!({ "resources": { "orders": { "rus": 300 } } }), "resources.orders.rus"),
        (json!({ "mode": "serverless" }), "mode"),
        (json!({ "metric": "latency" }), "metric"),
        (json!({ "partitions": 0 }), "partitions"),
    ];
    for (answers, field) in cases {
        assert_eq!(refusal(&file, usual(answers)).field.as_deref(), Some(field));
    }
}
