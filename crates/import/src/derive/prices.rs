//! Imported prices in place of the built-in ones.

use std::collections::BTreeMap;

use ruscope::{
    price_list,
    scenario::{Account, Prices, RegionRates},
};

use crate::{
    Problem,
    facts::{File, Price},
    remarks::Remarks,
};

/// `answer` is the exchange rate, if the user gave one.
pub fn of(
    files: &[File],
    account: &Account,
    answer: Option<f64>,
    remarks: &mut Remarks,
) -> Result<Prices, Problem> {
    let read: Vec<_> = files.iter().flat_map(|file| &file.facts.prices).collect();
    let (mut prices, mut by_region) = (Prices::default(), BTreeMap::<String, RegionRates>::new());
    if let Some(currency) = read.first().map(|price| &price.currency) {
        if let Some(other) = read.iter().find(|price| price.currency != *currency) {
            let message =
                format!("found prices in both {currency} and {}. Import one currency.", other.currency);
            return Err(Problem::new(message));
        }
        let mut latest = BTreeMap::new();
        for &price in &read {
            let held = latest.entry((&price.region, &price.meter)).or_insert(price);
            if price.effective >= held.effective {
                *held = price;
            }
        }
        // A price says when it took effect, which may be years before it was read, so the list has no date.
        let latest: Vec<_> = latest.into_values().collect();
        for (price, meter) in latest.iter().filter_map(|price| Some((price, price.meter()?))) {
            by_region.entry(price.region.clone()).or_default().set(meter, Some(price.rate));
        }
        if currency != "USD" {
            prices.currency = Some(currency.clone());
            prices.per_usd = answer.or_else(|| per_usd(&latest, currency, remarks));
        }
    }
    for (at, region) in account.regions.iter().chain(&account.former_regions).enumerate() {
        let (name, is_current) = (price_list::canonical(&region.name), at < account.regions.len());
        if is_current && !read.is_empty() && !by_region.contains_key(&name) {
            remarks.note(format_args!("The imported prices do not cover {}.", region.name));
        }
        if price_list::find(&name).is_none() && by_region.entry(name).or_default().manual.is_none() {
            let advice = "Check its name, or import prices.";
            remarks.note(format_args!("{} is not a region with built-in prices. {advice}", region.name));
        }
    }
    prices.regions = by_region.into_iter().map(|(name, rates)| RegionRates { name, ..rates }).collect();
    Ok(prices)
}

/// The median ratio to the built-in list, which is proof against a rounded or changed price.
fn per_usd(prices: &[&Price], currency: &str, remarks: &mut Remarks) -> Option<f64> {
    let ratio = |it: &&Price| Some(it.rate / price_list::find(&it.region)?.rate(it.meter()?)?.to_f64());
    let ratios = prices.iter().filter_map(ratio).filter(|ratio| (0.001..=1e6).contains(ratio));
    let mut millionths: Vec<_> = ratios.map(|ratio| (ratio * 1e6).round() as i64).collect();
    millionths.sort_unstable();
    let rate = millionths.get(millionths.len() / 2).map(|&ratio| ratio as f64 / 1e6);
    match rate {
        Some(rate) => remarks.note(format_args!(
            "These prices imply {rate} {currency} to the US dollar, which converts reservations and missing prices."
        )),
        None => {
            remarks.ask("perUsd", None, format!("How many {currency} does Azure charge for a US dollar?"), Vec::new());
        }
    }
    rate
}
