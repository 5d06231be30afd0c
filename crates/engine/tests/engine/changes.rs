//! Minimums, mode switches, scale-ups and bulk loads.

use ruscope::advice::{BulkLoadOptions, ChangeOptions, Plan, Step};
use ruscope::limits::Cause;
use ruscope::{Calculator, Mode, Rus};
use serde_json::{Value, json};

use crate::support::*;

fn plan(calculator: &Calculator, mode: Option<Mode>, rus: u64) -> Plan {
    calculator.plan_change(ChangeOptions { resource: 0, mode, rus: Rus(rus) }).unwrap()
}

/// The last argument of each command that changes something.
fn settings(steps: &[Step]) -> Vec<&str> {
    let commands = steps.iter().filter_map(|step| step.command.as_ref());
    commands
        .filter(|command| !command.az.contains(" show "))
        .filter_map(|command| command.az.rsplit(" --").next())
        .collect()
}

fn lowest_max(more: Value) -> (u64, Vec<Cause>) {
    let limits = alone(with(container("autoscale", 20_000, Value::Null), more)).limits(0).unwrap();
    let binding = limits.autoscale_terms.iter().filter(|term| term.binds);
    (limits.lowest_autoscale_max.0, binding.map(|term| term.cause).collect())
}

#[test]
fn the_term_that_sets_the_minimum_is_marked() {
    assert_eq!(lowest_max(json!({ "rus": 1_000 })), (1_000, vec![Cause::Base]));
    assert_eq!(
        lowest_max(json!({ "existing": { "highestEverRus": 150_000 } })),
        (15_000, vec![Cause::History])
    );
    assert_eq!(lowest_max(json!({ "storageGb": 1_540 })), (16_000, vec![Cause::Storage]));
    assert_eq!(lowest_max(json!({ "sharedContainers": 30 })), (6_000, vec![Cause::Containers]));
}

#[test]
fn a_reported_minimum_overrides_the_formula_but_not_storage() {
    let reported = |gb: u32| json!({ "storageGb": gb, "existing": { "highestEverRus": 150_000, "reportedMinimumRus": 4_000 } });
    assert_eq!(lowest_max(reported(0)), (4_000, vec![Cause::Reported]));
    assert_eq!(lowest_max(reported(700)), (7_000, vec![Cause::Storage]));
}

#[test]
fn raising_18000_to_21000_on_two_partitions_creates_429s_unless_it_goes_through_40000() {
    let raise =
        plan(&alone(on_partitions(2, container("autoscale", 18_000, steady(18_000.0)))), None, 21_000);
    // The partition that is not split still has half of the load, and only a third of 21,000.
    let direct = json!({
        "partitions": 3, "budgetRus": 7_000, "usableRus": 14_000, "refusedShare": 2_000.0 / 18_000.0, "reversible": false,
        "layout": [{ "partitions": 1, "share": 0.5 }, { "partitions": 2, "share": 0.25 }],
    });
    let floor =
        json!({ "lowestAutoscaleMax": 4_000, "autoscaleMonthly": 400.0 * 0.0876, "lowestManualRus": 400 });
    let even =
        json!({ "viaRus": 40_000, "partitions": 4, "usableRus": 21_000, "refusedShare": 0, "floor": floor });
    let today = json!({ "usableRus": 18_000, "refusedShare": 0, "steps": [] });
    assert_matches(
        &raise,
        json!({ "instant": false, "createsRefusals": true, "today": today, "direct": direct, "even": even }),
    );
    assert_has(&raise.summary, "plan.creates-429s");
    assert_says(&raise.summary, "Go through 40,000");
    let steps = raise.even.unwrap().steps;
    assert_eq!(settings(&steps), ["max-throughput 40000", "max-throughput 21000"]);
    assert_says(&steps[0], "HTTP 423");
    assert_says(steps.last(), "cannot be fully undone");
}

#[test]
fn a_raise_is_instant_up_to_10000_a_partition() {
    let calculator = alone(on_partitions(2, container("manual", 18_000, Value::Null)));
    let instant = plan(&calculator, None, 20_000);
    assert_matches(&instant, json!({ "instant": true, "even": null, "direct": { "reversible": true } }));
    assert_says(instant.direct.steps.last(), "can be undone at any time");
    assert_matches(plan(&calculator, None, 20_100), json!({ "instant": false }));
    assert_matches(
        plan(&calculator, None, 40_000),
        json!({ "instant": false, "even": null, "createsRefusals": false }),
    );
}

#[test]
fn an_instant_raise_can_still_lift_the_floor_for_good() {
    let raise = plan(&alone(on_partitions(20, container("autoscale", 20_000, Value::Null))), None, 200_000);
    let floor = json!({ "lowestAutoscaleMax": 20_000, "autoscaleMonthly": 175.2, "lowestManualRus": 2_000, "manualMonthly": 116.8 });
    assert_matches(raise, json!({ "instant": true, "direct": { "reversible": false, "floor": floor } }));
}

#[test]
fn a_switch_starts_where_azure_puts_it_and_is_then_set() {
    let manual = alone(on_partitions(6, container("manual", 50_400, Value::Null)));
    let switch = plan(&manual, Some(Mode::Autoscale), 20_000);
    assert_eq!(switch.start_rus, Some(Rus(51_000)));
    assert_eq!(settings(&switch.direct.steps), ["throughput-type autoscale", "max-throughput 20000"]);
    assert_says(&switch.direct.steps[0], "Templates and client SDKs cannot");
    let autoscale = alone(on_partitions(2, container("autoscale", 20_000, Value::Null)));
    assert_eq!(
        settings(&plan(&autoscale, Some(Mode::Manual), 20_000).direct.steps),
        ["throughput-type manual"]
    );
}

#[test]
fn a_plan_below_the_minimum_is_refused_with_the_minimum() {
    let once_large = alone(with(
        container("autoscale", 20_000, Value::Null),
        json!({ "existing": { "highestEverRus": 150_000 } }),
    ));
    let error =
        once_large.plan_change(ChangeOptions { resource: 0, mode: None, rus: Rus(14_000) }).unwrap_err();
    assert_eq!((error.field.as_str(), error.nearest.clone()), ("rus", vec![15_000.0]));
    assert_matches(
        plan(&once_large, None, 15_000),
        json!({ "instant": true, "direct": { "budgetRus": 1_000 } }),
    );
}

#[test]
fn a_bulk_load_pays_for_whole_hours_in_every_region_and_leaves_a_floor() {
    let two = calculator(with(
        account(vec![container("manual", 400, Value::Null)]),
        regions(&["eastus2", "westus2"]),
    ));
    let load = |mode| two.plan_bulk_load(BulkLoadOptions { mode, ..BulkLoadOptions::default() }).unwrap();
    // 1,000 GB at 40 GB a partition is 250,000 RU/s, for 11.1 hours.
    let floor =
        json!({ "lowestManualRus": 2_500, "manualMonthly": 2.0 * 146.0, "lowestAutoscaleMax": 25_000 });
    let cost = 12.0 * 2.0 * 2_500.0 * 0.008;
    assert_matches(
        load(Mode::Manual),
        json!({ "partitions": 25, "hours": 100.0 / 9.0, "cost": cost, "floor": floor }),
    );
    assert_close(usd(load(Mode::Autoscale).cost), cost * 1.5);
    assert_eq!(
        settings(&load(Mode::Manual).steps),
        ["throughput 150000", "throughput 250000", "throughput 2500"]
    );
    assert_eq!(settings(&load(Mode::Autoscale).steps), ["max-throughput 250000", "max-throughput 25000"]);
    assert_says(load(Mode::Manual).steps.last(), "cannot be undone");
}

#[test]
fn cassandra_partitions_hold_less_of_a_bulk_load() {
    let cassandra = calculator(with(
        account(vec![container("manual", 400, Value::Null)]),
        json!({ "account": { "api": "cassandra" } }),
    ));
    assert_eq!(
        cassandra
            .plan_bulk_load(BulkLoadOptions { data_gb: 240.0, ..BulkLoadOptions::default() })
            .unwrap()
            .partitions,
        10
    );
    let too_full = BulkLoadOptions { gb_per_partition: Some(40.0), ..BulkLoadOptions::default() };
    assert_eq!(cassandra.plan_bulk_load(too_full).unwrap_err().nearest, [30.0]);
}

#[test]
fn a_plan_says_whether_the_resources_own_load_is_refused() {
    let summary = |partitions, load, rus| {
        plan(&alone(on_partitions(partitions, container("manual", 18_000, steady(load)))), None, rus).summary
    };
    assert_says(summary(2, 17_000.0, 21_000), "This raise creates 429s");
    assert_says(summary(2, 14_000.0, 21_000), "This raise lowers what is usable");
    assert_says(summary(2, 16_000.0, 12_000), "About 25% of the load");
    // Nine of the eleven partitions still own a tenth each: 101,000 ÷ 11 × 10.
    assert_says(summary(10, 0.0, 101_000), "leaves 91,818 RU/s usable");
}
