//! The choices that are no part of the scenario.

use std::rc::Rc;

use ruscope::advice::{AdviceOptions, BulkLoadOptions, Shell, Step};
use ruscope::reserve::Settings;
use ruscope::share::Disclosure;
use ruscope::{Mode, Rus, Setting};
use ruscope_charts::Span;

use crate::views::View;

/// What is being looked at and asked, which is no part of the scenario and is not undone.
#[derive(Clone)]
pub struct Options {
    pub view: View,
    pub dialog: Option<Dialog>,
    pub resource: usize,
    /// Whether `resource` has been chosen, as opposed to being the first.
    pub is_picked: bool,
    /// Each view has its own first choice.
    pub region: Option<usize>,
    pub zoom: Option<Span>,
    pub local_time: bool,
    pub shell: Shell,
    pub advice: AdviceOptions,
    pub years: u32,
    pub reserve_for: Settings,
    pub buy: Option<Rus>,
    pub months: u32,
    pub hold_settings: bool,
    pub target_mode: Option<Mode>,
    pub target_rus: Option<Rus>,
    pub bulk_load: BulkLoadOptions,
    /// A column of the comparison table, and whether it descends.
    pub sort: Option<(usize, bool)>,
    pub disclosure: Disclosure,
    /// Each resource's setting before the account was tried as serverless.
    pub provisioned: Vec<Setting>,
    /// The commands for the advice just applied, until the next edit.
    pub applied: Option<Rc<[Step]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Examples,
    Import,
    Share,
    Export,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            view: View::Bill,
            dialog: None,
            resource: 0,
            is_picked: false,
            region: None,
            zoom: None,
            local_time: false,
            shell: Shell::Bash,
            advice: AdviceOptions::default(),
            years: 1,
            reserve_for: Settings::Advised,
            buy: None,
            months: 24,
            hold_settings: false,
            target_mode: None,
            target_rus: None,
            bulk_load: BulkLoadOptions::default(),
            sort: None,
            disclosure: Disclosure::default(),
            applied: None,
            provisioned: Vec::new(),
        }
    }
}

impl Options {
    /// A change planned for one resource is not meant for the next.
    pub fn pick(&mut self, resource: usize) {
        self.is_picked = true;
        if resource != self.resource {
            (self.resource, self.region, self.target_mode, self.target_rus) = (resource, None, None, None);
        }
    }
}
