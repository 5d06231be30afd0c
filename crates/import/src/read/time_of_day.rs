//! The time of day, as spreadsheets and browsers in common locales write it.

use chrono::NaiveTime;

/// What stands for "before noon" and "after noon", in lower case, without stops or spaces.
const HALVES: [[&str; 2]; 9] = [
    ["am", "pm"],
    ["오전", "오후"],
    ["上午", "下午"],
    ["午前", "午後"],
    ["πμ", "μμ"],
    ["öö", "ös"],
    ["sa", "ch"],
    ["ص", "م"],
    ["dop", "odp"],
];
/// Words such as "o'clock" that stand around a time and say nothing about it.
const FILLER: [&str; 9] = ["", "at", "kl", "klo", "uhr", "ч", "s", "分", "秒"];
const SEPARATORS: [&str; 6] = [":", ".", "h", "min", "時", "分"];

pub struct TimeOfDay<'a> {
    pub time: NaiveTime,
    /// Whether the hours count to 12.
    pub in_halves: bool,
    /// What follows, which can only be a zone.
    pub zone: &'a str,
}

/// Reads what follows a date: `13:00:00.5+02:00`, `1:00 p.m.`, `kl. 13.00`, `오후 1:00` or `13 h 00`.
pub fn read(text: &str) -> Option<TimeOfDay<'_>> {
    let (before, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let (hour, mut rest) = digits(rest);
    let mut parts = [None; 2];
    for part in &mut parts {
        let next = SEPARATORS.iter().find_map(|separator| rest.trim_start().strip_prefix(separator));
        match next.map(|next| digits(next.trim_start())) {
            Some((number, after)) if number.len() == 2 => (*part, rest) = (number.parse().ok(), after),
            // "9:5" is no decimal number, as "9.5" may be.
            Some((number, after)) if number.len() == 1 && rest.starts_with(':') => {
                (*part, rest) = (number.parse().ok(), after);
            }
            _ => break,
        }
    }
    let [minute, second] = parts;
    let mut has_fraction = false;
    if let Some((fraction, after)) = second.and(rest.strip_prefix(['.', ','])).map(digits) {
        (has_fraction, rest) = (fraction.bytes().any(|digit| digit != b'0'), after);
    }
    let (after, zone) = rest.split_at(zone_start(rest));

    let mut is_afternoon = None;
    for word in [before, after].into_iter().filter(|word| !word.is_empty()) {
        // Any other sign stays, since a spreadsheet writes "??" for an "afternoon" that it cannot encode.
        let letters = word.chars().filter(|c| *c != '.' && !c.is_whitespace()).flat_map(char::to_lowercase);
        let is = |known: &&str| letters.clone().eq(known.chars());
        match HALVES.iter().find_map(|halves| halves.iter().position(is)) {
            Some(half) if is_afternoon.is_none() => is_afternoon = Some(half == 1),
            None if FILLER.iter().any(is) => {}
            _ => return None,
        }
    }
    let hour: u32 = hour.parse().ok()?;
    let hour = match is_afternoon {
        Some(afternoon) => (hour <= 12).then(|| hour % 12 + 12 * u32::from(afternoon))?,
        // A number alone after a date need not be an hour.
        None => minute.and(Some(hour))?,
    };
    // Only whole seconds are used, so one nanosecond stands for any fraction.
    let time =
        NaiveTime::from_hms_nano_opt(hour, minute.unwrap_or(0), second.unwrap_or(0), has_fraction.into());
    Some(TimeOfDay { time: time?, in_halves: is_afternoon.is_some(), zone: zone.trim() })
}

/// The digits that start the text, and the rest.
fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn zone_start(text: &str) -> usize {
    let is_named = |rest: &str| ["UTC", "GMT", "utc", "gmt"].iter().any(|name| rest.starts_with(name));
    let start = text
        .char_indices()
        .find(|&(at, c)| matches!(c, '+' | '-' | '−' | 'Z' | 'z') || is_named(&text[at..]));
    start.map_or(text.len(), |(at, _)| at)
}
