//! The promises, for several simulated accounts together.

use std::collections::BTreeMap;

use chrono::Datelike;
use ruscope::estate::{EstateChange, EstateReservationOptions, PlanOptions, RowKey};
use ruscope::scenario::Reservation;
use ruscope::{Estate, EstateCalculator, Money, Rus};
use ruscope_simulation::{Bill, Case, Change, Month};
use serde_json::json;

use crate::checks::{self, tolerance};
use crate::product::{Json, Product};

const SEEDS: u64 = 200;
const MOST_ACCOUNTS: usize = 4;

/// Accounts with one write region whose data covers the same days.
struct Simulated {
    seeds: Vec<u64>,
    cases: Vec<Case>,
    products: Vec<Product>,
}

fn estates() -> Vec<Simulated> {
    let mut alike: BTreeMap<_, Vec<(u64, Case)>> = BTreeMap::new();
    for (seed, mut case) in (0..SEEDS).map(|seed| (seed, Case::from_seed(seed))) {
        let others =
            alike.entry((case.account.hours, case.account.start.weekday().number_from_monday())).or_default();
        case.account.start = others.first().map_or(case.account.start, |(_, first)| first.account.start);
        if !case.account.multi_write && !case.account.is_serverless() && others.len() < MOST_ACCOUNTS {
            others.push((seed, case));
        }
    }
    let simulated = |accounts: Vec<(u64, Case)>| {
        let (seeds, cases): (_, Vec<_>) = accounts.into_iter().unzip();
        Simulated { seeds, products: cases.iter().map(|case| Product::of(case).unwrap()).collect(), cases }
    };
    let estates: Vec<_> = alike.into_values().filter(|accounts| accounts.len() > 1).map(simulated).collect();
    assert!(estates.len() >= 10, "only {} estates", estates.len());
    estates
}

impl Simulated {
    fn holding(&self, rus: Rus) -> EstateCalculator {
        let mut estate =
            Estate::new(self.products.iter().map(|it| it.calculator.scenario().clone()).collect());
        estate.reservation.extend((rus > Rus(0)).then_some(Reservation { years: 1, rus, expires: None }));
        EstateCalculator::new(estate).unwrap()
    }

    /// Each account's part of a change, which must be safe.
    fn changes(&self, estate: &EstateCalculator, change: &EstateChange) -> Vec<Change> {
        let own = |((name, product), case): ((&String, &Product), &Case)| {
            let settings: Vec<_> = change.settings.iter().filter(|it| it.account == *name).collect();
            let own = json!({ "settings": settings, "dynamicScaling": change.dynamic_scaling.contains(name).then_some(true) });
            product.read_change(&case.account, &Json(own)).unwrap()
        };
        estate.names().iter().zip(&self.products).zip(&self.cases).map(own).collect()
    }

    fn bill(&self, changes: &[Change]) -> Bill {
        Bill::pooled(
            self.cases.iter().zip(changes).map(|(case, change)| Month::after(&case.account, change).bill()),
        )
    }

    fn today(&self) -> Bill {
        self.bill(&vec![Change::default(); self.cases.len()])
    }

    fn rounding(&self) -> f64 {
        self.cases.iter().map(checks::rounding).sum()
    }
}

/// The simulation has no failovers. Every `nth` change is left out, unless that is 0.
fn options(estate: &EstateCalculator, nth: usize) -> PlanOptions {
    let whole = PlanOptions { failover: false, ..Default::default() };
    let settings =
        estate.compare(&whole).unwrap().change.settings.into_iter().filter(|_| nth > 0).step_by(nth.max(1));
    PlanOptions {
        leave_out: settings.map(|it| RowKey { account: it.account, resource: Some(it.resource) }).collect(),
        ..whole
    }
}

#[test]
fn an_estate_keeps_every_promise() {
    for simulated in estates() {
        let free = simulated.holding(Rus(0));
        let sizing = free.size_reservation(&Default::default()).unwrap().pool.sizing;
        let today = simulated.today();
        let pays = today.reservation_saving(sizing.rus.0)
            >= sizing.monthly_saving.to_f64() - tolerance(today.monthly());
        assert!(pays || sizing.caution.is_some(), "the reservation for {:?}", simulated.seeds);
        the_safe_size_pays(&simulated, &free);
        for held in [Rus(0), sizing.rus] {
            let estate = simulated.holding(held);
            the_label_is_true(&simulated, &estate, held);
            [0, 2].into_iter().for_each(|nth| the_plan_is_safe_and_pays(&simulated, &estate, held, nth));
        }
    }
}

fn the_label_is_true(simulated: &Simulated, estate: &EstateCalculator, held: Rus) {
    let (totals, today, rounding) = (estate.totals(), simulated.today(), simulated.rounding());
    let truth = today.monthly() - today.reservation_saving(held.0);
    let figure = (totals.monthly.throughput.unwrap() + totals.monthly.reservation).to_f64();
    let certainty: String = Json::of(&totals).get("/certainty").unwrap();
    let checked = checks::label_is_true(&certainty, truth.clamp(figure - rounding, figure + rounding), truth);
    assert!(checked.is_ok(), "{:?} holding {held:?}: {checked:?}", simulated.seeds);
}

fn the_plan_is_safe_and_pays(simulated: &Simulated, estate: &EstateCalculator, held: Rus, nth: usize) {
    let plan = estate.compare(&options(estate, nth)).unwrap();
    let changes = simulated.changes(estate, &plan.change);
    let mut doubt = 0.0;
    for (case, change) in simulated.cases.iter().zip(&changes) {
        // A raise may count on the room that a change now left out would have made. The script says so.
        if nth == 0 && held == Rus(0) || case.account.throughput_limit.is_none() {
            checks::is_safe(&case.account, change).unwrap();
        }
        doubt += checks::doubt_of(case, change);
    }
    let [before, after] =
        [simulated.today(), simulated.bill(&changes)].map(|it| it.monthly() - it.reservation_saving(held.0));
    let promised = plan.monthly_saving.to_f64();
    assert!(
        before - after >= promised - tolerance(before) - doubt,
        "{:?} holding {held:?} promises {promised} and saves {}",
        simulated.seeds,
        before - after
    );
    let rows: Money = plan.rows.iter().filter(|it| it.included).map(|it| it.row.monthly_saving).sum();
    assert_eq!(rows + plan.dynamic_scaling_saving, plan.monthly_saving);
}

fn the_safe_size_pays(simulated: &Simulated, estate: &EstateCalculator) {
    let asked = EstateReservationOptions { advice: options(estate, 0), ..Default::default() };
    let safe = estate.size_reservation(&asked).unwrap().pool.safe;
    // With all of the changes, none of them, and some.
    for nth in 0..4 {
        let change = estate.compare(&options(estate, nth)).unwrap().change;
        let bill = simulated.bill(&simulated.changes(estate, &change));
        let (promised, saved) = (safe.monthly_saving.to_f64(), bill.reservation_saving(safe.rus.0));
        assert!(
            saved >= promised - tolerance(bill.monthly()),
            "{:?} promises {promised} and saves {saved}",
            simulated.seeds
        );
    }
}
