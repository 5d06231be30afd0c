//! The bill for the period itself, on seeded accounts.

use ruscope_simulation::{Case, as_it_was};

use crate::checks::{label_is_true, tolerance};
use crate::product::{Json, Product};
use crate::runner::{Checked, fault, for_each_seed, require};

#[test]
fn a_complete_seeded_export_gives_the_bill_as_it_was() {
    for_each_seed(200, |case| case.flaws.lose_nothing(), |case, _| check(case));
}

fn check(case: &Case) -> Checked {
    let bill =
        Json::of(&Product::of(case)?.calculator.as_it_was().map_err(|error| fault("asItWas fails", error))?);
    let (hours, figure) = (bill.get::<usize>("/hours")?, bill.get::<f64>("/throughput")?);
    let truth = as_it_was(&case.account).total();
    require(hours == case.account.hours, "the hours differ", || {
        format!("{hours}, truly {}", case.account.hours)
    })?;
    label_is_true(&bill.get::<String>("/certainty")?, figure, truth)?;
    require((figure - truth).abs() <= tolerance(truth), "the bill is out though the files give it", || {
        format!("${figure:.2}, truly ${truth:.2}")
    })
}
