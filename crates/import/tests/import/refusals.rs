//! What cannot be read is refused with its place and what to do.

use std::io::{Cursor, Write};

use ruscope_import::{Importer, limits};
use serde_json::json;

use crate::{files::*, import, mutation, refusal, usual};

#[test]
fn a_bad_cell_is_named_with_its_line_and_column() {
    let good: String = (0..20_000).map(|minute| format!("{},5\n", time(minute * 60))).collect();
    let problem =
        refusal(&[format!("time,Normalized RU\n{good}\n2026-07-01T00:00:00Z,n/a\n").into()], json!({}));
    let expected = "file0, line 20003, column \"Normalized RU\": found \"n/a\", expected a number that is not \
                    negative. Leave the cell empty to mark a gap.";
    assert_eq!((problem.to_string().as_str(), problem.column), (expected, Some(2)));
}

#[test]
fn faults_in_a_table_are_not_read_past() {
    for (rows, line, words) in [
        ("2026-06-01 01:00,101", 3, "percentage from 0 to 100"),
        ("2026-06-01 01:00,-1", 3, "not negative"),
        ("2026-06-01 01:00,12,5", 3, "3 cells under 2 headings"),
        ("2026-06-31 01:00,1", 3, "a date and time"),
        ("1.78041E+12,1", 3, "a date and time"),
        ("2026-06-01 01:00,\"1\n2026-06-01 02:00,1", 3, "does not end"),
        ("13/06/2026 01:00,1\n06/14/2026 01:00,1", 4, "same order"),
        ("2026-06-01 01:00,1.5\n2026-06-01 02:00,\"1,5\"", 4, "same decimal mark"),
    ] {
        let problem =
            refusal(&[format!("time,Normalized RU\n2026-06-01 00:00,5\n{rows}\n").into()], json!({}));
        assert!(problem.line == Some(line) && problem.message.contains(words), "{rows}: {problem}");
    }
}

#[test]
fn other_files_get_a_message_that_says_what_to_do() {
    let metrics = normalized(&[("", &[1.0, 2.0])]);
    let failed = String::from_utf8_lossy(&metrics).replace("Success", "InvalidSeries");
    let cases: [(&[u8], &str); 16] = [
        (b"WARNING: in preview\n{\n  \"value\": []\n}", "before this JSON"),
        (br#"{"tables":[{"rows":[["2026-06-01",1]],"columns":[]}]}"#, "no columns before"),
        (b"time,container,RU/s\n2026-06-01,a,1\n2026-06-02,,2\n", "on every row"),
        (&throughput("db", json!({ "throughput": 400, "autoscaleSettings": {} })), "a throughput"),
        (b"", "empty file"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary data"),
        (b"PK\x03\x04 damaged", "cut short or damaged"),
        (b"59\tPT1M\tMicrosoft.DocumentDB/databaseAccounts\twestus\t1\n", "--output json"),
        (b"name,size\na,1\n", "a column of times"),
        (&metrics[..metrics.len() / 2], "cut short"),
        (failed.as_bytes(), "InvalidSeries"),
        (br#"{"Name":{"Value":"TotalRequests"},"Timeseries":["TimeSeriesElement"]}"#, "-Depth"),
        (br#"{"tables":[],"error":{"message":"partial result"}}"#, "partial result"),
        (br#"{"version":1,"resources":[]}"#, "saved scenario"),
        (&normalized(&[("", &[GAP])]), "no values"),
        (b"time,shard,RU/s\n2026-06-01,a,1\n2026-06-01,b,2\n", "two different values"),
    ];
    for (bytes, words) in cases {
        let problem = refusal(&[bytes.into()], usual(json!({})));
        assert!(
            problem.file.as_deref() == Some("file0") && problem.message.contains(words),
            "{words}: {problem}"
        );
    }
}

#[test]
fn bad_json_is_named_with_its_line_and_column() {
    let problem = refusal(&[b"{\n  \"value\": [1 2]\n}".into()], json!({}));
    assert_eq!((problem.line, problem.column), (Some(2), Some(15)));
}

#[test]
fn two_accounts_are_not_mixed() {
    let other = String::from_utf8(account(&["West US"], json!({}))).unwrap().replace("/shop", "/depot");
    assert!(
        refusal(&[normalized(&[("", &[1.0])]), other.into()], usual(json!({})))
            .message
            .contains("several accounts: depot, shop")
    );
}

#[test]
fn limits_are_refused() {
    assert!(Importer::default().begin("large", Some(limits::FILE_BYTES + 1)).is_err());
    assert!(Importer::default().begin("large", Some(limits::FILE_BYTES)).is_ok());
    for (text, words) in [
        ("time,RU/s\n2020-01-01,1\n2020-01-02,1\n2026-01-01,1\n".into(), "26,304 hours"),
        (
            "time,RU/s\n2026-01-01 00:00:00,1\n2026-01-01 00:00:01,1\n2026-12-01 00:00:00,1\n".into(),
            "10,000,000 steps",
        ),
        ("time,RU/s\n2026-01-01,50000000\n".into(), "the most is 40,000,000"),
        ("[".repeat(100), "64 levels"),
        (format!("time,RU/s\n\"{}", "x".repeat(limits::ROW_BYTES)), "does not end"),
    ] {
        let problem = refusal(&[String::into_bytes(text)], usual(json!({})));
        assert!(problem.message.contains(words), "{words}: {problem}");
    }
}

#[test]
fn a_workbook_that_declares_too_large_a_part_is_refused() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<workbook/>").unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    // The unpacked size is 24 bytes into the part's entry in the central directory.
    let entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert!(refusal(&[bytes], json!({})).message.contains("250 MB"));
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_valid_scenario() {
    let seeds = mutation::seeds();
    for parser in mutation::PARSERS {
        let imported = (0..300).filter(|&number| mutation::Case::new(parser, &seeds, number).run()).count();
        assert!((1..300).contains(&imported), "{parser}: {imported} of 300 gave a scenario");
    }
}

#[test]
fn files_without_values_are_refused_before_any_question_unless_others_have_some() {
    let (blank, usage) = (normalized(&[("", &[GAP])]), normalized(&[("", &[1.0])]));
    assert!(refusal(std::slice::from_ref(&blank), json!({})).message.contains("a period with traffic"));
    let imported = import(&[blank, Vec::new(), usage], usual(json!({})));
    assert_eq!(crate::loads(&imported), [[100.0]]);
    assert!(
        imported.notes.iter().any(|it| it.file.as_deref() == Some("file1") && it.text.contains("empty file"))
    );
}

#[test]
fn too_many_containers_are_refused_with_the_limit_on_resources() {
    for count in [1_001, 5_001] {
        let rows: String = (0..count).map(|at| format!("2026-06-01,c{at},1\n")).collect();
        let problem = refusal(&[format!("time,container,RU/s\n{rows}").into()], usual(json!({})));
        assert!(problem.message.contains("more than 1,000 containers"), "{problem}");
    }
}

#[test]
fn what_the_engine_would_refuse_is_refused() {
    // Each of 1,000 series counts in three regions for 7,000 hours, which is 21 million series-hours.
    let cells = (0..7_000).map(|hour| (hour, 0)).chain((1..1_000).map(|id| (0, id)));
    let rows: String = cells.map(|(hour, id)| format!("{},{id},1\n", time(hour * 3_600))).collect();
    let files = [
        format!("time,partition,RU/s\n{rows}").into(),
        account(&["East US 2", "West US", "East US"], json!({})),
    ];
    assert!(refusal(&files, usual(json!({}))).message.contains("20,000,000"));
}
