//! `inlife info --classify`: what a pattern turns into.

use crate::fact::Fact;
use crate::failure::Result;
use crate::{numbers, progress};
use inlife::{Classification, Kind, Options, Pattern};

#[derive(clap::Args)]
pub struct Classify {
    /// Find out whether it dies, stands still, oscillates, travels, leaves ash or grows
    #[arg(long)]
    classify: bool,

    /// The latest generation at which it may settle, and the longest period, that --classify finds
    #[arg(long, value_name = "N", requires = "classify", value_parser = numbers::limit)]
    #[arg(default_value_t = Classification::DEFAULT_LIMIT)]
    limit: u64,
}

impl Classify {
    /// Nothing, unless the flag is given.
    pub fn facts(&self, pattern: &Pattern, options: &Options) -> Result<Vec<Fact>> {
        if !self.classify {
            return Ok(Vec::new());
        }
        let found = progress::watch(options, |options| pattern.classify(self.limit, options))?;
        let mut kind = Fact::word("kind", found.kind);
        if found.kind == Kind::Unknown {
            let limit = self.limit;
            kind.text +=
                &format!(" (not settled within {limit} generations, or it exploded: see --limit)");
        }
        let displacement = |(dx, dy)| Fact {
            key: "displacement",
            text: format!("({dx}, {dy})"),
            json: [dx, dy].into(),
        };
        let facts = [
            Some(kind),
            found.period.map(|period| Fact::number("period", period)),
            found.displacement.map(displacement),
            found.settles_at.map(|generation| Fact::number("settles_at", generation)),
            found.apgcode.map(|code| Fact::word("apgcode", code)),
        ];
        Ok(facts.into_iter().flatten().collect())
    }
}
