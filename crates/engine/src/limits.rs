//! `limits`: how low and how high a resource can be set, and why.

use ruscope_rules::{minimum, scale, setting::SHARED_CONTAINERS};

use crate::load::Constraints;
use crate::prelude::*;
use crate::scenario::{Api, Resource};
use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    /// After any raise by storage.
    pub rus: Option<Rus>,
    pub partitions: u32,
    /// The highest setting that needs no split.
    pub instant_max_rus: Rus,
    pub lowest_manual_rus: Rus,
    pub lowest_autoscale_max: Rus,
    /// The lowest values that Azure is sure to accept. They are higher where an unknown past setting may bind.
    pub sure_manual_rus: Rus,
    pub sure_autoscale_max: Rus,
    /// The lowest value of the resource's own mode and its cause, in words.
    pub summary: Reason,
    /// What the setting holds before Azure raises it.
    pub storage_limit_gb: Option<f64>,
    /// Where Azure starts the other mode. From serverless, that is manual.
    pub rus_after_switch: Rus,
    pub manual_terms: Vec<MinimumTerm>,
    pub autoscale_terms: Vec<MinimumTerm>,
    pub working: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct MinimumTerm {
    pub cause: Cause,
    pub rus: Rus,
    /// Whether this term is the minimum.
    pub binds: bool,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Base,
    Storage,
    History,
    Containers,
    Reported,
}

/// The limits of a resource once it is at its `rus`. Needs no workload.
pub fn limits(resource: &Resource, api: Api) -> Result<Limits, Error> {
    crate::validate::resource(resource)?;
    Ok(of(resource, &Constraints::of(resource, api)))
}

pub(crate) fn of(resource: &Resource, constraints: &Constraints) -> Limits {
    let storage = resource.storage();
    let setting = minimum::raised_by_storage(resource.setting(), storage);
    let (provisioned, rus) = (setting.mode != Mode::Serverless, setting.rus);
    let tried = rus.max(resource.via_rus.unwrap_or_default());
    let partitions = constraints.partitions(Setting { rus: tried, ..setting }, storage);
    let lowest = |mode| constraints.lowest(mode, storage, tried);
    let other = if setting.mode == Mode::Manual { Mode::Autoscale } else { Mode::Manual };
    let before_switch = if provisioned { rus } else { ruscope_rules::serverless::ceiling(partitions) };
    let sure = |mode| lowest(mode).max(constraints.surely_allowed(mode, storage));
    let own = if provisioned { setting.mode } else { Mode::Manual };
    let cause = terms(constraints, own, storage, tried)
        .into_iter()
        .find(|term| term.binds)
        .map(|term| term.reason.text);
    let instant_max_rus = scale::instant_max(partitions);
    let by_storage = ruscope_rules::partition::for_storage(storage, constraints.partition_capacity);
    let count = if constraints.known == Some(partitions) {
        say!("Physical partitions: {}, as given", partitions).by(Rule::PartLimits)
    } else if by_storage == partitions && partitions > 1 {
        say!(
            "{} GB ÷ {} GB each needs {} physical partitions",
            storage,
            constraints.partition_capacity,
            partitions
        )
        .by(Rule::PartLimits)
    } else if constraints.highest_is_inferred {
        say!("Physical partitions: at least {}, by Azure's minimum", partitions).by(Rule::PartInitial)
    } else {
        say!("Physical partitions: {}, from the highest RU/s set", partitions).by(Rule::PartInitial)
    };
    Limits {
        rus: provisioned.then_some(rus),
        partitions,
        instant_max_rus,
        lowest_manual_rus: lowest(Mode::Manual),
        lowest_autoscale_max: lowest(Mode::Autoscale),
        sure_manual_rus: sure(Mode::Manual),
        sure_autoscale_max: sure(Mode::Autoscale),
        summary: words::plan::minimum(own, [lowest(own), sure(own)], cause).by(own.minimum_rule()),
        storage_limit_gb: provisioned.then(|| minimum::storage_limit(setting).to_f64()),
        rus_after_switch: minimum::after_switch(before_switch, other, lowest(other)),
        manual_terms: terms(constraints, Mode::Manual, storage, tried),
        autoscale_terms: terms(constraints, Mode::Autoscale, storage, tried),
        working: vec![
            count,
            say!("{} × 10,000 = {} RU/s without a split", partitions, instant_max_rus).by(Rule::ScaleInstant),
        ],
    }
}

fn terms(constraints: &Constraints, mode: Mode, storage: Storage, tried: Rus) -> Vec<MinimumTerm> {
    let (terms, lowest) = (constraints.terms(mode, storage, tried), constraints.lowest(mode, storage, tried));
    let rule = mode.minimum_rule();
    let (highest, divisor) = (constraints.highest.max(tried), minimum::history_divisor(mode));
    let mut all = Vec::new();
    let mut add =
        |cause, rus, text: Phrase| all.push(MinimumTerm { cause, rus, binds: false, reason: text.by(rule) });
    let inferred = constraints.highest_is_inferred && tried <= constraints.highest;
    if let Some(reported) = constraints.reported(mode) {
        let text = if inferred {
            say!(
                "Azure reported a minimum of {}. The likely cause is a past setting of {} or more{}",
                reported,
                highest,
                if storage.0 == 0 { ", or storage that has not been entered" } else { "" }
            )
        } else {
            say!("Azure reported a minimum of {}, which overrides the formula", reported)
        };
        add(Cause::Reported, reported.round_up(mode.step()), text);
    }
    add(Cause::Base, terms.base, say!("No {} setting is below {}", mode.name(), terms.base));
    add(
        Cause::Storage,
        terms.storage,
        say!("{} GB stored × {}, rounded up, is {}", storage, minimum::rus_per_gb(mode), terms.storage),
    );
    let past =
        if inferred { "The past setting that Azure's minimum implies" } else { "The highest value ever set" };
    add(
        Cause::History,
        terms.history,
        say!("{}, {}, ÷ {}, rounded up, is {}", past, highest, divisor, terms.history),
    );
    if let Some(count) = constraints.shared_containers {
        let text = say!(
            "With {} sharing container(s), at {} more for each past {}, it is {}",
            count,
            mode.step(),
            SHARED_CONTAINERS,
            terms.containers
        );
        add(Cause::Containers, terms.containers, text);
    }
    if let Some(binding) = all.iter_mut().find(|term| term.rus == lowest) {
        binding.binds = true;
    }
    all
}
