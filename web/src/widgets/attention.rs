//! Leading the user to a part of the page.

use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;

/// Scrolls a part of the page into sight, once it has been drawn, unless its top is there already.
pub fn reveal(selector: &'static str) {
    let scroll = move || {
        let element = gloo::utils::document().query_selector(selector).ok().flatten()?;
        let (top, height) =
            (element.get_bounding_client_rect().top(), gloo::utils::window().inner_height().ok()?.as_f64()?);
        (!(0.0..height * 0.6).contains(&top)).then(|| element.scroll_into_view())
    };
    Timeout::new(0, move || _ = scroll()).forget();
}

/// Gives a control the focus, once it has been drawn.
pub fn focus(selector: &'static str) {
    let find = move || gloo::utils::document().query_selector(selector).ok().flatten();
    Timeout::new(0, move || _ = find().map(|it| it.unchecked_into::<web_sys::HtmlElement>().focus()))
        .forget();
}
