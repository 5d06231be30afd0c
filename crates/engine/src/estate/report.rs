//! `report`: one page for a manager, in money and plain words.

use ruscope_rules::reservation::Term;

use super::members::Entry;
use super::{EstateTotals, Failover, Members, PlanRow, Selection, Size, Undo, plan, reserve, totals};
use crate::prelude::*;
use crate::words::{estate::exchange, report as words};

/// As many as fit the page.
const TOP_CHANGES: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EstateReport {
    /// The first and the last hour of the measured data, if there is any.
    pub period: Option<[Time; 2]>,
    /// Today's cost, and where it goes.
    pub totals: EstateTotals,
    pub cost: Phrase,
    /// By the changes and the commitment together.
    pub monthly_saving: Money,
    pub changes_monthly_saving: Money,
    pub saving: Phrase,
    /// Those that move the most money, either way.
    pub changes: Vec<ReportChange>,
    /// What the rest come to, if there are more.
    pub other_changes: Option<Phrase>,
    pub commitment: ReportCommitment,
    /// What the data could not show.
    pub unknowns: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReportChange {
    pub account: String,
    /// The container. `null` for a change to the whole account.
    pub name: Option<Phrase>,
    pub change: Phrase,
    pub monthly_saving: Money,
    pub risk: Phrase,
}

/// The reservations that are safe today, for both pools together.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReportCommitment {
    pub monthly_price: Money,
    pub total_price: Money,
    pub monthly_saving: Money,
    pub text: Phrase,
    /// `null` if there is nothing to commit to.
    pub downside: Option<Phrase>,
}

pub fn report(members: &Members, selection: &Selection, term: Term) -> EstateReport {
    let (totals, rows) = (totals::totals(members), plan::rows(members, selection));
    let commitment = commitment(&reserve::safe_sizes(members, selection, term), term);
    let (by_changes, count) = (selection.included.saving(), selection.count());
    let monthly_saving = by_changes + commitment.monthly_saving;
    let mut changes = changes(members, selection);
    let rest = changes.split_off(TOP_CHANGES.min(changes.len()));
    let measured = members.priced.iter().filter(|entry| !is_typed(entry));
    let hours = || measured.clone().flat_map(|entry| entry.account().timeline.hours.iter().copied());
    EstateReport {
        period: hours().min().zip(hours().max()).map(|(first, last)| [first, last].map(Time::of_hour)),
        cost: words::cost(totals.monthly.total, totals.certainty, members.priced.len(), rows.len()),
        monthly_saving,
        changes_monthly_saving: by_changes,
        saving: words::saving(
            count,
            by_changes,
            commitment.monthly_saving,
            totals::share(monthly_saving, totals.monthly.total),
        ),
        changes: changes.into_iter().map(|(_, change)| change).collect(),
        other_changes: (!rest.is_empty()).then(|| {
            words::other_changes(
                rest.iter().map(|it| it.0).sum(),
                rest.iter().map(|it| it.1.monthly_saving).sum(),
            )
        }),
        commitment,
        unknowns: unknowns(members, &totals, &rows),
        totals,
    }
}

fn is_typed(entry: &Entry) -> bool {
    !entry.account().scenario.resources.iter().any(|resource| resource.has_samples())
}

/// Each included move with how many changes it holds, those that move the most money first.
fn changes(members: &Members, selection: &Selection) -> Vec<(usize, ReportChange)> {
    let mut changes = Vec::new();
    for (at, (entry, advised)) in members.priced.iter().zip(&selection.advised).enumerate() {
        for one in advised.moves.iter().filter(|one| advised.is_picked(one, &selection.included.picks[at])) {
            let room = |&at: &usize| advised.safety[at].headroom.unwrap_or(f64::INFINITY);
            let tightest = one.choices.clone().min_by(|a, b| room(a).total_cmp(&room(b)));
            let [change, risk] = tightest.map_or_else(words::dynamic_scaling, |at| {
                let (choice, safety) = (&advised.now().choices[at], advised.safety[at]);
                let today = &entry.account().ledger().replays[choice.resource].trial;
                let undo = match safety.undo {
                    Undo::Yes => words::reversible(),
                    Undo::Partly => words::partly_reversible(),
                    Undo::NewAccount => words::new_account(),
                    Undo::No => words::irreversible(),
                };
                let risk = words::headroom(safety.headroom, advised.comparison.rows[at].unused)
                    .then((safety.failover == Failover::Throttled).then(words::fails_over_badly))
                    .then(choice.risks.iter().filter_map(words::risk))
                    .then([undo]);
                [words::change(today, &choice.advised.trial, choice.throttled), risk]
            });
            let name = tightest
                .filter(|_| one.choices.len() == 1)
                .map(|at| advised.comparison.rows[at].name.clone());
            let monthly_saving = advised.saving_of(one, &selection.included.savings[at]);
            let count = one.choices.len() + usize::from(one.has_switch);
            changes.push((
                count,
                ReportChange { account: entry.name.clone(), name, change, monthly_saving, risk },
            ));
        }
    }
    changes.sort_by_cached_key(|(_, change)| -change.monthly_saving.0.abs());
    changes
}

fn commitment(sizes: &[Size], term: Term) -> ReportCommitment {
    let sum = |part: fn(&Size) -> Money| sizes.iter().map(part).sum::<Money>();
    let (monthly_price, total_price) =
        (sum(|it| it.commitment.monthly_price), sum(|it| it.commitment.total_price));
    let monthly_saving = sum(|it| it.monthly_saving);
    let at_half =
        sum(|it| it.commitment.at_load.iter().filter(|at| at.load == 0.5).map(|at| at.monthly_saving).sum());
    let bought = sizes.iter().filter(|size| size.rus > Rus(0));
    let fall = bought.map(|size| size.commitment.tolerable_fall.unwrap_or(0.0)).reduce(f64::min);
    ReportCommitment {
        monthly_price,
        total_price,
        monthly_saving,
        text: words::commitment(term.years(), monthly_price, total_price, monthly_saving),
        downside: fall.map(|fall| words::downside(fall, at_half).then([exchange().text])),
    }
}

fn unknowns(members: &Members, totals: &EstateTotals, rows: &[PlanRow]) -> Vec<Phrase> {
    let accounts = |names: Vec<&String>| {
        (!names.is_empty()).then(|| words::names(names.into_iter().map(|name| say!("{}", name)).collect()))
    };
    let containers = |applies: fn(&PlanRow) -> bool| {
        let mut those: Vec<&PlanRow> = rows.iter().filter(|it| applies(it)).collect();
        those.sort_by_cached_key(|it| -it.row.monthly_throughput.unwrap_or_default());
        let cost: Money = those.iter().filter_map(|it| it.row.monthly_throughput).sum();
        let names = those.iter().map(|it| say!("{} in {}", it.row.name.clone(), &it.account)).collect();
        (!those.is_empty()).then(|| (those.len(), cost, words::names(names)))
    };
    let typed = members.priced.iter().filter(|entry| is_typed(entry)).map(|entry| &entry.name);
    let all = [
        accounts(totals.unpriced.iter().map(|it| &it.account).collect()).map(words::unpriced),
        totals.monthly_range.map(words::range),
        containers(|it| it.row.throttled && !it.included)
            .map(|(count, _, names)| words::throttled(count, names)),
        containers(|it| it.row.lacks.is_some())
            .map(|(count, cost, names)| words::doubtful(count, cost, names)),
        containers(|it| it.row.unused).map(|(count, cost, names)| words::unused(count, cost, names)),
        accounts(typed.collect()).map(words::typed),
        Some(words::past_only()),
    ];
    all.into_iter().flatten().collect()
}
