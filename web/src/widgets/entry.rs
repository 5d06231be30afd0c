//! What a field holds, and how each kind is written and read.

use ruscope::Time;
use ruscope::scenario::Column;
use yew::AttrValue;

use crate::locale::{self, Notation, read_list, read_number};

/// What `u32` holds, rounded down.
const LARGEST_WHOLE: f64 = 4e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Whole,
    /// RU/s of demand.
    Load,
    Decimal,
    /// Typed as a percentage, and held as a share.
    Percent,
    Date,
    Text,
    /// Several lines of text.
    Document,
    /// RU/s for each hour.
    List,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Empty,
    Number(f64),
    Text(String),
    List(Column),
}

impl Kind {
    pub(super) fn write(self, entry: &Entry) -> AttrValue {
        match (entry, self) {
            (Entry::Empty, _) => String::new(),
            (Entry::Text(text), _) => text.clone(),
            (Entry::List(column), _) => {
                let value = |value: Option<f64>| value.map_or("-".into(), |value| locale::number(value, 2));
                column.values().map(value).collect::<Vec<_>>().join("; ")
            }
            (Entry::Number(time), Kind::Date) => Time(*time as i64).to_date(),
            (Entry::Number(share), Kind::Percent) => locale::number(share * 100.0, 4),
            (Entry::Number(number), Kind::Load) => locale::number(*number, 2),
            (Entry::Number(number), _) => locale::number(*number, 9),
        }
        .into()
    }

    pub(super) fn read(self, text: &str) -> Result<Entry, String> {
        let mark = locale::decimal_mark();
        let number = |notation| read_number(text, notation).ok_or("Enter a number, such as 250 or 20k.");
        Ok(match self {
            _ if text.trim().is_empty() => Entry::Empty,
            Kind::Text | Kind::Document => Entry::Text(text.into()),
            Kind::Date => {
                Entry::Number(Time::parse(text.trim()).ok_or("Enter a date such as 2027-12-31.")?.0 as f64)
            }
            Kind::Load => Entry::Number(number(Notation::Thousands)?),
            Kind::Decimal => Entry::Number(number(Notation::Decimal(mark))?),
            Kind::Percent => Entry::Number(number(Notation::Decimal(mark))? / 100.0),
            Kind::Whole => match number(Notation::Thousands)? {
                whole if whole.fract() == 0.0 && (0.0..=LARGEST_WHOLE).contains(&whole) => {
                    Entry::Number(whole)
                }
                _ => {
                    return Err(format!(
                        "Enter a whole number from 0 to {}.",
                        locale::number(LARGEST_WHOLE, 0)
                    ));
                }
            },
            Kind::List => {
                let refuse = |piece: &str| {
                    let (piece, most) =
                        (String::from_iter(piece.chars().take(30)), locale::number(Column::MAX, 0));
                    format!(
                        "Found “{piece}”; each value must be a number from 0 to {most}, or a dash for a gap."
                    )
                };
                Entry::List(Column::from_values(read_list(text, mark).map_err(refuse)?).unwrap_or_default())
            }
        })
    }
}

impl Entry {
    pub fn number(&self) -> Option<f64> {
        if let Entry::Number(number) = self { Some(*number) } else { None }
    }

    /// Allows for a value that comes back through another unit, and for an empty field that stands for zero.
    pub(super) fn is_same(&self, typed: &Entry) -> bool {
        match (self, typed) {
            (Entry::Number(held), Entry::Number(typed)) => (held - typed).abs() <= typed.abs() * 1e-12,
            (Entry::Empty, Entry::Number(0.0)) | (Entry::Number(0.0), Entry::Empty) => true,
            (Entry::Text(held), Entry::Text(typed)) => {
                held.eq_ignore_ascii_case(typed.trim()) || held == typed
            }
            _ => self == typed,
        }
    }
}
