//! Settings that a script moves by the clock. The data starts on a Monday.

use ruscope::{Rus, scenario::Schedule};
use serde_json::json;

use crate::{existing, files::*, import, shop::*};

fn office(hour: usize, high: f64, low: f64) -> f64 {
    if (8..18).contains(&(hour % 24)) { high } else { low }
}

fn nightly(hour: usize) -> f64 {
    office(hour, 10_000.0, 1_000.0)
}

fn on_weekdays(hour: usize) -> f64 {
    if hour / 24 % 7 < 5 { nightly(hour) } else { 1_000.0 }
}

fn expected(hours: usize, setting: impl Fn(usize) -> f64) -> Option<Schedule> {
    Some(Schedule((0..hours).map(|hour| Rus(setting(hour) as u64)).collect()))
}

/// The schedule and the setting that come of manual levels, and of a `throughput show` if there is one.
fn read(days: usize, reported: Option<u64>, setting: impl Fn(usize) -> f64) -> (Option<Schedule>, u64) {
    let levels: Vec<_> = (0..days * 24).map(setting).collect();
    let mut files = vec![hourly("ProvisionedThroughput", "maximum", &[(ORDERS, &levels)])];
    files.extend(reported.map(|rus| throughput("db/containers/orders", json!({ "throughput": rus }))));
    files.push(hourly("AutoscaleMaxThroughput", "maximum", &[]));
    let imported = import(&files, json!({ "region": "eastus2" }));
    let resource = &imported.scenario.resources[0];
    assert_eq!((&resource.schedule, resource.rus), (&existing(&imported).schedule, existing(&imported).rus));
    (resource.schedule.clone(), resource.setting().rus.0)
}

#[test]
fn a_schedule_has_its_highest_value_whatever_the_hour_of_the_export() {
    for reported in [None, Some(1_000), Some(10_000)] {
        assert_eq!(read(30, reported, nightly), (expected(24, nightly), 10_000));
    }
}

#[test]
fn a_weekly_schedule_is_told_from_a_daily_one_on_any_day() {
    for days in 7..30 {
        assert_eq!(read(days, None, on_weekdays), (expected(168, on_weekdays), 10_000), "{days} days");
    }
}

#[test]
fn a_missed_night_or_one_raise_does_not_change_it() {
    for day in 1..13 {
        let missed =
            |hour| if (day * 24 - 6..day * 24 + 8).contains(&hour) { 10_000.0 } else { nightly(hour) };
        let raised =
            |hour| if (day * 24 + 10..day * 24 + 14).contains(&hour) { 30_000.0 } else { nightly(hour) };
        assert_eq!(read(14, None, missed), (expected(24, nightly), 10_000), "day {day}");
        assert_eq!(read(14, None, raised), (expected(24, nightly), 10_000), "day {day}");
    }
}

#[test]
fn new_values_replace_old_ones() {
    let newer = |hour| office(hour, 6_000.0, 2_000.0);
    for day in 10..28 {
        let changed = |hour| if hour < day * 24 { nightly(hour) } else { newer(hour) };
        assert_eq!(read(30, None, changed), (expected(24, newer), 6_000), "day {day}");
    }
}

#[test]
fn a_schedule_that_has_stopped_or_is_contradicted_is_none() {
    for (day, last) in [(10, 10_000.0), (27, 10_000.0), (27, 1_000.0), (29, 6_000.0)] {
        let stopped = |hour| if hour < day * 24 { nightly(hour) } else { last };
        assert_eq!(read(30, None, stopped), (None, last as u64), "day {day}");
    }
    assert_eq!(read(30, Some(4_000), nightly), (None, 4_000));
    assert_eq!(read(2, None, nightly), (None, 1_000));
}

#[test]
fn a_max_can_have_one_too() {
    let maxima: Vec<_> = (0..240).map(nightly).collect();
    let imported = import(
        &[hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &maxima)])],
        json!({ "region": "eastus2" }),
    );
    assert_eq!(existing(&imported).schedule, expected(24, nightly));
}

#[test]
fn a_clock_change_gives_the_latest_phase() {
    for (period, script) in [(24, nightly as fn(usize) -> f64), (168, on_weekdays)] {
        for shift in [1, 167] {
            let moved = |hour| script(hour + shift);
            for day in 10..30 {
                let changed = |hour| if hour < day * 24 { script(hour) } else { moved(hour) };
                assert_eq!(read(30, None, changed).0, expected(period, moved), "{period} h, day {day}");
            }
        }
    }
}

#[test]
fn two_weeks_show_a_weekend_scale_down() {
    let weekdays = |hour: usize| if hour / 24 % 7 < 5 { 10_000.0 } else { 1_000.0 };
    assert_eq!(read(14, Some(1_000), weekdays), (expected(168, weekdays), 10_000));
}
