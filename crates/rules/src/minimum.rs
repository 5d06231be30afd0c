//! How low a setting may go, how storage pushes it up, and where a switch of mode starts.

use crate::setting::SHARED_CONTAINERS;
use crate::{Mode, Rus, Setting, Storage};

/// What Azure looks at to decide a resource's minimum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// Data plus index in one region.
    pub storage: Storage,
    /// The highest RU/s or max ever set.
    pub highest_ever: Rus,
    /// On a shared-throughput database, the containers that share it.
    pub shared_containers: Option<u32>,
}

/// The terms of the minimum, each rounded up to a valid setting. The largest binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The least that the mode allows.
    pub base: Rus,
    /// What the stored data needs.
    pub storage: Rus,
    /// A fraction of the highest value ever set.
    pub history: Rus,
    /// What the sharing containers need; zero for a container.
    pub containers: Rus,
}

impl Terms {
    /// Source: [`Rule::MinManual`](crate::Rule::MinManual), [`Rule::MinAutoscale`](crate::Rule::MinAutoscale).
    ///
    /// ```
    /// # use ruscope_rules::{*, minimum::*};
    /// let footprint = Footprint { storage: Storage::gb(100), highest_ever: Rus(150_000), shared_containers: None };
    /// assert_eq!(Terms::of(Mode::Autoscale, footprint).lowest(), Rus(15_000));
    /// assert_eq!(Terms::of(Mode::Manual, footprint).lowest(), Rus(1_500));
    /// ```
    pub fn of(mode: Mode, footprint: Footprint) -> Terms {
        let extra = |containers: u32| u64::from(containers.saturating_sub(SHARED_CONTAINERS));
        let containers =
            footprint.shared_containers.map(|count| mode.lowest().0 + mode.step().0 * extra(count));
        Terms {
            base: mode.lowest(),
            storage: storage_need(mode, footprint.storage).round_up(mode.step()),
            history: Rus(footprint.highest_ever.0.div_ceil(history_divisor(mode))).round_up(mode.step()),
            containers: Rus(containers.unwrap_or(0)),
        }
    }

    /// The lowest value that may be set.
    pub fn lowest(self) -> Rus {
        self.base.max(self.storage).max(self.history).max(self.containers)
    }
}

/// The RU/s that each stored GB asks of the setting. Source: [`Rule::StorageLimit`](crate::Rule::StorageLimit).
///
/// ```
/// # use ruscope_rules::*;
/// assert_eq!((minimum::rus_per_gb(Mode::Manual), minimum::rus_per_gb(Mode::Autoscale)), (1, 10));
/// ```
pub fn rus_per_gb(mode: Mode) -> u64 {
    if mode == Mode::Autoscale { 10 } else { 1 }
}

/// The highest value ever set, divided by this, is a term of the minimum.
/// Source: [`Rule::MinAutoscale`](crate::Rule::MinAutoscale).
///
/// ```
/// # use ruscope_rules::*;
/// assert_eq!((minimum::history_divisor(Mode::Manual), minimum::history_divisor(Mode::Autoscale)), (100, 10));
/// ```
pub fn history_divisor(mode: Mode) -> u64 {
    if mode == Mode::Autoscale { 10 } else { 100 }
}

fn storage_need(mode: Mode, storage: Storage) -> Rus {
    Rus(storage.0.saturating_mul(rus_per_gb(mode)).div_ceil(Storage::PER_GB))
}

/// The most that a setting holds before Azure raises it. Source: [`Rule::StorageLimit`](crate::Rule::StorageLimit).
///
/// ```
/// # use ruscope_rules::*;
/// assert_eq!(minimum::storage_limit(Setting { mode: Mode::Autoscale, rus: Rus(20_000) }), Storage::gb(2_000));
/// ```
pub fn storage_limit(setting: Setting) -> Storage {
    Storage(Storage::gb(setting.rus.0).0 / rus_per_gb(setting.mode))
}

/// The setting once Azure has raised it to hold `storage`. Source: [`Rule::StorageRaise`](crate::Rule::StorageRaise).
///
/// ```
/// # use ruscope_rules::*;
/// let max = Setting { mode: Mode::Autoscale, rus: Rus(50_000) };
/// assert_eq!(minimum::raised_by_storage(max, Storage::gb(5_000)).rus, Rus(50_000));
/// assert_eq!(minimum::raised_by_storage(max, Storage::gb(5_001)).rus, Rus(60_000));
/// assert_eq!(minimum::raised_by_storage(Setting { rus: Rus(14_000), ..max }, Storage::gb(1_404)).rus, Rus(15_000));
/// ```
pub fn raised_by_storage(setting: Setting, storage: Storage) -> Setting {
    const LARGE_STEP: Rus = Rus(10_000);
    const LARGE_STEPS_ABOVE: Rus = Rus(50_000);
    let need = storage_need(setting.mode, storage);
    let step = match setting.mode {
        Mode::Serverless => return setting,
        _ if need <= setting.rus => return setting,
        Mode::Autoscale if need > LARGE_STEPS_ABOVE => LARGE_STEP,
        mode => mode.step(),
    };
    Setting { rus: need.round_up(step), ..setting }
}

/// Where Azure starts a resource that moves from `rus` to `mode`, whose minimum is `lowest`.
/// Source: [`Rule::Migrate`](crate::Rule::Migrate).
///
/// ```
/// # use ruscope_rules::*;
/// assert_eq!(minimum::after_switch(Rus(10_400), Mode::Autoscale, Rus(2_000)), Rus(11_000));
/// assert_eq!(minimum::after_switch(Rus(50_000), Mode::Autoscale, Rus(250_000)), Rus(250_000));
/// ```
pub fn after_switch(rus: Rus, mode: Mode, lowest: Rus) -> Rus {
    rus.round_up(mode.step()).max(lowest)
}
