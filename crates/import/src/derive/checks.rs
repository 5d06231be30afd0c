//! Looks over the files as a whole: for more work than an import may do, and for what the user should check.

use std::collections::BTreeSet;

use ruscope::{Mode, Time, say, scenario::MAX_HOURS};

use super::{
    grid::{grouped, only, span},
    resource::{Built, Draft},
    subjects::Subject,
};
use crate::{
    Problem,
    facts::{File, Series, duration},
    limits,
    metric::Metric,
    remarks::Remarks,
    time::{DAY, HOUR, gcd, overlap},
};

/// Refuses, before any is laid out, series that would take too long or too much memory.
pub fn size(subjects: &[Subject]) -> Result<(), Problem> {
    let all: Vec<_> = subjects.iter().flat_map(|subject| &subject.series).collect();
    let hours = span(&all).map_or(0, |span| Time(span.end - 1).hour() + 1 - Time(span.start).hour());
    limits::check(hours as usize, MAX_HOURS, "hours from the first sample to the last")?;
    let mut cells = 0;
    for subject in subjects {
        for series in grouped(&subject.all(), |series| series.metric).values() {
            let step = series.iter().fold(HOUR, |step, series| gcd(step, series.step));
            let len = span(series).map_or(0, |span| (span.end - span.start) / step);
            cells += len.min(limits::STEPS as i64) * grouped(series, |series| &series.labels).len() as i64;
        }
    }
    limits::check(usize::try_from(cells).unwrap_or(usize::MAX), limits::GRID_CELLS, "steps over all series")
}

/// Notes each file that gives other values than an earlier one for the same series and times.
pub fn note_disagreements(subject: &Subject, remarks: &mut Remarks) -> Result<(), Problem> {
    for copies in grouped(&subject.all(), |it| (it.metric, it.aggregation, it.step, &it.labels)).values() {
        for (earlier, later) in copies.iter().zip(&copies[1..]) {
            // Either file may stop within its last step.
            let whole = |series: &Series| series.data.start..series.data.end - series.step;
            let is_same_end = earlier.data.end == later.data.end;
            let both = if is_same_end {
                overlap(&earlier.data, &later.data)
            } else {
                overlap(&whole(earlier), &whole(later))
            };
            let Some(both) = both.filter(|_| (earlier.data.start - later.data.start) % later.step == 0)
            else {
                continue;
            };
            let values = |series: &Series| series.within(&both)?.map_or(Ok(Vec::new()), |part| part.values());
            if values(earlier)?.iter().zip(values(later)?).any(|(old, new)| (old - new).abs() > 0.01 * old) {
                let text = format!(
                    "This file has other values of {} than {}, which was added before it, and replaces them. If \
                     they are for different containers, give each a Container column.",
                    later.metric.title(),
                    earlier.file.name
                );
                remarks.note_on(&later.file.name, text);
            }
        }
    }
    Ok(())
}

/// Notes each metric with exactly ten series, unless other files show that it lacks nothing.
pub fn note_cut_off(files: &[File], resources: &[(&Draft, Built)], remarks: &mut Remarks) {
    let alive = || resources.iter().filter(|(draft, _)| draft.life.until.is_none());
    let is_listed = |(draft, _): &(&Draft, Built)| {
        let is_whole = |it: &Series| it.metric != Metric::AutoscaleMax && !it.may_be_cut_off();
        !draft.subject.offers.is_empty() || draft.subject.series.iter().any(is_whole)
    };
    let are_all_known = alive().all(is_listed);
    let held = |(draft, _): &(&Draft, Built)| {
        draft.subject.series.iter().map(|it| (it.file.index, it.metric)).collect()
    };
    let held: Vec<BTreeSet<_>> = alive().map(held).collect();
    for (index, file) in files.iter().enumerate() {
        for &metric in &file.facts.cut_off {
            let is_complete = |((draft, built), held): (&(&Draft, Built), &BTreeSet<_>)| match metric {
                Metric::AutoscaleMax if draft.settings.mode == Some(Mode::Manual) => true,
                Metric::Normalized | Metric::Autoscaled if !built.has_every_partition => false,
                _ => held.contains(&(index, metric)),
            };
            if !are_all_known || !alive().zip(&held).all(is_complete) {
                let text = format_args!(
                    "{} has exactly 10 series, which is where Azure cuts off by default. Partitions, regions or \
                     containers may be missing: export it with \"--top 100000\".",
                    metric.title()
                );
                remarks.note_on(&file.name, text);
            }
        }
    }
}

pub fn note_times(drafts: &[Draft], remarks: &mut Remarks) {
    let all: Vec<_> = drafts.iter().flat_map(|draft| &draft.subject.series).collect();
    if let Some(seconds) = span(&all).map(|span| span.end - span.start).filter(|seconds| *seconds < 7 * DAY) {
        let length = duration(if seconds > HOUR { seconds / HOUR * HOUR } else { seconds });
        remarks.note(format_args!(
            "The data covers {length}, which is under a week. A month may look quite different."
        ));
    }
    let is_off =
        |it: &Series| it.metric.shows_throughput() && HOUR % it.step == 0 && it.data.start % it.step != 0;
    for name in grouped(&only(&all, is_off), |series| &series.file.name).keys() {
        let text = "The intervals do not line up with clock hours. Each counts in the hour that holds its midpoint. \
                    Start the export on the hour to match the bill.";
        remarks.note_on(name, text);
    }
    for Draft { subject: Subject { label, .. }, life, .. } in drafts {
        match (life.from, life.until) {
            (_, Some(until)) => remarks.note(say!(
                "{}: its throughput stops on {}, so it counts as deleted then. If it was not, add the output of \
                 \"throughput show\" for it.",
                label,
                Time(until)
            )),
            (Some(from), None) => remarks.note(say!("{}: its data starts on {}, so it counts as created then.", label, Time(from))),
            (None, None) => {}
        }
    }
}
