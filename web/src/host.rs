//! The browser's services, as `web/js` supplies them. An embed's host has only the first three.

use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, getter, js_name = siteUrl)]
    pub fn site_url(this: &Host) -> String;
    #[wasm_bindgen(method, js_name = encodeLink)]
    pub fn encode_link(this: &Host, document: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, media_type: &str, text: &JsValue);

    #[wasm_bindgen(method, getter, js_name = isOffline)]
    pub fn is_offline(this: &Host) -> bool;
    /// `describe` is a function that gives the work, and is called once.
    #[wasm_bindgen(method)]
    pub fn save(this: &Host, describe: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn recent(this: &Host) -> Promise;
    #[wasm_bindgen(method)]
    pub fn open(this: &Host, id: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn forget(this: &Host, id: &str) -> Promise;
    #[wasm_bindgen(method, js_name = readJson)]
    pub fn read_json(this: &Host, file: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = downloadOffline)]
    pub fn download_offline(this: &Host) -> Promise;
    #[wasm_bindgen(method, js_name = downloadPng)]
    pub fn download_png(this: &Host, name: &str, svg: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;
    /// The text of `collect.sh` or `collect.ps1`.
    #[wasm_bindgen(method)]
    pub fn collector(this: &Host, file: &str) -> Promise;
    /// `request` has `files`, `base` and `answers`. With `null` for `files`, imports the synthetic example.
    #[wasm_bindgen(method, js_name = startImport)]
    pub fn start_import(this: &Host, request: &JsValue, on_message: &Function) -> ImportJob;

    pub type ImportJob;

    #[wasm_bindgen(method)]
    pub fn resume(this: &ImportJob, answers: &JsValue);
    #[wasm_bindgen(method)]
    pub fn cancel(this: &ImportJob);
}

pub fn today() -> ruscope::Time {
    ruscope::Time((js_sys::Date::now() / 1_000.0) as i64)
}

/// Calls `done` with a promise's value, or with the message of its error.
pub fn when_settled(promise: Promise, done: Box<dyn FnOnce(Result<JsValue, String>)>) {
    spawn_local(async move { done(JsFuture::from(promise).await.map_err(|error| text(&error, "message"))) });
}

pub fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap_or_default()
}

/// Empty if the property is missing.
pub fn text(object: &JsValue, key: &str) -> String {
    get(object, key).as_string().unwrap_or_default()
}

pub fn list(value: &JsValue) -> Vec<JsValue> {
    value.dyn_ref::<js_sys::Array>().map_or(Vec::new(), js_sys::Array::to_vec)
}

pub fn set(object: &JsValue, key: &str, value: &JsValue) {
    // Only a frozen object refuses, and these are our own.
    let _ = Reflect::set(object, &key.into(), value);
}

pub fn object(entries: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new().into();
    entries.iter().for_each(|(key, value)| set(&object, key, value));
    object
}

pub fn json(value: &JsValue) -> JsValue {
    js_sys::JSON::stringify(value).unwrap_or_else(|_| "".into()).into()
}
