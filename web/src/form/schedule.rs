//! A setting that a script moves by the clock: higher between two hours, on weekdays or every day.

use std::rc::Rc;

use ruscope::rules::setting::neighbours;
use ruscope::scenario::{Resource, Schedule};
use ruscope::{Error, Mode, Rus, Setting, say};
use yew::prelude::*;

use super::resource::whole;
use super::{Choices, Form, Words, show};
use crate::widgets::{Entry, FieldProps, Kind, group, hint, only_if, refusal, tag, text};

const DAY: usize = Schedule::DAY;
const DAYS: Choices<usize> = &[(5, "Weekdays"), (7, "Every day")];

/// The schedules that can be typed. `low` is below `high`, and the hours differ, so each can be told from its values.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Window {
    low: Rus,
    high: Rus,
    /// Hours in UTC. The window may run past midnight.
    from: usize,
    until: usize,
    /// On how many days it opens, from Monday.
    days: usize,
}

impl Window {
    fn of(resource: &Resource) -> Option<Window> {
        let schedule = resource.schedule.as_ref().filter(|it| !it.0.is_empty())?;
        let (low, high) = (schedule.lowest(), schedule.highest());
        let value = |hour: usize| schedule.0[hour % schedule.0.len()];
        // Tuesday follows a working day, so it has both edges of any window.
        let edge = |to: Rus| (0..DAY).find(|hour| value(DAY + hour) == to && value(DAY + hour - 1) != to);
        let (from, until) = edge(high).zip(edge(low))?;
        let mut windows = DAYS.iter().map(|&(days, _)| Window { low, high, from, until, days });
        windows.find(|window| (0..Schedule::WEEK).all(|hour| window.at(hour) == value(hour)))
    }

    /// In an hour of the week.
    fn at(self, hour: usize) -> Rus {
        let since = (hour + Schedule::WEEK - self.from) % Schedule::WEEK;
        let is_open = since / DAY < self.days && since % DAY < (self.until + DAY - self.from) % DAY;
        if is_open { self.high } else { self.low }
    }

    fn apply(self, resource: &mut Resource) {
        let hours = if self.days == 7 { DAY } else { Schedule::WEEK };
        resource.try_setting(Setting { mode: resource.mode, rus: self.high });
        resource.schedule = Some(Schedule((0..hours).map(|hour| self.at(hour)).collect()));
    }
}

pub fn view(form: &Form<Resource>, resource: &Resource) -> Html {
    let (Some(schedule), locale) = (&resource.schedule, &form.page().locale) else {
        let Setting { mode, rus: high } = resource.setting();
        let low = neighbours(mode, Rus(high.0 / 2))[1];
        let window = Window { low, high, from: 8, until: 18, days: 5 };
        return only_if(mode != Mode::Serverless && low < high, || {
            form.button("+ Add schedule", move |it| window.apply(it))
        });
    };
    let (low, high, window) =
        (locale.rus(schedule.lowest()), locale.rus(schedule.highest()), Window::of(resource));
    let words = match window {
        Some(Window { from, until, days, .. }) => {
            let days = if days == 7 { "every day" } else { "on weekdays" };
            format!("{high} from {} to {} UTC {days}, and otherwise {low}.", clock(from), clock(until))
        }
        None => {
            let period = if schedule.0.len() == DAY { "day" } else { "week" };
            format!("Between {low} and {high}, the same each {period}. The chart in Bill shows each hour.")
        }
    };
    let error = form.page().shown.error.as_ref().filter(|error| error.field.ends_with("].schedule"));
    let parts = vec![
        text("b", "", "Schedule"),
        hint(words),
        window.map_or_else(
            || error.map_or(Html::default(), |it| refusal(form.page(), it)),
            |it| fields(form, it),
        ),
        form.button("Drop the schedule", |it| it.try_setting(it.setting())),
    ];
    tag("div", "stack schedule", parts)
}

/// The resource's own RU/s field, where it is the higher value of a window.
pub fn higher_setting(form: &Form<Resource>, resource: &Resource, label: &'static str) -> Option<Html> {
    let window = Window::of(resource)?;
    Some(level(form, "rus", (label, "In the schedule's higher hours."), window.high, window, |it, high| {
        Window { high, ..it }
    }))
}

fn fields(form: &Form<Resource>, window: Window) -> Html {
    let hour = |label, chosen: usize, other: usize, set: fn(Window, usize) -> Window| {
        let hours: Vec<usize> = (0..DAY).filter(|&hour| hour != other).collect();
        let names = hours.iter().map(|&hour| clock(hour).into()).collect();
        let chosen = hours.iter().position(|&hour| hour == chosen);
        form.list(label, names, chosen, Rc::new(move |it, at| edit(it, &|window| set(window, hours[at]))))
    };
    group(vec![
        level(form, "schedule", ("RU/s in other hours", ""), window.low, window, |it, low| Window {
            low,
            ..it
        }),
        hour("Higher from (UTC)", window.from, window.until, |it, from| Window { from, ..it }),
        hour("Until (UTC)", window.until, window.from, |it, until| Window { until, ..it }),
        form.select("Days", DAYS, window.days, |it, days| edit(it, &|window| Window { days, ..window })),
    ])
}

/// A field for one of the two values, which refuses to let them meet or cross.
fn level(
    form: &Form<Resource>,
    key: &str,
    words: Words,
    value: Rus,
    window: Window,
    set: fn(Window, Rus) -> Window,
) -> Html {
    let read = |entry: &Entry| whole(entry.number().unwrap_or_default());
    let store = move |it: &mut Resource, entry: Entry| edit(it, &|window| set(window, read(&entry)));
    let field = form.field(key, words, Kind::Whole, Entry::Number(value.0 as f64), Rc::new(store));
    let send = field.on_entry.clone();
    let on_entry = Callback::from(move |entry: Entry| {
        let Window { low, high, .. } = set(window, read(&entry));
        if low < high {
            return send.emit(entry);
        }
        Err(Error::new(
            "",
            say!("the other hours' {} RU/s must be below the higher hours' {} RU/s", low, high),
        ))
    });
    show(FieldProps { on_entry, ..field })
}

fn edit(resource: &mut Resource, change: &dyn Fn(Window) -> Window) {
    if let Some(window) = Window::of(resource) {
        change(window).apply(resource);
    }
}

fn clock(hour: usize) -> String {
    format!("{hour:02}:00")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scheduled(from: usize, until: usize, days: usize) -> (Window, Resource) {
        let (window, mut resource) =
            (Window { low: Rus(1_000), high: Rus(4_000), from, until, days }, Resource::default());
        window.apply(&mut resource);
        (window, resource)
    }

    #[test]
    fn every_window_is_recognised_from_its_values() {
        for (from, until) in
            (0..DAY * DAY).map(|at| (at / DAY, at % DAY)).filter(|(from, until)| from != until)
        {
            for days in [5, 7] {
                let (window, resource) = scheduled(from, until, days);
                assert_eq!(Window::of(&resource), Some(window));
            }
        }
    }

    #[test]
    fn a_weekday_window_past_midnight_ends_on_saturday() {
        let values = scheduled(23, 1, 5).1.schedule.unwrap().0;
        let high: Vec<usize> = (0..values.len()).filter(|&hour| values[hour] == Rus(4_000)).collect();
        assert_eq!(high, [23, 24, 47, 48, 71, 72, 95, 96, 119, 120]);
    }

    #[test]
    fn a_third_value_is_not_a_window() {
        let mut resource = scheduled(8, 18, 5).1;
        resource.schedule.as_mut().unwrap().0[150] = Rus(2_000);
        assert_eq!(Window::of(&resource), None);
    }
}
