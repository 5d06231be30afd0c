//! The accounts of an import: those of the base, less what is removed from them, and those that the files add.

use std::collections::BTreeMap;

use ruscope::{Scenario, say, scenario::ImportedFile};

use crate::{AccountRef, Problem, Removal, facts, owner::AccountId, record::Record};

#[derive(Default)]
pub struct Member<'a> {
    /// `None` until something names it.
    pub id: Option<AccountId>,
    /// Its place in the base, and its scenario there.
    pub base: Option<(usize, &'a Scenario)>,
    /// Whether it began as a typed scenario.
    pub is_typed: bool,
    /// Indexes into the base's `imports.files`.
    pub removed: Vec<usize>,
    /// Indexes into the files of this import.
    pub added: Vec<usize>,
    /// Those of `added` that only their folder or an answer gives to it.
    pub placed: Vec<usize>,
}

impl<'a> Member<'a> {
    pub fn of(at: usize, scenario: &'a Scenario) -> Member<'a> {
        // A record that is damaged is refused if the account is ever added to.
        let record = scenario.imports.as_ref().and_then(|imports| Record::open(&imports.record).ok());
        // The name in the files counts, whatever the user has changed it to.
        let imported = record.as_ref().map(|record| &record.outline.account).filter(|it| it.name.is_some());
        let account = imported.unwrap_or(&scenario.account);
        let lower =
            |text: &Option<String>| text.as_deref().map(str::to_lowercase).filter(|it| !it.is_empty());
        let id =
            lower(&account.name).map(|name| AccountId { name, subscription: lower(&account.subscription) });
        let is_typed = record.is_none_or(|record| record.typed.is_some());
        Member { id, base: Some((at, scenario)), is_typed, ..Member::default() }
    }

    fn listed(&self) -> &'a [ImportedFile] {
        self.base.and_then(|(_, base)| base.imports.as_ref()).map_or(&[], |imports| &imports.files)
    }

    /// The files that it has from the base.
    pub fn kept(&self) -> impl Iterator<Item = &'a ImportedFile> {
        self.listed().iter().enumerate().filter(|(at, _)| !self.removed.contains(at)).map(|(_, file)| file)
    }

    /// Whether any file from the base is about this account, as prices are not.
    pub fn has_own_files(&self) -> bool {
        !self.kept().all(facts::is_prices)
    }
}

/// What questions, answers and notes call each: its name, with more where two are alike.
pub fn labels(members: &[Member]) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for id in members.iter().filter_map(|member| member.id.as_ref()) {
        *counts.entry((&id.name, None)).or_default() += 1;
        *counts.entry((&id.name, Some(&id.subscription))).or_default() += 1;
    }
    let label = |(at, member): (usize, &Member)| match &member.id {
        None => format!("account {}", at + 1),
        Some(id) if counts[&(&id.name, None)] == 1 => id.name.clone(),
        Some(id @ AccountId { name, subscription: Some(subscription) })
            if counts[&(name, Some(&id.subscription))] == 1 =>
        {
            format!("{name} ({subscription})")
        }
        Some(id) => format!("{} ({})", id.name, at + 1),
    };
    members.iter().enumerate().map(label).collect()
}

/// Takes files and accounts out of the base's members. Prices go from every account, as they came.
pub fn remove(members: &mut Vec<Member>, removals: &[Removal]) -> Result<(), Problem> {
    let (labels, refuse) = (labels(members), |message| Problem::answer("remove", message));
    let mut is_gone = vec![false; members.len()];
    for Removal { account, file } in removals {
        let found = match account {
            None if members.len() > 1 => {
                let message =
                    say!("found a file's index alone, and the base has several accounts; name its account");
                return Err(refuse(message));
            }
            None => Some(0),
            Some(AccountRef::Index(at)) => Some(*at),
            Some(AccountRef::Name(name)) => labels.iter().position(|it| *it == name.to_lowercase()),
        };
        let found = found.filter(|at| *at < members.len());
        if found.is_none() && account.is_some() {
            return Err(refuse(say!("found an account that the base lacks; it has {}", labels.join(", "))));
        }
        let Some(file) = *file else {
            found.into_iter().for_each(|at| is_gone[at] = true);
            continue;
        };
        let listed = found.map_or(&[][..], |at| members[at].listed());
        let (Some(at), Some(stored)) = (found, listed.get(file)) else {
            return Err(refuse(say!(
                "found {}; the base lists {} file(s), counted from 0",
                file,
                listed.len()
            )));
        };
        members[at].removed.push(file);
        if facts::is_prices(stored) {
            for (_, other) in members.iter_mut().enumerate().filter(|(other, _)| *other != at) {
                other.removed.extend(other.listed().iter().position(|it| it.facts == stored.facts));
            }
        }
    }
    let mut is_gone = is_gone.into_iter();
    members.retain(|_| is_gone.next() == Some(false));
    Ok(())
}
