//! One hour of one resource: what is served, throttled and billed.

use crate::{Account, Mode, Partition, Resource, Setting, round_up};

/// Each list has an entry for every region, which is empty or zero where the account is not in it.
pub struct Hour {
    pub setting: Setting,
    pub budget: f64,
    /// The RU/s served in the busiest second, by region and partition.
    pub served: Vec<Vec<f64>>,
    /// The RU/s billed.
    pub levels: Vec<f64>,
    /// The RU served over the hour.
    pub used: Vec<f64>,
    /// The RU that got a 429 over the hour.
    pub throttled: Vec<f64>,
}

impl Hour {
    /// `asked` is the busiest second's RU/s, by region and partition.
    pub fn serve(asked: &[Vec<f64>], setting: Setting, dynamic: bool, mean_to_peak: f64) -> Hour {
        let budget = setting.budget(asked.iter().map(Vec::len).max().unwrap_or(1));
        let served: Vec<Vec<f64>> =
            asked.iter().map(|region| region.iter().map(|rus| rus.min(budget)).collect()).collect();
        let busiest = served.iter().flatten().copied().fold(0.0, f64::max);
        let level = |region: &Vec<f64>| {
            let partitions = region.iter().map(|&own| match setting.mode {
                Mode::Manual => budget,
                Mode::Autoscale => (if dynamic { own } else { busiest }).max(budget / 10.0),
                Mode::Serverless => 0.0,
            });
            round_up(partitions.sum(), 100) as f64
        };
        let over_the_hour = |rus: f64| rus * mean_to_peak * 3_600.0;
        let excess = |region: &Vec<f64>| region.iter().map(|rus| (rus - budget).max(0.0)).sum();
        Hour {
            setting,
            budget,
            levels: served.iter().map(level).collect(),
            used: served.iter().map(|region| over_the_hour(region.iter().sum())).collect(),
            throttled: asked.iter().map(|region| over_the_hour(excess(region))).collect(),
            served,
        }
    }

    /// The hour as it was, if the resource existed.
    pub fn past(account: &Account, resource: &Resource, hour: usize) -> Option<Hour> {
        resource.life.contains(&hour).then(|| {
            let asked = asked(account, resource, resource.partitions(hour), hour);
            Hour::serve(&asked, resource.settings[hour], account.is_dynamic(hour), resource.mean_to_peak)
        })
    }

    pub fn throttled_share(&self) -> f64 {
        let throttled: f64 = self.throttled.iter().sum();
        if throttled > 0.0 { throttled / (throttled + self.used.iter().sum::<f64>()) } else { 0.0 }
    }
}

/// An hour's demand on these partitions, in the regions of that hour.
pub fn asked(account: &Account, resource: &Resource, layout: &[Partition], hour: usize) -> Vec<Vec<f64>> {
    let mut asked = vec![Vec::new(); account.regions.len()];
    for (region, _) in account.regions_at(hour) {
        asked[region] = layout.iter().map(|partition| resource.asked(region, partition, hour)).collect();
    }
    asked
}
