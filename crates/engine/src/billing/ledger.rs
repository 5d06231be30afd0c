//! An account's replays added up: the free tier shared out, the meter, and what it all costs.

use ruscope_rules::{backup, bill, free, serverless};

use super::{Rate, Tariff};
use crate::load::Replay;
use crate::prelude::*;
use crate::reserve::{Held, Needs};
use crate::scenario::{BackupPolicy, Meter};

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
    /// Meter RU/s by region and hour, before the free tier.
    gross: Vec<Vec<u64>>,
    free: Vec<Free>,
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
        let mut gross = vec![vec![0; hours]; tariff.regions.len()];
        for replay in &replays {
            post(&mut gross, &tariff, replay, 1);
        }
        let free = share_free_tier(&tariff, hours, replays.len(), &|at| &replays[at]);
        Ledger { tariff, hours, replays, gross, free }
    }

    pub fn replace(&mut self, resource: usize, replay: Rc<Replay>) {
        if Rc::ptr_eq(&self.replays[resource], &replay) {
            return;
        }
        post(&mut self.gross, &self.tariff, &self.replays[resource], -1);
        post(&mut self.gross, &self.tariff, &replay, 1);
        self.replays[resource] = replay;
        self.free = share_free_tier(&self.tariff, self.hours, self.replays.len(), &|at| &self.replays[at]);
    }

    /// Meter RU/s by region and hour, after the free tier.
    pub fn meter(&self) -> Vec<Vec<u64>> {
        let mut meter = self.gross.clone();
        for free in &self.free {
            let metering = self.tariff.metering(self.replays[free.resource].trial.setting.mode, free.region);
            for (meter, &covered) in meter[free.region].iter_mut().zip(&free.hourly) {
                *meter -= bill::meter(covered, metering).0;
            }
        }
        meter
    }

    /// The RU/s that the free tier takes off a resource in a region, hour by hour. Empty if none.
    pub fn free_hours(&self, resource: usize, region: usize) -> &[Rus] {
        covered(&self.free, resource, region)
    }

    /// One resource's throughput over the hours, after the free tier and before any reservation.
    pub fn resource_cost(&self, resource: usize) -> Option<Money> {
        self.price(resource, &self.replays[resource], &self.free)
    }

    /// The same for a month, were the resource replayed like this and the others left alone.
    pub fn monthly_if(&self, resource: usize, replay: &Replay) -> Option<Money> {
        let free = self.free_if(resource, replay);
        self.price(resource, replay, &free).map(|cost| bill::monthly(cost, self.hours))
    }

    /// That, less what the free tier is then worth to the others. It moves as the account's bill does.
    pub fn net_monthly_if(&self, resource: usize, replay: &Replay) -> Option<Money> {
        let free = self.free_if(resource, replay);
        let worth = |free: &Free| {
            let mode = self.replays[free.resource].trial.setting.mode;
            self.tariff.cost(mode, free.region, free.hourly.iter().copied().sum())
        };
        let others = free.iter().filter(|free| free.resource != resource).map(worth).sum();
        self.price(resource, replay, &free).map(|cost| bill::monthly(cost - others, self.hours))
    }

    fn free_if(&self, resource: usize, replay: &Replay) -> Vec<Free> {
        let swapped = |at: usize| if at == resource { replay } else { &*self.replays[at] };
        share_free_tier(&self.tariff, self.hours, self.replays.len(), &swapped)
    }

    fn price(&self, resource: usize, replay: &Replay, free: &[Free]) -> Option<Money> {
        let mode = replay.trial.setting.mode;
        if mode == Mode::Serverless {
            return replay.served.as_ref().map(|served| self.serverless_cost(served.iter().sum()));
        }
        let paid = |(region, &billed): (usize, &Rus)| {
            self.tariff.cost(mode, region, billed - covered(free, resource, region).iter().copied().sum())
        };
        Some(replay.billed_totals.iter().enumerate().map(paid).sum())
    }

    /// What a load, summed over seconds, costs on serverless.
    pub fn serverless_cost(&self, served: f64) -> Money {
        let rate = self.tariff.throughput(Mode::Serverless, 0).net;
        serverless::cost(Load((served + 0.5) as u64), rate, self.tariff.regions[0].zone_redundant)
    }

    pub fn is_serverless(&self) -> bool {
        self.replays.iter().any(|replay| replay.trial.setting.mode == Mode::Serverless)
    }

    /// The throughput over the hours that `reserved` does not cover.
    pub fn pay_as_you_go(&self, reserved: Rus) -> Option<Money> {
        let full: Money = (0..self.replays.len()).map(|at| self.resource_cost(at)).sum::<Option<_>>()?;
        Some(if reserved == Rus(0) { full } else { full - Needs::of(self).worth(reserved).into_iter().sum() })
    }

    /// A month of the account with these reservations and this much stored.
    pub fn monthly(&self, scenario: &Scenario, held: &Held, stored: Storage) -> Cost {
        let throughput = self.pay_as_you_go(held.rus).map(|cost| bill::monthly(cost, self.hours));
        let charges = self.storage_charges(scenario, stored);
        let sum = |backup: bool| {
            charges.iter().filter(|it| (it.meter != Meter::Storage) == backup).map(|it| it.monthly).sum()
        };
        Cost::new(throughput, bill::monthly(held.hourly, 1), sum(false), sum(true))
    }

    /// Storage in every region, then any backup that is not free.
    pub fn storage_charges(&self, scenario: &Scenario, stored: Storage) -> Vec<StorageCharge> {
        let charge = |meter, region: usize, size: Storage, free: Storage| {
            let rate = self.tariff.regions[region].rate(meter);
            StorageCharge { meter, region, size, free, rate, monthly: bill::storage(size - free, rate.net) }
        };
        let regions = 0..self.tariff.regions.len();
        let mut left = if self.is_serverless() { Storage(0) } else { self.tariff.free.storage };
        let mut charges: Vec<_> = regions
            .clone()
            .map(|at| charge(Meter::Storage, at, stored, free::take(&mut left, stored)))
            .collect();
        let policy = scenario.account.backup;
        let (meter, size, regions) = match policy.policy {
            BackupPolicy::Periodic => (
                Meter::PeriodicBackup,
                backup::periodic(stored, policy.interval_hours, policy.retention_hours),
                0..1,
            ),
            BackupPolicy::Continuous7Days => {
                (Meter::ContinuousBackup, backup::continuous(stored, 7), regions)
            }
            BackupPolicy::Continuous30Days | BackupPolicy::Continuous35Days => {
                (Meter::ContinuousBackup, backup::continuous(stored, 30), regions)
            }
        };
        charges.extend(regions.map(|at| charge(meter, at, size, Storage(0))));
        charges.retain(|charge| charge.size > Storage(0));
        charges
    }
}

pub struct StorageCharge {
    pub meter: Meter,
    pub region: usize,
    pub size: Storage,
    pub free: Storage,
    pub rate: Rate,
    pub monthly: Money,
}

fn post(gross: &mut [Vec<u64>], tariff: &Tariff, replay: &Replay, sign: i64) {
    for (region, (gross, billed)) in gross.iter_mut().zip(&replay.billed).enumerate() {
        let metering = tariff.metering(replay.trial.setting.mode, region);
        for (gross, &level) in gross.iter_mut().zip(billed) {
            *gross = gross.wrapping_add_signed(sign * bill::meter(Rus(level.into()), metering).0 as i64);
        }
    }
}

/// Region by region, manual resources first, until the allowance is gone in every hour.
fn share_free_tier<'a>(
    tariff: &Tariff,
    hours: usize,
    resources: usize,
    replay: &dyn Fn(usize) -> &'a Replay,
) -> Vec<Free> {
    let mut shares = Vec::new();
    if tariff.free.rus == Rus(0) {
        return shares;
    }
    let mut left = vec![tariff.free.rus; hours];
    for region in 0..tariff.regions.len() {
        for mode in [Mode::Manual, Mode::Autoscale] {
            for resource in (0..resources).filter(|&at| replay(at).trial.setting.mode == mode) {
                let billed = left.iter_mut().zip(&replay(resource).billed[region]);
                let hourly = billed.map(|(left, &level)| free::take(left, Rus(level.into()))).collect();
                shares.push(Free { resource, region, hourly });
                if left.iter().all(|&left| left == Rus(0)) {
                    return shares;
                }
            }
        }
    }
    shares
}

fn covered(free: &[Free], resource: usize, region: usize) -> &[Rus] {
    free.iter()
        .find(|free| free.resource == resource && free.region == region)
        .map_or(&[], |free| &free.hourly)
}

impl Calculator {
    /// Data plus index in one region, over all resources.
    pub(crate) fn stored(&self) -> Storage {
        self.scenario.resources.iter().map(crate::scenario::Resource::storage).sum()
    }

    /// A month at the scenario's settings, without the rest of the report.
    pub(crate) fn monthly(&self) -> Cost {
        self.ledger().monthly(&self.scenario, &self.held(0), self.stored())
    }
}
