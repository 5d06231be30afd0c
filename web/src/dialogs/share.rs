//! A link to the scenario, and the snippets that embed it.

use ruscope::share::Disclosure;
use yew::prelude::*;

use crate::link::{Link, Linked};
use crate::page::Page;
use crate::state::Action;
use crate::widgets::{button, check, code, group, hint, only_if, section, tag, text};
use crate::{export, host};

/// Stands for the site's address in what the offline file writes, which must not reveal a local path.
const UNKNOWN_SITE: &str = "ruscope/";

pub fn view(page: &Page, disclosure: Disclosure) -> Html {
    let has_own_prices = |it: &ruscope::Scenario| it.prices.discount > 0.0 || !it.prices.regions.is_empty();
    let tick = |words, is_on: bool, toggled: Disclosure| {
        check(words, is_on, page.act(move || Action::Disclose(toggled)))
    };
    let hides_prices = !disclosure.prices && page.document().accounts().any(has_own_prices);
    let names = ("Include names", "Of this work, the account, its databases and its containers.");
    let prices = ("Include negotiated prices", "Without them, the link shows list prices.");
    group(vec![
        tick(names, disclosure.names, Disclosure { names: !disclosure.names, ..disclosure }),
        tick(prices, disclosure.prices, Disclosure { prices: !disclosure.prices, ..disclosure }),
        page.fault().map_or(Html::default(), |fault| {
            text("p", "flag", format!("Your reader will see this as out of date. {fault}"))
        }),
        only_if(hides_prices, || {
            text(
                "p",
                "flag",
                "At list prices, your reader will see other figures than you, and perhaps other advice.",
            )
        }),
        only_if(page.scenario().imports.is_some(), || {
            hint(
                "The load and settings that came from your files are shared. The files, and their names, are not.",
            )
        }),
        only_if(page.document().is_estate(), || {
            hint(
                "Every account is shared. A link opens them all, and an embed shows the one that was last open.",
            )
        }),
        html! { <Linked page={page.clone()} {disclosure} content={snippets as fn(&Page, &Link) -> Html} /> },
    ])
}

fn snippets(page: &Page, link: &Link) -> Html {
    let (fragment, document) = match link {
        Link::Pending => return hint("Making the link…"),
        Link::Ready { fragment, document } => (fragment, document),
        &Link::TooLarge(disclosure) => {
            let save = button(page, "Save as a file", "", move |page| {
                export::document(page, &page.document().shared(disclosure))
            });
            let why = "This scenario has too much data for a link. Send a file instead. It has names and prices only as ticked above.";
            return group(vec![text("p", "flag", why), save]);
        }
    };
    let (app, site) = match page.host.is_offline() {
        true => ("ruscope.html".into(), UNKNOWN_SITE.into()),
        false => (page.host.site_url(), escaped(&page.host.site_url(), '"')),
    };
    let json = escaped(&host::json(document).as_string().unwrap_or_default(), '\'');
    let view = page.options().view.name();
    let element = format!(
        "<script type=\"module\" src=\"{site}embed.js\"></script>\n<ru-scope view=\"{view}\"  scenario='{json}'></ru-scope>"
    );
    let frame = format!(
        "<iframe title=\"RU Scope\" width=\"100%\" height=\"760\" src=\"{site}embed.html#{fragment}\"></iframe>"
    );
    let readme = format!("[![Cosmos DB throughput](chart.svg)]({app}#{fragment})");
    let offline = "This is the offline file, so the addresses below are relative. Your reader needs a copy of ruscope.html, and adds the part from # to its address. The embeds need a copy of the site in a folder named ruscope.";
    tag(
        "div",
        "stack snippets",
        vec![
            only_if(page.host.is_offline(), || text("p", "flag", offline)),
            section(
                "Link",
                vec![
                    hint("The scenario is in the part after #, which no server sees."),
                    code(page, "Link", format!("{app}#{fragment}")),
                ],
            ),
            section(
                "Live embed",
                vec![
                    hint("For any page that allows scripts. It shows the view that you are on."),
                    code(page, "Embed", element),
                ],
            ),
            section("Frame", vec![hint("Where scripts are not allowed."), code(page, "Frame", frame)]),
            section(
                "README",
                vec![
                    hint("Save any chart with its SVG button, as chart.svg."),
                    code(page, "Markdown", readme),
                ],
            ),
        ],
    )
}

/// For an HTML attribute that `quote` encloses.
fn escaped(text: &str, quote: char) -> String {
    let needs_entity = |character| ['&', '<', '>', quote].contains(&character);
    text.chars()
        .map(|it| if needs_entity(it) { format!("&#{};", u32::from(it)) } else { it.into() })
        .collect()
}
