//! One reservation for all accounts: what is safe today, what fits after the plan, and the savings plan.

use ruscope::Rus;
use ruscope::estate::{EstateSizing, PoolSizing, Size};
use yew::prelude::*;

use crate::form::{Form, account, estate};
use crate::page::Page;
use crate::state::PricedEstate;
use crate::views::controls;
use crate::widgets::{fold, group, hint, only_if, reason, refusal, section, steps, tag, text};

pub fn view(page: &Page, priced: &PricedEstate) -> Vec<Html> {
    let sizing = priced.sizing(page.options());
    let has_two_pools = sizing.as_ref().is_ok_and(|it| it.multi_write.is_some());
    let term =
        Form::of_options(page, None)
            .segments("Term", account::TERMS, page.options().years, |it, years| it.years = years);
    let about = "A reservation is capacity paid for in advance, at a discount. Accounts share it hour by hour, so it is sized on all their hours together.";
    let own = only_if(page.document().accounts().any(|it| !it.reservation.is_empty()), || {
        hint("Those entered in an account are counted already, and are not listed here.")
    });
    vec![
        text("p", "", about),
        controls(page, vec![term]),
        tag(
            "div",
            "stack",
            vec![sizing.map_or_else(|error| refusal(page, &error), |sizing| pools(page, &sizing))],
        ),
        section("Reservations already held", vec![own, estate::reservations(page, has_two_pools)]),
    ]
}

fn pools(page: &Page, sizing: &EstateSizing) -> Html {
    let pools = [&sizing.pool].into_iter().chain(&sizing.multi_write).map(|it| pool(page, it)).collect();
    group(vec![pools, tag("p", "flag", vec![reason(page, &sizing.exchange)])])
}

fn pool(page: &Page, pool: &PoolSizing) -> Html {
    let (plan, locale) = (&pool.savings_plan, &page.locale);
    let savings_plan = vec![
        text("b", "", "Or a savings plan for databases"),
        text("p", "figure", format!("{} an hour", locale.money(plan.hourly_commitment))),
        tag("p", "", vec![reason(page, &plan.summary)]),
    ];
    let cards = vec![
        size(page, "Safe to buy today", "option best", &pool.safe),
        size(page, "After the plan", "option", &pool.after_plan),
        tag("li", "option", savings_plan),
    ];
    let caution =
        pool.sizing.caution.as_ref().map_or(Html::default(), |it| tag("p", "flag", vec![reason(page, it)]));
    let buying = |summary: &'static str, size: &Size| {
        let all = size.steps.clone();
        only_if(size.rus > Rus(0), || fold(page, summary, move |page| steps(page, &all)))
    };
    let title = if pool.is_multi_write {
        "Accounts with multi-region writes"
    } else {
        "Accounts with one write region"
    };
    let parts = vec![
        hint(pool.accounts.join(", ")),
        tag("ul", "options", cards),
        caution,
        buying("How to buy the safe size", &pool.safe),
        buying("How to buy the size for after the plan", &pool.after_plan),
    ];
    section(title, parts)
}

fn size(page: &Page, name: &'static str, class: &'static str, size: &Size) -> Html {
    let (locale, commitment) = (&page.locale, &size.commitment);
    let fact =
        |name: &'static str, value: String| tag("div", "", vec![text("dt", "", name), text("dd", "", value)]);
    let facts = || {
        let fall =
            commitment.tolerable_fall.map_or("it loses already".into(), |share| locale.percent(share, 0));
        let facts = vec![
            fact("Saves a month", locale.rough_money(size.monthly_saving)),
            fact("Costs a month", locale.rough_money(commitment.monthly_price)),
            fact("Commits you to", locale.rough_money(commitment.total_price)),
            fact("Still pays if load falls by", fall),
        ];
        tag("dl", "facts", facts)
    };
    let is_any = size.rus > Rus(0);
    let parts = vec![
        text("b", "", name),
        if is_any {
            text("p", "figure", locale.rus(size.rus))
        } else {
            text("p", "figure absent", "Nothing to buy")
        },
        tag("p", "", vec![reason(page, &size.summary)]),
        only_if(is_any, facts),
    ];
    tag("li", class, parts)
}
