//! Seeded synthetic scenarios with a past and with holes: means, clipping, billed levels, schedules and serverless.

use fastrand::Rng;
use ruscope::{Calculator, Time};
use serde_json::{Value, json};

use crate::random::{document, pick};
use crate::support::*;

/// Runs `check` on the plain and the lived scenarios of these seeds.
pub fn for_accounts(seeds: std::ops::Range<u64>, check: impl Fn(Calculator)) {
    for seed in seeds {
        println!("seed {seed}");
        check(calculator(any_document(&mut Rng::with_seed(seed))));
    }
}

pub fn any_document(random: &mut Rng) -> Value {
    let mut document = document(random);
    if random.bool() {
        return document;
    }
    let (is_serverless, hours) = (random.u8(..6) == 0, pick(random, &[30, WEEK, 200, 2 * WEEK]));
    let resources: Vec<_> =
        (0..random.usize(1..=3)).map(|_| resource(random, is_serverless, hours)).collect();
    document["resources"] = json!(resources);
    document["account"]["throughputLimit"] = json!(pick(random, &[None, None, None, Some(60_000)]));
    if is_serverless {
        document["account"]["regions"].as_array_mut().unwrap().truncate(1);
    }
    document
}

fn resource(random: &mut Rng, is_serverless: bool, hours: usize) -> Value {
    let mode = if is_serverless { "serverless" } else { pick(random, &["manual", "autoscale"]) };
    let partitions = random.u64(1..=3);
    let budget = if is_serverless { 5_000 } else { 1_000 * random.u64(1..=10) };
    let (rus, busy) = (budget * partitions, pick(random, &[0.0, 0.1, 0.5, 0.9, 1.3]));
    let (loads, series): (Vec<_>, Vec<_>) =
        (0..partitions).map(|id| series(random, id, budget, busy, hours)).unzip();
    let together = |at: usize| loads.iter().map(|load| load[at]).sum::<f64>();
    let reported = [
        ("billedRus", (0..hours).map(|at| together(at).max(rus as f64 / 10.0)).collect::<Vec<_>>()),
        ("meanRus", (0..hours).map(|at| together(at) / 20.0).collect()),
        ("hundredRequests", vec![100.0; hours]),
        ("hundredThrottled", vec![pick(random, &[0.0, 8.0]); hours]),
    ];
    let is_given = |(metric, _): &(&str, _)| random.bool() && (*metric != "billedRus" || mode == "autoscale");
    let reported: Vec<_> = reported
        .into_iter()
        .filter(is_given)
        .map(|(metric, values)| observed(metric, json!(values)))
        .collect();
    let start: Time = serde_json::from_value(json!(START)).unwrap();
    let some_hour = Time(start.0 + 3_600 * random.i64(1..hours as i64));
    let earlier = json!({ "from": start, "mode": "manual", "rus": 1_000 * random.u64(1..=10) * partitions });
    let by_hand = |at: i64| json!({ "from": Time(start.0 + 600 * hours as i64 * at), "mode": mode, "rus": if at % 2 == 1 { rus } else { 10_000 * partitions } });
    let pasts = [
        json!({}),
        json!({ "from": some_hour }),
        json!({ "history": [earlier, { "from": some_hour, "mode": mode, "rus": rus }] }),
        json!({ "reportedMinimumRus": 1_000 }),
        json!({ "history": (0..6).map(by_hand).collect::<Vec<_>>() }),
    ];
    let nightly: Vec<_> = (0..24).map(|hour| if hour < 6 { 1_000 } else { rus }).collect();
    let more = json!({
        "name": format!("c{}", random.u16(..)),
        "storageGb": pick(random, &[0, 20, 45]),
        "schedule": (!is_serverless && random.u8(..6) == 0).then_some(nightly),
        "existing": with(pick(random, &pasts[..if is_serverless { 2 } else { 5 }]), json!({ "partitions": partitions })),
        "observed": reported,
        "workload": { "measure": pick(random, &["peak", "peak", "peak", "mean"]), "exported": true },
    });
    let shown = &series[usize::from(partitions > 1 && random.u8(..6) == 0)..];
    with(container(mode, rus, trace(3_600, json!(shown))), more)
}

/// One partition's hourly load, which stops at its budget.
fn series(random: &mut Rng, id: u64, budget: u64, busy: f64, hours: usize) -> (Vec<f64>, Value) {
    let (top, quiet) = (busy * budget as f64 * pick(random, &[0.3, 1.0, 1.0]), pick(random, &[0.05, 0.9]));
    let shift = pick(random, &[1.0, 1.0, 0.2]);
    let load = |at: usize| {
        (top * if at % 24 < 16 { quiet } else { 1.0 } * if at < WEEK { 1.0 } else { shift })
            .min(budget as f64)
            .round()
    };
    let loads: Vec<f64> = (0..hours).map(load).collect();
    let clipped: Vec<_> = (0..hours).filter(|&at| loads[at] == budget as f64).collect();
    let gap = pick(random, &[0..0, 0..0, 10..20]);
    let values: Vec<_> = (0..hours).map(|at| (!gap.contains(&at)).then_some(loads[at])).collect();
    (loads, json!({ "partition": id.to_string(), "rus": values, "clippedHours": clipped }))
}
