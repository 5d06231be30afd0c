//! Builds one resource from its facts.

use std::{collections::BTreeSet, rc::Rc};

use ruscope::{
    Mode, Time,
    rules::partition::for_throughput,
    say,
    scenario::{Existing, MAX_NAMED_PARTITIONS, Measure, Resource, SettingChange, Trace, Workload},
};

use super::{
    Known,
    account::Regions,
    counts::{Budgets, Counted},
    demand::{self, Demand},
    grid::{Grid, grouped, span},
    life::{Life, active},
    observed::{self, Billing},
    partitions::{Evidence, Partitions},
    settings::{self, Settings},
    storage,
    subjects::Subject,
    trace,
};
use crate::{
    Problem,
    facts::Series,
    limits,
    metric::{Aggregation, Metric},
    record::ResourceAnswers,
    remarks::Remarks,
    time::{HOUR, Span, overlap},
};

const MOST_SHARERS: u32 = 500;

/// One life of a container or shared database, with its series trimmed to that life.
pub struct Draft<'a> {
    pub subject: Subject<'a>,
    pub life: Life,
    pub settings: Settings,
    /// When Autoscaled RU begins, if an export was watching by then.
    scaled_from: Option<i64>,
    /// When there was load that the logs miss.
    unlogged: Vec<Span>,
}

/// A resource, and what the rest of the import needs to know about it.
pub struct Built {
    pub resource: Resource,
    pub answers: ResourceAnswers,
    /// Whether something confirms that every partition has a series.
    pub has_every_partition: bool,
}

impl<'a> Draft<'a> {
    pub fn of(
        mut subject: Subject<'a>,
        mut life: Life,
        known: &Known,
        remarks: &mut Remarks,
    ) -> Result<Self, Problem> {
        let settings = settings::of(&subject, life, known, remarks)?;
        life.until = life.until.filter(|_| !settings.is_confirmed);
        let (percentages, rest) = subject.series.drain(..).partition(|it| it.metric == Metric::Normalized);
        let readable = Life { from: life.from.max(settings.known_from), ..life };
        let (levels, rest) = Vec::into_iter(rest).partition(|it: &Series| it.metric == Metric::Provisioned);
        let priced = Life { from: life.from.max(settings.billed_from), ..life };
        subject.series = [readable.keep(percentages)?, priced.keep(levels)?, life.keep(rest)?].concat();

        let scaled = subject.active(Metric::Autoscaled);
        let scaled_from = active(&scaled).map(|span| span.start).filter(|&from| {
            scaled.iter().any(|it| it.file_extent.start + HOUR <= from)
                && life.from.is_none_or(|created| created + HOUR <= from)
                && settings.changes.at(from - 1).mode == Mode::Autoscale
        });
        let unlogged = demand::unlogged(&subject)?;
        Ok(Draft { subject, life, settings, scaled_from, unlogged })
    }

    fn demand(&self, remarks: &mut Remarks) -> Option<Demand<'_>> {
        Demand::of(&self.subject, self.settings.mode == Some(Mode::Serverless), &self.unlogged, remarks)
    }

    /// Whether dynamic scaling would change its bill.
    pub fn scales_unevenly(&self) -> bool {
        let is_uneven = |demand: Demand| {
            demand.is_uneven()
                || (!demand.by_partition().is_empty() && for_throughput(self.settings.today().rus) > 1)
        };
        self.life.until.is_none()
            && self.settings.mode.is_none_or(|mode| mode == Mode::Autoscale)
            && self.demand(&mut Remarks::default()).is_some_and(is_uneven)
    }

    pub fn build(&self, regions: &Regions, known: &Known, remarks: &mut Remarks) -> Result<Built, Problem> {
        let Draft { subject, settings, .. } = self;
        let (today, counted) = (settings.today(), Counted::of(subject)?);
        let rus = (today.mode != Mode::Serverless).then_some(today.rus);
        let from_files = settings.partitions.or(counted.latest());
        let answered = known.answers_for(subject).partitions.filter(|_| from_files.is_none());
        let mut existing = Existing {
            mode: Some(today.mode),
            rus,
            schedule: settings.schedule.clone(),
            from: self.life.from.map(Time),
            until: self.life.until.map(Time),
            partitions: from_files.or(answered),
            reported_minimum_rus: settings.minimum,
            dynamic_scaling_from: self.scaled_from.map(Time),
            pooled: subject.series.iter().any(is_pooled),
            history: self.history(),
            ..Existing::default()
        };
        let demand = self.demand(remarks);
        let budgets = Budgets::of(subject, &demand.as_ref().map(Demand::by_partition).unwrap_or_default())?;
        let (mut trace, mut has_every_partition) = (None, true);
        if let Some(demand) = &demand {
            let traced = self.trace(demand, (&counted, &budgets), regions, &mut existing, remarks)?;
            (trace, has_every_partition) = (Some(traced.0).filter(|it| !it.series.is_empty()), traced.1);
        }
        existing.partition_rus = budgets.today;

        let has_several_regions = regions.count.0.iter().any(|(_, count)| *count > 1);
        let mut observed = Vec::new();
        if rus.is_some() {
            let partitions = existing.partitions.unwrap_or(0).max(for_throughput(today.rus));
            let scales_apart = regions.may_scale_apart && settings.ever_autoscale();
            let billing = Billing { partitions, has_several_regions, scales_apart };
            observed.extend(observed::billed(subject, settings, &billing, remarks)?);
        }
        if trace.as_ref().is_some_and(|trace| trace.measure != Measure::Mean) {
            observed.extend(observed::means(subject, has_several_regions)?);
        }
        let was_full =
            trace.as_ref().is_none_or(|it| it.series.iter().any(|it| !it.clipped_hours.is_empty()));
        observed.extend(observed::requests(subject, was_full)?);

        let storage = storage::of(subject, regions.count.latest() as usize, remarks)?;
        let is_shared = subject.name.is_shared() && rus.is_some();
        if is_shared && subject.sharers == 0 {
            let text = "the files do not show how many containers share it. One is assumed.";
            remarks.note(format_args!("{}: {text}", subject.label));
        }
        let resource = Resource {
            name: subject.name.shown().into(),
            database: subject.name.database.clone(),
            mode: today.mode,
            rus,
            schedule: settings.schedule.clone(),
            storage_gb: storage.gb,
            storage_growth_gb_per_month: storage.growth_gb_per_month,
            shared_containers: is_shared.then_some(subject.sharers.clamp(1, MOST_SHARERS)),
            existing: Some(existing),
            workload: trace.map(|trace| Workload::Trace(Rc::new(trace))),
            observed: observed.into(),
            imported_as: Some(subject.name.id()),
            ..Resource::default()
        };
        Ok(Built {
            resource,
            answers: ResourceAnswers { partitions: answered, ..settings.answers },
            has_every_partition,
        })
    }

    fn history(&self) -> Vec<SettingChange> {
        let changes = &self.settings.changes.0;
        let start = span(&self.subject.all()).map_or(0, |span| span.start).max(self.life.from.unwrap_or(0));
        let change = |(at, &(from, setting)): (usize, &(i64, ruscope::Setting))| SettingChange {
            from: Time(if at == 0 { start.min(changes[1].0) } else { from }),
            mode: setting.mode,
            rus: setting.rus,
        };
        changes.iter().enumerate().filter(|_| changes.len() > 1).map(change).collect()
    }

    /// The trace, and whether it is known to have every partition. Completes the count and layout in `existing`.
    fn trace(
        &self,
        demand: &Demand,
        (counted, budgets): (&Counted, &Budgets),
        regions: &Regions,
        existing: &mut Existing,
        remarks: &mut Remarks,
    ) -> Result<(Trace, bool), Problem> {
        let (label, settings, stated) = (&self.subject.label, &self.settings, existing.partitions);
        let (named, grid) = (demand.by_partition(), &Grid::over(&demand.series())?);
        limits::check(
            grouped(&named, Series::partition).len(),
            MAX_NAMED_PARTITIONS,
            "partitions in one container",
        )?;
        let is_cut_off = named.iter().any(|series| series.may_be_cut_off());
        let is_sparse = demand.best().metric != Metric::Normalized;
        let partitions = &Partitions::of(&named, &Evidence { grid, is_sparse, is_cut_off, counted, stated });
        let alive = partitions.alive();
        // A count that came with a newer setting may be from a split after the data.
        let then = stated.filter(|_| is_cut_off || is_sparse || !settings.has_changed_since);
        let unseen = &counted.unseen(&alive, then, (&settings.changes, grid.span(0..grid.len)));
        let inputs = trace::Inputs {
            label,
            grid,
            demand,
            settings,
            partitions,
            unseen,
            budgets,
            regions: &regions.count,
        };
        let trace = Trace { cut_off: is_cut_off && stated.is_none(), ..trace::build(&inputs)? };
        let mut note = |text: &dyn std::fmt::Display| remarks.note(format_args!("{label}: {text}"));
        explain(&trace, demand, regions, &mut note);
        if let Some(first) = self.unlogged.first().filter(|_| demand.best().metric == Metric::LogCharge) {
            let hours =
                self.unlogged.iter().map(|span| span.end - span.start).sum::<i64>() as f64 / HOUR as f64;
            note(&say!(
                "the log has no rows for {} hour(s) with load, the first on {}.",
                hours.ceil(),
                Time(first.start)
            ));
        }
        if named.is_empty() {
            // Within a step of the count, it may have happened at any time.
            let split = counted.rises.keys().last();
            existing.last_split = split.map(|time| Time(time + counted.step));
            return Ok((trace, true));
        }

        let (seen, needed) = (alive.latest(), for_throughput(settings.today().rus));
        let count = stated.unwrap_or(seen + unseen.latest()).max(seen).max(needed);
        existing.partitions = Some(count);
        existing.layout = partitions.layout(alive.at(i64::MIN) + unseen.at(i64::MIN));
        if let Some(cut) = existing.layout.iter().filter_map(|life| life.until.or(life.from)).min() {
            note(&say!("its partitions changed on {}, and now number {}.", cut, count));
        }
        if let Some(stated) = stated.filter(|stated| *stated < seen) {
            note(&say!("the data names {} partitions, so that count was used and not {}.", seen, stated));
        }
        let is_dated = counted.latest().is_some() || then != stated;
        let at_end = if is_dated { seen + unseen.latest() } else { count };
        if seen < at_end {
            note(&say!("only {} of its {} partitions have data.", seen, at_end));
        } else if seen < count {
            note(&say!("it had {} partition(s) when the data ended, and now has {}.", seen, count));
        } else if demand.best().metric == Metric::LogCharge && stated.is_none() {
            note(
                &"a log names only the partitions that had requests. Add \"throughput show\" to confirm their number.",
            );
        }
        let alive_series =
            named.iter().filter(|it| overlap(&it.data, &(grid.end() - 1..grid.end())).is_some());
        let places: BTreeSet<_> = alive_series.map(|it| (&it.labels.region, it.partition())).collect();
        let copies = if demand.best().by_region { regions.count.latest() } else { 1 };
        Ok((trace, stated.is_some() && places.len() >= (count * copies) as usize))
    }
}

fn is_pooled(series: &Series) -> bool {
    let capacity = series.labels.others.get("capacitytype");
    series.highest > 0.0 && capacity.is_some_and(|name| name.to_lowercase().contains("pool"))
}

/// What was assumed in reading the load. What the load cannot show is the engine's to say.
fn explain(trace: &Trace, demand: &Demand, regions: &Regions, note: &mut dyn FnMut(&dyn std::fmt::Display)) {
    let (best, regions) = (demand.best(), regions.count.latest());
    let is_unstated = |series: &&Series| series.aggregation == Aggregation::Unstated;
    if best.metric == Metric::Normalized && best.series.iter().any(is_unstated) {
        note(
            &"the aggregation is not stated, and was taken to be Max. An Average would understate autoscale.",
        );
    }
    if best.metric == Metric::Normalized && trace.measure == Measure::Mean {
        note(&"an Average of normalized RU is not a peak. Export the Maximum.");
    }
    if regions > 1 && !best.by_region {
        if best.metric.is_total() {
            note(&say!("the total is not split by region, and was divided equally among the {}.", regions));
        } else {
            note(&"the load is not split by region, so it applies in full in each.");
        }
    }
}
