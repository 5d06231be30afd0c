//! The components, mounted in a real browser.

use js_sys::{Function, JSON, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Element, Event, EventInit, HtmlElement, HtmlInputElement};

use crate::embed::Embed;
use crate::host;

wasm_bindgen_test_configure!(run_in_browser);

async fn mount(attributes: &str) -> (Embed, Element) {
    let root = gloo::utils::document().create_element("div").unwrap();
    gloo::utils::body().append_child(&root).unwrap();
    let encode_link = Function::new_no_args("return Promise.resolve('link')");
    let host = host::object(&[("siteUrl", "/".into()), ("encodeLink", encode_link.into())]);
    let keep_report = Function::new_with_args("report", "this.report = report").bind0(&root);
    let embed = Embed::new(root.clone(), host.unchecked_into(), keep_report.unchecked_into());
    embed.update(&JSON::parse(attributes).unwrap(), &JsValue::UNDEFINED);
    yew::scheduler::flush().await;
    (embed, root)
}

fn find<T: JsCast>(root: &Element, selector: &str) -> T {
    root.query_selector(selector).unwrap().expect(selector).unchecked_into()
}

fn text(root: &Element, selector: &str) -> String {
    find::<Element>(root, selector).text_content().unwrap()
}

/// The last input of a Bill embed is the max.
async fn type_max(root: &Element, text: &str) -> HtmlInputElement {
    let input: HtmlInputElement = find(root, ".controls > .field:last-of-type input");
    input.set_value(text);
    let init = EventInit::new();
    init.set_bubbles(true);
    input.dispatch_event(&Event::new_with_event_init_dict("input", &init).unwrap()).unwrap();
    yew::scheduler::flush().await;
    input
}

fn reported_max(root: &Element) -> Option<f64> {
    let resources = host::get(&Reflect::get(root, &"report".into()).unwrap(), "resources");
    host::get(&host::list(&resources)[0], "rus").as_f64()
}

const STEADY: &str = r#"{ "shape": "steady", "peak-rus": "6000", "max-rus": "10000" }"#;

#[wasm_bindgen_test]
async fn an_embed_shows_the_working_and_draws_its_chart() {
    let (_embed, root) = mount(STEADY).await;
    assert!(text(&root, ".working").contains("× 1.5 = 90 units"));
    assert!(text(&root, ".picture svg").contains("RU/s"));
}

#[wasm_bindgen_test]
async fn a_field_keeps_what_was_typed_and_reports_its_value() {
    let (_embed, root) = mount(STEADY).await;
    assert_eq!(type_max(&root, "20k").await.value(), "20k");
    assert_eq!(reported_max(&root), Some(20_000.0));
}

#[wasm_bindgen_test]
async fn a_wrong_value_leaves_the_result_stale_until_an_offer_is_taken() {
    let (_embed, root) = mount(STEADY).await;
    type_max(&root, "4500").await;
    assert!(text(&root, ".summary.stale").starts_with("Out of date"));
    assert_eq!(reported_max(&root), Some(10_000.0));
    find::<HtmlElement>(&root, ".refusal button:last-child").click();
    yew::scheduler::flush().await;
    assert_eq!(reported_max(&root), Some(5_000.0));
}

#[wasm_bindgen_test]
async fn a_bad_attribute_is_named_as_text_and_a_good_one_recovers() {
    let (embed, root) = mount(r#"{ "max-rus": "<i>many</i>" }"#).await;
    assert_eq!(text(&root, "[role=alert]"), "RU Scope: max-rus is “<i>many</i>”; expected a whole number.");
    embed.update(&JSON::parse(STEADY).unwrap(), &JsValue::UNDEFINED);
    yew::scheduler::flush().await;
    assert_eq!(reported_max(&root), Some(10_000.0));
}

#[wasm_bindgen_test]
async fn a_read_only_embed_of_any_view_has_no_inputs() {
    for view in crate::document::View::ALL {
        let (_embed, root) = mount(&format!(r#"{{ "view": "{}", "readonly": "" }}"#, view.name())).await;
        assert!(text(&root, ".headline").contains("a month"));
        assert!(root.query_selector("input, select").unwrap().is_none(), "{view:?}");
    }
}
