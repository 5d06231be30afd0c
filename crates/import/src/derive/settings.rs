//! A resource's setting at each time, and today.

use ruscope::{Mode, Rus, Setting, Time, rules::setting::neighbours, say, scenario::Schedule};

use super::{
    Known,
    dating::Date,
    earlier::Billed,
    grid::span,
    levels::{self, History, Shown, could_be_manual},
    life::{Life, active},
    offers, schedule,
    subjects::Subject,
};
use crate::{
    Choice, Problem,
    facts::{File, Series},
    metric::Metric,
    record::ResourceAnswers,
    remarks::Remarks,
    time::{Changes, DAY, HOUR, Span, hull, joined, overlap},
};

#[derive(Default)]
pub struct Settings {
    /// Empty while the setting is being asked for.
    pub changes: Changes<Setting>,
    /// Today's mode, unless it is being asked for.
    pub mode: Option<Mode>,
    pub schedule: Option<Schedule>,
    /// Times at which the setting may have been lower.
    pub uncertain: Vec<Span>,
    /// Before this the setting was one that no file gives, so percentages have no meaning.
    pub known_from: Option<i64>,
    /// Before this the billed levels cannot be priced either.
    pub billed_from: Option<i64>,
    pub minimum: Option<Rus>,
    /// According to an up-to-date `throughput show`.
    pub partitions: Option<u32>,
    /// Whether there is such a file.
    pub is_confirmed: bool,
    /// Whether the setting changed after the data ended.
    pub has_changed_since: bool,
    /// The answers that it rests on.
    pub answers: ResourceAnswers,
}

impl Settings {
    pub fn today(&self) -> Setting {
        let latest = self.changes.latest();
        Setting { rus: self.schedule.as_ref().map_or(latest.rus, Schedule::highest), ..latest }
    }

    pub fn ever_autoscale(&self) -> bool {
        self.changes.0.iter().any(|(_, setting)| setting.mode == Mode::Autoscale)
    }
}

/// The times for which the autoscale max was exported so that every resource with one would show it.
pub fn max_exported(files: &[File]) -> Vec<Span> {
    let extent = |file: &File| {
        let maxima = || file.facts.series.iter().filter(|series| series.metric == Metric::AutoscaleMax);
        let is_complete = file.facts.requested.contains(&Metric::AutoscaleMax)
            && !file.facts.cut_off.contains(&Metric::AutoscaleMax);
        // A reply with no series has no times either.
        is_complete.then(|| hull(maxima().map(|it| it.file_extent.clone())).unwrap_or(i64::MIN..i64::MAX))
    };
    joined(files.iter().filter_map(extent))
}

pub fn of(subject: &Subject, life: Life, known: &Known, remarks: &mut Remarks) -> Result<Settings, Problem> {
    let (label, answers) = (&subject.label, known.answers_for(subject));
    let (maxima, billed) = (subject.active(Metric::AutoscaleMax), subject.active(Metric::Provisioned));
    let is_provisioned = known.serverless == Some(false)
        || !(maxima.is_empty() && billed.is_empty() && subject.of(Metric::Normalized).is_empty());
    let is_possible = |it: &Setting| it.mode != Mode::Serverless || !is_provisioned;
    let latest_offer = subject.offers.iter().map(|(_, offer)| offer.setting).rfind(is_possible);
    let stated_mode = latest_offer.map(|setting| setting.mode);
    if known.serverless == Some(true) || stated_mode.or(answers.mode) == Some(Mode::Serverless) {
        let is_answered = known.serverless != Some(true) && stated_mode.is_none();
        if is_answered && is_provisioned {
            let field = known.answers.path(subject.key(), "mode", |answers| answers.mode.is_some());
            let message =
                "found serverless, but the files show provisioned throughput; expected manual or autoscale";
            return Err(Problem::answer(&field, message));
        }
        let (mode, rus) = (Mode::Serverless, Rus(0));
        let answers = ResourceAnswers { mode: is_answered.then_some(mode), ..ResourceAnswers::default() };
        let changes = Changes(vec![(0, Setting { mode, rus })]);
        return Ok(Settings { changes, mode: Some(mode), answers, ..Settings::default() });
    }

    let shown = Shown::of(&maxima, &billed)?;
    let scaled = active(&subject.of(Metric::Autoscaled));
    let end = span(&subject.all()).map_or(0, |span| span.end);
    let said_mode = stated_mode.or(answers.mode);
    let is_watched = |span: &Span| {
        known
            .max_exported
            .iter()
            .any(|it| it.start <= span.start.saturating_add(DAY) && span.end - DAY <= it.end)
    };
    let is_moving = !could_be_manual(&shown.billed.values, shown.grid.step);
    let is_max_missing = maxima.is_empty() && !is_watched(&shown.grid.span(0..shown.grid.len));
    let (was_autoscale, is_never_autoscale) = match latest_offer {
        Some(today) if today.mode == Mode::Manual && is_max_missing => {
            let billed = Billed::of(subject, &shown)?;
            (billed.began_on_autoscale(today), billed.rules_out_autoscale())
        }
        _ => (false, false),
    };
    let has_silence = !maxima.is_empty() && shown.maxima.values.iter().any(|max| max.is_nan());
    let beside_load = has_silence.then(|| Billed::of(subject, &shown)).transpose()?;
    let is_manual = |span: &Span, levels: &[f64]| {
        let is_steady = could_be_manual(levels, shown.grid.step);
        let has_floor =
            |max: Setting| max.mode == Mode::Autoscale && levels.contains(&(max.rus.0 as f64 / 10.0));
        let is_scaled = scaled.as_ref().is_some_and(|scaled| overlap(scaled, span).is_some());
        // However often it moves, a level with no max behind it was set by hand or by a script.
        let is_rescaled = (is_watched(span) || is_never_autoscale)
            && levels.iter().all(|level| level.is_nan() || levels::is_valid(Mode::Manual, *level));
        if was_autoscale || (maxima.is_empty() && is_scaled) {
            false
        } else if span.end == shown.grid.end() && said_mode == Some(Mode::Manual) {
            is_steady || is_rescaled || (stated_mode.is_none() && maxima.is_empty())
        } else if !maxima.is_empty() {
            // The metric reports this resource, so a long silence is a time without a max, or else a hole.
            let verdicts: Vec<_> = shown
                .maxima_beside(span)
                .filter_map(|max| beside_load.as_ref()?.is_billed_by(max, span))
                .collect();
            match span.end - span.start {
                _ if verdicts.contains(&true) => false,
                DAY.. => is_rescaled && (is_steady || !verdicts.is_empty()),
                length => {
                    length >= 6 * HOUR && is_rescaled && is_steady && !latest_offer.is_some_and(has_floor)
                }
            }
        } else {
            let is_denied = stated_mode.is_none() && answers.mode == Some(Mode::Autoscale);
            is_watched(span) && is_steady && !is_denied && !latest_offer.is_some_and(has_floor)
        }
    };
    let mut history = shown.history(&is_manual, label)?;
    let mut settings = Settings { schedule: schedule::recognise(&history), ..Settings::default() };
    history.fill_holes(settings.schedule.as_ref());
    if is_max_missing && is_moving && !is_never_autoscale && !history.changes.is_empty() {
        let advice = "If it was, add AutoscaleMaxThroughput.";
        remarks.note(format_args!("{label}: its billed level moves as on autoscale. {advice}"));
    }

    let offers = offers::dated(subject, life, &history, &settings.schedule, known)?;
    let today = offers.iter().rev().find(|(date, _)| *date == Date::Today).map(|(_, offer)| *offer);
    let History { changes, uncertain, .. } = history;
    (settings.changes, settings.uncertain) = (changes, uncertain);
    if settings.changes.is_empty() && !offers.is_empty() {
        offers::hold_throughout(&mut settings, &offers, &shown, subject, remarks)?;
    }
    if let Some(offer) = today {
        let setting = levels::setting(offer.setting.mode, offer.setting.rus.0 as f64, label)?;
        if !offers::fits(setting, settings.changes.latest(), &settings.schedule) {
            (settings.schedule, settings.has_changed_since) = (None, true);
            settings.changes.push(end, setting);
            if maxima.iter().chain(&billed).all(|series| series.step > HOUR) {
                // A day's highest setting would hide a script that lowers it every night.
                settings.uncertain.push(shown.grid.span(0..shown.grid.len));
            }
        }
        // The minimum seldom falls, so the highest of those for this setting is the safe one.
        let alike = offers.iter().filter(|(date, it)| *date == Date::Today && it.setting == offer.setting);
        settings.minimum = alike.filter_map(|(_, it)| it.minimum).max();
        (settings.partitions, settings.is_confirmed) = (offer.partitions, true);
    } else if !offers.is_empty() && life.until.is_none() {
        remarks.note(format_args!(
            "{label}: its \"throughput show\" matches an earlier export, so today's setting is from the latest data."
        ));
    }

    if settings.changes.is_empty() {
        let has_own = subject.series.iter().any(|series| series.metric.shows_throughput());
        let has_no_max =
            has_own && billed.is_empty() && is_watched(&span(&subject.all()).unwrap_or_default());
        settings.mode =
            scaled.map(|_| Mode::Autoscale).or(has_no_max.then_some(Mode::Manual)).or(answers.mode);
        settings.answers = ResourceAnswers { partitions: None, ..answers };
        if let Some((mode, rus)) = settings.mode.zip(answers.rus) {
            settings.changes.push(0, answered(mode, Rus(rus), subject, known, remarks)?);
        } else if life.until.is_none() {
            let needs_rus = answers.rus.is_none() && (settings.mode.is_some() || billed.is_empty());
            ask(subject, settings.mode, needs_rus, is_provisioned, remarks);
        }
    } else {
        let today = settings.today();
        settings.mode = Some(today.mode);
        if is_max_missing && stated_mode.is_none() {
            settings.answers.mode = answers.mode;
        }
        if answers.rus.is_some_and(|rus| rus != today.rus.0)
            || answers.mode.is_some_and(|it| it != today.mode)
        {
            remarks.note(format_args!(
                "{label}: the files state the setting, so it was used in place of the answer."
            ));
        }
    }
    if let Some(until) = serverless_until(subject).filter(|_| !settings.changes.is_empty()) {
        let mut changes = Changes(vec![(0, Setting { mode: Mode::Serverless, rus: Rus(0) })]);
        changes.push(until, settings.changes.at(until));
        settings.changes.0.iter().filter(|it| it.0 > until).for_each(|it| changes.push(it.0, it.1));
        (settings.changes, settings.known_from) = (changes, settings.known_from.max(Some(until)));
        remarks.note(say!(
            "{}: it served requests with no throughput until {}, so it counts as serverless until then.",
            label,
            Time(until)
        ));
    }
    if let Some(schedule) = &settings.schedule {
        let period = if schedule.0.len() == Schedule::DAY { "day" } else { "week" };
        let (lowest, highest) = (schedule.lowest(), schedule.highest());
        remarks.note(say!(
            "{}: its setting moves between {} and {} RU/s every {}, and was read as a schedule.",
            label,
            lowest,
            highest,
            period
        ));
    }
    Ok(settings)
}

/// When throughput began for the whole account, if requests were served for a day or more without any.
fn serverless_until(subject: &Subject) -> Option<i64> {
    let billed = subject.active(Metric::Provisioned);
    let until = active(&billed)?.start;
    let is_first = |it: &&Series| {
        it.file_extent.start + DAY <= until && it.file_active().is_some_and(|all| all.start + DAY > until)
    };
    let began = |metric| active(&subject.of(metric)).map(|span| span.start);
    let is_converted = billed.iter().any(is_first)
        && began(Metric::RequestUnits)? + DAY <= until
        && [Metric::Normalized, Metric::AutoscaleMax, Metric::Autoscaled]
            .into_iter()
            .all(|metric| began(metric).is_none_or(|start| start + DAY > until));
    is_converted.then_some(until)
}

fn answered(
    mode: Mode,
    rus: Rus,
    subject: &Subject,
    known: &Known,
    remarks: &mut Remarks,
) -> Result<Setting, Problem> {
    if known.answers.get(subject.key(), |it| it.rus).is_none() && known.has_new_load(subject) {
        remarks.note(say!(
            "{}: the new data was read against the {} RU/s given earlier.",
            &subject.label,
            rus
        ));
    }
    if neighbours(mode, rus) == [rus; 2] {
        return Ok(Setting { mode, rus });
    }
    let message =
        say!("found {}; {} takes multiples of {}, from {}", rus, mode.name(), mode.step(), mode.lowest());
    Err(Problem::answer(&known.answers.path(subject.key(), "rus", |answers| answers.rus.is_some()), message))
}

fn ask(subject: &Subject, mode: Option<Mode>, needs_rus: bool, is_provisioned: bool, remarks: &mut Remarks) {
    let (key, name) = (Some(subject.key()), &subject.label);
    if mode.is_none() {
        let mut choices = vec![Choice::new("manual", "Manual"), Choice::new("autoscale", "Autoscale")];
        choices.extend((!is_provisioned).then(|| Choice::new("serverless", "Serverless")));
        remarks.ask("mode", key, format!("Which throughput mode was {name} on during the export?"), choices);
    }
    if needs_rus {
        let what = match mode {
            Some(Mode::Autoscale) => "autoscale max RU/s",
            Some(_) => "manual RU/s",
            None => "manual RU/s or autoscale max",
        };
        remarks.ask("rus", key, format!("What was the {what} of {name} during the export?"), Vec::new());
    }
}
