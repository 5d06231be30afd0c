//! Rows of cells to series, for every tabular format, long or wide.

use std::collections::{BTreeMap, HashMap};

use super::{
    check_utf8,
    heading::{Heading, dimension_of},
    layout::{HeadRow, Key, Layout},
    resource::ResourceId,
    same, settle, storage_log, swap_day_and_month,
};
use crate::{
    DecimalMark, Problem,
    export::{Export, Labels, Series, clean},
    limits,
    metric::{Aggregation, Metric, letters_and_digits},
};

pub trait Row {
    fn width(&self) -> usize;
    /// Empty past the last cell.
    fn cell(&self, at: usize) -> &[u8];
    fn text(&self, at: usize) -> String {
        String::from_utf8_lossy(self.cell(at)).trim().into()
    }
}

impl Row for [String] {
    fn width(&self) -> usize {
        self.len()
    }

    fn cell(&self, at: usize) -> &[u8] {
        self.get(at).map_or(&[], String::as_bytes)
    }
}

#[derive(Default)]
pub struct Table {
    head: Vec<HeadRow>,
    body: Option<Box<Body>>,
    /// What earlier tables in the file left: a count of series, and whether any time had no zone.
    before: (usize, bool),
}

struct Body {
    layout: Layout,
    groups: Vec<Group>,
    by_key: HashMap<Vec<Vec<u8>>, usize>,
    /// A log's series by column and labels. Its rows add up, even if they spell a region or an id two ways.
    charges: BTreeMap<(usize, Labels), usize>,
    last_group: usize,
    rows: usize,
    scratch: Vec<Vec<u8>>,
}

/// The rows that share every key cell.
struct Group {
    key: Vec<Vec<u8>>,
    targets: Vec<Target>,
    /// The group that came after this one last time. Exports repeat their order, so this saves a look-up.
    next: usize,
}

struct Target {
    column: usize,
    series: usize,
    metric: Option<Metric>,
    highest: f64,
}

impl Table {
    #[inline(always)]
    pub fn row<R: Row + ?Sized>(
        &mut self,
        row: &R,
        line: impl FnOnce() -> u64,
        export: &mut Export,
    ) -> Result<(), Problem> {
        match &mut self.body {
            Some(body) => body.row(row, export).map_err(|problem| problem.at(line(), 1)),
            None => self.hold(row, line(), export),
        }
    }

    pub fn finish(&mut self, export: &mut Export) -> Result<(), Problem> {
        if self.body.is_none() {
            self.start(export)?;
        }
        let (series_before, zoneless_before) = self.before;
        let chart = self.body.as_ref().and_then(|body| body.layout.chart.as_ref());
        if let Some(chart) = chart.filter(|_| export.clock.zoneless && !export.utc_time) {
            chart.move_to_utc(series_before, export);
            export.clock.zoneless = zoneless_before;
        }
        let rows = self.body.as_ref().map_or(0, |body| body.rows);
        let is_log = export.series.iter().any(|series| series.metric == Some(Metric::LogCharge));
        if is_log
            && export.format != storage_log::FORMAT
            && [1_000, 10_000, 30_000, 100_000, 500_000].contains(&rows)
        {
            let text = ruscope::say!(
                "There are exactly {} rows, a limit at which Log Analytics cuts results off. Missing rows would \
                 read as idle, so check the count, or export shorter periods.",
                rows
            );
            export.note(text.to_string());
        }
        Ok(())
    }

    #[inline(never)]
    fn hold<R: Row + ?Sized>(&mut self, row: &R, line: u64, export: &mut Export) -> Result<(), Problem> {
        limits::check(row.width(), limits::COLUMNS, "columns").map_err(|problem| problem.at(line, 1))?;
        let cells: Vec<_> = (0..row.width()).map(|at| row.text(at)).collect();
        if cells.iter().any(|text| !text.is_empty()) {
            self.head.push((line, cells));
        }
        if self.head.len() == limits::HEAD_ROWS { self.start(export) } else { Ok(()) }
    }

    fn start(&mut self, export: &mut Export) -> Result<(), Problem> {
        let head = std::mem::take(&mut self.head);
        let layout = Layout::of(&head, export)?;
        export.is_table = true;
        self.before = (export.series.len(), export.clock.zoneless);
        let (data, scratch) = (&head[layout.first_row..], vec![Vec::new(); layout.keys.len()]);
        let body = Body {
            layout,
            groups: vec![],
            by_key: HashMap::new(),
            charges: BTreeMap::new(),
            last_group: 0,
            rows: 0,
            scratch,
        };
        let body = self.body.insert(Box::new(body));
        data.iter().try_for_each(|(line, cells)| {
            body.row(&cells[..], export).map_err(|problem| problem.at(*line, 1))
        })
    }
}

impl Body {
    #[inline(always)]
    fn row<R: Row + ?Sized>(&mut self, row: &R, export: &mut Export) -> Result<(), Problem> {
        let date = row.cell(self.layout.time);
        let time = match self.layout.time_of_day {
            None => export.clock.read(date),
            Some(at) => export.clock.read(&[date, b" ", row.cell(at)].concat()),
        };
        let time = match time {
            Ok(time) => time,
            Err(problem) => return self.pass_over(row, problem, export),
        };
        if export.clock.swap_due {
            swap_earlier_dates(export);
        }
        if row.width() != self.layout.header.len() {
            self.check_width(row)?;
        }
        let expected = self.groups.get(self.last_group).map(|group| group.next).filter(|&next| {
            self.layout.keys.iter().zip(&self.groups[next].key).all(|(&(at, _), key)| same(row.cell(at), key))
        });
        self.last_group = match expected {
            Some(group) => group,
            None => self.find_group(row, export)?,
        };
        self.rows += 1;
        let targets = &self.groups[self.last_group].targets;
        for target in targets {
            let cell = row.cell(target.column);
            let percent_allowed = matches!(target.metric, None | Some(Metric::Normalized));
            let value = export.notation.read(cell, percent_allowed);
            let value = value.map_err(|problem| self.under(target.column, problem))?;
            if value > target.highest || (value < 0.0 && lowest_reading(value) > target.highest) {
                return Err(self.under(target.column, Problem::found(cell, "a percentage from 0 to 100.")));
            }
            export.series[target.series].samples.push(time, value);
        }
        export.count_samples(targets.len())
    }

    /// Lets a row without a time through if it is blank, a repeat of the header or a spreadsheet's total.
    #[cold]
    fn pass_over<R: Row + ?Sized>(
        &self,
        row: &R,
        problem: Problem,
        export: &mut Export,
    ) -> Result<(), Problem> {
        let cells: Vec<_> = (0..row.width()).map(|at| row.text(at)).collect();
        let Some(first) = cells.iter().find(|text| !text.is_empty()) else { return Ok(()) };
        let bare = |text: &String| text.trim_start_matches('\u{feff}').trim_matches('"').to_owned();
        if cells.iter().map(bare).eq(self.layout.header.iter().cloned()) || first.starts_with('#') {
            return Ok(());
        }
        let dated = row.cell(self.layout.time).iter().any(u8::is_ascii_digit);
        if !dated && (Aggregation::named(first).is_some() || letters_and_digits(first) == "grandtotal") {
            export.note(format!("The row \"{}\" has no time, and was left out.", clean(first)));
            return Ok(());
        }
        Err(self.under(self.layout.time, problem))
    }

    #[cold]
    fn check_width<R: Row + ?Sized>(&self, row: &R) -> Result<(), Problem> {
        let expected = self.layout.header.len();
        let lacks_key = self.layout.keys.iter().any(|&(at, _)| at >= row.width());
        if !lacks_key && (expected..row.width()).all(|at| row.cell(at).trim_ascii().is_empty()) {
            return Ok(());
        }
        let message = format!(
            "found {} cells under {expected} headings. Put quotes around cells that hold the separator.",
            row.width()
        );
        Err(Problem { column: Some(expected.min(row.width()) as u32 + 1), ..Problem::new(message) })
    }

    #[inline(never)]
    fn find_group<R: Row + ?Sized>(&mut self, row: &R, export: &mut Export) -> Result<usize, Problem> {
        for (cell, &(at, _)) in self.scratch.iter_mut().zip(&self.layout.keys) {
            cell.clear();
            cell.extend_from_slice(row.cell(at));
        }
        let group = match self.by_key.get(&self.scratch) {
            Some(&group) => group,
            None => {
                limits::check(self.groups.len() + 1, limits::SERIES, "series in one file")?;
                self.check_filled_down()?;
                let (targets, group) = (self.add_series(row, export)?, self.groups.len());
                self.groups.push(Group { key: self.scratch.clone(), targets, next: group });
                self.by_key.insert(self.scratch.clone(), group);
                group
            }
        };
        self.groups[self.last_group].next = group;
        Ok(group)
    }

    /// Spreadsheets often name only the first row of a run. Azure leaves a name out only in a log, or for one
    /// metric among several.
    fn check_filled_down(&self) -> Result<(), Problem> {
        let Layout { keys, values, .. } = &self.layout;
        let is_plain = keys.iter().all(|(_, key)| *key == Key::Dimension)
            && values.iter().all(|(_, heading)| heading.metric.is_none_or(|metric| !metric.is_total()));
        let Some(first) = self.groups.first().filter(|_| is_plain) else { return Ok(()) };
        let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
        match (0..keys.len()).find(|&at| is_blank(&self.scratch[at]) && !is_blank(&first.key[at])) {
            Some(at) => {
                let message =
                    "found an empty cell, expected a name as in the rows above. Fill it in on every row.";
                Err(self.under(keys[at].0, Problem::new(message)))
            }
            None => Ok(()),
        }
    }

    fn add_series<R: Row + ?Sized>(&mut self, row: &R, export: &mut Export) -> Result<Vec<Target>, Problem> {
        let (mut labels, mut stated, mut names) = (Labels::default(), Heading::default(), Vec::new());
        for &(at, key) in &self.layout.keys {
            let text = row.text(at);
            if key != Key::Metric {
                check_utf8(&text).map_err(|problem| self.under(at, problem))?;
            }
            match key {
                Key::Dimension => export.label(&mut labels, &self.layout.header[at], &text),
                Key::ResourceId => ResourceId(&text).name_account(export),
                Key::Aggregation => stated.aggregation = Aggregation::named(&text).unwrap_or_default(),
                Key::Metric | Key::Name => match Heading::parse(&text) {
                    named if named.metric.is_some() && named.rest.is_empty() => {
                        stated.metric = named.metric;
                        if named.aggregation != Aggregation::Unstated {
                            stated.aggregation = named.aggregation;
                        }
                    }
                    _ if key == Key::Name => names.push(text),
                    _ => {
                        export.note(format!("The metric \"{}\" has no bearing on the bill.", clean(&text)));
                        return Ok(Vec::new());
                    }
                },
            }
        }
        let mut targets = Vec::new();
        for (column, heading) in &self.layout.values {
            let (metric, mut labels) = (heading.metric.or(stated.metric), labels.clone());
            for (name, value) in &heading.pairs {
                export.label(&mut labels, name, value);
            }
            // In a long table, the rest of a heading is a remark and not a name.
            let remark = self.layout.values.len() == 1 && labels.container.is_some()
                || metric == Some(Metric::LogCharge);
            let rest = (!remark).then_some(&heading.rest);
            let is_name = rest.is_some_and(|rest| !rest.is_empty() || self.layout.values.len() > 1);
            if is_name || !heading.pairs.is_empty() {
                check_utf8(&self.layout.header[*column]).map_err(|problem| self.under(*column, problem))?;
            }
            let parts = names.iter().chain(rest).flat_map(|name| name.split(',')).map(str::trim);
            for name in parts.filter(|name| !name.is_empty()) {
                let (dimension, value) = dimension_of(name, metric, &labels);
                export.label(&mut labels, dimension, value);
            }
            let aggregation = if heading.aggregation == Aggregation::Unstated {
                stated.aggregation
            } else {
                heading.aggregation
            };
            let is_percentage = metric == Some(Metric::Normalized)
                && Metric::Normalized.aggregations().contains(&aggregation);
            let mut series = export.series.len();
            if metric == Some(Metric::LogCharge) {
                series = *self.charges.entry((*column, labels.clone())).or_insert(series);
            }
            if series == export.series.len() {
                export.add_series(Series { metric, aggregation, labels, ..Series::default() })?;
            }
            let highest = if is_percentage { 100.0 } else { f64::INFINITY };
            targets.push(Target { column: *column, series, metric, highest });
        }
        Ok(targets)
    }

    #[cold]
    fn under(&self, column: usize, problem: Problem) -> Problem {
        let heading = Some(clean(&self.layout.header[column])).filter(|name| !name.is_empty());
        Problem { column: Some(column as u32 + 1), heading: heading.map(Into::into), ..problem }
    }
}

fn lowest_reading(value: f64) -> f64 {
    settle(value, DecimalMark::Point).min(settle(value, DecimalMark::Comma))
}

#[cold]
fn swap_earlier_dates(export: &mut Export) {
    export.clock.swap_due = false;
    let offset = export.clock.ambiguous_offset;
    for series in &mut export.series {
        series.samples.map_times(|time| swap_day_and_month(time, offset));
    }
}
