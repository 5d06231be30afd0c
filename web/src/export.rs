//! Results as files: charts, tables and the scenario itself.

use ruscope::{Money, Scenario};
use ruscope_charts::{Canvas, Chart, Theme, standalone};

use crate::headline::price_date;
use crate::host;
use crate::locale::known_throttling;
use crate::page::Page;

/// How a saved scenario's name ends.
pub const SCENARIO_ENDING: &str = ".ruscope.json";
const CHART_WIDTH: u32 = 880;

/// At one size and on white, whatever the page's, since it is meant for a document.
pub fn chart(page: &Page, chart: &Chart, canvas: Canvas, is_png: bool) {
    let canvas = Canvas { width: CHART_WIDTH, theme: Theme::Light, ..canvas };
    let Some(svg) = standalone(chart, canvas, &format!("RU Scope. {}", price_date(page))) else { return };
    let words: Vec<&str> =
        chart.title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name = words.join("-").to_ascii_lowercase();
    if is_png {
        page.watch(page.host.download_png(&(name + ".png"), &svg));
    } else {
        page.host.download(&(name + ".svg"), "image/svg+xml", &svg.into());
    }
}

pub fn scenario(page: &Page, scenario: &Scenario) {
    let json = host::json(&ruscope_bridge::write(scenario));
    page.host.download(&["scenario", SCENARIO_ENDING].concat(), "application/json", &json);
}

pub fn hourly_bill(page: &Page) {
    let report = page.report();
    let mut headings = vec![
        "Hour (UTC)".into(),
        "Meter units".into(),
        format!("Throughput before reservations ({})", report.currency),
    ];
    headings.extend((0..report.resources.len()).map(|at| page.resource_name(at) + " billed RU/s"));
    let row = |hour: usize| {
        let account = [
            report.hourly.meter_units.get(hour).copied(),
            report.hourly.cost.get(hour).map(|cost| cost.to_f64()),
        ];
        let billed =
            report.resources.iter().map(|it| it.billed_rus.as_ref().map(|levels| levels[hour].into()));
        [report.hour_starts[hour].to_rfc3339()]
            .into_iter()
            .chain(account.into_iter().chain(billed).map(number))
            .collect()
    };
    download(page, "hourly-bill.csv", &headings, &mut (0..report.hours).map(row));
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
            number(row.monthly_throughput.map(Money::to_f64)),
            throttled(row.refused_share),
            row.advised.mode.name().into(),
            row.advised.rus.0.to_string(),
            number(Some(row.monthly_saving.to_f64())),
            throttled(row.advised_refused_share),
            as_text(&page.locale.say(&row.action)),
        ]
    };
    download(page, "advice.csv", &headings.map(String::from), &mut comparison.rows.iter().map(row));
}

/// Empty if unknown.
fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), crate::locale::plain)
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
    for row in [headings.iter().map(|heading| as_text(heading)).collect()].into_iter().chain(rows) {
        text += &(row.join(",") + "\r\n");
    }
    page.host.download(name, "text/csv", &text.into());
}
