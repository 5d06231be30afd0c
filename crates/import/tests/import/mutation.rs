//! Damages synthetic exports at random. No input may panic, and the engine must accept whatever is imported.

use std::io::{Cursor, Read, Write};

use fastrand::Rng;
use ruscope_import::{Answers, Importer, Onto, Outcome};
use serde_json::{Value, json};
use zip::result::ZipResult;

use crate::files::{self, File, GAP};

/// Each starts the names of its [`seeds`].
pub const PARSERS: [&str; 10] =
    ["metrics", "log", "diagnostic", "portal", "settings", "CSV", "CLI", "workbook", "zip", "gzip"];

const WORDS: &str = "0 1 -1 100 1e400 99999999999 0.5 1,234 1.234 NaN null \" , ; \t \n \r { } [ ] : % / é \u{feff} \
                     <empty> __Empty 2099-12-31 02/03/2026 13/13/13 +14:00 PT7M P1D RU/s Max Total Average region \
                     partition container 429 TotalRequestUnits ProvisionedThroughput AutoscaleMaxThroughput \
                     AutoscaledRU TotalRequests DataUsage PhysicalPartitionCount RequestCharge timeseries data rows \
                     %22 09.00 p.m. 오후 μμ h 年 \u{fffd} GMT-1200 GMT+1400 Grouping Cost Quantity records category \
                     properties 16500 ErrorCode MongoRequests PhysicalPartitionThroughputInfo";

macro_rules! fixtures {
    ($($format:literal $path:literal),*) => {
        [$(($format, include_bytes!(concat!("../fixtures/", $path)).to_vec())),*]
    };
}

/// One damaged file, up to two sound ones beside it, and how they are imported.
pub struct Case {
    pub inputs: Vec<File>,
    pub answers: Value,
    chunk: usize,
}

impl Case {
    pub fn new(parser: &str, seeds: &[(&str, File)], number: u64) -> Case {
        let random = &mut Rng::with_seed(number);
        let own: Vec<_> = seeds.iter().filter(|(format, _)| format.starts_with(parser)).collect();
        let (_, seed) = random.choice(own).unwrap();
        let inside = (parser == "workbook" && random.u8(..8) > 0) || (parser == "zip" && random.bool());
        let mut inputs = vec![if inside { mutate_part(seed, random).unwrap() } else { mutate(seed, random) }];
        inputs.extend((0..random.usize(..3)).map(|_| seeds[random.usize(..seeds.len())].1.clone()));
        Case { inputs, answers: answers(random), chunk: 1 << random.u32(2..16) }
    }

    /// Imports the files, then again over their own result. Returns whether a scenario came out.
    pub fn run(&self) -> bool {
        let answers: Answers = serde_json::from_value(self.answers.clone()).unwrap();
        let mut importer = Importer::default();
        let read = self.inputs.iter().try_for_each(|input| {
            importer.begin("input", None)?;
            input.chunks(self.chunk).try_for_each(|chunk| importer.push(chunk))?;
            importer.end()
        });
        let resolved = read.and_then(|()| importer.resolve_estate(&answers, Onto::Nothing, |_, _, _| {}));
        let Ok(Outcome::Done(first)) = resolved else { return false };
        let mut accounts = first.estate.accounts.clone();
        if let Ok(Outcome::Done(second)) =
            importer.resolve_estate(&answers, Onto::Estate(&first.estate), |_, _, _| {})
        {
            accounts.extend(second.estate.accounts);
        }
        for account in accounts {
            ruscope::Calculator::new(account).unwrap();
        }
        true
    }
}

pub fn seeds() -> Vec<(&'static str, File)> {
    let mut seeds = files::every_format(&[vec![12.5, 100.0, 3.0], vec![0.0, 47.0, 80.25]]);
    let part =
        |id| format!("databasename=db,collectionname=orders,region=East US 2,partitionkeyrangeid={id}");
    let split =
        [(&part(0)[..], &[9.0, 8.0, GAP][..]), (&part(1), &[GAP, 7.0, 6.0]), (&part(2), &[GAP, 100.0, 5.0])];
    seeds.push(("metrics split", files::normalized(&split)));
    for (metric, aggregation) in [
        ("ProvisionedThroughput", "maximum"),
        ("AutoscaleMaxThroughput", "maximum"),
        ("AutoscaledRU", "maximum"),
        ("TotalRequestUnits", "total"),
        ("TotalRequests", "count"),
        ("DataUsage", "total"),
    ] {
        let series = [
            ("databasename=db,collectionname=orders,statuscode=429", &[4_000.0, GAP, 9_000.0][..]),
            ("databasename=db,collectionname=__Empty", &[1_000.0]),
        ];
        seeds.push(("metrics", files::hourly(metric, aggregation, &series)));
    }
    let offer = json!({ "throughput": 500, "minimumThroughput": "400", "instantMaximumThroughput": "20000" });
    let backup = json!({ "periodicModeProperties": { "backupIntervalInMinutes": 60, "backupRetentionIntervalInHours": 9 } });
    let settings = [
        files::account(&["East US 2", "West US"], json!({ "backupPolicy": backup })),
        files::account(&["East US 2"], json!({ "capacityMode": "Serverless" })),
        files::throughput("db/containers/orders", offer),
        files::throughput("db", json!({ "autoscaleSettings": { "maxThroughput": 4_000 } })),
        files::prices("EUR", &[("eastus2", "RUs", "100 RU/s", 0.007), ("westus", "RUs", "Data Stored", 0.2)]),
    ];
    let other = |file: &File| String::from_utf8_lossy(file).replace("/shop", "/depot").into_bytes();
    let load = files::normalized(&split);
    let entries = [
        ("a/account.json", settings[0].clone()),
        ("a/load.json.gz", files::gzip(&load)),
        ("b\\account.json", other(&settings[1])),
        ("b\\throughput.json", other(&settings[2])),
        ("failures.txt", b"depot: settings: Forbidden\n".to_vec()),
    ];
    let both = [load.clone(), other(&load)].concat();
    seeds.extend([
        ("zip", files::zip(&entries)),
        ("gzip", files::gzip(&load)),
        ("metrics of two accounts", both),
    ]);
    seeds.push(("gzip of a zip", files::gzip(&files::zip(&[("inner.zip", files::zip(&entries))]))));
    seeds.extend(fixtures![
        "zip" "archives/info-zip.zip",
        "zip" "archives/python-stream.zip",
        "diagnostic" "storage-account/PT1H.json",
        "diagnostic" "storage-account/records.json",
        "portal" "portal/india.csv",
        "portal" "portal/clocks-go-back.csv",
        "workbook" "portal/japan.xlsx",
        "metrics" "azure-cli/mongodb-metrics.json",
        "settings" "azure-cli/account.json",
        "settings" "azure-cli/throughput.json",
        "CSV" "spreadsheet/turkish.csv",
        "CSV" "spreadsheet/danish.csv",
        "CSV" "spreadsheet/hungarian.csv",
        "CSV" "spreadsheet/korean.csv",
        "CSV" "spreadsheet/canadian.csv",
        "CSV" "cost-management/pay-as-you-go.csv"
    ]);
    seeds.into_iter().chain(settings.map(|file| ("settings", file))).collect()
}

fn answers(random: &mut Rng) -> Value {
    json!({
        "mode": random.choice(["manual", "autoscale", "autoscale", "serverless"]),
        "rus": random.choice([1_000, 10_000, 50_000]),
        "partitions": random.choice([None, None, Some(1), Some(7)]),
        "metric": random.choice(["rus", "meanRus", "NormalizedRUConsumption", "TotalRequestUnits", "AutoscaledRU"]),
        "dateOrder": random.choice(["dmy", "mdy"]),
        "decimalMark": random.choice(["point", "comma"]),
        "stepSeconds": random.choice([1, 7, 3_600]),
        "container": random.choice([None, Some("orders")]),
        "region": "eastus2", "dynamicScaling": random.bool(), "multiWrite": random.bool(), "fullScale": 100,
    })
}

fn mutate(seed: &[u8], random: &mut Rng) -> File {
    let mut bytes = seed.to_vec();
    let words: Vec<_> = WORDS.split(' ').collect();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..=bytes.len());
        let short = at..(at + random.usize(..40)).min(bytes.len());
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric();
        let word = at - bytes[..at].iter().rev().take_while(is_word).count()
            ..at + bytes[at..].iter().take_while(is_word).count();
        let digit =
            bytes[at..].iter().position(u8::is_ascii_digit).map_or(at..at, |next| at + next..at + next + 1);
        let (range, with) = match random.u8(..9) {
            0 => (short, Vec::new()),
            1 => (at..at, bytes[short].repeat(random.usize(1..4))),
            2 => (at..(at + 1).min(bytes.len()), vec![random.u8(..)]),
            3 => (at..at, words[random.usize(..words.len())].into()),
            4 | 5 => (word, words[random.usize(..words.len())].into()),
            _ => (digit, vec![random.u8(b'0'..=b'9')]),
        };
        bytes.splice(range, with);
    }
    bytes
}

/// Changes a file inside a workbook or zip, which changes to the archive itself seldom reach.
fn mutate_part(workbook: &[u8], random: &mut Rng) -> ZipResult<File> {
    let (mut old, mut new) =
        (zip::ZipArchive::new(Cursor::new(workbook))?, zip::ZipWriter::new(Cursor::new(Vec::new())));
    let is_workbook = old.index_for_name("xl/workbook.xml").is_some();
    let chosen = random.choice([
        "sheet1.xml",
        "sheet1.xml",
        "sharedStrings.xml",
        "styles.xml",
        "workbook.xml",
        ".rels",
    ]);
    let chosen = if is_workbook { chosen } else { random.choice([".json", "t.json", ".gz", ".txt"]) };
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for at in 0..old.len() {
        let (mut part, mut bytes) = (old.by_index(at)?, Vec::new());
        part.read_to_end(&mut bytes)?;
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        new.start_file(&name, stored)?;
        new.write_all(&if chosen.is_some_and(|end| name.ends_with(end)) {
            mutate(&bytes, random)
        } else {
            bytes
        })?;
    }
    Ok(new.finish()?.into_inner())
}
