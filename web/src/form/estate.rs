//! The inputs that are about all accounts: which there are, their discount and the reservations that they share.

use std::rc::Rc;

use ruscope::scenario::Reservation;
use ruscope::{Estate, Rus, Scenario, Time};
use yew::prelude::*;

use super::account::TERMS;
use super::resource::whole;
use super::{Form, Setter, Words, show};
use crate::examples;
use crate::page::Page;
use crate::state::Action;
use crate::widgets::{Entry, FieldProps, Kind, button, group, tag};

type Held = fn(&mut Estate) -> &mut Vec<Reservation>;

/// The new account opens in the forms, at the prices of the one that was open.
pub fn add_button(page: &Page) -> Html {
    button(page, "+ Add account", "small", |page| {
        let (prices, at) = (page.document().scenario.prices.clone(), page.document().accounts().count());
        let account = Scenario { prices, ..examples::welcome() };
        let add = move |it: &mut Estate| it.accounts.push(account.clone());
        page.dispatch.emit(Action::EditEstate(String::new(), Box::new(add)));
        page.step_down(at, 0);
    })
}

pub fn discount(page: &Page) -> Html {
    let own = page.scenario().prices.discount;
    let is_common = page.document().accounts().all(|account| account.prices.discount == own);
    let value = if is_common && own > 0.0 { Entry::Number(own) } else { Entry::Empty };
    let set = |it: &mut Estate, entry: Entry| {
        it.accounts.iter_mut().for_each(|it| it.prices.discount = entry.number().unwrap_or_default());
    };
    let words = ("Negotiated discount (%)", "For every account.");
    let placeholder = Some(if is_common { "0" } else { "differs by account" }.into());
    show(FieldProps { placeholder, ..checked(page, "discount", words, Kind::Percent, value, Rc::new(set)) })
}

/// `has_two_pools` says that some accounts have multi-region writes and some do not.
pub fn reservations(page: &Page, has_two_pools: bool) -> Html {
    let others = &page.document().others;
    let first = ("reservation", "Shared RU/s", "+ Add shared reservation");
    let second =
        ("multiWriteReservation", "Shared RU/s, multi-region writes", "+ Add one for multi-region writes");
    let mut lists = vec![held(page, first, &others.reservation, |it| &mut it.reservation)];
    if has_two_pools || !others.multi_write_reservation.is_empty() {
        lists.push(held(page, second, &others.multi_write_reservation, |it| &mut it.multi_write_reservation));
    }
    group(lists)
}

fn held(
    page: &Page,
    (key, label, add): (&str, &'static str, &'static str),
    reservations: &[Reservation],
    list: Held,
) -> Html {
    let form = Form::of_estate(page);
    let row = |(at, held): (usize, &Reservation)| {
        let path = format!("{key}[{at}]");
        let field = |name: &str, words, kind, value, set: fn(&mut Reservation, Option<f64>)| {
            let set = move |it: &mut Estate, entry: Entry| {
                list(it).get_mut(at).map_or((), |it| set(it, entry.number()))
            };
            checked(page, &format!("{path}.{name}"), words, kind, value, Rc::new(set))
        };
        let size = field("rus", (label, ""), Kind::Whole, Entry::Number(held.rus.0 as f64), |it, rus| {
            it.rus = whole(rus.unwrap_or_default());
        });
        let expiry = held.expires.map_or(Entry::Empty, |time| Entry::Number(time.0 as f64));
        let expiry = field("expires", ("Expires", ""), Kind::Date, expiry, |it, time| {
            it.expires = time.map(|time| Time(time as i64));
        });
        let one = form.within(&path, move |it| list(it).get_mut(at));
        let inputs = vec![
            show(size),
            one.segments("Term held", TERMS, held.years, |it, years| it.years = years),
            show(FieldProps { placeholder: Some("yyyy-mm-dd".into()), ..expiry }),
            form.button("Remove reservation", move |it| _ = list(it).remove(at)),
        ];
        tag("div", "controls", inputs)
    };
    let add =
        form.button(add, move |it| list(it).push(Reservation { years: 1, rus: Rus(1_000), expires: None }));
    group(vec![reservations.iter().enumerate().map(row).collect(), tag("div", "buttons", vec![add])])
}

/// Every sheet depends on these, so a wrong value goes no further than its field.
fn checked(
    page: &Page,
    key: &str,
    words: Words,
    kind: Kind,
    value: Entry,
    set: Setter<Estate, Entry>,
) -> FieldProps {
    let field = Form::of_estate(page).field(key, words, kind, value, set.clone());
    let (send, page) = (field.on_entry.clone(), page.clone());
    let on_entry = Callback::from(move |entry: Entry| {
        let mut tried = page.document().estate();
        set(&mut tried, entry.clone());
        page.pricer.calculator(tried).and_then(|_| send.emit(entry))
    });
    FieldProps { on_entry, ..field }
}
