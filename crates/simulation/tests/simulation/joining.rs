//! How files arrive makes no difference.

use fastrand::Rng;
use ruscope::Scenario;
use ruscope_simulation::{Case, File, Kind, export};
use serde_json::Value;

use crate::product::{Json, import};
use crate::runner::{Checked, fault, for_each_seed};

#[test]
fn seeded_files_in_any_order_or_added_in_turn_equal_those_dropped_together() {
    for_each_seed(80, |_| true, check);
}

fn check(case: &Case, seed: u64) -> Checked {
    let mut rng = Rng::with_seed(!seed);
    let mut files = export(&case.account, &case.flaws);
    let together = facts(&import(&files, None)?);
    rng.shuffle(&mut files);
    let batch = rng.usize(2..=files.len().div_ceil(2).max(2));
    let expect_same = |kind, scenario: Scenario| match difference(&together, &facts(&scenario)) {
        Some(difference) => {
            let names: Vec<_> = files.iter().map(|file| &file.name).collect();
            Err(fault(kind, format!("{difference}, from {names:?}, {batch} at a time")))
        }
        None => Ok(()),
    };
    expect_same("the order of files matters", import(&files, None)?)?;
    expect_same("adding in turn differs", in_turn(&files, batch, Ok)?)?;
    expect_same("adding to a saved scenario differs", in_turn(&files, batch, through_json)?)
}

/// Until the account and its settings have all come, the import may ask or refuse. Those files then wait
/// for the next batch, as they would in the dialog.
fn in_turn(files: &[File], batch: usize, keep: fn(Scenario) -> Checked<Scenario>) -> Checked<Scenario> {
    let gives_settings = |file: &File| {
        matches!(file.kind, Kind::Account | Kind::Throughput | Kind::Provisioned | Kind::AutoscaleMax)
    };
    let (mut base, mut taken) = (None, 0);
    // The last batch takes the remainder too, so that an empty file never comes alone.
    for end in (batch..=files.len().saturating_sub(batch)).step_by(batch) {
        match import(&files[taken..end], base.as_ref()) {
            Ok(scenario) => (base, taken) = (Some(keep(scenario)?), end),
            Err(_) if files[end..].iter().any(gives_settings) => {}
            Err(fault) => return Err(fault),
        }
    }
    import(&files[taken..], base.as_ref())
}

fn through_json(scenario: Scenario) -> Checked<Scenario> {
    let text = serde_json::to_string(&scenario).expect("a scenario is JSON");
    serde_json::from_str(&text).map_err(|error| fault("a saved scenario does not open", error))
}

/// Everything but the list of files, which is in the order added.
fn facts(scenario: &Scenario) -> Value {
    Json::of(&Scenario { imports: None, ..scenario.clone() }).0
}

/// The path to the first difference, and both values there.
fn difference(expected: &Value, found: &Value) -> Option<String> {
    let within = |key: String, a: Option<&Value>, b: Option<&Value>| {
        difference(a.unwrap_or(&Value::Null), b.unwrap_or(&Value::Null)).map(|rest| format!("/{key}{rest}"))
    };
    match (expected, found) {
        _ if expected == found => None,
        // Reading a number back from text can change its last bit.
        (Value::Number(a), Value::Number(b)) if is_near(a.as_f64(), b.as_f64()) => None,
        (Value::Object(a), Value::Object(b)) => {
            a.keys().chain(b.keys()).find_map(|key| within(key.clone(), a.get(key), b.get(key)))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).find_map(|at| within(at.to_string(), a.get(at), b.get(at)))
        }
        (Value::Array(a), Value::Array(b)) => Some(format!(" has {} items, not {}", b.len(), a.len())),
        _ => Some(format!(" is {:.80}, not {:.80}", found.to_string(), expected.to_string())),
    }
}

fn is_near(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).is_some_and(|(a, b)| (a - b).abs() <= 1e-12 * a.abs())
}
