//! The Azure Retail Prices API.
//!
//! <https://learn.microsoft.com/rest/api/cost-management/retail-prices/azure-retail-prices>

use ruscope::scenario::Meter;
use serde_json::Value;

use super::json::{get, text};
use crate::{
    Problem,
    export::{self, Export, Price},
    limits,
};

pub const RETAIL_PRICES: &str = "Retail prices";

/// Product, SKU and meter must match together, since the free tier repeats these meters at no charge.
const METERS: [([&str; 3], Meter); 6] = [
    (["Azure Cosmos DB", "RUs", "100 RU/s"], Meter::Manual),
    (["Azure Cosmos DB", "mRUs", "100 Multi-master RU/s"], Meter::MultiWrite),
    (["Azure Cosmos DB serverless", "RUs", "1M RUs"], Meter::Serverless),
    (["Azure Cosmos DB", "RUs", "Data Stored"], Meter::Storage),
    (["Azure Cosmos DB - PITR", "Backup", "Cont 30D Bckp Continuous Backup"], Meter::ContinuousBackup),
    (["Azure Cosmos DB Snapshot", "Standard", "Backup Data Stored"], Meter::PeriodicBackup),
];

/// Returns whether the object is a price, or the page around the prices.
pub fn read(object: &Value, export: &mut Export) -> Result<bool, Problem> {
    if get(object, "Items").is_array() && export.format == RETAIL_PRICES {
        if !text(object, "NextPageLink").is_empty() {
            export
                .note("This is one page of several. Prices that are on the others stay as they were.".into());
        }
        return Ok(true);
    }
    let (price, names) = (get(object, "retailPrice"), ["productName", "skuName", "meterName"]);
    if price.is_null() {
        return Ok(false);
    }
    export.format = RETAIL_PRICES;
    let matches = |wanted: &[&str; 3]| {
        names.iter().zip(wanted).all(|(key, name)| text(object, key).eq_ignore_ascii_case(name))
    };
    let metered = text(object, "type").eq_ignore_ascii_case("Consumption")
        && get(object, "tierMinimumUnits").as_f64().is_none_or(|units| units == 0.0);
    let region = export::region(text(object, "armRegionName")).filter(|name| metered && name != "global");
    let (Some(region), Some(&(_, meter))) = (region, METERS.iter().find(|(wanted, _)| matches(wanted)))
    else {
        return Ok(true);
    };
    let rate = price.as_f64().filter(|rate| (0.0..1e6).contains(rate));
    let rate = rate.ok_or_else(|| Problem::found(price.to_string().as_bytes(), "a price."))?;
    let currency = text(object, "currencyCode").to_ascii_uppercase();
    if currency.len() != 3 || !currency.bytes().all(|letter| letter.is_ascii_uppercase()) {
        return Err(Problem::found(currency.as_bytes(), "a three-letter currencyCode."));
    }
    // An unknown price must never look free.
    if rate > 0.0 {
        let effective = export::clean(text(object, "effectiveStartDate"));
        export.prices.push(Price { region, meter, rate, currency, effective });
    }
    limits::check(export.prices.len(), 10_000, "Cosmos DB prices").map(|()| true)
}
