//! When growing data or traffic raises a setting, and what that costs.

use std::rc::Rc;

use ruscope::forecast::{Forecast, ForecastOptions, Raise, TrafficRaise};
use ruscope::{Money, Rus, Time};
use ruscope_charts::figures;
use yew::prelude::*;

use super::{abridged, answer, charts, controls, in_app, item, own_figure};
use crate::document::Options;
use crate::form::{Form, account};
use crate::page::Page;
use crate::widgets::{figure, fold, group, hint, only_if, refusal, section, stat, stats, tag, working};

const HORIZONS: &[(u32, &str)] = &[(12, "1 year"), (24, "2 years"), (36, "3 years"), (60, "5 years")];
const RAISES_SHOWN: usize = 8;

pub fn view(page: &Page) -> Vec<Html> {
    let (Options { months, hold_settings, .. }, at) = (page.options(), page.resource());
    let options = ForecastOptions { months: months.saturating_add(1), hold_settings: *hold_settings };
    let forecast = match page.shown.priced.forecast(options) {
        Ok(forecast) => forecast,
        Err(error) => return vec![in_app(page, || vec![inputs(page)]), refusal(page, &error)],
    };
    vec![
        in_app(page, || vec![inputs(page)]),
        answer(page.locale.say_roughly(&forecast.summaries[at])),
        in_app(page, || vec![ends(page, &forecast)]),
        charts(vec![
            own_figure(page, figures::storage_growth(&forecast, at)),
            only_if(page.resource_report().rus.is_some(), || {
                own_figure(page, figures::staircase(&forecast, at))
            }),
            in_app(page, || {
                vec![
                    own_figure(page, figures::partition_growth(&forecast, at)),
                    figure(page, figures::forecast_bill(&forecast)),
                ]
            }),
        ]),
        in_app(page, || {
            let by_storage = forecast.raises.iter().filter(|it| it.resource == at).cloned().collect();
            let by_traffic = forecast.traffic_raises.iter().filter(|it| it.resource == at).cloned().collect();
            vec![
                list(page, "Raises that Azure makes for storage", by_storage, raise),
                list(page, "Raises that you make for traffic", by_traffic, traffic_raise),
            ]
        }),
    ]
}

fn inputs(page: &Page) -> Html {
    let (form, options) = (Form::of_options(page, None), page.options());
    let hold = ("Hold the settings", "Shows the throttling if you never raise them.");
    controls(
        page,
        vec![
            form.segments("Look ahead", HORIZONS, options.months, |it, months| it.months = months),
            account::traffic_growth(page),
            only_if(page.scenario().traffic_growth_per_month > 0.0, || {
                form.check(hold, options.hold_settings, |it, is_on| it.hold_settings = is_on)
            }),
        ],
    )
}

fn ends(page: &Page, forecast: &Forecast) -> Html {
    let (locale, Some((today, last))) = (&page.locale, forecast.months.first().zip(forecast.months.last()))
    else {
        return Html::default();
    };
    let (now, then) = (&today.resources[page.resource()], &last.resources[page.resource()]);
    let gb = |gb: f64| locale.number(gb, 1) + " GB";
    let bill = |total: Option<Money>| {
        total.map_or("unknown".into(), |total| {
            locale.qualified(forecast.certainty, &locale.rough_money(total))
        })
    };
    let throttled = |share| locale.throttled(page.resource_report().refusal_certainty, Some(share));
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
        only_if(then.refused_share > 0.0, || {
            stat(
                "Throttled at the end",
                throttled(then.refused_share),
                format!("against {} today", throttled(now.refused_share)),
            )
        }),
    ])
}

fn list<T: 'static>(page: &Page, title: &'static str, raises: Rc<[T]>, line: fn(&Page, &T) -> Html) -> Html {
    let count = raises.len();
    let lines = move |page: &Page, range: std::ops::Range<usize>| {
        raises[range].iter().map(|it| line(page, it)).collect()
    };
    only_if(count > 0, || {
        section(title, vec![tag("div", "items", vec![abridged(page, count, RAISES_SHOWN, lines)])])
    })
}

fn when(page: &Page, month: usize, date: Option<Time>) -> String {
    match date {
        _ if month == 0 => "Already".into(),
        Some(date) => page.locale.date(date),
        None => format!("Month {month}"),
    }
}

fn step(page: &Page, from: Rus, to: Rus) -> String {
    format!("{} → {}", page.locale.number(from.0 as f64, 0), page.locale.rus(to))
}

fn raise(page: &Page, raise: &Raise) -> Html {
    let locale = &page.locale;
    let cost = format!("+{} a month", locale.money(raise.monthly_increase));
    let summary = item(when(page, raise.month, raise.date), step(page, raise.from_rus, raise.to_rus), cost);
    let lowering = only_if(raise.monthly_saving_if_lowered > Money::ZERO, || {
        let saving = locale.money(raise.monthly_saving_if_lowered);
        hint(format!("Lowering it to {} takes back {saving} a month.", locale.rus(raise.lowest_rus)))
    });
    let reasons = raise.working.clone();
    fold(page, summary, move |page| group(vec![working(page, &reasons), lowering.clone()]))
}

fn traffic_raise(page: &Page, raise: &TrafficRaise) -> Html {
    let line =
        item(when(page, raise.month, raise.date), step(page, raise.from_rus, raise.to_rus), String::new());
    tag("div", "line", vec![line])
}
