//! Turns Azure's usage, account and price exports into an [`Estate`], or one account's into a [`Scenario`].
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
pub mod collector;
mod derive;
mod edits;
mod estate;
mod example;
mod export;
mod facts;
mod intake;
pub mod limits;
mod metric;
mod outcome;
mod owner;
mod read;
mod record;
mod remarks;
mod resolve;
mod samples;
mod time;
mod unpack;

pub use answers::{Answers, DateOrder, DecimalMark};
pub use estate::Onto;
pub use example::{example_estate, example_export};
use intake::Intake;
pub use outcome::{Choice, Imported, ImportedEstate, Note, Outcome, Problem, Progress, Question, Understood};
use remarks::Stop;
#[cfg(doc)]
use ruscope::Estate;
use ruscope::Scenario;

/// Holds the files read so far.
#[derive(Default)]
pub struct Importer {
    intake: Intake,
    removals: Vec<Removal>,
}

/// Something to take out of the base.
#[derive(Clone, Debug, PartialEq)]
pub struct Removal {
    /// It can be left out where the base has one account.
    pub account: Option<AccountRef>,
    /// An index into the account's `imports.files`. Without it the whole account goes.
    pub file: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AccountRef {
    /// Into the base's `accounts`.
    Index(usize),
    /// As notes and questions call it.
    Name(String),
}

impl Importer {
    /// Starts a file, dropping any that was not ended.
    pub fn begin(&mut self, name: &str, size: Option<u64>) -> Result<(), Problem> {
        self.intake.begin(name, size, false)
    }

    /// Starts a file that came with its whole folder, and so may be anything.
    pub fn begin_in_folder(&mut self, path: &str, size: Option<u64>) -> Result<(), Problem> {
        self.intake.begin(path, size, true)
    }

    /// Reads the open file's next bytes. After an error the file is dropped.
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.intake.push(bytes)
    }

    /// Ends the open file, and unpacks it if it is a zip archive.
    pub fn end(&mut self) -> Result<(), Problem> {
        self.close()?;
        while self.unpack()?.is_some() {}
        Ok(())
    }

    /// Ends the open file, leaving a zip archive to [`Importer::unpack`].
    pub fn close(&mut self) -> Result<(), Problem> {
        self.intake.close()
    }

    /// Reads a little more of the archive that was closed. `None` once nothing is left.
    pub fn unpack(&mut self) -> Result<Option<Progress>, Problem> {
        self.intake.unpack()
    }

    /// Goes on without the file that was just refused, unless the problem ends the import.
    ///
    /// It becomes a note if the file was in a folder or there are several accounts. Otherwise resolving fails with it.
    pub fn set_aside(&mut self, problem: Problem) -> Result<(), Problem> {
        self.intake.set_aside(problem)
    }

    /// Reads a whole file.
    pub fn read(&mut self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.begin(name, Some(bytes.len() as u64))?;
        bytes.chunks(256 << 10).try_for_each(|chunk| self.push(chunk))?;
        self.end()
    }

    /// Leaves out the file with this index in `imports.files` of a base that has one account.
    pub fn remove(&mut self, index: usize) {
        self.remove_from_estate(Removal { account: None, file: Some(index) });
    }

    pub fn remove_from_estate(&mut self, removal: Removal) {
        self.removals.push(removal);
    }

    /// The estate, or the questions that stand before it. Nothing is parsed again.
    ///
    /// Where there are several accounts, `on_account` hears each one's name as it is begun, how many came before it,
    /// and how many there are.
    pub fn resolve_estate(
        &mut self,
        answers: &Answers,
        onto: Onto,
        mut on_account: impl FnMut(&str, usize, usize),
    ) -> Result<Outcome<ImportedEstate>, Problem> {
        match estate::resolve(&mut self.intake, (onto, &self.removals), answers, &mut on_account) {
            Ok(imported) => Ok(Outcome::Done(imported.into())),
            Err(Stop::Ask(questions)) => Ok(Outcome::Questions { questions }),
            Err(Stop::Refuse(problem)) => Err(problem),
        }
    }

    /// The same for one account, refusing the files of several.
    pub fn resolve(&mut self, answers: &Answers, base: Option<&Scenario>) -> Result<Outcome, Problem> {
        match self.resolve_estate(answers, base.map_or(Onto::Nothing, Onto::Scenario), |_, _, _| {})? {
            Outcome::Done(imported) => Ok(Outcome::Done(Imported::try_from(*imported)?.into())),
            Outcome::Questions { questions } => Ok(Outcome::Questions { questions }),
        }
    }
}
