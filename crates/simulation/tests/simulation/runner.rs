//! Runs a check on many seeds, and reports its faults by kind.

use std::{collections::BTreeMap, env, fmt::Write, ops::Range, panic};

use ruscope_simulation::Case;

const SEEDS_SHOWN: usize = 3;

#[derive(Debug)]
pub struct Fault {
    pub kind: &'static str,
    pub detail: String,
}

pub type Checked<T = ()> = Result<T, Fault>;

pub fn fault(kind: &'static str, detail: impl ToString) -> Fault {
    Fault { kind, detail: detail.to_string() }
}

pub fn require(holds: bool, kind: &'static str, detail: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault(kind, detail())) }
}

/// Checks each case that `applies`, among the first `sample` seeds or those of `RUSCOPE_SEEDS`.
pub fn for_each_seed(sample: u64, applies: fn(&Case) -> bool, check: fn(&Case, u64) -> Checked) {
    let chosen =
        env::var("RUSCOPE_SEEDS").ok().map(|text| seeds(&text).expect("RUSCOPE_SEEDS is like 17 or 0..5000"));
    let mut faults: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut checked = 0;
    for seed in chosen.clone().unwrap_or(0..sample) {
        let case = Case::from_seed(seed);
        if !applies(&case) {
            continue;
        }
        checked += 1;
        let outcome = panic::catch_unwind(|| check(&case, seed));
        if let Err(Fault { kind, detail }) = outcome.unwrap_or_else(|_| Err(fault("panic", "see above"))) {
            faults.entry(kind).or_default().push((seed, format!("{detail}\n      {case}")));
        }
    }
    assert!(checked > 0 || chosen.is_some(), "no seed of the sample applies");
    assert!(faults.is_empty(), "of {checked} accounts:{}", report(&faults));
}

fn seeds(text: &str) -> Option<Range<u64>> {
    match text.split_once("..") {
        Some((start, end)) => Some(start.parse().ok()?..end.parse().ok()?),
        None => text.parse().ok().map(|seed| seed..seed + 1),
    }
}

fn report(faults: &BTreeMap<&str, Vec<(u64, String)>>) -> String {
    let mut text = String::new();
    for (kind, cases) in faults {
        let seeds: Vec<_> = cases.iter().map(|(seed, _)| seed).take(20).collect();
        write!(text, "\n{} × {kind}, first in seeds {seeds:?}", cases.len()).unwrap();
        for (seed, detail) in cases.iter().take(SEEDS_SHOWN) {
            write!(text, "\n  seed {seed}: {detail}").unwrap();
        }
    }
    text
}
