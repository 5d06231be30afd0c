//! What is derived from the simulated Azure's exports, against what truly happened. No bill is involved.

use ruscope::{
    Scenario, Time,
    scenario::{Measure, Resource, Trace},
};
use ruscope_import::{Answers, Importer, Outcome};
use ruscope_simulation::{self as truth, Case, Kind, export};

type Checked = Result<(), String>;

fn same<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> Checked {
    if found == expected { Ok(()) } else { Err(format!("{what} is {found:?}, truly {expected:?}")) }
}

/// `RUSCOPE_SEEDS=0..5000` gives a longer run.
#[test]
fn lifetimes_settings_partitions_and_loads_are_the_true_ones() {
    let seeds = std::env::var("RUSCOPE_SEEDS").unwrap_or("0..100".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let fault = |seed| {
        let case = Case::from_seed(seed);
        check(&case).err().map(|fault| format!("seed {seed}: {fault}\n    {case}"))
    };
    let faults: Vec<_> = (first.parse().unwrap()..end.parse().unwrap()).filter_map(fault).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn check(case: &Case) -> Checked {
    let mut importer = Importer::default();
    for file in export(&case.account, &case.flaws) {
        importer.read(&file.name, file.text.as_bytes()).map_err(|problem| problem.to_string())?;
    }
    let scenario = match importer.resolve(&Answers::default(), None) {
        Ok(Outcome::Done(imported)) => imported.scenario,
        other => return Err(format!("{other:?}").chars().take(300).collect()),
    };
    let Scenario { account, resources, deleted, .. } = &scenario;
    let (hours, start) = (case.account.hours, case.account.start.timestamp());
    let life = |from: Option<Time>, until: Option<Time>| {
        let hour = |time: Time| ((time.0 - start) / 3_600) as usize;
        from.map_or(0, hour)..until.map_or(hours, hour)
    };
    let is_complete = case.flaws.lose_nothing();
    if is_complete {
        let all = account.regions.iter().chain(&account.former_regions);
        let mut found: Vec<_> = all.map(|it| life(it.from, it.until)).map(|it| (it.start, it.end)).collect();
        let mut lives: Vec<_> = case.account.regions.iter().map(|it| (it.life.start, it.life.end)).collect();
        found.sort_unstable();
        lives.sort_unstable();
        same("regions", found, lives)?;
        same("deleted", deleted.len(), case.account.resources.len() - resources.len())?;
    }
    if case.flaws.cut_off.is_none() {
        same("resources", resources.len(), case.account.living().count())?;
    }
    for found in resources.iter().chain(deleted) {
        let real = case.account.resources.iter().find(|it| it.name == found.name);
        let Some(real) = real.filter(|it| it.life.end == hours || is_complete) else { continue };
        let existing = found.existing.as_ref().unwrap();
        if is_complete {
            same("life", life(existing.from, existing.until), real.life.clone())?;
            same("storage", (found.storage_gb - real.gb_at(real.life.end - 1)).abs() < 0.01, true)?;
        }
        resource(case, found, real).map_err(|fault| format!("{}: {fault}", real.name))?;
    }
    Ok(())
}

fn resource(case: &Case, found: &Resource, real: &truth::Resource) -> Checked {
    let first_hour = case.account.start.timestamp() / 3_600;
    let (mode, rus) = (format!("{:?}", found.mode), found.setting().rus.0);
    same("setting", (mode, rus), (format!("{:?}", real.setting_today().mode), real.highest_ahead()))?;
    same("schedule", found.schedule.is_some(), real.scheduled)?;
    if let Some(schedule) = &found.schedule {
        let is_wrong = |hour: &usize| schedule.at(first_hour + *hour as i64).0 != real.settings[*hour].rus;
        same("first wrong hour of the schedule", real.life.clone().find(is_wrong), None)?;
    }
    if let Some(count) = found.existing.as_ref().unwrap().partitions {
        same("partitions", count as usize, real.partitions_today().len())?;
    }
    match found.trace().filter(|it| it.measure == Measure::Peak && it.names_partitions()) {
        Some(trace) => loads(case, trace, real),
        None => same("peaks by partition", case.flaws.lose_nothing() && !case.account.is_serverless(), false),
    }
}

/// A value is the true peak, or no less where the trace says that it is only a most.
fn loads(case: &Case, trace: &Trace, real: &truth::Resource) -> Checked {
    let (account, step) = (&case.account, trace.step_seconds as usize / 3_600);
    let first = ((trace.start.0 - account.start.timestamp()) / 3_600) as usize;
    let mut values = 0;
    for series in &trace.series {
        let is_named =
            |name: &str| series.region.as_ref().is_none_or(|it| *it == ruscope::price_list::canonical(name));
        for (at, value) in series.rus.values().enumerate().filter_map(|(at, value)| Some((at, value?))) {
            let (from, mut served, mut budget) = (first + at * step, None::<f64>, 0f64);
            for hour in (from..from + step).filter(|hour| real.life.contains(hour)) {
                let layout = real.partitions(hour);
                let limit = real.settings[hour].budget(layout.len());
                budget = budget.max(limit);
                let own = layout.iter().find(|it| Some(it.id.to_string()) == series.partition);
                for (region, _) in account.regions_at(hour).filter(|(_, it)| is_named(it.location.name)) {
                    let load = own.map(|partition| real.asked(region, partition, hour).min(limit));
                    served = load.into_iter().chain(served).reduce(f64::max);
                }
            }
            let time = Time(trace.start.0 + (at * step) as i64 * 3_600);
            let is_most = step > 1 || trace.at_most.iter().any(|it| (it.from..it.until).contains(&time));
            let slack = budget * if case.flaws.whole_percentages { 0.011 } else { 0.000_2 };
            // Nothing shows which of several partitions that never had load was the one to split.
            let fits = served
                .map_or(value == 0.0 || is_most || case.flaws.daily.contains(&Kind::Partitions), |served| {
                    value >= served - slack && (is_most || value <= served + slack)
                });
            if !fits {
                let place = (&series.region, &series.partition);
                return Err(format!("{place:?} has {value} in hour {from}, truly {served:?}"));
            }
            values += 1;
        }
    }
    let in_hour = |hour| real.partitions(hour).len() * account.regions_at(hour).count();
    let is_short = values != real.life.clone().map(in_hour).sum::<usize>();
    same("a lack of values", is_short && case.flaws.lose_nothing(), false)
}
