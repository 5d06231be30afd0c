//! A container's mode, setting, storage and history.

use std::rc::Rc;

use ruscope::scenario::{Existing, Resource, Shape};
use ruscope::{Mode, Rus, Scenario, Setting};
use yew::prelude::*;

use super::{Choices, Form};
use crate::document::Options;
use crate::examples::typed;
use crate::page::Page;
use crate::state::Action;
use crate::widgets::{self, Kind, button, group, hint, only_if, tag};

const MODES: Choices<Mode> =
    &[(Mode::Autoscale, "Autoscale"), (Mode::Manual, "Manual"), (Mode::Serverless, "Serverless")];
pub const PROVISIONED: Choices<Mode> = &[MODES[0], MODES[1]];

/// In what was entered, which may hold more or fewer resources than were last priced.
fn index(page: &Page) -> usize {
    page.options().resource.min(page.entered().resources.len() - 1)
}

pub fn chosen(page: &Page) -> (Form<Resource>, &Resource) {
    let at = index(page);
    let form =
        Form::of_scenario(page).within(&format!("resources[{at}]"), move |it| it.resources.get_mut(at));
    (form, &page.entered().resources[at])
}

pub fn picker(page: &Page) -> Html {
    let (resources, at) = (&page.entered().resources, index(page));
    only_if(resources.len() > 1, || {
        let name = |(at, resource): (usize, &Resource)| match at < page.report().resources.len() {
            true => page.resource_name(at).into(),
            false => AttrValue::from(resource.name.clone()),
        };
        let names = resources.iter().enumerate().map(name).collect();
        let list = Form::of_options(page, None).list("Container", names, Some(at), Rc::new(Options::pick));
        let remove = only_if(!page.is_embed, || {
            Form::of_scenario(page).button("Remove this container", move |it| drop(it.resources.remove(at)))
        });
        tag("section", "", vec![list, remove])
    })
}

pub fn add_button(page: &Page) -> Html {
    button(page, "+ Add container", "add", |page| {
        let (count, mode) = (page.entered().resources.len(), page.entered().resources[0].mode);
        let mut added =
            typed(&page.entered().unused_name(), 4_000, 10.0, (Shape::OfficeHours, 400.0, 3_000.0));
        if mode == Mode::Serverless {
            added.try_setting(Setting { mode, rus: Rus(0) });
        }
        page.dispatch.emit(Action::Edit(String::new(), Box::new(move |it| it.resources.push(added.clone()))));
        page.dispatch.emit(Action::Amend(Box::new(move |it| it.pick(count))));
        widgets::reveal(".inputs");
        widgets::focus(".inputs select");
    })
}

pub fn mode(page: &Page) -> Html {
    let (at, earlier) = (index(page), page.document().aside.clone());
    let (names, chosen) = super::listed(MODES, page.entered().resources[at].mode);
    let switch = move |it: &mut Scenario, choice: usize| {
        let mode = MODES[choice].0;
        if mode != Mode::Serverless {
            earlier.restore_settings(it);
        }
        // Switching to the mode that it is in would end its schedule.
        let is_mixed =
            it.resources.iter().any(|one| (one.mode == Mode::Serverless) != (mode == Mode::Serverless));
        let Some(own) = it.resources.get(at).map(|one| one.mode) else { return };
        if own == mode && !is_mixed {
            return;
        }
        it.switch_mode(at, mode);
    };
    widgets::segments("Mode", names, chosen, Form::of_scenario(page).choice(Rc::new(switch)))
}

pub fn setting(form: &Form<Resource>, resource: &Resource) -> Html {
    let words = match resource.mode {
        Mode::Autoscale => ("Max RU/s", "Scales between a tenth of this and all of it."),
        Mode::Manual => ("Manual RU/s", "Billed every hour, whatever the traffic."),
        Mode::Serverless => {
            return group(vec![
                hint("Billed for each RU used, in one region."),
                super::workload::mean(form, resource),
            ]);
        }
    };
    if let Some(field) = super::schedule::higher_setting(form, resource, words.0) {
        return field;
    }
    let words =
        if resource.schedule.is_some() { (words.0, "A value typed here ends the schedule.") } else { words };
    let rus = resource.setting().rus.0 as f64;
    form.number("rus", words, Kind::Whole, rus, |it, rus| {
        it.try_setting(Setting { mode: it.mode, rus: whole(rus) })
    })
}

pub fn storage(form: &Form<Resource>, resource: &Resource) -> Html {
    let words = ("Storage (GB)", "Data plus index, in one region.");
    form.amount("storageGb", words, Kind::Decimal, resource.storage_gb, |it, gb| it.storage_gb = gb)
}

pub fn growth(form: &Form<Resource>, resource: &Resource) -> Html {
    let (words, gb) = (("Growth (GB a month)", ""), resource.storage_growth_gb_per_month);
    form.amount("storageGrowthGbPerMonth", words, Kind::Decimal, gb, |it, gb| {
        it.storage_growth_gb_per_month = gb
    })
}

pub fn identity(page: &Page) -> Html {
    let (form, resource) = chosen(page);
    let sharing = ("Containers sharing it", "Fill in if this is a database with shared throughput.");
    let shared = (resource.shared_containers.map(f64::from), "not shared");
    group(vec![
        form.text("name", ("Name", ""), Some(&resource.name), |it, name| it.name = name.unwrap_or_default()),
        form.text("database", ("Database", "For the commands."), resource.database.as_deref(), |it, name| {
            it.database = name;
        }),
        form.optional("sharedContainers", sharing, Kind::Whole, shared, |it, count| {
            it.shared_containers = count.map(|count| count as u32);
        }),
    ])
}

/// Entering any of these facts says that the resource exists.
fn facts(form: &Form<Resource>, resource: &Resource) -> (Form<Existing>, Existing) {
    let form = form.within("existing", |it| Some(it.existing.get_or_insert_default()));
    (form, resource.existing.clone().unwrap_or_default())
}

pub fn partitions(form: &Form<Resource>, resource: &Resource) -> Html {
    let (form, facts) = facts(form, resource);
    let words = ("Physical partitions", "Each gets an equal share of the RU/s.");
    form.optional(
        "partitions",
        words,
        Kind::Whole,
        (facts.partitions.map(f64::from), "work it out"),
        |it, count| {
            it.partitions = count.map(|count| count as u32);
        },
    )
}

pub fn highest_ever(form: &Form<Resource>, resource: &Resource) -> Html {
    let (form, facts) = facts(form, resource);
    let words = ("Highest RU/s ever set", "It holds the minimum up for good.");
    form.optional(
        "highestEverRus",
        words,
        Kind::Whole,
        (figure(facts.highest_ever_rus), "today's"),
        |it, rus| {
            it.highest_ever_rus = rus.map(whole);
        },
    )
}

/// An imported resource exists, and has no such switch.
pub fn existence(form: &Form<Resource>, resource: &Resource) -> Html {
    only_if(!resource.data_shows_it_exists(), || {
        let words =
            ("This resource exists in Azure", "Its partitions and history then limit what you can set.");
        form.check(words, resource.existing.is_some(), |it, exists| {
            it.existing = exists.then(Existing::default)
        })
    })
}

pub fn existing(page: &Page) -> Html {
    let (form, resource) = chosen(page);
    let ((live, facts), today) = (facts(&form, resource), resource.live_setting());
    let reported = ("Minimum that Azure reports", "minimumThroughput, which overrides the formula.");
    let provisioned = only_if(today.mode != Mode::Serverless && resource.exists(), || {
        group(vec![
            live.segments("Mode today", PROVISIONED, today.mode, |it, mode| it.mode = Some(mode)),
            live.optional(
                "rus",
                ("RU/s today", ""),
                Kind::Whole,
                (figure(facts.rus), "as above"),
                |it, rus| {
                    it.rus = rus.map(whole);
                },
            ),
        ])
    });
    let minimum = (figure(facts.reported_minimum_rus), "unknown");
    group(vec![
        highest_ever(&form, resource),
        partitions(&form, resource),
        live.optional("reportedMinimumRus", reported, Kind::Whole, minimum, |it, rus| {
            it.reported_minimum_rus = rus.map(whole)
        }),
        provisioned,
    ])
}

pub fn whole(rus: f64) -> Rus {
    Rus(rus as u64)
}

pub fn figure(rus: Option<Rus>) -> Option<f64> {
    rus.map(|rus| rus.0 as f64)
}
