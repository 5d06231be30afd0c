//! The views' charts, from synthetic scenarios.

use ruscope::forecast::ForecastOptions;
use ruscope::reserve::ReservationOptions;
use ruscope::scenario::{Account, Resource, Schedule};
use ruscope::{Calculator, Mode, Rus, Scenario, Time};
use ruscope_charts::{Chart, Data, Mark, figures};

/// An idle container with a max of 50,000, on 5 January 2027.
fn calculator(edit: impl FnOnce(&mut Scenario)) -> Calculator {
    let resource = Resource { mode: Mode::Autoscale, rus: Some(Rus(50_000)), ..Resource::default() };
    let mut scenario = Scenario::new(Account::in_regions(&["eastus2"]), vec![resource]);
    scenario.as_of = Time::parse("2027-01-05");
    edit(&mut scenario);
    Calculator::new(scenario).unwrap()
}

fn names(chart: &Chart) -> Vec<&str> {
    chart.series.iter().map(|series| series.name.as_str()).collect()
}

/// Where a series first changes, with its values before and after.
fn first_step(chart: &Chart, series: usize) -> (f64, f64, f64) {
    let Data::Points(points) = &chart.series[series].data else { panic!("points were expected") };
    let pair = points.windows(2).find(|pair| pair[0].1 != pair[1].1).unwrap();
    assert_eq!(pair[0].0, pair[1].0);
    (pair[0].0, pair[0].1, pair[1].1)
}

#[test]
fn the_storage_charts_step_on_the_day_of_the_raise() {
    let growing = calculator(|it| {
        (it.resources[0].storage_gb, it.resources[0].storage_growth_gb_per_month) = (2_800.0, 400.0);
    });
    let forecast = growing.forecast(ForecastOptions::default()).unwrap();
    // 2,200 GB takes five and a half months: 15 days after 5 June, so 19 of June's 30 have passed.
    let day = 2027.0 * 12.0 + 5.0 + 19.0 / 30.0;
    let (stairs, stored) = (figures::staircase(&forecast, 0), figures::storage_growth(&forecast, 0));
    assert_eq!(first_step(&stairs, 0), (day, 5_000.0, 6_000.0));
    assert_eq!(first_step(&stairs, 1), (day, 50_000.0, 60_000.0));
    assert_eq!(first_step(&stored, 1), (day, 5_000.0, 6_000.0));
    assert_eq!(stairs.readout((day, 0.0)).values, [Some(6_000.0), Some(60_000.0)]);
}

#[test]
fn the_chosen_term_has_the_bold_curve() {
    let idle = calculator(|_| {});
    for (years, name) in [(1, "1 year"), (3, "3 years")] {
        let options = ReservationOptions { years, ..ReservationOptions::default() };
        let (curves, sizing) =
            (idle.reservation_curves(options).unwrap(), idle.size_reservation(options).unwrap());
        let mut chart = figures::reservation_cost(&curves, &sizing);
        chart.series.retain(|series| series.mark == Mark::Line);
        assert_eq!(names(&chart), [name]);
    }
}

#[test]
fn the_legend_names_the_multipliers_that_apply() {
    let legend = |mode, has_zones| {
        let report =
            calculator(|it| (it.resources[0].mode, it.account.regions[0].zone_redundant) = (mode, has_zones))
                .evaluate();
        figures::meter_units(&report).series[0].name.clone()
    };
    assert_eq!(legend(Mode::Manual, false), "Units");
    assert_eq!(legend(Mode::Manual, true), "With the 1.25× for zones");
    assert_eq!(legend(Mode::Autoscale, false), "With the 1.5× for autoscale");
}

#[test]
fn a_schedule_takes_the_place_of_the_max() {
    let values = (0..24).map(|hour| Rus(if hour == 9 { 50_000 } else { 10_000 })).collect();
    let scheduled = calculator(|it| it.resources[0].schedule = Some(Schedule(values)));
    let chart =
        figures::scaling_curve("", &scheduled.curve(0, 0).unwrap(), &scheduled.evaluate().hour_starts);
    let at = names(&chart).iter().position(|&name| name == "Schedule").unwrap();
    let Data::Cells(cells) = &chart.series[at].data else { panic!("cells were expected") };
    assert_eq!(cells.values[8..11], [10_000.0, 50_000.0, 10_000.0]);
    assert_eq!(chart.guides, []);
}
