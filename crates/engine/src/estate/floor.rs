//! The least that an account can draw in each hour, whichever changes are made and whatever its data hides.

use ruscope_rules::{bill, free, reservation::Term};

use crate::choosing::reserving::{self, Caution};
use crate::choosing::{self, Decision};
use crate::growth;
use crate::load::{Replay, Side};
use crate::prelude::*;
use crate::pricing::{Ledger, Needs, PricedAccount};

pub struct Floor {
    pub least: Rc<Needs>,
    /// The most, likewise. It matters where usage with a smaller discount can take a reservation first.
    pub most: Rc<Needs>,
    /// The doubt about its data that weighs most.
    pub doubt: Option<Caution>,
}

impl Floor {
    /// Each resource is taken hour by hour in whichever of its possible states draws least.
    pub fn of(account: &PricedAccount, now: &Decision, later: &Decision) -> Floor {
        let today = account.ledger();
        let (doubted, doubt) = doubted(account, later, today);
        let switches = [now, later].iter().any(|it| it.change.dynamic_scaling.is_some());
        let switched = switches.then(|| choosing::with_scaling(account, &doubted, true));
        let states: Vec<&Ledger> =
            [today, &now.ledger, &later.ledger, &doubted].into_iter().chain(&switched).collect();
        let empty = vec![vec![0; today.hours]; account.tariff.regions.len()];
        let (mut least, mut most, mut is_fixed) = (empty.clone(), empty, true);
        for (at, model) in account.models.iter().enumerate() {
            let mut replays: Vec<&Rc<Replay>> = states.iter().map(|ledger| &ledger.replays[at]).collect();
            replays.sort_by_key(|replay| Rc::as_ptr(replay));
            replays.dedup_by_key(|replay| Rc::as_ptr(replay));
            is_fixed &= replays.len() == 1 && !model.is_unused();
            add(&mut most, account, &replays, Side::Most);
            // The plan suggests deleting what is unused.
            if !model.is_unused() {
                add(&mut least, account, &replays, Side::Least);
            }
        }
        if is_fixed {
            let [least, most] = Side::BOTH.map(|side| Rc::new(Needs::of(today, side)));
            return Floor { least, most, doubt };
        }
        take_free_tier(&mut least, account);
        let [least, most] = [least, most].map(|meter| Rc::new(Needs::of_meter(&account.tariff, meter)));
        Floor { least, most, doubt }
    }

    /// The least in each month of a term. A fall in traffic that is expected lowers it, and growth is not counted on.
    pub fn months(&self, scenario: &Scenario, term: Term) -> Vec<Rc<Needs>> {
        let month = |traffic: f64| {
            if traffic < 1.0 { Rc::new(self.least.scaled(traffic)) } else { self.least.clone() }
        };
        growth::traffic_by_month(scenario).take(12 * term.years() as usize).map(month).collect()
    }
}

/// A ledger with its doubtful resources at their least. Serverless draws nothing, so it has none.
pub fn doubted(account: &PricedAccount, decision: &Decision, ledger: &Ledger) -> (Ledger, Option<Caution>) {
    if ledger.is_serverless() {
        (ledger.clone(), None)
    } else {
        reserving::doubted(account, decision, ledger)
    }
}

/// Adds each hour's lowest or highest meter RU/s among one resource's replays.
fn add(sums: &mut [Vec<u64>], account: &PricedAccount, replays: &[&Rc<Replay>], side: Side) {
    for (region, sums) in sums.iter_mut().enumerate() {
        let mut ends = vec![if side == Side::Least { u64::MAX } else { 0 }; sums.len()];
        for replay in replays {
            let metering = account.tariff.metering(replay.trial.setting.mode, region);
            for (end, &level) in ends.iter_mut().zip(&replay.levels(side).by_region[region]) {
                let meter = bill::meter(Rus(level.into()), metering).0;
                *end = if side == Side::Least { meter.min(*end) } else { meter.max(*end) };
            }
        }
        sums.iter_mut().zip(ends).for_each(|(sum, end)| *sum += end);
    }
}

/// Takes off the most that the free tier can be worth, since the changes decide which resources get it.
fn take_free_tier(meter: &mut [Vec<u64>], account: &PricedAccount) {
    let tariff = &account.tariff;
    let worth =
        (0..meter.len()).map(|region| bill::meter(tariff.free.rus, tariff.metering(Mode::Autoscale, region)));
    let mut left = vec![worth.max().unwrap_or_default(); account.hours()];
    for region in meter {
        region.iter_mut().zip(&mut left).for_each(|(meter, left)| *meter -= free::take(left, Rus(*meter)).0);
    }
}
