//! The names and times of the synthetic account that most tests are about.

use ruscope::Time;

use crate::files::{File, START, Series, file, response};

pub const ORDERS: &str = "databasename=db,collectionname=orders";
pub const EAST: &str = "databasename=db,collectionname=orders,region=East US 2";
pub const WEST: &str = "databasename=db,collectionname=orders,region=West US 2";
pub const GB: f64 = 1_073_741_824.0;

pub fn at_hour(hour: i64) -> Time {
    Time(START + hour * 3_600)
}

/// Hourly Maximums that start `hour` hours in.
pub fn from_hour(hour: i64, name: &str, series: &[Series]) -> File {
    file(&response(name, "maximum", hour * 3_600, 60, series))
}

/// `count` hours of each value in turn.
pub fn runs(parts: &[(usize, f64)]) -> Vec<f64> {
    parts.iter().flat_map(|&(count, value)| vec![value; count]).collect()
}
