//! Things that begin, end or move with the clock. 100 RU/s cost $0.008 an hour, or $5.84 a month.

use ruscope::Calculator;
use ruscope::forecast::{Forecast, ForecastOptions};
use ruscope::reserve::{ReservationOptions, Sizing};
use ruscope::{Rus, Time};
use serde_json::{Value, json};

use crate::support::*;

fn hour(number: i64) -> Time {
    Time(Time::parse(START).unwrap().0 + 3_600 * number)
}

fn forecast(calculator: &Calculator, months: u32) -> Forecast {
    calculator.forecast(ForecastOptions { months, ..Default::default() }).unwrap()
}

fn for_three_years(calculator: &Calculator, buy: Option<u64>) -> Sizing {
    calculator
        .size_reservation(ReservationOptions { years: 3, buy: buy.map(Rus), ..Default::default() })
        .unwrap()
}

#[test]
fn a_new_container_fills_the_month_and_a_deleted_one_counts_only_as_it_was() {
    let peaks = |hours: std::ops::Range<usize>| {
        let values: Vec<_> = (0..2 * WEEK).map(|at| hours.contains(&at).then_some(8_000)).collect();
        with(trace(3_600, json!([{ "rus": values }])), json!({ "measure": "peak", "exported": true }))
    };
    let new = with(
        container("autoscale", 10_000, peaks(WEEK..2 * WEEK)),
        json!({ "existing": { "from": hour(168) } }),
    );
    let old =
        with(container("manual", 10_000, peaks(0..WEEK)), json!({ "existing": { "until": hour(168) } }));
    let other = on_partitions(1, container("manual", 10_000, peaks(0..2 * WEEK)));
    let calculator = calculator(with(account(vec![new, other]), json!({ "deleted": [old] })));
    assert_close(usd(calculator.totals().monthly.total), (120.0 + 100.0) * 5.84);
    let each = [(120.0, false), (200.0, false), (100.0, true)]
        .map(|(units, deleted)| json!({ "throughput": units * 168.0 * 0.008, "deleted": deleted }));
    assert_matches(calculator.as_it_was().unwrap(), json!({ "hours": 336, "resources": each }));
}

#[test]
fn a_schedule_is_priced_hour_by_hour_and_ends_with_a_change() {
    let nightly: Vec<_> = (0..24).map(|hour| if (1..4).contains(&hour) { 10_000 } else { 1_000 }).collect();
    let resource = on_partitions(1, container("manual", 10_000, shape("nightlyBatch", 800.0, 8_000.0)));
    let calculator = alone(with(resource, json!({ "schedule": nightly })));
    let monthly = (3.0 * 100.0 + 21.0 * 10.0) / 24.0 * 5.84;
    assert_matches(
        calculator.evaluate(),
        json!({ "monthly": { "total": monthly }, "resources": [{ "refusedShare": 0 }] }),
    );
    assert!(calculator.compare(BARE).unwrap().change.is_empty());
    let flat = serde_json::from_value(json!({ "settings": [{ "mode": "manual", "rus": 10_000 }] })).unwrap();
    assert_close(usd(calculator.changed(&flat).unwrap().totals().monthly.total), 584.0);
}

/// Two weeks on 10,000 RU/s. A second region came after the first, and halved the load.
fn relieved(usual: f64, sale: f64) -> Calculator {
    let first: Vec<_> = [vec![usual; WEEK - 1], vec![sale], vec![usual / 2.0; WEEK]].concat();
    let second = [vec![None; WEEK], vec![Some(usual / 2.0); WEEK]].concat();
    let series = json!([{ "region": "eastus2", "rus": first }, { "region": "westus2", "rus": second }]);
    let workload = with(trace(3_600, series), json!({ "measure": "peak", "exported": true }));
    let places = json!([{ "name": "eastus2" }, { "name": "westus2", "from": hour(168) }]);
    let resource = on_partitions(1, container("manual", 10_000, workload));
    calculator(with(account(vec![resource]), json!({ "account": { "regions": places } })))
}

#[test]
fn load_from_before_a_region_was_added_counts_only_as_it_would_be_now() {
    let advised = |usual, sale| relieved(usual, sale).compare(BARE).unwrap().rows.remove(0);
    assert_matches(advised(4_000.0, 4_000.0), json!({ "advised": { "mode": "manual", "rus": 2_000 } }));
    assert_matches(advised(12_000.0, 12_000.0), json!({ "throttled": false, "advised": { "rus": 6_000 } }));
    // Half of the sale is 4,000, which autoscale covers for less than manual does.
    assert_matches(advised(2_000.0, 8_000.0), json!({ "advised": { "mode": "autoscale", "rus": 4_000 } }));
}

fn growing(growth: f64, resource: Value) -> Calculator {
    calculator(with(account(vec![resource]), json!({ "trafficGrowthPerMonth": growth, "asOf": START })))
}

#[test]
fn a_setting_grows_with_its_traffic() {
    let found = forecast(&growing(0.5, container("autoscale", 10_000, steady(4_000.0))), 4);
    assert_matches(found.traffic_raises, json!([{ "month": 3, "fromRus": 10_000, "toRus": 14_000 }]));
    assert_matches(
        &found.months[3],
        json!({ "monthly": { "total": 135.0 * 8.76 }, "resources": [{ "refusedShare": 0 }] }),
    );
}

#[test]
fn the_best_size_is_the_best_over_the_term() {
    for growth in [-0.2, -0.03, 0.05] {
        let office = growing(growth, container("autoscale", 30_000, shape("officeHours", 6_000.0, 30_000.0)));
        let best = for_three_years(&office, None).commitment.total_saving;
        for buy in (0..=30_000).step_by(1_500) {
            assert!(for_three_years(&office, Some(buy)).commitment.total_saving <= best, "{buy} at {growth}");
        }
    }
}

#[test]
fn half_the_traffic_is_half_the_load_priced_again() {
    let free = |rus, base, peak| {
        let resource = container("autoscale", rus, shape("officeHours", base, peak));
        calculator(with(account(vec![resource]), json!({ "account": { "freeTier": true } })))
    };
    let halved = for_three_years(&free(20_000, 2_000.0, 15_000.0), Some(1_500)).commitment.at_load[2];
    // The 1,000 RU/s of quiet hours are free, so 1,500 reserved are used in 45 hours of 168, at 70% of the price.
    assert_matches(halved, json!({ "load": 0.5, "monthlySaving": 15.0 * 5.84 * (45.0 / 168.0 - 0.7) }));
}

#[test]
fn each_raise_by_storage_has_its_own_day() {
    let storage = json!({ "storageGb": 100, "storageGrowthGbPerMonth": 1_000 });
    let found = forecast(&growing(0.0, with(container("autoscale", 4_000, steady(0.0)), storage)), 2);
    // A max holds a tenth of itself in GB, and June has 30 days.
    let raise = |step: i64| json!({ "fromRus": 1_000 * step, "toRus": 1_000 * (step + 1), "date": hour(72 * (step - 1)) });
    assert_matches(found.raises, (4..11).map(raise).collect());
}

#[test]
fn an_azure_free_account_ends_after_a_year() {
    let switch = json!({ "account": { "azureFreeAccount": true }, "asOf": START });
    let found = forecast(&calculator(with(account(vec![container("manual", 400, steady(0.0))]), switch)), 13);
    assert_matches([found.months[11].monthly.total, found.months[12].monthly.total], json!([0, 4.0 * 5.84]));
}
