//! A valid scenario with its bill.

use std::cell::OnceCell;
use std::rc::Rc;

use ruscope::advice::AdviceOptions;
use ruscope::billing::PastBill;
use ruscope::{Calculator, Error, Report, Scenario, Time};

pub struct Priced {
    pub calculator: Calculator,
    pub report: Report,
    past: OnceCell<Option<PastBill>>,
}

impl Priced {
    /// Whatever `earlier` worked out is used again where it still holds.
    pub fn of(scenario: &Scenario, today: Time, earlier: Option<&Priced>) -> Result<Rc<Priced>, Error> {
        let scenario = Scenario { as_of: Some(today), ..scenario.clone() };
        let calculator = match earlier {
            Some(earlier) => earlier.calculator.with(scenario),
            None => Calculator::new(scenario),
        }?;
        Ok(Rc::new(Priced { report: calculator.evaluate(), calculator, past: OnceCell::new() }))
    }

    /// Worked out once, and only if it is looked at.
    pub fn as_it_was(&self) -> Option<&PastBill> {
        self.past.get_or_init(|| self.calculator.as_it_was().ok().flatten()).as_ref()
    }

    /// The resource that the next step names, if it is throttled.
    pub fn throttled(&self, advice: AdviceOptions) -> Option<usize> {
        let comparison = self.calculator.compare(advice).ok()?;
        let is_throttled =
            |&at: &usize| comparison.rows.iter().any(|row| row.resource == at && row.throttled);
        comparison.next_step.resource.filter(is_throttled)
    }
}
