//! A valid scenario with its bill, and the engine's last answer to each question about it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ruscope::advice::{AdviceOptions, Diagnosis, ModeComparison, Window};
use ruscope::billing::PastBill;
use ruscope::forecast::{Forecast, ForecastOptions};
use ruscope::reserve::{ReservationCurves, ReservationOptions, Sizing};
use ruscope::{Calculator, Error, Report, Scenario, Time};

pub(super) type Answer<T> = Result<Rc<T>, Error>;

pub struct Priced {
    pub calculator: Calculator,
    pub report: Report,
    source: Rc<Scenario>,
    answers: Answers,
}

#[derive(Default)]
struct Answers {
    past: OnceCell<Option<PastBill>>,
    modes: Last<(usize, AdviceOptions), ModeComparison>,
    sizing: Last<ReservationOptions, Sizing>,
    curves: Last<ReservationOptions, ReservationCurves>,
    forecast: Last<ForecastOptions, Forecast>,
    diagnosis: Last<(usize, Window, AdviceOptions), Diagnosis>,
}

/// The last question that had an answer, with that answer.
pub(super) struct Last<Question, T>(RefCell<Option<(Question, Rc<T>)>>);

impl Priced {
    /// Whatever `earlier` worked out is used again where it still holds.
    pub fn of(source: &Rc<Scenario>, today: Time, earlier: Option<&Rc<Priced>>) -> Answer<Priced> {
        let scenario = || Scenario { as_of: Some(today), ..Scenario::clone(source) };
        let calculator = match earlier {
            Some(earlier) if Rc::ptr_eq(&earlier.source, source) => return Ok(earlier.clone()),
            Some(earlier) => earlier.calculator.with(scenario()),
            None => Calculator::new(scenario()),
        }?;
        let report = calculator.evaluate();
        Ok(Rc::new(Priced { calculator, report, source: source.clone(), answers: Answers::default() }))
    }

    pub fn as_it_was(&self) -> Option<&PastBill> {
        self.answers.past.get_or_init(|| self.calculator.as_it_was().ok().flatten()).as_ref()
    }

    pub fn compare_modes(&self, resource: usize, advice: AdviceOptions) -> Answer<ModeComparison> {
        self.answers.modes.ask((resource, advice), || self.calculator.compare_modes(resource, advice))
    }

    pub fn size_reservation(&self, options: ReservationOptions) -> Answer<Sizing> {
        self.answers.sizing.ask(options, || self.calculator.size_reservation(options))
    }

    pub fn reservation_curves(&self, options: ReservationOptions) -> Answer<ReservationCurves> {
        self.answers.curves.ask(options, || self.calculator.reservation_curves(options))
    }

    pub fn forecast(&self, options: ForecastOptions) -> Answer<Forecast> {
        self.answers.forecast.ask(options, || self.calculator.forecast(options))
    }

    pub fn diagnose(&self, resource: usize, window: Window, advice: AdviceOptions) -> Answer<Diagnosis> {
        let diagnose = || self.calculator.diagnose(resource, window, advice);
        self.answers.diagnosis.ask((resource, window, advice), diagnose)
    }

    /// The resource that the next step names, if it is throttled.
    pub fn throttled(&self, advice: AdviceOptions) -> Option<usize> {
        let comparison = self.calculator.compare(advice).ok()?;
        let is_throttled =
            |&at: &usize| comparison.rows.iter().any(|row| row.resource == at && row.throttled);
        comparison.next_step.resource.filter(is_throttled)
    }
}

impl<Question, T> Default for Last<Question, T> {
    fn default() -> Self {
        Last(RefCell::new(None))
    }
}

impl<Question: PartialEq, T> Last<Question, T> {
    pub(super) fn ask(&self, question: Question, work_out: impl FnOnce() -> Result<T, Error>) -> Answer<T> {
        let mut last = self.0.borrow_mut();
        if let Some((_, answer)) = last.as_ref().filter(|last| last.0 == question) {
            return Ok(answer.clone());
        }
        Ok(last.insert((question, Rc::new(work_out()?))).1.clone())
    }
}
