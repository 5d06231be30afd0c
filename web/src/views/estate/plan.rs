//! The plan: one ranked list of changes over all accounts, to tick and to download.

use std::rc::Rc;

use ruscope::Money;
use ruscope::advice::Action as Advice;
use ruscope::estate::{Download, EstatePlan, Failover, PlanOptions, PlanRow, Switch, Undo};
use yew::prelude::*;

use super::{container, spending};
use crate::document::Options;
use crate::form::{Form, show};
use crate::page::Page;
use crate::state::{Notice, PricedEstate};
use crate::views::{answer, compare, controls};
use crate::widgets::{
    Entry, FieldProps, Kind, badge, button, cells, fold, group, hint, only_if, refusal, section, table, tag,
    text,
};

/// Longer tables are slow to draw, so the rest is folded away in parts of this size.
const ROWS_SHOWN: usize = 100;
const HEADINGS: [&str; 6] = [
    "Container",
    "Now → advised (RU/s)",
    "Saves a month",
    "Headroom left",
    "Survives a failover",
    "Can be undone",
];

/// An account, and one of its resources or else its dynamic scaling.
type Place = (usize, Option<usize>);

pub fn view(page: &Page, estate: &PricedEstate) -> Vec<Html> {
    let plan = estate.plan(page.options());
    vec![
        plan.as_ref().map_or_else(|error| refusal(page, error), |plan| answer(outcome(page, plan))),
        controls(page, vec![target(page)]),
        plan.as_ref().map_or(Html::default(), |plan| results(page, plan)),
        compare::margins(page),
    ]
}

fn outcome(page: &Page, plan: &EstatePlan) -> String {
    let (locale, saving) = (&page.locale, plan.monthly_saving);
    let after = spending::sum(page, plan.certainty_after, plan.monthly_after);
    let share = plan.saving_share.map_or(String::new(), |share| format!(" ({})", locale.share(share)));
    if plan.change.is_empty() {
        "The plan changes no setting.".into()
    } else if saving < Money::ZERO {
        format!(
            "The ticked changes cost {} a month more. The bill would be {after}.",
            locale.rough_money(-saving)
        )
    } else {
        format!(
            "The ticked changes save {} a month{share}. The bill would be {after}.",
            locale.rough_money(saving)
        )
    }
}

fn target(page: &Page) -> Html {
    let value = page.options().saving_target.map_or(Entry::Empty, Entry::Number);
    let words = ("Saving target (%)", "Ticks the safest changes that reach it.");
    let set = Rc::new(|it: &mut Options, entry: Entry| it.saving_target = entry.number());
    let field = Form::of_options(page, None).field("savingTarget", words, Kind::Percent, value, set);
    let (send, page) = (field.on_entry.clone(), page.clone());
    // Every sheet depends on the target, so a wrong one goes no further than its field.
    let on_entry = Callback::from(move |entry: Entry| {
        let estate = page.estate()?;
        let tried = PlanOptions { target: entry.number(), ..estate.plan_options(page.options()) };
        estate.calculator.compare(&tried).and_then(|_| send.emit(entry))
    });
    show(FieldProps { on_entry, placeholder: Some("every change".into()), ..field })
}

fn results(page: &Page, plan: &Rc<EstatePlan>) -> Html {
    let target = plan.target.as_ref().map_or(Html::default(), |target| {
        text("p", if target.reached { "result" } else { "flag" }, page.locale.say_roughly(&target.text))
    });
    let needs_eyes = |it: &PlanRow| it.row.kind != Advice::Keep || it.row.unused || it.row.throttled;
    let (listed, kept): (Vec<usize>, Vec<usize>) =
        (0..plan.rows.len()).partition(|&at| needs_eyes(&plan.rows[at]));
    let (first, rest) = listed.split_at(listed.len().min(ROWS_SHOWN));
    let folded = |rows: &[usize], what: &str| -> Html {
        let part = |(at, rows): (usize, &[usize])| {
            let (plan, rows) = (plan.clone(), rows.to_vec());
            let summary = format!("{} {}{what}", rows.len(), if at > 0 { "more " } else { "" });
            let label = format!("{what}, part {}", at + 1);
            fold(page, summary, move |page| ranked(page, &plan, &label, &[], &rows))
        };
        rows.chunks(ROWS_SHOWN).enumerate().map(part).collect()
    };
    let terms = "RU/s is Azure's unit of capacity. Headroom is how far the busiest moment can grow before requests are throttled (429).";
    group(vec![
        target,
        only_if(!first.is_empty() || !plan.switches.is_empty(), || {
            tag("div", "stack", vec![ranked(page, plan, "The plan", &plan.switches, first), hint(terms)])
        }),
        tag("div", "", vec![folded(rest, "further down the plan"), folded(&kept, "to leave unchanged")]),
        only_if(!plan.change.is_empty(), || downloads(page)),
    ])
}

fn ranked(page: &Page, plan: &Rc<EstatePlan>, label: &str, switches: &[Switch], rows: &[usize]) -> Html {
    let switches = switches.iter().map(|it| switch(page, plan, it));
    let rows = switches.chain(rows.iter().map(|&at| row(page, plan, at))).collect();
    tag("div", "plan", vec![table(label, cells(HEADINGS), rows)])
}

fn switch(page: &Page, plan: &Rc<EstatePlan>, it: &Switch) -> Vec<Html> {
    let own = (it.account_index, None);
    let tick = tick(
        page,
        plan,
        format!("Dynamic scaling in {}", it.account),
        (own, it.included),
        Rc::new(move |place| place == own),
    );
    let name = tag("div", "", vec![text("b", "", it.account.clone()), hint("The whole account")]);
    let figures = [page.locale.say(&it.action), page.locale.rough_money(it.monthly_saving)];
    let rest = figures.into_iter().chain(["unchanged", "unchanged", "yes"].map(String::from));
    [vec![tag("div", "ticked", vec![tick, name])], cells(rest)].concat()
}

fn row(page: &Page, plan: &Rc<EstatePlan>, at: usize) -> Vec<Html> {
    let PlanRow { account, account_index, row, safety, included, needs_switch, whole_account } =
        &plan.rows[at];
    let (locale, name, is_change) = (&page.locale, page.locale.say(&row.name), row.kind == Advice::Change);
    let (own, needs_switch, whole_account) =
        ((*account_index, Some(row.resource)), *needs_switch, *whole_account);
    let goes_with = move |place: Place| {
        place == own || place.0 == own.0 && (whole_account || needs_switch && place.1.is_none())
    };
    let tick = match is_change {
        true => tick(page, plan, format!("Change {name} in {account}"), (own, *included), Rc::new(goes_with)),
        false => tag("span", "", Vec::new()),
    };
    let name = tag("div", "", vec![container(page, name, own.0, row.resource), hint(account.clone())]);
    let settings = match is_change {
        true => format!("{} → {} ", locale.setting(row.today), locale.setting(row.advised)),
        false => locale.setting(row.today) + " ",
    };
    let advice = vec![
        settings.into(),
        only_if(row.unused, || badge("badge plain", "Unused")),
        only_if(row.throttled, || badge("badge caution", "Throttled")),
        hint(locale.say_roughly(&row.action)),
    ];
    let saving = if is_change { saving(page, row.monthly_saving) } else { "–".into() };
    let risky = |words: &'static str| text("b", "risky", words);
    let failover = match safety.failover {
        Failover::Survives => "yes".into(),
        Failover::Throttled => risky("no"),
        Failover::OneRegion => "one region".into(),
        Failover::Unknown => "unknown".into(),
    };
    let undo = match safety.undo {
        _ if !is_change => "–".into(),
        Undo::Yes => "yes".into(),
        Undo::Partly => risky("partly"),
        Undo::NewAccount => risky("needs a new account"),
        Undo::No => risky("no"),
    };
    let unseen = if row.unused { "no load" } else { "unknown" };
    let headroom = safety.headroom.map_or(unseen.into(), |share| locale.percent(share, 0));
    vec![
        tag("div", "ticked", vec![tick, name]),
        group(advice),
        saving.into(),
        headroom.into(),
        failover,
        undo,
    ]
}

/// A cure for throttling may cost more than it saves.
pub fn saving(page: &Page, amount: Money) -> String {
    match amount < Money::ZERO {
        true => format!("costs {}", page.locale.rough_money(-amount)),
        false => page.locale.rough_money(amount),
    }
}

/// `goes_with` picks the changes that must be made if this one is.
fn tick(
    page: &Page,
    plan: &Rc<EstatePlan>,
    label: String,
    (own, checked): (Place, bool),
    goes_with: Rc<dyn Fn(Place) -> bool>,
) -> Html {
    let (page, plan) = (page.clone(), plan.clone());
    let onchange = move |_| {
        let (plan, goes_with) = (plan.clone(), goes_with.clone());
        page.choose(move |it| {
            // A tick by hand takes over from the target, starting from what that chose.
            if it.saving_target.take().is_some() {
                it.left_out = unticked(&plan);
            }
            match checked {
                true => it.left_out.push(own),
                false => it.left_out.retain(|place| !goes_with(*place)),
            }
        });
    };
    html! { <input type="checkbox" aria-label={label} {checked} {onchange} /> }
}

fn unticked(plan: &EstatePlan) -> Vec<Place> {
    let switches = plan.switches.iter().filter(|it| !it.included).map(|it| (it.account_index, None));
    let rows = plan.rows.iter().filter(|it| it.row.kind == Advice::Change && !it.included);
    switches.chain(rows.map(|it| (it.account_index, Some(it.row.resource)))).collect()
}

fn downloads(page: &Page) -> Html {
    let download = |format: Download| {
        let label = match format {
            Download::Bash => "Bash script",
            Download::PowerShell => "PowerShell script",
            Download::Terraform => "Terraform values",
            Download::Bicep => "Bicep values",
        };
        button(page, label, "", move |page| {
            match page
                .estate()
                .and_then(|it| it.calculator.download(format, &it.plan_options(page.options())))
            {
                Ok(file) => page.host.download(format.file_name(), "text/plain", &file.into()),
                Err(error) => page.notify(Notice::problem(&page.locale.sentence(&error.message))),
            }
        })
    };
    let about = "Each file holds the ticked changes, and each script can also roll them back. Nothing changes in Azure until you run one.";
    section("Download the plan", vec![hint(about), tag("div", "buttons", Download::ALL.map(download).into())])
}
