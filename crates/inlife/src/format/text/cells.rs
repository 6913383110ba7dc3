//! The spellings of one cell, and rows of cells on their way into a board.
//!
//! Programs write every cell alike. So once a cell and the gap after it have been parsed, the cells
//! that follow are only compared with those bytes, which is many times faster.

use crate::array::Encoding;
use crate::board::Board;
use crate::format::dialect::Dialect;
use crate::format::excerpts::Excerpts;
use crate::format::rows::packed;
use crate::format::source::{TextRange, error_at, expected};
use crate::run::Buffer;
use crate::{Error, Result};

/// The most bytes of titles above a grid, and of blanks or comments in one place.
pub const MOST_FILLER_BYTES: usize = 16 << 20;

/// These ask for the symbol before them to be shown as text or as an emoji, and are no cells.
pub const SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

/// The usual spellings of a dead cell and a live one.
pub const BINARY: [[&str; 2]; 4] =
    [["0", "1"], ["false", "true"], ["False", "True"], ["FALSE", "TRUE"]];

pub const EMPTY_CELL: &str =
    "expected a dead or a live cell, found an empty cell: fill in the dead cells, as 0 or .";

pub const INDENTED: &str = "this row is not indented as the first is";

/// The state and length of the cell that `text` starts with: `1`, `1.0`, `1.00e+00` or `true`,
/// perhaps in quotes. A decimal mark is any byte of `marks`.
pub fn cell(text: &[u8], marks: &[u8]) -> Option<(bool, usize)> {
    let quote = text.first().filter(|byte| b"\"'".contains(byte));
    let start = usize::from(quote.is_some());
    let is = |at: usize, bytes: &[u8]| text.get(at).is_some_and(|byte| bytes.contains(byte));
    let zeros = |at: usize| at + text[at..].iter().take_while(|&&byte| byte == b'0').count();
    let word = |word: &[u8]| {
        text[start..].get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    let (alive, mut end) = match text.get(start)? {
        digit @ (b'0' | b'1') => {
            let mut end = if is(start + 1, marks) { zeros(start + 2) } else { start + 1 };
            let exponent = end + 1 + usize::from(is(end + 1, b"+-"));
            if is(end, b"eE") && is(exponent, b"0") {
                end = zeros(exponent);
            }
            (*digit == b'1', end)
        }
        _ if word(b"true") => (true, start + 4),
        _ if word(b"false") => (false, start + 5),
        _ => return None,
    };
    if quote.is_some() {
        end = (text.get(end) == quote).then_some(end + 1)?;
    }
    let goes_on = text.get(end).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'.');
    (!goes_on).then_some((alive, end))
}

pub fn is_cell(word: &str) -> bool {
    cell(word.as_bytes(), b".").is_some_and(|(_, length)| length == word.len())
}

/// Whether `word` is data, present or missing, and so not the name of a column.
pub fn is_value(word: &str) -> bool {
    let is_missing = ["NA", "N/A", "null", "None"].iter().any(|it| it.eq_ignore_ascii_case(word));
    is_cell(word) || is_missing || word.parse::<f64>().is_ok()
}

/// As [`cell`], for one of the dead or the live `symbols`.
fn symbol(text: &str, symbols: &[String; 2]) -> Option<(bool, usize)> {
    let inside = text.strip_prefix('"');
    let mut rest = inside.unwrap_or(text).chars();
    let c = rest.next()?;
    let state = symbols.iter().position(|it| it.chars().any(|it| it == c))?;
    let rest = rest.as_str().trim_start_matches(SELECTORS);
    let rest = if inside.is_some() { rest.strip_prefix('"')? } else { rest };
    Some((state == 1, text.len() - rest.len()))
}

/// A long row is packed in pieces of about this many cells.
const MOST_DIGITS: usize = 1 << 16;

/// The rows read so far, packed as a board's are, and the text around them.
#[derive(Default)]
pub struct GridBuilder<'a> {
    pub text: &'a str,
    pub dialect: Dialect,
    pub excerpts: Excerpts,
    /// What splits the cells of a row that is not in brackets.
    pub separator: Option<char>,
    /// The dead symbols and the live ones, if the cells are drawn.
    pub symbols: Option<[String; 2]>,
    words: Buffer<u64>,
    /// The cells of the present row that are in `words`; and the rest, as the characters `0` and `1`.
    packed_cells: usize,
    digits: Vec<u8>,
    pub width: usize,
    pub height: usize,
    /// The first dead cell and the first live one, as written.
    spellings: [Option<&'a str>; 2],
}

impl<'a> GridBuilder<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, dialect: Dialect::lines(""), ..Self::default() }
    }

    /// Reads cells from byte `at` on, and gives the end of the last. After each cell, `next` is
    /// given its end, and says where another starts, if one does.
    pub fn read_cells(
        &mut self,
        mut at: usize,
        marks: &[u8],
        mut next: impl FnMut(usize) -> Result<Option<usize>>,
    ) -> Result<usize> {
        let bytes = self.text.as_bytes();
        loop {
            let found = match &self.symbols {
                Some(symbols) => symbol(&self.text[at..], symbols),
                None => cell(&bytes[at..], marks),
            };
            let (alive, length) = found.ok_or_else(|| self.not_a_cell(at))?;
            self.spellings[usize::from(alive)].get_or_insert(&self.text[at..at + length]);
            self.digits.push(b'0' + u8::from(alive));
            if self.digits.len() > MOST_DIGITS {
                self.pack(self.digits.len() / 64 * 64)?;
            }
            let Some(start) = next(at + length)? else { return Ok(at + length) };
            let is_digit = self.symbols.is_none() && bytes[at].is_ascii_digit();
            at = start
                + if is_digit { self.read_alike(&bytes[at..start], &bytes[start..]) } else { 0 };
        }
    }

    pub fn not_a_cell(&self, at: usize) -> Error {
        match self.text.as_bytes().get(at) {
            Some(b',' | b';' | b'\t' | b'|' | b'\n' | b'\r') => error_at(self.text, at, EMPTY_CELL),
            _ if self.symbols.is_some() => expected(self.text, at, "a cell of one symbol"),
            _ => expected(self.text, at, "0 or 1"),
        }
    }

    /// Reads the cells at the start of `rest` that differ from `model`, a cell and its gap, only in
    /// the first digit. It leaves the last of them, whose gap may go on. Gives the bytes read.
    fn read_alike(&mut self, model: &[u8], rest: &[u8]) -> usize {
        let (stride, rest) = (model.len(), &rest[..rest.len().min(MOST_DIGITS)]);
        let alike = match *model {
            [_, a] => count_alike(rest, [b'1', a]),
            [_, a, b] => count_alike(rest, [b'1', a, b]),
            _ => {
                let is_alike = |cell: &&[u8]| cell[0] | 1 == b'1' && cell[1..] == model[1..];
                rest.chunks_exact(stride).take_while(is_alike).count()
            }
        };
        let cells = &rest[..alike.saturating_sub(1) * stride];
        // Narrowing a number compiles to vector code, where picking a byte does not.
        let low_byte = |&cell| u16::from_le_bytes(cell) as u8;
        match stride {
            2 => self.digits.extend(cells.as_chunks().0.iter().map(low_byte)),
            _ => self.digits.extend(cells.chunks_exact(stride).map(|cell| cell[0])),
        }
        cells.len()
    }

    /// Ends the present row, whose text ends at byte `at`.
    pub fn end_row(&mut self, at: usize) -> Result<()> {
        self.pack(self.digits.len())?;
        let length = std::mem::take(&mut self.packed_cells);
        self.count_row(length, at)
    }

    /// Moves the first `count` digits to the words.
    fn pack(&mut self, count: usize) -> Result<()> {
        packed(&self.digits[..count], b'0').try_for_each(|word| self.words.push(word))?;
        self.packed_cells += self.digits.drain(..count).len();
        Ok(())
    }

    /// Reads the bytes of `span` as a whole row, one cell each.
    pub fn read_digits(&mut self, span: TextRange) -> Result<()> {
        let (digits, first_word) = (&self.text.as_bytes()[span.clone()], self.words.len());
        self.words.extend_to(first_word + digits.len().div_ceil(64))?;
        Encoding::DIGITS.pack(digits, &mut self.words[first_word..]).map_err(|good| {
            let at = span.start + good;
            match self.text[at..].chars().next().expect("a wrong byte is there") {
                ',' | ';' if good == 0 => error_at(self.text, at, EMPTY_CELL),
                found => error_at(self.text, at, format!("expected 0 or 1, found {found:?}")),
            }
        })?;
        self.count_row(span.len(), span.end)
    }

    fn count_row(&mut self, length: usize, end: usize) -> Result<()> {
        if self.height > 0 && length != self.width {
            return Err(error_at(self.text, end, ragged(self.width, length)));
        }
        (self.width, self.height) = (length, self.height + 1);
        Ok(())
    }

    /// Gives the board, and records how the file spells a dead cell and a live one. A spelling
    /// that it lacks is made from the other, by the first of `pairs` that fits.
    pub fn finish(&mut self, pairs: &[[&str; 2]]) -> Result<Board> {
        self.excerpts.reserve(self.spellings.iter().flatten().map(|it| 2 * it.len()).sum())?;
        self.dialect.cells = [0, 1].map(|state| {
            let turned = |other: &str| {
                let pair = pairs.iter().find(|pair| other.contains(pair[1 - state]))?;
                Some(other.replacen(pair[1 - state], pair[state], 1))
            };
            let own = self.spellings[state].map(String::from);
            own.or_else(|| turned(self.spellings[1 - state]?)).unwrap_or(pairs[0][state].into())
        });
        let mut board = Board::new(self.width, self.height)?;
        board.words_mut().copy_from_slice(&self.words);
        Ok(board)
    }
}

pub fn ragged(width: usize, found: usize) -> String {
    format!("expected {width} cells, as in the first row, found {found}")
}

/// How many times `text` starts with `live`, or with the same but for a 0 as its first byte.
fn count_alike<const N: usize>(text: &[u8], live: [u8; N]) -> usize {
    let low_bit: [u8; N] = std::array::from_fn(|at| u8::from(at == 0));
    let (model, low_bits) = ([live; 32], [low_bit; 32]);
    // No branch within a block, so that it is compared in vectors.
    let are_alike = |cells: &[[u8; N]]| {
        let bytes = cells.as_flattened().iter().zip(low_bits.as_flattened());
        bytes.zip(model.as_flattened()).fold(0, |any, ((a, low), b)| any | (a | low) ^ b) == 0
    };
    let cells = text.as_chunks().0;
    let sure = cells.chunks_exact(32).take_while(|block| are_alike(block)).count() * 32;
    sure + cells[sure..].iter().take_while(|&&cell| are_alike(&[cell])).count()
}
