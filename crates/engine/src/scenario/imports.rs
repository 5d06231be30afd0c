//! The files behind a scenario. The engine carries them along; only the importer reads their facts.

use alloc::{rc::Rc, string::String, vec::Vec};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Packed;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Imports {
    /// In the order added.
    pub files: Vec<ImportedFile>,
    /// The answers given, and what the files alone led to, which shows the importer what has been edited since.
    pub record: Rc<str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ImportedFile {
    pub name: String,
    pub format: String,
    /// What it was taken to hold.
    pub summary: String,
    /// What it says, in its own units, as the importer's JSON.
    pub facts: Rc<str>,
    /// The samples that `facts` refers to by index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Packed>,
}
