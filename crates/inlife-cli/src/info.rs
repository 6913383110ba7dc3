//! `inlife info`: facts about a pattern, for people or as JSON.

use crate::classify::Classify;
use crate::fact::{Fact, integer};
use crate::failure::{InFile, Result, printable};
use crate::input::{Input, Resources, World};
use crate::{numbers, progress};
use inlife::{BigUint, Bounds, Options, Pattern};
use serde_json::{Map, Value, json};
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
    pub resources: Resources,
}

pub fn main(args: Args, options: &Options) -> Result {
    let mut pattern = args.input.load(&args.world, options)?.pattern;
    progress::watch(options, |options| pattern.advance_with(args.generations, options))?;
    let mut facts = facts(&pattern);
    facts.extend(args.classify.facts(&pattern, options)?);
    let report = if args.json { object(facts) } else { table(&pattern, &facts) };
    std::io::stdout().write_all(report.as_bytes()).in_file("<stdout>")
}

fn facts(pattern: &Pattern) -> Vec<Fact> {
    let (text, json) = match pattern.bounding_box() {
        Some(area) => {
            let [x, y] = [&area.x, &area.y].map(integer);
            let [width, height] = [&area.width, &area.height].map(integer);
            (area.to_string(), json!({ "x": x, "y": y, "width": width, "height": height }))
        }
        None => ("none".into(), Value::Null),
    };
    vec![
        Fact::word("rule", pattern.rule()),
        Fact::word("edges", pattern.edges_name()),
        Fact::number("generation", pattern.generation()),
        Fact::number("population", pattern.population()),
        Fact { key: "bounding_box", text, json },
    ]
}

fn object(facts: Vec<Fact>) -> String {
    let members = Map::from_iter(facts.into_iter().map(|fact| (fact.key.into(), fact.json)));
    format!("{}\n", Value::Object(members))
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
