//! `advise`: each resource's cheapest safe manual and autoscale setting.

use super::AdviceOptions;
use crate::choosing::search::Search;
use crate::prelude::*;
use crate::pricing::PricedAccount;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Advice {
    pub resources: Vec<ResourceAdvice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ResourceAdvice {
    pub name: String,
    /// `null` when no setting will do, or the demand is unknown.
    pub manual: Option<Choice>,
    pub autoscale: Option<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub rus: Rus,
    /// For the actual demand, after the free tier and before any reservation.
    pub monthly_throughput: Money,
    pub refused_share: f64,
    pub partitions: u32,
    pub certainty: Certainty,
}

pub fn advise(account: &PricedAccount, options: AdviceOptions) -> Result<Advice, Error> {
    options.check()?;
    let choice = |at: usize, mode| {
        let search = Search {
            account,
            resource: at,
            mode,
            dynamic: account.scenario.account.dynamic_scaling,
            options,
        };
        let replay = account.models[at].replay(search.cheapest_safe()?);
        Some(Choice {
            rus: replay.trial.setting.rus,
            monthly_throughput: account.monthly_of(at, &replay)?,
            refused_share: replay.refused_share,
            partitions: replay.trial.partitions,
            certainty: account.ledger().certainty_of(&replay, replay.sides.shown),
        })
    };
    let resources = account.scenario.resources.iter().enumerate().map(|(at, resource)| ResourceAdvice {
        name: resource.name.clone(),
        manual: choice(at, Mode::Manual),
        autoscale: choice(at, Mode::Autoscale),
    });
    Ok(Advice { resources: resources.collect() })
}
