//! The settings worth trying for one resource, and the best of them.

use ruscope_rules::scale;

use super::search::Search;
use super::{saving, sure_saving};
use crate::load::{AdviceOptions, Lack, Replay, Side, Trial};
use crate::prelude::*;
use crate::pricing::{Ledger, PricedAccount};
use crate::scenario::MAX_RUS;

pub fn is_throttled(replay: &Replay, options: AdviceOptions) -> bool {
    replay.worst_hour_refused_share > options.refusal_budget + 1e-9
}

/// A mode's best setting for a resource that stands at `today`.
///
/// That is the cheapest with the margins, unless today's RU/s, or the most that needs no split, is less and serves
/// the actual load. Margins are no reason to pay more.
pub fn best_in_mode(search: Search, today: &Replay) -> Option<Rc<Replay>> {
    let (account, at) = (search.account, search.resource);
    let model = &account.models[at];
    if model.bounds.lacks.contains(&Lack::Budgets) {
        let is_same = today.trial.setting.mode == search.mode;
        return is_same.then(|| model.replay(Trial { dynamic: search.dynamic, ..today.trial.clone() }));
    }
    let safe = search.cheapest_safe();
    let lowest = search.lowest_advisable();
    let same = today.trial.capacity().round_up(search.mode.step()).max(lowest);
    let instant = model
        .constraints
        .live
        .map_or(same, |_| scale::instant_max(account.live_trial(at).partitions).min(MAX_RUS).max(lowest));
    let via = today.trial.via.filter(|&via| via > same);
    let plain = [same.min(instant), same.max(instant)].map(|rus| search.trial(rus, None));
    let serves =
        |trial: &Trial| !is_throttled(&model.replay(Trial { burst: false, ..trial.clone() }), search.options);
    let is_less = |trial: &Trial| safe.as_ref().is_none_or(|safe| trial.setting.rus < safe.setting.rus);
    let is_planned_serverless =
        today.trial.setting.mode == Mode::Serverless && model.constraints.live.is_none();
    let without_margins =
        plain.into_iter().filter(|_| !is_planned_serverless).find(|trial| is_less(trial) && serves(trial));

    let kept_route = via.map(|_| search.trial(same, via)).filter(serves);
    let even = is_throttled(today, search.options).then(|| evenly_split(search)).flatten();
    let all = [without_margins.or(safe), kept_route, even].into_iter().flatten();
    let all = all.filter(|trial| trial.setting.rus <= MAX_RUS).map(|trial| model.replay(trial));
    all.min_by_key(|replay| (account.ledger().monthly_if(Side::Most, at, replay), replay.trial.setting.rus))
}

/// The lowest setting with the margins once every partition has been split to one width, which a detour does.
pub fn evenly_split(search: Search) -> Option<Trial> {
    let (model, live) = (&search.account.models[search.resource], search.account.live_trial(search.resource));
    let epoch = model
        .placement
        .epochs(live.from, live.partitions)
        .pop()
        .filter(|_| model.constraints.live.is_some())?;
    if !search.may_split() && (!epoch.is_uneven() || model.bounds.is_unbounded || model.bounds.lacks_series())
    {
        return None;
    }
    let even_count =
        if epoch.is_uneven() { (1.0 / epoch.widths().0 + 0.5) as u32 } else { 2 * live.partitions };
    let mut via = scale::instant_max(even_count);
    while via <= MAX_RUS {
        let allowed =
            model.constraints.lowest(search.mode, search.account.resource(search.resource).storage(), via);
        // Until the splits are seen to have worked, it does not go below today's.
        let from = allowed.max(search.lowest_advisable()).max(live.capacity().round_up(search.mode.step()));
        let rus = search.lowest_holding(from, Some(via))?;
        if rus <= via {
            return Some(search.trial(rus, (rus < via).then_some(via)));
        }
        if !search.may_split() {
            return None;
        }
        via += via;
    }
    None
}

/// The better mode's best setting among those that are `allowed`, with the saving that the data supports.
pub fn best(
    account: &PricedAccount,
    ledger: &Ledger,
    at: usize,
    options: AdviceOptions,
    allowed: &dyn Fn(&Trial) -> bool,
) -> Option<(Money, Rc<Replay>)> {
    let today = &ledger.replays[at];
    let cost = ledger.net_monthly_if(at, today)?;
    let candidate = |mode| {
        let search = Search { account, resource: at, mode, dynamic: today.trial.dynamic, options };
        let replay = best_in_mode(search, today).filter(|replay| allowed(&replay.trial))?;
        let sure = Side::BOTH.map(|side| cost[side as usize] - saving::unsure(ledger, today, &replay, side));
        Some((sure_saving(sure, ledger.net_monthly_if(at, &replay)?), replay))
    };
    // On a tie the last wins, which is the mode that it has.
    let modes = if today.trial.setting.mode == Mode::Manual {
        [Mode::Autoscale, Mode::Manual]
    } else {
        [Mode::Manual, Mode::Autoscale]
    };
    modes.into_iter().filter_map(candidate).max_by_key(|(saving, _)| *saving)
}

/// The cheapest that better data could turn out to allow, with what it would then save.
pub fn best_case(
    account: &PricedAccount,
    ledger: &Ledger,
    at: usize,
    options: AdviceOptions,
) -> Option<(Money, Rc<Replay>)> {
    let (model, today) = (&account.models[at], &ledger.replays[at]);
    let cost = ledger.net_monthly_if(at, today)?;
    let candidate = |mode| {
        let search = Search { account, resource: at, mode, dynamic: today.trial.dynamic, options };
        let lowest = model.constraints.lowest(mode, account.resource(at).storage(), Rus(0));
        let billed = || {
            today
                .levels(Side::Least)
                .by_region
                .iter()
                .flatten()
                .copied()
                .max()
                .filter(|_| today.trial.setting.mode == Mode::Autoscale)
        };
        let rus = match model.demand().streams.is_empty() {
            true => Rus(billed().unwrap_or(0).into()).round_up(mode.step()).max(lowest),
            false => search
                .lowest_holding(lowest, None)?
                .min(today.trial.capacity().round_up(mode.step()).max(lowest)),
        };
        let replay = model.replay(search.trial(rus, None));
        let [least, most] = super::savings(cost, ledger.net_monthly_if(at, &replay)?);
        // What raising a manual setting by hand costs is no saving that better data could show.
        Some((
            if today.trial.setting.mode == Mode::Manual { most - (cost[1] - cost[0]) } else { most }
                .max(least),
            replay,
        ))
    };
    [Mode::Autoscale, Mode::Manual].into_iter().filter_map(candidate).max_by_key(|(saving, _)| *saving)
}
