//! Settings and loads that changed in no way that repeats. 100 RU/s cost $5.84 a month on manual, and $8.76 on autoscale.

use ruscope::{Calculator, Time};
use serde_json::{Value, json};

use crate::support::*;

/// A container on one partition, from stretches of days at a setting and a flat load. The last is today's.
fn lived(mode: &str, stretches: &[(usize, u64, f64)]) -> Value {
    let (start, mut history, mut peaks) = (Time::parse(START).unwrap(), Vec::new(), Vec::new());
    for &(days, rus, load) in stretches {
        history.push(json!({ "from": Time(start.0 + 3_600 * peaks.len() as i64), "mode": mode, "rus": rus }));
        peaks.extend(vec![load; 24 * days]);
    }
    history.dedup_by_key(|change| change["rus"].clone());
    let workload = with(hourly(&peaks), json!({ "measure": "peak", "exported": true }));
    let existing = json!({ "existing": { "partitions": 1, "history": history } });
    with(container(mode, stretches[stretches.len() - 1].1, workload), existing)
}

#[track_caller]
fn assert_left_alone(calculator: &Calculator, certainty: &str, range: [f64; 2]) {
    assert_matches(calculator.evaluate(), json!({ "certainty": certainty, "monthlyRange": range }));
    assert_matches(
        compared(calculator),
        json!({ "change": { "settings": [] }, "rows": [{ "throttled": false }] }),
    );
    assert_matches(diagnosis(calculator), json!({ "verdict": "clear" }));
}

#[test]
fn a_bulk_load_at_a_higher_setting_is_not_throttling() {
    let loaded = alone(lived("manual", &[(3, 10_000, 9_000.0), (27, 1_000, 800.0)]));
    assert_left_alone(&loaded, "atLeast", [58.4, 19.0 * 5.84]);
    assert_has(loaded.evaluate().notes, "lack.was-higher");
}

#[test]
fn a_setting_that_is_raised_by_hand_costs_up_to_what_it_did() {
    let (quiet, batch) = ((4, 1_000, 700.0), (1, 10_000, 8_000.0));
    let low_today = alone(lived("manual", &[batch, quiet].repeat(6)));
    assert_left_alone(&low_today, "atMost", [58.4, 28.0 * 5.84]);
    let high_today = alone(lived("manual", &[quiet, batch].repeat(6)));
    assert_left_alone(&high_today, "atLeast", [28.0 * 5.84, 584.0]);
}

#[test]
fn a_change_must_pay_before_and_after_a_lasting_shift_in_the_load() {
    // Autoscale would have saved on the first three weeks, and costs 80 × 8.76 since.
    let grown = alone(lived("manual", &[(22, 3_000, 2_000.0), (8, 10_000, 8_000.0)]));
    assert!(compared(&grown).change.settings.iter().all(|setting| setting.mode == ruscope::Mode::Manual));
    let gone_quiet = alone(lived("autoscale", &[(21, 10_000, 9_000.0), (7, 10_000, 0.0)]));
    assert_left_alone(&gone_quiet, "atLeast", [87.6, 90.0 * 8.76]);
}

#[test]
fn a_peak_of_two_percent_may_have_been_two_and_a_half() {
    let quiet = alone(container("manual", 100_000, exported_week(&[200.0; 10])));
    assert_matches(quiet.advise(BARE).unwrap().resources, json!([{ "manual": { "rus": 2_500 } }]));
}

#[test]
fn serverless_served_its_load_on_partitions_that_means_cannot_count() {
    let days = [vec![14_000.0], vec![1_500.0; 23]].concat().repeat(7);
    let means = with(hourly(&days), json!({ "measure": "mean", "exported": true }));
    let calculator = alone(with(container("serverless", 0, means), json!({ "existing": {} })));
    assert_matches(calculator.evaluate().resources, json!([{ "partitions": 3, "refusedShare": 0 }]));
    assert_matches(
        compared(&calculator),
        json!({ "change": { "settings": [] }, "nextStep": { "kind": "export" } }),
    );
}
