//! What an import refuses to go past. The scenario's own limits apply as well.

use ruscope::say;

use crate::Problem;

pub const FILES: usize = 1_000;
pub const FILE_BYTES: u64 = 8 << 30;
/// Values over all files, empty ones included.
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

#[cold]
pub(crate) fn exceeded(most: usize, what: &str) -> Problem {
    Problem::new(say!(
        "found more than {} {}, which is the limit. Export fewer days or containers, or a longer interval.",
        most,
        what
    ))
}
