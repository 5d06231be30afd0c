//! The files of several accounts.

use fastrand::Rng;
use ruscope::{Estate, Scenario, scenario::Account};
use ruscope_import::{AccountRef, ImportedEstate, Importer, Onto, Outcome, Problem, Removal, example_estate};
use ruscope_simulation::{Case, export};
use serde_json::{Value, json};

use crate::{
    files::{self, File},
    unlisted,
};

pub type Named = (String, File);

pub fn attempt(files: &[Named], answers: Value, onto: Onto) -> Result<Outcome<ImportedEstate>, Problem> {
    let mut importer = Importer::default();
    for (name, bytes) in files {
        importer.read(name, bytes).or_else(|problem| importer.set_aside(problem))?;
    }
    importer.resolve_estate(&serde_json::from_value(answers).unwrap(), onto, |_, _, _| {})
}

fn done(outcome: Result<Outcome<ImportedEstate>, Problem>) -> ImportedEstate {
    match outcome.unwrap() {
        Outcome::Done(imported) => *imported,
        Outcome::Questions { questions } => {
            panic!("{:?}", Vec::from_iter(questions.iter().map(|it| &it.text)))
        }
    }
}

pub fn import(files: &[Named]) -> ImportedEstate {
    done(attempt(files, json!({}), Onto::Nothing))
}

fn add(base: &Estate, files: &[Named]) -> Estate {
    let stored: Estate = serde_json::from_str(&serde_json::to_string(base).unwrap()).unwrap();
    done(attempt(files, json!({}), Onto::Estate(&stored))).estate
}

pub fn bare(estate: &Estate) -> Vec<Scenario> {
    estate.accounts.iter().map(unlisted).collect()
}

pub fn names(estate: &Estate) -> Vec<&str> {
    estate.accounts.iter().map(|it| it.account.name.as_deref().unwrap_or("")).collect()
}

pub fn renamed(file: &[u8], name: &str) -> File {
    String::from_utf8_lossy(file).replace("Accounts/shop", &format!("Accounts/{name}")).into_bytes()
}

/// An account in one region, with one container on manual throughput.
pub fn account(name: &str, rus: u64) -> Vec<Named> {
    let files = [
        ("account", files::account(&["East US 2"], json!({}))),
        ("throughput", files::throughput("db/containers/orders", json!({ "throughput": rus }))),
        ("load", files::normalized(&[("databasename=db,collectionname=orders", &[10.0, 20.0])])),
    ];
    files.map(|(kind, file)| (format!("{name}/{kind}.json"), renamed(&file, name))).into()
}

/// Each account's manual RU/s.
pub fn settings(estate: &Estate) -> Vec<Vec<u64>> {
    estate.accounts.iter().map(|it| it.resources.iter().map(|it| it.setting().rus.0).collect()).collect()
}

fn two() -> Vec<Named> {
    [account("west", 2_000), account("east", 1_000)].concat()
}

fn prices() -> Named {
    ("prices.json".into(), files::prices("USD", &[("eastus2", "RUs", "100 RU/s", 0.016)]))
}

fn table() -> File {
    b"time,container,RU/s\n2026-06-01T00:00Z,carts,60\n2026-06-01T01:00Z,carts,20\n".into()
}

fn remove(
    base: &Estate,
    account: Option<AccountRef>,
    file: Option<usize>,
) -> Result<Outcome<ImportedEstate>, Problem> {
    let mut importer = Importer::default();
    importer.remove_from_estate(Removal { account, file });
    importer.resolve_estate(&Default::default(), Onto::Estate(base), |_, _, _| {})
}

#[test]
fn simulated_accounts_are_the_same_alone_together_in_turn_zipped_and_gzipped() {
    for round in 0..3 {
        let random = &mut Rng::with_seed(round);
        // These seeds are exported with nothing lost, so nothing is asked.
        let simulated = |at: u64| {
            let (Case { account, flaws }, name) =
                (Case::from_seed(5 * (3 * round + at)), format!("shop-{at}"));
            let named = |it: ruscope_simulation::File| {
                (format!("{name}/{}", it.name), renamed(it.text.as_bytes(), &name))
            };
            let files = export(&account, &ruscope_simulation::Flaws { two_exports: None, ..flaws });
            files.into_iter().map(named).collect::<Vec<_>>()
        };
        let mut groups: Vec<_> = (0..3).map(simulated).collect();
        let alone = |files: &Vec<Named>| bare(&import(&[&files[..], &[prices()]].concat()).estate);
        let expected: Vec<_> = groups.iter().flat_map(alone).collect();

        let mut all = [groups.concat(), vec![prices()]].concat();
        random.shuffle(&mut all);
        let gzipped: Vec<_> = all.iter().map(|(name, it)| (format!("{name}.gz"), files::gzip(it))).collect();
        let zipped = vec![("all.zip".into(), files::zip(&all))];
        for (form, files) in [("together", all), ("gzipped", gzipped), ("zipped", zipped)] {
            assert!(bare(&import(&files).estate) == expected, "{form}, round {round}");
        }
        groups.push(vec![prices()]);
        random.shuffle(&mut groups);
        let in_turn = groups[1..].iter().fold(import(&groups[0]).estate, |base, files| add(&base, files));
        assert!(bare(&in_turn) == expected, "in turn, round {round}");
    }
}

#[test]
fn prices_reach_every_account_whenever_they_come_and_leave_all_at_once() {
    let rates = |estate: &Estate| -> Vec<_> {
        estate.accounts.iter().map(|it| it.prices.regions.first().and_then(|it| it.manual)).collect()
    };
    let first = add(&import(&[prices()]).estate, &two());
    let last = add(&import(&two()).estate, &[prices()]);
    assert_eq!(rates(&first), [Some(0.016); 2]);
    assert_eq!(bare(&first), bare(&last));
    let without = done(remove(&last, Some(AccountRef::Index(1)), Some(3))).estate;
    assert_eq!(without, import(&two()).estate);
}

#[test]
fn one_name_in_two_subscriptions_is_two_accounts() {
    let moved = |(name, file): Named| {
        (name, String::from_utf8_lossy(&file).replace("/subscriptions/", "/subscriptions/B").into_bytes())
    };
    let other: Vec<_> = account("shop", 2_000).into_iter().map(moved).collect();
    let together = import(&[other.clone(), account("shop", 1_000)].concat());
    assert_eq!(settings(&together.estate), [[1_000], [2_000]]);
    assert_eq!(add(&import(&other).estate, &account("shop", 1_000)), together.estate);
    let labels: std::collections::BTreeSet<_> = together.understood.iter().map(|it| &it.account).collect();
    assert_eq!(labels.len(), 2);
}

#[test]
fn one_reply_about_several_accounts_is_divided_but_one_table_is_refused() {
    let texts: Vec<_> = two().into_iter().map(|(_, file)| String::from_utf8(file).unwrap()).collect();
    let list = ("list.json".into(), format!("[{}]", texts.join(",")).into_bytes());
    assert_eq!(bare(&import(&[list]).estate), bare(&import(&two()).estate));

    let table = b"time,AccountName,container,RU/s\n2026-06-01T00:00Z,east,a,1\n2026-06-01T00:00Z,west,b,2\n";
    let problem = attempt(&[("log.csv".into(), table.into())], json!({}), Onto::Nothing).unwrap_err();
    assert!(problem.message.contains("several accounts in one table, such as east and west"), "{problem}");
}

#[test]
fn a_file_that_names_no_account_goes_by_its_folder_or_is_asked_about() {
    let with = |name: &str| [two(), vec![(name.into(), table())]].concat();
    let asked = |name, answers| match attempt(&with(name), answers, Onto::Nothing).unwrap() {
        Outcome::Questions { questions } => {
            (questions[0].key, questions[0].resource.clone(), questions[0].account.clone())
        }
        Outcome::Done(_) => panic!(),
    };
    assert_eq!(asked("usage.csv", json!({})), ("account", Some("usage.csv".into()), None));
    let about_carts = ("mode", Some("carts".into()), Some("west".into()));
    assert_eq!(
        asked("usage.csv", json!({ "resources": { "usage.csv": { "account": "west" } } })),
        about_carts
    );
    assert_eq!(asked("west/usage.csv", json!({})), about_carts);

    let answers = json!({ "mode": "manual", "rus": 400, "accounts": { "west": { "resources": { "carts": { "rus": 700 } } } } });
    let estate = done(attempt(&with("west/usage.csv"), answers, Onto::Nothing)).estate;
    assert_eq!(settings(&estate), [vec![1_000], vec![2_000, 700]]);

    let answers = json!({ "account": "north", "mode": "manual", "rus": 400, "region": "westus" });
    let estate = done(attempt(&with("usage.csv"), answers, Onto::Nothing)).estate;
    assert_eq!(names(&estate), ["east", "north", "west"]);
}

#[test]
fn typed_accounts_edits_and_the_shared_reservation_are_kept() {
    let resource = serde_json::from_value(json!({ "mode": "manual", "rus": 400 })).unwrap();
    let typed = Scenario::new(Account::in_regions(&["westus"]), vec![resource]);
    let reservation = serde_json::from_value(json!([{ "years": 1, "rus": 500 }])).unwrap();
    let base = Estate { reservation, ..Estate::new(vec![typed.clone()]) };
    let mut estate = add(&base, &account("west", 2_000));
    estate.accounts[1].account.name = Some("Renamed".into());
    let estate = add(&estate, &two());
    assert_eq!(names(&estate), ["", "east", "Renamed"]);
    assert_eq!((&estate.accounts[0], &estate.reservation), (&typed, &base.reservation));

    let beside_several = done(attempt(&two(), json!({}), Onto::Scenario(&typed))).estate;
    assert_eq!((&beside_several.accounts[0], beside_several.accounts.len()), (&typed, 3));
}

#[test]
fn a_removal_names_its_account() {
    let base = import(&two()).estate;
    let west = || Some(AccountRef::Name("west".into()));
    assert_eq!(done(remove(&base, west(), None)).estate.accounts, base.accounts[..1]);
    let fewer = done(remove(&base, west(), Some(2))).estate;
    assert_eq!(fewer.accounts[0], base.accounts[0]);
    assert!(base.accounts[1].resources[0].has_samples() && !fewer.accounts[1].resources[0].has_samples());
    for (account, file) in [(None, Some(0)), (west(), Some(3)), (Some(AccountRef::Index(2)), None)] {
        assert_eq!(remove(&base, account, file).unwrap_err().field.as_deref(), Some("remove"));
    }
}

#[test]
fn the_example_estate_needs_no_answer_and_each_account_has_an_exact_bill() {
    let files: Vec<_> = example_estate().into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    let ImportedEstate { estate, notes, .. } = import(&files);
    assert_eq!(settings(&estate).iter().map(Vec::len).collect::<Vec<_>>(), [6, 6, 8, 6, 4]);
    assert_eq!(notes, []);
    for account in &estate.accounts {
        let report = serde_json::to_value(ruscope::evaluate(account).unwrap()).unwrap();
        assert_eq!(report["certainty"], "exact", "{:?}", account.account.name);
    }
}
