//! `planBulkLoad`: creating a container with enough partitions to take a large load without splitting.

use ruscope_rules::minimum::{Footprint, Terms};
use ruscope_rules::{bill, charge, partition, scale};

use super::Floor;
use crate::commands::{Step, Target};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::MAX_RUS;
use crate::validate::range;
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct BulkLoadOptions {
    /// The resource beside which the commands create the new one.
    pub resource: usize,
    pub mode: Mode,
    pub data_gb: f64,
    /// How full each partition should end up. Four fifths of its capacity if absent.
    pub gb_per_partition: Option<f64>,
    pub item_kb: f64,
    pub ru_per_write: f64,
}

impl Default for BulkLoadOptions {
    fn default() -> BulkLoadOptions {
        BulkLoadOptions {
            resource: 0,
            mode: Mode::Autoscale,
            data_gb: 1_000.0,
            gb_per_partition: None,
            item_kb: 1.0,
            ru_per_write: 10.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BulkLoad {
    pub partitions: u32,
    /// Of each partition's capacity, once loaded.
    pub fill_share: f64,
    pub create_rus: Rus,
    pub load_rus: Rus,
    pub hours: f64,
    /// The throughput for those clock hours in every region, starting on the hour.
    pub cost: Money,
    pub floor: Floor,
    pub working: Vec<Reason>,
    pub steps: Vec<Step>,
}

pub fn plan_bulk_load(account: &PricedAccount, options: BulkLoadOptions) -> Result<BulkLoad, Error> {
    let BulkLoadOptions { resource, mode, item_kb, ru_per_write, .. } = options;
    account.check_resource(resource)?;
    if mode == Mode::Serverless {
        return Err(Error::new(
            "mode",
            say!("found serverless; a bulk load is planned for manual or autoscale"),
        ));
    }
    let constraints = &account.models[resource].constraints;
    let capacity = constraints.partition_capacity.to_f64();
    let each = options.gb_per_partition.unwrap_or(capacity * 0.8);
    range("gbPerPartition", each, 1.0, capacity)?;
    range("dataGb", options.data_gb, 0.001, each * f64::from(partition::for_throughput(MAX_RUS)))?;
    range("itemKb", item_kb, 0.01, charge::MAX_ITEM_KB)?;
    range("ruPerWrite", ru_per_write, 0.01, 100_000.0)?;
    let data = Storage::from_f64(options.data_gb);
    let partitions = partition::for_storage(data, Storage::from_f64(each));
    let create_rus =
        Rus(partition::rus_at_creation(mode, constraints.shared_containers.is_some()).0
            * u64::from(partitions));
    let load_rus = scale::instant_max(partitions);
    let seconds = scale::ingest_seconds(data, item_kb, ru_per_write, load_rus);
    let (hours, billed_hours) = (seconds / 3_600.0, bill::clock_hours(0, (seconds + 0.999) as u64));
    let cost = bill::prorated(account.tariff.flat_month(mode, load_rus), 1).mul_div(billed_hours.into(), 1);
    let footprint =
        Footprint { storage: data, highest_ever: load_rus, shared_containers: constraints.shared_containers };
    let floor = Floor::of(&account.tariff, |mode| Terms::of(mode, footprint).lowest());
    let lowest = Setting { mode, rus: Terms::of(mode, footprint).lowest() };
    let target = Target::beside(account, resource);
    let mut steps = vec![target.create(Setting { mode, rus: create_rus })];
    steps.extend((load_rus > create_rus).then(|| target.set(Setting { mode, rus: load_rus }, false)));
    steps.push(Step::manual(words::steps::bulk_load()));
    steps.extend([target.set(lowest, false), target.verify(lowest)]);
    steps.push(Step::manual(
        words::steps::after_bulk_load(partitions, floor.lowest_manual_rus, floor.lowest_autoscale_max)
            .by(mode.minimum_rule()),
    ));
    Ok(BulkLoad {
        partitions,
        fill_share: each / capacity,
        create_rus,
        load_rus,
        hours,
        cost,
        floor,
        working: vec![
            say!("{} GB ÷ {} GB each = {} partition(s), good for {} RU/s", data, each, partitions, load_rus)
                .by(Rule::ScaleIngest),
            say!(
                "{} GB ÷ {} KB × {} RU ÷ {} RU/s = {} hour(s)",
                data,
                item_kb,
                ru_per_write,
                load_rus,
                hours
            )
            .by(Rule::ScaleIngest),
            say!("{} clock hour(s) at {} RU/s in every region: {}", billed_hours, load_rus, cost)
                .by(Rule::BillWallClock),
        ],
        steps,
    })
}
