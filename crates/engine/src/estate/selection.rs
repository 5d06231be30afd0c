//! Which of the advised changes are in the plan. The list, the reservation, the files and the report all show this.

use alloc::borrow::Cow;

use super::advised::{Advised, Parts, Picks};
use super::counting::Counted;
use super::{Members, PlanOptions, target, totals};
use crate::prelude::*;
use crate::pricing::Ledger;
use crate::validate;

pub struct Selection {
    pub options: PlanOptions,
    /// For each priced account.
    pub advised: Vec<Rc<Advised>>,
    /// Every change that pays.
    pub offered: Rc<Counted>,
    /// Those that are not left out, by hand or by the target.
    pub included: Counted,
    /// The saving that the target asks for.
    pub goal: Option<Money>,
}

impl Selection {
    /// `previous` is a selection for the same estate.
    pub fn of(
        members: &Members,
        options: &PlanOptions,
        previous: Option<&Selection>,
    ) -> Result<Selection, Error> {
        options.target.map_or(Ok(()), |target| validate::range("target", target, 0.0, 1.0))?;
        let advised = members.priced.iter().map(|entry| entry.member.advised(options.advice()));
        let advised = advised.collect::<Result<Vec<_>, _>>()?;
        let offered = match previous.filter(|previous| previous.options.advice() == options.advice()) {
            Some(previous) => previous.offered.clone(),
            None => Rc::new(Counted::worthwhile(members, &advised)),
        };
        let mut picks = offered.picks.clone();
        // A key outlives an edit that removes its row, so one that names nothing is no error.
        for key in &options.leave_out {
            let Some(at) = members.priced.iter().position(|entry| entry.name == key.account) else {
                continue;
            };
            match key.resource {
                Some(resource) => {
                    picks[at].resources.get_mut(resource).into_iter().for_each(|pick| *pick = false)
                }
                None => picks[at].switch = false,
            }
        }
        advised.iter().zip(&mut picks).for_each(|(advised, picks)| advised.settle(picks));
        let mut included = if picks == offered.picks {
            Counted::clone(&offered)
        } else {
            Counted::of(members, &advised, picks)
        };
        let goal = options
            .target
            .map(|share| totals::today(members).unwrap_or_default().times(Factor::from_f64(share)));
        if let Some(goal) = goal {
            included = target::safest(members, &advised, included, goal);
        }
        Ok(Selection { options: options.clone(), advised, offered, included, goal })
    }

    /// An account once the included changes are made.
    pub fn ledger(&self, at: usize) -> Cow<'_, Ledger> {
        self.advised[at].ledger(self.advised[at].now(), &self.included.picks[at])
    }

    /// The same over a new term, which outlasts what is held: only what the owner left out stays as it is.
    pub fn later_ledger(&self, at: usize) -> Cow<'_, Ledger> {
        let (offered, included) = (&self.offered.picks[at], &self.included.picks[at]);
        let wanted: Picks = Parts {
            resources: offered
                .resources
                .iter()
                .zip(&included.resources)
                .map(|(&offered, &included)| included || !offered)
                .collect(),
            switch: included.switch || !offered.switch,
        };
        self.advised[at].ledger(self.advised[at].later(), &wanted)
    }

    /// Whether nothing is left out.
    pub fn is_whole(&self, at: usize) -> bool {
        self.offered.picks[at] == self.included.picks[at]
    }

    /// How many changes are included.
    pub fn count(&self) -> usize {
        let changes =
            self.advised.iter().zip(&self.included.picks).map(|(advised, picks)| advised.change(picks));
        changes.map(|change| change.settings.len() + usize::from(change.dynamic_scaling.is_some())).sum()
    }
}
