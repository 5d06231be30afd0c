//! `sizeReservation`: the size that saves the most over its term, and what the commitment risks.

mod curves;

pub use curves::ReservationCurves;
pub(crate) use curves::curves;
use ruscope_rules::bill;
use ruscope_rules::reservation::SMALL;

use crate::choosing::Decision;
use crate::choosing::reserving::{self, Verdict};
use crate::commands::{self, Step};
use crate::load::{AdviceOptions, Side};
use crate::prelude::*;
pub use crate::pricing::Purchase;
use crate::pricing::{Ledger, PricedAccount};
use crate::sizing::{self, Offer};
pub use crate::sizing::{Commitment, SavingAtLoad};
use crate::{billing, validate, words};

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
    let fresh = Offer::new(&ledger.tariff, &months, term, Rus(0), options.buy.unwrap_or_default());
    let on_top = (held > Rus(0))
        .then(|| Offer::new(&ledger.tariff, &months, term, held, options.buy.unwrap_or_default()));
    let (rus, full_cover_rus) = (fresh.best(), months[0].full_cover());
    let (extra, additional_rus) = on_top.as_ref().map_or((&fresh, rus), |offer| (offer, offer.best()));
    let buy = options.buy.unwrap_or(additional_rus);
    let (purchase, saving) = (extra.baskets.purchases(buy), extra.monthly_saving(buy));
    let commitment = Commitment::of(account, ledger, &months, extra, buy);

    let judged = if buy > Rus(0) && saving > Money::ZERO { buy } else { additional_rus };
    let caution = reserving::caution(account, advised, ledger, term, (judged, extra.monthly_saving(judged)));
    let verdict = Verdict::of(account, ledger, &commitment, (additional_rus, saving), caution);
    let pays = matches!(verdict, Verdict::Buy { .. } | Verdict::NotBest { .. });
    let to_be_advised = other.filter(|_| pays && options.settings == Settings::Today);
    let stranded =
        to_be_advised.and_then(|advised| reserving::stranded(account, advised, term, (buy, saving)));
    let varies = !Rc::ptr_eq(&months[0], &months[months.len() - 1]);
    let mut summary = words::reservation::verdict(account, &verdict, options.years)
        .then((pays && varies).then(words::reservation::over_the_term))
        .then(stranded.map(words::reservation::stranded));
    if pays && other.is_some() && options.settings == Settings::Advised {
        summary = words::reservation::changes_first().then([summary]);
    }

    let pays_from = Value::Share(SMALL.discount(term, false).complement().to_f64());
    let mut working = vec![
        say!("An hour needs its billed RU/s × the meter's multiplier × each region's ratio. The highest need is {} RU/s.", full_cover_rus)
            .by(Rule::ResConsumption),
        say!("Unused hours are paid for too, so at list prices 100 more RU/s pays only if it is used in more than {} of hours.", pays_from)
            .by(Rule::ResTiers),
    ];
    working.extend(purchase.iter().map(|purchase| billing::purchase_working(&account.tariff, purchase)));
    if buy > Rus(0) {
        let price = commitment.monthly_price;
        let text = say!(
            "It replaces {} of pay-as-you-go and costs {}, which saves {} a month",
            saving + price,
            price,
            saving
        );
        working.push(text.by(Rule::ResConsumption));
    }
    let today = ledger.pay_as_you_go(Side::Least, Rus(0)).map(|cost| bill::monthly(cost, ledger.hours));
    let other_size = |other: &Ledger| {
        let offer =
            Offer::new(&other.tariff, &sizing::needs_by_month(account, other, term), term, Rus(0), Rus(0));
        let rus = offer.best();
        OtherSize { rus, monthly_saving: offer.monthly_saving(rus) }
    };
    Ok(Sizing {
        years: options.years,
        verdict: match verdict {
            _ if stranded.is_some() => ReservationVerdict::Stranded,
            Verdict::Serverless | Verdict::ServerlessAdvised => ReservationVerdict::Serverless,
            Verdict::Wait(_) => ReservationVerdict::Wait,
            Verdict::Nothing => ReservationVerdict::Nothing,
            Verdict::Loses { .. } => ReservationVerdict::Loses,
            Verdict::NotBest { .. } => ReservationVerdict::NotBest,
            Verdict::Buy { .. } => ReservationVerdict::Buy,
        },
        summary: summary.by(if matches!(verdict, Verdict::Wait(_)) {
            Rule::Evidence
        } else {
            Rule::ResTiers
        }),
        rus,
        monthly_saving: fresh.monthly_saving(rus),
        monthly_cost: today.map(|cost| cost - fresh.monthly_saving_in(&months[0], rus)),
        full_cover_rus,
        full_cover_monthly_saving: fresh.monthly_saving(full_cover_rus),
        full_cover_unused_share: 1.0 - months[0].used_share(full_cover_rus),
        held_rus: held,
        additional_rus,
        additional_monthly_saving: extra.monthly_saving(additional_rus),
        steps: commands::reserve(&account.tariff, term, &purchase),
        purchase,
        commitment,
        certainty: ledger.certainty(Side::Least),
        caution: caution.map(|caution| words::reservation::caution(account, caution).by(Rule::Evidence)),
        monthly_saving_after_changes: stranded,
        on_other_settings: other.map(other_size),
        working,
    })
}
