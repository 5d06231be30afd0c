//! What moving to a mode involves, or why it will not do.

use ruscope_rules::partition;

use super::{advice, evidence, sentence};
use crate::choosing::Risk;
use crate::choosing::modes::{Candidate, NoCandidate};
use crate::choosing::serverless::Unavailable;
use crate::load::Lack;
use crate::prelude::*;
use crate::pricing::PricedAccount;

pub fn remark(account: &PricedAccount, at: usize, candidate: &Candidate) -> Reason {
    let (live, to) = (account.live_trial(at), &candidate.ledger.replays[at].trial);
    let is_new = |risk: &Risk| matches!(risk, Risk::OnlyWhenNew { .. } | Risk::KeepsPartitions { .. });
    let (text, rule) = match (live.setting.mode, to.setting.mode) {
        (from, Mode::Serverless) if from != Mode::Serverless => (
            sentence!(
                "mode.new-account",
                "This moves the account's {} resource(s) to a new one, which has no throughput guarantee.",
                account.models.len()
            ),
            Rule::ServerlessLimits,
        ),
        (Mode::Serverless, to) if to != Mode::Serverless && account.resource(at).exists() => (
            sentence!(
                "mode.converts",
                "The whole account converts, for good, and starts on manual at 5,000 RU/s a partition."
            ),
            Rule::ServerlessLimits,
        ),
        _ if to.partitions > live.partitions && account.resource(at).exists() => {
            (sentence!("mode.slow", "It takes 4 to 6 hours."), Rule::ScaleSplit)
        }
        _ if candidate.risks.iter().any(is_new) => {
            (sentence!("mode.create", "Create it at this setting."), to.setting.mode.minimum_rule())
        }
        _ if candidate.change.dynamic_scaling == Some(true) => (
            sentence!(
                "mode.dynamic-on",
                "This turns dynamic scaling on for every autoscale resource in the account."
            ),
            Rule::AutoDynamic,
        ),
        _ if candidate.change.dynamic_scaling.is_some() => (
            sentence!(
                "mode.dynamic-off",
                "This turns dynamic scaling off for every autoscale resource in the account."
            ),
            Rule::AutoDynamic,
        ),
        (Mode::Serverless, to) if to != Mode::Serverless => {
            (sentence!("mode.provisioned", "This is for a provisioned account."), Rule::ServerlessLimits)
        }
        (from, to) if from != to => (switch(), Rule::Migrate),
        _ if to.sets_the_same(&live) && !candidate.change.is_empty() => {
            (sentence!("mode.live", "This is what Azure has now."), Rule::Judgement)
        }
        _ if to.sets_the_same(&live) => (sentence!("mode.same", "This is what you have."), Rule::Judgement),
        _ => (sentence!("mode.instant", "It takes effect at once."), Rule::ScaleInstant),
    };
    let is_switch_too = rule == Rule::AutoDynamic && live.setting.mode == Mode::Manual;
    let text = text.then(is_switch_too.then(switch));
    let moves = account.models[at].rescaling(to).map(|_| Lack::SteadySetting);
    let unproven = candidate.lacks.or(moves).map(|lack| evidence::lack(account, at, lack));
    // The card gives the setting that has the headroom as a figure.
    let risks =
        candidate.risks.iter().filter(|risk| !matches!(risk, Risk::MissesMargins { needs_rus: Some(_) }));
    text.then(unproven).then(candidate.obstacle.map(advice::obstacle)).then(risks.map(advice::risk)).by(rule)
}

fn switch() -> Phrase {
    sentence!(
        "mode.switch",
        "Switch modes in the portal, CLI or PowerShell: templates and client SDKs cannot."
    )
}

pub fn unavailable(account: &PricedAccount, at: usize, why: &NoCandidate) -> Reason {
    let serverless = match *why {
        NoCandidate::Serverless(why) => why,
        NoCandidate::Lacks(lack) => return evidence::both(account, at, lack).by(Rule::Evidence),
        NoCandidate::StartOnAutoscale(max) => {
            return sentence!(
                "mode.too-many-partitions",
                "A new manual container gets a partition for each 6,000 RU/s, too little for the busiest."
            )
            .then([sentence!(
                "mode.start-on-autoscale",
                "Create it with an autoscale max of {} RU/s, then switch to manual.",
                max
            )])
            .by(Rule::PartInitial);
        }
        NoCandidate::PartitionLimit => {
            return sentence!(
                "mode.partition-limit",
                "A partition serves at most {} RU/s and the busiest needs more, so no setting will do.",
                partition::MAX_RUS
            )
            .by(Rule::PartLimits);
        }
    };
    match serverless {
        Unavailable::Consumption => return unknown_consumption(),
        Unavailable::Regions => sentence!("serverless.regions", "A serverless account has only one region."),
        Unavailable::SharedDatabase => sentence!("serverless.shared", "Serverless has no shared databases."),
        Unavailable::Ceiling { resource, ceiling, peak } => {
            sentence!(
                "serverless.ceiling",
                "Serverless would serve at most {} RU/s, and {} peaks at {} RU/s.",
                ceiling,
                account.name(resource),
                peak
            )
        }
        Unavailable::HotPartition { resource } => {
            sentence!(
                "serverless.hot",
                "Serverless serves at most 5,000 RU/s a partition, and the busiest in {} needs more.",
                account.name(resource)
            )
        }
    }
    .by(Rule::ServerlessLimits)
}

pub fn unknown_consumption() -> Reason {
    sentence!(
        "serverless.consumption",
        "Peaks do not say how many RU are consumed: enter the mean load, or import Total Request Units."
    )
    .by(Rule::ServerlessBill)
}
