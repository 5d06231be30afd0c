//! What follows from the least and the most that the load can have been. 100 RU/s cost $5.84 a month on manual,
//! and $8.76 on autoscale.

use ruscope::advice::AdviceOptions;
use ruscope::{Calculator, Certainty};
use serde_json::{Value, json};

use crate::lived::for_accounts;
use crate::support::*;

fn in_region(name: &str, mut workload: Value) -> Value {
    workload["series"].as_array_mut().unwrap().iter_mut().for_each(|series| series["region"] = json!(name));
    workload
}

#[test]
fn a_region_added_to_an_import_is_idle_or_full() {
    let resource = container("autoscale", 10_000, in_region("eastus2", exported_week(&[6_000.0])));
    let mut scenario = scenario(account(vec![resource]));
    scenario.edit_region(1, Some("westus2"));
    let calculator = Calculator::new(scenario).unwrap();
    let range = json!([70.0 * 8.76, 160.0 * 8.76]);
    assert_matches(calculator.evaluate(), json!({ "certainty": "atLeast", "monthlyRange": range }));
    assert_matches(compared(&calculator).rows, json!([{ "advised": { "rus": 10_000 } }]));
}

#[test]
fn means_give_no_peak_and_no_reason_to_leave_serverless() {
    let means = with(hourly(&[400.0; WEEK]), json!({ "measure": "mean", "exported": true }));
    let calculator = alone(on_partitions(1, container("serverless", 0, means)));
    assert_matches(calculator.evaluate().resources, json!([{ "peakNormalized": null }]));
    // 400 RU/s on serverless is $262.80, and the 5,000 that it may peak at is $292 on manual.
    assert_matches(compared(&calculator), json!({ "monthlySaving": 0, "nextStep": { "kind": "export" } }));
}

#[test]
fn redistributed_budgets_are_not_taken_to_be_equal() {
    let own = [9_000, 1_000, 1_000, 1_000];
    let budgets: Vec<_> =
        own.iter().enumerate().map(|(id, rus)| json!({ "id": id.to_string(), "rus": rus })).collect();
    let resource = container("manual", 12_000, exported_week(&own.map(|rus| 0.4 * f64::from(rus))));
    let calculator = alone(with(resource, json!({ "existing": { "partitionRus": budgets } })));
    assert_matches(calculator.evaluate().resources, json!([{ "peakNormalized": 0.4, "refusedShare": 0 }]));
    // Spread evenly, the busiest needs 4 × 3,600.
    let row = compared(&calculator).rows.remove(0);
    assert!(row.advised == row.today || row.advised.rus.0 >= 14_400, "{row:?}");
}

#[test]
fn load_that_a_pool_served_is_no_reason_to_lower_a_setting() {
    let resource = container("manual", 10_000, exported_week(&[1_000.0]));
    let comparison = compared(&alone(with(resource, json!({ "existing": { "pooled": true } }))));
    assert_matches(comparison.rows, json!([{ "kind": "export", "lacks": { "kind": "pooledLoad" } }]));
}

#[test]
fn nothing_is_advised_below_what_the_partitions_may_imply() {
    // Fifteen partitions can have come from 150,000 RU/s, which allows a max of 15,000 or 1,500 on manual.
    let resource =
        with(container("autoscale", 20_000, exported_week(&[10.0; 15])), json!({ "storageGb": 100 }));
    let calculator = alone(resource);
    let limits = json!({ "lowestAutoscaleMax": 2_000, "sureAutoscaleMax": 15_000, "sureManualRus": 1_500 });
    assert_matches(calculator.limits(0).unwrap(), limits);
    assert_says(calculator.limits(0).unwrap().summary, "throughput show");
    assert_matches(compared(&calculator).rows, json!([{ "advised": { "mode": "manual", "rus": 1_500 } }]));
}

#[test]
fn a_setting_that_would_not_survive_a_failover_says_so() {
    let split = with(steady(40_000.0), json!({ "regions": { "writeShare": 0, "readShares": [1, 1] } }));
    let resource = on_partitions(3, container("manual", 30_000, split));
    let two = calculator(with(account(vec![resource]), regions(&["eastus2", "westus2"])));
    let row = two.compare(AdviceOptions { failover: true, ..BARE }).unwrap().rows.remove(0);
    assert_matches(row, json!({ "advised": { "rus": 30_000 }, "risks": [{ "kind": "missesMargins" }] }));
}

#[test]
fn an_uneven_split_in_an_export_is_cured_by_an_even_one() {
    let layout =
        json!([{ "id": "0", "share": 0.5 }, { "id": "1", "share": 0.25 }, { "id": "2", "share": 0.25 }]);
    let resource = container("manual", 21_000, exported_week(&[8_500.0, 4_250.0, 4_250.0]));
    let calculator = alone(with(resource, json!({ "existing": { "layout": layout } })));
    assert_matches(diagnosis(&calculator), json!({ "verdict": "unevenSplit" }));
    let change = json!({ "settings": [{ "rus": 21_000, "viaRus": 40_000 }] });
    assert_matches(compared(&calculator), json!({ "change": change, "monthlySaving": 0 }));
}

#[test]
fn a_hot_partition_is_named_with_its_region() {
    let series = |region, id: &str, rus| json!({ "region": region, "partition": id, "rus": [rus] });
    let all = [("eastus2", "0", 900), ("eastus2", "1", 900), ("westus2", "0", 900), ("westus2", "1", 8_000)];
    let workload = trace(3_600, json!(all.map(|(region, id, rus)| series(region, id, rus))));
    let document =
        with(account(vec![container("manual", 10_000, workload)]), regions(&["eastus2", "westus2"]));
    let found = diagnosis(&calculator(document));
    assert_matches(&found.rows[found.worst_row.unwrap()], json!({ "label": "1", "region": 1 }));
    assert_says(found.summary, "Partition 1 in West US 2");
}

#[test]
fn a_week_without_requests_is_unused() {
    let unused = |load| compared(&alone(container("manual", 4_000, exported_week(&[load])))).rows[0].unused;
    assert_eq!([unused(0.0), unused(1.0)], [true, false]);
}

#[test]
fn a_figure_is_the_end_of_its_range_that_its_label_names() {
    for_accounts(0..400, |calculator| {
        let report = calculator.evaluate();
        let Some([least, most]) = report.monthly_range else { return };
        let total = report.monthly.total.unwrap();
        assert!(least <= total && total <= most);
        match report.certainty {
            Certainty::AtLeast => assert_eq!(total, least),
            Certainty::AtMost => assert!(usd(most - total) <= 0.002 * usd(most)),
            Certainty::Exact => assert!(usd(most - least) <= 0.002 * usd(most)),
            Certainty::Estimate => {}
        }
    });
}
