//! A run of samples, held once and shared, and the three ways to write it down.

use alloc::{borrow::Cow, rc::Rc, string::String, vec, vec::Vec};
use core::fmt;

use ruscope_rules::Load;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Samples to a hundredth, with gaps. Cloning shares them.
///
/// Each is kept as a *cell*: its hundredths plus one, or zero for a gap. A plain maximum or
/// comparison over cells then passes over gaps without a branch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Column(Rc<Vec<u32>>);

impl Column {
    /// The highest value that a sample can have.
    pub const MAX: f64 = 40_000_000.0;
    pub const GAP: u32 = 0;
    /// The newtype name under which a deserializer is asked for a column.
    pub const SERDE_NAME: &str = "Column";

    const MAX_CELL: u32 = Self::MAX as u32 * 100 + 1;
    /// Up to a month of hours is written as a readable array, and anything longer is packed.
    const LONGEST_ARRAY: usize = 744;

    /// The cell for a value from 0 to [`Column::MAX`], or for NaN, which is a gap.
    #[inline]
    pub fn cell(value: f64) -> Option<u32> {
        if (0.0..=Self::MAX).contains(&value) {
            Some(Load::from_f64(value).0 as u32 + 1)
        } else {
            value.is_nan().then_some(Self::GAP)
        }
    }

    /// The load in a cell. A gap has none.
    #[inline(always)]
    pub fn load(cell: u32) -> Load {
        Load(u64::from(cell.saturating_sub(1)))
    }

    /// From cells made by [`Column::cell`].
    pub fn from_cells(cells: Vec<u32>) -> Column {
        Column(Rc::new(cells))
    }

    /// From values, with NaN for a gap. `None` if one is negative or above [`Column::MAX`].
    pub fn from_values(values: impl IntoIterator<Item = f64>) -> Option<Column> {
        values.into_iter().map(Column::cell).collect::<Option<_>>().map(Column::from_cells)
    }

    #[inline]
    pub fn cells(&self) -> &[u32] {
        &self.0
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = Option<f64>> {
        self.0.iter().map(|&cell| (cell != Self::GAP).then(|| Column::load(cell).to_f64()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each cell's difference from the one before, zigzagged, in five-bit groups from the lowest.
    /// A group is one character of [`DIGITS`], from its upper half if more follow.
    ///
    /// The number of groups varies from cell to cell, so neither direction branches on it.
    #[inline(never)]
    fn pack(&self) -> String {
        let (mut text, mut length, mut previous) = (vec![0; self.len() * 4], 0, 0u32);
        for &cell in self.cells() {
            let difference = cell.wrapping_sub(previous) as i32;
            let mut rest = ((difference << 1) ^ (difference >> 31)) as u32;
            if text.len() < length + MOST_GROUPS {
                text.resize(length + length / 4 + MOST_GROUPS, 0);
            }
            while rest >= 1 << 20 {
                text[length] = digit(rest);
                (length, rest) = (length + 1, rest >> 5);
            }
            // Four are written, and the next cell overwrites those that were not needed.
            if let Some([a, b, c, d]) = text.get_mut(length..length + 4) {
                [*a, *b, *c, *d] = [digit(rest), digit(rest >> 5), digit(rest >> 10), digit(rest >> 15)];
            }
            length +=
                1 + usize::from(rest >= 1 << 5) + usize::from(rest >= 1 << 10) + usize::from(rest >= 1 << 15);
            previous = cell;
        }
        text.truncate(length);
        String::from_utf8(text).unwrap_or_default()
    }

    #[inline(never)]
    fn unpack(text: &[u8]) -> Option<Column> {
        let mut digit_of = [u8::MAX; 256];
        for (digit, &character) in (0..).zip(DIGITS) {
            digit_of[usize::from(character)] = digit;
        }
        let ends = text.iter().map(|&character| usize::from(digit_of[usize::from(character)] < 32));
        let mut zigzags = vec![0; ends.sum::<usize>() + 1];
        let (mut count, mut zigzag, mut shift, mut faults) = (0, 0u32, 0u32, 0);
        for &character in text {
            let digit = u32::from(digit_of[usize::from(character)]);
            faults |= digit >> 6 | shift >> 5;
            zigzag |= (digit & 31).wrapping_shl(shift);
            zigzags[count] = zigzag;
            // All ones if more groups follow, and otherwise zero.
            let more = u32::from(digit >= 32).wrapping_neg();
            (count, zigzag, shift) =
                (count + (!more & 1) as usize, zigzag & more, shift.wrapping_add(5) & more);
        }
        zigzags.truncate(count);
        let (mut cells, mut cell, mut highest) = (zigzags, 0u32, 0);
        for slot in &mut cells {
            cell = cell.wrapping_add((*slot >> 1) ^ (*slot & 1).wrapping_neg());
            (*slot, highest) = (cell, if cell > highest { cell } else { highest });
        }
        (faults | shift == 0 && highest <= Self::MAX_CELL).then(|| Column::from_cells(cells))
    }
}

/// A column left as packed text, for samples that are carried along and seldom read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Packed(Rc<str>);

impl Packed {
    pub fn of(column: &Column) -> Packed {
        Packed(column.pack().into())
    }

    /// `None` if the text is damaged.
    pub fn unpack(&self) -> Option<Column> {
        Column::unpack(self.0.as_bytes())
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Packed, D::Error> {
        struct Text;

        impl<'de> de::Visitor<'de> for Text {
            type Value = Packed;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a packed column")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Packed, D::Error> {
                deserializer.deserialize_any(self)
            }

            fn visit_str<E>(self, text: &str) -> Result<Packed, E> {
                Ok(Packed(text.into()))
            }

            fn visit_bytes<E: de::Error>(self, text: &[u8]) -> Result<Packed, E> {
                self.visit_str(str::from_utf8(text).map_err(E::custom)?)
            }
        }

        deserializer.deserialize_newtype_struct(Column::SERDE_NAME, Text)
    }
}

impl JsonSchema for Packed {
    fn schema_name() -> Cow<'static, str> {
        "Packed".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "description": "A column as packed text." })
    }
}

/// The five-bit groups in 32 bits.
const MOST_GROUPS: usize = 7;
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// The character for the lowest five bits.
#[inline(always)]
fn digit(rest: u32) -> u8 {
    DIGITS[(rest & 31 | u32::from(rest > 31) << 5) as usize]
}

impl Serialize for Column {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.len() <= Self::LONGEST_ARRAY {
            serializer.collect_seq(self.values())
        } else {
            serializer.serialize_str(&self.pack())
        }
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Column;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of numbers from 0 to 40,000,000, with null for a gap, or a packed column")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Column, D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Column, E> {
        self.visit_bytes(text.as_bytes())
    }

    fn visit_bytes<E: de::Error>(self, text: &[u8]) -> Result<Column, E> {
        Column::unpack(text)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Other("damaged packed text"), &self))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut values: A) -> Result<Column, A::Error> {
        let mut cells = Vec::with_capacity(values.size_hint().unwrap_or(0));
        while let Some(value) = values.next_element::<Option<f64>>()? {
            let value = value.unwrap_or(f64::NAN);
            let out_of_range = || de::Error::invalid_value(de::Unexpected::Float(value), &self);
            cells.push(Column::cell(value).ok_or_else(out_of_range)?);
        }
        Ok(Column::from_cells(cells))
    }
}

impl<'de> Deserialize<'de> for Column {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Column, D::Error> {
        deserializer.deserialize_newtype_struct(Self::SERDE_NAME, Visitor)
    }
}

impl JsonSchema for Column {
    fn schema_name() -> Cow<'static, str> {
        Self::SERDE_NAME.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Samples, with null for a gap, or the packed text that RU Scope writes for long columns.",
            "anyOf": [
                { "type": "array", "items": { "type": ["number", "null"], "minimum": 0, "maximum": Self::MAX } },
                { "type": "string", "pattern": "^[A-Za-z0-9_-]*$" },
            ],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packed_form_is_fixed() {
        // Differences of 1, -1, 16 and 2^19 zigzag to 2, 1, 32 and 2^20.
        let (column, text) = (Column::from_cells(vec![1, 0, 16, 16 + (1 << 19)]), "CBgBggggB");
        assert_eq!((column.pack().as_str(), Column::unpack(text.as_bytes())), (text, Some(column)));
    }

    #[test]
    fn jumps_of_every_size_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..300 {
            let cell = |_| random.u32(..=Column::MAX_CELL) >> random.u32(..length % 32 + 1);
            let column = Column::from_cells((0..length).map(cell).collect());
            assert_eq!(Column::unpack(column.pack().as_bytes()), Some(column));
        }
    }

    #[test]
    fn damaged_text_is_refused() {
        // Cut short, a stray character, not ASCII, eight groups, and a value below zero.
        for text in ["Cg", "C!C", "CéC", "gggggggA", "B"] {
            assert_eq!(Column::unpack(text.as_bytes()), None, "{text}");
        }
    }
}
