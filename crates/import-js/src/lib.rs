//! The importers' WebAssembly module. `js/import-usage.js` drives it.

use js_sys::Reflect;
use ruscope::Scenario;
use ruscope_bridge::{read, throwable, write};
use ruscope_import::{Answers, Importer, Problem};
use wasm_bindgen::prelude::*;

/// One import: the files read so far, and the scenario that they update.
#[wasm_bindgen]
pub struct Session {
    importer: Importer,
    base: Option<Scenario>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(base: &JsValue) -> Result<Session, JsValue> {
        let base = read(base).map_err(|error| throwable(error.under("base")))?;
        Ok(Session { importer: Importer::default(), base })
    }

    pub fn begin(&mut self, name: &str, size: Option<f64>) -> Result<(), JsValue> {
        self.importer.begin(name, size.map(|size| size as u64)).map_err(thrown)
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), JsValue> {
        self.importer.push(bytes).map_err(thrown)
    }

    pub fn end(&mut self) -> Result<(), JsValue> {
        self.importer.end().map_err(thrown)
    }

    pub fn remove(&mut self, index: usize) {
        self.importer.remove(index);
    }

    pub fn resolve(&mut self, answers: &JsValue) -> Result<JsValue, JsValue> {
        let answers: Answers = read(answers).map_err(throwable)?;
        Ok(write(&self.importer.resolve(&answers, self.base.as_ref()).map_err(thrown)?))
    }
}

/// The synthetic example, as pairs of a file's name and its text.
#[wasm_bindgen(js_name = exampleFiles)]
pub fn example_files() -> JsValue {
    write(&ruscope_import::example_export())
}

/// An `Error` with whichever of `file`, `line`, `column` and `field` the problem has.
fn thrown(problem: Problem) -> JsValue {
    let error = js_sys::Error::new(&problem.to_string());
    let details = [
        ("file", problem.file.as_deref().map(JsValue::from)),
        ("line", problem.line.map(|line| JsValue::from(line as f64))),
        ("column", problem.column.map(JsValue::from)),
        ("field", problem.field.as_deref().map(JsValue::from)),
    ];
    for (key, value) in details {
        if let Some(value) = value {
            let _ = Reflect::set(&error, &key.into(), &value);
        }
    }
    error.into()
}
