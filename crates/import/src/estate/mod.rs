//! Sorts the files to their accounts and resolves each account apart, so that one's faults cost only itself.

mod account;
mod members;
mod sorting;

use std::collections::BTreeSet;

use ruscope::{
    Estate, Scenario,
    scenario::{ImportedFile, Reservation},
};

use self::{account::Job, members::Member};
use crate::{
    Answers, ImportedEstate, Note, Problem, Question, Removal, Understood, facts,
    intake::{Added, Intake, State},
    limits,
    remarks::{Remarks, Stop},
    unpack::is_failures,
};

/// What files are added to.
#[derive(Clone, Copy)]
pub enum Onto<'a> {
    Nothing,
    Scenario(&'a Scenario),
    Estate(&'a Estate),
}

impl<'a> Onto<'a> {
    fn parts(self) -> (&'a [Scenario], &'a [Reservation]) {
        match self {
            Onto::Nothing => (&[], &[]),
            Onto::Scenario(scenario) => (std::slice::from_ref(scenario), &[]),
            Onto::Estate(estate) => (&estate.accounts, &estate.reservation),
        }
    }
}

/// What the accounts have led to so far.
#[derive(Default)]
struct Gathered {
    accounts: Vec<Scenario>,
    notes: Vec<Note>,
    understood: Vec<Understood>,
    questions: Vec<Question>,
    /// Why the first account to be left out was.
    refusal: Option<Problem>,
    is_any_resolved: bool,
}

/// `on_account` hears the name of each account that is begun, how many came before it, and how many there are.
pub fn resolve(
    intake: &mut Intake,
    (onto, removals): (Onto, &[Removal]),
    answers: &Answers,
    on_account: &mut dyn FnMut(&str, usize, usize),
) -> Result<ImportedEstate, Stop> {
    answers.check()?;
    if intake.count == 0 && removals.is_empty() {
        return Err(Problem::answer("files", "found no files; expected at least one").into());
    }
    let members = gather(intake, (onto, removals), answers)?;
    let (labels, is_several) = (members::labels(&members), members.len() > 1);
    // A file that was picked by itself for one account is better mended than passed over.
    let is_fatal = |is_bundled: bool| intake.files.is_empty() || !(is_bundled || is_several);
    if let Some((problem, _)) = intake.unreadable.iter().find(|(_, is_bundled)| is_fatal(*is_bundled)) {
        return Err(problem.clone().into());
    }
    let (held_prices, new_prices) = (held_prices(&members), new_prices(&intake.files));
    let mut all = Gathered::default();
    for (at, (member, label)) in members.iter().zip(&labels).enumerate() {
        let is_touched = !(member.added.is_empty() && member.removed.is_empty() && new_prices.is_empty());
        if let Some((_, base)) = member.base.filter(|_| !is_touched && (is_several || !removals.is_empty())) {
            all.accounts.push(base.clone());
            continue;
        }
        if is_several {
            on_account(label, at, members.len());
        }
        let mut remarks = Remarks::default();
        let answers = &answers.for_account(label, is_several && member.added.is_empty());
        let job = Job { member, answers, held_prices: &held_prices, new_prices: &new_prices, is_several };
        let result = job.run(intake, &mut remarks).map_err(|stop| under_base(stop, onto, member));
        all.take(result, remarks.notes, member, is_several.then_some(label))?;
    }
    if !all.questions.is_empty() {
        return Err(Stop::Ask(all.questions));
    }
    if let Some(problem) = all.refusal.filter(|_| !all.is_any_resolved) {
        return Err(problem.into());
    }
    if is_several {
        all.understood.extend(new_prices.iter().map(|(_, file)| Understood::of(file)));
    }
    let mut notes = reading_notes(intake, &members, is_several.then_some(&labels));
    notes.extend(all.notes);
    let mut estate = Estate { reservation: onto.parts().1.to_vec(), ..Estate::new(all.accounts) };
    if let Onto::Estate(base) = onto {
        estate.multi_write_reservation.clone_from(&base.multi_write_reservation);
    }
    Ok(ImportedEstate { estate, notes, understood: all.understood })
}

/// Every account that there will be, with its files.
fn gather<'a>(
    intake: &Intake,
    (onto, removals): (Onto<'a>, &[Removal]),
    answers: &Answers,
) -> Result<Vec<Member<'a>>, Stop> {
    let mut members: Vec<_> = onto.parts().0.iter().enumerate().map(|(at, it)| Member::of(at, it)).collect();
    members::remove(&mut members, removals)?;
    sorting::sort(&mut members, &intake.files, answers, matches!(onto, Onto::Scenario(_)))?;
    let is_left =
        |it: &Member| it.removed.is_empty() || it.is_typed || it.has_own_files() || !it.added.is_empty();
    if members.iter().any(is_left) {
        members.retain(is_left);
    }
    if members.is_empty() && intake.count == 0 {
        return Err(Problem::answer("remove", "found every account; at least one must stay").into());
    }
    members.extend(members.is_empty().then(Member::default));
    limits::check(members.len(), limits::ACCOUNTS, "accounts")?;
    Ok(members)
}

/// The price files that the base's accounts have, once each.
fn held_prices<'a>(members: &[Member<'a>]) -> Vec<&'a ImportedFile> {
    let mut seen = BTreeSet::new();
    members
        .iter()
        .flat_map(Member::kept)
        .filter(|it| facts::is_prices(it) && seen.insert(&it.facts))
        .collect()
}

/// The price files of this import, each with its index.
fn new_prices(files: &[Added]) -> Vec<(usize, ImportedFile)> {
    let prices = |(at, file): (usize, &Added)| match &file.state {
        State::Settled(settled) if file.is_prices => Some((at, settled.clone())),
        _ => None,
    };
    files.iter().enumerate().filter_map(prices).collect()
}

/// Gives a fault in one of an estate's accounts its whole path.
fn under_base(stop: Stop, onto: Onto, member: &Member) -> Stop {
    let (Stop::Refuse(problem), Onto::Estate(_), Some((at, _))) = (&stop, onto, member.base) else {
        return stop;
    };
    let Some(path) = problem.field.as_deref().and_then(|field| field.strip_prefix("base.")) else {
        return stop;
    };
    Problem { field: Some(format!("base.accounts[{at}].{path}").into()), ..problem.clone() }.into()
}

impl Gathered {
    /// `label` is `None` where there is only one account.
    fn take(
        &mut self,
        result: Result<(Scenario, Vec<ImportedFile>), Stop>,
        mut notes: Vec<Note>,
        member: &Member,
        label: Option<&String>,
    ) -> Result<(), Problem> {
        let account = label.cloned();
        match (result, label) {
            (Ok((scenario, files)), _) => {
                self.accounts.push(scenario);
                self.is_any_resolved = true;
                let own = files.iter().filter(|file| label.is_none() || !facts::is_prices(file));
                self.understood
                    .extend(own.map(|it| Understood { account: account.clone(), ..Understood::of(it) }));
            }
            (Err(Stop::Ask(questions)), _) => {
                for mut question in questions {
                    // The exchange rate goes with the prices, which all share.
                    if let Some(label) = label.filter(|_| question.key != "perUsd") {
                        (question.text, question.account) =
                            (format!("{label}: {}", question.text), account.clone());
                    } else if self.questions.contains(&question) {
                        continue;
                    }
                    self.questions.push(question);
                }
            }
            (Err(Stop::Refuse(problem)), Some(_)) if problem.field.is_none() && member.removed.is_empty() => {
                let outcome = match member.base {
                    Some(_) => "The new files were left out of this account, which stays as it was",
                    None => "This account was left out, so no total includes it",
                };
                notes = vec![Note { text: format!("{outcome}: {problem}"), file: None, account: None }];
                self.accounts.extend(member.base.map(|(_, base)| base.clone()));
                self.refusal.get_or_insert(Problem { account: account.clone().map(Into::into), ..problem });
            }
            (Err(Stop::Refuse(problem)), _) => {
                return Err(Problem { account: account.map(Into::into), ..problem });
            }
        }
        self.notes.extend(notes.into_iter().map(|note| Note { account: account.clone(), ..note }));
        Ok(())
    }
}

/// The files that gave nothing, and the collector's failures. Each is about the account that its path or text names.
fn reading_notes(intake: &Intake, members: &[Member], labels: Option<&Vec<String>>) -> Vec<Note> {
    let unreadable = intake.unreadable.iter().map(|(problem, _)| Note::left_out(problem));
    let mut notes: Vec<_> = unreadable.chain(intake.notes.iter().cloned()).collect();
    let Some(labels) = labels else { return notes };
    for note in &mut notes {
        let said = format!("{} {}", note.file.as_deref().unwrap_or_default(), note.text).to_lowercase();
        // A name may also be an ordinary word, so it counts only in a path or before a colon, as the collector has it.
        let paths = said.split([' ', ':', ',', '"']).filter(|word| word.contains('/'));
        let leading = said.split(": ").nth(1).filter(|_| note.file.as_deref().is_some_and(is_failures));
        let words: BTreeSet<_> = match leading.filter(|word| !word.contains([' ', '/'])) {
            Some(name) => [name].into(),
            None => paths.flat_map(|path| path.split('/')).collect(),
        };
        let is_named = |(member, label): &(&Member, &String)| {
            member.id.as_ref().is_some_and(|id| {
                let is_clear =
                    **label == id.name || id.subscription.as_deref().is_some_and(|it| said.contains(it));
                words.contains(id.name.as_str()) && is_clear
            })
        };
        if let [(_, label)] = members.iter().zip(labels).filter(is_named).collect::<Vec<_>>()[..] {
            note.account = Some(label.clone());
        }
    }
    notes
}
