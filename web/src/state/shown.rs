//! A document with what follows from it: all that forms and views are drawn from.

use std::rc::Rc;

use ruscope::{Error, Scenario, Time};

use super::{Priced, Work};
use crate::document::Document;

#[derive(Clone)]
pub struct Shown {
    pub document: Document,
    pub work: Work,
    /// The document's scenario.
    pub priced: Rc<Priced>,
    /// Why the engine refuses the document's draft.
    pub error: Option<Error>,
    pub is_dragging: bool,
}

impl Shown {
    /// Fails if the scenario is not valid. A draft that is valid takes its place.
    pub(super) fn of(
        mut document: Document,
        work: Work,
        today: Time,
        earlier: Option<&Rc<Priced>>,
    ) -> Result<Shown, Error> {
        let price = |scenario: &Rc<Scenario>| Priced::of(scenario, today, earlier);
        let (priced, error) = match document.draft.as_ref().map(price) {
            Some(Ok(priced)) => {
                document.scenario = document.draft.take().unwrap_or(document.scenario);
                (priced, None)
            }
            refused => (price(&document.scenario)?, refused.and_then(Result::err)),
        };
        Ok(Shown { document, work, priced, error, is_dragging: false })
    }

    /// Whether something entered is left out of the figures.
    pub fn is_stale(&self) -> bool {
        self.error.is_some() || self.document.unread().next().is_some()
    }

    /// Takes `entered`, which is what `edit` at `key` makes of the scenario in the forms.
    ///
    /// `before` was priced before the typing at `key` began, and is again if the typing leads to no valid value.
    pub(super) fn enter(
        &mut self,
        entered: Scenario,
        (key, edit): (&str, &dyn Fn(&mut Scenario)),
        before: Option<Rc<Scenario>>,
        today: Time,
    ) {
        let (entered, is_shared) = (Rc::new(entered), self.document.shares_edit(key));
        self.document.follow(&entered);
        let Err(error) = self.accept(entered.clone(), today) else { return };
        // A valid edit counts whatever else is wrong.
        let mut valid = Scenario::clone(&self.document.scenario);
        let is_taken = is_shared && {
            edit(&mut valid);
            self.accept(Rc::new(valid), today).is_ok()
        };
        if let Some(before) = before.filter(|_| !is_taken) {
            _ = self.accept(before, today);
        }
        (self.document.draft, self.error) = (Some(entered), Some(error));
    }

    /// Makes `scenario` the one that is priced, if the engine allows it.
    fn accept(&mut self, scenario: Rc<Scenario>, today: Time) -> Result<(), Error> {
        let priced = Priced::of(&scenario, today, Some(&self.priced))?;
        if priced.report.hour_starts != self.priced.report.hour_starts {
            self.document.options.zoom = None;
        }
        (self.document.scenario, self.document.draft) = (scenario, None);
        (self.priced, self.error) = (priced, None);
        Ok(())
    }
}
