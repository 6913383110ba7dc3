//! Reading the body of an RLE file: items such as `3o`, each an optional count and a tag.
//!
//! Cells are gathered 64 to a word. Most items are short runs of `b` and `o` within one word, in an
//! order that no CPU can predict, so those are read without a branch.

use super::cells::Sink;
use crate::Result;
use crate::format::pattern::heading::Heading;
use crate::format::source::{Source, comment_text, first_line};
use std::cell::LazyCell;
use std::hint::select_unpredictable;

/// Where the next cell goes.
#[derive(Default)]
struct Cursor {
    x: u64,
    y: u64,
    /// The live cells to the left of `x` that are in its word.
    word: u64,
    /// The count read so far; 0 if there is none.
    count: u64,
}

impl Cursor {
    /// Takes as many of `bytes` as are digits, `b` and `o`, and stay within the word.
    #[inline]
    fn take_short_runs(&mut self, bytes: &[u8]) -> usize {
        if self.count >= 64 {
            return 0;
        }
        let (mut bit, mut word, mut count) = (self.x % 64, self.word, self.count);
        let mut taken = 0;
        for &byte in bytes {
            let digit = u64::from(byte.wrapping_sub(b'0'));
            let (is_digit, alive) = (digit < 10, byte == b'o');
            let length = select_unpredictable(is_digit, count * 10 + digit, count.max(1));
            if !IS_PLAIN[usize::from(byte)] || length.wrapping_sub(1) >= 63 - bit {
                break;
            }
            word |= (u64::from(alive) << length).wrapping_sub(alive.into()) << bit;
            bit += select_unpredictable(is_digit, 0, length);
            count = select_unpredictable(is_digit, length, 0);
            taken += 1;
        }
        (self.x, self.word, self.count) = (self.x / 64 * 64 + bit, word, count);
        taken
    }

    /// Draws `length` cells, of any number.
    #[inline]
    fn draw(&mut self, length: u64, alive: bool, cells: &mut impl Sink) -> Result<()> {
        let (start, end) = (self.x, self.x + length);
        let live = u64::from(alive).wrapping_neg();
        self.word |= live << (start % 64);
        if end / 64 > start / 64 {
            self.flush(cells)?;
            let between = (start / 64 + 1) * 64..end / 64 * 64;
            if !between.is_empty() && alive {
                cells.add_run(between.start as i64, self.y as i64, between.end - between.start)?;
            }
            self.word = live;
        }
        self.word &= (1 << (end % 64)) - 1;
        self.x = end;
        Ok(())
    }

    #[inline]
    fn flush(&mut self, cells: &mut impl Sink) -> Result<()> {
        cells.add_word((self.x / 64 * 64) as i64, self.y as i64, std::mem::take(&mut self.word))
    }
}

const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'0'..=b'9' | b'b' | b'o');
        byte += 1;
    }
    table
};

/// Reads `text` into `cells`, and returns what follows the `!`. Without one, the file counts as cut
/// short unless it has all the rows that its header claims.
pub(super) fn read<'a>(
    source: Source,
    text: &'a str,
    heading: &mut Heading,
    cells: &mut impl Sink,
) -> Result<&'a str> {
    let (bytes, rows) = (text.as_bytes(), heading.size[1].unwrap_or(text.is_empty().into()));
    // `B` and `O` are states 2 and 15, but with no `A` beside them they are just capitals.
    let capitals = LazyCell::new(|| {
        let body = text.split_once('!').map_or(text, |(body, _)| body);
        body.contains('O') && !body.contains('A')
    });
    let (mut cursor, mut at) = (Cursor::default(), 0);
    loop {
        at += cursor.take_short_runs(&bytes[at..]);
        let Some(&byte) = bytes.get(at) else { break };
        let start = at;
        at += 1;
        let error = |message: &str| source.error(&text[start..], message);
        let too_far = || error("the pattern reaches beyond 2^63 cells");
        let within = |position: Option<u64>| position.filter(|&at| at <= i64::MAX as u64);
        let next = bytes.get(at).copied().unwrap_or(0);
        let state = match byte {
            b'b' | b'.' => 0,
            b'o' | b'A' => 1,
            b'0' if cursor.count == 0 && !next.is_ascii_digit() => {
                return Err(error("expected a count of 1 or more, found 0"));
            }
            b'0'..=b'9' => {
                let count = cursor.count.checked_mul(10);
                let count = count.and_then(|count| count.checked_add((byte - b'0').into()));
                cursor.count = within(count).ok_or_else(too_far)?;
                continue;
            }
            b'\n' | b'\r' | b' ' | b'\t' => continue,
            b'$' => {
                cursor.flush(cells)?;
                let y = within(cursor.y.checked_add(cursor.count.max(1))).ok_or_else(too_far)?;
                cursor = Cursor { y, ..Cursor::default() };
                continue;
            }
            b'!' => {
                cursor.flush(cells)?;
                return Ok(&text[at..]);
            }
            b'#' => {
                let line = first_line(&text[start..]).0;
                heading.add_comment(source, comment_text(line.trim_end()), &[])?;
                at = start + line.len();
                continue;
            }
            b'B' | b'O' if heading.marks.is_none() && *capitals => u32::from(byte == b'O'),
            b'B'..=b'X' => u32::from(byte - b'A') + 1,
            b'p'..=b'y' if (b'A'..=b'X').contains(&next) => {
                at += 1;
                u32::from(byte - b'o') * 24 + u32::from(next - b'A') + 1
            }
            // Glider syntheses use these to tell their gliders apart.
            b'p'..=b'z' => 1,
            _ => match text[start..].chars().next().filter(|c| c.is_whitespace()) {
                Some(blank) => {
                    at = start + blank.len_utf8();
                    continue;
                }
                None => return Err(source.unexpected_char(&text[start..], "b, o, $ or !")),
            },
        };
        let is_marked_alive = || heading.is_alive(state).map_err(|why| error(&why));
        let alive = if state < 2 { state == 1 } else { is_marked_alive()? };
        let length = std::mem::take(&mut cursor.count).max(1);
        within(cursor.x.checked_add(length)).ok_or_else(too_far)?;
        cursor.draw(length, alive, cells)?;
    }
    let (end, found) = (&text[text.trim_end().len()..], cursor.y + u64::from(cursor.x > 0));
    if found < rows || cursor.count > 0 {
        let rows = if found < rows { format!(" after {found} of {rows} rows") } else { "".into() };
        return Err(source.error(end, format!("the file is cut short: it ends{rows} with no !")));
    }
    cursor.flush(cells)?;
    Ok(end)
}
