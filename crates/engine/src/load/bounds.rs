//! What the data can prove about one resource. Certainty, advice and cautions all follow from this.

use core::ops::Range;

use super::readings::Readings;
use super::rescaling::Rescaling;
use super::shifts::Shift;
use super::stand_ins::Likeness;
use super::unexplained::Unexplained;
use super::{History, Placement, Timeline, evidence, overlap, stand_ins};
use crate::prelude::*;
use crate::scenario::{Account, Measure, Metric, Resource};

/// Less than a week can miss the weekly peak, or the weekend's lull.
pub const WEEK_HOURS: usize = 168;
pub const DAY_HOURS: usize = 24;

/// One end of what the data allows, or for an account each resource's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Least,
    Most,
    /// The end that each resource is expected at.
    Expected,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Least, Side::Most];

    pub fn other(self) -> Side {
        if self == Side::Most { Side::Least } else { Side::Most }
    }
}

/// Evidence that is missing, the most serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Lack {
    /// There are only means, billed levels or nothing.
    Peaks,
    /// The busiest hours have means and no peaks.
    BusiestHours,
    /// A region has no load in the data.
    Region { region: usize },
    /// Some partitions have none, or may have been cut off.
    Partitions,
    /// A region was removed after the data, and its load may have moved.
    LoadSinceRemoval,
    /// RU/s were redistributed, and the data does not say which partition has which budget.
    Budgets,
    /// A throughput pool served some of the load.
    PooledLoad,
    /// The data stops at 100%, with no hourly 429 counts to say how much more was asked.
    ThrottledCounts,
    /// Azure billed more than the load explains.
    LoadBehindBill,
    /// There is under a week of evidence.
    Week,
    /// The setting has been moved without a schedule, and may be again.
    SteadySetting,
    /// No file shows a manual setting hour by hour.
    HourlySetting,
    /// The latest days' load is unlike that before them.
    SteadyLoad,
    /// Peaks or billed levels cover more than an hour each.
    HourlyPeaks,
    /// Only the busiest partition or region is known.
    Breakdown,
    /// Some hours have no sample.
    Hours,
    /// Azure's minimum was not exported, and a past setting may hold it up.
    Minimum,
}

impl Lack {
    /// Whether a partition may have been full without the samples showing it.
    pub fn hides_load(self) -> bool {
        use Lack::*;
        matches!(
            self,
            Peaks | BusiestHours | Region { .. } | Partitions | LoadSinceRemoval | Budgets | PooledLoad
        )
    }
}

pub struct Bounds {
    pub lacks: Vec<Lack>,
    /// The end that the data comes nearest to giving: a peak over a day is a most, and a mean a least.
    pub shown: Side,
    /// Whether any partition may have been full in any hour.
    pub is_unbounded: bool,
    /// Whether the billed levels were for today's regions.
    pub are_levels_current: bool,
    /// The setting that load missing from the samples, or still to come, may need. Zero if none is missing.
    pub unseen_need: Load,
    /// By region and hour, what Azure billed above the most that the load explains. Empty if nothing.
    pub unexplained: Vec<Vec<u32>>,
    /// The hours that show today's load.
    pub evidence: Range<usize>,
    /// How many of those have a sample or, on autoscale, a billed level.
    pub evidence_hours: usize,
    pub readings: Readings,
    pub shift: Option<Shift>,
    pub rescaling: Option<Rescaling>,
    /// Whether no file shows a manual setting hour by hour, so that a script may have lowered it unseen.
    pub may_hide_script: bool,
    /// The headroom that rounded percentages call for.
    pub rounding: f64,
    /// Whether some hours of the month are priced from others.
    pub is_sample: bool,
}

impl Bounds {
    pub fn of(
        resource: &Resource,
        account: &Account,
        placement: &Placement,
        history: &History,
        timeline: &Timeline,
    ) -> Bounds {
        let demand = &*placement.demand;
        let has_level = |at: usize| {
            let any_reported =
                || demand.observed.billed.iter().any(|levels| levels[at] != Default::default());
            history.settings[at].mode == Mode::Autoscale && any_reported()
        };
        let is_known = |at: usize| demand.sampled[at] || has_level(at);
        let (evidence, is_after_removal) = evidence::hours(resource, account, history, timeline, &is_known);
        let evidence_hours = evidence.clone().filter(|&at| is_known(at)).count();
        let existing = resource.existing.as_ref();
        let is_redistributed = existing.is_some_and(|it| !it.partition_rus.is_empty());
        let is_cut_off = resource.trace().is_some_and(|trace| trace.cut_off);

        let mut lacks = Vec::new();
        let mut note = |lack, applies: bool| lacks.extend(applies.then_some(lack));
        note(Lack::Peaks, !demand.has_peaks());
        note(Lack::BusiestHours, demand.has_peaks() && evidence::misses_busiest_hours(resource, demand));
        let absent = absent_series(placement, history).filter(|_| demand.has_peaks());
        absent.into_iter().for_each(|lack| note(lack, true));
        note(Lack::Partitions, is_cut_off && absent != Some(Lack::Partitions));
        note(Lack::LoadSinceRemoval, !is_after_removal);
        note(Lack::Budgets, is_redistributed && !placement.has_own_budgets());
        note(Lack::PooledLoad, existing.is_some_and(|it| it.pooled));
        let hides_load = !lacks.is_empty();
        let is_unbounded = is_cut_off || lacks.iter().any(|lack| Some(*lack) != absent);

        let unexplained =
            if is_unbounded { Unexplained::default() } else { Unexplained::of(placement, history) };
        let has_coarse_levels = !demand.has_peaks()
            && demand.observed.billed.iter().flatten().any(|billed| billed.most > 0 && billed.least == 0);
        let spread = placement.spread;
        let mut note = |lack, applies: bool| lacks.extend(applies.then_some(lack));
        note(Lack::ThrottledCounts, demand.clipping.is_uncounted);
        note(Lack::LoadBehindBill, unexplained.need > Load(0));
        let has_data = resource.exists() && resource.pattern().is_none() && (0..evidence.end).any(is_known);
        note(Lack::Week, has_data && evidence_hours < WEEK_HOURS);
        let is_exported = resource.trace().is_some_and(|trace| trace.exported);
        let is_manual = resource.live_setting().mode == Mode::Manual;
        let is_setting_coarse = (is_manual
            || evidence.clone().any(|at| history.settings[at].mode == Mode::Manual))
            && resource.observed.iter().any(|it| it.metric == Metric::BilledRus && it.step_seconds > 3_600);
        let is_setting_unseen = resource.imported_as.is_some()
            && demand.measure == Measure::Peak
            && demand.observed.billed.is_empty()
            && resource.history().is_empty();
        let rescaling = Rescaling::of(resource, placement, history, &evidence, is_setting_coarse);
        let is_from_azure = is_exported || resource.workload.is_none() && !demand.observed.billed.is_empty();
        let created = existing.and_then(|it| it.from);
        let is_from_creation = created.is_some_and(|from| {
            demand.hours.get(evidence.start).is_some_and(|&first| first <= from.hour() + 1)
        });
        let mut shift =
            is_from_azure.then(|| Shift::of(placement, history, &evidence, is_from_creation)).flatten();
        let next_need = shift.as_ref().map_or(Load(0), |shift| shift.next_need);
        note(Lack::SteadySetting, rescaling.is_some());
        note(Lack::SteadyLoad, shift.is_some());
        note(Lack::HourlyPeaks, demand.at_most.contains(&true) || has_coarse_levels);
        note(Lack::Breakdown, spread.busiest_partition_only || spread.busiest_region_only);
        note(Lack::Hours, placement.gap_hours() > 0);

        let is_a_most = lacks.iter().any(|lack| matches!(lack, Lack::HourlyPeaks | Lack::Breakdown));
        let stays_a_most = !hides_load || has_coarse_levels && demand.streams.is_empty();
        // A few days may be the quiet ones, so the hours before them count towards the most.
        // So do those before a longer time, if they hold a peak far above any since.
        let earlier_need = evidence::earlier_need(resource, placement, history, &evidence);
        let is_far_below = |&need: &Load| 1.5 * need.to_f64() < earlier_need.to_f64();
        let follows_more = match evidence_hours < WEEK_HOURS {
            true => demand.sampled[..evidence.start].contains(&true),
            false => {
                earlier_need > Load(0) && history.needs(placement)[evidence.clone()].iter().all(is_far_below)
            }
        };
        let mut parts = shift.as_mut().map(|shift| core::mem::take(&mut shift.readings)).unwrap_or_default();
        parts.extend(follows_more.then(|| (Side::Most, Vec::new())));
        // They may be the busy ones too, and a split leaves the regions as they were.
        let is_split = existing.is_some_and(|it| it.last_split.is_some());
        parts.extend((follows_more && is_split).then(|| (Side::Least, Vec::new())));
        let readings = Readings {
            hours: demand.hours.clone(),
            whole: stand_ins::choose(&demand.hours, &evidence, &Likeness::ANY, is_known),
            parts,
            whole_weeks: if is_from_azure && evidence.len() >= WEEK_HOURS {
                stand_ins::whole_weeks(&demand.hours)
            } else {
                Vec::new()
            },
        };
        // An hour that no resource has a sample for is not in the timeline.
        let has_holes =
            is_exported && demand.hours[evidence.clone()].windows(2).any(|pair| pair[1] > pair[0] + 1);
        Bounds {
            is_sample: has_holes || is_exported && evidence_hours < WEEK_HOURS || !readings.whole.is_empty(),
            rescaling,
            may_hide_script: is_setting_coarse || is_manual && is_setting_unseen,
            rounding: if is_exported && demand.measure == Measure::Peak {
                evidence::rounding(placement, history, &evidence)
            } else {
                0.0
            },
            shown: if is_a_most && stays_a_most { Side::Most } else { Side::Least },
            is_unbounded,
            are_levels_current: is_after_removal
                && account
                    .regions
                    .iter()
                    .all(|it| it.from.is_none_or(|from| timeline.position(from.hour()) < evidence.end)),
            unseen_need: if hides_load || demand.clipping.is_uncounted {
                Load(u64::MAX)
            } else {
                unexplained.need.max(next_need).max(earlier_need)
            },
            unexplained: unexplained.levels,
            readings,
            shift,
            evidence,
            evidence_hours,
            lacks,
        }
    }

    /// Whether some load, of any size, may be missing from the samples.
    pub fn hides_load(&self) -> bool {
        self.unseen_need == Load(u64::MAX)
    }

    /// Whether some regions or partitions have no series.
    pub fn lacks_series(&self) -> bool {
        self.lacks.iter().any(|lack| matches!(lack, Lack::Region { .. } | Lack::Partitions))
    }

    pub fn is_brief(&self) -> bool {
        self.lacks.contains(&Lack::Week)
    }
}

/// The first region, or some partitions, that had load of their own and have no series.
fn absent_series(placement: &Placement, history: &History) -> Option<Lack> {
    let mut found = None;
    for (at, region) in placement.regions.iter().enumerate().filter(|(_, region)| region.absent_is_unknown) {
        if placement.demand.streams.iter().all(|stream| stream.region.is_some_and(|own| own != at)) {
            return Some(Lack::Region { region: at });
        }
        for (epoch, lanes) in history.layout() {
            let seen: u32 = lanes.iter().filter(|lane| lane.region == at).map(|lane| lane.count).sum();
            if seen < epoch.partitions()
                && overlap(&epoch.hours, &region.hours).len() > usize::from(epoch.overlaps_next)
            {
                found = Some(Lack::Partitions);
            }
        }
    }
    found
}
