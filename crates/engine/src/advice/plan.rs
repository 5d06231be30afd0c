//! `planChange`: the steps from the live setting to another, and what they leave behind for good.

use ruscope_rules::{autoscale, minimum, partition, scale};

use crate::choosing;
use crate::commands::{self, Step};
use crate::load::{Epoch, Trial};
use crate::prelude::*;
use crate::pricing::{PricedAccount, Tariff};
use crate::scenario::MAX_RUS;
use crate::words::{self, plan::Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangeOptions {
    #[serde(default)]
    pub resource: usize,
    /// Manual or autoscale. The live mode if absent.
    pub mode: Option<Mode>,
    pub rus: Rus,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub from: Setting,
    pub to: Setting,
    /// Where Azure starts the new mode, if the mode changes.
    pub start_rus: Option<Rus>,
    pub instant: bool,
    /// Whether evenly spread load has less to use afterwards, although the setting went up.
    pub creates_refusals: bool,
    pub summary: Reason,
    pub today: Route,
    pub direct: Route,
    /// Present where the direct route splits partitions unevenly.
    pub even: Option<Route>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// The highest value set on the way.
    pub via_rus: Rus,
    pub partitions: u32,
    pub layout: Vec<Slice>,
    pub budget_rus: f64,
    /// What evenly spread load can use before any is refused.
    pub usable_rus: f64,
    /// Of the resource's own workload.
    pub refused_share: Option<f64>,
    pub monthly_throughput: Option<Money>,
    pub floor: Floor,
    /// Whether the resource can go back to just how it was.
    pub reversible: bool,
    pub steps: Vec<Step>,
}

/// Partitions that each own this share of the key space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Slice {
    pub partitions: u32,
    pub share: f64,
}

/// The least that a resource can be set to, and cost when idle, before the free tier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Floor {
    pub lowest_manual_rus: Rus,
    pub manual_monthly: Money,
    pub lowest_autoscale_max: Rus,
    pub autoscale_monthly: Money,
}

impl Floor {
    pub(super) fn of(tariff: &Tariff, lowest: impl Fn(Mode) -> Rus) -> Floor {
        let (manual, max) = (lowest(Mode::Manual), lowest(Mode::Autoscale));
        Floor {
            lowest_manual_rus: manual,
            manual_monthly: tariff.flat_month(Mode::Manual, manual),
            lowest_autoscale_max: max,
            autoscale_monthly: tariff.flat_month(Mode::Autoscale, autoscale::floor(max)),
        }
    }
}

pub fn plan_change(account: &PricedAccount, options: ChangeOptions) -> Result<Plan, Error> {
    let at = options.resource;
    account.check_resource(at)?;
    let (model, live) = (&account.models[at], account.live_trial(at));
    let (from, to) =
        (live.setting, Setting { mode: options.mode.unwrap_or(live.setting.mode), rus: options.rus });
    if from.mode == Mode::Serverless || to.mode == Mode::Serverless {
        let message =
            say!("found serverless, which is chosen for a whole account and has no setting to change");
        return Err(Error::new("mode", message));
    }
    crate::validate::setting(to.mode, Some(to.rus))?;
    let lowest = model.constraints.lowest(to.mode, account.resource(at).storage(), from.rus);
    if to.rus < lowest {
        let message = say!("found {}; Azure will not go below {} here", to.rus, lowest);
        return Err(Error::new("rus", message).offering(&[lowest.0 as f64]));
    }
    let before_switch =
        choosing::lowered_first(account, at, &account.trial(at, to, None)).unwrap_or(from.rus);
    let start_rus = (to.mode != from.mode).then(|| minimum::after_switch(before_switch, to.mode, lowest));
    let through = |via: Rus| {
        let partitions =
            live.partitions.max(partition::for_throughput(via.max(start_rus.unwrap_or_default())));
        let own_budgets = live.own_budgets && to == from;
        route(
            account,
            at,
            Trial {
                setting: to,
                schedule: None,
                via: (via > to.rus).then_some(via),
                partitions,
                own_budgets,
                ..live.clone()
            },
            start_rus,
        )
    };
    let (today, direct) = (route(account, at, live.clone(), None), through(to.rus));
    let instant = direct.partitions == live.partitions;
    let narrowest = today.layout.last().map_or(1.0, |slice| slice.share);
    let even = scale::even_split((1.0 / narrowest + 0.5) as u32, to.rus)
        .max(scale::instant_max((1.0 / narrowest + 0.5) as u32));
    let is_uneven = !instant || today.layout.len() > 1 && to.rus >= from.rus;
    let even = (is_uneven && even <= MAX_RUS)
        .then(|| through(even))
        .filter(|even| even.usable_rus > direct.usable_rus);
    let creates_refusals = to.rus > from.rus && direct.usable_rus < today.usable_rus;
    let outcome = match &even {
        _ if to == from && live.schedule.is_none() => Outcome::Unchanged,
        _ if instant => Outcome::Instant,
        None => Outcome::Slow { from: live.partitions, to: direct.partitions },
        Some(_) if creates_refusals && direct.refused_share > today.refused_share => Outcome::Throttles,
        Some(_) if creates_refusals => Outcome::LowersUsable,
        Some(_) => Outcome::Wastes,
    };
    let unsure = model.constraints.surely_allowed(to.mode, account.resource(at).storage());
    let summary = words::plan::summary(
        outcome,
        to.rus,
        [direct.usable_rus, today.usable_rus],
        direct.refused_share,
        even.as_ref().map(|even| (even.via_rus, even.refused_share)),
        (to.rus < unsure).then_some(unsure),
    );
    Ok(Plan { from, to, start_rus, instant, creates_refusals, summary, today, direct, even })
}

fn route(account: &PricedAccount, at: usize, trial: Trial, start: Option<Rus>) -> Route {
    let (model, live, Setting { rus, .. }) = (&account.models[at], account.live_trial(at), trial.setting);
    let via_rus = rus.max(trial.via.unwrap_or_default()).max(start.unwrap_or_default());
    let (partitions, layout) =
        (trial.partitions, slices(model.placement.epochs(trial.from, trial.partitions).last()));
    let floor_after = |tried: Rus| {
        Floor::of(&account.tariff, |mode| {
            model.constraints.lowest(mode, account.resource(at).storage(), tried.max(live.setting.rus))
        })
    };
    let (floor, steps) = (floor_after(via_rus), commands::route(account, at, &trial));
    let replay = (!model.demand().streams.is_empty()).then(|| model.replay(trial));
    Route {
        via_rus,
        partitions,
        budget_rus: partition::budget(rus, partitions).to_f64(),
        usable_rus: scale::usable(rus, partitions, layout.first().map_or(1.0, |widest| widest.share))
            .to_f64(),
        layout,
        refused_share: replay.as_ref().map(|replay| replay.refused_share),
        monthly_throughput: replay.and_then(|replay| account.monthly_of(at, &replay)),
        floor,
        reversible: partitions == live.partitions && floor == floor_after(Rus(0)),
        steps,
    }
}

/// What to plan for when no RU/s is named: the setting being tried, else where Azure starts another `mode`.
pub fn suggested_rus(account: &PricedAccount, at: usize, mode: Mode) -> Option<Rus> {
    let one = account.scenario.resources.get(at)?;
    let (tried, live) = (one.setting(), account.live_trial(at).setting);
    if mode == tried.mode && one.is_being_tried() {
        return Some(tried.rus);
    }
    let lowest = account.models[at].constraints.lowest(mode, one.storage(), live.rus);
    (mode != live.mode).then(|| minimum::after_switch(live.rus, mode, lowest))
}

/// An epoch's partitions by width, the widest first.
fn slices(epoch: Option<&Epoch>) -> Vec<Slice> {
    let mut slices: Vec<Slice> = Vec::new();
    for group in epoch.iter().flat_map(|epoch| &epoch.groups) {
        let at = slices.partition_point(|slice| slice.share > group.width);
        match slices.get_mut(at).filter(|slice| slice.share == group.width) {
            Some(slice) => slice.partitions += group.count,
            None => slices.insert(at, Slice { partitions: group.count, share: group.width }),
        }
    }
    slices
}
