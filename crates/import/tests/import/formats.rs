//! The same usage gives the same result however it is written down or delivered.

use ruscope::{Mode, scenario::Metric};
use ruscope_import::{Importer, Outcome, example_export};
use serde_json::json;

use crate::{files::*, import, loads, usual};

fn percentages(seed: u64, hours: usize) -> Vec<Vec<f64>> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..2).map(|_| (0..hours).map(|_| f64::from(random.u32(1..49)) * 2.0).collect()).collect()
}

#[test]
fn one_month_in_every_format_gives_the_same_bill() {
    let month = percentages(1, 720);
    // Each partition bills its peak or a tenth of its 5,000 RU/s, at 1.5 meter units for 100 RU/s.
    let expected: f64 = month.iter().flatten().map(|percent| (percent * 50.0).max(500.0) * 0.015).sum();
    for (format, file) in every_format(&month) {
        let imported = import(&[file], usual(json!({})));
        let report = ruscope::evaluate(&imported.scenario).unwrap();
        assert_eq!((report.hours, report.hour_starts[0].0), (720, START), "{format}");
        assert!(
            (report.meter_units - expected).abs() < 1e-6,
            "{format}: {} for {expected}",
            report.meter_units
        );
        assert!(!format!("{imported:?}").contains("secret"), "{format} kept a partition key");
    }
}

#[test]
fn where_the_chunks_end_makes_no_difference() {
    let (mut random, answers) =
        (fastrand::Rng::with_seed(2), serde_json::from_value(usual(json!({}))).unwrap());
    for (format, file) in every_format(&percentages(3, 2_500)) {
        let (mut importer, mut rest) = (Importer::default(), &file[..]);
        importer.begin("usage", None).unwrap();
        while let Some(chunk) =
            rest.split_off(..random.usize(1..90).min(rest.len())).filter(|chunk| !chunk.is_empty())
        {
            importer.push(chunk).unwrap();
        }
        importer.end().unwrap();
        let mut whole = Importer::default();
        whole.read("usage", &file).unwrap();
        let [Ok(Outcome::Done(chunked)), Ok(Outcome::Done(whole))] =
            [importer, whole].map(|mut it| it.resolve(&answers, None))
        else {
            panic!("{format} gave no scenario");
        };
        assert!(chunked.scenario == whole.scenario, "{format}");
    }
}

#[test]
fn shuffled_rows_in_overlapping_files_count_once() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let totals: Vec<u32> = (0..random.usize(20..9_000)).map(|_| random.u32(1..1_000)).collect();
        let (end, start) = (random.usize(totals.len() / 2..totals.len()), random.usize(..totals.len() / 2));
        let files = [0..end, start..totals.len()].map(|minutes| {
            let mut rows: Vec<_> =
                minutes.map(|at| format!("{},{}\n", time(at as i64 * 60), totals[at] * 60)).collect();
            if seed % 2 == 0 {
                random.shuffle(&mut rows);
            }
            format!("time,TotalRequestUnits\n{}", rows.concat()).into_bytes()
        });
        let expected: Vec<_> = totals.iter().map(|&total| f64::from(total)).collect();
        assert_eq!(loads(&import(&files, usual(json!({})))), [expected], "seed {seed}");
    }
}

#[test]
fn the_example_imports_without_questions() {
    let files: Vec<_> = example_export().into_iter().map(|(_, text)| text.into_bytes()).collect();
    let imported = import(&files, json!({}));
    let find = |name| imported.scenario.resources.iter().find(|resource| resource.name == name).unwrap();
    assert_eq!(
        ["orders", "catalog", "events"].map(|name| find(name).mode),
        [Mode::Manual, Mode::Autoscale, Mode::Autoscale]
    );
    let clipped =
        find("events").trace().unwrap().series.iter().map(|series| !series.clipped_hours.is_empty());
    assert_eq!(clipped.collect::<Vec<_>>(), [false, true, false, false]);
    let observed: Vec<_> = find("events").observed.iter().map(|series| series.metric).collect();
    assert_eq!(
        observed,
        [Metric::BilledRus, Metric::MeanRus, Metric::HundredRequests, Metric::HundredThrottled]
    );
    assert_eq!(ruscope::evaluate(&imported.scenario).unwrap().hours, 720);
}

#[test]
fn each_file_is_summarised() {
    let imported = import(&[normalized(&[("", &[GAP, 5.0, 6.0, GAP])])], usual(json!({})));
    let summary = "Normalized RU Consumption (Maximum), 2026-06-01 01:00 to 2026-06-01 03:00 UTC, every 1 hour, 1 series";
    assert_eq!(
        (&imported.understood[0].format[..], &imported.understood[0].summary[..]),
        ("Azure Monitor metrics", summary)
    );
}

#[test]
fn a_long_series_keeps_its_gaps_decimals_and_times_when_its_date_order_shows_late() {
    // From 9 June, so that 13 June proves days to come first after 5,760 rows.
    let start = chrono::DateTime::from_timestamp(START + 8 * 86_400, 0).unwrap();
    let (mut text, mut expected) = ("time,Normalized RU\n".to_owned(), Vec::new());
    for minute in 0..7_000 {
        let thousandths = if minute < 3_000 { minute * 10 } else { minute };
        let when = (start + chrono::Duration::minutes(minute)).format("%d/%m/%Y %R");
        match minute % 1_500 {
            700 => text += &format!("{when},\n"),
            900 if minute > 4_000 => {}
            _ => text += &format!("{when},{}\n", thousandths as f64 / 1e3),
        }
        let is_gap = minute % 1_500 == 700 || (minute % 1_500 == 900 && minute > 4_000);
        expected.push(if is_gap { -1.0 } else { thousandths as f64 / 10.0 });
    }
    let imported = import(&[text.into()], usual(json!({})));
    assert_eq!(imported.scenario.resources[0].trace().unwrap().start.0, start.timestamp());
    assert_eq!(loads(&imported), [expected]);
}
