//! Each partition's use and refusals over time.

use core::ops::Range;

use ruscope_rules::throttle;

use crate::load::{Model, Side, Trial, overlap};
use crate::prelude::*;

/// One partition in one region, or several that carry the same load.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PartitionRow {
    pub label: Phrase,
    pub region: usize,
    pub partitions: u32,
    /// For each hour of the window, the peak over the budget. Above 1, load is refused. `null` is a gap.
    pub pressure: Vec<Option<f32>>,
    pub peak_rus: f64,
    pub peak_normalized: f64,
    pub refused_share: f64,
    /// Its part of the RU asked of the resource, in all regions.
    pub load_share: f64,
    /// Load summed over seconds.
    #[serde(skip)]
    pub(super) refused: f64,
    #[serde(skip)]
    offered: f64,
    /// Its share of the key space, in its latest hours.
    #[serde(skip)]
    pub(super) width: f64,
    /// Whether it exists today.
    #[serde(skip)]
    pub(super) is_current: bool,
}

/// The rows of a resource over a window, those that throttle most and then the busiest first.
pub fn rows(model: &Model, trial: &Trial, window: &Range<usize>) -> Vec<PartitionRow> {
    let (demand, layout) = (model.demand(), model.layout(trial));
    let spans = model.as_moved(trial, Side::Most).spans(&demand.hours);
    let mut rows: Vec<PartitionRow> = Vec::new();
    for (number, (epoch, lanes)) in layout.iter().enumerate() {
        let (earlier, hours) = (rows.len(), overlap(&epoch.hours, window));
        for lane in lanes.iter().filter(|_| !hours.is_empty()) {
            let group = epoch.groups[lane.group];
            let label = match group.id {
                Some(id) if group.spread < 1.0 => {
                    say!("{} (split in {})", &demand.ids[id], 1.0 / group.spread)
                }
                Some(id) => say!("{}", &demand.ids[id]),
                None if demand.hottest_only => say!("Busiest"),
                None if epoch.groups.len() == 1 && group.count > 1 => say!("All {}", group.count),
                None if epoch.groups.len() == 1 => say!("The only one"),
                None => say!("{}, each with {} of the load", group.count, Value::Share(group.weight())),
            };
            let found =
                rows[..earlier].iter().position(|row| row.region == lane.region && row.label == label);
            let index = found.unwrap_or_else(|| {
                rows.push(PartitionRow::empty(label, lane.region, lane.count, window.len()));
                rows.len() - 1
            });
            let (row, need, stream) = (&mut rows[index], lane.need(), &demand.streams[lane.stream]);
            (row.width, row.is_current) = (group.width, number + 1 == layout.len());
            let (mut refused, mut gaps) =
                (Vec::new(), stream.gaps.iter().skip_while(|&&gap| gap < hours.start).peekable());
            for span in &spans {
                lane.add_refusals(demand, span.capacity, trial.burst, &span.hours, &mut refused);
                let (full, mut highest) = (Load::from(span.capacity).0 as f64, Load(0));
                for hour in overlap(&span.hours, &hours).filter(|hour| gaps.next_if_eq(&hour).is_none()) {
                    let need = need(stream.seen.hourly[hour]);
                    highest = highest.max(need);
                    row.pressure[hour - window.start] = Some((need.0 as f64 / full) as f32);
                    if lane.hours.contains(&hour) {
                        row.refused += refused.get(hour).unwrap_or(&0.0);
                        row.offered += lane.offered(demand, hour);
                    }
                }
                row.peak_rus =
                    row.peak_rus.max(highest.to_f64() * lane.budget_share / f64::from(lane.partitions));
                row.peak_normalized = row.peak_normalized.max(throttle::normalized(highest, span.capacity));
            }
            row.refused_share = if row.offered > 0.0 { row.refused / row.offered } else { 0.0 };
        }
    }
    let total: f64 = rows.iter().map(|row| row.offered).sum();
    rows.iter_mut().for_each(|row| row.load_share = if total > 0.0 { row.offered / total } else { 0.0 });
    rows.sort_by(|a, b| b.refused.total_cmp(&a.refused).then(b.offered.total_cmp(&a.offered)));
    rows
}

impl PartitionRow {
    fn empty(label: Phrase, region: usize, partitions: u32, hours: usize) -> PartitionRow {
        let [peak_rus, peak_normalized, refused_share, load_share, refused, offered, width] = [0.0; 7];
        let pressure = vec![None; hours];
        PartitionRow {
            label,
            region,
            partitions,
            pressure,
            peak_rus,
            peak_normalized,
            refused_share,
            load_share,
            refused,
            offered,
            width,
            is_current: false,
        }
    }
}
