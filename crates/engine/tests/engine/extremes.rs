//! Valid scenarios at the edges of every range, through every call. Overflow panics in this build.

use fastrand::Rng;
use ruscope::advice::{AdviceOptions, BulkLoadOptions, ChangeOptions, Window};
use ruscope::forecast::ForecastOptions;
use ruscope::reserve::{ReservationOptions, Settings};
use ruscope::{Calculator, Mode, Rus, Time};
use serde_json::{Value, json};

use crate::random::pick;
use crate::support::*;

const LOADS: [f64; 6] = [0.0, 0.01, 1.0, 9_999.99, 1e6, 4e7];
const SHARES: [f64; 5] = [0.0, 1e-9, 0.3, 0.999_999, 1.0];

fn maybe(random: &mut Rng, value: Value) -> Value {
    if random.bool() { value } else { Value::Null }
}

fn workload(random: &mut Rng, start: Time) -> Value {
    let peak = pick(random, &LOADS);
    if random.bool() {
        let hot = json!({ "share": pick(random, &SHARES), "singleKey": random.bool() });
        let split = json!({ "writeShare": pick(random, &SHARES) });
        return json!({
            "kind": "pattern", "shape": "hourly", "hourlyRus": [peak, null, pick(random, &LOADS)],
            "utcOffsetMinutes": pick(random, &[0, -720, 345, 840]), "meanToPeak": random.bool().then(|| pick(random, &SHARES)),
            "hot": maybe(random, hot), "regions": maybe(random, split),
        });
    }
    let named = random.bool();
    let series: Vec<_> = (0..if named { 3 } else { 1 })
        .map(|id| {
            json!({
                "partition": named.then(|| id.to_string()), "rus": [peak, null, pick(random, &LOADS)],
                "clippedHours": pick(random, &[vec![], vec![], vec![0, u32::MAX]]),
            })
        })
        .collect();
    let more = json!({
        "start": start, "measure": pick(random, &["demand", "peak", "mean"]),
        "hottestOnly": !named && random.bool(), "writeShare": pick(random, &SHARES),
    });
    with(trace(pick(random, &[1, 1_800, 7_200]), json!(series)), more)
}

fn resource(random: &mut Rng, serverless: bool, start: Time) -> Value {
    let mode = if serverless { "serverless" } else { pick(random, &["manual", "autoscale"]) };
    let settings = [1_000, 11_000, 1_000_000, 40_000_000];
    let split = Time(start.0 + pick(random, &[-9_000, 0, 1, 3_600, 90_000]));
    let layout = json!([{ "id": "0", "until": split }, { "id": "1", "from": split, "share": 1e-6 }, { "id": "2", "from": split }]);
    let history = json!([{ "from": start, "mode": "manual", "rus": 400 }, { "from": split.max(start), "mode": "autoscale", "rus": 40_000_000 }]);
    let existing = json!({
        "mode": pick(random, &["manual", "autoscale"]), "rus": pick(random, &settings),
        "partitions": pick(random, &[None, Some(3), Some(100_000)]), "highestEverRus": pick(random, &[0, 40_000_000]),
        "reportedMinimumRus": pick(random, &[None, Some(0), Some(40_000_000)]),
        "layout": pick(random, &[json!([]), layout]), "history": pick(random, &[json!([]), history]),
    });
    let mut observed = Vec::new();
    for metric in ["billedRus", "meanRus", "hundredRequests", "hundredThrottled"] {
        let values = [Some(pick(random, &LOADS)), None];
        observed
            .extend((random.u8(..4) == 0).then(
                || json!({ "metric": metric, "start": start, "stepSeconds": 3_600, "values": values }),
            ));
    }
    let more = json!({
        "storageGb": pick(random, &[0.0, 0.0, 1e-7, 5_001.0, 2e6]), "storageGrowthGbPerMonth": pick(random, &[0.0, 1e-300, 2e4]),
        "ttlRus": pick(random, &LOADS), "sharedContainers": (!serverless && random.u8(..4) == 0).then(|| pick(random, &[0, 500])),
        "existing": maybe(random, existing), "observed": observed,
    });
    let workload = if random.u8(..8) == 0 { Value::Null } else { workload(random, start) };
    with(container(mode, pick(random, &settings), workload), more)
}

fn extreme(random: &mut Rng) -> Value {
    let serverless = random.u8(..5) == 0;
    let start =
        Time::parse(pick(random, &["0001-01-02", "1969-12-31T23:59:59Z", START, "9999-12-01"])).unwrap();
    let resources = (0..random.usize(1..=2)).map(|_| resource(random, serverless, start)).collect();
    let names = &["francesouth", "eastus2", "westus3"][..if serverless { 1 } else { random.usize(1..=3) }];
    let rate = pick(random, &[0.0, 1e-9, 1e6]);
    let prices = json!({
        "currency": "XTS", "perUsd": pick(random, &[0.001, 1e6]), "discount": pick(random, &SHARES),
        "regions": [{ "name": "francesouth", "manual": rate, "serverless": rate, "storage": rate }],
    });
    let more = json!({
        "account": {
            "multiWrite": random.bool(), "freeTier": random.bool(), "azureFreeAccount": random.bool(), "burst": random.bool(),
            "dynamicScaling": random.bool(), "api": pick(random, &["nosql", "cassandra"]),
            "backup": { "policy": pick(random, &["periodic", "continuous30Days"]), "intervalHours": 1, "retentionHours": 720 },
        },
        "prices": pick(random, &[json!({}), prices]), "asOf": start, "trafficGrowthPerMonth": pick(random, &[-0.5, 0.0, 0.5]),
        "reservation": pick(random, &[json!([]), json!([]), json!({ "years": 3, "rus": 10_000_000_000u64 })]),
    });
    with(with(account(resources), regions(names)), more)
}

/// Every answer, written so that a NaN or an infinity shows.
fn answers(random: &mut Rng, calculator: &Calculator) -> String {
    let options = AdviceOptions {
        refusal_budget: pick(random, &SHARES),
        headroom: pick(random, &[0.0, 10.0]),
        failover: random.bool(),
    };
    let settings = pick(random, &[Settings::Today, Settings::Advised]);
    let reserve = ReservationOptions {
        years: 3,
        settings,
        advice: options,
        buy: pick(random, &[None, Some(Rus(10_000_000_000))]),
    };
    let mode = pick(random, &[Mode::Manual, Mode::Autoscale]);
    let (comparison, modes) =
        (calculator.compare(options).unwrap(), calculator.compare_modes(0, options).unwrap());
    let offers = modes.options.iter().filter_map(|option| option.offer.as_ref());
    for change in offers.map(|offer| &offer.change).chain([&comparison.change]) {
        calculator.changed(change).unwrap().totals();
        calculator.steps(change).unwrap();
    }
    let curve = calculator.curve(0, 0).unwrap();
    let all: [&dyn std::fmt::Debug; 14] = [
        &calculator.evaluate(),
        &calculator.advise(options).unwrap(),
        &comparison,
        &modes,
        &calculator.size_reservation(reserve).unwrap(),
        &calculator.reservation_curves(reserve).unwrap(),
        &calculator
            .forecast(ForecastOptions { months: pick(random, &[1, 25, 121]), hold_settings: random.bool() })
            .unwrap(),
        &calculator.diagnose(0, Window::default(), options).unwrap(),
        &calculator.limits(0).unwrap(),
        &calculator.explain_hour(0, 0).unwrap(),
        &calculator.plan_change(ChangeOptions {
            resource: 0,
            mode: Some(mode),
            rus: Rus(pick(random, &[21_000, 40_000_000])),
        }),
        &calculator
            .plan_bulk_load(BulkLoadOptions {
                mode,
                data_gb: pick(random, &[0.001, 90_000.0]),
                ..BulkLoadOptions::default()
            })
            .unwrap(),
        &curve.billed,
        &curve.refused,
    ];
    format!("{all:?}")
}

#[test]
fn no_valid_scenario_panics_or_gives_a_figure_that_is_not_a_number() {
    for seed in 0..300 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let calculator = calculator(extreme(&mut random));
        let text = answers(&mut random, &calculator);
        for bad in ["NaN", "(inf)", " inf,", " inf ", " -inf", "(-inf"] {
            assert_eq!(text.find(bad).map(|at| &text[at.saturating_sub(300)..at + bad.len()]), None);
        }
        assert!(calculator.totals().monthly.total.is_none_or(|total| usd(total) >= 0.0));
    }
}
