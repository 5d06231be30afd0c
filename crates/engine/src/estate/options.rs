//! What can be asked of an estate.

use crate::load::AdviceOptions;
use crate::prelude::*;
use crate::reserve::{ReservationOptions, Settings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct PlanOptions {
    /// The share of its RU that any hour may have throttled.
    pub refusal_budget: f64,
    /// The share by which demand is raised first.
    pub headroom: f64,
    /// Whether a setting must hold when any one region's reads move to the others.
    pub failover: bool,
    /// Changes not to make. Those that hang on one go with it.
    pub leave_out: Vec<RowKey>,
    /// A share of today's bill to save, from 0 to 1. Only the safest changes that reach it are included.
    pub target: Option<f64>,
}

/// Names a row of the plan, or a switch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RowKey {
    pub account: String,
    /// `null` for the account's dynamic scaling.
    pub resource: Option<usize>,
}

impl PlanOptions {
    pub fn advice(&self) -> AdviceOptions {
        AdviceOptions {
            refusal_budget: self.refusal_budget,
            headroom: self.headroom,
            failover: self.failover,
        }
    }
}

impl From<AdviceOptions> for PlanOptions {
    fn from(AdviceOptions { refusal_budget, headroom, failover }: AdviceOptions) -> PlanOptions {
        PlanOptions { refusal_budget, headroom, failover, leave_out: Vec::new(), target: None }
    }
}

impl Default for PlanOptions {
    fn default() -> PlanOptions {
        AdviceOptions::default().into()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct EstateReservationOptions {
    /// 1 or 3.
    pub years: u32,
    pub settings: Settings,
    /// The plan that `advised` settings and the size after the plan follow.
    pub advice: PlanOptions,
    /// How much to buy in the first pool, for `purchase` and `commitment`. The best amount if absent.
    pub buy: Option<Rus>,
}

impl Default for EstateReservationOptions {
    fn default() -> EstateReservationOptions {
        let ReservationOptions { years, settings, advice, buy } = ReservationOptions::default();
        EstateReservationOptions { years, settings, advice: advice.into(), buy }
    }
}
