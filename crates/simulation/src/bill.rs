//! What an account pays for throughput, hour by hour.

use crate::{Account, Mode, prices, serve::Hour};

const HOURS_IN_A_MONTH: f64 = 730.0;
const FREE_RUS: f64 = 1_000.0;
const AUTOSCALE_MULTIPLIER: f64 = 1.5;
const ZONE_MULTIPLIER: f64 = 1.25;

pub struct Bill {
    /// For each hour, each region's charge in the order added.
    hours: Vec<Vec<Charge>>,
    multi_write: bool,
}

struct Charge {
    provisioned: f64,
    /// The reserved RU/s that would cover `provisioned`.
    reservation_need: f64,
    serverless: f64,
}

impl Bill {
    /// `hours` gives what each resource did in each hour.
    pub(crate) fn new<'a>(account: &Account, hours: impl Iterator<Item = Vec<&'a Hour>>) -> Bill {
        Bill { hours: hours.map(|it| charges(account, &it)).collect(), multi_write: account.multi_write }
    }

    /// Accounts with one write region and the same hours, which draw on a reservation in this order.
    pub fn pooled(bills: impl Iterator<Item = Bill>) -> Bill {
        let mut hours: Vec<Vec<Charge>> = Vec::new();
        for bill in bills {
            hours.resize_with(bill.hours.len(), Vec::new);
            hours.iter_mut().zip(bill.hours).for_each(|(all, own)| all.extend(own));
        }
        Bill { hours, multi_write: false }
    }

    /// Over the hours of the data.
    pub fn total(&self) -> f64 {
        self.hours.iter().flatten().map(|charge| charge.provisioned + charge.serverless).sum()
    }

    pub fn monthly(&self) -> f64 {
        self.total() / self.hours.len() as f64 * HOURS_IN_A_MONTH
    }

    /// What a one-year reservation of `rus` takes off a month, after paying for it.
    pub fn reservation_saving(&self, rus: u64) -> f64 {
        let mut covered = 0.0;
        for hour in &self.hours {
            let mut left = rus as f64;
            for charge in hour.iter().filter(|charge| charge.reservation_need > 0.0) {
                let drawn = left.min(charge.reservation_need);
                left -= drawn;
                covered += charge.provisioned * drawn / charge.reservation_need;
            }
        }
        let price = prices::reservation_price(rus, self.multi_write);
        (covered / self.hours.len() as f64 - price) * HOURS_IN_A_MONTH
    }
}

fn charges(account: &Account, resources: &[&Hour]) -> Vec<Charge> {
    let mut free = if account.free_tier { FREE_RUS } else { 0.0 };
    let mut after_free_tier = |rus: f64| {
        let taken = free.min(rus);
        free -= taken;
        rus - taken
    };
    let mut charges = Vec::new();
    for (at, region) in account.regions.iter().enumerate() {
        let in_mode = |mode| resources.iter().filter(move |hour| hour.setting.mode == mode);
        let manual = after_free_tier(in_mode(Mode::Manual).map(|hour| hour.levels[at]).sum());
        let autoscale = after_free_tier(in_mode(Mode::Autoscale).map(|hour| hour.levels[at]).sum());
        let used: f64 = in_mode(Mode::Serverless).map(|hour| hour.used[at]).sum();
        let zones = if region.zone_redundant { ZONE_MULTIPLIER } else { 1.0 };
        let (meter_rus, unit_price) = if account.multi_write {
            (manual + autoscale, region.location.unit_price * 2.0)
        } else {
            (manual * zones + autoscale * AUTOSCALE_MULTIPLIER, region.location.unit_price)
        };
        charges.push(Charge {
            provisioned: meter_rus / 100.0 * unit_price,
            reservation_need: meter_rus * region.location.reservation_ratio,
            serverless: used / 1e6 * zones * region.location.serverless_price,
        });
    }
    charges
}
