//! `az cosmosdb show` and `az cosmosdb … throughput show`, and their REST forms, which nest under `properties`.

use ruscope::{
    Mode, Rus, Setting,
    rules::partition,
    scenario::{
        Account, Api, Backup, BackupPolicy, MAX_PARTITIONS, MAX_REGIONS, MAX_RESOURCES, MAX_RUS, Region,
    },
};
use serde_json::Value;

use super::{
    check_utf8,
    json::{get, text},
};
use crate::{
    Problem,
    export::{self, AccountFacts, Export, Labels, Offer, clean},
    limits,
    owner::AccountId,
};

/// An ARM id: `/subscriptions/…/resourceGroups/…/providers/Microsoft.DocumentDB/databaseAccounts/…`.
#[derive(Clone, Copy)]
pub struct ResourceId<'a>(pub &'a str);

impl ResourceId<'_> {
    /// The name that follows one of these kinds.
    fn name(self, kinds: &[&str]) -> Option<String> {
        let parts: Vec<_> = self.0.trim_start_matches('/').split('/').collect();
        let pair =
            parts.chunks_exact(2).find(|pair| kinds.iter().any(|kind| kind.eq_ignore_ascii_case(pair[0])));
        pair.map(|pair| clean(pair[1])).filter(|name| !name.is_empty())
    }

    /// Whether it belongs to a service other than Cosmos DB.
    pub fn is_foreign(self) -> bool {
        self.name(&["providers"]).is_some_and(|name| !name.eq_ignore_ascii_case("Microsoft.DocumentDB"))
    }

    pub fn name_account(self, export: &mut Export) {
        let lower = |kind| self.name(&[kind]).map(|name| name.to_lowercase());
        if let Some(name) = lower("databaseAccounts") {
            export.mark(
                AccountId { name, subscription: lower("subscriptions") },
                self.name(&["resourceGroups"]),
            );
        }
    }
}

/// Returns whether the object is an account or a throughput setting.
pub fn read(object: &Value, export: &mut Export) -> Result<bool, Problem> {
    let id = ResourceId(text(object, "id"));
    if id.name(&["databaseAccounts"]).is_none() {
        return Ok(false);
    }
    let properties = Some(get(object, "properties")).filter(|nested| nested.is_object()).unwrap_or(object);
    let resource = get(properties, "resource");
    if ["throughput", "autoscaleSettings"].iter().any(|name| !get(resource, name).is_null()) {
        export.format = "Throughput setting";
        export.offers.push(offer(id, resource)?);
    } else if ["locations", "readLocations"].iter().any(|name| get(properties, name).is_array()) {
        export.format = "Cosmos DB account";
        export.accounts.push(account(text(object, "kind"), properties)?);
    } else {
        return Ok(false);
    }
    limits::check(export.offers.len() + export.accounts.len(), MAX_RESOURCES, "resources")?;
    id.name_account(export);
    Ok(true)
}

fn offer(id: ResourceId, resource: &Value) -> Result<Offer, Problem> {
    check_utf8(id.0)?;
    // Under autoscale, `throughput` is a stale level.
    let (mode, stated) = match get(resource, "autoscaleSettings") {
        Value::Null => (Mode::Manual, get(resource, "throughput")),
        settings => (Mode::Autoscale, get(settings, "maxThroughput")),
    };
    let expected = "a throughput of up to 40,000,000 RU/s. Export it again.";
    let rus = whole(stated).filter(|rus| *rus <= MAX_RUS.0);
    let rus = rus.ok_or_else(|| Problem::found(stated.to_string().as_bytes(), expected))?;
    let database = id.name(&["sqlDatabases", "mongodbDatabases", "cassandraKeyspaces", "gremlinDatabases"]);
    let container = id.name(&["containers", "collections", "tables", "graphs"]);
    if database.is_none() && container.is_none() {
        return Err(Problem::found(id.0.as_bytes(), "an id that names a database or container."));
    }
    let partitions = whole(get(resource, "instantMaximumThroughput")).map(|rus| rus / partition::MAX_RUS.0);
    Ok(Offer {
        labels: Labels { database, container: Some(container.unwrap_or_default()), ..Labels::default() },
        setting: Setting { mode, rus: Rus(rus) },
        minimum: whole(get(resource, "minimumThroughput")).filter(|rus| *rus <= MAX_RUS.0).map(Rus),
        partitions: partitions
            .filter(|count| *count <= MAX_PARTITIONS.into())
            .map(|count| count.max(1) as u32),
    })
}

fn account(kind: &str, properties: &Value) -> Result<AccountFacts, Problem> {
    let list = |name| get(properties, name).as_array().map_or(&[][..], Vec::as_slice);
    let flag = |name| get(properties, name).as_bool();
    let capable =
        |name: &str| list("capabilities").iter().any(|entry| text(entry, "name").eq_ignore_ascii_case(name));

    let mut locations: Vec<_> = list("locations").iter().chain(list("readLocations")).collect();
    locations.sort_by_key(|location| whole(get(location, "failoverPriority")));
    let mut account = Account::in_regions(&[]);
    for location in locations {
        let name = text(location, "locationName");
        let name = export::region(name).ok_or_else(|| Problem::found(name.as_bytes(), "a region's name."))?;
        if account.regions.iter().all(|region| region.name != name) {
            account.regions.push(Region {
                zone_redundant: get(location, "isZoneRedundant") == true,
                ..Region::named(&name)
            });
            limits::check(account.regions.len(), MAX_REGIONS, "regions")?;
        }
    }
    if account.regions.is_empty() {
        return Err(Problem::new(
            "found an account with no regions. Export it again with \"az cosmosdb show\".",
        ));
    }
    let scaling = flag("enablePerRegionPerPartitionAutoscale");
    account.dynamic_scaling = scaling.unwrap_or(true);
    account.multi_write = flag("enableMultipleWriteLocations") == Some(true);
    account.free_tier = flag("enableFreeTier") == Some(true);
    account.burst = flag("enableBurstCapacity") == Some(true);
    // Azure writes -1 for no limit.
    let limit = whole(get(get(properties, "capacity"), "totalThroughputLimit"));
    account.throughput_limit = limit.filter(|rus| *rus > 0).map(Rus);
    account.backup = backup(get(properties, "backupPolicy"));
    let apis =
        [("EnableCassandra", Api::Cassandra), ("EnableGremlin", Api::Gremlin), ("EnableTable", Api::Table)];
    account.api = match apis.into_iter().find(|(name, _)| capable(name)) {
        Some((_, api)) => api,
        None if kind.eq_ignore_ascii_case("MongoDB") || capable("EnableMongo") => Api::Mongodb,
        None => Api::Nosql,
    };
    let serverless = match text(properties, "capacityMode") {
        "" | "None" => capable("EnableServerless"),
        mode => mode.eq_ignore_ascii_case("Serverless"),
    };
    Ok(AccountFacts { account, serverless, states_scaling: scaling.is_some() })
}

fn backup(policy: &Value) -> Backup {
    let mut backup = Backup::default();
    if text(policy, "type").eq_ignore_ascii_case("Continuous") {
        let tier = text(get(policy, "continuousModeProperties"), "tier").to_ascii_lowercase();
        backup.policy = match tier.as_str() {
            "continuous7days" => BackupPolicy::Continuous7Days,
            "continuous35days" => BackupPolicy::Continuous35Days,
            _ => BackupPolicy::Continuous30Days,
        };
    } else {
        let stated = |name| whole(get(get(policy, "periodicModeProperties"), name));
        if let (Some(minutes), Some(hours)) =
            (stated("backupIntervalInMinutes"), stated("backupRetentionIntervalInHours"))
        {
            backup.interval_hours = (minutes / 60).clamp(1, 24) as u32;
            backup.retention_hours = hours.clamp(u64::from(backup.interval_hours) * 2, 720) as u32;
        }
    }
    backup
}

/// Azure writes some of its numbers as strings.
fn whole(value: &Value) -> Option<u64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
}
