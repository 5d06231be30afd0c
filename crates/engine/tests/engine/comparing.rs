//! What to change, in what order, and what to reserve afterwards.

use ruscope::Calculator;
use ruscope::advice::ModeOption;
use ruscope::forecast::ForecastOptions;
use ruscope::reserve::{ReservationOptions, Settings, Sizing};
use serde_json::{Value, json};

use crate::support::*;

fn sized(calculator: &Calculator, settings: Settings) -> Sizing {
    calculator.size_reservation(ReservationOptions { settings, ..ReservationOptions::default() }).unwrap()
}

fn modes(document: Value) -> Vec<ModeOption> {
    calculator(document).compare_modes(0, BARE).unwrap().options
}

fn flat_out(mode: &str) -> Value {
    account(vec![container(mode, 10_000, steady(10_000.0))])
}

#[test]
fn a_steady_load_on_autoscale_moves_to_manual_before_it_reserves() {
    let today = calculator(flat_out("autoscale"));
    let comparison = compared(&today);
    let next = json!({ "kind": "change", "change": { "settings": [{ "mode": "manual", "rus": 10_000 }] } });
    assert_matches(&comparison, json!({ "monthlyAfter": 584, "monthlySaving": 292, "nextStep": next }));
    assert_matches(sized(&today, Settings::Advised), json!({ "rus": 10_000, "monthlyCost": 467.2 }));
    assert_matches(sized(&today, Settings::Today), json!({ "rus": 15_000, "monthlyCost": 700.8 }));
    let then = compared(&today.changed(&comparison.change).unwrap()).next_step;
    assert_matches(
        then,
        json!({ "kind": "reserve", "text": "Reserve 10,000 RU/s for a year and save 116.80 a month." }),
    );
}

#[test]
fn a_change_that_only_leaves_a_reservation_unused_is_not_advised() {
    let holding = |rus: u64| {
        compared(&calculator(with(
            flat_out("autoscale"),
            json!({ "reservation": { "years": 1, "rus": rus } }),
        )))
    };
    assert_matches(holding(15_000), json!({ "monthlySaving": 0, "nextStep": { "kind": "keep" } }));
    // Only the 3,000 that were paid as they went are saved.
    assert_matches(holding(12_000), json!({ "monthlySaving": 3_000.0 * 0.0584 }));
}

#[test]
fn held_reservations_count_until_they_expire() {
    let held = json!([{ "years": 1, "rus": 4_000, "expires": "2026-08-01" }, { "years": 3, "rus": 1_000 }]);
    let on = |date: &str| calculator(with(flat_out("manual"), json!({ "reservation": held, "asOf": date })));
    let expected = json!({ "heldRus": 5_000, "additionalRus": 5_000, "additionalMonthlySaving": 58.4 });
    assert_matches(sized(&on(START), Settings::Today), expected);
    assert_says(compared(&on(START)).next_step, "Reserve 5,000 more RU/s");
    assert_matches(
        sized(&on("2026-08-01"), Settings::Today),
        json!({ "heldRus": 1_000, "additionalRus": 9_000 }),
    );
    let undated = calculator(with(flat_out("manual"), json!({ "reservation": held })));
    assert_says(undated.evaluate().notes, "no reservation is taken to expire");
    let months = on(START).forecast(ForecastOptions { months: 3, hold_settings: false }).unwrap().months;
    let (with_both, with_one) = (584.0 - 233.6 * 0.2 - 58.4 * 0.3, 584.0 - 58.4 * 0.3);
    assert_matches(
        months.iter().map(|month| month.monthly.total).collect::<Vec<_>>(),
        json!([with_both, with_both, with_one]),
    );
}

#[test]
fn office_hours_reserve_their_base_and_full_cover_loses_money() {
    let office = alone(container("autoscale", 30_000, shape("officeHours", 6_000.0, 30_000.0)));
    let pay_as_you_go = (45.0 * 450.0 + 123.0 * 90.0) * 5.84 / 168.0;
    let expected = json!({
        "rus": 9_000, "monthlySaving": 90.0 * 5.84 * 0.2, "fullCoverRus": 45_000,
        "fullCoverMonthlySaving": pay_as_you_go - 450.0 * 5.84 * 0.8,
    });
    assert_matches(sized(&office, Settings::Today), expected);
}

#[test]
fn a_commitment_loses_money_once_load_falls_by_more_than_its_discount() {
    let options = ReservationOptions { years: 3, ..ReservationOptions::default() };
    let commitment = calculator(flat_out("manual")).size_reservation(options).unwrap().commitment;
    assert!((commitment.tolerable_fall.unwrap() - 0.3).abs() < 1e-4);
    let at_load =
        [1.0, 0.75, 0.5, 0.25].map(|load| json!({ "load": load, "monthlySaving": 584.0 * load - 408.8 }));
    assert_matches(
        commitment,
        json!({ "totalPrice": 408.8 * 36.0, "totalSaving": 175.2 * 36.0, "atLoad": at_load }),
    );
}

#[test]
fn the_free_tier_is_saved_only_once() {
    // Each could go from 1,000 to 400, but only 1,000 of the 2,000 is paid for.
    let idle = || container("manual", 1_000, steady(300.0));
    let free = calculator(with(account(vec![idle(), idle()]), json!({ "account": { "freeTier": true } })));
    let comparison = compared(&free);
    assert_matches(&comparison, json!({ "monthlySaving": 58.4, "monthlyAfter": 0 }));
    assert_matches(comparison.rows, json!([{ "monthlySaving": 35.04 }, { "monthlySaving": 23.36 }]));
}

#[test]
fn a_mode_is_not_chosen_for_taking_the_free_tier_from_another_resource() {
    // On manual the first would be free, but 700 RU/s of the second would then be paid for all month.
    let resources = vec![
        container("autoscale", 1_000, shape("nightlyBatch", 0.0, 700.0)),
        container("manual", 1_000, steady(1_000.0)),
    ];
    let free = calculator(with(account(resources), json!({ "account": { "freeTier": true } })));
    assert!(free.compare(BARE).unwrap().change.is_empty());
}

#[test]
fn forty_containers_are_ranked_by_savings_that_add_up() {
    let oversized = |at: u64| container("manual", 2_000 + 100 * at, steady(1_000.0));
    let shared = json!({ "account": { "freeTier": true }, "reservation": { "years": 1, "rus": 30_000 } });
    let comparison =
        calculator(with(account((0..40).map(oversized).collect()), shared)).compare(BARE).unwrap();
    // 158,000 RU/s become 40,000, which still use up the 1,000 free and the 30,000 reserved.
    assert_close(usd(comparison.monthly_saving), 118_000.0 * 0.0584);
    assert_close(usd(comparison.monthly_after), 9_000.0 * 0.0584 + 30_000.0 * 0.0584 * 0.8);
    assert!(comparison.rows.is_sorted_by(|a, b| a.monthly_saving >= b.monthly_saving));
    assert_says(comparison.next_step, "Change 40 settings");
}

#[test]
fn a_trivial_saving_is_not_worth_a_change() {
    let reserved = json!({ "reservation": { "years": 1, "rus": 9_000 } });
    let next = |load| {
        calculator(with(account(vec![container("manual", 10_000, steady(load))]), reserved.clone()))
            .compare(BARE)
            .unwrap()
    };
    assert!(next(9_900.0).change.is_empty());
    assert!(!next(9_700.0).change.is_empty());
    let free = with(
        account(vec![container("manual", 1_000, steady(100.0))]),
        json!({ "account": { "freeTier": true } }),
    );
    assert_matches(compared(&calculator(free)).next_step, json!({ "kind": "keep", "id": "next.keep" }));
}

#[test]
fn curing_429s_comes_first_and_says_what_it_costs() {
    let short = alone(container("manual", 4_000, steady(5_000.0))).compare(BARE).unwrap();
    assert_says(
        short.next_step,
        "Raise throughput to 5,000 RU/s. That stops the 429s. It costs 58.40 a month more",
    );
    let one_key = with(steady(12_000.0), json!({ "hot": { "share": 1, "singleKey": true } }));
    assert_matches(
        compared(&alone(container("autoscale", 20_000, one_key))).next_step,
        json!({ "kind": "diagnose" }),
    );
}

#[test]
fn dynamic_scaling_bills_900_where_classic_bills_2000() {
    let cell = |region: &str, id: &str, rus: u32| json!({ "region": region, "partition": id, "rus": [rus] });
    let series = json!([
        cell("eastus2", "0", 500),
        cell("eastus2", "1", 200),
        cell("westus2", "0", 150),
        cell("westus2", "1", 50)
    ]);
    let document = with(
        account(vec![container("autoscale", 1_000, trace(3_600, series))]),
        regions(&["eastus2", "westus2"]),
    );
    let classic = with(document, json!({ "account": { "dynamicScaling": false } }));
    let offer = |rus: f64| json!({ "offer": { "peakBilledRus": rus, "monthlyThroughput": rus * 0.0876 } });
    let options = modes(classic.clone());
    assert_matches(&options[1..3], json!([offer(2_000.0), offer(900.0)]));
    assert_says(&options[2].remark, "every autoscale resource in the account");
    let next = calculator(classic).compare(BARE).unwrap().next_step;
    assert_says(next, "Turn on dynamic scaling and save 96.36 a month");
}

#[test]
fn serverless_says_why_it_is_not_available() {
    let light = |peak| container("manual", 10_000, with(steady(peak), json!({ "meanToPeak": 0.01 })));
    for (document, why) in [
        (with(account(vec![light(1_000.0)]), regions(&["eastus2", "westus2"])), "only one region"),
        (account(vec![with(light(1_000.0), json!({ "sharedContainers": 2 }))]), "no shared databases"),
        (account(vec![light(5_001.0)]), "peaks at 5,001 RU/s"),
        (flat_out("manual"), "serverless.consumption"),
    ] {
        let option = &modes(document)[3];
        assert_eq!(option.offer, None);
        assert_says(&option.remark, why);
    }
    let option = &modes(account(vec![light(5_000.0)]))[3];
    assert_matches(option, json!({ "offer": { "monthlyTotal": 50.0 * 3_600.0 * 730.0 / 1e6 * 0.25 } }));

    assert_says(
        alone(light(5_000.0)).compare(BARE).unwrap().next_step,
        "Use a serverless account and save 551.15",
    );
}

#[test]
fn a_busy_serverless_account_is_told_to_provision() {
    let busy = alone(container("serverless", 0, with(steady(1_000.0), json!({ "meanToPeak": 1 }))));
    let row = json!({ "advised": { "mode": "manual", "rus": 1_000 }, "monthlySaving": 657.0 - 58.4 });
    assert_matches(busy.compare(BARE).unwrap(), json!({ "rows": [row] }));
}

#[test]
fn rows_show_todays_cost_and_the_next_step_covers_the_whole_change() {
    let resources = vec![
        container("autoscale", 20_000, partitions(&[10_000.0, 0.0])),
        container("manual", 4_000, hourly(&[5_000.0])),
        container("manual", 2_000, hourly(&[1_000.0])),
    ];
    let classic = calculator(with(account(resources), json!({ "account": { "dynamicScaling": false } })));
    let comparison = classic.compare(BARE).unwrap();
    let skewed = comparison.rows.iter().find(|row| row.resource == 0).unwrap();
    assert_close(usd(skewed.monthly_throughput), 20_000.0 * 0.0876);
    // Dynamic scaling bills 11,000 instead of 20,000, and the two manual changes cancel out.
    assert_says(comparison.next_step, "With 2 other changes, the bill falls by 788.40 a month");
}

#[test]
fn unpriced_serverless_says_what_to_enter() {
    let comparison = compared(&alone(container("serverless", 0, steady(1_000.0))));
    assert_has(comparison.next_step, "next.price-serverless");
    assert_matches(comparison.rows, json!([{ "monthlyThroughput": null }]));
}
