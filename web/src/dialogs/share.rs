//! A link to the scenario, and the snippets that embed it.

use yew::prelude::*;

use crate::embed::attributes;
use crate::export;
use crate::form::Form;
use crate::host;
use crate::link::{Link, Linked, shared};
use crate::page::Page;
use crate::widgets::{button, code, group, hint, only_if, section, tag, text};

/// Stands for the site's address in what the offline file writes, which must not reveal a local path.
const UNKNOWN_SITE: &str = "ruscope/";

pub fn view(page: &Page) -> Html {
    let (form, disclosure) = (Form::of_options(page, None), page.options().disclosure);
    let names = ("Include names", "Of the account, its databases and its containers.");
    let prices = ("Include negotiated prices", "Without them, the link shows list prices.");
    group(vec![
        form.check(names, disclosure.names, |it, is_on| it.disclosure.names = is_on),
        form.check(prices, disclosure.prices, |it, is_on| it.disclosure.prices = is_on),
        only_if(page.scenario().imports.is_some(), || {
            hint(
                "The load and settings that came from your files are shared. The files, and their names, are not.",
            )
        }),
        html! { <Linked page={page.clone()} {disclosure} content={snippets as fn(&Page, &Link) -> Html} /> },
    ])
}

fn snippets(page: &Page, link: &Link) -> Html {
    let save = || {
        button(page, "Save the scenario", "", |page| {
            export::scenario(page, &shared(page.scenario(), page.options().disclosure))
        })
    };
    let (fragment, scenario, is_reduced) = match link {
        Link::Pending => return hint("Making the link…"),
        Link::Ready { fragment, scenario, is_reduced } => (fragment, scenario, *is_reduced),
        Link::TooLarge => {
            let why = "This scenario has too much data for a link that gives the same bill. Send a file instead. It has names and prices only as ticked above.";
            return group(vec![text("p", "flag", why), save()]);
        }
    };
    let (app, site) = match page.host.is_offline() {
        true => ("ruscope.html".into(), UNKNOWN_SITE.into()),
        false => (page.host.site_url(), escaped(&page.host.site_url(), '"')),
    };
    let json = escaped(&host::json(scenario).as_string().unwrap_or_default(), '\'');
    let chosen = [("view", page.options().view.name())].into_iter().chain(attributes::of(page.options()));
    let chosen: Vec<String> = chosen.map(|(name, value)| format!("{name}=\"{value}\"")).collect();
    let chosen = chosen.join(" ");
    let element = format!(
        "<script type=\"module\" src=\"{site}embed.js\"></script>\n<ru-scope {chosen} scenario='{json}'></ru-scope>"
    );
    let frame = format!(
        "<iframe title=\"RU Scope\" width=\"100%\" height=\"760\" src=\"{site}embed.html#{fragment}\"></iframe>"
    );
    let readme = format!("[![Cosmos DB throughput](chart.svg)]({app}#{fragment})");
    let reduced = "The samples were reduced to one peak an hour to fit. The bill is the same, but throttling may be overstated. The scenario file has every sample.";
    tag(
        "div",
        "stack snippets",
        vec![
            only_if(is_reduced, || text("p", "flag", reduced)),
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
