//! Grids as text: JSON, CSV, drawings, and the other ways in which people print or type a board.
//!
//! ```text
//! file = title* size? (brackets | header? digits | drawing)
//! ```
//!
//! [`brackets`] and [`digits`] hold spellings of 0 and 1, and come before a [`drawing`].
//! [`lines`] says what may be skipped. Reading notes the text around the cells as a [`Layout`].

mod brackets;
mod cells;
mod digits;
mod drawing;
mod layout;
mod lines;

pub(super) use layout::{Layout, write};

use super::source::{Source, first_line, head, is_point, split_before};
use super::{Format, Loaded, Request, error_at};
use crate::{Board, Error, Result};
use drawing::Drawing;
use lines::Span;

/// Two numbers above a grid, on one line or two, which must be its sides in either order.
#[derive(Clone, Debug)]
struct SizeLine {
    above: String,
    between: String,
    sides: [usize; 2],
    is_width_first: bool,
}

impl SizeLine {
    /// The numbers, and the byte at which they end, if they follow the titles.
    fn find(text: &str) -> Option<(Self, usize)> {
        let source = Source(text);
        let line = source.filled_lines().find(|line| !drawing::is_title(line))?;
        let is_gap = |c| lines::is_filler(c) || "x\r\n".contains(c);
        let (first, rest) = split_before(source.from(line), |c| !c.is_ascii_digit());
        let (between, rest) = split_before(rest, |c| !is_gap(c));
        let (second, rest) = split_before(rest, |c| !c.is_ascii_digit());
        let side = |number: &str| number.parse().ok().filter(|_| !number.starts_with('0'));
        let sides = [side(first)?, side(second)?];
        // Otherwise these are two live cells of a narrow grid.
        let is_size = sides != [1, 1] || rest.trim().len() == 1 && !between.contains(['\n', '\r']);
        let (above, between) = (text[..source.offset(line)].into(), between.into());
        (is_size && first_line(rest).0.chars().all(lines::is_filler))
            .then(|| (Self { above, between, sides, is_width_first: false }, source.offset(rest)))
    }
}

/// Refuses at once a file that starts with more blanks and comments than any real one does.
pub(super) fn check_has_content(text: &str) -> Result<()> {
    let head = &text[..text.floor_char_boundary(cells::MOST_FILLER_BYTES)];
    if head.len() < text.len() && lines::next_filled(head, 0).is_none() {
        let most = cells::MOST_FILLER_BYTES >> 20;
        return Err(Error::TooBig(format!("the first {most} MiB hold only blanks and comments")));
    }
    Ok(())
}

pub(super) fn read(text: &str, request: Request) -> Result<Loaded> {
    let plain = || read_grid(text, 0, None, request);
    let outcome = SizeLine::find(text).map_or_else(plain, |(size, top)| {
        // `10` and `11` may be rows instead, and `5x5` a title.
        let could_be_other = size.between.contains('x')
            || !text[size.above.len()..top].contains(|c| matches!(c, '2'..='9'));
        let sized = read_grid(text, top, Some(size), request);
        if sized.is_err() && could_be_other { plain() } else { sized }
    });
    outcome.map_err(|mut error| {
        if let Error::Syntax { line, message, .. } = &mut error {
            let line = Source(text).lines().nth(*line as usize - 1).unwrap_or_default();
            message.extend(hint(text, head(line.trim())).map(|hint| format!("; {hint}")));
        }
        error
    })
}

/// The likely cause of an error on `line`, if the file is of a common kind that is not read.
fn hint(text: &str, line: &str) -> Option<&'static str> {
    let last_lines = text.rsplit(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(2);
    let are_points = last_lines.chain([line]).all(is_point);
    let has_quoted_symbol = ["\".", "\"#", "'.", "'#"].iter().any(|it| line.contains(it));
    let is_side = line.parse().is_ok_and(|_: u16| line.contains(|c| c > '1'));
    let counts_from_one = line.split(lines::is_filler).take(3).eq(["1", "2", "3"]);
    let hints = [
        (are_points, "if every line is a live cell's x and y, use --from life106"),
        (line.starts_with('|'), "remove a Markdown table's outer bars and its |---| line"),
        (line.contains(" rows x "), "remove this summary, or save the table with to_csv"),
        (has_quoted_symbol && text.contains('['), "brackets hold only 0 and 1, not a drawing"),
        (is_side, "if this is a size line, give both sides"),
        (counts_from_one, "a header numbers the columns from 0"),
    ];
    hints.into_iter().find_map(|(applies, hint)| applies.then_some(hint))
}

/// The first line below byte `top` that `is_wanted`, unless a drawing starts above it.
fn find_line(text: &str, top: usize, is_wanted: impl Fn(Span) -> bool) -> Option<Span> {
    let (mut line, mut wordless) = (lines::next_filled(text, top)?, None);
    while !is_wanted(line.clone()) {
        let length = Some(line.len()).filter(|_| !lines::has_words(&text[line.clone()]));
        if length.is_some() && length == wordless || line.start > cells::MOST_FILLER_BYTES {
            return None;
        }
        (line, wordless) = (lines::next_filled(text, line.end)?, length);
    }
    Some(line)
}

/// Reads what follows byte `top`.
fn read_grid(text: &str, top: usize, size: Option<SizeLine>, request: Request) -> Result<Loaded> {
    let brackets = |line| brackets::start(text, line).filter(|_| request.allows(Format::Json));
    let first = find_line(text, top, |line| {
        brackets(line.clone()).is_some() || digits::is_row(&text[line])
    });
    let start = first.clone().and_then(brackets);
    if start.is_none() && request.format == Some(Format::Json) {
        return Err(expected(text, top, "a list of rows, as in [[0,1],[1,0]]"));
    }
    let drawing = || Drawing::find(Source(text), top, request);
    let drawing = match first.clone().map(|line| &text[line]) {
        Some(line) if start.is_some() || digits::is_spelt_out(line) => None,
        Some(line) => drawing().ok().filter(|drawing| drawing.explains(line)),
        None => Some(drawing()?),
    };
    let (board, layout) = match drawing {
        Some(drawing) if size.is_none() && drawing.is_plaintext() => {
            return drawing.into_plaintext();
        }
        Some(drawing) => drawing.into_board(size.as_ref().map(|size| size.sides))?,
        None => {
            let mut rows = cells::Rows::new(text);
            let layout = match start {
                Some(start) => brackets::read(text, top, start, &mut rows)?,
                None => digits::read(text, top, first.unwrap_or_default(), &mut rows)?,
            };
            let layout = Layout { cells: rows.spellings(&cells::BINARY), ..layout };
            (rows.into_board()?, layout)
        }
    };
    if layout.hides_dead_cells(&board) {
        return Err(error_at(text, top + layout.before.len(), cells::EMPTY_CELL));
    }
    finish(text, board, Layout { size, ..layout }, request)
}

fn finish(text: &str, board: Board, mut layout: Layout, request: Request) -> Result<Loaded> {
    let (width, height) = (board.width(), board.height());
    if let Some(size) = &mut layout.size {
        if size.sides != [width, height] && size.sides != [height, width] {
            let why = format!("expected the size of the grid below, which is {width}x{height}");
            return Err(error_at(text, size.above.len(), why));
        }
        size.is_width_first = size.sides[0] != height;
    }
    let around = layout.surroundings().map(|text| Source(text).filled_lines());
    let comments = around.into_iter().flatten().filter_map(|line| line.strip_prefix('#'));
    let comments = comments.map(|comment| comment.trim().into()).collect();
    let lost = layout.has_comments.then_some("the comments between its rows");
    let alive = request.symbols().filter(|_| layout.is_drawn);
    let mut loaded = Loaded { lost, ..Loaded::new(board, layout.into_style().with_alive(alive)) };
    loaded.pattern.notes_mut().comments = comments;
    Ok(loaded)
}

/// An error that quotes what stands at byte `at` instead of `what`.
fn expected(text: &str, at: usize, what: &str) -> Error {
    let rest = &text[text.floor_char_boundary(at)..];
    let in_word = |c: &char| c.is_alphanumeric() || "\"'.+-".contains(*c);
    let word = String::from_iter(rest.chars().take_while(in_word).take(30));
    let found = match rest.chars().next() {
        None => "the end of the input".into(),
        Some('\n' | '\r') => "the end of the line".into(),
        Some(c) if word.is_empty() => format!("{c:?}"),
        Some(_) => format!("'{word}'"),
    };
    error_at(text, at, format!("expected {what}, found {found}"))
}
