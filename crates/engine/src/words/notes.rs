//! What a reader should know before trusting a bill.

use ruscope_rules::setting::{DEFAULT_QUOTA, SHARED_CONTAINERS};

use super::{evidence, modes, plan, sentence, share};
use crate::load::Lack;
use crate::prelude::*;
use crate::pricing::PricedAccount;

#[derive(Clone, Copy)]
pub enum Topic {
    EstimatedPrices { region: usize },
    MultiWriteInOneRegion,
    NothingForServerless,
    ExpiredReservation,
    Undated,
    FewHours,
    OverAccountLimit { total: Rus, limit: Rus },
    Deleted(usize),
    SettingChanged { hours: usize },
    Scheduled { lowest: Rus, highest: Rus },
    ScalingChanged(Time),
    EvidenceSince { from: Time, hours: usize },
    DataEnds { until: Time, hours: usize },
    Lacks(Lack),
    RaisedByStorage { asked: Rus, rus: Rus, lowest: Rus },
    BelowMinimum { rus: Rus, lowest: Rus },
    OverQuota,
    ManySharers,
    Throttled { overall: f64, worst: f64 },
    FreeTtl(f64),
    StrongMultiWrite,
    UnknownConsumption,
    MissingTotals(usize),
    Checked { difference: f64 },
    RestoredDemand(usize),
    Redistributed,
    ShortSpikes,
    PartWeek,
}

pub fn note(account: &PricedAccount, at: usize, topic: Topic) -> Reason {
    match topic {
        Topic::EstimatedPrices { region } => sentence!("note.prices", "Some prices for {} are estimates, derived from US dollar list prices: enter your own to make them exact.", &account.tariff.regions[region].name).by(Rule::BillRates),
        Topic::MultiWriteInOneRegion => sentence!("note.single-write", "With one region, multi-region writes are billed as single-write.").by(Rule::BillMultiplier),
        Topic::NothingForServerless => sentence!("note.serverless", "The free tier, burst and reservations do nothing for serverless.").by(Rule::ServerlessBill),
        Topic::ExpiredReservation => sentence!("note.expired", "A reservation that has expired is left out.").by(Rule::ResConsumption),
        Topic::Undated => sentence!("note.undated", "The scenario has no date (asOf), so no reservation is taken to expire.").by(Rule::ResConsumption),
        Topic::FewHours => sentence!("note.few-hours", "The monthly figures rest on {} hour(s) of data, and it takes a week to show the quiet and busy days.", account.hours()).by(Rule::Evidence),
        Topic::OverAccountLimit { total, limit } => sentence!("note.account-limit", "Azure will not accept these settings: they add up to {} RU/s, and the account's throughput limit is {}.", total, limit).by(Rule::Caps),
        Topic::Deleted(count) => sentence!("note.deleted", "The month from now on leaves out {} deleted resource(s).", count).by(Rule::Evidence),
        Topic::SettingChanged { hours } => sentence!("note.setting-changed", "It had other settings in {} hour(s) of the data, which are priced at this one.", hours).by(Rule::Evidence),
        Topic::Scheduled { lowest, highest } => sentence!("note.scheduled", "A schedule moves its setting between {} and {} RU/s, and is priced as it runs.", lowest, highest).by(Rule::BillWallClock),
        Topic::ScalingChanged(time) => sentence!("note.scaling-changed", "Until about {} Azure billed it under the other kind of scaling, and those hours are priced under today's.", time).by(Rule::AutoDynamic),
        Topic::EvidenceSince { from, hours } => sentence!("note.since", "Its month rests on the {} hour(s) from {}, which show today's container and regions.", hours, from).by(Rule::Evidence),
        Topic::DataEnds { until, hours } => sentence!("note.data-ends", "Its data ends on {}, {} hours before the rest, but it is priced as if it still existed: remove it if it was deleted.", until, hours).by(Rule::Evidence),
        Topic::Lacks(lack) => evidence::both(account, at, lack).by(Rule::Evidence),
        Topic::RaisedByStorage { asked, rus, lowest } => sentence!("note.raised", "{} GB is more than {} RU/s holds, so Azure raises it to {}.", account.resource(at).storage(), asked, rus)
            .then((lowest < rus).then(|| plan::may_lower(lowest)))
            .by(Rule::StorageRaise),
        Topic::BelowMinimum { rus, lowest } => sentence!("note.minimum", "Azure will not accept {} RU/s here: the minimum is {}.", rus, lowest).by(account.resource(at).mode.minimum_rule()),
        Topic::OverQuota => sentence!("note.quota", "More than {} RU/s needs a support ticket.", DEFAULT_QUOTA).by(Rule::Caps),
        Topic::ManySharers => sentence!("note.sharers", "Only some older subscriptions can share throughput among more than {} containers.", SHARED_CONTAINERS).by(Rule::Caps),
        Topic::Throttled { overall, worst } => sentence!("note.throttled", "About {} of the load is throttled (429), and {} in the worst hour.", share(overall), share(worst)).by(Rule::Throttle),
        Topic::FreeTtl(rus) => sentence!("note.ttl", "{} RU/s of TTL deletes use spare capacity and add nothing to the bill.", rus).by(Rule::AutoTtl),
        Topic::StrongMultiWrite => sentence!("note.strong", "Strong consistency cannot be combined with multi-region writes.").by(Rule::Charge),
        Topic::UnknownConsumption => modes::unknown_consumption(),
        Topic::MissingTotals(hours) => sentence!("note.missing-totals", "Total Request Units is missing for {} of {} hour(s), so the RU consumed then are estimated from the peaks.", hours, account.hours()).by(Rule::Evidence),
        Topic::Checked { difference } => match difference {
            -0.0005..0.0005 => sentence!("note.check-matches", "The bill uses the levels that Azure billed, and the calculated ones match them."),
            ..0.0 => sentence!("note.check-below", "The bill uses the levels that Azure billed, and the calculated ones are {} below them.", share(-difference)),
            _ => sentence!("note.check-above", "The bill uses the levels that Azure billed, and the calculated ones are {} above them.", share(difference)),
        }
        .by(Rule::Metrics),
        Topic::RestoredDemand(hours) => sentence!("note.restored", "A partition reached 100% in {} hour(s), so the demand then is estimated from the 429s counted.", hours).by(Rule::Evidence),
        Topic::Redistributed => sentence!("note.redistributed", "Its RU/s are redistributed among its partitions, and any other setting is priced on equal shares.").by(Rule::PartRedistribute),
        Topic::PartWeek => sentence!("note.part-week", "The data is not a whole number of weeks, and the days left over move the bill. The range reaches to that of whole weeks.").by(Rule::Evidence),
        Topic::ShortSpikes => sentence!("note.spikes", "Spikes shorter than five seconds bill less than their peak, so the cost is at most this.").by(Rule::AutoSpike),
    }
}
