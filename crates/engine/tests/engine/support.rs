//! Short ways to write a scenario and to compare an answer.

use ruscope::advice::{AdviceOptions, Comparison, Diagnosis, Window};
use ruscope::{Calculator, Money, Scenario};
use serde_json::{Value, from_value, json};

pub const START: &str = "2026-06-01T00:00:00Z";

pub const WEEK: usize = 168;

/// No headroom, no failover and no refusals.
pub const BARE: AdviceOptions = AdviceOptions { refusal_budget: 0.0, headroom: 0.0, failover: false };

/// `base` with the keys of `more` laid over it, object by object.
pub fn with(mut base: Value, more: Value) -> Value {
    let (Value::Object(keys), true) = (&more, base.is_object()) else { return more };
    for (key, value) in keys {
        base[key] = with(base[key].take(), value.clone());
    }
    base
}

/// An account in East US 2 with these resources.
pub fn account(resources: Vec<Value>) -> Value {
    json!({ "version": 1, "account": { "regions": [{ "name": "eastus2" }] }, "resources": resources })
}

pub fn regions(names: &[&str]) -> Value {
    json!({ "account": { "regions": names.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>() } })
}

pub fn container(mode: &str, rus: u64, workload: Value) -> Value {
    json!({ "name": "orders", "mode": mode, "rus": (mode != "serverless").then_some(rus), "workload": workload })
}

pub fn hourly(peaks: &[f64]) -> Value {
    trace(3_600, json!([{ "rus": peaks }]))
}

pub fn trace(step_seconds: u32, series: Value) -> Value {
    json!({ "kind": "trace", "start": START, "stepSeconds": step_seconds, "series": series })
}

/// One hour with these loads on partitions 0, 1 and so on.
pub fn partitions(loads: &[f64]) -> Value {
    let series = |(id, load): (usize, &f64)| json!({ "partition": id.to_string(), "rus": [load] });
    trace(3_600, loads.iter().enumerate().map(series).collect())
}

/// The resource, already in Azure on this many partitions.
pub fn on_partitions(count: u32, resource: Value) -> Value {
    with(resource, json!({ "existing": { "partitions": count } }))
}

pub fn observed(metric: &str, values: Value) -> Value {
    json!({ "metric": metric, "start": START, "stepSeconds": 3_600, "values": values })
}

/// Hourly peaks as an export gives them, a week of each of these loads on partitions 0, 1 and so on.
pub fn exported_week(loads: &[f64]) -> Value {
    let series = |(id, &load): (usize, &f64)| json!({ "partition": id.to_string(), "rus": vec![load; WEEK] });
    let series = loads.iter().enumerate().map(series).collect();
    with(trace(3_600, series), json!({ "measure": "peak", "exported": true }))
}

pub fn compared(calculator: &Calculator) -> Comparison {
    calculator.compare(AdviceOptions::default()).unwrap()
}

pub fn steady(rus: f64) -> Value {
    shape("steady", 0.0, rus)
}

pub fn shape(name: &str, base: f64, peak: f64) -> Value {
    json!({ "kind": "pattern", "shape": name, "baseRus": base, "peakRus": peak })
}

pub fn scenario(document: Value) -> Scenario {
    from_value(document).unwrap()
}

#[track_caller]
pub fn calculator(document: Value) -> Calculator {
    Calculator::new(scenario(document)).unwrap()
}

#[track_caller]
pub fn alone(resource: Value) -> Calculator {
    calculator(account(vec![resource]))
}

#[track_caller]
pub fn diagnosis(calculator: &Calculator) -> Diagnosis {
    calculator.diagnose(0, Window::default(), BARE).unwrap()
}

/// The first resource's billed levels.
#[track_caller]
pub fn billed(calculator: &Calculator) -> Vec<u32> {
    calculator.evaluate().resources[0].billed_rus.as_deref().unwrap().clone()
}

/// Some sentence in the answer has these words.
#[track_caller]
pub fn assert_says(answer: impl serde::Serialize, words: &str) {
    let text = json!(answer).to_string();
    assert!(text.contains(words), "\"{words}\" is not in {text}");
}

/// The answer has a sentence with this id.
#[track_caller]
pub fn assert_has(answer: impl serde::Serialize, id: &str) {
    assert_says(answer, &format!("\"id\":\"{id}\""));
}

#[track_caller]
pub fn usd(money: impl Into<Option<Money>>) -> f64 {
    money.into().unwrap().to_f64()
}

pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * b.abs().max(1.0)
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!(is_close(actual, expected), "expected {expected}, found {actual}");
}

#[track_caller]
pub fn assert_matches(actual: impl serde::Serialize, expected: Value) {
    assert_eq!(differences("", &expected, &json!(actual)), [""; 0]);
}

/// Every key of `expected` must match, numbers within a millionth.
pub fn differences(path: &str, expected: &Value, actual: &Value) -> Vec<String> {
    match (expected, actual) {
        (Value::Object(keys), _) => keys
            .iter()
            .flat_map(|(key, value)| match actual.get(key) {
                Some(found) => differences(&format!("{path}.{key}"), value, found),
                None => vec![format!("{path}.{key}: expected {value}, found no such key in {actual}")],
            })
            .collect(),
        (Value::Array(wanted), Value::Array(found)) if wanted.len() == found.len() => wanted
            .iter()
            .zip(found)
            .enumerate()
            .flat_map(|(at, (a, b))| differences(&format!("{path}[{at}]"), a, b))
            .collect(),
        _ => match expected.as_f64().zip(actual.as_f64()) {
            Some((expected, actual)) if is_close(actual, expected) => Vec::new(),
            None if expected == actual => Vec::new(),
            _ => vec![format!("{path}: expected {expected}, found {actual}")],
        },
    }
}
