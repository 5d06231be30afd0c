//! Hands each version of the document to the browser's storage.

use std::rc::Rc;

use js_sys::Array;
use ruscope::scenario::Workload;
use ruscope_bridge::write;
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;

use crate::document::Others;
use crate::document::format::{self, Bulk};
use crate::headline;
use crate::host::{self, object};
use crate::page::{Page, Shared};
use crate::state::{Action, Origin, Shown};

#[derive(Default)]
pub struct Saver {
    seen: Option<Shared<Shown>>,
    /// The work's key and the large parts that storage has for it, which are handed over only when they change.
    stored: Option<(u32, Bulk)>,
    /// The other accounts that go with those.
    others: Rc<Others>,
}

impl Saver {
    /// `is_untouched` says that the document is as it was opened.
    pub fn save(&mut self, page: &Page, is_untouched: bool) {
        let (shown, work) = (Some(Shared(page.shown.clone())), &page.shown.work);
        if self.seen == shown || page.shown.is_dragging {
            return;
        }
        self.seen = shown;
        let (light, bulk) = format::write_apart(page.document());
        let others = page.document().others.clone();
        let has_others = Rc::ptr_eq(&std::mem::replace(&mut self.others, others.clone()), &others);
        // A reload shows each of these again as it is.
        if is_untouched && matches!(work.origin, Origin::Welcome | Origin::Link | Origin::Restored(_)) {
            self.stored = work.slot().map(|_| (work.key, bulk));
            return;
        }
        let stored = self.stored.replace((work.key, bulk.clone()));
        let stored = stored.filter(|stored| stored.0 == work.key).map(|stored| stored.1);
        let has_samples = stored.as_ref().is_some_and(|stored| stored.samples == bulk.samples);
        let has_archive = has_others && stored.as_ref().is_some_and(|stored| stored.archive == bulk.archive);
        let saved = page.clone();
        let describe = move || {
            let work = &saved.shown.work;
            object(&[
                ("key", work.key.into()),
                ("slot", work.slot().map_or(JsValue::UNDEFINED, JsValue::from)),
                ("document", light),
                ("samples", if has_samples { JsValue::UNDEFINED } else { samples(&bulk) }),
                ("archive", if has_archive { JsValue::UNDEFINED } else { archive(&bulk, &others) }),
                ("label", format!("{}: {}", saved.document().title(), headline::sentence(&saved)).into()),
                ("edited", work.is_edited.into()),
                ("own", work.is_own().into()),
            ])
        };
        let (dispatch, is_edited) = (page.dispatch.clone(), work.is_edited);
        let report = move |outcome: Result<JsValue, String>| {
            // Someone who is only looking has nothing to lose.
            if outcome.is_ok() || is_edited {
                dispatch.emit(Action::Saved(outcome.map(drop)));
            }
        };
        host::when_settled(page.host.save(&Closure::once_into_js(describe)), Box::new(report));
    }
}

fn samples(bulk: &Bulk) -> JsValue {
    let entries = bulk.samples.iter().map(|(trace, observed)| {
        let observed = if observed.is_empty() { JsValue::NULL } else { write(observed) };
        object(&[("workload", write(&trace.clone().map(Workload::Trace))), ("observed", observed)])
    });
    entries.collect::<Array>().into()
}

fn archive(Bulk { archive: (imports, deleted), .. }: &Bulk, others: &Others) -> JsValue {
    object(&[
        ("otherAccounts", if others.accounts.is_empty() { JsValue::NULL } else { write(&others.accounts) }),
        ("imports", write(imports)),
        ("deleted", if deleted.is_empty() { JsValue::NULL } else { write(deleted) }),
    ])
}
