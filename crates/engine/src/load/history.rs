//! What was in force in each hour of the data, and what the load then should have billed.

use core::cell::OnceCell;
use core::ops::Range;

use ruscope_rules::serverless;

use super::scaling::{self, Layout, Reading, Scaled, Span};
use super::{Epoch, Placement, Side, Timeline};
use crate::prelude::*;
use crate::scenario::{Resource, SettingChange};

pub struct History {
    /// For each hour, its highest setting. An hour that was partly manual counts as manual.
    pub settings: Vec<Setting>,
    pub partitions: Vec<u32>,
    /// The hours in which dynamic scaling was on.
    pub dynamic: Range<usize>,
    /// The hours in which the resource existed.
    pub life: Range<usize>,
    /// Whether the latest billed levels are those of dynamic scaling, if they tell.
    pub shown_dynamic: Option<bool>,
    layout: Layout,
    needs: OnceCell<Vec<Load>>,
}

impl History {
    /// `dynamic` is the switch in Azure today, and `partitions` today's count.
    pub fn of(
        resource: &Resource,
        placement: &Placement,
        timeline: &Timeline,
        dynamic: bool,
        partitions: u32,
    ) -> History {
        let (existing, hours) = (resource.existing.as_ref(), timeline.hours.len());
        let epochs = placement.epochs_as_they_were(partitions);
        let mut counts = vec![partitions; hours];
        epochs.iter().for_each(|epoch| counts[epoch.hours.clone()].fill(epoch.partitions()));

        let mut history = History {
            settings: settings(resource, timeline),
            partitions: counts,
            dynamic: if dynamic { 0..hours } else { 0..0 },
            life: timeline.during(existing.and_then(|it| it.from), existing.and_then(|it| it.until)),
            shown_dynamic: None,
            layout: with_lanes(placement, epochs),
            needs: OnceCell::new(),
        };
        match existing.and_then(|it| it.dynamic_scaling_from).filter(|_| dynamic) {
            Some(from) => history.dynamic = timeline.during(Some(from), None),
            None => history.follow_billed_levels(placement, dynamic),
        }
        history
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// For each hour, the setting that its busiest partition needed on the partitions of the time.
    pub fn needs(&self, placement: &Placement) -> &[Load] {
        self.needs.get_or_init(|| needs(placement, &self.layout))
    }

    /// The same on today's partitions.
    pub fn needs_today(&self, placement: &Placement) -> Vec<Load> {
        match self.layout.last().filter(|_| self.layout.len() > 1).map(|(last, _)| last.partitions()) {
            Some(today) => needs(placement, &with_lanes(placement, placement.epochs(today, today))),
            None => self.needs(placement).to_vec(),
        }
    }

    /// The least or the most that the load should have billed, by region and hour.
    pub fn calculated(&self, placement: &Placement, side: Side) -> Vec<Vec<u32>> {
        let (mut levels, classic) = self.both_scalings(placement, side);
        for (levels, region) in levels.iter_mut().zip(&placement.regions) {
            for (at, level) in levels.iter_mut().enumerate() {
                *level = match self.settings[at].mode {
                    _ if !self.life.contains(&at) || !region.hours.contains(&at) => 0,
                    Mode::Autoscale if self.dynamic.contains(&at) => *level,
                    Mode::Autoscale => classic[at],
                    _ => self.settings[at].rus.0 as u32,
                };
            }
        }
        levels
    }

    fn both_scalings(&self, placement: &Placement, side: Side) -> (Vec<Vec<u32>>, Vec<u32>) {
        let capacity = |(setting, &partitions): (&Setting, &u32)| match setting.mode {
            Mode::Serverless => serverless::ceiling(partitions),
            _ => setting.rus,
        };
        let spans = scaling::spans(self.settings.iter().zip(&self.partitions).map(capacity));
        let scaled = Scaled::of(placement, &self.layout, &spans, Reading::Bound(side), true);
        let classic = scaled.classic(&spans);
        (scaled.dynamic, classic)
    }

    /// Finds the hour, if any, before which the billed levels are those of the other kind of scaling.
    fn follow_billed_levels(&mut self, placement: &Placement, dynamic: bool) {
        let votes = self.votes(placement);
        let latest = votes.iter().rev().filter(|&&vote| vote != 0).take(24).sum::<i32>();
        self.shown_dynamic = (latest != 0).then_some(latest > 0);
        let (mut against, mut most, mut cut) = (0, 0, 0);
        for (at, vote) in votes.iter().enumerate() {
            // Rounded percentages cast some votes either way, and a real switch leaves few for today's kind before it.
            let own = if dynamic { -vote } else { *vote };
            against += if own < 0 { 5 * own } else { own };
            if against > most {
                (most, cut) = (against, at + 1);
            }
        }
        self.dynamic = if dynamic { cut..votes.len() } else { 0..cut };
    }

    /// For each hour, 1 if its billed levels can only be dynamic scaling's, and -1 if only classic autoscale's.
    fn votes(&self, placement: &Placement) -> Vec<i32> {
        let (observed, mut votes) = (&placement.demand.observed, vec![0; self.settings.len()]);
        let is_autoscale = |at: &usize| self.settings[*at].mode == Mode::Autoscale;
        let has_choice = placement.regions.len() > 1 || self.partitions.iter().any(|&count| count > 1);
        if observed.billed.is_empty() || !has_choice || !(0..votes.len()).any(|at| is_autoscale(&at)) {
            return votes;
        }
        let (most, _) = self.both_scalings(placement, Side::Most);
        let (least, classic) = self.both_scalings(placement, Side::Least);
        for at in (0..votes.len()).filter(is_autoscale) {
            // Rounded percentages move a level by this much.
            let slack = 100 + self.settings[at].rus.0 as u32 / 100;
            for region in (0..most.len()).filter(|&region| placement.regions[region].hours.contains(&at)) {
                let billed = observed.billed_in(region, at);
                let is_above_dynamic =
                    placement.demand.has_peaks() && billed.least > most[region][at] + slack;
                let fits_dynamic = (least[region][at].saturating_sub(slack)..=most[region][at] + slack)
                    .contains(&billed.most);
                let levels = [most[region][at], classic[at]].map(|level| Some(Rus(level.into())));
                if placement.demand.has_peaks()
                    && least[region][at] == most[region][at]
                    && levels[0] != levels[1]
                    && levels.contains(&billed.exact())
                {
                    votes[at] = if billed.exact() == levels[0] { 1 } else { -1 };
                } else if is_above_dynamic
                    && billed.least.abs_diff(classic[at]) < billed.least - most[region][at]
                {
                    votes[at] = -1;
                } else if billed.most > 0 && billed.most + slack < classic[at] && fits_dynamic {
                    votes[at] = 1;
                }
            }
        }
        votes
    }
}

fn with_lanes(placement: &Placement, epochs: Vec<Epoch>) -> Layout {
    let lanes: Vec<_> = epochs.iter().map(|epoch| placement.working_lanes(epoch, 1.0, true)).collect();
    epochs.into_iter().zip(lanes).collect()
}

fn needs(placement: &Placement, layout: &Layout) -> Vec<Load> {
    let all = [Span { hours: 0..placement.demand.hours.len(), capacity: Rus(0) }];
    Scaled::of(placement, layout, &all, Reading::Seen, false).hottest
}

fn settings(resource: &Resource, timeline: &Timeline) -> Vec<Setting> {
    let (live, changes) = (resource.live_setting(), resource.history());
    if changes.is_empty() {
        let rus = |&hour: &i64| resource.live_schedule().map_or(live.rus, |schedule| schedule.at(hour));
        return timeline.hours.iter().map(|hour| Setting { rus: rus(hour), ..live }).collect();
    }
    let mut settings: Vec<Option<Setting>> = vec![None; timeline.hours.len()];
    for (index, &SettingChange { from, mode, rus }) in changes.iter().enumerate() {
        let hours =
            timeline.during((index > 0).then_some(from), changes.get(index + 1).map(|next| next.from));
        for held in &mut settings[hours] {
            let rank = |setting: &Setting| (setting.mode == Mode::Manual, setting.rus);
            *held = held.iter().copied().chain([Setting { mode, rus }]).max_by_key(rank);
        }
    }
    settings.into_iter().map(|setting| setting.unwrap_or(live)).collect()
}
