//! The Azure CLI and PowerShell commands that carry out a plan.
//!
//! <https://learn.microsoft.com/cli/azure/cosmosdb> and <https://learn.microsoft.com/powershell/module/az.cosmosdb>.

mod change;
mod previews;
mod reservations;
pub mod script;
pub mod templates;

use alloc::format;

pub use change::{carry_out, is_reversible, roll_back, route};
pub use reservations::reserve;

use crate::prelude::*;
use crate::price_list::canonical;
use crate::pricing::PricedAccount;
use crate::scenario::{Api, Resource};
use crate::words::steps as words;

const NEW_NAME: &str = "<new name>";

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Step {
    #[serde(flatten)]
    pub reason: Reason,
    pub command: Option<Command>,
    /// Whether a person must do or wait for something before the next step.
    pub waits: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Command {
    /// For bash or zsh.
    pub az: String,
    pub powershell: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    #[default]
    Bash,
    PowerShell,
}

impl Shell {
    /// A literal in which nothing is expanded.
    pub fn quote(self, text: &str) -> String {
        let mut quoted = String::from("'");
        for character in text.chars() {
            match (self, character) {
                (Shell::Bash, '\'') => quoted.push_str("'\\'"),
                // PowerShell also ends a string at a typographic quote.
                (Shell::PowerShell, '\'' | '\u{2018}'..='\u{201b}') => quoted.push(character),
                _ => {}
            }
            quoted.push(character);
        }
        quoted + "'"
    }
}

impl Command {
    fn new(az: &str, powershell: &str) -> Command {
        Command { az: ["az ", az].concat(), powershell: powershell.into() }
    }

    /// Adds a quoted argument. The `=` keeps a name that starts with a dash from being read as a flag.
    fn name(mut self, az: &str, powershell: &str, value: &str) -> Command {
        self.az += &format!(" --{az}={}", Shell::Bash.quote(value));
        self.powershell += &format!(" -{powershell} {}", Shell::PowerShell.quote(value));
        self
    }

    fn raw(mut self, az: &str, powershell: &str) -> Command {
        self.az += az;
        self.powershell += powershell;
        self
    }

    fn throughput(self, Setting { mode, rus: Rus(rus) }: Setting) -> Command {
        let (az, powershell) = if mode == Mode::Autoscale { ("max-", "AutoscaleMax") } else { ("", "") };
        self.raw(&format!(" --{az}throughput {rus}"), &format!(" -{powershell}Throughput {rus}"))
    }

    fn step(self, reason: Reason) -> Step {
        Step { reason, command: Some(self), waits: false }
    }
}

impl Step {
    pub(crate) fn manual(reason: Reason) -> Step {
        Step { reason, command: None, waits: false }
    }

    /// Something to do by hand before going on.
    fn first(reason: Reason) -> Step {
        Step { waits: true, ..Step::manual(reason) }
    }
}

/// A resource as the command lines address it.
pub struct Target<'a> {
    scenario: &'a Scenario,
    resource: &'a Resource,
    /// What sentences call it.
    name: Phrase,
    /// Whether it is a container yet to be named, beside `resource`.
    is_new: bool,
}

impl<'a> Target<'a> {
    pub fn of(account: &'a PricedAccount, at: usize) -> Target<'a> {
        Target {
            scenario: &account.scenario,
            resource: account.resource(at),
            name: account.name(at),
            is_new: false,
        }
    }

    /// A new one of the same kind, in the same place.
    pub fn beside(account: &'a PricedAccount, at: usize) -> Target<'a> {
        Target { name: say!("{}", NEW_NAME), is_new: true, ..Target::of(account, at) }
    }

    fn account(&self, command: Command, az: &str, powershell: &str) -> Command {
        let account = &self.scenario.account;
        let group = account.resource_group.as_deref().unwrap_or("<resource group>");
        command.name("resource-group", "ResourceGroupName", group).name(
            az,
            powershell,
            account.name.as_deref().unwrap_or("<account>"),
        )
    }

    /// `az cosmosdb <group> <action>` and `<verb>-AzCosmosDB<noun><suffix>`, with every name.
    fn command(&self, action: &str, verb: &str, suffix: &str) -> Command {
        let (api, shared) = (self.scenario.account.api, self.resource.shared_containers.is_some());
        let (group, noun) = match (api, shared) {
            (Api::Nosql, false) => ("sql container", "SqlContainer"),
            (Api::Nosql, true) => ("sql database", "SqlDatabase"),
            (Api::Mongodb, false) => ("mongodb collection", "MongoDBCollection"),
            (Api::Mongodb, true) => ("mongodb database", "MongoDBDatabase"),
            (Api::Cassandra, false) => ("cassandra table", "CassandraTable"),
            (Api::Cassandra, true) => ("cassandra keyspace", "CassandraKeyspace"),
            (Api::Gremlin, false) => ("gremlin graph", "GremlinGraph"),
            (Api::Gremlin, true) => ("gremlin database", "GremlinDatabase"),
            (Api::Table, _) => ("table", "Table"),
        };
        let command =
            Command::new(&format!("cosmosdb {group} {action}"), &format!("{verb}-AzCosmosDB{noun}{suffix}"));
        let command = self.account(command, "account-name", "AccountName");
        let database = self.resource.database.as_deref();
        let command = match api {
            _ if shared || api == Api::Table => command,
            Api::Cassandra => command.name("keyspace-name", "KeyspaceName", database.unwrap_or("<keyspace>")),
            _ => command.name("database-name", "DatabaseName", database.unwrap_or("<database>")),
        };
        let name = if self.resource.name.is_empty() { "<name>" } else { &self.resource.name };
        command.name(
            "name",
            "Name",
            if self.is_new { NEW_NAME } else { database.filter(|_| shared).unwrap_or(name) },
        )
    }

    pub fn migrate(&self, mode: Mode, start: Rus) -> Step {
        let (az, powershell) =
            if mode == Mode::Manual { ("manual", "Manual") } else { ("autoscale", "Autoscale") };
        let command = self.command("throughput migrate", "Invoke", "ThroughputMigration");
        command
            .raw(" --throughput-type ", " -ThroughputType ")
            .raw(az, powershell)
            .step(words::migrate(&self.name, mode, start))
    }

    pub fn set(&self, setting: Setting, splits: bool) -> Step {
        let command = self.command("throughput update", "Update", "Throughput").throughput(setting);
        Step { waits: splits, ..command.step(words::set(&self.name, setting, splits)) }
    }

    pub fn verify(&self, setting: Setting) -> Step {
        self.command("throughput show", "Get", "Throughput").step(words::verify(setting))
    }

    pub fn create(&self, setting: Setting) -> Step {
        let command = self.command("create", "New", "");
        let command = match self.scenario.account.api {
            _ if self.resource.shared_containers.is_some() => command,
            Api::Nosql | Api::Gremlin => command
                .name("partition-key-path", "PartitionKeyPath", "/<key>")
                .raw("", " -PartitionKeyKind Hash"),
            Api::Mongodb => command.name("shard", "Shard", "<key>"),
            Api::Cassandra => command.raw(" --schema @schema.json", " -Schema $schema"),
            Api::Table => command,
        };
        command.throughput(setting).step(words::create(&self.name, setting.rus))
    }

    pub fn serverless_account(&self) -> Vec<Step> {
        let account = &self.scenario.account;
        let (region, group) = (
            canonical(&account.regions[0].name),
            account.resource_group.as_deref().unwrap_or("<resource group>"),
        );
        let (az, powershell) = match account.api {
            Api::Nosql => ("", "Sql"),
            Api::Mongodb => (" EnableMongo --kind MongoDB", "MongoDB"),
            Api::Cassandra => (" EnableCassandra", "Cassandra"),
            Api::Gremlin => (" EnableGremlin", "Gremlin"),
            Api::Table => (" EnableTable", "Table"),
        };
        let named = |command: Command| {
            command.name("resource-group", "ResourceGroupName", group).name("name", "Name", "<new account>")
        };
        let create = named(Command::new("cosmosdb create", "New-AzCosmosDBAccount"))
            .raw(
                &format!(" --locations regionName={}", Shell::Bash.quote(&region)),
                &format!(" -Location {}", Shell::PowerShell.quote(&region)),
            )
            .raw(" --capabilities EnableServerless", " -Capabilities EnableServerless -ApiKind ")
            .raw(az, powershell);
        let [created, checked, undoing] = words::serverless_account();
        let show = named(Command::new("cosmosdb show", "Get-AzCosmosDBAccount"));
        vec![create.step(created), show.step(checked), Step::manual(undoing)]
    }

    fn switch(&self, text: Reason, (az, powershell): (&str, &str), on: bool) -> Vec<Step> {
        let update =
            self.account(Command::new("cosmosdb update", "Update-AzCosmosDBAccount"), "name", "Name");
        let show = self.account(Command::new("cosmosdb show", "Get-AzCosmosDBAccount"), "name", "Name");
        let check = words::check_switch(powershell).by(text.rule);
        vec![
            update.raw(&format!(" --enable-{az} {on}"), &format!(" -Enable{powershell} ${on}")).step(text),
            show.step(check),
        ]
    }

    pub fn dynamic_scaling(&self, on: bool) -> Vec<Step> {
        self.switch(words::dynamic_scaling(on), ("prpp-autoscale", "PerRegionPerPartitionAutoscale"), on)
    }

    pub fn burst(&self) -> Vec<Step> {
        self.switch(words::burst(), ("burst-capacity", "BurstCapacity"), true)
    }
}
