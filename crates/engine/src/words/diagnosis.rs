//! Why a resource gets 429s, and what each remedy would do.

use ruscope_rules::{burst, partition, throttle};

use super::{advice, evidence, sentence, share};
use crate::choosing::diagnosis::{Finding, Verdict};
use crate::choosing::remedies::{Effect, RemedyKind};
use crate::choosing::{Risk, risks};
use crate::load::AdviceOptions;
use crate::prelude::*;
use crate::pricing::PricedAccount;

pub fn summary(account: &PricedAccount, at: usize, finding: &Finding, peak: f64) -> Phrase {
    let (model, trial) = (&account.models[at], &account.ledger().replays[at].trial);
    let (capacity, partitions) = (trial.capacity(), trial.partitions);
    let budget = partition::budget(capacity, partitions).to_f64() as u64;
    let each = (!trial.own_budgets && trial.schedule.is_none() && partitions > 1).then(|| {
        sentence!(
            "diagnosis.each",
            "{} RU/s over {} partitions gives each {} RU/s.",
            capacity,
            partitions,
            budget
        )
    });
    let storage = finding.by_storage.map(|count| {
        sentence!(
            "diagnosis.storage",
            "{} GB needs at least {} partitions.",
            account.resource(at).storage(),
            count
        )
    });
    let found = || [how_much(finding)].into_iter().chain(busiest(account, at, finding));
    let missing = finding.lacks.map(|lack| evidence::both(account, at, lack));
    match finding.verdict {
        _ if let Some(rus) = finding.measured_at => {
            sentence!("diagnosis.untested", "This may be enough, but only a new export can show it: the data was measured at {} RU/s.", rus).then(each).then(busiest(account, at, finding))
        }
        Verdict::Unknown if finding.counted_share.is_some_and(|share| share > 0.0) => how_much(finding).then([missing.unwrap_or(sentence!(
            "diagnosis.unexplained",
            "No partition reached 100%, so the cause is metadata requests or a passing fault, which more RU/s do not cure."
        ))]),
        Verdict::Unknown => sentence!("diagnosis.unknown", "The data cannot show whether it is throttled.").then(missing),
        Verdict::Clear => {
            let is_assumed_even = account.resource(at).pattern().is_some() && model.placement.is_uniform() && partitions > 1;
            let even = sentence!("diagnosis.assumes-even", "That assumes an even load: enter a hot partition's share to see when it would be throttled.");
            sentence!("diagnosis.clear", "No 429s: the busiest partition peaks at {} of its budget.", share(peak)).then(each).then(is_assumed_even.then_some(even))
        }
        Verdict::Healthy => sentence!("diagnosis.healthy", "Healthy, if latency is acceptable.")
            .then([how_much(finding), sentence!("diagnosis.normal", "1 to 5% of requests is normal, and the SDKs retry about {} times.", throttle::SDK_RETRIES)]),
        Verdict::Saturated => sentence!("diagnosis.saturated", "At the limit: normalized RU consumption stops at 100%, so the real demand was at least what is shown.").then([how_much(finding)]),
        Verdict::UnderProvisioned => sentence!("diagnosis.under-provisioned", "Under-provisioned: the load needs more RU/s than the setting gives.").then(found()).then(each),
        Verdict::HotPartition => sentence!("diagnosis.hot", "Hot partition: the busiest is throttled while the others have RU/s to spare.").then(found()).then(each).then(storage),
        Verdict::ThinByStorage => sentence!("diagnosis.thin", "RU/s spread thin by storage: the data needs more partitions than the throughput does.").then(found()).then(each).then(storage),
        Verdict::UnevenSplit => sentence!("diagnosis.uneven-split", "Uneven split: some partitions own twice the data of others, on the same RU/s.").then(found()).then(each),
    }
}

fn how_much(finding: &Finding) -> Phrase {
    match finding.counted_share {
        Some(counted) if counted > 0.0 || finding.refused_share == 0.0 => {
            sentence!("diagnosis.counted", "Azure throttled {} of requests.", share(counted))
        }
        _ if finding.refused_share == 0.0 => {
            sentence!("diagnosis.clipped", "A partition was at 100% in {} hour(s).", finding.clipped_hours)
        }
        _ => sentence!(
            "diagnosis.calculated",
            "About {} of the load is throttled, and {} in the worst hour.",
            share(finding.refused_share),
            share(finding.worst_hour_share)
        ),
    }
}

/// Which partition it is, and what it needs.
fn busiest(account: &PricedAccount, at: usize, finding: &Finding) -> Option<Phrase> {
    let (row, demand) = (&finding.rows[finding.worst?], account.models[at].demand());
    let (region, need) = (
        &account.tariff.regions[row.region].name,
        Rus((row.peak_rus + 0.99) as u64).round_up(Mode::Manual.step()),
    );
    let is_a_least = demand.clipping.is_uncounted && !demand.clipping.is_estimated;
    Some(match (demand.ids.is_empty(), is_a_least) {
        (true, false) => sentence!("diagnosis.busiest", "The busiest partition needs about {} RU/s.", need),
        (true, true) => {
            sentence!("diagnosis.busiest-at-least", "The busiest partition needs at least {} RU/s.", need)
        }
        (false, false) => sentence!(
            "diagnosis.partition",
            "Partition {} in {} needs about {} RU/s.",
            row.label.clone(),
            region,
            need
        ),
        (false, true) => sentence!(
            "diagnosis.partition-at-least",
            "Partition {} in {} needs at least {} RU/s.",
            row.label.clone(),
            region,
            need
        ),
    })
}

pub fn remedy_name(kind: RemedyKind) -> Phrase {
    match kind {
        RemedyKind::MoreRus => sentence!("remedy.more-rus", "More RU/s"),
        RemedyKind::EvenSplit => sentence!("remedy.even-split", "Splitting evenly"),
        RemedyKind::DynamicScaling => sentence!("remedy.dynamic-scaling", "Dynamic scaling"),
        RemedyKind::Burst => sentence!("remedy.burst", "Burst capacity"),
        RemedyKind::Merge => sentence!("remedy.merge", "Merging partitions"),
        RemedyKind::Redistribute => sentence!("remedy.redistribute", "Redistributing RU/s"),
        RemedyKind::PartitionKey => sentence!("remedy.key", "Another partition key"),
    }
}

pub fn effect(
    account: &PricedAccount,
    at: usize,
    (kind, effect): &(RemedyKind, Effect),
    options: AdviceOptions,
) -> Phrase {
    let (today, demand) = (&account.ledger().replays[at], account.models[at].demand());
    let doubt = demand
        .clipped
        .contains(&true)
        .then(|| sentence!("effect.doubt", "The data stops at 100%, so that may not be enough."));
    match *effect {
        Effect::Setting(ref cure, obstacle) => {
            let risks = risks::of(account, at, cure, options);
            let each = cure.trial.setting.rus.0 / u64::from(cure.trial.partitions);
            let [after, before] = [cure, today].map(|replay| account.monthly_of(at, replay).unwrap_or_default());
            advice::change(&today.trial, &cure.trial, &risks)
                .then([sentence!("effect.setting", "Each partition then has {} RU/s, for {} a month instead of {}.", each, after, before)])
                .then(obstacle.map(advice::obstacle))
                .then(risks.iter().map(advice::risk))
                .then(doubt.filter(|_| !risks.contains(&Risk::EstimatedDemand)))
        }
        Effect::Cuts(from, to) => sentence!("effect.cuts", "It would cut throttling from {} to {}, for nothing but with no guarantee.", share(from), share(to)),
        Effect::MayAbsorbSpikes => sentence!("effect.may-absorb", "It may absorb short spikes for nothing, but data that stops at 100% cannot show by how much."),
        Effect::ThickensBudgets => sentence!("effect.merge", "Fewer partitions would each get more of the same RU/s, after 5 to 6 hours."),
        Effect::GivesBusiest(rus) => sentence!("effect.redistribute", "Give the busiest partition at least {} RU/s.", rus)
            .then([sentence!("effect.redistribute-catch", "You pay for the sum over all partitions, and cannot change the setting as a whole until you reset it.")])
            .then(doubt),
        Effect::SpreadsLoad => sentence!("effect.key", "A key with more, evenly used values spreads the load for good, but needs a new container and a copy of the data."),
        Effect::ServerlessHasNoSetting => sentence!("effect.serverless", "Serverless has no setting, so only a provisioned account can serve more."),
        Effect::OverPartitionLimit => sentence!("effect.over-limit", "No setting gives one partition or key more than {} RU/s.", partition::MAX_RUS),
        Effect::AlreadyEnough => sentence!("effect.enough", "Today's setting already keeps throttling within your budget."),
        Effect::MayBeEnough => sentence!("effect.may-be-enough", "This setting may be enough, but only an export made with it can show that."),
        Effect::KeepsBudgets => sentence!("effect.keeps-budgets", "It lowers the bill for idle partitions and regions, but each partition's budget stays the same."),
        Effect::TooLargeToBurst => sentence!("effect.too-large", "Only partitions with less than {} RU/s can burst.", burst::CEILING),
        Effect::AlreadyOn => sentence!("effect.already-on", "It is on already, and counted."),
        Effect::OverloadTooLong => sentence!("effect.too-long", "The overload lasts longer than five minutes of banked capacity can cover."),
        Effect::NotThinEnough => sentence!("effect.not-thin", "It pays only when partitions have under 3,000 RU/s and under 20 GB each."),
        Effect::NotEligible if *kind == RemedyKind::Merge => sentence!("effect.cannot-merge", "It needs NoSQL or MongoDB, one write region and periodic backup."),
        Effect::NotEligible => sentence!("effect.cannot-redistribute", "It needs NoSQL or MongoDB."),
        Effect::LoadIsEven => sentence!("effect.even", "The load is already even, so this changes nothing."),
        Effect::KeyIsNotTheCause => sentence!("effect.not-the-key", "The keys are evenly used: it is the partitions that differ in size."),
        Effect::SpreadUnknown => sentence!("effect.spread-unknown", "Not every partition is in the data, so export it split by partition to tell."),
        Effect::BusiestHasEnough(rus) => sentence!("effect.has-enough", "At this setting the busiest partition has the {} RU/s that it seems to need.", rus),
        Effect::BusiestNeedsSplit(rus) => sentence!("effect.needs-split", "The busiest partition needs about {} RU/s, more than one can be given without a split.", rus),
    }
}
