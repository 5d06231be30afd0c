//! Whether the data supports buying a reservation.

use ruscope_rules::{bill, reservation::Term};

use super::Decision;
use super::candidates::is_throttled;
use crate::load::{Lack, Model, Side, Trial};
use crate::prelude::*;
use crate::pricing::{Ledger, Needs, PricedAccount};
use crate::scenario::Resource;
use crate::sizing::{self, Commitment, Offer};

/// Doubtful resources hold back a reservation only if more than this share of its saving rests on them.
const TOLERATED: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caution {
    pub resource: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// It is throttled in Azure, and no export has shown a cure.
    Throttled,
    Lacks(Lack),
}

/// Whether Azure has a setting at which the measured load is throttled.
pub fn is_short_in_azure(account: &PricedAccount, decision: &Decision, at: usize) -> bool {
    let model = &account.models[at];
    model.demand().clipped.contains(&true)
        && is_throttled(&model.replay(account.live_trial(at)), decision.options)
}

/// Why buying `rus` on top of what is held, for a `saving` at a ledger's settings, should wait.
pub fn caution(
    account: &PricedAccount,
    decision: &Decision,
    ledger: &Ledger,
    term: Term,
    (rus, saving): (Rus, Money),
) -> Option<Caution> {
    if ledger.is_serverless() {
        return None;
    }
    // Only the floor of containers that nobody has described would use it.
    let is_blank = |it: &Resource| it.mode == Mode::Autoscale && it.workload.is_none() && !it.exists();
    if account.scenario.resources.iter().all(is_blank) {
        return Some(Caution { resource: 0, cause: Cause::Lacks(Lack::Peaks) });
    }
    let (worst, first) = doubted(account, decision, ledger);
    let rests_on_doubt = first.filter(|_| is_much_less(saving_on(account, &worst, term, rus), saving));
    rests_on_doubt.or_else(|| displaced(account, ledger, (rus, saving)))
}

/// A ledger with each doubtful resource at the least that it may come to, and the doubt that weighs most.
pub fn doubted(account: &PricedAccount, decision: &Decision, ledger: &Ledger) -> (Ledger, Option<Caution>) {
    let (mut worst, mut first) = (ledger.clone(), None);
    for choice in &decision.choices {
        let (at, model) = (choice.resource, &account.models[choice.resource]);
        let idle = || {
            let lowest = model.constraints.lowest(Mode::Autoscale, account.resource(at).storage(), Rus(0));
            model.replay(Trial {
                traffic: 0.0,
                ..account.trial(at, Setting { mode: Mode::Autoscale, rus: lowest }, None)
            })
        };
        let (cause, replay) = match &choice.doubt {
            _ if is_short_in_azure(account, decision, at) => (Cause::Throttled, idle()),
            _ if model.bounds.may_hide_script => (Cause::Lacks(Lack::HourlySetting), idle()),
            _ if model.bounds.shift.as_ref().is_some_and(|shift| shift.is_falling)
                && account.scenario.traffic_growth_per_month >= 0.0 =>
            {
                (Cause::Lacks(Lack::SteadyLoad), idle())
            }
            Some(doubt)
                if !model.bounds.is_brief()
                    && can_be_exported(model, doubt.lacks)
                    && !has_only_levels(account, ledger, at) =>
            {
                (Cause::Lacks(doubt.lacks), doubt.best_case.clone())
            }
            _ if model.bounds.is_brief() => (Cause::Lacks(Lack::Week), idle()),
            _ => continue,
        };
        let weight = (cause == Cause::Throttled, account.monthly_of(at, &ledger.replays[at]));
        if first.is_none_or(|(heaviest, _)| weight > heaviest) {
            first = Some((weight, Caution { resource: at, cause }));
        }
        worst.replace(at, replay);
    }
    (worst, first.map(|(_, caution)| caution))
}

/// More load can make a reservation worth less, if the region that then draws it first gets a smaller discount.
fn displaced(account: &PricedAccount, ledger: &Ledger, (rus, saving): (Rus, Money)) -> Option<Caution> {
    let is_open = |&at: &usize| !ledger.replays[at].has_one_bill() && ledger.tariff.regions.len() > 1;
    let mut open = (0..account.models.len()).filter(is_open);
    let caution = open.find_map(|at| {
        Some(Caution { resource: at, cause: Cause::Lacks(*account.models[at].bounds.lacks.first()?) })
    })?;
    let [least, most] = Side::BOTH.map(|side| {
        let needs = Needs::of(ledger, side);
        bill::monthly(
            needs.total_worth(account.held.rus + rus) - needs.total_worth(account.held.rus),
            ledger.hours,
        )
    });
    is_much_less(saving - (least - most), saving).then_some(caution)
}

/// Azure reports the minimum of today's mode only, so no export settles that of the other.
fn can_be_exported(model: &Model, lack: Lack) -> bool {
    lack != Lack::Minimum || model.constraints.reported_minimum.is_none()
}

/// On autoscale the levels that Azure billed follow the load, so they support a reservation even without peaks.
fn has_only_levels(account: &PricedAccount, ledger: &Ledger, at: usize) -> bool {
    let replay = &ledger.replays[at];
    !account.models[at].demand().has_peaks() && replay.is_observed && replay.has_one_bill()
}

/// What to make of buying an amount.
pub enum Verdict {
    Serverless,
    ServerlessAdvised,
    Wait(Caution),
    /// No size pays.
    Nothing,
    Loses {
        rus: Rus,
        total: Money,
    },
    NotBest {
        rus: Rus,
        saving: Money,
        best: Rus,
    },
    Buy {
        rus: Rus,
        saving: Money,
    },
}

impl Verdict {
    /// `best` is the size that saves the most on top of what is held.
    pub fn of(
        account: &PricedAccount,
        ledger: &Ledger,
        deal: &Commitment,
        (best, saving): (Rus, Money),
        caution: Option<Caution>,
    ) -> Verdict {
        match (deal.rus, caution) {
            _ if account.ledger().is_serverless() && ledger.is_serverless() => Verdict::Serverless,
            _ if ledger.is_serverless() => Verdict::ServerlessAdvised,
            (rus, _) if deal.total_saving < Money::ZERO => Verdict::Loses { rus, total: deal.total_saving },
            (_, Some(caution)) => Verdict::Wait(caution),
            (Rus(0), _) if best == Rus(0) => Verdict::Nothing,
            (rus, _) if rus != best => Verdict::NotBest { rus, saving, best },
            (rus, _) => Verdict::Buy { rus, saving },
        }
    }
}

/// What a purchase sized on today's settings would save after the advised changes, if they take much of it away.
pub fn stranded(
    account: &PricedAccount,
    advised: &Ledger,
    term: Term,
    (rus, saving): (Rus, Money),
) -> Option<Money> {
    let after = saving_on(account, advised, term, rus);
    is_much_less(after, saving).then_some(after)
}

fn saving_on(account: &PricedAccount, ledger: &Ledger, term: Term, rus: Rus) -> Money {
    Offer::new(&ledger.tariff, &sizing::needs_by_month(account, ledger, term), term, account.held.rus, rus)
        .monthly_saving(rus)
}

pub fn is_much_less(saving: Money, than: Money) -> bool {
    than > Money::ZERO && saving < than - than.times(Factor::from_f64(TOLERATED))
}
