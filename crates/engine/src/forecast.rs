//! `forecast`: the bill month by month as storage and traffic grow.

use ruscope_rules::minimum;

use crate::growth;
use crate::load::{Replay, Side, Trial};
use crate::prelude::*;
use crate::pricing::{Cost, Held, Ledger, PricedAccount, Tariff, allowance};
use crate::words;

pub const MAX_MONTHS: u32 = 121;
/// Past this many for one resource, the raises of a month are told as one.
const SINGLE_RAISES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ForecastOptions {
    /// How many entries to return, today included.
    pub months: u32,
    /// Leaves the settings as they are while traffic grows, so that the throttling shows instead.
    pub hold_settings: bool,
}

impl Default for ForecastOptions {
    fn default() -> ForecastOptions {
        ForecastOptions { months: 12, hold_settings: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    /// The first is today.
    pub months: Vec<Month>,
    /// Each time that storage lifts a setting. One in month 0 has happened already.
    pub raises: Vec<Raise>,
    /// Each month by which growing traffic needs a higher setting.
    pub traffic_raises: Vec<TrafficRaise>,
    /// Of the monthly figures, at today's load.
    pub certainty: Certainty,
    /// For each resource, what happens to it, in words.
    pub summaries: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Month {
    /// Given the scenario's `asOf`.
    pub date: Option<Time>,
    pub monthly: Cost,
    pub resources: Vec<ResourceMonth>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourceMonth {
    pub storage_gb: f64,
    pub storage_limit_gb: Option<f64>,
    pub rus: Option<Rus>,
    /// What an idle hour bills in each region.
    pub floor_rus: Option<Rus>,
    pub partitions: u32,
    pub refused_share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Raise {
    pub resource: usize,
    /// The first of `months` that has it.
    pub month: usize,
    /// When storage passes the old limit, in months from today.
    pub months_from_now: f64,
    /// The day on which storage passes the old limit, given the scenario's `asOf`.
    pub date: Option<Time>,
    pub from_rus: Rus,
    pub to_rus: Rus,
    /// What is stored then.
    pub storage_gb: f64,
    /// What `toRus` holds, and what an idle hour bills at it.
    pub storage_limit_gb: f64,
    pub floor_rus: Option<Rus>,
    /// What the owner may then set.
    pub lowest_rus: Rus,
    /// What the raise adds to the resource's throughput each month, before any reservation.
    pub monthly_increase: Money,
    /// What lowering to `lowestRus` takes back.
    pub monthly_saving_if_lowered: Money,
    pub working: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TrafficRaise {
    pub resource: usize,
    /// An index into `months`.
    pub month: usize,
    pub date: Option<Time>,
    pub from_rus: Rus,
    pub to_rus: Rus,
}

pub(crate) fn forecast(account: &PricedAccount, options: ForecastOptions) -> Result<Forecast, Error> {
    crate::validate::range("months", options.months.into(), 1.0, MAX_MONTHS.into())?;
    let (scenario, today) = (&account.scenario, account.ledger());
    let (mut ledger, side) = (today.clone(), today.shown());
    let mut forecast = Forecast {
        months: Vec::new(),
        raises: Vec::new(),
        traffic_raises: Vec::new(),
        certainty: today.certainty(side),
        summaries: Vec::new(),
    };
    let mut settings: Vec<Rus> = scenario.resources.iter().map(|resource| resource.setting().rus).collect();
    let mut raise_counts = vec![0; settings.len()];
    for (month, traffic) in (0..options.months).zip(growth::traffic_by_month(scenario)) {
        let date = scenario.as_of.map(|today| today.plus_months(month));
        if allowance(scenario, month) != ledger.tariff.free {
            ledger = Ledger::new(Rc::new(Tariff::of(scenario, month)), ledger.hours, ledger.replays);
        }
        let (mut resources, mut stored) = (Vec::new(), Storage(0));
        for (at, rus) in settings.iter_mut().enumerate() {
            let future = Future { account, at, side, traffic };
            let storage = future.storage(month.into());
            for raise in future.storage_raises(&ledger, *rus, month, raise_counts[at] < SINGLE_RAISES) {
                (*rus, raise_counts[at]) = (raise.to_rus, raise_counts[at] + 1);
                forecast.raises.push(raise);
            }
            let needed = growth::raised_for(account, at, &today.replays[at], traffic);
            if needed > *rus && !options.hold_settings && !today.is_serverless() {
                let from_rus = core::mem::replace(rus, needed);
                forecast.traffic_raises.push(TrafficRaise {
                    resource: at,
                    month: month as usize,
                    date,
                    from_rus,
                    to_rus: needed,
                });
            }
            let trial = future.trial(*rus, storage);
            if trial != ledger.replays[at].trial {
                ledger.replace(at, Rc::new(Replay::of(&account.models[at], trial)));
            }
            let Replay { trial, refused_share, .. } = &*ledger.replays[at];
            let provisioned = trial.setting.mode != Mode::Serverless;
            stored += storage;
            resources.push(ResourceMonth {
                storage_gb: storage.to_f64(),
                storage_limit_gb: provisioned.then(|| minimum::storage_limit(trial.setting).to_f64()),
                rus: provisioned.then_some(*rus),
                floor_rus: trial.setting.idle_level(),
                partitions: account.models[at]
                    .constraints
                    .partitions(trial.setting, storage)
                    .max(trial.partitions),
                refused_share: *refused_share,
            });
        }
        let monthly =
            ledger.monthly(side, &Held::of(scenario, &ledger.tariff, month), scenario.account.backup, stored);
        forecast.months.push(Month { date, monthly, resources });
    }
    forecast.summaries = summaries(account, &forecast);
    Ok(forecast)
}

fn summaries(account: &PricedAccount, forecast: &Forecast) -> Vec<Phrase> {
    let (first, last) = (&forecast.months[0], &forecast.months[forecast.months.len() - 1]);
    let is_paid = |month: &&Month| month.monthly.total != Some(Money::ZERO);
    let is_free = account.tariff.free.rus > Rus(0) && !is_paid(&first);
    let free = is_free
        .then(|| words::plan::free_until(forecast.months.iter().find(is_paid).map(|month| month.date)));
    let (mut by_storage, mut by_traffic) =
        (vec![None; account.models.len()], vec![None; account.models.len()]);
    forecast.raises.iter().rev().for_each(|raise| by_storage[raise.resource] = Some(raise));
    forecast.traffic_raises.iter().rev().for_each(|raise| by_traffic[raise.resource] = Some(raise));
    let summary = |(at, (now, then)): (usize, (&ResourceMonth, &ResourceMonth))| {
        let storage = match by_storage[at] {
            Some(raise) => words::plan::storage_raise(
                (raise.month, raise.date),
                [raise.from_rus, raise.to_rus, raise.lowest_rus],
                raise.monthly_increase,
            ),
            None => words::plan::no_storage_raise(now.rus, forecast.months.len() - 1),
        };
        let traffic = by_traffic[at]
            .zip(then.rus)
            .map(|(raise, last)| words::plan::traffic_raise((raise.month, raise.date), last));
        let throttling = (then.refused_share > now.refused_share + 0.001)
            .then(|| words::plan::throttled_by_then(then.refused_share));
        words::about(account, at, storage.then(traffic).then(throttling).then(free.clone()))
    };
    first.resources.iter().zip(&last.resources).enumerate().map(summary).collect()
}

/// One resource under one month's traffic.
struct Future<'a> {
    account: &'a PricedAccount,
    at: usize,
    side: Side,
    traffic: f64,
}

impl Future<'_> {
    fn storage(&self, months: f64) -> Storage {
        let resource = self.account.resource(self.at);
        Storage::from_f64(resource.storage_gb + resource.storage_growth_gb_per_month * months)
    }

    fn trial(&self, rus: Rus, storage: Storage) -> Trial {
        growth::moved_to(
            self.account,
            self.at,
            &self.account.ledger().replays[self.at].trial,
            (rus, storage),
            self.traffic,
        )
    }

    /// The raises from `rus` since the month before, each when storage passes a limit if they are told `singly`.
    fn storage_raises(&self, ledger: &Ledger, mut rus: Rus, month: u32, singly: bool) -> Vec<Raise> {
        let (resource, reached, mut raises) =
            (self.account.resource(self.at), self.storage(month.into()), Vec::new());
        loop {
            let from = Setting { mode: resource.mode, rus };
            let limit = minimum::storage_limit(from);
            if from.mode == Mode::Serverless || reached <= limit {
                return raises;
            }
            let is_single = singly && month > 0 && raises.len() < SINGLE_RAISES;
            let storage = if is_single { (limit + Storage::gb(1)).min(reached) } else { reached };
            let months = if month == 0 {
                0.0
            } else {
                (limit.to_f64() - resource.storage_gb) / resource.storage_growth_gb_per_month
            };
            let raise = self.raise(ledger, from, storage, (month, months));
            rus = raise.to_rus;
            raises.push(raise);
        }
    }

    fn raise(
        &self,
        ledger: &Ledger,
        from: Setting,
        storage: Storage,
        (month, months_from_now): (u32, f64),
    ) -> Raise {
        let (model, to) = (&self.account.models[self.at], minimum::raised_by_storage(from, storage).rus);
        let lowest_rus = model.constraints.lowest(from.mode, storage, to);
        let monthly = |rus| {
            ledger.monthly_if(self.side, self.at, &model.replay(self.trial(rus, storage))).unwrap_or_default()
        };
        let (before, after, lowered) = (monthly(from.rus), monthly(to), monthly(lowest_rus));
        // Part of a month is part of that calendar month, so that the day falls between the two entries.
        let date = self.account.scenario.as_of.map(|today| {
            let [start, end] = [0, 1].map(|more| today.plus_months(months_from_now as u32 + more).0);
            Time(
                start + ((end - start) as f64 * (months_from_now - f64::from(months_from_now as u32))) as i64,
            )
        });
        Raise {
            resource: self.at,
            month: month as usize,
            months_from_now,
            date,
            from_rus: from.rus,
            to_rus: to,
            storage_gb: storage.to_f64(),
            storage_limit_gb: minimum::storage_limit(Setting { rus: to, ..from }).to_f64(),
            floor_rus: Setting { rus: to, ..from }.idle_level(),
            lowest_rus,
            monthly_increase: after - before,
            monthly_saving_if_lowered: after - lowered,
            working: vec![
                say!(
                    "{} RU/s holds {} GB, and {} GB is stored",
                    from.rus,
                    minimum::storage_limit(from),
                    storage
                )
                .by(Rule::StorageLimit),
                say!("Azure raises it to {} RU/s: throughput goes from {} to {} a month", to, before, after)
                    .by(Rule::StorageRaise),
                say!(
                    "The lowest value you may then set is {} RU/s, which costs {} a month",
                    lowest_rus,
                    lowered
                )
                .by(from.mode.minimum_rule()),
            ],
        }
    }
}
