//! Which notes go with a bill.

use ruscope_rules::setting::{DEFAULT_QUOTA, SHARED_CONTAINERS};

use super::ResourceReport;
use crate::choosing::counted;
use crate::load::{Lack, WEEK_HOURS};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::{Consistency, Meter};
use crate::words::notes::{Topic, note};

/// A resource whose data ends this many hours before the rest may have been deleted.
const LONG_SILENCE: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Note {
    pub severity: Severity,
    /// An index into the scenario's resources; `null` for the account.
    pub resource: Option<usize>,
    #[serde(flatten)]
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Info,
    Warning,
}

pub fn all(account: &PricedAccount, reports: &[ResourceReport]) -> Vec<Note> {
    let of_resource = |(at, report)| {
        setting(account, at, report)
            .into_iter()
            .chain(data(account, at, report))
            .map(move |topic| (Some(at), topic))
    };
    let topics = whole_account(account)
        .into_iter()
        .map(|topic| (None, topic))
        .chain(reports.iter().enumerate().flat_map(of_resource));
    let severity = |topic| {
        use Topic::*;
        match topic {
            MultiWriteInOneRegion
            | ExpiredReservation
            | Deleted(_)
            | SettingChanged { .. }
            | Scheduled { .. }
            | ScalingChanged(_)
            | EvidenceSince { .. } => Severity::Info,
            FreeTtl(_)
            | Checked { .. }
            | RestoredDemand(_)
            | Redistributed
            | ShortSpikes
            | Lacks(Lack::Breakdown) => Severity::Info,
            _ => Severity::Warning,
        }
    };
    topics
        .map(|(resource, topic)| Note {
            severity: severity(topic),
            resource,
            reason: note(account, resource.unwrap_or(0), topic),
        })
        .collect()
}

fn whole_account(account: &PricedAccount) -> Vec<Topic> {
    let (scenario, tariff, ledger) = (&account.scenario, &account.tariff, account.ledger());
    let is_estimated = |&region: &usize| {
        tariff.throughput(scenario.resources[0].mode, region).estimated
            || tariff.regions[region].rate(Meter::Storage).estimated && account.stored() > Storage(0)
    };
    let mut topics: Vec<_> = (0..tariff.regions.len())
        .filter(is_estimated)
        .map(|region| Topic::EstimatedPrices { region })
        .collect();
    let total = counted(account, ledger.replays.iter().map(|replay| replay.trial.setting.rus).sum());
    let limit = scenario.account.throughput_limit.unwrap_or(total);
    let has_extras = tariff.free.rus > Rus(0) || scenario.account.burst || !scenario.reservation.is_empty();
    let others = [
        (total > limit, Topic::OverAccountLimit { total, limit }),
        (scenario.account.multi_write && !tariff.multi_write, Topic::MultiWriteInOneRegion),
        (ledger.is_serverless() && has_extras, Topic::NothingForServerless),
        (account.held.reservations.len() < scenario.reservation.len(), Topic::ExpiredReservation),
        (scenario.as_of.is_none() && account.held.next_expiry().is_some(), Topic::Undated),
        (
            account.hours() < WEEK_HOURS && scenario.resources.iter().any(|it| it.has_samples()),
            Topic::FewHours,
        ),
        (!scenario.deleted.is_empty(), Topic::Deleted(scenario.deleted.len())),
    ];
    topics.extend(those_that_apply(others));
    topics
}

fn setting(account: &PricedAccount, at: usize, report: &ResourceReport) -> Vec<Topic> {
    let (resource, trial) = (account.resource(at), &account.ledger().replays[at].trial);
    let (asked, rus) = (resource.setting().rus, trial.setting.rus);
    let least = trial.schedule.as_ref().map_or(rus, |schedule| schedule.lowest());
    let lowest = account.models[at].constraints.lowest(
        resource.mode,
        resource.storage(),
        rus.max(trial.via.unwrap_or_default()),
    );
    let (overall, worst) = report.refused_share.zip(report.worst_hour_refused_share).unwrap_or_default();
    let is_strong = resource
        .pattern()
        .and_then(|it| it.operations)
        .is_some_and(|mix| mix.consistency == Consistency::Strong);
    let is_provisioned = resource.mode != Mode::Serverless;
    those_that_apply([
        (rus > asked, Topic::RaisedByStorage { asked, rus, lowest }),
        (is_provisioned && least < lowest, Topic::BelowMinimum { rus: least, lowest }),
        (rus > DEFAULT_QUOTA, Topic::OverQuota),
        (resource.shared_containers.is_some_and(|count| count > SHARED_CONTAINERS), Topic::ManySharers),
        (overall > 0.0, Topic::Throttled { overall, worst }),
        (least < rus, Topic::Scheduled { lowest: least, highest: rus }),
        (resource.existing.as_ref().is_some_and(|it| !it.partition_rus.is_empty()), Topic::Redistributed),
        (resource.ttl_rus > 0.0 && is_provisioned, Topic::FreeTtl(resource.ttl_rus)),
        (account.tariff.multi_write && is_strong, Topic::StrongMultiWrite),
    ])
    .collect()
}

fn data(account: &PricedAccount, at: usize, report: &ResourceReport) -> Vec<Topic> {
    let (model, replay, hours) =
        (&account.models[at], &account.ledger().replays[at], &account.timeline.hours);
    let (demand, bounds, history, resource) =
        (model.demand(), &model.bounds, &model.history, account.resource(at));
    let matters = |lack: &&Lack| match lack {
        // The account's own note says so.
        Lack::Week => hours.len() >= WEEK_HOURS,
        Lack::Hours | Lack::Breakdown | Lack::HourlyPeaks => !replay.has_one_bill(),
        Lack::Peaks => resource.exists() || resource.workload.is_some() || !replay.has_one_bill(),
        _ => true,
    };
    let mut topics: Vec<_> = bounds.lacks.iter().filter(matters).copied().map(Topic::Lacks).collect();
    let live = account.live_trial(at);
    let differs = |&hour: &usize| {
        history.settings[hour] != Setting { rus: live.capacity_in(hours[hour]), ..live.setting }
    };
    let changed = if resource.history().is_empty() || live.setting.mode == Mode::Serverless {
        0
    } else {
        history.life.clone().filter(differs).count()
    };
    let switched =
        [history.dynamic.start, history.dynamic.end].into_iter().find(|cut| (1..hours.len()).contains(cut));
    let is_seen = |&hour: &usize| demand.sampled[hour] || demand.observed.billed_in(0, hour).most > 0;
    let silence = (0..hours.len()).rfind(is_seen).map_or(0, |last| hours.len() - 1 - last);
    let (first, clipped) =
        (bounds.evidence.start.min(hours.len() - 1), demand.clipped.iter().filter(|&&it| it).count());
    let without_totals = if report.mode == Mode::Serverless { model.hours_without_means() } else { 0 };
    topics.extend(those_that_apply([
        (report.monthly_throughput.is_none(), Topic::UnknownConsumption),
        (without_totals > 0, Topic::MissingTotals(without_totals)),
        (
            silence >= LONG_SILENCE
                && (resource.imported_as.is_none() || model.constraints.reported_minimum.is_none()),
            Topic::DataEnds { until: Time::of_hour(hours[hours.len() - 1 - silence] + 1), hours: silence },
        ),
        (
            bounds.evidence.len() < hours.len() && !bounds.readings.whole.is_empty(),
            Topic::EvidenceSince { from: Time::of_hour(hours[first]), hours: bounds.evidence_hours },
        ),
        (changed > 0, Topic::SettingChanged { hours: changed }),
        (demand.clipping.is_estimated, Topic::RestoredDemand(clipped)),
        (replay.sides.is_part_week, Topic::PartWeek),
        (report.mode == Mode::Manual && bounds.may_hide_script, Topic::Lacks(Lack::HourlySetting)),
        (
            report.mode == Mode::Autoscale
                && replay.caveat == Certainty::AtMost
                && report.certainty == Certainty::AtMost,
            Topic::ShortSpikes,
        ),
    ]));
    topics.extend(switched.map(|cut| Topic::ScalingChanged(Time::of_hour(hours[cut]))));
    topics.extend(report.observed.as_ref().map(|check| Topic::Checked { difference: check.difference }));
    topics
}

fn those_that_apply(topics: impl IntoIterator<Item = (bool, Topic)>) -> impl Iterator<Item = Topic> {
    topics.into_iter().filter_map(|(applies, topic)| applies.then_some(topic))
}
