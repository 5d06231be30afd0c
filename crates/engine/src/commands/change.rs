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
    let mut steps = Vec::from_iter(converts.then(|| Step::manual(words::leave_serverless())));
    steps.extend(change.dynamic_scaling.map_or(Vec::new(), |on| whole.dynamic_scaling(on)));
    let mut settings = change.settings.clone();
    if account.scenario.account.throughput_limit.is_some() {
        // What is lowered makes room for what is raised.
        settings.sort_by_key(|to| {
            to.via_rus.unwrap_or(to.rus) > account.resource(to.resource).live_setting().rus
        });
    }
    let mut live = account.ledger_of(
        (0..account.models.len()).map(|at| account.models[at].replay(account.live_trial(at))).collect(),
    );
    for SettingChange { resource: at, mode, rus, via_rus } in settings {
        validate::setting(mode, Some(rus))?;
        via_rus
            .map_or(Ok(()), |via| validate::setting(mode, Some(via)).map_err(|error| error.at("viaRus")))?;
        let to =
            Trial { setting: Setting { mode, rus }, ..account.trial(at, Setting { mode, rus }, via_rus) };
        let obstacle = choosing::obstacle(account, &live, at, &to);
        steps.extend(obstacle.map(|obstacle| Step::manual(advice::obstacle(obstacle).by(Rule::Caps))));
        let (now, then) = (&live.replays[at], account.models[at].replay(to.clone()));
        if is_throttled(&then, AdviceOptions::default()) && then.refused_share > now.refused_share {
            steps.push(Step::manual(words::will_throttle(account.name(at), rus, then.refused_share)));
        }
        steps.extend(one(account, at, &to));
        if account.scenario.account.throughput_limit.is_some() {
            live.replace(at, account.models[at].replay(to));
        }
    }
    Ok(steps)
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
        steps.insert(0, Step::manual(words::will_be_refused(mode, lowest)));
    } else if is_uneven && via.is_none() {
        steps.insert(0, Step::manual(words::splits_unevenly(even)));
    }
    steps
}

/// The steps from a resource's live setting to `to`, and whether they can be undone.
pub fn route(account: &PricedAccount, at: usize, to: &Trial) -> Vec<Step> {
    let (resource, live, target) = (account.resource(at), account.live_trial(at), Target::of(account, at));
    if to.sets_the_same(&live) {
        return Vec::new();
    }
    let (Setting { mode, rus }, before) = (to.setting, live.capacity());
    let lowest = |mode, after| account.models[at].constraints.lowest(mode, resource.storage(), after);
    // A serverless account converts to manual.
    let live_mode = if live.setting.mode == Mode::Serverless { Mode::Manual } else { live.setting.mode };
    let lowered = choosing::lowered_first(account, at, to);
    let start = (mode != live_mode)
        .then(|| minimum::after_switch(lowered.unwrap_or(before), mode, lowest(mode, before)));
    let splits = to.partitions > live.partitions;

    let mut steps = Vec::new();
    if live.schedule.is_some() {
        steps.push(Step::manual(advice::risk(&Risk::EndsSchedule).by(Rule::Judgement)));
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
    let highest = rus.max(before).max(to.via.unwrap_or_default()).max(start.unwrap_or_default());
    let [max, manual] = [Mode::Autoscale, Mode::Manual].map(|mode| lowest(mode, highest));
    let undoing =
        if !splits && [max, manual] == [Mode::Autoscale, Mode::Manual].map(|mode| lowest(mode, before)) {
            words::reversible()
        } else {
            let idle = account.tariff.flat_month(Mode::Autoscale, autoscale::floor(max));
            words::lasting(splits, (max, idle), (manual, account.tariff.flat_month(Mode::Manual, manual)))
        };
    steps.push(target.verify(to.setting));
    steps.extend((live.setting.mode != Mode::Serverless).then(|| Step::manual(undoing)));
    steps
}
