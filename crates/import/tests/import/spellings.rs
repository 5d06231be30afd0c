//! Ordinary variants of a table give the same result, or a question that names the doubt.

use serde_json::{Value, json};

use crate::{
    asked,
    files::{START, every_format},
    import, loads, notes, refusal, usual,
};

/// The first time, in seconds from [`START`], the step and the values.
fn read(text: &str, answers: Value) -> (i64, u32, Vec<f64>) {
    let imported = import(&[text.into()], usual(answers));
    let trace = imported.scenario.resources[0].trace().unwrap();
    (trace.start.0 - START, trace.step_seconds, loads(&imported).remove(0))
}

#[test]
fn times_are_read_however_they_are_spelled() {
    let pairs = [
        ("2026-06-13T12:00:00.0000000Z", "2026-06-13T13:00:00.0000000Z"),
        ("2026-06-13T14:00:00+02:00", "2026-06-13T08:00:00-0500"),
        ("2026-06-13 12:00 UTC", "2026-06-13 13:00 UTC"),
        ("2026/06/13 12:00:00 PM", "2026/06/13 01:00:00 PM"),
        ("6/13/2026, 12:00:00.000\u{202f}PM", "6/13/2026, 1:00:00.000\u{202f}PM"),
        ("13/06/26 12:00", "13/06/26 13:00"),
        ("13.06.2026 12:00:00", "13.06.2026 13:00:00"),
        ("13-Jun-2026 12:00", "13-Jun-2026 13:00"),
        ("June 13, 2026 12:00 pm", "June 13, 2026 1:00 pm"),
        ("1781352000", "1781355600"),
        ("46186.5", "46186.54166667"),
    ];
    for (noon, one) in pairs {
        let text = format!("time,RU/s\n\"{noon}\",1\n\"{one}\",2\n");
        assert_eq!(read(&text, json!({})), (12 * 86_400 + 12 * 3_600, 3_600, vec![1.0, 2.0]), "{noon}");
    }
}

#[test]
fn a_table_reads_the_same_as_common_locales_save_it() {
    let dates = [
        "%F",
        "%Y. %m. %d.",
        "%Y.%m.%d.",
        "%Y. %-m. %-d.",
        "%-d. %-m. %Y",
        "%-d.%-m.%Y.",
        "%d.%m.%Y г.",
        "%d-%m-%Y",
        "%-m/%-d/%Y,",
        "%Y/%-m/%-d",
        "%Y年%-m月%-d日",
        "%Y년 %-m월 %-d일",
        "%B %-d, %Y",
    ];
    // `~` stands for the half of the day.
    let times = [
        "%T",
        "%H.%M",
        "%H.%M.%S",
        "klo %-H.%M",
        "kl. %R",
        "%H h %M",
        "%R Uhr",
        "%T,000",
        "%-H時%M分",
        "%I:%M:%S ~",
        "%-I:%M\u{a0}~",
        "~ %-I:%M:%S",
        "~%-I:%M",
        "%-I ~",
        "%I:%M:%S ~ UTC",
    ];
    let halves = [
        ["AM", "PM"],
        ["a.m.", "p.m."],
        ["a.\u{a0}m.", "p.\u{a0}m."],
        ["오전", "오후"],
        ["上午", "下午"],
        ["π.μ.", "μ.μ."],
        ["ÖÖ", "ÖS"],
        ["SA", "CH"],
    ];
    let percentages = [("", ""), ("%", ""), ("% ", ""), ("", "%"), ("", "\u{a0}%")];
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let format = format!("{} {}", random.choice(dates).unwrap(), random.choice(times).unwrap());
        let (halves, (before, after)) = (random.choice(halves).unwrap(), random.choice(percentages).unwrap());
        // From the 13th, which shows the order of day and month, through a noon and a midnight.
        let (first, mut text) = (12 * 24 + random.i64(0..24), "Zeit;Normalized RU\n".to_owned());
        for (hour, percent) in (first..).zip(1..=30) {
            let when = chrono::DateTime::from_timestamp(START + hour * 3_600, 0).unwrap();
            let when = when.format(&format).to_string().replace('~', halves[usize::from(hour % 24 >= 12)]);
            text += &format!("{when};{before}{percent},5{after}\n");
        }
        let expected = (1..=30).map(|percent| f64::from(percent * 100 + 50)).collect();
        assert_eq!(read(&text, json!({})), (first * 3_600, 3_600, expected), "{text}");
    }
}

#[test]
fn what_only_looks_like_a_time_is_refused() {
    for time in ["9", "9.5", "13:00 p.m.", "오전 1:00 PM", "25.00", "1:00 EST", "1:00 2", "?? 1:00"] {
        let text = format!("time;RU/s\n2026-06-01 00:00;1\n2026-06-01 {time};2\n");
        assert_eq!(refusal(&[text.into()], usual(json!({}))).line, Some(3), "{time}");
    }
}

#[test]
fn first_rows_whose_times_cannot_be_read_do_not_pass_for_titles() {
    for header in ["time,value", "Zeit,RU/s"] {
        let text =
            format!("{header}\n2026-06-01 ?? 1:00,9\nsoon,8\n2026-06-01 03:00,1\n2026-06-01 04:00,2\n");
        assert_eq!(refusal(&[text.into()], usual(json!({}))).line, Some(2), "{header}");
    }
}

#[test]
fn a_date_that_reads_two_ways_is_asked_about_unless_another_settles_it() {
    let text = "time,RU/s\n06/07/2026 00:00,1\n06/07/2026 01:00,2\n";
    assert_eq!(asked(&[text.into()], usual(json!({}))), ["dateOrder"]);
    assert_eq!(read(text, json!({ "dateOrder": "mdy" })).0, 6 * 86_400);
    assert_eq!(read(text, json!({ "dateOrder": "dmy" })).0, 35 * 86_400);
    assert_eq!(
        read("day,RU/s\n12/06/2026,1\n13/06/2026,2\n", json!({})),
        (11 * 86_400, 86_400, vec![1.0, 2.0])
    );
}

#[test]
fn a_number_that_reads_two_ways_is_asked_about_unless_another_settles_it() {
    let table = |first: &str, second: &str| {
        format!("time;RU/s\n2026-06-01 00:00;{first}\n2026-06-01 01:00;{second}\n")
    };
    assert_eq!(asked(&[table("1.234", "5").into()], usual(json!({}))), ["decimalMark"]);
    assert_eq!(read(&table("1.234", "5"), json!({ "decimalMark": "comma" })).2, [1_234.0, 5.0]);
    for (first, second, expected) in [
        ("1.234", "5,5", [1_234.0, 5.5]),
        ("1,234", "5,5", [1.23, 5.5]),
        ("1,234", "1,234,567", [1_234.0, 1_234_567.0]),
        ("1 234,5", "1'000", [1_234.5, 1_000.0]),
        ("1.5e3", "1.23 Mil", [1_500.0, 1_230_000.0]),
    ] {
        assert_eq!(read(&table(first, second), json!({})).2, expected, "{first}");
    }
}

#[test]
fn what_surrounds_a_table_makes_no_difference() {
    for text in [
        "Usage report\nExported,2026-07-01\n\n TIME , ru/s \n2026-06-01 00:00, 1\n\n,\n2026-06-01 01:00, 2\nTotal,3",
        "time,RU/s\r2026-06-01 00:00,1\r2026-06-01 01:00,2\r",
        "row,RU per second,note,time\n1,1,a,2026-06-01 00:00\nrow,RU per second,note,time\n2,2,b,2026-06-01 01:00\n",
        "time,RU/s\n,-\n2026-06-01 00:00,1\n2026-06-01 01:00,2\n",
        "Time,Partition,Demand\n(UTC),,[RU/s]\n2026-06-01 00:00,7,1\n2026-06-01 01:00,7.0,2\n",
        "\u{feff}\"time\";\"RU/S\"\r\n\"2026-06-01 00:00\";\"1,0\"\r\n\"2026-06-01 01:00\";\"2,0\"\r\n;\r\n",
        "Date;Time;RU/s\n2026-06-01;00.00;1\n2026-06-01;01.00;2\n",
        "Date,Cost\nJune,12\n\ntime,container,RU/s,Cost\n2026-06-01 00:00,pm,1,3\n2026-06-01 01:00,pm,2,3\n",
        "Date|Time|RU/s\n2026-06-01|00:00|1\n2026-06-01|01:00|2\n",
        "time,metric,value\n2026-06-01 00:00,RU/s,1\n2026-06-01 00:00,latency,9\n2026-06-01 01:00,RU/s,2\n",
        r#"{"time":"2026-06-01 00:00","rus":1} {"time":"2026-06-01 01:00","rus":2}"#,
    ] {
        assert_eq!(read(text, json!({})), (0, 3_600, vec![1.0, 2.0]), "{text}");
    }
}

#[test]
fn an_unnamed_metric_is_asked_about() {
    for header in ["", "time\tvalue\n", "time\tRUs\n", "time\ttotal_rus\n"] {
        let text = format!("{header}2026-06-01 00:00\t60\n2026-06-01 00:01\t30\n");
        assert_eq!(asked(&[text.clone().into()], usual(json!({}))), ["metric"], "{header}");
        assert_eq!(read(&text, json!({ "metric": "rus" })).2, [60.0, 30.0]);
        assert_eq!(read(&text, json!({ "metric": "TotalRequestUnits" })).2, [1.0, 0.5]);
    }
}

#[test]
fn percentages_that_may_be_fractions_are_asked_about() {
    let text = "time,Normalized RU Consumption\n2026-06-01 00:00,0.5\n";
    assert_eq!(asked(&[text.into()], usual(json!({}))), ["fullScale"]);
    assert_eq!([1, 100].map(|scale| read(text, json!({ "fullScale": scale })).2[0]), [5_000.0, 50.0]);
}

#[test]
fn a_slightly_unsteady_clock_keeps_its_interval() {
    let text =
        "time,TotalRequestUnits\n2026-06-01 00:00:01,60\n2026-06-01 00:01:00,120\n2026-06-01 00:02:02,180\n";
    assert_eq!(read(text, json!({})), (0, 60, vec![1.0, 2.0, 3.0]));
}

#[test]
fn times_without_a_zone_are_utc_unless_answered() {
    let text = "time,RU/s\n2026-06-01 02:00,1\n";
    assert!(notes(&import(&[text.into()], usual(json!({}))), "read as UTC"));
    assert_eq!(read(text, json!({ "utcOffsetMinutes": 120 })).0, 0);
}

#[test]
fn every_text_format_reads_the_same_as_windows_saves_it() {
    for (format, file) in every_format(&[vec![12.0; 320], vec![48.0; 320]]) {
        let Ok(text) = String::from_utf8(file) else { continue };
        let text = format!("\u{feff}\r\n{}\r\n", text.replace(['\u{feff}', '\r'], "").replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for file in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.clone().into()] {
            let scenario = import(&[file], usual(json!({}))).scenario;
            // 600 and 2,400 RU/s for 320 hours, at 1.5 meter units for 100 RU/s.
            assert_eq!(ruscope::evaluate(&scenario).unwrap().meter_units, 14_400.0, "{format}");
        }
    }
}
