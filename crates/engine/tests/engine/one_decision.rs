//! The headline, the rows, the cards and the commands all show one decision.

use ruscope::advice::{AdviceOptions, Change, NextStepKind};
use ruscope::reserve::{ReservationOptions, Settings};
use ruscope::{Calculator, Mode, Rule};
use serde_json::{Value, from_value, json};

use crate::lived::for_accounts;
use crate::model;
use crate::random::for_scenarios;
use crate::support::*;

#[test]
fn the_next_step_and_the_advised_card_are_the_comparisons_change() {
    for_accounts(0..300, |calculator| {
        let comparison = compared(&calculator);
        let is_change = comparison.next_step.kind == NextStepKind::Change;
        assert_eq!(comparison.next_step.change.as_ref(), is_change.then_some(&comparison.change));
        for row in &comparison.rows {
            let options = calculator.compare_modes(row.resource, AdviceOptions::default()).unwrap().options;
            let offers = options.into_iter().filter_map(|option| option.offer);
            let advised: Vec<_> = offers.filter(|offer| offer.advised).map(|offer| offer.setting).collect();
            // Serverless without its consumption has no price, and so no card.
            assert!(advised == [row.advised] || advised.is_empty() && comparison.monthly_after.is_none());
        }
    });
}

#[test]
fn applying_the_advice_gives_its_bill_and_leaves_nothing_more() {
    for_accounts(0..1_500, |calculator| {
        let comparison = compared(&calculator);
        let after = calculator.changed(&comparison.change).unwrap();
        assert_eq!(after.totals().monthly.total, comparison.monthly_after);
        assert_eq!(compared(&after).change, Change::default(), "after {:?}", comparison.change);
    });
}

#[test]
fn the_advised_settings_cost_no_more_than_the_best_of_every_safe_one() {
    for_scenarios(0..300, |_, mut scenario| {
        scenario.resources.truncate(1);
        scenario.reservation.clear();
        scenario.account.dynamic_scaling = true;
        let calculator = Calculator::new(scenario.clone()).unwrap();
        let comparison = calculator.compare(BARE).unwrap();
        let best = [Mode::Manual, Mode::Autoscale]
            .into_iter()
            .filter_map(|mode| model::advise(&scenario, 0, mode, BARE));
        let Some(best) = best.map(|(_, monthly)| monthly).reduce(f64::min) else { return };
        if calculator.evaluate().monthly_range.is_none() && comparison.rows[0].lacks.is_none() {
            let after = usd(calculator.changed(&comparison.change).unwrap().totals().monthly.throughput);
            // A saving under a dollar or 2% is passed over.
            assert!(after <= (best + 1.0).max(best / 0.98) + 1e-6, "{after} against {best}");
        }
    });
}

#[test]
fn a_minimum_that_a_change_lifts_does_not_leave_more_to_find() {
    let resource = with(
        container("manual", 10_000, shape("eveningPeak", 10_749.0, 11_309.0)),
        json!({ "storageGb": 1_393 }),
    );
    let places = json!([{ "name": "japaneast" }, { "name": "westeurope", "zoneRedundant": true }]);
    let today = calculator(with(account(vec![resource]), json!({ "account": { "regions": places } })));
    let change = compared(&today).change;
    assert!(!change.is_empty() && compared(&today.changed(&change).unwrap()).change.is_empty());
}

#[test]
fn where_serverless_is_the_advice_it_is_the_change() {
    let rare = with(shape("spiky", 10.0, 3_000.0), json!({ "meanToPeak": 0.01 }));
    let next = compared(&alone(container("autoscale", 10_000, rare))).next_step;
    assert_matches(
        next,
        json!({ "id": "next.serverless", "change": { "settings": [{ "mode": "serverless" }] } }),
    );
}

#[test]
fn a_reservation_on_todays_settings_says_what_the_advice_would_strand() {
    let oversized = alone(on_partitions(10, container("manual", 100_000, steady(10_000.0))));
    let options = ReservationOptions { settings: Settings::Today, advice: BARE, ..Default::default() };
    // After lowering to 10,000, it replaces $584 and costs $4,672.
    let expected = json!({
        "rus": 100_000, "verdict": "stranded", "monthlySavingAfterChanges": 584 - 4_672, "onOtherSettings": { "rus": 10_000 },
    });
    assert_matches(oversized.size_reservation(options).unwrap(), expected);
}

#[test]
fn a_switch_of_scaling_that_was_applied_is_in_the_commands() {
    let today = alone(on_partitions(2, container("autoscale", 20_000, steady(1.0))));
    let classic = today.changed(&from_value(json!({ "dynamicScaling": false })).unwrap()).unwrap();
    assert_says(
        classic.steps(&Change::pending(classic.scenario())).unwrap(),
        "--enable-prpp-autoscale false",
    );
}

#[test]
fn a_change_that_the_accounts_limit_forbids_is_not_advised() {
    let short = on_partitions(1, container("manual", 1_000, steady(1_500.0)));
    let limited = calculator(with(account(vec![short]), json!({ "account": { "throughputLimit": 1_000 } })));
    let comparison = limited.compare(BARE).unwrap();
    assert_matches(&comparison, json!({ "change": { "settings": [] }, "rows": [{ "kind": "raiseLimit" }] }));
    assert_says(comparison.next_step, "limit of 1,000");
}

#[test]
fn under_a_limit_a_setting_is_lowered_before_it_is_switched() {
    // A switch from 8,200 would start at a max of 9,000.
    let spiky = on_partitions(1, container("manual", 8_200, shape("spiky", 0.0, 7_000.0)));
    let limited = calculator(with(account(vec![spiky]), json!({ "account": { "throughputLimit": 8_500 } })));
    let change = limited.compare(BARE).unwrap().change;
    assert_matches(&change.settings, json!([{ "mode": "autoscale", "rus": 7_000 }]));
    let steps = limited.steps(&change).unwrap();
    assert_says(&steps[0], "--throughput 7000");
    assert_says(&steps[1], "--throughput-type autoscale");
}

#[test]
fn own_judgements_cite_no_page_and_a_bad_index_gets_no_answer() {
    assert_eq!([Rule::Evidence.url(), Rule::Judgement.url()], [None, None]);
    let one = alone(container("manual", 400, Value::Null));
    assert_eq!((one.name(1), one.suggested_rus(1, Mode::Manual)), (None, None));
}
