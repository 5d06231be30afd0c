//! Finds or installs the build tools. They are cached outside the checkout, so fresh clones share them.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

pub const WASM: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";

pub fn set_up(sh: &Shell) -> Result<()> {
    if find(sh, "node").is_none() {
        bail!("Node.js 20 or later is needed: https://nodejs.org/en/download");
    }
    prepend_path(sh, [cache()?.join("cargo").join("bin")])?;
    rust(sh)?;
    program(sh, "trunk", &format!("trunk={TRUNK}"), &format!("trunk@{TRUNK}"))?;
    program(sh, "wasm-opt", "binaryen", "wasm-opt")?;
    wasm_bindgen(sh)?;
    node_modules(sh)
}

pub fn find(sh: &Shell, program: &str) -> Option<PathBuf> {
    which::which_in(program, sh.var_os("PATH"), sh.current_dir()).ok()
}

/// Puts `name` on the PATH, from conda-forge if micromamba is at hand and otherwise from source.
pub fn program(sh: &Shell, name: &str, conda_package: &str, cargo_package: &str) -> Result<()> {
    if found_or_from_conda(sh, name, conda_package)? { Ok(()) } else { cargo_install(sh, cargo_package) }
}

/// What the collector's scripts need besides `az`. The Bash one is not tested on Windows.
pub fn shells(sh: &Shell) -> Result<()> {
    if !found_or_from_conda(sh, "pwsh", "powershell")? {
        bail!("PowerShell 7, or micromamba to install it, is needed: https://aka.ms/install-powershell");
    }
    if cfg!(unix) && !found_or_from_conda(sh, "zip", "zip")? {
        bail!("zip, or micromamba to install it, is needed");
    }
    Ok(())
}

/// Returns whether `name` is on the PATH in the end.
fn found_or_from_conda(sh: &Shell, name: &str, conda_package: &str) -> Result<bool> {
    if find(sh, name).is_some() || find(sh, "micromamba").is_none() {
        return Ok(find(sh, name).is_some());
    }
    let prefix = cache()?.join(name);
    prepend_path(sh, conda_folders(&prefix))?;
    if find(sh, name).is_none() {
        cmd!(sh, "micromamba create --yes --quiet -p {prefix} -c conda-forge {conda_package}").run()?;
    }
    Ok(true)
}

pub fn target_folder(sh: &Shell) -> PathBuf {
    sh.current_dir().join(sh.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The Rust at hand if it can build wasm, else conda-forge's, else the one at hand after rustup adds the target.
fn rust(sh: &Shell) -> Result<()> {
    if builds_wasm(sh) {
        return Ok(());
    }
    let prefix = cache()?.join("conda");
    if !prefix.join("conda-meta").exists() && find(sh, "micromamba").is_none() {
        return cmd!(sh, "rustup target add {WASM}")
            .run()
            .with_context(|| format!("Install Rust's {WASM} target, then try again"));
    }
    prepend_path(sh, conda_folders(&prefix))?;
    if !builds_wasm(sh) {
        cmd!(sh, "micromamba create --yes --quiet -p {prefix} -c conda-forge")
            .args([format!("rust={CONDA_RUST}"), format!("rust-std-{WASM}={CONDA_RUST}")])
            .args([&format!("trunk={TRUNK}"), "binaryen"])
            .run()?;
    }
    sh.set_var("CARGO", find(sh, "cargo").context("conda-forge's Rust has no cargo")?);
    // Two compilers that share a target folder keep rebuilding each other's work.
    sh.set_var("CARGO_TARGET_DIR", target_folder(sh).join("conda"));
    Ok(())
}

fn builds_wasm(sh: &Shell) -> bool {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM}").read();
    libraries.is_ok_and(|folder| Path::new(&folder).exists())
}

/// The command must be the very version of the crate in `Cargo.lock`.
fn wasm_bindgen(sh: &Shell) -> Result<()> {
    let lock = sh.read_file("Cargo.lock")?;
    let version = locked_version(&lock, "wasm-bindgen").context("Cargo.lock has no wasm-bindgen")?;
    let installed = cmd!(sh, "wasm-bindgen --version").read().unwrap_or_default();
    if installed.split_whitespace().nth(1) == Some(version) {
        return Ok(());
    }
    cargo_install(sh, &format!("wasm-bindgen-cli@{version}"))
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    lock.lines().skip_while(|line| *line != name).nth(1)?.split('"').nth(1)
}

fn node_modules(sh: &Shell) -> Result<()> {
    let _folder = sh.push_dir("web");
    let (wanted, stamp) = (sh.read_file("package-lock.json")?, "node_modules/.installed-lock");
    if sh.read_file(stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    let npm = find(sh, "npm").context("npm is needed; it comes with Node.js")?;
    cmd!(sh, "{npm} ci --ignore-scripts --no-audit --no-fund").run()?;
    Ok(sh.write_file(stamp, wanted)?)
}

fn cargo_install(sh: &Shell, package: &str) -> Result<()> {
    let root = cache()?.join("cargo");
    Ok(cmd!(sh, "cargo install {package} --locked --root {root}").env_remove("CARGO_TARGET_DIR").run()?)
}

fn cache() -> Result<PathBuf> {
    let setting = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" };
    let folder = env::var_os(setting).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(folder.with_context(|| format!("Set {setting} to a folder for the build tools"))?.join("ruscope"))
}

fn conda_folders(prefix: &Path) -> [PathBuf; 2] {
    [prefix.join("bin"), prefix.join("Library").join("bin")]
}

fn prepend_path(sh: &Shell, folders: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    let path = sh.var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", env::join_paths(folders.into_iter().chain(env::split_paths(&path)))?);
    Ok(())
}

#[test]
fn the_locked_version_is_that_of_the_exact_package() {
    let lock = "name = \"a-macro\"\r\nversion = \"1.0.0\"\r\n\r\nname = \"a\"\r\nversion = \"0.2.5\"\r\n";
    assert_eq!(locked_version(lock, "a"), Some("0.2.5"));
    assert_eq!(locked_version(lock, "b"), None);
}
