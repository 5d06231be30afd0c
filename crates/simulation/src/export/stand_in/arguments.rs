//! A command line, read as `az` reads it.

use std::{collections::BTreeMap, fs};

use super::Reply;

const SWITCHES: [&str; 2] = ["only-show-errors", "skip-authorization-header"];

pub struct Arguments {
    words: Vec<String>,
    options: BTreeMap<String, String>,
}

impl Arguments {
    pub fn parse(line: &[String]) -> Result<Arguments, String> {
        let (mut words, mut options, mut rest) = (Vec::new(), BTreeMap::new(), line.iter());
        while let Some(word) = rest.next() {
            let Some(option) = word.strip_prefix("--") else {
                if !options.is_empty() {
                    return Err(format!("unrecognized arguments: {word}"));
                }
                words.push(word.clone());
                continue;
            };
            let (name, value) = match option.split_once('=') {
                Some(pair) => pair,
                None if SWITCHES.contains(&option) => (option, ""),
                None => match rest.next().filter(|value| !value.starts_with('-')) {
                    Some(value) => (option, value.as_str()),
                    None => return Err(format!("argument {word}: expected one argument")),
                },
            };
            let from_file = value.strip_prefix('@').and_then(|path| fs::read_to_string(path).ok());
            options.insert(name.to_owned(), from_file.unwrap_or_else(|| value.into()));
        }
        Ok(Arguments { words, options })
    }

    pub fn command(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }

    pub fn get(&self, name: &str) -> Result<&str, String> {
        let value = self.options.get(name).map(String::as_str);
        value.ok_or_else(|| format!("the following arguments are required: --{name}"))
    }

    /// All that says what is asked, and not where the reply goes.
    pub fn question(&self) -> Vec<&String> {
        let asked = self.options.iter().filter(|(name, _)| *name != "output-file");
        self.words.iter().chain(asked.map(|(_, value)| value)).collect()
    }

    /// There is no JMESPath here, so each list answers one query.
    pub fn listed(&self, query: &str, lines: impl IntoIterator<Item = String>) -> Reply {
        if (self.get("query")?, self.get("output")?) != (query, "tsv") {
            return Err(format!("The stand-in lists this only with --query \"{query}\" --output tsv."));
        }
        Ok(lines.into_iter().map(|line| line + "\n").collect())
    }

    pub fn not_a_read(&self) -> String {
        format!(
            "The stand-in refuses \"az {}\": it is not a read of settings, metrics or prices.",
            self.words.join(" ")
        )
    }
}
