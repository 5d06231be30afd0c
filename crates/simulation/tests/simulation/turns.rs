//! The promises, on accounts whose load or script changed during the data and then stayed so.

use ruscope_simulation::{Case, Turn};

use crate::checks;
use crate::product::Product;
use crate::runner::{Checked, Fault, for_each_seed};

const SAMPLE: u64 = 500;
/// A load that moves by less is averaged in.
const SMALLEST_STEP: f64 = 0.04;

fn after_a_turn(case: &Case, seed: u64, check: fn(&Case, &Product) -> Checked) -> Checked {
    let turn = Turn::of(case, seed);
    let checked = Product::of(&turn.exported)
        .and_then(|product| check(if turn.goes_on { &turn.exported } else { case }, &product));
    checked.map_err(|fault| Fault { detail: format!("{}; {turn}", fault.detail), ..fault })
}

#[test]
fn the_label_is_true_of_the_month_ahead() {
    for_each_seed(SAMPLE, Turn::applies, |case, seed| {
        after_a_turn(case, seed, |case, product| {
            checks::the_label_is_true_within(case, product, SMALLEST_STEP)
        })
    });
}

#[test]
fn the_advice_is_safe_and_pays_in_the_month_ahead() {
    for_each_seed(SAMPLE, Turn::applies, |case, seed| {
        after_a_turn(case, seed, checks::the_advice_is_safe_and_pays)
    });
}

#[test]
fn a_reservation_pays_in_the_month_ahead() {
    for_each_seed(SAMPLE, Turn::applies, |case, seed| {
        after_a_turn(case, seed, |case, product| checks::the_reservation_pays(&case.account, product, false))
    });
}
