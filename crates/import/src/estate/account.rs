//! One account's part of an import: its files settled, added to its base and resolved.

use ruscope::{Scenario, scenario::ImportedFile};

use super::members::Member;
use crate::{
    Answers, Note, Problem,
    base::Base,
    facts,
    intake::{Added, Intake, State},
    owner::AccountId,
    remarks::{Remarks, Stop},
    resolve,
};

/// A file with more samples than this gives them up once it is settled, so its own answers are then final.
const MOST_SAMPLES_KEPT: usize = 1_000_000;

pub struct Job<'a> {
    pub member: &'a Member<'a>,
    pub answers: &'a Answers,
    pub held_prices: &'a [&'a ImportedFile],
    /// Each with its index among the files of the import.
    pub new_prices: &'a [(usize, ImportedFile)],
    pub is_several: bool,
}

impl Job<'_> {
    /// The scenario, and the files that this import gave it.
    pub fn run(
        &self,
        intake: &mut Intake,
        remarks: &mut Remarks,
    ) -> Result<(Scenario, Vec<ImportedFile>), Stop> {
        let mut base = self.member.base.map(|(_, base)| Base::of(base)).transpose()?;
        let mut has_data = false;
        if let Some(Base { files, .. }) = &mut base {
            let mut indexes = 0..;
            files.retain(|_| indexes.next().is_some_and(|index| !self.member.removed.contains(&index)));
            has_data = files.iter().any(|file| !file.columns.is_empty());
        }
        let mut added = self.settle(intake, has_data, remarks)?;
        added.extend(self.new_prices.iter().cloned());
        added.sort_by_key(|(index, _)| *index);

        let is_lacking = |prices: &&&ImportedFile| self.member.kept().all(|file| file.facts != prices.facts);
        let mut files: Vec<_> = self.held_prices.iter().filter(is_lacking).map(|it| (*it).clone()).collect();
        let inherited = files.len();
        files.extend(added.into_iter().map(|(_, file)| file));
        if files.is_empty() && base.is_none() {
            return Err(resolve::nothing_usable(&[], &[&intake.notes[..], &remarks.notes].concat()).into());
        }
        let is_bundled = self.member.added.iter().any(|at| intake.files[*at].bundle.is_some());
        // The collector's files are still an archive's when more are added to them.
        let is_collected = |file: &ImportedFile| AccountId::in_path(&file.name).is_some();
        let spares = is_bundled || files.iter().any(is_collected) || self.member.kept().any(is_collected);
        let scenario = resolve::scenario(base, &files, (self.answers, spares), remarks)?;
        // A scenario needs a resource, and a stand-in would add to the total what Azure does not bill.
        let is_empty =
            scenario.deleted.is_empty() && scenario.resources.iter().all(|it| it.imported_as.is_none());
        if is_empty && spares && self.is_several && self.member.base.is_none() {
            return Err(Problem::new("found no container in its files.").into());
        }
        Ok((scenario, files.split_off(inherited)))
    }

    /// The facts of each of its files, by index. `has_data` says whether the base has any series.
    fn settle(
        &self,
        intake: &mut Intake,
        has_data: bool,
        remarks: &mut Remarks,
    ) -> Result<Vec<(usize, ImportedFile)>, Stop> {
        let is_in_utc = |at: &usize| match &intake.files[*at].state {
            State::Read(export) => !export.series.is_empty() && !export.local_time,
            State::Settled(file) => !file.columns.is_empty(),
        };
        let is_alone = intake.count == 1;
        let beside = (is_alone, has_data || self.member.added.iter().any(is_in_utc));
        let mut all = Vec::new();
        for &at in &self.member.added {
            let added = &mut intake.files[at];
            match settled(added, self.answers, beside, remarks) {
                Ok(None) => {}
                Ok(Some(file)) => {
                    match self.member.id.as_ref().filter(|_| self.member.placed.contains(&at)) {
                        Some(id) => all.push((at, facts::with_account(&file, id)?)),
                        None => all.push((at, file)),
                    }
                }
                Err(problem) if self.is_several || added.bundle.is_some() => {
                    remarks.note_on(&added.name, Note::left_out(&problem).text);
                }
                Err(problem) => return Err(problem.into()),
            }
        }
        remarks.answered().map(|()| all)
    }
}

/// `None` after asking about it.
fn settled(
    added: &mut Added,
    answers: &Answers,
    beside: (bool, bool),
    remarks: &mut Remarks,
) -> Result<Option<ImportedFile>, Problem> {
    let export = match &added.state {
        State::Settled(file) => return Ok(Some(file.clone())),
        State::Read(export) => export,
    };
    let file = facts::settle(export, answers, beside, remarks)?;
    if let Some(file) = file.as_ref().filter(|_| export.samples > MOST_SAMPLES_KEPT) {
        added.state = State::Settled(file.clone());
    }
    Ok(file)
}
