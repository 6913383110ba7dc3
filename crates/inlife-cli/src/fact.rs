//! One thing that is known about a pattern, for people and as JSON.

use serde_json::{Map, Value};
use std::fmt::Display;

/// One line of a report, or one member of a JSON object.
pub struct Fact {
    pub key: &'static str,
    pub text: String,
    pub json: Value,
}

impl Fact {
    pub fn number(key: &'static str, value: impl Display) -> Self {
        Self { key, text: value.to_string(), json: integer(value) }
    }

    pub fn word(key: &'static str, value: impl Display) -> Self {
        Self { key, text: value.to_string(), json: value.to_string().into() }
    }
}

/// An integer of any size, with all its digits.
pub fn integer(value: impl Display) -> Value {
    Value::Number(value.to_string().parse().expect("an integer prints as JSON writes one"))
}

/// The facts as one line of JSON.
pub fn object<'a>(facts: impl Iterator<Item = &'a Fact>) -> String {
    let members = Map::from_iter(facts.map(|fact| (fact.key.into(), fact.json.clone())));
    format!("{}\n", Value::Object(members))
}
