//! Imports files and prints the result as JSON.
//!
//! `cargo run -p ruscope-import --example import -- [--answers JSON] [--scenario] FILE...`
//!
//! `--scenario` prints only each account's scenario, one to a line. The exit code is 1 for a problem and 2 for open questions.

use std::{error::Error, fs::File, io::Read, process::ExitCode};

use ruscope_import::{Answers, Importer, Onto, Outcome};

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let (mut importer, mut answers, mut scenario_only) = (Importer::default(), Answers::default(), false);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--answers" => answers = serde_json::from_str(&arguments.next().unwrap_or_default())?,
            "--scenario" => scenario_only = true,
            path => {
                let (mut file, mut chunk) = (File::open(path)?, vec![0; 256 << 10]);
                importer.begin(path, Some(file.metadata()?.len()))?;
                while let length @ 1.. = file.read(&mut chunk)? {
                    importer.push(&chunk[..length])?;
                }
                importer.end()?;
            }
        }
    }
    let outcome = importer.resolve_estate(&answers, Onto::Nothing, |_, _, _| {})?;
    match &outcome {
        Outcome::Done(imported) if scenario_only => {
            for scenario in &imported.estate.accounts {
                println!("{}", serde_json::to_string(scenario)?);
            }
        }
        outcome => println!("{}", serde_json::to_string(outcome)?),
    }
    Ok(if matches!(outcome, Outcome::Done(_)) { ExitCode::SUCCESS } else { ExitCode::from(2) })
}
