//! Making a scenario fit to hand to someone else: without what is private.

use alloc::format;

use crate::prelude::*;

/// What a shared scenario may reveal. Nothing, by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Disclosure {
    /// The names of the account, its databases and its containers.
    pub names: bool,
    /// The negotiated discount and any rates of one's own.
    pub prices: bool,
}

impl Disclosure {
    pub const ALL: Disclosure = Disclosure { names: true, prices: true };
}

impl Scenario {
    pub fn disclosing(&self, disclosure: Disclosure) -> Scenario {
        let mut shared = self.clone();
        shared.as_of = None;
        // The files hold every name and price.
        shared.imports.take_if(|_| disclosure != Disclosure::ALL);
        if !disclosure.names {
            (shared.account.name, shared.account.resource_group) = (None, None);
            shared.account.subscription = None;
            for (at, resource) in shared.resources.iter_mut().chain(&mut shared.deleted).enumerate() {
                (resource.database, resource.imported_as) = (None, None);
                resource.name = format!("resource-{}", at + 1);
            }
        }
        if !disclosure.prices {
            let prices = &mut shared.prices;
            (prices.discount, prices.date) = (0.0, None);

            prices.drop_rates();
        }
        shared
    }

    pub fn sample_count(&self) -> usize {
        let resources = || self.resources.iter().chain(&self.deleted);
        let series = resources().filter_map(|resource| resource.trace()).flat_map(|trace| &trace.series);
        let observed = resources().flat_map(|resource| resource.observed.iter());
        series.map(|series| series.rus.len()).chain(observed.map(|observed| observed.values.len())).sum()
    }
}
