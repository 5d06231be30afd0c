//! Advice that waits for better data, or for a reservation to expire. 100 manual RU/s cost $5.84 a month.

use ruscope::Calculator;
use ruscope::advice::{BulkLoadOptions, Comparison, ModeOption};
use ruscope::reserve::{ReservationOptions, Settings, Sizing};
use serde_json::{Value, from_value, json};

use crate::support::*;

/// A container in Azure on two partitions, with the same value in every hour.
fn measured(mode: &str, rus: u64, measure: &str, load: f64, hours: usize) -> Value {
    on_partitions(2, container(mode, rus, with(hourly(&vec![load; hours]), json!({ "measure": measure }))))
}

fn bare(calculator: &Calculator) -> Comparison {
    calculator.compare(BARE).unwrap()
}

fn sized(calculator: &Calculator) -> Sizing {
    let options = ReservationOptions { settings: Settings::Advised, advice: BARE, ..Default::default() };
    calculator.size_reservation(options).unwrap()
}

fn modes(calculator: &Calculator) -> Vec<ModeOption> {
    calculator.compare_modes(0, BARE).unwrap().options
}

fn trying(calculator: &Calculator, setting: Value) -> Calculator {
    calculator.changed(&from_value(json!({ "settings": [setting] })).unwrap()).unwrap()
}

/// The sizing and the next step give the same caution.
#[track_caller]
fn assert_cautions(calculator: &Calculator, words: &str) {
    let caution = sized(calculator).caution.unwrap().text.to_string();
    assert_says(&caution, words);
    assert_says(bare(calculator).next_step, words);
    assert_matches(bare(calculator).next_step, json!({ "kind": "export" }));
}

#[test]
fn a_manual_setting_is_not_reserved_while_its_peaks_are_unknown() {
    let setting_only = on_partitions(2, container("manual", 20_000, Value::Null));
    for resource in [setting_only, measured("manual", 20_000, "mean", 100.0, WEEK)] {
        let calculator = alone(resource);
        assert_cautions(&calculator, "Export Normalized RU Consumption");
        // A fifth of $1,168.
        assert_matches(sized(&calculator), json!({ "rus": 20_000, "monthlySaving": 233.6 }));
    }
}

#[test]
fn typed_numbers_and_a_week_of_billed_levels_are_evidence() {
    let billed = |hours| {
        let levels = json!({ "observed": [observed("billedRus", json!(vec![6_000; hours]))] });
        alone(with(container("autoscale", 10_000, Value::Null), levels))
    };
    assert_matches(sized(&billed(WEEK)), json!({ "rus": 9_000, "caution": null }));
    assert_says(sized(&billed(WEEK - 1)).caution, "only 167 hours");
    let typed = alone(on_partitions(2, container("manual", 20_000, steady(20_000.0))));
    assert_matches(sized(&typed), json!({ "rus": 20_000, "caution": null }));
}

#[test]
fn a_reservation_needs_a_week_of_data() {
    let full = |hours| alone(measured("manual", 20_000, "peak", 20_000.0, hours));
    assert_cautions(&full(WEEK - 1), "Export a week or more");
    assert_says(bare(&full(WEEK)).next_step, "Reserve 20,000 RU/s for a year and save 233.60");
    assert_eq!(sized(&full(WEEK)).caution, None);
}

#[test]
fn a_lower_setting_needs_a_week_of_data() {
    let quiet = |hours| measured("manual", 20_000, "demand", 800.0, hours);
    let brief = alone(quiet(WEEK - 1));
    let next = json!({ "kind": "export", "change": null });
    assert_matches(bare(&brief), json!({ "monthlySaving": 0, "nextStep": next }));
    for option in modes(&brief).into_iter().skip(1) {
        assert_says(&option.remark, "only 167 hours");
        assert_matches(option.offer, json!({ "certainty": "atLeast" }));
    }
    assert_matches(brief.advise(BARE).unwrap().resources, json!([{ "manual": { "rus": 800 } }]));
    // 192 units less.
    for resource in [quiet(WEEK), with(quiet(1), json!({ "existing": null }))] {
        assert_says(bare(&alone(resource)).next_step, "Lower throughput to 800 RU/s. That saves 1,121.28");
    }
}

#[test]
fn offers_that_rest_on_means_are_lower_bounds() {
    let offers = modes(&alone(measured("manual", 20_000, "mean", 100.0, WEEK)));
    let expected =
        ["exact", "atLeast", "atLeast", "atLeast"].map(|it| json!({ "offer": { "certainty": it } }));
    assert_matches(offers, json!(expected));
}

#[test]
fn a_change_that_a_reservation_holds_back_is_advised_for_its_expiry() {
    let held =
        json!({ "reservation": { "years": 1, "rus": 30_000, "expires": "2026-06-03" }, "asOf": START });
    let resource = on_partitions(3, container("manual", 30_000, steady(10_000.0)));
    let calculator = calculator(with(account(vec![resource]), held));
    // 200 units less.
    let text = "Keep what you have until your reservation expires on 2026-06-03, and then do this. \
                Lower throughput to 10,000 RU/s. That saves 1,168.00 a month.";
    let expected = json!({ "change": { "settings": [] }, "nextStep": { "kind": "keep", "text": text } });
    assert_matches(bare(&calculator), expected);
    assert_matches(sized(&calculator), json!({ "rus": 10_000, "heldRus": 30_000, "additionalRus": 0 }));
}

/// One of four partitions is full at 5,000 RU/s, and this percentage of requests got a 429.
fn throttled(percent: u32) -> Calculator {
    let mut workload = partitions(&[5_000.0, 1_000.0, 1_000.0, 1_000.0]);
    workload["series"][0]["clippedHours"] = json!([0]);
    let counts = [observed("hundredRequests", json!([100])), observed("hundredThrottled", json!([percent]))];
    alone(with(container("manual", 20_000, workload), json!({ "observed": counts, "storageGb": 150 })))
}

#[test]
fn a_raise_is_neither_reserved_nor_said_to_refuse_before_it_is_measured() {
    // The full partition needs 5,000 + 8,000 ÷ 4.
    let raised = trying(&throttled(20), json!({ "mode": "manual", "rus": 40_000 }));
    assert_says(sized(&raised).caution, "stop the 429s in Azure and export again");
    let summary = diagnosis(&raised).summary.text.to_string();
    assert!(summary.starts_with("This may be enough") && summary.contains("about 7,000"), "{summary}");
}

#[test]
fn a_mode_that_will_not_do_names_the_limit_that_is_passed() {
    // The full partition needs 5,000 + 8,000, while all four together fit serverless's 15,000.
    let hot = throttled(50);
    assert_says(&modes(&hot)[2].remark, "10,000 RU/s");
    assert_matches(sized(&hot), json!({ "verdict": "wait" }));
    let mut skewed = container("manual", 30_000, partitions(&[6_000.0, 0.0, 0.0]));
    skewed["storageGb"] = json!(150);
    assert_says(&modes(&alone(skewed))[3].remark, "at most 5,000 RU/s a partition, and the busiest");
}

#[test]
fn going_back_from_trying_serverless_converts_nothing() {
    let live = alone(measured("manual", 1_000, "demand", 1_000.0, WEEK));
    let options = modes(&trying(&live, json!({ "mode": "serverless" })));
    assert_has(&options[0].remark, "mode.live");
    assert_says(&options[2].remark, "mode.switch");
}

#[test]
fn a_change_and_dynamic_scaling_are_one_step() {
    let skewed = container("autoscale", 20_000, partitions(&[10_000.0, 0.0]));
    let resources = vec![skewed, with(container("manual", 1_000, steady(400.0)), json!({ "name": "carts" }))];
    let classic = with(account(resources), json!({ "account": { "dynamicScaling": false } }));
    // Manual at 20,000 would cost $1,168. Dynamic scaling bills 11,000 × 1.5 in place of 20,000 × 1.5, which is
    // 135 units less, and carts needs 6 fewer.
    let text = "Turn on dynamic scaling, change 1 setting and save 823.44 a month";
    assert_says(bare(&calculator(classic)).next_step, text);
}

#[test]
fn a_bulk_load_gives_the_floor_of_each_mode() {
    // 1,000 GB at 40 each is 25 partitions and 250,000 RU/s.
    let plan =
        alone(container("manual", 400, steady(0.0))).plan_bulk_load(BulkLoadOptions::default()).unwrap();
    assert_says(&plan.steps, "never go below 2,500 RU/s, nor an autoscale max below 25,000");
    assert_says(&plan.steps, "--max-throughput 25000\"");
}
