//! Loads that stepped during the data, on autoscale to 10,000 RU/s, where 100 RU/s cost $8.76 a month.

use ruscope::{Calculator, Mode};
use serde_json::{Value, json};

use crate::support::*;

/// Four weeks from a Monday, with a load for each day and hour of the day.
fn exported(load: impl FnMut(usize) -> f64) -> Value {
    let peaks: Vec<f64> = (0..4 * WEEK).map(load).collect();
    let workload = with(hourly(&peaks), json!({ "measure": "peak", "exported": true }));
    on_partitions(1, container("autoscale", 10_000, workload))
}

fn step(days_ago: usize, before: f64, after: f64) -> Value {
    exported(|hour| if hour < 24 * (28 - days_ago) { before } else { after })
}

fn is_weekend(hour: usize) -> bool {
    hour % WEEK >= 120
}

fn stays_on_autoscale(calculator: &Calculator) -> bool {
    compared(calculator).rows.iter().all(|row| row.advised.mode == Mode::Autoscale)
}

#[test]
fn a_modest_step_of_any_age_is_within_the_range_and_holds_back_a_switch() {
    // Manual at 9,600 costs $561: less than 8,000 on autoscale, and more than 6,300.
    for days_ago in 1..=20 {
        let calculator = alone(step(days_ago, 8_000.0, 6_300.0));
        assert_close(usd(calculator.evaluate().monthly_range.unwrap()[0]), 63.0 * 8.76);
        assert!(stays_on_autoscale(&calculator), "{days_ago}");
    }
}

#[test]
fn a_step_is_the_month_once_it_is_a_week_old() {
    let report = alone(step(10, 4_700.0, 6_000.0)).evaluate();
    assert_matches(report, json!({ "monthly": { "total": 60.0 * 8.76 }, "certainty": "atMost" }));
}

#[test]
fn weekends_can_step_alone() {
    let calculator =
        alone(exported(|hour| if hour > 2 * WEEK && is_weekend(hour) { 800.0 } else { 8_000.0 }));
    // Five days at 80 units and two at the floor of 10.
    assert_close(usd(calculator.evaluate().monthly_range.unwrap()[0]), 60.0 * 8.76);
    assert!(stays_on_autoscale(&calculator));
}

#[test]
fn a_fall_at_night_counts_although_the_day_rose_to_match() {
    let split_day = |hour: usize| if hour % 24 < 12 { 2_000.0 } else { 6_000.0 };
    let calculator = alone(exported(|hour| if hour < 24 * 24 { 4_000.0 } else { split_day(hour) }));
    assert_matches(calculator.size_reservation(Default::default()).unwrap(), json!({ "rus": 3_000 }));
}

#[test]
fn load_that_moved_between_containers_is_counted_once() {
    for days_ago in [3, 10] {
        let new = with(step(days_ago, 2_000.0, 8_000.0), json!({ "name": "new" }));
        let moved = account(vec![step(days_ago, 8_000.0, 2_000.0), new]);
        assert_matches(
            calculator(moved).evaluate(),
            json!({ "monthly": { "total": 100.0 * 8.76 }, "certainty": "estimate" }),
        );
    }
}

#[test]
fn days_that_differ_by_chance_or_by_weekday_are_seldom_a_step() {
    let has_step = |&seed: &u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let days: Vec<f64> =
            (0..28).map(|day| if day % 7 == 0 { 1.5 } else { 1.0 } * (0.85 + 0.3 * random.f64())).collect();
        let usual = |hour: usize| if is_weekend(hour) || hour % 24 < 8 { 1_500.0 } else { 4_000.0 };
        let resource = exported(|hour| usual(hour) * days[hour / 24] * (0.9 + 0.2 * random.f64()));
        alone(resource).evaluate().monthly_range.is_some()
    };
    let found = (0..200).filter(has_step).count();
    assert!(found <= 10, "{found} of 200");
}

#[test]
fn billed_levels_alone_show_a_step() {
    let levels: Vec<_> = (0..4 * WEEK).map(|hour| if hour < 18 * 24 { 9_000 } else { 1_500 }).collect();
    let resource =
        json!({ "mode": "autoscale", "rus": 10_000, "observed": [observed("billedRus", json!(levels))] });
    let calculator = alone(on_partitions(1, resource));
    assert_matches(calculator.evaluate(), json!({ "monthlyRange": [15.0 * 8.76, 90.0 * 8.76] }));
    assert!(stays_on_autoscale(&calculator));
}

#[test]
fn a_nightly_job_that_keeps_growing_gets_room_for_another_month() {
    // It reaches 4,700, and 7,500 four weeks later.
    let job = |hour: usize| if hour % 24 == 2 { 2_000.0 + 100.0 * (hour / 24) as f64 } else { 300.0 };
    let advised = compared(&alone(exported(job))).rows.remove(0).advised;
    assert!(advised.rus.0 >= 7_500, "{advised:?}");
}

#[test]
fn a_falling_load_is_an_estimate_and_is_not_reserved_for() {
    let falling = exported(|hour| 9_000.0 - 200.0 * (hour / 24) as f64);
    let report = alone(falling.clone()).evaluate();
    assert_matches(&report, json!({ "certainty": "estimate" }));
    // The last day is at 3,600, and the last working day at 4,000.
    assert!((36.0 * 8.76..=40.0 * 8.76).contains(&usd(report.monthly.total)));
    assert_matches(report.resources, json!([{ "certainty": "estimate" }]));
    let verdict = |growth: f64| {
        let document = with(account(vec![falling.clone()]), json!({ "trafficGrowthPerMonth": growth }));
        calculator(document).size_reservation(Default::default()).unwrap()
    };
    assert_matches([0.0, -0.3].map(verdict), json!([{ "verdict": "wait" }, { "caution": null }]));
}

#[test]
fn daily_peaks_before_hourly_ones_are_no_step() {
    let peaks = exported(|hour| if hour < 2 * WEEK || hour % 24 < 8 { 8_000.0 } else { 2_000.0 });
    let daily = json!({ "workload": { "atMost": [{ "from": START, "until": "2026-06-15" }] } });
    assert_matches(
        alone(with(peaks, daily)).evaluate().resources,
        json!([{ "lacks": [{ "kind": "hourlyPeaks" }] }]),
    );
}

#[test]
fn a_new_containers_initial_load_does_not_come_every_month() {
    for hours in [10, 48, 72] {
        let loaded = exported(|hour| if hour < hours { 9_500.0 } else { 1_500.0 });
        let report = alone(with(loaded, json!({ "existing": { "from": START } }))).evaluate();
        assert_matches(report, json!({ "monthly": { "total": 15.0 * 8.76 } }));
    }
}

#[test]
fn a_new_nightly_job_stands_out_from_days_that_vary() {
    let mut random = fastrand::Rng::with_seed(1);
    let days: Vec<f64> = (0..28).map(|_| 1_600.0 + 800.0 * random.f64()).collect();
    let load = |hour: usize| if hour >= 18 * 24 && hour % 24 == 2 { 9_000.0 } else { days[hour / 24] };
    // An hour a night at 90 units in place of about 20.
    let most = usd(alone(exported(load)).evaluate().monthly_range.unwrap()[1]);
    assert!(most > (20.0 + 70.0 / 24.0) * 8.76 * 0.97, "{most}");
}

#[test]
fn dynamic_scaling_is_advised_for_a_partition_that_has_turned_hot() {
    let series = |(id, hot): (&str, f64)| {
        let rus: Vec<_> = (0..4 * WEEK).map(|hour| if hour < 15 * 24 { 2_000.0 } else { hot }).collect();
        json!({ "partition": id, "rus": rus })
    };
    let workload = trace(3_600, json!([("0", 8_000.0), ("1", 2_000.0)].map(series)));
    let resource =
        container("autoscale", 20_000, with(workload, json!({ "measure": "peak", "exported": true })));
    let classic =
        with(account(vec![on_partitions(2, resource)]), json!({ "account": { "dynamicScaling": false } }));
    assert_matches(compared(&calculator(classic)).change, json!({ "dynamicScaling": true }));
}
