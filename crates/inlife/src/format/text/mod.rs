//! Grids as text: JSON, CSV, drawings, and the other ways in which people print or type a board.
//!
//! ```text
//! file = title* size? (brackets | header? digits | drawing)
//! ```
//!
//! [`brackets`] and [`digits`] hold spellings of 0 and 1, and come before a [`drawing`].
//! [`lines`] says what may be skipped. Reading notes the text around the cells as a dialect.

mod brackets;
mod cells;
mod digits;
mod drawing;
mod lines;

pub use drawing::usual_state;

use super::source::{Source, TextRange, error_at, expected, head, is_point, split_before};
use super::style::{Format, Style};
use super::{dialect::is_filler, loaded::Loaded, request::Request};
use crate::board::Board;
use crate::rule::BoundedRule;
use crate::{Error, Result};
use {cells::GridBuilder, drawing::Drawing};

/// Two numbers above a grid, on one line or two, which must be its sides in either order.
#[derive(Clone, Copy)]
struct SizeLine<'a> {
    above: &'a str,
    between: &'a str,
    sides: [usize; 2],
    end: usize,
}

impl<'a> SizeLine<'a> {
    /// The numbers, if they follow the titles.
    fn find(text: &'a str) -> Option<Self> {
        let source = Source(text);
        let line = source.filled_lines().find(|line| !drawing::is_title(line))?;
        let is_gap = |c| is_filler(c) || "x\r\n".contains(c);
        let (first, rest) = split_before(source.from(line), |c| !c.is_ascii_digit());
        let (between, rest) = split_before(rest, |c| !is_gap(c));
        let (second, rest) = split_before(rest, |c| !c.is_ascii_digit());
        let side = |number: &str| number.parse().ok().filter(|_| !number.starts_with('0'));
        let sides = [side(first)?, side(second)?];
        // Otherwise these are two live cells of a narrow grid.
        let is_size = sides != [1, 1] || rest.trim().len() == 1 && !between.contains(['\n', '\r']);
        let (above, end) = (&text[..source.offset(line)], source.offset(rest));
        let ends_line = matches!(rest.chars().find(|&c| !is_filler(c)), None | Some('\n' | '\r'));
        (is_size && ends_line).then_some(Self { above, between, sides, end })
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
    let plain = || read_grid(text, None, request);
    let outcome = SizeLine::find(text).map_or_else(plain, |size| {
        // `10` and `11` may be rows instead, and `5x5` a title.
        let could_be_other = size.between.contains('x')
            || !text[size.above.len()..size.end].contains(|c| matches!(c, '2'..='9'));
        match read_grid(text, Some(size), request) {
            // Only a syntax error counts, so that the memory limit cannot change what is read.
            Err(Error::Syntax { .. }) if could_be_other => plain(),
            sized => sized,
        }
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
    let counts_from_one = line.split(is_filler).take(3).eq(["1", "2", "3"]);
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
fn find_line(text: &str, top: usize, is_wanted: impl Fn(TextRange) -> bool) -> Option<TextRange> {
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

/// Reads what follows the size line, or else the whole text.
fn read_grid(text: &str, size: Option<SizeLine>, request: Request) -> Result<Loaded> {
    let (top, mut grid) = (size.map_or(0, |size| size.end), GridBuilder::new(text));
    let may_be_json = request.format.is_none_or(|format| format == Format::Json);
    let brackets = |line| brackets::start(text, line).filter(|_| may_be_json);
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
    let board = match drawing {
        Some(drawing) if size.is_none() && drawing.is_plaintext() => {
            return drawing.into_plaintext(&mut grid.excerpts);
        }
        Some(drawing) => drawing.read(size.map(|size| size.sides), &mut grid)?,
        None => {
            match start {
                Some(start) => brackets::read(&mut grid, top, start)?,
                None => digits::read(&mut grid, top, first.expect("or else it is a drawing"))?,
            }
            grid.finish(&cells::BINARY)?
        }
    };
    if grid.dialect.hides_dead_cells(&board) {
        return Err(error_at(text, top + grid.dialect.before.len(), cells::EMPTY_CELL));
    }
    if let Some(SizeLine { above, between, sides, .. }) = size {
        let (width, height) = (board.width(), board.height());
        if sides != [width, height] && sides != [height, width] {
            let why = format!("expected the size of the grid below, which is {width}x{height}");
            return Err(error_at(text, above.len(), why));
        }
        grid.dialect.size_line = Some([grid.excerpts.copy(above)?, grid.excerpts.copy(between)?]);
        grid.dialect.is_width_first = sides[0] != height;
    }
    describe(board, grid, request)
}

/// Gives `board` its style, and the comments that stand around the cells.
fn describe(board: Board, grid: GridBuilder, request: Request) -> Result<Loaded> {
    let GridBuilder { dialect, mut excerpts, .. } = grid;
    let around = dialect.surroundings().into_iter().flat_map(|text| Source(text).filled_lines());
    for comment in around.clone().filter_map(|line| line.strip_prefix('#')) {
        excerpts.add_comment(comment.trim(), str::to_owned)?;
    }
    let warning = |rule| format!("a grid holds no rule: to use its {rule}, give it as --rule");
    let warnings = Vec::from_iter(around.filter_map(named_rule).map(warning).next());
    let lost = dialect.has_comments.then_some("the comments between its rows");
    let alive = request.symbols().filter(|_| dialect.is_drawn);
    let mut loaded = Loaded::new(board, Style::from(dialect).with_alive(alive));
    loaded.pattern.notes_mut().comments = excerpts.comments;
    Ok(Loaded { lost, warnings, ..loaded })
}

/// The rule that follows the word "rule" in `line`, unless it is Life's.
fn named_rule(line: &str) -> Option<BoundedRule> {
    let (_, value) = line.split_once("rule").or(line.split_once("Rule"))?;
    let value = value.trim_start_matches([' ', ':', '=', '"']).split([' ', '"']).next()?;
    value.parse().ok().filter(|rule| value.len() > 2 && *rule != BoundedRule::default())
}
