//! The best that advice could do, with 20% headroom and no split.

use crate::{Account, Change, Mode, Month, NewSetting, PARTITION_RUS, Resource, Setting, round_up};

const HEADROOM: f64 = 1.2;

/// The cheapest change to the resources for which `may_change` holds.
pub fn best_change(account: &Account, may_change: impl Fn(usize) -> bool) -> Change {
    let (as_is, cost) = best_settings(account, None, &may_change);
    if account.is_dynamic(account.today()) {
        return as_is;
    }
    let (dynamic, dynamic_cost) = best_settings(account, Some(true), &may_change);
    let cost_today = Month::unchanged(account).bill().monthly();
    if is_worthwhile(cost - dynamic_cost, cost_today) { dynamic } else { as_is }
}

/// Advice may pass over a saving under $1 or 2%. The margin keeps rounding from deciding a close case.
fn is_worthwhile(saving: f64, cost: f64) -> bool {
    saving > 1.1 * (0.02 * cost).max(1.0)
}

fn best_settings(
    account: &Account,
    dynamic: Option<bool>,
    may_change: impl Fn(usize) -> bool,
) -> (Change, f64) {
    let mut change = Change { settings: Vec::new(), dynamic_scaling: dynamic };
    let mut month = Month::after(account, &change);
    for (at, resource) in account.living().filter(|(at, _)| may_change(*at)) {
        let candidates = [Mode::Manual, Mode::Autoscale].into_iter().filter_map(|mode| {
            let new = NewSetting { resource: at, setting: lowest(account, resource, mode)?, via_rus: None };
            let settings = [&change.settings[..], &[new]].concat();
            Change { settings, ..change }.check(account).ok()?;
            let month = month.with(&new);
            Some((month.bill().monthly(), new, month))
        });
        if let Some((cost, new, changed)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))
            && is_worthwhile(month.bill().monthly() - cost, month.cost_of(at))
        {
            change.settings.push(new);
            month = changed;
        }
    }
    let cost = month.bill().monthly();
    (change, cost)
}

fn lowest(account: &Account, resource: &Resource, mode: Mode) -> Option<Setting> {
    let layout = resource.partitions_today();
    let peak = layout.iter().map(|partition| resource.peak(account, partition)).fold(0.0, f64::max);
    let need = round_up(HEADROOM * peak * layout.len() as f64, mode.step());
    let rus = need.max(resource.minimum(mode, account.today(), highest_possible(account, resource)));
    (rus <= PARTITION_RUS * layout.len() as u64).then_some(Setting { mode, rus })
}

/// Azure reports the minimum of today's mode only. That and the partitions bound the highest setting ever,
/// and no advice can count on the other mode's minimum being lower than this bound implies.
fn highest_possible(account: &Account, resource: &Resource) -> u64 {
    let (mode, today) = (resource.setting_today().mode, account.today());
    let reported = resource.minimum(mode, today, resource.highest_ever(today));
    let implied = reported * if mode == Mode::Manual { 100 } else { 10 };
    implied.min(PARTITION_RUS * resource.partitions_today().len() as u64)
}
