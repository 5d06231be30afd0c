//! How much one file may unpack to, with everything inside it.

use ruscope::say;

use crate::{Problem, limits};

#[derive(Default)]
pub struct Room {
    /// The bytes of the file that have come.
    pub packed: u64,
    unpacked: u64,
}

impl Room {
    /// Takes bytes that are about to be unpacked.
    pub fn claim(&mut self, bytes: u64) -> Result<(), Problem> {
        self.count(bytes)?;
        self.check_ratio()
    }

    /// Takes bytes that have been unpacked under a limit of their own, as a workbook's are.
    pub fn count(&mut self, bytes: u64) -> Result<(), Problem> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        if self.unpacked > limits::UNPACKED_ARCHIVE_BYTES {
            return Err(limits::outgrown(
                (limits::UNPACKED_ARCHIVE_BYTES >> 30) as usize,
                "GB once unpacked",
            ));
        }
        Ok(())
    }

    pub fn check_ratio(&self) -> Result<(), Problem> {
        if self.unpacked <= limits::FREELY_UNPACKED_BYTES.max(self.packed * limits::PACKING_RATIO) {
            return Ok(());
        }
        let message = say!(
            "found that it unpacks to more than {} times its size, which is the limit. No export packs so tightly. \
             Check where it came from.",
            limits::PACKING_RATIO
        );
        Err(Problem { ends_import: true, ..Problem::new(message) })
    }
}
