//! Leaves out a container that cannot be priced, where it came in an archive with others that can.

use std::collections::BTreeSet;

use ruscope::{
    Scenario,
    scenario::{Account, Prices},
};

use super::resource::{Built, Draft};
use crate::{Problem, remarks::Remarks};

pub struct Doubts {
    /// Without it, any doubt stops the import.
    spares: bool,
    first: Option<Problem>,
}

impl Doubts {
    pub fn new(spares: bool) -> Doubts {
        Doubts { spares, first: None }
    }

    /// `None`, with a note, for a fault in the resource's data. A bad answer is still refused.
    pub fn pass<T>(
        &mut self,
        result: Result<T, Problem>,
        label: &str,
        remarks: &mut Remarks,
    ) -> Result<Option<T>, Problem> {
        match result {
            Err(problem) if self.spares && problem.field.is_none() => {
                remarks.note(format_args!("{label} was left out, so no total includes it: {problem}"));
                self.first.get_or_insert(problem);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Stops asking for the settings that Azure's replies lack. A table never has them, so it is still asked about.
    pub fn withdraw_questions(&self, drafts: &[Draft], remarks: &mut Remarks) {
        let is_unset = |draft: &&Draft| draft.settings.changes.is_empty();
        if !self.spares || drafts.iter().all(|draft| is_unset(&draft)) {
            return;
        }
        let is_from_azure = |draft: &&Draft| draft.subject.series.iter().all(|it| !it.file.is_table);
        let keys: BTreeSet<_> =
            drafts.iter().filter(is_unset).filter(is_from_azure).map(|draft| draft.subject.key()).collect();
        remarks.withdraw(|question| question.resource.as_deref().is_some_and(|key| keys.contains(key)));
    }

    /// Takes out what the engine would refuse. If nothing is then left, the first doubt is the account's.
    pub fn drop_invalid(
        mut self,
        built: &mut Vec<(&Draft, Built)>,
        (account, prices): (&Account, &Prices),
        remarks: &mut Remarks,
    ) -> Result<(), Problem> {
        if !self.spares {
            return Ok(());
        }
        let mut alone = Scenario { prices: prices.clone(), ..Scenario::new(account.clone(), Vec::new()) };
        built.retain(|(draft, one)| {
            alone.resources = vec![one.resource.clone()];
            match ruscope::validate(&alone) {
                Err(error) if error.field.starts_with("resources") => {
                    let problem = Problem::new(format!("it cannot be priced: {}.", error.message));
                    self.pass::<()>(Err(problem), &draft.subject.label, remarks).is_err()
                }
                _ => true,
            }
        });
        self.first.filter(|_| built.is_empty()).map_or(Ok(()), Err)
    }
}
