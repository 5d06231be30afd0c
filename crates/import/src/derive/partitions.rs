//! Which partitions were alive when, from where their series start and stop.

use std::collections::{BTreeMap, BTreeSet};

use ruscope::{Time, scenario::PartitionLife};

use super::{
    counts::Counted,
    grid::{Grid, grouped},
};
use crate::{
    facts::Series,
    time::{Changes, DAY, HOUR},
};

pub struct Partition {
    pub id: String,
    pub from: Option<i64>,
    pub until: Option<i64>,
    /// Those that replaced it.
    pub children: Vec<usize>,
    /// Of the key space, in units of one original partition.
    weight: f64,
    /// It existed by this time.
    first: Edge,
    /// It existed until this time or later.
    last: Edge,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    time: i64,
    /// False where it comes from the load, since zeros may be an idle partition's as well as padding.
    is_firm: bool,
}

/// In order of id, numbers first, which is the order in which Azure makes them.
pub struct Partitions(pub Vec<Partition>);

/// What else is known of the partitions.
pub struct Evidence<'a> {
    pub grid: &'a Grid,
    /// Whether an idle partition has no rows, so that silence shows less.
    pub is_sparse: bool,
    pub is_cut_off: bool,
    pub counted: &'a Counted,
    /// Today's count, from anything but the series.
    pub stated: Option<u32>,
}

impl Partition {
    /// `unpadded` are the files in which a value, even a zero, shows that the partition existed.
    fn new(id: &str, series: &[&Series], unpadded: &BTreeSet<usize>) -> Partition {
        let first = |it: &&Series| match &it.active {
            _ if unpadded.contains(&it.file.index) => Edge { time: it.data.start, is_firm: true },
            active => Edge { time: active.as_ref().map_or(i64::MAX, |it| it.start), is_firm: false },
        };
        let last = |it: &&Series| match &it.active {
            _ if unpadded.contains(&it.file.index) => Edge { time: it.data.end, is_firm: true },
            active => Edge { time: active.as_ref().map_or(it.data.start, |it| it.end), is_firm: false },
        };
        let unknown = Edge { time: 0, is_firm: false };
        let first = series.iter().map(first).min().unwrap_or(unknown);
        let last = series.iter().map(last).max().unwrap_or(unknown);
        Partition { id: id.into(), from: None, until: None, children: Vec::new(), weight: 1.0, first, last }
    }

    /// Whether it still had load in the step in which its children began.
    pub fn outlasts(&self, cut: i64) -> bool {
        self.until == Some(cut) && self.last.time > cut
    }
}

impl Partitions {
    pub fn of(series: &[&Series], evidence: &Evidence) -> Partitions {
        let Evidence { grid, is_sparse, counted, .. } = *evidence;
        let is_short = |it: &&&Series| !is_sparse && it.data != it.file_data;
        let unpadded: BTreeSet<_> = series.iter().filter(is_short).map(|it| it.file.index).collect();
        let by_id = grouped(series, |it| it.partition().map(|id| (id.parse().unwrap_or(i64::MAX), id)));
        let new =
            |(id, series): (Option<(i64, &String)>, Vec<_>)| Some(Partition::new(id?.1, &series, &unpadded));
        let mut all = Partitions(by_id.into_iter().filter_map(new).collect());
        if all.0.iter().any(|partition| partition.id.parse::<i64>().is_err()) {
            // Such ids say nothing of age.
            all.0.sort_by_key(|partition| partition.first.time.max(grid.start));
        }
        // A partition is no younger than any with a higher id.
        let mut born_by: Vec<_> = all.0.iter().map(|it| it.first.time.min(grid.end())).collect();
        for at in (1..born_by.len()).rev() {
            born_by[at - 1] = born_by[at - 1].min(born_by[at]);
        }
        let (mut rises, mut at) = (counted.rises.clone(), 0);
        while at < all.0.len() {
            let is_late = born_by[at] >= grid.start + if is_sparse { HOUR } else { grid.step };
            let born = if is_late { all.split(at, &born_by, &mut rises, evidence) } else { 0 };
            at += born.max(1);
        }
        // One that an export cut off is first seen later, but is no older than any with a lower id.
        for at in (1..all.0.len()).filter(|_| evidence.is_cut_off) {
            if all.0[at].from.is_none() && all.0[at].id.parse::<i64>().is_ok() && all.0[at - 1].from.is_some()
            {
                (all.0[at].from, all.0[at].weight) = (all.0[at - 1].from, all.0[at - 1].weight);
            }
        }
        // The children of these are among the series that were cut off.
        let slack = slack(evidence);
        for partition in all.0.iter_mut().filter(|it| it.until.is_none() && evidence.is_cut_off) {
            let last = partition.last.time;
            let near = counted.rises.range(last - slack..=last + slack).next().map(|(time, _)| *time);
            partition.until = near.filter(|near| last < grid.end() && Some(*near) > partition.from);
        }
        all
    }

    /// Takes the partition at `at` and those after it to be children, if it can. Returns how many they are.
    fn split(
        &mut self,
        at: usize,
        born_by: &[i64],
        rises: &mut BTreeMap<i64, i64>,
        evidence: &Evidence,
    ) -> usize {
        let Evidence { grid, is_sparse, is_cut_off, counted, stated } = *evidence;
        let (all, slack, mut cut) = (&mut self.0, slack(evidence), born_by[at]);
        let together = born_by[at..].partition_point(|time| *time < cut + slack);
        let is_firm = all[at].first.is_firm;
        let ended = all[..at].iter().filter(|it| it.until.is_some()).count();
        let has_too_many = stated.is_some_and(|count| all.len() - ended > count as usize);

        // Children may be idle at first, so an earlier change of the count can be theirs.
        let fits = |(time, _): &(&i64, &i64)| {
            **time >= cut - slack
                || (!is_firm && has_too_many && at - ended >= counted.count.at(**time - 1) as usize)
        };
        let rise = rises.range(..cut + slack).find(fits).map(|(time, by)| (*time, *by));
        if let Some((time, _)) =
            rise.filter(|_| counted.step <= HOUR && (!is_firm || grid.step > counted.step))
        {
            cut = time;
        }
        if all[at].first.time == i64::MAX
            && rise.is_some_and(|(time, _)| at - ended < counted.count.at(time - 1) as usize)
        {
            // It never had load, and the count has room for it before the split.
            return 0;
        }
        let is_counted = counted.span.start + slack <= cut && cut < counted.span.end;
        if cut >= grid.end()
            || (rise.is_none() && !is_firm && (is_counted || stated == Some(all.len() as u32)))
        {
            return 0;
        }
        let quiet = if is_sparse { HOUR } else { grid.step };
        let could_be_parent = |it: &Partition| {
            let idle_for = if is_sparse { slack } else { DAY.max(slack) };
            it.until.is_none()
                && it.from < Some(cut)
                && it.last.time <= (cut + slack).min(grid.end() - quiet).max(cut)
                && (rise.is_some() || it.last.is_firm || is_firm || it.last.time >= cut - idle_for)
        };
        let mut parents: Vec<_> = (0..at).filter(|&parent| could_be_parent(&all[parent])).collect();
        parents.sort_by_key(|&parent| (!all[parent].last.is_firm, (all[parent].last.time - cut).abs()));
        let firm = parents.iter().filter(|&&parent| all[parent].last.is_firm).count();
        let left = all.len() - at;
        let (wanted, born) = match rise {
            Some((_, by)) if by > 0 => {
                // A split into two adds one, so a rise has as many parents, unless they split twice.
                let found = parents.len().min(by as usize);
                let lacking = if is_cut_off { by as usize } else { found };
                (found, left.min(if is_firm { together } else { lacking + by as usize }))
            }
            _ if is_firm => (if firm > 0 { firm } else { together.div_ceil(2) }, together),
            _ => {
                let found = parents.len().min(together.div_ceil(2).max(firm)).min(left / 2);
                (found, (2 * found).max(together).min(left))
            }
        };
        parents.truncate(wanted);
        parents.sort_unstable();
        if born == 0 || (parents.is_empty() && !(is_cut_off && rise.is_some())) {
            return 0;
        }
        rise.map(|(time, _)| rises.remove(&time));
        let children: Vec<_> = (at..at + born).collect();
        if born == 2 * parents.len() {
            parents
                .iter()
                .zip(children.chunks(2))
                .for_each(|(&parent, pair)| self.replace(&[parent], pair, 2, cut));
        } else {
            let is_merge = !is_cut_off && rise.is_none_or(|(_, by)| by < 0);
            self.replace(&parents, &children, if is_merge { born } else { born.max(2 * parents.len()) }, cut);
        }
        born
    }

    /// The parents' key space is cut into `parts`, of which the children may be only some.
    fn replace(&mut self, parents: &[usize], children: &[usize], parts: usize, cut: i64) {
        let weight: f64 = parents.iter().map(|&at| self.0[at].weight).sum();
        let weight = if parents.is_empty() { 0.5 } else { weight / parts as f64 };
        for &at in parents {
            (self.0[at].until, self.0[at].children) = (Some(cut), children.to_vec());
        }
        for &at in children {
            (self.0[at].from, self.0[at].weight) = (Some(cut), weight);
        }
    }

    /// How many were alive at each time.
    pub fn alive(&self) -> Changes<u32> {
        let mut moves = BTreeMap::<i64, i64>::from([(i64::MIN, 0)]);
        for partition in &self.0 {
            *moves.entry(partition.from.unwrap_or(i64::MIN)).or_default() += 1;
            partition.until.into_iter().for_each(|until| *moves.entry(until).or_default() -= 1);
        }
        let (mut alive, mut count) = (Changes::default(), 0);
        for (time, by) in moves {
            count += by;
            alive.push(time, count as u32);
        }
        alive
    }

    /// Empty if nothing was split. `originals` is the count before the first split.
    pub fn layout(&self, originals: u32) -> Vec<PartitionLife> {
        let changed = || self.0.iter().filter(|partition| partition.from.or(partition.until).is_some());
        let alive: f64 = changed().filter(|it| it.until.is_none()).map(|it| it.weight).sum();
        let whole = f64::from(originals).max(alive);
        let life = |partition: &Partition| PartitionLife {
            id: partition.id.clone(),
            share: Some((partition.weight / whole).min(1.0)).filter(|share| *share >= 1e-6),
            from: partition.from.map(Time),
            until: partition.until.map(Time),
        };
        changed().map(life).collect()
    }
}

/// How far apart two series can put one split.
fn slack(evidence: &Evidence) -> i64 {
    (2 * evidence.grid.step).max(HOUR).max(evidence.counted.step)
}
