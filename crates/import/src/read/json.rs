//! Walks JSON piece by piece, so that a file of any size takes little memory.
//!
//! Each step reads one member or element, and is taken again if the text runs out within it. Small objects are
//! built whole and recognised by their shape as they close. Data points, rows and prices are then let go.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use serde_json::{Map, Value};

use super::{
    Notation, WHAT_TO_EXPORT, count_lines, json_rows::Rows, monitor, other_files, resource, retail_prices,
    storage_log,
};
use crate::{Problem, export::Export, limits};

#[derive(Default)]
pub struct Reader {
    open: Vec<Frame>,
    /// Values held in `open`.
    held: usize,
    monitor: monitor::Reader,
    rows: Rows,
    log: storage_log::Reader,
    /// The lines consumed, and the bytes consumed of the line after them.
    lines: u64,
    column: usize,
}

/// An object or array that has not closed.
struct Frame {
    /// Its key in its parent, in lower case.
    role: String,
    key: String,
    value: Value,
    started: bool,
    held_before: usize,
    series_before: usize,
}

pub enum Stop {
    Syntax(JiterError),
    Refused(Problem),
}

impl From<JiterError> for Stop {
    fn from(error: JiterError) -> Stop {
        Stop::Syntax(error)
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Stop {
        Stop::Refused(problem)
    }
}

/// A member by its name in any case, or null.
pub fn get<'a>(object: &'a Value, name: &str) -> &'a Value {
    let found =
        object.as_object().and_then(|members| members.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)));
    found.map_or(&Value::Null, |(_, value)| value)
}

/// A member's text, or none.
pub fn text<'a>(object: &'a Value, name: &str) -> &'a str {
    get(object, name).as_str().unwrap_or_default()
}

impl Reader {
    /// Reads as much of `text` as is whole, and returns that length.
    pub fn read(&mut self, text: &[u8], last: bool, export: &mut Export) -> Result<usize, Problem> {
        export.notation = Notation { mark: Notation::point().mark, ..export.notation.clone() };
        // A number or word cut short would pass for a whole one.
        let end =
            if last { text.len() } else { memchr::memrchr3(b',', b'}', b']', text).map_or(0, |at| at + 1) };
        let (mut jiter, mut done) = (Jiter::new(&text[..end]), 0);
        while !(self.open.is_empty() && text[done..end].trim_ascii_start().is_empty()) {
            let (at, problem) = match self.step(&mut jiter, &mut done, text, export) {
                Ok(()) => continue,
                Err(Stop::Refused(problem)) => (jiter.current_index(), problem),
                Err(Stop::Syntax(error)) if !ran_out(&error) => {
                    let message =
                        format!("found JSON that cannot be read: {}. Export it again.", error.error_type);
                    (error.index, Problem::new(message))
                }
                Err(Stop::Syntax(_)) if last => {
                    (end, Problem::new("found the JSON cut short. Export it again."))
                }
                Err(Stop::Syntax(_)) => break,
            };
            let (line, column) = self.place(&text[..at.min(end)]);
            return Err(problem.at(line + 1, column + 1));
        }
        (self.lines, self.column) = self.place(&text[..done]);
        limits::check(text.len() - done, limits::ROW_BYTES, "bytes in one JSON value")
            .map_err(|problem| problem.at(self.lines + 1, self.column + 1))?;
        if last {
            self.rows.finish(export)?;
            self.log.finish(export)?;
            if export.format.is_empty() {
                return Err(Problem::new(format!(
                    "found JSON with no usage, settings or prices. {WHAT_TO_EXPORT}"
                )));
            }
        }
        Ok(done)
    }

    fn place(&self, passed: &[u8]) -> (u64, usize) {
        match memchr::memrchr(b'\n', passed) {
            Some(at) => (self.lines + count_lines(passed), passed.len() - at - 1),
            None => (self.lines, self.column.saturating_add(passed.len())),
        }
    }

    fn step(
        &mut self,
        jiter: &mut Jiter,
        done: &mut usize,
        text: &[u8],
        export: &mut Export,
    ) -> Result<(), Stop> {
        let in_points = matches!(&self.open[..], [.., list, _, points]
            if list.role == "timeseries" && points.role == "data" && points.value.is_array());
        let next = match self.open.last_mut() {
            None => Some((String::new(), jiter.peek()?)),
            Some(frame) if in_points => {
                self.monitor.read_points(jiter, &mut frame.started, done, export)?;
                None
            }
            Some(frame) if frame.value.is_array() => {
                let peek = if frame.started { jiter.array_step()? } else { jiter.known_array()? };
                peek.map(|peek| (String::new(), peek))
            }
            Some(frame) => match if frame.started { jiter.next_key()? } else { jiter.known_object()? } {
                Some(key) => Some((key.to_owned(), jiter.peek()?)),
                None => None,
            },
        };
        match next {
            Some((key, peek)) => self.enter(key, peek, jiter, export)?,
            None => self.close(&text[..jiter.current_index()], export)?,
        }
        *done = jiter.current_index();
        Ok(())
    }

    fn enter(&mut self, key: String, peek: Peek, jiter: &mut Jiter, export: &Export) -> Result<(), Stop> {
        let value = match peek {
            Peek::Object => Value::Object(Map::new()),
            Peek::Array => Value::Array(Vec::new()),
            Peek::String => jiter.known_str()?.into(),
            Peek::Null => jiter.known_null().map(|()| Value::Null)?,
            Peek::True | Peek::False => jiter.known_bool(peek)?.into(),
            _ => jiter.known_float(peek)?.into(),
        };
        if let Some(parent) = self.open.last_mut() {
            parent.started = true;
        }
        let held_before = self.held;
        self.held += 1 + (key.len() + value.as_str().map_or(0, str::len)) / 64;
        limits::check(self.held, limits::JSON_VALUES, "JSON values that are not usage")?;
        if value.is_object() || value.is_array() {
            limits::check(self.open.len() + 1, limits::JSON_DEPTH, "levels of JSON")?;
            let (role, series_before) = (key.to_ascii_lowercase(), export.series.len());
            self.open.push(Frame { role, key, value, started: false, held_before, series_before });
        } else {
            self.attach(key, value);
        }
        Ok(())
    }

    fn attach(&mut self, key: String, value: Value) {
        match self.open.last_mut().map(|parent| &mut parent.value) {
            Some(Value::Object(members)) => drop(members.insert(key, value)),
            Some(Value::Array(elements)) => elements.push(value),
            _ => {}
        }
    }

    fn close(&mut self, passed: &[u8], export: &mut Export) -> Result<(), Problem> {
        let Some(frame) = self.open.pop() else { return Ok(()) };
        let (value, lines) = (&frame.value, self.lines);
        let line = || lines + count_lines(passed) + 1;
        let (owner, list) = match &self.open[..] {
            [.., owner, list] if list.value.is_array() => (&owner.value, list.role.as_str()),
            _ => (&Value::Null, ""),
        };
        let at_top = self.open.len() <= 1 && self.open.iter().all(|parent| parent.value.is_array());
        let used = if list == "timeseries" {
            self.monitor.close_series(value, owner, export).map(|()| true)?
        } else if list == "rows" && value.is_array() {
            self.rows.array(value, owner, line, export).map(|()| true)?
        } else if list == "tables" {
            self.rows.finish(export).map(|()| true)?
        } else {
            // PowerShell repeats a metric's first series under `Data`.
            list == "data"
                || self.monitor.close_object(value, frame.series_before, export)?
                || retail_prices::read(value, export)?
                || resource::read(value, export)?
                || (at_top && self.rows.object(value, line, export)?)
                || ((at_top || list == "records") && self.log.read(value, line, export)?)
        };
        if at_top && !used {
            other_files::refuse_json(value)?;
        }
        if used || self.open.is_empty() {
            self.held = frame.held_before;
        } else {
            self.attach(frame.key, frame.value);
        }
        Ok(())
    }
}

fn ran_out(error: &JiterError) -> bool {
    use JsonErrorType::*;
    matches!(
        error.error_type,
        JiterErrorType::JsonError(
            EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue
        )
    )
}
