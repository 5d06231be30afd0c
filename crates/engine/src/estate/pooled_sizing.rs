//! A pool's hours at some settings, and the sizing that a single account would get from them.

use alloc::borrow::Cow;

use ruscope_rules::{bill, reservation::Term};

use super::pool::{Counting, Pool};
use super::{Members, Selection, floor};
use crate::choosing::reserving::{Caution, Verdict, is_much_less};
use crate::load::Side;
use crate::prelude::*;
use crate::pricing::{Ledger, Needs};
use crate::reserve::{Deal, Judged, OtherSize, Settings, Sizing};
use crate::sizing::Offer;
use crate::words;

/// A pool that has members, over one term.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub members: &'a Members,
    pub selection: &'a Selection,
    pub pool: &'a Pool,
    pub term: Term,
}

/// A pool at one set of settings.
pub struct State<'a> {
    /// For each member.
    ledgers: Vec<Cow<'a, Ledger>>,
    /// Each month's needs, were nothing held.
    all: Vec<Rc<Needs>>,
    /// The same beyond what each account holds for itself.
    pub drawing: Vec<Rc<Needs>>,
}

impl<'a> Question<'a> {
    pub fn state(self, settings: Settings) -> State<'a> {
        let ledger = |&at: &usize| match settings {
            Settings::Today => Cow::Borrowed(self.members.priced[at].account().ledger()),
            Settings::Advised => self.selection.later_ledger(at),
        };
        let ledgers: Vec<_> = self.pool.members.iter().map(ledger).collect();
        let all = self.months(&ledgers, Counting::All);
        let has_own = self.pool.own_held(&self.members.priced) > Rus(0);
        State {
            drawing: if has_own { self.months(&ledgers, Counting::BeyondOwn) } else { all.clone() },
            all,
            ledgers,
        }
    }

    fn months(self, ledgers: &[Cow<Ledger>], counting: Counting) -> Vec<Rc<Needs>> {
        let priced = &self.members.priced;
        let own = self
            .pool
            .members
            .iter()
            .zip(ledgers)
            .map(|(&at, ledger)| priced[at].member.months(ledger, self.term));
        self.pool.by_month(priced, counting, &own.collect::<Vec<_>>())
    }

    /// Buying on top of all that is held.
    pub fn offer(self, drawing: &[Rc<Needs>], buy: Rus) -> Offer {
        Offer::new(&self.pool.tariff, drawing, self.term, self.pool.held.rus, buy)
    }

    /// The account whose doubt weighs most and that doubt, if much of a purchase's saving rests on doubtful data.
    pub fn caution(self, state: &State, (rus, saving): (Rus, Money)) -> Option<(usize, Caution)> {
        let (mut worst, mut heaviest) = (Vec::new(), None);
        for (&at, ledger) in self.pool.members.iter().zip(&state.ledgers) {
            let advised = &self.selection.advised[at];
            if advised.floor().doubt.is_none() {
                worst.push(Cow::Borrowed(&**ledger));
                continue;
            }
            let (doubted, doubt) = floor::doubted(advised.account(), advised.later(), ledger);
            let weight = monthly(ledger).unwrap_or_default() - monthly(&doubted).unwrap_or_default();
            if let Some(doubt) = doubt.filter(|_| heaviest.is_none_or(|(most, _)| weight > most)) {
                heaviest = Some((weight, (at, doubt)));
            }
            worst.push(Cow::Owned(doubted));
        }
        let at_worst = || self.offer(&self.months(&worst, Counting::BeyondOwn), rus).monthly_saving(rus);
        heaviest.map(|(_, doubt)| doubt).filter(|_| is_much_less(at_worst(), saving))
    }

    /// `other` is the pool at the other settings.
    pub fn sizing(self, settings: Settings, [state, other]: [&State; 2], buy: Option<Rus>) -> Sizing {
        let Question { members: Members { priced, .. }, pool, term, .. } = self;
        let at_load = |share| state.drawing[0].scaled(share);
        let deal = Deal::of(&pool.tariff, term, &state.all, (&state.drawing, pool.held.rus), &at_load, buy);
        let (rus, saving, doubt) = (deal.commitment.rus, deal.saving, self.caution(state, deal.judged()));
        // One provisioned account is enough to rule out the verdicts for serverless.
        let place = state.ledgers.iter().position(|ledger| !ledger.is_serverless()).unwrap_or(0);
        let account = priced[pool.members[place]].account();
        let best = (deal.additional_rus, saving);
        let verdict =
            Verdict::of(account, &state.ledgers[place], &deal.commitment, best, doubt.map(|it| it.1));
        let caution = doubt.map(|(at, doubt)| {
            let (name, account) = (&priced[at].name, priced[at].account());
            let why = words::reservation::doubt(account, doubt);
            words::reservation::wait().then([words::estate::about(name, account.name(doubt.resource), why)])
        });

        let is_same = |(a, b): (&Cow<Ledger>, &Cow<Ledger>)| {
            a.replays.iter().zip(&b.replays).all(|(a, b)| a.trial == b.trial)
        };
        let differs = !state.ledgers.iter().zip(&other.ledgers).all(is_same);
        let pays = matches!(verdict, Verdict::Buy { .. } | Verdict::NotBest { .. });
        let after = (pays && differs && settings == Settings::Today)
            .then(|| self.offer(&other.drawing, rus).monthly_saving(rus));
        let stranded = after.filter(|&after| is_much_less(after, saving));
        let held_rus = pool.held.rus + pool.own_held(priced);
        let expiries = pool.members.iter().map(|&at| &priced[at].account().held).chain([&pool.held]);
        let held = (held_rus, expiries.filter_map(|held| held.next_expiry()).min());
        let varies = !Rc::ptr_eq(&state.all[0], &state.all[state.all.len() - 1]);
        let mut summary = (caution.clone().filter(|_| matches!(verdict, Verdict::Wait(_))))
            .unwrap_or_else(|| words::reservation::verdict(account, &verdict, term.years(), held))
            .then((pays && varies).then(words::reservation::over_the_term))
            .then(stranded.map(|_| words::estate::stranded()));
        if pays && differs && settings == Settings::Advised {
            summary = words::estate::changes_first().then([summary]);
        }
        let are_borrowed = pool.hours(priced).are_borrowed;
        let certainties =
            state.ledgers.iter().filter(|it| !it.is_serverless()).map(|it| it.certainty(Side::Least));
        let mut sizing = deal.lay_out(Judged {
            verdict,
            summary,
            caution,
            stranded,
            certainty: certainties.fold(Certainty::Estimate.when(are_borrowed), Certainty::and),
            held_rus,
            pay_as_you_go: state.ledgers.iter().map(|ledger| monthly(ledger)).sum(),
            on_other_settings: differs.then(|| OtherSize::of(&pool.tariff, &other.all, term)),
        });
        sizing.working.extend(are_borrowed.then(words::estate::borrowed_hours));
        sizing
    }
}

/// A month's throughput with no reservation.
fn monthly(ledger: &Ledger) -> Option<Money> {
    ledger.pay_as_you_go(Side::Least, Rus(0)).map(|cost| bill::monthly(cost, ledger.hours))
}
