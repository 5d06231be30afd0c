//! Dates the files that hold no time, `az cosmosdb show` and `throughput show`, by the data that they agree with.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    facts::File,
    metric::Metric,
    time::{DAY, hull},
};

/// When the exports behind a scenario were made.
pub struct Exports {
    /// When each export's data ends, the latest first.
    ends: Vec<i64>,
    /// For each file without times, the end of the export that it seems to belong to.
    paired: Vec<Option<i64>>,
    /// For each file that was added again, when the data before it ends.
    restated: BTreeMap<usize, i64>,
}

/// When an undated file was true.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Date {
    /// At the end of an earlier export.
    Earlier(i64),
    Today,
}

impl Exports {
    pub fn of(files: &[File]) -> Exports {
        let end =
            |file: &File| hull(file.facts.series.iter().map(|it| it.file_data.clone())).map(|it| it.end);
        let (mut all, mut restated) = (BTreeSet::new(), BTreeMap::new());
        let mut dated = BTreeMap::<(&str, &[Metric]), Vec<i64>>::new();
        let mut undated = BTreeMap::<_, Vec<usize>>::new();
        for (index, file) in files.iter().enumerate() {
            let facts = &file.facts;
            match end(file) {
                Some(end) => {
                    // Other metrics stop whenever a container is idle or changes its mode.
                    let is_steady = |it: &Metric| matches!(it, Metric::Normalized | Metric::Provisioned);
                    if facts.requested.iter().any(is_steady) || facts.is_table {
                        all.insert(end);
                        dated.entry((&file.name, &facts.requested)).or_default().push(end);
                    }
                }
                None if facts.is_restated => restated.extend(all.last().map(|end| (index, *end))),
                None if facts.account.is_some() || !facts.offers.is_empty() => {
                    let about = facts.offers.first().map(|offer| &offer.labels);
                    undated.entry((&file.name, about)).or_default().push(index);
                }
                None => {}
            }
        }
        let mut ends: Vec<_> = all.into_iter().rev().collect();
        ends.dedup_by(|earlier, kept| *earlier + DAY > *kept);
        // Every export has the same names, so the second file of one name came with the second of another.
        let mut paired = vec![None; files.len()];
        for indexes in undated.values().filter(|indexes| indexes.len() > 1) {
            let ends = dated.values().find(|ends| ends.len() == indexes.len());
            indexes
                .iter()
                .zip(ends.into_iter().flatten())
                .for_each(|(&index, &end)| paired[index] = Some(end));
        }
        Exports { ends, paired, restated }
    }

    /// `agrees` says whether the file fits the data of the export that ends at a time.
    ///
    /// A file that fits no export is newer than all of them.
    pub fn date(&self, file: usize, agrees: &dyn Fn(i64) -> bool) -> Date {
        if let Some(after) = self.restated.get(&file) {
            let is_overtaken = self.ends.first().is_some_and(|end| *end >= after + DAY && !agrees(*end));
            return if is_overtaken { Date::Earlier(*after) } else { Date::Today };
        }
        let paired = self.paired[file].and_then(|paired| self.ends.iter().find(|end| **end < paired + DAY));
        match paired.into_iter().chain(&self.ends).find(|end| agrees(**end)) {
            Some(end) if Some(end) != self.ends.first() => Date::Earlier(*end),
            _ => Date::Today,
        }
    }
}
