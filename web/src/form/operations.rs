//! A workload's height from what the application does, or from the cluster that it replaces.

use std::rc::Rc;

use js_sys::JSON;
use ruscope::scenario::{Consistency, Operation, Operations, Pattern, Vcores};
use ruscope::workload::{Item, estimate};
use ruscope::{Error, say};
use yew::prelude::*;

use super::{Choices, Form, resource, show, workload};
use crate::locale::capitalised;
use crate::page::Page;
use crate::widgets::{Entry, FieldProps, Kind, folded_working, group, segments, tag, text};

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Typed,
    Operations,
    Vcores,
}

const BASES: Choices<Basis> =
    &[(Basis::Typed, "RU/s"), (Basis::Operations, "Operations"), (Basis::Vcores, "vCores")];
const CONSISTENCIES: Choices<Consistency> = &[
    (Consistency::Eventual, "Eventual"),
    (Consistency::ConsistentPrefix, "Consistent prefix"),
    (Consistency::Session, "Session"),
    (Consistency::BoundedStaleness, "Bounded staleness"),
    (Consistency::Strong, "Strong"),
];
/// In the order of [`Operations::each`].
const LABELS: [(&str, &str); 6] = [
    ("Reads a second", "RU a read"),
    ("Creates a second", "RU a create"),
    ("Replaces a second", "RU a replace"),
    ("Patches a second", "RU a patch"),
    ("Deletes a second", "RU a delete"),
    ("Queries a second", "RU a query"),
];

pub fn view(page: &Page) -> Html {
    let (form, resource) = resource::chosen(page);
    workload::with_pattern(&form, resource, |form, pattern| {
        let page = form.page();
        let priced = page.scenario().resources[page.resource()].pattern();
        let estimate = priced.and_then(|pattern| estimate::of_pattern(pattern, page.scenario().account.api));
        let (basis, fields) = match (&pattern.operations, pattern.vcores) {
            (Some(mix), _) => {
                let charges = estimate.as_ref().map_or(&[][..], |estimate| &estimate.charges);
                (
                    Basis::Operations,
                    operations(&form.within("operations", |it| it.operations.as_mut()), mix, charges),
                )
            }
            (None, Some(cluster)) => {
                (Basis::Vcores, vcores(&form.within("vcores", |it| it.vcores.as_mut()), cluster))
            }
            (None, None) => (Basis::Typed, Html::default()),
        };
        let result = estimate.map_or(Html::default(), |estimate| {
            let peak = page.locale.qualified(estimate.certainty, &page.locale.number(estimate.rus, 0));
            group(vec![
                text("p", "result", capitalised(peak) + " RU/s at the peak"),
                folded_working(page, estimate.working),
            ])
        });
        let (kept, (names, chosen)) =
            (page.document().aside.of_resource(page.resource()), super::listed(BASES, basis));
        let choose =
            form.choice(Rc::new(move |it, at| rebase(it, BASES[at].0, kept.operations, kept.vcores)));
        group(vec![segments("Set the peak from", names, chosen, choose), result, fields])
    })
}

/// `operations` and `vcores` are what the pattern last had of each.
fn rebase(pattern: &mut Pattern, basis: Basis, operations: Option<Operations>, vcores: Option<Vcores>) {
    let rate = |per_second| Operation { per_second, charge: None };
    let mix = Operations { reads: rate(500.0), creates: rate(100.0), ..Operations::default() };
    let cluster = Vcores { count: 12.0, replication_factor: 3.0 };
    pattern.operations =
        (basis == Basis::Operations).then(|| pattern.operations.or(operations).unwrap_or(mix));
    pattern.vcores = (basis == Basis::Vcores).then(|| pattern.vcores.or(vcores).unwrap_or(cluster));
}

fn vcores(form: &Form<Vcores>, cluster: Vcores) -> Html {
    let (count, copies) = (("vCores", "Over all data-bearing servers."), ("Replication factor", ""));
    group(vec![
        form.number("count", count, Kind::Decimal, cluster.count, |it, count| it.count = count),
        form.number("replicationFactor", copies, Kind::Decimal, cluster.replication_factor, |it, copies| {
            it.replication_factor = copies;
        }),
    ])
}

fn operations(form: &Form<Operations>, mix: &Operations, charges: &[f64]) -> Html {
    let pair = |(at, operation): (usize, Operation)| {
        let form = form.within(Operations::NAMES[at], move |it| it.each_mut().into_iter().nth(at));
        let estimated = charges.get(at).map_or(String::new(), |&charge| form.page().locale.number(charge, 2));
        let (rate, charge) = ((LABELS[at].0, ""), (LABELS[at].1, ""));
        let rate = form
            .amount("perSecond", rate, Kind::Decimal, operation.per_second, |it, rate| it.per_second = rate);
        let charge =
            form.optional("charge", charge, Kind::Decimal, (operation.charge, &estimated), |it, ru| {
                it.charge = ru
            });
        tag("div", "pair", vec![rate, charge])
    };
    let (indexed, changed) = (("Indexed properties", ""), ("Properties an update changes", ""));
    group(vec![
        crate::widgets::hint("In the busiest second. A charge that you measured replaces the estimate."),
        mix.each().into_iter().enumerate().map(pair).collect(),
        form.number("itemKb", ("Item size (KB)", ""), Kind::Decimal, mix.item_kb, |it, kb| it.item_kb = kb),
        form.amount("indexedProperties", indexed, Kind::Whole, mix.indexed_properties.into(), |it, count| {
            it.indexed_properties = count as u32;
        }),
        form.amount("changedProperties", changed, Kind::Whole, mix.changed_properties.into(), |it, count| {
            it.changed_properties = count as u32;
        }),
        sample(form),
        form.select("Consistency", CONSISTENCIES, mix.consistency, |it, level| it.consistency = level),
    ])
}

fn sample(form: &Form<Operations>) -> Html {
    let words = ("Sample document", "Paste JSON to fill in the size and properties. It is not kept.");
    let fill = |it: &mut Operations, entry: Entry| {
        if let Some(item) = measure(&entry) {
            (it.item_kb, it.indexed_properties) = (item.item_kb, item.indexed_properties);
        }
    };
    let field = form.field("sample", words, Kind::Document, Entry::Empty, Rc::new(fill));
    let accept = field.on_entry.clone();
    let on_entry = Callback::from(move |entry| match entry != Entry::Empty && measure(&entry).is_none() {
        true => Err(Error::new("", say!("this is not a JSON object. Paste one whole document, from { to }"))),
        false => accept.emit(entry),
    });
    show(FieldProps { on_entry, placeholder: Some("".into()), ..field })
}

fn measure(entry: &Entry) -> Option<Item> {
    let Entry::Text(json) = entry else { return None };
    ruscope_bridge::read(&JSON::parse(json).ok()?).ok()
}
