//! The lowest setting allowed, and what a change of setting or mode leaves behind.

use ruscope::advice::{ChangeOptions, Floor, Plan, Route};
use ruscope::limits::{Cause, Limits};
use ruscope::{Certainty, Error, Mode, Rus};
use ruscope_charts::figures;
use yew::prelude::*;

use super::{answer, bulk_load, charts, controls, in_app, own_figure, whose};
use crate::form::Form;
use crate::form::resource::{PROVISIONED, figure as number, whole};
use crate::page::Page;
use crate::widgets::{
    Kind, cells, fold, folded_working, group, hint, only_if, reason, section, stat, stats, steps, table, tag,
    unless_wrong,
};

pub fn view(page: &Page) -> Vec<Html> {
    let at = page.resource();
    let live = page.scenario().resources[at].live_setting().mode;
    let (Ok(limits), false) = (page.calculator().live_limits(at), live == Mode::Serverless) else {
        return vec![answer(
            "Serverless has no setting to change. Compare shows what a provisioned mode would cost.",
        )];
    };
    let (options, tried) = (page.options(), page.resource_report().mode);
    let mode = options.target_mode.unwrap_or(if tried == Mode::Serverless { live } else { tried });
    let suggested = page.calculator().suggested_rus(at, mode);
    let planner = || {
        let plan = |rus| page.calculator().plan_change(ChangeOptions { resource: at, mode: Some(mode), rus });
        let plan = options.target_rus.or(suggested).map(plan);
        let fields = inputs(page, mode, suggested, plan.as_ref().and_then(|plan| plan.as_ref().err()));
        let prompt = || {
            hint(
                "Enter a new value or mode to see whether it is instant, what it leaves for good, and its commands.",
            )
        };
        vec![
            fields,
            plan.map_or_else(prompt, |plan| {
                unless_wrong(plan.ok().map(|plan| outcome(page, &plan, &limits)))
            }),
        ]
    };
    let has_target = options.target_rus.is_some() || options.target_mode.is_some();
    let is_planned = has_target || suggested.is_some();
    match page.is_embed {
        true if has_target => planner(),
        true => vec![lowest(page, &limits, live)],
        false => vec![
            lowest(page, &limits, live),
            only_if(is_planned || !page.is_printing, || section("Change the setting or the mode", planner())),
            bulk_load::folded(page),
        ],
    }
}

fn lowest(page: &Page, limits: &Limits, mode: Mode) -> Html {
    let locale = &page.locale;
    let terms = if mode == Mode::Manual { &limits.manual_terms } else { &limits.autoscale_terms };
    let minimum = |label, lowest: Rus, sure: Rus| match sure > lowest {
        true => {
            stat(label, locale.rus(sure), format!("for sure, and perhaps as low as {}", locale.rus(lowest)))
        }
        false => stat(label, locale.rus(lowest), ""),
    };
    let resource = &page.scenario().resources[page.resource()];
    let starting_point = only_if(resource.is_being_tried(), || {
        let (live, tried) = (locale.setting(resource.live_setting()), locale.setting(resource.setting()));
        hint(format!("These limits are for {live}, which is in Azure. The rest of the page prices {tried}."))
    });
    let other = if mode == Mode::Manual { "Switching to autoscale" } else { "Switching to manual" };
    let is_historic =
        terms.iter().any(|term| term.binds && term.cause == Cause::History && Some(term.rus) >= limits.rus);
    let way_out = "Nothing resets this. To go lower, use the other mode's minimum, or copy the data to a new container.";
    group(vec![
        tag("p", "answer", vec![whose(page).into(), reason(page, &limits.summary)]),
        only_if(is_historic, || hint(way_out)),
        starting_point,
        stats(vec![
            minimum("Lowest autoscale max", limits.lowest_autoscale_max, limits.sure_autoscale_max),
            minimum("Lowest manual", limits.lowest_manual_rus, limits.sure_manual_rus),
            stat("Instant up to", locale.rus(limits.instant_max_rus), "more needs a split"),
            stat(other, locale.rus(limits.rus_after_switch), "is where Azure starts it"),
        ]),
        charts(vec![
            own_figure(
                page,
                figures::minimum_terms(
                    "Minimums for the max",
                    &limits.autoscale_terms,
                    limits.sure_autoscale_max,
                ),
            ),
            in_app(page, || {
                vec![own_figure(
                    page,
                    figures::minimum_terms(
                        "Minimums for manual",
                        &limits.manual_terms,
                        limits.sure_manual_rus,
                    ),
                )]
            }),
        ]),
        folded_working(page, limits.working.clone()),
    ])
}

fn inputs(page: &Page, mode: Mode, suggested: Option<Rus>, error: Option<&Error>) -> Html {
    let form = Form::of_options(page, error);
    let rus = (
        number(page.options().target_rus),
        &*number(suggested).map_or(String::new(), |rus| page.locale.number(rus, 0)),
    );
    let fields = vec![
        form.segments("New mode", PROVISIONED, mode, |it, mode| it.target_mode = Some(mode)),
        form.optional("rus", ("New RU/s", ""), Kind::Whole, rus, |it, rus| it.target_rus = rus.map(whole)),
    ];
    let refusal =
        error.filter(|_| page.is_readonly).map(|error| answer(page.locale.sentence(&error.message)));
    group(vec![controls(page, fields), refusal.unwrap_or_default()])
}

fn outcome(page: &Page, plan: &Plan, limits: &Limits) -> Html {
    let locale = &page.locale;
    let start = plan.start_rus.map_or(Html::default(), |rus| {
        hint(format!(
            "Azure starts {} at {}, and you then set your own value.",
            plan.to.mode.name(),
            locale.rus(rus)
        ))
    });
    let mut routes = vec![
        ("Today".to_owned(), &plan.today),
        (format!("Straight to {}", locale.setting(plan.to)), &plan.direct),
    ];
    routes.extend(
        plan.even.iter().map(|even| (format!("Through {}", locale.number(even.via_rus.0 as f64, 0)), even)),
    );
    let advised = plan.even.as_ref().unwrap_or(&plan.direct);
    let direct = plan.direct.steps.clone();
    group(vec![
        tag(
            "p",
            if plan.creates_refusals { "answer warning" } else { "answer" },
            vec![reason(page, &plan.summary)],
        ),
        start,
        side_by_side(page, &routes, limits),
        in_app(page, || {
            vec![
                steps(page, &advised.steps),
                only_if(plan.even.is_some(), || {
                    fold(page, "Commands to go straight there", move |page| steps(page, &direct))
                }),
            ]
        }),
    ])
}

fn side_by_side(page: &Page, routes: &[(String, &Route)], limits: &Limits) -> Html {
    let locale = &page.locale;
    let row = |name: &str, value: &dyn Fn(&Route) -> String| {
        cells([name.to_owned()].into_iter().chain(routes.iter().map(|(_, route)| value(route))))
    };
    let layout = |route: &Route| {
        let slices =
            route.layout.iter().map(|slice| format!("{} × {}", slice.partitions, locale.share(slice.share)));
        slices.collect::<Vec<_>>().join(", ")
    };
    let bound = |lowest: Rus, sure: Rus| if lowest < sure { Certainty::AtLeast } else { Certainty::Exact };
    let mut undoing = row("Can be undone", &|route| if route.reversible { "Yes" } else { "No" }.into());
    undoing[1] = "–".into();
    let rows = vec![
        row("Partitions and their key space", &layout),
        row("Each partition serves", &|route| locale.number(route.budget_rus, 0) + " RU/s"),
        row("Usable by even load", &|route| locale.number(route.usable_rus, 0) + " RU/s"),
        row("Your load throttled", &|route| {
            locale.throttled(page.resource_report().refusal_certainty, route.refused_share)
        }),
        row("Throughput a month", &|route| locale.known_money(route.monthly_throughput)),
        row("Lowest max afterwards", &|route| {
            locale.qualified(
                bound(route.floor.lowest_autoscale_max, limits.sure_autoscale_max),
                &floor(page, route.floor, Mode::Autoscale),
            )
        }),
        row("Lowest manual afterwards", &|route| {
            locale.qualified(
                bound(route.floor.lowest_manual_rus, limits.sure_manual_rus),
                &floor(page, route.floor, Mode::Manual),
            )
        }),
        undoing,
    ];
    table(
        "The routes side by side",
        cells(["Route".to_owned()].into_iter().chain(routes.iter().map(|it| it.0.clone()))),
        rows,
    )
}

/// A lowest setting, and what it costs when idle.
pub fn floor(page: &Page, floor: Floor, mode: Mode) -> String {
    let (rus, cost) = match mode {
        Mode::Manual => (floor.lowest_manual_rus, floor.manual_monthly),
        _ => (floor.lowest_autoscale_max, floor.autoscale_monthly),
    };
    format!("{} ({} a month idle)", page.locale.number(rus.0 as f64, 0), page.locale.rough_money(cost))
}
