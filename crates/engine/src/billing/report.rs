//! `evaluate`: the bill, hour by hour and resource by resource.

use ruscope_rules::bill;

use super::{Cost, Line, Note, invoice, notes};
use crate::load::{Basis, Lack, Replay, Side, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;

const MOST_EXPENSIVE_HOURS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub currency: String,
    /// The date of the scenario's own prices if it has one, or else the oldest of the built-in ones.
    pub prices_date: String,
    pub hours: usize,
    pub hour_starts: Vec<Time>,
    /// After the free tier and multipliers, before reservations.
    pub meter_units: f64,
    pub monthly_meter_units: f64,
    /// Over `hours`.
    pub cost: Cost,
    /// The month from now on: the same × 730 ÷ `hours`.
    pub monthly: Cost,
    pub certainty: Certainty,
    /// The least and the most that the monthly total can be, where the data leaves it open.
    pub monthly_range: Option<[Money; 2]>,
    /// With one-second data, the monthly total if no spike shorter than five seconds counts in full.
    pub monthly_low: Option<Money>,
    /// The monthly total with every autoscale resource on manual at its max, if there is one.
    pub monthly_on_manual: Option<Money>,
    /// The share of that which autoscale saves; negative if it costs more.
    pub saving_over_manual: Option<f64>,
    pub hourly: Hourly,
    /// Indexes of the most expensive hours, in order.
    pub dearest_hours: Vec<usize>,
    /// They add up to the total.
    pub lines: Vec<Line>,
    pub notes: Vec<Note>,
    pub resources: Vec<ResourceReport>,
}

/// The whole account, hour by hour.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hourly {
    pub meter_units: Vec<f64>,
    /// The part of `meterUnits` that the autoscale and zone multipliers add.
    pub multiplier_units: Vec<f64>,
    /// Whether autoscale's 1.5, and the 1.25 for zones, are among those multipliers.
    pub has_autoscale_multiplier: bool,
    pub has_zone_multiplier: bool,
    /// Throughput before any reservation. Empty if the data cannot give it.
    pub cost: Vec<Money>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourceReport {
    pub name: String,
    pub mode: Mode,
    /// After any raise by storage.
    pub rus: Option<Rus>,
    /// What an idle hour bills in each region.
    pub floor_rus: Option<Rus>,
    pub partitions: u32,
    /// For each hour, over all regions, before the free tier and multipliers.
    pub billed_rus: Option<Rc<Vec<u32>>>,
    /// Of RU, from 0 to 1.
    pub refused_share: Option<f64>,
    pub worst_hour_refused_share: Option<f64>,
    pub peak_normalized: Option<f64>,
    /// After the free tier and before any reservation.
    pub monthly_throughput: Option<Money>,
    /// Of the cost.
    pub certainty: Certainty,
    /// Of the refused shares.
    pub refusal_certainty: Certainty,
    /// The evidence that is missing, the most serious first.
    pub lacks: Vec<Lack>,
    pub observed: Option<ObservedCheck>,
}

/// Azure's billed levels beside the calculated ones, in RU/s-hours, over the hours at the live setting that have both.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObservedCheck {
    pub billed: f64,
    pub replayed: f64,
    /// `replayed ÷ billed − 1`.
    pub difference: f64,
}

/// The few figures that a loop over settings needs.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub monthly: Cost,
    /// For each resource.
    pub refused_shares: Vec<Option<f64>>,
}

pub fn totals(account: &PricedAccount) -> Totals {
    let ledger = account.ledger();
    let replays = ledger.replays.iter().zip(&account.models);
    let refused =
        replays.map(|(replay, model)| (!model.demand().streams.is_empty()).then_some(replay.refused_share));
    Totals { monthly: account.monthly(ledger, ledger.shown()), refused_shares: refused.collect() }
}

pub fn evaluate(account: &PricedAccount) -> Report {
    let (ledger, hours, held) = (account.ledger(), account.hours(), &account.held);
    let side = ledger.shown();
    let (monthly, prorated) = (account.monthly(ledger, side), |monthly| bill::prorated(monthly, hours));
    let reservation = held.hourly.mul_div(hours as u128, 1);
    let cost = Cost::new(
        ledger.pay_as_you_go(side, held.rus),
        reservation,
        prorated(monthly.storage),
        prorated(monthly.backup),
    );
    let meter = ledger.meter(side);
    let meter_units = bill::units(Rus(meter.iter().flatten().sum()));
    let hourly = hourly(account, side, &meter);
    let resources: Vec<_> = (0..account.models.len()).map(|at| resource_report(account, side, at)).collect();
    let lines = invoice::lines(account, side);
    let monthly_on_manual = monthly_with(account, side, &|_, replay| {
        let manual = Setting { mode: Mode::Manual, ..replay.trial.setting };
        (replay.trial.setting.mode == Mode::Autoscale)
            .then(|| Trial { setting: manual, ..replay.trial.clone() })
    });
    let monthly_low = monthly_with(account, side, &|at, replay| {
        let applies =
            replay.trial.setting.mode == Mode::Autoscale && account.models[at].demand().grid.step == 1;
        (applies && !replay.is_observed).then(|| Trial { basis: Basis::Sustained, ..replay.trial.clone() })
    });
    let (certainty, monthly_range) = trust(account, &lines);
    let on_manual = monthly_on_manual.filter(|&manual| manual > Money::ZERO);
    let listed = account.tariff.regions.iter().map(|region| region.date).min().unwrap_or_default();
    Report {
        currency: account.tariff.currency.clone(),
        prices_date: account.scenario.prices.date.map_or(listed.into(), Time::to_date),
        hours,
        hour_starts: account.timeline.hours.iter().copied().map(Time::of_hour).collect(),
        meter_units,
        monthly_meter_units: meter_units * bill::HOURS_PER_MONTH as f64 / hours as f64,
        cost,
        monthly,
        certainty,
        monthly_range,
        monthly_low,
        monthly_on_manual,
        saving_over_manual: monthly
            .total
            .zip(on_manual)
            .map(|(total, manual)| 1.0 - total.to_f64() / manual.to_f64()),
        dearest_hours: most_expensive(account, &hourly.cost),
        hourly,
        lines,
        notes: notes::all(account, &resources),
        resources,
    }
}

/// The certainty of the month with these lines, and its least and most where the data leaves it open.
pub fn trust(account: &PricedAccount, lines: &[Line]) -> (Certainty, Option<[Money; 2]>) {
    let ledger = account.ledger();
    let certainty = match ledger.certainty(ledger.shown()) {
        Certainty::Exact => Certainty::Estimate
            .when(lines.iter().any(|line| line.resource.is_none() && line.certainty == Certainty::Estimate)),
        certainty => certainty,
    };
    let [least, most] = ledger.on_both_sides(|side| account.monthly(ledger, side).total);
    let range = least.zip(most).map(|(least, most)| [least.min(most), least.max(most)]);
    (certainty, range.filter(|_| ledger.certainty(Side::Least) != ledger.certainty(Side::Most)))
}

/// The monthly total with some resources replayed otherwise, or `None` if `change` picks none.
fn monthly_with(
    account: &PricedAccount,
    side: Side,
    change: &dyn Fn(usize, &Replay) -> Option<Trial>,
) -> Option<Money> {
    let (mut replays, mut changed) = (account.ledger().replays.clone(), false);
    for (at, replay) in replays.iter_mut().enumerate() {
        if let Some(trial) = change(at, replay) {
            (*replay, changed) = (account.models[at].replay(trial), true);
        }
    }
    account.monthly(&changed.then(|| account.ledger_of(replays))?, side).total
}

fn hourly(account: &PricedAccount, side: Side, meter: &[Vec<u64>]) -> Hourly {
    let (ledger, hours) = (account.ledger(), 0..account.hours());
    let mut plain = vec![0u64; hours.len()];
    for (resource, replay) in ledger.replays.iter().enumerate() {
        plain
            .iter_mut()
            .zip(replay.levels(side).all_regions().iter())
            .for_each(|(sum, &level)| *sum += u64::from(level));
        for region in 0..meter.len() {
            plain
                .iter_mut()
                .zip(ledger.free_hours(side, resource, region))
                .for_each(|(sum, free)| *sum -= free.0);
        }
    }
    let metered = |at: usize| Rus(meter.iter().map(|region| region[at]).sum());
    let cost = |at: usize| {
        if ledger.is_serverless() {
            let served = ledger.replays.iter().map(|replay| Some(replay.levels(side).served.as_ref()?[at]));
            return served.sum::<Option<f64>>().map(|served| ledger.serverless_cost(served));
        }
        let rate = |region| account.tariff.throughput(Mode::Manual, region).net;
        Some(
            meter
                .iter()
                .enumerate()
                .map(|(region, meter)| bill::throughput(Rus(meter[at]), rate(region)))
                .sum(),
        )
    };
    let is_multiplied = |mode| {
        ledger.replays.iter().any(|replay| replay.trial.setting.mode == mode)
            && (0..meter.len())
                .any(|region| account.tariff.metering(mode, region).multiplier() != Factor::ONE)
    };
    Hourly {
        meter_units: hours.clone().map(|at| bill::units(metered(at))).collect(),
        multiplier_units: hours.clone().map(|at| bill::units(metered(at) - Rus(plain[at]))).collect(),
        has_autoscale_multiplier: is_multiplied(Mode::Autoscale),
        has_zone_multiplier: is_multiplied(Mode::Manual),
        cost: hours.map(cost).collect::<Option<_>>().unwrap_or_default(),
    }
}

fn resource_report(account: &PricedAccount, side: Side, at: usize) -> ResourceReport {
    let (ledger, model) = (account.ledger(), &account.models[at]);
    let (replay, demand) = (&ledger.replays[at], model.demand());
    let Setting { mode, rus } = replay.trial.setting;
    let (provisioned, has_load) = (mode != Mode::Serverless, !demand.streams.is_empty());
    ResourceReport {
        name: account.resource(at).name.clone(),
        mode,
        rus: provisioned.then_some(rus),
        floor_rus: replay.trial.setting.idle_level(),
        partitions: replay.trial.partitions,
        billed_rus: provisioned.then(|| replay.levels(side).all_regions()),
        refused_share: has_load.then_some(replay.refused_share),
        worst_hour_refused_share: has_load.then_some(replay.worst_hour_refused_share),
        peak_normalized: demand.has_peaks().then_some(replay.peak_normalized),
        monthly_throughput: ledger.resource_cost(side, at).map(|cost| bill::monthly(cost, account.hours())),
        certainty: ledger.certainty_of(replay, side),
        refusal_certainty: model.refusal_certainty(replay),
        lacks: model.bounds.lacks.clone(),
        observed: observed_check(account, at),
    }
}

/// The replay from the peaks alone, where the bill has Azure's own levels.
pub(super) fn calculated_beside_observed(account: &PricedAccount, at: usize) -> Option<Rc<Replay>> {
    let (model, today) = (&account.models[at], &account.ledger().replays[at]);
    (today.is_observed && model.demand().has_peaks())
        .then(|| model.replay(Trial { basis: Basis::Peaks, ..today.trial.clone() }))
}

fn observed_check(account: &PricedAccount, at: usize) -> Option<ObservedCheck> {
    let (model, check) = (&account.models[at], calculated_beside_observed(account, at)?);
    let (demand, history, trial) = (model.demand(), &model.history, &check.trial);
    let is_as_it_was = |&hour: &usize| {
        history.settings[hour] == Setting { rus: trial.capacity_in(demand.hours[hour]), ..trial.setting }
            && (history.dynamic.contains(&hour), history.partitions[hour])
                == (trial.dynamic, trial.partitions)
    };
    let (mut billed, mut replayed) = (0.0, 0.0);
    for hour in model.bounds.evidence.clone().filter(|&hour| demand.sampled[hour]).filter(is_as_it_was) {
        for (region, calculated) in check.levels(Side::Least).by_region.iter().enumerate() {
            if let Some(level) = demand.observed.billed_in(region, hour).exact() {
                billed += level.0 as f64;
                replayed += f64::from(calculated[hour]);
            }
        }
    }
    (billed > 0.0).then(|| ObservedCheck { billed, replayed, difference: replayed / billed - 1.0 })
}

/// Hours that are priced like others give way to those others.
fn most_expensive(account: &PricedAccount, costs: &[Money]) -> Vec<usize> {
    let first =
        account.models.iter().map(|model| model.bounds.evidence.start).max().unwrap_or(0).min(costs.len());
    let mut top: Vec<usize> = Vec::new();
    for at in (first..costs.len()).chain(0..first) {
        top.insert(top.partition_point(|&earlier| costs[earlier] >= costs[at]), at);
        top.truncate(MOST_EXPENSIVE_HOURS);
    }
    top
}
