//! What goes wrong with an export.
//!
//! A seed never gets a flaw that hides a fact without a trace, since no importer could allow for it.
//! The account file is always there: nothing else shows the free tier, zones or the throughput limit.

use std::{fmt, ops::Range};

use fastrand::Rng;

use crate::generate::{chance, pick};
use crate::{Account, DAY, Kind};

/// The default is a complete export.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flaws {
    /// Two exports: the day on which the first ends, and the day, no later, on which the second starts.
    pub two_exports: Option<(usize, usize)>,
    /// Normalized RU is zero, not empty, where nothing existed.
    pub zero_padding: bool,
    pub daily: Vec<Kind>,
    pub averaged: Vec<Kind>,
    /// These metrics keep only their first so many series.
    pub cut_off: Option<(usize, Vec<Kind>)>,
    /// These metrics have no values in these hours.
    pub hole: Option<(Range<usize>, Vec<Kind>)>,
    pub not_by_partition: bool,
    pub not_by_region: bool,
    pub whole_percentages: bool,
    pub missing: Vec<Kind>,
    /// Its command failed and left a file of no bytes.
    pub empty: Option<Kind>,
}

impl Flaws {
    pub fn lose_nothing(&self) -> bool {
        *self == Flaws { two_exports: self.two_exports, zero_padding: self.zero_padding, ..Flaws::default() }
    }

    pub(crate) fn harmless(rng: &mut Rng, account: &Account) -> Flaws {
        let end = rng.usize(4..account.hours / DAY - 1);
        let two_exports = chance(rng, 0.2).then(|| (end, end - rng.usize(0..4)));
        // A database that is in one export throughout and not in the next may have been filtered out.
        let vanishes = |it: &crate::Resource| it.shared_containers.is_some() && it.life.end == end * DAY;
        let two_exports = two_exports.filter(|_| !account.resources.iter().any(vanishes));
        Flaws { two_exports, zero_padding: chance(rng, 0.25), ..Flaws::default() }
    }

    /// Adds one to three flaws that lose something.
    pub(crate) fn add_losses(&mut self, rng: &mut Rng, account: &Account) {
        let mut wanted = pick(rng, &[1, 1, 2, 3]);
        while wanted > 0 {
            let mut flaws = self.clone();
            flaws.add_loss(rng, account);
            if flaws.leave_a_trace(account) {
                *self = flaws;
                wanted -= 1;
            }
        }
    }

    fn add_loss(&mut self, rng: &mut Rng, account: &Account) {
        use Kind::*;
        let peaks_or_levels = pick(rng, &[&[Normalized][..], &[Provisioned], &[Normalized, Provisioned]]);
        let metrics = if rng.bool() { &Kind::METRICS[..] } else { peaks_or_levels };
        match rng.u8(0..10) {
            0 => self.daily = metrics.to_vec(),
            1 => self.averaged = peaks_or_levels.to_vec(),
            2 => {
                self.cut_off = Some((10, if rng.bool() { Kind::METRICS.to_vec() } else { vec![Normalized] }))
            }
            3 => {
                let start = rng.usize(DAY..account.hours - 2 * DAY);
                let hours = rng.usize(1..=12);
                self.hole = Some(match hours % 4 {
                    0 => (start..(start + 10 * hours).min(account.hours - DAY), vec![AutoscaleMax]),
                    _ => (start..start + hours, peaks_or_levels.to_vec()),
                });
            }
            4 => self.not_by_partition = true,
            5 => self.not_by_region = true,
            6 => self.whole_percentages = true,
            7 => self.empty = Some(pick(rng, &Kind::METRICS)),
            8 => self.missing.push(pick(rng, &Kind::METRICS)),
            _ => self.missing.push(pick(rng, &[Throughput, Throughput, Normalized, Provisioned])),
        }
    }

    fn lacks(&self, kind: Kind) -> bool {
        self.missing.contains(&kind) || self.empty == Some(kind)
    }

    fn lacks_series_of(&self, kind: Kind) -> bool {
        self.lacks(kind) || self.cut_off.as_ref().is_some_and(|(_, kinds)| kinds.contains(&kind))
    }

    pub(crate) fn leave_a_trace(&self, account: &Account) -> bool {
        use Kind::*;
        let any = |test: &dyn Fn(&crate::Resource) -> bool| account.resources.iter().any(test);
        let lacks_past_settings = self.lacks_series_of(Provisioned) || self.lacks_series_of(AutoscaleMax);
        let lacks_partition_peaks = self.lacks_series_of(Normalized)
            || self.daily.contains(&Normalized)
            || self.averaged.contains(&Normalized)
            || self.not_by_partition
            || self.not_by_region;
        let hides = |sale: &Range<usize>| {
            self.hole.as_ref().is_some_and(|(hole, _)| hole.start < sale.end && sale.start < hole.end)
        };
        let untraceable = [
            // Percentages of a setting that no file gives.
            lacks_past_settings && any(&|it| !it.has_one_setting() || it.life.end < account.hours),
            self.lacks(Throughput) && (lacks_past_settings || self.lacks_series_of(Partitions)),
            // A max that changed in a hole, or whose hole no peaks can tell from manual throughput.
            self.hole.as_ref().is_some_and(|(_, kinds)| kinds.contains(&AutoscaleMax))
                && (lacks_partition_peaks
                    || self.averaged.contains(&Provisioned)
                    || any(&|it| !it.has_one_setting() || it.life.len() < account.hours)),
            // A mode behind daily averages of a setting that moved.
            self.lacks(Throughput)
                && self.daily.contains(&Provisioned)
                && self.averaged.contains(&Provisioned)
                && any(&|it| !it.has_one_setting()),
            // A schedule behind daily settings.
            self.daily.contains(&Provisioned) && any(&|it| it.scheduled),
            // A split that no series shows.
            self.lacks_series_of(Partitions) && lacks_partition_peaks && any(&|it| it.layouts.len() > 1),
            // Only each partition's peaks beside the billed levels show when dynamic scaling began.
            lacks_partition_peaks && account.dynamic_from.is_some_and(|hour| hour > 0),
            // Only its storage tells a new or deleted serverless container from an idle one.
            account.is_serverless() && self.lacks(Data),
            // A sale in a hole, and a hole within a day's one value.
            any(&|it| it.sale.as_ref().is_some_and(hides)),
            self.hole.is_some() && !self.daily.is_empty(),
        ];
        !untraceable.contains(&true)
    }
}

impl fmt::Display for Flaws {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names =
            |kinds: &[Kind]| if kinds == Kind::METRICS { "(all)".into() } else { format!("{kinds:?}") };
        let list = |flaw, kinds: &[Kind]| (!kinds.is_empty()).then(|| format!("{flaw} {}", names(kinds)));
        let flag = |flaw: &str, is_set: bool| is_set.then(|| flaw.to_owned());
        let parts = [
            flag("complete", self.lose_nothing()),
            self.two_exports.map(|(end, start)| format!("days ..{end} and {start}..")),
            flag("zero padding", self.zero_padding),
            list("daily", &self.daily),
            list("averaged", &self.averaged),
            self.cut_off.as_ref().map(|(most, kinds)| format!("cut off at {most} {}", names(kinds))),
            self.hole.as_ref().map(|(hours, kinds)| format!("hole in hours {hours:?} {}", names(kinds))),
            flag("not by partition", self.not_by_partition),
            flag("not by region", self.not_by_region),
            flag("whole percentages", self.whole_percentages),
            list("missing", &self.missing),
            list("empty", self.empty.as_slice()),
        ];
        out.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
