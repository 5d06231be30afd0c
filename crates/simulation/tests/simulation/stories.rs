//! Ordinary things that happen to an account or its export, on synthetic data.

use ruscope_simulation::Kind::{Index, Normalized, Provisioned, RequestUnits, Requests, Throughput};
use ruscope_simulation::{Account, Api, Case, DAY, File, Flaws, Kind, LOCATIONS, Region, Resource, Setting};
use ruscope_simulation::{export, export_window};

use crate::checks;
use crate::product::{Json, Product, import};

/// What the files are enough for. Labels must be true and advice safe whatever they are.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum EnoughFor {
    Bounds,
    TheBill,
    Advice,
}
use EnoughFor::*;

#[track_caller]
fn check(account: Account, flaws: Flaws, enough: EnoughFor) -> Product {
    let files = export(&account, &flaws);
    check_in_turn(Case { account, flaws }, &[files], enough)
}

#[track_caller]
fn check_in_turn(case: Case, batches: &[Vec<File>], enough: EnoughFor) -> Product {
    let scenario = batches.iter().fold(None, |base, files| Some(import(files, base.as_ref()).unwrap()));
    let (account, product) = (&case.account, Product::new(scenario.unwrap()).unwrap());
    checks::the_month_is_true(&case, &product, enough >= TheBill).unwrap();
    checks::the_advice_is_safe_and_pays(&case, &product).unwrap();
    checks::asking_again_finds_nothing(account, &product).unwrap();
    checks::the_reservation_pays(account, &product, false).unwrap();
    if enough == Advice {
        checks::the_advice_finds_the_saving(&case, &product).unwrap();
    }
    product
}

fn complete() -> Flaws {
    Flaws::default()
}

fn without(kinds: &[Kind]) -> Flaws {
    Flaws { missing: kinds.to_vec(), ..complete() }
}

fn padded() -> Flaws {
    Flaws { zero_padding: true, ..complete() }
}

fn first_series(count: usize, flaws: Flaws) -> Flaws {
    Flaws { cut_off: Some((count, vec![Normalized])), ..flaws }
}

fn daily(hours: std::ops::Range<usize>, high: f64, low: f64) -> impl Fn(usize) -> f64 {
    move |hour| if hours.contains(&(hour % DAY)) { high } else { low }
}

/// Adds a container whose partitions share its load evenly.
fn with(mut account: Account, setting: Setting, partitions: usize, peak: impl Fn(usize) -> f64) -> Account {
    let resource = Resource::new(&account, setting, &vec![1.0 / partitions as f64; partitions], peak);
    account.resources.push(resource);
    account
}

fn month() -> Account {
    Account::new(30)
}

fn with_second_region_from(day: usize) -> Account {
    let mut account = month();
    let life = day * DAY..account.hours;
    account.regions.push(Region { location: LOCATIONS[1], zone_redundant: false, life });
    account
}

fn busy_mornings() -> Account {
    with(month(), Setting::autoscale(10_000), 1, daily(9..12, 8_000.0, 1_000.0))
}

/// A container called carts, and a steady one beside it.
fn carts_and(name: &str, setting: Setting, created_on_day: usize) -> Account {
    let account = with(month(), Setting::autoscale(4_000), 1, daily(9..17, 3_000.0, 400.0));
    let mut account = with(account, setting, 1, |_| 8_000.0);
    account.resources[0].name = "carts".into();
    account.resources[1].name = name.into();
    account.resources[1].life.start = created_on_day * DAY;
    account
}

/// Two months and their exports, with a sale in the first and a split in the second.
fn sale_then_split() -> (Case, [Vec<File>; 2]) {
    let peak = |hour| if (528..540).contains(&hour) { 30_000.0 } else { 9_000.0 };
    let mut account = with(Account::new(60), Setting::autoscale(40_000), 4, peak);
    let orders = &mut account.resources[0];
    (orders.gb, orders.gb_per_hour) = (200.0, 0.05);
    orders.split(42 * DAY, [1]);
    let months = [0..30 * DAY, 30 * DAY..60 * DAY].map(|hours| export_window(&account, &complete(), hours));
    (Case { account, flaws: complete() }, months)
}

#[test]
fn a_plain_month() {
    check(busy_mornings(), complete(), Advice);
}

#[test]
fn billed_levels_by_the_day() {
    check(busy_mornings(), Flaws { daily: vec![Provisioned], ..complete() }, Advice);
}

#[test]
fn billed_levels_by_the_day_and_nothing_else() {
    let flaws = Flaws { daily: vec![Provisioned], ..without(&[Normalized, RequestUnits, Requests]) };
    check(busy_mornings(), flaws, Bounds);
}

#[test]
fn billed_levels_as_averages() {
    check(busy_mornings(), Flaws { averaged: vec![Provisioned], ..complete() }, Advice);
}

#[test]
fn peaks_by_the_day() {
    let flaws = Flaws { daily: Kind::METRICS.to_vec(), ..without(&[RequestUnits, Provisioned]) };
    check(busy_mornings(), flaws, Bounds);
}

#[test]
fn a_container_ten_days_old() {
    check(carts_and("orders", Setting::manual(10_000), 20), complete(), Advice);
}

#[test]
fn an_autoscale_container_ten_days_old() {
    check(carts_and("orders", Setting::autoscale(10_000), 20), complete(), Advice);
}

#[test]
fn four_days_old_and_padded_with_zeros() {
    let mut account = with(month(), Setting::manual(10_000), 1, |_| 8_000.0);
    account.resources[0].life.start = 26 * DAY;
    check(account, padded(), TheBill);
}

#[test]
fn a_split_padded_with_zeros() {
    let mut account = with(month(), Setting::manual(20_000), 2, |_| 14_000.0);
    account.resources[0].split(10 * DAY, 0..2);
    check(account, padded(), Advice);
}

#[test]
fn an_even_split_and_then_a_lower_max() {
    let mut account =
        with(Account { dynamic_from: None, ..month() }, Setting::autoscale(15_000), 3, |_| 6_000.0);
    let orders = &mut account.resources[0];
    orders.highest_before = 60_000;
    orders.settings[12 * DAY..].fill(Setting::autoscale(42_000));
    orders.split(12 * DAY, 0..3);
    check(account, without(&[Provisioned]), TheBill);
}

#[test]
fn dynamic_scaling_turned_on_five_days_ago() {
    let mut account = Account { dynamic_from: Some(25 * DAY), ..month() };
    let shares = [6.0, 1.0, 1.0, 1.0].map(|ninths| ninths / 9.0);
    account.resources.push(Resource::new(&account, Setting::autoscale(40_000), &shares, |_| 9_000.0));
    check(account, complete(), TheBill);
}

#[test]
fn a_region_added_ten_days_ago() {
    check(with(with_second_region_from(20), Setting::autoscale(10_000), 1, |_| 8_000.0), complete(), TheBill);
}

#[test]
fn one_of_two_regions_exported() {
    let account = with(with_second_region_from(0), Setting::autoscale(10_000), 1, |_| 8_000.0);
    check(account, first_series(1, without(&[Provisioned, RequestUnits])), Bounds);
}

#[test]
fn ten_of_twenty_partitions_exported() {
    let account = with(month(), Setting::autoscale(200_000), 20, |_| 120_000.0);
    check(account, first_series(10, without(&[Provisioned])), Bounds);
}

#[test]
fn one_of_four_partitions_beside_billed_levels() {
    check(with(month(), Setting::autoscale(40_000), 4, |_| 32_000.0), first_series(1, complete()), TheBill);
}

#[test]
fn scaled_by_a_script_every_night() {
    let mut account = with(month(), Setting::manual(1_000), 1, daily(8..18, 7_000.0, 700.0));
    let orders = &mut account.resources[0];
    orders.settings.chunks_mut(DAY).for_each(|day| day[8..18].fill(Setting::manual(10_000)));
    orders.scheduled = true;
    check(account, complete(), TheBill);
}

#[test]
fn once_raised_and_the_minimum_not_exported() {
    let mut account = with(month(), Setting::autoscale(20_000), 15, daily(9..12, 2_400.0, 300.0));
    let orders = &mut account.resources[0];
    (orders.highest_before, orders.gb) = (150_000, 100.0);
    check(account, without(&[Throughput]), TheBill);
}

#[test]
fn throttled_on_mongodb() {
    let account = with(Account { api: Api::Mongodb, ..month() }, Setting::manual(5_000), 1, |_| 6_250.0);
    let advice = check(account, complete(), TheBill).compare().unwrap();
    assert!(advice.get::<u64>("/change/settings/0/rus").unwrap() > 5_000);
}

#[test]
fn names_that_differ_only_in_case() {
    check(carts_and("Carts", Setting::manual(10_000), 0), complete(), Advice);
}

#[test]
fn one_command_failed_and_left_an_empty_file() {
    check(busy_mornings(), Flaws { empty: Some(Index), ..complete() }, Advice);
}

#[test]
fn a_second_month_with_a_split() {
    let (case, months) = sale_then_split();
    check_in_turn(case, &months, TheBill);
}

#[test]
fn the_earlier_month_added_last() {
    let (case, [earlier, later]) = sale_then_split();
    let product = check_in_turn(case, &[later, earlier], TheBill);
    let gb: f64 = Json::of(product.calculator.scenario()).get("/resources/0/storageGb").unwrap();
    assert!((gb - 200.0).abs() <= 1.0, "{gb} GB");
}

#[test]
fn a_corrected_export() {
    let usual = daily(9..17, 9_000.0, 1_000.0);
    let mistaken = |hour| if hour % DAY == 9 { 20_000.0 } else { usual(hour) };
    let wrong = with(month(), Setting::autoscale(20_000), 2, mistaken);
    let account = with(month(), Setting::autoscale(20_000), 2, &usual);
    let exports = [export(&wrong, &complete()), export(&account, &complete())];
    check_in_turn(Case { account, flaws: complete() }, &exports, Advice);
}
