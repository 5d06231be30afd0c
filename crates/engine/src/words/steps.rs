//! What each command does, and what to do between commands.

use ruscope_rules::scale;

use super::sentence;
use crate::prelude::*;

pub fn migrate(name: &Phrase, mode: Mode, start: Rus) -> Reason {
    match mode {
        Mode::Manual => sentence!(
            "step.to-manual",
            "Switch {} to manual, which Azure starts at {} RU/s.",
            name.clone(),
            start
        ),
        _ => sentence!(
            "step.to-autoscale",
            "Switch {} to autoscale, which Azure starts at a max of {} RU/s.",
            name.clone(),
            start
        ),
    }
    .then([sentence!("step.no-templates", "Templates and client SDKs cannot do this.")])
    .by(Rule::Migrate)
}

pub fn set(name: &Phrase, Setting { mode, rus }: Setting, splits: bool) -> Reason {
    let [least, most] = scale::SPLIT_HOURS;
    let wait = sentence!(
        "step.wait",
        "Wait {} to {} hours: until then the old range applies and other changes get HTTP 423.",
        least,
        most
    );
    match mode {
        Mode::Autoscale => sentence!("step.set-max", "Set the max of {} to {} RU/s.", name.clone(), rus),
        _ => sentence!("step.set", "Set {} to {} RU/s.", name.clone(), rus),
    }
    .then(splits.then_some(wait))
    .by(Rule::ScaleInstant)
}

pub fn verify(Setting { mode, rus }: Setting) -> Reason {
    let field = if mode == Mode::Autoscale { "maxThroughput" } else { "throughput" };
    sentence!("step.verify", "Check that {} is {} and that no change is pending.", field, rus)
        .by(Rule::ScaleInstant)
}

pub fn create(name: &Phrase, rus: Rus) -> Reason {
    sentence!("step.create", "Create {} at {} RU/s.", name.clone(), rus).by(Rule::PartInitial)
}

pub fn will_throttle(name: Phrase, rus: Rus, share: f64) -> Reason {
    sentence!(
        "step.throttles",
        "Think again before you run these: at {} RU/s, about {} of the load of {} would be throttled.",
        rus,
        Value::Share(share),
        name
    )
    .by(Rule::Throttle)
}

pub fn will_be_refused(mode: Mode, lowest: Rus) -> Reason {
    sentence!("step.below-minimum", "Azure will refuse this: it will not go below {} here.", lowest)
        .by(mode.minimum_rule())
}

pub fn splits_unevenly(via: Rus) -> Reason {
    sentence!(
        "step.uneven",
        "This splits the partitions unevenly: to avoid that, set {} RU/s first and wait for the splits.",
        via
    )
    .by(Rule::ScaleEvenSplit)
}

pub fn reversible() -> Reason {
    sentence!("step.reversible", "This can be undone at any time.").by(Rule::ScaleInstant)
}

/// Each minimum comes with what it costs a month when idle.
pub fn lasting(splits: bool, (max, max_cost): (Rus, Money), (manual, manual_cost): (Rus, Money)) -> Reason {
    let floors = sentence!(
        "step.floors",
        "The lowest max will be {} RU/s ({} a month when idle) and the lowest manual setting {} RU/s ({} a month).",
        max,
        max_cost,
        manual,
        manual_cost
    );
    match splits {
        true => sentence!("step.lasting-split", "This cannot be fully undone: the new partitions stay."),
        false => sentence!("step.lasting", "This cannot be fully undone."),
    }
    .then([floors])
    .by(Rule::MinAutoscale)
}

pub fn no_rollback(was_serverless: bool) -> Reason {
    match was_serverless {
        true => sentence!("rollback.serverless", "An account that has left serverless cannot go back to it."),
        false => sentence!(
            "rollback.new-account",
            "Point your clients at the old account again, and copy back what was written since."
        ),
    }
    .by(Rule::ServerlessLimits)
}

pub fn rolls_back_partly(name: Phrase, lowest: Rus) -> Reason {
    sentence!("rollback.partly", "After the change, {} cannot go back below {} RU/s.", name, lowest)
        .by(Rule::MinAutoscale)
}

pub fn restart_schedule(name: Phrase) -> Reason {
    sentence!("rollback.schedule", "Start the script that moved the setting of {} again.", name)
        .by(Rule::Judgement)
}

pub fn leave_serverless() -> Reason {
    sentence!(
        "step.leave-serverless",
        "In the portal, change the account's capacity mode to provisioned, which cannot be undone."
    )
    .by(Rule::ServerlessLimits)
}

pub fn serverless_account() -> [Reason; 3] {
    [
        sentence!("step.new-serverless", "Create a serverless account, then copy the data to it."),
        sentence!("step.check-serverless", "Check that its capabilities list EnableServerless."),
        sentence!("step.undo-serverless", "This can be undone until you delete the old account."),
    ]
    .map(|text| text.by(Rule::ServerlessLimits))
}

pub fn dynamic_scaling(on: bool) -> Reason {
    match on {
        true => sentence!("step.dynamic-on", "Turn dynamic scaling on for the whole account."),
        false => sentence!("step.dynamic-off", "Turn dynamic scaling off for the whole account."),
    }
    .by(Rule::AutoDynamic)
}

pub fn burst() -> Reason {
    sentence!("step.burst", "Turn burst capacity on for the whole account.").by(Rule::Burst)
}

pub fn check_switch(name: &str) -> Phrase {
    sentence!("step.check-switch", "Check enable{}. The same switch undoes this at any time.", name)
}

pub fn install_previews() -> Phrase {
    sentence!("step.previews", "Install the preview commands.")
}

pub fn merge(name: &Phrase, blocks_clients: bool) -> [Reason; 5] {
    let clients = sentence!(
        "step.merge-clients",
        "While merge is on, the account refuses every client but recent .NET, Java and JavaScript SDKs and connectors built on them."
    );
    [
        sentence!("step.merge-eligibility", "Run the portal's eligibility check for partition merge.")
            .then(blocks_clients.then_some(clients)),
        sentence!("step.merge-on", "Turn partition merge on for the whole account."),
        sentence!(
            "step.merge",
            "After 20 minutes, merge {}, and change no setting until it ends.",
            name.clone()
        ),
        sentence!("step.merge-check", "Check in the Activity Log that the merge has ended."),
        sentence!(
            "step.merge-lasting",
            "This cannot be undone, and the change feed can then no longer be read from a start time."
        ),
    ]
    .map(|text| text.by(Rule::PartMerge))
}

pub fn redistribute(rus: Rus) -> [Reason; 4] {
    [
        sentence!("step.list-partitions", "List the physical partitions, for the id of the busiest."),
        sentence!("step.give", "Give it {} RU/s, which raises the total unless you also lower others.", rus),
        sentence!("step.check-partitions", "Check each partition's RU/s."),
        sentence!("step.undo-redistribution", "Only to undo it: spread the RU/s evenly again."),
    ]
    .map(|text| text.by(Rule::PartRedistribute))
}

pub fn redistribute_shared() -> Reason {
    sentence!(
        "step.redistribute-shared",
        "For a shared database only PowerShell can do this, and undo it: follow Microsoft's page."
    )
    .by(Rule::PartRedistribute)
}

pub fn spread_evenly(name: &Phrase) -> Reason {
    sentence!(
        "step.spread",
        "Spread the RU/s of {} evenly again: until then Azure refuses any other change.",
        name.clone()
    )
    .by(Rule::PartRedistribute)
}

pub fn bulk_load() -> Reason {
    sentence!("step.load", "Load the data in shuffled key order, so that every partition is busy.")
        .then([sentence!(
            "step.lower-after-load",
            "Then lower the setting to what your traffic needs, or to the least allowed."
        )])
        .by(Rule::ScaleIngest)
}

pub fn after_bulk_load(partitions: u32, manual: Rus, max: Rus) -> Phrase {
    sentence!(
        "step.load-lasting",
        "This cannot be undone: Azure keeps the {} partition(s), and manual throughput can never go below {} RU/s, nor an autoscale max below {}.",
        partitions,
        manual,
        max
    )
}

pub fn look_up_skus() -> Phrase {
    sentence!("step.skus", "Look up the SKU of each size above a million RU/s.")
}

pub fn purchase(quantity: u64, size: Rus) -> [Phrase; 2] {
    [
        sentence!("step.quote", "Get Azure's own quote for {} × {} RU/s.", quantity, size),
        sentence!("step.buy", "If the price matches, buy it."),
    ]
}

pub fn after_purchase() -> [Phrase; 2] {
    [
        sentence!("step.check-order", "Check that the order succeeded."),
        sentence!(
            "step.reservation-lasting",
            "Treat this as something that cannot be undone: it is paid for every hour of the term, refunds are limited, and one bought from 1 February 2027 cannot be exchanged."
        ),
    ]
}
