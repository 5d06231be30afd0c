//! The engine's calls for JavaScript. `js/index.js` gives them their types and their one-call forms.

mod estate;

use js_sys::{Object, Reflect};
use ruscope::advice::{Change, SettingChange};
use ruscope::scenario::Api;
use ruscope::{Calculator, Error, Rule, price_list};
use ruscope_bridge::{read, throwable, write};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

const IMPORTS: &str = "imports";

type Answer = Result<JsValue, JsValue>;

fn answer<T: Serialize>(result: impl FnOnce() -> Result<T, Error>) -> Answer {
    result().map(|value| write(&value)).map_err(throwable)
}

/// An argument that may be left out.
fn optional<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T, Error> {
    Ok(read::<Option<T>>(value)?.unwrap_or_default())
}

fn index(field: &str, value: &JsValue) -> Result<usize, Error> {
    optional(value).map_err(|error| error.under(field))
}

/// The engine holds a lone reservation as a list of one, but the path must be the caller's.
fn as_written(mut error: Error, scenario: &JsValue) -> Error {
    for key in ["reservation", "multiWriteReservation"] {
        let is_list = Reflect::get(scenario, &key.into()).is_ok_and(|held| held.is_array());
        if let Some(rest) = error.field.strip_prefix(&[key, "[0]"].concat()).filter(|_| !is_list) {
            error.field = [key, rest].concat();
        }
    }
    error
}

/// A scenario without its `imports`, and those. The engine never reads them, so they are not copied into it.
fn split_imports(scenario: &JsValue) -> (JsValue, Option<JsValue>) {
    let Some(imports) = Reflect::get(scenario, &IMPORTS.into()).ok().filter(JsValue::is_object) else {
        return (scenario.clone(), None);
    };
    let rest = Object::assign(&Object::new(), scenario.unchecked_ref());
    let _ = Reflect::delete_property(&rest, &IMPORTS.into());
    (rest.into(), Some(imports))
}

fn restore_imports(scenario: &JsValue, imports: &Option<JsValue>) {
    if let Some(imports) = imports {
        let _ = Reflect::set(scenario, &IMPORTS.into(), imports);
    }
}

#[wasm_bindgen]
pub struct Handle(Calculator, Option<JsValue>);

#[wasm_bindgen]
impl Handle {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &JsValue) -> Result<Handle, JsValue> {
        let (rest, imports) = split_imports(scenario);
        let calculator = read(&rest).and_then(Calculator::new);
        calculator
            .map(|calculator| Handle(calculator, imports))
            .map_err(|error| throwable(as_written(error, scenario)))
    }

    pub fn scenario(&self) -> JsValue {
        let scenario = write(self.0.scenario());
        restore_imports(&scenario, &self.1);
        scenario
    }

    pub fn set(&mut self, setting: &JsValue) -> Result<(), JsValue> {
        let setting = read::<SettingChange>(setting).map_err(throwable)?;
        self.edit(&Change { settings: vec![setting], dynamic_scaling: None }).map_err(throwable)
    }

    pub fn apply(&mut self, change: &JsValue) -> Result<(), JsValue> {
        read(change).and_then(|change| self.edit(&change)).map_err(throwable)
    }

    fn edit(&mut self, change: &Change) -> Result<(), Error> {
        self.0 = self.0.changed(change)?;
        Ok(())
    }

    pub fn evaluate(&self) -> JsValue {
        write(&self.0.evaluate())
    }

    pub fn totals(&self) -> JsValue {
        write(&self.0.totals())
    }

    #[wasm_bindgen(js_name = asItWas)]
    pub fn as_it_was(&self) -> Answer {
        answer(|| self.0.as_it_was())
    }

    pub fn limits(&self, resource: &JsValue) -> Answer {
        answer(|| self.0.limits(index("resource", resource)?))
    }

    #[wasm_bindgen(js_name = explainHour)]
    pub fn explain_hour(&self, resource: &JsValue, hour: &JsValue) -> Answer {
        answer(|| self.0.explain_hour(index("resource", resource)?, index("hour", hour)?))
    }

    #[wasm_bindgen(js_name = sizeReservation)]
    pub fn size_reservation(&self, options: &JsValue) -> Answer {
        answer(|| self.0.size_reservation(optional(options)?))
    }

    pub fn forecast(&self, options: &JsValue) -> Answer {
        answer(|| self.0.forecast(optional(options)?))
    }

    pub fn advise(&self, options: &JsValue) -> Answer {
        answer(|| self.0.advise(optional(options)?))
    }

    pub fn compare(&self, options: &JsValue) -> Answer {
        answer(|| self.0.compare(optional(options)?))
    }

    #[wasm_bindgen(js_name = compareModes)]
    pub fn compare_modes(&self, resource: &JsValue, options: &JsValue) -> Answer {
        answer(|| self.0.compare_modes(index("resource", resource)?, optional(options)?))
    }

    pub fn diagnose(&self, resource: &JsValue, window: &JsValue, options: &JsValue) -> Answer {
        answer(|| self.0.diagnose(index("resource", resource)?, optional(window)?, optional(options)?))
    }

    #[wasm_bindgen(js_name = planChange)]
    pub fn plan_change(&self, options: &JsValue) -> Answer {
        answer(|| self.0.plan_change(read(options)?))
    }

    #[wasm_bindgen(js_name = planBulkLoad)]
    pub fn plan_bulk_load(&self, options: &JsValue) -> Answer {
        answer(|| self.0.plan_bulk_load(optional(options)?))
    }

    pub fn steps(&self, change: &JsValue) -> Answer {
        answer(|| self.0.steps(&read(change)?))
    }
}

#[wasm_bindgen]
pub fn limits(resource: &JsValue, api: &JsValue) -> Answer {
    answer(|| ruscope::limits(&read(resource)?, optional::<Api>(api).map_err(|error| error.under("api"))?))
}

#[wasm_bindgen(js_name = estimateRus)]
pub fn estimate_rus(operations: &JsValue) -> Answer {
    answer(|| ruscope::estimate_rus(&read(operations)?))
}

#[wasm_bindgen(js_name = measureItem)]
pub fn measure_item(document: &JsValue) -> Answer {
    answer(|| read::<ruscope::workload::Item>(document))
}

#[wasm_bindgen]
pub fn rules() -> JsValue {
    write(&Rule::ALL.iter().copied().map(ruscope::Source::from).collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn regions() -> JsValue {
    write(&price_list::REGIONS.iter().map(|listing| listing.name).collect::<Vec<_>>())
}
