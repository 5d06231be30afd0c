//! The one thing to do next: cure throttling, then change settings, then reserve, then get better data.

use ruscope_rules::reservation::Term;

use super::reserving::{self, Caution};
use super::{Action, Decision, is_worthwhile};
use crate::load::Side;
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::sizing;

/// Numbers are indexes into the decision's choices.
pub enum Next<'a> {
    /// The decision's change, which cures this throttled resource.
    Cure(usize),
    /// A throttled resource that the decision leaves as it is.
    Diagnose(usize),
    /// A cure is being tried, and only a new export can show that it works.
    Verify(usize),
    /// The decision's change, for what it saves.
    Save,
    /// Serverless has no price without the RU consumed.
    PriceServerless,
    /// A change that pays only once the reservations held have expired.
    AfterExpiry(&'a Decision),
    Reserve {
        rus: Rus,
        saving: Money,
    },
    /// A reservation would pay, but the data does not support it.
    Wait(Caution),
    /// Better data about this resource could show a saving.
    Export(usize),
    Keep,
}

impl<'a> Next<'a> {
    /// `later` is the decision for when the reservations held have expired.
    pub fn of(account: &PricedAccount, decision: &Decision, later: &'a Decision) -> Next<'a> {
        let choices = &decision.choices;
        if let Some(at) = choices.iter().position(|choice| choice.throttled) {
            let (now, then) =
                (&account.ledger().replays[choices[at].resource].trial, &choices[at].advised.trial);
            let gives_more =
                then.capacity() != now.capacity() || then.via.is_some() || now.schedule.is_some();
            let is_cured = choices[at].action == Action::Change && gives_more;
            return if is_cured { Next::Cure(at) } else { Next::Diagnose(at) };
        }
        if !decision.change.is_empty() {
            return Next::Save;
        }
        if let Some(at) =
            choices.iter().position(|choice| reserving::is_short_in_azure(account, decision, choice.resource))
        {
            return Next::Verify(at);
        }
        let Some(total) = account.monthly(&decision.ledger, Side::Least).total else {
            return Next::PriceServerless;
        };
        if !later.change.is_empty() {
            return Next::AfterExpiry(later);
        }
        let (rus, saving) = sizing::best_extra(account, &decision.ledger);
        let doubts =
            choices.iter().enumerate().filter_map(|(at, choice)| Some((choice.doubt.as_ref()?.saving, at)));
        let export = doubts.max().map(|(_, at)| Next::Export(at));
        if !is_worthwhile(&account.tariff, saving, total) {
            return export.unwrap_or(Next::Keep);
        }
        match reserving::caution(account, decision, &decision.ledger, Term::OneYear, (rus, saving)) {
            Some(caution) => export.unwrap_or(Next::Wait(caution)),
            None => Next::Reserve { rus, saving },
        }
    }
}
