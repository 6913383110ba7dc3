//! The census of a pattern, and of millions of random soups, with Catagolue's names.
//!
//! | module | job |
//! |---|---|
//! | [`islands`], [`catalogue`] | parting a cluster into objects, and naming them |
//! | [`census`] | one pattern |
//! | [`soup`](mod@soup), [`ships`], [`worker`], [`counts`] | the soups of one thread |
//! | [`haul`], [`parallel`] | a search's result, and its threads |

mod catalogue;
mod census;
mod counts;
mod haul;
mod islands;
mod parallel;
mod ships;
mod soup;
mod worker;

pub use census::Census;
pub use haul::{Haul, Tally};
pub use soup::{SoupSymmetry, soup};

use crate::rule::Rule;
use crate::{Error, Result};
use std::collections::BTreeMap;

fn check_rule(rule: Rule) -> Result<()> {
    match rule.has_b0() {
        true => Err(Error::Invalid(format!(
            "under {rule} empty space comes alive, so there are no separate objects to count"
        ))),
        false => Ok(()),
    }
}

/// The count of `name`, which is added if it is new. Unlike `BTreeMap::entry`, it copies only a new name.
fn entry<'a, T: Default>(counts: &'a mut BTreeMap<String, T>, name: &str) -> &'a mut T {
    if !counts.contains_key(name) {
        counts.insert(name.into(), T::default());
    }
    counts.get_mut(name).expect("it has been added")
}
