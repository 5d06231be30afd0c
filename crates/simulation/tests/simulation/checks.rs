//! The promises that RU Scope makes, each held against the truth.

use ruscope_simulation::{Account, Case, Change, Month, best_change};
use serde_json::Value;

use crate::product::{Json, Product};
use crate::runner::{Checked, fault, require};

const THROTTLING_BUDGET: f64 = 0.01;
const ESTIMATE_ERROR: f64 = 0.2;

/// One percent, and some cents for a bill that the free tier brings near zero.
pub fn tolerance(cost: f64) -> f64 {
    0.01 * cost + 0.1
}

/// What the half percent that whole percentages hide can cost in a month, at the highest price of autoscale.
pub fn rounding(case: &Case) -> f64 {
    let account = &case.account;
    let settings: u64 =
        account.living().map(|(_, it)| it.settings.iter().map(|it| it.rus).max().unwrap_or(0)).sum();
    let rus = 0.005 * settings as f64 * account.regions_at(account.today()).count() as f64;
    if case.flaws.whole_percentages { rus * 0.18 } else { 0.0 }
}

/// Whether a figure stands to the truth as its label says.
pub fn label_is_true(certainty: &str, figure: f64, truth: f64) -> Checked {
    let (error, allowed) = (figure - truth, tolerance(truth));
    let (holds, kind) = match certainty {
        "exact" => (error.abs() <= allowed, "\"exact\" is false"),
        "atMost" => (error >= -allowed, "\"atMost\" is false"),
        "atLeast" => (error <= allowed, "\"atLeast\" is false"),
        "estimate" => (error.abs() <= allowed.max(ESTIMATE_ERROR * truth), "an estimate is far out"),
        _ => (false, "an unknown certainty"),
    };
    require(holds, kind, || format!("${figure:.2} ({certainty}), truly ${truth:.2}"))
}

/// A month that is not `settled` by the files may be unknown, or anything that its label allows.
pub fn the_month_is_true(case: &Case, product: &Product, settled: bool) -> Checked {
    let (report, truth) = (product.evaluate(), Month::unchanged(&case.account).bill().monthly());
    let certainty: String = report.get("/certainty")?;
    let Some(figure) = report.get::<Option<f64>>("/monthly/throughput")? else {
        return require(!settled, "the month is unknown though the files give it", || format!("${truth:.2}"));
    };
    label_is_true(&certainty, truth.clamp(figure - rounding(case), figure + rounding(case)), truth)?;
    require(
        !settled || (figure - truth).abs() <= tolerance(truth),
        "the month is out though the files give it",
        || format!("${figure:.2} ({certainty}), truly ${truth:.2}"),
    )
}

/// The label alone, for a figure that may also be out by a `share` of itself.
pub fn the_label_is_true_within(case: &Case, product: &Product, share: f64) -> Checked {
    let (report, truth) = (product.evaluate(), Month::unchanged(&case.account).bill().monthly());
    let Some(figure) = report.get::<Option<f64>>("/monthly/throughput")? else { return Ok(()) };
    let doubt = rounding(case).max((share - 0.01) * figure);
    label_is_true(&report.get::<String>("/certainty")?, truth.clamp(figure - doubt, figure + doubt), truth)
}

pub fn is_safe(account: &Account, change: &Change) -> Checked {
    let advice = change.describe(account);
    change
        .check(account)
        .map_err(|reason| fault("Azure refuses the advice", format!("{advice}: {reason}")))?;
    let (before, after) = (Month::unchanged(account), Month::after(account, change));
    account.living().try_for_each(|(at, resource)| {
        let (was, is) = (before.throttled_share(at), after.throttled_share(at));
        require(is <= was.max(THROTTLING_BUDGET) + 1e-6, "the advice throttles", || {
            format!("{advice} takes {} from {:.1}% to {:.1}%", resource.name, was * 100.0, is * 100.0)
        })
    })
}

/// Demand past 100% can only be estimated, and so can the cost of serving it.
pub fn doubt_of(case: &Case, change: &Change) -> f64 {
    let clipped = change.settings.iter().filter(|new| case.is_clipped(new.resource));
    let cost = |resource| Month::after(&case.account, change).cost_of(resource);
    clipped.map(|new| ESTIMATE_ERROR * cost(new.resource)).sum::<f64>() + rounding(case)
}

pub fn the_advice_is_safe_and_pays(case: &Case, product: &Product) -> Checked {
    let (account, advice) = (&case.account, product.compare()?);
    let change = product.read_change(account, &Json(advice.get("/change")?))?;
    is_safe(account, &change)?;
    let (before, after) = (Month::unchanged(account).bill().monthly(), Month::after(account, &change));
    let (promised, saved) = (advice.get::<f64>("/monthlySaving")?, before - after.bill().monthly());
    let doubt = doubt_of(case, &change);
    require(saved >= promised - tolerance(before) - doubt, "the advice saves less than it promises", || {
        format!("{} promises ${promised:.2} and saves ${saved:.2} of ${before:.2}", change.describe(account))
    })
}

pub fn the_next_step_is_safe(account: &Account, product: &Product) -> Checked {
    match product.compare()?.get::<Option<Value>>("/nextStep/change")? {
        Some(change) => is_safe(account, &product.read_change(account, &Json(change))?),
        None => Ok(()),
    }
}

/// A throttled resource needs more, not less, so it is left as it is on both sides of the comparison.
pub fn the_advice_finds_the_saving(case: &Case, product: &Product) -> Checked {
    let (account, today) = (&case.account, Month::unchanged(&case.account));
    let is_served = |at| !case.is_clipped(at) && today.throttled_share(at) == 0.0;
    let mut advised = product.read_change(account, &Json(product.compare()?.get("/change")?))?;
    let rows: Vec<Value> = product.compare()?.get("/rows")?;
    advised.settings.retain(|new| is_served(new.resource));
    let (best, before) = (best_change(account, is_served), today.bill().monthly());
    let [found, possible] = [&advised, &best].map(|it| before - Month::after(account, it).bill().monthly());
    // A last step that saves under $1 is not advised.
    require(found >= (0.9 * possible).min(possible - 1.0), "the advice misses a saving", || {
        let (advised, best) = (advised.describe(account), best.describe(account));
        let said = rows
            .iter()
            .map(|row| format!("{}: {}", row["name"], row["action"]))
            .collect::<Vec<_>>()
            .join(" ");
        format!("{advised} saves ${found:.2} of ${before:.2}, and {best} ${possible:.2}. {said}")
    })
}

pub fn asking_again_finds_nothing(account: &Account, product: &Product) -> Checked {
    let first = Json(product.compare()?.get("/change")?);
    let second = Json(product.changed(&first)?.compare()?.get("/change")?);
    let (first, second) = (product.read_change(account, &first)?, product.read_change(account, &second)?);
    require(second == Change::default(), "asking again finds more", || {
        format!("{}, then {}", first.describe(account), second.describe(account))
    })
}

/// Files that are `enough` must get no caution.
pub fn the_reservation_pays(account: &Account, product: &Product, enough: bool) -> Checked {
    let sizing = product.size_reservation()?;
    if let Some(caution) = sizing.get::<Option<Value>>("/caution")? {
        return require(!enough, "a needless caution", || caution.to_string());
    }
    let (rus, promised) = (sizing.get::<u64>("/rus")?, sizing.get::<f64>("/monthlySaving")?);
    let bill = Month::unchanged(account).bill();
    let saved = bill.reservation_saving(rus);
    require(
        saved >= promised - tolerance(bill.monthly()),
        "a reservation saves less than it promises",
        || format!("{rus} RU/s promises ${promised:.2} and saves ${saved:.2} of ${:.2}", bill.monthly()),
    )
}
