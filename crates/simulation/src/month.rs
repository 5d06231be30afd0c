//! The two true bills: the period as it was, and the month from now on.

use std::rc::Rc;

use crate::serve::{Hour, asked};
use crate::{Account, Bill, Change, Mode, NewSetting, Resource};

/// Each hour at what was in force, deleted resources and former regions included.
pub fn as_it_was(account: &Account) -> Bill {
    let served = |hour| account.resources.iter().filter_map(|it| Hour::past(account, it, hour)).collect();
    let hours: Vec<Vec<Hour>> = (0..account.hours).map(served).collect();
    Bill::new(account, hours.iter().map(|hour| hour.iter().collect()))
}

/// Today's resources, regions, partitions, switches and settings, over the hours of the data.
#[derive(Clone)]
pub struct Month<'a> {
    account: &'a Account,
    dynamic: bool,
    /// The hours of each resource. A deleted one has none.
    resources: Vec<Rc<[Hour]>>,
}

impl<'a> Month<'a> {
    pub fn unchanged(account: &'a Account) -> Month<'a> {
        Month::after(account, &Change::default())
    }

    pub fn after(account: &'a Account, change: &Change) -> Month<'a> {
        let dynamic = change.dynamic_scaling.unwrap_or(account.is_dynamic(account.today()));
        let mut resources = vec![Rc::from([]); account.resources.len()];
        for (at, resource) in account.living() {
            resources[at] = hours(account, resource, change.of(at), dynamic);
        }
        Month { account, dynamic, resources }
    }

    /// The month with one more setting changed.
    pub fn with(&self, new: &NewSetting) -> Month<'a> {
        let mut month = self.clone();
        let resource = &self.account.resources[new.resource];
        month.resources[new.resource] = hours(self.account, resource, Some(new), self.dynamic);
        month
    }

    pub fn bill(&self) -> Bill {
        self.bill_for(&self.resources)
    }

    /// What a resource would cost in a month if it were alone in the account, without the free tier.
    pub fn cost_of(&self, resource: usize) -> f64 {
        let account = Account {
            free_tier: false,
            resources: Vec::new(),
            regions: self.account.regions.clone(),
            ..*self.account
        };
        Month { account: &account, ..self.clone() }.bill_for(&self.resources[resource..=resource]).monthly()
    }

    /// The share of a resource's RU that is throttled in its worst hour.
    pub fn throttled_share(&self, resource: usize) -> f64 {
        self.resources[resource].iter().map(Hour::throttled_share).fold(0.0, f64::max)
    }

    fn bill_for(&self, resources: &[Rc<[Hour]>]) -> Bill {
        let served = |hour: usize| resources.iter().filter_map(|hours| hours.get(hour)).collect();
        Bill::new(self.account, (0..self.account.hours).map(served))
    }
}

fn hours(account: &Account, resource: &Resource, new: Option<&NewSetting>, dynamic: bool) -> Rc<[Hour]> {
    let layout = new.map_or_else(|| resource.partitions_today().to_vec(), |new| new.partitions(account));
    let moves_to_serverless =
        !account.is_serverless() && new.is_some_and(|new| new.setting.mode == Mode::Serverless);
    let serve = |hour| {
        let mut asked = asked(account, resource, &layout, account.hour_like(resource, hour));
        if moves_to_serverless {
            // The data is copied to a new account, which has only the partitions that its storage needs.
            let count = (resource.gb / account.api.gb_per_partition()).ceil().max(1.0);
            for region in asked.iter_mut().filter(|region| !region.is_empty()) {
                *region = vec![region.iter().sum::<f64>() / count; count as usize];
            }
        }
        let setting = new.map_or(resource.setting_ahead(hour), |new| new.setting);
        Hour::serve(&asked, setting, dynamic, resource.mean_to_peak)
    };
    (0..account.hours).map(serve).collect()
}
