//! A chart as a file of its own, with its title and legend drawn in.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::draw::{paint, shortened, text, text_width};
use crate::{Canvas, Chart, Concept, Labels, Mark, Theme, marks};

const MARGIN: u32 = 16;
const LINE: u32 = 22;

impl Chart {
    /// Each colour in use with its meaning. Rows are named on the axis instead.
    pub fn legend(&self, theme: Theme, labels: &dyn Labels) -> Vec<(String, String, Option<Mark>)> {
        if self.series.first().is_some_and(|series| series.mark == Mark::Heat) {
            let steps = Theme::HEAT_STEPS.iter().enumerate();
            return steps
                .map(|(step, &(_, name))| (name.into(), theme.heat_hex(step), Some(Mark::Solid)))
                .collect();
        }
        let series = self.series.iter().filter(|series| series.mark != Mark::Bar);
        let guides = self.guides.iter().map(|guide| {
            let value = labels.value(if guide.upright { self.x.unit } else { self.y.unit }, guide.value);
            (format!("{} {value}", guide.name), theme.hex(guide.concept), None)
        });
        series
            .map(|series| (series.name.clone(), theme.hex(series.concept), Some(series.mark)))
            .chain(guides)
            .collect()
    }
}

/// `None` if the chart has no data. `caption` goes under it.
pub fn standalone(chart: &Chart, canvas: Canvas, caption: &str) -> Option<String> {
    let (theme, width) = (canvas.theme, canvas.width.max(200));
    let (mut left, mut top) = (0.0, MARGIN + LINE);
    let mut keys = Vec::new();
    for (name, color, mark) in chart.legend(theme, canvas.labels) {
        let needed = text_width(&name) + 34.0;
        if left > 0.0 && left + needed > f64::from(width) {
            (left, top) = (0.0, top + LINE);
        }
        keys.push((
            name,
            crate::palette::rgb(u32::from_str_radix(&color[1..], 16).ok()?),
            mark,
            left + f64::from(MARGIN),
            top,
        ));
        left += needed;
    }
    let size = (width + 2 * MARGIN, top + chart.height + 2 * LINE + MARGIN);
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let fits = |line: &str| shortened(line, (f64::from(width) / text_width("n")) as usize);
        marks::fill(
            &area,
            marks::corners((0, 0), (size.0 as i32, size.1 as i32)).into(),
            theme.background(),
            1.0,
        );
        text(
            &area,
            &fits(&chart.title),
            (MARGIN.into(), MARGIN.into()),
            HPos::Left,
            theme.color(Concept::Limit),
        );
        for (name, color, mark, left, top) in keys {
            let half = if matches!(mark, Some(Mark::Area | Mark::Solid | Mark::Dots)) { 5 } else { 1 };
            // A guide is dashed.
            let dashes: &[(i32, i32)] = if mark.is_none() { &[(0, 5), (9, 14)] } else { &[(0, 14)] };
            for (from, until) in dashes {
                let swatch = marks::corners(
                    (left as i32 + from, top as i32 - half),
                    (left as i32 + until, top as i32 + half),
                );
                marks::fill(&area, swatch.into(), color, 1.0);
            }
            text(&area, &name, (left + 20.0, top.into()), HPos::Left, theme.text());
        }
        text(&area, &fits(caption), (MARGIN.into(), (size.1 - MARGIN).into()), HPos::Left, theme.text());
        paint(&area.clone().shrink((MARGIN, top + LINE), (width, chart.height)), chart, canvas)?;
    }
    // XML allows none of these, even as a reference.
    let is_forbidden = |it: char| (it < ' ' && it != '\n') || matches!(it, '\u{fffe}' | '\u{ffff}');
    Some(svg.replace(is_forbidden, "\u{fffd}"))
}
