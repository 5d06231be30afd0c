//! The synthetic accounts of the examples.

use ruscope::{
    Mode::{self, Autoscale, Manual, Serverless},
    scenario::Api,
};

pub struct Account {
    pub name: &'static str,
    /// The last digit of its subscription's id.
    pub subscription: u8,
    pub api: Api,
    pub regions: &'static [&'static str],
    pub multi_write: bool,
    pub database: &'static str,
    pub containers: &'static [Container],
}

pub struct Container {
    pub name: &'static str,
    pub mode: Mode,
    /// The setting, or for serverless what `peaks` are percentages of.
    pub rus: f64,
    /// Each partition's usual percentage at the busiest time of day.
    pub peaks: &'static [f64],
    /// The quietest time of day against the busiest.
    pub trough: f64,
    pub gb: f64,
}

const fn with(name: &'static str, mode: Mode, rus: f64, load: (&'static [f64], f64), gb: f64) -> Container {
    Container { name, mode, rus, peaks: load.0, trough: load.1, gb }
}

/// One container over-provisioned on manual, one steady on autoscale, and one with a hot partition.
pub const SHOP: Account = Account {
    name: "synthetic-shop",
    subscription: 0,
    api: Api::Nosql,
    regions: &["East US 2"],
    multi_write: false,
    database: "shop",
    containers: &[
        with("orders", Manual, 20_000.0, (&[24.0, 22.0], 0.15), 60.0),
        with("catalog", Autoscale, 10_000.0, (&[76.0], 0.92), 18.0),
        with("events", Autoscale, 24_000.0, (&[19.0, 103.0, 22.0, 17.0], 0.3), 140.0),
    ],
};

/// Some containers are set well, some far too high or in the wrong mode, and three are unused.
pub const ESTATE: [Account; 5] = [
    Account {
        name: "synthetic-prod-us",
        regions: &["East US 2", "West US 2"],
        containers: &[
            with("orders", Manual, 40_000.0, (&[31.0, 28.0, 30.0, 27.0], 0.15), 150.0),
            with("catalog", Autoscale, 20_000.0, (&[78.0, 75.0], 0.92), 45.0),
            with("carts", Autoscale, 20_000.0, (&[64.0, 60.0], 0.2), 30.0),
            with("customers", Manual, 10_000.0, (&[82.0], 0.85), 38.0),
            with("events", Autoscale, 24_000.0, (&[19.0, 103.0, 22.0, 17.0], 0.3), 140.0),
            with("inventory", Manual, 16_000.0, (&[35.0, 33.0], 0.9), 22.0),
            with("reviews", Autoscale, 6_000.0, (&[55.0], 0.25), 12.0),
            with("orders-old", Manual, 5_000.0, (&[0.0], 1.0), 41.0),
        ],
        ..SHOP
    },
    Account {
        name: "synthetic-prod-eu",
        regions: &["West Europe", "North Europe"],
        multi_write: true,
        containers: &[
            with("orders", Manual, 20_000.0, (&[38.0, 35.0], 0.15), 70.0),
            with("catalog", Autoscale, 8_000.0, (&[70.0], 0.8), 40.0),
            with("carts", Autoscale, 10_000.0, (&[58.0], 0.2), 14.0),
            with("customers", Manual, 6_000.0, (&[80.0], 0.85), 19.0),
            with("sessions", Manual, 12_000.0, (&[45.0, 48.0], 0.1), 8.0),
            with("consents", Manual, 1_000.0, (&[30.0], 0.6), 3.0),
        ],
        ..SHOP
    },
    Account {
        name: "synthetic-content",
        api: Api::Mongodb,
        regions: &["Central US"],
        database: "content",
        containers: &[
            with("articles", Autoscale, 30_000.0, (&[80.0, 77.0, 79.0], 0.95), 120.0),
            with("comments", Manual, 10_000.0, (&[40.0], 0.2), 35.0),
            with("media", Manual, 8_000.0, (&[84.0, 81.0], 0.8), 85.0),
            with("search-terms", Autoscale, 50_000.0, (&[6.0, 5.0, 6.0, 4.0, 5.0], 0.4), 25.0),
            with("drafts", Autoscale, 1_000.0, (&[45.0], 0.1), 2.0),
            with("import-scratch", Manual, 4_000.0, (&[0.0], 1.0), 6.0),
        ],
        ..SHOP
    },
    Account {
        name: "synthetic-staging",
        subscription: 1,
        api: Api::Cassandra,
        database: "telemetry",
        containers: &[
            with("readings", Manual, 10_000.0, (&[12.0], 0.05), 20.0),
            with("devices", Manual, 4_000.0, (&[9.0], 0.1), 2.0),
            with("alerts", Autoscale, 4_000.0, (&[25.0], 0.05), 1.0),
            with("rollups", Manual, 400.0, (&[60.0], 0.5), 4.0),
            with("firmware", Manual, 1_000.0, (&[15.0], 0.2), 1.0),
            with("load_test", Manual, 20_000.0, (&[0.0, 0.0], 1.0), 9.0),
        ],
        ..SHOP
    },
    Account {
        name: "synthetic-tools",
        subscription: 1,
        regions: &["UK South"],
        database: "tools",
        containers: &[
            with("audit", Serverless, 400.0, (&[30.0], 0.1), 11.0),
            with("flags", Serverless, 100.0, (&[20.0], 0.5), 0.1),
            with("jobs", Serverless, 200.0, (&[35.0], 0.05), 1.5),
            with("tickets", Serverless, 100.0, (&[25.0], 0.05), 3.0),
        ],
        ..SHOP
    },
];
