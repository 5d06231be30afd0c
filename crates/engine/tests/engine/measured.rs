//! Imported data, which says less than a replay needs: peaks, means, clipped values and billed levels.

use ruscope::advice::{AdviceOptions, Change, SettingChange};
use ruscope::{Calculator, Mode, Rus};
use serde_json::{Value, json};

use crate::support::*;

fn measured(measure: &str, values: &[f64]) -> Value {
    with(hourly(values), json!({ "measure": measure }))
}

fn at_max(calculator: &Calculator, rus: u64) -> Calculator {
    let settings = vec![SettingChange { resource: 0, mode: Mode::Autoscale, rus: Rus(rus), via_rus: None }];
    calculator.changed(&Change { settings, dynamic_scaling: None }).unwrap()
}

#[test]
fn peaks_give_an_upper_bound_and_means_a_lower_one() {
    for (mode, measure, certainty) in [
        ("autoscale", "demand", "exact"),
        ("autoscale", "peak", "atMost"),
        ("autoscale", "mean", "atLeast"),
        ("manual", "peak", "exact"),
        ("manual", "mean", "exact"),
    ] {
        let report = alone(container(mode, 10_000, measured(measure, &[6_000.0]))).evaluate();
        assert_matches(report, json!({ "certainty": certainty }));
    }
}

#[test]
fn means_never_justify_less_or_a_move_to_autoscale() {
    let quiet = alone(on_partitions(1, container("manual", 10_000, measured("mean", &[500.0, 900.0]))));
    assert_matches(quiet.advise(BARE).unwrap(), json!({ "resources": [{ "manual": { "rus": 10_000 } }] }));
    assert!(quiet.compare(BARE).unwrap().change.is_empty());
    assert_matches(diagnosis(&quiet), json!({ "verdict": "unknown" }));
}

#[test]
fn a_clipped_hour_makes_refusals_and_a_higher_max_a_lower_bound() {
    let series = json!([{ "rus": [1_000, 4_000], "clippedHours": [1] }]);
    let clipped = alone(on_partitions(1, container("autoscale", 4_000, trace(3_600, series))));
    let report = clipped.evaluate();
    assert_matches(
        &report.resources[0],
        json!({ "billedRus": [1_000, 4_000], "refusalCertainty": "atLeast" }),
    );
    assert_has(report.notes, "lack.counts");
    assert_matches(at_max(&clipped, 8_000).evaluate(), json!({ "certainty": "atLeast" }));
    assert_matches(diagnosis(&clipped), json!({ "verdict": "saturated" }));
    // Even a budget that lets everything be refused does not lower the setting.
    let careless = clipped.advise(AdviceOptions { refusal_budget: 1.0, ..BARE }).unwrap();
    assert_matches(
        careless,
        json!({ "resources": [{ "manual": { "rus": 4_000 }, "autoscale": { "rus": 4_000 } }] }),
    );
}

#[test]
fn the_hottest_partition_alone_bounds_dynamic_scaling_and_cannot_show_skew() {
    let hottest = with(measured("peak", &[8_000.0, 30_000.0]), json!({ "hottestOnly": true }));
    let calculator = alone(on_partitions(4, container("autoscale", 20_000, hottest)));
    let report = calculator.evaluate();
    assert_matches(&report.resources[0], json!({ "billedRus": [8_000, 20_000], "certainty": "atMost" }));
    assert_has(report.notes, "lack.breakdown");
    assert_matches(diagnosis(&calculator), json!({ "rows": [{ "label": "Busiest", "peakRus": 7_500 }] }));
}

#[test]
fn a_resource_with_no_sample_in_an_hour_bills_at_least_its_floor() {
    let gappy = container("autoscale", 10_000, trace(3_600, json!([{ "rus": [6_000, null, null, 2_000] }])));
    let report = calculator(account(vec![gappy, container("manual", 400, hourly(&[0.0, 0.0]))])).evaluate();
    assert_matches(&report, json!({ "hours": 3, "certainty": "atLeast" }));
    assert_matches(&report.resources[0], json!({ "billedRus": [6_000, 1_000, 2_000] }));
}

fn with_levels(levels: Value) -> Calculator {
    let resource = container("autoscale", 10_000, measured("peak", &[9_000.0, 5_000.0, 0.0]));
    alone(with(on_partitions(1, resource), json!({ "observed": [observed("billedRus", levels)] })))
}

#[test]
fn levels_that_azure_billed_are_the_bill_at_the_live_setting() {
    let report = with_levels(json!([6_000, 5_000, 1_000])).evaluate();
    let check = json!({ "billed": 12_000, "replayed": 15_000, "difference": 0.25 });
    assert_matches(
        &report,
        json!({ "meterUnits": 180, "certainty": "exact", "resources": [{ "observed": check }] }),
    );
    let partly = with_levels(json!([6_000, null, 1_000])).evaluate();
    assert_matches(
        partly,
        json!({ "certainty": "atMost", "resources": [{ "billedRus": [6_000, 5_000, 1_000] }] }),
    );
}

#[test]
fn billed_levels_still_bound_the_bill_at_another_max() {
    let live = with_levels(json!([6_000, 5_000, 1_000]));
    assert_eq!(billed(&at_max(&live, 9_000)), [6_000, 5_000, 900]);
    assert_eq!(billed(&at_max(&live, 4_000)), [4_000, 4_000, 400]);
    assert_eq!(billed(&at_max(&at_max(&live, 4_000), 10_000)), [6_000, 5_000, 1_000]);
}

#[test]
fn billed_levels_alone_give_a_bill_but_no_advice() {
    let levels = json!({ "observed": [observed("billedRus", json!([6_000, 1_000]))] });
    let calculator = alone(with(container("autoscale", 10_000, Value::Null), levels));
    assert_matches(
        calculator.evaluate(),
        json!({ "meterUnits": 105, "resources": [{ "refusedShare": null }] }),
    );
    assert_matches(
        calculator.advise(BARE).unwrap(),
        json!({ "resources": [{ "manual": null, "autoscale": null }] }),
    );
}

fn serverless(means: Value) -> Value {
    let resource = container("serverless", 0, measured("peak", &[1_000.0, 0.0, 3_000.0]));
    json!(alone(with(resource, json!({ "observed": [means] }))).evaluate())
}

#[test]
fn reported_means_price_serverless_beside_peaks() {
    let report = serverless(observed("meanRus", json!([100, null, 500])));
    assert_matches(
        report,
        json!({ "cost": { "total": 600.0 * 3_600.0 / 1e6 * 0.25 }, "certainty": "exact" }),
    );
}

#[test]
fn a_busy_hour_without_a_reported_mean_is_not_free_on_serverless() {
    // The first hour's mean is a tenth of its peak, and so the third is taken to be.
    let report = serverless(observed("meanRus", json!([100])));
    assert_matches(
        &report,
        json!({ "cost": { "total": 400.0 * 3_600.0 / 1e6 * 0.25 }, "certainty": "estimate" }),
    );
    assert_says(report, "missing for 1 of 3 hours");
    let another_week = with(observed("meanRus", json!([100])), json!({ "start": "2026-05-01" }));
    assert_matches(serverless(another_week), json!({ "cost": { "total": null } }));
}

#[test]
fn a_parent_and_its_children_are_never_three_partitions() {
    let split = "2026-06-01T01:00:00Z";
    let series = json!([
        { "partition": "0", "rus": [0, null] }, { "partition": "1", "rus": [null, 4_000] }, { "partition": "2", "rus": [null, 0] },
    ]);
    let layout =
        json!([{ "id": "0", "until": split }, { "id": "1", "from": split }, { "id": "2", "from": split }]);
    let resource = with(
        container("autoscale", 10_000, trace(3_600, series)),
        json!({ "existing": { "layout": layout } }),
    );
    let expected = json!({ "partitions": 2, "billedRus": [1_000, 4_500], "peakNormalized": 0.8 });
    assert_matches(&alone(resource).evaluate().resources[0], expected);
}
