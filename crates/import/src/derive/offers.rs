//! What the `throughput show` files say of a resource's setting, and for which time.

use ruscope::{Mode, Setting, Time, say, scenario::Schedule};

use super::{
    Known,
    dating::Date,
    earlier::Billed,
    grid::{Grid, Join, only},
    levels::{self, History, Shown, could_be_manual},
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
    let (grid, billed) = (&shown.grid, Billed::of(subject, shown)?);
    let has_percentages = !subject.of(Metric::Normalized).is_empty();
    if let Some(end) = billed.end_of_misfits(grid.len, &|cell| settings.changes.at(grid.time(cell))) {
        begin_with_another(settings, (shown, &billed), end, label, remarks)?;
    } else if has_percentages && (grid.len == 0 || settings.ever_autoscale()) {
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

/// Gives the cells before `end` the setting that their levels show, or else marks them as not to be used.
fn begin_with_another(
    settings: &mut Settings,
    (shown, billed): (&Shown, &Billed),
    end: usize,
    label: &str,
    remarks: &mut Remarks,
) -> Result<(), Problem> {
    let (grid, levels) = (&shown.grid, &shown.billed.values[..end]);
    let (stated, found) = (settings.changes.at(grid.time(end)), billed.setting_before(end));
    // From one max to another, the change lies between the last misfit and the first level that fits.
    let is_gradual = stated.mode == Mode::Autoscale && found.is_none_or(|it| it.mode == Mode::Autoscale);
    let fit = billed.first_fit(end, stated.rus).filter(|_| is_gradual).unwrap_or(end);
    let earlier = match found {
        Some(found) => found,
        None => levels::setting(Mode::Autoscale, levels.iter().copied().fold(0.0, f64::max), label)?,
    };
    let until = grid.time(if found.is_some_and(|it| it.rus < stated.rus) { end } else { fit });
    let mut changes = Changes(vec![(grid.start, earlier)]);
    changes.push(until, stated);
    settings.changes.0.iter().filter(|it| it.0 > until).for_each(|it| changes.push(it.0, it.1));
    settings.changes = changes;
    if found.is_some() {
        settings.uncertain.push(grid.span(end..fit));
        remarks.note(say!(
            "{}: its billed levels show {} at {} RU/s until {}. Add AutoscaleMaxThroughput to confirm it.",
            label,
            earlier.mode.name(),
            earlier.rus,
            Time(until)
        ));
        return Ok(());
    }
    settings.known_from = Some(until);
    // Such levels have no known price, or would pass for those of today's max.
    let is_misleading =
        earlier == stated || (shown.billed_step <= HOUR && could_be_manual(levels, grid.step));
    settings.billed_from = Some(until).filter(|_| is_misleading && end < grid.len);
    remarks.note(say!(
        "{}: its billed levels show another setting until {}, so percentages before then were left out. Add \
         AutoscaleMaxThroughput and ProvisionedThroughput as hourly Maximums.",
        label,
        Time(until)
    ));
    Ok(())
}
