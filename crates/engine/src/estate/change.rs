//! A change of settings in several accounts.

use alloc::collections::BTreeMap;

use super::Members;
use crate::change::{Change, SettingChange};
use crate::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct EstateChange {
    pub settings: Vec<AccountSetting>,
    /// The accounts in which to turn dynamic scaling on.
    pub dynamic_scaling: Vec<String>,
}

/// A new setting for a resource of the account with this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AccountSetting {
    pub account: String,
    #[serde(default)]
    pub resource: usize,
    pub mode: Mode,
    /// Zero for serverless.
    #[serde(default)]
    pub rus: Rus,
    /// A higher value to set first, so that every partition splits evenly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via_rus: Option<Rus>,
}

impl EstateChange {
    pub fn is_empty(&self) -> bool {
        *self == EstateChange::default()
    }

    pub(super) fn add(&mut self, account: &str, change: &Change) {
        let named = |&SettingChange { resource, mode, rus, via_rus }: &SettingChange| AccountSetting {
            account: account.into(),
            resource,
            mode,
            rus,
            via_rus,
        };
        self.settings.extend(change.settings.iter().map(named));
        self.dynamic_scaling.extend((change.dynamic_scaling == Some(true)).then(|| account.into()));
    }

    /// Each account's own change, by its index in the estate.
    pub(super) fn by_account(&self, members: &Members) -> Result<Vec<(usize, Change)>, Error> {
        let mut changes: BTreeMap<usize, Change> = BTreeMap::new();
        for (at, &AccountSetting { ref account, resource, mode, rus, via_rus }) in
            self.settings.iter().enumerate()
        {
            let located = |error: Error| error.under_item("settings", at);
            let index = members.find(account).map_err(|error| located(error.at("account")))?;
            members.calculator(index)?.account.check_resource(resource).map_err(located)?;
            changes.entry(index).or_default().settings.push(SettingChange { resource, mode, rus, via_rus });
        }
        for (at, account) in self.dynamic_scaling.iter().enumerate() {
            let index = members.find(account).map_err(|error| error.under_item("dynamicScaling", at))?;
            changes.entry(index).or_default().dynamic_scaling = Some(true);
        }
        Ok(changes.into_iter().collect())
    }
}
