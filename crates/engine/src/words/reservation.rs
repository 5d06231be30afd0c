//! Whether to reserve, and how much.

use super::{about, evidence, sentence};
use crate::choosing::reserving::{Cause, Caution, Verdict};
use crate::prelude::*;
use crate::pricing::PricedAccount;

pub fn buy(rus: Rus, years: u32, saving: Money, held: Rus) -> Phrase {
    match (years, held) {
        (1, Rus(0)) => {
            sentence!("reserve.year", "Reserve {} RU/s for a year and save {} a month.", rus, saving)
        }
        (1, _) => sentence!(
            "reserve.year-more",
            "Reserve {} more RU/s for a year and save {} a month.",
            rus,
            saving
        ),
        (_, Rus(0)) => {
            sentence!("reserve.years", "Reserve {} RU/s for three years and save {} a month.", rus, saving)
        }
        _ => sentence!(
            "reserve.years-more",
            "Reserve {} more RU/s for three years and save {} a month.",
            rus,
            saving
        ),
    }
}

pub fn caution(account: &PricedAccount, caution: Caution) -> Phrase {
    wait().then([about(account, caution.resource, doubt(account, caution))])
}

pub fn wait() -> Phrase {
    sentence!("caution", "Do not reserve yet.")
}

pub fn doubt(account: &PricedAccount, Caution { resource, cause }: Caution) -> Phrase {
    match cause {
        Cause::Throttled => sentence!(
            "caution.throttled",
            "The data stops at 100% and hides the real need, so stop the 429s in Azure and export again."
        ),
        Cause::Lacks(lack) => evidence::both(account, resource, lack),
    }
}

/// It takes what is held, and when the first of that expires.
pub fn verdict(
    account: &PricedAccount,
    verdict: &Verdict,
    years: u32,
    (held, expiry): (Rus, Option<Time>),
) -> Phrase {
    match *verdict {
        Verdict::Serverless => sentence!("reserve.serverless", "Serverless cannot be reserved."),
        Verdict::ServerlessAdvised => sentence!(
            "reserve.serverless-advised",
            "Reserve nothing: serverless costs less than any reservation, and cannot be reserved."
        ),
        Verdict::Wait(cause) => caution(account, cause),
        Verdict::Nothing if held == Rus(0) => {
            sentence!("reserve.nothing", "Reserve nothing: no size pays for itself at this load.")
        }
        Verdict::Nothing => {
            sentence!("reserve.nothing-more", "Reserve nothing more: what you hold covers all that pays.")
                .then(
                    expiry.map(|date| {
                        sentence!("reserve.look-again", "Look again when one expires, on {}.", date)
                    }),
                )
        }
        Verdict::Loses { rus, total } => {
            sentence!("reserve.loses", "Do not reserve {} RU/s: it loses {} over the term.", rus, -total)
        }
        Verdict::NotBest { rus, saving, best } => {
            sentence!("reserve.not-best", "Reserving {} RU/s saves {} a month.", rus, saving)
                .then([sentence!("reserve.best", "{} RU/s saves the most.", best)])
        }
        Verdict::Buy { rus, saving } => buy(rus, years, saving, held),
    }
}

pub fn changes_first() -> Phrase {
    sentence!("reserve.changes-first", "First make the changes in Compare.")
}

/// What the advised changes would do to a purchase sized on today's settings.
pub fn stranded(saving: Money) -> Phrase {
    match saving < Money::ZERO {
        true => sentence!(
            "reserve.stranded",
            "That holds only if you keep today's settings: after the changes in Compare it would lose {} a month.",
            -saving
        ),
        false => sentence!(
            "reserve.partly-stranded",
            "That holds only if you keep today's settings: after the changes in Compare it would save only {} a month.",
            saving
        ),
    }
}

pub fn over_the_term() -> Phrase {
    sentence!("reserve.average", "The saving is that of the term's average month.")
}
