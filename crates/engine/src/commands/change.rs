//! The steps from what is in Azure to a change, in an order that Azure accepts.

use ruscope_rules::{autoscale, minimum, partition, scale};

use super::{Step, Target, words};
use crate::change::{Change, SettingChange};
use crate::choosing::candidates::is_throttled;
use crate::choosing::{self, Risk, risks};
use crate::load::{AdviceOptions, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::validate;
use crate::words::advice;

pub fn carry_out(account: &PricedAccount, change: &Change) -> Result<Vec<Step>, Error> {
    change.settings.iter().try_for_each(|setting| account.check_resource(setting.resource))?;
    let whole = Target::of(account, 0);
    let is_live_serverless = account.resource(0).live_setting().mode == Mode::Serverless;
    if change.settings.iter().any(|setting| setting.mode == Mode::Serverless) {
        return Ok(if is_live_serverless { Vec::new() } else { whole.serverless_account() });
    }
    let converts = is_live_serverless && account.resource(0).exists() && !change.settings.is_empty();
    let mut steps = Vec::from_iter(converts.then(|| Step::first(words::leave_serverless())));
    steps.extend(change.dynamic_scaling.map_or(Vec::new(), |on| whole.dynamic_scaling(on)));
    let mut live = account.ledger_of(
        (0..account.models.len()).map(|at| account.models[at].replay(account.live_trial(at))).collect(),
    );
    for SettingChange { resource: at, mode, rus, via_rus } in in_order(account, change) {
        validate::setting(mode, Some(rus))?;
        via_rus
            .map_or(Ok(()), |via| validate::setting(mode, Some(via)).map_err(|error| error.at("viaRus")))?;
        let to =
            Trial { setting: Setting { mode, rus }, ..account.trial(at, Setting { mode, rus }, via_rus) };
        let obstacle = choosing::obstacle(account, &live, at, &to);
        steps.extend(obstacle.map(|obstacle| Step::first(advice::obstacle(obstacle).by(Rule::Caps))));
        let (now, then) = (&live.replays[at], account.models[at].replay(to.clone()));
        if is_throttled(&then, AdviceOptions::default()) && then.refused_share > now.refused_share {
            steps.push(Step::first(words::will_throttle(account.name(at), rus, then.refused_share)));
        }
        steps.extend(one(account, at, &to));
        if account.scenario.account.throughput_limit.is_some() {
            live.replace(at, account.models[at].replay(to));
        }
    }
    Ok(steps)
}

/// The steps back to what is in Azure today, once a change has been made.
pub fn roll_back(account: &PricedAccount, change: &Change) -> Vec<Step> {
    let was_serverless = account.resource(0).live_setting().mode == Mode::Serverless;
    if change.settings.iter().any(|to| (to.mode == Mode::Serverless) != was_serverless) {
        return vec![Step::manual(words::no_rollback(was_serverless))];
    }
    let mut steps = Vec::new();
    // What was raised is lowered first, to make room under an account's limit.
    for to in in_order(account, change).into_iter().rev() {
        let at = to.resource;
        let (live, target) = (account.live_trial(at), Target::of(account, at));
        let trial = account.trial(at, to.setting(), to.via_rus);
        if trial.sets_the_same(&live) || risks::only_when_new(account, at, &trial).is_some() {
            continue;
        }
        let mode = live.setting.mode;
        let lowest = lowest(account, at, mode, highest(account, at, &trial));
        let back = Setting { mode, rus: live.setting.rus.max(lowest) };
        steps.extend(
            (back != live.setting).then(|| Step::manual(words::rolls_back_partly(account.name(at), lowest))),
        );
        steps.extend(
            (mode != to.mode).then(|| target.migrate(mode, minimum::after_switch(to.rus, mode, lowest))),
        );
        steps.extend([target.set(back, false), target.verify(back)]);
        steps.extend(live.schedule.map(|_| Step::manual(words::restart_schedule(account.name(at)))));
    }
    steps.extend(change.dynamic_scaling.map_or(Vec::new(), |on| Target::of(account, 0).dynamic_scaling(!on)));
    steps
}

fn in_order(account: &PricedAccount, change: &Change) -> Vec<SettingChange> {
    let mut settings = change.settings.clone();
    if account.scenario.account.throughput_limit.is_some() {
        // What is lowered makes room for what is raised.
        settings.sort_by_key(|to| {
            to.via_rus.unwrap_or(to.rus) > account.resource(to.resource).live_setting().rus
        });
    }
    settings
}

/// The commands that take a resource to a setting, with the partitions that it was priced on.
fn one(account: &PricedAccount, at: usize, to: &Trial) -> Vec<Step> {
    let (model, live, target) = (&account.models[at], account.live_trial(at), Target::of(account, at));
    let Setting { mode, rus } = to.setting;
    let why_new = risks::only_when_new(account, at, to);
    if why_new.is_some() || live.setting.mode == Mode::Serverless && !account.resource(at).exists() {
        let mut create = target.create(to.setting);
        create.reason.text = create.reason.text.then(why_new.as_ref().map(advice::risk));
        return vec![create, target.verify(to.setting)];
    }
    let even = scale::even_split(live.partitions, rus);
    let is_uneven = to.via.is_none() && partition::for_throughput(rus) < partition::for_throughput(even);
    // With no known count the setting was priced on equal partitions, and only an even split gives those.
    let priced_evenly = model.placement.is_uniform() && model.constraints.known.is_none();
    let via = to.via.or((is_uneven && priced_evenly).then_some(even));
    let partitions = live.partitions.max(partition::for_throughput(via.unwrap_or(rus)));
    let mut steps = route(account, at, &Trial { via, partitions, ..to.clone() });
    let lowest = model.constraints.lowest(mode, account.resource(at).storage(), live.setting.rus);
    if rus < lowest && !steps.is_empty() {
        steps.insert(0, Step::first(words::will_be_refused(mode, lowest)));
    } else if is_uneven && via.is_none() {
        steps.insert(0, Step::first(words::splits_unevenly(even)));
    }
    steps
}

/// The steps from a resource's live setting to `to`, and whether they can be undone.
pub fn route(account: &PricedAccount, at: usize, to: &Trial) -> Vec<Step> {
    let (resource, live, target) = (account.resource(at), account.live_trial(at), Target::of(account, at));
    if to.sets_the_same(&live) {
        return Vec::new();
    }
    let Setting { mode, rus } = to.setting;
    let (lowered, start) = (choosing::lowered_first(account, at, to), start(account, at, to));
    let splits = to.partitions > live.partitions;

    let mut steps = Vec::new();
    if live.schedule.is_some() {
        steps.push(Step::first(advice::risk(&Risk::EndsSchedule).by(Rule::Judgement)));
    }
    if resource.existing.as_ref().is_some_and(|existing| !existing.partition_rus.is_empty()) {
        steps.extend(target.spread_evenly());
    }
    steps.extend(lowered.map(|rus| target.set(Setting { mode: Mode::Manual, rus }, false)));
    steps.extend(start.map(|start| target.migrate(mode, start)));
    steps.extend(to.via.map(|via| target.set(Setting { mode, rus: via }, true)));
    if start != Some(rus) || to.via.is_some() || live.schedule.is_some() {
        steps.push(target.set(to.setting, splits && to.via.is_none()));
    }
    let undoing = if is_reversible(account, at, to) {
        words::reversible()
    } else {
        let [max, manual] = floors(account, at, highest(account, at, to));
        let idle = account.tariff.flat_month(Mode::Autoscale, autoscale::floor(max));
        words::lasting(splits, (max, idle), (manual, account.tariff.flat_month(Mode::Manual, manual)))
    };
    steps.push(target.verify(to.setting));
    steps.extend((live.setting.mode != Mode::Serverless).then(|| Step::manual(undoing)));
    steps
}

/// Whether going to `to` leaves the partitions and the minimums as they are.
pub fn is_reversible(account: &PricedAccount, at: usize, to: &Trial) -> bool {
    let live = account.live_trial(at);
    to.partitions <= live.partitions
        && floors(account, at, highest(account, at, to)) == floors(account, at, live.capacity())
}

/// Where Azure starts the new mode, if the mode changes.
fn start(account: &PricedAccount, at: usize, to: &Trial) -> Option<Rus> {
    let (live, mode) = (account.live_trial(at), to.setting.mode);
    // A serverless account converts to manual.
    let live_mode = if live.setting.mode == Mode::Serverless { Mode::Manual } else { live.setting.mode };
    let from = choosing::lowered_first(account, at, to).unwrap_or(live.capacity());
    (mode != live_mode).then(|| minimum::after_switch(from, mode, lowest(account, at, mode, live.capacity())))
}

/// The highest value that is set on the way to `to`.
fn highest(account: &PricedAccount, at: usize, to: &Trial) -> Rus {
    let on_the_way = to.via.max(start(account, at, to)).unwrap_or_default();
    on_the_way.max(to.setting.rus).max(account.live_trial(at).capacity())
}

/// The lowest max and the lowest manual setting, once `after` has been set.
fn floors(account: &PricedAccount, at: usize, after: Rus) -> [Rus; 2] {
    [Mode::Autoscale, Mode::Manual].map(|mode| lowest(account, at, mode, after))
}

fn lowest(account: &PricedAccount, at: usize, mode: Mode, after: Rus) -> Rus {
    account.models[at].constraints.lowest(mode, account.resource(at).storage(), after)
}
