//! Flags whose value is one of a few names.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::str::FromStr;

/// A parser of one of the library's lists of names, which help and completions show.
pub fn one_of<T>(names: &'static [(&str, T)]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = inlife::Error> + Clone + Send + Sync,
{
    PossibleValuesParser::new(names.iter().map(|(name, _)| name)).try_map(|name| name.parse())
}
