//! Diagnostic logs sent to a storage account: a record on each line of `PT1H.json`, or a list under `records`.
//!
//! <https://learn.microsoft.com/azure/azure-monitor/platform/resource-logs-schema>

use serde_json::Value;

use super::{
    json::{get, text},
    json_rows::cell,
    table::Table,
};
use crate::{
    Problem,
    export::{Export, clean},
};

pub const FORMAT: &str = "Diagnostic log";
/// Other categories charge the same requests again, without their partitions.
const CATEGORY: &str = "PartitionKeyRUConsumption";
const RECORD: [&str; 2] = ["time", "resourceId"];
/// The partition key is not among them, since it holds customers' data.
const PROPERTIES: [&str; 6] =
    ["accountName", "databaseName", "collectionName", "regionName", "partitionKeyRangeId", "requestCharge"];

#[derive(Default)]
pub struct Reader {
    table: Option<Table>,
    other_category: Option<String>,
}

impl Reader {
    /// Returns whether the object is a log record.
    pub fn read(
        &mut self,
        record: &Value,
        line: impl Fn() -> u64,
        export: &mut Export,
    ) -> Result<bool, Problem> {
        let (category, properties) = (text(record, "category"), get(record, "properties"));
        if category.is_empty() || !properties.is_object() || get(record, "time").is_null() {
            return Ok(false);
        }
        if !category.eq_ignore_ascii_case(CATEGORY) {
            self.other_category.get_or_insert_with(|| clean(category));
            return Ok(true);
        }
        if cell(get(properties, "requestCharge")).trim().is_empty() {
            return Err(Problem::new("found a log record with no requestCharge. Download the file again."));
        }
        let is_first = self.table.is_none();
        let table = self.table.get_or_insert_default();
        if is_first {
            export.format = FORMAT;
            // Records are single requests, even where their times fall on whole minutes.
            export.clock.fractional = true;
            let header: Vec<_> = RECORD.into_iter().chain(PROPERTIES).map(String::from).collect();
            table.row(&header[..], &line, export)?;
        }
        let values = RECORD
            .map(|name| get(record, name))
            .into_iter()
            .chain(PROPERTIES.map(|name| get(properties, name)));
        let cells: Vec<_> = values.map(cell).collect();
        table.row(&cells[..], line, export).map(|()| true)
    }

    pub fn finish(&mut self, export: &mut Export) -> Result<(), Problem> {
        match (&mut self.table, &self.other_category) {
            (None, None) => Ok(()),
            (None, Some(other)) => Err(Problem::new(format!(
                "found a diagnostic log of the category {other}. Give the files of {CATEGORY}, which are under \
                 insights-logs-partitionkeyruconsumption."
            ))),
            (Some(table), other) => {
                if let Some(other) = other {
                    export.note(format!("Only {CATEGORY} records were read, not others such as {other}."));
                }
                table.finish(export)?;
                // Azure writes logs in UTC.
                export.clock.zoneless = false;
                Ok(())
            }
        }
    }
}
