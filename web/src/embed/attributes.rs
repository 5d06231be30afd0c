//! An embed's attributes, read into a document.

use js_sys::{JSON, Object};

use ruscope::reserve::Settings;
use ruscope::scenario::{Account, Column, HotPartition, Pattern, Resource, Shape};
use ruscope::{Mode, Rus, Scenario, Setting};
use ruscope_charts::Theme;
use wasm_bindgen::{JsCast, JsValue};

use super::Framing;
use crate::document::{Document, Options, View, format};
use crate::form::resource::whole;
use crate::locale::{Notation, read_list, read_number};
use crate::{examples, host};

struct Target<'a> {
    scenario: Scenario,
    options: Options,
    framing: &'a mut Framing,
}

/// The error says what was expected.
type Reader = fn(&mut Target, &str) -> Result<(), String>;

/// In the order in which they apply: the setting comes before anything that says the resource exists.
const ATTRIBUTES: &[(&str, Reader)] = &[
    ("theme", |it, text| {
        let themes = [("auto", None), ("light", Some(Theme::Light)), ("dark", Some(Theme::Dark))];
        one_of(text, &themes).map(|theme| it.framing.theme = theme)
    }),
    ("readonly", |it, text| flag(text).map(|is_on| it.framing.is_readonly = is_on)),
    ("view", |it, text| {
        let view = View::named(text).ok_or("one of bill, compare, reserve, storage, partitions, change")?;
        it.options.view = view;
        Ok(())
    }),
    ("mode", |it, text| mode(text).map(|mode| it.scenario.switch_mode(0, mode))),
    ("max-rus", |it, text| {
        count(text).map(|rus| it.resource().try_setting(Setting { mode: Mode::Autoscale, rus }))
    }),
    ("rus", |it, text| {
        let mode = it.resource().mode;
        count(text).map(|rus| it.resource().try_setting(Setting { mode, rus }))
    }),
    ("peak-rus", |it, text| {
        load(text).and_then(|rus| it.shape(&|it| (it.peak_rus, it.base_rus) = (rus, it.base_rus.min(rus))))
    }),
    ("base-rus", |it, text| load(text).and_then(|rus| it.shape(&|it| it.base_rus = rus))),
    ("shape", |it, text| {
        let shapes = [
            ("steady", Shape::Steady),
            ("office-hours", Shape::OfficeHours),
            ("evening-peak", Shape::EveningPeak),
            ("nightly-batch", Shape::NightlyBatch),
            ("spiky", Shape::Spiky),
        ];
        one_of(text, &shapes).and_then(|shape| it.shape(&|it| it.reshape(shape)))
    }),
    ("hourly-rus", |it, text| {
        let values = read_list(text, '.')
            .ok()
            .and_then(Column::from_values)
            .ok_or("numbers with spaces between them")?;
        it.shape(&|it| (it.shape, it.hourly_rus) = (Shape::Hourly, values.clone()))
    }),
    ("mean-to-peak", |it, text| number(text).and_then(|share| it.shape(&|it| it.mean_to_peak = Some(share)))),
    ("hot-share", |it, text| {
        number(text)
            .and_then(|share| it.shape(&|it| it.hot = Some(HotPartition { share, single_key: false })))
    }),
    ("storage-gb", |it, text| number(text).map(|gb| it.resource().storage_gb = gb)),
    ("growth-gb", |it, text| number(text).map(|gb| it.resource().storage_growth_gb_per_month = gb)),
    ("ttl-rus", |it, text| load(text).map(|rus| it.resource().ttl_rus = rus)),
    ("regions", |it, text| {
        let names: Vec<&str> = text.split([',', ' ']).filter(|name| !name.is_empty()).collect();
        it.scenario.account.regions = Account::in_regions(&names).regions;
        Ok(())
    }),
    ("multi-write", |it, text| flag(text).map(|is_on| it.scenario.account.multi_write = is_on)),
    ("free-tier", |it, text| flag(text).map(|is_on| it.scenario.account.free_tier = is_on)),
    ("dynamic-scaling", |it, text| flag(text).map(|is_on| it.scenario.account.dynamic_scaling = is_on)),
    ("partitions", |it, text| {
        count(text)
            .map(|it| it.0 as u32)
            .map(|count| it.resource().existing.get_or_insert_default().partitions = Some(count))
    }),
    ("highest-ever-rus", |it, text| {
        count(text).map(|rus| it.resource().existing.get_or_insert_default().highest_ever_rus = Some(rus))
    }),
    ("resource", |it, text| {
        let resources = &it.scenario.resources;
        let named = resources.iter().position(|one| one.name == text);
        let at = named.or(text.parse().ok()).filter(|&at| at < resources.len());
        at.map(|at| it.options.pick(at)).ok_or("the name of a resource, or its index from 0".into())
    }),
    ("months", |it, text| {
        let months = text.parse().ok().filter(|months| (1..=120).contains(months));
        months.map(|months| it.options.months = months).ok_or("a whole number from 1 to 120".into())
    }),
    ("target-rus", |it, text| count(text).map(|rus| it.options.target_rus = Some(rus))),
    ("target-mode", |it, text| mode(text).map(|mode| it.options.target_mode = Some(mode))),
    ("years", |it, text| one_of(text, &[("1", 1), ("3", 3)]).map(|years| it.options.years = years)),
    ("headroom", |it, text| number(text).map(|share| it.options.advice.headroom = share)),
    ("refusal-budget", |it, text| number(text).map(|share| it.options.advice.refusal_budget = share)),
    ("failover", |it, text| flag(text).map(|is_on| it.options.advice.failover = is_on)),
    ("buy-rus", |it, text| count(text).map(|rus| it.options.buy = Some(rus))),
    ("size-on", |it, text| {
        one_of(text, &[("advised", Settings::Advised), ("today", Settings::Today)])
            .map(|on| it.options.reserve_for = on)
    }),
];

/// `attributes` is an object of strings. They apply to the first resource of the scenario, if one is given.
pub fn read(attributes: &JsValue, property: &JsValue, framing: &mut Framing) -> Result<Document, String> {
    let given = |name: &str| host::get(attributes, name).as_string();
    let names: Vec<&str> =
        ["scenario"].into_iter().chain(ATTRIBUTES.iter().map(|attribute| attribute.0)).collect();
    let keys = Object::keys(attributes.unchecked_ref::<Object>());
    if let Some(unknown) =
        keys.iter().filter_map(|key| key.as_string()).find(|key| !names.contains(&key.as_str()))
    {
        return Err(format!("there is no attribute “{unknown}”. The attributes are {}.", names.join(", ")));
    }
    let mut document = match given("scenario") {
        _ if !property.is_undefined() => document(property)?,
        Some(json) => {
            let not_json =
                |error| format!("the scenario attribute is not JSON: {}.", host::text(&error, "message"));
            document(&JSON::parse(&json).map_err(not_json)?)?
        }
        None => Document::of(examples::smallest()),
    };
    let (scenario, options) = apply(attributes, &document, framing)?;
    // What was typed belongs to the scenario as it was.
    if scenario != *document.scenario {
        document.discard_faults();
    }
    Ok(Document { scenario: scenario.into(), options, ..document })
}

/// A document's options with the choices among `attributes` made, if there are any and all are sound.
pub fn choices(attributes: &JsValue, document: &Document) -> Options {
    let is_usable = attributes.is_object() && !document.scenario.resources.is_empty();
    let applied = is_usable.then(|| apply(attributes, document, &mut Framing::default()).ok()).flatten();
    applied.map_or_else(|| document.options.clone(), |applied| applied.1)
}

fn apply(
    attributes: &JsValue,
    document: &Document,
    framing: &mut Framing,
) -> Result<(Scenario, Options), String> {
    let mut target =
        Target { scenario: Scenario::clone(&document.scenario), options: document.options.clone(), framing };
    for (name, apply) in ATTRIBUTES {
        if let Some(text) = host::get(attributes, name).as_string() {
            let found = String::from_iter(text.chars().take(40));
            apply(&mut target, text.trim())
                .map_err(|expected| format!("{name} is “{found}”; expected {expected}."))?;
        }
    }

    target.options.advice.check().map_err(|error| format!("{error}."))?;
    Ok((target.scenario, target.options))
}

fn document(value: &JsValue) -> Result<Document, String> {
    let document =
        format::read(value, Options::default()).map_err(|error| format!("in the scenario, {error}."))?;
    if document.scenario.resources.is_empty() {
        Err("the scenario has no resources.".into())
    } else {
        Ok(document)
    }
}

impl Target<'_> {
    fn resource(&mut self) -> &mut Resource {
        &mut self.scenario.resources[0]
    }

    fn shape(&mut self, edit: &dyn Fn(&mut Pattern)) -> Result<(), String> {
        self.resource().pattern_mut().map(edit).ok_or("a scenario with a typed workload".into())
    }
}

fn one_of<V: Copy>(text: &str, choices: &[(&str, V)]) -> Result<V, String> {
    let expected =
        || format!("one of {}", choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", "));
    choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1).ok_or_else(expected)
}

fn mode(text: &str) -> Result<Mode, String> {
    one_of(text, &[Mode::Manual, Mode::Autoscale, Mode::Serverless].map(|mode| (mode.name(), mode)))
}

/// Present and empty is on, as in HTML.
fn flag(text: &str) -> Result<bool, String> {
    if matches!(text, "" | "readonly") { Ok(true) } else { one_of(text, &[("true", true), ("false", false)]) }
}

/// Attributes are written with a decimal point, whatever the reader's locale.
fn number(text: &str) -> Result<f64, String> {
    let value = read_number(text, Notation::Decimal('.')).ok_or("a number")?;
    Ok(if text.ends_with('%') { value / 100.0 } else { value })
}

fn load(text: &str) -> Result<f64, String> {
    read_number(text, Notation::Thousands).ok_or("a number".into())
}

fn count(text: &str) -> Result<Rus, String> {
    let is_count = |value: &f64| value.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(value);
    load(text).ok().filter(is_count).map(whole).ok_or("a whole number".into())
}
