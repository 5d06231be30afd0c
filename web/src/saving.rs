//! Hands each valid scenario to the browser's storage.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use js_sys::Array;
use ruscope::scenario::{Imports, Observed, Resource, Trace, Workload};
use ruscope_bridge::write;
use wasm_bindgen::JsValue;

use crate::host::object;
use crate::page::Page;
use crate::state::Origin;

/// The large parts of a resource, which are stored again only when they change.
type Samples = (Option<Rc<Trace>>, Rc<[Observed]>);
/// The large parts of the account, likewise: the imported files' facts and the deleted resources.
type Archive = (Option<Rc<Imports>>, Vec<Resource>);

#[derive(Default)]
pub struct Saver {
    origin: Option<Rc<Origin>>,
    samples: Vec<Samples>,
    archive: Archive,
}

impl Saver {
    pub fn save(&mut self, page: &Page) {
        let document = &page.state.document;
        let mut scenario = page.scenario().clone();
        scenario.as_of = None;
        let archive = (scenario.imports.take(), std::mem::take(&mut scenario.deleted));
        let mut samples: Vec<Samples> = Vec::new();
        for resource in &mut scenario.resources {
            samples.push((resource.trace().cloned(), std::mem::take(&mut resource.observed)));
            resource.workload.take_if(|workload| matches!(workload, Workload::Trace(_)));
        }
        let is_new = !self.origin.as_ref().is_some_and(|saved| Rc::ptr_eq(saved, &document.origin));
        match (*document.origin, document.is_edited) {
            // The first visit's example is nobody's work, and a link is still in the address bar.
            (Origin::Welcome | Origin::Link, false) if is_new => return,
            // Just read from its slot, unless it was reached by undoing.
            (Origin::Storage, false) if is_new && page.state.is_just_opened => {
                *self = Saver { origin: Some(document.origin.clone()), samples, archive };
                return;
            }
            _ => {}
        }
        let changed_samples = (is_new || samples != self.samples).then(|| samples.clone());
        let changed_archive = (is_new || archive != self.archive).then(|| archive.clone());
        let (page, is_edited) = (page.clone(), document.is_edited || *document.origin == Origin::File);
        let hand_over = move || {
            page.watch(page.host.save(&object(&[
                ("scenario", write(&scenario)),
                ("samples", changed_samples.map_or(JsValue::UNDEFINED, |samples| stored(&samples))),
                ("archive", changed_archive.map_or(JsValue::UNDEFINED, |archive| archived(&archive))),
                ("label", label(&page).into()),
                ("fresh", is_new.into()),
                ("edited", is_edited.into()),
            ])));
        };
        // In a task of its own, so that packing samples does not hold up the drawing. Timeouts keep their order.
        Timeout::new(0, hand_over).forget();
        *self = Saver { origin: Some(document.origin.clone()), samples, archive };
    }
}

fn stored(samples: &[Samples]) -> JsValue {
    let entry = |(trace, observed): &Samples| {
        let observed = if observed.is_empty() { JsValue::NULL } else { write(observed) };
        object(&[("workload", write(&trace.clone().map(Workload::Trace))), ("observed", observed)])
    };
    samples.iter().map(entry).collect::<Array>().into()
}

fn archived((imports, deleted): &Archive) -> JsValue {
    object(&[
        ("imports", write(imports)),
        ("deleted", if deleted.is_empty() { JsValue::NULL } else { write(deleted) }),
    ])
}

fn label(page: &Page) -> String {
    let others = page.report().resources.len() - 1;
    let others = if others > 0 { format!(" and {others} more") } else { String::new() };
    format!("{}{others}: {}", page.resource_name(0), crate::headline::sentence(page))
}
