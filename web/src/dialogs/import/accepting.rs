//! Putting what was imported on the page.

use ruscope::Estate;
use ruscope::scenario::Prices;

use super::{Aim, Import, Stage};
use crate::document::{Document, Gaps};
use crate::page::Page;
use crate::state::{Action, Notice, Origin};

impl Import {
    pub(super) fn accept(&mut self, page: &Page) {
        let Import { stage: Stage::Done(imported), aim, .. } = std::mem::take(self) else { return };
        let document = page.document();
        let gaps =
            imported.gaps(if aim == Aim::Replace { Gaps::default() } else { document.others.gaps.clone() });
        let mut estate = imported.estate;
        estate.reservation = document.others.reservation.clone();
        estate.multi_write_reservation = document.others.multi_write_reservation.clone();
        let notice = match aim {
            Aim::Add => "The files were added. Undo takes them out again.",
            Aim::Remove(_) => "The file was removed. Undo brings it back.",
            Aim::Replace => {
                "Imported, keeping any discount and reservations entered. Undo brings back the rest."
            }
        };
        if aim == Aim::Replace {
            keep_entered(&mut estate, document);
            open(page, estate, gaps, Origin::File);
        } else {
            page.dispatch.emit(Action::Revise(estate.into(), gaps));
        }
        page.dispatch.emit(Action::Reassure(Notice::news(notice)));
    }

    pub(super) fn open_example(&mut self, page: &Page) {
        if let Stage::Done(imported) = std::mem::take(self).stage {
            open(page, imported.estate, Gaps::default(), Origin::Example);
        }
    }
}

fn open(page: &Page, estate: Estate, gaps: Gaps, origin: Origin) {
    if let Some(document) = Document::of_estate(estate, gaps, page.options().habits()) {
        page.dispatch.emit(Action::Open(document.into(), origin));
    }
}

/// No usage export holds a discount or a reservation, so the ones entered stay.
fn keep_entered(estate: &mut Estate, document: &Document) {
    let prices = &document.scenario.prices;
    for account in &mut estate.accounts {
        if account.prices == Prices::default() {
            account.prices = prices.clone();
        }
        account.prices.discount = prices.discount;
    }
    for old in document.accounts() {
        let held = match &mut estate.accounts[..] {
            [only] => &mut only.reservation,
            _ if old.account.multi_write => &mut estate.multi_write_reservation,
            _ => &mut estate.reservation,
        };
        held.extend(old.reservation.iter().cloned());
    }
}
