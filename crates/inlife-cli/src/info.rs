//! `inlife info`: facts about a pattern, for people or as JSON.

use crate::classify::Classify;
use crate::fact::{Fact, integer, object};
use crate::failure::{Failure, InFile, Result, printable};
use crate::input::{Input, Reading, Resources, World};
use crate::{numbers, progress, series};
use inlife::{BigUint, Bounds, Options, Pattern};
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Files of any format, built-in patterns or apgcodes; - or nothing for standard input
    #[arg(value_name = "INPUT", default_value = "-", hide_default_value = true)]
    inputs: Vec<PathBuf>,

    /// How many generations to run first, such as 1000, 1e9 or 2^100
    #[arg(short, long, value_name = "N", default_value = "0")]
    #[arg(value_parser = numbers::generations, allow_negative_numbers = true)]
    generations: BigUint,

    /// Print the population every K generations from the start to N, as CSV
    #[arg(long, value_name = "K", value_parser = numbers::frame_step, conflicts_with = "classify")]
    #[arg(requires = "generations")]
    every: Option<BigUint>,

    /// Print JSON, an object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    classify: Classify,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    pub resources: Resources,
}

/// With several inputs, one that fails is reported and the others still get their lines.
pub fn main(args: Args, options: &Options) -> Result<ExitCode> {
    if args.inputs.len() > 1 && args.every.is_some() && !args.json {
        return Err(Failure::new("--every takes one INPUT, or several with --json"));
    }
    let mut status = ExitCode::SUCCESS;
    for name in &args.inputs {
        let input = Input::new(name.clone(), args.reading.clone());
        match describe(&input, &args, options) {
            Err(failure) if args.inputs.len() > 1 && !failure.ends_the_program() => {
                status = failure.in_file(input.name()).report();
            }
            outcome => outcome?,
        }
    }
    Ok(status)
}

fn describe(input: &Input, args: &Args, options: &Options) -> Result {
    let mut pattern = input.load(&args.world, options)?.pattern;
    let file = (args.inputs.len() > 1).then(|| Fact::word("file", input.name().display()));
    if let Some(every) = &args.every {
        let series =
            series::Series { generations: &args.generations, every, json: args.json, file };
        return series.print(&mut pattern, options);
    }
    progress::watch(options, |options| pattern.advance_with(args.generations.clone(), options))?;
    let mut facts = facts(&pattern);
    facts.extend(args.classify.facts(&pattern, options)?);
    let report = match file {
        _ if args.json => object(file.iter().chain(&facts)),
        Some(file) => line(&file, &facts),
        None => table(&pattern, &facts),
    };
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

fn line(file: &Fact, facts: &[Fact]) -> String {
    let facts = facts.iter().map(|fact| format!("{} {}", fact.key.replace('_', " "), fact.text));
    printable(&format!("{}: {}", file.text, Vec::from_iter(facts).join("; "))) + "\n"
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
