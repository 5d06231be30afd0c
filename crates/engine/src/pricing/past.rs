//! `asItWas`: each hour of the data at the containers, regions and settings that were in force.

use ruscope_rules::free;

use super::{PricedAccount, ledger};
use crate::load::{Model, Side};
use crate::prelude::*;
use crate::scenario::Measure;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PastBill {
    pub from: Time,
    pub until: Time,
    /// Those between that have data.
    pub hours: usize,
    /// Over those hours, after the free tier and before any reservation.
    pub throughput: Option<Money>,
    pub certainty: Certainty,
    /// The scenario's resources that exist, then the deleted ones.
    pub resources: Vec<PastResource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PastResource {
    pub name: Phrase,
    pub deleted: bool,
    /// Those in which it existed.
    pub hours: usize,
    pub throughput: Option<Money>,
}

/// `None` if nothing in the scenario has been in Azure.
pub fn as_it_was(today: &PricedAccount) -> Result<Option<PastBill>, Error> {
    let mut scenario = today.scenario.clone();
    scenario.resources.retain(|resource| resource.exists() && resource.has_samples());
    let living = scenario.resources.len();
    scenario.resources.append(&mut scenario.deleted);
    scenario.account.regions.retain(|region| !region.planned);
    let former = core::mem::take(&mut scenario.account.former_regions);
    scenario.account.regions.extend(former);
    if scenario.resources.is_empty() || scenario.account.regions.is_empty() {
        return Ok(None);
    }
    let account = PricedAccount::of_checked(scenario, Some(today))?;

    let costs = Side::BOTH.map(|side| costs(&account, side));
    let totals = costs.each_ref().map(|costs| costs.iter().copied().sum::<Option<Money>>());
    let lean = |(at, model): (usize, &Rc<Model>)| {
        let gap = costs[1][at].zip(costs[0][at]).map_or(Money::ZERO, |(most, least)| most - least);
        if model.bounds.shown == Side::Most { gap } else { -gap }
    };
    let side = if account.models.iter().enumerate().map(lean).sum::<Money>() > Money::ZERO {
        Side::Most
    } else {
        Side::Least
    };
    let caveat = (0..account.models.len()).fold(Certainty::Exact, |all, at| all.and(caveat(&account, at)));
    let resource = |(at, &throughput): (usize, &Option<Money>)| PastResource {
        name: account.name(at),
        deleted: at >= living,
        hours: account.models[at].history.life.len(),
        throughput,
    };
    let hours = &account.timeline.hours;
    Ok(Some(PastBill {
        from: Time::of_hour(hours[0]),
        until: Time::of_hour(hours[hours.len() - 1] + 1),
        hours: hours.len(),
        throughput: totals[side as usize],
        certainty: ledger::certainty(
            totals.map(|total| (total.unwrap_or_default().0 / 1_000_000) as u64),
            side,
            caveat,
        ),
        resources: costs[side as usize].iter().enumerate().map(resource).collect(),
    }))
}

/// What each resource cost.
fn costs(account: &PricedAccount, side: Side) -> Vec<Option<Money>> {
    let levels: Vec<_> = account.models.iter().map(|model| model.levels_as_they_were(side)).collect();
    let mut costs: Vec<_> = (0..levels.len()).map(|at| serverless_cost(account, at)).collect();
    let mut left = vec![account.tariff.free.rus; account.hours()];
    let regions = &account.models[0].placement.regions;
    let several = |at: usize| regions.iter().filter(|region| region.hours.contains(&at)).nth(1).is_some();
    let several: Vec<bool> = (0..account.hours()).map(several).collect();
    let with_one_region = account.tariff.with_one_region();
    for (region, mode) in free::order(regions.len()) {
        for ((model, levels), cost) in account.models.iter().zip(&levels).zip(&mut costs) {
            let mut paid = [Rus(0); 2];
            for at in (0..account.hours()).filter(|&at| model.history.settings[at].mode == mode) {
                let level = Rus(levels[region][at].into());
                paid[usize::from(several[at])] += level - free::take(&mut left[at], level);
            }
            let sum =
                with_one_region.cost(mode, region, paid[0]) + account.tariff.cost(mode, region, paid[1]);
            *cost = cost.map(|cost| cost + sum);
        }
    }
    costs
}

fn serverless_cost(account: &PricedAccount, at: usize) -> Option<Money> {
    let model = &account.models[at];
    let mut hours = model
        .history
        .life
        .clone()
        .filter(|&hour| model.history.settings[hour].mode == Mode::Serverless)
        .peekable();
    if hours.peek().is_none() {
        return Some(Money::ZERO);
    }
    let replay = model.replay(account.trial(at, Setting { mode: Mode::Serverless, rus: Rus(0) }, None));
    let served = replay.served(model)?;
    Some(account.ledger().serverless_cost(hours.map(|hour| served[hour]).sum()))
}

/// Levels calculated from peaks can be too high by a short spike, and a day's highest setting by the rest of the day.
/// A setting that no file shows may have changed.
fn caveat(account: &PricedAccount, at: usize) -> Certainty {
    let (resource, model) = (account.resource(at), &account.models[at]);
    let (demand, history) = (model.demand(), &model.history);
    let is_calculated = |at: usize| {
        history.settings[at].mode == Mode::Autoscale && demand.observed.billed_in(0, at).exact().is_none()
    };
    let is_assumed =
        |at: usize| history.settings[at].mode == Mode::Manual && demand.observed.billed.is_empty();
    let is_estimate = resource.imported_as.is_some()
        && resource.history().is_empty()
        && history.life.clone().any(is_assumed)
        || account.tariff.is_estimated(history.settings[0].mode)
        || history.settings[0].mode == Mode::Serverless && model.hours_without_means() > 0;
    let has_spikes = demand.measure == Measure::Peak && history.life.clone().any(is_calculated);
    Certainty::AtMost
        .when(has_spikes || model.bounds.may_hide_script)
        .and(Certainty::Estimate.when(is_estimate))
}
