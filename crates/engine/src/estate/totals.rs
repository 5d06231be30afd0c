//! `totals`: the month from now on, by account and container, largest first.

use core::cmp::Reverse;

use ruscope_rules::bill;

use super::pool::Counting;
use super::{Members, Unpriced};
use crate::billing;
use crate::load::Side;
use crate::prelude::*;
use crate::pricing::{AGREEMENT, Cost, Ledger, Needs, PricedAccount};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EstateTotals {
    pub currency: String,
    /// Of all that can be priced.
    pub monthly: Cost,
    pub certainty: Certainty,
    /// The least and the most that the total can be, where the data leaves it open and every account is priced.
    pub monthly_range: Option<[Money; 2]>,
    /// The largest first. A shared reservation is divided among them by what they spend on throughput.
    pub accounts: Vec<AccountTotal>,
    pub unpriced: Vec<Unpriced>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AccountTotal {
    pub name: String,
    /// In the estate.
    pub index: usize,
    pub monthly: Cost,
    pub certainty: Certainty,
    /// Of the estate's total, from 0 to 1.
    pub share: f64,
    /// The largest first.
    pub resources: Rc<Vec<ResourceTotal>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourceTotal {
    pub name: Phrase,
    /// Its index in the account.
    pub resource: usize,
    pub setting: Setting,
    /// After the free tier and before any reservation.
    pub monthly_throughput: Option<Money>,
    /// Its part of the account's storage and backup, by size.
    pub monthly_storage: Money,
    /// Those two together.
    pub monthly: Option<Money>,
    pub certainty: Certainty,
}

/// An account's month without the reservations that it shares.
pub struct OwnTotal {
    pub monthly: Cost,
    certainty: Certainty,
    is_open: bool,
    resources: Rc<Vec<ResourceTotal>>,
}

impl OwnTotal {
    pub fn of(account: &PricedAccount) -> OwnTotal {
        let (ledger, side) = (account.ledger(), account.ledger().shown());
        let (monthly, stored) = (account.monthly(ledger, side), account.stored());
        let resource = |at: usize| {
            let throughput = ledger.resource_cost(side, at).map(|cost| bill::monthly(cost, ledger.hours));
            let storage =
                (monthly.storage + monthly.backup).mul_div(account.resource(at).storage().0.into(), stored.0);
            ResourceTotal {
                name: account.name(at),
                resource: at,
                setting: ledger.replays[at].trial.setting,
                monthly_throughput: throughput,
                monthly_storage: storage,
                monthly: throughput.map(|throughput| throughput + storage),
                certainty: ledger.certainty_of(&ledger.replays[at], side),
            }
        };
        let mut resources: Vec<_> = (0..account.models.len()).map(resource).collect();
        resources.sort_by_key(|resource| Reverse(resource.monthly));
        let (certainty, range) = billing::trust(account, &billing::lines(account, side));
        OwnTotal { monthly, certainty, is_open: range.is_some(), resources: Rc::new(resources) }
    }
}

/// The month of each priced account, and of them all.
pub struct Bill {
    pub accounts: Vec<Cost>,
    pub all: Cost,
    /// How much lower it would be if the accounts drew on what they share in the luckiest order.
    luck: Money,
}

impl Bill {
    /// With the accounts as `ledgers` have them, each on the side that `side` picks.
    pub fn of(members: &Members, ledgers: &[&Ledger], side: &dyn Fn(&Ledger) -> Side) -> Bill {
        let priced = &members.priced;
        let own =
            priced.iter().zip(ledgers).map(|(entry, ledger)| entry.account().monthly(ledger, side(ledger)));
        let (mut accounts, mut unused): (Vec<Cost>, _) = (own.collect(), Money::ZERO);
        let mut luck = Money::ZERO;
        for pool in members.pools.iter().filter(|pool| pool.held.rus > Rus(0)) {
            let needs = |at: usize| Rc::new(Needs::of(ledgers[at], side(ledgers[at])));
            let drawing = pool.members.iter().filter(|&&at| !ledgers[at].is_serverless());
            let spent: Vec<_> =
                drawing.map(|&at| (at, accounts[at].throughput.unwrap_or_default())).collect();
            let mut all: Money = spent.iter().map(|&(_, spent)| spent).sum();
            let [least, most] = pool.monthly_worth(priced, &pool.pooled(priced, Counting::BeyondOwn, &needs));
            let mut worth = least.min(all);
            luck += most - least;
            let mut price = bill::monthly(pool.held.hourly, 1);
            for (at, spent) in spent {
                // Each takes its share of what is left, so the last leaves nothing.
                let part = |sum: Money| {
                    if spent == all {
                        sum
                    } else {
                        Money((sum.0 as f64 * spent.to_f64() / all.to_f64()) as i128)
                    }
                };
                let (own_worth, own_price, cost) = (part(worth), part(price), accounts[at]);
                accounts[at] = Cost::new(
                    Some(spent - own_worth),
                    cost.reservation + own_price,
                    cost.storage,
                    cost.backup,
                );
                (worth, price, all) = (worth - own_worth, price - own_price, all - spent);
            }
            unused += price;
        }
        let sum = |part: fn(&Cost) -> Money| accounts.iter().map(part).sum::<Money>();
        let throughput = accounts.iter().filter_map(|cost| cost.throughput).reduce(|a, b| a + b);
        let all = Cost::new(
            throughput,
            sum(|it| it.reservation) + unused,
            sum(|it| it.storage),
            sum(|it| it.backup),
        );
        Bill { accounts, all, luck }
    }

    fn depends_on_order(&self) -> bool {
        share(self.luck, self.all.total).is_some_and(|share| share > AGREEMENT)
    }

    /// Its certainty, given that of each account's figure. It lacks any account that cannot be priced.
    pub fn certainty(&self, members: &Members, own: impl Iterator<Item = Certainty>) -> Certainty {
        let is_borrowed = members
            .pools
            .iter()
            .any(|pool| pool.held.rus > Rus(0) && pool.hours(&members.priced).are_borrowed);
        let is_partial = members.names.len() > 1 && !members.unpriced().is_empty();
        let shared = [
            Certainty::AtLeast.when(is_partial),
            Certainty::AtMost.when(self.depends_on_order()),
            Certainty::Estimate.when(is_borrowed),
        ];
        own.chain(shared).fold(Certainty::Exact, Certainty::and)
    }
}

pub fn totals(members: &Members) -> EstateTotals {
    let ledgers: Vec<&Ledger> = members.priced.iter().map(|entry| entry.account().ledger()).collect();
    let (bill, unpriced) = (Bill::of(members, &ledgers, &Ledger::shown), members.unpriced());
    let own = || members.priced.iter().map(|entry| entry.member.total());
    let range = || {
        let [least, most] = Side::BOTH.map(|side| Bill::of(members, &ledgers, &|_| side));
        let ends = least.all.total.map(|total| total - least.luck).zip(most.all.total);
        ends.map(|(least, most)| [least.min(most), least.max(most)])
    };
    let accounts = members.priced.iter().zip(&bill.accounts).map(|(entry, &monthly)| AccountTotal {
        name: entry.name.clone(),
        index: entry.index,
        monthly,
        certainty: entry.member.total().certainty,
        share: share(monthly.total.unwrap_or_default(), bill.all.total).unwrap_or(0.0),
        resources: entry.member.total().resources.clone(),
    });
    let mut accounts: Vec<_> = accounts.collect();
    accounts.sort_by_key(|account| Reverse(account.monthly.total));
    EstateTotals {
        currency: members.tariff().currency.clone(),
        monthly: bill.all,
        certainty: bill.certainty(members, own().map(|own| own.certainty)),
        monthly_range: (unpriced.is_empty() && (bill.depends_on_order() || own().any(|own| own.is_open)))
            .then(range)
            .flatten(),
        accounts,
        unpriced,
    }
}

/// Today's total.
pub fn today(members: &Members) -> Option<Money> {
    let ledgers: Vec<&Ledger> = members.priced.iter().map(|entry| entry.account().ledger()).collect();
    Bill::of(members, &ledgers, &Ledger::shown).all.total
}

pub fn share(part: Money, of: Option<Money>) -> Option<f64> {
    of.filter(|&whole| whole > Money::ZERO).map(|whole| part.to_f64() / whole.to_f64())
}
