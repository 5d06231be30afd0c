//! `sizeReservation`: one reservation for each pool, with the size that is safe today and the one for after the plan.

use ruscope_rules::bill;
use ruscope_rules::reservation::{self, SMALL, Term};

use super::pool::Counting;
use super::pooled_sizing::Question;
use super::{EstateReservationOptions, Members, Selection, Unpriced};
use crate::commands::{self, Step};
use crate::prelude::*;
use crate::pricing::{Needs, Purchase};
use crate::reserve::{Commitment, ReservationOptions, Settings, Sizing};
use crate::{validate, words};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EstateSizing {
    /// The accounts with one write region or, if there is none, those with multi-region writes.
    #[serde(flatten)]
    pub pool: PoolSizing,
    /// The accounts with multi-region writes, if there are both kinds. They need a reservation of their own.
    pub multi_write: Option<PoolSizing>,
    /// The rule on exchanges.
    pub exchange: Reason,
    pub unpriced: Vec<Unpriced>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolSizing {
    /// As for one account, on the pooled hours.
    #[serde(flatten)]
    pub sizing: Sizing,
    pub is_multi_write: bool,
    pub accounts: Vec<String>,
    /// The best to buy today, whichever of the changes are made and whatever the doubtful data hides.
    pub safe: Size,
    /// The best to buy once the included changes are made.
    pub after_plan: Size,
    /// What could be bought today in place of `safe`.
    pub savings_plan: SavingsPlan,
}

/// A purchase on top of what is held.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Size {
    pub rus: Rus,
    pub monthly_saving: Money,
    pub summary: Reason,
    /// Its price and its downside.
    pub commitment: Commitment,
    pub purchase: Vec<Purchase>,
    pub steps: Vec<Step>,
    /// What it was sized on, for a chart: the need in meter RU/s that each hundredth of the hours reaches, falling.
    pub duration: Vec<f64>,
}

/// A year's savings plan for databases. The discount is an estimate.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SavingsPlan {
    pub hourly_commitment: Money,
    pub monthly_price: Money,
    pub monthly_saving: Money,
    pub summary: Reason,
}

pub fn size(
    members: &Members,
    selection: &Selection,
    options: &EstateReservationOptions,
) -> Result<EstateSizing, Error> {
    let term = validate::term(options.years)?;
    validate::reserved(options.buy.unwrap_or_default()).map_err(|error| error.at("buy"))?;
    let pools: Vec<_> = questions(members, selection, term).collect();
    Ok(EstateSizing {
        pool: pool(pools[0], options.settings, options.buy)?,
        multi_write: pools.get(1).map(|&second| pool(second, options.settings, None)).transpose()?,
        exchange: words::estate::exchange(),
        unpriced: members.unpriced(),
    })
}

/// Each pool's size that is safe today.
pub fn safe_sizes(members: &Members, selection: &Selection, term: Term) -> Vec<Size> {
    questions(members, selection, term).map(|question| safe(question, &floor(question))).collect()
}

fn questions<'a>(
    members: &'a Members,
    selection: &'a Selection,
    term: Term,
) -> impl Iterator<Item = Question<'a>> {
    let pools = members.pools.iter().filter(|pool| !pool.members.is_empty());
    pools.map(move |pool| Question { members, selection, pool, term })
}

fn pool(question: Question, settings: Settings, buy: Option<Rus>) -> Result<PoolSizing, Error> {
    let Question { members, selection, pool, term } = question;
    let [today, after] = [Settings::Today, Settings::Advised].map(|settings| question.state(settings));
    let sizing = match pool.members[..] {
        [only] if selection.is_whole(only) => {
            let options =
                ReservationOptions { years: term.years(), settings, advice: selection.options.advice(), buy };
            members.priced[only].member.calculator.size_reservation(options)?
        }
        _ if settings == Settings::Today => question.sizing(settings, [&today, &after], buy),
        _ => question.sizing(settings, [&after, &today], buy),
    };
    let floor = floor(question);
    let after_plan = best(question, &after.drawing, &|rus, saving| {
        words::estate::after_plan(rus, saving, question.caution(&after, (rus, saving)).is_some())
    });
    Ok(PoolSizing {
        sizing,
        is_multi_write: pool.tariff.multi_write,
        accounts: pool.members.iter().map(|&at| members.priced[at].name.clone()).collect(),
        safe: safe(question, &floor),
        after_plan,
        savings_plan: savings_plan(question, &floor[..12]),
    })
}

/// Each month's least needs, with as much of them as can be in the regions where a reservation saves least.
fn floor(Question { members, selection, pool, term }: Question) -> Vec<Rc<Needs>> {
    let (priced, floor) = (&members.priced, |at: usize| selection.advised[at].floor());
    let own: Vec<_> =
        pool.members.iter().map(|&at| floor(at).months(&priced[at].account().scenario, term)).collect();
    let most = pool.pooled(priced, Counting::BeyondOwn, &|at| floor(at).most.clone()).into_needs();
    let mut months = Vec::new();
    for alike in pool.by_month(priced, Counting::BeyondOwn, &own).chunk_by(Rc::ptr_eq) {
        months.extend(core::iter::repeat_n(Rc::new(most.capped(&alike[0])), alike.len()));
    }
    months
}

fn safe(question: Question, floor: &[Rc<Needs>]) -> Size {
    best(question, floor, &words::estate::safe)
}

fn best(question: Question, months: &[Rc<Needs>], summary: &dyn Fn(Rus, Money) -> Phrase) -> Size {
    let offer = question.offer(months, Rus(0));
    let rus = offer.best();
    let (monthly_saving, purchase) = (offer.monthly_saving(rus), offer.baskets.purchases(rus));
    let hours = offer.needs.account();
    let reached =
        |percent: usize| hours.get(hours.len().saturating_sub(1) * percent / 100).copied().unwrap_or(0);
    Size {
        rus,
        monthly_saving,
        summary: summary(rus, monthly_saving).by(Rule::ResConsumption),
        commitment: Commitment::of(months, &|share| months[0].scaled(share), &offer, rus),
        steps: commands::reserve(&question.pool.tariff, question.term, &purchase),
        purchase,
        duration: (0..=100).rev().map(|percent| reservation::Need(reached(percent)).to_f64()).collect(),
    }
}

/// It is spent at list prices after the reservations, so it is sized like one more with its own discount.
fn savings_plan(question: Question, year: &[Rc<Needs>]) -> SavingsPlan {
    let needs = question.offer(year, Rus(0)).needs;
    let hourly = |size| reservation::savings_plan_hourly(size, question.pool.tariff.reservation_list_price());
    let saving =
        |size| bill::monthly(needs.total_worth(size), needs.account().len()) - bill::monthly(hourly(size), 1);
    let mut sizes: Vec<Rus> = needs.corners().map(|corner| corner.full_cover()).collect();
    sizes.dedup();
    let sizes = sizes.into_iter().flat_map(|above| [above - SMALL.size, above]).chain([Rus(0)]);
    let size = sizes.max_by_key(|&size| (saving(size), core::cmp::Reverse(size))).unwrap_or_default();
    SavingsPlan {
        hourly_commitment: hourly(size),
        monthly_price: bill::monthly(hourly(size), 1),
        monthly_saving: saving(size),
        summary: words::estate::savings_plan(hourly(size), saving(size)),
    }
}
