//! The working behind a single hour.

use ruscope_rules::autoscale;

use super::invoice::{meter_working, serverless_working};
use crate::load::{Replay, Side};
use crate::prelude::*;
use crate::pricing::PricedAccount;

/// Why a resource is billed what it is in the report's hour at index `hour`, region by region.
pub fn explain_hour(account: &PricedAccount, resource: usize, hour: usize) -> Result<Vec<Reason>, Error> {
    account.check_resource(resource)?;
    crate::validate::range("hour", hour as f64, 0.0, (account.hours() - 1) as f64)?;
    let (ledger, model) = (account.ledger(), &account.models[resource]);
    let (replay, side, demand, mut working) =
        (&ledger.replays[resource], ledger.shown(), model.demand(), Vec::new());
    let (mode, levels) = (replay.trial.setting.mode, replay.levels(side));
    let stand_in = levels.stand_ins.iter().find(|pair| pair.0 == hour);
    let shown = stand_in.map_or(hour, |pair| pair.1);
    if stand_in.is_some() {
        let text = say!(
            "This hour does not stand for the month ahead, so it is priced like the same hour on {}",
            Time::of_hour(demand.hours[shown])
        );
        working.push(text.by(Rule::Evidence));
    }
    if mode == Mode::Serverless {
        working.extend(serverless_working(account, levels.served.as_ref().map(|served| served[hour])));
    }
    for (region, billed) in levels.by_region.iter().enumerate().filter(|_| mode != Mode::Serverless) {
        let level = Rus(billed[hour].into());
        working.extend(level_working(account, resource, replay, (region, shown), level));
        let free = ledger.free_hours(side, resource, region).get(hour).copied().unwrap_or_default();
        meter_working(account, mode, region, level, free, "RU/s", &mut working);
    }
    let refused = replay.refused_in(hour);
    if refused > 0.0 {
        let share = Value::Share(refused / model.placement.offered[hour]);
        working.push(say!("About {} of this hour's RU are throttled", share).by(Rule::Throttle));
    }
    if demand.clipped[shown] {
        working.push(
            say!("A partition was at 100%, so the data cannot show all the demand").by(Rule::Normalized),
        );
    }
    Ok(working)
}

fn level_working(
    account: &PricedAccount,
    resource: usize,
    replay: &Replay,
    (region, hour): (usize, usize),
    level: Rus,
) -> Vec<Reason> {
    let (model, trial, name) =
        (&account.models[resource], &replay.trial, &account.tariff.regions[region].name);
    let (max, then) = (trial.capacity_in(model.demand().hours[hour]), model.history.settings[hour]);
    let reported = model.demand().observed.billed_in(region, hour).exact();
    let was_otherwise = then != Setting { rus: max, ..trial.setting } || reported != Some(level);
    let earlier = reported.filter(|_| was_otherwise).map(|billed| {
        let cost = account.tariff.cost(then.mode, region, billed);
        say!("{}: Azure billed {} for a level of {} RU/s, on {} at {} RU/s. The hour is priced here as things are now", name, cost, billed, then.mode.name(), then.rus)
            .by(Rule::Metrics)
    });
    let [least, most] = Side::BOTH.map(|side| replay.levels(side).by_region[region][hour]);
    let busiest = replay.hottest[hour].to_f64() / f64::from(trial.partitions);
    let now = match trial.setting.mode {
        Mode::Manual => say!("{}: set to {} RU/s, used or not", name, level).by(Rule::BillManual),
        _ if !was_otherwise => say!("{}: Azure reported a level of {} RU/s", name, level).by(Rule::Metrics),
        _ if least != most => {
            say!("{}: the data allows a level from {} to {} RU/s", name, least, most).by(Rule::Evidence)
        }
        _ if level == autoscale::floor(max) => {
            say!("{}: the floor, {} max ÷ 10 = {} RU/s", name, max, level).by(Rule::AutoRange)
        }
        _ if level == max => say!("{}: the peak reached the max of {} RU/s", name, max).by(Rule::AutoRange),
        _ if trial.partitions == 1 && (trial.dynamic || account.tariff.regions.len() == 1) => {
            say!("{}: the hour's peak, rounded up to 100, is {} RU/s", name, level).by(Rule::BillHourlyPeak)
        }
        _ if trial.dynamic => say!(
            "{}: the peaks of {} partitions, each kept within its own range, add up to {} RU/s",
            name,
            trial.partitions,
            level
        )
        .by(Rule::AutoDynamic),
        _ => say!(
            "{}: the busiest partition anywhere peaked at {} RU/s; × {} partition(s) bills {} RU/s",
            name,
            busiest,
            trial.partitions,
            level
        )
        .by(Rule::AutoClassic),
    };
    earlier.into_iter().chain([now]).collect()
}
