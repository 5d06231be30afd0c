//! Scenarios to start from: common questions, realistic workloads and Microsoft's worked examples.
//!
//! The workloads are synthetic.

use ruscope::scenario::{
    Account, Column, Existing, HotPartition, Pattern, Resource, Series, Shape, Trace, Workload,
};
use ruscope::{Mode, Rus, Scenario, Time};

use crate::document::{Document, Options, View};

pub struct Example {
    pub title: &'static str,
    /// The same question, without the example's figures.
    pub own_title: &'static str,
    pub view: View,
    pub scenario: fn() -> Scenario,
    /// Sets the options that the view should open with.
    pub ask: fn(&mut Options),
}

const fn example(title: &'static str, view: View, scenario: fn() -> Scenario) -> Example {
    Example { title, own_title: title, view, scenario, ask: |_| {} }
}

pub const QUESTIONS: &[Example] = &[
    Example {
        own_title: "How is my bill worked out?",
        ..example("Why 90 units for 6,000 RU/s?", View::Bill, || {
            one(typed("orders", 10_000, 25.0, (Shape::OfficeHours, 1_000.0, 6_000.0)))
        })
    },
    Example {
        ask: |it| it.years = 3,
        ..example("How much should we reserve?", View::Reserve, five_containers)
    },
    example("When will storage raise my max?", View::Storage, || {
        let events = typed("events", 50_000, 3_000.0, (Shape::EveningPeak, 3_000.0, 40_000.0));
        one(Resource { storage_growth_gb_per_month: 400.0, ..events })
    }),
    Example {
        own_title: "How low can I go?",
        ..example("Why can't I go below 15,000?", View::Change, || {
            let existing = Some(Existing { highest_ever_rus: Some(Rus(150_000)), ..Existing::default() });
            one(Resource {
                existing,
                ..typed("migrated", 15_000, 100.0, (Shape::OfficeHours, 500.0, 4_000.0))
            })
        })
    },
    Example {
        own_title: "Why do I get 429s?",
        ..example("Why 429s at a quarter of my max?", View::Partitions, || {
            let tenants = typed("tenants", 20_000, 200.0, (Shape::OfficeHours, 1_500.0, 6_000.0));
            one(shaped(tenants, |it| it.hot = Some(HotPartition { share: 0.95, single_key: false })))
        })
    },
    Example {
        own_title: "What will it cost later?",
        ..example("Will it stay in the free tier?", View::Storage, || {
            let mut scenario = one(typed("side-project", 1_000, 10.0, (Shape::EveningPeak, 50.0, 600.0)));
            (scenario.account.free_tier, scenario.resources[0].storage_growth_gb_per_month) = (true, 1.0);
            scenario
        })
    },
];

pub const WORKLOADS: &[Example] = &[
    example("An office application", View::Bill, welcome),
    example("A steady service left on autoscale", View::Compare, || one(steady(10_000, 0.0))),
    example("A nightly batch on manual throughput", View::Compare, || {
        one(Resource {
            mode: Mode::Manual,
            ..typed("reports", 40_000, 150.0, (Shape::NightlyBatch, 500.0, 32_000.0))
        })
    }),
    example("Rare spikes, where serverless wins", View::Compare, || {
        one(shaped(typed("webhooks", 4_000, 8.0, (Shape::Spiky, 40.0, 3_000.0)), |it| {
            it.mean_to_peak = Some(0.1)
        }))
    }),
    example("A shop with five containers in two regions", View::Compare, five_containers),
    Example {
        ask: |it| it.target_rus = Some(Rus(21_000)),
        ..example("A scale-up that creates 429s", View::Change, || {
            let existing = Some(Existing { partitions: Some(2), ..Existing::default() });
            one(Resource {
                mode: Mode::Manual,
                existing,
                ..typed("ledger", 18_000, 60.0, (Shape::Steady, 0.0, 17_000.0))
            })
        })
    },
];

/// The figures are from Microsoft's documentation. Each view links to the page.
pub const MICROSOFT: &[Example] = &[
    example("A variable load: hours at 6%, 100% and 11%", View::Compare, || {
        hourly([1_800.0, 30_000.0, 3_300.0])
    }),
    example("A steady load: hours at 72%, 93% and 100%", View::Compare, || {
        hourly([21_600.0, 28_000.0, 30_000.0])
    }),
    example("Dynamic scaling: 900 RU/s billed in place of 2,000", View::Compare, dynamic_scaling),
    Example {
        ask: |it| it.reserve_for = ruscope::reserve::Settings::Today,
        ..example("15,000 reserved covers 10,000 on autoscale", View::Reserve, || one(steady(10_000, 0.0)))
    },
    example("5,001 GB raises a 50,000 max to 60,000", View::Storage, || {
        one(typed("archive", 50_000, 5_001.0, (Shape::OfficeHours, 2_000.0, 20_000.0)))
    }),
];

pub fn welcome() -> Scenario {
    one(typed("orders", 30_000, 200.0, (Shape::OfficeHours, 6_000.0, 30_000.0)))
}

/// What an embed's attributes start from.
pub fn smallest() -> Scenario {
    one(typed("", 10_000, 0.0, (Shape::OfficeHours, 1_000.0, 6_000.0)))
}

/// A shape with its base and peak.
pub fn pattern((shape, base_rus, peak_rus): (Shape, f64, f64)) -> Pattern {
    Pattern { shape, base_rus, peak_rus, ..Pattern::default() }
}

/// A container on autoscale.
pub fn typed(name: &str, max: u64, storage_gb: f64, load: (Shape, f64, f64)) -> Resource {
    let workload = Some(Workload::Pattern(pattern(load).into()));
    Resource {
        name: name.into(),
        mode: Mode::Autoscale,
        rus: Some(Rus(max)),
        storage_gb,
        workload,
        ..Resource::default()
    }
}

fn steady(rus: u64, storage_gb: f64) -> Resource {
    typed("sessions", rus, storage_gb, (Shape::Steady, 0.0, rus as f64))
}

fn shaped(mut resource: Resource, edit: fn(&mut Pattern)) -> Resource {
    resource.pattern_mut().map(edit);
    resource
}

fn one(resource: Resource) -> Scenario {
    Scenario::new(Account::in_regions(&["eastus2"]), vec![resource])
}

fn hourly(values: [f64; 3]) -> Scenario {
    let hourly_rus = Column::from_values(values).unwrap_or_default();
    let workload =
        Some(Workload::Pattern(Pattern { hourly_rus, ..pattern((Shape::Hourly, 0.0, 0.0)) }.into()));
    one(Resource { workload, ..steady(30_000, 0.0) })
}

fn five_containers() -> Scenario {
    let resources = vec![
        typed("orders", 30_000, 200.0, (Shape::OfficeHours, 6_000.0, 24_000.0)),
        typed("catalog", 10_000, 40.0, (Shape::Steady, 0.0, 8_000.0)),
        typed("carts", 12_000, 15.0, (Shape::EveningPeak, 1_500.0, 10_000.0)),
        typed("search", 8_000, 60.0, (Shape::Spiky, 1_200.0, 6_500.0)),
        Resource {
            mode: Mode::Manual,
            ..typed("exports", 20_000, 300.0, (Shape::NightlyBatch, 400.0, 16_000.0))
        },
    ];
    Scenario::new(Account::in_regions(&["eastus2", "westus2"]), resources)
}

fn dynamic_scaling() -> Scenario {
    let loads =
        [("eastus2", "1", 500.0), ("eastus2", "2", 200.0), ("westus2", "1", 150.0), ("westus2", "2", 50.0)];
    let series = loads.map(|(region, partition, rus)| Series {
        region: Some(region.into()),
        partition: Some(partition.into()),
        rus: Column::from_values([rus; 24]).unwrap_or_default(),
        ..Series::default()
    });
    let trace =
        Trace { start: Time::TYPED_WEEK, step_seconds: 3_600, series: series.into(), ..Trace::default() };
    let account = Account { dynamic_scaling: false, ..Account::in_regions(&["eastus2", "westus2"]) };
    Scenario::new(
        account,
        vec![Resource { workload: Some(Workload::Trace(trace.into())), ..steady(1_000, 0.0) }],
    )
}

impl Example {
    pub fn document(&self, habits: Options) -> Document {
        let mut options = Options { view: self.view, ..habits };
        (self.ask)(&mut options);
        Document { options, ..Document::of((self.scenario)()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_has_a_price() {
        for example in [QUESTIONS, WORKLOADS, MICROSOFT].into_iter().flatten() {
            let report = ruscope::evaluate(&(example.scenario)());
            assert!(report.is_ok_and(|report| report.monthly.total.is_some()), "{}", example.title);
        }
    }
}
