//! Synthetic exports in which the setting changed or a resource's data stops.

use ruscope::advice::AdviceOptions;
use ruscope::{Calculator, Time};
use serde_json::{Value, json};

use crate::support::*;

/// A setting, and the peak and the billed level of each hour spent at it.
type Stretch<'a> = (&'a str, u64, &'a [(f64, f64)]);

/// One partition that went through these settings, the last being today's.
fn lived(stretches: &[Stretch]) -> Value {
    let start: Time = serde_json::from_value(json!(START)).unwrap();
    let (mut history, mut hours) = (Vec::new(), Vec::new());
    for (mode, rus, stretch) in stretches {
        history.push(json!({ "from": Time(start.0 + 3_600 * hours.len() as i64), "mode": mode, "rus": rus }));
        hours.extend_from_slice(stretch);
    }
    let (peaks, levels): (Vec<f64>, Vec<f64>) = hours.into_iter().unzip();
    let (mode, rus, _) = stretches[stretches.len() - 1];
    let past = json!({
        "workload": { "measure": "peak" },
        "existing": { "partitions": 1, "history": history },
        "observed": [observed("billedRus", json!(levels))],
    });
    with(container(mode, rus, hourly(&peaks)), past)
}

fn billed_then(calculator: &Calculator) -> f64 {
    usd(calculator.as_it_was().unwrap().unwrap().throughput)
}

fn lowered() -> Calculator {
    alone(lived(&[("manual", 5_000, &[(850.0, 5_000.0); 25]), ("manual", 1_000, &[(850.0, 1_000.0); 5])]))
}

#[test]
fn all_that_looks_forward_rests_on_a_lowered_setting() {
    // 10 units × $0.008 × 730 h, of which a reservation saves a fifth.
    let (calculator, monthly) = (lowered(), json!({ "monthly": { "total": 58.4 } }));
    assert_matches(calculator.evaluate(), monthly.clone());
    assert_matches(&calculator.forecast(Default::default()).unwrap().months[11], monthly);
    let sizing = calculator.size_reservation(Default::default()).unwrap();
    assert_matches(sizing, json!({ "rus": 1_000, "monthlySaving": 11.68 }));
    let options = AdviceOptions::default();
    let manual = json!({ "setting": { "rus": 1_000 }, "monthlyThroughput": 58.4 });
    assert_matches(&calculator.compare_modes(0, options).unwrap().options[0].offer, manual);
    assert_matches(calculator.compare(options).unwrap(), json!({ "monthlySaving": 0, "monthlyAfter": 58.4 }));
}

#[test]
fn the_period_as_it_was_is_at_the_settings_of_the_time() {
    assert_has(lowered().evaluate().notes, "note.setting-changed");
    // 25 × 50 + 5 × 10 units, at $0.008.
    assert_matches(
        lowered().as_it_was().unwrap(),
        json!({ "hours": 30, "throughput": 10.4, "certainty": "exact" }),
    );
}

#[test]
fn hours_on_manual_are_replayed_after_a_switch_to_autoscale() {
    let calculator = alone(lived(&[
        ("manual", 10_000, &[(2_000.0, 10_000.0)]),
        ("autoscale", 10_000, &[(4_000.0, 3_000.0)]),
    ]));
    let check = json!({ "billed": 3_000, "replayed": 4_000 });
    let resource = json!({ "billedRus": [2_000, 3_000], "observed": check });
    let report = calculator.evaluate();
    assert_matches(&report, json!({ "meterUnits": 75, "certainty": "atMost", "resources": [resource] }));
    // 100 + 30 × 1.5 units.
    assert_close(billed_then(&calculator), 1.16);
    assert_says(calculator.explain_hour(0, 0).unwrap(), "billed 0.80 for a level of 10,000 RU/s, on manual");
    assert_says(calculator.explain_hour(0, 1).unwrap(), "reported a level of 3,000");
}

#[test]
fn hours_on_autoscale_cost_the_setting_after_a_switch_to_manual() {
    let calculator = alone(lived(&[
        ("autoscale", 10_000, &[(8_000.0, 8_000.0)]),
        ("manual", 10_000, &[(8_000.0, 10_000.0)]),
    ]));
    let report = calculator.evaluate();
    assert_matches(&report, json!({ "meterUnits": 200, "certainty": "exact", "monthly": { "total": 584 } }));
    // 80 × 1.5 + 100 units.
    assert_close(billed_then(&calculator), 1.76);
}

#[test]
fn levels_under_an_earlier_max_bound_the_replay_but_its_floor_is_gone() {
    let before = [(0.0, 1_000.0), (3_500.0, 3_000.0)];
    let resource = lived(&[("autoscale", 10_000, &before), ("autoscale", 4_000, &[(900.0, 700.0)])]);
    assert_eq!(billed(&alone(resource)), [400, 3_000, 700]);
}

#[test]
fn the_hour_of_the_change_belongs_to_the_earlier_setting() {
    let mut resource =
        lived(&[("manual", 5_000, &[(0.0, 5_000.0)]), ("manual", 400, &[(0.0, 5_000.0), (0.0, 400.0)])]);
    resource["existing"]["history"][1]["from"] = json!("2026-06-01T01:30:00Z");
    assert_eq!(billed(&alone(resource)), [400; 3]);
}

#[test]
fn a_manual_level_alone_does_not_price_autoscale() {
    let resource = lived(&[("manual", 10_000, &[(0.0, 10_000.0)]), ("autoscale", 10_000, &[(0.0, 3_000.0)])]);
    let report = alone(with(resource, json!({ "workload": null }))).evaluate();
    assert_matches(
        &report,
        json!({ "certainty": "atLeast", "resources": [{ "billedRus": [1_000, 3_000] }] }),
    );
    assert_has(report.notes, "lack.levels");
}

#[test]
fn throttling_that_a_raise_cured_is_not_held_against_it() {
    let mut resource = lived(&[("manual", 400, &[(400.0, 400.0)]), ("manual", 1_000, &[(800.0, 1_000.0)])]);
    resource["workload"]["series"][0]["clippedHours"] = json!([0]);
    let counts = [observed("hundredRequests", json!([10, 10])), observed("hundredThrottled", json!([5, 0]))];
    resource["observed"].as_array_mut().unwrap().extend(counts);
    assert_matches(alone(resource).compare(BARE).unwrap(), json!({ "rows": [{ "throttled": false }] }));
}

#[test]
fn an_hour_at_another_setting_does_not_hold_back_a_reservation() {
    let hours = [(10_000.0, 10_000.0), (3_000.0, 3_000.0), (3_000.0, 3_000.0)].repeat(56);
    let calculator =
        alone(lived(&[("manual", 10_000, &[(3_000.0, 10_000.0)]), ("autoscale", 10_000, &hours)]));
    // A fifth of 3,000 × 1.5 × 0.0584.
    let expected = json!({ "rus": 4_500, "monthlySaving": 52.56, "caution": null });
    assert_matches(calculator.size_reservation(Default::default()).unwrap(), expected);
}

#[test]
fn data_that_ends_a_day_before_the_rest_is_a_warning() {
    let notes = |others: usize| {
        let stopped = lived(&[("manual", 1_000, &[(500.0, 1_000.0)])]);
        let running = container("manual", 400, hourly(&vec![0.0; others]));
        calculator(account(vec![stopped, running])).evaluate().notes
    };
    assert_matches(&notes(25)[1], json!({ "severity": "warning", "resource": 0 }));
    assert_says(&notes(25)[1], "ends on 2026-06-01, 24 hours before the rest");
    assert_matches(notes(24), json!([{ "id": "note.few-hours" }]));
}

#[test]
fn free_storage_is_listed_with_its_size() {
    let resource = with(container("manual", 400, steady(0.0)), json!({ "storageGb": 10 }));
    let free = with(account(vec![resource]), json!({ "account": { "freeTier": true } }));
    assert_says(calculator(free).evaluate().lines, "10 GB, of which 10 free");
}
