//! Settings that changed during or after the data, where no metric states the change outright.

use ruscope::{Mode, Rus};
use ruscope_import::{Imported, Outcome};
use serde_json::json;

use crate::{
    add, adding::remove, existing, files::*, import, loads, notes, settings::history, shop::*, update,
};

fn levels(values: &[f64]) -> File {
    hourly("ProvisionedThroughput", "maximum", &[(ORDERS, values)])
}

fn manual(rus: u64) -> File {
    throughput("db/containers/orders", json!({ "throughput": rus }))
}

fn autoscale(max: u64) -> File {
    throughput("db/containers/orders", json!({ "autoscaleSettings": { "maxThroughput": max } }))
}

fn read(files: &[File]) -> Imported {
    import(&[files, &[account(&["East US 2"], json!({}))]].concat(), json!({}))
}

/// Three busy hours in each day.
fn days(count: usize, busy: f64, quiet: f64) -> Vec<f64> {
    runs(&[(9, quiet), (3, busy), (12, quiet)]).repeat(count)
}

/// Autoscale to 10,000 RU/s for the last two days, with no export of the max.
fn after(earlier_levels: Vec<f64>, earlier_percentages: Vec<f64>) -> Imported {
    read(&[
        levels(&[earlier_levels, days(2, 8_000.0, 1_000.0)].concat()),
        normalized(&[(ORDERS, &[earlier_percentages, days(2, 80.0, 10.0)].concat())]),
        autoscale(10_000),
    ])
}

#[test]
fn a_level_that_ignores_the_load_was_manual() {
    let imported = after(vec![10_000.0; 96], days(4, 80.0, 10.0));
    assert_eq!(history(&imported.scenario), [(0, Mode::Manual, 10_000), (96, Mode::Autoscale, 10_000)]);
    // (3 h × 80 + 21 h × 10) / 24 units × 1.5 × $0.008 × 730 h.
    let monthly = ruscope::evaluate(&imported.scenario).unwrap().monthly.throughput.map(f64::from).unwrap();
    assert!((monthly - 164.25).abs() < 0.01, "{monthly}");
}

#[test]
fn another_floor_gives_an_earlier_max() {
    let lowered = after(days(4, 8_000.0, 4_000.0), days(4, 20.0, 2.5));
    assert_eq!(history(&lowered.scenario), [(0, Mode::Autoscale, 40_000), (96, Mode::Autoscale, 10_000)]);
    assert_eq!(loads(&lowered), [days(6, 8_000.0, 1_000.0)]);
    let raised = after(days(4, 2_000.0, 400.0), days(4, 50.0, 5.0));
    assert_eq!(history(&raised.scenario), [(0, Mode::Autoscale, 4_000), (96, Mode::Autoscale, 10_000)]);
    assert!(
        after(days(4, 8_000.0, 1_000.0), days(4, 80.0, 3.0)).scenario.resources[0]
            .existing
            .as_ref()
            .unwrap()
            .history
            .is_empty()
    );
}

#[test]
fn levels_that_follow_the_percentages_before_a_manual_setting_were_autoscale() {
    let with = |earlier_percentages: Vec<f64>| {
        let billed = levels(&[days(4, 8_000.0, 1_000.0), vec![10_000.0; 48]].concat());
        let percentages = normalized(&[(ORDERS, &[earlier_percentages, days(2, 80.0, 10.0)].concat())]);
        history(&read(&[billed, percentages, manual(10_000)]).scenario)
    };
    assert_eq!(with(days(4, 80.0, 10.0)), [(0, Mode::Autoscale, 10_000), (96, Mode::Manual, 10_000)]);
    assert!(with(days(4, 50.0, 10.0)).iter().all(|change| change.1 == Mode::Manual));
}

#[test]
fn hours_that_fit_two_other_settings_are_not_used() {
    // Manual at 10,000, or autoscale to 20,000.
    let imported = after(vec![10_000.0; 96], vec![50.0; 96]);
    let resource = &imported.scenario.resources[0];
    assert_eq!((resource.trace().unwrap().start, resource.observed[0].start), (at_hour(96), at_hour(96)));
    assert!(notes(&imported, "Add AutoscaleMaxThroughput"));
}

#[test]
fn a_script_that_follows_the_load_leaves_a_manual_history() {
    let mut random = fastrand::Rng::with_seed(1);
    let steps = |hour: usize| if (8..18).contains(&(hour % 24)) { 55..91 } else { 6..10 };
    let set: Vec<_> = (0..720).map(|hour| f64::from(random.u32(steps(hour))) * 100.0).collect();
    let files = [levels(&set), normalized(&[(ORDERS, &[75.0; 720])]), manual(set[719] as u64)];
    for max in [vec![hourly("AutoscaleMaxThroughput", "maximum", &[])], Vec::new()] {
        let imported = read(&[&files[..], &max].concat());
        assert!(existing(&imported).history.iter().all(|change| change.mode == Mode::Manual));
        assert_eq!(existing(&imported).schedule, None);
        assert_eq!(loads(&imported), [Vec::from_iter(set.iter().map(|rus| rus * 0.75))]);
    }
}

#[test]
fn coarse_levels_of_a_script_give_a_manual_history_and_no_schedule() {
    let coarse =
        |name, hours: i64, series: &[Series]| file(&response(name, "maximum", 0, hours * 60, series));
    let no_max = coarse("AutoscaleMaxThroughput", 6, &[]);
    let imported = read(&[
        coarse("ProvisionedThroughput", 6, &[(ORDERS, &[1_000.0, 10_000.0, 10_000.0, 1_000.0].repeat(30))]),
        coarse("NormalizedRUConsumption", 6, &[(ORDERS, &[70.0; 120])]),
        no_max.clone(),
        manual(1_000),
    ]);
    let manual_at = |hour, rus| (hour, Mode::Manual, rus);
    assert_eq!(
        history(&imported.scenario)[..3],
        [manual_at(0, 1_000), manual_at(6, 10_000), manual_at(18, 1_000)]
    );
    assert_eq!(loads(&imported), [[700.0, 7_000.0, 7_000.0, 700.0].repeat(30)]);
    assert_eq!(existing(&imported).schedule, None);

    let daily = coarse("ProvisionedThroughput", 24, &[(ORDERS, &[10_000.0; 30])]);
    let imported = read(&[daily, normalized(&[(ORDERS, &[70.0; 720])]), no_max, manual(1_000)]);
    assert_eq!(history(&imported.scenario), [manual_at(0, 10_000), manual_at(720, 1_000)]);
}

#[test]
fn requests_before_any_throughput_were_serverless() {
    let later = |value| runs(&[(48, GAP), (48, value)]);
    let totals = hourly("TotalRequestUnits", "total", &[(ORDERS, &[4e6; 96])]);
    let imported =
        read(&[levels(&later(5_000.0)), normalized(&[(ORDERS, &later(50.0))]), totals, manual(5_000)]);
    assert_eq!(history(&imported.scenario), [(0, Mode::Serverless, 0), (48, Mode::Manual, 5_000)]);
    // 48 h × 4 million RU × $0.25, and 48 h × 50 units × $0.008.
    let past = ruscope::Calculator::new(imported.scenario).unwrap().as_it_was().unwrap().unwrap();
    let cost = past.throughput.map(f64::from).unwrap();
    assert!((cost - 67.2).abs() < 0.01, "{cost}");
}

fn month(first_hour: i64, rus: u64) -> [File; 3] {
    let billed = from_hour(first_hour, "ProvisionedThroughput", &[(ORDERS, &[rus as f64; 48])]);
    [account(&["East US 2"], json!({})), billed, manual(rus)]
}

#[test]
fn a_throughput_file_added_again_is_the_latest_unless_its_export_is_too() {
    let both = update(&month(48, 20_000), json!({}), Some(&import(&month(0, 10_000), json!({})).scenario));
    assert_eq!(existing(&add(&both, manual(10_000))).rus, Some(Rus(10_000)));
    assert_eq!(existing(&update(&month(0, 10_000), json!({}), Some(&both.scenario))).rus, Some(Rus(20_000)));
}

#[test]
fn removing_an_export_leaves_the_identical_files_of_another() {
    let first = import(&month(0, 10_000), json!({})).scenario;
    let both = update(&month(48, 10_000), json!({}), Some(&first)).scenario;
    let Outcome::Done(left) = remove(&both, &[3, 4, 5]).unwrap() else { panic!() };
    assert_eq!(left.scenario, first);
}

#[test]
fn a_split_after_the_data_is_not_missing_data() {
    let raised =
        json!({ "autoscaleSettings": { "maxThroughput": 20_000 }, "instantMaximumThroughput": "20000" });
    let files = [
        normalized(&[(&format!("{ORDERS},partitionkeyrangeid=0"), &[50.0; 48])]),
        hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &[10_000.0; 48])]),
        throughput("db/containers/orders", raised),
    ];
    for count in [vec![hourly("PhysicalPartitionCount", "maximum", &[(ORDERS, &[1.0; 48])])], Vec::new()] {
        let imported = read(&[&files[..], &count].concat());
        assert_eq!((existing(&imported).partitions, loads(&imported)), (Some(2), vec![vec![5_000.0; 48]]));
        assert!(!notes(&imported, "have data") && notes(&imported, "now has 2"));
    }
}

#[test]
fn a_script_before_autoscale_was_manual_although_its_low_is_todays_floor() {
    let imported = read(&[
        levels(&[days(4, 10_000.0, 1_000.0), days(2, 8_000.0, 1_000.0)].concat()),
        hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &runs(&[(96, GAP), (48, 10_000.0)]))]),
        normalized(&[(ORDERS, &[days(4, 80.0, 70.0), days(2, 80.0, 7.0)].concat())]),
        autoscale(10_000),
    ]);
    assert_eq!(history(&imported.scenario)[..2], [(0, Mode::Manual, 1_000), (9, Mode::Manual, 10_000)]);
    assert_eq!(loads(&imported), [days(6, 8_000.0, 700.0)]);
}

#[test]
fn days_without_a_max_are_a_hole_while_the_levels_follow_the_load() {
    let maxima = runs(&[(24, 10_000.0), (72, GAP), (48, 10_000.0)]);
    let imported = read(&[
        levels(&days(6, 8_000.0, 3_000.0)),
        hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &maxima)]),
        normalized(&[(ORDERS, &days(6, 80.0, 30.0))]),
    ]);
    assert_eq!(loads(&imported), [days(6, 8_000.0, 3_000.0)]);
}
