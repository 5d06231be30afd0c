//! List prices, and what a one-year reservation costs.

/// An Azure region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub name: &'static str,
    /// For 100 manual RU/s for an hour, with one write region.
    pub unit_price: f64,
    /// For a million serverless RU.
    pub serverless_price: f64,
    /// The reserved RU/s that one RU/s here uses up.
    pub reservation_ratio: f64,
}

const fn location(name: &'static str, unit_price: f64, serverless_price: f64, ratio: f64) -> Location {
    Location { name, unit_price, serverless_price, reservation_ratio: ratio }
}

/// Canada Central is here because its ratio does not mirror its price.
pub const LOCATIONS: [Location; 7] = [
    location("East US 2", 0.008, 0.25, 1.0),
    location("West US 2", 0.008, 0.25, 1.0),
    location("West Europe", 0.008, 0.305, 1.0),
    location("Japan East", 0.009, 0.285, 1.125),
    location("Australia East", 0.0092, 0.285, 1.15),
    location("Canada Central", 0.0088, 0.275, 1.2),
    location("Brazil South", 0.012, 0.375, 1.5),
];

const MILLION: u64 = 1_000_000;
const SMALL_DISCOUNT: f64 = 0.2;
/// Millions of RU/s, and their discount with one write region.
const LARGE_DISCOUNTS: [(usize, f64); 7] =
    [(1, 0.27), (2, 0.285), (3, 0.29), (5, 0.354), (10, 0.402), (20, 0.426), (30, 0.434)];

/// The hourly price of the cheapest mix of sizes that adds up to `rus`.
pub fn reservation_price(rus: u64, multi_write: bool) -> f64 {
    let (unit_price, further_discount) = if multi_write { (0.016, 0.05) } else { (0.008, 0.0) };
    let mut by_millions = vec![0.0];
    for millions in 1..=(rus / MILLION) as usize {
        let mixes = LARGE_DISCOUNTS.iter().filter(|(size, _)| *size <= millions).map(|&(size, discount)| {
            by_millions[millions - size] + size as f64 * MILLION as f64 * (1.0 - discount - further_discount)
        });
        by_millions.push(mixes.fold(f64::INFINITY, f64::min));
    }
    let small = (rus % MILLION) as f64 * (1.0 - SMALL_DISCOUNT);
    (by_millions[by_millions.len() - 1] + small) / 100.0 * unit_price
}
