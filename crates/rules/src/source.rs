//! Where each rule comes from, and what is assumed where the source is silent or disagrees with itself.

macro_rules! rules {
    ($($name:ident $id:literal $title:literal $(at $page:literal)? dated $date:literal $(assumes $assumption:literal)?;)*) => {
        /// One of Azure's rules. Results carry the rule that decided them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule {
            $(
                #[doc = concat!($title, $(": <https://learn.microsoft.com/azure/", $page, ">",)? " (", $date, ").")]
                $name,
            )*
        }

        impl Rule {
            /// Every rule, in the order of the manual.
            pub const ALL: &[Rule] = &[$(Rule::$name),*];

            /// A stable identifier, such as `auto.range`.
            pub fn id(self) -> &'static str {
                match self { $(Rule::$name => $id),* }
            }

            /// The rule's name in a few words.
            pub fn title(self) -> &'static str {
                match self { $(Rule::$name => $title),* }
            }

            /// The address of Microsoft's page. RU Scope's own judgements have none.
            pub fn url(self) -> Option<&'static str> {
                match self { $(Rule::$name => None$(.or(Some(concat!("https://learn.microsoft.com/azure/", $page))))?),* }
            }

            /// The date on the version of that page that the rule follows.
            pub fn source_date(self) -> &'static str {
                match self { $(Rule::$name => $date),* }
            }

            /// What RU Scope decides where the page does not.
            pub fn assumption(self) -> Option<&'static str> {
                match self { $(Rule::$name => None$(.or(Some($assumption)))?),* }
            }
        }
    };
}

rules! {
    AutoRange "auto.range" "Autoscale runs from a tenth of the max to the max"
        at "cosmos-db/provision-throughput-autoscale" dated "2025-09-03";
    AutoClassic "auto.classic" "Classic autoscale follows the busiest partition"
        at "cosmos-db/autoscale-faq" dated "2025-09-03";
    AutoDynamic "auto.dynamic" "Dynamic scaling bills each partition and region apart"
        at "cosmos-db/provision-throughput-autoscale" dated "2025-09-03"
        assumes "Each partition has a floor of a tenth of its share of the max.";
    AutoSpike "auto.spike" "The five-second rule"
        at "cosmos-db/monitor-normalized-request-units" dated "2025-09-03"
        assumes "The smoothing is unpublished, so the bill uses each hour's highest sample, and a sliding five-second mean gives the low end.";
    AutoTtl "auto.ttl" "TTL deletes do not raise the autoscale level"
        at "cosmos-db/autoscale-faq" dated "2025-09-03"
        assumes "Serverless pays for them like any other delete.";
    BillRates "bill.rates" "Prices" at "cosmos-db/understand-your-bill" dated "2022-03-31"
        assumes "A month is 730 hours.";
    BillWallClock "bill.wall-clock" "Part of a clock hour is a whole hour"
        at "cosmos-db/understand-your-bill" dated "2022-03-31"
        assumes "Clock hours are in UTC.";
    BillManual "bill.manual" "Manual throughput is billed whatever the traffic"
        at "cosmos-db/understand-your-bill" dated "2022-03-31";
    BillHourlyPeak "bill.hourly-peak" "Each hour is billed at its peak" at "cosmos-db/autoscale-faq" dated "2025-09-03"
        assumes "A resource's level in each region is rounded up to 100 RU/s; partitions are not rounded.";
    BillMultiplier "bill.autoscale-multiplier" "Single-write autoscale counts 1.5 times"
        at "cosmos-db/autoscale-faq" dated "2025-09-03"
        assumes "Multi-region writes with only one region are billed as single-write.";
    BillRegions "bill.regions" "Every region is billed" at "cosmos-db/understand-your-bill" dated "2022-03-31"
        assumes "No account still pays for the extra region that multi-write cost before December 2019.";
    BillZones "bill.zones" "Zone redundancy adds a quarter" at "reliability/reliability-cosmos-db" dated "2026-04-09"
        assumes "The 1.25 multiplies the meter quantity after the free tier, so it also draws on a reservation.";
    BillStorage "bill.storage" "Storage is billed by the GB-month in every region"
        at "cosmos-db/understand-your-bill" dated "2022-03-31";
    BillBackup "bill.backup" "Backup storage" at "cosmos-db/continuous-backup-restore-introduction" dated "2024-04-15"
        assumes "Periodic copies are priced once, in the first region.";
    BreakEven "choose.66" "Where autoscale and manual break even" at "cosmos-db/how-to-choose-offer" dated "2024-07-26"
        assumes "Hourly costs are compared, because the 66% rule of thumb ignores the floor.";
    FreeTier "free.tier" "The free tier: 1,000 RU/s and 25 GB for each account" at "cosmos-db/free-tier" dated "2025-06-24"
        assumes "It comes off before the 1.5 and any reservation, region by region in account order, manual resources first.";
    ResTiers "res.tiers" "Reservation sizes and discounts" at "cosmos-db/reserved-capacity" dated "2025-12-16";
    ResRatios "res.ratios" "Dearer regions draw more of a reservation" at "cosmos-db/reserved-capacity" dated "2025-12-16"
        assumes "A region with no published ratio uses its list price divided by the US price.";
    ResConsumption "res.consumption" "A reservation is used or lost each hour"
        at "cosmos-db/reserved-capacity" dated "2025-12-16"
        assumes "Only the accounts given draw on it. Among several, the usage that it saves least on draws first.";
    ResExchange "res.exchange" "Reservations bought from 1 February 2027 cannot be exchanged"
        at "cost-management-billing/reservations/exchange-and-refund-azure-reservations" dated "2026-07-22";
    SavingsPlan "savings.plan" "The savings plan for databases" at "cost-management-billing/savings-plan/" dated "2026-08-14"
        assumes "The 12% in Brazil South's price list holds in every region. Only provisioned throughput is counted.";
    MinManual "min.manual" "The lowest manual RU/s" at "cosmos-db/concepts-limits" dated "2025-09-03"
        assumes "Rounded up to 100. Microsoft calls the formula an estimate.";
    MinAutoscale "min.autoscale" "The lowest autoscale max" at "cosmos-db/concepts-limits" dated "2025-09-03"
        assumes "Rounded up to 1,000, and the highest value ever set never expires.";
    StorageLimit "storage.autoscale-limit" "A max holds a tenth of its value in GB"
        at "cosmos-db/autoscale-faq" dated "2025-09-03";
    StorageRaise "storage.autoscale-bump" "Storage raises the max" at "cosmos-db/autoscale-faq" dated "2025-09-03"
        assumes "The step is unpublished: 1,000 up to a max of 50,000, as seen on a production container, then 10,000, as in Microsoft's example.";
    Migrate "migrate" "Switching between manual and autoscale" at "cosmos-db/autoscale-faq" dated "2025-09-03"
        assumes "The starting max is rounded up to 1,000.";
    Caps "limit.caps" "Default quotas" at "cosmos-db/concepts-limits" dated "2025-09-03";
    PartLimits "part.limits" "A physical partition holds 10,000 RU/s and 50 GB" at "cosmos-db/partitioning" dated "2026-02-02"
        assumes "Partitions split only when full, so the real count may be higher.";
    PartInitial "part.initial" "Partitions at creation"
        at "cosmos-db/scaling-provisioned-throughput-best-practices" dated "2025-07-23"
        assumes "Rounded up. Microsoft calls it a heuristic.";
    ScaleInstant "scale.instant" "Instant and slow scale-ups"
        at "cosmos-db/scaling-provisioned-throughput-best-practices" dated "2025-07-23";
    ScaleSplit "scale.split" "A split halves one partition"
        at "cosmos-db/scaling-provisioned-throughput-best-practices" dated "2025-07-23"
        assumes "The widest partitions split first and, among equals, the busiest last.";
    ScaleEvenSplit "scale.even-split" "Splitting every partition evenly"
        at "cosmos-db/scaling-provisioned-throughput-best-practices" dated "2025-07-23";
    ScaleIngest "scale.ingest" "Preparing a bulk load"
        at "cosmos-db/scaling-provisioned-throughput-best-practices" dated "2025-07-23"
        assumes "The loader keeps every partition fully busy.";
    PartMerge "part.merge" "Merging partitions (preview)" at "cosmos-db/merge" dated "2025-12-05";
    PartRedistribute "part.redistribute" "Redistributing RU/s (preview)"
        at "cosmos-db/how-to-redistribute-throughput-across-partitions" dated "2025-09-09";
    Normalized "throttle.normalized" "Normalized RU consumption"
        at "cosmos-db/monitor-normalized-request-units" dated "2025-09-03"
        assumes "Under autoscale it is a share of the max, as documented, not of the current level.";
    Throttle "throttle.429" "A partition refuses what exceeds its budget"
        at "cosmos-db/troubleshoot-request-rate-too-large" dated "2025-07-18"
        assumes "The budget is a hard cap and refused load is not retried. Azure often serves a little more, so refusals are an estimate.";
    Health "throttle.health" "How many 429s are healthy"
        at "cosmos-db/troubleshoot-request-rate-too-large" dated "2025-07-18"
        assumes "Without request counts, the share of RU stands in for the share of requests.";
    Burst "burst.bucket" "Burst capacity" at "cosmos-db/burst-capacity" dated "2023-05-23"
        assumes "The bank starts empty, fills from the max, and pays for the whole of a burst second. Advice never relies on it.";
    ServerlessBill "serverless.bill" "Serverless pays for the RU it serves" at "cosmos-db/serverless" dated "2025-07-24";
    ServerlessLimits "serverless.limits" "Serverless has one region and 5,000 RU/s a partition"
        at "cosmos-db/serverless" dated "2025-07-24";
    Charge "ru.by-size" "What an operation costs" at "cosmos-db/understand-request-unit-consumption" dated "2026-04-21"
        assumes "Sizes between the published ones are interpolated, and the 1 KB index costs hold at every size.";
    Vcore "ru.vcore" "From vCores to RU/s" at "cosmos-db/convert-vcore-to-request-unit" dated "2021-08-26";
    Metrics "metric.meaning" "What Azure's metrics measure" at "cosmos-db/monitor-normalized-request-units" dated "2025-09-03";
    Evidence "ruscope.evidence" "What the data can show" dated "2027-01-04"
        assumes "An export gives the least and the most that the load can have been. A week shows the busy and quiet days.";
    Judgement "ruscope.advice" "When a change is advised" dated "2027-01-04"
        assumes "A change must be safe at the most that the load can have been, and pay at both the least and the most.";
}
