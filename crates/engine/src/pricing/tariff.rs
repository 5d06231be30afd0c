//! The prices and account switches that apply to a scenario, resolved once.

use ruscope_rules::{Metering, bill, free, reservation};

use crate::prelude::*;
use crate::price_list::{self, Listing};
use crate::scenario::{Meter, Prices};

/// One price in the scenario's currency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    /// Before any negotiated discount.
    pub list: Money,
    pub net: Money,
    /// Whether it was derived from another region's price or converted from dollars.
    pub estimated: bool,
}

#[derive(Clone)]
pub struct RegionTariff {
    pub name: String,
    pub zone_redundant: bool,
    /// How much of a reservation a meter unit draws here.
    pub ratio: Factor,
    /// The day that the built-in prices in use were read.
    pub date: &'static str,
    rates: [Rate; 6],
}

#[derive(Clone)]
pub struct Tariff {
    pub currency: String,
    pub per_usd: Factor,
    pub multi_write: bool,
    pub free: free::Allowance,
    pub regions: Vec<RegionTariff>,
}

impl Tariff {
    /// The tariff `months` from the scenario's date.
    pub fn of(scenario: &Scenario, months: u32) -> Tariff {
        let (account, prices) = (&scenario.account, &scenario.prices);
        let regions = account
            .regions
            .iter()
            .map(|region| RegionTariff::of(&region.name, region.zone_redundant, prices));
        Tariff {
            currency: prices.currency.clone().unwrap_or("USD".into()),
            per_usd: per_usd(prices),
            multi_write: bill::is_multi_write(account.multi_write, account.regions.len()),
            free: allowance(scenario, months),
            regions: regions.collect(),
        }
    }

    /// The same prices for hours in which the account had only one region.
    pub fn with_one_region(&self) -> Tariff {
        Tariff { multi_write: bill::is_multi_write(self.multi_write, 1), ..self.clone() }
    }

    pub fn metering(&self, mode: Mode, region: usize) -> Metering {
        Metering { mode, multi_write: self.multi_write, zone_redundant: self.regions[region].zone_redundant }
    }

    /// The price of a meter unit, or of a million RU for serverless.
    pub fn throughput(&self, mode: Mode, region: usize) -> Rate {
        let provisioned = if self.multi_write { Meter::MultiWrite } else { Meter::Manual };
        self.regions[region].rate(if mode == Mode::Serverless { Meter::Serverless } else { provisioned })
    }

    /// What a level, or a sum of hourly levels, costs in one region.
    pub fn cost(&self, mode: Mode, region: usize, level: Rus) -> Money {
        bill::throughput(bill::meter(level, self.metering(mode, region)), self.throughput(mode, region).net)
    }

    /// A month at one level in every region, before the free tier.
    pub fn flat_month(&self, mode: Mode, level: Rus) -> Money {
        bill::monthly((0..self.regions.len()).map(|region| self.cost(mode, region, level)).sum(), 1)
    }

    /// Whether any price of this mode is an estimate.
    pub fn is_estimated(&self, mode: Mode) -> bool {
        (0..self.regions.len()).any(|region| self.throughput(mode, region).estimated)
    }

    /// The price of a meter unit that reservations are discounted from.
    pub fn reservation_list_price(&self) -> Money {
        reservation::list_price(self.multi_write).times(self.per_usd)
    }
}

impl RegionTariff {
    fn of(name: &str, zone_redundant: bool, prices: &Prices) -> RegionTariff {
        let (listing, basis) = (price_list::find(name), price_list::find(price_list::BASIS));
        let ratio = listing.and_then(Listing::ratio).unwrap_or(Factor::ONE);
        let name = price_list::canonical(name);
        let own = prices.regions.iter().find(|rates| price_list::canonical(&rates.name) == name);
        let rates = Meter::ALL.map(|meter| {
            let given = own.and_then(|rates| rates.get(meter)).map(Money::from_f64);
            let listed = listing.and_then(|listing| listing.rate(meter));
            let usd = listed.or_else(|| Some(basis?.rate(meter)?.times(ratio))).unwrap_or_default();
            let list = given.unwrap_or(usd.times(per_usd(prices)));
            let converted = prices.currency.as_ref().is_some_and(|currency| currency != "USD");
            let net = list.times(Factor::from_f64(prices.discount).complement());
            Rate { list, net, estimated: given.is_none() && (listed.is_none() || converted) }
        });
        let date =
            listing.filter(|listing| !listing.date.is_empty()).or(basis).map_or("", |listing| listing.date);
        let name = listing.map_or(name, |listing| listing.display_name.into());
        RegionTariff { name, zone_redundant, ratio, date, rates }
    }

    pub fn rate(&self, meter: Meter) -> Rate {
        self.rates[meter as usize]
    }
}

/// What is free `months` from the scenario's date.
pub fn allowance(scenario: &Scenario, months: u32) -> free::Allowance {
    let account = &scenario.account;
    let lasts = match account.azure_free_account_until.zip(scenario.as_of) {
        Some((until, today)) => today.plus_months(months) < until,
        None => months < free::AZURE_FREE_ACCOUNT_MONTHS,
    };
    free::allowance(account.free_tier, account.azure_free_account && lasts)
}

fn per_usd(prices: &Prices) -> Factor {
    Factor::from_f64(prices.per_usd.unwrap_or(1.0))
}
