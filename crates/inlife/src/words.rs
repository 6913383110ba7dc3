//! Users' words: quoting them in a message, and reading them as the name of a choice.

/// `text` in quotes, cut short if it is long, with control characters spelt out.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// `text` with its control characters spelt out, so that a terminal does not obey them.
pub fn printable(text: &str) -> String {
    let spelt = |c: char| match c.is_control() && c != '\t' {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(spelt).collect()
}

/// Gives a type its list of `NAMES`, and a `FromStr` that reads them in any letter case.
macro_rules! names {
    ($type:ty { $($name:literal: $value:expr),* $(,)? }) => {
        impl $type {
            /// Each name that it parses from, with its value.
            pub const NAMES: &[(&str, Self)] = &[$(($name, $value)),*];
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
                let unknown = || Self::Err::Name { found: text.into(), expected: &[$($name),*] };
                found.map(|&(_, value)| value).ok_or_else(unknown)
            }
        }
    };
}
pub(crate) use names;
