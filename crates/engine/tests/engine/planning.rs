//! An estate's plan, its files and its report. 1,000 manual RU/s cost $58.40 a month.
//! Advice adds 20% to the load, of which 1% may be throttled.

use ruscope::EstateCalculator;
use ruscope::estate::{Download, EstatePlan};
use serde_json::{Value, from_value, json};

use crate::pooling::{estate, holding, manual, named};
use crate::support::*;

fn plan(estate: &EstateCalculator, options: Value) -> EstatePlan {
    estate.compare(&from_value(options).unwrap()).unwrap()
}

fn included(plan: &EstatePlan) -> Vec<&str> {
    plan.rows.iter().filter(|row| row.included).map(|row| &row.account[..]).collect()
}

fn in_azure(name: &str, mode: &str, rus: u64, load: Value) -> Value {
    named(name, vec![on_partitions(rus.div_ceil(10_000) as u32, container(mode, rus, load))])
}

#[test]
fn the_plan_is_one_ranked_list_whose_totals_follow_what_is_left_out() {
    let estate =
        estate(vec![manual("small", 9_000, 5e3), manual("right", 1_200, 1e3), manual("large", 50_000, 1e4)]);
    let large = json!({
        "account": "large", "today": { "rus": 50_000 }, "advised": { "rus": 11_900 }, "monthlySaving": 2_225.04,
        "headroom": 0.19, "failover": "oneRegion", "undo": "yes",
    });
    let rows =
        json!([large, { "account": "small", "monthlySaving": 175.2 }, { "kind": "keep", "included": false }]);
    let whole = plan(&estate, json!({}));
    assert_matches(&whole, json!({ "rows": rows, "monthlySaving": 2_400.24, "monthlyAfter": 1_115.44 }));
    assert_close(usd(estate.changed(&whole.change).unwrap().totals().monthly.total), 1_115.44);
    assert_matches(
        plan(
            &estate,
            json!({ "leaveOut": [{ "account": "large", "resource": 0 }, { "account": "gone", "resource": 7 }] }),
        ),
        json!({
            "rows": rows, "monthlySaving": 175.2, "possibleMonthlySaving": 2_400.24, "monthlyAfter": 3_340.48,
            "change": { "settings": [{ "account": "small", "rus": 6_000 }] },
        }),
    );
}

#[test]
fn a_row_says_whether_it_survives_a_failover_and_can_be_undone() {
    let load = trace(
        3_600,
        json!([{ "region": "eastus2", "rus": vec![3e3; WEEK] }, { "region": "westus2", "rus": vec![3e3; WEEK] }]),
    );
    let two = with(in_azure("two", "manual", 10_000, load), regions(&["eastus2", "westus2"]));
    let estate = estate(vec![two, in_azure("short", "manual", 10_000, steady(15e3))]);
    let rows =
        |failover| json!([{ "failover": failover, "undo": "yes" }, { "throttled": true, "undo": "partly" }]);
    assert_matches(plan(&estate, json!({})).rows, rows("survives"));
    assert_matches(plan(&estate, json!({ "failover": false })).rows, rows("throttled"));
}

#[test]
fn a_change_that_would_only_leave_the_shared_reservation_unused_is_no_saving() {
    let accounts = vec![manual("large", 50_000, 1e4), manual("small", 9_000, 5e3)];
    // 9,000 RU/s are beyond the reservation, so only that much of the first change's 38,100 is saved.
    assert_matches(
        plan(&holding(50_000, accounts.clone()), json!({})),
        json!({ "monthlySaving": 525.6, "monthlyAfter": 2_336.0, "rows": [{ "kind": "change" }, { "kind": "keep", "advised": { "rus": 9_000 } }] }),
    );
    assert_matches(
        plan(&holding(59_000, accounts.clone()), json!({})),
        json!({ "monthlySaving": 0, "change": { "settings": [] } }),
    );
    assert_matches(plan(&holding(18_000, accounts), json!({})), json!({ "monthlySaving": 2_394.4 }));
}

#[test]
fn changes_for_a_whole_account_hang_together() {
    let tiny = |name: &str| {
        with(container("manual", 400, with(steady(2.0), json!({ "meanToPeak": 1 }))), json!({ "name": name }))
    };
    let loads = (0..4)
        .map(|id| json!({ "partition": id.to_string(), "rus": vec![if id == 0 { 8e3 } else { 0.0 }; WEEK] }));
    let classic = with(
        in_azure("classic", "manual", 40_000, trace(3_600, loads.collect())),
        json!({ "account": { "dynamicScaling": false } }),
    );
    let estate = estate(vec![named("tiny", vec![tiny("x"), tiny("y")]), classic]);
    let without = |key: Value| plan(&estate, json!({ "leaveOut": [key] }));
    assert_eq!(included(&plan(&estate, json!({}))), ["classic", "tiny", "tiny"]);
    assert_eq!(included(&without(json!({ "account": "tiny", "resource": 1 }))), ["classic"]);
    let no_switch = without(json!({ "account": "classic", "resource": null }));
    assert_eq!((included(&no_switch), no_switch.change.dynamic_scaling.len()), (vec!["tiny", "tiny"], 0));
}

#[test]
fn a_target_takes_the_safest_changes_that_reach_it() {
    // Of 100,000 RU/s, "tight" gives up 38,100 and keeps a fifth spare. The minimum leaves the others far more.
    let roomy = |name, rus| {
        with(
            manual(name, rus, 1e3),
            json!({ "resources": [with(container("manual", rus, steady(1e3)), json!({ "storageGb": 5_000 }))] }),
        )
    };
    let free_storage = json!({ "prices": { "regions": [{ "name": "eastus2", "storage": 0 }] } });
    let accounts = [manual("tight", 50_000, 1e4), roomy("roomy", 35_000), roomy("little", 15_000)];
    let estate = estate(accounts.map(|it| with(it, free_storage.clone())).into());
    let aiming = |target: f64| plan(&estate, json!({ "target": target }));
    assert_eq!(included(&aiming(0.0)), [""; 0]);
    assert_eq!(included(&aiming(0.3)), ["roomy"]);
    assert_eq!(included(&aiming(0.35)), ["roomy", "little"]);
    assert_eq!(included(&aiming(0.5)), ["tight", "roomy"]);
    assert_matches(aiming(0.5), json!({ "savingShare": 0.681, "target": { "reached": true } }));
    assert_matches(aiming(0.9), json!({ "savingShare": 0.781, "target": { "reached": false } }));
    assert_eq!(estate.compare(&from_value(json!({ "target": 25 })).unwrap()).unwrap_err().field, "target");
}

fn two_changes() -> EstateCalculator {
    estate(vec![
        in_azure("east", "manual", 10_000, steady(5e3)),
        in_azure("it's ${x}", "manual", 10_000, shape("officeHours", 0.0, 5e3)),
    ])
}

#[test]
fn templates_get_the_changed_values_and_say_that_they_cannot_switch_the_mode() {
    let file = |format| two_changes().download(format, &Default::default()).unwrap();
    let (terraform, bicep) = (file(Download::Terraform), file(Download::Bicep));
    assert!(
        terraform.contains("\nthroughput = 6000\n") && terraform.contains("max_throughput = 6000"),
        "{terraform}"
    );
    assert!(
        bicep.contains(r"name: 'it\'s \${x}/<database>/orders/default'")
            && bicep.contains("maxThroughput: 6000"),
        "{bicep}"
    );
    for text in [terraform, bicep] {
        assert_eq!(text.matches("cannot switch the mode").count(), 1);
    }
}

#[test]
fn a_command_with_a_name_missing_is_not_run() {
    let script = two_changes().download(Download::PowerShell, &Default::default()).unwrap();
    let commands: Vec<_> = script.lines().filter(|line| line.contains("-AzCosmosDB")).collect();
    assert!(commands.len() >= 8 && commands.iter().all(|line| line.starts_with("  # ")), "{script}");
}

#[test]
fn the_report_has_the_figures_and_no_ru() {
    let unused = named("idle", vec![on_partitions(1, container("manual", 400, exported_week(&[0.0])))]);
    let estate = estate(vec![manual("large", 50_000, 1e4), manual("bad", 450, 1.0), unused]);
    let mut report = json!(estate.report(&Default::default()).unwrap());
    assert_matches(
        &report["changes"][0],
        json!({ "account": "large", "name": "orders", "monthlySaving": 2_225.04 }),
    );
    // The unused container may be deleted, so only the 11,900 RU/s that are left of the other are committed to.
    assert_matches(
        &report["commitment"],
        json!({ "monthlyPrice": 555.968, "totalPrice": 6_671.616, "monthlySaving": 138.992 }),
    );
    for words in [
        "costs at least 2,943.36",
        "Cut its capacity by 76.2%",
        "more than 20%",
        "loses up to 208.49",
        "higher: bad",
        "orders in idle",
    ] {
        assert_says(&report, words);
    }
    report["totals"].take();
    assert!(!report.to_string().contains("RU"), "{report}");
}
