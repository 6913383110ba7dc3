//! `inlife list`: the built-in patterns.

use crate::failure::{InFile, Result};
use std::io::Write;

pub fn main() -> Result {
    let lines = inlife::builtin::list().map(|(name, about)| format!("{name:19}{about}\n"));
    std::io::stdout().write_all(String::from_iter(lines).as_bytes()).in_file("<stdout>")
}
