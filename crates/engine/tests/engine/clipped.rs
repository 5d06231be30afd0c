//! Advice on data that stops at 100%, which may estimate a cure but never promise one.

use ruscope::Calculator;
use ruscope::advice::{AdviceOptions, Remedy, RemedyKind};
use serde_json::{Value, from_value, json};

use crate::support::*;

/// An hour on four partitions of 5,000 RU/s. The first is full, and `throttled` of 100 requests got a 429.
fn hot(mode: &str, others: f64, throttled: Option<u32>) -> Value {
    let mut workload = partitions(&[5_000.0, others, others, others]);
    for series in workload["series"].as_array_mut().unwrap().iter_mut().filter(|it| it["rus"][0] == 5_000.0) {
        series["clippedHours"] = json!([0]);
    }
    let counts = throttled.map_or(json!([]), |count| {
        json!([observed("hundredRequests", json!([100])), observed("hundredThrottled", json!([count]))])
    });
    with(container(mode, 20_000, workload), json!({ "observed": counts }))
}

fn remedy(calculator: &Calculator, kind: RemedyKind) -> Remedy {
    diagnosis(calculator).remedies.into_iter().find(|remedy| remedy.kind == kind).unwrap()
}

fn trying(calculator: &Calculator, mode: &str, rus: u64) -> Calculator {
    calculator.changed(&from_value(json!({ "settings": [{ "mode": mode, "rus": rus }] })).unwrap()).unwrap()
}

#[test]
fn counted_429s_size_the_raise() {
    // 8,000 RU/s served are four fifths of 10,000, and the other 2,000 were for the full partition.
    let today = alone(hot("autoscale", 1_000.0, Some(20)));
    assert_says(diagnosis(&today).summary, "needs about 7,000 RU/s");
    assert_says(remedy(&today, RemedyKind::Redistribute), "'<id>=7000'");
    let comparison = today.compare(BARE).unwrap();
    assert_matches(
        &comparison.next_step,
        json!({ "id": "change.raise-max", "change": { "settings": [{ "rus": 28_000 }] } }),
    );
    assert_matches(&comparison.rows[0].risks, json!([{ "kind": "estimatedDemand" }]));
    // The 10,000 RU/s that were asked for, at 0.0876 a month each.
    assert_matches(&comparison, json!({ "monthlyAfter": 876, "certaintyAfter": "estimate" }));
    assert_matches(
        trying(&today, "autoscale", 27_000).compare(BARE).unwrap().rows,
        json!([{ "throttled": true }]),
    );
    let next = today.changed(&comparison.change).unwrap().compare(BARE).unwrap().next_step;
    assert_matches(&next, json!({ "kind": "diagnose" }));
    assert_says(next, "export again");
}

#[test]
fn a_partition_that_needs_more_than_10000_is_sent_to_the_diagnosis_at_any_max() {
    // As much again as the 7,100 RU/s served was refused: 5,000 + 7,100.
    let today = alone(hot("autoscale", 700.0, Some(50)));
    for calculator in [&today, &trying(&today, "autoscale", 24_000), &trying(&today, "autoscale", 40_000)] {
        let next = json!({ "kind": "diagnose", "id": "action.maybe-incurable", "change": null });
        assert_matches(
            calculator.compare(AdviceOptions::default()).unwrap(),
            json!({ "nextStep": next, "change": { "settings": [] } }),
        );
        let found = diagnosis(calculator);
        assert_matches(&found, json!({ "verdict": "hotPartition" }));
        assert_says(&found.summary, "needs about 12,100 RU/s");
        let helpful: Vec<_> = found.remedies.iter().filter(|it| it.helps).map(|it| it.kind).collect();
        assert_eq!(helpful, [RemedyKind::PartitionKey]);
    }
}

#[test]
fn even_load_that_was_clipped_may_be_split() {
    // 20,000 RU/s served are half of 40,000.
    let comparison = alone(hot("manual", 5_000.0, Some(50))).compare(BARE).unwrap();
    assert_matches(comparison.rows, json!([{ "advised": { "rus": 40_000 } }]));
    // And a quarter of 80,000.
    let comparison = alone(hot("manual", 5_000.0, Some(75))).compare(BARE).unwrap();
    assert_matches(comparison.rows, json!([{ "advised": { "rus": 80_000 } }]));
}

#[test]
fn the_throttled_load_may_be_one_key_even_if_the_other_partitions_were_nearly_full() {
    // Only the first was full, so it was asked for 5,000 + 19,700.
    let comparison = alone(hot("manual", 4_900.0, Some(50))).compare(BARE).unwrap();
    assert_matches(comparison, json!({ "nextStep": { "kind": "diagnose" }, "change": { "settings": [] } }));
}

#[test]
fn a_raise_that_azure_has_already_made_is_not_asked_for_again() {
    let raised = with(hot("manual", 1_000.0, Some(20)), json!({ "rus": 28_000 }));
    let comparison = alone(raised).compare(BARE).unwrap();
    assert_matches(comparison.rows, json!([{ "throttled": false }]));
}

#[test]
fn without_counts_a_full_partition_is_offered_a_fifth_more() {
    let offered = remedy(&alone(hot("manual", 700.0, None)), RemedyKind::Redistribute);
    assert_says(&offered, "'<id>=6000'");
    assert_says(&offered, "may not be enough");
}

#[test]
fn the_busiest_partition_alone_does_not_show_an_even_load() {
    let series = json!([{ "rus": [20_000], "clippedHours": [0] }]);
    let workload = with(trace(3_600, series), json!({ "hottestOnly": true }));
    let calculator = alone(on_partitions(4, container("manual", 20_000, workload)));
    for kind in [RemedyKind::Redistribute, RemedyKind::PartitionKey] {
        assert_has(remedy(&calculator, kind), "effect.spread-unknown");
    }
}
