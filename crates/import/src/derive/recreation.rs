//! A container that was deleted and made again under the same name.

use std::collections::BTreeSet;

use super::{
    counts::Counted,
    grid::{Grid, Join, grouped, only, runs},
    life::active,
    subjects::{Name, Subject},
};
use crate::{
    Problem,
    facts::{File, Series},
    metric::Metric,
    time::{DAY, HOUR, Span, overlap},
};

/// The time between a container's deletion and the creation of the latest with its name.
pub fn between_lives(subject: &Subject, files: &[File]) -> Result<Option<Span>, Problem> {
    let all = subject.all();
    let id = |series: &Series| series.labels.others.get("collectionrid").cloned();
    let by_id = grouped(&only(&all, |it| id(it).is_some() && !subject.name.is_shared()), id);
    let lives: BTreeSet<_> =
        by_id.values().filter_map(|it| active(it)).map(|it| (it.start, it.end)).collect();
    if let [.., (_, ended), (began, _)] = Vec::from_iter(lives)[..] {
        return Ok(Some(ended.min(began)..began));
    }
    let witnesses = [Metric::Provisioned, Metric::PartitionCount].map(|metric| subject.active(metric));
    let Some(witnesses) = witnesses.iter().find(|series| !series.is_empty()) else { return Ok(None) };
    let grid = Grid::over(witnesses)?;
    let levels = grid.combine(witnesses, Join::Highest)?;
    let holes = runs(&levels, |left, right| (*left > 0.0) == (*right > 0.0))
        .filter(|run| run.start > 0 && run.end < grid.len && levels[run.start].max(0.0) == 0.0);
    let Some(hole) = holes.map(|run| grid.span(run)).filter(|hole| hole.end - hole.start >= 6 * HOUR).last()
    else {
        return Ok(None);
    };
    let is_active_then = |series: &Series| -> Result<bool, Problem> {
        // A long step may hold the end of one life or the start of the next.
        let inside = hole.start + series.step - 1..hole.end - series.step + 1;
        Ok(series.within(&inside)?.is_some_and(|part| part.active.is_some()))
    };
    for series in &all {
        if is_active_then(series)? {
            return Ok(None);
        }
    }
    let fallen = Fallen::across(&hole, subject)?;
    let Some(witness) = witnesses.iter().find(|it| it.file_extent.start < hole.end && hole.end < it.data.end)
    else {
        // Between two exports there was time for a merge or a purge, and the later may be filtered.
        return Ok((fallen.count && fallen.ids).then_some(hole));
    };
    if fallen.count || fallen.ids || fallen.storage {
        return Ok(Some(hole));
    }
    // Otherwise a hole in every series of every container is an outage of the metrics.
    let mut is_watched = false;
    let loads = subject.of(Metric::Normalized);
    if let Some(part) = loads.iter().find_map(|series| series.within(&hole).transpose()) {
        is_watched = part?.values()?.iter().all(|value| *value == 0.0);
    }
    let beside = files[witness.file.index].facts.series.iter().filter(|it| {
        it.metric == witness.metric
            && Name::of(&it.labels).lower_case() != subject.name.lower_case()
            && it.active.as_ref().is_some_and(|active| overlap(active, &hole).is_some())
    });
    for series in beside.take(3) {
        is_watched |= is_active_then(series)?;
    }
    Ok(is_watched.then_some(hole))
}

/// Which of the things that only grow in one container's life are smaller after a hole than before it.
struct Fallen {
    count: bool,
    /// Splits and merges both give new, higher ids.
    ids: bool,
    /// To under half.
    storage: bool,
}

impl Fallen {
    fn across(hole: &Span, subject: &Subject) -> Result<Fallen, Problem> {
        let sides = [hole.start - DAY..hole.start, hole.end..hole.end + DAY];
        let has_fallen = |metric, share: f64, read: &dyn Fn(&Series) -> Option<f64>| {
            let mut highest = [f64::NAN; 2];
            for series in only(&subject.of(metric), |it| !it.may_be_cut_off()) {
                for (side, highest) in sides.iter().zip(&mut highest) {
                    *highest =
                        series.within(side)?.as_ref().and_then(read).map_or(*highest, |it| it.max(*highest));
                }
            }
            Ok::<_, Problem>(highest[1] < highest[0] * share)
        };
        let level =
            |series: &Series| series.values().ok()?.into_iter().filter(|it| *it > 0.0).reduce(f64::max);
        Ok(Fallen {
            count: has_fallen(Metric::PartitionCount, 1.0, &level)?,
            ids: has_fallen(Metric::Normalized, 1.0, &|series| id(series).map(f64::from))?,
            storage: has_fallen(Metric::DataUsage, 0.5, &level)?,
        })
    }
}

fn id(series: &Series) -> Option<u32> {
    series.partition()?.parse().ok()
}

/// Drops the zeros with which Azure pads the earlier container's partitions through the life of the later.
pub fn drop_former_partitions(subject: &mut Subject) -> Result<(), Problem> {
    let counted = Counted::of(subject)?;
    let stated = subject.offers.last().and_then(|(_, offer)| offer.partitions);
    let Some(last) = counted.latest().or(stated) else { return Ok(()) };
    // Ids start from 0, and each split adds one partition and two ids.
    let first = counted.count.0.first().map_or(last, |&(_, count)| count.min(last));
    let ids = last.saturating_add(last - first);
    subject.series.retain(|series| series.active.is_some() || id(series).is_none_or(|id| id < ids));
    Ok(())
}
