//! Scenarios saved by earlier releases, which must take more files for ever. Never write these fixtures again.

use ruscope::{Mode, Rus, Scenario, scenario::Metric};
use ruscope_import::Outcome;
use serde_json::{Value, json};

use crate::{adding::remove, existing, files::*, import, loads, notes, shop::*, update, usual, values};

/// The synthetic `whole_export`, with a discount and a tried setting.
const WITH_FACTS: &str = include_str!("../fixtures/ruscope/facts-version-1.json");

fn third_hour() -> [File; 1] {
    [from_hour(2, "NormalizedRUConsumption", &[(&format!("{EAST},partitionkeyrangeid=0"), &[30.0])])]
}

#[test]
fn stored_facts_open() {
    let base: Scenario = serde_json::from_str(WITH_FACTS).unwrap();
    let added = update(&third_hour(), json!({}), Some(&base));
    assert_eq!(loads(&added)[..2], [[2_500.0, 5_000.0, 1_500.0], [500.0, 1_000.0, -1.0]]);
    let (resource, prices) = (&added.scenario.resources[0], &added.scenario.prices);
    assert_eq!((resource.mode, resource.rus, resource.storage_gb), (Mode::Manual, Some(Rus(6_000)), 89.0));
    assert_eq!((existing(&added).rus, existing(&added).partitions), (Some(Rus(10_000)), Some(2)));
    assert_eq!((prices.discount, prices.per_usd, added.scenario.account.regions.len()), (0.2, Some(0.9), 2));
    let throttled = resource.observed.iter().find(|series| series.metric == Metric::HundredThrottled);
    assert_eq!(values(&throttled.unwrap().values), [0.0, 1.0]);
}

#[test]
fn damaged_facts_are_refused_and_can_be_removed() {
    for (key, damage) in [("facts", json!("{")), ("columns", json!([])), ("columns", json!(["!", "A"]))] {
        let mut base: Value = serde_json::from_str(WITH_FACTS).unwrap();
        base["imports"]["files"][2][key] = damage;
        let base = serde_json::from_value(base).unwrap();
        assert!(
            crate::attempt(&third_hour(), json!({}), Some(&base)).unwrap_err().message.contains("damaged")
        );
        assert!(matches!(remove(&base, &[2]), Ok(Outcome::Done(_))));
    }
}

#[test]
fn values_are_kept_to_nine_digits() {
    let imported = import(
        &[b"time,RU/s\n2026-06-01T00:00Z,0.014\n2026-06-01T01:00Z,9876543.21\n".into()],
        usual(json!({})),
    );
    assert_eq!(loads(&imported), [[0.01, 9_876_543.21]]);
    let bytes = hourly("DataUsage", "maximum", &[(ORDERS, &[123_456.789 * GB])]);
    assert_eq!(import(&[bytes], usual(json!({}))).scenario.resources[0].storage_gb, 123_456.789);
}

#[test]
fn a_scenario_without_facts_becomes_one_more_file() {
    let start = time(0);
    let observed = |metric, values: Value| json!({ "metric": metric, "start": start, "stepSeconds": 3_600, "values": values });
    let base: Scenario = serde_json::from_value(json!({
        "version": 1, "account": { "regions": [{ "name": "East US 2" }], "dynamicScaling": false },
        "resources": [{
            "name": "orders", "database": "db", "mode": "manual", "rus": 6_000, "storageGb": 12,
            "existing": { "mode": "autoscale", "rus": 10_000, "partitions": 2, "highestEverRus": 20_000 },
            "workload": {
                "kind": "trace", "start": start, "stepSeconds": 3_600, "measure": "peak",
                "series": [
                    { "region": "eastus2", "partition": "0", "rus": [2_500, 5_000], "clippedHours": [1] },
                    { "region": "eastus2", "partition": "1", "rus": [500, 1_000] },
                ],
            },
            "observed": [observed("hundredRequests", json!([9, 10])), observed("hundredThrottled", json!([0, 1]))],
        }],
    }))
    .unwrap();
    let added = update(&third_hour(), json!({}), Some(&base));
    assert_eq!(loads(&added), [[2_500.0, 5_000.0, 1_500.0], [500.0, 1_000.0, -1.0]]);
    let (resource, before) = (&added.scenario.resources[0], &base.resources[0]);
    assert_eq!(resource.trace().unwrap().series[0].clipped_hours, [1]);
    assert_eq!((resource.setting(), resource.live_setting()), (before.setting(), before.live_setting()));
    assert_eq!((resource.storage_gb, &resource.observed), (12.0, &before.observed));
    assert_eq!(existing(&added).highest_ever_rus, Some(Rus(20_000)));
    assert!(!added.scenario.account.dynamic_scaling && !notes(&added, "replace"));
    let listed = added.scenario.imports.as_ref().unwrap().files.iter().map(|file| &file.name[..]);
    assert_eq!(Vec::from_iter(listed), ["Earlier scenario", "file0"]);
}

#[test]
fn a_changed_digit_in_what_is_kept_is_refused_or_gives_a_valid_scenario() {
    let (base, mut imported) = (serde_json::from_str::<Value>(WITH_FACTS).unwrap(), 0);
    for seed in 0..1_000 {
        let (mut random, mut base) = (fastrand::Rng::with_seed(seed), base.clone());
        let file = format!("/imports/files/{}/facts", random.usize(..13));
        let text = base.pointer_mut(if seed % 5 == 0 { "/imports/record" } else { &file }).unwrap();
        let mut bytes = text.as_str().unwrap().as_bytes().to_vec();
        let digits: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        bytes[random.choice(digits).unwrap()] = random.u8(b'0'..=b'9');
        *text = String::from_utf8(bytes).unwrap().into();
        let base = serde_json::from_value(base).unwrap();
        if let Ok(Outcome::Done(done)) = crate::attempt(&third_hour(), json!({}), Some(&base)) {
            ruscope::evaluate(&done.scenario).unwrap();
            imported += 1;
        }
    }
    assert!((1..1_000).contains(&imported), "{imported}");
}

#[test]
fn a_schedule_is_found_in_the_levels_of_a_scenario_without_facts() {
    let levels = runs(&[(8, 1_000.0), (10, 10_000.0), (6, 1_000.0)]).repeat(10);
    let base = serde_json::from_value(json!({
        "version": 1, "account": { "regions": [{ "name": "eastus2" }] },
        "resources": [{
            "name": "orders", "mode": "manual", "rus": 1_000,
            "observed": [{ "metric": "billedRus", "start": time(0), "stepSeconds": 3_600, "values": levels }],
        }],
    }));
    let added = update(&third_hour(), json!({}), Some(&base.unwrap()));
    let resource = &added.scenario.resources[0];
    assert!(resource.rus == Some(Rus(10_000)) && resource.schedule.is_some() && !resource.is_being_tried());
}
