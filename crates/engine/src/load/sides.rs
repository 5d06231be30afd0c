//! The least and the most that a resource bills in each hour, and which of the two is given as its figure.

use core::cell::OnceCell;

use super::readings::Chosen;
use super::stand_ins::{self, StandIns};
use super::{Basis, Model, Side, Trial};
use crate::prelude::*;

/// Loads whose bills are this near, as a share of the most, leave the figure to the readings.
const ONE_LOAD: f64 = 0.01;

#[derive(Clone)]
pub struct Sides {
    pub levels: [Rc<Levels>; 2],
    /// The side that the data comes nearest to giving.
    pub shown: Side,
    pub outlook: Outlook,
    /// Whether whole weeks would bill differently.
    pub is_part_week: bool,
}

/// What the side that is shown says of the month ahead.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// The month goes no further that way.
    Bound,
    /// That, and it is the data as a whole, whose latest days differ.
    AsItWent,
    /// That, and it is how the month is expected to go.
    Expected,
    /// It is where the load has come to, and the load is still moving.
    Moving,
}

/// What is billed on one side.
pub struct Levels {
    /// RU/s by region and hour, before the free tier and multipliers. Zero for serverless.
    pub by_region: Vec<Vec<u32>>,
    /// The same, summed over the hours.
    pub totals: Vec<Rus>,
    /// For serverless, the load served in each hour, summed over its seconds, if the data says.
    pub served: Option<Vec<f64>>,
    /// The hours that are priced like others.
    pub stand_ins: StandIns,
    all_regions: OnceCell<Rc<Vec<u32>>>,
}

impl Sides {
    /// Each side's own reading of the least and the most that the hours of the data bill.
    pub fn of(model: &Model, trial: &Trial, loads: [Rc<Levels>; 2]) -> Sides {
        let (bounds, follows_load) = (&model.bounds, trial.setting.mode != Mode::Manual);
        let [least, most] = Side::BOTH.map(|side| {
            let amount = |at: usize| loads[side as usize].amount_in(at);
            match trial.basis {
                _ if !follows_load => bounds.readings.of_setting(side, amount),
                Basis::Peaks => Chosen { stand_ins: bounds.readings.whole.clone(), is_part_week: false },
                _ => bounds.readings.of_load(side, amount),
            }
        });
        let (least_is_part_week, is_part_week) =
            (least.is_part_week, least.is_part_week || most.is_part_week);
        let is_one_reading = Rc::ptr_eq(&loads[0], &loads[1]) && least.stand_ins == most.stand_ins;
        let first = loads[0].filled(least.stand_ins);
        let second = if is_one_reading { first.clone() } else { loads[1].filled(most.stand_ins) };
        let is_same =
            is_one_reading || (&first.by_region, &first.served) == (&second.by_region, &second.served);
        let levels = [first.clone(), if is_same { first } else { second }];

        // The readings choose the side, unless the load itself is more in doubt.
        let gap = |[least, most]: &[Rc<Levels>; 2]| most.amount().abs_diff(least.amount()) as f64;
        let own_gap = match Rc::ptr_eq(&loads[0], &loads[1]) {
            true => 0.0,
            false => gap(&loads.map(|load| load.filled(bounds.readings.whole.clone()))),
        };
        let is_one_load = own_gap <= ONE_LOAD * levels[1].amount() as f64;
        let (shown, outlook) = match bounds.shift.as_ref().filter(|_| follows_load) {
            _ if 2.0 * own_gap >= gap(&levels) => (bounds.shown, Outlook::Bound),
            Some(shift) => (shift.shown, shift.outlook),
            None if is_part_week => {
                (if least_is_part_week { Side::Most } else { Side::Least }, Outlook::Expected)
            }
            None => (bounds.shown, Outlook::Bound),
        };
        Sides { levels, shown, outlook: if is_one_load { outlook } else { Outlook::Bound }, is_part_week }
    }
}

impl Levels {
    pub fn new(by_region: Vec<Vec<u32>>, served: Option<Vec<f64>>, stand_ins: StandIns) -> Rc<Levels> {
        let total = |levels: &Vec<u32>| Rus(levels.iter().map(|&level| u64::from(level)).sum());
        Rc::new(Levels {
            totals: by_region.iter().map(total).collect(),
            by_region,
            served,
            stand_ins,
            all_regions: OnceCell::new(),
        })
    }

    fn filled(self: &Rc<Levels>, stand_ins: StandIns) -> Rc<Levels> {
        if stand_ins.is_empty() {
            return self.clone();
        }
        let (mut by_region, mut served) = (self.by_region.clone(), self.served.clone());
        by_region.iter_mut().for_each(|levels| stand_ins::fill(levels, &stand_ins));
        served.iter_mut().for_each(|served| stand_ins::fill(served, &stand_ins));
        Levels::new(by_region, served, stand_ins)
    }

    /// A measure of the whole, for weighing one side against the other.
    pub fn amount(&self) -> u64 {
        let served = self.served.iter().flatten().sum::<f64>() / 360_000.0;
        self.totals.iter().map(|total| total.0).sum::<u64>() + served as u64
    }

    fn amount_in(&self, at: usize) -> f64 {
        let billed = || self.by_region.iter().map(|levels| f64::from(levels[at])).sum();
        self.served.as_ref().map_or_else(billed, |served| served[at])
    }

    /// The billed RU/s of each hour, summed over regions.
    pub fn all_regions(&self) -> Rc<Vec<u32>> {
        let sum = |at: usize| self.by_region.iter().fold(0u32, |sum, region| sum.saturating_add(region[at]));
        self.all_regions.get_or_init(|| Rc::new((0..self.by_region[0].len()).map(sum).collect())).clone()
    }
}
