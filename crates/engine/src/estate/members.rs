//! An estate's accounts checked, named and sorted into pools.

use alloc::{collections::BTreeSet, format};

use super::member::Member;
use super::pool::Pool;
use crate::calculator::Calculator;
use crate::prelude::*;
use crate::pricing::{PricedAccount, Tariff};
use crate::scenario::{Estate, Reservation};
use crate::{validate, words};

pub struct Members {
    /// Of every account, in the estate's order.
    pub names: Vec<String>,
    /// The accounts that can be priced, in that order. There is at least one.
    pub priced: Vec<Entry>,
    refused: Vec<(usize, Error)>,
    /// One write region, then multi-region writes. The first is the second if every account has those.
    pub pools: Vec<Pool>,
}

pub struct Entry {
    /// In the estate.
    pub index: usize,
    pub name: String,
    pub member: Rc<Member>,
}

/// An account whose cost the totals lack.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Unpriced {
    pub account: String,
    pub account_index: usize,
    /// The path of the value at fault, if one is.
    pub field: Option<String>,
    pub text: Phrase,
}

impl Entry {
    pub fn account(&self) -> &PricedAccount {
        self.member.account()
    }
}

impl Members {
    pub fn of(estate: &Estate, previous: Option<&Members>) -> Result<Members, Error> {
        validate::estate(estate)?;
        let (names, earlier) = (names(estate), previous.map_or(&[][..], |previous| &previous.priced));
        let (mut valid, mut refused) = (Vec::new(), Vec::new());
        for (index, scenario) in estate.accounts.iter().enumerate() {
            let by_name = earlier.iter().find(|entry| entry.name == names[index]);
            let before = by_name
                .or_else(|| earlier.iter().find(|entry| entry.index == index))
                .map(|entry| &entry.member);
            let calculator = match before.map(|before| &before.alone) {
                Some(same) if same.scenario() == scenario => Ok(same.clone()),
                Some(edited) => edited.with(scenario.clone()).map(Rc::new),
                None => Calculator::new(scenario.clone()).map(Rc::new),
            };
            match calculator {
                Ok(calculator) => valid.push((index, calculator, before)),
                Err(error) => refused.push((index, error)),
            }
        }
        if valid.is_empty() {
            let (index, error) = refused.swap_remove(0);
            return Err(error.under_item("accounts", index));
        }
        let tariffs: Vec<_> =
            valid.iter().map(|(index, it, _)| (*index, it.account.tariff.clone())).collect();
        one_currency(&names, &tariffs)?;

        let count =
            |multi_write| tariffs.iter().filter(|(_, tariff)| tariff.multi_write == multi_write).count();
        let mut shared = [estate.reservation.clone(), estate.multi_write_reservation.clone()];
        if count(false) == 0 {
            shared = [Vec::new(), shared.concat()];
        }
        let mut priced = Vec::new();
        for (index, alone, before) in valid {
            let multi_write = alone.account.tariff.multi_write;
            let sole_use: Vec<Reservation> = if count(multi_write) == 1 {
                core::mem::take(&mut shared[usize::from(multi_write)])
            } else {
                Vec::new()
            };
            let member = match before.filter(|it| Rc::ptr_eq(&it.alone, &alone) && it.sole_use == sole_use) {
                Some(same) => same.clone(),
                None => Rc::new(Member::new(alone, sole_use)?),
            };
            priced.push(Entry { index, name: names[index].clone(), member });
        }
        let kinds = [false, true]
            .into_iter()
            .zip(&shared)
            .filter(|&(kind, held)| count(kind) > 0 || !held.is_empty());
        let pools = kinds.map(|(multi_write, held)| Pool::of(&priced, multi_write, held)).collect();
        Ok(Members { names, priced, refused, pools })
    }

    pub fn tariff(&self) -> &Tariff {
        &self.priced[0].account().tariff
    }

    pub fn calculator(&self, at: usize) -> Result<Rc<Calculator>, Error> {
        validate::range("account", at as f64, 0.0, (self.names.len() - 1) as f64)?;
        match self.priced.binary_search_by_key(&at, |entry| entry.index) {
            Ok(found) => Ok(self.priced[found].member.alone.clone()),
            Err(priced_before) => Err(self.refused[at - priced_before].1.clone().under_item("accounts", at)),
        }
    }

    /// The index in the estate of the account with this name.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let unknown = || {
            Error::new("", say!("found \"{}\"; expected an account's name, such as {}", name, &self.names[0]))
        };
        self.names.iter().position(|known| known == name).ok_or_else(unknown)
    }

    pub fn unpriced(&self) -> Vec<Unpriced> {
        let named = |index: usize, field, text| Unpriced {
            account: self.names[index].clone(),
            account_index: index,
            field,
            text,
        };
        let refused = self.refused.iter().map(|(index, error)| {
            let field = error.clone().under_item("accounts", *index).field.clone();
            named(*index, Some(field), words::estate::unpriced(&self.names[*index], error))
        });
        let unknown = self.priced.iter().filter(|entry| entry.member.total().monthly.total.is_none());
        refused
            .chain(unknown.map(|entry| named(entry.index, None, words::estate::unknown_cost(&entry.name))))
            .collect()
    }
}

/// Each account's own name, or its number. A name that is taken gets the number too.
fn names(estate: &Estate) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let name = |(at, scenario): (usize, &Scenario)| {
        let own = scenario.account.name.clone().filter(|name| !name.is_empty());
        let mut name = own.unwrap_or_else(|| format!("account {}", at + 1));
        while !taken.insert(name.clone()) {
            name = format!("{name} ({})", at + 1);
        }
        name
    };
    estate.accounts.iter().enumerate().map(name).collect()
}

fn one_currency(names: &[String], tariffs: &[(usize, Rc<Tariff>)]) -> Result<(), Error> {
    let (first, currency) = (&names[tariffs[0].0], &tariffs[0].1.currency);
    let Some((at, other)) = tariffs.iter().find(|(_, tariff)| tariff.currency != *currency) else {
        return Ok(());
    };
    let message = say!(
        "found {} for {}, but {} for {}; all accounts must be priced in one currency",
        &other.currency,
        &names[*at],
        currency,
        first
    );
    Err(Error::new("prices.currency", message).under_item("accounts", *at))
}
