//! Writes `collect.sh` and `collect.ps1` to a folder.

use std::{env, error::Error, fs, path::PathBuf};

use ruscope::advice::Shell;
use ruscope_import::collector::script;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: collector FOLDER")?);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("collect.sh"), script(Shell::Bash))?;
    Ok(fs::write(folder.join("collect.ps1"), script(Shell::PowerShell))?)
}
