//! A chart on the page: its size, its cursor, and what dragging on it does.

mod parts;

use ruscope_charts::{Canvas, Chart, Drawn, Span, Unit, draw};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::gesture::{self, Drag, Grip, Movable, Point};
use crate::page::{Page, Shared};
use crate::state::Action;

#[derive(Clone, PartialEq, Properties)]
pub struct FigureProps {
    pub page: Page,
    pub chart: Shared<Chart>,
    /// The working behind the values at an x.
    pub explain: Option<Callback<f64, Html>>,
    /// Given the value that the chart's movable guide is dragged to.
    pub on_guide: Option<Callback<f64>>,
    /// Given each stroke drawn, as its two ends.
    pub on_stroke: Option<Callback<[Point; 2]>>,
}

impl FigureProps {
    pub fn new(page: &Page, chart: Chart) -> FigureProps {
        FigureProps {
            page: page.clone(),
            chart: Shared::new(chart),
            explain: None,
            on_guide: None,
            on_stroke: None,
        }
    }

    pub fn show(self) -> Html {
        html! { <Figure ..self /> }
    }
}

pub fn figure(page: &Page, chart: Chart) -> Html {
    FigureProps::new(page, chart).show()
}

pub enum Message {
    Resize,
    Pointer(PointerEvent),
    Key(KeyboardEvent),
    Blur,
    Tool(Tool),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    ZoomIn,
    ZoomOut,
    Earlier,
    Later,
    Reset,
    Draw,
    Table,
    Svg,
    Png,
}

pub struct Figure {
    node: NodeRef,
    width: u32,
    drawn: Option<Drawn>,
    picture: Html,
    /// The x that the cursor is at.
    cursor: Option<f64>,
    /// What a press would take hold of.
    grip: Option<Grip>,
    drag: Option<Drag>,
    is_drawing: bool,
    shows_table: bool,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

impl Figure {
    fn canvas<'a>(&self, props: &'a FigureProps) -> Canvas<'a> {
        let (page, held) =
            (&props.page, self.drag.filter(|drag| drag.grip != Grip::Zoom).map(|drag| drag.axes));
        let times = page.zoom().or(page.period()).filter(|_| props.chart.x.unit == Unit::Time);
        let (x, y) = (held.map(|axes| axes.0.span).or(times), held.map(|axes| axes.1.span));
        Canvas { width: self.width, theme: page.theme, labels: &page.locale, x, y }
    }

    fn redraw(&mut self, props: &FigureProps) {
        let drawn = (self.width > 0).then(|| draw(&props.chart, self.canvas(props))).flatten();
        if drawn.as_ref().map(|it| &it.svg) != self.drawn.as_ref().map(|it| &it.svg) {
            // plotters escapes every text that it writes.
            self.picture =
                drawn.as_ref().map_or(Html::default(), |it| Html::from_html_unchecked(it.svg.clone().into()));
        }
        self.drawn = drawn;
    }

    fn stops(&self, chart: &Chart) -> Vec<(f64, f64)> {
        self.drawn.as_ref().map_or(Vec::new(), |drawn| chart.stops(drawn.x.span, self.width as usize))
    }

    fn point(&mut self, props: &FigureProps, event: &PointerEvent) -> Option<()> {
        let (element, drawn) = (self.node.cast::<Element>()?, self.drawn.as_ref()?);
        let corner = element.get_bounding_client_rect();
        let at = (f64::from(event.client_x()) - corner.left(), f64::from(event.client_y()) - corner.top());
        let movable = Movable {
            guide: props.on_guide.is_some(),
            curve: props.on_stroke.is_some(),
            is_drawing: self.is_drawing,
            scrolls: event.pointer_type() != "mouse",
        };
        match (event.type_().as_str(), &mut self.drag) {
            ("pointermove", Some(drag)) => {
                let before = std::mem::replace(&mut drag.latest, at);
                let (x, y) = drag.values(at);
                match drag.grip {
                    _ if !drag.has_moved() => {}
                    Grip::Guide(is_upright) => props.on_guide.as_ref()?.emit(if is_upright { x } else { y }),
                    Grip::Curve => {
                        let end = |point: Point| (drag.axes.0.value(point.0), drag.values(point).1);
                        props.on_stroke.as_ref()?.emit([end(before), end(at)]);
                    }
                    Grip::Zoom => {}
                }
                self.cursor = self.cursor.filter(|_| !drag.has_moved());
            }
            ("pointermove" | "pointerdown", _) => {
                (self.cursor, self.grip) =
                    (Some(drawn.x.value(at.0)), gesture::grip(&props.chart, drawn, at, movable));
                if let Some(grip) =
                    self.grip.filter(|_| event.type_() == "pointerdown" && event.button() == 0)
                {
                    let _ = element.set_pointer_capture(event.pointer_id());
                    self.drag = Some(Drag { grip, start: at, latest: at, axes: (drawn.x, drawn.y) });
                }
            }
            // A finger leaves as it lifts, and the values that it asked for should stay.
            ("pointerleave", None) if event.pointer_type() != "touch" => self.cursor = None,
            ("pointercancel", _) => self.cancel(props),
            ("pointerup", Some(_)) => {
                let drag = self.drag.take()?;
                if drag.grip != Grip::Zoom {
                    props.page.dispatch.emit(Action::Settle);
                } else if drag.has_moved() {
                    let [from, until] = [drag.start.0, drag.latest.0].map(|pixel| drawn.x.value(pixel));
                    zoom(props, (from + until) / 2.0, (until - from).abs());
                }
            }
            _ => {}
        }
        None
    }

    /// The browser has taken the gesture for a scroll, or the user has thought better of it.
    fn cancel(&mut self, props: &FigureProps) {
        self.cursor = None;
        if self.drag.take().is_some() {
            props.page.dispatch.emit(Action::Cancel);
            self.redraw(props);
        }
    }

    fn press(&mut self, props: &FigureProps, event: &KeyboardEvent) -> Option<()> {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return None;
        }
        let stops = self.stops(&props.chart);
        let (last, now) =
            (stops.len().checked_sub(1)?, self.cursor.and_then(|x| gesture::stop_at(&stops, x)));
        let stride = if event.shift_key() { 10 } else { 1 };
        let middle = |at: usize| stops.get(at).map(|(start, length)| start + length / 2.0);
        match event.key().as_str() {
            "ArrowRight" => self.cursor = middle(now.map_or(0, |at| (at + stride).min(last))),
            "ArrowLeft" => self.cursor = middle(now.map_or(last, |at| at.saturating_sub(stride))),
            "Home" => self.cursor = middle(0),
            "End" => self.cursor = middle(last),
            "Escape" => self.cancel(props),
            "+" | "=" => self.use_tool(props, Tool::ZoomIn)?,
            "-" => self.use_tool(props, Tool::ZoomOut)?,
            "0" => self.use_tool(props, Tool::Reset)?,
            _ => return None,
        }
        event.prevent_default();
        None
    }

    fn use_tool(&mut self, props: &FigureProps, tool: Tool) -> Option<()> {
        let shown: Span = self.drawn.as_ref()?.x.span;
        let (middle, length) = (shown.from() + shown.length() / 2.0, shown.length());
        match tool {
            Tool::ZoomIn => zoom(props, self.cursor.unwrap_or(middle), length / 4.0),
            Tool::ZoomOut => zoom(props, middle, length * 4.0),
            Tool::Earlier => zoom(props, middle - length / 2.0, length),
            Tool::Later => zoom(props, middle + length / 2.0, length),
            Tool::Reset => zoom(props, middle, f64::INFINITY),
            Tool::Draw => self.is_drawing = !self.is_drawing,
            Tool::Table => self.shows_table = !self.shows_table,
            Tool::Svg | Tool::Png => {
                crate::export::chart(&props.page, &props.chart, self.canvas(props), tool == Tool::Png)
            }
        }
        Some(())
    }
}

fn zoom(props: &FigureProps, centre: f64, length: f64) {
    if let Some(period) = props.page.period().filter(|_| props.chart.x.unit == Unit::Time) {
        let window = gesture::zoomed(&props.chart, period, centre, length);
        props.page.choose(move |it| it.zoom = window.map(|span| (span.from(), span.until())));
    }
}

impl Component for Figure {
    type Message = Message;
    type Properties = FigureProps;

    fn create(_: &Context<Figure>) -> Figure {
        Figure {
            node: NodeRef::default(),
            width: 0,
            drawn: None,
            picture: Html::default(),
            cursor: None,
            grip: None,
            drag: None,
            is_drawing: false,
            shows_table: false,
            observer: None,
        }
    }

    fn update(&mut self, context: &Context<Figure>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Resize => {
                let width = self.node.cast::<Element>().map_or(0, |element| element.client_width() as u32);
                if std::mem::replace(&mut self.width, width) == width {
                    return false;
                }
                self.redraw(props);
            }
            Message::Pointer(event) => drop(self.point(props, &event)),
            Message::Key(event) => drop(self.press(props, &event)),
            Message::Blur => self.cursor = None,
            Message::Tool(tool) => drop(self.use_tool(props, tool)),
        }
        true
    }

    fn changed(&mut self, context: &Context<Figure>, _: &FigureProps) -> bool {
        self.redraw(context.props());
        true
    }

    fn view(&self, context: &Context<Figure>) -> Html {
        parts::figure(self, context)
    }

    fn rendered(&mut self, context: &Context<Figure>, is_first: bool) {
        let Some(element) = self.node.cast::<Element>().filter(|_| is_first) else { return };
        let link = context.link().clone();
        let on_resize = Closure::<dyn Fn()>::new(move || link.send_message(Message::Resize));
        if let Ok(observer) = ResizeObserver::new(on_resize.as_ref().unchecked_ref()) {
            observer.observe(&element);
            self.observer = Some((observer, on_resize));
        }
        context.link().send_message(Message::Resize);
    }

    fn destroy(&mut self, _: &Context<Figure>) {
        if let Some((observer, _)) = &self.observer {
            observer.disconnect();
        }
    }
}
