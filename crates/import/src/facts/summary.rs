//! Tells the user what a file was taken to hold.

use std::collections::BTreeMap;

use ruscope::{Time, say};

use super::{Facts, Series};
use crate::{
    metric::Aggregation,
    time::{DAY, HOUR, hull},
};

const MOST_OFFERS: usize = 20;

pub fn of(facts: &Facts) -> String {
    let mut by_metric = BTreeMap::<_, Vec<_>>::new();
    for series in &facts.series {
        by_metric.entry((series.metric, series.aggregation)).or_default().push(series);
    }
    let mut parts: Vec<_> = by_metric.values().map(|alike| series(alike)).collect();
    if let Some(state) = &facts.account {
        let regions: Vec<_> = state.account.regions.iter().map(|region| region.name.as_str()).collect();
        parts.push(format!("An account in {}", regions.join(", ")));
    }
    for offer in facts.offers.iter().take(MOST_OFFERS) {
        let names = [&offer.labels.database, &offer.labels.container].into_iter().flatten();
        let names: Vec<_> = names.map(String::as_str).filter(|name| !name.is_empty()).collect();
        let (mode, rus) = (offer.setting.mode.name(), offer.setting.rus);
        parts.push(say!("{}: {}, {} RU/s", names.join("/"), mode, rus).to_string());
    }
    if facts.offers.len() > MOST_OFFERS {
        parts.push(format!("{} more settings", facts.offers.len() - MOST_OFFERS));
    }
    if let Some(price) = facts.prices.first() {
        parts.push(format!("{} Cosmos DB prices in {}", facts.prices.len(), price.currency));
    }
    if parts.is_empty() { "No usable values".into() } else { parts.join("; ") }
}

fn series(alike: &[&Series]) -> String {
    let (first, span) = (alike[0], hull(alike.iter().map(|it| it.data.clone())).unwrap_or_default());
    let aggregation = match first.aggregation {
        Aggregation::Unstated => String::new(),
        stated => format!(" ({})", stated.title()),
    };
    let minute = |time| Time(time).to_rfc3339().replace('T', " ").chars().take(16).collect::<String>();
    let (from, to, step) = (minute(span.start), minute(span.end), duration(first.step));
    format!("{}{aggregation}, {from} to {to} UTC, every {step}, {} series", first.metric.title(), alike.len())
}

/// In the largest unit that gives a whole number.
pub fn duration(seconds: i64) -> String {
    let units = [(DAY, "day"), (HOUR, "hour"), (60, "minute")];
    let (unit, name) = units.into_iter().find(|(unit, _)| seconds % unit == 0).unwrap_or((1, "second"));
    format!("{} {name}{}", seconds / unit, if seconds == unit { "" } else { "s" })
}
