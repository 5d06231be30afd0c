//! The simulator itself, against hand calculations.

use ruscope_simulation::{
    Account, Case, Change, DAY, Flaws, Kind, LOCATIONS, Mode, Month, NewSetting, Region,
};
use ruscope_simulation::{Resource, Setting, as_it_was, best_change, export};

use crate::product::Json;
use crate::runner::{fault, for_each_seed, require};

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found}, not {expected}");
}

fn with(mut account: Account, setting: Setting, shares: &[f64], peak: impl Fn(usize) -> f64) -> Account {
    account.resources.push(Resource::new(&account, setting, shares, peak));
    account
}

/// East US 2, and Japan East with zones.
fn two_regions() -> Account {
    let mut account = Account::new(10);
    account.regions.push(Region { location: LOCATIONS[3], zone_redundant: true, life: 0..account.hours });
    account
}

fn to(setting: Setting, via_rus: Option<u64>) -> Change {
    Change { settings: vec![NewSetting { resource: 0, setting, via_rus }], dynamic_scaling: None }
}

fn hourly(account: &Account) -> f64 {
    Month::unchanged(account).bill().monthly() / 730.0
}

#[test]
fn classic_autoscale_bills_the_busiest_partition_and_dynamic_bills_each() {
    let account = with(Account::new(10), Setting::autoscale(20_000), &[0.9, 0.1], |_| 6_500.0);
    // 5,850 and a floor of 1,000 round up to 6,900; twice 5,850 is 11,700.
    assert_near(hourly(&account), 69.0 * 0.012);
    assert_near(hourly(&Account { dynamic_from: None, ..account }), 117.0 * 0.012);
}

#[test]
fn the_free_tier_goes_to_manual_first_and_zones_spare_autoscale_and_multi_write() {
    let account = with(two_regions(), Setting::manual(400), &[1.0], |_| 0.0);
    let account =
        Account { free_tier: true, ..with(account, Setting::autoscale(4_000), &[1.0], |_| 2_000.0) };
    assert_near(hourly(&account), 14.0 * 1.5 * 0.008 + (4.0 * 1.25 + 20.0 * 1.5) * 0.009);
    assert_near(hourly(&Account { multi_write: true, ..account }), 14.0 * 0.016 + 24.0 * 0.018);
}

#[test]
fn serverless_bills_the_mean() {
    // 600 RU/s for an hour is 2.16 million RU.
    assert_near(hourly(&with(Account::new(10), Setting::SERVERLESS, &[1.0], |_| 1_000.0)), 2.16 * 0.25);
}

#[test]
fn a_deleted_container_counts_as_it_was_and_a_new_one_fills_the_month() {
    let account = with(Account::new(10), Setting::manual(1_000), &[1.0], |_| 0.0);
    let peak = |hour| if hour == 8 * DAY + 9 || hour == 9 * DAY + 9 { 4_000.0 } else { 0.0 };
    let mut account = with(account, Setting::autoscale(4_000), &[1.0], peak);
    account.resources[0].life.end = 5 * DAY;
    account.resources[1].life.start = 8 * DAY;
    let day = (40.0 + 23.0 * 4.0) * 0.012;
    assert_near(as_it_was(&account).total(), 120.0 * 10.0 * 0.008 + 2.0 * day);
    assert_near(hourly(&account), day / 24.0);
}

#[test]
fn an_uneven_split_throttles_and_an_even_one_does_not() {
    let account = with(Account::new(10), Setting::manual(18_000), &[0.5, 0.5], |_| 17_000.0);
    let throttled =
        |via_rus| Month::after(&account, &to(Setting::manual(21_000), via_rus)).throttled_share(0);
    // The unsplit partition is asked for 8,500 and has 7,000.
    assert_near(throttled(None), 1_500.0 / 17_000.0);
    assert_near(throttled(Some(40_000)), 0.0);
}

#[test]
fn azure_refuses_what_is_under_a_minimum_or_over_the_limit() {
    let mut account = with(two_regions(), Setting::manual(5_000), &[0.1; 15], |_| 0.0);
    account.throughput_limit = Some(40_000);
    (account.resources[0].highest_before, account.resources[0].gb) = (150_000, 100.0);
    let accepts = |setting| to(setting, None).check(&account).is_ok();
    assert_eq!([1_400, 1_500, 20_000, 20_100].map(Setting::manual).map(accepts), [false, true, true, false]);
    assert_eq!([14_000, 15_000, 15_500].map(Setting::autoscale).map(accepts), [false, true, false]);
    assert!(!accepts(Setting::SERVERLESS));
}

#[test]
fn storage_and_many_shared_containers_raise_the_minimum() {
    let mut resource = Resource::new(&Account::new(1), Setting::manual(400), &[1.0], |_| 0.0);
    let minimums = |it: &Resource| [Mode::Manual, Mode::Autoscale].map(|mode| it.minimum(mode, DAY - 1, 0));
    resource.shared_containers = Some(30);
    assert_eq!(minimums(&resource), [900, 6_000]);
    resource.gb = 1_540.0;
    assert_eq!(minimums(&resource), [1_600, 16_000]);
}

#[test]
fn a_reservation_covers_regions_in_order_at_their_ratios() {
    let account = with(two_regions(), Setting::autoscale(10_000), &[1.0], |_| 6_000.0);
    let bill = Month::unchanged(&account).bill();
    // Each region bills 90 units. After the first, 4,500 RU/s is left, which covers 40 in Japan.
    assert_near(bill.reservation_saving(13_500) / 730.0, 90.0 * 0.008 + 40.0 * 0.009 - 135.0 * 0.0064);
    let million_and_small = 10_000.0 * 0.008 * 0.73 + 0.0064;
    assert_near(bill.reservation_saving(1_000_100) / 730.0, 90.0 * 0.017 - million_and_small);
}

#[test]
fn the_best_change_is_the_cheaper_mode_with_headroom() {
    let best = |setting, peak: fn(usize) -> f64| {
        best_change(&with(Account::new(10), setting, &[1.0], peak), |_| true)
    };
    assert_eq!(best(Setting::autoscale(10_000), |_| 6_000.0), to(Setting::manual(7_200), None));
    let batch = |hour| if hour % DAY == 0 { 6_000.0 } else { 0.0 };
    assert_eq!(best(Setting::manual(10_000), batch), to(Setting::autoscale(8_000), None));
    assert_eq!(best(Setting::manual(7_300), |_| 6_000.0), Change::default());
}

#[test]
fn an_export_stops_at_100_percent_and_counts_the_429s() {
    let files =
        export(&with(Account::new(1), Setting::manual(5_000), &[1.0], |_| 6_250.0), &Flaws::default());
    let read = |kind, pointer: &str| {
        let text = &files.iter().find(|file| file.kind == kind).unwrap().text;
        Json(serde_json::from_str(text).unwrap())
            .get::<serde_json::Value>(&format!("/value/0/timeseries/{pointer}"))
            .unwrap()
    };
    assert_eq!(read(Kind::Normalized, "0/data/1/timeStamp"), "2026-05-01T01:00:00Z");
    assert_eq!(read(Kind::Normalized, "0/data/1/maximum"), 100);
    // 1,250 RU/s too many, times a mean of 0.6 and 3,600 seconds, at 5 RU a request.
    assert_eq!(read(Kind::Requests, "1/data/1/count"), 540_000);
}

#[test]
fn every_seeded_account_is_one_that_azure_allows() {
    let check = |case: &Case, _| {
        let account = &case.account;
        for resource in account.resources.iter().filter(|_| !account.is_serverless()) {
            for hour in resource.life.clone().step_by(5) {
                let (Setting { mode, rus }, partitions) =
                    (resource.settings[hour], resource.partitions(hour).len());
                let allowed =
                    resource.minimum(mode, hour, resource.highest_ever(hour))..=10_000 * partitions as u64;
                let holds = allowed.contains(&rus) && rus.is_multiple_of(mode.step());
                require(holds, "an impossible setting", || format!("{} in hour {hour}", resource.name))?;
            }
        }
        Change::default().check(account).map_err(|reason| fault("an impossible account", reason))
    };
    for_each_seed(300, |_| true, check);
}
