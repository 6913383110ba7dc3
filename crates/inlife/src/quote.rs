//! Users' text inside a message.

/// `text` in quotes, cut short if it is long, with control characters spelt out.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
