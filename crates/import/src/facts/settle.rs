//! Settles every doubt about one file: metric, dates, decimals, zone, interval and scale.

use std::collections::BTreeMap;

use ruscope::scenario::ImportedFile;

use super::{
    AccountState, Facts, Offer, Price, Series,
    reading::{Reading, Times},
};
use crate::{
    Answers, Choice, DateOrder, DecimalMark, Problem,
    export::{self, Export},
    limits,
    metric::{self, Aggregation, Metric},
    remarks::Remarks,
    samples::Block,
    time::{HOUR, gcd, hull},
};

/// Intervals that a scraper with a slightly unsteady clock may be aiming at.
const USUAL_STEPS: [i64; 12] = [5, 10, 15, 20, 30, 60, 120, 300, 600, 900, 1_800, HOUR];

/// The series of one metric, each with its aggregation.
type Read<'a> = Vec<(&'a export::Series, Aggregation)>;

struct Settling<'a> {
    export: &'a Export,
    answers: &'a Answers,
    remarks: &'a mut Remarks,
    is_alone: bool,
    has_asked: bool,
    notes: Vec<String>,
    /// Steps laid out so far, against their limit.
    steps: usize,
}

/// The file's facts, or `None` after asking about it. `has_utc_data` says whether another file's times are in UTC.
pub fn settle(
    export: &Export,
    answers: &Answers,
    (is_alone, has_utc_data): (bool, bool),
    remarks: &mut Remarks,
) -> Result<Option<ImportedFile>, Problem> {
    let notes = export.notes.clone();
    let mut file = Settling { export, answers, remarks, is_alone, has_asked: false, notes, steps: 0 };
    let mut series = Vec::new();
    if !export.series.is_empty() {
        let by_metric = file.by_metric();
        let reading = file.reading(by_metric.keys().eq([&Metric::Normalized]), has_utc_data);
        for (metric, read) in by_metric {
            if !file.has_asked {
                series.extend(file.series(metric, read, reading).map_err(|it| it.of(&export.name))?);
            }
        }
    }
    let facts = Facts { series, notes: file.notes, ..stated(export) };
    Ok((!file.has_asked).then(|| facts.store(&export.name, export.format)))
}

/// What needs no settling.
fn stated(export: &Export) -> Facts {
    let mut requested = export.requested.clone();
    requested.extend(export.series.iter().filter_map(|series| series.metric));
    requested.sort();
    requested.dedup();
    let account = export.accounts.last().map(|it| AccountState {
        account: it.account.clone(),
        serverless: it.serverless,
        dynamic_scaling: it.states_scaling.then_some(it.account.dynamic_scaling),
    });
    let offer = |it: &export::Offer| Offer {
        labels: it.labels.clone(),
        setting: it.setting,
        minimum: it.minimum.filter(|rus| rus.0 > 0),
        partitions: it.partitions,
    };
    let price = |it: &export::Price| Price {
        region: it.region.clone(),
        meter: it.meter.field().into(),
        rate: it.rate,
        currency: it.currency.clone(),
        effective: it.effective.clone(),
    };
    Facts {
        account_names: export.account_names.clone(),
        subscription: export.subscription.clone(),
        resource_group: export.resource_group.clone(),
        account,
        offers: export.offers.iter().map(offer).collect(),
        prices: export.prices.iter().map(price).collect(),
        requested,
        cut_off: export.cut_off.clone(),
        is_table: export.is_table,
        ..Facts::default()
    }
}

impl<'a> Settling<'a> {
    fn answer<T>(&self, pick: impl Fn(&'a Answers) -> Option<T>) -> Option<T> {
        self.answers.get(&self.export.name, pick)
    }

    fn ask(&mut self, key: &'static str, text: &str, choices: Vec<Choice>) {
        let name = &self.export.name;
        self.remarks.ask(key, (!self.is_alone).then_some(name), format!("{name}: {text}"), choices);
        self.has_asked = true;
    }

    fn by_metric(&mut self) -> BTreeMap<Metric, Read<'a>> {
        let answered = self.answer(|answers| metric::answered(answers.metric.as_ref()?));
        let mut by_metric = BTreeMap::<Metric, Read>::new();
        for series in &self.export.series {
            let Some((metric, implied)) = series.metric.map(|it| (it, Aggregation::Unstated)).or(answered)
            else {
                let choices = metric::CHOICES.map(|(value, label)| Choice::new(value, label));
                self.ask("metric", "what do the values measure?", choices.into());
                break;
            };
            let aggregation = match series.aggregation {
                Aggregation::Unstated => implied,
                // A total of RU/s is over containers or partitions, not over time.
                Aggregation::Total if metric == Metric::Rate => Aggregation::Unstated,
                stated => stated,
            };
            by_metric.entry(metric).or_default().push((series, aggregation));
        }
        by_metric
    }

    fn reading(&mut self, only_percentages: bool, has_utc_data: bool) -> Reading {
        let Export { clock, notation, local_time, utc_time, .. } = self.export;
        let order = self.answer(|answers| answers.date_order);
        if let (Some(date), None) = (&clock.ambiguous, order) {
            let choices = vec![Choice::new("dmy", "Day first"), Choice::new("mdy", "Month first")];
            self.ask("dateOrder", &format!("does the day or the month come first in {date}?"), choices);
        }
        let mut mark = notation.mark.or(self.answer(|answers| answers.decimal_mark));
        if let (Some(number), None) = (&notation.ambiguous, mark) {
            if only_percentages {
                mark = Some(if number.contains(',') { DecimalMark::Comma } else { DecimalMark::Point });
            } else {
                let choices =
                    vec![Choice::new("point", "A point: 1,234.5"), Choice::new("comma", "A comma: 1.234,5")];
                self.ask("decimalMark", &format!("{number} reads two ways. Which mark is decimal?"), choices);
            }
        }
        let zoneless = clock.zoneless && !utc_time;
        let offset = self.answer(|answers| answers.utc_offset_minutes).filter(|_| zoneless);
        if offset.is_none() && zoneless {
            if *local_time && has_utc_data {
                let text = "its times are local. How many minutes ahead of UTC are they? Behind is negative.";
                self.ask("utcOffsetMinutes", text, Vec::new());
            } else {
                self.notes.push("The times have no zone, and were read as UTC.".into());
            }
        }
        if notation.rounded {
            let text = "Numbers such as 1.23 K have lost digits. In Grafana, turn off \"Formatted data\".";
            self.notes.push(text.into());
        }
        let swaps = clock.ambiguous.is_some() && order == Some(DateOrder::Dmy);
        Reading {
            swap: swaps.then_some(clock.ambiguous_offset),
            shift: -60 * i64::from(offset.unwrap_or(0)),
            snap: None,
            mark: mark.unwrap_or(DecimalMark::Point),
        }
    }

    /// Every series of one metric that has a value and a usable aggregation.
    fn series(&mut self, metric: Metric, read: Read, mut reading: Reading) -> Result<Vec<Series>, Problem> {
        let scan = |reading| read.iter().map(|it| Times::of(&it.0.samples, &reading)).collect::<Vec<_>>();
        let mut times = scan(reading);
        let mut step = self.step(metric, &read, &times);
        if self.export.is_table && metric != Metric::LogCharge && step % 60 != 0 {
            reading.snap = unsteady_step(&read, &reading, step, metric)?;
            if let Some(snap) = reading.snap {
                self.notes
                    .push(format!("The times are a little uneven, and were rounded to {snap} seconds."));
                (step, times) = (snap, scan(reading));
            }
        }
        let (mut all, mut unusable) = (Vec::new(), None);
        for (&(series, aggregation), times) in read.iter().zip(&times) {
            let Some(data) = &times.data else { continue };
            if !metric.aggregations().contains(&aggregation) {
                unusable = unusable.or(Some(aggregation));
                continue;
            }
            let step = series.step.map_or(step, i64::from);
            let len = usize::try_from((data.end - data.start + step / 2) / step + 1).unwrap_or(usize::MAX);
            limits::check(len, limits::STEPS, "steps in one series")?;
            self.steps += len;
            limits::check(self.steps, limits::GRID_CELLS, "steps over all series")?;
            let values = reading.values(&series.samples, metric, (data.start, step, len))?;
            let made = Series::new((metric, aggregation), series.labels.clone(), (data.start, step), &values);
            all.extend(made.map(|mut made| {
                made.file_extent = times.extent.start..made.data.end.max(times.extent.end + step);
                made
            }));
        }
        if let Some(found) = unusable.filter(|_| all.is_empty()) {
            self.notes.push(wrong_aggregation(metric, found));
        }
        let data = hull(all.iter().map(|series| series.data.clone())).unwrap_or_default();
        let extent = hull(all.iter().map(|series| series.file_extent.clone())).unwrap_or_default();
        let are_fractions = metric == Metric::Normalized && self.are_fractions(&all)?;
        for series in &mut all {
            (series.file_data, series.file_extent) = (data.clone(), extent.clone());
            if are_fractions {
                series.multiply_by_a_hundred();
            }
        }
        Ok(all)
    }

    /// The interval of series that do not state theirs.
    fn step(&mut self, metric: Metric, read: &Read, times: &[Times]) -> i64 {
        let mut step = times.iter().fold(0, |step, times| gcd(step, times.stride));
        let origin = times.first().map_or(0, |times| times.first);
        if metric == Metric::LogCharge || step == 0 {
            // A log has no row for an idle step, so every series is needed to show the grid. So too with one row each.
            step = times.iter().fold(step, |step, times| gcd(step, times.first - origin));
        }
        let answer = self.answer(|answers| answers.step_seconds).map(i64::from);
        if metric == Metric::LogCharge {
            if self.export.clock.fractional || step <= 1 || (step % 60 != 0 && origin % step != 0) {
                return 1;
            }
            if let Some(answer) = answer.filter(|answer| step % answer == 0) {
                return answer;
            }
            // A few rows may be evenly spaced by chance.
            if times.iter().all(|times| times.extent.end - times.extent.start < 10 * step) {
                let choices =
                    vec![Choice::new(1, "One second"), Choice::new(step, &format!("{step} seconds"))];
                self.ask("stepSeconds", "how long does each row cover?", choices);
            }
            self.notes
                .push(format!("The rows are {step} seconds apart, and were read as sums over that time."));
        } else if step == 0 {
            if answer.is_none() && metric.is_total() && read.iter().any(|it| it.0.step.is_none()) {
                self.ask(
                    "stepSeconds",
                    "there is one time only. How many seconds does it cover?",
                    Vec::new(),
                );
            }
            return answer.unwrap_or(60);
        }
        step
    }

    /// Whether 1 stands for 100%, as when a spreadsheet stores 57% as 0.57.
    fn are_fractions(&mut self, percentages: &[Series]) -> Result<bool, Problem> {
        let highest = percentages.iter().fold(0.0, |highest, series| series.highest.max(highest));
        if highest > 100.0 {
            let expected = "percentages from 0 to 100. Check the metric.";
            return Err(Problem::found(highest.to_string().as_bytes(), expected));
        }
        let could_be = self.export.is_table && !self.export.notation.percent_signs && highest <= 1.0;
        if !could_be || percentages.iter().all(Series::is_whole) {
            return Ok(false);
        }
        let answer = self.answer(|answers| answers.full_scale);
        if answer.is_none() {
            let choices = vec![Choice::new(1, "0.5 is 50%"), Choice::new(100, "0.5 is half of one percent")];
            self.ask("fullScale", "no value is above 1. Are they fractions or percentages?", choices);
        }
        Ok(answer == Some(1))
    }
}

fn wrong_aggregation(metric: Metric, found: Aggregation) -> String {
    let wanted = metric.aggregations().iter().find(|it| **it != Aggregation::Unstated);
    let why = if metric == Metric::RequestUnits {
        "describes single requests, not RU/s"
    } else {
        "cannot be priced"
    };
    let (found, name, wanted) = (found.title(), metric.title(), wanted.map_or("", |wanted| wanted.title()));
    format!("The {found} of {name} {why}. Export it with the aggregation {wanted}.")
}

/// The interval that the times keep close to, if they are never as near as `stride`, their common divisor.
fn unsteady_step(
    read: &Read,
    reading: &Reading,
    stride: i64,
    metric: Metric,
) -> Result<Option<i64>, Problem> {
    let mut nearest = i64::MAX;
    for (series, _) in read {
        let times = series.samples.blocks().flat_map(Block::times).map(|time| reading.time(time));
        let mut times: Vec<_> = times.collect();
        times.sort_unstable();
        nearest =
            times.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 0).fold(nearest, i64::min);
        if nearest == stride {
            return Ok(None);
        }
    }
    let usual = USUAL_STEPS.into_iter().find(|step| (nearest - step).abs() <= step / 10);
    if usual.is_none() && metric.is_total() && nearest != i64::MAX {
        return Err(Problem::new(
            "found totals at uneven times, so their intervals are unknown. Export at one interval.",
        ));
    }
    Ok(usual)
}
