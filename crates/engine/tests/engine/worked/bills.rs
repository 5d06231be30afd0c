//! The examples about what is billed.

use ruscope::rules::{Load, autoscale, bill, serverless};
use ruscope::{Money, Report, Rus};
use serde_json::{Value, json};

use super::{Given, numbers};
use crate::support::*;

/// Manual resources held for some hours, in regions at US prices.
fn flat(given: &Given, phase: &Given, free_tier: bool) -> Report {
    let hours = vec![0.0; phase.whole("hours").max(1) as usize];
    let settings = phase.list(if phase.has("rus") { "rus" } else { "resources_rus" });
    let mut resources: Vec<_> =
        settings.iter().map(|&rus| container("manual", rus as u64, hourly(&hours))).collect();
    resources[0]["storageGb"] = json!(given.number("storage_gb"));
    let names = &["eastus2", "westus2", "eastus", "northcentralus"][..phase.whole("regions").max(1) as usize];
    let switches = json!({ "freeTier": free_tier, "multiWrite": given.0["multi_write"] == true, "azureFreeAccount": given.0["first_12_months"] == true });
    calculator(with(with(account(resources), regions(names)), json!({ "account": switches }))).evaluate()
}

fn autoscaled(max: u64, peaks: &[f64], switches: Value) -> Report {
    calculator(with(
        account(vec![container("autoscale", max, hourly(peaks))]),
        json!({ "account": switches }),
    ))
    .evaluate()
}

fn manual_bill(given: &Given) -> Value {
    let report = flat(given, given, false);
    let (throughput, storage) = (usd(report.cost.throughput), usd(report.monthly.storage));
    let first = usd(report.lines[0].cost);
    json!({
        "units": report.meter_units, "usd_per_hour": report.hourly.cost[0], "usd": throughput + storage,
        "throughput_usd": throughput, "storage_usd": storage, "first_region_usd": first, "other_regions_usd": throughput - first,
    })
}

fn free_tier(given: &Given) -> Value {
    let report = flat(given, given, true);
    let (throughput, storage) = (usd(report.cost.throughput), usd(report.monthly.storage));
    json!({
        "billed_rus": report.hourly.meter_units[0] * 100.0, "billed_gb": storage / 0.25,
        "throughput_usd": throughput, "storage_usd": storage, "usd": throughput + storage,
    })
}

fn against_manual(given: &Given) -> Value {
    let rus = given.whole("rus");
    let from_percent = given.list("hour_peak_pct").into_iter().map(|percent| percent * rus as f64 / 100.0);
    let peaks: Vec<_> = from_percent.chain(given.list("hour_peaks")).collect();
    let report = autoscaled(rus, &peaks, json!({}));
    let normalized = diagnosis(&alone(container("manual", rus, hourly(&peaks)))).normalized;
    json!({
        "mean_pct": normalized.iter().flatten().sum::<f64>() * 100.0 / peaks.len() as f64,
        "billed_rus": report.resources[0].billed_rus, "hour_usd": report.hourly.cost, "autoscale_usd": report.cost.total,
        "manual_usd": usd(report.monthly_on_manual) * 3.0 / 730.0, "saving_pct": report.saving_over_manual.unwrap() * 100.0,
    })
}

/// A container kept busy with one kind of operation.
fn key_value(given: &Given) -> Value {
    let rus = given.whole("rus");
    let per_million = |(kind, charge): (&str, f64)| {
        let per_second = rus as f64 / charge;
        let mix = json!({ "operations": { kind: { "perSecond": per_second, "charge": charge } } });
        let busy = alone(container("manual", 400, with(shape("steady", 0.0, 0.0), mix)));
        let monthly = busy.advise(BARE).unwrap().resources[0].manual.unwrap().monthly_throughput;
        usd(monthly) / (730.0 * 3_600.0 * per_second) * 1e6
    };
    let charges = [("reads", given.number("read_ru")), ("creates", given.number("write_ru"))];
    let metered = alone(container("serverless", 0, hourly(&[rus as f64]))).evaluate().cost.total;
    json!({ "ru_per_hour": usd(metered) / 0.25 * 1e6, "usd_per_million_read_write": charges.map(per_million) })
}

fn break_even() -> Value {
    let share = |zones: bool| {
        let region = json!({ "account": { "regions": [{ "name": "eastus2", "zoneRedundant": zones }] } });
        let calculator =
            calculator(with(account(vec![container("autoscale", 10_000, hourly(&[0.0]))]), region));
        calculator.compare_modes(0, BARE).unwrap().break_even.unwrap()
    };
    let plain = share(false);
    let (manual, idle, full) = (usd(plain.manual_monthly), usd(plain.idle_monthly), usd(plain.full_monthly));
    let two_thirds = autoscaled(10_000, &[vec![10_000.0; 66], vec![0.0; 34]].concat(), json!({}));
    json!({
        "mean_billed_fraction": plain.break_even_share, "mean_billed_fraction_with_zones": share(true).break_even_share,
        "fraction_of_hours_at_tmax_rest_idle": (manual - idle) / (full - idle),
        "cost_ratio_at_66pct_of_hours": 1.0 - two_thirds.saving_over_manual.unwrap(),
    })
}

fn by_partition(given: &Given, dynamic: bool) -> Value {
    let peaks = given.list("hour_peak_rus_by_region_partition");
    let names = ["eastus2", "westus2"];
    let series = peaks.iter().enumerate().map(
        |(at, peak)| json!({ "region": names[at / 2], "partition": (at % 2).to_string(), "rus": [peak] }),
    );
    let document = with(
        account(vec![container("autoscale", given.whole("tmax"), trace(3_600, series.collect()))]),
        regions(&names),
    );
    let calculator = calculator(with(document, json!({ "account": { "dynamicScaling": dynamic } })));
    let rows = calculator.diagnose(0, Default::default(), BARE).unwrap().rows;
    json!({
        "billed_rus_all_regions": calculator.evaluate().resources[0].billed_rus.as_ref().unwrap()[0],
        "utilization_pct": rows.iter().map(|row| row.peak_normalized * 100.0).collect::<Vec<_>>(),
    })
}

fn by_second(given: &Given) -> Value {
    let loads = &given.0[if given.has("per_second_ru") { "per_second_ru" } else { "ru_in_one_second" }];
    let series = loads
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
        .map(|(id, rus)| json!({ "partition": id.to_string(), "rus": numbers(rus) }));
    let document = account(vec![container("autoscale", given.whole("tmax"), trace(1, series.collect()))]);
    let [classic, dynamic] = [false, true].map(|dynamic| {
        calculator(with(document.clone(), json!({ "account": { "dynamicScaling": dynamic } })))
            .diagnose(0, Default::default(), BARE)
            .unwrap()
    });
    let (shared, apart) = (classic.spike.unwrap(), dynamic.spike.unwrap());
    json!({
        "normalized_pct": classic.peak_normalized.unwrap() * 100.0, "throttled": classic.refused_share > Some(0.0),
        "partition_pct": classic.rows.iter().rev().map(|row| row.peak_normalized * 100.0).collect::<Vec<_>>(),
        "partition_range_rus": [autoscale::floor(Rus(classic.budget_rus as u64)), classic.budget_rus],
        "scales_to_tmax": shared.low_rus.0 == given.whole("tmax"),
        "mean5_classic_rus": shared.low_rus, "mean5_dynamic_rus": apart.low_rus,
        "peak_classic_rus": shared.high_rus, "peak_dynamic_rus": apart.high_rus,
    })
}

pub fn answer(id: &str, rule: &str, given: &Given) -> Option<Value> {
    let max = given.whole("tmax");
    let per_request = |ru: u64| usd(serverless::cost(Load::from(Rus(ru)), Money::from_f64(0.25), false));
    Some(match (id, rule) {
        (_, "auto.range") => {
            json!({ "floor_rus": autoscaled(max, &[0.0], json!({})).resources[0].billed_rus.as_ref()?[0] })
        }
        (_, "bill.autoscale-multiplier") => {
            let report = autoscaled(10_000, &given.list("hour_peak_rus"), json!({}));
            json!({ "meter_units": report.meter_units, "usd": report.cost.total })
        }
        (_, "auto.ttl") => {
            let resource = with(
                container("autoscale", max, hourly(&given.list("workload_rus"))),
                json!({ "ttlRus": given.0["ttl_rus"] }),
            );
            json!({ "billed_rus": alone(resource).evaluate().resources[0].billed_rus.as_ref()?[0] })
        }
        (_, "auto.classic" | "auto.dynamic") => by_partition(given, rule == "auto.dynamic"),
        (_, "auto.spike" | "throttle.normalized") => by_second(given),
        ("offer-manual-2h" | "offer-auto-2h", _) => {
            let mode = if max > 0 { "autoscale" } else { "manual" };
            let resource =
                container(mode, max + given.whole("manual_rus"), hourly(&given.list("hour_peaks")));
            json!({ "billed_rus": alone(resource).evaluate().resources[0].billed_rus })
        }
        ("breakeven", _) => break_even(),
        ("offer-normalized-to-rus", _) => {
            let rus = given.whole("manual_rus");
            let reads = |load: &u64| {
                let report = alone(container("manual", rus, hourly(&[*load as f64]))).evaluate();
                report.resources[0].peak_normalized == Some(given.number("normalized_pct") / 100.0)
            };
            json!({ "rus": (0..rus).step_by(100).find(reads) })
        }
        ("bill-storage-mean", _) => {
            let half_month = |key: &str| {
                let stored = json!({ "storageGb": given.0[key] });
                usd(alone(with(container("manual", 400, hourly(&[0.0; 365])), stored))
                    .evaluate()
                    .cost
                    .storage)
            };
            json!({ "gb_months": (half_month("gb_first_half") + half_month("gb_second_half")) / 0.25 })
        }
        ("kv-1kb" | "kv-100kb", _) => key_value(given),
        (_, "choose.66") => against_manual(given),
        ("bill-estimate", _) => {
            let operation =
                |rate: &str, charge: &str| json!({ "perSecond": given.0[rate], "charge": given.0[charge] });
            let mix = json!({ "reads": operation("reads_per_s", "ru_per_read"), "creates": operation("writes_per_s", "ru_per_write") });
            let rus = ruscope::estimate_rus(&serde_json::from_value(mix).ok()?).ok()?.rus;
            with(manual_bill(&Given(&with(given.0.clone(), json!({ "rus": rus })))), json!({ "rus": rus }))
        }
        _ if given.has("phases") => {
            let reports: Vec<_> = given.each("phases").map(|phase| flat(given, &phase, false)).collect();
            let first_region = |report: &Report| {
                report
                    .lines
                    .iter()
                    .filter(|line| line.region == Some(0))
                    .map(|line| usd(line.cost))
                    .sum::<f64>()
            };
            json!({
                "usd_per_hour": reports.iter().map(|report| report.hourly.cost[0]).collect::<Vec<_>>(),
                "one_region_usd": reports.iter().map(first_region).collect::<Vec<_>>(),
                "usd": reports.iter().map(|report| usd(report.cost.total)).sum::<f64>(),
            })
        }
        (_, "bill.manual" | "bill.regions") => manual_bill(given),
        (_, "bill.wall-clock") => {
            let second = |key: &str| {
                given.0[key].as_str().map_or(0, |time| {
                    time.split(':').fold(0, |sum, part| (sum + part.parse::<u64>().unwrap()) * 60)
                })
            };
            json!({
                "hours_billed": bill::clock_hours(0, 60 * given.whole("lifetime_minutes")),
                "hours_at_raised": bill::clock_hours(second("raised_at"), second("lowered_at")),
            })
        }
        (_, "free.tier" | "free.azure-account") => free_tier(given),
        (_, "free.autoscale") => {
            let report = autoscaled(max, &given.list("hour_peaks"), json!({ "freeTier": true }));
            let levels = report
                .hourly
                .meter_units
                .iter()
                .zip(&report.hourly.multiplier_units)
                .map(|(all, extra)| (all - extra) * 100.0);
            json!({ "billed_rus": levels.collect::<Vec<_>>(), "usd": report.cost.total })
        }
        ("serverless-breakeven", _) => {
            let hour = |mode| usd(alone(container(mode, 1_000, hourly(&[1_000.0]))).evaluate().cost.total);
            json!({
                "mean_utilization_vs_manual": hour("manual") / hour("serverless"),
                "mean_over_billed_vs_autoscale": hour("autoscale") / hour("serverless"),
            })
        }
        ("bill-serverless", _) => json!({ "usd": per_request(given.whole("ru")) }),
        (_, "serverless.bill") => json!({
            "manual_usd": alone(container("manual", given.whole("peak_rus"), hourly(&[0.0]))).evaluate().monthly.total,
            "serverless_usd": per_request(given.whole("ru_per_month")),
        }),
        (_, "bill.backup") => {
            let periodic = json!({ "intervalHours": given.0["interval_hours"], "retentionHours": given.0["retention_hours"] });
            let backup =
                if given.has("tier_days") { json!({ "policy": "continuous30Days" }) } else { periodic };
            let resource = with(
                container("manual", 1_000, hourly(&[0.0])),
                json!({ "storageGb": given.0["storage_gb"] }),
            );
            let document = with(
                account(vec![resource]),
                regions(&["eastus2", "westus2"][..given.whole("regions").max(1) as usize]),
            );
            let monthly = usd(calculator(with(document, json!({ "account": { "backup": backup } })))
                .evaluate()
                .monthly
                .backup);
            let paid = monthly / 0.12 / given.number("storage_gb");
            json!({ "usd_per_month": monthly, "paid_copies": paid, "copies": paid + 2.0 })
        }
        _ => return None,
    })
}
