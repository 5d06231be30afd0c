//! The collector's `failures.txt`, which has a line for each call that failed.

use encoding_rs::UTF_8;

/// The rest is left unread.
pub const MOST_BYTES: usize = 1 << 20;
const MOST_LINES: usize = 500;
const MOST_LETTERS: usize = 600;

/// It is free text, so only its name can tell.
pub fn is_named(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case("failures.txt"))
}

/// One note's text for each failure.
pub fn lines(bytes: &[u8]) -> Vec<String> {
    let (text, ..) = UTF_8.decode(bytes);
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let note = |line: &str| {
        let line: String = line.replace(char::is_control, " ").chars().take(MOST_LETTERS).collect();
        format!("A call of the collector failed, so its data is missing: {line}")
    };
    let mut notes: Vec<_> = lines.by_ref().take(MOST_LINES).map(note).collect();
    notes.extend(
        lines.next().map(|_| format!("More than {MOST_LINES} calls failed. This file lists them all.")),
    );
    notes
}
