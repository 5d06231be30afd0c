//! Where the money goes: by account and container, the largest first.

use ruscope::Money;
use ruscope::estate::{AccountTotal, ResourceTotal};
use yew::prelude::*;

use super::{account_name, container, remove_button};
use crate::form::estate;
use crate::locale::plain;
use crate::page::Page;
use crate::state::{Dialog, PricedEstate};
use crate::views::controls;
use crate::widgets::{button, fold, hint, only_if, section, tag, text};

/// An account's other containers are folded away.
const CONTAINERS_SHOWN: usize = 5;

pub fn view(page: &Page, priced: &PricedEstate) -> Vec<Html> {
    let totals = &priced.totals;
    let sums = totals.accounts.iter().flat_map(|account| account.resources.iter().map(|it| it.monthly));
    let largest = sums.flatten().max().unwrap_or_default();
    let accounts = totals.accounts.iter().map(|it| account(page, it, largest)).collect();
    let is_refused = |at: usize| totals.accounts.iter().all(|it| it.index != at);
    let refused = totals.unpriced.iter().filter(|it| is_refused(it.account_index));
    let refused = refused.map(|it| bare(page, &it.account, it.account_index)).collect();
    let about = match totals.monthly.reservation == Money::ZERO {
        true => "Each month, with storage. Choose a container to see its bill, its load and its options.",
        false => {
            "Each month, with storage. A container's figure is before reservations, and an account's is after."
        }
    };
    let import = button(page, "Import more accounts", "small", |page| page.show(Some(Dialog::Import)));
    vec![
        section("Where it goes", vec![hint(about), tag("ul", "accounts", vec![accounts, refused])]),
        import_notes(page),
        tag("div", "buttons", vec![estate::add_button(page), import]),
        controls(page, vec![estate::discount(page)]),
    ]
}

fn import_notes(page: &Page) -> Html {
    let count = page.document().others.gaps.notes.len();
    only_if(count > 0, || {
        fold(page, format!("What the imports assumed or left out ({count})"), |page| {
            let notes = page.document().others.gaps.notes.iter();
            tag("ul", "notes", notes.map(|note| text("li", "", note.clone())).collect())
        })
    })
}

/// For accounts that cannot be added up, so that the one at fault can be mended or removed.
pub fn unpriced_accounts(page: &Page) -> Html {
    let accounts = page.document().accounts().enumerate();
    let rows = accounts.map(|(at, it)| bare(page, &account_name(it.account.name.as_deref(), at), at));
    tag("div", "stack", vec![tag("ul", "accounts", rows.collect()), estate::reservations(page, false)])
}

fn bare(page: &Page, name: &str, at: usize) -> Html {
    tag("li", "spread", vec![container(page, name.into(), at, 0), remove_button(page, name, at)])
}

fn account(page: &Page, total: &AccountTotal, largest: Money) -> Html {
    let (index, resources) = (total.index, total.resources.clone());
    let heading = vec![
        text("h4", "", total.name.clone()),
        text("span", "hint", page.locale.share(total.share)),
        text("b", "", sum(page, total.certainty, total.monthly.total)),
        remove_button(page, &total.name, index),
    ];
    let list = move |page: &Page, some: &[ResourceTotal]| {
        tag("ul", "spending", some.iter().map(|it| resource(page, index, it, largest)).collect())
    };
    // A fold takes as much room as one row.
    let shown = if resources.len() > CONTAINERS_SHOWN + 1 { CONTAINERS_SHOWN } else { resources.len() };
    let first = list(page, &resources[..shown]);
    let rest = only_if(resources.len() > shown, || {
        let summary = format!("{} more in {}", resources.len() - shown, total.name);
        fold(page, summary, move |page| list(page, &resources[shown..]))
    });
    tag("li", "", vec![tag("div", "account", heading), first, rest])
}

fn resource(page: &Page, account: usize, total: &ResourceTotal, largest: Money) -> Html {
    let parts = vec![
        container(page, page.locale.say(&total.name), account, total.resource),
        text("span", "hint", page.locale.setting(total.setting)),
        bar(total.monthly, largest),
        text("span", "sum", sum(page, total.certainty, total.monthly)),
    ];
    tag("li", "", parts)
}

pub fn sum(page: &Page, certainty: ruscope::Certainty, amount: Option<Money>) -> String {
    amount.map_or("unknown".into(), |it| page.locale.qualified(certainty, &page.locale.rough_money(it)))
}

/// The figure beside it says the same, so it is hidden from screen readers.
pub fn bar(amount: Option<Money>, largest: Money) -> Html {
    let share = amount.filter(|_| largest > Money::ZERO).map_or(0.0, |it| it.to_f64() / largest.to_f64());
    html! { <svg class="bar" aria-hidden="true"><rect width={plain(100.0 * share.max(0.0)) + "%"} height="100%" rx="2" /></svg> }
}
