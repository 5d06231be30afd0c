//! The size and properties of a sample document, for an operation mix.

use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess};

use crate::prelude::*;

/// Azure's limit. Source: [`Rule::Caps`].
const MAX_DEPTH: u32 = 128;

/// What every number counts as, however it is written.
const NUMBER_BYTES: usize = 8;

/// Two fields of [`Operations`](crate::scenario::Operations). It deserializes from the document itself.
///
/// ```
/// let item: ruscope::workload::Item = serde_json::from_str(r#"{ "id": "a", "tags": ["b", "c"] }"#)?;
/// assert_eq!((item.item_kb * 1_024.0, item.indexed_properties), (27.0, 3));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    /// As JSON without spaces, counting eight bytes for a number.
    pub item_kb: f64,
    /// Every value that holds no others, all of which the default policy indexes.
    pub indexed_properties: u32,
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Item, D::Error> {
        let size = deserializer.deserialize_map(Measure { depth: 0 })?;
        Ok(Item { item_kb: size.bytes as f64 / 1_024.0, indexed_properties: size.values })
    }
}

struct Size {
    bytes: usize,
    values: u32,
}

impl Size {
    fn value<E>(bytes: usize) -> Result<Size, E> {
        Ok(Size { bytes, values: 1 })
    }

    /// An object or a list, from its members, each followed by a comma or the closing bracket.
    fn of_members<E>(mut next: impl FnMut() -> Result<Option<Size>, E>) -> Result<Size, E> {
        let mut all = Size { bytes: 1, values: 0 };
        while let Some(member) = next()? {
            all = Size { bytes: all.bytes + member.bytes + 1, values: all.values + member.values };
        }
        Ok(Size { bytes: all.bytes.max("{}".len()), ..all })
    }
}

#[derive(Clone, Copy)]
struct Measure {
    depth: u32,
}

impl<'de> DeserializeSeed<'de> for Measure {
    type Value = Size;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Size, D::Error> {
        if self.depth == MAX_DEPTH {
            return Err(de::Error::custom(format_args!("found nesting deeper than {MAX_DEPTH} levels")));
        }
        deserializer.deserialize_any(Measure { depth: self.depth + 1 })
    }
}

impl<'de> de::Visitor<'de> for Measure {
    type Value = Size;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON document")
    }

    fn visit_unit<E>(self) -> Result<Size, E> {
        Size::value("null".len())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Size, E> {
        Size::value(if flag { "true" } else { "false" }.len())
    }

    fn visit_i64<E>(self, _: i64) -> Result<Size, E> {
        Size::value(NUMBER_BYTES)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Size, E> {
        Size::value(NUMBER_BYTES)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Size, E> {
        Size::value(NUMBER_BYTES)
    }

    fn visit_str<E>(self, text: &str) -> Result<Size, E> {
        Size::value(text.len() + 2)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Size, A::Error> {
        Size::of_members(|| list.next_element_seed(self))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Size, A::Error> {
        Size::of_members(|| {
            let entry = map.next_entry_seed(self, self)?;
            Ok(entry.map(|(key, value)| Size { bytes: key.bytes + ":".len() + value.bytes, ..value }))
        })
    }
}
