//! `inlife census`: the objects that a pattern leaves.

use crate::fact::integer;
use crate::failure::{InFile, Result};
use crate::input::{Input, Resources, World};
use crate::{numbers, progress};
use inlife::{Census, Options, builtin};
use serde_json::{Map, json};
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// Give up if it has not settled after about this many generations
    #[arg(long, value_name = "N", value_parser = numbers::limit, default_value_t = Census::DEFAULT_LIMIT)]
    limit: u64,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    pub resources: Resources,
}

pub fn main(args: Args, options: &Options) -> Result {
    let pattern = args.input.load(&args.world, options)?.pattern;
    let census = progress::watch(options, |options| pattern.census(args.limit, options))
        .in_file(args.input.name())?;
    let objects = census.most_common();
    let report = if args.json {
        let objects =
            Map::from_iter(objects.into_iter().map(|(code, count)| (code.into(), count.into())));
        format!(
            "{}\n",
            json!({ "settles_at": census.settles_at.as_ref().map(integer), "objects": objects })
        )
    } else {
        let heading = match &census.settles_at {
            Some(generation) => format!("It settles at generation {generation}."),
            None => "It grows for ever. These are its engines, and what they had made when that was noticed.".into(),
        };
        let names = builtin::names_by_apgcode(pattern.rule())?;
        let row = |(code, count): (&str, u64)| format!("{count:>10}  {}\n", describe(code, &names));
        format!("{heading}\n{}", String::from_iter(objects.into_iter().map(row)))
    };
    std::io::stdout().write_all(report.as_bytes()).in_file("<stdout>")
}

/// An apgcode, with its object's everyday name if that is among the `names`.
pub fn describe(code: &str, names: &[(String, &str)]) -> String {
    let name = names.iter().find(|(known, _)| known == code);
    name.map_or(code.into(), |(_, name)| format!("{code} ({name})"))
}
