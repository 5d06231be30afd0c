//! `sizeReservation`: the size that saves the most over its term, and what the commitment risks.

mod curves;
mod deal;

pub use curves::ReservationCurves;
pub(crate) use curves::curves;
pub(crate) use deal::{Deal, Judged};
use ruscope_rules::{bill, reservation::Term};

use crate::choosing::Decision;
use crate::choosing::reserving::{self, Verdict};
use crate::commands::Step;
use crate::load::{AdviceOptions, Side};
use crate::prelude::*;
pub use crate::pricing::Purchase;
use crate::pricing::{Ledger, Needs, PricedAccount, Tariff};
use crate::sizing::{self, Offer};
pub use crate::sizing::{Commitment, SavingAtLoad};
use crate::{validate, words};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ReservationOptions {
    /// 1 or 3.
    pub years: u32,
    pub settings: Settings,
    /// Used when `settings` is `advised`.
    pub advice: AdviceOptions,
    /// How much to buy, for `purchase` and `commitment`. The best amount if absent.
    pub buy: Option<Rus>,
}

impl Default for ReservationOptions {
    fn default() -> ReservationOptions {
        ReservationOptions {
            years: 1,
            settings: Settings::Today,
            advice: AdviceOptions::default(),
            buy: None,
        }
    }
}

/// Which settings a reservation is sized on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Settings {
    Today,
    Advised,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sizing {
    pub years: u32,
    pub verdict: ReservationVerdict,
    /// The verdict in words.
    pub summary: Reason,
    /// The smallest size with the lowest total cost over the term, were nothing held. 0 if none pays.
    pub rus: Rus,
    /// In the term's average month, as are the other savings.
    pub monthly_saving: Money,
    /// Throughput and reservation together, at `rus` and today's load.
    pub monthly_cost: Option<Money>,
    /// The highest hourly need, rounded up to 100.
    pub full_cover_rus: Rus,
    /// Negative where full cover costs more than no reservation.
    pub full_cover_monthly_saving: Money,
    pub full_cover_unused_share: f64,
    pub held_rus: Rus,
    /// The best amount to buy on top of what is held.
    pub additional_rus: Rus,
    pub additional_monthly_saving: Money,
    pub purchase: Vec<Purchase>,
    pub commitment: Commitment,
    /// Of the needs, which are the least that the data allows.
    pub certainty: Certainty,
    /// Why the data does not support buying yet, and what to do first. The figures are given all the same.
    pub caution: Option<Reason>,
    /// What the purchase would save a month after the advised changes, if they take much of its saving away.
    pub monthly_saving_after_changes: Option<Money>,
    /// The best size on the other `settings`, where the advice changes any.
    pub on_other_settings: Option<OtherSize>,
    pub working: Vec<Reason>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ReservationVerdict {
    Buy,
    /// The amount asked about pays, but another pays more.
    NotBest,
    /// It pays only while the advice is not followed.
    Stranded,
    Loses,
    /// See `caution`.
    Wait,
    Nothing,
    Serverless,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OtherSize {
    pub rus: Rus,
    pub monthly_saving: Money,
}

impl OtherSize {
    pub(crate) fn of(tariff: &Tariff, months: &[Rc<Needs>], term: Term) -> OtherSize {
        let offer = Offer::new(tariff, months, term, Rus(0), Rus(0));
        let rus = offer.best();
        OtherSize { rus, monthly_saving: offer.monthly_saving(rus) }
    }
}

/// The ledger to size on, and the other one if the advice changes anything.
fn ledgers<'a>(
    account: &'a PricedAccount,
    advised: &'a Decision,
    settings: Settings,
) -> (&'a Ledger, Option<&'a Ledger>) {
    let (today, differs) = (account.ledger(), !advised.change.is_empty());
    match settings {
        Settings::Today => (today, differs.then_some(&advised.ledger)),
        Settings::Advised => (&advised.ledger, differs.then_some(today)),
    }
}

/// A new term outlasts what is held, so `advised` is the decision that is best without that.
pub(crate) fn size(
    account: &PricedAccount,
    advised: &Decision,
    options: ReservationOptions,
) -> Result<Sizing, Error> {
    let term = validate::term(options.years)?;
    validate::reserved(options.buy.unwrap_or_default()).map_err(|error| error.at("buy"))?;
    let (ledger, other) = ledgers(account, advised, options.settings);
    let (months, held) = (sizing::needs_by_month(account, ledger, term), account.held.rus);
    let at_load = |share| sizing::needs_at(account, ledger, share, ledger.tariff.clone());
    let deal = Deal::of(&ledger.tariff, term, &months, (&months, held), &at_load, options.buy);
    let (buy, saving) = (deal.commitment.rus, deal.saving);
    let caution = reserving::caution(account, advised, ledger, term, deal.judged());
    let verdict = Verdict::of(account, ledger, &deal.commitment, (deal.additional_rus, saving), caution);
    let pays = matches!(verdict, Verdict::Buy { .. } | Verdict::NotBest { .. });
    let to_be_advised = other.filter(|_| pays && options.settings == Settings::Today);
    let stranded =
        to_be_advised.and_then(|advised| reserving::stranded(account, advised, term, (buy, saving)));
    let varies = !Rc::ptr_eq(&months[0], &months[months.len() - 1]);
    let mut summary =
        words::reservation::verdict(account, &verdict, options.years, (held, account.held.next_expiry()))
            .then((pays && varies).then(words::reservation::over_the_term))
            .then(stranded.map(words::reservation::stranded));
    if pays && other.is_some() && options.settings == Settings::Advised {
        summary = words::reservation::changes_first().then([summary]);
    }
    let other_size =
        |other: &Ledger| OtherSize::of(&other.tariff, &sizing::needs_by_month(account, other, term), term);
    Ok(deal.lay_out(Judged {
        verdict,
        summary,
        caution: caution.map(|caution| words::reservation::caution(account, caution)),
        stranded,
        certainty: ledger.certainty(Side::Least),
        held_rus: held,
        pay_as_you_go: ledger
            .pay_as_you_go(Side::Least, Rus(0))
            .map(|cost| bill::monthly(cost, ledger.hours)),
        on_other_settings: other.map(other_size),
    }))
}
