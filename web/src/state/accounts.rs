//! The actions that reach beyond the open account.

use std::rc::Rc;

use ruscope::Estate;

use super::{Notice, Shown, State, Work};
use crate::document::{Aside, Document, ESTATE_KEY, Gaps, OPTION_KEY, Sheet};

impl State {
    pub(super) fn edit_estate(&mut self, key: &str, edit: &dyn Fn(&mut Estate)) {
        let (document, before) = (&self.shown.document, self.shown.document.estate());
        let mut estate = before.clone();
        edit(&mut estate);
        if estate == before {
            return;
        }
        let Some(mut document) = document.holding(estate, document.others.before) else { return };
        // A button may have moved the fields.
        if key.is_empty() {
            document.forget_typed(ESTATE_KEY);
        }
        if let Some(shown) = self.priced(document) {
            let present = self.step(key);
            *present = Shown { work: present.work.clone(), ..shown };
        }
    }

    pub(super) fn step_down(&mut self, account: usize, resource: usize) {
        let document = &self.shown.document;
        let is_open = account == document.others.before;
        let next =
            if is_open { Some(document.clone()) } else { document.holding(document.estate(), account) };
        let Some(mut next) = next else { return };
        next.forget_typed(OPTION_KEY);
        next.options.pick(resource);
        next.options.sheet = None;
        let Some(shown) = self.priced(next) else { return };
        // What is wrong in the account that is left is discarded, which must be possible to undo.
        match !is_open && self.shown.is_stale() {
            true => self.history.begin("", &self.shown),
            false => self.history.end_step(),
        }
        (self.shown, self.is_untouched) = (Rc::new(shown), false);
    }

    /// Another version of the work on the page, or else a notice of why its open account cannot be priced.
    fn priced(&mut self, document: Document) -> Option<Shown> {
        let shown = Shown::of(document, self.shown.work.clone(), self.today, Some(&self.shown.priced));
        shown.inspect_err(|error| self.notice = Some(Notice::not_opened(error))).ok()
    }

    pub(super) fn revise(&mut self, estate: Estate, gaps: Gaps) {
        let Shown { document, work, .. } = &*self.shown;
        let Some(mut held) = document.holding(estate, document.others.before) else { return };
        Rc::make_mut(&mut held.others).gaps = gaps;
        let mut options = document.options.for_other_resources();
        if held.others.accounts.len() > document.others.accounts.len() {
            options.sheet = Some(Sheet::Overview);
        }
        let next = Document { options, draft: None, typed: Vec::new(), aside: Aside::default(), ..held };
        if let Some(before) = self.replace(next, Work { is_edited: true, ..work.clone() }) {
            self.history.begin("", &before);
            self.is_untouched = false;
        }
    }
}
