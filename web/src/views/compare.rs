//! Each mode at its best setting, and what to change.

use ruscope::advice::{
    Action, AdviceOptions, Change, Comparison, ModeComparison, ModeKind, ModeOffer, ModeOption, NextStepKind,
};
use ruscope::{Mode, Reason, Rus};
use ruscope_charts::figures;
use yew::prelude::*;

use super::{answer, charts, controls, fleet, in_app, own_figure, whose};
use crate::form::{Form, show};
use crate::page::Page;
use crate::widgets::{
    Entry, FieldProps, Kind, badge, button, fold, folded_working, group, hint, only_if, reason, refusal,
    section, steps, tag, text,
};

const APPLIED: &str = "Make your changes in Azure";

pub fn view(page: &Page) -> Vec<Html> {
    let modes = page.shown.priced.compare_modes(page.resource(), page.options().advice);
    vec![
        advice(page),
        modes.as_ref().map_or_else(|error| refusal(page, error), |modes| options(page, modes)),
        in_app(page, || {
            vec![
                margins(page),
                commands(page),
                modes.as_ref().map_or(Html::default(), |modes| curves(page, modes)),
            ]
        }),
    ]
}

fn advice(page: &Page) -> Html {
    let Ok(comparison) = page.calculator().compare(page.options().advice) else { return Html::default() };
    let (step, is_fleet) = (&comparison.next_step, comparison.rows.len() > 1);
    let apply = step.change.as_ref().filter(|_| !page.is_readonly).map_or(Html::default(), |change| {
        apply_button(page, if is_fleet { "Apply all" } else { "Apply the advice" }, "primary", change)
    });
    let lead = tag("div", "spread lead", vec![answer(lead(page, &comparison)), apply]);
    group(vec![lead, if is_fleet { fleet::table(page, comparison) } else { caveats(page, &comparison) }])
}

/// The app has the next step under its headline, so here it is the outcome. An embed has it nowhere else.
fn lead(page: &Page, comparison: &Comparison) -> String {
    let locale = &page.locale;
    match comparison.monthly_after {
        _ if page.is_embed => locale.say_roughly(&comparison.next_step.text),
        _ if comparison.change.is_empty() => "No change of mode or setting is advised.".into(),
        Some(bill) => {
            let bill = locale.qualified(comparison.certainty_after, &locale.rough_money(bill));
            format!("With the advice, the bill would be {bill} a month.")
        }
        None => "A change is advised.".into(),
    }
}

/// What the only resource's row says and the next step does not.
fn caveats(page: &Page, comparison: &Comparison) -> Html {
    let (row, step) = (&comparison.rows[0], &comparison.next_step);
    let has_risks = !row.risks.is_empty() && step.change.is_none();
    group(vec![
        only_if(has_risks, || {
            text(
                "p",
                if row.kind == Action::Keep { "hint" } else { "flag" },
                page.locale.say_roughly(&row.action),
            )
        }),
        only_if(step.kind != NextStepKind::Export, || fleet::lack(row)),
    ])
}

pub fn apply_button(page: &Page, label: &'static str, class: &'static str, change: &Change) -> Html {
    let change = change.clone();
    button(page, label, class, move |page| page.apply(&change))
}

fn options(page: &Page, modes: &ModeComparison) -> Html {
    let card = |option: &ModeOption| {
        let is_advised = option.offer.as_ref().is_some_and(|offer| offer.advised);
        // The remark words every risk but the headroom, which is among the figures.
        let has_risks =
            option.offer.as_ref().is_some_and(|it| it.risks.len() > it.rus_with_headroom.iter().len());
        let name = match option.kind {
            ModeKind::Manual => "Manual",
            ModeKind::ClassicAutoscale => "Classic autoscale",
            ModeKind::DynamicAutoscale => "Dynamic autoscale",
            ModeKind::Serverless => "Serverless",
        };
        let parts = vec![
            text("b", "", name),
            only_if(is_advised, || badge("badge", "Advised")),
            option.offer.as_ref().map_or(text("p", "figure absent", "Not available"), |it| offer(page, it)),
            tag("p", if has_risks { "hint risky" } else { "hint" }, vec![remark(page, &option.remark)]),
            option
                .offer
                .as_ref()
                .map_or(Html::default(), |offer| folded_working(page, offer.working.clone())),
            option.offer.as_ref().map_or(Html::default(), |offer| match offer.change.is_empty() {
                true => text("p", "current", "Your setting"),
                false => only_if(!page.is_readonly, || apply_button(page, "Apply", "", &offer.change)),
            }),
        ];
        tag("li", if is_advised { "option best" } else { "option" }, parts)
    };
    let title = text("h3", "", whose(page) + "Each mode at its best setting");
    tag("section", "", vec![title, tag("ul", "options", modes.options.iter().map(card).collect())])
}

/// That a setting is the user's own is a fact, with no source to cite.
fn remark(page: &Page, remark: &Reason) -> Html {
    match remark.text.id() {
        "mode.same" | "mode.live" => page.locale.say(&remark.text).into(),
        _ => reason(page, remark),
    }
}

fn offer(page: &Page, offer: &ModeOffer) -> Html {
    let locale = &page.locale;
    let fact = |name: &str, value: String| {
        tag("div", "", vec![text("dt", "", name.to_owned()), text("dd", "", value)])
    };
    let is_provisioned = offer.setting.mode != Mode::Serverless;
    let change = offer.change.settings.iter().find(|it| it.resource == page.resource());
    let keeps_schedule = change.is_none() && page.scenario().resources[page.resource()].schedule.is_some();
    let facts = vec![
        only_if(is_provisioned, || {
            fact(
                match offer.setting.mode {
                    _ if keeps_schedule => "Scheduled, up to",
                    Mode::Manual => "Setting",
                    _ => "Max",
                },
                locale.rus(offer.setting.rus),
            )
        }),
        change
            .and_then(|it| it.via_rus)
            .map_or(Html::default(), |rus| fact("Going through", locale.rus(rus))),
        offer
            .rus_with_headroom
            .map_or(Html::default(), |rus| fact("With headroom", locale.number(rus.0 as f64, 0))),
        only_if(is_provisioned, || {
            let is_summed = page.scenario().account.regions.len() > 1;
            fact(
                if is_summed { "Highest hour, all regions" } else { "Highest hour" },
                locale.rus(offer.peak_billed_rus),
            )
        }),
        fact("Throttled", locale.throttled(page.resource_report().refusal_certainty, offer.refused_share)),
        fact("Whole bill", locale.rough_money(offer.monthly_total)),
        only_if(offer.reserve_rus > Rus(0), || {
            let name = format!("Reserving {}", locale.number(offer.reserve_rus.0 as f64, 0));
            fact(&name, locale.rough_money(offer.monthly_total_reserved))
        }),
    ];
    let cost = vec![
        text("small", "", locale.qualified(offer.certainty, "")),
        locale.rough_money(offer.monthly_throughput).into(),
    ];
    group(vec![tag("p", "figure", cost), hint("throughput a month"), tag("dl", "facts", facts)])
}

/// How safe a setting must be to be advised.
pub fn margins(page: &Page) -> Html {
    let (form, advice) =
        (Form::of_options(page, None).within("", |it| Some(&mut it.advice)), page.options().advice);
    // Every view depends on these, so a wrong one goes no further than its field.
    let share = |key, words, value: f64, set: fn(&mut AdviceOptions, f64)| {
        let field = form.zero_if_empty(key, words, Kind::Percent, value, set);
        let send = field.on_entry.clone();
        let on_entry = Callback::from(move |entry: Entry| {
            let mut tried = advice;
            set(&mut tried, entry.number().unwrap_or_default());
            tried.check().and_then(|()| send.emit(entry))
        });
        show(FieldProps { on_entry, ..field })
    };
    let headroom = ("Headroom (%)", "Demand is raised by this first.");
    let budget = ("Throttling allowed (%)", "Of the RU in any hour.");
    let inputs = vec![
        share("headroom", headroom, advice.headroom, |it, share| it.headroom = share),
        share("refusalBudget", budget, advice.refusal_budget, |it, share| it.refusal_budget = share),
        only_if(page.document().accounts().any(|it| it.account.regions.len() > 1), || {
            let words = ("Survive a failover", "One region's reads move to the others.");
            form.check(words, advice.failover, |it, is_on| it.failover = is_on)
        }),
    ];
    section("Headroom", vec![controls(page, inputs)])
}

/// The commands for what has been applied here or, before that, for the advice.
fn commands(page: &Page) -> Html {
    let pending = Change::pending(page.scenario());
    // A resource that is only planned keeps no record of its setting before the change.
    let applied = page.options().applied.as_ref().filter(|_| pending.is_empty());
    if let Some(list) = &applied.and_then(|applied| applied.steps(page.calculator()).ok()) {
        return section(APPLIED, vec![steps(page, list)]);
    }
    let (title, change) = match page.calculator().compare(page.options().advice) {
        _ if !pending.is_empty() => (APPLIED, pending),
        Ok(comparison) if !comparison.change.is_empty() => {
            ("Carry out the advice in Azure", comparison.change)
        }
        _ => return Html::default(),
    };
    let is_long = change.settings.len() > 2 && !page.is_printing;
    let content = move |page: &Page| match page.calculator().steps(&change) {
        Ok(list) => steps(page, &list),
        Err(error) => refusal(page, &error),
    };
    section(title, vec![if is_long { fold(page, "Show the commands", content) } else { content(page) }])
}

fn curves(page: &Page, modes: &ModeComparison) -> Html {
    let now = page.resource_report().rus;
    charts(vec![
        only_if(!modes.sweep.is_empty(), || {
            let sweeps = [figures::cost_by_setting, figures::throttling_by_setting];
            sweeps.into_iter().map(|chart| own_figure(page, chart(&modes.sweep, now))).collect()
        }),
        modes.break_even.as_ref().map_or(Html::default(), |it| own_figure(page, figures::break_even(it))),
    ])
}
