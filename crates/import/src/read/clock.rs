//! Times as exports spell them.
//!
//! Until a file shows whether its days or its months come first, months are taken to. Such a date has both
//! at most 12, so the other reading can be had later by swapping them.

use chrono::{
    DateTime, Datelike, NaiveDate, NaiveTime, Timelike,
    format::{Parsed, StrftimeItems, parse},
};

use super::{same, time_of_day};
use crate::{DateOrder, Problem};

const DAY: i64 = 86_400;
/// 2000 to 2100.
const YEARS: std::ops::Range<i64> = 946_684_800..4_102_444_800;
/// Excel's number for 1970-01-01.
const SERIAL_EPOCH: f64 = 25_569.0;

const PLAIN_DATES: [&str; 19] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y г.",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%Y.%m.%d.",
    "%d.%m.%Y.",
    "%d.%m.%y.",
    "%Y年%m月%d日",
    "%Y년%m월%d일",
    "%d %B %Y",
    "%d-%B-%Y",
    "%d-%B-%y",
    "%B %d, %Y",
    "%B %d %Y",
    "%A, %d %B %Y",
    "%A, %B %d, %Y",
    "%A %B %d %Y",
];
/// Month first, then day first.
const ORDERED_DATES: [[&str; 2]; 4] =
    [["%m/%d/%Y", "%d/%m/%Y"], ["%m-%d-%Y", "%d-%m-%Y"], ["%m/%d/%y", "%d/%m/%y"], ["%m-%d-%y", "%d-%m-%y"]];

#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// The order that some date has proved.
    pub order: Option<DateOrder>,
    /// A date that reads both ways, while the order is open.
    pub ambiguous: Option<String>,
    /// The zone of such dates, in seconds ahead of UTC.
    pub ambiguous_offset: i64,
    /// Set when days prove to come first, until the caller has swapped the times read before.
    pub swap_due: bool,
    pub zoneless: bool,
    /// Whether any time has a fraction of a second, as single requests do.
    pub fractional: bool,
    /// Whether any date so far needs no order.
    plain: bool,
    /// Whether any time so far counts its hours to 12.
    in_halves: bool,
    /// The last time parsed in full, and its value.
    text: Vec<u8>,
    time: u32,
    /// Its midnight, if it has `hh:mm:ss` from byte 11.
    midnight: Option<i64>,
    /// The last date, as written and as the seconds to its midnight.
    date: (String, i64),
}

impl Clock {
    /// Seconds since 1970, rounded down.
    #[inline(always)]
    pub fn read(&mut self, cell: &[u8]) -> Result<u32, Problem> {
        match self.recall(cell) {
            Some(time) => Ok(time),
            None => self.read_anew(cell),
        }
    }

    /// The time, if the cell differs from the last one parsed in its `hh:mm:ss` at most.
    #[inline(always)]
    fn recall(&self, cell: &[u8]) -> Option<u32> {
        let Some(midnight) = self.midnight else {
            return (!cell.is_empty() && same(cell, &self.text)).then_some(self.time);
        };
        let (head, tail) = cell.split_first_chunk::<19>()?;
        let (known_head, known_tail) = self.text.split_first_chunk::<19>()?;
        if head[..11] != known_head[..11] || !same(tail, known_tail) {
            return None;
        }
        Some((midnight + seconds_of_day(head)?) as u32)
    }

    #[inline(never)]
    fn read_anew(&mut self, cell: &[u8]) -> Result<u32, Problem> {
        let text = String::from_utf8_lossy(cell);
        let text = text.trim();
        let time = match self.numeric(text) {
            Some(time) => Some(time),
            None => self.written(text)?,
        };
        let expected = "a date and time from 2000 to 2099, such as 2026-06-01T09:00:00Z.";
        let time = time.filter(|time| YEARS.contains(time)).ok_or_else(|| Problem::found(cell, expected))?;
        self.text.clear();
        self.text.extend_from_slice(cell);
        self.time = time as u32;
        let clock = cell.first_chunk().filter(|head| !self.in_halves && b"T ".contains(&head[10]));
        self.midnight = clock.and_then(seconds_of_day).map(|seconds| time - seconds);
        Ok(self.time)
    }

    /// Excel's days, or seconds, milliseconds, microseconds or nanoseconds since 1970.
    fn numeric(&mut self, text: &str) -> Option<i64> {
        let text = text.strip_prefix("/Date(").and_then(|rest| rest.strip_suffix(")/")).unwrap_or(text);
        let number: f64 = match fast_float2::parse(text) {
            Ok(number) => number,
            Err(_) if text.bytes().all(|c| c == b',' || c.is_ascii_digit()) => {
                text.replace(',', ".").parse().ok()?
            }
            Err(_) => return None,
        };
        // A spreadsheet shortens a long number to a form such as 1.78041E+12, which has lost the time.
        if text.contains(['e', 'E']) && text.len() < 14 {
            return None;
        }
        self.plain = true;
        if (0.0..100_000.0).contains(&number) {
            self.zoneless = true;
            return Some(((number - SERIAL_EPOCH) * DAY as f64).round() as i64);
        }
        let seconds = [1.0, 1e3, 1e6, 1e9].map(|unit| number / unit);
        let seconds = seconds.into_iter().find(|&seconds| YEARS.contains(&(seconds as i64)))?;
        self.fractional |= seconds.fract() != 0.0;
        Some(seconds as i64)
    }

    fn written(&mut self, text: &str) -> Result<Option<i64>, Problem> {
        let known = text.strip_prefix(&self.date.0).filter(|rest| !self.date.0.is_empty() && ends_date(rest));
        let rest = match known {
            Some(rest) => rest,
            None => match self.read_date(text)? {
                Some(rest) => rest,
                None => return Ok(None),
            },
        };
        let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",Tt".contains(c));
        let (time, zone) = if rest.is_empty() {
            (NaiveTime::MIN, "")
        } else {
            let Some(found) = time_of_day::read(rest) else { return Ok(None) };
            self.in_halves |= found.in_halves;
            (found.time, found.zone)
        };
        let Some(offset) = offset(zone) else { return Ok(None) };
        self.zoneless |= zone.is_empty();
        self.fractional |= time.nanosecond() != 0;
        if self.ambiguous.is_some() {
            self.ambiguous_offset = offset;
        }
        Ok(Some(self.date.1 + i64::from(time.num_seconds_from_midnight()) - offset))
    }

    /// Reads the date that starts `text`, and returns what follows it.
    fn read_date<'a>(&mut self, text: &'a str) -> Result<Option<&'a str>, Problem> {
        let attempt = |format: &str| {
            let (date, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
            let written = &text[..text.len() - rest.len()];
            // `%Y` takes any number of digits, and would read 01-06-26 as a day in the year 1.
            (date.year() >= 1_000 && ends_date(rest)).then_some((date, written, rest))
        };
        let mut found = PLAIN_DATES.into_iter().find_map(attempt);
        self.plain |= found.is_some();
        for formats in ORDERED_DATES {
            if found.is_some() {
                break;
            }
            found = match formats.map(attempt) {
                [Some(_), Some(day_first)] if self.order == Some(DateOrder::Dmy) => Some(day_first),
                [Some(month_first), Some(day_first)] => {
                    if self.order.is_none() && month_first != day_first {
                        self.ambiguous.get_or_insert_with(|| month_first.1.into());
                    }
                    Some(month_first)
                }
                [Some(only), None] => self.prove(DateOrder::Mdy, text).map(|()| Some(only))?,
                [None, Some(only)] => self.prove(DateOrder::Dmy, text).map(|()| Some(only))?,
                [None, None] => None,
            };
        }
        if self.plain && self.ambiguous.is_some() {
            return Err(Problem::found(
                text.as_bytes(),
                "dates spelled one way throughout, such as 2026-06-01.",
            ));
        }
        Ok(found.map(|(date, written, rest)| {
            self.date = (written.into(), date.and_time(NaiveTime::MIN).and_utc().timestamp());
            rest
        }))
    }

    fn prove(&mut self, order: DateOrder, text: &str) -> Result<(), Problem> {
        if self.order.replace(order).is_some_and(|earlier| earlier != order) {
            let expected = "the day and month in the same order as above. Write dates as 2026-06-01.";
            return Err(Problem::found(text.as_bytes(), expected));
        }
        self.swap_due |= self.ambiguous.take().is_some() && order == DateOrder::Dmy;
        Ok(())
    }
}

/// The other reading of a time whose date was written `offset` seconds ahead of UTC.
pub fn swap_day_and_month(time: u32, offset: i64) -> u32 {
    let swapped = DateTime::from_timestamp(i64::from(time) + offset, 0).and_then(|local| {
        Some(NaiveDate::from_ymd_opt(local.year(), local.day(), local.month())?.and_time(local.time()))
    });
    swapped.map_or(time, |local| (local.and_utc().timestamp() - offset) as u32)
}

fn ends_date(rest: &str) -> bool {
    rest.chars().next().is_none_or(|c| c.is_whitespace() || ",Tt".contains(c))
}

fn offset(zone: &str) -> Option<i64> {
    let zone = ["UTC", "GMT", "utc", "gmt"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    if matches!(zone, "" | "Z" | "z") {
        return Some(0);
    }
    let mut parsed = Parsed::new();
    parse(&mut parsed, zone, StrftimeItems::new("%#z")).ok()?;
    parsed.offset().map(i64::from).filter(|offset| offset.abs() < DAY)
}

#[inline(always)]
fn seconds_of_day(text: &[u8; 19]) -> Option<i64> {
    let pair = |at: usize, limit: u32| {
        let [tens, units] = [text[at], text[at + 1]].map(|digit| u32::from(digit.wrapping_sub(b'0')));
        (units < 10 && tens * 10 + units < limit).then_some(tens * 10 + units)
    };
    let seconds = pair(11, 24)? * 3_600 + pair(14, 60)? * 60 + pair(17, 60)?;
    (text[13] == b':' && text[16] == b':').then_some(seconds.into())
}
