//! Recognises a file by its content and streams it through the reader for its format.

mod clock;
mod delimited;
mod fixed_width;
mod heading;
mod json;
mod json_rows;
mod layout;
mod monitor;
mod no_data;
mod number;
mod other_files;
mod portal;
mod resource;
mod retail_prices;
mod storage_log;
mod table;
mod time_of_day;
mod workbook;

pub use clock::{Clock, swap_day_and_month};
use encoding_rs::{Decoder, UTF_8};
pub use monitor::DEFAULT_TOP;
pub use number::{Notation, settle};
pub use retail_prices::RETAIL_PRICES;

use crate::{Problem, export::Export, limits};

/// Text held back until the format is chosen.
const SNIFF_BYTES: usize = 128 << 10;

const WHAT_TO_EXPORT: &str = "Export with \"az monitor metrics list --output json\", or give a table with a \
                              column of times and a column of RU/s.";

pub struct File {
    export: Export,
    decoder: Decoder,
    /// Bytes not yet consumed: UTF-8, except before the first four have come.
    pending: Vec<u8>,
    size: u64,
    state: State,
}

enum State {
    Opening,
    Sniffing,
    Json(Box<json::Reader>),
    Delimited(delimited::Reader),
    FixedWidth(fixed_width::Reader),
}

impl File {
    pub fn new(name: &str, room: usize) -> File {
        File {
            export: Export { name: name.into(), room, ..Export::default() },
            decoder: UTF_8.new_decoder(),
            pending: Vec::new(),
            size: 0,
            state: State::Opening,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.feed(bytes, false).map_err(|problem| self.explain(problem))
    }

    pub fn finish(mut self) -> Result<Export, Problem> {
        self.feed(&[], true).map_err(|problem| self.explain(problem))?;
        Ok(self.export)
    }

    /// Places a problem. One that quotes bytes which are not UTF-8 has them as its cause, whatever was expected.
    fn explain(&self, mut problem: Problem) -> Problem {
        let found = problem.message.split_once(", expected").map(|(found, _)| found);
        if let Some(found) = found.filter(|found| found.contains(char::REPLACEMENT_CHARACTER)) {
            problem.message =
                format!("{found}, which is not UTF-8. Save the file as UTF-8: in Excel, as \"CSV UTF-8\".");
        }
        problem.at(1, 1).of(&self.export.name)
    }

    fn feed(&mut self, bytes: &[u8], last: bool) -> Result<(), Problem> {
        self.size += bytes.len() as u64;
        check_size(self.size)?;
        match self.state {
            State::Opening => self.pending.extend_from_slice(bytes),
            _ => self.decode(bytes, last),
        }
        if matches!(self.state, State::Opening) && (last || self.pending.len() >= 4) {
            self.open(last)?;
        }
        if matches!(self.state, State::Sniffing) && (last || self.pending.len() >= SNIFF_BYTES) {
            if self.pending.trim_ascii().is_empty() {
                self.pending.clear();
                if last {
                    (self.export.is_empty, self.export.format) = (true, "Empty file");
                }
                return Ok(());
            }
            self.state = self.sniff()?;
        }
        let (text, export) = (&mut self.pending, &mut self.export);
        let consumed = match &mut self.state {
            State::Opening | State::Sniffing => return Ok(()),
            State::Json(reader) => reader.read(text, last, export)?,
            State::Delimited(reader) => reader.read(text, last, export)?,
            State::FixedWidth(reader) => reader.read(text, last, export)?,
        };
        text.drain(..consumed);
        Ok(())
    }

    fn open(&mut self, last: bool) -> Result<(), Problem> {
        match self.pending[..] {
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(Problem::new("found an old or protected Excel file. Save it as .xlsx or CSV."));
            }
            [b'%', b'P', b'D', b'F', ..] => {
                return Err(Problem::new(format!("found a PDF document. {WHAT_TO_EXPORT}")));
            }
            [0x1f, 0x8b, ..] => return Err(Problem::new("found a file gzipped twice. Unpack it once.")),
            _ => {
                let bytes = std::mem::take(&mut self.pending);
                self.decode(&bytes, last);
                self.state = State::Sniffing;
            }
        }
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8], last: bool) {
        let mut rest = bytes;
        loop {
            let held = self.pending.len();
            self.pending.resize(held + rest.len() + 16, 0);
            let (result, read, written, _) =
                self.decoder.decode_to_utf8(rest, &mut self.pending[held..], last);
            self.pending.truncate(held + written);
            rest = &rest[read..];
            if result == encoding_rs::CoderResult::InputEmpty {
                return;
            }
        }
    }

    fn sniff(&self) -> Result<State, Problem> {
        let head = &self.pending[..self.pending.len().min(SNIFF_BYTES)];
        if head.get(257..262) == Some(b"ustar") {
            return Err(Problem::new("found a tar archive. Unpack it and give its folder, or make a zip."));
        }
        if head.contains(&0) {
            return Err(Problem::new(format!(
                "found binary data, or UTF-16 without its mark. {WHAT_TO_EXPORT}"
            )));
        }
        other_files::refuse_text(head)?;
        let is_json = match head.trim_ascii_start() {
            [b'{', ..] => true,
            [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'{' | b'[' | b']' | b'"', ..]),
            _ => false,
        };
        Ok(if is_json {
            State::Json(Box::default())
        } else if let Some(reader) = fixed_width::Reader::recognise(head) {
            State::FixedWidth(reader)
        } else {
            State::Delimited(delimited::Reader::recognise(head)?)
        })
    }
}

/// Reads a whole workbook.
pub fn workbook(name: &str, bytes: &[u8], room: usize) -> Result<Export, Problem> {
    let mut file = File::new(name, room);
    limits::check(bytes.len(), limits::WORKBOOK_BYTES, "bytes in a workbook")
        .and_then(|()| workbook::read(bytes, &mut file.export))
        .map_err(|problem| file.explain(problem))?;
    Ok(file.export)
}

pub fn check_size(bytes: u64) -> Result<(), Problem> {
    if bytes <= limits::FILE_BYTES {
        return Ok(());
    }
    Err(limits::exceeded((limits::FILE_BYTES >> 30) as usize, "GB in one file"))
}

/// Refuses a name that lost letters in decoding, since it could pass for another or fail to match its own.
fn check_utf8(name: &str) -> Result<(), Problem> {
    let Some(at) = name.find(char::REPLACEMENT_CHARACTER) else { return Ok(()) };
    // A problem quotes only the start of a long text.
    let from = name[..at].char_indices().nth_back(30).map_or(0, |(from, _)| from);
    Err(Problem::found(&name.as_bytes()[from..], "UTF-8."))
}

fn count_lines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

/// Equality for short cells, without the call that `==` makes.
#[inline(always)]
fn same(left: &[u8], right: &[u8]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    match (left.last_chunk::<8>(), right.last_chunk::<8>()) {
        (Some(left_end), Some(right_end)) => {
            let word = |bytes: &[u8; 8]| u64::from_ne_bytes(*bytes);
            let mut words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
            word(left_end) == word(right_end) && words.all(|(left, right)| word(left) == word(right))
        }
        _ => left.iter().zip(right).all(|(left, right)| left == right),
    }
}
