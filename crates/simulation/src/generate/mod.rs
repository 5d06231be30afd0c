//! Makes an account from a seed.

mod life;
mod load;

use chrono::TimeDelta;
use fastrand::Rng;

use crate::{Account, Api, DAY, LOCATIONS, Region, round_up};

const NAMES: [&str; 5] = ["orders", "carts", "events", "users", "stock"];

/// Nothing happens this near either end of the data, so that every state shows for a whole day.
const MARGIN: usize = 2 * DAY;

pub fn account(rng: &mut Rng) -> Account {
    let mut account = Account::new(rng.usize(8..=35));
    account.start += TimeDelta::days(rng.i64(0..60));
    account.api = match rng.bool() {
        true => Api::Nosql,
        false => {
            pick(rng, &[Api::Nosql, Api::Mongodb, Api::Mongodb, Api::Cassandra, Api::Gremlin, Api::Table])
        }
    };
    let serverless = chance(rng, 0.07);
    let region_count = if serverless { 1 } else { pick(rng, &[1, 1, 1, 2, 2, 3]) };
    account.regions = regions(rng, region_count, account.hours);
    // A multi-write account in one region is billed in a way that Microsoft's pages disagree on.
    let lasting = account.regions.iter().filter(|region| region.life.len() == account.hours).count();
    account.multi_write = lasting > 1 && chance(rng, 0.25);
    account.free_tier = !serverless && chance(rng, 0.12);
    let turned_on = Some(moment(rng, &(0..account.hours)));
    account.dynamic_from = pick(rng, &[Some(0), Some(0), Some(0), Some(0), None, None, None, turned_on]);
    if serverless {
        account.dynamic_from = None;
    }
    for name in &NAMES[..pick(rng, &[1, 1, 1, 2, 2, 3, 4, 5])] {
        let mut resource = life::resource(rng, &account, name, serverless);
        load::give(rng, &account, &mut resource);
        account.resources.push(resource);
    }
    if !serverless && chance(rng, 0.12) {
        account.throughput_limit =
            Some(round_up(highest_total(&account) as f64 * between(rng, 1.0, 1.1), 100));
    }
    account
}

fn regions(rng: &mut Rng, count: usize, hours: usize) -> Vec<Region> {
    let mut locations = LOCATIONS;
    rng.shuffle(&mut locations);
    let region = |&location| Region { location, zone_redundant: chance(rng, 0.2), life: 0..hours };
    let mut regions: Vec<_> = locations[..count].iter().map(region).collect();
    if let [_, .., last] = &mut regions[..] {
        let hour = moment(rng, &last.life);
        match rng.u8(0..7) {
            0 => last.life.start = hour,
            // No file says whether a former region had zones.
            1 => (last.life.end, last.zone_redundant) = (hour, false),
            _ => {}
        }
    }
    regions
}

/// The most that the settings came to, over resources and regions.
fn highest_total(account: &Account) -> u64 {
    let total = |hour| {
        let living = account.resources.iter().filter(|resource| resource.life.contains(&hour));
        let rus = living.map(|it| if it.scheduled { it.highest_ahead() } else { it.settings[hour].rus });
        rus.sum::<u64>() * account.regions_at(hour).count() as u64
    };
    (0..account.hours).map(total).max().unwrap_or(0)
}

/// An hour well inside `life`.
fn moment(rng: &mut Rng, life: &std::ops::Range<usize>) -> usize {
    rng.usize(life.start + MARGIN..=life.end - MARGIN)
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

pub fn chance(rng: &mut Rng, probability: f64) -> bool {
    rng.f64() < probability
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
