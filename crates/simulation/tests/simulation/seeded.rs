//! The promises, on seeded accounts.

use ruscope_simulation::Case;

use crate::{checks, product::Product, runner::for_each_seed};

const SAMPLE: u64 = 250;

/// Serverless reports no peaks, so nothing shows which setting would serve it, and it cannot be reserved.
fn shows_a_week_of_peaks(case: &Case) -> bool {
    case.flaws.lose_nothing()
        && case.has_a_week_of_each()
        && !case.ends_on_a_sale()
        && !case.account.is_serverless()
}

#[test]
fn every_label_is_true_and_a_complete_export_gives_the_month() {
    for_each_seed(
        SAMPLE,
        |_| true,
        |case, _| checks::the_month_is_true(case, &Product::of(case)?, case.settles_the_month()),
    );
}

#[test]
fn the_advice_is_safe_and_saves_what_it_promises() {
    for_each_seed(SAMPLE, |_| true, |case, _| checks::the_advice_is_safe_and_pays(case, &Product::of(case)?));
}

/// Kinds of account that the quick sample is too small to hold.
#[test]
fn rare_accounts_keep_every_promise() {
    for (seed, kind) in [
        (583, "cut off, with a split"),
        (627, "only the busiest partition, with a split"),
        (675, "whole weeks raise one container's bill and lower another's"),
        (931, "few spikes before dynamic scaling was turned on"),
        (1_388, "one container saves least when busy and another when idle"),
        (1_717, "more load moves a reservation to a region with a smaller discount"),
        (2_516, "a split that halves the hot partition"),
        (3_818, "whole percentages of a large setting"),
        (3_924, "children that only a second cut-off export names"),
        (4_143, "not by region, with the most expensive region first"),
        (4_418, "a load between the two sides saves least"),
        (5_924, "means that name no partition, with a split"),
        (6_212, "dynamic scaling changed the level by one step"),
        (6_834, "a lowered setting stays low while the load is at its most"),
        (11_301, "a sale on the first weekend"),
        (11_411, "a young container, in a part week"),
        (12_281, "a sale over the last weekend"),
        (13_506, "a setting that was higher, in a part week"),
        (17_544, "a hole of some hours in a short export"),
        (16_111, "a sale on the only earlier Monday"),
        (18_378, "three working days since a split"),
        (8_374, "a hole that leaves out quiet hours"),
        (8_442, "rounded percentages that look like dynamic scaling"),
        (9_139, "cut off, with two splits"),
    ] {
        let case = Case::from_seed(seed);
        let product = Product::of(&case).expect(kind);
        checks::the_month_is_true(&case, &product, case.settles_the_month()).expect(kind);
        checks::the_advice_is_safe_and_pays(&case, &product).expect(kind);
        checks::the_reservation_pays(&case.account, &product, false).expect(kind);
    }
}

#[test]
fn the_next_step_is_safe() {
    for_each_seed(
        SAMPLE,
        |_| true,
        |case, _| checks::the_next_step_is_safe(&case.account, &Product::of(case)?),
    );
}

#[test]
fn a_complete_export_gets_nine_tenths_of_the_best_saving() {
    // Curing one resource's throttling rightly takes the limit or the free tier that another's saving needs.
    let applies = |case: &Case| {
        let is_shared = case.account.throughput_limit.is_some() || case.account.free_tier;
        shows_a_week_of_peaks(case) && !(is_shared && case.is_throttled())
    };
    for_each_seed(2 * SAMPLE, applies, |case, _| {
        checks::the_advice_finds_the_saving(case, &Product::of(case)?)
    });
}

#[test]
fn asking_again_after_applying_finds_nothing_more() {
    for_each_seed(
        SAMPLE,
        |_| true,
        |case, _| checks::asking_again_finds_nothing(&case.account, &Product::of(case)?),
    );
}

#[test]
fn a_reservation_pays_unless_cautioned_and_a_complete_export_gets_no_caution() {
    for_each_seed(
        SAMPLE,
        |_| true,
        |case, _| {
            let enough = shows_a_week_of_peaks(case) && !case.is_throttled();
            checks::the_reservation_pays(&case.account, &Product::of(case)?, enough)
        },
    );
}
