//! Reading the cells of a drawing whose rows and symbols have been found, and noting how it is spelt.

use super::{Drawing, cells, is_blank};
use crate::Result;
use crate::board::Board;
use crate::format::pattern::plaintext;
use crate::format::source::{Source, first_line, head, split_before};
use crate::format::style::{Format, Style};
use crate::format::text::cells::{GridBuilder, INDENTED, SELECTORS, ragged};
use crate::format::text::{digits, lines};
use crate::format::{dialect::Dialect, excerpts::Excerpts, loaded::Loaded, rows::packed};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::plane::PlaneBuilder;
use crate::run::Reservation;
use std::iter::zip;

impl<'a> Drawing<'a> {
    pub fn into_plaintext(self, excerpts: &mut Excerpts) -> Result<Loaded> {
        let style = Style::from(self.dialect(excerpts)?).with_alive(self.request.symbols());
        let rows = self.source.offset(self.body)..self.source.end(self.body);
        let is_comment = |line: &str| !line.is_empty() && !rows.contains(&self.source.offset(line));
        // Comments and indents need the full reader, which is slower.
        let is_bare = self.source.0.trim_matches(['\n', '\r']).len() == self.body.len();
        let loaded = match is_bare && self.body.is_ascii() && !self.has_gaps() {
            true => Loaded::new(self.read_plane()?, Format::Cells),
            false => plaintext::read_picture(self.source, is_comment)?,
        };
        Ok(Loaded { style: Style { format: Format::Cells, ..style }, ..loaded })
    }

    /// Puts rows that hold nothing but cells on the plane.
    fn read_plane(&self) -> Result<Pattern> {
        let mut plane = PlaneBuilder::default();
        for (row, y) in self.rows().zip(0..) {
            let mut words = packed(row.as_bytes(), b'.').zip(0..);
            words.try_for_each(|(word, index)| plane.add_word(64 * index, y, word))?;
        }
        let mut pattern = Pattern::from(plane.finish(Default::default())?);
        pattern.drawn_frame = Some(Rect::new(0, 0, self.size.0, self.size.1));
        pattern.unplaced = true;
        Ok(pattern)
    }

    /// Reads the cells. `sides` are the numbers of a size line.
    pub fn read(mut self, sides: Option<[usize; 2]>, grid: &mut GridBuilder) -> Result<Board> {
        let (source, dead) = (self.source, self.dead().unwrap_or(' '));
        if dead == ' ' && self.separator.is_none() {
            match sides.and_then(|sides| self.untrimmed(sides)) {
                Some(frame) => (self.body, self.size) = frame,
                None => self.check_width_is_meant()?,
            }
        }
        let drawn = self.dialect(&mut grid.excerpts)?;
        if self.separator.is_none() {
            grid.dialect = drawn;
            return self.read_cells(dead, grid.dialect.row_start.len());
        }
        (grid.separator, grid.dialect.is_drawn) = (self.separator, true);
        grid.symbols = Some([dead.into(), String::from_iter(self.live())]);
        let first = source.offset(self.body)..source.end(first_line(self.body).0);
        digits::read_table(grid, self.top..source.end(self.body), first)?;
        grid.finish(&[drawn.cells.each_ref().map(String::as_str)])
    }

    /// Fails if the rows are ragged, and only spaces that trail some live cells make them so wide.
    fn check_width_is_meant(&self) -> Result<()> {
        let is_padded = |row: &str| row.ends_with(' ') && !is_blank(row);
        let mut widest = self.rows().filter(|row| cells(row).count() == self.size.0).peekable();
        match widest.peek().copied() {
            Some(row) if self.is_ragged && widest.all(is_padded) => {
                let why = "these spaces widen the board: trim them, or make all rows as long";
                Err(self.source.error(&row[row.trim_end().len()..], why))
            }
            _ => Ok(()),
        }
    }

    /// The rows and their size, if they had these sides before an editor trimmed their spaces.
    fn untrimmed(&self, [a, b]: [usize; 2]) -> Option<(&'a str, (usize, usize))> {
        let ends_empty = self.padded.ends_with(['\n', '\r']);
        let lines = Source(self.padded).raw_lines().count() + usize::from(ends_empty);
        // An empty last row leaves no trace if it had no line end.
        let frames = [(self.padded, lines), (self.body, self.size.1), (self.padded, lines + 1)];
        frames.into_iter().find_map(|(rows, height)| {
            let fits = |size: &(usize, usize)| size.0 >= self.size.0 && size.1 == height;
            Some((rows, [(a, b), (b, a)].into_iter().find(fits)?))
        })
    }

    /// Reads rows with no separator, which are indented by `indent` bytes.
    fn read_cells(&self, dead: char, indent: usize) -> Result<Board> {
        let (source, (width, height)) = (self.source, self.size);
        let (has_gaps, is_padding) = (self.has_gaps(), |c| self.is_padding(c));
        let dead_byte = u8::try_from(dead).ok().filter(|_| self.body.is_ascii());
        let mut board = Board::new(width, height)?;
        let _states = Reservation::new(2 * self.size.0)?;
        let (mut states, mut first_width) = (Vec::new(), None);
        for (y, line) in self.rows().enumerate() {
            let row = if has_gaps { line.trim_matches(is_padding) } else { line };
            if has_gaps && !row.is_empty() && source.offset(row) != source.offset(line) + indent {
                return Err(source.error(line, INDENTED));
            } else if has_gaps && let Some(at) = row.find(is_padding) {
                let why = "expected a cell, found a gap (if spaces are cells, use --alive)";
                return Err(source.error(&row[at..], why));
            }
            states.clear();
            match dead_byte {
                Some(dead) => states.extend(row.bytes().map(|byte| u8::from(byte != dead))),
                None => states.extend(cells(row).map(|c| u8::from(c != dead))),
            }
            let first = *first_width.get_or_insert(states.len());
            if states.len() != first && dead != ' ' {
                return Err(source.error(&row[row.len()..], ragged(first, states.len())));
            }
            board.edit_row(y, |words| zip(words, packed(&states, 0)).for_each(|(to, it)| *to = it));
        }
        Ok(board)
    }

    /// Fails if the symbols do not say which cells are alive, or which lines are rows.
    fn check_is_clear(&self, first: &str) -> Result<()> {
        let (source, dead, live) = (self.source, self.dead(), self.live());
        let symbols = String::from_iter(&self.symbols);
        // Beside digits, `#` also starts a comment.
        let hash = dead.filter(|&c| c == '0').and_then(|_| self.body.find('#'));
        let are_alike = live.len() + 1 < self.symbols.len() || live.len() > 1 && dead != Some('.');
        if (are_alike || hash.is_some()) && self.request.symbols().is_none() {
            let why = format!("it is unclear which of {symbols:?} are alive: use --alive");
            return Err(source.error(&self.body[hash.unwrap_or(0)..], why));
        }
        let title = Source(self.above()).lines().last().unwrap_or_default();
        let [length, title_length] = [first.trim_end(), title].map(|it| it.chars().count());
        let is_solid = length > 0 && first.trim_end().chars().all(|c| live.contains(&c));
        let stands_out = length == self.size.0 || title.starts_with('#') && first.starts_with('#');
        if is_solid && title_length > 0 && (length == title_length || self.is_ragged && stands_out)
        {
            let why = "this could be a row or an underline: remove it, or put an empty line above";
            return Err(source.error(first, why));
        }
        let skipped = [self.above(), &source.0[source.end(self.body)..]];
        lines::check_skipped(source, skipped, (first, self.separator), &symbols)
    }

    /// How the board is spelt, if that is clear.
    fn dialect(&self, excerpts: &mut Excerpts) -> Result<Dialect> {
        let (source, live, first) = (self.source, self.live(), first_line(self.body).0);
        self.check_is_clear(first)?;
        // Prefer any symbol to `O`, since a drawing in `.` and `O` would read back as plaintext.
        let live = live.iter().copied().find(|&c| c != 'O').or(live.first().copied());
        let live = live.or(self.request.symbols().and_then(|alive| alive.chars().next()));
        let selector = |c: char| head(first).matches(SELECTORS).next().filter(|_| !c.is_ascii());
        let spelt = |c| format!("{c}{}", selector(c).unwrap_or_default());
        let filled = self.rows().find(|row| !row.is_empty()).unwrap_or(first);
        let after_first = &source.0[source.end(first)..];
        let line_end = ["\r\n", "\r"].into_iter().find(|end| after_first.starts_with(end));
        Ok(Dialect {
            before: excerpts.copy(self.above())?,
            row_start: excerpts.copy(split_before(filled, |c| !self.is_padding(c)).0)?,
            cells: [self.dead().unwrap_or('.'), live.unwrap_or('*')].map(spelt),
            between_rows: line_end.unwrap_or("\n").into(),
            after: excerpts.copy(&source.0[source.end(self.body)..])?,
            is_drawn: true,
            ..Dialect::lines("")
        })
    }
}
