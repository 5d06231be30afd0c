//! What the `throughput show` files say of a resource's setting, and for which time.

use ruscope::{Mode, Setting, Time, say, scenario::Schedule};

use super::{
    Known,
    dating::Date,
    grid::{Grid, Join, only},
    levels::{self, History, Shown},
    life::Life,
    settings::Settings,
    subjects::Subject,
};
use crate::{
    Problem,
    facts::Offer,
    metric::Metric,
    remarks::Remarks,
    time::{Changes, DAY, HOUR},
};

/// Whether a reported setting is the one in force, or another value of the same schedule.
pub fn fits(reported: Setting, in_force: Setting, schedule: &Option<Schedule>) -> bool {
    let is_scheduled = schedule.as_ref().is_some_and(|schedule| schedule.0.contains(&reported.rus));
    reported == in_force || (reported.mode == in_force.mode && is_scheduled)
}

/// Each `throughput show` with its date, oldest first.
pub fn dated<'a>(
    subject: &Subject<'a>,
    life: Life,
    history: &History,
    schedule: &Option<Schedule>,
    known: &Known,
) -> Result<Vec<(Date, &'a Offer)>, Problem> {
    let counts = only(&subject.active(Metric::PartitionCount), |_| !subject.offers.is_empty());
    let grid = Grid::over(&counts)?;
    let counts = grid.combine(&counts, Join::Highest)?;
    let date = |&(file, offer): &(usize, &'a Offer)| {
        let agrees = |end: i64| {
            // The file is written a little after the metrics end.
            let mut in_force = history.changes.during(end - HOUR..end + DAY);
            let count = counts[grid.cells(end - DAY..end)].iter().rfind(|count| **count >= 1.0);
            (history.changes.is_empty() || in_force.any(|setting| fits(offer.setting, setting, schedule)))
                && offer.partitions.zip(count).is_none_or(|(own, count)| f64::from(own) == *count)
                && life.until.is_none_or(|until| end <= until)
                && life.from.is_none_or(|from| from < end)
        };
        (known.exports.date(file, &agrees), offer)
    };
    let mut offers: Vec<_> =
        subject.offers.iter().filter(|it| it.1.setting.mode != Mode::Serverless).map(date).collect();
    offers.sort_by_key(|(date, _)| *date);
    Ok(offers)
}

/// Without a metric that gives the setting, each file is taken to hold for the data up to its date.
pub fn hold_throughout(
    settings: &mut Settings,
    offers: &[(Date, &Offer)],
    shown: &Shown,
    subject: &Subject,
    remarks: &mut Remarks,
) -> Result<(), Problem> {
    let (label, mut from) = (&subject.label, Some(0));
    for (date, offer) in offers {
        let Some(start) = from else { break };
        settings.changes.push(start, levels::setting(offer.setting.mode, offer.setting.rus.0 as f64, label)?);
        from = if let Date::Earlier(end) = date { Some(*end) } else { None };
    }
    // A level that this setting cannot have been billed at shows that there was another.
    let (grid, billed) = (&shown.grid, &shown.billed.values);
    let is_other = |cell: &usize| match settings.changes.at(grid.time(*cell)) {
        Setting { mode: Mode::Manual, rus } => billed[*cell] > 0.0 && billed[*cell] != rus.0 as f64,
        Setting { rus, .. } => billed[*cell] > rus.0 as f64,
    };
    let has_percentages = !subject.of(Metric::Normalized).is_empty();
    if let Some(last) = (0..grid.len).rfind(is_other) {
        let (until, highest) = (grid.time(last + 1), billed[..=last].iter().copied().fold(0.0, f64::max));
        let mut changes = Changes(vec![(grid.start, levels::setting(Mode::Autoscale, highest, label)?)]);
        changes.push(until, settings.changes.at(until));
        settings.changes.0.iter().filter(|it| it.0 > until).for_each(|it| changes.push(it.0, it.1));
        (settings.changes, settings.known_from) = (changes, Some(until));
        remarks.note(say!(
            "{}: its billed levels show another setting until {}, so percentages before then were left out. Add \
             AutoscaleMaxThroughput and ProvisionedThroughput as hourly Maximums.",
            label,
            Time(until)
        ));
    } else if has_percentages && (billed.is_empty() || settings.ever_autoscale()) {
        let rus = settings.changes.latest().rus;
        remarks.note(say!(
            "{}: the percentages were read against {} RU/s. If the setting was another during the export, add \
             AutoscaleMaxThroughput and ProvisionedThroughput.",
            label,
            rus
        ));
    }
    Ok(())
}
