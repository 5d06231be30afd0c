//! Files added to a scenario or removed from it, against the same files dropped together.

use ruscope::{Rus, Scenario, scenario::Metric};
use ruscope_import::{Answers, Imported, Importer, Outcome};
use serde_json::{Value, json};

use crate::{
    add, attempt, existing, files::*, import, loads, notes, shop::*, through_json, unlisted, update, usual,
    values,
};

pub fn peaks() -> Imported {
    import(&[normalized(&[(ORDERS, &[50.0, 20.0])])], usual(json!({})))
}

pub fn totals() -> File {
    hourly("TotalRequestUnits", "total", &[(ORDERS, &[3_600_000.0, 360_000.0])])
}

pub fn autoscale(max: u64, partitions: u64) -> File {
    let setting = json!({
        "autoscaleSettings": { "maxThroughput": max }, "minimumThroughput": "1000",
        "instantMaximumThroughput": (partitions * 10_000).to_string(),
    });
    throughput("db/containers/orders", setting)
}

/// Every kind of file about one container in two regions.
pub fn whole_export() -> Vec<File> {
    let both = |metric, aggregation, east: &[f64], west: &[f64]| {
        hourly(metric, aggregation, &[(EAST, east), (WEST, west)])
    };
    let ids = [EAST, WEST].map(|place| [0, 1].map(|id| format!("{place},partitionkeyrangeid={id}")));
    let (ok, throttled) = (format!("{ORDERS},statuscode=200"), format!("{ORDERS},statuscode=429"));
    vec![
        account(&["East US 2", "West US 2"], json!({ "enablePerRegionPerPartitionAutoscale": false })),
        autoscale(10_000, 2),
        normalized(&[(&ids[0][0], &[50.0, 100.0]), (&ids[0][1], &[10.0, 20.0])]),
        normalized(&[(&ids[1][0], &[5.0, 30.0]), (&ids[1][1], &[40.0, 20.0])]),
        both("NormalizedRUConsumption", "maximum", &[50.0, 100.0], &[40.0, 30.0]),
        both("TotalRequestUnits", "total", &[3_600_000.0; 2], &[720_000.0; 2]),
        both("ProvisionedThroughput", "maximum", &[5_000.0, 10_000.0], &[5_000.0, 10_000.0]),
        both("DataUsage", "maximum", &[80.0 * GB; 2], &[80.0 * GB; 2]),
        both("IndexUsage", "maximum", &[9.0 * GB; 2], &[9.0 * GB; 2]),
        both("PhysicalPartitionCount", "maximum", &[2.0; 2], &[2.0; 2]),
        hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &[10_000.0; 2])]),
        hourly("TotalRequests", "count", &[(&ok, &[900.0, 900.0]), (&throttled, &[0.0, 100.0])]),
        prices("EUR", &[("eastus2", "RUs", "100 RU/s", 0.0072)]),
    ]
}

/// Gives only the answers that are asked for, and each once at most.
fn one_at_a_time(files: &[File], known: &Value) -> Scenario {
    let (mut base, mut left) = (None, known.as_object().unwrap().clone());
    for file in files {
        let (file, mut answers) = (std::slice::from_ref(file), json!({}));
        while let Outcome::Questions { questions } = attempt(file, answers.clone(), base.as_ref()).unwrap() {
            for question in questions {
                answers[question.key] = left.remove(question.key).expect(question.key);
            }
        }
        base = Some(through_json(&update(file, answers, base.as_ref()).scenario));
    }
    base.unwrap()
}

pub fn remove(base: &Scenario, indexes: &[usize]) -> Result<Outcome, ruscope_import::Problem> {
    let mut importer = Importer::default();
    indexes.iter().for_each(|&index| importer.remove(index));
    importer.resolve(&Answers::default(), Some(base))
}

fn removed(base: &Scenario, indexes: &[usize]) -> Scenario {
    match remove(base, indexes).unwrap() {
        Outcome::Done(imported) => imported.scenario,
        asked => panic!("{asked:?}"),
    }
}

#[test]
fn an_export_gives_one_scenario_in_any_order_and_however_often_a_file_is_added() {
    let export = whole_export();
    let together = import(&export, json!({}));
    assert_eq!(
        loads(&together),
        [[2_500.0, 5_000.0], [500.0, 1_000.0], [250.0, 1_500.0], [2_000.0, 1_000.0]]
    );
    // Wrong answers, which the files must replace whenever they come.
    let known =
        usual(json!({ "region": "japaneast", "rus": 4_000, "dynamicScaling": true, "multiWrite": true }));
    let with_samples = |it: &Scenario| {
        it.imports.as_ref().unwrap().files.iter().filter(|file| !file.columns.is_empty()).count()
    };
    for seed in 0..200 {
        let (mut random, mut files) = (fastrand::Rng::with_seed(seed), export.clone());
        files.extend((0..3).map(|_| export[random.usize(..export.len())].clone()));
        random.shuffle(&mut files);
        for scenario in [import(&files, json!({})).scenario, one_at_a_time(&files, &known)] {
            assert_eq!(with_samples(&scenario), with_samples(&together.scenario), "seed {seed}");
            assert_eq!(unlisted(&scenario), unlisted(&together.scenario), "seed {seed}");
        }
    }
}

#[test]
fn files_that_contradict_each_other_give_the_same_in_turn_as_together() {
    let mut pool = vec![
        account(&["East US 2", "West US 2"], json!({})),
        account(&["West US 2"], json!({})),
        autoscale(4_000, 2),
        throughput("db/containers/orders", json!({ "throughput": 900, "instantMaximumThroughput": "10000" })),
        throughput("db", json!({ "throughput": 400 })),
        prices("EUR", &[("japaneast", "RUs", "100 RU/s", 0.0072)]),
    ];
    let undated = pool.len();
    let split = [0, 1, 2].map(|id| format!("{WEST},partitionkeyrangeid={id}"));
    for (hour, minutes) in [(0, 60), (1, 30), (50, 60), (0, 1_440)] {
        let mut push = |metric, aggregation, series: &[Series]| {
            pool.push(file(&response(metric, aggregation, hour * 3_600, minutes, series)));
        };
        for place in [ORDERS, EAST, &split[0], "collectionname=carts"] {
            push("NormalizedRUConsumption", "maximum", &[(place, &[100.0, 20.0])]);
            push("TotalRequestUnits", "total", &[(place, &[9_000.0, 100.0])]);
        }
        let (before, after) = ([50.0, 50.0, GAP, GAP], [GAP, GAP, 10.0, 20.0]);
        push(
            "NormalizedRUConsumption",
            "maximum",
            &[(&split[0], &before), (&split[1], &after), (&split[2], &after)],
        );
        push("ProvisionedThroughput", "maximum", &[(WEST, &[700.0, 2_000.0])]);
        push("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &[3_000.0, 30_000.0])]);
        push("PhysicalPartitionCount", "maximum", &[(ORDERS, &[1.0])]);
    }
    let read = |files: &[&File], base: Option<&Scenario>| {
        let mut importer = Importer::default();
        files.iter().for_each(|file| importer.read("export.json", file).unwrap());
        match importer.resolve(&serde_json::from_value(usual(json!({ "multiWrite": true }))).unwrap(), base) {
            Ok(Outcome::Done(imported)) => imported.scenario,
            other => panic!("{other:?}"),
        }
    };
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        // A file without times that is added again says something new, so those come once.
        let mut seen = std::collections::BTreeSet::new();
        let picks =
            (0..10).map(|_| random.usize(..pool.len())).filter(|&at| at >= undated || seen.insert(at));
        let files: Vec<_> = picks.map(|at| &pool[at]).collect();
        let in_turn =
            files.chunks(random.usize(1..4)).fold(None, |base, batch| Some(read(batch, base.as_ref())));
        assert!(in_turn == Some(read(&files, None)), "seed {seed}");
        ruscope::evaluate(&in_turn.unwrap()).unwrap();
    }
}

#[test]
fn removing_a_file_gives_what_the_others_give() {
    let export = whole_export();
    let all = import(&export, json!({})).scenario;
    for index in 1..export.len() {
        let rest = [&export[..index], &export[index + 1..]].concat();
        assert_eq!(unlisted(&removed(&all, &[index])), unlisted(&import(&rest, json!({})).scenario));
    }
    assert!(matches!(remove(&all, &[0]), Ok(Outcome::Questions { .. })));
    assert_eq!(remove(&all, &[export.len()]).unwrap_err().field.as_deref(), Some("remove"));
    let none = removed(&all, &Vec::from_iter(0..export.len()));
    assert!(none.imports.unwrap().files.is_empty() && !none.resources[0].has_samples());
}

#[test]
fn totals_join_peaks_as_means_whichever_comes_first() {
    let means_first = import(&[totals()], usual(json!({})));
    for imported in [add(&peaks(), totals()), add(&means_first, normalized(&[(ORDERS, &[50.0, 20.0])]))] {
        assert_eq!(loads(&imported), [[5_000.0, 2_000.0]]);
        let [means] = &imported.scenario.resources[0].observed[..] else { panic!() };
        assert_eq!((means.metric, values(&means.values)), (Metric::MeanRus, vec![1_000.0, 100.0]));
    }
}

#[test]
fn percentages_are_read_again_when_a_file_gives_their_setting() {
    let stated = add(&peaks(), hourly("AutoscaleMaxThroughput", "maximum", &[(ORDERS, &[4_000.0; 2])]));
    assert_eq!(loads(&stated), [[2_000.0, 800.0]]);
}

#[test]
fn the_later_file_wins_except_with_its_last_step() {
    let base = import(&[normalized(&[(ORDERS, &[90.0, 50.0, 30.0])])], usual(json!({})));
    let corrected = add(&base, normalized(&[(ORDERS, &[10.0, 20.0])]));
    assert_eq!(loads(&corrected), [[1_000.0, 5_000.0, 3_000.0]]);
    assert!(notes(&corrected, "replaces them"));
    let continued = add(&base, from_hour(2, "NormalizedRUConsumption", &[(ORDERS, &[60.0, 70.0])]));
    assert!(
        loads(&continued) == [[9_000.0, 5_000.0, 6_000.0, 7_000.0]] && !notes(&continued, "replaces them")
    );
}

#[test]
fn settings_files_of_an_earlier_month_do_not_override_the_later() {
    let month = |first, max: u64, regions: &[&str], places: &[&str]| {
        let series: Vec<Series> = places.iter().map(|place| (*place, &[50.0; 48][..])).collect();
        vec![
            account(regions, json!({})),
            from_hour(first, "NormalizedRUConsumption", &series),
            from_hour(
                first,
                "ProvisionedThroughput",
                &Vec::from_iter(places.iter().map(|it| (*it, &[2_000.0; 48][..]))),
            ),
            from_hour(first, "AutoscaleMaxThroughput", &[(ORDERS, &[max as f64; 48])]),
            autoscale(max, 1),
        ]
    };
    let may = month(0, 8_000, &["East US 2"], &[EAST]);
    let june = month(48, 4_000, &["East US 2", "West US 2"], &[EAST, WEST]);
    for (first, second) in [(&may, &june), (&june, &may)] {
        let in_turn = update(second, json!({}), Some(&import(first, json!({})).scenario));
        let together = import(&[first.clone(), second.clone()].concat(), json!({}));
        assert_eq!(unlisted(&in_turn.scenario), unlisted(&together.scenario));
        assert_eq!(in_turn.scenario.resources[0].rus, Some(Rus(4_000)));
        assert_eq!(in_turn.scenario.account.regions[1].from, Some(at_hour(48)));
        assert_eq!(loads(&in_turn)[0], runs(&[(48, 4_000.0), (48, 2_000.0)]));
    }
}

#[test]
fn without_metrics_of_the_setting_each_month_takes_the_file_that_came_with_it() {
    let month = |first, max| {
        [from_hour(first, "NormalizedRUConsumption", &[(ORDERS, &[50.0; 48])]), autoscale(max, 1)]
    };
    let june = import(&month(48, 4_000), json!({ "region": "eastus2" }));
    let both = update(&month(0, 8_000), json!({}), Some(&june.scenario));
    assert_eq!(loads(&both), [runs(&[(48, 4_000.0), (48, 2_000.0)])]);
    assert_eq!(both.scenario.resources[0].rus, Some(Rus(4_000)));
}

#[test]
fn a_newer_setting_starts_after_the_data_and_asks_nothing() {
    let base = import(
        &[normalized(&[(ORDERS, &[50.0, 20.0])]), autoscale(10_000, 1)],
        json!({ "region": "westus" }),
    );
    let lowered = add(&base, autoscale(6_000, 1));
    assert_eq!(loads(&lowered), [[5_000.0, 2_000.0]]);
    let history: Vec<_> = existing(&lowered).history.iter().map(|it| (it.from, it.rus.0)).collect();
    assert_eq!(history, [(at_hour(0), 10_000), (at_hour(2), 6_000)]);
    assert_eq!(lowered.scenario.account.regions[0].name, "westus");
}

#[test]
fn an_answer_stays_with_the_container_that_it_was_given_for() {
    let carts = [normalized(&[("databasename=db,collectionname=carts", &[10.0])])];
    let base = peaks().scenario;
    assert!(matches!(attempt(&carts, json!({}), Some(&base)), Ok(Outcome::Questions { .. })));
    let both = update(&carts, json!({ "mode": "manual", "rus": 400 }), Some(&base)).scenario;
    let settings: Vec<_> = both.resources.iter().map(|it| (&it.name[..], it.setting().rus.0)).collect();
    assert_eq!(settings, [("carts", 400), ("orders", 10_000)]);
}

#[test]
fn another_accounts_files_do_not_go_into_one_scenario() {
    let other = String::from_utf8(totals()).unwrap().replace("/shop", "/depot");
    let problem = attempt(&[other.into()], usual(json!({})), Some(&peaks().scenario)).unwrap_err();
    assert!(problem.message.contains("depot") && problem.message.contains("shop"), "{problem}");
}

#[test]
fn an_account_file_that_lacks_the_switch_leads_to_the_question_once_it_matters() {
    let base = import(
        &[account(&["East US 2"], json!({ "enablePerRegionPerPartitionAutoscale": null }))],
        json!({}),
    );
    let ids = [0, 1].map(|id| format!("{ORDERS},partitionkeyrangeid={id}"));
    let usage = [normalized(&[(&ids[0], &[90.0]), (&ids[1], &[10.0])]), autoscale(20_000, 2)];
    let Ok(Outcome::Questions { questions }) = attempt(&usage, json!({}), Some(&base.scenario)) else {
        panic!()
    };
    assert_eq!(Vec::from_iter(questions.iter().map(|it| it.key)), ["dynamicScaling"]);
    let off = update(&usage, json!({ "dynamicScaling": false }), Some(&base.scenario));
    let later = add(&off, totals());
    assert_eq!(
        (later.scenario.account.dynamic_scaling, existing(&later).dynamic_scaling),
        (false, Some(false))
    );
}

#[test]
fn a_later_file_names_a_resource_that_had_no_name() {
    let table = b"time,Normalized RU\n2026-06-01 00:00,50\n2026-06-01 01:00,20\n".into();
    let mut base = import(&[table], usual(json!({})));
    base.scenario.resources[0].ttl_rus = 7.0;
    let added = add(&base, totals());
    let [resource] = &added.scenario.resources[..] else { panic!() };
    assert!(resource.name == "orders" && resource.ttl_rus == 7.0 && loads(&added) == [[5_000.0, 2_000.0]]);
}

#[test]
fn a_price_file_alone_says_what_to_add_and_no_more() {
    let imported = import(&[prices("USD", &[("eastus2", "RUs", "100 RU/s", 0.01)])], json!({}));
    assert!(imported.notes.len() == 1 && notes(&imported, "The prices are ready"));
}

#[test]
fn a_heading_can_say_that_the_times_are_utc() {
    for (heading, is_noted) in [("TimeGenerated [UTC]", false), ("Time", true)] {
        let table = format!("{heading},RU/s\n2026-06-01 00:00,50\n2026-06-01 01:00,20\n");
        assert_eq!(notes(&import(&[table.into()], usual(json!({}))), "no zone"), is_noted);
    }
}
