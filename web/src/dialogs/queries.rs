//! "Get your data": the collector's scripts, and the portal steps and log queries for those who cannot run one.

use ruscope::advice::Shell;
use yew::prelude::*;

use crate::form::account;
use crate::host;
use crate::page::Page;
use crate::widgets::{button, code, fold, group, hint, shell_choice, tag, text};

const PORTAL_STEPS: [&str; 6] = [
    "In the account, open Monitoring, then Metrics. Choose the last 30 days in UTC, with a granularity of 1 hour.",
    "Pick Normalized RU Consumption with the Max aggregation, and filter it to one database, collection and region. For a database with shared throughput, leave the collection out.",
    "Apply splitting by PartitionKeyRangeId, with the limit at 50. More partitions than that need the script.",
    "Choose Share, then Download to Excel. Repeat for each region.",
    "Do the same, without splitting, for Provisioned Throughput and Autoscale Max Throughput.",
    "In the account's Overview, choose JSON View, and paste its text here with the files.",
];

/// Each has a title, a table and what follows the choice of account.
const QUERIES: [[&str; 3]; 3] = [
    [
        "An hour of load by the second, to import here",
        "CDBPartitionKeyRUConsumption",
        // Log Analytics returns at most 500,000 rows, which is 138 for each second of an hour.
        "| where bin(TimeGenerated, 1h) == bin(ago(2h), 1h)\n| summarize RequestCharge = sum(RequestCharge)\n    by bin(TimeGenerated, 1s), AccountName, DatabaseName, CollectionName, RegionName, PartitionKeyRangeId",
    ],
    [
        "The hottest keys",
        "CDBPartitionKeyRUConsumption",
        "| where TimeGenerated > ago(1d) and isnotempty(PartitionKey)\n| summarize RU = sum(RequestCharge) by DatabaseName, CollectionName, RegionName, PartitionKey, bin(TimeGenerated, 1s)\n| summarize PeakRUs = max(RU) by DatabaseName, CollectionName, PartitionKey\n| top 20 by PeakRUs",
    ],
    [
        "429s by operation",
        "CDBDataPlaneRequests",
        "| where TimeGenerated > ago(1d)\n| summarize Throttled = countif(StatusCode == 429), Requests = count() by DatabaseName, CollectionName, OperationName\n| order by Throttled desc",
    ],
];

pub fn view(page: &Page) -> Html {
    let (file, command) = match page.options().shell {
        Shell::Bash => ("collect.sh", "bash collect.sh"),
        Shell::PowerShell => ("collect.ps1", "pwsh -File collect.ps1"),
    };
    let portal = |_: &Page| tag("ol", "steps", PORTAL_STEPS.map(|step| text("li", "", step)).into());
    group(vec![
        hint(
            "One script collects all your accounts into one file. It only reads, and never asks for keys or your data.",
        ),
        shell_choice(page, "Shell"),
        html! { <Script key={file} page={page.clone()} {file} {command} /> },
        fold(page, "From the portal instead", portal),
        fold(page, "From diagnostic logs, by the second", logs),
    ])
}

#[derive(PartialEq, Properties)]
struct ScriptProps {
    page: Page,
    file: &'static str,
    command: &'static str,
}

/// The script's text, or why it could not be loaded. It is fetched when shown, to keep it out of the first load.
struct Script(Option<Result<String, String>>);

impl Component for Script {
    type Message = Result<String, String>;
    type Properties = ScriptProps;

    fn create(context: &Context<Script>) -> Script {
        let (ScriptProps { page, file, .. }, link) = (context.props(), context.link().clone());
        host::when_settled(
            page.host.collector(file),
            Box::new(move |loaded| link.send_message(loaded.map(|it| it.as_string().unwrap_or_default()))),
        );
        Script(None)
    }

    fn update(&mut self, _: &Context<Script>, loaded: Self::Message) -> bool {
        self.0 = Some(loaded);
        true
    }

    fn view(&self, context: &Context<Script>) -> Html {
        let &ScriptProps { ref page, file, command } = context.props();
        let script = match self.0.clone() {
            None => hint("Loading the script…"),
            Some(Err(message)) => text("p", "refusal", message),
            Some(Ok(script)) => {
                let saved = script.clone();
                let save =
                    move |page: &Page| page.host.download(file, "application/octet-stream", &(&saved).into());
                group(vec![
                    tag("div", "buttons", vec![button(page, ["Save ", file].concat(), "", save)]),
                    fold(page, "Read it first", move |page| code(page, file, script.clone())),
                ])
            }
        };
        let step = |words: &'static str, more: Html| tag("li", "", vec![text("p", "", words), more]);
        let narrower = "It takes every subscription that you can see. For fewer, add their names to the command; for one account, add -a and its name.";
        let steps = vec![
            step("Save the script.", script),
            step(
                "Upload it to Cloud Shell in the Azure portal, under Manage files, and run it. It also runs wherever the Azure CLI is signed in.",
                group(vec![code(page, "Command", command.into()), hint(narrower)]),
            ),
            step("Download the zip that it writes, and drop it here.", Html::default()),
        ];
        tag("ol", "steps", steps)
    }
}

fn logs(page: &Page) -> Html {
    let name = page.scenario().account.name.as_deref().unwrap_or("my-account");
    let one = |[title, table, rest]: [&'static str; 3]| {
        group(vec![text("b", "", title), code(page, title, query(table, name, rest))])
    };
    group(vec![
        hint(
            "Under the account's Diagnostic settings, send PartitionKeyRUConsumption and DataPlaneRequests to Log Analytics as \"Resource specific\" tables. Azure bills them by the GB. Export the result as CSV. Log Analytics stops at 500,000 rows, so past 138 partitions over all regions, take one collection at a time.",
        ),
        tag("div", "controls", vec![account::names(page)]),
        group(QUERIES.map(one).into()),
    ])
}

/// A workspace can hold several accounts' logs. In a verbatim string only a quote is special.
fn query(table: &str, account: &str, rest: &str) -> String {
    let account = account.replace('\'', "''");
    [table, "\n| where AccountName =~ @'", &account, "'\n", rest].concat()
}

#[test]
fn an_account_name_stays_text_in_a_query() {
    assert_eq!(query("T", r"it's\", "| count"), "T\n| where AccountName =~ @'it''s\\'\n| count");
}
