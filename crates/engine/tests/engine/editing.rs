//! The edits that touch several fields, and making a scenario fit to share.

use ruscope::scenario::Shape;
use ruscope::share::Disclosure;
use ruscope::{Calculator, Mode, Rus, Scenario, Time, nearest_unit};
use serde_json::{Value, json};

use crate::support::*;

fn edited(document: Value, edit: impl FnOnce(&mut Scenario)) -> Calculator {
    let mut scenario = scenario(document);
    edit(&mut scenario);
    Calculator::new(scenario).unwrap()
}

#[test]
fn a_dragged_setting_lands_on_a_valid_one_and_leaves_azure_as_it_is() {
    for (dragged, rus) in
        [(4_400.0, 4_000), (4_600.0, 5_000), (-5.0, 1_000), (f64::NAN, 1_000), (f64::INFINITY, 40_000_000)]
    {
        let document = account(vec![on_partitions(1, container("autoscale", 8_000, Value::Null))]);
        let calculator = edited(document, |scenario| scenario.resources[0].try_near(dragged));
        assert_matches(
            &calculator.scenario().resources[0],
            json!({ "rus": rus, "existing": { "rus": 8_000 } }),
        );
    }
    assert_eq!([149.0, 150.0, -1.0].map(nearest_unit), [Rus(100), Rus(200), Rus(0)]);
    assert!(nearest_unit(f64::INFINITY) > Rus(1 << 60));
}

#[test]
fn serverless_comes_and_goes_for_the_whole_account() {
    let switched = |resources, mode| {
        json!(edited(account(resources), |scenario| scenario.switch_mode(0, mode)).scenario().resources)
    };
    let manual = || vec![container("manual", 4_400, Value::Null); 2];
    assert_matches(
        switched(manual(), Mode::Autoscale),
        json!([{ "mode": "autoscale", "rus": 5_000 }, { "mode": "manual" }]),
    );
    assert_matches(
        switched(manual(), Mode::Serverless),
        json!([{ "mode": "serverless" }, { "mode": "serverless" }]),
    );
    let mix = with(steady(0.0), json!({ "operations": { "reads": { "perSecond": 2_500 } } }));
    let serverless =
        [steady(1_200.5), mix, partitions(&[1_000.0, 2_000.0])].map(|load| container("serverless", 0, load));
    assert_matches(
        switched(serverless.into(), Mode::Manual),
        json!([{ "rus": 1_300 }, { "rus": 2_500 }, { "rus": 3_000 }]),
    );
}

#[test]
fn series_follow_a_region_that_is_renamed_or_removed() {
    let series = json!([{ "region": "East US 2", "rus": [6_000] }, { "region": "westus2", "rus": [2_000] }]);
    let document = with(
        account(vec![on_partitions(1, container("autoscale", 10_000, trace(3_600, series)))]),
        regions(&["eastus2", "westus2"]),
    );
    let level = |at, name| billed(&edited(document.clone(), |scenario| scenario.edit_region(at, name)))[0];
    assert_eq!(level(0, Some("japaneast")), 8_000);
    assert_eq!(level(0, None), 2_000 + 6_000);
    assert_eq!(level(2, Some("japaneast")), 9_000);
    assert_eq!(level(2, None), 8_000);
    let wider = edited(document.clone(), |scenario| scenario.edit_region(2, Some("japaneast")));
    assert_says(wider.evaluate().notes, "no load for Japan East");
}

#[test]
fn a_removed_regions_reads_move_and_void_the_levels_billed() {
    let series = json!([{ "region": "eastus2", "rus": [6_000, null] }, { "region": "westus2", "rus": [2_000, 3_000] }]);
    let billed_there = json!([{
        "metric": "billedRus", "region": "westus2", "start": "2026-06-01T00:00:00Z", "stepSeconds": 3_600, "values": [2_000, 3_000],
    }]);
    let resource = container("autoscale", 10_000, with(trace(3_600, series), json!({ "writeShare": 0.25 })));
    let document = with(
        account(vec![with(resource, json!({ "observed": billed_there }))]),
        regions(&["eastus2", "westus2"]),
    );
    assert_eq!(billed(&edited(document, |scenario| scenario.edit_region(0, None))), [2_000 + 4_500, 3_000]);
}

#[test]
fn read_shares_keep_step_with_the_regions() {
    let split = with(steady(8_000.0), json!({ "regions": { "writeShare": 0.25, "readShares": [1, 0] } }));
    let document =
        with(account(vec![container("autoscale", 10_000, split)]), regions(&["eastus2", "westus2"]));
    let level = |at, name| billed(&edited(document.clone(), |scenario| scenario.edit_region(at, name)))[0];
    assert_eq!(level(2, Some("japaneast")), 8_000 + 2 * 2_000);
    assert_eq!(level(1, None), 8_000);
    assert_eq!(level(0, None), 8_000);
}

fn office() -> Value {
    account(vec![container(
        "autoscale",
        10_000,
        with(shape("officeHours", 2_000.0, 9_000.0), json!({ "utcOffsetMinutes": 120 })),
    )])
}

#[test]
fn a_shape_turned_into_hourly_values_and_back_bills_the_same() {
    for shapes in [&[Shape::Hourly][..], &[Shape::Hourly, Shape::OfficeHours]] {
        let reshape = |scenario: &mut Scenario| {
            shapes.iter().for_each(|&shape| scenario.resources[0].pattern_mut().unwrap().reshape(shape))
        };
        assert_eq!(billed(&edited(office(), reshape)), billed(&calculator(office())));
    }
}

#[test]
fn a_stroke_redraws_only_the_hours_that_it_crosses() {
    let hour = |hour: i64| Time(Time::TYPED_WEEK.0 + hour * 3_600 + 60);
    let mut expected = billed(&calculator(office()));
    expected[1..4].copy_from_slice(&[3_000, 4_000, 5_000]);
    for stroke in [[(hour(1), 3_000.0), (hour(3), 5_020.0)], [(hour(3), 5_020.0), (hour(1), 3_000.0)]] {
        assert_eq!(billed(&edited(office(), |scenario| scenario.draw_load(0, stroke))), expected);
    }
    let endless = [(Time(i64::MIN), 3_000.0), (Time(i64::MAX), 3_000.0)];
    assert_eq!(billed(&edited(office(), |scenario| scenario.draw_load(0, endless))), [3_000; 168]);
}

#[test]
fn every_sample_is_counted() {
    let load = trace(60, json!([{ "rus": vec![100; 120] }]));
    let minutes = scenario(account(vec![container("manual", 400, load)]));
    assert_eq!(minutes.sample_count(), 120);
}

#[test]
fn names_and_own_prices_are_shared_only_when_asked_for() {
    let resource = with(
        container("manual", 1_000, hourly(&[1.0])),
        json!({ "name": "secret-1", "database": "secret-2" }),
    );
    let private = scenario(with(
        account(vec![resource]),
        json!({
            "account": { "name": "secret-3", "resourceGroup": "secret-4" },
            "prices": { "discount": 0.5, "regions": [{ "name": "eastus2", "manual": 0.004 }] },
        }),
    ));
    let monthly = |scenario: &Scenario| usd(ruscope::evaluate(scenario).unwrap().monthly.total);
    let public = private.disclosing(Disclosure::default());
    assert!(!json!(public).to_string().contains("secret"));
    assert_close(monthly(&public), 58.4);
    assert_close(monthly(&private.disclosing(Disclosure { names: false, prices: true })), 14.6);
    assert_eq!(private.disclosing(Disclosure { names: true, prices: true }), private);
}
