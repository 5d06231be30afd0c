//! One account of an estate, with what has been worked out about it. An edit elsewhere keeps all of this.

use core::cell::{OnceCell, RefCell};

use ruscope_rules::reservation::Term;

use super::advised::Advised;
use super::totals::OwnTotal;
use crate::calculator::Calculator;
use crate::load::{AdviceOptions, Replay};
use crate::prelude::*;
use crate::pricing::{Ledger, Needs, PricedAccount};
use crate::scenario::Reservation;
use crate::sizing;

/// Enough for today, after the plan, and each of those with its doubts.
const KEPT_TERMS: usize = 4;

pub struct Member {
    /// The account as it is stored.
    pub alone: Rc<Calculator>,
    /// The shared reservations, where no other account can draw on them. They are then as good as its own.
    pub sole_use: Vec<Reservation>,
    /// The account holding those too.
    pub calculator: Rc<Calculator>,
    total: OnceCell<OwnTotal>,
    advised: RefCell<Option<Rc<Advised>>>,
    terms: RefCell<Vec<Months>>,
}

struct Months {
    of: Vec<Rc<Replay>>,
    term: Term,
    needs: Vec<Rc<Needs>>,
}

impl Member {
    pub fn new(alone: Rc<Calculator>, sole_use: Vec<Reservation>) -> Result<Member, Error> {
        let mut calculator = alone.clone();
        if !sole_use.is_empty() {
            let mut scenario = alone.scenario().clone();
            scenario.reservation.extend(&sole_use);
            calculator = Rc::new(alone.with(scenario)?);
        }
        Ok(Member {
            alone,
            sole_use,
            calculator,
            total: OnceCell::new(),
            advised: RefCell::default(),
            terms: RefCell::default(),
        })
    }

    pub fn account(&self) -> &PricedAccount {
        &self.calculator.account
    }

    pub fn total(&self) -> &OwnTotal {
        self.total.get_or_init(|| OwnTotal::of(self.account()))
    }

    pub fn advised(&self, options: AdviceOptions) -> Result<Rc<Advised>, Error> {
        let mut kept = self.advised.borrow_mut();
        match kept.as_ref().filter(|advised| advised.now().options == options) {
            Some(same) => Ok(same.clone()),
            None => Ok(kept.insert(Rc::new(Advised::of(self.calculator.clone(), options)?)).clone()),
        }
    }

    /// What each month of a term would draw, at a ledger's settings.
    pub fn months(&self, ledger: &Ledger, term: Term) -> Vec<Rc<Needs>> {
        let mut kept = self.terms.borrow_mut();
        let is_same = |months: &Months| {
            months.term == term && months.of.iter().zip(&ledger.replays).all(|(a, b)| Rc::ptr_eq(a, b))
        };
        let months = match kept.iter().position(is_same) {
            Some(at) => kept.remove(at),
            None => Months {
                of: ledger.replays.clone(),
                term,
                needs: sizing::needs_by_month(self.account(), ledger, term),
            },
        };
        kept.truncate(KEPT_TERMS - 1);
        kept.insert(0, months);
        kept[0].needs.clone()
    }
}
