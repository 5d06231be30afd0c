//! The importers' WebAssembly module. `js/import-usage.js` drives it.

use std::rc::Rc;

use js_sys::{Array, Function, Map, Reflect};
use ruscope::{Estate, Scenario};
use ruscope_bridge::{read, throwable, write};
use ruscope_import::{AccountRef, Answers, ImportedEstate, Importer, Onto, Outcome, Problem, Removal};
use wasm_bindgen::prelude::*;

/// One import: the files read so far, and what they update.
#[wasm_bindgen]
pub struct Session {
    importer: Importer,
    scenario: Option<Scenario>,
    estate: Option<Estate>,
}

/// `begin`, `push` and `close` return whether the file is still being read, and not set aside.
#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(base: &JsValue) -> Result<Session, JsValue> {
        let refused = |error: ruscope::Error| throwable(error.under("base"));
        let (scenario, estate) = match get(base, "accounts").is_undefined() {
            true => (read(base).map_err(refused)?, None),
            false => (None, read(base).map_err(refused)?),
        };
        Ok(Session { importer: Importer::default(), scenario, estate })
    }

    pub fn begin(&mut self, name: &str, size: Option<f64>, is_in_folder: bool) -> Result<bool, JsValue> {
        let begin = if is_in_folder { Importer::begin_in_folder } else { Importer::begin };
        self.attempt(|importer| begin(importer, name, size.map(|size| size as u64)))
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<bool, JsValue> {
        self.attempt(|importer| importer.push(bytes))
    }

    pub fn close(&mut self) -> Result<bool, JsValue> {
        self.attempt(Importer::close)
    }

    /// The progress, or null once no archive is left to unpack.
    pub fn unpack(&mut self) -> Result<JsValue, JsValue> {
        self.importer.unpack().map(|progress| write(&progress)).map_err(thrown)
    }

    pub fn remove(&mut self, account: &JsValue, file: Option<usize>) {
        let index = account.as_f64().map(|index| AccountRef::Index(index as usize));
        let account = index.or_else(|| account.as_string().map(AccountRef::Name));
        self.importer.remove_from_estate(Removal { account, file });
    }

    pub fn resolve(&mut self, answers: &JsValue, on_account: &Function) -> Result<JsValue, JsValue> {
        let answers: Answers = read(answers).map_err(throwable)?;
        let onto = self.estate.as_ref().map(Onto::Estate).or(self.scenario.as_ref().map(Onto::Scenario));
        let report = |name: &str, done: usize, all: usize| {
            let _ = on_account.call3(&JsValue::NULL, &name.into(), &done.into(), &all.into());
        };
        match self.importer.resolve_estate(&answers, onto.unwrap_or(Onto::Nothing), report).map_err(thrown)? {
            Outcome::Done(imported) => Ok(written(*imported)),
            questions => Ok(write(&questions)),
        }
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Importer) -> Result<(), Problem>) -> Result<bool, JsValue> {
        match step(&mut self.importer) {
            Ok(()) => Ok(true),
            Err(problem) => self.importer.set_aside(problem).map(|()| false).map_err(thrown),
        }
    }
}

fn get(object: &JsValue, key: &str) -> JsValue {
    object.is_object().then(|| Reflect::get(object, &key.into()).ok()).flatten().unwrap_or_default()
}

/// Each account is let go once it is written.
fn written(mut imported: ImportedEstate) -> JsValue {
    let accounts: Array =
        std::mem::take(&mut imported.estate.accounts).into_iter().map(written_account).collect();
    let result = write(&imported);
    let _ = Reflect::set(&get(&result, "estate"), &"accounts".into(), &accounts);
    if accounts.length() == 1 {
        let _ = Reflect::set(&result, &"scenario".into(), &accounts.get(0));
    }
    result
}

/// A table of RU/s has the same packed text in its facts as in its trace, and JavaScript then holds it once.
fn written_account(mut account: Scenario) -> JsValue {
    let mut columns = Vec::new();
    if let Some(imports) = &mut account.imports {
        columns.extend(Rc::make_mut(imports).files.iter_mut().map(|file| std::mem::take(&mut file.columns)));
    }
    let (scenario, texts) = (write(&account), Map::new());
    let list = |object: &JsValue, key| get(object, key).dyn_into::<Array>().unwrap_or_default();
    for series in list(&scenario, "resources").iter().flat_map(|it| list(&get(&it, "workload"), "series")) {
        texts.set(&get(&series, "rus"), &get(&series, "rus"));
    }
    let shared = |text: JsValue| Some(texts.get(&text)).filter(JsValue::is_string).unwrap_or(text);
    for (file, own) in
        list(&get(&scenario, "imports"), "files").iter().zip(columns).filter(|it| !it.1.is_empty())
    {
        let _ = Reflect::set(&file, &"columns".into(), &own.iter().map(write).map(shared).collect::<Array>());
    }
    scenario
}

/// The synthetic account or estate, as pairs of a file's name and its text.
#[wasm_bindgen(js_name = exampleFiles)]
pub fn example_files(is_estate: bool) -> JsValue {
    if is_estate {
        write(&ruscope_import::example_estate())
    } else {
        write(&ruscope_import::example_export())
    }
}

/// An `Error` with whichever of `file`, `line`, `column`, `field` and `account` the problem has.
fn thrown(problem: Problem) -> JsValue {
    let error = js_sys::Error::new(&problem.to_string());
    let details = [
        ("file", problem.file.as_deref().map(JsValue::from)),
        ("line", problem.line.map(|line| JsValue::from(line as f64))),
        ("column", problem.column.map(JsValue::from)),
        ("field", problem.field.as_deref().map(JsValue::from)),
        ("account", problem.account.as_deref().map(JsValue::from)),
    ];
    for (key, value) in details {
        if let Some(value) = value {
            let _ = Reflect::set(&error, &key.into(), &value);
        }
    }
    error.into()
}
