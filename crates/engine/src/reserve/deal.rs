//! The figures of a purchase, which are worked out alike for one account and for pooled hours.

use ruscope_rules::reservation::{SMALL, Term};

use super::{OtherSize, ReservationVerdict, Sizing};
use crate::choosing::reserving::Verdict;
use crate::prelude::*;
use crate::pricing::{Needs, Tariff};
use crate::sizing::{Commitment, Offer};
use crate::{billing, commands};

pub struct Deal<'a> {
    tariff: &'a Tariff,
    term: Term,
    today: &'a Needs,
    /// Were nothing held, and its best size.
    fresh: (Offer, Rus),
    on_top: Option<Offer>,
    pub additional_rus: Rus,
    /// Of the amount asked about, or else of `additional_rus`.
    pub commitment: Commitment,
    pub saving: Money,
}

/// What is made of a [`Deal`].
pub struct Judged {
    pub verdict: Verdict,
    pub summary: Phrase,
    pub caution: Option<Phrase>,
    pub stranded: Option<Money>,
    pub certainty: Certainty,
    pub held_rus: Rus,
    /// A month's throughput with no reservation.
    pub pay_as_you_go: Option<Money>,
    pub on_other_settings: Option<OtherSize>,
}

impl<'a> Deal<'a> {
    /// `months` are the needs were nothing held. A purchase comes on top of `held`, which `drawing` draw on.
    pub fn of(
        tariff: &'a Tariff,
        term: Term,
        months: &'a [Rc<Needs>],
        (drawing, held): (&[Rc<Needs>], Rus),
        at_load: &dyn Fn(f64) -> Needs,
        buy: Option<Rus>,
    ) -> Deal<'a> {
        let offer = |months, held| Offer::new(tariff, months, term, held, buy.unwrap_or_default());
        let fresh = offer(months, Rus(0));
        let on_top = (held > Rus(0) || !Rc::ptr_eq(&months[0], &drawing[0])).then(|| offer(drawing, held));
        let rus = fresh.best();
        let (extra, additional_rus) = on_top.as_ref().map_or((&fresh, rus), |offer| (offer, offer.best()));
        let buy = buy.unwrap_or(additional_rus);
        let (commitment, saving) = (Commitment::of(drawing, at_load, extra, buy), extra.monthly_saving(buy));
        Deal {
            tariff,
            term,
            today: &months[0],
            fresh: (fresh, rus),
            on_top,
            additional_rus,
            commitment,
            saving,
        }
    }

    fn extra(&self) -> &Offer {
        self.on_top.as_ref().unwrap_or(&self.fresh.0)
    }

    /// The purchase that the data must support, with its saving: the one asked about if that pays, else the best.
    pub fn judged(&self) -> (Rus, Money) {
        let pays = self.commitment.rus > Rus(0) && self.saving > Money::ZERO;
        let rus = if pays { self.commitment.rus } else { self.additional_rus };
        (rus, self.extra().monthly_saving(rus))
    }

    pub fn lay_out(self, judged: Judged) -> Sizing {
        let (&(ref fresh, rus), full_cover_rus) = (&self.fresh, self.today.full_cover());
        let purchase = self.extra().baskets.purchases(self.commitment.rus);
        let pays_from = Value::Share(SMALL.discount(self.term, false).complement().to_f64());
        let mut working = vec![
            say!("An hour needs its billed RU/s × the meter's multiplier × each region's ratio. The highest need is {} RU/s.", full_cover_rus)
                .by(Rule::ResConsumption),
            say!("Unused hours are paid for too, so at list prices 100 more RU/s pays only if it is used in more than {} of hours.", pays_from)
                .by(Rule::ResTiers),
        ];
        working.extend(purchase.iter().map(|purchase| billing::purchase_working(self.tariff, purchase)));
        if self.commitment.rus > Rus(0) {
            let (price, saving) = (self.commitment.monthly_price, self.saving);
            let text = say!(
                "It replaces {} of pay-as-you-go and costs {}, which saves {} a month",
                saving + price,
                price,
                saving
            );
            working.push(text.by(Rule::ResConsumption));
        }
        let rule = if matches!(judged.verdict, Verdict::Wait(_)) { Rule::Evidence } else { Rule::ResTiers };
        Sizing {
            years: self.term.years(),
            verdict: match judged.verdict {
                _ if judged.stranded.is_some() => ReservationVerdict::Stranded,
                Verdict::Serverless | Verdict::ServerlessAdvised => ReservationVerdict::Serverless,
                Verdict::Wait(_) => ReservationVerdict::Wait,
                Verdict::Nothing => ReservationVerdict::Nothing,
                Verdict::Loses { .. } => ReservationVerdict::Loses,
                Verdict::NotBest { .. } => ReservationVerdict::NotBest,
                Verdict::Buy { .. } => ReservationVerdict::Buy,
            },
            summary: judged.summary.by(rule),
            rus,
            monthly_saving: fresh.monthly_saving(rus),
            monthly_cost: judged.pay_as_you_go.map(|cost| cost - fresh.monthly_saving_in(self.today, rus)),
            full_cover_rus,
            full_cover_monthly_saving: fresh.monthly_saving(full_cover_rus),
            full_cover_unused_share: 1.0 - self.today.used_share(full_cover_rus),
            held_rus: judged.held_rus,
            additional_rus: self.additional_rus,
            additional_monthly_saving: self.extra().monthly_saving(self.additional_rus),
            steps: commands::reserve(self.tariff, self.term, &purchase),
            purchase,
            commitment: self.commitment,
            certainty: judged.certainty,
            caution: judged.caution.map(|caution| caution.by(Rule::Evidence)),
            monthly_saving_after_changes: judged.stranded,
            on_other_settings: judged.on_other_settings,
            working,
        }
    }
}
