//! Works out the scenario that a list of files leads to. It never sees an earlier result.

mod account;
mod checks;
mod counts;
mod dating;
mod demand;
mod doubts;
mod earlier;
mod grid;
mod levels;
mod life;
mod observed;
mod offers;
mod partitions;
mod prices;
mod recreation;
mod resource;
mod schedule;
mod settings;
mod storage;
mod subjects;
mod trace;

use std::collections::{BTreeMap, BTreeSet};

use ruscope::{Mode, Scenario, say, scenario::Account};

pub use self::{account::names as region_names, subjects::Name};
use self::{
    account::{Given, Regions},
    dating::Exports,
    doubts::Doubts,
    life::{Life, Watch},
    resource::Draft,
    subjects::Subject,
};
use crate::{
    Answers, Problem,
    facts::File,
    metric::Metric,
    record::{Remembered, ResourceAnswers},
    remarks::{Remarks, Stop},
    time::Span,
};

pub struct Inputs<'a> {
    pub files: &'a [File],
    /// The index of the first file that is new in this import.
    pub first_new: usize,
    pub answers: &'a Answers,
    pub remembered: &'a Remembered,
    /// The account of the scenario that the first files were added to.
    pub typed: Option<&'a Account>,
    /// Whether a doubtful resource is left out with a note, and does not hold up the others.
    pub spares: bool,
}

pub struct Derived {
    /// It may have no resource.
    pub scenario: Scenario,
    /// For each resource.
    pub origins: Vec<Origin>,
    pub is_serverless: bool,
    /// The answers that it rests on.
    pub answers: Remembered,
}

pub struct Origin {
    /// Every `importedAs` that the resource would have with only some of the files.
    pub aliases: BTreeSet<String>,
    pub has_new_load: bool,
}

/// What is settled before any resource is looked at.
struct Known<'a> {
    answers: &'a Answers,
    remembered: &'a Remembered,
    first_new: usize,
    serverless: Option<bool>,
    exports: Exports,
    max_exported: Vec<Span>,
}

impl Known<'_> {
    fn has_new_load(&self, subject: &Subject) -> bool {
        let loads = [Metric::Normalized, Metric::Rate, Metric::LogCharge, Metric::RequestUnits];
        subject.series.iter().any(|it| it.file.index >= self.first_new && loads.contains(&it.metric))
    }

    /// An answer that names no resource replaces earlier ones only for the resources in the new files.
    fn answers_for(&self, subject: &Subject) -> ResourceAnswers {
        let own = self.answers.own(subject.key()).map(ResourceAnswers::of).unwrap_or_default();
        let (general, id) = (ResourceAnswers::of(self.answers), subject.name.id());
        let bare = Name { database: None, ..subject.name.clone() }.id();
        let earlier = [&id]
            .into_iter()
            .chain(&subject.aliases)
            .chain([&bare])
            .find_map(|id| self.remembered.resources.get(id));
        let earlier = earlier.copied().unwrap_or_default();
        let is_new = subject.series.iter().any(|series| series.file.index >= self.first_new);
        own.or(if is_new { general.or(earlier) } else { earlier.or(general) })
    }
}

pub fn derive(inputs: &Inputs, remarks: &mut Remarks) -> Result<Derived, Stop> {
    let Inputs { files, first_new, answers, remembered, typed, spares } = *inputs;
    let subjects = subjects::gather(files, remarks)?;
    remarks.answered()?;
    checks::size(&subjects)?;

    let (exports, given) = (Exports::of(files), remembered.account.updated(answers));
    let mut settled =
        account::settle(files, (&subjects, &exports), &Given { answers: &given, typed }, remarks)?;
    let prices = prices::of(files, &settled.account, given.per_usd, remarks)?;
    settled.answers.per_usd = given.per_usd.filter(|_| prices.per_usd.is_some());
    let (serverless, max_exported) = (settled.serverless, settings::max_exported(files));
    let known = Known { answers, remembered, first_new, serverless, exports, max_exported };
    let (watch, mut doubts, mut drafts) = (Watch::of(files, &subjects), Doubts::new(spares), Vec::new());
    for subject in subjects {
        let label = subject.label.clone();
        let lives = lives(files, (subject, &watch), &settled.account, &known, remarks);
        drafts.extend(doubts.pass(lives, &label, remarks)?.into_iter().flatten());
    }
    doubts.withdraw_questions(&drafts, remarks);

    // Dynamic scaling is asked about only where it changes the bill, and billed levels cannot tell.
    let said = given.dynamic_scaling.or(typed.map(|account| account.dynamic_scaling));
    let matters = settled.dynamic_scaling.is_none() && drafts.iter().any(Draft::scales_unevenly);
    if matters && said.is_none() && drafts.iter().all(|it| it.subject.of(Metric::Provisioned).is_empty()) {
        remarks.ask_yes_or_no("dynamicScaling", DYNAMIC_SCALING);
    }
    remarks.answered()?;

    let (regions, mut built) = (Regions::of(&settled), Vec::new());
    for draft in &drafts {
        if draft.settings.changes.is_empty() {
            remarks.note(format_args!(
                "{}: no file gives its setting, so it was left out.",
                draft.subject.label
            ));
        } else {
            let one = draft.build(&regions, &known, remarks);
            built.extend(doubts.pass(one, &draft.subject.label, remarks)?.map(|one| (draft, one)));
        }
    }
    doubts.drop_invalid(&mut built, (&settled.account, &prices), remarks)?;
    checks::note_cut_off(files, &built, remarks);
    checks::note_times(&drafts, remarks);
    let mut scenario = Scenario { prices, ..Scenario::new(settled.account, Vec::new()) };
    let (mut origins, mut resources) = (Vec::new(), BTreeMap::new());
    for (Draft { subject, life, .. }, one) in built {
        if one.answers != ResourceAnswers::default() {
            resources.insert(subject.name.id(), one.answers);
        }
        if life.until.is_some() {
            scenario.deleted.push(one.resource);
        } else {
            scenario.resources.push(one.resource);
            origins
                .push(Origin { aliases: subject.aliases.clone(), has_new_load: known.has_new_load(subject) });
        }
    }
    check_serverless(&scenario, serverless == Some(true))?;

    settled.answers.dynamic_scaling = given.dynamic_scaling.filter(|_| settled.dynamic_scaling.is_none());
    // Billed levels only suggest it, so an answer comes first.
    let suggested = || matters.then(|| ruscope::dynamic_scaling_shown(&scenario)).flatten();
    let shown = settled.dynamic_scaling.or(given.dynamic_scaling).or_else(suggested);
    match shown {
        None if matters && said.is_none() => remarks.ask_yes_or_no("dynamicScaling", DYNAMIC_SCALING),
        None if scenario.resources.iter().any(|resource| resource.trace().is_some()) => {
            let state = if said == Some(false) { "off" } else { "on" };
            let reason = if said.is_some() { "as in the scenario" } else { "as on new accounts" };
            remarks.note(format_args!(
                "Dynamic scaling is taken to be {state}, {reason}. Check it before comparing autoscale."
            ));
        }
        _ => {}
    }
    remarks.answered()?;
    set_dynamic_scaling(&mut scenario, shown.or(said).unwrap_or(true));
    let answers = Remembered { account: settled.answers, resources };
    Ok(Derived { scenario, origins, is_serverless: serverless == Some(true), answers })
}

const DYNAMIC_SCALING: &str = "Is dynamic scaling (per-region and per-partition autoscale) on? The portal shows it \
                               under the account's Features.";

/// One for each life of the subject, with the padding of its series removed.
fn lives<'a>(
    files: &[File],
    (mut subject, watch): (Subject<'a>, &Watch),
    account: &Account,
    known: &Known,
    remarks: &mut Remarks,
) -> Result<Vec<Draft<'a>>, Problem> {
    let mut drafts = Vec::new();
    checks::note_disagreements(&subject, remarks)?;
    let mut own = watch.life(&subject);
    for region in account.regions.iter().chain(&account.former_regions) {
        let name = Some(ruscope::price_list::canonical(&region.name));
        let (inside, outside) = subject.series.drain(..).partition(|it| it.labels.region == name);
        subject.series = outside;
        subject.series.extend(account::life_of(region).keep(inside)?);
    }
    if let Some(between) = recreation::between_lives(&subject, files)? {
        let earlier = Life { until: Some(between.start), ..own };
        let series = earlier.keep(subject.series.clone())?;
        drafts.push(Draft::of(
            Subject { series, offers: Vec::new(), ..subject.clone() },
            earlier,
            known,
            remarks,
        )?);
        own.from = Some(between.end);
        subject.series = Life { until: None, ..own }.keep(subject.series)?;
        recreation::drop_former_partitions(&mut subject)?;
    }
    drafts.push(Draft::of(subject, own, known, remarks)?);
    Ok(drafts)
}

fn set_dynamic_scaling(scenario: &mut Scenario, is_on: bool) {
    scenario.account.dynamic_scaling = is_on;
    let all = scenario.resources.iter_mut().chain(&mut scenario.deleted);
    let mut all: Vec<_> = all.filter_map(|resource| resource.existing.as_mut()).collect();
    // The switch is the account's, so the first resource to show it shows it for all.
    let from = all.iter().filter_map(|existing| existing.dynamic_scaling_from).min().filter(|_| is_on);
    for existing in &mut all {
        (existing.dynamic_scaling, existing.dynamic_scaling_from) = (Some(is_on), from);
    }
}

/// Names the answer at fault, which the engine's own check cannot.
fn check_serverless(scenario: &Scenario, is_stated: bool) -> Result<(), Problem> {
    let serverless = scenario.resources.iter().filter(|resource| resource.mode == Mode::Serverless).count();
    let regions = scenario.account.regions.len();
    let message = match serverless {
        0 => return Ok(()),
        _ if serverless < scenario.resources.len() => {
            say!("found serverless beside provisioned throughput; an account is wholly one or the other")
        }
        _ if regions > 1 => say!("found serverless in {} regions; a serverless account has one", regions),
        _ => return Ok(()),
    };
    Err(if is_stated { Problem::new(message) } else { Problem::answer("mode", message) })
}
