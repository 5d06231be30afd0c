//! Files that people take for exports of usage. Each is refused by name, with what to give in its place.

use serde_json::Value;

use super::{
    heading::{Heading, names_time},
    json::{get, text},
};
use crate::{Problem, metric::letters_and_digits};

const COSTS: [&str; 9] = [
    "cost",
    "costusd",
    "costinusd",
    "pretaxcost",
    "extendedcost",
    "costinbillingcurrency",
    "billedcost",
    "effectivecost",
    "totalcost",
];
/// Columns that show a cost to be Azure's, and not someone's own sum beside their load.
const BILLING: [&str; 9] = [
    "meter",
    "metername",
    "metercategory",
    "servicename",
    "chargeperiodstart",
    "quantity",
    "usagequantity",
    "currency",
    "billingcurrency",
];

pub fn cost_export() -> Problem {
    Problem::new(
        "found a cost export, which has each day's charges but not the load behind them. Export the metrics \
         NormalizedRUConsumption and ProvisionedThroughput with \"az monitor metrics list --output json\".",
    )
}

fn template(kind: &str) -> Problem {
    Problem::new(format!(
        "found {kind}, which describes a deployment and has no usage. Export the live account with \"az \
         cosmosdb show\" and its usage with \"az monitor metrics list --output json\"."
    ))
}

pub fn is_cost_header<'a>(names: impl Iterator<Item = &'a String> + Clone) -> bool {
    let among = |known: &[&str], name: &str| known.contains(&letters_and_digits(name).as_str());
    names.clone().any(|name| among(&COSTS, name))
        && names.clone().all(|name| Heading::parse(name).metric.is_none())
        && (names.clone().any(|name| among(&BILLING, name))
            || (names.clone().any(|name| names_time(name))
                && names.clone().all(|name| names_time(name) || among(&COSTS, name))))
}

/// Looks at the start of a text file. ARM templates are among these since they can have comments, unlike JSON.
pub fn refuse_text(head: &[u8]) -> Result<(), Problem> {
    for line in String::from_utf8_lossy(head).lines() {
        if line.contains("\"$schema\"") && line.contains("schema.management.azure.com") {
            return Err(template("an ARM template"));
        }
        let words: Vec<_> = line.split_whitespace().take(3).collect();
        let is_bicep = match words[..] {
            ["resource" | "module", _, kind] => kind.starts_with('\'') && kind.ends_with('\''),
            ["param", _, "string" | "int" | "bool" | "array" | "object" | "="] | ["targetScope", "=", _] => {
                true
            }
            _ => false,
        };
        let is_terraform = match words[..] {
            ["resource" | "provider" | "module" | "variable", name, ..] => {
                name.starts_with('"') && line.trim_end().ends_with(['{', '}'])
            }
            ["terraform", "{"] => true,
            _ => false,
        };
        if is_bicep || is_terraform {
            return Err(template(if is_bicep { "a Bicep file" } else { "a Terraform file" }));
        }
    }
    Ok(())
}

/// Looks at a document, or an element of one that is a list, that no reader has taken.
pub fn refuse_json(value: &Value) -> Result<(), Problem> {
    let error = get(value, "error");
    if error.is_object() {
        let expected = "a complete result. Azure reported this error; put it right and export again.";
        return Err(Problem::found(text(error, "message").as_bytes(), expected));
    }
    let mut kinds = get(value, "resource").as_object().into_iter().flat_map(|kinds| kinds.keys());
    if get(value, "terraform_version").is_string() || kinds.any(|kind| kind.starts_with("azurerm_")) {
        return Err(template("a Terraform file"));
    }
    if get(value, "version").is_number() && get(value, "resources").is_array() {
        return Err(Problem::new("found a saved scenario, not an export. Open it instead of importing it."));
    }
    let is_cost = |value: &Value| {
        let kind = text(value, "type").to_ascii_lowercase();
        kind.starts_with("microsoft.costmanagement/")
            || kind.starts_with("microsoft.consumption/")
            || value.as_object().is_some_and(|members| is_cost_header(members.keys()))
    };
    if is_cost(value) || is_cost(&get(value, "value")[0]) { Err(cost_export()) } else { Ok(()) }
}
