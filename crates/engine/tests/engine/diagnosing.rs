//! Why requests get 429s, and what would help.

use ruscope::advice::{Diagnosis, RemedyKind, Window};
use ruscope::{Calculator, Time};
use serde_json::{Value, json};

use crate::support::*;

fn of(rus: u64, loads: &[f64]) -> Diagnosis {
    diagnosis(&alone(container("manual", rus, partitions(loads))))
}

fn helpful(diagnosis: &Diagnosis) -> Vec<RemedyKind> {
    diagnosis.remedies.iter().filter(|remedy| remedy.helps).map(|remedy| remedy.kind).collect()
}

#[test]
fn even_load_is_clear_then_healthy_up_to_five_percent_then_under_provisioned() {
    assert_matches(
        of(19_000, &[9_500.0; 2]),
        json!({ "verdict": "clear", "peakNormalized": 1, "remedies": [] }),
    );
    let healthy = of(19_000, &[9_990.0; 2]);
    assert_matches(&healthy, json!({ "verdict": "healthy", "refusedShare": 490.0 / 9_990.0 }));
    assert_says(healthy.summary, "retry about 9 times");
    let short = of(18_000, &[9_500.0; 2]);
    assert_matches(&short, json!({ "verdict": "underProvisioned", "refusedShare": 500.0 / 9_500.0 }));
    assert_eq!(helpful(&short), [RemedyKind::MoreRus]);
    assert_matches(&short.remedies[0], json!({ "change": { "settings": [{ "rus": 19_000 }] } }));
}

#[test]
fn one_full_partition_beside_quiet_ones_is_hot() {
    let hot = of(20_000, &[1_500.0, 6_000.0, 1_500.0, 1_500.0]);
    let rows = json!([{ "label": "1", "peakNormalized": 1, "refusedShare": 1.0 / 6.0 }, { "peakNormalized": 0.3 }, {}, {}]);
    assert_matches(
        &hot,
        json!({ "verdict": "hotPartition", "refusedShare": 1_000.0 / 10_500.0, "rows": rows }),
    );
    assert_eq!(helpful(&hot), [RemedyKind::MoreRus, RemedyKind::Redistribute, RemedyKind::PartitionKey]);
}

#[test]
fn more_rus_do_not_help_a_single_key_past_10000() {
    let key = with(steady(12_000.0), json!({ "hot": { "share": 1, "singleKey": true } }));
    assert_eq!(helpful(&diagnosis(&alone(container("autoscale", 40_000, key)))), [RemedyKind::PartitionKey]);
}

fn stored(gb: u32, workload: Value) -> Calculator {
    alone(with(container("autoscale", 20_000, workload), json!({ "storageGb": gb })))
}

#[test]
fn a_max_of_20000_with_200_gb_refuses_above_5000_on_one_partition() {
    let all_on_one = |rus| diagnosis(&stored(200, with(steady(rus), json!({ "hot": { "share": 1 } }))));
    assert_matches(all_on_one(5_000.0), json!({ "verdict": "clear", "partitions": 4, "budgetRus": 5_000 }));
    let refused = all_on_one(5_001.0);
    assert_matches(&refused, json!({ "verdict": "hotPartition" }));
    assert_says(refused.summary, "200 GB needs at least 4 partitions");
}

#[test]
fn mild_skew_on_partitions_that_storage_made_is_spread_thin() {
    // Twenty partitions of 1,000: one is asked for 1,800 and the others for 537 each.
    let skewed = with(steady(12_000.0), json!({ "hot": { "share": 0.15 } }));
    assert_matches(
        diagnosis(&stored(1_000, skewed.clone())),
        json!({ "verdict": "thinByStorage", "budgetRus": 1_000 }),
    );
    assert_matches(diagnosis(&stored(50, skewed)), json!({ "verdict": "clear" }));
}

#[test]
fn an_uneven_split_is_named_as_the_cause() {
    let raised = json!({ "existing": { "rus": 18_000, "partitions": 2 } });
    let calculator = alone(with(container("manual", 21_000, steady(18_000.0)), raised));
    assert_matches(
        diagnosis(&calculator),
        json!({ "verdict": "unevenSplit", "refusedShare": 2_000.0 / 18_000.0 }),
    );
}

#[test]
fn burst_helps_a_short_spike_and_merging_helps_small_idle_partitions() {
    let spike = [vec![0.0; 300], vec![2_000.0; 10]].concat();
    let series = json!([{ "partition": "0", "rus": spike }]);
    let small = diagnosis(&alone(on_partitions(4, container("manual", 4_000, trace(1, series)))));
    assert_eq!(
        helpful(&small),
        [
            RemedyKind::MoreRus,
            RemedyKind::Burst,
            RemedyKind::Merge,
            RemedyKind::Redistribute,
            RemedyKind::PartitionKey
        ]
    );
    assert_says(&small.remedies[1], "from 50% to 0%");
    assert_eq!(
        helpful(&diagnosis(&alone(container("manual", 1_000, steady(2_000.0))))),
        [RemedyKind::MoreRus]
    );
}

#[test]
fn a_window_is_diagnosed_on_its_own_hours() {
    let calculator = alone(container("manual", 1_000, hourly(&[500.0, 2_000.0, 500.0])));
    let between = |from: i64, until: i64| {
        let [from, until] = [from, until].map(|hour| Some(Time(Time::TYPED_WEEK.0 + hour * 3_600)));
        calculator.diagnose(0, Window { from, until }, BARE)
    };
    assert_matches(between(0, 1).unwrap(), json!({ "verdict": "clear", "normalized": [0.5] }));
    assert_matches(between(1, 2).unwrap(), json!({ "verdict": "underProvisioned", "refusedShare": 0.5 }));
    assert_eq!(between(3, 9).unwrap_err().field, "from");
}

#[test]
fn counted_429s_without_a_full_partition_are_not_blamed_on_throughput() {
    let counts = json!([observed("hundredRequests", json!([10])), observed("hundredThrottled", json!([2]))]);
    let found =
        diagnosis(&alone(with(container("manual", 1_000, hourly(&[400.0])), json!({ "observed": counts }))));
    assert_matches(&found, json!({ "verdict": "unknown", "throttledRequestShare": 0.2, "remedies": [] }));
    assert_says(found.summary, "metadata requests");
}

#[test]
fn a_one_second_spike_reads_100_percent_without_reaching_the_max() {
    let seconds = [vec![1_000.0; 10], vec![10_000.0], vec![1_000.0; 10]].concat();
    let calculator = alone(container("autoscale", 10_000, trace(1, json!([{ "rus": seconds }]))));
    // (10,000 + 4 × 1,000) ÷ 5.
    let spike = json!({ "lowRus": 2_800, "highRus": 10_000, "lowMonthly": 245.28, "highMonthly": 876 });
    assert_matches(diagnosis(&calculator), json!({ "peakNormalized": 1, "refusedShare": 0, "spike": spike }));
    assert_matches(calculator.evaluate(), json!({ "monthlyLow": 245.28, "certainty": "atMost" }));
}

#[test]
fn a_typed_load_on_several_partitions_is_clear_only_if_it_is_even() {
    assert_says(
        diagnosis(&stored(200, steady(5_000.0))).summary,
        "each 5,000 RU/s. That assumes an even load",
    );
    assert_matches(
        diagnosis(&alone(container("manual", 1_000, steady(500.0)))).summary,
        json!({ "id": "diagnosis.clear" }),
    );
}

#[test]
fn storage_is_not_blamed_for_more_partitions_than_it_needs() {
    let hot = container("manual", 20_000, partitions(&[6_000.0, 0.0, 0.0, 0.0]));
    let summary = diagnosis(&alone(with(hot, json!({ "storageGb": 140 })))).summary;
    assert_says(summary, "4 partitions gives each 5,000 RU/s. 140 GB needs at least 3 partitions.");
}
