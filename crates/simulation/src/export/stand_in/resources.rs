//! `az cosmosdb`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Arguments, Reply, StandIn, id, id_of};
use crate::{
    Account, Api, Resource,
    export::{database, settings},
};

const ACCOUNTS: &str =
    "[].[id, join(',', [locations[].locationName][]), join(',', [kind, capabilities[].name][])]";

impl StandIn {
    pub(super) fn cosmosdb(&self, command: &[&str], arguments: &Arguments) -> Reply {
        let account = |option| {
            let [subscription, group, name] =
                ["subscription", "resource-group", option].map(|it| arguments.get(it));
            self.find(&id_of(subscription?, group?, name?))
        };
        match command {
            ["list"] => {
                let prefix = format!("/subscriptions/{}/", arguments.get("subscription")?);
                let own = (0..self.accounts.len()).filter(|&at| id(at).starts_with(&prefix));
                arguments.listed(ACCOUNTS, own.map(|at| summary(&self.show(at))))
            }
            ["show"] => Ok(format!("{:#}\n", self.show(account("name")?))),
            [kind @ .., "list"] | [kind @ .., "throughput", "show"] if !kind.contains(&"keys") => {
                let at = account("account-name")?;
                let things = things(&self.accounts[at], kind, arguments)?;
                if command.ends_with(&["list"]) {
                    let names: BTreeSet<_> = things.into_iter().map(|it| it.name).collect();
                    return arguments.listed("[].name", names);
                }
                throughput(&self.accounts[at], &id(at), &things, arguments.get("name")?)
            }
            _ => Err(arguments.not_a_read()),
        }
    }

    fn show(&self, at: usize) -> Value {
        let account = &self.accounts[at];
        let mut shown = with_id(&settings::account(account, account.today()), id(at));
        shown["name"] = format!("account-{at}").into();
        shown
    }
}

/// A database or container that exists today.
struct Thing<'a> {
    name: String,
    /// Its id, after the account's.
    path: String,
    /// The throughput of its own.
    own: Option<&'a Resource>,
}

fn things<'a>(account: &'a Account, kind: &[&str], arguments: &Arguments) -> Result<Vec<Thing<'a>>, String> {
    let (api, parent, child, parents) = match account.api {
        Api::Nosql => ("sql", "database", "container", "sqlDatabases"),
        Api::Mongodb => ("mongodb", "database", "collection", "mongodbDatabases"),
        Api::Cassandra => ("cassandra", "keyspace", "table", "cassandraKeyspaces"),
        Api::Gremlin => ("gremlin", "database", "graph", "gremlinDatabases"),
        Api::Table => ("table", "", "", ""),
    };
    let mut things = Vec::new();
    for (_, resource) in account.living() {
        let (database, shared) = (database(account, resource), resource.shared_containers);
        let mut add = |name: String, within: String, own: bool| {
            things.push(Thing { path: format!("{within}/{name}"), name, own: own.then_some(resource) });
        };
        if account.api == Api::Table && kind == [api] {
            add(resource.name.clone(), "tables".into(), true);
        } else if kind == [api, parent] {
            add(database.into(), parents.into(), shared.is_some());
        } else if kind != [api, child] {
            return Err(format!("(BadRequest) An account for {api} has no {}.", kind.join(" ")));
        } else if database == arguments.get(&format!("{parent}-name"))? {
            let within = format!("{parents}/{database}/{child}s");
            match shared {
                None => add(resource.name.clone(), within, true),
                Some(count) => {
                    (1..=count).for_each(|at| add(format!("{database}-{at}"), within.clone(), false))
                }
            }
        }
    }
    Ok(things)
}

fn throughput(account: &Account, id: &str, things: &[Thing], name: &str) -> Reply {
    // Azure's answer is NotFound here too, which would hide a name that a script had mangled.
    let thing =
        things.iter().find(|it| it.name == name).ok_or_else(|| format!("The stand-in has no {name}."))?;
    if account.is_serverless() {
        return Err(
            "(BadRequest) Reading or replacing offers is not supported for serverless accounts.".into()
        );
    }
    let resource = thing.own.ok_or("(NotFound) Throughput is not configured for this resource.")?;
    // The export's text does not escape a name, and the id that holds it is replaced.
    let text =
        settings::throughput(account, &Resource { name: "-".into(), ..resource.clone() }, account.today());
    Ok(format!("{:#}\n", with_id(&text, format!("{id}/{}/throughputSettings/default", thing.path))))
}

fn with_id(text: &str, id: String) -> Value {
    let mut value: Value = serde_json::from_str(text).expect("an export is JSON");
    value["id"] = id.into();
    value
}

/// The line that [`ACCOUNTS`] makes of an account.
fn summary(account: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let each = |list: &str, key: &str| -> Vec<String> {
        account[list].as_array().into_iter().flatten().map(|it| text(&it[key])).collect()
    };
    let marks = [vec![text(&account["kind"])], each("capabilities", "name")].concat();
    [text(&account["id"]), each("locations", "locationName").join(","), marks.join(",")].join("\t")
}
