//! A change of settings: what advice proposes, and what can be tried on a scenario.

use crate::prelude::*;
use crate::scenario::Resource;

/// Edits to a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Change {
    pub settings: Vec<SettingChange>,
    pub dynamic_scaling: Option<bool>,
}

/// A setting that holds in every hour, so it ends any schedule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "NewSetting")]
pub struct SettingChange {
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

impl SettingChange {
    pub fn new(resource: usize, Setting { mode, rus }: Setting) -> SettingChange {
        SettingChange { resource, mode, rus, via_rus: None }
    }

    pub fn setting(self) -> Setting {
        Setting { mode: self.mode, rus: self.rus }
    }
}

impl Change {
    /// What would bring Azure in line with the settings being tried.
    pub fn pending(scenario: &Scenario) -> Change {
        let tried = scenario.resources.iter().enumerate().filter(|(_, one)| one.is_being_tried());
        let setting = |(at, one): (usize, &Resource)| SettingChange {
            via_rus: one.via_rus,
            ..SettingChange::new(at, one.setting())
        };
        let dynamic = scenario.account.dynamic_scaling;
        let differs =
            |one: &Resource| one.existing.as_ref().is_some_and(|it| it.dynamic_scaling == Some(!dynamic));
        Change {
            // A script sets a schedule, and no one command does.
            settings: tried.filter(|(_, one)| one.schedule.is_none()).map(setting).collect(),
            dynamic_scaling: scenario.resources.iter().any(differs).then_some(dynamic),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Change::default()
    }

    /// Makes the edits, keeping a record of what is still true in Azure.
    pub fn apply(&self, scenario: &mut Scenario) {
        if let Some(dynamic) = self.dynamic_scaling {
            let was = core::mem::replace(&mut scenario.account.dynamic_scaling, dynamic);
            for resource in scenario.resources.iter_mut().filter(|resource| resource.exists()) {
                resource.existing.get_or_insert_default().dynamic_scaling.get_or_insert(was);
            }
        }
        for change in &self.settings {
            if let Some(resource) = scenario.resources.get_mut(change.resource) {
                resource.try_setting(change.setting());
                resource.via_rus = change.via_rus;
            }
        }
    }
}
