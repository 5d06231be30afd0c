//! The stand-in for `az`. `AZ_SEEDS` lists its accounts' seeds, and `AZ_MEMORY` names a folder that it may write to.

use std::{env, error::Error, process::ExitCode};

use ruscope_simulation::StandIn;

fn main() -> ExitCode {
    match reply() {
        Ok(text) => print!("{text}"),
        Err(error) => {
            eprintln!("ERROR: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn reply() -> Result<String, Box<dyn Error>> {
    let setting = |name| env::var(name).map_err(|_| format!("Set {name} for the stand-in."));
    let seeds: Vec<u64> =
        setting("AZ_SEEDS")?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    Ok(StandIn::new(&seeds, setting("AZ_MEMORY")?.into()).run(&env::args().skip(1).collect::<Vec<_>>())?)
}
