//! The importers' WebAssembly module. `js/import-usage.js` drives it.

use std::rc::Rc;

use js_sys::{Array, Map, Reflect};
use ruscope::Scenario;
use ruscope_bridge::{read, throwable, write};
use ruscope_import::{Answers, Imported, Importer, Outcome, Problem};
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
        match self.importer.resolve(&answers, self.base.as_ref()).map_err(thrown)? {
            Outcome::Done(imported) => Ok(written(*imported)),
            questions => Ok(write(&questions)),
        }
    }
}

/// A table of RU/s has the same packed text in its facts as in its trace, and JavaScript then holds it once.
fn written(mut imported: Imported) -> JsValue {
    let mut columns = Vec::new();
    if let Some(imports) = &mut imported.scenario.imports {
        columns.extend(Rc::make_mut(imports).files.iter_mut().map(|file| std::mem::take(&mut file.columns)));
    }
    let (result, texts) = (write(&imported), Map::new());
    let get = |object: &JsValue, key: &str| Reflect::get(object, &key.into()).unwrap_or_default();
    let list = |object: &JsValue, key| get(object, key).dyn_into::<Array>().unwrap_or_default();
    let scenario = get(&result, "scenario");
    for series in list(&scenario, "resources").iter().flat_map(|it| list(&get(&it, "workload"), "series")) {
        texts.set(&get(&series, "rus"), &get(&series, "rus"));
    }
    let shared = |text: JsValue| Some(texts.get(&text)).filter(JsValue::is_string).unwrap_or(text);
    for (file, own) in
        list(&get(&scenario, "imports"), "files").iter().zip(columns).filter(|it| !it.1.is_empty())
    {
        let _ = Reflect::set(&file, &"columns".into(), &own.iter().map(write).map(shared).collect::<Array>());
    }
    result
}

/// The synthetic example, as pairs of a file's name and its text.
#[wasm_bindgen(js_name = exampleFiles)]
pub fn example_files() -> JsValue {
    write(&ruscope_import::example_export())
}

/// An `Error` with whichever of `file`, `line`, `column`, `field` and `otherAccount` the problem has.
fn thrown(problem: Problem) -> JsValue {
    let error = js_sys::Error::new(&problem.to_string());
    let details = [
        ("file", problem.file.as_deref().map(JsValue::from)),
        ("line", problem.line.map(|line| JsValue::from(line as f64))),
        ("column", problem.column.map(JsValue::from)),
        ("field", problem.field.as_deref().map(JsValue::from)),
        ("otherAccount", problem.is_other_account.then_some(JsValue::TRUE)),
    ];
    for (key, value) in details {
        if let Some(value) = value {
            let _ = Reflect::set(&error, &key.into(), &value);
        }
    }
    error.into()
}
