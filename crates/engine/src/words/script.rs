//! What the plan's script and template values say to whoever reviews them.

use super::sentence;
use crate::prelude::*;

pub fn heading(changes: usize, saving: Money, currency: &str) -> Phrase {
    match saving < Money::ZERO {
        true => sentence!(
            "script.costs",
            "RU Scope's plan: {} change(s), which cost {} {} a month more.",
            changes,
            -saving,
            currency
        ),
        false => sentence!(
            "script.saves",
            "RU Scope's plan: {} change(s), which save {} {} a month.",
            changes,
            saving,
            currency
        ),
    }
}

pub fn how_to_run() -> [Phrase; 3] {
    [
        sentence!(
            "script.review",
            "Read it, sign in to Azure, then run it with \"apply\". It stops at the first failure."
        ),
        sentence!(
            "script.rollback",
            "Run it with \"rollback\" to put the settings back. That goes on after a failure."
        ),
        sentence!(
            "script.templates",
            "If templates deploy these accounts, change them too, or they will undo this."
        ),
    ]
}

pub fn account(name: &str) -> Phrase {
    sentence!("script.account", "Account: {}", name)
}

pub fn fill_in() -> Phrase {
    sentence!("script.fill-in", "This was not run: fill in the <names> in its command and run it yourself.")
}

pub fn go_on() -> Phrase {
    sentence!("script.go-on", "Press Enter when that is done, or Ctrl+C to stop. ")
}

pub fn template_heading() -> Phrase {
    sentence!(
        "template.heading",
        "These are only the values that change. Put each in the resource that you already have."
    )
}

pub fn template_value(name: Phrase, Setting { mode, rus }: Setting) -> Phrase {
    match mode {
        Mode::Manual => sentence!("template.manual", "Today {} has a manual {} RU/s.", name, rus),
        Mode::Autoscale => {
            sentence!("template.autoscale", "Today {} has an autoscale max of {} RU/s.", name, rus)
        }
        Mode::Serverless => sentence!("template.was-serverless", "Today {} is serverless.", name),
    }
}

pub fn template_script_first(switches_mode: bool) -> Phrase {
    match switches_mode {
        true => sentence!(
            "template.switch",
            "A template cannot switch the mode. Do that with the script or the portal first, then replace the old value with this."
        ),
        false => sentence!(
            "template.split",
            "Split the partitions evenly with the script or the portal first, then set this."
        ),
    }
}

pub fn template_dynamic(is_bicep: bool) -> Phrase {
    match is_bicep {
        true => sentence!(
            "template.dynamic",
            "In the account's properties, set enablePerRegionPerPartitionAutoscale: true."
        ),
        false => sentence!(
            "template.dynamic-by-script",
            "Turn dynamic scaling on with the script or the portal first."
        ),
    }
}

pub fn template_serverless() -> Phrase {
    sentence!(
        "template.serverless",
        "Serverless takes a new account with the EnableServerless capability and no throughput values, and a copy of the data."
    )
}
