//! Numbers as tables spell them.
//!
//! `1,234` and `1.234` each read two ways. Values are never negative, so such a number is kept as its digits
//! negated (less a half, for a comma) until the file or the user has shown which mark is the decimal one.

use crate::{DecimalMark, Problem};

const EXPECTED: &str = "a number that is not negative. Leave the cell empty to mark a gap.";
const LARGEST: f64 = 1e18;

/// Grafana's suffixes.
const SCALES: [(&str, f64); 14] = [
    ("K", 1e3),
    ("k", 1e3),
    ("Mil", 1e6),
    ("M", 1e6),
    ("Bil", 1e9),
    ("B", 1.0),
    ("kB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("TB", 1e12),
    ("KiB", 1_024.0),
    ("MiB", 1_048_576.0),
    ("GiB", 1_073_741_824.0),
    ("TiB", 1_099_511_627_776.0),
];

#[derive(Clone, Debug, Default)]
pub struct Notation {
    /// The mark that some number has proved.
    pub mark: Option<DecimalMark>,
    /// Whether the format makes a point decimal, unless an earlier number has proved otherwise.
    pub favours_point: bool,
    /// A number that reads two ways.
    pub ambiguous: Option<String>,
    pub percent_signs: bool,
    /// Whether numbers were shortened, as in `1.23 Mil`.
    pub rounded: bool,
}

impl Notation {
    /// For formats whose numbers are not text.
    pub fn point() -> Notation {
        Notation { mark: Some(DecimalMark::Point), ..Notation::default() }
    }

    /// The value, to be passed through [`settle`]. NaN for an empty cell.
    #[inline(always)]
    pub fn read(&mut self, cell: &[u8], percent_allowed: bool) -> Result<f64, Problem> {
        match self.plain(cell) {
            Some(value) => Ok(value),
            None => self.read_any(cell, percent_allowed),
        }
    }

    /// Up to 15 digits with the known decimal mark, which one exact division converts.
    #[inline(always)]
    fn plain(&self, cell: &[u8]) -> Option<f64> {
        const POWERS: [f64; 16] =
            [1., 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        if !cell.first()?.is_ascii_digit() || cell.len() > 15 {
            return None;
        }
        let (mut digits, mut decimals) = (0i64, None);
        for (at, &byte) in cell.iter().enumerate() {
            if byte.is_ascii_digit() {
                digits = digits * 10 + i64::from(byte - b'0');
            } else if decimals.is_none() && byte == [b'.', b','][self.mark? as usize] {
                decimals = Some(cell.len() - at - 1);
            } else {
                return None;
            }
        }
        Some(digits as f64 / POWERS[decimals.unwrap_or(0) & 15])
    }

    #[inline(never)]
    fn read_any(&mut self, cell: &[u8], percent_allowed: bool) -> Result<f64, Problem> {
        if self.mark == Some(DecimalMark::Point)
            && let Ok(value @ 0.0..LARGEST) = fast_float2::parse::<f64, _>(cell)
        {
            return Ok(value);
        }
        let text = String::from_utf8_lossy(cell);
        let text = text.trim();
        if ["", "null", "none", "nan"].iter().any(|empty| text.eq_ignore_ascii_case(empty)) {
            return Ok(f64::NAN);
        }
        let refuse = || Problem::found(cell, EXPECTED);
        let (number, suffix) = match text.strip_prefix('%') {
            // Turkish puts the sign first.
            Some(number) => (number.trim_start(), "%"),
            None => {
                let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
                (number, text[number.len()..].trim())
            }
        };
        let scale = match suffix {
            "" | "." => 1.0,
            "%" if percent_allowed => {
                self.percent_signs = true;
                1.0
            }
            _ => {
                self.rounded = true;
                SCALES.iter().find(|(name, _)| *name == suffix).ok_or_else(refuse)?.1
            }
        };
        let number = number.strip_prefix('+').unwrap_or(number);
        let (mantissa, exponent) = number.split_at(number.find(['e', 'E']).unwrap_or(number.len()));
        let spelling = Spelling::of(mantissa, suffix.is_empty() && exponent.is_empty()).ok_or_else(refuse)?;
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        let favoured = self.favours_point && self.mark.is_none();
        if let Some(mark) = spelling.either_way.filter(|mark| *mark == ',' || !favoured) {
            self.ambiguous.get_or_insert_with(|| text.into());
            let whole: f64 = digits(mantissa).parse().map_err(|_| refuse())?;
            return Ok(-whole - if mark == ',' { 0.5 } else { 0.0 });
        }
        if let Some(mark) = spelling.proves
            && self.mark.replace(mark).is_some_and(|earlier| earlier != mark)
        {
            return Err(Problem::found(cell, "the same decimal mark as above. Use one throughout."));
        }
        let (whole, decimals) = mantissa.split_at(spelling.whole);
        let value: f64 =
            format!("0{}.{}0{exponent}", digits(whole), digits(decimals)).parse().map_err(|_| refuse())?;
        Some(value * scale).filter(|value| *value < LARGEST).ok_or_else(refuse)
    }
}

/// The value of what [`Notation::read`] returned, given the file's decimal mark.
#[inline(always)]
pub fn settle(value: f64, mark: DecimalMark) -> f64 {
    if value < 0.0 {
        let digits = (-value).floor();
        let written = if digits == -value { DecimalMark::Point } else { DecimalMark::Comma };
        if written == mark { digits / 1e3 } else { digits }
    } else {
        value
    }
}

struct Spelling {
    /// Bytes before the decimal mark.
    whole: usize,
    proves: Option<DecimalMark>,
    /// The one mark, if it could as well group thousands.
    either_way: Option<char>,
}

impl Spelling {
    fn of(text: &str, may_group: bool) -> Option<Spelling> {
        let mark_of = |c| if c == '.' { DecimalMark::Point } else { DecimalMark::Comma };
        let last = text.rfind(['.', ',']).map(|at| (at, char::from(text.as_bytes()[at])));
        let (whole, proves) = match last {
            None => (text.len(), None),
            Some((_, c)) if text.matches(c).count() > 1 => {
                (text.len(), Some(mark_of(if c == '.' { ',' } else { '.' })))
            }
            Some((at, c)) => (at, Some(mark_of(c))),
        };
        let all_digits = |part: &str| part.bytes().all(|c| c.is_ascii_digit());
        let groups: Vec<_> = text[..whole].split(|c: char| c.is_whitespace() || ".,'’".contains(c)).collect();
        let (first, rest) = groups.split_first()?;
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        // Indian grouping has twos before the last three.
        let grouped = rest.split_last().is_none_or(|(last, middle)| {
            leads && last.len() == 3 && middle.iter().all(|group| (2..=3).contains(&group.len()))
        });
        let decimals = text.get(whole + 1..).unwrap_or("");
        let valid =
            !text.is_empty() && grouped && groups.iter().chain([&decimals]).all(|part| all_digits(part));
        let open = may_group && rest.is_empty() && leads && decimals.len() == 3;
        valid.then_some(Spelling { whole, proves, either_way: last.filter(|_| open).map(|(_, c)| c) })
    }
}
