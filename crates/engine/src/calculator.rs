//! The public face: a checked scenario, ready for any number of questions.

use core::cell::{OnceCell, RefCell};

use crate::advice::{
    self, Advice, AdviceOptions, BulkLoad, BulkLoadOptions, Change, ChangeOptions, Comparison, Diagnosis,
    ModeComparison, Plan, Step, Window,
};
use crate::billing::{self, Curve, PastBill, Rate, Report, Totals};
use crate::choosing::Decision;
use crate::commands;
use crate::forecast::{self, Forecast, ForecastOptions};
use crate::limits::{self, Limits};
use crate::prelude::*;
use crate::pricing::{self, PricedAccount};
use crate::reserve::{self, ReservationCurves, ReservationOptions, Sizing};
use crate::scenario::{Meter, Resource};

pub struct Calculator {
    pub(crate) account: PricedAccount,
    /// For the options last asked about, so that every answer shows one decision.
    decided: RefCell<Option<Rc<Decided>>>,
}

pub(crate) struct Decided {
    pub now: Decision,
    /// For when the reservations held have expired, if any is held.
    later: OnceCell<Decision>,
    comparison: OnceCell<Comparison>,
}

impl Decided {
    pub fn later(&self, account: &PricedAccount) -> &Decision {
        match account.held.rus {
            Rus(0) => &self.now,
            _ => self.later.get_or_init(|| Decision::of(account, Rus(0), self.now.options)),
        }
    }
}

impl Calculator {
    pub fn new(scenario: Scenario) -> Result<Calculator, Error> {
        PricedAccount::new(scenario, None).map(Calculator::of)
    }

    /// A calculator for an edited scenario, which keeps the summaries and replays that the edit left valid.
    pub fn with(&self, scenario: Scenario) -> Result<Calculator, Error> {
        PricedAccount::new(scenario, Some(&self.account)).map(Calculator::of)
    }

    /// A calculator for the scenario with a change made.
    pub fn changed(&self, change: &Change) -> Result<Calculator, Error> {
        change.settings.iter().try_for_each(|setting| self.account.check_resource(setting.resource))?;
        let mut scenario = self.scenario().clone();
        change.apply(&mut scenario);
        self.with(scenario)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.account.scenario
    }

    /// What sentences call a resource.
    pub fn name(&self, resource: usize) -> Option<Phrase> {
        self.account.check_resource(resource).ok().map(|()| self.account.name(resource))
    }

    /// The price in force in the account's region at index `region`.
    pub fn rate(&self, region: usize, meter: Meter) -> Option<Rate> {
        self.account.tariff.regions.get(region).map(|region| region.rate(meter))
    }

    /// The month from now on, hour by hour.
    pub fn evaluate(&self) -> Report {
        billing::evaluate(&self.account)
    }

    pub fn totals(&self) -> Totals {
        billing::totals(&self.account)
    }

    /// The hours of the data at what was in force. `None` if no resource has been in Azure.
    pub fn as_it_was(&self) -> Result<Option<PastBill>, Error> {
        pricing::as_it_was(&self.account)
    }

    pub fn explain_hour(&self, resource: usize, hour: usize) -> Result<Vec<Reason>, Error> {
        billing::explain_hour(&self.account, resource, hour)
    }

    /// The RU that serverless bills a resource for in one of the report's hours, if the data gives them.
    pub fn consumed_ru(&self, resource: usize, hour: usize) -> Option<f64> {
        let ledger = self.account.ledger();
        let served = *ledger.replays.get(resource)?.levels(ledger.shown()).served.as_ref()?.get(hour)?;
        Some(Load((served + 0.5) as u64).to_f64())
    }

    pub fn curve(&self, resource: usize, region: usize) -> Option<Curve> {
        billing::curve(&self.account, resource, region)
    }

    /// The limits of a resource once it is at the setting being priced.
    pub fn limits(&self, resource: usize) -> Result<Limits, Error> {
        self.account.check_resource(resource)?;
        Ok(limits::of(self.account.resource(resource), &self.account.models[resource].constraints))
    }

    /// The limits of a resource as it is in Azure, which is where a change starts.
    pub fn live_limits(&self, resource: usize) -> Result<Limits, Error> {
        self.account.check_resource(resource)?;
        let mut live: Resource = self.account.resource(resource).clone();
        live.try_setting(live.live_setting());
        Ok(limits::of(&live, &self.account.models[resource].constraints))
    }

    pub fn forecast(&self, options: ForecastOptions) -> Result<Forecast, Error> {
        forecast::forecast(&self.account, options)
    }

    pub fn size_reservation(&self, options: ReservationOptions) -> Result<Sizing, Error> {
        let decided = self.decided(options.advice).map_err(|error| error.under("advice"))?;
        reserve::size(&self.account, decided.later(&self.account), options)
    }

    pub fn reservation_curves(&self, options: ReservationOptions) -> Result<ReservationCurves, Error> {
        Ok(reserve::curves(&self.account, self.decided(options.advice)?.later(&self.account), options))
    }

    pub fn advise(&self, options: AdviceOptions) -> Result<Advice, Error> {
        advice::advise(&self.account, options)
    }

    pub fn compare(&self, options: AdviceOptions) -> Result<Comparison, Error> {
        let decided = self.decided(options)?;
        let compare = || advice::compare(&self.account, &decided.now, decided.later(&self.account));
        Ok(decided.comparison.get_or_init(compare).clone())
    }

    pub fn compare_modes(&self, resource: usize, options: AdviceOptions) -> Result<ModeComparison, Error> {
        self.account.check_resource(resource)?;
        Ok(advice::compare_modes(&self.account, &self.decided(options)?.now, resource))
    }

    pub fn diagnose(
        &self,
        resource: usize,
        window: Window,
        options: AdviceOptions,
    ) -> Result<Diagnosis, Error> {
        advice::diagnose(&self.account, resource, window, options)
    }

    pub fn plan_change(&self, options: ChangeOptions) -> Result<Plan, Error> {
        advice::plan_change(&self.account, options)
    }

    /// What to plan for when no RU/s is named: the setting being tried, else where Azure starts another `mode`.
    pub fn suggested_rus(&self, resource: usize, mode: Mode) -> Option<Rus> {
        advice::suggested_rus(&self.account, resource, mode)
    }

    pub fn plan_bulk_load(&self, options: BulkLoadOptions) -> Result<BulkLoad, Error> {
        advice::plan_bulk_load(&self.account, options)
    }

    /// The commands that make a change in Azure and verify it.
    pub fn steps(&self, change: &Change) -> Result<Vec<Step>, Error> {
        commands::carry_out(&self.account, change)
    }

    fn of(account: PricedAccount) -> Calculator {
        Calculator { account, decided: RefCell::new(None) }
    }

    pub(crate) fn decided(&self, options: AdviceOptions) -> Result<Rc<Decided>, Error> {
        options.check()?;
        let mut kept = self.decided.borrow_mut();
        let decide = || {
            let now = Decision::of(&self.account, self.account.held.rus, options);
            Rc::new(Decided { now, later: OnceCell::new(), comparison: OnceCell::new() })
        };
        let current = kept.take().filter(|decided| decided.now.options == options);
        Ok(kept.insert(current.unwrap_or_else(decide)).clone())
    }
}
