//! Every check, the quickest first.

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use crate::browsers::{self, CHROMEDRIVER, CHROMIUM, FIREFOX};
use crate::dist;
use crate::tools::{self, WASM};

type Step = fn(&Shell) -> Result<()>;

const STEPS: [(&str, Step); 10] = [
    ("format", format),
    ("clippy", clippy),
    ("rust", rust),
    ("collector", collector),
    ("no-std", no_std),
    ("lint", lint),
    ("dist", dist::all),
    ("size", size),
    ("wasm", wasm),
    ("node", node),
];

/// Runs the steps named, or all of them.
pub fn run(sh: &Shell, chosen: &[&str]) -> Result<()> {
    let names = STEPS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(name)) {
        bail!("There is no step \"{unknown}\". The steps are {}.", names.join(", "));
    }
    let runs = |name: &str| chosen.is_empty() || chosen.contains(&name);
    // Before the long steps, so that nobody waits for them only to learn that a browser is missing.
    if runs("wasm") || runs("node") {
        browsers::require(sh, &[&CHROMIUM, &CHROMEDRIVER, &FIREFOX])?;
        tools::program(sh, "mdbook", "mdbook", "mdbook")?;
    }
    if runs("collector") {
        tools::shells(sh)?;
    }
    for (name, step) in STEPS.into_iter().filter(|(name, _)| runs(name)) {
        eprintln!("\n== {name} ==");
        step(sh).with_context(|| format!("Failed; repeat with `cargo xtask test {name}`"))?;
    }
    Ok(())
}

fn format(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo fmt --all --check").run()?)
}

fn clippy(sh: &Shell) -> Result<()> {
    let clippy = || cmd!(sh, "cargo clippy --locked --workspace --all-targets");
    clippy().args(["--test", "collector", "--", "-D", "warnings"]).run()?;
    Ok(clippy().args(["--exclude", "xtask", "--target", WASM, "--", "-D", "warnings"]).run()?)
}

fn rust(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --locked --workspace --quiet").run()?)
}

fn collector(sh: &Shell) -> Result<()> {
    // The same features as in `rust`, so that nothing is compiled again.
    Ok(cmd!(sh, "cargo test --locked --workspace --quiet --test collector").run()?)
}

/// Built alone, since features that other crates ask for would bring `std` in.
fn no_std(sh: &Shell) -> Result<()> {
    for feature in ["rules", "engine"] {
        cmd!(
            sh,
            "cargo rustc --package no-std-proof --target {WASM} --crate-type cdylib --features {feature}"
        )
        .run()?;
    }
    Ok(())
}

fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "node web/node_modules/eslint/bin/eslint.js --config web/eslint.config.mjs --max-warnings 0")
        .run()?;
    dist::schemas(sh)?;
    cmd!(sh, "node web/build/types.mjs").run()?;
    for project in ["web/tsconfig.json", "web/tsconfig.worker.json"] {
        cmd!(sh, "node web/node_modules/typescript/bin/tsc --project {project}").run()?;
    }
    Ok(())
}

fn size(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "node web/build/budgets.mjs").run()?)
}

fn wasm(sh: &Shell) -> Result<()> {
    let binary = sh.var("CHROMIUM")?;
    let mut flags = vec!["--disable-background-networking", "--disable-component-update", "--no-first-run"];
    if browsers::is_root(sh) {
        flags.push("--no-sandbox");
    }
    let settings = sh.current_dir().join("target").join("webdriver.json");
    sh.write_file(
        &settings,
        format!(r#"{{"goog:chromeOptions":{{"binary":{binary:?},"args":{flags:?}}}}}"#),
    )?;
    Ok(cmd!(sh, "cargo test --target {WASM} --package ruscope-js --package ruscope-web --tests")
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", "wasm-bindgen-test-runner")
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", settings)
        .env("WASM_BINDGEN_USE_BROWSER", "1")
        .env("WASM_BINDGEN_TEST_TIMEOUT", "180")
        .run()?)
}

fn node(sh: &Shell) -> Result<()> {
    let mut files = Vec::new();
    for folder in ["crates/js/tests", "crates/import-js/tests", "web/tests"] {
        files.extend(sh.read_dir(folder)?);
    }
    files.retain(|file| file.to_string_lossy().ends_with(".test.mjs"));
    Ok(cmd!(sh, "node --test --test-reporter=spec {files...}").run()?)
}
