//! Why the first rows of a table hold no data.

use super::{Clock, WHAT_TO_EXPORT, check_utf8, heading::names_time, layout::HeadRow};
use crate::{Problem, limits};

pub fn explain(rows: &[HeadRow]) -> Problem {
    let cells = || rows.iter().flat_map(|(_, cells)| cells);
    if rows.len() == 1 && cells().any(|text| text.contains("Microsoft.DocumentDB")) {
        return Problem::new(
            "found the summary line of \"--output tsv\", which holds no data. Use \"--output json\".",
        );
    }
    let opens_json = |text: &String| ["{", "["].contains(&text.as_str()) || text.starts_with("{\"");
    if let Some((line, _)) = rows.iter().find(|(_, cells)| cells.first().is_some_and(opens_json)) {
        return Problem::new("found other text before this JSON. Remove the lines above it.").at(*line, 1);
    }
    for pair in rows.windows(2) {
        let (line, below) = &pair[1];
        if let Some(at) = pair[0].1.iter().position(|name| names_time(name)).filter(|_| pair[0].1.len() > 1)
            && let Err(problem) = Clock::default().read(below.get(at).map_or(&[], String::as_bytes))
        {
            return problem.at(*line, at + 1);
        }
    }
    // The last row is data if any is, and its date may have words that were lost in decoding.
    if let Some((line, cells)) = rows.last()
        && let Some(problem) =
            cells.first().filter(|_| cells.len() > 1).and_then(|text| check_utf8(text).err())
    {
        return problem.at(*line, 1);
    }
    if rows.len() == limits::HEAD_ROWS {
        return Problem::new(format!(
            "found no date and number in the first {} rows, within which the data must start. Remove any rows \
             above the headings. Otherwise: {WHAT_TO_EXPORT}",
            limits::HEAD_ROWS
        ));
    }
    Problem::new(format!("found no rows with a date and a number. {WHAT_TO_EXPORT}"))
}
