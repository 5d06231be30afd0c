//! Lays the user's edits over a newly derived scenario. An edit is whatever differs from the last outline.

mod merge;
mod resources;

use ruscope::{
    Scenario,
    price_list::canonical,
    scenario::{Account, Prices},
};

use self::merge::{Versions, merge};
use crate::{
    derive::{Origin, region_names},
    remarks::Remarks,
};

/// Which edits to keep. New files can make some impossible, as a second region does serverless.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    All,
    AllButSettings,
    /// Only prices, reservations and growth.
    Money,
}

/// The scenario without its samples, and without what only the files can say.
pub fn outline(scenario: &Scenario) -> Scenario {
    let resources = scenario.resources.iter().map(resources::outline).collect();
    Scenario { prices: scenario.prices.clone(), ..Scenario::new(scenario.account.clone(), resources) }
}

/// `old` is the outline that `edited` was made from. `origins` are those of the resources of `new`.
pub fn lay_over(
    (old, edited): (&Scenario, &Scenario),
    (new, origins): (&Scenario, &[Origin]),
    keep: Keep,
    remarks: &mut Remarks,
) -> Scenario {
    let mut scenario = Scenario {
        prices: prices(Versions { old: &old.prices, edited: &edited.prices, new: &new.prices }, remarks),
        account: new.account.clone(),
        resources: new.resources.clone(),
        deleted: new.deleted.clone(),
        imports: None,
        ..edited.clone()
    };
    if keep != Keep::Money {
        replay_regions(&old.account, &edited.account, &mut scenario);
        let switches = |account: &Account| Account {
            regions: Vec::new(),
            former_regions: Vec::new(),
            ..account.clone()
        };
        let [old_switches, own, stated] = [&old.account, &edited.account, &new.account].map(switches);
        let (merged, replaced) = merge(Versions { old: &old_switches, edited: &own, new: &stated });
        note_replaced("The account", &replaced, remarks);
        let Account { regions, former_regions, .. } = scenario.account;
        scenario.account = Account { regions, former_regions, ..merged };
        let derived = std::mem::take(&mut scenario.resources).into_iter().zip(origins).collect();
        scenario.resources = resources::lay_over((old, edited), derived, &scenario.account, keep, remarks);
    }
    scenario
}

fn prices(versions: Versions<Prices>, remarks: &mut Remarks) -> Prices {
    let Versions { old, edited, new } = versions;
    let has_rates =
        |prices: &Prices| prices.date.is_some() || prices.regions.iter().any(|it| it.manual.is_some());
    let is_other_currency =
        edited.currency.as_deref().unwrap_or("USD") != new.currency.as_deref().unwrap_or("USD");
    let without_discount = Prices { discount: 0.0, ..edited.clone() };
    // Rates that were typed in one currency mean nothing in another.
    if is_other_currency && has_rates(new) && (old.regions != new.regions || old.currency != new.currency) {
        if without_discount != *old {
            note_replaced("Prices", &["currency".into()], remarks);
        }
        return Prices { discount: edited.discount, ..new.clone() };
    }
    let (merged, replaced) = merge(Versions { old, edited, new });
    note_replaced("Prices", &replaced, remarks);
    merged
}

/// Removes, replaces and adds the regions that the user did, with the load that goes with them.
fn replay_regions(old: &Account, edited: &Account, scenario: &mut Scenario) {
    let (before, after) = (region_names(old), region_names(edited));
    let position =
        |scenario: &Scenario, name: &String| region_names(&scenario.account).iter().position(|it| it == name);
    let mut added: Vec<_> = after.iter().filter(|name| !before.contains(name)).collect();
    added.retain(|name| position(scenario, name).is_none());
    for (at, name) in before.iter().enumerate().filter(|(_, name)| !after.contains(name)) {
        let Some(now) = position(scenario, name) else { continue };
        if let Some(replacement) = after.get(at).and_then(|name| added.iter().position(|it| *it == name)) {
            scenario.edit_region(now, Some(added.remove(replacement)));
        } else if scenario.account.regions.len() > 1 {
            scenario.edit_region(now, None);
        }
    }
    for name in added {
        scenario.edit_region(scenario.account.regions.len(), Some(name));
    }
    for region in &mut scenario.account.regions {
        let zones = |account: &Account| {
            account
                .regions
                .iter()
                .find(|it| canonical(&it.name) == canonical(&region.name))
                .map(|it| it.zone_redundant)
        };
        if let Some(chosen) = zones(edited).filter(|chosen| *chosen != zones(old).unwrap_or(false)) {
            region.zone_redundant = chosen;
        }
    }
}

/// `fields` are named as in the scenario's JSON.
fn note_replaced(what: &str, fields: &[String], remarks: &mut Remarks) {
    let mut words = Vec::new();
    for field in fields {
        let spaced =
            field.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain(c.to_lowercase()));
        let spaced = spaced.collect::<String>().replace("gb", "GB").replace("rus", "RU/s");
        if !words.contains(&spaced) {
            words.push(spaced);
        }
    }
    if !words.is_empty() {
        remarks.note(format_args!("{what}: the files replace what was entered for {}.", words.join(", ")));
    }
}
