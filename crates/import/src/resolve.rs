//! From the files' facts to the result: derive, lay the edits over, validate.

use std::{collections::BTreeMap, rc::Rc};

use ruscope::{
    Mode, Scenario,
    scenario::{ImportedFile, Imports, Resource},
};

use crate::{
    Answers, Note, Problem,
    base::Base,
    derive::{self, Derived, Inputs},
    edits::{self, Keep},
    export::clean,
    facts::File,
    limits,
    record::{Record, Remembered},
    remarks::{Remarks, Stop},
};

/// `spares` says whether a doubtful resource is left out with a note.
pub fn scenario(
    base: Option<Base>,
    added: &[ImportedFile],
    (answers, spares): (&Answers, bool),
    remarks: &mut Remarks,
) -> Result<Scenario, Stop> {
    let (mut stored, first_new) = listed(base.as_ref().map_or(&[], |base| &base.files), added)?;
    limits::check(stored.len(), limits::FILES, "files for one account")?;
    let mut files = Vec::new();
    for (index, file) in stored.iter_mut().enumerate() {
        files.push(open(file, index, answers, index >= first_new)?);
    }
    for file in &files {
        file.facts.notes.iter().for_each(|text| remarks.note_on(&file.name, text));
    }

    let (none, record) = (Remembered::default(), base.as_ref().map(|base| &base.record));
    let mut typed = record.and_then(|record| record.typed.clone());
    let has_facts = |it: &File| {
        it.facts.is_about_resources() || it.facts.account.is_some() || !it.facts.prices.is_empty()
    };
    if !files.iter().any(has_facts) {
        let Some(record) = record else { return Err(nothing_usable(&files, &remarks.notes).into()) };
        typed = typed.or_else(|| Some(record.outline.account.clone()));
    }
    let remembered = record.map_or(&none, |record| &record.answers);
    let derived = derive::derive(
        &Inputs { files: &files, first_new, answers, remembered, typed: typed.as_ref(), spares },
        remarks,
    )?;

    let mut outline = edits::outline(&derived.scenario);
    let mut scenario = with_edits(&derived, base.as_ref(), remarks)?;
    if scenario.resources == [stand_in(&derived)] {
        outline.resources.push(stand_in(&derived));
        remarks.note(if files.iter().all(|file| file.facts.account.is_none()) && !scenario.prices.regions.is_empty() {
            "The prices are ready. Add your usage or describe a workload to see your own bill at them."
        } else {
            "The account is ready, with one idle container to start from. Add your usage to price your own."
        });
    }
    let record = Record { answers: derived.answers, typed, outline };
    scenario.imports = Some(Rc::new(Imports { files: stored, record: record.store().into() }));
    Ok(scenario)
}

/// The files held and then those added, with the index of the first of those.
///
/// A file without times can be true of two exports, so it is kept for each, unless its export is itself a repeat.
fn listed(held: &[ImportedFile], added: &[ImportedFile]) -> Result<(Vec<ImportedFile>, usize), Problem> {
    let mut later = Copies::default();
    let mut new: Vec<_> = added.iter().rev().filter(|file| later.add_if_new(file)).cloned().collect();
    new.reverse();
    let copies = Copies::of(held);
    let data = || new.iter().filter(|file| !file.columns.is_empty());
    let (has_data, is_repeat) = (data().next().is_some(), data().all(|file| copies.find(file).is_some()));
    let mut files: Vec<_> = held.iter().map(Some).collect();
    for file in &mut new {
        let Some(at) = copies.find(file) else { continue };
        if has_data && (is_repeat || !file.columns.is_empty()) {
            files[at] = None;
        } else if !has_data {
            let mut facts = File::open(file, 0)?.facts;
            facts.is_restated = true;
            *file = facts.store(&file.name, &file.format);
        }
    }
    let mut files: Vec<_> = files.into_iter().flatten().cloned().collect();
    let first_new = files.len();
    files.extend(new);
    Ok((files, first_new))
}

/// Files by their facts, each with its index.
#[derive(Default)]
struct Copies<'a>(BTreeMap<&'a str, Vec<(usize, &'a ImportedFile)>>);

impl<'a> Copies<'a> {
    fn of(files: &'a [ImportedFile]) -> Copies<'a> {
        let mut copies = Copies::default();
        files.iter().enumerate().for_each(|it| copies.0.entry(&it.1.facts).or_default().push(it));
        copies
    }

    /// The index of the first that says the same.
    fn find(&self, file: &ImportedFile) -> Option<usize> {
        self.0.get(&*file.facts)?.iter().find(|(_, it)| it.columns == file.columns).map(|(at, _)| *at)
    }

    fn add_if_new(&mut self, file: &'a ImportedFile) -> bool {
        let is_new = self.find(file).is_none();
        self.0.entry(&file.facts).or_default().extend(is_new.then_some((0, file)));
        is_new
    }
}

/// Opens a file's facts, first keeping in them any answer about the container that they leave unnamed.
fn open(stored: &mut ImportedFile, index: usize, answers: &Answers, is_new: bool) -> Result<File, Problem> {
    let mut file = File::open(stored, index)?;
    let own = answers.own(&stored.name).and_then(|own| own.container.as_deref());
    let answer =
        own.or(answers.container.as_deref().filter(|_| is_new)).map(clean).filter(|it| !it.is_empty());
    let is_open =
        file.facts.container.is_none() && file.facts.series.iter().any(|it| it.labels.container.is_none());
    if answer.is_none() || !is_open {
        return Ok(file);
    }
    file.facts.container = answer;
    *stored = file.facts.store(&stored.name, &stored.format);
    File::open(stored, index)
}

/// The scenario with as many of the edits as the engine accepts.
fn with_edits(derived: &Derived, base: Option<&Base>, remarks: &mut Remarks) -> Result<Scenario, Problem> {
    let checked = |mut scenario: Scenario| {
        if scenario.resources.is_empty() {
            scenario.resources.push(stand_in(derived));
        }
        ruscope::validate(&scenario).map(|()| scenario)
    };
    let refused = |error: ruscope::Error| {
        Problem::new(format!("these files lead to a scenario that cannot be priced, at {error}"))
    };
    let Some(Base { record, edited, .. }) = base else {
        return checked(derived.scenario.clone()).map_err(refused);
    };
    let lay_over = |keep, remarks: &mut Remarks| {
        edits::lay_over((&record.outline, edited), (&derived.scenario, &derived.origins), keep, remarks)
    };
    let error = match checked(lay_over(Keep::All, remarks)) {
        Ok(scenario) => return Ok(scenario),
        Err(error) => error.message.to_string(),
    };
    if let Ok(scenario) = checked(lay_over(Keep::AllButSettings, &mut Remarks::default())) {
        remarks
            .note(format_args!("The live settings replace those being tried, which no longer fit: {error}."));
        return Ok(scenario);
    }
    remarks.note(format_args!(
        "Edits to the account and its resources no longer fit, and were undone: {error}."
    ));
    checked(lay_over(Keep::Money, &mut Remarks::default())).map_err(refused)
}

/// Something to price when the files hold only an account or prices.
fn stand_in(derived: &Derived) -> Resource {
    let mode = if derived.is_serverless { Mode::Serverless } else { Mode::Autoscale };
    let rus = (mode != Mode::Serverless).then(|| mode.lowest());
    Resource { name: "new container".into(), mode, rus, ..Resource::default() }
}

/// Why files that could be read gave nothing.
pub fn nothing_usable(files: &[File], notes: &[Note]) -> Problem {
    let notes = notes.iter().filter(|note| !note.text.contains("UTC"));
    let mut reasons: Vec<_> = notes.clone().map(|note| note.text.as_str()).take(3).collect();
    if reasons.is_empty() {
        reasons
            .push("Export NormalizedRUConsumption with the aggregation Maximum, for a period with traffic.");
    }
    let problem = Problem::new(format!("found no values to price. {}", reasons.join(" ")));
    let mut names = files.iter().map(|file| &file.name).chain(notes.filter_map(|note| note.file.as_ref()));
    match names.next() {
        Some(first) if names.all(|name| name == first) => problem.of(first),
        _ => problem,
    }
}
