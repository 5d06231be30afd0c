//! The scenario's inputs, in the order in which the app shows them.

use yew::prelude::*;

use super::{Form, account, estate, prices, resource, schedule, workload};
use crate::document::View;
use crate::page::Page;
use crate::widgets::{self, group, hint, tag};

pub fn view(page: &Page) -> Html {
    let scenario = Form::of_scenario(page);
    let (form, chosen) = resource::chosen(page);
    let name = page.entered().account.name.clone().map_or(Html::default(), hint);
    let sections = vec![
        resource::picker(page),
        widgets::section("Workload", vec![workload::main(&form, chosen), workload::more(&form)]),
        widgets::section(
            "Throughput",
            vec![
                resource::mode(page),
                resource::setting(&form, chosen),
                schedule::view(&form, chosen),
                resource::existence(&form, chosen),
                form.fold_for(View::Change, "History and partitions", &["existing"], resource::existing),
            ],
        ),
        widgets::section("Storage", vec![resource::storage(&form, chosen), resource::growth(&form, chosen)]),
        widgets::section("Account", vec![name, account::regions(page), account::switches(page)]),
        tag(
            "section",
            "",
            vec![
                form.fold("Name and kind", &["name", "database", "sharedContainers"], resource::identity),
                scenario.fold(
                    "More about the account",
                    &["account.backup", "account.name", "account.throughputLimit", "account.azure"],
                    account::more,
                ),
                scenario.fold("Reservations held", &["reservation"], account::reservations),
                scenario.fold("Prices and currency", &["prices"], prices::view),
                resource::add_button(page),
                estate::add_button(page),
            ],
        ),
    ];
    html! { <aside class="inputs card" aria-label="Your scenario">{group(sections)}</aside> }
}
