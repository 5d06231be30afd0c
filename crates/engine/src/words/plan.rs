//! Minimums, changes of setting, and the months ahead.

use ruscope_rules::scale;

use super::{sentence, share};
use crate::prelude::*;

/// `sure` is the lowest value that Azure is sure to accept, and `cause` the arithmetic of the term that binds.
pub fn minimum(mode: Mode, [lowest, sure]: [Rus; 2], cause: Option<Phrase>) -> Phrase {
    let unsure = |text: Phrase| {
        text.then([sentence!("minimum.find", "A higher setting in the past decides it: \"az cosmosdb … throughput show\" reports it as minimumThroughput.")])
    };
    match mode {
        Mode::Autoscale if sure > lowest => unsure(sentence!(
            "minimum.max-between",
            "The lowest max is between {} and {} RU/s.",
            lowest,
            sure
        )),
        _ if sure > lowest => unsure(sentence!(
            "minimum.manual-between",
            "The lowest manual setting is between {} and {} RU/s.",
            lowest,
            sure
        )),
        Mode::Autoscale => sentence!("minimum.max", "The max cannot go below {} RU/s.", lowest)
            .then(cause.map(|cause| say!("{}.", cause))),
        _ => sentence!("minimum.manual", "Manual throughput cannot go below {} RU/s.", lowest)
            .then(cause.map(|cause| say!("{}.", cause))),
    }
}

/// What going straight to a setting does.
#[derive(Clone, Copy)]
pub enum Outcome {
    Unchanged,
    Instant,
    Slow {
        from: u32,
        to: u32,
    },
    /// These three are uneven splits.
    Throttles,
    LowersUsable,
    Wastes,
}

/// `usable` is afterwards and today, and `unsure` the lowest value that Azure surely accepts, if `rus` is below it.
pub fn summary(
    outcome: Outcome,
    rus: Rus,
    usable: [f64; 2],
    refused: Option<f64>,
    even: Option<(Rus, Option<f64>)>,
    unsure: Option<Rus>,
) -> Reason {
    let [least, most] = scale::SPLIT_HOURS;
    let throttling = |refused: Option<f64>| {
        refused
            .filter(|&it| it > 0.0)
            .map(|it| sentence!("plan.throttled", "About {} of the load would then be throttled.", share(it)))
    };
    let uneven = |text: Phrase| {
        let [after, today] = usable.map(|rus| rus as u64);
        (text.then([sentence!("plan.uneven", "After {} to {} hours on the old range, an uneven split leaves {} RU/s usable, against {} today.", least, most, after, today)]), Rule::ScaleEvenSplit)
    };
    let (text, rule) = match outcome {
        Outcome::Unchanged => {
            (sentence!("plan.unchanged", "This is the setting in Azure today."), Rule::ScaleInstant)
        }
        Outcome::Instant => {
            (sentence!("plan.instant", "Instant: {} RU/s needs no split.", rus), Rule::ScaleInstant)
        }
        Outcome::Slow { from, to } => (
            sentence!(
                "plan.slow",
                "Slow: {} to {} hours on the old range while Azure splits {} partition(s) into {}.",
                least,
                most,
                from,
                to
            ),
            Rule::ScaleSplit,
        ),
        Outcome::Throttles => uneven(sentence!("plan.creates-429s", "This raise creates 429s.")),
        Outcome::LowersUsable => uneven(sentence!("plan.lowers-usable", "This raise lowers what is usable.")),
        Outcome::Wastes => uneven(sentence!("plan.wastes", "This raise wastes RU/s.")),
    };
    let detour = even.map(|(via, refused)| {
        sentence!("plan.detour", "Go through {} to split evenly.", via).then(throttling(refused))
    });
    let unsure = unsure.map(|sure| {
        sentence!(
            "plan.unsure",
            "Azure may refuse it: a past setting can hold the minimum as high as {} RU/s.",
            sure
        )
    });
    text.then(throttling(refused)).then(detour).then(unsure).by(rule)
}

pub fn no_storage_raise(rus: Option<Rus>, months: usize) -> Phrase {
    match rus {
        Some(_) => sentence!(
            "forecast.no-raise",
            "Storage does not raise the setting in the next {} month(s).",
            months
        ),
        None => sentence!("forecast.serverless", "Serverless has no setting for storage to raise."),
    }
}

pub fn storage_raise(
    (month, date): (usize, Option<Time>),
    [from, to, lowest]: [Rus; 3],
    increase: Money,
) -> Phrase {
    let cost = match increase {
        Money::ZERO => sentence!("forecast.adds-nothing", "That adds nothing to the bill at this load."),
        sum => sentence!("forecast.adds", "That adds {} a month.", sum),
    };
    match (month, date) {
        (0, _) => sentence!(
            "forecast.raised",
            "Storage has already raised the setting from {} to {} RU/s.",
            from,
            to
        ),
        (_, Some(date)) => sentence!(
            "forecast.raises-on",
            "On about {}, storage raises the setting from {} to {} RU/s.",
            date,
            from,
            to
        ),
        _ => sentence!(
            "forecast.raises-in",
            "By month {}, storage raises the setting from {} to {} RU/s.",
            month,
            from,
            to
        ),
    }
    .then([cost])
    .then((lowest < to).then(|| may_lower(lowest)))
}

pub fn may_lower(lowest: Rus) -> Phrase {
    sentence!("forecast.may-lower", "You may then lower it to {} RU/s.", lowest)
}

pub fn traffic_raise((month, date): (usize, Option<Time>), last: Rus) -> Phrase {
    match date {
        Some(date) => sentence!(
            "forecast.traffic-on",
            "Growing traffic needs a higher setting by {}, and {} RU/s at the end.",
            date,
            last
        ),
        None => sentence!(
            "forecast.traffic-in",
            "Growing traffic needs a higher setting by month {}, and {} RU/s at the end.",
            month,
            last
        ),
    }
}

pub fn throttled_by_then(refused: f64) -> Phrase {
    sentence!("forecast.throttled", "By the end, about {} of the load is throttled.", share(refused))
}

/// `first_paid` is the first month with a bill, and its date if it has one.
pub fn free_until(first_paid: Option<Option<Time>>) -> Phrase {
    match first_paid {
        None => sentence!("forecast.free", "The free tier covers everything throughout."),
        Some(Some(date)) => {
            sentence!("forecast.free-until", "By {} the free tier no longer covers everything.", date)
        }
        Some(None) => sentence!("forecast.free-ends", "The free tier does not cover everything to the end."),
    }
}
