//! `compare`: what to change across the account, ranked, with savings that add up.

use ruscope_rules::bill;

use super::{Action, Change, Risk};
use crate::choosing::{Choice, Decision, Next};
use crate::load::Lack;
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// Changes first, in the order in which their savings were counted.
    pub rows: Vec<Row>,
    /// What turning on dynamic scaling saves, before any row.
    pub dynamic_scaling_saving: Money,
    /// That plus the rows' savings: the least that the data allows. Zero if today's cost is unknown.
    pub monthly_saving: Money,
    /// The account's total once everything is changed.
    pub monthly_after: Option<Money>,
    pub certainty_after: Certainty,
    pub change: Change,
    pub next_step: NextStep,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub resource: usize,
    pub name: Phrase,
    pub today: Setting,
    /// At today's setting and scaling.
    pub monthly_throughput: Option<Money>,
    pub refused_share: Option<f64>,
    /// Whether today's setting is throttled more than the budget.
    pub throttled: bool,
    /// Whether a week or more of data shows no load.
    pub unused: bool,
    pub kind: Action,
    pub advised: Setting,
    /// At the advised setting.
    pub advised_refused_share: Option<f64>,
    /// What goes with the advised setting, changed or not.
    pub risks: Vec<Risk>,
    /// The evidence that could show a further saving.
    pub lacks: Option<Lack>,
    /// All of that in words.
    pub action: Phrase,
    /// What this change takes off the account's bill once those above it are made. Negative to cure throttling.
    pub monthly_saving: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct NextStep {
    pub kind: NextStepKind,
    /// Names the first sentence of `text`, whatever its wording.
    pub id: &'static str,
    pub text: Phrase,
    /// The resource that it is about, if only one.
    pub resource: Option<usize>,
    /// The change that `text` says to make now.
    pub change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum NextStepKind {
    /// Throttling that no setting is known to cure.
    Diagnose,
    Change,
    Reserve,
    /// Better data is needed first.
    Export,
    Keep,
}

/// `later` is the decision for when the reservations held have expired.
pub fn compare(account: &PricedAccount, decision: &Decision, later: &Decision) -> Comparison {
    let side = decision.ledger.shown();
    let today = account.ledger().shown();
    let row = |choice: &Choice| {
        let (at, now) = (choice.resource, &account.ledger().replays[choice.resource]);
        let has_load = !account.models[at].demand().streams.is_empty();
        Row {
            resource: at,
            name: account.name(at),
            today: now.trial.setting,
            monthly_throughput: account
                .ledger()
                .resource_cost(today, at)
                .map(|cost| bill::monthly(cost, account.hours())),
            refused_share: has_load.then_some(now.refused_share),
            throttled: choice.throttled,
            unused: account.models[at].is_unused(),
            kind: choice.action,
            advised: choice.advised.trial.setting,
            advised_refused_share: has_load.then_some(choice.advised.refused_share),
            risks: choice.risks.clone(),
            lacks: choice.doubt.as_ref().map(|doubt| doubt.lacks),
            action: words::advice::row(account, choice),
            monthly_saving: choice.saving,
        }
    };
    Comparison {
        rows: decision.choices.iter().map(row).collect(),
        dynamic_scaling_saving: decision.dynamic_scaling_saving,
        monthly_saving: decision.saving.unwrap_or_default(),
        monthly_after: account.monthly(&decision.ledger, side).total,
        certainty_after: decision.ledger.certainty(side),
        change: decision.change.clone(),
        next_step: next_step(account, decision, later),
    }
}

fn next_step(account: &PricedAccount, decision: &Decision, later: &Decision) -> NextStep {
    let next = Next::of(account, decision, later);
    let of = |at: usize| Some(decision.choices[at].resource);
    let only = |decision: &Decision| if let [only] = decision.changes() { Some(only.resource) } else { None };
    let (kind, resource) = match next {
        Next::Cure(at) => (NextStepKind::Change, of(at)),
        Next::Diagnose(at) | Next::Verify(at) => (NextStepKind::Diagnose, of(at)),
        Next::Save => (NextStepKind::Change, only(decision)),
        Next::AfterExpiry(later) => (NextStepKind::Keep, only(later)),
        Next::Reserve { .. } => (NextStepKind::Reserve, None),
        Next::Wait(caution) => (NextStepKind::Export, Some(caution.resource)),
        Next::Export(at) => (NextStepKind::Export, of(at)),
        Next::PriceServerless | Next::Keep => (NextStepKind::Keep, None),
    };
    let text = words::advice::next(account, decision, &next);
    NextStep {
        kind,
        id: text.id(),
        text,
        resource,
        change: (kind == NextStepKind::Change).then(|| decision.change.clone()),
    }
}
