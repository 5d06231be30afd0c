//! What a column's name says about its values.

use ruscope::price_list;

use crate::{
    export::{self, Dimension, Labels},
    metric::{AZURE_NAMES, Aggregation, Metric, letters_and_digits},
};

/// Names that people give their own columns. One that holds another comes first.
const PLAIN_NAMES: [(&str, Metric); 15] = [
    ("requestcharges", Metric::LogCharge),
    ("requestcharge", Metric::LogCharge),
    ("provisionedrus", Metric::Provisioned),
    ("provisioned", Metric::Provisioned),
    ("billedrus", Metric::Provisioned),
    ("normalized", Metric::Normalized),
    ("normalised", Metric::Normalized),
    ("requestunitspersecond", Metric::Rate),
    ("ruspersecond", Metric::Rate),
    ("rupersecond", Metric::Rate),
    ("rupersec", Metric::Rate),
    ("rusecond", Metric::Rate),
    ("rusec", Metric::Rate),
    ("rups", Metric::Rate),
    ("rus", Metric::Rate),
];
/// Words that add nothing to a name.
const FILLER: [&str; 12] =
    ["value", "values", "percent", "pct", "of", "by", "for", "bytes", "demand", "consumed", "used", "usage"];

#[derive(Clone, Debug, Default)]
pub struct Heading {
    pub metric: Option<Metric>,
    pub aggregation: Aggregation,
    /// From Grafana's `{name="value", …}`.
    pub pairs: Vec<(String, String)>,
    /// Whatever else it says: the name of a container, region or partition.
    pub rest: String,
}

impl Heading {
    pub fn parse(text: &str) -> Heading {
        let (name, pairs) = text.split_once('{').unwrap_or((text, ""));
        let pairs = pairs.trim_end().trim_end_matches('}').split(',').filter_map(|pair| pair.split_once('='));
        let pairs = pairs.map(|(name, value)| (name.trim().into(), value.trim().trim_matches('"').into()));
        let mut heading = Heading { pairs: pairs.take(20).collect(), ..Heading::default() };

        let name = export::clean(name);
        let mut words = words(&name);
        let mut rest = name.clone();
        // Blanks keep the positions of the other words.
        let mut erase = |from: usize, to: usize| rest.replace_range(from..to, &" ".repeat(to - from));
        if let Some((metric, run)) = find_metric(&words) {
            let (from, to) = (words[run.start].from, words[run.end - 1].to);
            // "RUs" is as often a total for the interval, and "Total RUs" nearly always.
            let summed = words.iter().any(|word| Aggregation::named(&word.text) == Some(Aggregation::Total));
            let plural = &name[from..to] == "RUs" || (summed && name[from..to].eq_ignore_ascii_case("rus"));
            heading.metric = (!plural).then_some(metric);
            erase(from, to);
            words.drain(run);
        }
        for word in &words {
            let joined = |c: Option<char>| c.is_some_and(|c| c == '-' || c.is_alphanumeric());
            let in_name =
                joined(name[..word.from].chars().next_back()) || joined(name[word.to..].chars().next());
            if in_name && words.len() > 1 {
                continue;
            }
            match Aggregation::named(&word.text) {
                Some(aggregation) if heading.aggregation == Aggregation::Unstated => {
                    heading.aggregation = aggregation;
                }
                _ if FILLER.contains(&word.text.as_str()) => {}
                _ => continue,
            }
            erase(word.from, word.to);
        }

        heading.rest = rest.trim_matches(|c: char| !c.is_alphanumeric()).into();
        if rest.contains("<empty>") || rest.contains("__Empty") {
            heading.rest = "<empty>".into();
        }
        heading
    }

    /// Whether the name is no more than `Maximum`, `Value` or the like.
    pub fn is_bare(&self) -> bool {
        self.metric.is_none() && self.rest.is_empty() && self.pairs.is_empty()
    }
}

/// The dimension that a value without a name must belong to, and the value itself.
pub fn dimension_of<'a>(text: &'a str, metric: Option<Metric>, labels: &Labels) -> (&'a str, &'a str) {
    if let Some(pair) = text.split_once(['=', ':']).filter(|(name, _)| Dimension::named(name).is_some()) {
        return pair;
    }
    let prefix = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let id = &text[prefix.len()..];
    let partition_words =
        ["", "p", "partition", "range", "pkrange", "partitionkeyrangeid", "physicalpartitionid"];
    if export::region(text).is_some_and(|name| price_list::find(&name).is_some()) {
        ("region", text)
    } else if prefix.is_empty() && matches!(metric, Some(Metric::RequestUnits | Metric::Requests)) {
        ("statuscode", text)
    } else if !id.is_empty() && partition_words.contains(&letters_and_digits(prefix).as_str()) {
        ("partition", id)
    } else if labels.container.is_none() {
        ("container", text)
    } else {
        ("label", text)
    }
}

pub fn names_time(heading: &str) -> bool {
    let known =
        ["time", "timestamp", "date", "datetime", "ts", "hour", "minute", "second", "epoch", "utc", "when"];
    let words = words(heading);
    let timed = words.iter().any(|word| known.contains(&word.text.as_str()) || word.text == "timegenerated");
    timed && find_metric(&words).is_none()
}

struct Word {
    text: String,
    from: usize,
    to: usize,
}

/// Splits at anything but letters and digits, and where a capital follows a small letter.
fn words(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut previous = ' ';
    for (at, c) in text.char_indices().take(255) {
        if c.is_alphanumeric() {
            if !previous.is_alphanumeric() || (previous.is_lowercase() && c.is_uppercase()) {
                words.push(Word { text: String::new(), from: at, to: at });
            }
            if let Some(word) = words.last_mut() {
                word.text.extend(c.to_lowercase());
                word.to = at + c.len_utf8();
            }
        }
        previous = c;
    }
    words
}

fn find_metric(words: &[Word]) -> Option<(Metric, std::ops::Range<usize>)> {
    AZURE_NAMES.iter().chain(&PLAIN_NAMES).find_map(|&(name, metric)| {
        (0..words.len()).find_map(|first| {
            let mut rest = name;
            for (at, word) in words.iter().enumerate().skip(first) {
                rest = rest.strip_prefix(word.text.as_str())?;
                if rest.is_empty() {
                    return Some((metric, first..at + 1));
                }
            }
            None
        })
    })
}
