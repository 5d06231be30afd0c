//! Advice that Azure will accept, and that says how to get there.

use ruscope::Calculator;
use ruscope::advice::{AdviceOptions, ModeOption};
use serde_json::{Value, json};

use crate::support::*;

fn modes(calculator: &Calculator) -> Vec<ModeOption> {
    calculator.compare_modes(0, AdviceOptions::default()).unwrap().options
}

fn holding(gb: u32, resource: Value) -> Calculator {
    alone(with(resource, json!({ "storageGb": gb })))
}

fn all_on_one(base: f64, peak: f64) -> Value {
    with(shape("officeHours", base, peak), json!({ "hot": { "share": 1 } }))
}

#[test]
fn a_setting_that_only_a_new_resource_can_have_is_created() {
    let oversized = container("autoscale", 100_000, shape("officeHours", 200.0, 2_000.0));
    let planned = holding(10, oversized.clone());
    let (comparison, why) = (compared(&planned), "One that already has 100,000 RU/s cannot go below 10,000");
    assert_matches(
        &comparison.rows,
        json!([{ "action": format!("Create it with a max of 3,000 RU/s. {why}.") }]),
    );
    // 10,000 RU/s all week, against 2,000 for 45 hours and 300 for 123, at 0.0876 a month each.
    assert_says(
        &comparison.next_step,
        &format!("Create it with a max of 3,000 RU/s. That saves 809.83 a month. {why}"),
    );
    assert_says(&modes(&planned)[2].remark, why);
    let steps = planned.steps(&comparison.change).unwrap();
    assert_eq!(steps.len(), 2);
    assert_says(&steps[0], &format!("Create orders at 3,000 RU/s. {why}"));
    assert_says(&steps[0], "az cosmosdb sql container create");
    assert_says(compared(&holding(10, on_partitions(10, oversized))).next_step, "Lower the max to 10,000");
}

#[test]
fn a_setting_priced_on_fewer_partitions_is_created_when_one_is_hot() {
    // 4,000 × 1.2 fits in 5,000 on one partition, but not on four.
    let next = compared(&alone(container("autoscale", 40_000, all_on_one(0.0, 4_000.0)))).next_step;
    assert_says(&next, "Create it with a max of 5,000");
    assert_says(&next, "keeps its 4 partitions");
}

#[test]
fn a_setting_that_serves_the_load_without_a_split_beats_one_with_headroom() {
    let short = holding(50, on_partitions(2, container("manual", 18_000, steady(19_000.0))));
    let risks = json!([{ "kind": "missesMargins", "needsRus": 30_100 }]);
    assert_matches(
        compared(&short).rows,
        json!([{ "advised": { "rus": 20_000 }, "monthlySaving": -116.8, "risks": risks }]),
    );
    let manual = &modes(&short)[0];
    assert_matches(
        &manual.offer,
        json!({ "monthlyThroughput": 1_168, "refusedShare": 0, "rusWithHeadroom": 30_100 }),
    );
}

#[test]
fn advice_that_needs_a_split_takes_the_even_route() {
    let short = alone(on_partitions(2, container("manual", 18_000, steady(21_000.0))));
    // 21,000 × 1.2 × 0.99 is 24,948.
    let (comparison, change) =
        (compared(&short), json!({ "settings": [{ "rus": 25_000, "viaRus": 40_000 }] }));
    assert_matches(&comparison.change, change.clone());
    assert_matches(&modes(&short)[0].offer, json!({ "change": change }));
    let steps = json!(short.steps(&comparison.change).unwrap()).to_string();
    assert!(steps.find("--throughput 40000").unwrap() < steps.find("--throughput 25000").unwrap());
}

#[test]
fn a_reported_minimum_that_nothing_else_explains_binds_the_other_mode() {
    let reporting = |mode, minimum: u64, gb| {
        let resource = container(mode, 15_000, shape("officeHours", 100.0, 300.0));
        holding(gb, with(resource, json!({ "existing": { "reportedMinimumRus": minimum } })))
    };
    // A past 140,000 would allow 14,000 and 1,400.
    for (mode, minimum) in [("autoscale", 15_000), ("manual", 1_500)] {
        let limits = reporting(mode, minimum, 20).limits(0).unwrap();
        assert_matches(
            &limits,
            json!({ "lowestManualRus": 1_500, "lowestAutoscaleMax": 15_000, "partitions": 15 }),
        );
        assert_says(&limits, "The likely cause is a past setting of 140,100 or more");
    }
    // An idle 1,500 RU/s at 0.0876 a month each, against 0.0584.
    let next = compared(&reporting("autoscale", 15_000, 20)).next_step;
    assert_says(next, "Switch to manual at 1,500 RU/s. That saves 43.80");
    // 410 GB explain 5,000, and need only 9 partitions and 500 RU/s on manual.
    let explained = reporting("autoscale", 5_000, 410).limits(0).unwrap();
    assert_matches(&explained, json!({ "lowestManualRus": 500, "partitions": 9 }));
    assert_says(&explained, "which overrides the formula");
}

#[test]
fn manual_that_a_new_container_cannot_have_is_reached_through_autoscale() {
    // 6,000 × 1.2 × 0.99 on each of four partitions is 28,512.
    let manual = &modes(&holding(200, container("autoscale", 20_000, all_on_one(1_000.0, 6_000.0))))[0];
    assert_eq!(manual.offer, None);
    assert_says(&manual.remark, "a partition for each 6,000 RU/s");
    assert_says(&manual.remark, "autoscale max of 29,000 RU/s, then switch to manual");
}
