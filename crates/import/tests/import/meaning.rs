//! What each metric is taken to say.

use ruscope::{
    Time,
    scenario::{Measure, Metric},
};
use ruscope_import::Imported;
use serde_json::json;

use crate::{files::*, import, loads, notes, refusal, usual, values};

fn observed(imported: &Imported, metric: Metric) -> Vec<Vec<f64>> {
    let all = imported.scenario.resources[0].observed.iter();
    all.filter(|series| series.metric == metric).map(|series| values(&series.values)).collect()
}

fn log(rows: &[(i64, u32, f64)]) -> File {
    let row =
        |(at, id, charge): &(i64, u32, f64)| format!("{},db,orders,East US 2,{id},{charge}\n", time(*at));
    let header = "TimeGenerated,DatabaseName,CollectionName,RegionName,PartitionKeyRangeId,RequestCharge\n";
    (header.to_owned() + &rows.iter().map(row).collect::<String>()).into()
}

#[test]
fn unsplit_normalized_is_the_hottest_partition_and_an_empty_bucket_is_a_gap() {
    let imported = import(&[normalized(&[("", &[60.0, GAP, 100.0, GAP])])], usual(json!({})));
    let trace = imported.scenario.resources[0].trace().unwrap();
    assert_eq!(loads(&imported), [[6_000.0, -1.0, 10_000.0]]);
    assert_eq!(
        (trace.measure, trace.hottest_only, &trace.series[0].clipped_hours[..]),
        (Measure::Peak, true, &[2][..])
    );
}

#[test]
fn an_average_of_normalized_is_a_mean() {
    let imported =
        import(&[hourly("NormalizedRUConsumption", "average", &[("", &[10.0])])], usual(json!({})));
    assert_eq!(imported.scenario.resources[0].trace().unwrap().measure, Measure::Mean);
    assert!(notes(&imported, "not a peak"));
}

#[test]
fn a_split_divides_the_setting_among_the_partitions_alive() {
    let file = normalized(&[
        ("partitionkeyrangeid=0", &[50.0, 50.0, 50.0, 50.0]),
        ("partitionkeyrangeid=1", &[80.0, 90.0, GAP, GAP]),
        ("partitionkeyrangeid=2", &[GAP, 10.0, 20.0, 20.0]),
        ("partitionkeyrangeid=3", &[GAP, 75.0, 30.0, 30.0]),
    ]);
    let imported = import(&[file], usual(json!({ "rus": 12_000 })));
    // Budgets are 6,000 and then 4,000. In the hour of the split each child has at least half of 90% of 6,000.
    let expected = [
        [3_000.0, 2_000.0, 2_000.0, 2_000.0],
        [4_800.0, -1.0, -1.0, -1.0],
        [-1.0, 2_700.0, 800.0, 800.0],
        [-1.0, 3_000.0, 1_200.0, 1_200.0],
    ];
    assert_eq!(loads(&imported), expected);
    let (existing, cut) =
        (imported.scenario.resources[0].existing.as_ref().unwrap(), Some(Time(START + 3_600)));
    let lives: Vec<_> =
        existing.layout.iter().map(|life| (&life.id[..], life.share, life.from, life.until)).collect();
    assert_eq!(
        lives,
        [("1", Some(0.5), None, cut), ("2", Some(0.25), cut, None), ("3", Some(0.25), cut, None)]
    );
    assert_eq!(existing.partitions, Some(3));
}

#[test]
fn ten_series_may_be_cut_off_and_the_setting_shows_how_many_are_missing() {
    let labels: Vec<_> = (0..10).map(|id| format!("partitionkeyrangeid={id}")).collect();
    let series: Vec<_> = labels.iter().map(|labels| (&labels[..], &[50.0][..])).collect();
    let imported = import(&[normalized(&series)], usual(json!({ "rus": 200_000 })));
    assert_eq!(loads(&imported)[0], [5_000.0]);
    assert!(notes(&imported, "--top") && notes(&imported, "only 10 of its 20"));
    assert!(!notes(&import(&[normalized(&series[1..])], usual(json!({}))), "--top"));
}

#[test]
fn totals_are_means_of_the_whole_account_and_idle_between_data() {
    for metric in
        ["TotalRequestUnits", "MongoRequestCharge", "CassandraRequestCharges", "GremlinRequestCharges"]
    {
        let totals = hourly(metric, "total", &[("", &[GAP, 720_000.0, GAP, 72_000.0, GAP])]);
        let imported = import(&[totals, account(&["East US 2", "West US"], json!({}))], usual(json!({})));
        assert_eq!(loads(&imported), [[100.0, 0.0, 10.0]]);
        assert_eq!(imported.scenario.resources[0].trace().unwrap().measure, Measure::Mean);
    }
}

#[test]
fn totals_add_up_over_a_dimension_but_not_over_exports() {
    let split = hourly(
        "TotalRequestUnits",
        "total",
        &[("statuscode=200", &[7_200.0]), ("statuscode=404", &[3_600.0])],
    );
    let whole = hourly("TotalRequestUnits", "total", &[("", &[10_800.0])]);
    assert_eq!(loads(&import(&[split.clone(), whole, split], usual(json!({})))), [[3.0]]);
}

#[test]
fn the_finer_of_two_overlapping_exports_wins() {
    let fine = file(&response("NormalizedRUConsumption", "maximum", 0, 30, &[("", &[10.0, 40.0])]));
    let imported = import(&[normalized(&[("", &[40.0, 70.0])]), fine], usual(json!({})));
    assert_eq!(loads(&imported), [[1_000.0, 4_000.0, 7_000.0, 7_000.0]]);
}

#[test]
fn a_maximum_of_request_units_is_not_a_rate() {
    let problem = refusal(&[hourly("TotalRequestUnits", "maximum", &[("", &[45.0])])], usual(json!({})));
    assert!(problem.message.contains("single requests") && problem.message.contains("aggregation Total"));
}

#[test]
fn buckets_off_the_hour_keep_their_times_and_clip_the_hour_of_their_midpoint() {
    let file = file(&response("NormalizedRUConsumption", "maximum", 3_540, 5, &[("", &[100.0, 1.0])]));
    let imported = import(&[file], usual(json!({})));
    assert_eq!(imported.scenario.resources[0].trace().unwrap().series[0].clipped_hours, [0]);
    assert_eq!(ruscope::evaluate(&imported.scenario).unwrap().hour_starts, [Time(START + 3_600)]);
    assert!(notes(&imported, "clock hours"));
}

#[test]
fn billed_levels_are_each_partitions_hourly_peak_summed_and_alone_give_a_bill() {
    let series: [Series; 2] = [
        ("physicalpartitionid=0", &[1_000.0, 3_000.0, 500.0, 500.0]),
        ("physicalpartitionid=1", &[2_000.0, 500.0, 700.0, 500.0]),
    ];
    let levels = file(&response("AutoscaledRU", "maximum", 0, 30, &series));
    let imported = import(&[levels], json!({ "region": "eastus2", "rus": 10_000 }));
    assert_eq!(observed(&imported, Metric::BilledRus), [[5_000.0, 1_200.0]]);
    assert!(imported.scenario.resources[0].workload.is_none());
    assert_eq!(ruscope::evaluate(&imported.scenario).unwrap().meter_units, 93.0);
}

#[test]
fn totals_and_request_counts_sit_beside_peaks() {
    let imported = import(
        &[
            normalized(&[("", &[50.0, 100.0])]),
            hourly("TotalRequestUnits", "total", &[("", &[36_000.0, 72_000.0])]),
            hourly(
                "TotalRequests",
                "count",
                &[("statuscode=200", &[900.0, 950.0]), ("statuscode=429", &[GAP, 50.0])],
            ),
        ],
        usual(json!({})),
    );
    assert_eq!(observed(&imported, Metric::MeanRus), [[10.0, 20.0]]);
    assert_eq!(observed(&imported, Metric::HundredRequests), [[9.0, 10.0]]);
    assert_eq!(observed(&imported, Metric::HundredThrottled), [[0.0, 0.5]]);
}

#[test]
fn storage_is_data_plus_index_in_one_region() {
    let gb = f64::from(1 << 30);
    let growing: Vec<_> = (0..=365).map(|hour| gb * (10.0 + f64::from(hour) / 365.0)).collect();
    let data =
        hourly("DataUsage", "maximum", &[("region=East US 2", &growing), ("region=West US", &growing)]);
    let index = hourly(
        "IndexUsage",
        "maximum",
        &[("region=East US 2", &[2.0 * gb]), ("region=West US", &[2.0 * gb])],
    );
    let resource = &import(&[data, index], usual(json!({ "multiWrite": false }))).scenario.resources[0];
    assert_eq!((resource.storage_gb, resource.storage_growth_gb_per_month), (13.0, 2.0));
}

#[test]
fn log_rows_add_up_within_a_second_and_a_second_without_rows_is_idle() {
    let rows = log(&[(3, 1, 7.0), (0, 0, 5.0), (0, 0, 5.0), (2, 0, 5_000.0)]);
    let imported = import(&[rows.clone(), rows], usual(json!({})));
    assert_eq!(loads(&imported), [[10.0, 0.0, 5_000.0, 0.0], [0.0, 0.0, 0.0, 7.0]]);
    let trace = imported.scenario.resources[0].trace().unwrap();
    assert_eq!(
        (trace.measure, trace.step_seconds, &trace.series[0].clipped_hours[..]),
        (Measure::Demand, 1, &[0][..])
    );
}

#[test]
fn a_log_summed_by_the_minute_gives_means() {
    let rows: Vec<_> = (0..12).map(|minute| (minute * 60, 0, 120.0)).collect();
    assert_eq!(loads(&import(&[log(&rows)], usual(json!({})))), [[2.0; 12]]);
    assert_eq!(crate::asked(&[log(&rows[..2])], usual(json!({}))), ["stepSeconds"]);
}

#[test]
fn a_short_log_does_not_replace_longer_metrics() {
    let peaks = normalized(&[("databasename=db,collectionname=orders", &[10.0, 20.0])]);
    let short = import(&[peaks.clone(), log(&[(0, 0, 1.0), (1, 0, 1.0)])], usual(json!({})));
    assert_eq!(loads(&short), [[1_000.0, 2_000.0]]);
    let long = import(&[peaks, log(&[(0, 0, 1.0), (7_199, 0, 1.0), (1, 0, 1.0)])], usual(json!({})));
    assert_eq!(loads(&long)[0].len(), 7_200);
}

#[test]
fn a_shared_database_joins_its_two_empty_names_and_its_containers() {
    let (one, two) = ("databasename=db,collectionname=one", "databasename=db,collectionname=two");
    let imported = import(
        &[
            normalized(&[("databasename=db,collectionname=<empty>", &[50.0])]),
            hourly(
                "AutoscaleMaxThroughput",
                "maximum",
                &[("databasename=db,collectionname=__Empty", &[4_000.0])],
            ),
            hourly(
                "TotalRequestUnits",
                "total",
                &[
                    (one, &[3_600.0]),
                    (two, &[7_200.0]),
                    ("databasename=<empty>,collectionname=<empty>", &[9.0]),
                ],
            ),
        ],
        json!({ "region": "eastus2" }),
    );
    let [resource] = &imported.scenario.resources[..] else { panic!("{imported:?}") };
    assert_eq!((&resource.name[..], resource.shared_containers), ("db", Some(2)));
    assert_eq!(
        (loads(&imported), observed(&imported, Metric::MeanRus)),
        (vec![vec![2_000.0]], vec![vec![3.0]])
    );
}

#[test]
fn one_bulk_load_or_purge_is_not_growth() {
    let growth = |gb: &dyn Fn(f64) -> f64| {
        let bytes: Vec<_> = (0..720).map(|hour| gb(f64::from(hour)) * f64::from(1 << 30)).collect();
        let files = [hourly("DataUsage", "maximum", &[("region=East US 2", &bytes)])];
        import(&files, usual(json!({}))).scenario.resources[0].storage_growth_gb_per_month
    };
    assert_eq!(growth(&|hour| 300.0 + 10.0 * (hour - 168.0).clamp(0.0, 48.0)), 0.0);
    // A tenth of a GB an hour, for 730 hours.
    assert_eq!(growth(&|hour| 300.0 + hour / 10.0 - if hour > 400.0 { 200.0 } else { 0.0 }), 73.0);
}
