//! Loading a new container: its partitions, RU/s, hours and cost, and the floor that is left.

use ruscope::advice::{BulkLoad, BulkLoadOptions};
use yew::prelude::*;

use super::{change, controls};
use crate::form::Form;
use crate::form::resource::PROVISIONED;
use crate::page::Page;
use crate::state::Action;
use crate::widgets::{
    Kind, disclosure, folded_working, group, hint, only_if, section, stat, stats, steps, unless_wrong,
};

/// Whether it is open is in the document, since it holds inputs and results of its own.
pub fn folded(page: &Page) -> Html {
    let is_open = page.options().shows_bulk_load;
    let toggle =
        page.act(move || Action::Choose(String::new(), Box::new(move |it| it.shows_bulk_load = !is_open)));
    only_if(is_open || !page.is_printing, || {
        let summary = "Partitions, hours and cost of loading a new container".into();
        section("Plan a bulk load", vec![disclosure(summary, is_open.then(|| view(page)), toggle)])
    })
}

fn view(page: &Page) -> Html {
    let job = BulkLoadOptions { resource: page.resource(), ..page.options().bulk_load };
    let plan = page.calculator().plan_bulk_load(job);
    let form = Form::of_options(page, plan.as_ref().err()).within("", |it| Some(&mut it.bulk_load));
    let fill = (job.gb_per_partition, "80% full");
    let inputs = vec![
        form.segments("Load on", PROVISIONED, job.mode, |it, mode| it.mode = mode),
        form.number("dataGb", ("Data to load (GB)", ""), Kind::Decimal, job.data_gb, |it, gb| {
            it.data_gb = gb
        }),
        form.number("itemKb", ("Size of an item (KB)", ""), Kind::Decimal, job.item_kb, |it, kb| {
            it.item_kb = kb
        }),
        form.number("ruPerWrite", ("RU a write", ""), Kind::Decimal, job.ru_per_write, |it, ru| {
            it.ru_per_write = ru
        }),
        form.optional("gbPerPartition", ("GB a partition", ""), Kind::Decimal, fill, |it, gb| {
            it.gb_per_partition = gb
        }),
    ];
    group(vec![controls(page, inputs), unless_wrong(plan.ok().map(|plan| results(page, job, plan)))])
}

fn results(page: &Page, job: BulkLoadOptions, plan: BulkLoad) -> Html {
    let locale = &page.locale;
    group(vec![
        stats(vec![
            stat(
                "Partitions",
                locale.number(plan.partitions.into(), 0),
                format!("{} full once loaded", locale.percent(plan.fill_share, 0)),
            ),
            stat(
                "Load at",
                locale.rus(plan.load_rus),
                format!("after creating it at {}", locale.rus(plan.create_rus)),
            ),
            stat("It takes", locale.number(plan.hours, 1) + " hours", "at full speed"),
            stat("It costs", locale.rough_money(plan.cost), "for throughput"),
        ]),
        hint(format!(
            "The lowest setting afterwards, for good: {}.",
            change::floor(page, plan.floor, job.mode)
        )),
        steps(page, &plan.steps),
        folded_working(page, plan.working),
    ])
}
