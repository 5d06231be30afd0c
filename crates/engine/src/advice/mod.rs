//! What to do: the cheapest safe setting, why requests are throttled, and how to make a change.

mod bulk_load;
mod comparison;
mod curves;
mod diagnosis;
mod modes;
mod plan;
mod settings;

pub use bulk_load::{BulkLoad, BulkLoadOptions};
pub use comparison::{Comparison, NextStep, NextStepKind, Row};
pub use curves::{BreakEven, SweepPoint};
pub use diagnosis::{Diagnosis, Remedy, SpikeRange, Window};
pub use modes::{ModeComparison, ModeOffer, ModeOption};
pub use plan::{ChangeOptions, Floor, Plan, Route, Slice};
pub use settings::{Advice, Choice, ResourceAdvice};

pub(crate) use self::{
    bulk_load::plan_bulk_load, comparison::compare, diagnosis::diagnose, modes::compare_modes,
    plan::plan_change, plan::suggested_rus, settings::advise,
};
pub use crate::change::{Change, SettingChange};
pub use crate::choosing::diagnosis::Verdict;
pub use crate::choosing::modes::ModeKind;
pub use crate::choosing::remedies::RemedyKind;
pub use crate::choosing::{Action, PartitionRow, Risk};
pub use crate::commands::{Command, Shell, Step};
pub use crate::load::AdviceOptions;
