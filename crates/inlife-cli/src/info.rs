//! `inlife info`: facts about a pattern, for people or as JSON.

use crate::classify::Classify;
use crate::failure::{InFile, Result, printable};
use crate::input::{Input, Resources, World};
use crate::{numbers, progress};
use inlife::{BigUint, Bounds, Pattern, Rect};
use std::fmt::Display;
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// How many generations to run first, such as 1000, 1e9 or 2^100
    #[arg(short, long, value_name = "N", default_value = "0")]
    #[arg(value_parser = numbers::generations, allow_negative_numbers = true)]
    generations: BigUint,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    classify: Classify,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    resources: Resources,
}

/// One line of the report, or one member of the JSON object.
pub struct Fact {
    pub key: &'static str,
    pub text: String,
    pub json: String,
}

impl Fact {
    pub fn number(key: &'static str, value: impl Display) -> Self {
        Self { key, text: value.to_string(), json: value.to_string() }
    }

    /// `value` must need no escapes in JSON.
    pub fn word(key: &'static str, value: impl Display) -> Self {
        Self { key, text: value.to_string(), json: format!("\"{value}\"") }
    }
}

pub fn main(args: Args) -> Result {
    let options = args.resources.options();
    let mut pattern = args.input.load(&args.world, &options)?.pattern;
    progress::watch(&options, |options| pattern.advance_with(args.generations, options))?;
    let mut facts = facts(&pattern);
    facts.extend(args.classify.facts(&pattern, &options)?);
    let report = if args.json { json(&facts) } else { table(&pattern, &facts) };
    std::io::stdout().write_all(report.as_bytes()).in_file("<stdout>")
}

fn facts(pattern: &Pattern) -> Vec<Fact> {
    let (text, json) = match pattern.bounding_box() {
        Some(Rect { x, y, width, height }) => (
            format!("{width}x{height} at ({x}, {y})"),
            format!(r#"{{"x":{x},"y":{y},"width":{width},"height":{height}}}"#),
        ),
        None => ("none".into(), "null".into()),
    };
    vec![
        Fact::word("rule", pattern.rule()),
        Fact::word("edges", pattern.edges_name()),
        Fact::number("generation", pattern.generation()),
        Fact::number("population", pattern.population()),
        Fact { key: "bounding_box", text, json },
    ]
}

fn json(facts: &[Fact]) -> String {
    let members = facts.iter().map(|fact| format!("\"{}\":{}", fact.key, fact.json));
    format!("{{{}}}\n", Vec::from_iter(members).join(","))
}

/// The facts, after the name, the author and the board's size where there are any.
fn table(pattern: &Pattern, facts: &[Fact]) -> String {
    let side = |side: Option<usize>| side.map_or("∞".into(), |side| side.to_string());
    let size =
        pattern.bounds().map(|Bounds { width, height, .. }| side(width) + "x" + &side(height));
    let notes = pattern.notes();
    let heading = [("name", &notes.name), ("author", &notes.author), ("size", &size)];
    let heading = heading.into_iter().filter_map(|(key, text)| Some((key, text.as_ref()?)));
    let rows = heading.chain(facts.iter().map(|fact| (fact.key, &fact.text)));
    rows.map(|(key, text)| format!("{:14}{}\n", key.replace('_', " "), printable(text))).collect()
}
