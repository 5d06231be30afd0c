//! The frozen synthetic files in `fixtures`, against values worked out by hand.

use ruscope::{
    Mode, Rus, Scenario, Time,
    scenario::{Api, BackupPolicy, Column, Metric},
};
use ruscope_import::{Importer, Outcome, Problem};
use serde_json::json;

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn edited(path: &str, from: &str, to: &str) -> Vec<u8> {
    let text = String::from_utf8(fixture(path)).unwrap();
    assert!(text.contains(from));
    text.replace(from, to).into()
}

/// On autoscale to 10,000 RU/s in one region, unless the file says otherwise. Nothing else may be asked.
fn import(bytes: &[u8]) -> Scenario {
    let mut importer = Importer::default();
    importer.read("file", bytes).unwrap();
    let answers = json!({ "region": "eastus2", "mode": "autoscale", "rus": 10_000, "dynamicScaling": true });
    match importer.resolve(&serde_json::from_value(answers).unwrap(), None).unwrap() {
        Outcome::Done(imported) => imported.scenario,
        asked => panic!("{asked:?}"),
    }
}

fn refusal(bytes: &[u8]) -> Problem {
    Importer::default().read("file", bytes).unwrap_err()
}

fn values(column: &Column) -> Vec<f64> {
    column.values().map(Option::unwrap).collect()
}

#[track_caller]
fn assert_load(scenario: &Scenario, start: &str, step: u32, expected: &[&[f64]]) {
    let trace = scenario.resources[0].trace().unwrap();
    assert_eq!((trace.start, trace.step_seconds), (Time::parse(start).unwrap(), step));
    assert_eq!(trace.series.iter().map(|series| values(&series.rus)).collect::<Vec<_>>(), expected);
}

#[test]
fn the_portals_title_rows_give_the_zone_the_date_order_and_the_account() {
    let day_first = fixture("portal/india.csv");
    for file in [day_first, edited("portal/india.csv", "2/6/2026", "6/2/2026")] {
        let scenario = import(&file);
        assert_load(&scenario, "2026-06-02T05:58:00Z", 60, &[&[3_000.0, 8_000.0, 6_000.0, 2_000.0]]);
        // Two hours in UTC, which peak at 8,000 and 6,000 RU/s: (80 + 60) × 1.5.
        assert_eq!(ruscope::evaluate(&scenario).unwrap().meter_units, 210.0);
        assert_eq!(scenario.account.name.as_deref(), Some("till"));
        assert_ne!(scenario.resources[0].name, "till");
    }
    let workbook = import(&fixture("portal/japan.xlsx"));
    assert_load(&workbook, "2026-06-01T21:00:00Z", 6 * 3_600, &[&[1_500.0, 4_500.0, 2_500.0]]);
}

#[test]
fn a_portal_chart_keeps_its_hours_when_the_clocks_change() {
    let expected = [1_000.0, 2_000.0, 3_000.0, 4_000.0, 5_000.0];
    assert_load(&import(&fixture("portal/clocks-go-back.csv")), "2026-11-01T04:00:00Z", 3_600, &[&expected]);
    let forward = "Sun Mar 29 2026 00:00:00 GMT+0100 (CET),\nSun Mar 29 2026 06:00:00 GMT+0200 (CEST),\n\
                   ,Normalized RU Consumption (Max)\n29.03.2026 00:00,10\n29.03.2026 01:00,20\n\
                   29.03.2026 03:00,30\n29.03.2026 04:00,40\n29.03.2026 05:00,50\n";
    assert_load(&import(forward.as_bytes()), "2026-03-28T23:00:00Z", 3_600, &[&expected]);
}

#[test]
fn a_storage_accounts_log_adds_up_each_partitions_requests_once() {
    let scenario = import(&fixture("storage-account/PT1H.json"));
    assert_load(&scenario, "2026-06-02T08:00:00Z", 1, &[&[200.0, 0.0, 40.0], &[5.0, 0.0, 1.25]]);
    assert_eq!((scenario.account.name.as_deref(), &*scenario.resources[0].name), (Some("till"), "receipts"));
    assert!(!format!("{scenario:?}").contains("secret"));

    let text = String::from_utf8(fixture("storage-account/PT1H.json")).unwrap();
    let respelled = import(text.replacen("East US 2", "eastus2", 1).as_bytes());
    assert_load(&respelled, "2026-06-02T08:00:00Z", 1, &[&[200.0, 0.0, 40.0], &[5.0, 0.0, 1.25]]);

    // Two requests a minute apart are not two totals for a minute.
    let seconds = [&[7.0][..], &[0.0; 59], &[9.0]].concat();
    assert_load(&import(&fixture("storage-account/records.json")), "2026-06-02T08:00:00Z", 1, &[&seconds]);
}

#[test]
fn each_apis_code_for_throttling_counts_as_429() {
    for (name, code) in
        [("MongoRequests", "16500"), ("CassandraRequests", "4097"), ("GremlinRequests", "429")]
    {
        let file = String::from_utf8(edited("azure-cli/mongodb-metrics.json", "16500", code)).unwrap();
        let scenario = import(file.replace("MongoRequests", name).as_bytes());
        // 720,000 and 1,800,000 RU, each over 3,600 seconds.
        assert_load(&scenario, "2026-06-02T08:00:00Z", 3_600, &[&[200.0, 500.0]]);
        let resource = &scenario.resources[0];
        let observed =
            |metric| values(&resource.observed.iter().find(|it| it.metric == metric).unwrap().values);
        assert_eq!(observed(Metric::HundredRequests), [9.0, 20.0], "{name}");
        assert_eq!(observed(Metric::HundredThrottled), [0.0, 3.0], "{name}");
        assert_eq!(resource.storage_gb, 3.0);
    }
}

#[test]
fn an_account_gives_its_throughput_limit_and_backup_tier() {
    let account = import(&fixture("azure-cli/account.json")).account;
    assert_eq!((account.api, account.backup.policy), (Api::Mongodb, BackupPolicy::Continuous35Days));
    assert_eq!((account.throughput_limit, &*account.regions[0].name), (Some(Rus(12_000)), "eastus2"));
    assert_eq!(import(&edited("azure-cli/account.json", "12000", "-1")).account.throughput_limit, None);
}

#[test]
fn settings_written_one_after_another_are_all_read() {
    let scenario = import(&fixture("azure-cli/throughput.json"));
    let settings: Vec<_> = scenario.resources.iter().map(|it| (&*it.name, it.mode, it.rus)).collect();
    let expected =
        [("receipts", Mode::Autoscale, Some(Rus(6_000))), ("refunds", Mode::Manual, Some(Rus(700)))];
    assert_eq!(settings, expected);
}

#[test]
fn each_locales_spreadsheet_gives_the_same_load() {
    for locale in ["canadian", "danish", "hungarian", "korean", "turkish"] {
        let scenario = import(&fixture(&format!("spreadsheet/{locale}.csv")));
        assert_load(&scenario, "2026-06-02T12:00:00Z", 3_600, &[&[2_200.0, 750.0]]);
    }
}

#[test]
fn text_that_is_not_utf8_is_refused_only_where_it_is_used() {
    let used: [&[u8]; 6] = [
        &fixture("spreadsheet/windows-1252.csv"),
        b"time,caf\xe9 RU/s\n2026-06-02,1\n",
        b"time;RU/s\n2026-06-02;1\xa0200\n",
        b"\xbd\xc3\xb0\xa3,RU/s\n2026-06-02 \xbf\xc0\xc8\xc4 1:00,1\n",
        b"{\"timeseries\":[{\"metadatavalues\":[{\"name\":\"collectionname\",\"value\":\"caf\xe9\"}]}]}",
        b"{\"id\":\"/databaseAccounts/a/sqlDatabases/caf\xe9\",\"resource\":{\"throughput\":400}}",
    ];
    for bytes in used {
        assert!(refusal(bytes).message.contains("CSV UTF-8"), "{}", refusal(bytes));
    }
    assert_eq!((refusal(used[0]).line, refusal(used[0]).column), (Some(2), Some(2)));
    let unused = b"\xdcbersicht\ntime,RU/s,Erkl\xe4rung\n2026-06-02 00:00,1,gr\xfcn\n2026-06-02 01:00,2,\n";
    assert_load(&import(unused), "2026-06-02T00:00:00Z", 3_600, &[&[1.0, 2.0]]);
}

#[test]
fn other_files_are_refused_by_name() {
    for (path, name) in [
        ("cost-management/pay-as-you-go.csv", "a cost export"),
        ("cost-management/azure-usage.csv", "a cost export"),
        ("cost-management/usage-details.json", "a cost export"),
        ("templates/main.bicep", "a Bicep file"),
        ("templates/main.tf", "a Terraform file"),
        ("templates/state.json", "a Terraform file"),
        ("templates/azuredeploy.json", "an ARM template"),
        ("storage-account/other-category.json", "DataPlaneRequests"),
    ] {
        let problem = refusal(&fixture(path));
        assert!(problem.message.contains(name), "{path}: {problem}");
    }
}

#[test]
fn too_many_title_rows_are_refused_with_the_limit() {
    let titled = |rows| "A title\n".repeat(rows) + "time,RU/s\n2026-06-02 00:00,1\n2026-06-02 01:00,2\n";
    assert_load(&import(titled(198).as_bytes()), "2026-06-02T00:00:00Z", 3_600, &[&[1.0, 2.0]]);
    for rows in [199, 201] {
        assert!(refusal(titled(rows).as_bytes()).message.contains("first 200 rows"));
    }
}

#[test]
fn a_blank_file_is_read_without_error() {
    for text in [String::new(), "\u{feff}\r\n".into(), " ".repeat(600_000)] {
        assert_eq!(Importer::default().read("file", text.as_bytes()), Ok(()));
    }
}
