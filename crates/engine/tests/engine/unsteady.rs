//! Settings and loads that changed in no way that repeats. 100 RU/s cost $5.84 a month on manual, and $8.76 on autoscale.

use ruscope::{Calculator, Mode, Time};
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
    assert_matches(
        loaded.size_reservation(Default::default()).unwrap(),
        json!({ "rus": 1_000, "caution": null }),
    );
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
fn one_quiet_weekend_at_a_lower_setting_may_be_a_schedule() {
    let once = alone(lived("manual", &[(4, 10_000, 7_000.0), (2, 1_000, 700.0), (4, 10_000, 7_000.0)]));
    // With two quiet days in every seven, the mean is 74.3 units.
    let [least, most] = once.evaluate().monthly_range.unwrap().map(usd);
    assert!((least / (520.0 / 7.0 * 5.84) - 1.0).abs() < 0.01 && most == 584.0, "{least} to {most}");
    assert!(compared(&once).change.is_empty());
    assert_matches(
        once.size_reservation(Default::default()).unwrap(),
        json!({ "rus": 1_000, "verdict": "buy" }),
    );
}

#[test]
fn days_left_over_from_whole_weeks_do_not_decide_the_mode() {
    let (busy, quiet) = ((5, 10_000, 9_500.0), (2, 10_000, 500.0));
    // A week on autoscale averages 70.7 units at $8.76, which is $619 against $584.
    let two_weekends = alone(lived("manual", &[quiet, busy, quiet]));
    assert_matches(two_weekends.compare(BARE).unwrap().rows, json!([{ "advised": { "mode": "manual" } }]));
    // With 8,000 on weekdays it averages 60, and twelve days from a Monday 68.3.
    let busy = (5, 10_000, 8_000.0);
    let one_weekend = alone(lived("autoscale", &[busy, quiet, busy]));
    let [least, most] = one_weekend.evaluate().monthly_range.unwrap().map(usd);
    assert!(
        (least / (60.0 * 8.76) - 1.0).abs() < 0.01 && is_close(most, 820.0 / 12.0 * 8.76),
        "{least} to {most}"
    );
    assert_matches(compared(&one_weekend).rows, json!([{ "advised": { "mode": "autoscale" } }]));
}

#[test]
fn a_new_night_job_is_a_shift_although_the_peak_is_the_same() {
    // With it autoscale averages 77 units, which is $675 against $584.
    let day = |night: f64| [[night; 12], [8_400.0; 12]].concat();
    let peaks = [day(1_500.0).repeat(26), day(7_000.0).repeat(4)].concat();
    let resource =
        with(lived("manual", &[(30, 10_000, 0.0)]), json!({ "workload": { "series": [{ "rus": peaks }] } }));
    assert!(compared(&alone(resource)).change.is_empty());
}

#[test]
fn a_weekend_does_not_hide_a_launch_just_before_it() {
    let launch = [(24, 10_000, 800.0), (2, 10_000, 9_500.0), (2, 10_000, 800.0)];
    assert!(compared(&alone(lived("manual", &launch))).change.is_empty());
    let on_a_friday = [(25, 10_000, 800.0), (1, 10_000, 9_500.0), (2, 10_000, 800.0), (1, 10_000, 9_500.0)];
    assert!(compared(&alone(lived("manual", &on_a_friday))).change.is_empty());
}

#[test]
fn a_saving_must_hold_on_whole_weeks_however_near_the_bill_is() {
    // Five weekends make autoscale average 65 units. In whole weeks it is 68.1, which is $597 against $584.
    let mut month = [(2, 10_000, 2_100.0), (5, 10_000, 8_700.0)].repeat(4);
    month.push((2, 10_000, 2_100.0));
    let from_saturday = with(lived("manual", &month), json!({ "workload": { "start": "2026-05-30" } }));
    assert!(compared(&alone(from_saturday)).change.is_empty());
}

#[test]
fn a_script_that_has_run_for_three_days_may_go_on() {
    let peaks = [[700.0; 12], [8_000.0; 12]].concat().repeat(30);
    let mut resource =
        with(lived("manual", &[(30, 10_000, 0.0)]), json!({ "workload": { "series": [{ "rus": peaks }] } }));
    let change = |(hour, rus): (i64, u32)| json!({ "from": Time(Time::parse(START).unwrap().0 + 3_600 * hour), "mode": "manual", "rus": rus });
    let nights = (27..30).flat_map(|day| [(24 * day, 1_000), (24 * day + 12, 10_000)]);
    resource["existing"]["history"] = [(0, 10_000)].into_iter().chain(nights).map(change).collect();
    assert_matches(alone(resource).evaluate(), json!({ "monthlyRange": [55.0 * 5.84, 584] }));
}

#[test]
fn a_days_highest_setting_may_hide_a_script() {
    let daily = with(observed("billedRus", json!(vec![10_000; 7])), json!({ "stepSeconds": 86_400 }));
    let calculator =
        alone(with(container("manual", 10_000, exported_week(&[7_000.0])), json!({ "observed": [daily] })));
    assert_matches(calculator.totals(), json!({ "monthly": { "total": 584 } }));
    assert_matches(
        [calculator.evaluate().certainty, calculator.as_it_was().unwrap().unwrap().certainty],
        json!(["atMost", "atMost"]),
    );
    assert_matches(compared(&calculator).rows, json!([{ "risks": [{ "kind": "assumedSetting" }] }]));
    assert_matches(calculator.size_reservation(Default::default()).unwrap(), json!({ "verdict": "wait" }));
}

#[test]
fn percentages_alone_may_hide_a_script_too() {
    let imported = alone(with(
        container("manual", 10_000, exported_week(&[9_000.0])),
        json!({ "importedAs": "db/orders" }),
    ));
    assert_matches(imported.evaluate(), json!({ "monthly": { "total": 584 }, "certainty": "atMost" }));
    assert_says(
        imported.size_reservation(Default::default()).unwrap().caution,
        "Export Provisioned Throughput",
    );
}

#[test]
fn a_change_must_pay_before_and_after_a_lasting_shift_in_the_load() {
    // Autoscale would have saved on the first three weeks, and costs 80 × 8.76 since.
    let grown = alone(lived("manual", &[(22, 3_000, 2_000.0), (8, 10_000, 8_000.0)]));
    assert!(compared(&grown).change.settings.iter().all(|setting| setting.mode == Mode::Manual));
    let gone_quiet = alone(lived("autoscale", &[(21, 10_000, 9_000.0), (7, 10_000, 0.0)]));
    assert_left_alone(&gone_quiet, "atLeast", [87.6, 90.0 * 8.76]);
}

#[test]
fn a_change_must_pay_on_the_latest_days_too() {
    let modes = |resource| compared(&alone(resource)).rows.remove(0).advised.mode;
    // A flat 8,000 costs $701 on autoscale, against $584, and a flat 100 costs $88.
    for days in 2..=8 {
        let stepped = |mode| alone(lived(mode, &[(30 - days, 10_000, 800.0), (days, 10_000, 8_000.0)]));
        assert!(compared(&stepped("manual")).change.is_empty(), "{days}");
        assert_close(usd(stepped("autoscale").evaluate().monthly_range.unwrap()[1]), 80.0 * 8.76);
    }
    assert_eq!(modes(lived("manual", &[(29, 2_000, 1_500.0), (1, 10_000, 8_000.0)])), Mode::Manual);
    let rising: Vec<_> = (0..30).map(|day| (1, 10_000, 1_000.0 + 230.0 * f64::from(day))).collect();
    assert_eq!(modes(lived("manual", &rising)), Mode::Manual);
    let stopped = alone(lived("autoscale", &[(27, 10_000, 9_500.0), (3, 10_000, 100.0)]));
    assert_left_alone(&stopped, "atMost", [87.6, 86.5 * 8.76]);
    assert_matches(stopped.size_reservation(Default::default()).unwrap(), json!({ "rus": 1_500 }));
    // One busy day in the middle is a sale, and holds nothing back.
    let sale = [(14, 10_000, 1_500.0), (1, 10_000, 8_000.0), (15, 10_000, 1_500.0)];
    assert_eq!(modes(lived("manual", &sale)), Mode::Autoscale);
}

#[test]
fn later_means_above_the_peaks_seen_hold_a_lower_setting_back() {
    let advised = |later: f64| {
        let means = observed("meanRus", json!([vec![2_400.0; WEEK], vec![later; WEEK]].concat()));
        let resource =
            with(container("manual", 10_000, exported_week(&[4_000.0])), json!({ "observed": [means] }));
        alone(resource).compare(BARE).unwrap().rows
    };
    assert_matches(advised(2_500.0), json!([{ "advised": { "rus": 4_000 } }]));
    assert_matches(advised(5_400.0), json!([{ "kind": "export", "lacks": { "kind": "busiestHours" } }]));
}

#[test]
fn a_tried_setting_that_would_throttle_is_not_called_throttled_and_its_commands_warn() {
    let change = serde_json::from_value(json!({ "settings": [{ "mode": "manual", "rus": 4_500 }] })).unwrap();
    let tried = alone(container("manual", 10_000, exported_week(&[9_000.0]))).changed(&change).unwrap();
    assert_says(compared(&tried).next_step, "which Azure does not have yet");
    assert_matches(&tried.steps(&change).unwrap()[0], json!({ "id": "step.throttles" }));
    assert_says(&tried.steps(&change).unwrap()[0], "50%");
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

#[test]
fn a_schedule_that_has_not_seen_a_weekend_may_rest_then() {
    // From a Monday, with the script's first five days at the end. Whole weeks have 50 busy hours in 168.
    let is_busy = |hour: usize| hour % WEEK < 120 && (8..18).contains(&(hour % 24));
    let peaks: Vec<_> = (0..26 * 24).map(|hour| if is_busy(hour) { 8_000.0 } else { 700.0 }).collect();
    let change = |(hour, rus): (i64, u32)| json!({ "from": Time(Time::parse(START).unwrap().0 + 3_600 * hour), "mode": "manual", "rus": rus });
    let days = (21..26).flat_map(|day| [(24 * day + 8, 10_000), (24 * day + 18, 1_000)]);
    let history: Vec<_> = [(0, 10_000), (24 * 21, 1_000)].into_iter().chain(days).map(change).collect();
    let daily: Vec<_> = (0..24).map(|hour| if is_busy(hour) { 10_000 } else { 1_000 }).collect();
    let calculator = alone(with(
        lived("manual", &[(26, 10_000, 0.0)]),
        json!({ "schedule": daily, "workload": { "series": [{ "rus": peaks }] }, "existing": { "history": history } }),
    ));
    let least = usd(calculator.evaluate().monthly_range.unwrap()[0]);
    assert!((least / ((10.0 + 90.0 * 50.0 / 168.0) * 5.84) - 1.0).abs() < 0.01, "{least}");
    assert!(compared(&calculator).change.is_empty());
}

#[test]
fn nothing_is_reserved_for_a_container_that_nobody_has_described() {
    let blank = alone(json!({ "mode": "autoscale", "rus": 1_000 }));
    assert_matches(blank.size_reservation(Default::default()).unwrap(), json!({ "verdict": "wait" }));
}

#[test]
fn the_nights_that_a_script_missed_are_not_priced_as_if_it_had_run() {
    // Six hours at 10,000 on 24 nights of 28, and else 1,000: 29.3 units on average, against 32.5 every night.
    let runs = |hour: usize| hour % 24 < 6 && ![2, 8, 13, 19].contains(&(hour / 24));
    let peaks: Vec<_> = (0..4 * WEEK).map(|hour| if runs(hour) { 6_600.0 } else { 700.0 }).collect();
    let change = |hour: usize| {
        let from = Time(Time::parse(START).unwrap().0 + 3_600 * hour as i64);
        json!({ "from": from, "mode": "manual", "rus": if runs(hour) { 10_000 } else { 1_000 } })
    };
    let history: Vec<_> =
        (0..4 * WEEK).filter(|&hour| hour == 0 || runs(hour) != runs(hour - 1)).map(change).collect();
    let daily: Vec<_> = (0..24).map(|hour| if runs(hour) { 10_000 } else { 1_000 }).collect();
    let calculator = alone(with(
        lived("manual", &[(28, 10_000, 0.0)]),
        json!({ "schedule": daily, "workload": { "series": [{ "rus": peaks }] }, "existing": { "history": history } }),
    ));
    let as_it_ran = (10.0 + 90.0 * 144.0 / 672.0) * 5.84;
    assert_matches(
        calculator.evaluate(),
        json!({ "monthly": { "total": as_it_ran }, "monthlyRange": [as_it_ran, 32.5 * 5.84] }),
    );
    assert_matches(compared(&calculator).rows, json!([{ "advised": { "mode": "manual" } }]));
}

#[test]
fn a_monthly_script_is_not_priced_at_the_setting_that_the_export_ends_on() {
    let months = alone(lived("manual", &[(20, 1_000, 700.0), (10, 10_000, 7_000.0)].repeat(3)));
    // A third of the days at 100 units and the rest at 10.
    let least = usd(months.evaluate().monthly.total);
    assert!((least / (40.0 * 5.84) - 1.0).abs() < 0.03, "{least}");
}

#[test]
fn a_month_end_peak_is_no_rise_when_the_export_ends_on_it() {
    // Autoscale averages 22 units at $8.76, against $584.
    let months = alone(lived("manual", &[(27, 10_000, 1_500.0), (3, 10_000, 8_000.0)].repeat(4)));
    assert_matches(compared(&months).rows, json!([{ "advised": { "mode": "autoscale" } }]));
}

#[test]
fn a_peak_of_some_days_still_counts_after_a_region_is_added() {
    let resource = lived("manual", &[(4, 10_000, 1_500.0), (3, 10_000, 7_000.0), (23, 10_000, 1_500.0)]);
    let regions = json!([{ "name": "eastus2" }, { "name": "westus2", "from": "2026-06-19" }]);
    let calculator = calculator(with(account(vec![resource]), json!({ "account": { "regions": regions } })));
    assert!(calculator.compare(BARE).unwrap().rows[0].advised.rus.0 >= 7_000);
}

#[test]
fn hours_between_two_lives_are_not_surely_billed() {
    let nightly =
        |value: f64| (0..WEEK).map(move |hour| (hour % 24 < 4).then_some(value)).collect::<Vec<_>>();
    let peaks = json!({ "workload": { "series": [{ "rus": nightly(7_000.0) }] } });
    let levels = json!({ "observed": [observed("billedRus", json!(nightly(10_000.0)))] });
    let staging = with(with(lived("manual", &[(7, 10_000, 0.0)]), peaks), levels);
    // Seven nights of four hours, at 100 units and $0.008.
    assert_matches(
        alone(staging).as_it_was().unwrap(),
        json!({ "throughput": 22.4, "certainty": "atLeast" }),
    );
}
