//! From billed levels to money.

mod account;
mod basket;
mod held;
mod ledger;
mod needs;
mod past;
mod pooled;
pub mod storage;
mod tariff;

pub use account::PricedAccount;
pub use basket::{Baskets, LARGEST, PERIODIC_FROM, Purchase};
pub use held::Held;
pub use ledger::{AGREEMENT, Cost, Ledger};
pub use needs::Needs;
pub use past::{PastBill, PastResource, as_it_was};
pub use pooled::Pooled;
pub use tariff::{Rate, Tariff, allowance};
