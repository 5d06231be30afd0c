//! What must hold for any scenario.

use ruscope::advice::{AdviceOptions, Change, Window};
use ruscope::forecast::ForecastOptions;
use ruscope::reserve::ReservationOptions;
use ruscope::scenario::Reservation;
use ruscope::{Calculator, Certainty, Mode, Scenario, evaluate};
use serde_json::{Value, json};

use crate::lived::any_document;
use crate::random::for_scenarios;
use crate::support::*;

fn total(scenario: &Scenario) -> f64 {
    usd(evaluate(scenario).unwrap().monthly.total)
}

#[test]
fn every_hour_is_billed_between_the_floor_and_the_max() {
    for_scenarios(0..300, |_, scenario| {
        let regions = scenario.account.regions.len() as u64;
        for resource in evaluate(&scenario).unwrap().resources {
            let max = resource.rus.unwrap().0 * regions;
            let floor = if resource.mode == Mode::Manual { max } else { max / 10 };
            assert!(resource.billed_rus.unwrap().iter().all(|&level| (floor..=max).contains(&level.into())));
        }
    });
}

#[test]
fn line_items_and_hours_add_up_to_the_total() {
    for_scenarios(0..300, |_, mut scenario| {
        scenario.account.backup.retention_hours = 24;
        let report = evaluate(&scenario).unwrap();
        assert_close(report.lines.iter().map(|line| usd(line.cost)).sum(), usd(report.cost.total));
        assert_close(report.lines.iter().map(|line| usd(line.monthly)).sum(), usd(report.monthly.total));
        assert_close(report.hourly.meter_units.iter().sum(), report.meter_units);
        let by_hour = report.hourly.cost.iter().copied().map(usd).sum::<f64>() * 730.0 / report.hours as f64;
        assert_close(by_hour, report.resources.iter().map(|resource| usd(resource.monthly_throughput)).sum());
    });
}

#[test]
fn dynamic_scaling_never_costs_more_than_classic() {
    for_scenarios(0..300, |_, mut scenario| {
        scenario.reservation.clear();
        scenario.account.free_tier = false;
        let [classic, dynamic] = [false, true].map(|dynamic| {
            scenario.account.dynamic_scaling = dynamic;
            total(&scenario)
        });
        assert!(dynamic <= classic, "{dynamic} against {classic}");
    });
}

#[test]
fn buying_the_best_reservation_saves_what_it_promises() {
    for_scenarios(0..300, |_, mut scenario| {
        let sizing = Calculator::new(scenario.clone())
            .unwrap()
            .size_reservation(ReservationOptions::default())
            .unwrap();
        let (before, promised) = (total(&scenario), usd(sizing.additional_monthly_saving));
        scenario.reservation.push(Reservation { years: 1, rus: sizing.additional_rus, expires: None });
        assert!(promised >= 0.0);
        assert_close(before - total(&scenario), promised);
    });
}

#[test]
fn saving_and_opening_changes_nothing() {
    for_scenarios(0..200, |_, saved| assert_eq!(scenario(json!(saved)), saved));
    let mut random = fastrand::Rng::with_seed(0);
    let long: Vec<_> =
        (0..5_000).map(|_| random.bool().then(|| f64::from(random.u32(..=4_000_000_000)) / 100.0)).collect();
    let saved = scenario(account(vec![container("manual", 400, trace(60, json!([{ "rus": long }])))]));
    assert!(json!(saved)["resources"][0]["workload"]["series"][0]["rus"].is_string());
    let opened = scenario(json!(saved));
    assert_eq!(opened.resources[0].trace().unwrap().series[0].rus.values().collect::<Vec<_>>(), long);
}

#[test]
fn each_ranked_saving_is_what_its_change_takes_off_the_bill() {
    for_scenarios(0..500, |_, mut scenario| {
        let comparison =
            Calculator::new(scenario.clone()).unwrap().compare(AdviceOptions::default()).unwrap();
        // Where hours are missing, the savings are those of the side that saves least.
        if evaluate(&scenario).unwrap().certainty == Certainty::AtLeast
            || comparison.certainty_after == Certainty::AtLeast
        {
            return;
        }
        let first = total(&scenario);
        let mut apply = |change: Change| {
            let before = total(&scenario);
            change.apply(&mut scenario);
            before - total(&scenario)
        };
        let scaling = Change { settings: Vec::new(), ..comparison.change.clone() };
        assert_close(apply(scaling), usd(comparison.dynamic_scaling_saving));
        for (&setting, row) in comparison.change.settings.iter().zip(&comparison.rows) {
            assert_close(
                apply(Change { settings: vec![setting], dynamic_scaling: None }),
                usd(row.monthly_saving),
            );
        }
        assert_close(total(&scenario), usd(comparison.monthly_after));
        assert_close(first - total(&scenario), usd(comparison.monthly_saving));
    });
}

#[test]
fn applying_a_mode_gives_the_bill_that_it_was_offered_at() {
    for_scenarios(0..150, |_, scenario| {
        let calculator = Calculator::new(scenario).unwrap();
        let options = calculator.compare_modes(0, AdviceOptions::default()).unwrap().options;
        for offer in options.into_iter().filter_map(|option| option.offer) {
            assert_close(
                usd(calculator.changed(&offer.change).unwrap().totals().monthly.total),
                usd(offer.monthly_total),
            );
        }
    });
}

fn answers(calculator: &Calculator) -> Value {
    let options = AdviceOptions::default();
    json!([
        calculator.evaluate(),
        calculator.advise(options).unwrap(),
        calculator.compare(options).unwrap(),
        calculator.size_reservation(ReservationOptions::default()).unwrap(),
        calculator.forecast(ForecastOptions { months: 2, hold_settings: false }).unwrap(),
        calculator.diagnose(0, Window::default(), options).unwrap(),
        *calculator.curve(0, 0).unwrap().demand,
    ])
}

#[test]
fn an_edited_calculator_answers_like_a_fresh_one() {
    for_scenarios(0..60, |random, first| {
        let mut kept = Calculator::new(first).unwrap();
        for _ in 0..12 {
            let (mut next, other) = (kept.scenario().clone(), scenario(any_document(random)));
            let at = random.usize(..next.resources.len());
            let (resource, donor) = (&mut next.resources[at], other.resources[0].clone());
            match random.u8(..12) {
                0 => resource.try_setting(donor.setting()),
                1 => (resource.mode, resource.rus) = (donor.mode, donor.rus),
                2 => resource.storage_gb = donor.storage_gb,
                3 => resource.existing = donor.existing,
                4 => (resource.workload, resource.observed) = (donor.workload, donor.observed),
                5 => resource.shared_containers = donor.shared_containers,
                6 => next.account = other.account,
                7 => next.account.regions.reverse(),
                8 => next.account.dynamic_scaling ^= true,
                9 => (next.prices, next.reservation) = (other.prices, other.reservation),
                10 => next.resources.insert(at, donor),
                _ => drop(next.resources.remove(at)),
            }
            match (kept.with(next.clone()), Calculator::new(next)) {
                (Ok(edited), Ok(fresh)) => {
                    assert_eq!(answers(&edited), answers(&fresh));
                    kept = edited;
                }
                (edited, fresh) => assert_eq!(edited.err(), fresh.err()),
            }
        }
    });
}
