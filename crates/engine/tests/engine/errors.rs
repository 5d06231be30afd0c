//! What is refused, and how the refusal and other sentences read.

use ruscope::advice::AdviceOptions;
use ruscope::forecast::ForecastOptions;
use ruscope::reserve::ReservationOptions;
use ruscope::{Calculator, Error, Scenario, say};
use serde_json::{Value, from_value, json};

use crate::support::*;

fn valid() -> Value {
    container("autoscale", 10_000, hourly(&[1.0]))
}

#[track_caller]
fn refusal(document: Value) -> Error {
    Calculator::new(scenario(document)).err().expect("it was accepted")
}

#[test]
fn a_setting_between_steps_is_refused_with_its_neighbours() {
    let error = refusal(account(vec![valid(), container("autoscale", 4_500, Value::Null)]));
    let message = "resources[1].rus: found 4,500; an autoscale max must be a multiple of 1,000 from 1,000 to 40,000,000";
    assert_eq!((error.to_string().as_str(), error.nearest.clone()), (message, vec![4_000.0, 5_000.0]));
    assert_eq!(refusal(account(vec![container("manual", 300, Value::Null)])).nearest, [400.0]);
    assert_eq!(refusal(account(vec![container("manual", u64::MAX, Value::Null)])).nearest, [4e7]);
}

#[test]
fn a_bad_account_names_its_field() {
    let serverless = container("serverless", 0, Value::Null);
    for (more, field) in [
        (json!({ "resources": [] }), "resources"),
        (regions(&[]), "account.regions"),
        (regions(&["atlantis"]), "account.regions[0].name"),
        (regions(&["eastus2", "East US 2"]), "account.regions[1].name"),
        (with(regions(&["eastus2", "westus2"]), json!({ "resources": [serverless] })), "account.regions"),
        (json!({ "resources": [valid(), serverless] }), "resources[1].mode"),
        (json!({ "account": { "name": "a\nb" } }), "account.name"),
        (json!({ "account": { "backup": { "intervalHours": 0 } } }), "account.backup.intervalHours"),
        (json!({ "reservation": { "years": 2, "rus": 100 } }), "reservation[0].years"),
        (json!({ "reservation": [{ "years": 1, "rus": 150 }] }), "reservation[0].rus"),
        (json!({ "prices": { "currency": "EUR" } }), "prices.perUsd"),
        (json!({ "prices": { "discount": 15 } }), "prices.discount"),
        (
            json!({ "prices": { "regions": [{ "name": "eastus2", "manual": -1 }] } }),
            "prices.regions[0].manual",
        ),
        (json!({ "trafficGrowthPerMonth": 2 }), "trafficGrowthPerMonth"),
    ] {
        assert_eq!(refusal(with(account(vec![valid()]), more)).field, field);
    }
}

#[test]
fn a_bad_resource_names_its_field() {
    let series = |series: Value| json!({ "workload": { "series": series } });
    let (named, unnamed) = (|id: &str| json!({ "partition": id, "rus": [1] }), json!({ "rus": [1] }));
    for (more, field) in [
        (json!({ "rus": null }), "rus"),
        (json!({ "mode": "serverless" }), "rus"),
        (json!({ "storageGb": -1 }), "storageGb"),
        (json!({ "name": "x".repeat(513) }), "name"),
        (json!({ "existing": { "partitions": 0 } }), "existing.partitions"),
        (json!({ "existing": { "rus": 450 } }), "existing.rus"),
        (
            json!({ "existing": { "layout": [{ "id": "0", "share": 0.7 }, { "id": "1", "share": 0.7 }] } }),
            "existing.layout",
        ),
        (json!({ "workload": { "stepSeconds": 7 } }), "workload.stepSeconds"),
        (json!({ "workload": { "stepSeconds": 0 } }), "workload.stepSeconds"),
        (json!({ "workload": { "stepSeconds": 3_600 * 26_305 } }), "workload.stepSeconds"),
        (series(json!([{ "rus": [null] }])), "workload.series"),
        (series(json!([unnamed, unnamed])), "workload.series[1]"),
        (series(json!([unnamed, { "region": "eastus2", "rus": [1] }])), "workload.series[1]"),
        (series(json!([named("0"), unnamed])), "workload.series[1].partition"),
        (series(json!([{ "region": "westus2", "rus": [1] }])), "workload.series[0].region"),
        (on_partitions(1, series(json!([named("0"), named("1")]))), "existing.partitions"),
    ] {
        assert_eq!(refusal(account(vec![with(valid(), more)])).field, format!("resources[0].{field}"));
    }
}

#[test]
fn a_bad_pattern_names_its_field() {
    for (more, field) in [
        (json!({ "baseRus": 10 }), "baseRus"),
        (json!({ "shape": "hourly" }), "hourlyRus"),
        (json!({ "utcOffsetMinutes": 10 }), "utcOffsetMinutes"),
        (json!({ "hot": { "share": 40 } }), "hot.share"),
        (json!({ "regions": { "writeShare": 0, "readShares": [1, 1] } }), "regions.readShares"),
        (json!({ "operations": { "itemKb": 2_049 } }), "operations.itemKb"),
        (json!({ "operations": { "reads": { "perSecond": -1 } } }), "operations.reads.perSecond"),
    ] {
        let resource = container("manual", 400, with(shape("spiky", 1.0, 5.0), more));
        assert_eq!(refusal(account(vec![resource])).field, format!("resources[0].workload.{field}"));
    }
}

#[test]
fn a_document_that_is_not_a_scenario_does_not_parse() {
    for (document, words) in [
        (with(account(vec![valid()]), json!({ "version": 2 })), "reads version 1"),
        (account(vec![with(valid(), json!({ "storageGB": 1 }))]), "storageGB"),
        (account(vec![with(valid(), json!({ "workload": { "peakRus": 1 } }))]), "unknown field `peakRus`"),
        (
            account(vec![with(valid(), json!({ "workload": { "start": "2026-06-01T00:00:00" } }))]),
            "with its zone",
        ),
        (account(vec![container("manual", 400, hourly(&[-1.0]))]), "from 0 to 40,000,000"),
        (account(vec![container("manual", 400, trace(60, json!([{ "rus": "g" }])))]), "damaged"),
    ] {
        assert_says(from_value::<Scenario>(document).unwrap_err().to_string(), words);
    }
}

#[test]
fn a_bad_option_names_its_field() {
    let calculator = alone(valid());
    let errors = [
        calculator.advise(AdviceOptions { headroom: f64::NAN, ..BARE }).err(),
        calculator.compare(AdviceOptions { refusal_budget: 5.0, ..BARE }).err(),
        calculator.size_reservation(ReservationOptions { years: 2, ..ReservationOptions::default() }).err(),
        calculator.forecast(ForecastOptions { months: 122, hold_settings: false }).err(),
        calculator.limits(1).err(),
        calculator.explain_hour(0, 1).err(),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap().field.clone()),
        ["headroom", "refusalBudget", "years", "months", "resource", "hour"]
    );
}

#[test]
fn a_setting_below_the_minimum_is_priced_with_a_warning() {
    let report = alone(with(valid(), json!({ "existing": { "highestEverRus": 150_000 } }))).evaluate();
    assert_eq!(report.meter_units, 15.0);
    assert_says(report.notes, "the minimum is 15,000");
}

#[test]
fn a_noun_agrees_with_the_number_before_it() {
    let counted = |count: f64| say!("{} full hour(s) of {} unit(s)", count, 2u32).to_string();
    assert_eq!(counted(1.0), "1 full hour of 2 units");
    assert_eq!(counted(-1.0), "-1 full hour of 2 units");
    assert_eq!(counted(0.0), "0 full hours of 2 units");
    assert_eq!(counted(1.5), "1.5 full hours of 2 units");
    assert_eq!(say!("{} has {} item(s)", "list(s) {}", 1u32).to_string(), "list(s) {} has 1 item");
}

#[test]
fn a_small_share_is_not_written_as_none() {
    assert_eq!(say!("{}", ruscope::Value::Share(0.0002)).to_string(), "0.02%");
}
