//! An account's replays added up on each side: the free tier shared out, the meter, and what it all costs.

use core::cell::OnceCell;

use ruscope_rules::{bill, free, serverless};

use super::{Held, Needs, Tariff, storage};
use crate::load::{Levels, Outlook, Replay, Side};
use crate::prelude::*;
use crate::scenario::{Backup, Meter};

/// Two sides this near, as a share of the most, are one figure.
pub const AGREEMENT: f64 = 0.001;
/// An estimate stays one while its two sides are this near.
const NEAR: f64 = 0.05;

/// `null` marks what the data cannot give.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Cost {
    /// The pay-as-you-go part.
    pub throughput: Option<Money>,
    pub reservation: Money,
    pub storage: Money,
    pub backup: Money,
    pub total: Option<Money>,
}

impl Cost {
    pub(crate) fn new(throughput: Option<Money>, reservation: Money, storage: Money, backup: Money) -> Cost {
        let total = throughput.map(|throughput| throughput + reservation + storage + backup);
        Cost { throughput, reservation, storage, backup, total }
    }
}

#[derive(Clone)]
pub struct Ledger {
    pub tariff: Rc<Tariff>,
    pub hours: usize,
    pub replays: Vec<Rc<Replay>>,
    sides: [Sums; 3],
    /// The resources whose two sides differ.
    open: usize,
}

/// One side's meter RU/s, before the free tier.
#[derive(Clone)]
struct Sums {
    by_region: Vec<u64>,
    /// By region and hour, once something has asked.
    hourly: OnceCell<Vec<Vec<u64>>>,
    free: OnceCell<Vec<Free>>,
}

/// The RU/s that the free tier takes off one resource in one region, hour by hour.
#[derive(Clone)]
struct Free {
    resource: usize,
    region: usize,
    hourly: Vec<Rus>,
}

impl Ledger {
    pub fn new(tariff: Rc<Tariff>, hours: usize, replays: Vec<Rc<Replay>>) -> Ledger {
        let empty =
            Sums { by_region: vec![0; tariff.regions.len()], hourly: OnceCell::new(), free: OnceCell::new() };
        let mut ledger = Ledger {
            tariff,
            hours,
            replays: Vec::new(),
            sides: [empty.clone(), empty.clone(), empty],
            open: 0,
        };
        replays.iter().for_each(|replay| ledger.post(replay, 1));
        Ledger { replays, ..ledger }
    }

    pub fn replace(&mut self, resource: usize, replay: Rc<Replay>) {
        if !Rc::ptr_eq(&self.replays[resource], &replay) {
            self.post(&replay, 1);
            let old = core::mem::replace(&mut self.replays[resource], replay);
            self.post(&old, -1);
        }
    }

    fn post(&mut self, replay: &Replay, sign: i64) {
        self.open = self.open.wrapping_add_signed(sign as isize * isize::from(!replay.has_one_bill()));
        for (sums, side) in self.sides.iter_mut().zip([Side::Least, Side::Most, Side::Expected]) {
            for (region, (sum, &total)) in
                sums.by_region.iter_mut().zip(&replay.levels(side).totals).enumerate()
            {
                let metering = self.tariff.metering(replay.trial.setting.mode, region);
                *sum = sum.wrapping_add_signed(sign * bill::meter(total, metering).0 as i64);
            }
            if let Some(hourly) = sums.hourly.get_mut() {
                post_hours(hourly, &self.tariff, replay, side, sign);
            }
            sums.free.take();
        }
    }

    /// While the sides agree, one does the work for both.
    fn sums(&self, side: Side) -> &Sums {
        &self.sides[if self.open == 0 { 0 } else { side as usize }]
    }

    fn free(&self, side: Side) -> &[Free] {
        self.sums(side).free.get_or_init(|| self.share_free_tier(side, &|at| &self.replays[at]))
    }

    /// A figure on each side.
    pub fn on_both_sides<T: Copy>(&self, figure: impl Fn(Side) -> T) -> [T; 2] {
        if self.open == 0 { [figure(Side::Least); 2] } else { Side::BOTH.map(figure) }
    }

    /// The side that the report gives, so that its total is a true bound: the one that most of the doubt leans to.
    ///
    /// Where some resources are expected at their least and the rest at their most, neither side is near the month.
    /// Where a load is still moving, neither bounds it.
    pub fn shown(&self) -> Side {
        let open = self.replays.iter().filter(|replay| !replay.has_one_bill());
        let [to_least, to_most] = Side::BOTH.map(|side| {
            let leaning = open.clone().filter(|replay| replay.sides.shown == side);
            leaning
                .map(|it| it.levels(Side::Most).amount().abs_diff(it.levels(Side::Least).amount()))
                .sum::<u64>()
        });
        let has = |outlook| open.clone().any(|replay| replay.sides.outlook == outlook);
        let is_between = match has(Outlook::AsItWent) {
            // Recent steps that cancel out are load that has moved from one resource to another.
            true => 2 * to_least.min(to_most) > to_least.max(to_most),
            false => has(Outlook::Moving) || to_least.min(to_most) > 0,
        };
        match is_between && !has(Outlook::Bound) {
            true => Side::Expected,
            false if to_most > to_least => Side::Most,
            false => Side::Least,
        }
    }

    /// How far the throughput on one side can be trusted.
    pub fn certainty(&self, side: Side) -> Certainty {
        let caveat = self.replays.iter().fold(Certainty::Exact, |all, replay| all.and(self.caveat(replay)));
        let amount = |side| match self.is_serverless() {
            true => self.replays.iter().map(|replay| replay.levels(side).amount()).sum(),
            false => self.sums(side).by_region.iter().sum(),
        };
        certainty(self.on_both_sides(amount), side, caveat)
    }

    /// The same for one resource.
    pub fn certainty_of(&self, replay: &Replay, side: Side) -> Certainty {
        let totals = Side::BOTH.map(|side| replay.levels(side).amount());
        certainty(
            totals,
            if side == Side::Expected && replay.sides.outlook != Outlook::Moving {
                replay.sides.shown
            } else {
                side
            },
            self.caveat(replay),
        )
    }

    fn caveat(&self, replay: &Replay) -> Certainty {
        replay.caveat.and(Certainty::Estimate.when(self.tariff.is_estimated(replay.trial.setting.mode)))
    }

    /// Meter RU/s by region and hour, after the free tier.
    pub fn meter(&self, side: Side) -> Vec<Vec<u64>> {
        let gross = self.sums(side).hourly.get_or_init(|| {
            let mut gross = vec![vec![0; self.hours]; self.tariff.regions.len()];
            self.replays.iter().for_each(|replay| post_hours(&mut gross, &self.tariff, replay, side, 1));
            gross
        });
        let mut meter = gross.clone();
        for free in self.free(side) {
            let metering = self.tariff.metering(self.replays[free.resource].trial.setting.mode, free.region);
            for (meter, &covered) in meter[free.region].iter_mut().zip(&free.hourly) {
                *meter -= bill::meter(covered, metering).0;
            }
        }
        meter
    }

    /// The RU/s that the free tier takes off a resource in a region, hour by hour. Empty if none.
    pub fn free_hours(&self, side: Side, resource: usize, region: usize) -> &[Rus] {
        covered(self.free(side), resource, region)
    }

    /// One resource's throughput over the hours, after the free tier and before any reservation.
    pub fn resource_cost(&self, side: Side, resource: usize) -> Option<Money> {
        self.price(side, resource, &self.replays[resource], self.free(side))
    }

    /// The same for a month, were the resource replayed like this and the others left alone.
    pub fn monthly_if(&self, side: Side, resource: usize, replay: &Replay) -> Option<Money> {
        let free = self.free_if(side, resource, replay);
        self.price(side, resource, replay, &free).map(|cost| bill::monthly(cost, self.hours))
    }

    /// That, less what the free tier is then worth to the others, on each side. It moves as the account's bill does.
    pub fn net_monthly_if(&self, resource: usize, replay: &Replay) -> Option<[Money; 2]> {
        let net = |side| {
            let free = self.free_if(side, resource, replay);
            let others =
                free.iter().filter(|free| free.resource != resource).map(|free| self.worth(free)).sum();
            self.price(side, resource, replay, &free).map(|cost| bill::monthly(cost - others, self.hours))
        };
        let [least, most] = if replay.has_one_bill() { self.on_both_sides(net) } else { Side::BOTH.map(net) };
        Some([least?, most?])
    }

    fn worth(&self, free: &Free) -> Money {
        let mode = self.replays[free.resource].trial.setting.mode;
        self.tariff.cost(mode, free.region, free.hourly.iter().copied().sum())
    }

    fn free_if(&self, side: Side, resource: usize, replay: &Replay) -> Vec<Free> {
        self.share_free_tier(side, &|at| if at == resource { replay } else { &self.replays[at] })
    }

    fn price(&self, side: Side, resource: usize, replay: &Replay, free: &[Free]) -> Option<Money> {
        let (mode, Levels { totals, served, .. }) = (replay.trial.setting.mode, replay.levels(side));
        if mode == Mode::Serverless {
            return served.as_ref().map(|served| self.serverless_cost(served.iter().sum()));
        }
        let paid = |(region, &billed): (usize, &Rus)| {
            self.tariff.cost(mode, region, billed - covered(free, resource, region).iter().copied().sum())
        };
        Some(totals.iter().enumerate().map(paid).sum())
    }

    /// What a load, summed over seconds, costs on serverless.
    pub fn serverless_cost(&self, served: f64) -> Money {
        let rate = self.tariff.throughput(Mode::Serverless, 0).net;
        serverless::cost(Load((served + 0.5) as u64), rate, self.tariff.regions[0].zone_redundant)
    }

    /// Serverless is for every resource or for none.
    pub fn is_serverless(&self) -> bool {
        self.replays[0].trial.setting.mode == Mode::Serverless
    }

    /// The throughput over the hours that `reserved` does not cover.
    pub fn pay_as_you_go(&self, side: Side, reserved: Rus) -> Option<Money> {
        if self.is_serverless() {
            return (0..self.replays.len()).map(|at| self.resource_cost(side, at)).sum();
        }
        let cost = |(region, &meter): (usize, &u64)| {
            bill::throughput(Rus(meter), self.tariff.throughput(Mode::Manual, region).net)
        };
        let gross: Money = self.sums(side).by_region.iter().enumerate().map(cost).sum();
        let full = gross - self.free(side).iter().map(|free| self.worth(free)).sum();
        Some(if reserved == Rus(0) { full } else { full - Needs::of(self, side).total_worth(reserved) })
    }

    /// A month of the account with these reservations and this much stored.
    pub fn monthly(&self, side: Side, held: &Held, backup: Backup, stored: Storage) -> Cost {
        let throughput = self.pay_as_you_go(side, held.rus).map(|cost| bill::monthly(cost, self.hours));
        let charges = storage::charges(self, backup, stored);
        let sum = |backup: bool| {
            charges.iter().filter(|it| (it.meter != Meter::Storage) == backup).map(|it| it.monthly).sum()
        };
        Cost::new(throughput, bill::monthly(held.hourly, 1), sum(false), sum(true))
    }

    /// Region by region, manual resources first, until the allowance is gone in every hour.
    fn share_free_tier<'a>(&self, side: Side, replay: &dyn Fn(usize) -> &'a Replay) -> Vec<Free> {
        let mut shares = Vec::new();
        if self.tariff.free.rus == Rus(0) {
            return shares;
        }
        let mut left = vec![self.tariff.free.rus; self.hours];
        for (region, mode) in free::order(self.tariff.regions.len()) {
            for resource in (0..self.replays.len()).filter(|&at| replay(at).trial.setting.mode == mode) {
                let billed = left.iter_mut().zip(&replay(resource).levels(side).by_region[region]);
                let hourly = billed.map(|(left, &level)| free::take(left, Rus(level.into()))).collect();
                shares.push(Free { resource, region, hourly });
                if left.iter().all(|&left| left == Rus(0)) {
                    return shares;
                }
            }
        }
        shares
    }
}

/// Exact where the two sides agree, and otherwise the bound that `side` is.
pub fn certainty([least, most]: [u64; 2], side: Side, caveat: Certainty) -> Certainty {
    let gap = least.abs_diff(most) as f64 / most.max(1) as f64;
    match side {
        _ if gap <= AGREEMENT || caveat == Certainty::Estimate && gap <= NEAR => caveat,
        Side::Least => Certainty::AtLeast,
        Side::Most => Certainty::AtMost,
        Side::Expected => Certainty::Estimate,
    }
}

fn post_hours(gross: &mut [Vec<u64>], tariff: &Tariff, replay: &Replay, side: Side, sign: i64) {
    for (region, (gross, billed)) in gross.iter_mut().zip(&replay.levels(side).by_region).enumerate() {
        let metering = tariff.metering(replay.trial.setting.mode, region);
        for (gross, &level) in gross.iter_mut().zip(billed) {
            *gross = gross.wrapping_add_signed(sign * bill::meter(Rus(level.into()), metering).0 as i64);
        }
    }
}

fn covered(free: &[Free], resource: usize, region: usize) -> &[Rus] {
    free.iter()
        .find(|free| free.resource == resource && free.region == region)
        .map_or(&[], |free| &free.hourly)
}
