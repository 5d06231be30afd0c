//! Gives the files their meaning, and puts them together as a scenario.

mod account;
mod carry;
mod grid;
mod merge;
mod observed;
mod partitions;
mod prices;
mod resource;
mod roster;
mod setting;
mod size;
mod source;
mod storage;
mod summary;
mod trace;

use std::fmt::Display;

use ruscope::{
    Mode, Scenario, say,
    scenario::{Account, MAX_RESOURCES, Resource},
};

use crate::{Answers, Choice, Imported, Note, Outcome, Problem, Question, export::Export, limits};

const HOUR: i64 = 3_600;
const DAY: i64 = 24 * HOUR;

/// What every stage reads and adds to.
struct Context<'a> {
    exports: &'a [Export],
    answers: &'a Answers,
    base: Option<&'a Scenario>,
    notes: Vec<Note>,
    questions: Vec<Question>,
    /// Work done and output made, against their limits.
    grid_cells: usize,
    samples: usize,
}

pub fn assemble(exports: &[Export], answers: &Answers, base: Option<&Scenario>) -> Result<Outcome, Problem> {
    if exports.is_empty() {
        return Err(Problem::answer("files", "found no files; expected at least one"));
    }
    let (notes, questions) = (Vec::new(), Vec::new());
    let cx = &mut Context { exports, answers, base, notes, questions, grid_cells: 0, samples: 0 };
    for export in exports {
        export.notes.iter().for_each(|text| cx.note_on(export, text));
        if export.is_empty {
            cx.note_on(export, "This is an empty file.");
        }
        for metric in &export.cut_off {
            let advice = "If the export did not raise --top, repeat it with \"--top 100000\".";
            cx.note_on(export, format_args!("{} has exactly 10 series. {advice}", metric.title()));
        }
    }

    // Each round of questions needs the answers to the one before.
    let sources = source::interpret(cx)?;
    if let Some(questions) = cx.open_questions() {
        return Ok(questions);
    }
    size::hours(source::span(&sources))?;
    let entries = roster::gather(&sources, cx)?;
    if let Some(questions) = cx.open_questions() {
        return Ok(questions);
    }
    let has_facts = exports.iter().any(|export| !export.accounts.is_empty() || !export.prices.is_empty());
    if !has_facts && !entries.iter().any(roster::Entry::is_imported) {
        return Err(summary::nothing_usable(cx));
    }
    limits::check(entries.len(), MAX_RESOURCES, "containers and shared databases")?;
    let mut account = account::settle(&sources, cx)?;
    let prices = prices::settle(&account, cx)?;
    let mut plans = Vec::new();
    for entry in &entries {
        plans.push(resource::Plan::of(entry, &account, cx)?);
    }
    account::settle_scaling(&mut account, &plans, cx);
    if let Some(questions) = cx.open_questions() {
        return Ok(questions);
    }

    let mut resources = Vec::new();
    for plan in &plans {
        resources.push(plan.build(&account, cx)?);
    }
    if resources.is_empty() {
        resources.push(stand_in(cx.is_serverless() == Some(true)));
        cx.note(if cx.has_only_prices() {
            "The prices are ready. Add your usage or describe a workload to see your own bill at them."
        } else {
            "The account is ready, with one idle container to start from. Add your usage to price your own."
        });
    }
    carry::end_impossible_trials(&mut resources, &account, cx);
    check_serverless(&resources, &account, cx)?;
    size::check(&resources, account.regions.len())?;
    summary::note_coverage(&sources, &plans, cx);
    let scenario = match base {
        Some(base) => Scenario { account, resources, prices, ..base.clone() },
        None => Scenario { prices, ..Scenario::new(account, resources) },
    };
    let understood = summary::understood(exports, &sources);
    Ok(Outcome::Done(Box::new(Imported { scenario, notes: std::mem::take(&mut cx.notes), understood })))
}

impl Context<'_> {
    fn note(&mut self, text: impl Display) {
        self.add_note(Note { text: text.to_string(), file: None });
    }

    fn note_on(&mut self, export: &Export, text: impl Display) {
        self.add_note(Note { text: text.to_string(), file: Some(export.name.clone()) });
    }

    fn add_note(&mut self, note: Note) {
        if self.notes.len() < 5_000 && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn ask(&mut self, key: &'static str, resource: Option<&str>, text: impl Display, choices: Vec<Choice>) {
        if !self.questions.iter().any(|asked| asked.key == key && asked.resource.as_deref() == resource) {
            self.questions.push(Question {
                key,
                resource: resource.map(Into::into),
                text: text.to_string(),
                choices,
            });
        }
    }

    /// Asks about one file. With others beside it, the answer goes under the file's name.
    fn ask_about(&mut self, export: &Export, key: &'static str, text: impl Display, choices: Vec<Choice>) {
        let name = (self.exports.len() > 1).then_some(export.name.as_str());
        self.ask(key, name, format_args!("{}: {text}", export.name), choices);
    }

    fn open_questions(&mut self) -> Option<Outcome> {
        (!self.questions.is_empty())
            .then(|| Outcome::Questions { questions: std::mem::take(&mut self.questions) })
    }

    fn has_only_prices(&self) -> bool {
        self.exports.iter().all(|it| it.accounts.is_empty() && !it.is_about_resources())
    }

    fn states_scaling(&self) -> bool {
        self.exports
            .iter()
            .flat_map(|export| &export.accounts)
            .next_back()
            .is_some_and(|it| it.states_scaling)
    }

    /// The base, unless it is only the stand-in for a price file and so knows nothing of the account.
    fn known_base(&self) -> Option<&Scenario> {
        self.base.filter(|base| base.account.name.is_some() || !base.resources.iter().all(is_stand_in))
    }

    fn is_serverless(&self) -> Option<bool> {
        self.exports.iter().flat_map(|export| &export.accounts).next_back().map(|facts| facts.serverless)
    }
}

/// Something to price when the files hold only an account or prices.
fn stand_in(is_serverless: bool) -> Resource {
    let mode = if is_serverless { Mode::Serverless } else { Mode::Autoscale };
    let rus = (mode != Mode::Serverless).then(|| mode.lowest());
    Resource { name: "new container".into(), mode, rus, ..Resource::default() }
}

fn is_stand_in(resource: &Resource) -> bool {
    *resource == stand_in(resource.mode == Mode::Serverless)
}

fn check_serverless(resources: &[Resource], account: &Account, cx: &Context) -> Result<(), Problem> {
    let serverless = resources.iter().filter(|resource| resource.mode == Mode::Serverless).count();
    if serverless > 0 && serverless < resources.len() {
        let message = "found serverless beside provisioned throughput; an account is wholly one or the other";
        return Err(Problem::answer("mode", message));
    }
    if serverless > 0 && account.regions.len() > 1 {
        let message =
            say!("found serverless in {} regions; a serverless account has one", account.regions.len());
        return Err(if cx.is_serverless() == Some(true) {
            Problem::new(message)
        } else {
            Problem::answer("mode", message)
        });
    }
    Ok(())
}
