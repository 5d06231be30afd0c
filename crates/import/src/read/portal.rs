//! The title rows of the portal's "Download to Excel".
//!
//! The rows of data have the browser's zone and date order, and state neither. Two title rows give the chart's
//! range as JavaScript prints dates, `Tue Nov 07 2017 15:00:00 GMT+0530 (IST)`, which settles both.

use chrono::{DateTime, FixedOffset};

use super::{Clock, heading::Heading, layout::HeadRow};
use crate::{DateOrder, export::Export, metric::letters_and_digits, samples::Samples};

/// A bucket can start this long before the range does.
const LONGEST_BUCKET: i64 = 86_400;

pub struct Chart {
    start: DateTime<FixedOffset>,
    end: DateTime<FixedOffset>,
    is_split: bool,
}

impl Chart {
    pub fn of(titles: &[HeadRow]) -> Option<Chart> {
        let cells = || titles.iter().flat_map(|(_, cells)| cells);
        let parse =
            |text: &String| DateTime::parse_and_remainder(text, "%a %b %d %Y %T GMT%z").ok().map(|it| it.0);
        let mut range = cells().filter_map(parse);
        let is_split = !cells().any(|text| letters_and_digits(text) == "groupingnone");
        Some(Chart { start: range.next()?, end: range.next()?, is_split })
    }

    /// The order that puts every one of these dates in the range, if only one does.
    pub fn date_order<'a>(&self, dates: impl Iterator<Item = &'a String> + Clone) -> Option<DateOrder> {
        let [start, end] = [self.start, self.end].map(|time| time.naive_local().and_utc().timestamp());
        let range = start - LONGEST_BUCKET..=end + 3_600;
        let fits = |order| {
            let mut clock = Clock::default();
            clock.order = Some(order);
            let mut dates = dates.clone().filter(|text| text.contains(|c: char| c.is_ascii_digit()));
            dates.all(|text| clock.read(text.as_bytes()).is_ok_and(|time| range.contains(&time.into())))
        };
        match [DateOrder::Mdy, DateOrder::Dmy].map(fits) {
            [true, false] => Some(DateOrder::Mdy),
            [false, true] => Some(DateOrder::Dmy),
            _ => None,
        }
    }

    /// Takes the account out of headings such as `shop, Normalized RU Consumption (Max)`, where it would pass
    /// for a container. In a split chart, only a name that starts several headings can be the account's.
    pub fn name_account(&self, values: &mut [(usize, Heading)], export: &mut Export) {
        let first_name = |heading: &Heading| heading.rest.split(',').next().unwrap_or_default().to_owned();
        let shared =
            values.len() > 1 && values.windows(2).all(|it| first_name(&it[0].1) == first_name(&it[1].1));
        if self.is_split && !shared {
            return;
        }
        for (_, heading) in values.iter_mut().filter(|(_, heading)| heading.metric.is_some()) {
            let name = first_name(heading);
            heading.rest =
                heading.rest[name.len()..].trim_start_matches(|c: char| !c.is_alphanumeric()).into();
            export.name_account(&name);
        }
    }

    /// Moves the times of the series from `first` on from the chart's zone to UTC.
    pub fn move_to_utc(&self, first: usize, export: &mut Export) {
        let [early, late] = [self.start, self.end].map(|time| i64::from(time.offset().local_minus_utc()));
        let mut is_sure = true;
        for series in export.series.iter_mut().skip(first) {
            let local = std::mem::take(&mut series.samples);
            let times: Vec<_> = local.blocks().flat_map(|block| block.times()).map(i64::from).collect();
            let change = if early == late { Some(0) } else { clock_change(&times, late - early) };
            is_sure &= change.is_some();
            let values = local.blocks().flat_map(|block| block.values().into_owned());
            let mut moved = Samples::default();
            for (at, (time, value)) in times.iter().zip(values).enumerate() {
                let offset = if change.is_some_and(|change| at >= change) { late } else { early };
                moved.push((time - offset) as u32, value);
            }
            series.samples = moved;
        }
        export.clock.ambiguous_offset = early;
        export.local_time = false;
        if !is_sure {
            export.note(format!(
                "The clocks changed during this chart, and its rows do not show when. All were read as UTC{}, so \
                 some may be an hour out. Set the chart to UTC and download it again.",
                self.start.offset()
            ));
        }
    }
}

/// The first row after the clocks moved by `jump` seconds, if exactly one step is out by that much.
fn clock_change(times: &[i64], jump: i64) -> Option<usize> {
    let step = |at: usize| times[at] - times[at - 1];
    let mut steps: Vec<_> = (1..times.len()).map(step).collect();
    steps.sort_unstable();
    let usual = *steps.get(steps.len() / 2).filter(|usual| **usual > 0)?;
    let mut changes = (1..times.len()).filter(|&at| step(at) == usual + jump);
    changes.next().filter(|_| changes.next().is_none())
}
