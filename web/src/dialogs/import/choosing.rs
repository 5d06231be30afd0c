//! The dialog's first step: the place to drop files, and those that the scenario already has.

use js_sys::Array;
use ruscope::scenario::ImportedFile;
use wasm_bindgen::prelude::*;
use web_sys::ClipboardEvent;
use yew::prelude::*;

use super::replies::described;
use super::{Import, Message, file_button};
use crate::host;
use crate::widgets::{hint, only_if, plain_button, section, tag, text};

impl Import {
    pub(super) fn chooser(&self, context: &Context<Import>) -> Html {
        let link = context.link();
        let onpaste = link.batch_callback(|event: Event| {
            event.prevent_default();
            Some(Message::Add(pasted(event.unchecked_ref())?))
        });
        let names: Vec<String> = self.files.iter().map(|file| host::text(file, "name")).collect();
        let kept = only_if(!names.is_empty(), || {
            let again =
                plain_button("Go on with these".into(), "small", link.callback(|_| Message::Add(Vec::new())));
            tag("div", "buttons", vec![hint(format!("Still here: {}.", names.join(", "))), again])
        });
        let example =
            plain_button("Try a synthetic example".into(), "", link.callback(|_| Message::TryExample));
        let parts = vec![
            text("b", "", "Drop your Azure exports here"),
            hint(
                "Metrics as JSON, Excel or CSV, Log Analytics or Grafana results, account settings and prices. They are read in your browser, and nothing is uploaded.",
            ),
            tag(
                "div",
                "buttons",
                vec![file_button("Choose files", true, link.callback(Message::Add)), example],
            ),
            html! { <textarea rows="1" aria-label="Paste cells or JSON" placeholder="Or paste cells or JSON here" {onpaste} /> },
            kept,
        ];
        tag("div", "dropzone", parts)
    }

    /// The files behind the scenario on the page.
    pub(super) fn listed(context: &Context<Import>) -> Html {
        let imports = context.props().page.scenario().imports.as_ref();
        let files = imports.map_or(&[][..], |imports| &imports.files);
        let item = |(at, file): (usize, &ImportedFile)| {
            let (onclick, label) =
                (context.link().callback(move |_| Message::Remove(at)), format!("Remove {}", file.name));
            let remove = html! { <button type="button" class="small" aria-label={label} {onclick}>{"Remove"}</button> };
            tag(
                "li",
                "",
                vec![tag("div", "spread", vec![described(&file.name, &file.format, &file.summary), remove])],
            )
        };
        only_if(!files.is_empty(), || {
            section(
                "Files in this scenario",
                vec![tag("ul", "remedies", files.iter().enumerate().map(item).collect())],
            )
        })
    }
}

/// The text on the clipboard as a file, or else the files on it. Spreadsheets also put a picture there.
fn pasted(event: &ClipboardEvent) -> Option<Vec<JsValue>> {
    let clipboard = event.clipboard_data()?;
    let text = clipboard.get_data("text/plain").unwrap_or_default();
    if text.is_empty() {
        return Some(Array::from(&clipboard.files()?.into()).to_vec()).filter(|files| !files.is_empty());
    }
    Some(vec![web_sys::File::new_with_str_sequence(&Array::of1(&text.into()), "pasted text").ok()?.into()])
}
