//! What the data lacks, and how to get it.

use super::sentence;
use crate::load::Lack;
use crate::prelude::*;
use crate::pricing::PricedAccount;

/// What is missing.
pub fn lack(account: &PricedAccount, at: usize, lack: Lack) -> Phrase {
    let model = &account.models[at];
    match lack {
        Lack::Peaks if !model.demand().streams.is_empty() => {
            sentence!("lack.means", "The data has only means, which hide the peaks.")
        }
        Lack::Peaks if !model.demand().observed.billed.is_empty() => {
            sentence!("lack.levels", "The data has the levels that Azure billed, but not the load.")
        }
        Lack::Peaks => sentence!("lack.load", "There is no data on its load."),
        Lack::BusiestHours => {
            sentence!("lack.busiest", "The means show that its busiest hours are not among those with peaks.")
        }
        Lack::Region { region } => sentence!(
            "lack.region",
            "The data has no load for {}, which may be idle or full.",
            &account.tariff.regions[region].name
        ),
        Lack::Partitions => sentence!(
            "lack.partitions",
            "Some partitions may be missing from the data, and those may be idle or full."
        ),
        Lack::LoadSinceRemoval => sentence!(
            "lack.removal",
            "The data is from before a region was removed, and that region's reads may have moved to the others."
        ),
        Lack::Budgets => sentence!(
            "lack.budgets",
            "Its RU/s were redistributed, and the data does not say which partition has which budget."
        ),
        Lack::PooledLoad => sentence!(
            "lack.pool",
            "A throughput pool served some of its load, which its own metrics leave out."
        ),
        Lack::ThrottledCounts => {
            sentence!("lack.counts", "The data stops at 100%, and nothing says how much more was asked.")
        }
        Lack::LoadBehindBill => sentence!(
            "lack.unexplained",
            "Azure billed more than the load in the data explains, so some load is missing."
        ),
        Lack::Week => sentence!(
            "lack.week",
            "The data shows today's load for only {} hour(s), which can miss the week's busy and quiet days.",
            model.bounds.evidence_hours
        ),
        Lack::SteadySetting if account.resource(at).live_schedule().is_some() => sentence!(
            "lack.off-schedule",
            "The setting has not kept to its schedule throughout, so the month may not either."
        ),
        Lack::SteadySetting if model.bounds.rescaling.as_ref().is_some_and(|it| it.shown.is_some()) => {
            sentence!(
                "lack.habit",
                "The setting is moved often and on no schedule, so the month may go as the data did or stay as it is today."
            )
        }
        Lack::SteadySetting => sentence!(
            "lack.was-higher",
            "The setting was higher for a while, for load that today's would throttle if it came back."
        ),
        Lack::HourlySetting => sentence!(
            "lack.setting",
            "No file shows its RU/s hour by hour, and a script may lower them for part of the day."
        ),
        Lack::SteadyLoad => {
            let shift = model.bounds.shift.as_ref();
            let since = Time::of_hour(model.demand().hours[shift.map_or(0, |shift| shift.since)]);
            match shift {
                Some(shift) if shift.is_falling => sentence!(
                    "lack.falling",
                    "The load has kept falling. The month is priced like the latest days, and a year may use far less."
                ),
                Some(shift) if shift.next_need > Load(0) => sentence!(
                    "lack.rising",
                    "The load has risen since about {}, so the advice leaves room for it to rise as much again.",
                    since
                ),
                _ => sentence!(
                    "lack.shift",
                    "Since about {} the load has been unlike that before, and may or may not stay so.",
                    since
                ),
            }
        }
        Lack::HourlyPeaks => sentence!(
            "lack.hourly",
            "Some values cover more than an hour, so their peak may have lasted one hour or all of them."
        ),
        Lack::Breakdown => sentence!(
            "lack.breakdown",
            "Only the busiest partition or region is known, and the others may be idle or as busy."
        ),
        Lack::Hours => sentence!(
            "lack.hours",
            "There is no sample for {} of {} hour(s), which may have been idle or busy.",
            model.placement.gap_hours(),
            account.hours()
        ),
        Lack::Minimum => sentence!(
            "lack.minimum",
            "A higher setting in the past may hold Azure's minimum above what the data shows."
        ),
    }
}

/// What would supply it.
pub fn remedy(account: &PricedAccount, at: usize, lack: Lack) -> Phrase {
    match lack {
        Lack::Peaks if !account.resource(at).exists() => sentence!(
            "get.workload",
            "Describe its busiest seconds, or import Normalized RU Consumption (Max)."
        ),
        Lack::Peaks if account.models[at].bounds.may_hide_script => sentence!(
            "get.peaks-and-setting",
            "Export Provisioned Throughput (Max) and Normalized RU Consumption (Max), both by the hour."
        ),
        Lack::Peaks | Lack::BusiestHours => sentence!(
            "get.peaks",
            "Export Normalized RU Consumption (Max), by the hour and split by partition."
        ),
        Lack::Region { region } if account.scenario.account.regions[region].planned => {
            sentence!("get.planned-region", "Export again once the region has been in use for a week.")
        }
        Lack::Region { .. } | Lack::Partitions | Lack::LoadBehindBill | Lack::Breakdown => {
            sentence!(
                "get.series",
                "Export Normalized RU Consumption (Max) for every region and partition, with Physical Partition Count."
            )
        }
        Lack::LoadSinceRemoval | Lack::Week => {
            sentence!("get.week", "Export a week or more of today's load.")
        }
        Lack::SteadySetting if account.resource(at).live_schedule().is_some() => {
            sentence!("get.schedule-week", "If it keeps to it now, import a week in which it did.")
        }
        Lack::SteadySetting => sentence!(
            "get.schedule",
            "Enter its schedule if it has one, or import only the days since it last changed."
        ),
        Lack::SteadyLoad if account.models[at].bounds.shift.as_ref().is_some_and(|it| it.is_falling) => {
            sentence!("get.growth", "Enter the fall that you expect as a negative traffic growth.")
        }
        Lack::SteadyLoad => {
            sentence!("get.since-shift", "If the change is there to stay, import only the days since.")
        }
        Lack::Budgets => {
            sentence!("get.budgets", "Export Normalized RU Consumption (Max) split by PhysicalPartitionId.")
        }
        Lack::PooledLoad => {
            sentence!("get.pool", "Size it together with its pool, which RU Scope does not price.")
        }
        Lack::ThrottledCounts => {
            sentence!("get.counts", "Export the requests by the hour, split by status code.")
        }
        Lack::HourlySetting => sentence!("get.setting", "Export Provisioned Throughput (Max) by the hour."),
        Lack::HourlyPeaks => sentence!("get.hourly", "Export again with an interval of one hour."),
        Lack::Hours => sentence!("get.hours", "Export those hours again, with Total Request Units."),
        Lack::Minimum if account.models[at].constraints.reported_minimum.is_some() => {
            sentence!(
                "get.minimum-after-switch",
                "Run \"throughput show\" again after a switch of mode, which reports the new mode's minimum."
            )
        }
        Lack::Minimum => sentence!(
            "get.minimum",
            "Import the output of \"az cosmosdb … throughput show\", which reports the minimum."
        ),
    }
}

pub fn both(account: &PricedAccount, at: usize, missing: Lack) -> Phrase {
    lack(account, at, missing).then([remedy(account, at, missing)])
}
