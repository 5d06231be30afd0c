//! What each change saves the estate: its account's own saving, less the shared reservation that it leaves unused.

use super::Members;
use super::advised::{Advised, Move, Parts, Picks};
use super::pool::{Counting, Pool};
use crate::choosing::is_worthwhile;
use crate::load::Side;
use crate::prelude::*;
use crate::pricing::{Ledger, Needs, Pooled};

/// Which changes are made in each priced account, and what each saves.
#[derive(Clone)]
pub struct Counted {
    pub picks: Vec<Picks>,
    pub savings: Vec<Parts<Money>>,
}

impl Counted {
    /// Every change that still pays beside the shared reservations.
    pub fn worthwhile(members: &Members, advised: &[Rc<Advised>]) -> Counted {
        let mut all =
            Counted::own(advised, advised.iter().map(|it| Parts::all(it.account(), true)).collect());
        let before = all.picks.clone();
        all.charge(members, advised, true);
        // A switch can be worth making only for the changes that need it, so it is judged after them.
        for (at, advised) in advised.iter().enumerate().filter(|&(at, _)| shares(members, at)) {
            let is_needed =
                advised.moves.iter().any(|one| one.needs_switch && advised.is_picked(one, &all.picks[at]));
            let is_alone = advised.moves.first().is_some_and(|one| one.choices.is_empty());
            let on = advised.now().dynamic_scaling_saving;
            if is_alone && !is_needed && !is_worthwhile(members.tariff(), all.savings[at].switch, on) {
                all.picks[at].switch = false;
            }
        }
        if all.picks == before { all } else { Counted::of(members, advised, all.picks) }
    }

    pub fn of(members: &Members, advised: &[Rc<Advised>], picks: Vec<Picks>) -> Counted {
        let mut counted = Counted::own(advised, picks);
        counted.charge(members, advised, false);
        counted
    }

    pub fn saving(&self) -> Money {
        self.savings.iter().map(Parts::sum).sum()
    }

    fn own(advised: &[Rc<Advised>], picks: Vec<Picks>) -> Counted {
        Counted { savings: advised.iter().zip(&picks).map(|(it, picks)| it.savings(picks)).collect(), picks }
    }

    /// Takes off what each change, the largest first, leaves unused. With `may_drop`, one that then does not pay goes.
    fn charge(&mut self, members: &Members, advised: &[Rc<Advised>], may_drop: bool) {
        for pool in members.pools.iter().filter(|pool| pool.held.rus > Rus(0)) {
            let mut moves: Vec<(usize, &Move)> = Vec::new();
            for (place, &at) in pool.members.iter().enumerate() {
                let picked =
                    advised[at].moves.iter().filter(|one| advised[at].is_picked(one, &self.picks[at]));
                moves.extend(picked.map(|one| (place, one)));
            }
            moves.sort_by_cached_key(|&(place, one)| {
                let at = pool.members[place];
                (!one.choices.is_empty(), -advised[at].saving_of(one, &self.savings[at]))
            });
            let mut draws = Draws::of(members, pool, advised);
            for (place, one) in moves {
                let at = pool.members[place];
                let own = advised[at].saving_of(one, &self.savings[at]);
                let pays = |lost: Money| {
                    let is_forced = !may_drop || one.is_cure || one.choices.is_empty() || lost <= Money::ZERO;
                    is_forced || is_worthwhile(members.tariff(), own - lost, own)
                };
                match draws.make(place, &advised[at], one, pays) {
                    Some(lost) => *advised[at].lead(one, &mut self.savings[at]) += -lost,
                    None => advised[at].pick(one, &mut self.picks[at], false),
                }
            }
        }
    }
}

fn shares(members: &Members, at: usize) -> bool {
    members.pools.iter().any(|pool| pool.held.rus > Rus(0) && pool.members.contains(&at))
}

/// A pool's draws on what it shares, as changes are made one by one.
///
/// An hour saves what it needed beyond the reservation, up to what the change takes off. So each change is taken on
/// the side where it takes off least, from a pool that is at its least and from one at its most.
struct Draws<'a> {
    members: &'a Members,
    pool: &'a Pool,
    /// Each member's ledger so far, the side that it is taken on, and its needs there.
    accounts: Vec<(Ledger, Side, Needs)>,
    /// On each side that differs, with what the reservation was worth before any change.
    pooled: Vec<(Pooled, [Money; 2])>,
    lost: Money,
}

impl<'a> Draws<'a> {
    fn of(members: &'a Members, pool: &'a Pool, advised: &[Rc<Advised>]) -> Draws<'a> {
        let today = |at: usize| advised[at].account().ledger();
        let account = |&at: &usize| {
            let cost = |ledger: &Ledger, side| ledger.pay_as_you_go(side, Rus(0)).unwrap_or_default();
            let [least, most] =
                Side::BOTH.map(|side| cost(today(at), side) - cost(&advised[at].now().ledger, side));
            let side = if most < least { Side::Most } else { Side::Least };
            let needs = Needs::of(today(at), side);
            (today(at).clone(), side, needs)
        };
        let is_open = pool.members.iter().any(|&at| today(at).replays.iter().any(|it| !it.has_one_bill()));
        let pooled = Side::BOTH[..1 + usize::from(is_open)].iter().map(|&side| {
            let pooled =
                pool.pooled(&members.priced, Counting::BeyondOwn, &|at| Rc::new(Needs::of(today(at), side)));
            let worth = pool.monthly_worth(&members.priced, &pooled);
            (pooled, worth)
        });
        Draws {
            members,
            pool,
            accounts: pool.members.iter().map(account).collect(),
            pooled: pooled.collect(),
            lost: Money::ZERO,
        }
    }

    /// Makes a move if it `pays` for the worth that the reservation loses by it, and gives that.
    fn make(
        &mut self,
        place: usize,
        advised: &Advised,
        one: &Move,
        pays: impl Fn(Money) -> bool,
    ) -> Option<Money> {
        let (ledger, side, before) = &mut self.accounts[place];
        let (priced, held) = (&self.members.priced, advised.account().held.rus);
        let (hours, replays) = (&self.pool.hours(priced).own[place], ledger.replays.clone());
        advised.make(advised.now(), one, ledger);
        let after = Needs::of(ledger, *side);
        let shift = |all: &mut [(Pooled, [Money; 2])], sign: i64| {
            for (pooled, _) in all {
                pooled.add(&after, held, hours, sign);
                pooled.add(before, held, hours, -sign);
            }
        };
        shift(&mut self.pooled, 1);
        // The order in which accounts draw is unknown, so the one that loses more counts.
        let lost = |(pooled, was): &(Pooled, [Money; 2])| {
            let is = self.pool.monthly_worth(priced, pooled);
            (was[0] - is[0]).max(was[1] - is[1])
        };
        let lost = self.pooled.iter().map(lost).max()?;
        if !pays(lost - self.lost) {
            shift(&mut self.pooled, -1);
            replays.into_iter().enumerate().for_each(|(at, replay)| ledger.replace(at, replay));
            return None;
        }
        *before = after;
        Some(lost - core::mem::replace(&mut self.lost, lost))
    }
}
