//! How much capacity to reserve, and what the commitment risks.

use ruscope::reserve::{ReservationOptions, ReservationVerdict as Verdict, Settings, Sizing};
use ruscope::{Error, Money, Rus, nearest_unit};
use ruscope_charts::figures;
use yew::prelude::*;

use super::{charts, controls, in_app};
use crate::document::Options;
use crate::form::resource::{figure as number, whole};
use crate::form::{Form, account};
use crate::page::Page;
use crate::state::{Action, DRAG};
use crate::widgets::{
    FigureProps, Kind, cells, figure, folded_working, group, held, hint, only_if, section, stat, stats,
    steps, table, text, unless_wrong,
};

pub fn view(page: &Page) -> Vec<Html> {
    let Options { years, reserve_for: settings, advice, buy, .. } = *page.options();
    let chosen = ReservationOptions { years, settings, advice, buy };
    let size = |options| page.shown.priced.size_reservation(options);
    let sizing = size(chosen);
    let has_other = |sizing: &Sizing| sizing.on_other_settings.is_some();
    // A size that is half typed is left out, so that the charts and controls stay.
    let (error, chosen) = match &sizing {
        Ok(_) => (None, chosen),
        Err(error) => (Some(error), ReservationOptions { buy: None, ..chosen }),
    };
    let sizing = size(chosen).ok();
    if let Some(sizing) = sizing.as_ref().filter(|it| it.verdict == Verdict::Serverless && !has_other(it)) {
        return vec![verdict(page, sizing)];
    }
    let left_out = || hint("The size marked is not valid, so this is for the best size.");
    vec![
        inputs(page, sizing.as_deref().is_some_and(has_other), error),
        only_if(error.is_some(), left_out),
        unless_wrong(sizing.map(|sizing| results(page, chosen, &sizing))),
    ]
}

fn inputs(page: &Page, has_advice: bool, error: Option<&Error>) -> Html {
    let (form, options) = (Form::of_options(page, error), page.options());
    let bases = &[(Settings::Advised, "Advised settings"), (Settings::Today, "Today's")];
    let buy = (number(options.buy), "the best size");
    controls(
        page,
        vec![
            form.segments("Term", account::TERMS, options.years, |it, years| it.years = years),
            only_if(has_advice, || {
                form.segments("Size it on", bases, options.reserve_for, |it, on| it.reserve_for = on)
            }),
            form.optional("buy", ("RU/s to buy", ""), Kind::Whole, buy, |it, rus| it.buy = rus.map(whole)),
            only_if(!page.is_embed, || account::traffic_growth(page)),
        ],
    )
}

fn term(sizing: &Sizing) -> &'static str {
    if sizing.years == 1 { "a year" } else { "three years" }
}

fn verdict(page: &Page, sizing: &Sizing) -> Html {
    let warns = matches!(sizing.verdict, Verdict::Stranded | Verdict::Loses | Verdict::Wait);
    text("p", if warns { "answer warning" } else { "answer" }, page.locale.say_roughly(&sizing.summary.text))
}

fn results(page: &Page, chosen: ReservationOptions, sizing: &Sizing) -> Html {
    if sizing.verdict == Verdict::Serverless {
        return verdict(page, sizing);
    }
    // Whoever types a size has decided, whatever the verdict.
    let is_sound = !matches!(sizing.verdict, Verdict::Wait | Verdict::Loses) || chosen.buy.is_some();
    let curves = page.shown.priced.reservation_curves(chosen).ok();
    let buying = |held: Rus| {
        let choose = move |rus| {
            Action::Choose(DRAG.into(), Box::new(move |it| it.buy = Some(nearest_unit(rus) - held)))
        };
        (!page.is_readonly).then(|| page.dispatch.reform(choose))
    };
    let drawn = curves.map_or(Html::default(), |curves| {
        let movable =
            |chart, held| FigureProps { on_guide: buying(held), ..FigureProps::new(page, chart) }.show();
        charts(vec![
            movable(figures::reservation_cost(&curves, sizing), Rus(0)),
            only_if(!page.is_embed, || movable(figures::load_duration(&curves, sizing), sizing.held_rus)),
        ])
    });
    group(vec![
        // A sentence that changed length would move the chart under the pointer.
        held((!page.shown.is_dragging).then(|| verdict(page, sizing))),
        sizes(page, chosen.settings, sizing),
        drawn,
        folded_working(page, sizing.working.clone()),
        in_app(page, || {
            vec![only_if(sizing.commitment.rus > Rus(0), || {
                group(vec![commitment(page, sizing), only_if(is_sound, || purchase(page, sizing))])
            })]
        }),
    ])
}

fn effect(page: &Page, saving: Money) -> String {
    let (word, sum) = if saving < Money::ZERO { ("loses", -saving) } else { ("saves", saving) };
    format!("{word} {} a month", page.locale.rough_money(sum))
}

fn sizes(page: &Page, settings: Settings, sizing: &Sizing) -> Html {
    let locale = &page.locale;
    let (label, other_label) = match (settings, sizing.on_other_settings) {
        (Settings::Advised, Some(_)) => ("Best size, after the changes", "On today's settings"),
        _ => ("Best size", "On the advised settings"),
    };
    let leaving = sizing.monthly_cost.map_or(String::new(), |cost| {
        format!(", leaving {}", locale.qualified(sizing.certainty, &locale.rough_money(cost)))
    });
    let unused = locale.percent(sizing.full_cover_unused_share, 0);
    stats(vec![
        stat(label, locale.rus(sizing.rus), effect(page, sizing.monthly_saving) + &leaving),
        sizing.monthly_saving_after_changes.map_or(Html::default(), |saving| {
            stat("If you then follow Compare", locale.rus(sizing.commitment.rus), effect(page, saving))
        }),
        sizing.on_other_settings.map_or(Html::default(), |other| {
            stat(other_label, locale.rus(other.rus), effect(page, other.monthly_saving))
        }),
        stat(
            "Full cover",
            locale.rus(sizing.full_cover_rus),
            format!("{}, {unused} unused", effect(page, sizing.full_cover_monthly_saving)),
        ),
        only_if(sizing.held_rus > Rus(0), || {
            stat("Held already", locale.rus(sizing.held_rus), "not yet expired")
        }),
    ])
}

fn commitment(page: &Page, sizing: &Sizing) -> Html {
    let (locale, deal) = (&page.locale, &sizing.commitment);
    let price = format!(
        "{} a month for {} over {}",
        locale.rough_money(deal.monthly_price),
        locale.rus(deal.rus),
        term(sizing)
    );
    let (fall, meaning) = match deal.tolerable_fall {
        Some(fall) => (locale.percent(fall, 0), "before the purchase loses money"),
        None => ("Not at all".into(), "it loses money already"),
    };
    let row = |case: &ruscope::reserve::SavingAtLoad| {
        cells([locale.percent(case.load, 0), effect(page, case.monthly_saving)])
    };
    let cases = table(
        "If traffic changes",
        cells(["Traffic, against today's", "The reservation"]),
        deal.at_load.iter().map(row).collect(),
    );
    let unused = format!("with {} of it unused today", locale.percent(deal.unused_share, 0));
    section(
        "The commitment",
        vec![
            stats(vec![
                stat("You commit", locale.rough_money(deal.total_price), price),
                stat("Saving over the term", locale.rough_money(deal.total_saving), unused),
                stat("Load may fall by", fall, meaning),
            ]),
            charts(vec![figure(page, figures::commitment(sizing)), cases]),
            hint("These assume that you lower or raise the settings as traffic changes."),
        ],
    )
}

fn purchase(page: &Page, sizing: &Sizing) -> Html {
    let locale = &page.locale;
    let row = |item: &ruscope::reserve::Purchase| {
        cells([
            locale.rus(item.size_rus),
            locale.number(item.quantity as f64, 0),
            locale.percent(item.discount, 1),
        ])
    };
    let basket = table(
        "What to buy",
        cells(["Size", "Quantity", "Discount"]),
        sizing.purchase.iter().map(row).collect(),
    );
    section("What to buy", vec![basket, steps(page, &sizing.steps)])
}
