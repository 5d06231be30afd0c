//! When containers, regions and partitions began and ended.

use ruscope::scenario::Region;
use serde_json::json;

use crate::{existing, files::*, import, loads, shop::*, usual};

const CARTS: &str = "databasename=db,collectionname=carts";

fn levels(series: &[Series]) -> File {
    hourly("ProvisionedThroughput", "maximum", series)
}

#[test]
fn a_day_of_leading_zeros_is_padding_unless_the_container_existed() {
    let padded = |hours| normalized(&[(ORDERS, &runs(&[(hours, 0.0), (2, 50.0)]))]);
    let new = import(&[padded(24)], usual(json!({})));
    assert_eq!((existing(&new).from, loads(&new)), (Some(at_hour(24)), vec![vec![5_000.0; 2]]));
    for files in [vec![padded(23)], vec![padded(24), levels(&[(ORDERS, &[1_000.0; 26])])]] {
        let idle = import(&files, usual(json!({})));
        assert_eq!((existing(&idle).from, loads(&idle)[0][0]), (None, 0.0));
    }
}

#[test]
fn a_new_container_keeps_the_idle_hours_after_its_creation() {
    let files =
        [normalized(&[(ORDERS, &[0.0, 0.0, 0.0, 50.0])]), levels(&[(ORDERS, &[GAP, GAP, 1_000.0, 5_000.0])])];
    let imported = import(&files, usual(json!({})));
    assert_eq!((existing(&imported).from, loads(&imported)), (Some(at_hour(2)), vec![vec![0.0, 5_000.0]]));
}

#[test]
fn a_container_made_again_starts_at_its_new_life() {
    let files = [
        normalized(&[(ORDERS, &runs(&[(10, 90.0), (30, 0.0), (8, 50.0)]))]),
        levels(&[(ORDERS, &runs(&[(10, 5_000.0), (30, GAP), (8, 1_000.0)])), (CARTS, &[400.0; 48])]),
    ];
    let imported = import(&files, json!({ "region": "eastus2", "mode": "manual" }));
    assert_eq!((existing(&imported).from, loads(&imported)), (Some(at_hour(40)), vec![vec![500.0; 8]]));
    let [earlier] = &imported.scenario.deleted[..] else { panic!() };
    assert_eq!(
        (earlier.setting().rus.0, earlier.existing.as_ref().unwrap().until),
        (5_000, Some(at_hour(10)))
    );
}

#[test]
fn a_hole_in_every_metric_is_not_a_deletion() {
    let with_hole = |value| runs(&[(10, value), (30, GAP), (8, value)]);
    let files = [normalized(&[(ORDERS, &with_hole(50.0))]), levels(&[(ORDERS, &with_hole(1_000.0))])];
    let imported = import(&files, json!({ "region": "eastus2", "mode": "manual" }));
    assert!(imported.scenario.deleted.is_empty() && loads(&imported)[0].len() == 48);
}

#[test]
fn regions_that_came_and_went_keep_their_own_hours() {
    let japan = format!("{ORDERS},region=Japan East");
    let files = [
        account(&["East US 2", "West US 2"], json!({})),
        normalized(&[(EAST, &[50.0; 3]), (WEST, &[0.0, 0.0, 20.0]), (&japan, &[10.0, 0.0, 0.0])]),
        levels(&[(EAST, &[1_000.0; 3]), (WEST, &[GAP, GAP, 1_000.0]), (&japan, &[1_000.0, GAP, GAP])]),
    ];
    let imported = import(&files, json!({ "mode": "manual" }));
    let account = &imported.scenario.account;
    assert_eq!(account.regions[1].from, Some(at_hour(2)));
    assert_eq!(account.former_regions, [Region { until: Some(at_hour(1)), ..Region::named("japaneast") }]);
    assert_eq!(loads(&imported), [[500.0; 3], [100.0, -1.0, -1.0], [-1.0, -1.0, 200.0]]);
}

#[test]
fn a_split_is_found_through_zero_padding_with_or_without_the_count() {
    let ids = [0, 1, 2, 3].map(|id| format!("{ORDERS},partitionkeyrangeid={id}"));
    let (parent, child) = (runs(&[(4, 50.0), (4, 0.0)]), runs(&[(4, 0.0), (4, 30.0)]));
    let load = normalized(&[(&ids[0], &[50.0; 8]), (&ids[1], &parent), (&ids[2], &child), (&ids[3], &child)]);
    let count = hourly("PhysicalPartitionCount", "maximum", &[(ORDERS, &runs(&[(4, 2.0), (4, 3.0)]))]);
    for files in [vec![load.clone()], vec![load, count]] {
        let imported = import(&files, usual(json!({ "rus": 12_000 })));
        // Budgets are 6,000 and then 4,000.
        assert_eq!(loads(&imported)[0], runs(&[(4, 3_000.0), (4, 2_000.0)]));
        assert_eq!(loads(&imported)[2], runs(&[(4, -1.0), (4, 1_200.0)]));
        let (layout, cut) = (&existing(&imported).layout, Some(at_hour(4)));
        let lives: Vec<_> = layout.iter().map(|it| (&it.id[..], it.share, it.from, it.until)).collect();
        assert_eq!(
            lives,
            [("1", Some(0.5), None, cut), ("2", Some(0.25), cut, None), ("3", Some(0.25), cut, None)]
        );
        assert_eq!(existing(&imported).partitions, Some(3));
    }
}

#[test]
fn a_percentage_is_of_the_partition_count_at_the_time_even_if_the_split_has_no_series() {
    let files = [
        normalized(&[(&format!("{ORDERS},partitionkeyrangeid=0"), &[50.0; 2])]),
        hourly("PhysicalPartitionCount", "maximum", &[(ORDERS, &[2.0, 4.0])]),
    ];
    let imported = import(&files, usual(json!({})));
    assert_eq!((loads(&imported), existing(&imported).partitions), (vec![vec![2_500.0, 1_250.0]], Some(4)));
}

#[test]
fn dynamic_scaling_begins_with_autoscaled_ru() {
    let files = [
        normalized(&[(ORDERS, &[50.0; 3])]),
        hourly("AutoscaledRU", "maximum", &[(ORDERS, &[GAP, GAP, 5_000.0])]),
    ];
    let imported = import(&files, json!({ "region": "eastus2", "rus": 10_000 }));
    let existing = existing(&imported);
    assert_eq!((existing.dynamic_scaling, existing.dynamic_scaling_from), (Some(true), Some(at_hour(2))));
}

#[test]
fn two_spellings_are_two_containers_only_where_one_list_has_both() {
    let upper = "databasename=db,collectionname=Orders";
    let setting = |name: &str| throughput(&format!("db/containers/{name}"), json!({ "throughput": 400 }));
    let cases = [
        (vec![normalized(&[(ORDERS, &[1.0]), (upper, &[2.0])])], vec!["orders", "Orders"]),
        (vec![setting("orders"), setting("Orders")], vec!["Orders", "orders"]),
        (vec![normalized(&[(ORDERS, &[1.0])]), setting("Orders")], vec!["Orders"]),
    ];
    for (files, expected) in cases {
        let resources = import(&files, usual(json!({}))).scenario.resources;
        assert_eq!(Vec::from_iter(resources.iter().map(|it| &it.name[..])), expected);
    }
}

#[test]
fn fewer_partitions_after_a_hole_are_another_container() {
    for padding in [GAP, 0.0] {
        let lives = |first, between, second| runs(&[(48, first), (60, between), (48, second)]);
        let ids: Vec<_> = (0..8).map(|id| format!("{ORDERS},partitionkeyrangeid={id}")).collect();
        let (kept, gone) = (lives(75.0, padding, 50.0), lives(75.0, padding, padding));
        let series: Vec<_> = ids
            .iter()
            .enumerate()
            .map(|(id, name)| (&name[..], if id == 0 { &kept[..] } else { &gone }))
            .collect();
        let files = [
            account(&["East US 2"], json!({})),
            normalized(&series),
            levels(&[(ORDERS, &lives(40_000.0, GAP, 2_000.0))]),
            hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &lives(GAP, GAP, 4_000.0))]),
            hourly("PhysicalPartitionCount", "maximum", &[(ORDERS, &lives(8.0, GAP, 1.0))]),
        ];
        let imported = import(&files, json!({}));
        assert_eq!((existing(&imported).from, existing(&imported).partitions), (Some(at_hour(108)), Some(1)));
        assert_eq!(loads(&imported), [[2_000.0; 48]]);
        let [earlier] = &imported.scenario.deleted[..] else { panic!() };
        let was = earlier.existing.as_ref().unwrap();
        assert_eq!(
            (earlier.setting().rus.0, was.partitions, was.until),
            (40_000, Some(8), Some(at_hour(48)))
        );
    }
}
