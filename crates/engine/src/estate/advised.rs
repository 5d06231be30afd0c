//! One account's decision, as changes that can be made or left out.

use alloc::borrow::Cow;
use core::cell::OnceCell;

use super::Safety;
use super::floor::Floor;
use crate::advice::Comparison;
use crate::calculator::{Calculator, Decided};
use crate::change::Change;
use crate::choosing::{self, Decision, WorstCase};
use crate::load::AdviceOptions;
use crate::prelude::*;
use crate::pricing::{Ledger, PricedAccount};

pub struct Advised {
    calculator: Rc<Calculator>,
    decided: Rc<Decided>,
    pub comparison: Comparison,
    /// In the order of the decision's choices, as the comparison's rows are.
    pub safety: Vec<Safety>,
    /// The switch first.
    pub moves: Vec<Move>,
    floor: OnceCell<Floor>,
}

/// Something for each resource, and for the account's dynamic scaling.
#[derive(Clone, PartialEq)]
pub struct Parts<T> {
    pub resources: Vec<T>,
    pub switch: T,
}

/// Which changes are made.
pub type Picks = Parts<bool>;

/// Changes that are made together or not at all.
pub struct Move {
    /// Indexes into the decision's choices. None for the switch alone.
    pub choices: core::ops::Range<usize>,
    pub has_switch: bool,
    /// Whether it was chosen for dynamic scaling, which another move turns on.
    pub needs_switch: bool,
    /// Whether it is made to stop throttling, whatever it costs.
    pub is_cure: bool,
}

impl<T: Clone> Parts<T> {
    pub fn all(account: &PricedAccount, value: T) -> Parts<T> {
        Parts { resources: vec![value.clone(); account.models.len()], switch: value }
    }
}

impl Parts<Money> {
    pub fn sum(&self) -> Money {
        self.switch + self.resources.iter().copied().sum()
    }
}

impl Advised {
    pub fn of(calculator: Rc<Calculator>, options: AdviceOptions) -> Result<Advised, Error> {
        let (decided, comparison) = (calculator.decided(options)?, calculator.compare(options)?);
        let account = &calculator.account;
        let safety = decided
            .now
            .choices
            .iter()
            .map(|choice| Safety::of(account, choice.resource, &choice.advised, options))
            .collect();
        let moves = moves(account, &decided.now);
        Ok(Advised { calculator, decided, comparison, safety, moves, floor: OnceCell::new() })
    }

    pub fn account(&self) -> &PricedAccount {
        &self.calculator.account
    }

    pub fn now(&self) -> &Decision {
        &self.decided.now
    }

    /// For when its own reservations have expired, which a new term outlasts.
    pub fn later(&self) -> &Decision {
        self.decided.later(self.account())
    }

    pub fn floor(&self) -> &Floor {
        self.floor.get_or_init(|| Floor::of(self.account(), self.now(), self.later()))
    }

    pub fn is_picked(&self, one: &Move, picks: &Picks) -> bool {
        is_picked(self.now(), one, picks)
    }

    pub fn pick(&self, one: &Move, picks: &mut Picks, is_on: bool) {
        self.now().choices[one.choices.clone()]
            .iter()
            .for_each(|choice| picks.resources[choice.resource] = is_on);
        if one.has_switch {
            picks.switch = is_on;
        }
    }

    /// Leaves out whatever hangs on something that is left out.
    pub fn settle(&self, picks: &mut Picks) {
        for one in &self.moves {
            let is_on = self.is_picked(one, picks);
            self.pick(one, picks, is_on);
        }
    }

    /// Where a move's saving is kept: with its first resource, or else the switch.
    pub fn lead<'a, T>(&self, one: &Move, parts: &'a mut Parts<T>) -> &'a mut T {
        match self.now().choices[one.choices.clone()].first() {
            Some(choice) => &mut parts.resources[choice.resource],
            None => &mut parts.switch,
        }
    }

    pub fn saving_of(&self, one: &Move, savings: &Parts<Money>) -> Money {
        let rows = self.now().choices[one.choices.clone()].iter().map(|it| savings.resources[it.resource]);
        rows.chain(one.has_switch.then_some(savings.switch)).sum()
    }

    /// The account with the picked changes of a decision made.
    pub fn ledger<'a>(&'a self, decision: &'a Decision, picks: &Picks) -> Cow<'a, Ledger> {
        let moves = moves(self.account(), decision);
        if moves.iter().all(|one| is_picked(decision, one, picks)) {
            return Cow::Borrowed(&decision.ledger);
        }
        let mut ledger = Cow::Borrowed(self.account().ledger());
        moves
            .iter()
            .filter(|one| is_picked(decision, one, picks))
            .for_each(|one| self.make(decision, one, ledger.to_mut()));
        ledger
    }

    /// Makes a move in a ledger.
    pub fn make(&self, decision: &Decision, one: &Move, ledger: &mut Ledger) {
        if one.choices.is_empty() {
            *ledger = choosing::with_scaling(self.account(), ledger, true);
        }
        decision.choices[one.choices.clone()]
            .iter()
            .for_each(|choice| ledger.replace(choice.resource, choice.advised.clone()));
    }

    /// What each picked change takes off the account's own bill, counted in turn so that they add up.
    pub fn savings(&self, picks: &Picks) -> Parts<Money> {
        let (account, decision) = (self.account(), self.now());
        let mut savings = Parts::all(account, Money::ZERO);
        if decision.saving.is_none() {
            return savings;
        }
        if self.moves.iter().all(|one| self.is_picked(one, picks)) {
            decision.changes().iter().for_each(|choice| savings.resources[choice.resource] = choice.saving);
            return Parts { switch: decision.dynamic_scaling_saving, ..savings };
        }
        let worst = WorstCase::of(account, account.held.rus, account.ledger(), &decision.ledger);
        let cost = |ledger: &Ledger| worst.monthly(ledger).unwrap_or_default();
        let mut ledger = account.ledger().clone();
        let mut before = cost(&ledger);
        for one in self.moves.iter().filter(|one| self.is_picked(one, picks)) {
            self.make(decision, one, &mut ledger);
            let after = cost(&ledger);
            *self.lead(one, &mut savings) = core::mem::replace(&mut before, after) - after;
        }
        savings
    }

    pub fn change(&self, picks: &Picks) -> Change {
        let Change { settings, dynamic_scaling } = &self.now().change;
        Change {
            settings: settings.iter().copied().filter(|setting| picks.resources[setting.resource]).collect(),
            dynamic_scaling: dynamic_scaling.filter(|_| picks.switch),
        }
    }
}

fn is_picked(decision: &Decision, one: &Move, picks: &Picks) -> bool {
    let mut choices = decision.choices[one.choices.clone()].iter();
    choices.all(|choice| picks.resources[choice.resource])
        && (picks.switch || !(one.has_switch || one.needs_switch))
}

fn moves(account: &PricedAccount, decision: &Decision) -> Vec<Move> {
    let (changes, has_switch) = (decision.changes(), decision.change.dynamic_scaling.is_some());
    if account.ledger().is_serverless() != decision.ledger.is_serverless() {
        let is_cure = account.ledger().is_serverless() && changes.iter().any(|choice| choice.throttled);
        return vec![Move { choices: 0..changes.len(), has_switch, needs_switch: false, is_cure }];
    }
    let switch =
        has_switch.then_some(Move { choices: 0..0, has_switch, needs_switch: false, is_cure: false });
    let rows = changes.iter().enumerate().map(|(at, choice)| Move {
        choices: at..at + 1,
        has_switch: false,
        needs_switch: has_switch && choice.advised.trial.setting.mode == Mode::Autoscale,
        is_cure: choice.throttled,
    });
    switch.into_iter().chain(rows).collect()
}
