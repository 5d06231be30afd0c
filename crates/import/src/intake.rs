//! The files of one import, read one after another, with those inside archives.

use ruscope::scenario::ImportedFile;

use crate::{
    Answers, Note, Problem, Progress,
    export::Export,
    facts, limits,
    owner::{self, AccountId},
    read::RETAIL_PRICES,
    remarks::Remarks,
    unpack::{self, Archive, Content, Entry, Room, Stream},
};

/// Small enough to stay in the processor's cache between unpacking and parsing.
const PIECE_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct Intake {
    pub files: Vec<Added>,
    /// The collector's failures, and files that were empty.
    pub notes: Vec<Note>,
    /// Why each file that was left out could not be read, and whether it was in an archive or folder.
    pub unreadable: Vec<(Problem, bool)>,
    /// Files begun, whatever came of them.
    pub count: usize,
    open: Option<Stream>,
    is_in_folder: bool,
    room: Room,
    /// The archives being unpacked, each inside the one before, with its number among the files begun.
    archives: Vec<(Archive, usize)>,
    entry: Option<(Entry, Stream)>,
    piece: Vec<u8>,
    /// Bytes of the outermost archive.
    unpacked: u64,
    values: usize,
    /// Those of the values that are still as they were read, which takes several times the memory.
    unsettled_values: usize,
}

pub struct Added {
    pub name: String,
    pub account: Option<AccountId>,
    /// Whether it has prices and nothing else.
    pub is_prices: bool,
    /// The archive that it came in, as a number. Zero for a folder, and `None` for a file by itself.
    pub bundle: Option<usize>,
    pub state: State,
}

pub enum State {
    Read(Box<Export>),
    Settled(ImportedFile),
}

impl Intake {
    pub fn begin(&mut self, name: &str, size: Option<u64>, is_in_folder: bool) -> Result<(), Problem> {
        (self.open, self.entry, self.room, self.unpacked) = (None, None, Room::default(), 0);
        self.archives.clear();
        self.is_in_folder = is_in_folder;
        self.open = Some(self.stream(name, size)?);
        Ok(())
    }

    fn stream(&mut self, name: &str, size: Option<u64>) -> Result<Stream, Problem> {
        self.count += 1;
        if self.count > limits::ALL_FILES {
            return Err(limits::outgrown(limits::ALL_FILES, "files").of(name));
        }
        Stream::new(name, size, limits::SAMPLES.saturating_sub(self.unsettled_values))
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        let stream = self.open.as_mut().ok_or_else(|| Problem::new("no file is open"))?;
        self.room.packed += bytes.len() as u64;
        stream.push(bytes, &mut self.room).inspect_err(|_| self.open = None)
    }

    pub fn close(&mut self) -> Result<(), Problem> {
        let stream = self.open.take().ok_or_else(|| Problem::new("no file is open"))?;
        self.finish(stream, self.is_in_folder.then_some(0))
    }

    /// Leaves out a file that was refused, unless the import cannot go on.
    pub fn set_aside(&mut self, problem: Problem) -> Result<(), Problem> {
        if problem.ends_import || problem.file.is_none() {
            return Err(problem);
        }
        if !(self.is_in_folder && problem.file.as_deref().is_some_and(unpack::is_litter)) {
            self.unreadable.push((problem, self.is_in_folder || !self.archives.is_empty()));
        }
        Ok(())
    }

    /// Reads a little more of the archive that was closed, if any is left.
    pub fn unpack(&mut self) -> Result<Option<Progress>, Problem> {
        let Some((outermost, _)) = self.archives.first() else { return Ok(None) };
        let (file, total) = (outermost.name.clone(), outermost.size);
        if let Err(mut problem) = self.unpack_piece() {
            self.skip_entry();
            if problem.ends_import {
                self.archives.clear();
                problem = Problem { line: None, column: None, ..problem.of(&file) };
            }
            self.set_aside(problem)?;
        }
        let loaded = if self.archives.is_empty() { total } else { self.unpacked.min(total) };
        Ok(Some(Progress { file, loaded, total }))
    }

    fn unpack_piece(&mut self) -> Result<(), Problem> {
        let Some((entry, stream)) = &mut self.entry else { return self.next_entry() };
        self.piece.resize(PIECE_BYTES, 0);
        let bytes = entry.read(&mut self.piece)?;
        if bytes.is_empty() {
            let bundle = self.archives.last().map(|(_, number)| *number);
            return self.entry.take().map_or(Ok(()), |(_, stream)| self.finish(stream, bundle));
        }
        self.unpacked += if self.archives.len() == 1 { bytes.len() as u64 } else { 0 };
        stream.push(bytes, &mut self.room)
    }

    fn next_entry(&mut self) -> Result<(), Problem> {
        // Workbooks are counted only once they have been read.
        self.room.check_ratio()?;
        match self.archives.last_mut().and_then(|(archive, _)| archive.next_entry()).transpose()? {
            Some(entry) => {
                let stream = self.stream(&entry.path, Some(entry.left))?;
                self.entry = Some((entry, stream));
            }
            None => drop(self.archives.pop()),
        }
        Ok(())
    }

    fn skip_entry(&mut self) {
        let left = self.entry.take().map_or(0, |(entry, _)| entry.left);
        self.unpacked += if self.archives.len() == 1 { left } else { 0 };
    }

    fn finish(&mut self, stream: Stream, bundle: Option<usize>) -> Result<(), Problem> {
        let name = stream.name.clone();
        match stream.finish(&mut self.room)? {
            Content::Failures(texts) => {
                self.notes.extend(texts.into_iter().map(|text| Note::on(&name, text)))
            }
            Content::Archive(archive) if archive.is_empty() => {
                return Err(Problem::new("found an archive with no files in it. Make it again.").of(&name));
            }
            Content::Archive(_) if self.archives.len() >= limits::ARCHIVE_DEPTH => {
                return Err(
                    Problem::new("found archives nested too deeply. Unpack the outer ones.").of(&name)
                );
            }
            Content::Archive(archive) => self.archives.push((archive, self.count)),
            Content::Export(export) if export.is_empty => {
                let text = "This is an empty file. The command that wrote it may have failed.";
                self.notes.push(Note::on(&name, text.into()));
            }
            Content::Export(export) => self.add(*export, bundle).map_err(|problem| problem.of(&name))?,
        }
        Ok(())
    }

    fn add(&mut self, export: Export, bundle: Option<usize>) -> Result<(), Problem> {
        self.values += export.samples;
        if self.values > limits::ALL_SAMPLES {
            return Err(limits::outgrown(limits::ALL_SAMPLES, "values"));
        }
        let mut files = Vec::new();
        for export in owner::split(export)? {
            let (name, account) = (export.name.clone(), AccountId::of(&export));
            let has_more =
                !(export.series.is_empty() && export.offers.is_empty() && export.accounts.is_empty());
            let is_prices = !has_more && export.format == RETAIL_PRICES && !export.is_table;
            // No answer bears on such a file, so its samples can be packed at once.
            let is_plain = !export.is_table && export.series.iter().all(|series| series.step.is_some());
            let settle =
                || facts::settle(&export, &Answers::default(), (true, false), &mut Remarks::default());
            let state = match is_plain.then(settle).transpose()?.flatten() {
                Some(file) => State::Settled(file),
                None => {
                    self.unsettled_values += export.samples;
                    State::Read(export.into())
                }
            };
            files.push(Added { name, account, is_prices, bundle, state });
        }
        self.files.extend(files);
        Ok(())
    }
}
