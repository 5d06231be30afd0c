//! The bill, with its working.

mod curve;
mod hour;
mod invoice;
mod notes;
mod report;

pub use curve::Curve;
pub(crate) use curve::curve;
pub(crate) use hour::explain_hour;
pub use invoice::{Line, LineKind};
pub(crate) use invoice::{lines, purchase_working, throughput_line};
pub use notes::{Note, Severity};
pub use report::{Hourly, ObservedCheck, Report, ResourceReport, Totals};
pub(crate) use report::{evaluate, totals, trust};

pub use crate::load::Lack;
pub use crate::pricing::{Cost, PastBill, PastResource, Rate};
