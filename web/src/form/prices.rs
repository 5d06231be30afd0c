//! The user's own currency, discount and rates.

use std::rc::Rc;

use ruscope::price_list::canonical;
use ruscope::scenario::{Meter, Prices, RegionRates};
use yew::prelude::*;

use super::account::region_picker;
use super::{Form, show};
use crate::page::Page;

use crate::widgets::{Entry, FieldProps, Kind, group, hint, only_if};

/// In the order of [`Meter::ALL`].
pub const LABELS: [&str; 6] = [
    "100 RU/s an hour",
    "The same, multi-write",
    "A million serverless RU",
    "Storage, a GB-month",
    "Continuous backup, a GB-month",
    "Periodic backup, a GB-month",
];

pub fn view(page: &Page) -> Html {
    let (form, prices) =
        (Form::of_scenario(page).within("prices", |it| Some(&mut it.prices)), &page.entered().prices);
    let earlier = page.document().aside.prices().to_vec();
    let discount = ("Negotiated discount (%)", "Not taken off reservations.");
    let exchange = only_if(prices.currency.as_ref().is_some_and(|code| code != "USD"), || {
        let words = ("Units to one US dollar", "Converts the built-in prices.");
        form.optional("perUsd", words, Kind::Decimal, (prices.per_usd, ""), |it, rate| it.per_usd = rate)
    });
    group(vec![
        form.amount("discount", discount, Kind::Percent, prices.discount, |it, share| it.discount = share),
        form.text(
            "currency",
            ("Currency", "A code such as EUR. Empty is USD."),
            prices.currency.as_deref(),
            move |it, code| it.switch_currency(code.map(|code| code.trim().to_ascii_uppercase()), &earlier),
        ),
        exchange,
        region_picker(page, "Rates for", page.region(0)),
        hint("Type over any rate, in that currency and before the discount."),
        Meter::ALL.into_iter().map(|meter| rate(&form, prices, meter)).collect(),
    ])
}

fn rate(form: &Form<Prices>, prices: &Prices, meter: Meter) -> Html {
    let page = form.page();
    let name = canonical(&page.scenario().account.regions[page.region(0)].name);
    let position =
        move |prices: &Prices, name: &str| prices.regions.iter().position(|it| canonical(&it.name) == name);
    let at = position(prices, &name);
    let own = at.and_then(|at| prices.regions[at].get(meter));
    let set = move |it: &mut Prices, entry: Entry| {
        let at = position(it, &name).unwrap_or_else(|| {
            it.regions.push(RegionRates { name: name.clone(), ..RegionRates::default() });
            it.regions.len() - 1
        });
        it.regions[at].set(meter, entry.number());
    };
    let in_force = page.calculator().rate(page.region(0), meter);
    let about = if in_force.is_some_and(|rate| rate.estimated) {
        "An estimate: this rate is not listed."
    } else {
        ""
    };
    let key = format!("regions[{}].{}", at.unwrap_or(prices.regions.len()), meter.field());
    let value = own.map_or(Entry::Empty, Entry::Number);
    let field = form.field(&key, (LABELS[meter as usize], about), Kind::Decimal, value, Rc::new(set));
    show(FieldProps {
        placeholder: Some(
            in_force.map_or(String::new(), |rate| page.locale.number(rate.list.to_f64(), 6)).into(),
        ),
        ..field
    })
}
