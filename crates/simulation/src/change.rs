//! A change to an account, and whether Azure accepts it.

use std::fmt;

use crate::{Account, Mode, PARTITION_RUS, Partition, SERVERLESS_PARTITION_RUS, Setting};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub settings: Vec<NewSetting>,
    pub dynamic_scaling: Option<bool>,
}

/// It holds in every hour, so it ends a schedule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewSetting {
    /// An index into the account's resources.
    pub resource: usize,
    pub setting: Setting,
    /// A higher value that is set first, to split partitions.
    pub via_rus: Option<u64>,
}

impl NewSetting {
    fn highest(&self) -> u64 {
        self.setting.rus.max(self.via_rus.unwrap_or(0))
    }

    /// The layout that it leaves. The widest partitions split, the least busy of them first.
    pub fn partitions(&self, account: &Account) -> Vec<Partition> {
        let resource = &account.resources[self.resource];
        let mut layout = resource.partitions_today().to_vec();
        let needed = self.highest().div_ceil(PARTITION_RUS) as usize;
        let whole = |ancestor| Partition { id: ancestor, ancestor, part: 1.0 };
        let peaks: Vec<_> =
            (0..resource.demand[0].len()).map(|it| resource.peak(account, &whole(it))).collect();
        let order = |a: &&Partition, b: &&Partition| {
            b.part.total_cmp(&a.part).then(peaks[a.ancestor].total_cmp(&peaks[b.ancestor]))
        };
        while let Some(next) = layout.iter().min_by(order).filter(|_| layout.len() < needed) {
            layout = Partition::split(&layout, next.id);
        }
        layout
    }

    fn check(&self, account: &Account) -> Result<(), String> {
        let (resource, Setting { mode, rus }) = (&account.resources[self.resource], self.setting);
        let name = &resource.name;
        if resource.life.end < account.hours {
            return Err(format!("{name} has been deleted"));
        }
        if mode == Mode::Serverless {
            let is_possible =
                resource.shared_containers.is_none() && account.regions_at(account.today()).count() == 1;
            return is_possible
                .then_some(())
                .ok_or("serverless has one region and no shared database".into());
        }
        let on_conversion = match account.is_serverless() {
            true => SERVERLESS_PARTITION_RUS * resource.partitions_today().len() as u64,
            false => 0,
        };
        let highest = resource.highest_ever(account.today()).max(on_conversion).max(self.highest());
        let minimum = resource.minimum(mode, account.today(), highest);
        if rus < minimum {
            return Err(format!("{name} cannot go below {mode:?} {minimum}"));
        }
        if [rus, self.highest()].iter().any(|rus| !rus.is_multiple_of(mode.step())) {
            return Err(format!("{name} moves in steps of {}", mode.step()));
        }
        Ok(())
    }
}

impl Change {
    pub fn of(&self, resource: usize) -> Option<&NewSetting> {
        self.settings.iter().rfind(|new| new.resource == resource)
    }

    /// Says why Azure would refuse the change, if it would.
    pub fn check(&self, account: &Account) -> Result<(), String> {
        self.settings.iter().try_for_each(|new| new.check(account))?;
        let (mut total, mut serverless) = (0, 0);
        for (at, resource) in account.living() {
            total += self.of(at).map_or(resource.highest_ahead(), |new| new.setting.rus);
            let setting = self.of(at).map_or(resource.setting_today(), |new| new.setting);
            serverless += usize::from(setting.mode == Mode::Serverless);
        }
        if serverless != 0 && serverless != account.living().count() {
            return Err("serverless is for a whole account".into());
        }
        // Changes can be made one at a time, so only one higher value on the way counts at once.
        let on_the_way = self.settings.iter().map(|new| new.highest() - new.setting.rus).max().unwrap_or(0);
        let total = (total + on_the_way) * account.regions_at(account.today()).count() as u64;
        match account.throughput_limit {
            Some(limit) if total > limit => {
                Err(format!("{total} RU/s is past the account's limit of {limit}"))
            }
            _ => Ok(()),
        }
    }

    pub fn describe<'a>(&'a self, account: &'a Account) -> impl fmt::Display {
        let settings = self.settings.iter().map(|new| {
            let via = new.via_rus.map(|rus| format!(" via {rus}")).unwrap_or_default();
            format!("{} to {}{via}", account.resources[new.resource].name, new.setting)
        });
        let switch =
            self.dynamic_scaling.map(|on| format!("dynamic scaling {}", if on { "on" } else { "off" }));
        format!("[{}]", settings.chain(switch).collect::<Vec<_>>().join(", "))
    }
}
