//! RU/s from an operation mix or a cluster's vCores.

use ruscope_rules::charge;

use crate::prelude::*;
use crate::scenario::{Api, Consistency, Operations, Pattern};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Estimate {
    pub rus: f64,
    /// The part of `rus` that is writes.
    pub write_share: f64,
    /// The RU used for a read, create, replace, patch, delete and query.
    pub charges: Vec<f64>,
    /// Exact only if every charge in use was measured.
    pub certainty: Certainty,
    pub working: Vec<Reason>,
}

/// The height that a pattern's operations or vCores give it, if it has either.
pub fn of_pattern(pattern: &Pattern, api: Api) -> Option<Estimate> {
    let from_cluster = pattern.vcores.map(|cluster| {
        let rus = charge::from_vcores(cluster.count, cluster.replication_factor, api == Api::Mongodb);
        let each = charge::from_vcores(1.0, 1.0, api == Api::Mongodb);
        let text = say!(
            "{} vCore(s) × {} ÷ {} replica(s) = {} RU/s",
            cluster.count,
            each,
            cluster.replication_factor,
            rus
        );
        let working = vec![text.by(Rule::Vcore)];
        Estimate { rus, write_share: 0.0, charges: Vec::new(), certainty: Certainty::Estimate, working }
    });
    pattern.operations.as_ref().map(of_operations).or(from_cluster)
}

pub(crate) fn of_operations(mix: &Operations) -> Estimate {
    let size = charge::by_size(mix.item_kb);
    let quorum = matches!(mix.consistency, Consistency::Strong | Consistency::BoundedStaleness);
    let changed_terms = mix.changed_properties.min(mix.indexed_properties);
    let create = charge::create(size.write, mix.indexed_properties);
    let guesses = [
        (charge::at_consistency(size.read, quorum), false),
        (create, true),
        (charge::replace(size.write, changed_terms), true),
        (charge::patch(size.write, changed_terms, mix.changed_properties), true),
        (create, true),
        (charge::at_consistency(charge::QUERY, quorum), false),
    ];
    let (mut rus, mut writes, mut certainty) = (0.0, 0.0, Certainty::Exact);
    let (mut charges, mut working) = (Vec::new(), Vec::new());
    let names = ["read", "create", "replace", "patch", "delete", "query"].into_iter().zip(Operations::NAMES);
    for ((operation, (one, many)), (guess, is_write)) in mix.each().into_iter().zip(names).zip(guesses) {
        let each = operation.charge.unwrap_or(guess);
        let total = operation.per_second * each;
        charges.push(each);
        if operation.per_second > 0.0 {
            rus += total;
            writes += if is_write { total } else { 0.0 };
            certainty = certainty.and(Certainty::Estimate.when(operation.charge.is_none()));
            let source = if operation.charge.is_some() { "measured" } else { "estimated" };
            let text = say!(
                "{} {} a second × {} RU ({}) = {} RU/s",
                operation.per_second,
                if operation.per_second == 1.0 { one } else { many },
                each,
                source,
                total
            );
            working.push(text.by(Rule::Charge));
        }
    }
    Estimate { rus, write_share: if rus > 0.0 { writes / rus } else { 0.0 }, charges, certainty, working }
}
