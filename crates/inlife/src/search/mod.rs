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

fn check_rule(rule: Rule) -> Result<()> {
    match rule.has_b0() {
        true => Err(Error::Invalid(format!(
            "under {rule} empty space comes alive, so there are no separate objects to count"
        ))),
        false => Ok(()),
    }
}
