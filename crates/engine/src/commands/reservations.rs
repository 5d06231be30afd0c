//! Buying a reservation: <https://learn.microsoft.com/cli/azure/reservations/reservation-order>.

use alloc::format;

use ruscope_rules::reservation::{MILLION, SMALL, Term};

use super::{Command, Step, words};
use crate::prelude::*;
use crate::pricing::{Purchase, Tariff};

pub fn reserve(tariff: &Tariff, term: Term, purchases: &[Purchase]) -> Vec<Step> {
    if purchases.is_empty() {
        return Vec::new();
    }
    let mut steps = Vec::new();
    let mut add = |command: Command, text: Phrase| steps.push(command.step(text.by(Rule::ResTiers)));
    if purchases.iter().any(|purchase| purchase.size_rus > MILLION) {
        let catalog = Command::new("reservations catalog show", "Get-AzReservationCatalog")
            .name("subscription-id", "SubscriptionId", "<id>")
            .raw(" --reserved-resource-type CosmosDb", " -ReservedResourceType CosmosDb");
        add(catalog, words::look_up_skus());
    }
    for &purchase in purchases {
        let quote = Command::new("reservations reservation-order calculate", "Get-AzReservationQuote");
        let buy = Command::new("reservations reservation-order purchase", "New-AzReservation");
        let buy = buy.name("reservation-order-id", "ReservationOrderId", "<id from the quote>");
        let [quoted, bought] = words::purchase(purchase.quantity, purchase.size_rus);
        add(order(tariff, quote, term, purchase), quoted);
        add(order(tariff, buy, term, purchase), bought);
    }
    let list = Command::new("reservations reservation-order list", "Get-AzReservationOrder");
    let [checked, lasting] = words::after_purchase();
    add(list, checked);
    steps.push(Step::manual(lasting.by(Rule::ResConsumption)));
    steps
}

fn order(
    tariff: &Tariff,
    command: Command,
    term: Term,
    Purchase { size_rus, quantity, .. }: Purchase,
) -> Command {
    let unit = if tariff.multi_write { "mRUs" } else { "RUs" };
    let sku = match size_rus {
        size if size == SMALL.size => format!("Cosmos_DB_100_{unit}"),
        MILLION => format!("Cosmos_DB_1_Million_{unit}"),
        size => format!("<SKU for {} million RU/s>", size.0 / MILLION.0),
    };
    let years = term.years();
    command
        .name("sku", "Sku", &sku)
        .name("billing-scope", "BillingScopeId", "/subscriptions/<id>")
        .raw(
            &format!(" --quantity {quantity} --term P{years}Y"),
            &format!(" -Quantity {quantity} -Term P{years}Y"),
        )
        .raw(" --reserved-resource-type CosmosDb", " -ReservedResourceType CosmosDb")
        .raw(" --billing-plan Monthly", " -BillingPlan Monthly")
        .raw(" --applied-scope-type Shared", " -AppliedScopeType Shared")
        .raw(" --display-name cosmos", " -DisplayName cosmos")
}
