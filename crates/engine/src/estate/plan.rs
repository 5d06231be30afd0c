//! `compare`: one ranked list over all accounts, with savings that add up.

use core::cmp::Reverse;

use ruscope_rules::reservation::Term;

use super::totals::{self, Bill};
use super::{EstateChange, Members, Safety, Selection, Unpriced, reserve};
use crate::advice::{Action, NextStepKind, Row};
use crate::choosing::is_worthwhile;
use crate::load::AdviceOptions;
use crate::prelude::*;
use crate::pricing::{Ledger, PricedAccount};
use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EstatePlan {
    /// The accounts in which dynamic scaling pays, the largest saving first. They are counted before any row.
    pub switches: Vec<Switch>,
    /// Every resource: the changes by saving, then the rest by cost. Leaving one out does not move it.
    pub rows: Vec<PlanRow>,
    /// What the included switches save.
    pub dynamic_scaling_saving: Money,
    /// That plus the included rows' savings: the least that the data allows.
    pub monthly_saving: Money,
    /// As a share of today's total, if there is one.
    pub saving_share: Option<f64>,
    /// What the plan saves with nothing left out.
    pub possible_monthly_saving: Money,
    /// The estate's total once the included changes are made.
    pub monthly_after: Option<Money>,
    pub certainty_after: Certainty,
    /// The included changes.
    pub change: EstateChange,
    pub next_step: EstateNextStep,
    pub target: Option<Target>,
    pub unpriced: Vec<Unpriced>,
}

/// A change that is left out keeps the saving that it has in the whole plan.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanRow {
    pub account: String,
    pub account_index: usize,
    #[serde(flatten)]
    pub row: Row,
    #[serde(flatten)]
    pub safety: Safety,
    /// Whether it is a change that the plan makes.
    pub included: bool,
    /// Whether it is left out with its account's switch.
    pub needs_switch: bool,
    /// Whether its account's rows are all made or all left out, as a move to or from serverless is.
    pub whole_account: bool,
}

/// Turning on dynamic scaling. It takes no capacity away, and can be undone.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Switch {
    pub account: String,
    pub account_index: usize,
    pub action: Phrase,
    pub monthly_saving: Money,
    pub included: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    /// The share of today's total that was asked for.
    pub monthly_saving: Money,
    pub reached: bool,
    pub text: Phrase,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct EstateNextStep {
    pub kind: NextStepKind,
    /// Names the first sentence of `text`, whatever its wording.
    pub id: &'static str,
    pub text: Phrase,
    /// The account and the resource that it is about, if only one.
    pub account: Option<String>,
    pub resource: Option<usize>,
    /// The change that `text` says to make now.
    pub change: Option<EstateChange>,
}

pub fn plan(members: &Members, selection: &Selection) -> EstatePlan {
    let (rows, saving) = (rows(members, selection), selection.included.saving());
    let mut change = EstateChange::default();
    for (at, entry) in members.priced.iter().enumerate() {
        change.add(&entry.name, &selection.advised[at].change(&selection.included.picks[at]));
    }
    let ledgers: Vec<_> = (0..members.priced.len()).map(|at| selection.ledger(at)).collect();
    let ledgers: Vec<&Ledger> = ledgers.iter().map(AsRef::as_ref).collect();
    let after = Bill::of(members, &ledgers, &Ledger::shown);
    let saving_share = totals::share(saving, totals::today(members));
    let target = |(wanted, goal): (f64, Money)| Target {
        monthly_saving: goal,
        reached: saving >= goal,
        text: words::estate::target(wanted, saving_share.unwrap_or(0.0), saving >= goal),
    };
    EstatePlan {
        switches: switches(members, selection),
        dynamic_scaling_saving: selection.included.savings.iter().map(|savings| savings.switch).sum(),
        monthly_saving: saving,
        saving_share,
        possible_monthly_saving: selection.offered.saving(),
        monthly_after: after.all.total,
        certainty_after: after.certainty(members, ledgers.iter().map(|it| it.certainty(it.shown()))),
        next_step: next_step(members, selection, &rows, &change),
        rows,
        change,
        target: selection.options.target.zip(selection.goal).map(target),
        unpriced: members.unpriced(),
    }
}

pub fn switches(members: &Members, selection: &Selection) -> Vec<Switch> {
    let Selection { advised, offered, included, .. } = selection;
    let has_switch = |&at: &usize| advised[at].change(&offered.picks[at]).dynamic_scaling.is_some();
    let mut accounts: Vec<usize> = (0..advised.len()).filter(has_switch).collect();
    accounts.sort_by_key(|&at| -offered.savings[at].switch);
    let switch = |at: usize| Switch {
        account: members.priced[at].name.clone(),
        account_index: members.priced[at].index,
        action: words::estate::dynamic_scaling(),
        monthly_saving: if included.picks[at].switch { included } else { &**offered }.savings[at].switch,
        included: included.picks[at].switch,
    };
    accounts.into_iter().map(switch).collect()
}

pub fn rows(members: &Members, selection: &Selection) -> Vec<PlanRow> {
    let Selection { offered, included, .. } = selection;
    let mut rows = Vec::new();
    for (at, (entry, advised)) in members.priced.iter().zip(&selection.advised).enumerate() {
        let whole_account =
            advised.account().ledger().is_serverless() != advised.now().ledger.is_serverless();
        let has_switch = advised.now().change.dynamic_scaling.is_some();
        for (row, &safety) in advised.comparison.rows.iter().zip(&advised.safety) {
            let (mut row, mut safety) = (row.clone(), safety);
            if row.kind == Action::Change && !offered.picks[at].resources[row.resource] {
                safety = keep(&mut row, advised.account(), selection.options.advice());
            }
            let (resource, is_change) = (row.resource, row.kind == Action::Change);
            let is_included = is_change && included.picks[at].resources[resource];
            row.monthly_saving =
                if is_included { included } else { &**offered }.savings[at].resources[resource];
            let rank =
                (!is_change, -offered.savings[at].resources[resource], Reverse(row.monthly_throughput));
            let needs_switch = is_change && has_switch && row.advised.mode == Mode::Autoscale;
            let (account, account_index) = (entry.name.clone(), entry.index);
            rows.push((
                rank,
                PlanRow {
                    account,
                    account_index,
                    row,
                    safety,
                    included: is_included,
                    needs_switch,
                    whole_account: whole_account && is_change,
                },
            ));
        }
    }
    rows.sort_by_cached_key(|(rank, _)| *rank);
    rows.into_iter().map(|(_, row)| row).collect()
}

/// Turns a change that would only leave a shared reservation unused into a row that keeps its setting.
fn keep(row: &mut Row, account: &PricedAccount, options: AdviceOptions) -> Safety {
    (row.kind, row.advised, row.advised_refused_share) = (Action::Keep, row.today, row.refused_share);
    (row.risks, row.action) = (Vec::new(), words::estate::covered());
    Safety::of(account, row.resource, &account.ledger().replays[row.resource], options)
}

/// Change settings, then look into throttling, then reserve, then get better data.
fn next_step(
    members: &Members,
    selection: &Selection,
    rows: &[PlanRow],
    change: &EstateChange,
) -> EstateNextStep {
    let step = |kind, text: Phrase, about: Option<(&String, usize)>| EstateNextStep {
        kind,
        id: text.id(),
        text,
        account: about.map(|(account, _)| account.clone()),
        resource: about.map(|(_, resource)| resource),
        change: (kind == NextStepKind::Change).then(|| change.clone()),
    };
    let about = |kind, it: &PlanRow| {
        let text = words::estate::about(&it.account, it.row.name.clone(), it.row.action.clone());
        step(kind, text, Some((&it.account, it.row.resource)))
    };
    if let ([only], true) = (&members.priced[..], selection.is_whole(0)) {
        let own = &selection.advised[0].comparison.next_step;
        return step(own.kind, own.text.clone(), own.resource.map(|resource| (&only.name, resource)));
    }
    if !change.is_empty() {
        let cures = rows.iter().filter(|it| it.included && it.row.throttled).count();
        return step(
            NextStepKind::Change,
            words::estate::changes(selection.count(), cures, selection.included.saving()),
            None,
        );
    }
    if let Some(throttled) = rows.iter().find(|it| it.row.throttled) {
        return about(NextStepKind::Diagnose, throttled);
    }
    let safe =
        reserve::safe_sizes(members, selection, Term::OneYear).into_iter().max_by_key(|it| it.monthly_saving);
    let total = totals::today(members).unwrap_or_default();
    match safe.filter(|safe| is_worthwhile(members.tariff(), safe.monthly_saving, total)) {
        Some(safe) => step(NextStepKind::Reserve, safe.summary.text, None),
        None => match rows.iter().find(|it| it.row.kind == Action::Export) {
            Some(doubtful) => about(NextStepKind::Export, doubtful),
            None => step(
                NextStepKind::Keep,
                words::estate::keep(!(0..members.priced.len()).all(|at| selection.is_whole(at))),
                None,
            ),
        },
    }
}
