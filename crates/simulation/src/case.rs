//! An account with the flaws of its export, and what that export is enough for.

use std::fmt;

use fastrand::Rng;

use crate::{Account, DAY, Flaws, Mode, Month, Resource, WEEK, generate, serve::Hour};

pub struct Case {
    pub account: Account,
    pub flaws: Flaws,
}

impl Case {
    /// Two seeds in five are exported with nothing lost.
    pub fn from_seed(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let account = generate::account(&mut rng);
        let mut flaws = Flaws::harmless(&mut rng, &account);
        if seed % 5 >= 2 {
            flaws.add_losses(&mut rng, &account);
        }
        Case { account, flaws }
    }

    /// Whether the resource's metrics stop at 100% in some hour, which hides its demand.
    pub fn is_clipped(&self, resource: usize) -> bool {
        self.clipped_hours(&self.account.resources[resource]).next().is_some()
    }

    /// Whether any of today's resources was throttled, or will be.
    pub fn is_throttled(&self) -> bool {
        let month = Month::unchanged(&self.account);
        self.account.living().any(|(at, _)| self.is_clipped(at) || month.throttled_share(at) > 0.0)
    }

    /// A sale on the last working day or after it, or on both days of the last weekend, cannot be told from a launch.
    pub fn ends_on_a_sale(&self) -> bool {
        let account = &self.account;
        let is_late = |sale: &std::ops::Range<usize>| {
            let weekend_days =
                (sale.start / DAY..=(sale.end - 1) / DAY).filter(|day| !account.is_weekday(day * DAY));
            account.working_hours(sale.end) < DAY
                || weekend_days.count() > 1 && sale.end + WEEK + DAY > account.hours
        };
        self.account.living().any(|(_, resource)| resource.sale.as_ref().is_some_and(is_late))
    }

    pub fn has_a_week_of_each(&self) -> bool {
        self.account.living().all(|(_, resource)| self.account.evidence(resource).len() >= WEEK)
    }

    /// Whether the files settle the month from now on. Even complete ones do not where autoscale
    /// now has room for demand that an earlier setting or layout clipped.
    pub fn settles_the_month(&self) -> bool {
        let is_settled = |resource: &Resource| {
            resource.setting_today().mode == Mode::Manual
                || self.clipped_hours(resource).all(|hour| {
                    resource.settings[hour] == resource.setting_ahead(hour)
                        && resource.partitions(hour) == resource.partitions_today()
                })
        };
        self.flaws.lose_nothing() && self.account.living().all(|(_, resource)| is_settled(resource))
    }

    fn clipped_hours(&self, resource: &Resource) -> impl Iterator<Item = usize> {
        resource.life.clone().filter(move |&hour| {
            Hour::past(&self.account, resource, hour).is_some_and(|hour| hour.throttled_share() > 0.0)
        })
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} | export: {}", self.account, self.flaws)
    }
}
