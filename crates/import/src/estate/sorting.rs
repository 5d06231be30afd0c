//! Gives each file to its account: by the ids inside it, else by an answer, else by its folder.

use std::collections::{BTreeMap, BTreeSet};

use super::members::{self, Member};
use crate::{
    Answers, Choice,
    export::clean,
    intake::Added,
    owner::AccountId,
    remarks::{Remarks, Stop},
};

/// The members, with the places of those of each name.
struct Sorter<'a, 'b> {
    members: &'b mut Vec<Member<'a>>,
    by_name: BTreeMap<String, Vec<usize>>,
}

/// `takes_any` says whether a lone base that was typed, and has no name, is meant for the files.
pub fn sort(
    members: &mut Vec<Member>,
    files: &[Added],
    answers: &Answers,
    takes_any: bool,
) -> Result<(), Stop> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (at, member) in members.iter().enumerate() {
        member.id.iter().for_each(|id| by_name.entry(id.name.clone()).or_default().push(at));
    }
    let (held, mut sorter) = (members.len(), Sorter { members, by_name });
    let own = || files.iter().enumerate().filter(|(_, file)| !file.is_prices);
    let id = |file: &Added| file.account.clone().or_else(|| AccountId::in_path(&file.name));
    let ids: BTreeSet<_> = own().filter_map(|(_, file)| id(file)).collect();
    // A bare name can then find the account whose subscription another file gives.
    let (whole, bare): (Vec<_>, Vec<_>) = ids.iter().partition(|id| id.subscription.is_some());
    let places: BTreeMap<_, _> =
        whole.into_iter().chain(bare).map(|id| (id, sorter.find_or_add(id))).collect();

    let gone = usize::from(join_unnamed_base(members, held, takes_any));

    let (mut unplaced, mut folders) = (Vec::new(), BTreeMap::new());
    for (index, file) in own() {
        let Some(at) = id(file).and_then(|id| places[&id]).map(|at| at - gone) else {
            unplaced.push((index, file));
            continue;
        };
        members[at].added.push(index);
        members[at].placed.extend(file.account.is_none().then_some(index));
        if let Some(folder) = folder(file) {
            let only = folders.entry(folder).or_insert(Some(at));
            *only = only.filter(|only| *only == at);
        }
    }
    place(members, unplaced, &folders, answers)?;
    for member in members.iter_mut() {
        member.added.sort_unstable();
    }
    put_in_order(members);
    Ok(())
}

impl Sorter<'_, '_> {
    /// `None` for a bare name that several accounts have.
    fn find_or_add(&mut self, id: &AccountId) -> Option<usize> {
        let alike = self.by_name.entry(id.name.clone()).or_default();
        let with = |wanted: &Option<String>| {
            let has = |at: &usize| self.members[*at].id.as_ref().is_some_and(|it| it.subscription == *wanted);
            alike.iter().copied().find(has)
        };
        let found = match (&id.subscription, &alike[..]) {
            (None, [_, _, ..]) => return None,
            (None, only) => only.first().copied(),
            (Some(_), _) => with(&id.subscription).or_else(|| with(&None)),
        };
        let at = found.unwrap_or_else(|| {
            alike.push(self.members.len());
            self.members.push(Member::default());
            self.members.len() - 1
        });
        if found.is_none() || id.subscription.is_some() {
            self.members[at].id = Some(id.clone());
        }
        Some(at)
    }
}

/// The folder that a file is in, with its archive. Files by themselves share none.
fn folder(file: &Added) -> Option<(usize, &str)> {
    match file.name.rsplit_once(['/', '\\']) {
        Some((folder, _)) => Some((file.bundle.unwrap_or(0), folder)),
        None => file.bundle.map(|bundle| (bundle, "")),
    }
}

/// A lone base that nothing has named becomes the account that the files name, as if they had come together.
/// Returns whether it did, which moves every member up by one.
fn join_unnamed_base(members: &mut Vec<Member>, held: usize, takes_any: bool) -> bool {
    let [base, first, others @ ..] = &mut members[..] else { return false };
    let has_only_prices = !base.is_typed && !base.has_own_files();
    let is_meant = others.is_empty() && (takes_any || base.has_own_files());
    let joins = held == 1 && base.id.is_none() && (has_only_prices || is_meant);
    if joins {
        *first = Member { id: first.id.take(), ..std::mem::take(base) };
        members.remove(0);
    }
    joins
}

/// Places the files that name no account, or a name that several have. `folders` has each one's account, if it has only one.
fn place(
    members: &mut Vec<Member>,
    unplaced: Vec<(usize, &Added)>,
    folders: &BTreeMap<(usize, &str), Option<usize>>,
    answers: &Answers,
) -> Result<(), Stop> {
    let labels = members::labels(members);
    let mut by_label: BTreeMap<_, _> = labels.iter().cloned().zip(0..).collect();
    let mut remarks = Remarks::default();
    for (index, file) in unplaced {
        let answer = answers.get(&file.name, |it| it.account.as_deref()).map(|it| clean(it).to_lowercase());
        let named_folder = || by_label.get(&folder(file)?.1.rsplit(['/', '\\']).next()?.to_lowercase());
        let at = match answer.filter(|name| !name.is_empty()) {
            Some(name) => *by_label.entry(name.clone()).or_insert_with(|| {
                members
                    .push(Member { id: Some(AccountId { name, subscription: None }), ..Member::default() });
                members.len() - 1
            }),
            None if labels.len() <= 1 => {
                members.extend(members.is_empty().then(Member::default));
                members[0].added.push(index);
                continue;
            }
            None => match folder(file).and_then(|it| folders.get(&it)?.as_ref()).or_else(named_folder) {
                Some(at) => *at,
                None => {
                    ask(file, &labels, &mut remarks);
                    continue;
                }
            },
        };
        members[at].added.push(index);
        members[at].placed.push(index);
    }
    remarks.answered()
}

fn ask(file: &Added, labels: &[String], remarks: &mut Remarks) {
    let cause = match &file.account {
        Some(id) => format!("several accounts are called {}", id.name),
        None => "it names no account, and there are several".into(),
    };
    let known = labels.iter().map(|label| Choice::new(label.as_str(), label));
    let stem = file.name.rsplit_once('.').map_or(&*file.name, |(stem, _)| stem);
    let choices = known.chain([Choice::new(stem, "Another one")]).collect();
    remarks.ask("account", Some(&file.name), format!("{}: {cause}. Which is it about?", file.name), choices);
}

/// Imported accounts go by name, so that the order of the files does not show. The base's keep their order.
fn put_in_order(members: &mut Vec<Member>) {
    let (held, mut new): (Vec<_>, Vec<_>) = members.drain(..).partition(|member| member.base.is_some());
    new.sort_by(|one, other| one.id.cmp(&other.id));
    let mut new = new.into_iter().peekable();
    for member in held {
        while let Some(earlier) = new.next_if(|new| !member.is_typed && new.id < member.id) {
            members.push(earlier);
        }
        members.push(member);
    }
    members.extend(new);
}
