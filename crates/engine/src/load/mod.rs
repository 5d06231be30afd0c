//! From a workload to what each partition is asked for, billed and throttled, hour by hour.
//!
//! An export seldom gives the load exactly, so every billed level comes as the least and the most that it can be.

mod billed;
mod bounds;
mod capacity;
mod clipping;
mod constraints;
mod days;
mod demand;
mod evidence;
mod history;
mod lanes;
mod layout;
mod model;
mod observed;
mod placement;
mod readings;
mod replay;
mod rescaling;
mod scaling;
mod shifts;
mod sides;
mod stand_ins;
mod timeline;
mod unexplained;

use core::ops::Range;

pub use bounds::{Bounds, DAY_HOURS, Lack, Side, WEEK_HOURS};
pub use capacity::AdviceOptions;
pub use constraints::Constraints;
pub use demand::Demand;
pub use history::History;
pub use lanes::Lane;
pub use layout::Epoch;
pub use model::Model;
pub use placement::Placement;
pub use replay::{Basis, Replay, Trial};
pub use sides::{Levels, Outlook};
pub use timeline::Timeline;

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}
