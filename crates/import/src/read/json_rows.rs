//! Tables in JSON: the Log Analytics REST result, and the list of row objects that `az` prints.

use serde_json::Value;

use super::{
    json::{get, text},
    table::Table,
};
use crate::{Problem, export::Export};

#[derive(Default)]
pub struct Rows {
    /// The open table and its column names.
    open: Option<(Table, Vec<String>)>,
    finished: bool,
}

impl Rows {
    /// A row of `{"columns": […], "rows": [[…]]}`.
    pub fn array(
        &mut self,
        row: &Value,
        table: &Value,
        line: impl Fn() -> u64,
        export: &mut Export,
    ) -> Result<(), Problem> {
        if self.finished {
            export.note("Only the first table of the result was read.".into());
            return Ok(());
        }
        if !get(table, "columns").is_array() {
            return Err(Problem::new("found rows with no columns before them. Export it again."));
        }
        let names = || {
            let columns = get(table, "columns").as_array().into_iter().flatten();
            columns.map(|column| [text(column, "name"), text(column, "columnName")].concat()).collect()
        };
        let (table, _) = self.table(names, &line, export)?;
        let cells: Vec<_> = row.as_array().into_iter().flatten().map(cell).collect();
        table.row(&cells[..], line, export)
    }

    /// A row that names its own cells. Returns whether the value is one.
    pub fn object(
        &mut self,
        row: &Value,
        line: impl Fn() -> u64,
        export: &mut Export,
    ) -> Result<bool, Problem> {
        let flat = |members: &&serde_json::Map<_, _>| {
            !members.values().any(|value| value.is_array() || value.is_object())
        };
        let Some(members) = row.as_object().filter(flat) else { return Ok(false) };
        if members.is_empty() || (self.open.is_none() && !export.format.is_empty()) {
            return Ok(false);
        }
        let (table, names) = self.table(|| members.keys().cloned().collect(), &line, export)?;
        if let Some(name) = members.keys().find(|name| names.binary_search(name).is_err()) {
            return Err(Problem::found(
                name.as_bytes(),
                "only the keys of the first row. Give every row the same.",
            ));
        }
        let cells: Vec<_> =
            names.iter().map(|name| members.get(name).map(cell).unwrap_or_default()).collect();
        table.row(&cells[..], line, export).map(|()| true)
    }

    pub fn finish(&mut self, export: &mut Export) -> Result<(), Problem> {
        let Some((mut table, _)) = self.open.take() else { return Ok(()) };
        self.finished = true;
        table.finish(export)
    }

    fn table(
        &mut self,
        names: impl FnOnce() -> Vec<String>,
        line: impl Fn() -> u64,
        export: &mut Export,
    ) -> Result<&mut (Table, Vec<String>), Problem> {
        let first = self.open.is_none();
        let open = self.open.get_or_insert_with(|| (Table::default(), names()));
        if first {
            export.format = "Log Analytics JSON";
            open.0.row(&open.1[..], line, export)?;
        }
        Ok(open)
    }
}

pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
