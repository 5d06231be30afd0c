//! Everything that makes a scenario unfit to price, each with the path of the field at fault.

mod resource;
mod samples;

pub use resource::{operations, resource, setting};
use ruscope_rules::reservation::Term;
pub use samples::series_hours;

use crate::prelude::*;
use crate::price_list;
use crate::scenario::{
    Account, Estate, MAX_ACCOUNTS, MAX_ESTATE_RESOURCES, MAX_REGIONS, MAX_RESOURCES, Meter, Prices,
    Reservation, VERSION,
};

type Checked = Result<(), Error>;

const MAX_NAME_CHARS: usize = 512;
const MAX_RESERVED: Rus = Rus(10_000_000_000);

/// Resources that are as they were in `checked` are not gone through again.
pub fn scenario(scenario: &Scenario, checked: Option<&Scenario>) -> Checked {
    range("version", scenario.version.into(), VERSION.into(), VERSION.into())?;
    prices(&scenario.prices).map_err(|error| error.under("prices"))?;
    account(&scenario.account, &scenario.prices).map_err(|error| error.under("account"))?;
    range("trafficGrowthPerMonth", scenario.traffic_growth_per_month, -0.5, 0.5)?;
    reservations("reservation", &scenario.reservation)?;
    count("resources", scenario.resources.len(), 1, MAX_RESOURCES)?;
    samples::totals(scenario)?;
    let serverless = scenario.resources[0].mode == Mode::Serverless;
    let checked = checked.filter(|checked| checked.account == scenario.account);
    each("resources", &scenario.resources, &mut |at, one| {
        if (one.mode == Mode::Serverless) != serverless {
            let message = say!(
                "found {}; serverless is for a whole account, so all resources use it or none",
                one.mode.name()
            );
            return Err(Error::new("mode", message));
        }
        if checked.and_then(|checked| checked.resources.get(at)) == Some(one) {
            return Ok(());
        }
        resource(one)?;
        samples::resource(one, &scenario.account)
    })?;
    if checked.is_none_or(|checked| checked.deleted != scenario.deleted) {
        count("deleted", scenario.deleted.len(), 0, MAX_RESOURCES)?;
        each("deleted", &scenario.deleted, &mut |_, one| {
            resource(one)?;
            samples::resource(one, &scenario.account)
        })?;
    }
    let regions = scenario.account.regions.len();
    if serverless && regions > 1 {
        return Err(Error::new(
            "account.regions",
            say!("found {} regions; a serverless account has one", regions),
        ));
    }
    Ok(())
}

fn account(account: &Account, prices: &Prices) -> Checked {
    count("regions", account.regions.len(), 1, MAX_REGIONS)?;
    let names: Vec<String> =
        account.regions.iter().map(|region| price_list::canonical(&region.name)).collect();
    each("regions", &account.regions, &mut |at, region| {
        let priced = prices.regions.iter().any(|rates| price_list::canonical(&rates.name) == names[at]);
        let message = if names[..at].contains(&names[at]) {
            say!("found \"{}\" twice; each region can be added once", &region.name)
        } else if !priced && price_list::find(&region.name).is_none() {
            say!(
                "found \"{}\"; expected an Azure region such as eastus2, or one listed in prices.regions",
                &region.name
            )
        } else {
            return Ok(());
        };
        Err(Error::new("name", message))
    })?;
    count("formerRegions", account.former_regions.len(), 0, MAX_REGIONS - account.regions.len())?;
    name("name", account.name.as_deref())?;
    name("resourceGroup", account.resource_group.as_deref())?;
    name("subscription", account.subscription.as_deref())?;
    range("backup.intervalHours", account.backup.interval_hours.into(), 1.0, 24.0)?;
    range("backup.retentionHours", account.backup.retention_hours.into(), 1.0, 720.0)
}

fn prices(prices: &Prices) -> Checked {
    let currency = prices.currency.as_deref().unwrap_or("USD");
    if currency.len() != 3 || !currency.bytes().all(|letter| letter.is_ascii_uppercase()) {
        return Err(Error::new(
            "currency",
            say!("found \"{}\"; expected three capital letters, such as EUR", currency),
        ));
    }
    match prices.per_usd {
        Some(rate) if currency == "USD" => range("perUsd", rate, 1.0, 1.0)?,
        Some(rate) => range("perUsd", rate, 0.001, 1e6)?,
        None if currency == "USD" => {}
        None => {
            return Err(Error::new(
                "perUsd",
                say!("found nothing; say how many {} one US dollar buys", currency),
            ));
        }
    }
    range("discount", prices.discount, 0.0, 1.0)?;
    count("regions", prices.regions.len(), 0, 500)?;
    each("regions", &prices.regions, &mut |_, rates| {
        name("name", Some(&rates.name))?;
        Meter::ALL
            .iter()
            .try_for_each(|&meter| range(meter.field(), rates.get(meter).unwrap_or(0.0), 0.0, 1e6))
    })
}

/// What is wrong with an estate as a whole. A fault in one account costs only that account's figures.
pub fn estate(estate: &Estate) -> Checked {
    range("version", estate.version.into(), VERSION.into(), VERSION.into())?;
    count("accounts", estate.accounts.len(), 1, MAX_ACCOUNTS)?;
    let resources: usize = estate.accounts.iter().map(|account| account.resources.len()).sum();
    if resources > MAX_ESTATE_RESOURCES {
        let message = say!("found {} containers in all; the limit is {}", resources, MAX_ESTATE_RESOURCES);
        return Err(Error::new("accounts", message));
    }
    reservations("reservation", &estate.reservation)?;
    reservations("multiWriteReservation", &estate.multi_write_reservation)
}

fn reservations(key: &str, held: &[Reservation]) -> Checked {
    count(key, held.len(), 0, MAX_RESOURCES)?;
    each(key, held, &mut |_, held| term(held.years).and_then(|_| reserved(held.rus)))
}

pub fn term(years: u32) -> Result<Term, Error> {
    match years {
        1 => Ok(Term::OneYear),
        3 => Ok(Term::ThreeYears),
        _ => Err(Error::new("years", say!("found {}; a reservation is for 1 or 3 years", years))
            .offering(&[1.0, 3.0])),
    }
}

pub fn reserved(rus: Rus) -> Checked {
    range("rus", rus.0 as f64, 0.0, MAX_RESERVED.0 as f64)?;
    multiple("rus", rus.0 as f64, 100.0)
}

pub fn range(field: &str, found: f64, lowest: f64, highest: f64) -> Checked {
    if (lowest..=highest).contains(&found) {
        return Ok(());
    }
    let message = if lowest == highest {
        say!("found {}; expected {}", found, lowest)
    } else {
        say!("found {}; expected a number from {} to {}", found, lowest, highest)
    };
    Err(Error::new(field, message).offering(&[if found > highest { highest } else { lowest }]))
}

fn multiple(field: &str, found: f64, step: f64) -> Checked {
    let below = (found as i64).div_euclid(step as i64) as f64 * step;
    if below == found {
        return Ok(());
    }
    let message = say!("found {}; expected a multiple of {}", found, step);
    Err(Error::new(field, message).offering(&[below, below + step]))
}

fn count(field: &str, found: usize, fewest: usize, most: usize) -> Checked {
    if (fewest..=most).contains(&found) {
        return Ok(());
    }
    Err(Error::new(field, say!("found {} item(s); expected {} to {}", found, fewest, most)))
}

/// Names end up in commands, where a line break would start another command.
fn name(field: &str, name: Option<&str>) -> Checked {
    let name = name.unwrap_or_default();
    if name.chars().any(char::is_control) {
        return Err(Error::new(
            field,
            say!("found a line break or another control character; a name cannot hold one"),
        ));
    }
    if name.chars().count() > MAX_NAME_CHARS {
        return Err(Error::new(
            field,
            say!("found a name of more than {} characters, which is the limit", MAX_NAME_CHARS),
        ));
    }
    Ok(())
}

fn each<T>(key: &str, items: &[T], check: &mut dyn FnMut(usize, &T) -> Checked) -> Checked {
    items
        .iter()
        .enumerate()
        .try_for_each(|(at, item)| check(at, item).map_err(|error| error.under_item(key, at)))
}
