//! Finds a table's header and gives each column its role, from the first rows.

use super::{
    Clock, Notation, WHAT_TO_EXPORT,
    heading::{Heading, names_time},
    no_data, other_files,
    portal::Chart,
    time_of_day,
};
use crate::{
    Problem,
    export::{Dimension, Export, clean},
    metric::{Aggregation, Metric, letters_and_digits},
};

/// A row near the top, with its line.
pub type HeadRow = (u64, Vec<String>);

pub struct Layout {
    pub header: Vec<String>,
    /// The index of the first row of data.
    pub first_row: usize,
    pub time: usize,
    /// Where the date and the time of day have a column each, the latter.
    pub time_of_day: Option<usize>,
    pub keys: Vec<(usize, Key)>,
    pub values: Vec<(usize, Heading)>,
    /// Present in a download from the portal.
    pub chart: Option<Chart>,
}

/// A column that tells one series from another.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Dimension,
    Metric,
    Aggregation,
    /// A metric's name, or a container's, region's or partition's.
    Name,
    ResourceId,
}

/// The first row of data and its column of times.
pub fn find_data(rows: &[HeadRow]) -> Option<(usize, usize)> {
    let cell = |row: usize, column: usize| rows.get(row).and_then(|(_, cells)| cells.get(column));
    let is_time = |row, column| cell(row, column).is_some_and(|text| is_time(text));
    let cells = || {
        let wide = rows.iter().enumerate().filter(|(_, (_, cells))| cells.len() > 1);
        wide.flat_map(|(row, (_, cells))| (0..cells.len().min(100)).map(move |column| (row, column)))
    };
    let under_name = cells().find(|&(row, column)| {
        let (above, name) = (&rows[row].1, &rows[row].1[column]);
        names_time(name)
            && is_time(row + 1, column)
            && !above.iter().any(|text| self::is_time(text) && !is_number(text))
    });
    under_name.map(|(row, column)| (row + 1, column)).or_else(|| {
        cells().find(|&(row, column)| {
            let cells = &rows[row].1;
            (column == 0 || !is_number(&cells[column]))
                && is_time(row, column)
                && (row + 1 == rows.len() || is_time(row + 1, column))
                && cells.iter().enumerate().any(|(at, text)| at != column && is_number(text))
        })
    })
}

impl Layout {
    pub fn of(rows: &[HeadRow], export: &mut Export) -> Result<Layout, Problem> {
        let start = find_data(rows);
        let above = &rows[..start.map_or(rows.len(), |(row, _)| row)];
        // Costs above a table of usage are only a title.
        let names_metric = |cells: &[String]| cells.iter().any(|name| Heading::parse(name).metric.is_some());
        if let Some((line, _)) = above.iter().find(|(_, cells)| other_files::is_cost_header(cells.iter()))
            && (start.is_none() || !above.last().is_some_and(|(_, cells)| names_metric(cells)))
        {
            return Err(other_files::cost_export().at(*line, 1));
        }
        let (mut first_row, time) = start.ok_or_else(|| no_data::explain(rows))?;
        // Rows with a time and no value belong to the data.
        while first_row > 0 && rows[first_row - 1].1.get(time).is_some_and(|text| is_time(text)) && time == 0
        {
            first_row -= 1;
        }
        let (above, data) = rows.split_at(first_row);
        check_no_data_above(above, time)?;
        let (titles, mut header) = match above {
            [titles @ .., (_, names), (_, units)] if are_units(units, names, time) => {
                (titles, with_units(names, units))
            }
            [titles @ .., (_, header)] if header.len() > 1 => (titles, header.clone()),
            _ => (above, vec![String::new(); data.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0)]),
        };
        header.resize(header.len().max(time + 1), String::new());
        export.local_time = letters_and_digits(&header[time]).contains("local");
        export.utc_time = !export.local_time && letters_and_digits(&header[time]).ends_with("utc");
        let column = |at: usize| {
            data.iter().filter_map(move |(_, cells)| cells.get(at)).filter(|text| !text.is_empty())
        };
        let is_log = header.iter().any(|name| Heading::parse(name).metric == Some(Metric::LogCharge));
        // Summarising drops these columns, so their rows are single requests whatever their times look like.
        export.clock.fractional |=
            header.iter().any(|name| ["activityid", "tenantid"].contains(&letters_and_digits(name).as_str()));
        let chart = Chart::of(titles);
        let mut layout =
            Layout { header, first_row, time, time_of_day: None, keys: vec![], values: vec![], chart };
        let mut unused = Vec::new();
        for (at, name) in layout.header.iter().enumerate().filter(|&(at, _)| at != time) {
            let first = column(at).next();
            if names_time(name) && *name == layout.header[time] {
                let message =
                    "found a second column of times. Join the series by time, or give one file each.";
                return Err(Problem::new(message).at(data[0].0, at + 1));
            } else if first.is_some_and(|text| is_time_of_day(text, name, &data[0].1[time])) {
                layout.time_of_day.get_or_insert(at);
            } else if let Some(key) = key(name, is_log) {
                layout.keys.push((at, key));
            } else if !is_log || Heading::parse(name).metric == Some(Metric::LogCharge) {
                let heading = Heading::parse(name);
                let numeric = column(at).any(|text| is_number(text)) || (first.is_none() && !name.is_empty());
                if letters_and_digits(name) != "partitionkey" && (numeric || heading.metric.is_some()) {
                    layout.values.push((at, heading));
                } else {
                    unused.push(at);
                }
            }
        }
        if let Some(chart) = &layout.chart {
            chart.name_account(&mut layout.values, export);
            if export.clock.order.is_none() && export.clock.ambiguous.is_none() {
                export.clock.order = chart.date_order(column(time));
            }
        }
        layout.choose_values(titles, &mut unused);
        if layout.values.is_empty() {
            let message = format!("found times, but no column of numbers. {WHAT_TO_EXPORT}");
            return Err(Problem::new(message).at(data[0].0, time + 1));
        }
        let names = unused.iter().map(|&at| clean(&layout.header[at]));
        let names: Vec<_> = names.filter(|name| !name.is_empty() && name != "TableName").take(10).collect();
        if !names.is_empty() {
            export.note(format!("These columns were not used: {}.", names.join(", ")));
        }
        Ok(layout)
    }

    /// Keeps the columns whose meaning is plainest, and names their metric from the title rows if need be.
    fn choose_values(&mut self, titles: &[HeadRow], unused: &mut Vec<usize>) {
        let named = self.values.iter().any(|(_, heading)| heading.metric.is_some());
        let bare = |at: usize, heading: &Heading| heading.is_bare() && !self.header[at].is_empty();
        let any_bare = self.values.iter().any(|(at, heading)| bare(*at, heading));
        let several = self.values.len() > 1;
        self.values.retain(|(at, heading)| {
            let nameless =
                several && self.header[*at].is_empty() && !self.header.iter().all(String::is_empty);
            let keep =
                if named { heading.metric.is_some() } else { !nameless && (!any_bare || bare(*at, heading)) };
            unused.extend((!keep).then_some(*at));
            keep
        });
        if named {
            return;
        }
        let titles = titles.iter().flat_map(|(_, cells)| cells).map(|text| Heading::parse(text));
        let titles: Vec<_> = titles.filter(|title| title.is_bare() || title.metric.is_some()).collect();
        let metric =
            only(titles.iter().filter_map(|title| title.metric).filter(|metric| *metric != Metric::Rate));
        let stated =
            titles.iter().map(|title| title.aggregation).filter(|stated| *stated != Aggregation::Unstated);
        let aggregation = only(stated).filter(|_| metric.is_some());
        let several = self.values.len() > 1;
        for (at, heading) in &mut self.values {
            heading.metric = metric;
            if heading.aggregation == Aggregation::Unstated {
                heading.aggregation = aggregation.unwrap_or_default();
            }
            if !several && metric.is_none() {
                heading.rest.clear();
            } else if several && self.header[*at].is_empty() {
                heading.rest = format!("column {}", *at + 1);
            }
        }
    }
}

/// Refuses first rows of data whose times cannot be read, which would pass for titles and a header.
fn check_no_data_above(above: &[HeadRow], time: usize) -> Result<(), Problem> {
    let is_data = |(_, cells): &&HeadRow| {
        cells.get(time).is_some_and(|text| !text.is_empty() && !names_time(text))
            && cells.iter().any(|text| is_number(text))
    };
    let first = above.len() - above.iter().rev().take_while(is_data).count();
    let Some([(_, header), (line, cells), ..]) = first.checked_sub(1).map(|from| &above[from..]) else {
        return Ok(());
    };
    let heads_number =
        |(name, text): (&String, &String)| is_number(text) && Heading::parse(name).metric.is_some();
    let is_header = header.len() == cells.len()
        && !header.iter().any(|name| is_time(name))
        && (names_time(&header[time]) || header.iter().zip(cells).any(heads_number));
    match Clock::default().read(cells[time].as_bytes()) {
        Err(problem) if is_header => Err(problem.at(*line, time + 1)),
        _ => Ok(()),
    }
}

/// Whether a row gives the units of the header above it.
fn are_units(row: &[String], header: &[String], time: usize) -> bool {
    let known = ["", "utc", "rus", "ru", "percent", "count", "bytes", "ms", "s"];
    header.len() > 1
        && header.get(time).is_some_and(|name| names_time(name))
        && !header.iter().any(|name| is_time(name))
        && row.iter().all(|unit| known.contains(&letters_and_digits(unit).as_str()))
}

fn with_units(header: &[String], units: &[String]) -> Vec<String> {
    let named = |text: &str| Heading::parse(text).metric.is_some();
    let heading = |(at, name): (usize, &String)| match units.get(at) {
        Some(unit) if named(unit) && !named(name) => format!("{name} {unit}"),
        _ => name.clone(),
    };
    header.iter().enumerate().map(heading).collect()
}

fn key(name: &str, is_log: bool) -> Option<Key> {
    match (Dimension::named(name), letters_and_digits(name).as_str()) {
        (Some(Dimension::Other), _) if is_log => None,
        (Some(_), _) => Some(Key::Dimension),
        (_, "resourceid") => Some(Key::ResourceId),
        _ if is_log => None,
        (_, "metric" | "metricname") => Some(Key::Metric),
        (_, "aggregation" | "aggregationtype") => Some(Key::Aggregation),
        (_, "name" | "series" | "resource" | "label") => Some(Key::Name),
        _ => None,
    }
}

fn only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}

fn is_time(text: &str) -> bool {
    text.len() < 60
        && text.contains(|c: char| c.is_ascii_digit())
        && Clock::default().read(text.as_bytes()).is_ok()
}

/// Danish and Finnish write `09.00`, which only its heading tells from a number.
fn is_time_of_day(text: &str, heading: &str, date: &str) -> bool {
    let is_headed = letters_and_digits(heading) == "time";
    (text.contains(':') || (is_headed && time_of_day::read(text).is_some()))
        && is_time(&format!("{date} {text}"))
}

fn is_number(text: &str) -> bool {
    Notation::default().read(text.trim_start_matches('-').as_bytes(), true).is_ok_and(|value| !value.is_nan())
}
