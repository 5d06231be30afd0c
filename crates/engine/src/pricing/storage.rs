//! What stored data and its backups cost.

use ruscope_rules::{backup, bill, free};

use super::{Ledger, Rate};
use crate::prelude::*;
use crate::scenario::{Backup, BackupPolicy, Meter};

/// Storage in every region, then any backup that is not free.
pub fn charges(ledger: &Ledger, backup: Backup, stored: Storage) -> Vec<StorageCharge> {
    let charge = |meter, region: usize, size: Storage, free: Storage| {
        let rate = ledger.tariff.regions[region].rate(meter);
        StorageCharge { meter, region, size, free, rate, monthly: bill::storage(size - free, rate.net) }
    };
    let regions = 0..ledger.tariff.regions.len();
    let mut left = if ledger.is_serverless() { Storage(0) } else { ledger.tariff.free.storage };
    let mut charges: Vec<_> =
        regions.clone().map(|at| charge(Meter::Storage, at, stored, free::take(&mut left, stored))).collect();
    let (meter, size, regions) = match backup.policy {
        BackupPolicy::Periodic => (
            Meter::PeriodicBackup,
            backup::periodic(stored, backup.interval_hours, backup.retention_hours),
            0..1,
        ),
        BackupPolicy::Continuous7Days => (Meter::ContinuousBackup, backup::continuous(stored, 7), regions),
        BackupPolicy::Continuous30Days | BackupPolicy::Continuous35Days => {
            (Meter::ContinuousBackup, backup::continuous(stored, 30), regions)
        }
    };
    charges.extend(regions.map(|at| charge(meter, at, size, Storage(0))));
    charges.retain(|charge| charge.size > Storage(0));
    charges
}

pub struct StorageCharge {
    pub meter: Meter,
    pub region: usize,
    pub size: Storage,
    pub free: Storage,
    pub rate: Rate,
    pub monthly: Money,
}
