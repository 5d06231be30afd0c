//! The files that the Azure CLI would write about an account.

mod metrics;
mod series;
mod settings;
pub mod stand_in;

use std::ops::Range;

use crate::{Account, Api, DAY, Flaws, Resource};

const ACCOUNT_ID: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/synthetic\
                          /providers/Microsoft.DocumentDB/databaseAccounts/shop";

#[derive(Clone, Debug)]
pub struct File {
    pub kind: Kind,
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Account,
    /// One resource's `throughput show`.
    Throughput,
    Normalized,
    Provisioned,
    AutoscaleMax,
    RequestUnits,
    Requests,
    Data,
    Index,
    Partitions,
}

impl Kind {
    pub const METRICS: [Kind; 8] = {
        use Kind::*;
        [Normalized, Provisioned, AutoscaleMax, RequestUnits, Requests, Data, Index, Partitions]
    };
}

/// Every file of the export, or of both exports.
pub fn export(account: &Account, flaws: &Flaws) -> Vec<File> {
    let Some((end, start)) = flaws.two_exports else {
        return export_window(account, flaws, 0..account.hours);
    };
    // Settings files carry no date, so of two that disagree neither could be known to be today's.
    let mut files = export_window(account, flaws, 0..end * DAY);
    files.retain(|file| Kind::METRICS.contains(&file.kind) && !file.text.is_empty());
    files.extend(export_window(account, flaws, start * DAY..account.hours));
    files
}

/// One export of these hours, made as the last of them ends.
pub fn export_window(account: &Account, flaws: &Flaws, hours: Range<usize>) -> Vec<File> {
    let last = hours.end - 1;
    let mut files = vec![File {
        kind: Kind::Account,
        name: "account.json".into(),
        text: settings::account(account, last),
    }];
    if !account.is_serverless() {
        files.extend(account.resources.iter().filter(|it| it.life.contains(&last)).map(|resource| File {
            kind: Kind::Throughput,
            name: format!("throughput-{}.json", resource.name),
            text: settings::throughput(account, resource, last),
        }));
    }
    let past = series::Past::of(account);
    for kind in Kind::METRICS {
        let text = match flaws.empty == Some(kind) {
            true => String::new(),
            false => metrics::response(account, kind, &past.series(kind, flaws), flaws, &hours),
        };
        files.push(File { kind, name: format!("{kind:?}.json").to_lowercase(), text });
    }
    files.retain(|file| !flaws.missing.contains(&file.kind));
    files
}

fn database<'a>(account: &Account, resource: &'a Resource) -> &'a str {
    match resource.shared_containers {
        Some(_) => &resource.name,
        None if account.api == Api::Table => "TablesDB",
        None => "db",
    }
}
