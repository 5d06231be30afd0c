//! The bill as line items, each with its arithmetic.

use ruscope_rules::{Metering, bill};

use crate::load::Side;
use crate::prelude::*;
use crate::pricing::{Ledger, Needs, PricedAccount, Purchase, Rate, Tariff, storage};
use crate::scenario::Meter;
use crate::words;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub kind: LineKind,
    pub label: Phrase,
    /// Indexes into the scenario's resources and regions.
    pub resource: Option<usize>,
    pub region: Option<usize>,
    /// How much is billed over the report's hours, in words.
    pub quantity: Phrase,
    pub cost: Option<Money>,
    pub monthly: Option<Money>,
    pub certainty: Certainty,
    pub working: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum LineKind {
    Throughput,
    /// Negative: the throughput that a reservation pays for.
    Covered,
    Reservation,
    Storage,
    Backup,
}

pub(crate) fn lines(account: &PricedAccount, side: Side) -> Vec<Line> {
    let mut lines = Vec::new();
    for resource in 0..account.models.len() {
        lines.extend(
            (0..account.tariff.regions.len())
                .map(|region| throughput_line(account, account.ledger(), side, resource, region)),
        );
    }
    reservation_lines(account, side, &mut lines);
    for charge in storage::charges(account.ledger(), account.scenario.account.backup, account.stored()) {
        let (kind, what, rule) = match charge.meter {
            Meter::Storage => (LineKind::Storage, "Storage", Rule::BillStorage),
            Meter::PeriodicBackup => (LineKind::Backup, "Backup copies past the free two", Rule::BillBackup),
            _ => (LineKind::Backup, "Continuous backup", Rule::BillBackup),
        };
        let paid = charge.size - charge.free;
        let (mut working, mut quantity) = (Vec::new(), say!("{} GB", paid));
        if charge.free > Storage(0) {
            quantity = say!("{} GB, of which {} free", charge.size, charge.free);
            working
                .push(say!("{} GB − {} GB free = {} GB", charge.size, charge.free, paid).by(Rule::FreeTier));
        }
        working.extend(rate_reason(charge.rate));
        working.push(say!("{} GB × {} = {} a month", paid, price(charge.rate), charge.monthly).by(rule));
        lines.push(Line {
            kind,
            label: say!("{} in {}", what, &account.tariff.regions[charge.region].name),
            resource: None,
            region: Some(charge.region),
            quantity,
            cost: Some(bill::prorated(charge.monthly, account.hours())),
            monthly: Some(charge.monthly),
            certainty: Certainty::Estimate.when(charge.rate.estimated),
            working,
        });
    }
    lines
}

/// A line for a cost over the report's hours, whose working ends by scaling it to a month.
fn hourly_line(
    account: &PricedAccount,
    kind: LineKind,
    label: Phrase,
    quantity: Phrase,
    cost: Option<Money>,
    mut working: Vec<Reason>,
) -> Line {
    let monthly = cost.map(|cost| bill::monthly(cost, account.hours()));
    if let Some((cost, monthly)) = cost.zip(monthly) {
        let text = say!("{} × {} ÷ {} h = {} a month", cost, bill::HOURS_PER_MONTH, account.hours(), monthly);
        working.push(text.by(Rule::BillRates));
    }
    Line {
        kind,
        label,
        resource: None,
        region: None,
        quantity,
        cost,
        monthly,
        certainty: Certainty::Exact,
        working,
    }
}

pub(crate) fn throughput_line(
    account: &PricedAccount,
    ledger: &Ledger,
    side: Side,
    resource: usize,
    region: usize,
) -> Line {
    let replay = &ledger.replays[resource];
    let mode = replay.trial.setting.mode;
    let mut working = Vec::new();
    let (quantity, cost) = if mode == Mode::Serverless {
        let served = replay.levels(side).served.as_ref().map(|served| served.iter().sum::<f64>());
        working.extend(serverless_working(account, served));
        (
            served.map_or(say!("An unknown number of RU"), |served| say!("{} million RU", served / 1e8)),
            ledger.resource_cost(side, resource),
        )
    } else {
        let (billed, rus) = (replay.levels(side).totals[region], replay.trial.setting.rus);
        working.push(match mode {
Mode::Manual if replay.trial.schedule.is_some() => say!("The schedule's RU/s add up to {} RU/s-hours", billed).by(Rule::BillManual),
Mode::Autoscale if !replay.has_one_bill() => {
    let [least, most] = Side::BOTH.map(|side| replay.levels(side).totals[region]);
    say!("The data allows from {} to {} RU/s-hours, between the floor and the max of {}", least, most, rus).by(Rule::Evidence)
}
_ if replay.is_observed => say!("The levels that Azure billed at this setting, with any other hours calculated, add up to {} RU/s-hours", billed).by(Rule::Metrics),
                Mode::Manual => {
                    say!("{} RU/s × {} h = {} RU/s-hours", rus, account.hours(), billed).by(Rule::BillManual)
                }
                _ => say!(
                    "Each hour's peak, kept between the floor and the max of {}, adds up to {} RU/s-hours",
                    rus,
                    billed
                )
                .by(Rule::BillHourlyPeak),
            });
        let stand_ins = replay.levels(side).stand_ins.len();
        if stand_ins > 0 {
            working.push(say!("Of those hours, {} do not stand for the month ahead, and are priced like the same hour of a day that does", stand_ins).by(Rule::Evidence));
        }
        let free = ledger.free_hours(side, resource, region).iter().copied().sum();
        let (units, cost) = meter_working(account, mode, region, billed, free, "RU/s-hours", &mut working);
        (say!("{} unit(s)", units), Some(cost))
    };
    let label =
        say!("{}, {} in {}", account.name(resource), mode.name(), &account.tariff.regions[region].name);
    Line {
        resource: Some(resource),
        region: Some(region),
        certainty: ledger.certainty_of(replay, side),
        ..hourly_line(account, LineKind::Throughput, label, quantity, cost, working)
    }
}

/// Adds the steps from a billed level to its cost, and returns the meter units and that cost.
pub(super) fn meter_working(
    account: &PricedAccount,
    mode: Mode,
    region: usize,
    billed: Rus,
    free: Rus,
    unit: &str,
    working: &mut Vec<Reason>,
) -> (f64, Money) {
    let (metering, rate, paid) =
        (account.tariff.metering(mode, region), account.tariff.throughput(mode, region), billed - free);
    let (units, cost) = (bill::units(bill::meter(paid, metering)), account.tariff.cost(mode, region, paid));
    if free > Rus(0) {
        working.push(say!("{} − {} free = {} {}", billed, free, paid, unit).by(Rule::FreeTier));
    }
    working.extend(rate_reason(rate));
    let multiplier = metering.multiplier();
    let times = if multiplier == Factor::ONE { say!("") } else { say!(" × {}", multiplier) };
    let rule = match metering {
        Metering { mode: Mode::Autoscale, .. } => Rule::BillMultiplier,
        _ if multiplier != Factor::ONE => Rule::BillZones,
        _ => Rule::BillManual,
    };
    working.push(
        say!("{} {} ÷ 100{} = {} unit(s) × {} = {}", paid, unit, times, units, price(rate), cost).by(rule),
    );
    (units, cost)
}

pub(crate) fn serverless_working(account: &PricedAccount, served: Option<f64>) -> Vec<Reason> {
    let Some(served) = served else {
        return vec![words::modes::unknown_consumption()];
    };
    let rate = account.tariff.throughput(Mode::Serverless, 0);
    let zones = account.tariff.metering(Mode::Serverless, 0).multiplier();
    let times = if zones == Factor::ONE { say!("") } else { say!(" × {} for zones", zones) };
    let cost = account.ledger().serverless_cost(served);
    let text = say!("{} RU ÷ 1,000,000{} × {} = {}", served / 100.0, times, price(rate), cost);
    rate_reason(rate).into_iter().chain([text.by(Rule::ServerlessBill)]).collect()
}

fn reservation_lines(account: &PricedAccount, side: Side, lines: &mut Vec<Line>) {
    let held = &account.held;
    if held.rus == Rus(0) {
        return;
    }
    let needs = Needs::of(account.ledger(), side);
    for (region, (worth, units)) in
        needs.worth(held.rus).into_iter().zip(needs.covered_units(held.rus)).enumerate()
    {
        let (tariff, rate) =
            (&account.tariff.regions[region], account.tariff.throughput(Mode::Manual, region));
        let working = vec![
            say!("Each unit here draws {} of the reservation, after the regions before it", tariff.ratio)
                .by(Rule::ResRatios),
            say!("{} unit(s) covered × {} = {}", units, price(rate), worth).by(Rule::ResConsumption),
        ];
        let label = say!("Covered by reservation in {}", &tariff.name);
        let line =
            hourly_line(account, LineKind::Covered, label, say!("{} unit(s)", -units), Some(-worth), working);
        lines.push(Line { region: Some(region), ..line });
    }
    for (reservation, purchases) in &held.reservations {
        let cost = purchases
            .iter()
            .map(|purchase| purchase.hourly)
            .sum::<Money>()
            .mul_div(account.hours() as u128, 1);
        let working = purchases.iter().map(|purchase| purchase_working(&account.tariff, purchase)).collect();
        let label = say!("{}-year reservation", reservation.years);
        lines.push(hourly_line(
            account,
            LineKind::Reservation,
            label,
            say!("{} RU/s", reservation.rus),
            Some(cost),
            working,
        ));
    }
}

pub(crate) fn purchase_working(tariff: &Tariff, purchase: &Purchase) -> Reason {
    let (list, off) =
        (Value::Price(tariff.reservation_list_price().to_f64()), Value::Share(purchase.discount));
    let monthly = bill::monthly(purchase.hourly, 1);
    say!(
        "{} × {} RU/s at {} a unit, less {}, is {} a month",
        purchase.quantity,
        purchase.size_rus,
        list,
        off,
        monthly
    )
    .by(Rule::ResTiers)
}

fn price(rate: Rate) -> Value {
    Value::Price(rate.net.to_f64())
}

fn rate_reason(rate: Rate) -> Option<Reason> {
    let list = Value::Price(rate.list.to_f64());
    (rate.net != rate.list)
        .then(|| say!("{} less the negotiated discount = {}", list, price(rate)).by(Rule::BillRates))
}
