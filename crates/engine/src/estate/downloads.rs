//! The plan as a file to review and run.

use alloc::format;

use super::{Members, Selection};
use crate::commands::script::{self, Part};
use crate::commands::templates::{self, Template};
use crate::commands::{self, Shell};
use crate::prelude::*;
use crate::words::script as words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Download {
    /// A script that applies the plan or rolls it back, with the Azure CLI.
    Bash,
    /// The same with Azure PowerShell.
    PowerShell,
    /// The changed values.
    Terraform,
    Bicep,
}

impl Download {
    pub const ALL: [Download; 4] =
        [Download::Bash, Download::PowerShell, Download::Terraform, Download::Bicep];

    /// Terraform's values are fragments, so their file must not be one that Terraform loads.
    pub fn file_name(self) -> &'static str {
        ["plan.sh", "plan.ps1", "plan-terraform.txt", "plan.bicep"][self as usize]
    }
}

pub fn write(members: &Members, selection: &Selection, format: Download) -> Result<String, Error> {
    let heading = words::heading(selection.count(), selection.included.saving(), &members.tariff().currency);
    let changes = members
        .priced
        .iter()
        .enumerate()
        .map(|(at, entry)| (entry, selection.advised[at].change(&selection.included.picks[at])));
    let changes: Vec<_> = changes.filter(|(_, change)| !change.is_empty()).collect();
    let script = |shell| {
        let parts = changes.iter().map(|(entry, change)| {
            let (apply, roll_back) =
                (commands::carry_out(entry.account(), change)?, commands::roll_back(entry.account(), change));
            let subscription = entry.account().scenario.account.subscription.clone();
            Ok(Part { heading: words::account(&entry.name), subscription, apply, roll_back })
        });
        Ok(script::write(shell, heading.clone(), &parts.collect::<Result<Vec<_>, Error>>()?))
    };
    let values = |template, mark: &str| {
        let first = format!("{mark} {heading}\n{mark} {}\n", words::template_heading());
        changes.iter().fold(first, |text, (entry, change)| {
            text + "\n"
                + &templates::write(
                    template,
                    entry.account(),
                    entry.index,
                    words::account(&entry.name),
                    change,
                )
        })
    };
    match format {
        Download::Bash => script(Shell::Bash),
        Download::PowerShell => script(Shell::PowerShell),
        Download::Terraform => Ok(values(Template::Terraform, "#")),
        Download::Bicep => Ok(values(Template::Bicep, "//")),
    }
}
