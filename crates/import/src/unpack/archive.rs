//! A zip archive, whose entries are unpacked a piece at a time.

use std::{
    io::{Cursor, Read, Take},
    rc::Rc,
};

use flate2::{Crc, bufread::DeflateDecoder};
use zip::{CompressionMethod, ZipArchive};

use super::is_litter;
use crate::{Problem, limits};

/// The archive's bytes, which an open entry shares. The `zip` crate's own entries borrow their archive, so one
/// could not be left open between calls.
#[derive(Clone)]
struct Bytes(Rc<Vec<u8>>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub struct Archive {
    pub name: String,
    /// What its entries say that they unpack to. None is read past its own figure.
    pub size: u64,
    bytes: Bytes,
    zip: ZipArchive<Cursor<Bytes>>,
    /// The index and path of each entry still to read, the next one last.
    left: Vec<(usize, String)>,
}

pub struct Entry {
    pub path: String,
    /// The bytes that it has yet to give.
    pub left: u64,
    reader: Box<dyn Read>,
    stated_crc: u32,
    crc: Crc,
}

impl Archive {
    pub fn open(name: &str, bytes: Vec<u8>) -> Result<Archive, Problem> {
        let unreadable = |cause| {
            Problem::new(format!(
                "found a zip archive or workbook that is cut short or damaged ({cause}). Download it again, or \
                 save a workbook as .xlsx or CSV."
            ))
        };
        let bytes = Bytes(bytes.into());
        let zip = ZipArchive::new(Cursor::new(bytes.clone())).map_err(unreadable)?;
        if zip.len() > limits::ALL_FILES {
            return Err(limits::outgrown(limits::ALL_FILES, "entries in one archive"));
        }
        let (mut left, mut size) = (Vec::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(unreadable)?;
            // Windows PowerShell writes backslashes. macOS and zip write UTF-8 without saying so.
            let path = match str::from_utf8(entry.name_raw()) {
                Ok(path) => path.replace('\\', "/"),
                Err(_) => entry.name().map_err(unreadable)?.replace('\\', "/"),
            };
            if !path.ends_with('/') && !entry.is_symlink() && !is_litter(&path) {
                size = size.saturating_add(entry.size());
                left.push((index, path.trim_start_matches("./").to_owned()));
            }
        }
        // Tools list a folder in any order, and the later of two files wins where they differ.
        left.sort_by(|one, other| other.1.cmp(&one.1));
        Ok(Archive { name: name.into(), size, bytes, zip, left })
    }

    /// Its bytes, if it is an office document, which is a zip too.
    pub fn as_workbook(&self) -> Option<&[u8]> {
        let is_part =
            |path: &str| ["[Content_Types].xml", "mimetype"].contains(&path) || path.starts_with("xl/");
        self.left.iter().any(|(_, path)| is_part(path)).then(|| self.bytes.as_ref())
    }

    pub fn is_empty(&self) -> bool {
        self.left.is_empty()
    }

    pub fn next_entry(&mut self) -> Option<Result<Entry, Problem>> {
        let (index, path) = self.left.pop()?;
        Some(self.entry(index, &path).map_err(|problem| problem.of(&path)))
    }

    fn entry(&mut self, index: usize, path: &str) -> Result<Entry, Problem> {
        let entry = self.zip.by_index_raw(index).map_err(|_| damaged())?;
        if entry.encrypted() {
            return Err(Problem::new(
                "found it locked with a password. Unpack the archive, and give its folder.",
            ));
        }
        let mut cursor = Cursor::new(self.bytes.clone());
        cursor.set_position(entry.data_start().ok_or_else(damaged)?);
        let packed: Take<_> = cursor.take(entry.compressed_size());
        let reader: Box<dyn Read> = match entry.compression() {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            _ => {
                let message = "found it packed by another method than Deflate. Unpack the archive, and give its folder.";
                return Err(Problem::new(message));
            }
        };
        Ok(Entry {
            path: path.into(),
            left: entry.size(),
            reader,
            stated_crc: entry.crc32(),
            crc: Crc::new(),
        })
    }
}

impl Entry {
    /// The next bytes, or none once all have come and match their checksum.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> Result<&'a [u8], Problem> {
        let refused = || damaged().of(&self.path);
        let length = self.reader.read(buffer).map_err(|_| refused())?;
        self.left = self.left.checked_sub(length as u64).ok_or_else(refused)?;
        self.crc.update(&buffer[..length]);
        if length == 0 && (self.left > 0 || self.crc.sum() != self.stated_crc) {
            return Err(refused());
        }
        Ok(&buffer[..length])
    }
}

fn damaged() -> Problem {
    Problem::new("found it damaged inside the archive. Download the archive again.")
}
