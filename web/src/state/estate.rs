//! All of a document's accounts priced together, which is done only when something asks for it.

use std::cell::RefCell;
use std::rc::Rc;

use ruscope::estate::{
    EstatePlan, EstateReport, EstateReservationOptions, EstateSizing, EstateTotals, PlanOptions, RowKey,
};
use ruscope::{Error, Estate, EstateCalculator, Scenario, Time};

use super::priced::{Answer, Last};
use crate::document::{Document, Options, Others};

/// Keeps the last estate that was priced, so that an edit costs only the account that it is in.
pub struct EstatePricer {
    today: Time,
    last: RefCell<Option<Rc<PricedEstate>>>,
}

pub struct PricedEstate {
    pub calculator: EstateCalculator,
    pub totals: EstateTotals,
    source: (Rc<Scenario>, Rc<Others>),
    plan: Last<PlanOptions, EstatePlan>,
    sizing: Last<EstateReservationOptions, EstateSizing>,
    report: Last<EstateReservationOptions, EstateReport>,
}

impl EstatePricer {
    pub fn new(today: Time) -> EstatePricer {
        EstatePricer { today, last: RefCell::new(None) }
    }

    pub fn price(&self, document: &Document) -> Answer<PricedEstate> {
        let source = (document.scenario.clone(), document.others.clone());
        let is_same = |it: &Rc<PricedEstate>| {
            Rc::ptr_eq(&it.source.0, &source.0) && Rc::ptr_eq(&it.source.1, &source.1)
        };
        if let Some(same) = self.last.borrow().clone().filter(is_same) {
            return Ok(same);
        }
        let calculator = self.calculator(document.estate())?;
        let (totals, (plan, sizing, report)) = (calculator.totals(), Default::default());
        let priced = Rc::new(PricedEstate { calculator, totals, source, plan, sizing, report });
        self.last.replace(Some(priced.clone()));
        Ok(priced)
    }

    pub fn calculator(&self, mut estate: Estate) -> Result<EstateCalculator, Error> {
        estate.accounts.iter_mut().for_each(|account| account.as_of = Some(self.today));
        match &*self.last.borrow() {
            Some(last) => last.calculator.with(estate),
            None => EstateCalculator::new(estate),
        }
    }
}

impl PricedEstate {
    pub fn plan_options(&self, options: &Options) -> PlanOptions {
        let key = |&(account, resource): &(usize, Option<usize>)| {
            let count = self.calculator.estate().accounts.get(account)?.resources.len();
            let account = self.calculator.names()[account].clone();
            resource.is_none_or(|at| at < count).then_some(RowKey { account, resource })
        };
        let leave_out = options.left_out.iter().filter_map(key).collect();
        PlanOptions { leave_out, target: options.saving_target, ..options.advice.into() }
    }

    pub fn plan(&self, options: &Options) -> Answer<EstatePlan> {
        let asked = self.plan_options(options);
        self.plan.ask(asked.clone(), || self.calculator.compare(&asked))
    }

    pub fn sizing(&self, options: &Options) -> Answer<EstateSizing> {
        let asked = self.reservation_options(options);
        self.sizing.ask(asked.clone(), || self.calculator.size_reservation(&asked))
    }

    pub fn report(&self, options: &Options) -> Answer<EstateReport> {
        let asked = self.reservation_options(options);
        self.report.ask(asked.clone(), || self.calculator.report(&asked))
    }

    fn reservation_options(&self, options: &Options) -> EstateReservationOptions {
        let (years, advice) = (options.years, self.plan_options(options));
        EstateReservationOptions { years, advice, ..Default::default() }
    }
}
