//! Which account a file, or a part of one, is about.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Problem, export::Export};

/// In lower case, since Azure does not keep the case of an id.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AccountId {
    pub name: String,
    /// `None` where only the name is given, as in the portal's workbooks.
    pub subscription: Option<String>,
}

/// A resource id that was read. It is about what the file has gained since the mark before it.
pub struct Mark {
    account: AccountId,
    resource_group: Option<String>,
    /// How many series, offers, accounts and requested metrics the file had by then.
    ends: [usize; 4],
}

impl AccountId {
    pub fn of(export: &Export) -> Option<AccountId> {
        let name = export.account_names.first()?.clone();
        Some(AccountId { name, subscription: export.subscription.clone() })
    }

    /// From the collector's folders: `<subscription id>/<resource group>/<account>/<file>`.
    pub fn in_path(path: &str) -> Option<AccountId> {
        let [_, name, _, subscription] = path.rsplit(['/', '\\']).take(4).collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_guid = subscription.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
        let name = crate::export::clean(name).to_lowercase();
        (is_guid && !name.is_empty())
            .then(|| AccountId { name, subscription: Some(subscription.to_lowercase()) })
    }
}

impl Export {
    pub fn mark(&mut self, account: AccountId, resource_group: Option<String>) {
        self.name_account(&account.name);
        self.subscription = account.subscription.clone().or(self.subscription.take());
        self.resource_group = resource_group.clone().or(self.resource_group.take());
        self.marks.pop_if(|last| last.account == account);
        let ends = [self.series.len(), self.offers.len(), self.accounts.len(), self.requested.len()];
        self.marks.push(Mark { account, resource_group, ends });
    }
}

/// One export for each account in a file, such as `az cosmosdb list` and the batch API give.
pub fn split(export: Export) -> Result<Vec<Export>, Problem> {
    let marked: BTreeSet<_> = export.marks.iter().map(|mark| &mark.account).collect();
    if marked.len() <= 1 && export.account_names.len() <= 1 {
        return Ok(vec![export]);
    }
    if export.is_table || marked.len() <= 1 {
        return Err(Problem::new(format!(
            "found several accounts in one table, such as {}. Export a table for each account.",
            export.account_names.join(" and ")
        )));
    }
    let mut series = export.series.into_iter();
    let (mut offers, mut accounts) = (export.offers.into_iter(), export.accounts.into_iter());
    let (mut parts, mut starts) = (BTreeMap::new(), [0; 4]);
    for Mark { account, resource_group, ends } in export.marks {
        let part = parts.entry(account.clone()).or_insert_with(|| Export {
            name: export.name.clone(),
            format: export.format,
            notes: export.notes.clone(),
            account_names: vec![account.name],
            subscription: account.subscription,
            resource_group,
            ..Export::default()
        });
        let count = |at: usize| ends[at].saturating_sub(starts[at]);
        part.series.extend(series.by_ref().take(count(0)));
        part.offers.extend(offers.by_ref().take(count(1)));
        part.accounts.extend(accounts.by_ref().take(count(2)));
        part.requested.extend(export.requested.iter().skip(starts[3]).take(count(3)));
        starts = ends;
    }
    for part in parts.values_mut() {
        let count = |metric| part.series.iter().filter(|series| series.metric == Some(metric)).count();
        let is_cut_off = |metric: &_| count(*metric) >= crate::read::DEFAULT_TOP;
        part.cut_off = export.cut_off.iter().copied().filter(is_cut_off).collect();
        part.samples = part.series.iter().flat_map(|it| it.samples.blocks()).map(|block| block.count()).sum();
    }
    Ok(parts.into_values().collect())
}
