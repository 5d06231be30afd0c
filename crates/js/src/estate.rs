//! The calls for several accounts.

use js_sys::{Array, Object, Reflect};
use ruscope::estate::{AccountSetting, EstateChange};
use ruscope::{Error, EstateCalculator};
use ruscope_bridge::{read, throwable, write};
use wasm_bindgen::prelude::*;

use crate::{Answer, answer, as_written, optional, restore_imports, split_imports};

const ACCOUNTS: &str = "accounts";

/// The calculator, and each account's `imports`.
#[wasm_bindgen]
pub struct EstateHandle(EstateCalculator, Vec<Option<JsValue>>);

fn accounts(estate: &JsValue) -> Option<Array> {
    Reflect::get(estate, &ACCOUNTS.into()).ok()?.dyn_into().ok()
}

#[wasm_bindgen]
impl EstateHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(estate: &JsValue) -> Result<EstateHandle, JsValue> {
        let (mut rest, mut imports) = (estate.clone(), Vec::new());
        if let Some(accounts) = accounts(estate) {
            let scenarios = Array::new();
            for (scenario, own) in accounts.iter().map(|account| split_imports(&account)) {
                scenarios.push(&scenario);
                imports.push(own);
            }
            rest = Object::assign(&Object::new(), estate.unchecked_ref()).into();
            let _ = Reflect::set(&rest, &ACCOUNTS.into(), &scenarios);
        }
        let calculator = read(&rest).and_then(EstateCalculator::new);
        calculator
            .map(|calculator| EstateHandle(calculator, imports))
            .map_err(|error| throwable(as_written(error, estate)))
    }

    pub fn estate(&self) -> JsValue {
        let estate = write(self.0.estate());
        for (scenario, imports) in accounts(&estate).into_iter().flatten().zip(&self.1) {
            restore_imports(&scenario, imports);
        }
        estate
    }

    pub fn set(&mut self, setting: &JsValue) -> Result<(), JsValue> {
        let setting = read::<AccountSetting>(setting).map_err(throwable)?;
        self.edit(&EstateChange { settings: vec![setting], dynamic_scaling: Vec::new() }).map_err(throwable)
    }

    pub fn apply(&mut self, change: &JsValue) -> Result<(), JsValue> {
        read(change).and_then(|change| self.edit(&change)).map_err(throwable)
    }

    fn edit(&mut self, change: &EstateChange) -> Result<(), Error> {
        self.0 = self.0.changed(change)?;
        Ok(())
    }

    pub fn totals(&self) -> JsValue {
        write(&self.0.totals())
    }

    pub fn compare(&self, options: &JsValue) -> Answer {
        answer(|| self.0.compare(&optional(options)?))
    }

    #[wasm_bindgen(js_name = sizeReservation)]
    pub fn size_reservation(&self, options: &JsValue) -> Answer {
        answer(|| self.0.size_reservation(&optional(options)?))
    }

    pub fn download(&self, format: &JsValue, options: &JsValue) -> Answer {
        answer(|| self.0.download(read(format).map_err(|error| error.under("format"))?, &optional(options)?))
    }

    pub fn report(&self, options: &JsValue) -> Answer {
        answer(|| self.0.report(&optional(options)?))
    }
}
