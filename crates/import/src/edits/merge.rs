//! A three-way merge of any two values that were made from one.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

/// Fields that mean something only together.
const SETTING: [&str; 4] = ["mode", "rus", "schedule", "viaRus"];

/// `edited` and `new` were both made from `old`.
pub struct Versions<'a, T> {
    pub old: &'a T,
    pub edited: &'a T,
    pub new: &'a T,
}

/// `new` with the edits laid over it, and the names of the edited fields for which `new` had its own change.
pub fn merge<T: Clone + Serialize + DeserializeOwned>(versions: Versions<T>) -> (T, Vec<String>) {
    // Through text, so that each type needs only the serializers that the stored facts already use.
    let value =
        |it: &T| serde_json::to_string(it).and_then(|text| serde_json::from_str(&text)).unwrap_or_default();
    let [old, edited, new]: [Value; 3] = [versions.old, versions.edited, versions.new].map(value);
    let mut replaced = Vec::new();
    if same(&old, &edited) {
        return (versions.new.clone(), replaced);
    }
    let merged = values("", [&old, &edited, &new], &mut replaced);
    (serde_json::from_str(&merged.to_string()).unwrap_or_else(|_| versions.new.clone()), replaced)
}

fn values(name: &str, all: [&Value; 3], replaced: &mut Vec<String>) -> Value {
    let [old, edited, new] = all;
    if same(old, edited) || same(edited, new) {
        new.clone()
    } else if same(old, new) {
        edited.clone()
    } else if edited.is_object() && new.is_object() {
        objects(all, replaced)
    } else if let Some(lists) = all.into_iter().map(by_name).collect::<Option<Vec<_>>>() {
        let merged = objects([&lists[0], &lists[1], &lists[2]], replaced);
        merged.as_object().into_iter().flat_map(Map::values).cloned().collect()
    } else {
        replaced.push(name.into());
        new.clone()
    }
}

fn objects(all: [&Value; 3], replaced: &mut Vec<String>) -> Value {
    let settings = all.map(|it| Value::from_iter(SETTING.map(|key| it[key].clone())));
    let setting = values("setting", settings.each_ref(), replaced);
    let mut merged = Map::new();
    for key in all.iter().filter_map(|it| it.as_object()).flat_map(Map::keys) {
        if !merged.contains_key(key) {
            let value = match SETTING.iter().position(|part| part == key) {
                Some(at) => setting[at].clone(),
                None => values(key, all.map(|it| &it[key]), replaced),
            };
            merged.insert(key.clone(), value);
        }
    }
    merged.retain(|_, value| !value.is_null());
    merged.into()
}

/// A list of things with names, such as regional prices, as an object.
fn by_name(list: &Value) -> Option<Value> {
    let items = if list.is_null() { &[][..] } else { list.as_array()? };
    let named = items.iter().map(|item| Some((item["name"].as_str()?.to_owned(), item.clone())));
    named.collect::<Option<Map<_, _>>>().map(Value::Object)
}

/// Equal but for the last digit of a number, which a trip through JSON may change.
fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right))
        }
        (Value::Object(own), Value::Object(other)) => {
            own.len() == other.len() && own.iter().all(|(key, value)| same(value, &right[key]))
        }
        _ => match left.as_f64().zip(right.as_f64()) {
            Some((left, right)) => (left - right).abs() <= 1e-12 * left.abs(),
            None => left == right,
        },
    }
}
