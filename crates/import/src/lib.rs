//! Turns Azure's usage, account and price exports into a [`Scenario`].
//!
//! Each file is *read* once, in chunks, and *settled* into facts that keep its own units. The scenario carries those
//! facts, and is *derived* from all of them again whenever a file is added or removed. The user's *edits* are
//! then laid over it.
//!
//! ```
//! use ruscope_import::{Answers, Importer, Outcome};
//!
//! let mut importer = Importer::default();
//! importer.read("usage.csv", b"time,RU/s\n2026-06-01T00:00Z,600\n2026-06-01T01:00Z,200\n")?;
//! let Outcome::Questions { questions } = importer.resolve(&Answers::default(), None)? else { panic!() };
//! assert_eq!(questions.iter().map(|question| question.key).collect::<Vec<_>>(), ["region", "mode", "rus"]);
//! # Ok::<(), ruscope_import::Problem>(())
//! ```

mod answers;
mod base;
mod derive;
mod edits;
mod example;
mod export;
mod facts;
pub mod limits;
mod metric;
mod outcome;
mod read;
mod record;
mod remarks;
mod resolve;
mod samples;
mod time;

pub use answers::{Answers, DateOrder, DecimalMark};
use base::Base;
pub use example::example_export;
use export::Export;
pub use outcome::{Choice, Imported, Note, Outcome, Problem, Question, Understood};
use remarks::{Remarks, Stop};
use ruscope::{Scenario, say, scenario::ImportedFile};

/// A file with more samples than this gives them up once it is settled, so its own answers are then final.
const MOST_SAMPLES_KEPT: usize = 1_000_000;

/// Holds the files read so far.
#[derive(Default)]
pub struct Importer {
    files: Vec<Added>,
    open: Option<read::File>,
    /// Values in all the files.
    samples: usize,
    removed: Vec<usize>,
}

enum Added {
    Read(Box<Export>),
    Settled(ImportedFile),
}

impl Importer {
    /// Starts a file, dropping any that was not ended.
    pub fn begin(&mut self, name: &str, size: Option<u64>) -> Result<(), Problem> {
        self.open = None;
        limits::check(self.files.len() + 1, limits::FILES, "files").map_err(|problem| problem.of(name))?;
        self.open = Some(read::File::new(name, size, limits::SAMPLES.saturating_sub(self.samples))?);
        Ok(())
    }

    /// Reads the open file's next bytes. After an error the file is dropped.
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        let file = self.open.as_mut().ok_or_else(|| Problem::new("no file is open"))?;
        file.push(bytes).inspect_err(|_| self.open = None)
    }

    pub fn end(&mut self) -> Result<(), Problem> {
        let export = self.open.take().ok_or_else(|| Problem::new("no file is open"))?.finish()?;
        self.samples += export.samples;
        self.files.push(Added::Read(export.into()));
        Ok(())
    }

    /// Reads a whole file.
    pub fn read(&mut self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.begin(name, Some(bytes.len() as u64))?;
        bytes.chunks(256 << 10).try_for_each(|chunk| self.push(chunk))?;
        self.end()
    }

    /// Leaves out the base's file with this index in `imports.files`.
    pub fn remove(&mut self, index: usize) {
        self.removed.push(index);
    }

    /// The scenario, or the questions that stand before it. Nothing is parsed again.
    pub fn resolve(&mut self, answers: &Answers, base: Option<&Scenario>) -> Result<Outcome, Problem> {
        match self.import(answers, base) {
            Ok(imported) => Ok(Outcome::Done(imported.into())),
            Err(Stop::Ask(questions)) => Ok(Outcome::Questions { questions }),
            Err(Stop::Refuse(problem)) => Err(problem),
        }
    }

    fn import(&mut self, answers: &Answers, base: Option<&Scenario>) -> Result<Imported, Stop> {
        answers.check()?;
        if self.files.is_empty() && self.removed.is_empty() {
            return Err(Problem::answer("files", "found no files; expected at least one").into());
        }
        let listed = base.and_then(|base| base.imports.as_ref()).map_or(0, |imports| imports.files.len());
        if let Some(index) = self.removed.iter().find(|index| **index >= listed) {
            let message = say!("found {}; the base lists {} file(s), counted from 0", *index, listed);
            return Err(Problem::answer("remove", message).into());
        }
        let mut base = base.map(Base::of).transpose()?;
        let mut has_data = false;
        if let Some(Base { files, .. }) = &mut base {
            let mut indexes = 0..;
            files.retain(|_| indexes.next().is_some_and(|index| !self.removed.contains(&index)));
            has_data = files.iter().any(|file| !file.columns.is_empty());
        }
        let mut remarks = Remarks::default();
        let added = self.settle(answers, has_data, &mut remarks)?;
        let scenario = resolve::scenario(base, &added, answers, &mut remarks)?;
        let understood =
            |it: ImportedFile| Understood { file: it.name, format: it.format, summary: it.summary };
        Ok(Imported {
            scenario,
            notes: remarks.notes,
            understood: added.into_iter().map(understood).collect(),
        })
    }

    /// The facts of each file that is not empty. `has_data` says whether the base has any series.
    fn settle(
        &mut self,
        answers: &Answers,
        has_data: bool,
        remarks: &mut Remarks,
    ) -> Result<Vec<ImportedFile>, Stop> {
        let is_in_utc = |added: &Added| match added {
            Added::Read(export) => !export.series.is_empty() && !export.local_time,
            Added::Settled(file) => !file.columns.is_empty(),
        };
        let beside = (self.files.len() == 1, has_data || self.files.iter().any(is_in_utc));
        let mut all = Vec::new();
        for added in &mut self.files {
            match added {
                Added::Settled(file) => all.push(file.clone()),
                Added::Read(export) if export.is_empty => {
                    remarks.note_on(
                        &export.name,
                        "This is an empty file. The command that wrote it may have failed.",
                    );
                }
                Added::Read(export) => {
                    let Some(file) = facts::settle(export, answers, beside, remarks)? else { continue };
                    if export.samples > MOST_SAMPLES_KEPT {
                        *added = Added::Settled(file.clone());
                    }
                    all.push(file);
                }
            }
        }
        remarks.answered().map(|()| all)
    }
}
