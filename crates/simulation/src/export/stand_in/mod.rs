//! A stand-in for `az`, which answers the commands that read an account and refuses every other.

mod arguments;
mod resources;
mod rest;

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use chrono::{DateTime, TimeDelta, Utc};

use crate::{Account, Case, LOCATIONS, Region, Resource, Setting};
use arguments::Arguments;

/// When every account's data ends: midnight before Monday 4 January 2027.
pub const NOW: DateTime<Utc> = DateTime::from_timestamp(1_799_020_800, 0).unwrap();
const SUBSCRIPTIONS: [&str; 2] =
    ["00000000-0000-0000-0000-000000000001", "00000000-0000-0000-0000-000000000002"];
const GROUP: &str = "synthetic(eu)";
/// Names that Azure allows, and that a shell or `az` could take for something else.
const NAMES: [&str; 3] = ["@collect.sh", "-it's $(exit 1) \"ü\" & *", "429 (NotFound) a=b"];
const THROTTLED_ONE_IN: u64 = 40;

/// The text for standard output, or for standard error.
type Reply = Result<String, String>;

pub struct StandIn {
    /// Each is named for its index, as `account-0`.
    pub accounts: Vec<Account>,
    /// A folder in which it remembers, from one call to the next, what it has refused once.
    memory: PathBuf,
}

impl StandIn {
    /// One account too large for a single reply, and one for each seed.
    pub fn new(seeds: &[u64], memory: PathBuf) -> StandIn {
        let seeded = seeds.iter().map(|&seed| Case::from_seed(seed).account);
        let mut accounts: Vec<_> = [large()].into_iter().chain(seeded).collect();
        for account in &mut accounts {
            account.start = NOW - TimeDelta::hours(account.hours as i64);
            account.resources.iter_mut().zip(NAMES).for_each(|(it, name)| it.name = name.into());
        }
        StandIn { accounts, memory }
    }

    pub fn run(&self, words: &[String]) -> Reply {
        let arguments = Arguments::parse(words)?;
        let mut hasher = DefaultHasher::new();
        arguments.question().hash(&mut hasher);
        let hash = hasher.finish();
        if hash.is_multiple_of(THROTTLED_ONE_IN) && self.is_first(&format!("throttled-{hash}")) {
            return Err("(TooManyRequests) Too many requests were sent. Try again later.".into());
        }
        match arguments.command()[..] {
            ["account", "list"] => arguments.listed("[].id", SUBSCRIPTIONS.map(String::from)),
            ["cosmosdb", ref command @ ..] => self.cosmosdb(command, &arguments),
            ["rest"] if arguments.get("method")? == "get" => self.rest(&arguments),
            _ => Err(arguments.not_a_read()),
        }
    }

    fn is_first(&self, event: &str) -> bool {
        fs::File::create_new(self.memory.join(event)).is_ok()
    }

    fn find(&self, wanted: &str) -> Result<usize, String> {
        let found = (0..self.accounts.len()).find(|&at| id(at) == wanted);
        found.ok_or_else(|| format!("(ResourceNotFound) There is no {wanted}."))
    }
}

fn id_of(subscription: &str, group: &str, name: &str) -> String {
    format!(
        "/subscriptions/{subscription}/resourceGroups/{group}/providers/Microsoft.DocumentDB/databaseAccounts/{name}"
    )
}

fn id(account: usize) -> String {
    id_of(SUBSCRIPTIONS[account % SUBSCRIPTIONS.len()], GROUP, &format!("account-{account}"))
}

/// 80 partitions in each of three regions since 1 November, of which 30 days come to over 8 MB.
fn large() -> Account {
    let mut account = Account::new(64);
    let region = |&location| Region { location, zone_redundant: false, life: 0..account.hours };
    account.regions = LOCATIONS[..3].iter().map(region).collect();
    let peak = |hour: usize| 100_000.0 + 20_000.0 * (hour % 24) as f64;
    account.resources = vec![Resource::new(&account, Setting::autoscale(800_000), &[1.0 / 80.0; 80], peak)];
    account
}
