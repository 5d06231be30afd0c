//! When growing data raises a setting, and what that costs.

use std::rc::Rc;

use ruscope::forecast::{Forecast, ForecastOptions, Raise};
use ruscope::{Money, Value};
use ruscope_charts::{Labels, Unit, figures};
use yew::prelude::*;

use super::{abridged, answer, charts, controls, in_app, item, whose};
use crate::form::{Form, account};
use crate::page::Page;
use crate::widgets::{figure, fold, hint, only_if, section, stat, stats, tag, working};

const HORIZONS: &[(u32, &str)] = &[(12, "1 year"), (24, "2 years"), (36, "3 years"), (60, "5 years")];
const RAISES_SHOWN: usize = 8;

pub fn view(page: &Page) -> Vec<Html> {
    let (months, at) = (page.options().months, page.resource());
    let Ok(forecast) =
        page.calculator().forecast(ForecastOptions { months: months + 1, hold_settings: false })
    else {
        return Vec::new();
    };
    let raises: Rc<[Raise]> = forecast.raises.iter().filter(|raise| raise.resource == at).cloned().collect();
    let horizon = Form::of_options(page, None)
        .segments("Look ahead", HORIZONS, months, |it, months| it.months = months);
    let has_setting = page.resource_report().rus.is_some();
    vec![
        in_app(page, || vec![controls(page, vec![horizon, account::traffic_growth(page)])]),
        answer(whose(page) + &verdict(page, &raises) + &free_tier(page, &forecast)),
        in_app(page, || vec![ends(page, &forecast)]),
        charts(vec![
            figure(page, figures::storage_growth(&forecast, at)),
            only_if(has_setting, || figure(page, figures::staircase(&forecast, at))),
            in_app(page, || {
                vec![
                    figure(page, figures::partition_growth(&forecast, at)),
                    figure(page, figures::forecast_bill(&forecast)),
                ]
            }),
        ]),
        in_app(page, || {
            let count = raises.len();
            let list = move |page: &Page, range: std::ops::Range<usize>| {
                raises[range].iter().map(|it| raise(page, it)).collect()
            };
            vec![only_if(count > 0, || {
                section(
                    "Each raise",
                    vec![tag("div", "items", vec![abridged(page, count, RAISES_SHOWN, list)])],
                )
            })]
        }),
    ]
}

fn when(page: &Page, raise: &Raise) -> String {
    match raise.date {
        _ if raise.month == 0 => "Already".into(),
        Some(date) => page.locale.figure(&Value::Date(date)),
        None => format!("Month {}", raise.month),
    }
}

fn verdict(page: &Page, raises: &[Raise]) -> String {
    let locale = &page.locale;
    let Some(first) = raises.first() else {
        return match page.resource_report().rus {
            Some(rus) => format!(
                "Storage does not raise {} in the next {} months.",
                locale.rus(rus),
                page.options().months
            ),
            None => "Serverless has no setting for storage to raise.".into(),
        };
    };
    let (from, to) = (locale.number(first.from_rus.0 as f64, 0), locale.rus(first.to_rus));
    let start = match first.month {
        0 => format!("Storage has already raised {from} to {to}"),
        _ => format!("On about {}, storage raises {from} to {to}", when(page, first)),
    };
    let cost = match first.monthly_increase {
        Money::ZERO => "which adds nothing to the bill at this load".into(),
        sum => format!("which adds {} a month", locale.rough_money(sum)),
    };
    let lowering = match first.lowest_rus < first.to_rus {
        true => format!(" You may then lower it to {}.", locale.rus(first.lowest_rus)),
        false => String::new(),
    };
    format!("{start}, {cost}.{lowering}")
}

/// For an account that pays nothing today.
fn free_tier(page: &Page, forecast: &Forecast) -> String {
    let first_paid = forecast.months.iter().position(|month| month.monthly.total != Some(Money::ZERO));
    match first_paid.map(|at| (at, forecast.months[at].date)) {
        _ if !page.scenario().account.free_tier => String::new(),
        None => " The free tier covers everything throughout.".into(),
        Some((1.., Some(date))) => {
            let month = page.locale.value(Unit::Month, date.month_number().into());
            format!(" The free tier stops covering everything in {month}.")
        }
        Some(_) => String::new(),
    }
}

fn ends(page: &Page, forecast: &Forecast) -> Html {
    let (locale, Some((today, last))) = (&page.locale, forecast.months.first().zip(forecast.months.last()))
    else {
        return Html::default();
    };
    let (now, then) = (&today.resources[page.resource()], &last.resources[page.resource()]);
    let gb = |gb: f64| locale.number(gb, 1) + " GB";
    let bill = |total: Option<Money>| total.map_or("unknown".into(), |total| locale.rough_money(total));
    stats(vec![
        now.storage_limit_gb.map_or(Html::default(), |limit| {
            stat("Today's setting holds", gb(limit), format!("with {} stored", gb(now.storage_gb)))
        }),
        stat(
            "Stored at the end",
            gb(then.storage_gb),
            then.rus.map_or(String::new(), |rus| format!("at {}", locale.rus(rus))),
        ),
        stat(
            "Monthly bill at the end",
            bill(last.monthly.total),
            format!("against {} today", bill(today.monthly.total)),
        ),
    ])
}

fn raise(page: &Page, raise: &Raise) -> Html {
    let locale = &page.locale;
    let step = format!("{} → {}", locale.number(raise.from_rus.0 as f64, 0), locale.rus(raise.to_rus));
    let cost = format!("+{} a month", locale.money(raise.monthly_increase));
    let summary = item(when(page, raise), step, cost);
    let lowering = (raise.monthly_saving_if_lowered > Money::ZERO).then(|| {
        let saving = locale.money(raise.monthly_saving_if_lowered);
        format!("Lowering it to {} takes back {saving} a month.", locale.rus(raise.lowest_rus))
    });
    let reasons = raise.working.clone();
    fold(page, summary, move |page| {
        [working(page, &reasons)].into_iter().chain(lowering.clone().map(hint)).collect()
    })
}
