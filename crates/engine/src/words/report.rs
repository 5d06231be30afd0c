//! The report for a manager. No sentence here needs the reader to know what an RU is.

use super::{sentence, share};
use crate::choosing::Risk;
use crate::load::Trial;
use crate::prelude::*;

pub fn cost(total: Option<Money>, certainty: Certainty, accounts: usize, containers: usize) -> Phrase {
    let Some(total) = total else {
        return sentence!("report.cost-unknown", "The data does not show what Cosmos DB costs.");
    };
    match certainty {
        Certainty::Exact => sentence!("report.cost", "Cosmos DB costs {} a month.", total),
        Certainty::AtMost => sentence!("report.cost-at-most", "Cosmos DB costs at most {} a month.", total),
        Certainty::AtLeast => {
            sentence!("report.cost-at-least", "Cosmos DB costs at least {} a month.", total)
        }
        Certainty::Estimate => sentence!("report.cost-about", "Cosmos DB costs about {} a month.", total),
    }
    .then([sentence!(
        "report.scope",
        "That is for {} account(s) with {} container(s), the stores that each pay for their own capacity.",
        accounts,
        containers
    )])
}

pub fn saving(changes: usize, by_changes: Money, by_commitment: Money, of_bill: Option<f64>) -> Phrase {
    let first = match changes {
        0 => sentence!("report.no-changes", "The plan changes no setting."),
        _ if by_changes < Money::ZERO => sentence!(
            "report.changes-cost",
            "Making {} change(s) costs {} a month more, because some requests are being turned away today.",
            changes,
            -by_changes
        ),
        _ => sentence!(
            "report.changes-save",
            "Making {} change(s) saves {} a month, with no commitment.",
            changes,
            by_changes
        ),
    };
    let commits = by_commitment > Money::ZERO;
    first
        .then(commits.then(|| {
            sentence!(
                "report.commitment-saves",
                "A commitment to Microsoft saves a further {} a month.",
                by_commitment
            )
        }))
        .then(
            of_bill
                .filter(|&it| it > 0.0)
                .map(|it| sentence!("report.in-all", "In all, the bill falls by {}.", share(it))),
        )
}

pub fn change(from: &Trial, to: &Trial, is_cure: bool) -> Phrase {
    let (now, then) = (from.capacity().0 as f64, to.capacity().0 as f64);
    match (from.setting.mode, to.setting.mode) {
        (_, Mode::Serverless) => {
            sentence!("report.to-serverless", "Pay for each request instead of for capacity.")
        }
        (Mode::Serverless, _) => {
            sentence!("report.from-serverless", "Pay for capacity instead of for each request.")
        }
        _ if is_cure => sentence!("report.cure", "Give it the capacity to stop turning requests away."),
        (Mode::Manual, Mode::Autoscale) => sentence!(
            "report.to-autoscale",
            "Let its capacity follow demand, instead of paying for the peak all day."
        ),
        (Mode::Autoscale, Mode::Manual) => {
            sentence!("report.to-manual", "Fix its capacity, which is cheaper for demand as steady as this.")
        }
        _ if then < now => sentence!("report.lower", "Cut its capacity by {}.", share(1.0 - then / now)),
        _ => sentence!("report.refit", "Fit its capacity to the demand."),
    }
}

pub fn dynamic_scaling() -> [Phrase; 2] {
    [
        sentence!("report.dynamic", "Pay only for the parts of the account that are busy."),
        sentence!("report.dynamic-risk", "Its capacity stays the same.").then([reversible()]),
    ]
}

pub fn headroom(headroom: Option<f64>, is_unused: bool) -> Phrase {
    match headroom {
        _ if is_unused => sentence!("report.unused", "It had no requests at all, so it may not be needed."),
        None => sentence!("report.room-unknown", "The data does not show how much room for growth is left."),
        Some(room) if room < 0.01 => sentence!(
            "report.no-room",
            "No room is left above its busiest moment, so growth would slow requests."
        ),
        Some(room) if room >= 1.0 => {
            sentence!("report.much-room", "Its busiest moment could double and still be served.")
        }
        Some(room) => sentence!(
            "report.room",
            "Its busiest moment can grow by {} before requests are slowed.",
            share(room)
        ),
    }
}

pub fn fails_over_badly() -> Phrase {
    sentence!("report.failover", "If a region fails, some requests would be slowed.")
}

pub fn risk(risk: &Risk) -> Option<Phrase> {
    match risk {
        Risk::EstimatedDemand => {
            Some(sentence!("report.estimated", "Its real demand is an estimate, so it may need more."))
        }
        Risk::AssumedSetting => Some(sentence!(
            "report.assumed",
            "This assumes that nobody adjusted its capacity during the data."
        )),
        Risk::EndsSchedule => {
            Some(sentence!("report.schedule", "The script that adjusts it today must be stopped."))
        }
        _ => None,
    }
}

pub fn reversible() -> Phrase {
    sentence!("report.reversible", "It can be undone.")
}

pub fn partly_reversible() -> Phrase {
    sentence!("report.partly-reversible", "It cannot be fully undone.")
}

pub fn irreversible() -> Phrase {
    sentence!("report.irreversible", "It cannot be undone.")
}

pub fn new_account() -> Phrase {
    sentence!("report.new-account", "It means moving the data to a new account.")
}

pub fn other_changes(count: usize, saving: Money) -> Phrase {
    match saving < Money::ZERO {
        true => sentence!(
            "report.others-cost",
            "The rest of the plan, {} change(s), costs {} a month.",
            count,
            -saving
        ),
        false => sentence!(
            "report.others-save",
            "The rest of the plan, {} change(s), saves {} a month.",
            count,
            saving
        ),
    }
}

pub fn commitment(years: u32, monthly: Money, total: Money, saving: Money) -> Phrase {
    if monthly == Money::ZERO {
        return sentence!("report.no-commitment", "Make no new commitment now: none is sure to pay.");
    }
    sentence!(
        "report.commitment",
        "Commit to {} a month for {} year(s), {} in all, for capacity that you use anyway (a reservation).",
        monthly,
        years,
        total
    )
    .then([sentence!(
        "report.commitment-safe",
        "It saves at least {} a month at today's demand, whichever changes are made.",
        saving
    )])
}

/// `at_half` is the monthly saving if use halves.
pub fn downside(tolerable_fall: f64, at_half: Money) -> Phrase {
    sentence!(
        "report.downside",
        "It is paid whether it is used or not, and can lose money if use falls by more than {}.",
        share(tolerable_fall)
    )
    .then(
        (at_half < Money::ZERO)
            .then(|| sentence!("report.halved", "If use halves, it loses up to {} a month.", -at_half)),
    )
}

pub fn range([least, most]: [Money; 2]) -> Phrase {
    sentence!("report.range", "The data leaves the monthly cost between {} and {}.", least, most)
}

pub fn unpriced(names: Phrase) -> Phrase {
    sentence!(
        "report.unpriced",
        "These accounts could not be priced in full, so the real cost is higher: {}.",
        names
    )
}

pub fn doubtful(count: usize, cost: Money, names: Phrase) -> Phrase {
    sentence!(
        "report.doubtful",
        "Better data could show a further saving on {} container(s), with a cost of {} a month: {}.",
        count,
        cost,
        names
    )
}

pub fn throttled(count: usize, names: Phrase) -> Phrase {
    sentence!(
        "report.throttled",
        "The plan leaves {} container(s) turning requests away, and fixing that may cost more: {}.",
        count,
        names
    )
}

pub fn typed(names: Phrase) -> Phrase {
    sentence!("report.typed", "The demand of these accounts was typed in, not measured: {}.", names)
}

pub fn unused(count: usize, cost: Money, names: Phrase) -> Phrase {
    sentence!(
        "report.unused-all",
        "Nothing used {} container(s), with a cost of {} a month, but the data cannot say whether they are still needed: {}.",
        count,
        cost,
        names
    )
}

pub fn past_only() -> Phrase {
    sentence!(
        "report.past-only",
        "The figures assume that demand stays as it was in the data. A launch or a busy season outside it is not counted."
    )
}

/// The first few names, and how many more there are.
pub fn names(all: Vec<Phrase>) -> Phrase {
    const NAMED: usize = 3;
    let more = all.len().saturating_sub(NAMED);
    let first =
        all.into_iter().take(NAMED).reduce(|list, name| say!("{}, {}", list, name)).unwrap_or(say!(""));
    if more == 0 { first } else { say!("{} and {} more", first, more) }
}
