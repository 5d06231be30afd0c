//! Takes the wrapping off a file as its bytes come, so that nothing is ever held unpacked.

mod archive;
mod failures;
mod room;

use std::io::Write;

pub use archive::{Archive, Entry};
pub use failures::is_named as is_failures;
use flate2::write::MultiGzDecoder;
pub use room::Room;

use crate::{Problem, export::Export, limits, read};

/// What a file turned out to be.
pub enum Content {
    Export(Box<Export>),
    Archive(Archive),
    /// The collector's calls that failed.
    Failures(Vec<String>),
}

/// A file that is being read.
pub struct Stream {
    /// Without `.gz`, once that has been taken off.
    pub name: String,
    size: Option<u64>,
    /// The most values that it may add.
    values: usize,
    gzip: Option<Box<MultiGzDecoder<Vec<u8>>>>,
    sink: Sink,
}

enum Sink {
    /// Too few bytes have come to tell.
    Opening(Vec<u8>),
    File(Box<read::File>),
    /// A zip lists its entries at its end, so it is held, still packed.
    Zip(Vec<u8>),
    Failures(Vec<u8>),
}

/// What macOS, Windows and tools leave in folders, and nobody means to import.
pub fn is_litter(path: &str) -> bool {
    let is_hidden = |part: &str| part.starts_with('.') && ![".", ".."].contains(&part);
    let is_known =
        |part: &str| ["__MACOSX", "Thumbs.db", "desktop.ini"].iter().any(|it| part.eq_ignore_ascii_case(it));
    path.split('/').any(is_known) || path.rsplit('/').next().is_some_and(is_hidden)
}

impl Stream {
    pub fn new(name: &str, size: Option<u64>, values: usize) -> Result<Stream, Problem> {
        read::check_size(size.unwrap_or(0)).map_err(|problem| problem.of(name))?;
        Ok(Stream { name: name.into(), size, values, gzip: None, sink: Sink::Opening(Vec::new()) })
    }

    pub fn push(&mut self, bytes: &[u8], room: &mut Room) -> Result<(), Problem> {
        self.unwrap(bytes, room).map_err(|problem| problem.of(&self.name))
    }

    pub fn finish(mut self, room: &mut Room) -> Result<Content, Problem> {
        self.close(room).map_err(|problem| problem.of(&self.name))
    }

    fn unwrap(&mut self, mut bytes: &[u8], room: &mut Room) -> Result<(), Problem> {
        let Some(mut gzip) = self.gzip.take() else { return self.take(bytes, false, room) };
        while !bytes.is_empty() {
            // Each call unpacks one buffer's worth at most.
            let used = gzip.write(bytes).ok().filter(|used| *used > 0).ok_or_else(damaged_gzip)?;
            bytes = &bytes[used..];
            self.drain(gzip.get_mut(), room)?;
        }
        self.gzip = Some(gzip);
        Ok(())
    }

    fn drain(&mut self, unpacked: &mut Vec<u8>, room: &mut Room) -> Result<(), Problem> {
        room.claim(unpacked.len() as u64)?;
        self.take(unpacked, true, room)?;
        unpacked.clear();
        Ok(())
    }

    fn take(&mut self, bytes: &[u8], was_gzipped: bool, room: &mut Room) -> Result<(), Problem> {
        match &mut self.sink {
            Sink::Opening(head) if head.len() + bytes.len() < 4 => head.extend_from_slice(bytes),
            Sink::Opening(head) => {
                let head = [head, bytes].concat();
                if !was_gzipped && head.starts_with(&[0x1f, 0x8b]) {
                    self.name.truncate(self.name.strip_suffix(".gz").unwrap_or(&self.name).len());
                    self.gzip = Some(MultiGzDecoder::new(Vec::new()).into());
                    (self.size, self.sink) = (None, Sink::Opening(Vec::new()));
                    return self.unwrap(&head, room);
                }
                self.sink = self.sink_for(&head)?;
                return self.take(&head, was_gzipped, room);
            }
            Sink::File(file) => file.push(bytes)?,
            Sink::Zip(held) => {
                make_room(held, bytes.len() as u64)?;
                held.extend_from_slice(bytes);
            }
            Sink::Failures(held) => held.extend(bytes.iter().take(failures::MOST_BYTES - held.len())),
        }
        Ok(())
    }

    fn sink_for(&self, head: &[u8]) -> Result<Sink, Problem> {
        Ok(if let [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] = head {
            let mut held = Vec::new();
            make_room(&mut held, self.size.unwrap_or(0))?;
            Sink::Zip(held)
        } else if failures::is_named(&self.name) {
            Sink::Failures(Vec::new())
        } else {
            Sink::File(read::File::new(&self.name, self.values).into())
        })
    }

    fn close(&mut self, room: &mut Room) -> Result<Content, Problem> {
        if let Some(gzip) = self.gzip.take() {
            self.drain(&mut gzip.finish().map_err(|_| damaged_gzip())?, room)?;
        }
        match std::mem::replace(&mut self.sink, Sink::Opening(Vec::new())) {
            Sink::Opening(head) => {
                self.sink = self.sink_for(&head)?;
                self.take(&head, true, room)?;
                self.close(room)
            }
            Sink::File(file) => Ok(Content::Export(file.finish()?.into())),
            Sink::Failures(bytes) => Ok(Content::Failures(failures::lines(&bytes))),
            Sink::Zip(bytes) => {
                let archive = Archive::open(&self.name, bytes)?;
                let Some(bytes) = archive.as_workbook() else {
                    return room.claim(archive.size).map(|()| Content::Archive(archive));
                };
                let export = read::workbook(&self.name, bytes, self.values)?;
                room.count(archive.size).map(|()| Content::Export(export.into()))
            }
        }
    }
}

fn make_room(held: &mut Vec<u8>, more: u64) -> Result<(), Problem> {
    if more.saturating_add(held.len() as u64) > limits::ARCHIVE_BYTES {
        return Err(limits::outgrown((limits::ARCHIVE_BYTES >> 20) as usize, "MB in one zip archive"));
    }
    held.try_reserve(more as usize).map_err(|_| {
        Problem::new("found too little memory for this archive. Unpack it, and give its folder.")
    })
}

fn damaged_gzip() -> Problem {
    Problem::new("found a gzip file that is cut short or damaged. Copy it or compress it again.")
}
