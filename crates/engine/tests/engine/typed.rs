//! Typed workloads: shapes, hot partitions, regions and operation mixes.

use ruscope::forecast::ForecastOptions;
use ruscope::workload::{Item, estimate};
use serde_json::{Value, from_value, json};

use crate::support::*;

/// The hours of the week that bill more than the base of 1,000.
fn busy_hours(workload: Value) -> Vec<usize> {
    let levels = billed(&alone(container("autoscale", 10_000, workload)));
    assert_eq!(levels.len(), 168);
    (0..168).filter(|&hour| levels[hour] > 1_000).collect()
}

fn daily(days: usize, hours: std::ops::Range<usize>) -> Vec<usize> {
    (0..days).flat_map(|day| hours.clone().map(move |hour| day * 24 + hour)).collect()
}

#[test]
fn each_shape_is_busy_when_its_name_says() {
    assert_eq!(busy_hours(shape("steady", 1_000.0, 9_000.0)), daily(7, 0..24));
    assert_eq!(busy_hours(shape("officeHours", 1_000.0, 9_000.0)), daily(5, 9..18));
    assert_eq!(busy_hours(shape("nightlyBatch", 1_000.0, 9_000.0)), daily(7, 1..4));
    assert_eq!(busy_hours(shape("spiky", 1_000.0, 9_000.0)).len(), 12);
    let evening = billed(&alone(container("autoscale", 10_000, shape("eveningPeak", 2_000.0, 9_000.0))));
    assert_eq!((0..168).filter(|&hour| evening[hour] == 9_000).collect::<Vec<_>>(), daily(7, 20..21));
    assert_eq!(evening.iter().min(), Some(&2_000));
}

#[test]
fn office_hours_cost_45_peak_hours_and_123_base_hours_a_week() {
    let report = alone(container("autoscale", 30_000, shape("officeHours", 6_000.0, 30_000.0))).evaluate();
    let units = (45.0 * 300.0 + 123.0 * 60.0) * 1.5;
    let monthly = json!({ "total": units * 0.008 * 730.0 / 168.0 });
    assert_matches(report, json!({ "meterUnits": units, "monthly": monthly, "monthlyOnManual": 1_752 }));
}

#[test]
fn a_clock_half_an_hour_from_utc_bills_one_more_hour_a_day() {
    let at = |minutes: i32| {
        busy_hours(with(shape("officeHours", 0.0, 9_000.0), json!({ "utcOffsetMinutes": minutes })))
    };
    assert_eq!(at(-300), daily(5, 14..23));
    assert_eq!(at(330), daily(5, 3..13));
}

#[test]
fn a_pattern_follows_the_weekdays_of_a_trace_beside_it() {
    let friday_evening = with(hourly(&[0.0; 3]), json!({ "start": "2026-06-12T16:00:00Z" }));
    let typed = container("autoscale", 10_000, shape("officeHours", 2_000.0, 9_000.0));
    let both = calculator(account(vec![typed, container("manual", 400, friday_evening)]));
    assert_eq!(billed(&both), [9_000, 9_000, 2_000]);
}

#[test]
fn a_hot_partition_takes_its_share_and_the_others_divide_the_rest() {
    // 6,000 against a budget of 5,000, and 2,000 on each of the other three.
    let hot = with(steady(12_000.0), json!({ "hot": { "share": 0.5 } }));
    let document = account(vec![on_partitions(4, container("autoscale", 20_000, hot))]);
    let dynamic = calculator(document.clone());
    assert_eq!(billed(&dynamic)[0], 11_000);
    assert_matches(
        &dynamic.evaluate().resources[0],
        json!({ "refusedShare": 1.0 / 12.0, "peakNormalized": 1 }),
    );
    assert_eq!(
        billed(&calculator(with(document, json!({ "account": { "dynamicScaling": false } }))))[0],
        20_000
    );
}

#[test]
fn a_split_divides_a_hot_partition_but_not_a_single_key() {
    let advised = |single_key: bool| {
        let hot = with(steady(15_000.0), json!({ "hot": { "share": 0.8, "singleKey": single_key } }));
        let advice = alone(on_partitions(2, container("manual", 20_000, hot))).advise(BARE).unwrap();
        advice.resources[0].manual.map(|choice| (choice.rus.0, choice.partitions))
    };
    // The busiest splits last, so it takes four partitions, and the first setting past three has them.
    assert_eq!(advised(false), Some((30_100, 4)));
    assert_eq!(advised(true), None);
}

#[test]
fn writes_load_every_region_and_reads_move_when_one_fails() {
    let split = with(steady(10_000.0), json!({ "regions": { "writeShare": 0.2, "readShares": [3, 1] } }));
    let two = calculator(with(
        account(vec![container("autoscale", 10_000, split)]),
        regions(&["eastus2", "westus2"]),
    ));
    assert_eq!(billed(&two)[0], (2_000 + 6_000) + (2_000 + 2_000));
    let max = |failover| {
        two.advise(ruscope::advice::AdviceOptions { failover, ..BARE }).unwrap().resources[0]
            .autoscale
            .unwrap()
            .rus
            .0
    };
    assert_eq!((max(false), max(true)), (8_000, 10_000));
}

#[test]
fn serverless_has_no_price_without_a_mean_to_peak_ratio() {
    let report = |ratio: Option<f64>| {
        alone(container("serverless", 0, with(steady(1_000.0), json!({ "meanToPeak": ratio })))).evaluate()
    };
    assert_close(usd(report(Some(0.1)).monthly.total), 100.0 * 3_600.0 * 730.0 / 1e6 * 0.25);
    assert_eq!(report(None).monthly.total, None);
    assert_has(report(None).notes, "serverless.consumption");
}

fn mix(more: Value) -> Value {
    let each = json!({ "perSecond": 100 });
    let all = json!({ "reads": each, "creates": each, "replaces": each, "patches": each, "deletes": each, "queries": each });
    with(all, more)
}

fn estimated(mix: Value) -> estimate::Estimate {
    ruscope::estimate_rus(&from_value(mix).unwrap()).unwrap()
}

#[test]
fn each_operation_has_its_charge() {
    // A kilobyte writes for 4.95, with ten indexed properties of which two change.
    let charges = [1.0, 4.95 + 2.0, 9.9 + 0.8, 9.9 + 0.8 + 0.8, 4.95 + 2.0, 10.0];
    let expected =
        json!({ "charges": charges, "rus": 4_710, "writeShare": 3_610.0 / 4_710.0, "certainty": "estimate" });
    assert_matches(estimated(mix(json!({}))), expected);
    for (consistency, rus) in [("strong", 5_810.0), ("boundedStaleness", 5_810.0), ("eventual", 4_710.0)] {
        assert_close(estimated(mix(json!({ "consistency": consistency }))).rus, rus);
    }
}

#[test]
fn a_measured_charge_replaces_the_estimate() {
    let measured =
        estimated(json!({ "consistency": "strong", "queries": { "perSecond": 1, "charge": 42.5 } }));
    assert_matches(&measured, json!({ "rus": 42.5, "certainty": "exact" }));
    assert_says(measured, "1 query a second × 42.5 RU (measured)");
}

#[test]
fn operations_or_vcores_set_the_height_of_a_shape() {
    let levels = |api: &str, height: Value| {
        let resource = container("autoscale", 5_000, with(shape("officeHours", 1.0, 4.0), height));
        let calculator = calculator(with(account(vec![resource]), json!({ "account": { "api": api } })));
        assert_matches(calculator.evaluate(), json!({ "certainty": "estimate" }));
        (billed(&calculator)[0], billed(&calculator)[9])
    };
    assert_eq!(levels("nosql", json!({ "operations": mix(json!({})) })), (1_200, 4_800));
    let cluster = json!({ "vcores": { "count": 12, "replicationFactor": 3 } });
    assert_eq!(levels("nosql", cluster.clone()), (600, 2_400));
    assert_eq!(levels("mongodb", cluster), (1_000, 4_000));
}

#[test]
fn traffic_growth_compounds_and_a_held_max_throttles_it() {
    let document = account(vec![container("autoscale", 10_000, steady(4_000.0))]);
    let growing = calculator(with(document, json!({ "trafficGrowthPerMonth": 0.5 })));
    let month = |rus: f64, refused: f64| json!({ "monthly": { "total": rus * 0.0876 }, "resources": [{ "refusedShare": refused }] });
    let months =
        [month(4_000.0, 0.0), month(6_000.0, 0.0), month(9_000.0, 0.0), month(10_000.0, 3_500.0 / 13_500.0)];
    assert_matches(
        growing.forecast(ForecastOptions { months: 4, hold_settings: true }).unwrap(),
        json!({ "months": months }),
    );
}

#[test]
fn storage_growth_raises_the_max_on_the_day_that_it_passes_the_limit() {
    let growing = json!({ "storageGb": 4_000, "storageGrowthGbPerMonth": 400 });
    let document = account(vec![with(container("autoscale", 50_000, steady(0.0)), growing)]);
    let forecast = calculator(with(document, json!({ "asOf": START })))
        .forecast(ForecastOptions { months: 5, hold_settings: false });
    // 5,000 GB is 2.5 months away, and needs a max of 51,000. Idle, a max bills a tenth of itself.
    let raise = json!({
        "month": 3, "date": "2026-08-16T12:00:00Z", "fromRus": 50_000, "toRus": 60_000, "lowestRus": 51_000,
        "monthlyIncrease": 1_000.0 * 0.0876, "monthlySavingIfLowered": 900.0 * 0.0876,
    });
    assert_matches(forecast.unwrap(), json!({ "raises": [raise] }));
}

#[test]
fn a_sample_document_gives_its_size_and_its_values() {
    let text = r#"{"id":"é","price":12345.67,"lines":[{"gift":false,"note":null},[]],"more":{}}"#;
    let spaced = text.replace(',', " ,\n ");
    let item: Item = serde_json::from_str(&spaced).unwrap();
    assert_eq!(item, Item { item_kb: text.len() as f64 / 1_024.0, indexed_properties: 4 });
    assert!(serde_json::from_str::<Item>("[1, 2]").is_err());
}
