//! Excel workbooks, such as the portal's "Download to Excel". The layout is found by content.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use super::{Notation, other_files, table::Table};
use crate::{Problem, export::Export, limits};

pub fn read(bytes: &[u8], export: &mut Export) -> Result<(), Problem> {
    export.format = "Excel workbook";
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut first_problem, mut any_read) = (None, false);
    for sheet in workbook.sheet_names() {
        export.notation = Notation { favours_point: true, ..export.notation.clone() };
        let before = export.series.len();
        match read_sheet(&mut workbook, &sheet, export) {
            Ok(()) => any_read = true,
            Err(problem) if export.series.len() > before => {
                return Err(Problem {
                    message: format!("in the sheet \"{sheet}\", {}", problem.message),
                    ..problem
                });
            }
            Err(problem) => {
                export.note(format!("The sheet \"{sheet}\" has no table of times and usage."));
                // Cost analysis puts a summary sheet before its data.
                if first_problem.is_none() || problem.message == other_files::cost_export().message {
                    first_problem = Some(problem);
                }
            }
        }
        // Sheets laid out alike would otherwise pass for one series exported twice.
        let (earlier, added) = export.series.split_at(before);
        if let Some(new) = added.first()
            && earlier.iter().any(|old| {
                (old.metric, old.aggregation, &old.labels) == (new.metric, new.aggregation, &new.labels)
            })
        {
            return Err(Problem::new(format!(
                "found that the sheet \"{sheet}\" has the same headings as an earlier one. Put the data on one \
                 sheet, with a Container column if it is for several."
            )));
        }
    }
    if any_read { Ok(()) } else { Err(first_problem.unwrap_or_else(|| unreadable("it has no sheets"))) }
}

fn read_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str, export: &mut Export) -> Result<(), Problem> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let (mut table, mut row, mut line, mut width) = (Table::default(), Vec::new(), 0, 0);
    loop {
        let cell = cells.next_cell().map_err(unreadable)?;
        let position = cell.as_ref().map(|cell| cell.get_position());
        if position.is_none_or(|(next, _)| next != line) && !row.is_empty() {
            // Empty cells at the end of a row are not stored.
            width = row.len().max(width);
            row.resize(width, String::new());
            table.row(&row[..], || u64::from(line) + 1, export)?;
            row.clear();
        }
        let (Some(cell), Some((next, column))) = (cell, position) else { return table.finish(export) };
        line = next;
        let (column, text) = (column as usize, text(cell.get_value()));
        if !text.is_empty() {
            limits::check(column, limits::COLUMNS - 1, "columns")?;
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
    }
}

fn text(cell: &DataRef) -> String {
    match cell {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::DateTime(serial) => {
            let time = (0.0..100_000.0).contains(&serial.as_f64()).then(|| serial.as_datetime()).flatten();
            match time {
                Some(time) if serial.as_f64() < 1.0 => time.time().to_string(),
                Some(time) if serial.as_f64().fract() == 0.0 => time.date().to_string(),
                Some(time) => time.to_string(),
                None => serial.as_f64().to_string(),
            }
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// Unpacks every part to nowhere, since the sizes that an archive declares need not be true.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut room = limits::UNPACKED_BYTES;
    for at in 0..archive.len() {
        let part = archive.by_index(at).map_err(unreadable)?;
        let size = match part.size() {
            declared if declared > room => declared,
            _ => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(unreadable)?,
        };
        let exceeded =
            || limits::exceeded((limits::UNPACKED_BYTES >> 20) as usize, "MB in the unpacked workbook");
        room = room.checked_sub(size).ok_or_else(exceeded)?;
    }
    Ok(())
}

fn unreadable(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!(
        "found an archive that is not a readable workbook ({cause}). Save it as .xlsx or CSV."
    ))
}
