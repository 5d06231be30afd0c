//! Decides which containers and shared databases the files are about, and which facts belong to each.

use std::collections::{BTreeMap, BTreeSet};

use ruscope::scenario::MAX_RESOURCES;

use super::grid::only;
use crate::{
    Choice, Problem,
    export::Labels,
    facts::{File, Offer, Series},
    limits,
    metric::Metric,
    remarks::Remarks,
};

/// What answers call a resource that nothing names.
const UNNAMED: &str = "imported";

/// A container or a shared database, with everything that the files say of it.
#[derive(Clone, Default)]
pub struct Subject<'a> {
    pub name: Name,
    /// Its name in questions and notes, led by its database where two are alike.
    pub label: String,
    /// Every id that it would have with only some of the files.
    pub aliases: BTreeSet<String>,
    pub series: Vec<Series>,
    /// Each with the index of its file.
    pub offers: Vec<(usize, &'a Offer)>,
    /// The containers seen to share its throughput.
    pub sharers: u32,
    /// The latest place that it has among the containers of any one file.
    pub place: usize,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub database: Option<String>,
    /// Empty for a shared database, and `None` where nothing names it.
    pub container: Option<String>,
}

impl Name {
    pub fn of(labels: &Labels) -> Name {
        Name { database: labels.database.clone(), container: labels.container.clone() }
    }

    /// What a scenario keeps as `importedAs`.
    pub fn id(&self) -> String {
        let [database, container] = [&self.database, &self.container].map(|it| it.as_deref().unwrap_or(""));
        format!("{database}/{container}")
    }

    /// The resource's name in the scenario.
    pub fn shown(&self) -> &str {
        let database = self.database.as_deref();
        match self.container.as_deref() {
            None => database.unwrap_or(""),
            Some("") => database.unwrap_or("shared database"),
            Some(container) => container,
        }
    }

    pub fn is_shared(&self) -> bool {
        self.container.as_deref() == Some("")
    }

    pub fn lower_case(&self) -> Name {
        let lower = |name: &Option<String>| name.as_deref().map(str::to_lowercase);
        Name { database: lower(&self.database), container: lower(&self.container) }
    }
}

impl Subject<'_> {
    /// Its entry in `answers.resources`.
    pub fn key(&self) -> &str {
        if self.name.shown().is_empty() { UNNAMED } else { &self.label }
    }

    pub fn all(&self) -> Vec<&Series> {
        self.series.iter().collect()
    }

    pub fn of(&self, metric: Metric) -> Vec<&Series> {
        self.series.iter().filter(|series| series.metric == metric).collect()
    }

    /// The series of a metric that are ever above zero.
    pub fn active(&self, metric: Metric) -> Vec<&Series> {
        only(&self.of(metric), |series| series.active.is_some())
    }

    fn has_own_throughput(&self) -> bool {
        let shows =
            |it: &Series| it.metric == Metric::Normalized || it.metric.shows_throughput() && it.highest > 0.0;
        !self.offers.is_empty() || self.series.iter().any(shows)
    }

    /// Takes a series, under this subject's own spelling of its name.
    fn add(&mut self, series: &Series) {
        self.aliases.insert(Name::of(&series.labels).id());
        let Name { database, container } = self.name.clone();
        let mut own = series.clone();
        (own.labels.database, own.labels.container) = (database, container);
        self.series.push(own);
    }
}

pub fn gather<'a>(files: &'a [File], remarks: &mut Remarks) -> Result<Vec<Subject<'a>>, Problem> {
    let (spellings, mut named) = (spellings(files)?, BTreeMap::<&Name, Subject>::new());
    for (index, file) in files.iter().enumerate() {
        let mut seen = BTreeSet::new();
        let offers = file.facts.offers.iter().map(|offer| (&offer.labels, Some(offer), None));
        let series = file.facts.series.iter().map(|series| (&series.labels, None, Some(series)));
        for (labels, offer, series) in offers.chain(series) {
            let Some(name) = spellings.get(&Name::of(labels)) else { continue };
            let subject =
                named.entry(name).or_insert_with(|| Subject { name: name.clone(), ..Subject::default() });
            if seen.insert(name) {
                subject.place = subject.place.max(seen.len());
            }
            subject.aliases.insert(Name::of(labels).id());
            subject.offers.extend(offer.map(|offer| (index, offer)));
            series.into_iter().for_each(|series| subject.add(series));
        }
    }
    let mut subjects: Vec<_> = named.into_values().collect();
    subjects.sort_by_key(|subject| subject.place);
    let mut subjects = join_shared_databases(subjects, remarks);
    check_count(&subjects)?;
    label(&mut subjects);
    let named_metrics = subjects.iter().flat_map(|it| &it.series).map(|series| series.metric).collect();
    // A file whose container was answered goes first, so that the others can find that container.
    for is_answered in [true, false] {
        for (index, file) in
            files.iter().enumerate().filter(|it| it.1.facts.container.is_some() == is_answered)
        {
            place_unnamed((index, file), files.len() == 1, &named_metrics, &mut subjects, remarks)?;
        }
    }
    label(&mut subjects);
    Ok(subjects)
}

fn check_count(subjects: &[Subject]) -> Result<(), Problem> {
    limits::check(subjects.len(), MAX_RESOURCES, "containers and shared databases")
}

/// The one name for each way in which the files write a container's.
///
/// Azure Monitor does not always keep a name's case, so two spellings are two containers only if one list has both.
fn spellings(files: &[File]) -> Result<BTreeMap<Name, Name>, Problem> {
    // Each metric of each file is a list. All the throughput files make one, which sorts first.
    let mut lists = BTreeMap::<Name, BTreeMap<Option<(usize, Metric)>, BTreeSet<Name>>>::new();
    for (index, file) in files.iter().enumerate() {
        let offers = file.facts.offers.iter().map(|offer| (None, &offer.labels));
        let series = file.facts.series.iter().map(|series| (Some((index, series.metric)), &series.labels));
        for (list, labels) in offers.chain(series).filter(|(_, labels)| labels.container.is_some()) {
            let name = Name::of(labels);
            lists.entry(name.lower_case()).or_default().entry(list).or_default().insert(name);
        }
    }
    let (mut names, mut by_container) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<Name>>::new());
    // Names without a database sort first, and must come last to find those with one.
    for (lower, lists) in lists.iter().rev() {
        let are_apart = lists.values().any(|list| list.len() > 1);
        let best = lists.get(&None).and_then(BTreeSet::first).or(lists.values().flatten().min());
        for name in lists.values().flatten() {
            let mut own = best.filter(|_| !are_apart).unwrap_or(name);
            let alike = by_container.entry(lower.container.clone()).or_default();
            if name.database.is_some() {
                alike.insert(own.clone());
            } else if !name.is_shared() {
                let exact: Vec<_> = alike.iter().filter(|it| it.container == name.container).collect();
                match (&exact[..], alike.len()) {
                    (&[only], _) => own = only,
                    ([], 1) if !are_apart => own = alike.first().unwrap_or(own),
                    ([], 0 | 1) => {}
                    _ => {
                        let expected = "a database name beside it, since several have this container. Split by \
                                        DatabaseName too.";
                        return Err(Problem::found(name.shown().as_bytes(), expected));
                    }
                }
            }
            names.insert(name.clone(), own.clone());
        }
    }
    Ok(names)
}

/// Moves containers without throughput of their own into their shared database, and drops what is no resource.
fn join_shared_databases<'a>(subjects: Vec<Subject<'a>>, remarks: &mut Remarks) -> Vec<Subject<'a>> {
    let (mut kept, rest): (Vec<_>, Vec<_>) = subjects.into_iter().partition(Subject::has_own_throughput);
    let (any_throughput, any_container) = (!kept.is_empty(), rest.iter().any(|it| !it.name.is_shared()));
    let mut shared = BTreeMap::new();
    for (at, subject) in kept.iter().enumerate().filter(|(_, it)| it.name.is_shared()) {
        shared.extend(subject.name.lower_case().database.map(|database| (database, at)));
    }
    for subject in rest {
        let Subject { name, series, .. } = &subject;
        let has_load = series.iter().any(|it| it.metric != Metric::Requests && it.highest > 0.0);
        if let Some(&at) = name.lower_case().database.and_then(|database| shared.get(&database)) {
            kept[at].sharers += u32::from(!name.is_shared());
            kept[at].series.extend(subject.series);
        } else if name.is_shared() && (any_throughput || any_container || name.database.is_none()) {
            if has_load {
                remarks.note("Requests to no container, such as metadata reads, were left out.");
            }
        } else if any_throughput && !has_load {
            let name = name.shown();
            remarks.note(format_args!(
                "{name} has no throughput, load or storage in these files, and was left out."
            ));
        } else {
            kept.push(subject);
        }
    }
    kept
}

fn label(subjects: &mut [Subject]) {
    let mut counts = BTreeMap::<String, usize>::new();
    subjects.iter().for_each(|subject| *counts.entry(subject.name.shown().into()).or_default() += 1);
    for (at, subject) in subjects.iter_mut().enumerate() {
        subject.label = match subject.name.shown() {
            // As reports call it.
            "" => format!("resource {}", at + 1),
            name if counts[name] > 1 && subject.name.database.is_some() => subject.name.id(),
            name => name.into(),
        };
    }
}

/// Gives the series and settings that name no container to the one that they can be about.
fn place_unnamed<'a>(
    (index, file): (usize, &'a File),
    is_alone: bool,
    named_metrics: &BTreeSet<Metric>,
    subjects: &mut Vec<Subject<'a>>,
    remarks: &mut Remarks,
) -> Result<(), Problem> {
    let (facts, answer) = (&file.facts, file.facts.container.as_ref());
    let mut by_database = BTreeMap::<_, Vec<_>>::new();
    for series in facts.series.iter().filter(|series| series.labels.container.is_none()) {
        if answer.is_none() && named_metrics.contains(&series.metric) {
            let title = series.metric.title();
            let text =
                format_args!("{title} for no one container was left out, as it is also given for each.");
            remarks.note_on(&file.name, text);
        } else {
            by_database.entry(&series.labels.database).or_default().push(series);
        }
    }
    for (database, series) in by_database {
        let lower = database.as_deref().map(str::to_lowercase);
        let fits = |it: &Subject| match answer {
            Some(answer) => it.key() == answer || it.name.shown() == answer || it.name.id() == *answer,
            None => database.is_none() || it.name.lower_case().database == lower,
        };
        let candidates: Vec<_> = (0..subjects.len()).filter(|&at| fits(&subjects[at])).collect();
        let at = match candidates[..] {
            [] => {
                let container = answer.filter(|name| *name != UNNAMED).cloned();
                let name = Name { database: database.clone(), container };
                subjects.push(Subject { label: name.shown().into(), name, ..Subject::default() });
                check_count(subjects)?;
                subjects.len() - 1
            }
            [_, _, ..] if answer.is_none() => {
                let known = candidates.iter().map(|&at| Choice::new(subjects[at].key(), &subjects[at].label));
                let choices = known.chain([Choice::new(file.name.as_str(), "Another one")]).collect();
                let text = format!("{}: which container or shared database is it about?", file.name);
                remarks.ask("container", (!is_alone).then_some(&file.name), text, choices);
                return Ok(());
            }
            [at, ..] => at,
        };
        if !facts.is_table && answer.is_none() {
            let text = "The export is not split by container, and was read as a single one. If it covers several, \
                        export it again split by DatabaseName and CollectionName.";
            remarks.note_on(&file.name, text);
        }
        series.into_iter().for_each(|series| subjects[at].add(series));
        let offers = facts.offers.iter().filter(|offer| offer.labels.container.is_none());
        subjects[at].offers.extend(offers.map(|offer| (index, offer)));
    }
    Ok(())
}
