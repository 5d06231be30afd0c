//! The decision: each resource's action, and the next step.

use ruscope_rules::setting::DEFAULT_QUOTA;

use super::{about, evidence, reservation, sentence};
use crate::choosing::{Action, Choice, Decision, Next, Obstacle, Risk};
use crate::load::Trial;
use crate::prelude::*;
use crate::pricing::PricedAccount;

/// How to get from one setting to another.
pub fn change(from: &Trial, to: &Trial, risks: &[Risk]) -> Phrase {
    let is_new =
        risks.iter().any(|risk| matches!(risk, Risk::OnlyWhenNew { .. } | Risk::KeepsPartitions { .. }));
    let rus = to.setting.rus;
    match (to.setting.mode, rus.cmp(&from.setting.rus)) {
        (Mode::Serverless, _) => sentence!("change.serverless", "Move to serverless."),
        (Mode::Manual, _) if is_new => {
            sentence!("change.create-manual", "Create it on manual at {} RU/s.", rus)
        }
        (_, _) if is_new => sentence!("change.create-autoscale", "Create it with a max of {} RU/s.", rus),
        (Mode::Manual, _) if from.setting.mode != Mode::Manual => {
            sentence!("change.to-manual", "Switch to manual at {} RU/s.", rus)
        }
        (mode, _) if from.setting.mode != mode => {
            sentence!("change.to-autoscale", "Switch to autoscale with a max of {} RU/s.", rus)
        }
        (_, core::cmp::Ordering::Equal) if to.via.is_some() => {
            sentence!("change.split-evenly", "Split its partitions evenly, and stay at {} RU/s.", rus)
        }
        (_, core::cmp::Ordering::Equal) => sentence!("change.hold", "Hold it at {} RU/s in every hour.", rus),
        (Mode::Manual, core::cmp::Ordering::Greater) => {
            sentence!("change.raise", "Raise throughput to {} RU/s.", rus)
        }
        (Mode::Manual, _) => sentence!("change.lower", "Lower throughput to {} RU/s.", rus),
        (_, core::cmp::Ordering::Greater) => sentence!("change.raise-max", "Raise the max to {} RU/s.", rus),
        (_, _) => sentence!("change.lower-max", "Lower the max to {} RU/s.", rus),
    }
}

pub fn risk(risk: &Risk) -> Phrase {
    match *risk {
        Risk::OnlyWhenNew { from_rus, lowest_rus } => sentence!(
            "risk.only-when-new",
            "One that already has {} RU/s cannot go below {}.",
            from_rus,
            lowest_rus
        ),
        Risk::KeepsPartitions { from_rus, partitions } => {
            sentence!(
                "risk.keeps-partitions",
                "One that already has {} RU/s keeps its {} partitions, which leaves the hot one less.",
                from_rus,
                partitions
            )
        }
        Risk::Splits { partitions, via_rus: Some(via) } => {
            sentence!(
                "risk.splits-evenly",
                "Going through {} RU/s first leaves {} equal partitions, for good.",
                via,
                partitions
            )
        }
        Risk::Splits { partitions, .. } => {
            sentence!("risk.splits", "This splits it into {} partitions, for good.", partitions)
        }
        Risk::MissesMargins { needs_rus: Some(rus) } => {
            sentence!(
                "risk.no-headroom",
                "This serves the load, but the headroom that you chose would take {} RU/s.",
                rus
            )
        }
        Risk::MissesMargins { .. } => sentence!(
            "risk.no-headroom-at-all",
            "This serves the load, but no setting has the headroom that you chose."
        ),
        Risk::EstimatedDemand => sentence!(
            "risk.estimated",
            "The need is estimated from the 429s counted, so it and the cost may be higher."
        ),
        Risk::AssumedSetting => sentence!(
            "risk.assumed-setting",
            "This holds only if its RU/s did not move during the data, which hourly Provisioned Throughput would show."
        ),
        Risk::EndsSchedule => sentence!("risk.schedule", "Stop the script that moves its setting first."),
        Risk::EndsRedistribution => sentence!(
            "risk.redistribution",
            "Its RU/s must first be spread evenly over its partitions again."
        ),
    }
}

pub fn obstacle(obstacle: Obstacle) -> Phrase {
    match obstacle {
        Obstacle::AccountLimit { limit, total } => {
            sentence!(
                "obstacle.limit",
                "That takes the account to {} RU/s, so its throughput limit of {} must be raised first.",
                total,
                limit
            )
        }
        Obstacle::Quota => {
            sentence!("obstacle.quota", "More than {} RU/s needs a support ticket first.", DEFAULT_QUOTA)
        }
    }
}

/// What to do about one resource, without its risks.
pub fn action(account: &PricedAccount, choice: &Choice) -> Phrase {
    let at = choice.resource;
    match (choice.action, &choice.doubt, choice.blocked) {
        (Action::Change, ..) => {
            change(&account.ledger().replays[at].trial, &choice.advised.trial, &choice.risks)
        }
        (Action::RaiseLimit, _, Some((limit, cure))) => {
            sentence!("action.blocked", "It needs {} RU/s to stop the 429s.", cure.rus)
                .then([obstacle(limit)])
        }
        (Action::Export, Some(doubt), _) => evidence::both(account, at, doubt.lacks),
        (Action::Pending, ..) => sentence!("action.pending", "Changed here, and not yet in Azure."),
        (Action::Diagnose, ..) if account.resource(at).is_measured() => {
            sentence!("action.maybe-incurable", "More RU/s may not stop the 429s.")
        }
        (Action::Diagnose, ..) => sentence!("action.incurable", "No setting stops the 429s."),
        _ => sentence!("action.keep", "Keep."),
    }
}

/// The action, led by whether it is unused and followed by its risks.
pub fn row(account: &PricedAccount, choice: &Choice) -> Phrase {
    let risks = choice.risks.iter().map(risk);
    match unused(account, choice.resource) {
        Some(unused) => unused.then((choice.action == Action::Change).then(|| action(account, choice))),
        None => action(account, choice).then(risks),
    }
}

fn unused(account: &PricedAccount, at: usize) -> Option<Phrase> {
    let model = &account.models[at];
    let days = model.bounds.evidence_hours / 24;
    model.is_unused().then(|| {
        sentence!(
            "action.unused",
            "Unused: it had no requests in {} days, so delete it if you do not need it.",
            days
        )
    })
}

pub fn next(account: &PricedAccount, decision: &Decision, next: &Next) -> Phrase {
    let of = |at: usize, text: Phrase| about(account, decision.choices[at].resource, text);
    match *next {
        Next::Cure(at) => of(at, cure(account, decision, &decision.choices[at])),
        Next::Diagnose(at) => {
            let saving =
                decision.saving.filter(|&saving| saving > Money::ZERO && !decision.change.is_empty());
            let others = saving.map(|saving| {
                sentence!("next.others-save", "The changes in Compare save {} a month.", saving)
            });
            let choice = &decision.choices[at];
            let action = match choice.action {
                Action::Change => sentence!("action.maybe-incurable", "More RU/s may not stop the 429s."),
                _ => action(account, choice),
            };
            of(at, action.then(others))
        }
        Next::Verify(at) => of(
            at,
            sentence!("next.verify", "Make the change in Azure, then export again to see if the 429s stop."),
        ),
        Next::Save => saving(account, decision),
        Next::PriceServerless => sentence!(
            "next.price-serverless",
            "Enter the mean load, or import Total Request Units, to price serverless."
        ),
        Next::AfterExpiry(later) => {
            match account.held.next_expiry().filter(|_| account.held.reservations.len() == 1) {
                Some(date) => sentence!(
                    "next.after-date",
                    "Keep what you have until your reservation expires on {}, and then do this.",
                    date
                ),
                None => sentence!(
                    "next.after-expiry",
                    "Keep what you have until your reservations expire, and then do this."
                ),
            }
            .then([saving(account, later)])
        }
        Next::Reserve { rus, saving } => reservation::buy(rus, 1, saving, account.held.rus),
        Next::Wait(caution) => reservation::caution(account, caution),
        Next::Export(at) => {
            let choice = &decision.choices[at];
            let how =
                choice.doubt.as_ref().map(|doubt| evidence::both(account, choice.resource, doubt.lacks));
            of(
                at,
                sentence!("next.export", "It may be possible to save, but the data cannot show it.")
                    .then(how),
            )
        }
        Next::Keep => {
            let unused =
                (0..account.models.len()).find_map(|at| Some(about(account, at, unused(account, at)?)));
            unused.unwrap_or(sentence!("next.keep", "Keep what you have."))
        }
    }
}

fn cure(account: &PricedAccount, decision: &Decision, choice: &Choice) -> Phrase {
    let (at, live) = (choice.resource, account.live_trial(choice.resource));
    let is_only_tried =
        account.resource(at).is_being_tried() && account.models[at].replay(live).refused_share == 0.0;
    let effect = match choice.risks.contains(&Risk::EstimatedDemand) {
        _ if is_only_tried => sentence!(
            "next.tried-throttles",
            "The setting on this page, which Azure does not have yet, would be throttled."
        ),
        true => sentence!("next.eases", "That should ease the 429s."),
        false => sentence!("next.stops", "That stops the 429s."),
    };
    let others = decision.changes().len() - 1 + usize::from(decision.change.dynamic_scaling.is_some());
    let cost = decision.saving.map(|saving| match (others, saving > Money::ZERO) {
        (0, _) if saving == Money::ZERO => {
            sentence!("next.costs-same", "Once that is done, it costs no more.")
        }
        (0, true) => sentence!("next.saves-too", "It also saves {} a month.", saving),
        (0, false) => sentence!("next.costs", "It costs {} a month more.", -saving),
        (_, true) => sentence!(
            "next.all-save",
            "With {} other change(s), the bill falls by {} a month.",
            others,
            saving
        ),
        (_, false) => sentence!(
            "next.all-cost",
            "With {} other change(s), the bill rises by {} a month.",
            others,
            -saving
        ),
    });
    action(account, choice)
        .then([effect])
        .then(cost)
        .then(leaving_serverless(account))
        .then(choice.risks.iter().map(risk))
}

fn leaving_serverless(account: &PricedAccount) -> Option<Phrase> {
    let is_live = account.models[0].constraints.live.is_some_and(|live| live.mode == Mode::Serverless);
    is_live.then(|| sentence!("risk.leaves-serverless", "The whole account leaves serverless, for good."))
}

fn saving(account: &PricedAccount, decision: &Decision) -> Phrase {
    let saving = decision.saving.unwrap_or_default();
    if decision.ledger.is_serverless() {
        let in_place = decision
            .saving_in_place
            .map(|saving| sentence!("next.in-place", "Changing only the settings saves {}.", saving));
        let exists = account.scenario.resources.iter().any(|it| it.exists());
        let moving =
            exists.then(|| sentence!("risk.new-account", "It takes a new account and a copy of the data."));
        return sentence!("next.serverless", "Use a serverless account and save {} a month.", saving)
            .then(moving)
            .then(in_place);
    }
    let text = match (decision.changes(), decision.change.dynamic_scaling) {
        ([], _) => sentence!("next.dynamic", "Turn on dynamic scaling and save {} a month.", saving),
        ([only], None) => {
            let text =
                action(account, only).then([sentence!("next.saves", "That saves {} a month.", saving)]);
            about(
                account,
                only.resource,
                text.then(unused(account, only.resource)).then(only.risks.iter().map(risk)),
            )
        }
        (all, None) => {
            sentence!("next.several", "Change {} settings and save {} a month.", all.len(), saving)
        }
        (all, Some(_)) => sentence!(
            "next.several-dynamic",
            "Turn on dynamic scaling, change {} setting(s) and save {} a month.",
            all.len(),
            saving
        ),
    };
    text.then(leaving_serverless(account))
}
