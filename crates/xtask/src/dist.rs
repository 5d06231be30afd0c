//! Builds what is shipped. Rust is compiled here and by Trunk; the scripts in `web/build` assemble the rest.

use std::fs;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools::{WASM, target_folder};

/// Where the scripts in `web/build` look for compiled parts.
const PARTS: &str = "target/parts";

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Quick,
    Optimised,
}

pub fn all(sh: &Shell) -> Result<()> {
    site(sh, Build::Optimised)?;
    sh.copy_file("dist/site/ruscope.html", "dist/ruscope.html")?;
    module(sh, "ruscope-js", "ruscope", "fast", Build::Optimised)?;
    Ok(cmd!(sh, "node web/build/package.mjs").run()?)
}

/// Trunk's hooks add the importer and assemble the site: see `Trunk.toml`.
pub fn site(sh: &Shell, build: Build) -> Result<()> {
    let release = (build == Build::Optimised).then_some("--release");
    sh.create_dir("dist")?;
    // Offline, Trunk uses the tools on the PATH instead of downloading its own, but needs the crates at hand.
    cmd!(sh, "cargo fetch --quiet").run()?;
    Ok(cmd!(sh, "trunk build --offline {release...}").env_remove("NO_COLOR").run()?)
}

/// The parts of the site that Trunk does not compile: the importer, the schemas and the collector's scripts.
pub fn importer(sh: &Shell, build: Build) -> Result<()> {
    schemas(sh)?;
    cmd!(sh, "cargo run --quiet --package ruscope-import --example collector -- {PARTS}/collector").run()?;
    module(sh, "ruscope-import-js", "ruscope_import", "importer", build)
}

pub fn schemas(sh: &Shell) -> Result<()> {
    let schemas = cmd!(sh, "cargo run --quiet --package ruscope-js --example schemas").read()?;
    Ok(sh.write_file(format!("{PARTS}/schemas.json"), schemas)?)
}

/// Compiles a crate to `PARTS/name/`, as wasm with its JavaScript glue. An optimised build uses `profile`.
fn module(sh: &Shell, package: &str, name: &str, profile: &str, build: Build) -> Result<()> {
    let (profile, folder) = if build == Build::Quick { ("dev", "debug") } else { (profile, profile) };
    cmd!(sh, "cargo build --package {package} --lib --target {WASM} --profile {profile}").run()?;
    let compiled = target_folder(sh).join(WASM).join(folder).join(package.replace('-', "_") + ".wasm");

    let out = format!("{PARTS}/{name}");
    let (stamp, source) = (format!("{out}/source"), format!("{:?}", fs::metadata(&compiled)?.modified()?));
    if sh.read_file(&stamp).is_ok_and(|built_from| built_from == source) {
        return Ok(());
    }
    sh.remove_path(&out)?;
    cmd!(sh, "wasm-bindgen {compiled} --target web --out-dir {out} --out-name {name}").run()?;
    if build == Build::Optimised {
        let wasm = format!("{out}/{name}_bg.wasm");
        // V8 optimises whole functions, so a hot loop inlined into its one large caller would wait for all of it.
        let inlining = "--one-caller-inline-max-function-size=40";
        cmd!(sh, "wasm-opt -O3 {inlining} --strip-debug --strip-producers {wasm} -o {wasm}").run()?;
    }
    Ok(sh.write_file(stamp, source)?)
}
