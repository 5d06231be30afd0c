//! A change as the values to edit in Terraform and Bicep, so that the next deployment does not undo it.
//!
//! <https://registry.terraform.io/providers/hashicorp/azurerm> and
//! <https://learn.microsoft.com/azure/templates/microsoft.documentdb/databaseaccounts>.

use alloc::format;

use crate::change::{Change, SettingChange};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::Api;
use crate::words::script as words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Terraform,
    Bicep,
}

/// One account's changed values. `number` keeps its symbols apart from those of other accounts.
pub fn write(
    template: Template,
    account: &PricedAccount,
    number: usize,
    heading: Phrase,
    change: &Change,
) -> String {
    let comment =
        |text: Phrase| format!("{} {text}\n", if template == Template::Terraform { "#" } else { "//" });
    let mut text = comment(heading);
    if change.settings.iter().any(|to| to.mode == Mode::Serverless) {
        return text + &comment(words::template_serverless());
    }
    if change.dynamic_scaling == Some(true) {
        text += &comment(words::template_dynamic(template == Template::Bicep));
    }
    for to in &change.settings {
        let live = account.live_trial(to.resource);
        text += "\n";
        text += &comment(words::template_value(account.name(to.resource), live.setting));
        let needs_script = live.setting.mode != to.mode || to.via_rus.is_some();
        if needs_script && account.resource(to.resource).exists() {
            text += &comment(words::template_script_first(live.setting.mode != to.mode));
        }
        text += &match template {
            Template::Terraform => terraform(account, to),
            Template::Bicep => bicep(account, number, to),
        };
    }
    text
}

/// The Terraform type and the Azure type of what holds the throughput.
fn types(account: &PricedAccount, at: usize) -> (&'static str, &'static str) {
    match (account.scenario.account.api, account.resource(at).shared_containers.is_some()) {
        (Api::Nosql, false) => ("sql_container", "sqlDatabases/containers"),
        (Api::Nosql, true) => ("sql_database", "sqlDatabases"),
        (Api::Mongodb, false) => ("mongo_collection", "mongodbDatabases/collections"),
        (Api::Mongodb, true) => ("mongo_database", "mongodbDatabases"),
        (Api::Cassandra, false) => ("cassandra_table", "cassandraKeyspaces/tables"),
        (Api::Cassandra, true) => ("cassandra_keyspace", "cassandraKeyspaces"),
        (Api::Gremlin, false) => ("gremlin_graph", "gremlinDatabases/graphs"),
        (Api::Gremlin, true) => ("gremlin_database", "gremlinDatabases"),
        (Api::Table, _) => ("table", "tables"),
    }
}

fn terraform(account: &PricedAccount, to: &SettingChange) -> String {
    let value = match to.mode {
        Mode::Autoscale => format!("autoscale_settings {{\n  max_throughput = {}\n}}", to.rus.0),
        _ => format!("throughput = {}", to.rus.0),
    };
    format!("# azurerm_cosmosdb_{}: {}\n{value}\n", types(account, to.resource).0, path(account, to.resource))
}

fn bicep(account: &PricedAccount, number: usize, to: &SettingChange) -> String {
    let (at, rus) = (to.resource, to.rus.0);
    let value = match to.mode {
        Mode::Autoscale => format!("autoscaleSettings: {{ maxThroughput: {rus} }}"),
        _ => format!("throughput: {rus}"),
    };
    let name = path(account, at).replace('\\', "\\\\").replace('\'', "\\'").replace("${", "\\${");
    format!(
        "resource throughput_{number}_{at} 'Microsoft.DocumentDB/databaseAccounts/{}/throughputSettings@2024-11-15' = {{\n  \
         name: '{name}/default'\n  properties: {{ resource: {{ {value} }} }}\n}}\n",
        types(account, at).1
    )
}

/// `account/database/container`, without the parts that its type lacks.
fn path(account: &PricedAccount, at: usize) -> String {
    let (resource, owner) = (account.resource(at), &account.scenario.account);
    let (name, database) = (owner.name.as_deref().unwrap_or("<account>"), resource.database.as_deref());
    let own = if resource.name.is_empty() { "<name>" } else { &resource.name };
    match owner.api {
        _ if resource.shared_containers.is_some() => [name, database.unwrap_or(own)].join("/"),
        Api::Table => [name, own].join("/"),
        _ => [name, database.unwrap_or("<database>"), own].join("/"),
    }
}
