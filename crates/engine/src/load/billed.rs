//! How the levels that Azure billed narrow what the same load bills under another max or scaling.

use ruscope_rules::autoscale;

use super::observed::Billed;
use crate::prelude::*;

/// The conditions under which an hour's load is billed.
#[derive(Clone, Copy, PartialEq)]
pub struct Autoscale {
    pub max: Rus,
    pub dynamic: bool,
    pub partitions: u32,
}

/// One region's hour as Azure billed it, and the conditions asked about.
pub struct Hour {
    pub billed: Billed,
    pub then: Autoscale,
    pub now: Autoscale,
    pub traffic: f64,
    pub has_one_region: bool,
    /// Whether a partition may have been asked for more than it had then, and more than it has now.
    pub may_have_been_full: bool,
    pub may_be_full: bool,
}

impl Hour {
    /// Whether the hour is asked about just as it was.
    pub fn is_as_billed(&self) -> bool {
        self.then == self.now && self.traffic == 1.0
    }

    /// The least that it bills now, in RU/s.
    pub fn least(&self) -> f64 {
        let Hour { then, now, .. } = *self;
        let level = f64::from(self.billed.least) * self.traffic;
        let [then_floor, floor] = self.floors();
        if !then.dynamic && now.dynamic && (then.partitions > 1 || !self.has_one_region) {
            // The level was that of some busiest partition, perhaps in another region.
            0.0
        } else if !then.dynamic || then.partitions == 1 {
            // A split may have halved the busiest partition and few others.
            let is_split = now.partitions > then.partitions && then.partitions > 1;
            let kept = if is_split {
                0.5
            } else {
                (f64::from(now.partitions) / f64::from(then.partitions)).min(1.0)
            };
            if level > then_floor { level * kept } else { 0.0 }
        } else if self.may_be_full && floor < then_floor {
            level * floor / then_floor
        } else if now.partitions == then.partitions {
            level - (then_floor - floor).max(0.0)
        } else {
            // Any of the level may have been the floors of idle partitions, which a split changes.
            level - (then_floor - floor).max(0.0) - then_floor * self.new_share()
        }
    }

    /// The most that it bills now, in RU/s.
    pub fn most(&self) -> f64 {
        let Hour { then, now, .. } = *self;
        let level = f64::from(self.billed.most) * self.traffic;
        let [then_floor, floor] = self.floors();
        let is_single = then.partitions == 1 && now.partitions == 1;
        let one_full = match then.dynamic {
            true => then_floor + 9.0 * then_floor / f64::from(then.partitions),
            false => 10.0 * then_floor,
        };
        let was_held_down = self.may_have_been_full && floor > then_floor && level >= one_full;
        if self.billed.most == 0
            || was_held_down
            || then.dynamic && !now.dynamic && !(is_single && self.has_one_region)
        {
            f64::INFINITY
        } else if !now.dynamic || is_single {
            level * (f64::from(now.partitions) / f64::from(then.partitions)).max(1.0)
        } else {
            level + (floor - then_floor).max(0.0) + floor * self.new_share()
        }
    }

    /// The floor then, scaled with the traffic, and the floor now.
    fn floors(&self) -> [f64; 2] {
        [autoscale::floor(self.then.max).0 as f64 * self.traffic, autoscale::floor(self.now.max).0 as f64]
    }

    /// How far the partition count has moved, from 0 to 1.
    fn new_share(&self) -> f64 {
        let (then, now) = (self.then.partitions, self.now.partitions);
        f64::from(then.abs_diff(now)) / f64::from(then.max(now))
    }
}
