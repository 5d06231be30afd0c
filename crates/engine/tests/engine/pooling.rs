//! An estate's totals and its reservation. A meter unit is $0.008 an hour, and a month 730 hours.

use fastrand::Rng;
use ruscope::estate::{EstateReservationOptions, EstateSizing};
use ruscope::{Estate, EstateCalculator, Rus};
use serde_json::{Value, from_value, json};

use crate::support::*;

pub fn named(name: &str, resources: Vec<Value>) -> Value {
    with(account(resources), json!({ "account": { "name": name, "resourceGroup": "group" } }))
}

pub fn estate_with(accounts: Vec<Value>, more: Value) -> Estate {
    from_value(with(json!({ "version": 1, "accounts": accounts }), more)).unwrap()
}

pub fn estate(accounts: Vec<Value>) -> EstateCalculator {
    EstateCalculator::new(estate_with(accounts, json!({}))).unwrap()
}

pub fn holding(rus: u64, accounts: Vec<Value>) -> EstateCalculator {
    EstateCalculator::new(estate_with(accounts, json!({ "reservation": { "years": 1, "rus": rus } })))
        .unwrap()
}

/// One manual container with a steady load.
pub fn manual(name: &str, rus: u64, load: f64) -> Value {
    named(name, vec![container("manual", rus, steady(load))])
}

fn sized(estate: &EstateCalculator) -> EstateSizing {
    estate.size_reservation(&EstateReservationOptions::default()).unwrap()
}

fn multi_write(account: Value) -> Value {
    with(with(account, regions(&["eastus2", "westus2"])), json!({ "account": { "multiWrite": true } }))
}

#[test]
fn totals_come_largest_first_and_add_up() {
    let two = named(
        "two",
        vec![container("manual", 1_000, steady(900.0)), container("manual", 9_000, steady(8e3))],
    );
    assert_matches(
        estate(vec![manual("one", 5_000, 4e3), two]).totals(),
        json!({
            "monthly": { "total": 876.0 }, "certainty": "exact", "unpriced": [],
            "accounts": [
                { "name": "two", "index": 1, "monthly": { "total": 584.0 }, "resources": [{ "resource": 1, "monthly": 525.6 }, { "monthly": 58.4 }] },
                { "name": "one", "share": 1.0 / 3.0 },
            ],
        }),
    );
}

#[test]
fn a_bad_account_costs_only_its_own_figures() {
    let estate = estate(vec![manual("bad", 450, 1.0), manual("good", 5_000, 4e3)]);
    let unpriced = json!([{ "account": "bad", "field": "accounts[0].resources[0].rus" }]);
    assert_matches(
        estate.totals(),
        json!({ "monthly": { "total": 292.0 }, "certainty": "atLeast", "unpriced": unpriced }),
    );
    assert_matches(sized(&estate), json!({ "rus": 5_000, "unpriced": unpriced }));
    assert!(estate.account(0).is_err() && estate.account(1).is_ok() && estate.account(2).is_err());
}

#[test]
fn an_estate_is_refused_for_mixed_currencies_and_past_its_limits() {
    let field =
        |accounts| EstateCalculator::new(estate_with(accounts, json!({}))).err().map(|it| it.field.clone());
    let euros = with(manual("b", 400, 1.0), json!({ "prices": { "currency": "EUR", "perUsd": 0.9 } }));
    assert_eq!(field(vec![manual("a", 400, 1.0), euros]).unwrap(), "accounts[1].prices.currency");
    assert_eq!(field(vec![]).unwrap(), "accounts");
    assert_eq!(field(vec![manual("a", 400, 1.0); 500]), None);
    assert_eq!(field(vec![manual("a", 400, 1.0); 501]).unwrap(), "accounts");
    assert_eq!(
        field(vec![named("a", vec![json!({ "mode": "manual", "rus": 400 }); 910]); 11]).unwrap(),
        "accounts"
    );
    assert_eq!(field(vec![manual("a", 450, 1.0)]).unwrap(), "accounts[0].resources[0].rus");
}

#[test]
fn no_two_accounts_have_one_name() {
    let unnamed = account(vec![container("manual", 400, steady(1.0))]);
    assert_eq!(
        estate(vec![manual("a", 400, 1.0), unnamed, manual("a", 400, 1.0)]).names(),
        ["a", "account 2", "a (3)"]
    );
}

#[test]
fn an_estate_of_one_account_gives_that_accounts_figures() {
    let resources = vec![
        container("manual", 30_000, shape("officeHours", 2e3, 9e3)),
        container("autoscale", 8_000, steady(7e3)),
    ];
    for (account, held) in [
        (named("a", resources.clone()), 0),
        (named("a", resources.clone()), 20_000),
        (multi_write(named("a", resources)), 9_000),
    ] {
        let alone = calculator(with(account.clone(), json!({ "reservation": { "years": 1, "rus": held } })));
        let (estate, mut comparison) = (holding(held, vec![account]), json!(compared(&alone)));
        assert_eq!(estate.totals().monthly, alone.totals().monthly);
        assert_eq!(sized(&estate).pool.sizing, alone.size_reservation(Default::default()).unwrap());
        comparison["change"].as_object_mut().unwrap().remove("dynamicScaling");
        comparison["nextStep"].as_object_mut().unwrap().remove("change");
        assert_matches(estate.compare(&Default::default()).unwrap(), comparison);
    }
}

/// Regions with their reservation ratio. Each one's price is that times $0.008.
const REGIONS: [(&str, f64); 3] = [("eastus2", 1.0), ("japaneast", 1.125), ("australiaeast", 1.15)];

/// A typed account, with each hour's need and what a covered RU/s saves it.
fn random_account(rng: &mut Rng, at: usize, hours: usize) -> (Value, Vec<f64>, f64) {
    let ((region, ratio), discount) = (REGIONS[rng.usize(..3)], [0.0, 0.0, 0.1][rng.usize(..3)]);
    let (mut needs, mut resources) = (vec![0.0; hours], Vec::new());
    for _ in 0..rng.usize(1..4) {
        let (max, is_manual) = (1_000 * rng.u64(1..10), rng.u8(..4) == 0);
        let loads: Vec<f64> = (0..hours).map(|_| (100 * rng.u64(..=max / 100)) as f64).collect();
        for (need, load) in needs.iter_mut().zip(&loads) {
            *need += ratio * if is_manual { max as f64 } else { 1.5 * load.max(max as f64 / 10.0) };
        }
        resources.push(container(if is_manual { "manual" } else { "autoscale" }, max, hourly(&loads)));
    }
    let account = with(
        with(named(&format!("a{at}"), resources), regions(&[region])),
        json!({ "prices": { "discount": discount } }),
    );
    (account, needs, 0.000_08 * (1.0 - discount))
}

#[test]
fn the_pooled_size_is_the_one_that_brute_force_finds() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (hours, years, held) =
            (WEEK + rng.usize(..30), [1, 3][rng.usize(..2)], 100 * rng.u64(..60) * (seed % 2));
        let mut accounts: Vec<_> =
            (0..rng.usize(2..6)).map(|at| random_account(&mut rng, at, hours)).collect();
        let estate = holding(held, accounts.iter().map(|it| it.0.clone()).collect());
        accounts.sort_by(|a, b| a.2.total_cmp(&b.2));
        let worth = |rus: u64| {
            let in_hour = |hour: usize| {
                let draw = |(left, sum): (f64, f64), (_, needs, price): &(Value, Vec<f64>, f64)| {
                    (left - left.min(needs[hour]), sum + left.min(needs[hour]) * price)
                };
                accounts.iter().fold((rus as f64, 0.0), draw).1
            };
            730.0 * (0..hours).map(in_hour).sum::<f64>() / hours as f64
        };
        let price = |rus: u64, share: f64| 730.0 * 0.000_08 * share * rus as f64;
        let best = |held: u64| {
            let saving =
                |rus| worth(held + rus) - worth(held) - price(rus, if years == 1 { 0.8 } else { 0.7 });
            let sizes = (0..2_500).map(|units| (100 * units, saving(100 * units)));
            sizes.reduce(|best, next| if next.1 > best.1 + 1e-7 { next } else { best }).unwrap()
        };
        let ((rus, saving), (more, more_saving)) = (best(0), best(held));
        let sizing =
            estate.size_reservation(&EstateReservationOptions { years, ..Default::default() }).unwrap();
        assert_matches(
            &sizing,
            json!({ "rus": rus, "monthlySaving": saving, "additionalRus": more, "additionalMonthlySaving": more_saving }),
        );
        let (totals, bill) = (estate.totals(), worth(1_000_000) - worth(held) + price(held, 0.8));
        assert_close(usd(totals.monthly.total), bill);
        assert_close(totals.accounts.iter().map(|it| usd(it.monthly.total)).sum(), bill);
    }
}

#[test]
fn multi_region_writes_are_a_second_pool() {
    let accounts =
        vec![multi_write(manual("m", 3_000, 2.5e3)), manual("a", 5_000, 4.5e3), manual("b", 1_000, 900.0)];
    assert_matches(
        sized(&estate(accounts.clone())),
        json!({ "rus": 6_000, "accounts": ["a", "b"], "multiWrite": { "rus": 6_000, "monthlySaving": 140.16, "accounts": ["m"] } }),
    );
    let held = json!({ "multiWriteReservation": { "years": 1, "rus": 2_000 } });
    let estate = EstateCalculator::new(estate_with(accounts, held)).unwrap();
    assert_matches(
        sized(&estate),
        json!({ "heldRus": 0, "multiWrite": { "heldRus": 2_000, "additionalRus": 4_000 } }),
    );
}

#[test]
fn other_dates_and_typed_loads_line_up_by_the_hour_of_the_week() {
    // Both are busy outside office hours, so with the office they need 1.5 × 10,000 in every hour.
    let week = |first: usize| {
        (first..first + WEEK)
            .map(|hour| if hour % WEEK < 120 && (9..18).contains(&(hour % 24)) { 1e3 } else { 9e3 })
    };
    let dated = |name, first, start: &str| {
        let load = with(hourly(&week(first).collect::<Vec<_>>()), json!({ "start": start }));
        named(name, vec![container("autoscale", 10_000, load)])
    };
    let office = named("office", vec![container("autoscale", 10_000, shape("officeHours", 1e3, 9e3))]);
    let (june, thursday) = (dated("june", 0, START), dated("july", 72, "2026-07-02"));
    let one = sized(&estate(vec![office.clone(), thursday.clone()]));
    assert_matches(one, json!({ "rus": 15_000, "fullCoverRus": 15_000, "certainty": "exact" }));
    let both = sized(&estate(vec![office.clone(), june, office, thursday]));
    assert_matches(both, json!({ "rus": 30_000, "fullCoverRus": 30_000, "certainty": "estimate" }));
}

#[test]
fn the_safe_size_holds_whichever_changes_are_made() {
    // The plan lowers the first to 11,900, and moves the second from 13,500 meter RU/s to a manual 10,700.
    let estate =
        estate(vec![manual("a", 50_000, 1e4), named("b", vec![container("autoscale", 20_000, steady(9e3))])]);
    assert_matches(
        sized(&estate),
        json!({
            "rus": 63_500, "verdict": "stranded", "afterPlan": { "rus": 22_600 },
            "safe": { "rus": 22_600, "monthlySaving": 263.968, "commitment": { "tolerableFall": 0.2 } },
            "savingsPlan": { "hourlyCommitment": 1.591_04, "monthlySaving": 158.380_8 },
        }),
    );
    let keeping_a =
        from_value(json!({ "advice": { "leaveOut": [{ "account": "a", "resource": 0 }] } })).unwrap();
    assert_matches(
        estate.size_reservation(&keeping_a).unwrap(),
        json!({ "safe": { "rus": 22_600 }, "afterPlan": { "rus": 60_700 } }),
    );
}

#[test]
fn doubtful_data_holds_back_only_its_own_part_of_the_safe_size() {
    let unseen =
        on_partitions(1, json!({ "name": "blind", "mode": "manual", "rus": 10_000, "importedAs": "blind" }));
    let sizing = sized(&estate(vec![manual("a", 12_000, 1e4), named("b", vec![unseen])])).pool;
    assert_eq!(sizing.sizing.rus, Rus(22_000));
    assert_says(sizing.sizing.caution, "blind in b");
    assert!((Rus(12_000)..=Rus(12_400)).contains(&sizing.safe.rus), "{:?}", sizing.safe.rus);
}

#[test]
fn an_edit_keeps_the_other_accounts_and_gives_what_a_fresh_start_does() {
    let before =
        holding(30_000, vec![manual("a", 50_000, 1e4), manual("b", 9_000, 2e3), manual("c", 400, 1.0)]);
    before.report(&Default::default()).unwrap();
    let mut edited = before.estate().clone();
    edited.accounts.remove(0);
    edited.accounts[1].resources[0].rus = Some(Rus(40_000));
    let (kept, fresh) = (before.with(edited.clone()).unwrap(), EstateCalculator::new(edited).unwrap());
    assert!(std::rc::Rc::ptr_eq(&before.account(1).unwrap(), &kept.account(0).unwrap()));
    assert_eq!(
        (kept.report(&Default::default()), sized(&kept)),
        (fresh.report(&Default::default()), sized(&fresh))
    );
}
