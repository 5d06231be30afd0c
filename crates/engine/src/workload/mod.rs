//! A workload on its own, before it meets a setting: its time grid, its samples and its height.

pub mod estimate;
mod grid;
mod item;
pub(crate) mod partitions;
pub(crate) mod scan;
pub(crate) mod shape;

pub(crate) use grid::Grid;
pub use item::Item;
pub use shape::hourly_values;
