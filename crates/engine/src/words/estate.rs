//! Several accounts: their plan, and the reservation that they share.

use ruscope_rules::reservation::SAVINGS_PLAN_DISCOUNT;

use super::{sentence, share};
use crate::prelude::*;

/// Leads with the account and the resource.
pub fn about(account: &str, resource: Phrase, text: Phrase) -> Phrase {
    let id = text.id();
    say!("{} in {}: {}", resource, account, text).named(id)
}

pub fn unpriced(name: &str, error: &Error) -> Phrase {
    sentence!(
        "estate.unpriced",
        "The account {} is left out, because of {}: {}.",
        name,
        &error.field,
        error.message.clone()
    )
}

pub fn unknown_cost(name: &str) -> Phrase {
    sentence!(
        "estate.unknown-cost",
        "The throughput of {} is left out: it is serverless, and the data does not say how much it used.",
        name
    )
}

pub fn covered() -> Phrase {
    sentence!(
        "action.covered",
        "Keep it for now: a cheaper setting would only leave your reservation unused."
    )
}

pub fn dynamic_scaling() -> Phrase {
    sentence!("change.dynamic", "Turn on dynamic scaling for the whole account.")
}

/// `cures` of the changes are for throttling.
pub fn changes(changes: usize, cures: usize, saving: Money) -> Phrase {
    match saving < Money::ZERO {
        true => sentence!("estate.changes-cost", "Make {} change(s), for {} a month more.", changes, -saving),
        false => sentence!("estate.changes-save", "Make {} change(s) and save {} a month.", changes, saving),
    }
    .then(
        (cures > 0)
            .then(|| sentence!("estate.cures", "That deals with the throttling of {} container(s).", cures)),
    )
}

pub fn keep(has_changes: bool) -> Phrase {
    match has_changes {
        true => sentence!("estate.all-left-out", "Every change is left out of the plan."),
        false => sentence!("next.keep", "Keep what you have."),
    }
}

pub fn target(wanted: f64, reached: f64, is_reached: bool) -> Phrase {
    match is_reached {
        true => sentence!(
            "target.reached",
            "The safest changes that reach {} take {} off the bill.",
            share(wanted),
            share(reached)
        ),
        false => sentence!(
            "target.missed",
            "These changes cannot reach {}: together they take {} off the bill.",
            share(wanted),
            share(reached.max(0.0))
        ),
    }
}

pub fn safe(rus: Rus, saving: Money) -> Phrase {
    match rus {
        Rus(0) => sentence!("pool.nothing-safe", "No further reservation is sure to pay today."),
        _ => sentence!(
            "pool.safe",
            "{} RU/s is safe to reserve today: it saves at least {} a month, whichever changes you make and whatever the doubtful data hides.",
            rus,
            saving
        ),
    }
}

pub fn after_plan(rus: Rus, saving: Money, is_doubted: bool) -> Phrase {
    match rus {
        Rus(0) => sentence!("pool.nothing-after", "After the plan, no further reservation pays."),
        _ => sentence!("pool.after", "After the plan, {} RU/s saves the most: {} a month.", rus, saving).then(
            is_doubted.then(|| sentence!("pool.after-doubted", "Part of that rests on doubtful data, so collect again before you buy more than the safe size.")),
        ),
    }
}

pub fn changes_first() -> Phrase {
    sentence!("pool.changes-first", "First make the changes in the plan.")
}

pub fn stranded() -> Phrase {
    sentence!(
        "pool.stranded",
        "That holds only if you keep today's settings: the plan would leave part of it unused."
    )
}

pub fn borrowed_hours() -> Reason {
    sentence!("pool.borrowed", "The accounts' data covers different dates. A missing hour is taken from the same hour of another week.").by(Rule::Evidence)
}

pub fn savings_plan(hourly: Money, saving: Money) -> Reason {
    match hourly {
        Money::ZERO => {
            sentence!("savings-plan.nothing", "A savings plan for databases is not sure to pay either.")
        }
        _ => sentence!(
            "savings-plan.instead",
            "Instead, a one-year savings plan for databases of {} an hour would save about {} a month.",
            hourly,
            saving
        )
        .then([sentence!(
            "savings-plan.terms",
            "It takes only about {} off, but other Azure databases can use it too.",
            share(SAVINGS_PLAN_DISCOUNT.to_f64())
        )]),
    }
    .by(Rule::SavingsPlan)
}

pub fn exchange() -> Reason {
    sentence!(
        "reserve.exchange",
        "A reservation bought from 1 February 2027 cannot be exchanged for another, and refunds are limited."
    )
    .by(Rule::ResExchange)
}
