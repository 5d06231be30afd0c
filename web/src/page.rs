//! What every view and form is given: what is shown, and the means to change it and to word it.

use std::ops::Deref;
use std::rc::Rc;

use js_sys::Promise;
use ruscope::advice::Change;
use ruscope::billing::ResourceReport;
use ruscope::scenario::Resource;
use ruscope::{Calculator, Error, Report, Scenario, Time};
use ruscope_charts::{Span, Theme};
use yew::Callback;

use crate::document::{Applied, Document, Options};
use crate::host::{self, Host};
use crate::locale::Locale;
use crate::state::{Action, Dialog, EstatePricer, Notice, PricedEstate, Shown};

/// Compared by identity, so that Yew never looks inside large data.
pub struct Shared<T: ?Sized>(pub Rc<T>);

pub type Page = Shared<Context>;

/// Made anew only when something in it changes, so a component that is given the same one has nothing to do.
pub struct Context {
    pub shown: Rc<Shown>,
    pub pricer: Rc<EstatePricer>,
    pub dispatch: Callback<Action>,
    pub locale: Locale,
    pub host: Host,
    pub theme: Theme,
    pub is_embed: bool,
    pub is_readonly: bool,
    pub is_printing: bool,
}

impl Context {
    pub fn calculator(&self) -> &Calculator {
        &self.shown.priced.calculator
    }

    pub fn report(&self) -> &Report {
        &self.shown.priced.report
    }

    /// The scenario that the results are for. Forms show what was entered instead, which may not be valid.
    pub fn scenario(&self) -> &Scenario {
        self.calculator().scenario()
    }

    /// All the accounts together.
    pub fn estate(&self) -> Result<Rc<PricedEstate>, Error> {
        self.pricer.price(self.document())
    }

    pub fn step_down(&self, account: usize, resource: usize) {
        self.dispatch.emit(Action::StepDown(account, resource));
        gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0);
    }

    pub fn entered(&self) -> &Scenario {
        self.document().entered()
    }

    pub fn document(&self) -> &Document {
        &self.shown.document
    }

    pub fn is_imported(&self) -> bool {
        self.scenario().imports.is_some() || self.scenario().resources.iter().any(Resource::is_measured)
    }

    pub fn price_date(&self) -> String {
        let prices = &self.scenario().prices;
        let whose = match prices.regions.is_empty() {
            true if prices.discount == 0.0 => "List prices",
            false if prices.date.is_none() => "Your own prices, and any others",
            _ => "Prices",
        };
        format!("{whose} as of {}, in {}, before tax.", self.report().prices_date, self.report().currency)
    }

    /// What is left out of the figures, if anything. It names the field, whose own message may be out of sight.
    pub fn fault(&self) -> Option<String> {
        let (document, error) = (self.document(), self.shown.error.as_ref());
        let typed = document.unread().next().or_else(|| document.typed_in(&error?.field));
        let key = typed.map(|typed| &typed.key).or(error.map(|error| &error.field))?;
        let resource = key.strip_prefix("resources[").and_then(|rest| rest.split(']').next()?.parse().ok());
        let whose =
            resource.filter(|_| self.report().resources.len() > 1).map(|at| self.resource_name(at) + ": ");
        let cause = match typed {
            Some(typed) => format!("“{}” is not valid, and is left out.", typed.label),
            None => self.locale.sentence(&error?.message),
        };
        Some(whose.unwrap_or_default() + &cause)
    }

    /// The hours zoomed in on.
    pub fn zoom(&self) -> Option<Span> {
        let (from, until) = self.options().zoom?;
        Some(self.period()?.window((from + until) / 2.0, Span::new(from, until)?.length().max(1.0)))
    }

    /// Whether the hours are real ones, and not a typed week.
    pub fn has_dates(&self) -> bool {
        self.locale.has_dates
    }

    pub fn options(&self) -> &Options {
        &self.document().options
    }

    /// The index of the chosen resource.
    pub fn resource(&self) -> usize {
        self.options().resource.min(self.report().resources.len() - 1)
    }

    pub fn resource_report(&self) -> &ResourceReport {
        &self.report().resources[self.resource()]
    }

    /// The index of the chosen region or, if none is, `otherwise`.
    pub fn region(&self, otherwise: usize) -> usize {
        self.options().region.unwrap_or(otherwise).min(self.scenario().account.regions.len() - 1)
    }

    pub fn resource_name(&self, resource: usize) -> String {
        self.calculator().name(resource).map(|name| self.locale.say(&name)).unwrap_or_default()
    }

    /// From the start of the first hour to the end of the last.
    pub fn period(&self) -> Option<Span> {
        let hours = &self.report().hour_starts;
        Span::new(hours.first()?.0 as f64, Time::of_hour(hours.last()?.hour() + 1).0 as f64)
    }

    pub fn act<Event>(&self, action: impl Fn() -> Action + 'static) -> Callback<Event>
    where
        Event: 'static,
    {
        let dispatch = self.dispatch.clone();
        Callback::from(move |_| dispatch.emit(action()))
    }

    pub fn choose(&self, choose: impl Fn(&mut Options) + 'static) {
        self.dispatch.emit(Action::Choose(String::new(), Box::new(choose)));
    }

    pub fn show(&self, dialog: Option<Dialog>) {
        self.dispatch.emit(Action::Show(dialog));
    }

    pub fn apply(&self, change: &Change) {
        let (applied, change) = (Applied::to(self.scenario(), change), change.clone());
        self.dispatch.emit(Action::Edit(String::new(), Box::new(move |scenario| change.apply(scenario))));
        self.dispatch.emit(Action::Amend(Box::new(move |it| it.applied = Some(applied.clone()))));
        if !self.is_embed {
            self.notify(Notice::news(
                "Applied on this page only; nothing has changed in Azure. Undo takes it back.",
            ));
        }
    }

    pub fn notify(&self, notice: Notice) {
        self.dispatch.emit(Action::Notify(Some(notice)));
    }

    /// Tells the user if the promise fails.
    pub fn watch(&self, promise: Promise) {
        let dispatch = self.dispatch.clone();
        let tell = move |message: String| dispatch.emit(Action::Notify(Some(Notice::problem(&message))));
        host::when_settled(promise, Box::new(move |outcome| outcome.err().map_or((), tell)));
    }
}

impl<T> Shared<T> {
    pub fn new(value: T) -> Shared<T> {
        Shared(Rc::new(value))
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Shared<T> {
        Shared(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for Shared<T> {
    fn eq(&self, other: &Shared<T>) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
