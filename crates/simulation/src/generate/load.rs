//! A resource's true load.

use fastrand::Rng;

use super::{between, chance, pick};
use crate::{Account, DAY, Mode, Resource, WEEK};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Steady,
    Daily,
    Batch,
    Idle,
    OfficeHours,
    Spiky,
    /// High while a schedule has raised the setting.
    Scheduled,
}

pub fn give(rng: &mut Rng, account: &Account, resource: &mut Resource) {
    use Shape::*;
    // Where some hours must stand in for others, the load repeats exactly, noise and all.
    // Which day or week stands in is a matter of choice, and then makes no difference.
    let evidence = account.evidence(resource);
    let period = match evidence.len() {
        hours if hours == account.hours => hours,
        hours if hours >= WEEK => WEEK,
        _ => DAY,
    };
    let shape = match period {
        _ if resource.scheduled => Scheduled,
        DAY => pick(rng, &[Steady, Daily, Batch]),
        _ => pick(
            rng,
            &[
                Steady,
                Steady,
                Steady,
                Daily,
                Daily,
                Daily,
                Batch,
                Batch,
                OfficeHours,
                OfficeHours,
                Spiky,
                Spiky,
                Idle,
            ],
        ),
    };
    resource.traits.push(format!("{shape:?}"));
    resource.mean_to_peak = between(rng, 0.15, 0.9);
    let mut curve = curve(rng, account, resource, shape, period);
    if evidence.start == 0 && resource.life.end == account.hours && shape != Idle && chance(rng, 0.12) {
        let start = rng.usize(0..account.hours - 12);
        let (sale, factor) = (start..start + rng.usize(2..=12), between(rng, 1.5, 3.0));
        curve[sale.clone()].iter_mut().for_each(|load| *load *= factor);
        resource.traits.push(format!("a sale in hours {sale:?}"));
        resource.sale = Some(sale);
    }
    spread(rng, account, resource, &curve, period);
    scale(rng, account, resource);
}

/// The whole account's load in each hour, where 1 is a usual peak.
fn curve(rng: &mut Rng, account: &Account, resource: &Resource, shape: Shape, period: usize) -> Vec<f64> {
    let (base, first) = (between(rng, 0.02, 0.5), rng.usize(0..DAY));
    let highest = resource.highest_ahead() as f64;
    // Spikes are alike and at least a day apart, so that no hole in the data hides the only one.
    let spikes: Vec<_> = (0..account.hours / DAY).map(|_| rng.usize(0..6) + first % 18).collect();
    let high_if = |is_high| if is_high { 1.0 } else { base };
    let at = |hour: usize| {
        let since_first = (hour + DAY - first) % DAY;
        match shape {
            Shape::Steady => 1.0,
            Shape::Idle => 0.0,
            Shape::Daily => {
                base + (1.0 - base) * (since_first as f64 / 24.0 * std::f64::consts::PI).sin().powi(2)
            }
            Shape::Batch => high_if(since_first < 3),
            Shape::OfficeHours => high_if(account.is_weekday(hour) && (9..18).contains(&(hour % DAY))),
            Shape::Spiky if hour % DAY == spikes[hour / DAY] && hour / DAY % 7 % 2 == 1 => 1.0,
            Shape::Spiky => base / 5.0,
            Shape::Scheduled => resource.settings[hour].rus as f64 / highest,
        }
    };
    let cycle: Vec<_> = (0..period).map(|hour| at(hour) * between(rng, 0.97, 1.03)).collect();
    cycle.into_iter().cycle().take(account.hours).collect()
}

/// Divides the load among partitions and regions. Writes reach every region, and reads go to one.
fn spread(rng: &mut Rng, account: &Account, resource: &mut Resource, curve: &[f64], period: usize) {
    let count = resource.partitions(0).len();
    let mut shares = vec![1.0; count];
    match rng.u8(0..4) {
        0 if count > 1 => {
            shares.fill_with(|| between(rng, 0.4, 1.6));
            resource.traits.push("skewed".into());
        }
        1 if count > 1 => {
            shares[rng.usize(..count)] = between(rng, 3.0, 12.0);
            resource.traits.push("a hot partition".into());
        }
        _ => {}
    }
    let (writes, is_unequal) = (between(rng, 0.05, 0.6), rng.bool());
    let reads: Vec<_> =
        account.regions.iter().map(|_| if is_unequal { between(rng, 0.02, 1.0) } else { 1.0 }).collect();
    for (partition, share) in shares.into_iter().enumerate() {
        let noise: Vec<_> = (0..period).map(|_| between(rng, 0.98, 1.02)).collect();
        for (hour, load) in curve.iter().enumerate() {
            let all_reads: f64 = account.regions_at(hour).map(|(region, _)| reads[region]).sum();
            for (region, _) in account.regions_at(hour) {
                let in_region = writes + (1.0 - writes) * reads[region] / all_reads;
                resource.demand[region][partition][hour] = load * share * noise[hour % period] * in_region;
            }
        }
    }
}

/// Sets the height of the load, by how full it makes the busiest partition then or from now on.
fn scale(rng: &mut Rng, account: &Account, resource: &mut Resource) {
    let mut fullest: f64 = 0.0;
    for hour in resource.life.clone() {
        let past = (resource.settings[hour], resource.partitions(hour));
        for (setting, layout) in [past, (resource.setting_ahead(hour), resource.partitions_today())] {
            for (region, _) in account.regions_at(hour) {
                let busiest = layout.iter().map(|it| resource.asked(region, it, hour)).fold(0.0, f64::max);
                fullest = fullest.max(busiest / setting.budget(layout.len()));
            }
        }
    }
    let wanted = match rng.u8(0..10) {
        0 if resource.setting_today().mode != Mode::Serverless => between(rng, 1.05, 1.5),
        1 | 2 => between(rng, 0.01, 0.2),
        _ => between(rng, 0.2, 0.95),
    };
    if fullest > 0.0 {
        resource.demand.iter_mut().flatten().flatten().for_each(|rus| *rus *= wanted / fullest);
        resource.traits.push(format!("up to {:.0}% full", wanted * 100.0));
    }
}
