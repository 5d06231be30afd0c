//! What the user changed in a scenario, through the adding of more files.

use ruscope::{Mode, Rus, Scenario, Setting, scenario::Workload};
use ruscope_import::Imported;
use serde_json::{Value, json};

use crate::{
    add,
    adding::{autoscale, peaks, totals, whole_export},
    files::*,
    import, loads, notes,
    shop::*,
    through_json, update, usual,
};

fn from_json<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn steady() -> Option<Workload> {
    from_json(json!({ "kind": "pattern", "shape": "steady", "peakRus": 900 }))
}

fn usage(metric: &str, gb: f64) -> File {
    hourly(metric, "maximum", &[(ORDERS, &[gb * GB; 2])])
}

fn names(imported: &Imported) -> Vec<&str> {
    imported.scenario.resources.iter().map(|resource| &resource.name[..]).collect()
}

#[test]
fn edits_outlast_files_that_say_nothing_new_of_them() {
    let export = whole_export();
    let mut edited = import(&export, json!({})).scenario;
    edited.prices.discount = 0.2;
    edited.prices.regions[0].storage = Some(0.3);
    edited.reservation = from_json(json!([{ "years": 1, "rus": 5_000 }]));
    (edited.traffic_growth_per_month, edited.account.dynamic_scaling) = (0.02, true);
    edited.account.regions[0].zone_redundant = true;
    edited.resources[0].try_setting(Setting { mode: Mode::Manual, rus: Rus(6_000) });
    (edited.resources[0].name, edited.resources[0].storage_gb) = ("Orders, renamed".into(), 95.0);
    edited.resources.push(from_json(json!({ "name": "planned", "mode": "manual", "rus": 400 })));
    let mut scenario = edited.clone();
    for file in export {
        let added = update(&[file], json!({}), Some(&through_json(&scenario)));
        assert!(!notes(&added, "replace"));
        scenario = added.scenario;
        assert_eq!(Scenario { imports: edited.imports.clone(), ..scenario.clone() }, edited);
    }
    assert_eq!(scenario.resources[0].existing.as_ref().unwrap().dynamic_scaling, Some(false));
}

#[test]
fn a_new_value_in_the_files_replaces_an_edit_with_a_note() {
    let mut base = peaks();
    base.scenario.resources[0].try_setting(Setting { mode: Mode::Manual, rus: Rus(6_000) });
    base.scenario.resources[0].storage_gb = 100.0;
    let changed = add(&base, autoscale(8_000, 1));
    let resource = &changed.scenario.resources[0];
    assert_eq!(
        (resource.mode, resource.rus, resource.storage_gb),
        (Mode::Autoscale, Some(Rus(8_000)), 100.0)
    );
    assert!(notes(&changed, "orders: the files replace what was entered for setting."));

    let index = add(&base, usage("IndexUsage", 9.0));
    assert_eq!(index.scenario.resources[0].storage_gb, 100.0);
    let both = add(&index, usage("DataUsage", 80.0));
    assert!(both.scenario.resources[0].storage_gb == 89.0 && notes(&both, "entered for storage GB."));
}

#[test]
fn a_removed_resource_stays_removed() {
    let two = normalized(&[(ORDERS, &[50.0]), ("databasename=db,collectionname=carts", &[10.0])]);
    let mut base = import(&[two], usual(json!({})));
    assert_eq!(base.scenario.resources.remove(0).name, "orders");
    assert_eq!(names(&add(&add(&base, totals()), autoscale(10_000, 1))), ["carts"]);
}

#[test]
fn a_typed_workload_stays_until_new_load_arrives() {
    let mut base = peaks();
    base.scenario.resources[0].workload = steady();
    let stored = add(&base, usage("DataUsage", 1.0));
    assert_eq!(stored.scenario.resources[0].workload, steady());
    let measured = add(&stored, from_hour(2, "NormalizedRUConsumption", &[(ORDERS, &[10.0])]));
    assert!(loads(&measured) == [[5_000.0, 2_000.0, 1_000.0]] && notes(&measured, "entered for workload"));
}

#[test]
fn region_edits_are_made_again_on_the_new_data() {
    let load = |hour| from_hour(hour, "NormalizedRUConsumption", &[(EAST, &[50.0]), (WEST, &[10.0])]);
    let base = import(&[account(&["East US 2", "West US 2"], json!({})), load(0)], usual(json!({})));
    for (at, name) in [(1, None), (1, Some("japaneast")), (2, Some("japaneast"))] {
        let (mut edited, mut expected) = (base.scenario.clone(), add(&base, load(1)).scenario);
        edited.edit_region(at, name);
        expected.edit_region(at, name);
        assert_eq!(update(&[load(1)], json!({}), Some(&edited)).scenario, expected);
    }
}

#[test]
fn trying_serverless_ends_when_the_account_gains_a_region() {
    let mut base = peaks();
    base.scenario.resources[0].try_setting(Setting { mode: Mode::Serverless, rus: Rus(0) });
    base.scenario.resources[0].ttl_rus = 7.0;
    assert_eq!(add(&base, totals()).scenario.resources[0].mode, Mode::Serverless);
    let wider = add(&base, account(&["East US 2", "West US 2"], json!({})));
    let resource = &wider.scenario.resources[0];
    assert!(resource.mode == Mode::Autoscale && resource.ttl_rus == 7.0 && notes(&wider, "being tried"));
}

#[test]
fn imported_prices_have_no_date_and_keep_the_discount() {
    let mut base = peaks();
    base.scenario.prices =
        from_json(json!({ "discount": 0.25, "regions": [{ "name": "eastus2", "storage": 0.3 }] }));
    for (currency, storage) in [("USD", Some(0.3)), ("EUR", None)] {
        let listed = add(&base, prices(currency, &[("eastus2", "RUs", "100 RU/s", 0.01)])).scenario.prices;
        assert_eq!((listed.discount, listed.date), (0.25, None));
        assert_eq!((listed.regions[0].manual, listed.regions[0].storage), (Some(0.01), storage));
    }
}

#[test]
fn a_typed_scenario_keeps_its_account_and_joins_resources_by_name() {
    let base = from_json(json!({
        "version": 1, "account": { "regions": [{ "name": "westus2" }], "freeTier": true },
        "resources": [
            { "name": "planned", "mode": "manual", "rus": 400 },
            { "name": "orders", "mode": "manual", "rus": 400, "storageGb": 12, "workload": steady() },
        ],
    }));
    let added = update(&[normalized(&[(ORDERS, &[50.0])]), autoscale(4_000, 1)], json!({}), Some(&base));
    let added = add(&added, totals());
    let (account, orders) = (&added.scenario.account, &added.scenario.resources[1]);
    assert_eq!(
        (names(&added), &account.regions[0].name[..], account.free_tier),
        (vec!["planned", "orders"], "westus2", true)
    );
    assert_eq!((orders.rus, orders.storage_gb, orders.trace().is_some()), (Some(Rus(4_000)), 12.0, true));
}

#[test]
fn read_shares_stay_with_their_regions() {
    let split = json!({ "writeShare": 0, "readShares": [3, 1] });
    let base = from_json(json!({
        "version": 1, "account": { "regions": [{ "name": "eastus2" }, { "name": "westus2" }] },
        "resources": [{
            "mode": "manual", "rus": 1_000,
            "workload": { "kind": "pattern", "shape": "steady", "peakRus": 900, "regions": split },
        }],
    }));
    let file = account(&["West US 2", "Japan East", "East US 2"], json!({}));
    let scenario = update(&[file], json!({}), Some(&base)).scenario;
    assert_eq!(
        scenario.resources[0].pattern().unwrap().regions.as_ref().unwrap().read_shares,
        [1.0, 0.0, 3.0]
    );
}

#[test]
fn the_idle_container_of_an_account_file_gives_way_unless_it_was_edited() {
    let mut base = import(&[account(&["East US 2"], json!({}))], json!({}));
    assert_eq!(names(&add(&base, autoscale(4_000, 1))), ["orders"]);
    base.scenario.resources[0].workload = steady();
    let added = add(&base, autoscale(4_000, 1));
    assert_eq!(names(&added), ["new container", "orders"]);
}

#[test]
fn edits_that_go_with_a_removed_file_are_named() {
    let carts = normalized(&[("databasename=db,collectionname=carts", &[10.0])]);
    let mut base = import(&[normalized(&[(ORDERS, &[50.0])]), carts], usual(json!({}))).scenario;
    let is_named = |base: &ruscope::Scenario| match crate::adding::remove(base, &[1]).unwrap() {
        ruscope_import::Outcome::Done(imported) => notes(&imported, "carts: no file shows it any more"),
        asked => panic!("{asked:?}"),
    };
    assert!(!is_named(&base));
    base.resources.iter_mut().for_each(|resource| resource.ttl_rus = 50.0);
    assert!(is_named(&base));
}
