//! Runs `collect.sh` and `collect.ps1` against the stand-in for `az`, through to each account's true bill.
//!
//! It needs Bash, zip and PowerShell, which `cargo xtask test collector` provides.

use std::{
    env, fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use chrono::{Datelike, TimeDelta};
use ruscope::{Calculator, Scenario, advice::Shell};
use ruscope_import::{Answers, ImportedEstate, Importer, Onto, Outcome, collector};
use ruscope_simulation::{Account, Api, Case, Month, NOW, StandIn, as_it_was};
use serde_json::{Value, json};

const SUBSCRIPTION: &str = "00000000-0000-0000-0000-000000000002";

/// An account of each API, two with a shared database and a serverless one.
fn seeds() -> Vec<u64> {
    let shares = |it: &Account| it.living().any(|(_, resource)| resource.shared_containers.is_some());
    let kinds: [&dyn Fn(&Account) -> bool; 6] = [
        &|it| it.api == Api::Nosql && shares(it) && it.living().count() > 2,
        &|it| it.api == Api::Mongodb && shares(it) && it.regions.len() > 1,
        &|it| it.api == Api::Cassandra && !it.is_serverless(),
        &|it| it.api == Api::Gremlin && !it.is_serverless(),
        &|it| it.api == Api::Table && !it.is_serverless(),
        &|it| it.is_serverless(),
    ];
    let first = |kind: &dyn Fn(&Account) -> bool| {
        (0..10_000).find(|&seed| {
            let case = Case::from_seed(seed);
            // The stand-in moves the data to end today, which must keep its days of the week.
            let end = case.account.start + TimeDelta::hours(case.account.hours as i64);
            end.weekday() == NOW.weekday() && kind(&case.account) && case.settles_the_month()
        })
    };
    kinds.into_iter().map(|kind| first(kind).expect("some seed is of this kind")).collect()
}

struct Run {
    folder: PathBuf,
    stand_in: StandIn,
    output: Output,
}

impl Run {
    fn of(shell: Shell, name: &str, arguments: &[&str]) -> Run {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{shell:?} [{name}]"));
        let _ = fs::remove_dir_all(&folder);
        let (memory, seeds) = (folder.join("memory"), seeds());
        fs::create_dir_all(&memory).unwrap();
        for (shell, file) in [(Shell::Bash, "collect.sh"), (Shell::PowerShell, "collect.ps1")] {
            fs::write(folder.join(file), collector::script(shell)).unwrap();
        }
        let line: &[&str] = match shell {
            Shell::Bash => &["bash", "collect.sh"],
            Shell::PowerShell => &["pwsh", "-NoProfile", "-File", "collect.ps1"],
        };
        let stand_in = Path::new(env!("CARGO_BIN_EXE_az")).parent().unwrap().to_owned();
        let path = env::var_os("PATH").unwrap_or_default();
        let output = Command::new(line[0])
            .args(line[1..].iter().chain(arguments))
            .current_dir(&folder)
            .env("PATH", env::join_paths([stand_in].into_iter().chain(env::split_paths(&path))).unwrap())
            .env("AZ_SEEDS", seeds.iter().map(|seed| format!("{seed} ")).collect::<String>())
            .env("AZ_MEMORY", &memory)
            .env("RUSCOPE_NOW", (NOW + TimeDelta::minutes(42)).timestamp().to_string())
            .env("TZ", "Asia/Kolkata")
            .envs([("POWERSHELL_TELEMETRY_OPTOUT", "1"), ("POWERSHELL_UPDATECHECK", "Off")])
            .output()
            .expect("the shell is installed");
        Run { folder, stand_in: StandIn::new(&seeds, memory), output }
    }

    fn said(&self) -> String {
        String::from_utf8_lossy(&[&self.output.stderr[..], &self.output.stdout].concat()).into()
    }

    fn archive(&self) -> Vec<u8> {
        fs::read(self.folder.join("ruscope-2027-01-04-0042.zip"))
            .unwrap_or_else(|_| panic!("{}", self.said()))
    }

    /// The name and text of each file in the archive.
    fn files(&self) -> Vec<(String, String)> {
        let mut archive = zip::ZipArchive::new(Cursor::new(self.archive())).unwrap();
        let count = archive.len();
        let file = |at| {
            let (mut file, mut text) = (archive.by_index(at).unwrap(), String::new());
            file.read_to_string(&mut text).unwrap();
            (file.name().unwrap().into_owned(), text)
        };
        (0..count).map(file).collect()
    }
}

fn import(archive: &[u8]) -> ImportedEstate {
    let mut importer = Importer::default();
    importer.read("ruscope.zip", archive).unwrap();
    match importer.resolve_estate(&Answers::default(), Onto::Nothing, |_, _, _| ()).unwrap() {
        Outcome::Done(imported) => *imported,
        questions => panic!("{}", json!(questions)),
    }
}

fn check_bills(scenario: Scenario, account: &Account) {
    let assert_near = |figure: &Value, truth: f64| {
        let error = figure.as_f64().map(|figure| (figure - truth).abs());
        assert!(error.is_some_and(|it| it <= 0.01 * truth + 0.1), "{figure}, truly {truth}: {account}");
    };
    // The serverless price is on the second page.
    let is_priced = |it: &ruscope::scenario::RegionRates| it.manual.is_some() && it.serverless.is_some();
    assert!(
        scenario.prices.regions.iter().filter(|it| is_priced(it)).count()
            >= account.regions_at(account.today()).count()
    );
    let calculator = Calculator::new(scenario).unwrap();
    let past = json!(calculator.as_it_was().unwrap());
    assert_eq!(past["hours"], account.hours, "{account}");
    assert_near(&past["throughput"], as_it_was(account).total());
    assert_near(
        &json!(calculator.evaluate())["monthly"]["throughput"],
        Month::unchanged(account).bill().monthly(),
    );
}

fn gives_every_bill(shell: Shell) {
    let run = Run::of(shell, "all", &[]);
    let (files, said) = (run.files(), run.said());
    let failures = &files.iter().find(|(name, _)| name == "failures.txt").unwrap().1;
    assert!(failures.lines().count() == 1 && failures.contains("IndexUsage"), "{said}");
    assert!(
        failures.contains("AuthorizationFailed") && run.output.stdout.ends_with(failures.as_bytes()),
        "{said}"
    );
    assert_eq!(run.output.status.code(), Some(1));
    assert!(said.contains("trying again"), "{said}");
    assert!(files.iter().all(|(_, text)| text.len() < 4_000_000));
    let first = files.iter().filter_map(|(name, _)| name.rsplit('/').next()).min();
    assert!(first.unwrap().starts_with("2026-11-01T00-"), "{first:?}");

    let ImportedEstate { estate, notes, .. } = import(&run.archive());
    let notes = json!(notes).to_string();
    assert!(notes.contains("AuthorizationFailed"), "{notes}");
    assert!(!notes.contains("exactly 10 series") && !notes.contains("left out"), "{notes}");
    assert_eq!(estate.accounts.len(), run.stand_in.accounts.len());
    for (at, account) in run.stand_in.accounts.iter().enumerate() {
        let settings = files.iter().filter(|(name, _)| name.contains(&format!("/account-{at}/throughput-")));
        assert_eq!(
            settings.count(),
            if account.is_serverless() { 0 } else { account.living().count() },
            "{account}"
        );
        let imported = estate.accounts.iter().find(|it| it.account.name == Some(format!("account-{at}")));
        check_bills(imported.unwrap().clone(), account);
    }
}

fn takes_only_what_is_named(shell: Shell) {
    let run = Run::of(shell, "one", &["-a", "account-3", SUBSCRIPTION]);
    let mut folders: Vec<_> =
        run.files().into_iter().filter_map(|it| Some(it.0.rsplit_once('/')?.0.to_owned())).collect();
    folders.sort();
    folders.dedup();
    assert_eq!(folders, [&format!("{SUBSCRIPTION}/synthetic(eu)/account-3"), "prices"]);

    let run = Run::of(shell, "none", &["-a", "account-2", SUBSCRIPTION]);
    assert!(
        run.output.status.code() == Some(2) && run.said().contains("No Cosmos DB account"),
        "{}",
        run.said()
    );
}

#[cfg(unix)]
#[test]
fn bash_gives_every_bill_despite_throttling_and_a_failure() {
    gives_every_bill(Shell::Bash);
}

#[test]
fn powershell_gives_every_bill_despite_throttling_and_a_failure() {
    gives_every_bill(Shell::PowerShell);
}

#[cfg(unix)]
#[test]
fn bash_takes_only_what_is_named() {
    takes_only_what_is_named(Shell::Bash);
}

#[test]
fn powershell_takes_only_what_is_named() {
    takes_only_what_is_named(Shell::PowerShell);
}

#[test]
fn the_stand_in_refuses_a_write_a_key_and_an_oversized_reply() {
    // With nowhere to remember, it never throttles.
    let stand_in = StandIn::new(&[], Path::new(env!("CARGO_TARGET_TMPDIR")).join("no such folder"));
    let refusal =
        |line: &str| stand_in.run(&line.split(' ').map(String::from).collect::<Vec<_>>()).unwrap_err();
    for line in [
        "cosmosdb keys list",
        "cosmosdb sql container throughput update",
        "rest --method post",
        "group delete",
    ] {
        assert!(refusal(line).contains("not a read"), "{line}");
    }
    let split = ["DatabaseName", "CollectionName", "Region", "PartitionKeyRangeId"]
        .map(|it| format!("{it}%20eq%20'*'"));
    let line = format!(
        "rest --method get --url /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/synthetic(eu)\
         /providers/Microsoft.DocumentDB/databaseAccounts/account-0/providers/Microsoft.Insights/metrics\
         ?metricnames=NormalizedRUConsumption&aggregation=Maximum&interval=PT1H&top=1000\
         &timespan=2026-12-01T00:00:00Z/2026-12-31T00:00:00Z&$filter={}",
        split.join("%20and%20")
    );
    assert!(refusal(&line).contains("ResponseTooLarge"));
}
