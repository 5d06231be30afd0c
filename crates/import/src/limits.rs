//! What an import refuses to go past. The scenario's own limits apply as well.

use ruscope::say;

use crate::Problem;

pub const ACCOUNTS: usize = 500;
/// Files behind one account.
pub const FILES: usize = 10_000;
/// Files in one import, those inside archives included.
pub const ALL_FILES: usize = 100_000;
pub const FILE_BYTES: u64 = 8 << 30;
/// A zip archive, which is held in memory as it is.
pub const ARCHIVE_BYTES: u64 = 1 << 30;
/// What a zip or gzip file may unpack to.
pub const UNPACKED_ARCHIVE_BYTES: u64 = 32 << 30;
/// How many times its own size that may be. Metrics that never change, as `az` prints them, reach about 100.
pub const PACKING_RATIO: u64 = 400;
/// What any may unpack to, whatever its size.
pub const FREELY_UNPACKED_BYTES: u64 = 64 << 20;
/// Zip archives, one inside the other.
pub const ARCHIVE_DEPTH: usize = 2;
/// Values over all files, empty ones included.
pub const ALL_SAMPLES: usize = 150_000_000;
/// Those of them in tables, which wait for answers, together with the file being read.
pub const SAMPLES: usize = 50_000_000;
/// Series in one file.
pub const SERIES: usize = 100_000;
pub const COLUMNS: usize = 16_384;
/// One row of a table, or one JSON string.
pub const ROW_BYTES: usize = 4 << 20;
/// The rows in which a table's header and first data must lie.
pub const HEAD_ROWS: usize = 200;
pub const JSON_DEPTH: usize = 64;
/// JSON values held at once. Data points, rows and prices are not held.
pub const JSON_VALUES: usize = 1_000_000;
pub const WORKBOOK_BYTES: usize = 50 << 20;
/// What a workbook may unpack to.
pub const UNPACKED_BYTES: u64 = 250 << 20;
/// Steps from a series' first sample to its last: 115 days of seconds.
pub const STEPS: usize = 10_000_000;
/// Steps over every series that is laid on a time grid.
pub const GRID_CELLS: usize = 200_000_000;

pub(crate) fn check(found: usize, most: usize, what: &str) -> Result<(), Problem> {
    if found <= most { Ok(()) } else { Err(exceeded(most, what)) }
}

/// For a limit on the import as a whole.
#[cold]
pub(crate) fn outgrown(most: usize, what: &str) -> Problem {
    Problem { ends_import: true, ..exceeded(most, what) }
}

#[cold]
pub(crate) fn exceeded(most: usize, what: &str) -> Problem {
    Problem::new(say!(
        "found more than {} {}, which is the limit. Export fewer days or containers, or a longer interval.",
        most,
        what
    ))
}
