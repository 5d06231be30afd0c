//! Several accounts: one total, one plan, one reservation and one report.
//!
//! Each account keeps its own [`Calculator`]. Only reservations link them, so all else is laid side by side.
//!
//! ```
//! use ruscope::{Estate, EstateCalculator, Rus};
//!
//! let account = |name: &str, day_and_night: &str| format!(r#"{{
//!   "version": 1,
//!   "account": {{ "name": "{name}", "regions": [{{ "name": "eastus2" }}] }},
//!   "resources": [{{
//!     "name": "orders", "mode": "autoscale", "rus": 10000,
//!     "workload": {{ "kind": "pattern", "shape": "hourly", "hourlyRus": {day_and_night} }}
//!   }}]
//! }}"#);
//! let (east, west) = (account("east", "[9000, 1000]"), account("west", "[1000, 9000]"));
//! let estate = Estate::new(vec![serde_json::from_str(&east)?, serde_json::from_str(&west)?]);
//! let calculator = EstateCalculator::new(estate)?;
//! // Together they draw 1.5 × 10,000 in every hour. Apart, each would reserve 1,500.
//! assert_eq!(calculator.size_reservation(&Default::default())?.pool.sizing.rus, Rus(15_000));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advised;
mod change;
mod counting;
mod downloads;
mod floor;
mod hours;
mod member;
mod members;
mod options;
mod plan;
mod pool;
mod pooled_sizing;
mod report;
mod reserve;
mod safety;
mod selection;
mod target;
mod totals;

use core::cell::RefCell;

pub use change::{AccountSetting, EstateChange};
pub use downloads::Download;
pub use members::Unpriced;
pub use options::{EstateReservationOptions, PlanOptions, RowKey};
pub use plan::{EstateNextStep, EstatePlan, PlanRow, Switch, Target};
pub use report::{EstateReport, ReportChange, ReportCommitment};
pub use reserve::{EstateSizing, PoolSizing, SavingsPlan, Size};
pub use safety::{Failover, Safety, Undo};
pub use totals::{AccountTotal, EstateTotals, ResourceTotal};

use self::{members::Members, selection::Selection};
use crate::calculator::Calculator;
use crate::prelude::*;
use crate::scenario::Estate;

pub struct EstateCalculator {
    estate: Estate,
    members: Members,
    /// For the options last asked about, so that every answer shows one plan.
    selection: RefCell<Option<Rc<Selection>>>,
}

impl EstateCalculator {
    /// It fails on mixed currencies, or if no account can be priced. Any other bad account is only left out.
    pub fn new(estate: Estate) -> Result<EstateCalculator, Error> {
        EstateCalculator::of(estate, None)
    }

    /// A calculator for an edited estate, which keeps all that is known of the accounts that did not change.
    pub fn with(&self, estate: Estate) -> Result<EstateCalculator, Error> {
        EstateCalculator::of(estate, Some(&self.members))
    }

    /// A calculator for the estate with a change made.
    pub fn changed(&self, change: &EstateChange) -> Result<EstateCalculator, Error> {
        let (mut estate, parts) = (self.estate.clone(), change.by_account(&self.members)?);
        parts.iter().for_each(|(at, change)| change.apply(&mut estate.accounts[*at]));
        let changed = self.with(estate)?;
        parts.iter().try_for_each(|&(at, _)| changed.account(at).map(drop))?;
        Ok(changed)
    }

    pub fn estate(&self) -> &Estate {
        &self.estate
    }

    /// What answers call each account, in the estate's order. No two are alike.
    pub fn names(&self) -> &[String] {
        &self.members.names
    }

    /// One account by itself, without the shared reservations, or why it cannot be priced.
    pub fn account(&self, at: usize) -> Result<Rc<Calculator>, Error> {
        self.members.calculator(at)
    }

    /// The month from now on, by account and container.
    pub fn totals(&self) -> EstateTotals {
        totals::totals(&self.members)
    }

    /// The plan: one ranked list over all accounts.
    pub fn compare(&self, options: &PlanOptions) -> Result<EstatePlan, Error> {
        Ok(plan::plan(&self.members, &*self.selection(options)?))
    }

    pub fn size_reservation(&self, options: &EstateReservationOptions) -> Result<EstateSizing, Error> {
        let selection = self.selection(&options.advice).map_err(|error| error.under("advice"))?;
        reserve::size(&self.members, &selection, options)
    }

    /// The plan's included changes as a file.
    pub fn download(&self, format: Download, options: &PlanOptions) -> Result<String, Error> {
        downloads::write(&self.members, &*self.selection(options)?, format)
    }

    /// One page for a manager. It commits to the safe size, so only `years` and `advice` bear on it.
    pub fn report(&self, options: &EstateReservationOptions) -> Result<EstateReport, Error> {
        let selection = self.selection(&options.advice).map_err(|error| error.under("advice"))?;
        Ok(report::report(&self.members, &selection, crate::validate::term(options.years)?))
    }

    fn of(estate: Estate, previous: Option<&Members>) -> Result<EstateCalculator, Error> {
        Ok(EstateCalculator {
            members: Members::of(&estate, previous)?,
            estate,
            selection: RefCell::new(None),
        })
    }

    fn selection(&self, options: &PlanOptions) -> Result<Rc<Selection>, Error> {
        let mut kept = self.selection.borrow_mut();
        if let Some(same) = kept.as_ref().filter(|selection| selection.options == *options) {
            return Ok(same.clone());
        }
        let selection = Rc::new(Selection::of(&self.members, options, kept.as_deref())?);
        Ok(kept.insert(selection).clone())
    }
}
