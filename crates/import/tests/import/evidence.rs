//! How the scenario marks data that is coarse, partial or only a bound.

use ruscope::{
    Mode, Rus,
    scenario::{Bound, Metric, Period},
};
use ruscope_import::Imported;
use serde_json::json;

use crate::{adding::autoscale, asked, existing, files::*, import, loads, notes, shop::*, usual, values};

fn daily(name: &str, aggregation: &str, series: &[Series]) -> File {
    file(&response(name, aggregation, 0, 1_440, series))
}

fn at_most(imported: &Imported) -> Vec<(i64, i64)> {
    let hours = |it: &Period| ((it.from.0 - START) / 3_600, (it.until.0 - START) / 3_600);
    imported.scenario.resources[0].trace().unwrap().at_most.iter().map(hours).collect()
}

fn observed(imported: &Imported, metric: Metric) -> Vec<(u32, Option<Bound>, Vec<f64>)> {
    let all = imported.scenario.resources[0].observed.iter().filter(|series| series.metric == metric);
    all.map(|series| (series.step_seconds, series.bound, values(&series.values))).collect()
}

fn partition(id: usize) -> String {
    format!("{ORDERS},partitionkeyrangeid={id}")
}

#[test]
fn daily_peaks_keep_their_step_and_beside_hourly_ones_are_a_most() {
    let days = daily("NormalizedRUConsumption", "maximum", &[(ORDERS, &[50.0, 80.0])]);
    let alone = import(std::slice::from_ref(&days), usual(json!({})));
    assert_eq!(
        (alone.scenario.resources[0].trace().unwrap().step_seconds, at_most(&alone)),
        (86_400, vec![])
    );
    let joined =
        import(&[days, from_hour(24, "NormalizedRUConsumption", &[(ORDERS, &[10.0; 24])])], usual(json!({})));
    assert_eq!(
        (loads(&joined), at_most(&joined)),
        (vec![runs(&[(24, 5_000.0), (24, 1_000.0)])], vec![(0, 24)])
    );
}

#[test]
fn a_period_with_only_the_hottest_partition_gives_each_its_value_as_a_most() {
    let split =
        from_hour(3, "NormalizedRUConsumption", &[(&partition(0), &[80.0]), (&partition(1), &[20.0])]);
    let imported = import(&[normalized(&[(ORDERS, &[50.0; 3])]), split], usual(json!({})));
    assert_eq!(loads(&imported), [runs(&[(3, 2_500.0), (1, 4_000.0)]), runs(&[(3, 2_500.0), (1, 1_000.0)])]);
    assert_eq!(at_most(&imported), [(0, 3)]);
}

#[test]
fn the_day_on_which_a_daily_setting_changed_is_a_most() {
    let load = normalized(&[(ORDERS, &[50.0; 96])]);
    // Raised from 1,000 to 3,000 at noon on the second day.
    for (aggregation, levels) in
        [("maximum", [1_000.0, 3_000.0, 3_000.0, 3_000.0]), ("average", [1_000.0, 2_000.0, 3_000.0, 3_000.0])]
    {
        let files = [load.clone(), daily("ProvisionedThroughput", aggregation, &[(ORDERS, &levels)])];
        let imported = import(&files, json!({ "region": "eastus2", "mode": "manual" }));
        assert_eq!(Vec::from_iter(existing(&imported).history.iter().map(|it| it.rus.0)), [1_000, 3_000]);
        assert_eq!(
            (loads(&imported), at_most(&imported)),
            (vec![runs(&[(24, 500.0), (72, 1_500.0)])], vec![(24, 48)])
        );
    }
}

#[test]
fn steady_daily_levels_are_not_taken_for_manual() {
    let levels = daily("ProvisionedThroughput", "maximum", &[(ORDERS, &[8_000.0; 5])]);
    assert_eq!(asked(std::slice::from_ref(&levels), json!({ "region": "eastus2" })), ["mode"]);
    let with_hole = hourly(
        "AutoscaleMaxThroughput",
        "maximum",
        &[(ORDERS, &runs(&[(30, 9_000.0), (30, GAP), (60, 9_000.0)]))],
    );
    let imported = import(&[levels, with_hole], json!({ "region": "eastus2" }));
    assert_eq!((existing(&imported).mode, existing(&imported).history.len()), (Some(Mode::Autoscale), 0));
}

#[test]
fn billed_levels_keep_their_step_and_say_what_they_bound() {
    let two_regions = account(&["East US 2", "West US 2"], json!({}));
    let cases = [
        (daily("ProvisionedThroughput", "maximum", &[(EAST, &[4_000.0])]), 86_400, None),
        (hourly("ProvisionedThroughput", "average", &[(EAST, &[4_000.0])]), 3_600, Some(Bound::AtLeast)),
        (hourly("ProvisionedThroughput", "maximum", &[(ORDERS, &[4_000.0])]), 3_600, Some(Bound::AtMost)),
    ];
    for (levels, step, bound) in cases {
        let imported = import(&[two_regions.clone(), autoscale(10_000, 1), levels], json!({}));
        assert_eq!(observed(&imported, Metric::BilledRus), [(step, bound, vec![4_000.0])]);
    }
}

#[test]
fn daily_request_counts_keep_their_step_and_no_429_series_means_none() {
    let requests =
        daily("TotalRequests", "count", &[(&format!("{ORDERS},statuscode=200"), &[86_400.0, 8_640.0])]);
    let imported = import(&[requests, autoscale(10_000, 1)], json!({ "region": "eastus2" }));
    assert_eq!(observed(&imported, Metric::HundredRequests), [(86_400, None, vec![864.0, 86.4])]);
    assert_eq!(observed(&imported, Metric::HundredThrottled), [(86_400, None, vec![0.0; 2])]);
}

#[test]
fn ten_series_are_cut_off_unless_a_count_says_otherwise() {
    let labels: Vec<_> = (0..10).map(partition).collect();
    let ten = normalized(&Vec::from_iter(labels.iter().map(|labels| (&labels[..], &[50.0][..]))));
    for (count, is_cut_off, is_noted) in
        [(None, true, true), (Some(10), false, false), (Some(12), false, true)]
    {
        let files =
            Vec::from_iter([ten.clone()].into_iter().chain(count.map(|count| autoscale(10_000, count))));
        let imported = import(&files, usual(json!({})));
        let trace = imported.scenario.resources[0].trace().unwrap();
        assert_eq!((trace.cut_off, notes(&imported, "--top")), (is_cut_off, is_noted), "{count:?}");
    }
}

#[test]
fn a_redistributed_partition_is_read_against_its_own_budget() {
    let ids = [0, 1].map(|id| format!("{ORDERS},physicalpartitionid={id}"));
    let files = [
        normalized(&[(&ids[0], &[40.0; 2]), (&ids[1], &[40.0; 2])]),
        hourly(
            "PhysicalPartitionThroughputInfo",
            "maximum",
            &[(&ids[0], &[9_000.0; 2]), (&ids[1], &[1_000.0; 2])],
        ),
    ];
    let imported = import(&files, usual(json!({ "mode": "manual" })));
    assert_eq!(loads(&imported), [[3_600.0; 2], [400.0; 2]]);
    let budgets = existing(&imported).partition_rus.iter().map(|it| (&it.id[..], it.rus));
    assert_eq!(Vec::from_iter(budgets), [("0", Rus(9_000)), ("1", Rus(1_000))]);
}

#[test]
fn traffic_served_by_a_pool_is_marked() {
    for (pooled, expected) in [(0.0, false), (5.0, true)] {
        let (own, pool) =
            (format!("{ORDERS},capacitytype=Provisioned"), format!("{ORDERS},capacitytype=ThroughputPool"));
        let totals = hourly("TotalRequestUnits", "total", &[(&own, &[9.0]), (&pool, &[pooled])]);
        assert_eq!(existing(&import(&[totals], usual(json!({})))).pooled, expected);
    }
}

#[test]
fn billed_levels_tell_whether_dynamic_scaling_is_on() {
    // Partitions at 9,000 and 1,000 RU/s bill 10,000 apart, and twice 9,000 together.
    for (level, expected) in [(10_000.0, true), (18_000.0, false)] {
        let files = [
            account(&["East US 2"], json!({ "enablePerRegionPerPartitionAutoscale": null })),
            autoscale(20_000, 2),
            normalized(&[(&partition(0), &[90.0; 48]), (&partition(1), &[10.0; 48])]),
            hourly("ProvisionedThroughput", "maximum", &[(EAST, &[level; 48])]),
        ];
        assert_eq!(import(&files, json!({})).scenario.account.dynamic_scaling, expected);
    }
}

#[test]
fn silence_in_a_busy_log_is_a_hole_but_a_weekend_is_not() {
    let after_one_day = |(day, silent_hours): (i64, i64)| {
        let rows: String = (0..24)
            .chain([24 + silent_hours])
            .map(|hour| format!("{},db,orders,0,8000\n", time((24 * day + hour) * 3_600)))
            .collect();
        let header =
            "TimeGenerated,DatabaseName,CollectionName,PartitionKeyRangeId,RequestCharge\n".to_owned();
        let second = format!("{},db,orders,0,1\n", time(86_400 * day + 1));
        loads(&import(&[(header + &second + &rows).into()], usual(json!({}))))[0][30 * 3_600]
    };
    // The data starts on a Monday.
    assert_eq!([(4, 56), (4, 120), (0, 56), (0, 8)].map(after_one_day), [0.0, -1.0, -1.0, -1.0]);
}

#[test]
fn hours_with_load_and_no_log_rows_are_gaps() {
    let row = |hour: i64| format!("{},db,orders,0,8000\n", time(hour * 3_600));
    let header = "TimeGenerated,DatabaseName,CollectionName,PartitionKeyRangeId,RequestCharge\n".to_owned();
    let last = format!("{},db,orders,0,1\n", time(4 * 3_600 - 1));
    let totals = hourly("TotalRequestUnits", "total", &[(ORDERS, &[8_000.0, 3_600.0, 0.0, 8_001.0])]);
    let imported = import(&[(header + &row(0) + &row(3) + &last).into(), totals], usual(json!({})));
    let seconds = &loads(&imported)[0];
    assert_eq!([0, 1, 2, 3].map(|hour| seconds[hour * 3_600 + 1]), [0.0, -1.0, 0.0, 0.0]);
    let [means] = &imported.scenario.resources[0].observed[..] else { panic!() };
    assert_eq!((means.metric, crate::values(&means.values)[1]), (ruscope::scenario::Metric::MeanRus, 1.0));
}
