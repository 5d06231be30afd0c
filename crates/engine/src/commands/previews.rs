//! Merging partitions and redistributing RU/s, which only NoSQL and MongoDB have.

use alloc::format;

use super::{Command, Step, Target, words};
use crate::prelude::*;
use crate::scenario::Api;

fn install(rule: Rule) -> Step {
    Command::new(
        "extension add --name cosmosdb-preview",
        "Install-Module -Name Az.CosmosDB -AllowPrerelease -Force",
    )
    .step(words::install_previews().by(rule))
}

impl Target<'_> {
    pub fn merge(&self) -> Vec<Step> {
        let [eligibility, turn_on, start, check, lasting] =
            words::merge(&self.name, self.scenario.account.api == Api::Nosql);
        let mut steps = vec![Step::manual(eligibility), install(Rule::PartMerge)];
        steps.extend(self.switch(turn_on, ("partition-merge", "PartitionMerge"), true));
        steps.extend([
            self.command("merge", "Invoke", "Merge").step(start),
            Step::manual(check),
            Step::manual(lasting),
        ]);
        steps
    }

    pub fn redistribute(&self, Rus(target): Rus) -> Vec<Step> {
        if self.resource.shared_containers.is_some() {
            return vec![Step::manual(words::redistribute_shared())];
        }
        let list = || {
            self.command("retrieve-partition-throughput", "Get", "PerPartitionThroughput")
                .raw(" --all-partitions", " -AllPartitions")
        };
        let set = self.command("redistribute-partition-throughput", "Update", "PerPartitionThroughput").raw(
            &format!(" --target-partition-info '<id>={target}'"),
            &format!(
                " -SourcePhysicalPartitionThroughputObject @() -TargetPhysicalPartitionThroughputObject \
                 (New-AzCosmosDBPhysicalPartitionThroughputObject -Id '<id>' -Throughput {target})"
            ),
        );
        let [find, give, check, undo] = words::redistribute(Rus(target));
        vec![
            install(Rule::PartRedistribute),
            list().step(find),
            set.step(give),
            list().step(check),
            self.evenly().step(undo),
        ]
    }

    /// Ends a redistribution, which Azure asks for before any other change.
    pub fn spread_evenly(&self) -> Vec<Step> {
        if self.resource.shared_containers.is_some() {
            return vec![
                Step::manual(words::spread_evenly(&self.name)),
                Step::first(words::redistribute_shared()),
            ];
        }
        vec![install(Rule::PartRedistribute), self.evenly().step(words::spread_evenly(&self.name))]
    }

    fn evenly(&self) -> Command {
        self.command("redistribute-partition-throughput", "Update", "PerPartitionThroughput")
            .raw(" --evenly-distribute", " -EqualDistributionPolicy")
    }
}
