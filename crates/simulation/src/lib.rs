//! A simulated Azure: synthetic accounts with a known load, what Azure would export about them, and the truth.
//!
//! It is the oracle for the importer and the engine, so it shares no code with them.
//! Time is in whole hours from the start of the data, and money is in US dollars.
//!
//! ```sh
//! cargo test -p ruscope-simulation                           # the examples and a sample of seeds
//! RUSCOPE_SEEDS=0..5000 cargo test -p ruscope-simulation     # a long run
//! RUSCOPE_SEEDS=17 cargo test -p ruscope-simulation seeded   # one seed
//! cargo run -p ruscope-simulation --example seed -- 17 out   # its files, and the truth
//! ```

mod account;
mod best;
mod bill;
mod case;
mod change;
mod export;
mod flaws;
mod generate;
mod month;
mod prices;
mod resource;
mod serve;
mod turn;

pub use account::{Account, Api, Region};
pub use best::best_change;
pub use bill::Bill;
pub use case::Case;
pub use change::{Change, NewSetting};
pub use export::stand_in::{NOW, StandIn};
pub use export::{File, Kind, export, export_window};
pub use flaws::Flaws;
pub use month::{Month, as_it_was};
pub use prices::{LOCATIONS, Location};
pub use resource::{Mode, Partition, Resource, Setting};
pub use turn::Turn;

pub const DAY: usize = 24;
pub const WEEK: usize = 7 * DAY;

/// The most RU/s that one physical partition can be given.
const PARTITION_RUS: u64 = 10_000;
const SERVERLESS_PARTITION_RUS: u64 = 5_000;

/// Rounds up to a multiple of `step`, except for what is only floating-point error.
fn round_up(value: f64, step: u64) -> u64 {
    (value / step as f64 - 1e-9).ceil() as u64 * step
}
