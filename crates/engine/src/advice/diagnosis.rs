//! `diagnose`: why a resource gets 429s, and what would help.

use ruscope_rules::{partition, throttle};

use super::{AdviceOptions, Change, PartitionRow, RemedyKind, SettingChange, Verdict};
use crate::choosing::diagnosis::{self, Finding};
use crate::choosing::remedies::{self, Effect};
use crate::commands::{self, Step, Target};
use crate::load::Lack;
use crate::load::{Basis, Side, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::words;

/// The hours that start at or after `from` and before `until`. The whole period by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Window {
    pub from: Option<Time>,
    pub until: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    pub verdict: Verdict,
    pub summary: Reason,
    pub partitions: u32,
    /// What each partition may serve.
    pub budget_rus: f64,
    pub hour_starts: Vec<Time>,
    /// Normalized RU consumption for each of those hours.
    pub normalized: Vec<Option<f64>>,
    pub peak_normalized: Option<f64>,
    /// Of RU, as calculated.
    pub refused_share: Option<f64>,
    /// Of requests, as Azure counted them.
    pub throttled_request_share: Option<f64>,
    /// Idle partitions have none.
    pub rows: Vec<PartitionRow>,
    /// The index of the row that the verdict is about.
    pub worst_row: Option<usize>,
    pub remedies: Vec<Remedy>,
    pub spike: Option<SpikeRange>,
    /// The arithmetic behind the figures.
    pub working: Vec<Reason>,
}

/// The five-second rule on one-second data: the highest level and the bill, at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpikeRange {
    pub low_rus: Rus,
    pub high_rus: Rus,
    pub low_monthly: Money,
    pub high_monthly: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Remedy {
    pub kind: RemedyKind,
    pub name: Phrase,
    pub helps: bool,
    pub reason: Reason,
    /// The edit that tries it, where there is one.
    pub change: Option<Change>,
    /// Only what helps has steps.
    pub steps: Vec<Step>,
}

pub fn diagnose(
    account: &PricedAccount,
    at: usize,
    window: Window,
    options: AdviceOptions,
) -> Result<Diagnosis, Error> {
    account.check_resource(at)?;
    options.check()?;
    let position = |time: Time| account.timeline.position(Time(time.0 - 1).hour() + 1);
    let hours = window.from.map_or(0, position)..window.until.map_or(account.hours(), position);
    if hours.is_empty() {
        return Err(Error::new("from", say!("found a window with no hour of data in it")));
    }
    let (demand, replay) = (account.models[at].demand(), &account.ledger().replays[at]);
    let (trial, finding) = (&replay.trial, diagnosis::find(account, at, hours.clone()));
    let moved = account.models[at].as_moved(trial, Side::Most);
    let normalized = |hour: usize| {
        let is_known = demand.has_peaks() && demand.sampled[hour];
        is_known.then(|| throttle::normalized(replay.hottest[hour], moved.capacity_in(demand.hours[hour])))
    };
    let normalized: Vec<_> = hours.clone().map(normalized).collect();
    let peak = normalized.iter().flatten().copied().reduce(f64::max);
    let moves =
        account.models[at].rescaling(trial).map(|_| words::evidence::lack(account, at, Lack::SteadySetting));
    let wants_remedies = !matches!(finding.verdict, Verdict::Unknown | Verdict::Clear);
    let remedies = if wants_remedies { remedies::of(account, at, &finding, options) } else { Vec::new() };
    let rule = if finding.verdict == Verdict::Unknown { Rule::Evidence } else { Rule::Health };
    Ok(Diagnosis {
        verdict: finding.verdict,
        summary: words::diagnosis::summary(account, at, &finding, peak.unwrap_or(0.0)).then(moves).by(rule),
        partitions: trial.partitions,
        budget_rus: partition::budget(trial.capacity(), trial.partitions).to_f64(),
        hour_starts: demand.hours[hours.clone()].iter().copied().map(Time::of_hour).collect(),
        normalized,
        peak_normalized: peak,
        refused_share: demand.sampled[hours].contains(&true).then_some(finding.refused_share),
        throttled_request_share: finding.counted_share,
        remedies: remedies.iter().map(|found| remedy(account, at, found, options)).collect(),
        spike: spike_range(account, at, trial),
        working: working(trial, &finding, peak),
        worst_row: finding.worst,
        rows: finding.rows,
    })
}

fn working(trial: &Trial, finding: &Finding, peak: Option<f64>) -> Vec<Reason> {
    let (capacity, budget) = (trial.capacity(), partition::budget(trial.capacity(), trial.partitions));
    let mut working = vec![
        say!("{} RU/s ÷ {} partition(s) = {} RU/s each", capacity, trial.partitions, budget)
            .by(Rule::PartLimits),
    ];
    if let Some(peak) = peak {
        let busiest = finding.rows.iter().map(|row| row.peak_rus).fold(0.0, f64::max);
        let text = say!(
            "The busiest partition peaks at {} RU/s, which against its budget then, and at most 100%, is {}",
            busiest,
            Value::Share(peak)
        );
        working.push(text.by(Rule::Normalized));
        let text = say!(
            "The load above each partition's budget, added up over the hours, is {} of all load",
            Value::Share(finding.refused_share)
        );
        working.push(text.by(Rule::Throttle));
    }
    let counted = finding.counted_share.map(|share| {
        say!("Requests with a 429 ÷ all requests, in the hours at this setting = {}", Value::Share(share))
    });
    working.extend(counted.map(|text| text.by(Rule::Health)));
    working
}

fn remedy(
    account: &PricedAccount,
    at: usize,
    found: &(RemedyKind, Effect),
    options: AdviceOptions,
) -> Remedy {
    let ((kind, effect), target) = (found, Target::of(account, at));
    let change = match effect {
        Effect::Setting(cure, _) => {
            let settings =
                vec![SettingChange { via_rus: cure.trial.via, ..SettingChange::new(at, cure.trial.setting) }];
            Some(Change { settings, dynamic_scaling: None })
        }
        _ => None,
    };
    let steps = match (kind, effect, &change) {
        (.., Some(change)) => commands::carry_out(account, change).unwrap_or_default(),
        (_, Effect::GivesBusiest(rus), _) => target.redistribute(*rus),
        (RemedyKind::Burst, ..) if effect.helps() => target.burst(),
        (RemedyKind::Merge, ..) if effect.helps() => target.merge(),
        _ => Vec::new(),
    };
    let rule = match kind {
        RemedyKind::MoreRus => Rule::PartLimits,
        RemedyKind::EvenSplit => Rule::ScaleEvenSplit,
        RemedyKind::DynamicScaling => Rule::AutoDynamic,
        RemedyKind::Burst => Rule::Burst,
        RemedyKind::Merge => Rule::PartMerge,
        RemedyKind::Redistribute => Rule::PartRedistribute,
        RemedyKind::PartitionKey => Rule::Health,
    };
    let reason = words::diagnosis::effect(account, at, found, options).by(rule);
    Remedy {
        kind: *kind,
        name: words::diagnosis::remedy_name(*kind),
        helps: effect.helps(),
        reason,
        change,
        steps,
    }
}

fn spike_range(account: &PricedAccount, at: usize, trial: &Trial) -> Option<SpikeRange> {
    let model = &account.models[at];
    if model.demand().grid.step != 1 || trial.setting.mode != Mode::Autoscale {
        return None;
    }
    let end = |basis| {
        let replay = model.replay(Trial { basis, ..trial.clone() });
        let highest = replay.levels(Side::Least).by_region.iter().flatten().max()?;
        Some((Rus((*highest).into()), account.monthly_of(at, &replay)?))
    };
    let ((low_rus, low_monthly), (high_rus, high_monthly)) = (end(Basis::Sustained)?, end(Basis::Peaks)?);
    Some(SpikeRange { low_rus, high_rus, low_monthly, high_monthly })
}
