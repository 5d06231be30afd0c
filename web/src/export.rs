//! Results as files: charts, tables and the scenario itself.

use ruscope::{Money, Time};
use ruscope_charts::{Canvas, Chart, Theme, standalone};

use crate::document::{Document, format};
use crate::host;
use crate::locale::known_throttling;
use crate::page::Page;

/// How a saved scenario's name ends.
pub const SCENARIO_ENDING: &str = ".ruscope.json";
const CHART_WIDTH: u32 = 880;

/// At one size and on white, whatever the page's, since it is meant for a document.
pub fn chart(page: &Page, chart: &Chart, canvas: Canvas, is_png: bool) {
    let canvas = Canvas { width: CHART_WIDTH, theme: Theme::Light, ..canvas };
    let fault = page.fault().map_or(String::new(), |fault| format!(" Out of date. {fault}"));
    let caption = format!("RU Scope. {} For {}.{fault}", page.price_date(), subject(page));
    let Some(svg) = standalone(chart, canvas, &caption) else { return };
    let name = file_name(&chart.title);
    if is_png {
        page.watch(page.host.download_png(&(name + ".png"), &svg));
    } else {
        page.host.download(&(name + ".svg"), "image/svg+xml", &svg.into());
    }
}

/// The work's name, with its container's if there is only one. Among several, a chart's title has the name.
fn subject(page: &Page) -> String {
    let (title, first) = (page.document().title(), page.resource_name(0));
    if page.report().resources.len() > 1 || title == first { title } else { format!("{first} in {title}") }
}

fn file_name(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name = String::from_iter(words.join("-").to_ascii_lowercase().chars().take(80));
    if name.is_empty() { "work".into() } else { name }
}

pub fn document(page: &Page, document: &Document) {
    let name = file_name(&document.title()) + SCENARIO_ENDING;
    page.host.download(&name, "application/json", &host::json(&format::write(document)));
}

/// What the API takes.
pub fn scenario(page: &Page) {
    let json = host::json(&match page.document().is_estate() {
        true => ruscope_bridge::write(&page.document().estate()),
        false => ruscope_bridge::write(&page.document().scenario),
    });
    page.host.download(&["scenario", SCENARIO_ENDING].concat(), "application/json", &json);
}

pub fn hourly_bill(page: &Page) {
    let report = page.report();
    let mut headings = vec![
        "Hour (UTC)".into(),
        "Meter units".into(),
        format!("Throughput before reservations ({})", report.currency),
    ];
    let is_serverless = report.resources[0].billed_rus.is_none();
    let (count, unit) = (report.resources.len(), if is_serverless { " consumed RU" } else { " billed RU/s" });
    headings.extend((0..count).map(|at| page.resource_name(at) + unit));
    let row = |hour: usize| {
        let account = [
            report.hourly.meter_units.get(hour).copied(),
            report.hourly.cost.get(hour).map(|cost| cost.to_f64()),
        ];
        let each = (0..count).map(|at| match &report.resources[at].billed_rus {
            Some(levels) => Some(levels[hour].into()),
            None => page.calculator().consumed_ru(at, hour),
        });
        let figures = account.into_iter().chain(each).map(number);
        [hour_name(page, report.hour_starts[hour])].into_iter().chain(figures).collect()
    };
    let summary = |label: &str, units: Option<f64>, cost: String| {
        let mut cells = vec![as_text(label), number(units), cost];
        cells.resize(headings.len(), String::new());
        cells
    };
    let month = |label: &str, certainty, units, cost| {
        let label = format!("A month: {label}, {}", page.locale.qualified(certainty, ""));
        summary(label.trim_end_matches([',', ' ']), units, cents(cost))
    };
    let column = report.hourly.cost.iter().copied().reduce(|sum, cost| sum + cost).map(Money::to_f64);
    let mut totals =
        vec![summary(&format!("Total of {} hours", report.hours), Some(report.meter_units), number(column))];
    totals.extend(
        report.lines.iter().map(|it| month(&page.locale.say(&it.label), it.certainty, None, it.monthly)),
    );
    totals.push(month("Total", report.certainty, Some(report.monthly_meter_units), report.monthly.total));
    download(page, "hourly-bill.csv", &headings, &mut (0..report.hours).map(row).chain(totals));
}

/// A typed workload has days, counted from a Monday, but no dates.
fn hour_name(page: &Page, start: Time) -> String {
    if page.has_dates() {
        return start.to_rfc3339();
    }
    let hour = start.hour() - Time::TYPED_WEEK.hour();
    let day = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"][hour.div_euclid(24).rem_euclid(7) as usize];
    format!("Week {} {day} {:02}:00", hour.div_euclid(168) + 1, hour.rem_euclid(24))
}

pub fn comparison(page: &Page) {
    let Ok(comparison) = page.calculator().compare(page.options().advice) else { return };
    let currency = &page.report().currency;
    let (cost, saving) = (format!("Throughput a month ({currency})"), format!("Saving a month ({currency})"));
    let headings = [
        "Container",
        "Mode",
        "RU/s",
        &cost,
        "Throttled share",
        "Advised mode",
        "Advised RU/s",
        &saving,
        "Throttled share after",
        "Action",
    ];
    let row = |row: &ruscope::advice::Row| {
        let certainty = page.report().resources[row.resource].refusal_certainty;
        let throttled = |share| number(known_throttling(certainty, share));
        vec![
            as_text(&page.locale.say(&row.name)),
            row.today.mode.name().into(),
            row.today.rus.0.to_string(),
            cents(row.monthly_throughput),
            throttled(row.refused_share),
            row.advised.mode.name().into(),
            row.advised.rus.0.to_string(),
            cents(Some(row.monthly_saving)),
            throttled(row.advised_refused_share),
            as_text(&page.locale.say(&row.action)),
        ]
    };
    let summary = |label: &str, saving| {
        let mut cells = vec![String::new(); headings.len()];
        (cells[0], cells[7]) = (as_text(label), cents(Some(saving)));
        cells
    };
    let dynamic = Some(comparison.dynamic_scaling_saving).filter(|saving| *saving != Money::ZERO);
    let dynamic = dynamic.map(|saving| summary("Turning on dynamic scaling", saving));
    let mut rows = comparison
        .rows
        .iter()
        .map(row)
        .chain(dynamic)
        .chain([summary("Together", comparison.monthly_saving)]);
    download(page, "advice.csv", &headings.map(String::from), &mut rows);
}

/// Empty if unknown.
fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| crate::locale::plain((value * 1e6).round() / 1e6))
}

fn cents(sum: Option<Money>) -> String {
    number(sum.map(|sum| (sum.to_f64() * 100.0).round() / 100.0))
}

/// Always in quotes, so that no separator of any locale can start a cell inside it.
fn as_text(text: &str) -> String {
    // A spreadsheet would run a cell that starts with one of these marks as a formula.
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let mut quoted = vec![0; text.len() * 2];
    let (_, _, length) = csv_core::quote(text.as_bytes(), &mut quoted, b'"', b'"', true);
    format!("\"{guard}{}\"", str::from_utf8(&quoted[..length]).unwrap_or_default())
}

/// Each cell of `rows` is a number or comes from [`as_text`].
fn download(page: &Page, name: &str, headings: &[String], rows: &mut dyn Iterator<Item = Vec<String>>) {
    // The mark tells Excel the encoding.
    let mut text = String::from("\u{feff}");
    let fault = page.fault().map(|fault| {
        let mut cells = vec![String::new(); headings.len()];
        cells[0] = as_text(&format!("Out of date. {fault}"));
        cells
    });
    for row in
        [headings.iter().map(|heading| as_text(heading)).collect()].into_iter().chain(rows).chain(fault)
    {
        text += &(row.join(",") + "\r\n");
    }
    page.host.download(name, "text/csv", &text.into());
}
