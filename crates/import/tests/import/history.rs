//! Exports in which a setting changes or a container is deleted, through to the bill.

use ruscope::Scenario;
use ruscope_import::Outcome;
use serde_json::json;

use crate::{attempt, files::*, import, notes, shop::*, update, usual};

const OLD: &str = "databasename=db,collectionname=old";
const LIVE: &str = "databasename=db,collectionname=live";

fn levels(series: &[(&str, &[f64])]) -> File {
    hourly("ProvisionedThroughput", "maximum", series)
}

/// Two days with one value in the first `hours` and another after.
fn two_days(first: f64, hours: usize, then: f64) -> Vec<f64> {
    (0..48).map(|hour| if hour < hours { first } else { then }).collect()
}

fn manual() -> serde_json::Value {
    json!({ "region": "eastus2", "mode": "manual" })
}

#[track_caller]
fn assert_monthly(scenario: &Scenario, expected: f64) {
    let monthly = ruscope::evaluate(scenario).unwrap().monthly.total.map(f64::from).unwrap();
    assert!((monthly - expected).abs() < 1e-6, "{monthly}");
}

#[test]
fn a_container_whose_level_stops_a_day_early_is_deleted() {
    for empty in [GAP, 0.0] {
        let file = levels(&[(OLD, &two_days(50_000.0, 24, empty)), (LIVE, &[1_000.0; 48])]);
        let imported = import(&[file], manual());
        assert!(notes(&imported, "old: its throughput stops on 2026-06-02"));
        assert_eq!(imported.scenario.deleted[0].existing.as_ref().unwrap().until, Some(at_hour(24)));
        // 10 units × $0.008 × 730 h.
        assert_monthly(&imported.scenario, 58.4);
    }
}

#[test]
fn a_container_stays_unless_the_files_show_that_it_is_gone() {
    let stopping = |hours| levels(&[(OLD, &two_days(5_000.0, hours, GAP)), (LIVE, &[1_000.0; 48])]);
    let cases = [
        vec![stopping(25)],
        vec![stopping(24), throughput("db/containers/old", json!({ "throughput": 5_000 }))],
        vec![stopping(24), normalized(&[(OLD, &[50.0; 48])])],
        vec![levels(&[(OLD, &[5_000.0; 24])]), levels(&[(LIVE, &[1_000.0; 48])])],
    ];
    for files in cases {
        // (50 + 10) units × $0.008 × 730 h.
        assert_monthly(&import(&files, manual()).scenario, 350.4);
    }
}

#[test]
fn a_month_after_a_switch_to_autoscale_is_priced_on_autoscale() {
    let files = [
        hourly("AutoscaleMaxThroughput", "maximum", &[(LIVE, &two_days(GAP, 24, 10_000.0))]),
        levels(&[(LIVE, &two_days(10_000.0, 24, 2_000.0))]),
        normalized(&[(LIVE, &[20.0; 48])]),
    ];
    // 20 units × 1.5 × $0.008 × 730 h.
    assert_monthly(&import(&files, json!({ "region": "eastus2", "dynamicScaling": true })).scenario, 175.2);
}

#[test]
fn newer_levels_end_the_history_of_a_base() {
    let base = import(&[levels(&[(LIVE, &two_days(5_000.0, 24, 1_000.0))])], manual()).scenario;
    assert_monthly(&base, 58.4);
    let newer = update(&[levels(&[(LIVE, &[400.0; 48])])], json!({}), Some(&base)).scenario;
    assert_eq!(newer.resources[0].existing.as_ref().unwrap().history, []);
    assert_monthly(&newer, 23.36);
}

#[test]
fn a_table_that_names_no_container_gives_it_no_name() {
    let table: [File; 1] = [b"time,Normalized RU\n2026-06-01 00:00,50\n2026-06-01 01:00,50\n".into()];
    let Ok(Outcome::Questions { questions }) = attempt(&table, json!({}), None) else { panic!() };
    assert!(questions.iter().any(|question| question.text.contains("mode was resource 1 on")));
    let first = import(&table, usual(json!({}))).scenario;
    assert_eq!(first.resources[0].name, "");
    assert_eq!(update(&table, json!({}), Some(&first)).scenario.resources, first.resources);
}
