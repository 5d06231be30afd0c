//! Makes every provisioned change that pays, until none is left.

use ruscope_rules::setting::DEFAULT_QUOTA;
use ruscope_rules::{bill, minimum};

use super::candidates::{self, is_throttled};
use super::saving::WorstCase;
use super::{is_worthwhile, sure_saving};
use crate::load::{AdviceOptions, Side, Trial};
use crate::prelude::*;
use crate::pricing::{Ledger, PricedAccount};

/// One change can make another pay, but each lowers the bill, so a few rounds find them all.
const ROUNDS: usize = 8;

/// A month's throughput on each side, after a reservation.
fn outlay(ledger: &Ledger, held: Rus) -> [Money; 2] {
    ledger.on_both_sides(|side| {
        bill::monthly(ledger.pay_as_you_go(side, held).unwrap_or_default(), ledger.hours)
    })
}

/// A ledger's settings under the other kind of scaling.
pub fn with_scaling(account: &PricedAccount, ledger: &Ledger, dynamic: bool) -> Ledger {
    let replays = ledger.replays.iter().zip(&account.models);
    account.ledger_of(
        replays.map(|(replay, model)| model.replay(Trial { dynamic, ..replay.trial.clone() })).collect(),
    )
}

/// The best settings from `start`, with dynamic scaling turned on if that pays.
pub fn provisioned(account: &PricedAccount, start: Ledger, held: Rus, options: AdviceOptions) -> Ledger {
    let settled = settings(account, start, held, options);
    if settled.replays[0].trial.dynamic {
        return settled;
    }
    let dynamic = settings(account, with_scaling(account, &settled, true), held, options);
    let saving = WorstCase::of(account, held, &settled, &dynamic).saving(&dynamic).unwrap_or_default();
    if is_worthwhile(&account.tariff, saving, outlay(&settled, held)[0]) { dynamic } else { settled }
}

fn settings(account: &PricedAccount, mut ledger: Ledger, held: Rus, options: AdviceOptions) -> Ledger {
    let limit = account.scenario.account.throughput_limit;
    let are_linked = held > Rus(0) || account.tariff.free.rus > Rus(0) || limit.is_some();
    let best = |ledger: &Ledger, at: usize| {
        let is_forced = is_throttled(&ledger.replays[at], options);
        let allowed = |to: &Trial| {
            obstacle(account, ledger, at, to).is_none() && (is_forced || !needs_a_week(account, at, to))
        };
        candidates::best(account, ledger, at, options, &allowed)
            .filter(|(_, best)| !best.trial.sets_the_same(&ledger.replays[at].trial))
    };
    let mut open: Vec<usize> = (0..account.models.len()).collect();
    for _ in 0..ROUNDS {
        let mut queue: Vec<_> = open.iter().filter_map(|&at| Some((at, best(&ledger, at)?))).collect();
        queue.sort_by_key(|(_, (saving, _))| -*saving);
        let (mut changed, mut before) = (Vec::new(), outlay(&ledger, held));
        for (at, (gain, replay)) in queue {
            let today = ledger.replays[at].clone();
            let on = ledger.monthly_if(Side::Least, at, &today).unwrap_or_default();
            let pays = |saving| is_throttled(&today, options) || is_worthwhile(&account.tariff, saving, on);
            if !pays(gain) || obstacle(account, &ledger, at, &replay.trial).is_some() {
                continue;
            }
            ledger.replace(at, replay);
            let after = outlay(&ledger, held);
            if pays(sure_saving(before, after)) {
                changed.push(at);
                before = after;
            } else {
                ledger.replace(at, today);
            }
        }
        match changed {
            _ if changed.is_empty() => break,
            changed if !are_linked => open = changed,
            _ => {}
        }
    }
    ledger
}

/// Whether the data covers too few days to show that a setting would do and pay.
pub fn needs_a_week(account: &PricedAccount, at: usize, to: &Trial) -> bool {
    let resource = account.resource(at);
    let is_lower =
        to.setting.rus < account.live_trial(at).capacity().min(account.ledger().replays[at].trial.capacity());
    account.models[at].bounds.is_brief() && (is_lower || resource.is_measured())
}

/// Why Azure would refuse a setting that is valid in itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// The account's settings would add up to `total`.
    AccountLimit { limit: Rus, total: Rus },
    /// More needs a support ticket.
    Quota,
}

/// The manual RU/s to set before a switch to a lower max, which Azure would otherwise start above the account's limit.
pub fn lowered_first(account: &PricedAccount, at: usize, to: &Trial) -> Option<Rus> {
    let live = account.models[at].constraints.live.filter(|live| live.mode == Mode::Manual)?;
    let is_lower_max = to.setting.mode == Mode::Autoscale && to.setting.rus < live.rus;
    account.scenario.account.throughput_limit.and(is_lower_max.then_some(to.setting.rus))
}

pub fn obstacle(account: &PricedAccount, ledger: &Ledger, at: usize, to: &Trial) -> Option<Obstacle> {
    let constraints = &account.models[at].constraints;
    let start = constraints.live.filter(|live| live.mode != to.setting.mode).map(|live| {
        minimum::after_switch(
            lowered_first(account, at, to).unwrap_or(live.rus),
            to.setting.mode,
            constraints.lowest(to.setting.mode, account.resource(at).storage(), live.rus),
        )
    });
    let highest = to.setting.rus.max(to.via.unwrap_or_default()).max(start.unwrap_or_default());
    let today = ledger.replays[at].trial.setting.rus;
    if highest > DEFAULT_QUOTA && constraints.highest.max(today) <= DEFAULT_QUOTA {
        return Some(Obstacle::Quota);
    }
    let limit = account.scenario.account.throughput_limit?;
    let total = counted(
        account,
        ledger.replays.iter().map(|replay| replay.trial.setting.rus).sum::<Rus>() + highest - today,
    );
    (highest > today && total > limit).then_some(Obstacle::AccountLimit { limit, total })
}

/// What settings that add up to `rus` count towards the account's limit.
pub fn counted(account: &PricedAccount, rus: Rus) -> Rus {
    Rus(rus.0 * account.tariff.regions.len() as u64)
}
