//! `compareModes`: one resource on manual, classic autoscale, dynamic autoscale and serverless.

use ruscope_rules::{bill, reservation::Term};

use super::curves::{self, BreakEven, SweepPoint};
use super::{Change, ModeKind, Risk};
use crate::choosing::Decision;
use crate::choosing::modes::{self, Candidate};
use crate::choosing::reserving;
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::{billing, sizing, words};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModeComparison {
    pub options: Vec<ModeOption>,
    /// Cost and throttling against the setting, ascending.
    pub sweep: Vec<SweepPoint>,
    pub break_even: Option<BreakEven>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ModeOption {
    pub kind: ModeKind,
    /// `null` if the option is not available.
    pub offer: Option<ModeOffer>,
    /// Why it is not available, or what moving to it involves.
    pub remark: Reason,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModeOffer {
    pub setting: Setting,
    /// The setting that also has the headroom asked for, where `setting` only keeps today's RU/s.
    pub rus_with_headroom: Option<Rus>,
    /// The resource's own, after the free tier and before any reservation.
    pub monthly_throughput: Money,
    /// The whole account's bill.
    pub monthly_total: Money,
    /// The best one-year reservation to add, if the data supports one, and the account's bill with it.
    pub reserve_rus: Rus,
    pub monthly_total_reserved: Money,
    /// `null` if the load is unknown.
    pub refused_share: Option<f64>,
    /// Over all regions.
    pub peak_billed_rus: Rus,
    /// Of the cost. It is `atLeast` too where the data cannot show that the setting would do.
    pub certainty: Certainty,
    /// Empty if this is what the scenario has.
    pub change: Change,
    /// Whether this is what `compare` advises for the resource.
    pub advised: bool,
    pub risks: Vec<Risk>,
    /// The arithmetic behind `monthlyThroughput`.
    pub working: Vec<Reason>,
}

pub fn compare_modes(account: &PricedAccount, decision: &Decision, at: usize) -> ModeComparison {
    let option = |kind| match modes::candidate(account, decision, at, kind) {
        Ok(candidate) => ModeOption {
            kind,
            remark: words::modes::remark(account, at, &candidate),
            offer: offer(account, decision, at, candidate),
        },
        Err(why) => ModeOption { kind, offer: None, remark: words::modes::unavailable(account, at, &why) },
    };
    ModeComparison {
        options: ModeKind::ALL.map(option).into(),
        sweep: curves::sweep(account, at, decision.options),
        break_even: curves::break_even(account, at),
    }
}

fn offer(account: &PricedAccount, decision: &Decision, at: usize, candidate: Candidate) -> Option<ModeOffer> {
    let Candidate { ledger, change, is_advised, risks, lacks, .. } = candidate;
    let (replay, side) = (&ledger.replays[at], ledger.shown());
    let monthly_total = account.monthly(&ledger, side).total?;
    let is_supported =
        |&best: &(Rus, Money)| reserving::caution(account, decision, &ledger, Term::OneYear, best).is_none();
    let (reserve_rus, saving) =
        Some(sizing::best_extra(account, &ledger)).filter(is_supported).unwrap_or_default();
    let needs = |risk: &Risk| if let Risk::MissesMargins { needs_rus } = risk { *needs_rus } else { None };
    let lines = (0..account.tariff.regions.len())
        .map(|region| billing::throughput_line(account, &ledger, side, at, region));
    Some(ModeOffer {
        setting: replay.trial.setting,
        rus_with_headroom: risks.iter().find_map(needs),
        monthly_throughput: bill::monthly(ledger.resource_cost(side, at)?, account.hours()),
        monthly_total,
        reserve_rus,
        monthly_total_reserved: monthly_total - saving,
        refused_share: (!account.models[at].demand().streams.is_empty()).then_some(replay.refused_share),
        peak_billed_rus: Rus(replay.levels(side).all_regions().iter().copied().max().unwrap_or(0).into()),
        certainty: if lacks.is_some() { Certainty::AtLeast } else { ledger.certainty_of(replay, side) },
        change,
        advised: is_advised,
        risks,
        working: lines.flat_map(|line| line.working).collect(),
    })
}
