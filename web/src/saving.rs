//! Hands each version of the document to the browser's storage.

use gloo::timers::callback::Timeout;
use js_sys::Array;
use ruscope::scenario::Workload;
use ruscope_bridge::write;
use wasm_bindgen::JsValue;

use crate::document::Document;
use crate::document::format::{self, Bulk};
use crate::headline;
use crate::host::{self, object};
use crate::page::Page;
use crate::state::{Action, Origin};

#[derive(Default)]
pub struct Saver {
    /// The work's key and the document, as last seen.
    seen: Option<(u32, Document)>,
    /// The work's key and the large parts that storage has for it, which are handed over only when they change.
    stored: Option<(u32, Bulk)>,
}

impl Saver {
    pub fn save(&mut self, page: &Page) {
        let (state, work) = (&page.state, &page.state.work);
        let is_seen =
            self.seen.as_ref().is_some_and(|(key, seen)| (*key, seen) == (work.key, &state.document));
        if is_seen || state.is_dragging() {
            return;
        }
        self.seen = Some((work.key, state.document.clone()));
        let (light, bulk) = format::write_apart(&state.document);
        // A reload shows each of these again as it is.
        if state.is_untouched && matches!(work.origin, Origin::Welcome | Origin::Link | Origin::Restored(_)) {
            self.stored = work.slot().map(|_| (work.key, bulk));
            return;
        }
        let stored = self.stored.replace((work.key, bulk.clone()));
        let stored = stored.filter(|stored| stored.0 == work.key).map(|stored| stored.1);
        let has_samples = stored.as_ref().is_some_and(|stored| stored.samples == bulk.samples);
        let has_archive = stored.as_ref().is_some_and(|stored| stored.archive == bulk.archive);
        let page = page.clone();
        let hand_over = move || {
            let work = page.state.work.clone();
            let saving = page.host.save(&object(&[
                ("key", work.key.into()),
                ("slot", work.slot().map_or(JsValue::UNDEFINED, JsValue::from)),
                ("document", light),
                ("samples", if has_samples { JsValue::UNDEFINED } else { samples(&bulk) }),
                ("archive", if has_archive { JsValue::UNDEFINED } else { archive(&bulk) }),
                ("label", format!("{}: {}", page.document().title(), headline::sentence(&page)).into()),
                ("edited", work.is_edited.into()),
            ]));
            let report = move |outcome: Result<JsValue, String>| {
                // Someone who is only looking has nothing to lose.
                if outcome.is_ok() || work.is_edited {
                    page.dispatch.emit(Action::Saved(outcome.map(drop)));
                }
            };
            host::when_settled(saving, Box::new(report));
        };
        // In a task of its own, so that packing samples does not hold up the drawing. Timeouts keep their order.
        Timeout::new(0, hand_over).forget();
    }
}

fn samples(bulk: &Bulk) -> JsValue {
    let entries = bulk.samples.iter().map(|(trace, observed)| {
        let observed = if observed.is_empty() { JsValue::NULL } else { write(observed) };
        object(&[("workload", write(&trace.clone().map(Workload::Trace))), ("observed", observed)])
    });
    entries.collect::<Array>().into()
}

fn archive(Bulk { archive: (imports, deleted), .. }: &Bulk) -> JsValue {
    object(&[
        ("imports", write(imports)),
        ("deleted", if deleted.is_empty() { JsValue::NULL } else { write(deleted) }),
    ])
}
