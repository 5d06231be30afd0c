//! The inputs: a way to bind fields to a part of the state, and the fields made with it.

pub mod account;
pub mod estate;
mod operations;
pub mod prices;
pub mod resource;
mod schedule;
mod sidebar;
pub mod workload;

use std::rc::Rc;

use ruscope::{Error, Estate, Scenario};
pub use sidebar::view as sidebar;
use yew::prelude::*;

use crate::document::{ESTATE_KEY, OPTION_KEY, Options, View};
use crate::page::Page;
use crate::state::{Action, Edit};
use crate::widgets::{self, Entry, Field, FieldProps, Kind, fold_open};

/// A field's label, and the line that explains it.
pub type Words = (&'static str, &'static str);

/// Binds fields to a `T` somewhere in the state, and shows each the engine's error if it is at its path.
pub struct Form<T> {
    place: Place,
    send: Rc<dyn Fn(String, Edit<T>)>,
}

#[derive(Clone)]
struct Place {
    page: Page,
    /// As in the engine's errors: `resources[0].workload`.
    path: String,
    error: Option<Rc<Error>>,
}

impl Form<Scenario> {
    pub fn of_scenario(page: &Page) -> Form<Scenario> {
        let dispatch = page.dispatch.clone();
        let send = Rc::new(move |key, edit| dispatch.emit(Action::Edit(key, edit)));
        Form { place: Place::top(page, page.shown.error.as_ref()), send }
    }
}

impl Form<Estate> {
    fn of_estate(page: &Page) -> Form<Estate> {
        let dispatch = page.dispatch.clone();
        let send = Rc::new(move |key, edit| dispatch.emit(Action::EditEstate(key, edit)));
        Form {
            place: Place { path: ESTATE_KEY.trim_end_matches('.').into(), ..Place::top(page, None) },
            send,
        }
    }
}

impl Form<Options> {
    pub fn of_options(page: &Page, error: Option<&Error>) -> Form<Options> {
        let dispatch = page.dispatch.clone();
        let send = Rc::new(move |key, edit| dispatch.emit(Action::Choose(key, edit)));
        // Apart from the scenario's paths, which would otherwise share keys with these.
        let path = OPTION_KEY.trim_end_matches('.');
        let error = error.map(|error| error.clone().under(path));
        Form { place: Place { path: path.into(), ..Place::top(page, error.as_ref()) }, send }
    }
}

impl<T: 'static> Form<T> {
    pub fn page(&self) -> &Page {
        &self.place.page
    }

    /// The form for the part at `key`. Its edits are dropped once `part` finds nothing.
    pub fn within<Part: 'static>(
        &self,
        key: &str,
        part: impl Fn(&mut T) -> Option<&mut Part> + Copy + 'static,
    ) -> Form<Part> {
        let outer = self.send.clone();
        let send =
            move |key, edit: Edit<Part>| outer(key, Box::new(move |whole| part(whole).map_or((), &edit)));
        Form { place: Place { path: self.place.path_of(key), ..self.place.clone() }, send: Rc::new(send) }
    }

    pub fn number(&self, key: &str, words: Words, kind: Kind, value: f64, set: fn(&mut T, f64)) -> Html {
        let set = move |it: &mut T, entry: Entry| set(it, entry.number().unwrap_or_default());
        show(self.field(key, words, kind, Entry::Number(value), Rc::new(set)))
    }

    /// A number for which an empty field is zero.
    pub fn amount(&self, key: &str, words: Words, kind: Kind, value: f64, set: fn(&mut T, f64)) -> Html {
        show(self.zero_if_empty(key, words, kind, value, set))
    }

    /// The same, for a caller that has more to say about the field.
    pub fn zero_if_empty(
        &self,
        key: &str,
        words: Words,
        kind: Kind,
        value: f64,
        set: fn(&mut T, f64),
    ) -> FieldProps {
        let set = move |it: &mut T, entry: Entry| set(it, entry.number().unwrap_or_default());
        let value = if value == 0.0 { Entry::Empty } else { Entry::Number(value) };
        FieldProps { placeholder: Some("0".into()), ..self.field(key, words, kind, value, Rc::new(set)) }
    }

    /// `otherwise` says what holds without a `value`.
    pub fn optional(
        &self,
        key: &str,
        words: Words,
        kind: Kind,
        (value, otherwise): (Option<f64>, &str),
        set: fn(&mut T, Option<f64>),
    ) -> Html {
        let set = move |it: &mut T, entry: Entry| set(it, entry.number());
        let field = self.field(key, words, kind, value.map_or(Entry::Empty, Entry::Number), Rc::new(set));
        show(FieldProps { placeholder: Some(otherwise.to_owned().into()), ..field })
    }

    pub fn text(
        &self,
        key: &str,
        words: Words,
        value: Option<&str>,
        set: impl Fn(&mut T, Option<String>) + 'static,
    ) -> Html {
        let set =
            move |it: &mut T, entry| set(it, if let Entry::Text(text) = entry { Some(text) } else { None });
        let value =
            value.filter(|text| !text.is_empty()).map_or(Entry::Empty, |text| Entry::Text(text.into()));
        show(FieldProps {
            placeholder: Some("".into()),
            ..self.field(key, words, Kind::Text, value, Rc::new(set))
        })
    }

    pub fn field(
        &self,
        key: &str,
        words: Words,
        kind: Kind,
        value: Entry,
        set: Setter<T, Entry>,
    ) -> FieldProps {
        let (send, path) = (self.send.clone(), self.place.path_of(key));
        let on_entry = Callback::from(move |entry: Entry| {
            let set = set.clone();
            send(path.clone(), Box::new(move |it| set(it, entry.clone())));
            Ok(())
        });
        self.place.field(key, words, kind, value, on_entry)
    }

    /// Each choice, given as an index, is an undo step of its own.
    fn choice(&self, set: Setter<T, usize>) -> Callback<usize> {
        let send = self.send.clone();
        Callback::from(move |at| {
            let set = set.clone();
            send(String::new(), Box::new(move |it| set(it, at)));
        })
    }

    pub fn check(&self, words: Words, is_on: bool, set: fn(&mut T, bool)) -> Html {
        widgets::check(words, is_on, self.choice(Rc::new(move |it, at| set(it, at == 1))))
    }

    pub fn button(&self, label: &'static str, edit: impl Fn(&mut T) + 'static) -> Html {
        let send = self.choice(Rc::new(move |it, _| edit(it)));
        widgets::plain_button(label.into(), "small", send.reform(|_| 0))
    }

    /// A list whose entries are known only at run time.
    pub fn list(
        &self,
        label: &str,
        names: Vec<AttrValue>,
        chosen: Option<usize>,
        set: Setter<T, usize>,
    ) -> Html {
        widgets::select(label.to_owned().into(), names, chosen, self.choice(set))
    }

    pub fn select<V: Copy + PartialEq>(
        &self,
        label: &str,
        choices: Choices<V>,
        chosen: V,
        set: fn(&mut T, V),
    ) -> Html {
        let (names, chosen) = listed(choices, chosen);
        self.list(label, names, chosen, Rc::new(move |it, at| set(it, choices[at].0)))
    }

    pub fn segments<V: Copy + PartialEq>(
        &self,
        label: &'static str,
        choices: Choices<V>,
        chosen: V,
        set: fn(&mut T, V),
    ) -> Html {
        let (names, chosen) = listed(choices, chosen);
        widgets::segments(label, names, chosen, self.choice(Rc::new(move |it, at| set(it, choices[at].0))))
    }

    /// A disclosure that opens by itself when the error is at or under one of `keys`.
    pub fn fold(&self, summary: &'static str, keys: &[&str], content: fn(&Page) -> Html) -> Html {
        self.place.fold(false, summary, keys, content)
    }

    /// The same, which also opens with the view that needs it.
    pub fn fold_for(
        &self,
        view: View,
        summary: &'static str,
        keys: &[&str],
        content: fn(&Page) -> Html,
    ) -> Html {
        self.place.fold(self.page().options().view == view, summary, keys, content)
    }
}

pub type Setter<T, V> = Rc<dyn Fn(&mut T, V)>;
pub type Choices<V> = &'static [(V, &'static str)];

fn listed<V: PartialEq>(choices: Choices<V>, chosen: V) -> (Vec<AttrValue>, Option<usize>) {
    (
        choices.iter().map(|choice| choice.1.into()).collect(),
        choices.iter().position(|choice| choice.0 == chosen),
    )
}

pub fn show(field: FieldProps) -> Html {
    html! { <Field ..field /> }
}

impl Place {
    fn top(page: &Page, error: Option<&Error>) -> Place {
        Place { page: page.clone(), path: String::new(), error: error.cloned().map(Rc::new) }
    }

    fn path_of(&self, key: &str) -> String {
        let dot = if self.path.is_empty() || key.is_empty() { "" } else { "." };
        [&self.path, dot, key].concat()
    }

    fn field(
        &self,
        key: &str,
        words: Words,
        kind: Kind,
        value: Entry,
        on_entry: widgets::OnEntry,
    ) -> FieldProps {
        let error = self.error.as_deref().filter(|error| error.field == self.path_of(key)).cloned();
        let (page, label, hint) = (self.page.clone(), words.0.into(), words.1.into());
        FieldProps {
            page,
            path: self.path_of(key).into(),
            label,
            hint,
            kind,
            value,
            placeholder: None,
            error,
            on_entry,
        }
    }

    fn fold(
        &self,
        is_needed: bool,
        summary: &'static str,
        keys: &[&str],
        content: fn(&Page) -> Html,
    ) -> Html {
        let unread = self.page.document().unread().map(|typed| &typed.key);
        let mut faults = unread.chain(self.error.as_ref().map(|error| &error.field));
        let holds_fault = faults.any(|field| keys.iter().any(|key| field.starts_with(&self.path_of(key))));
        fold_open(&self.page, summary.into(), is_needed || holds_fault, Rc::new(content))
    }
}
