//! A board that is drawn in two symbols, such as `.` and `#`, perhaps with a separator between them.

use super::cells::Rows;
use super::lines::{self, RowShape, has_words, head};
use super::{Layout, digits, expected};
use crate::format::pattern::plaintext::{self, LIVE};
use crate::format::source::Source;
use crate::format::{Format, Loaded, Request, Style};
use crate::{Board, Encoding, Error, Result};

/// The symbols that mean a dead cell, unless the reader is told otherwise.
const DEAD: [char; 5] = ['0', '.', '-', '_', ' '];

/// Spreadsheets separate cells with these, and may put spaces and quotes around them.
const FIELD_SEPARATORS: [char; 3] = [';', '\t', ','];

const BLANKS: [char; 2] = [' ', '\t'];

/// Whether `line` is skipped if it stands above the rows.
pub fn is_title(line: &str) -> bool {
    let is_header = || head(line).contains('2') && digits::column_numbers(line).is_some();
    has_words(line) || is_comment(line) || is_header()
}

/// Since `#` is a common symbol, a comment must have something in it that rows do not.
fn is_comment(line: &str) -> bool {
    let is_text = |c: char| c == '`' || c.is_alphanumeric() && c != '0' && !LIVE.contains(&c);
    let is_ruler = || line.starts_with("# --") || line.starts_with("# ==");
    lines::is_comment(line.trim_ascii_start()) && (is_ruler() || head(line).contains(is_text))
}

fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| byte == b' ' || FIELD_SEPARATORS.contains(&byte.into()))
}

fn indent(row: &str) -> &str {
    &row[..row.len() - row.trim_ascii_start().len()]
}

#[derive(Default)]
pub struct Drawing<'a> {
    source: Source<'a>,
    request: Request<'a>,
    /// The text above the rows, and the rows with any comments between them.
    above: &'a str,
    body: &'a str,
    /// Whether a line of nothing but `#` is a comment, since another symbol is the live one.
    has_banners: bool,
    /// Whether it is known that no comment stands below the first row, which saves looking.
    is_uncommented: bool,
    separator: Option<char>,
    dead: Option<char>,
    live: Vec<char>,
}

impl<'a> Drawing<'a> {
    /// Finds the rows below byte `top` and their symbols. Fails if they are no drawing.
    pub fn find(source: Source<'a>, top: usize, request: Request<'a>) -> Result<Self> {
        let text = source.0[top..].trim_end_matches('\x1a');
        let has_banners = text.trim_start().starts_with('#') && plaintext::has_live_letters(text);
        let mut drawing = Self { source, request, has_banners, ..Self::default() };
        let filled = Source(text).raw_lines().filter(|line| !is_blank(line));
        let title = filled.take_while(|line| is_title(line) || drawing.is_comment(line)).last();
        drawing.body = &text[title.map_or(0, |title| source.end(title) - top)..];
        drawing.separator = drawing.find_separator();
        let symbols = drawing.find_symbols(title.is_some())?;
        drawing.dead = symbols.iter().copied().find(|&c| !drawing.is_live(c));
        drawing.live = Vec::from_iter(symbols.iter().copied().filter(|&c| Some(c) != drawing.dead));
        drawing.trim_body(top);

        let are_digits = symbols.iter().any(char::is_ascii_digit)
            && symbols.iter().all(|&c| c.is_ascii_digit() || lines::is_filler(c));
        // A stray character or a line of spaces is too little to go by.
        let is_stray = match drawing.body.trim().len() {
            0 => drawing.rows().filter(|row| row.len() > 1).count() < 2,
            _ => drawing.body.len() == 1 && !plaintext::is_row(drawing.body),
        };
        if symbols.is_empty() || is_stray || are_digits && request.symbols().is_none() {
            let at = source.offset(text.trim_start());
            return Err(expected(source.0, at, "a grid, or a Life pattern"));
        }
        Ok(drawing)
    }

    fn is_comment(&self, line: &str) -> bool {
        !self.is_uncommented
            && (is_comment(line) || self.has_banners && plaintext::is_banner(line.trim()))
    }

    fn is_live(&self, symbol: char) -> bool {
        self.request.symbols().map_or(!DEAD.contains(&symbol), |alive| alive.contains(symbol))
    }

    fn has_spaces(&self) -> bool {
        self.dead == Some(' ') || self.live.contains(&' ')
    }

    fn rows(&self) -> impl Iterator<Item = &'a str> + Clone {
        Source(self.body).raw_lines().filter(|line| !self.is_comment(line))
    }

    fn comments(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let lines = Source(if self.is_uncommented { "" } else { text }).raw_lines();
        lines.filter(|line| self.is_comment(line))
    }

    /// The character that stands between all the cells, if one does.
    fn find_separator(&self) -> Option<char> {
        let mut rows = self.rows().filter(|row| !is_blank(row));
        let first = rows.clone().next()?;
        let cells = first.trim_matches(BLANKS);
        if let Some(c) = FIELD_SEPARATORS.into_iter().find(|&c| cells.contains(c)) {
            return Some(c);
        }
        let (cell, c) = (cells.chars().next()?, cells.chars().nth(1)?);
        let shape = |row: &str| (indent(row).len(), row.trim_matches(BLANKS).chars().count());
        let (wanted, fits) = (shape(first), |row: &str| {
            row.trim_matches(BLANKS).chars().enumerate().all(|(x, it)| (it == c) == (x % 2 == 1))
        });
        let all_fit =
            !".-_#*@".contains(c) && rows.clone().all(|row| fits(row) && shape(row) == wanted);
        let is_separator = match c {
            ' ' | '|' => all_fit || c == ' ' && fits(first) && cells.contains(&DEAD[..4]),
            _ if !all_fit || !c.is_ascii_punctuation() => false,
            // With only one other symbol, it is rather a column of live cells.
            _ => rows.any(|row| row.trim_matches(BLANKS).contains(|it| it != c && it != cell)),
        };
        is_separator.then_some(c)
    }

    /// The two symbols, or more where live ones may mix.
    fn find_symbols(&mut self, has_title: bool) -> Result<Vec<char>> {
        let (alive, mut symbols) = (self.request.symbols(), Vec::new());
        let may_mix = |c: char| alive.map_or(LIVE.contains(&c), |alive| alive.contains(c));
        let has_fields = self.separator.is_some_and(|c| FIELD_SEPARATORS.contains(&c));
        let is_gap = |c: char| Some(c) == self.separator || has_fields && matches!(c, ' ' | '"');
        let mut has_comments = false;
        for row in Source(self.body).raw_lines() {
            let known = [symbols.first().copied(), symbols.last().copied(), self.separator];
            let [a, b, c] = known.map(|c| c.filter(char::is_ascii).map_or(b'\n', |c| c as u8));
            // No branch within a row, so that it is compared in vectors.
            if row.bytes().fold(true, |all, byte| all & ((byte == a) | (byte == b) | (byte == c))) {
                continue;
            }
            if is_blank(row) || self.is_comment(row) {
                has_comments |= !is_blank(row);
                continue;
            }
            let is_index = |c: char| has_title && has_fields && (c.is_ascii_digit() || c == '"');
            let row = row.trim_matches(BLANKS).trim_start_matches(is_index);
            for (at, c) in row.char_indices() {
                if symbols.contains(&c) || is_gap(c) {
                    continue;
                }
                symbols.push(c);
                let others = symbols.iter().filter(|&&c| !may_mix(c)).count();
                let most = if alive.is_some() || others < symbols.len() { 1 } else { 2 };
                if others > most || c.is_control() || c == char::REPLACEMENT_CHARACTER {
                    let what = "a board in two symbols, or one dead symbol beside those of --alive";
                    return Err(self.source.unexpected_char(&row[at..], what));
                }
            }
        }
        self.is_uncommented = !has_comments && !self.has_banners;
        // Spaces around the rows are dead cells if nothing else is, and otherwise only margins.
        if symbols.iter().all(|&c| c != ' ' && self.is_live(c))
            && (self.separator.is_none() && !self.request.is_named_cells)
            && self.rows().any(|row| row.starts_with(' ') || row.ends_with(' '))
        {
            symbols.push(' ');
        }
        Ok(symbols)
    }

    /// Leaves out the blank lines at both ends, unless they are whole rows of spaces.
    fn trim_body(&mut self, top: usize) {
        let first = self.rows().find(|row| !is_blank(row));
        let first = first.or_else(|| self.rows().find(|row| !row.is_empty()));
        let length = first.map_or(0, |row| row.chars().count());
        let is_row = |row: &&str| !is_blank(row) || self.has_spaces() && row.len() == length;
        let start = self.rows().find(is_row).map_or(top, |row| self.source.offset(row));
        let mut upwards = self.body.rsplit(['\n', '\r']).filter(|line| !self.is_comment(line));
        let end = upwards.find(is_row).map_or(top, |row| self.source.end(row));
        (self.above, self.body) = (&self.source.0[top..start], &self.source.0[start..end]);
    }

    /// Whether this is Golly's plaintext, which lies on the plane.
    pub fn is_plaintext(&self) -> bool {
        let differ = |length: fn(&str) -> usize| {
            let first = self.rows().next().map(length);
            self.rows().any(|row| Some(length(row)) != first)
        };
        let is_ragged = || differ(str::len) && differ(|row| row.trim_end().len());
        let is_named = self.request.is_named_cells;
        let has_letters = self.live.iter().all(|c| LIVE.contains(c));
        (self.request.format.is_none() && self.separator.is_none())
            && self.dead.map_or(self.live.len() == 1, |dead| dead == '.')
            && (self.live == ['O']
                || is_named && self.live == ['#']
                || has_letters && (is_named || is_ragged()))
    }

    pub fn into_plaintext(self) -> Result<Loaded> {
        let style = self.layout()?.into_style().with_alive(self.request.symbols());
        let rows = self.source.offset(self.body)..self.source.end(self.body);
        let is_comment = |line: &str| {
            !line.is_empty() && !rows.contains(&self.source.offset(line)) || self.is_comment(line)
        };
        let loaded = plaintext::read_picture(self.source, is_comment, self.request.max_memory)?;
        Ok(Loaded { style: Style { format: Format::Cells, ..style }, ..loaded })
    }

    pub fn into_board(self) -> Result<(Board, Layout)> {
        let layout = self.layout()?;
        match self.separator {
            Some(separator) => self.read_fields(separator, layout),
            None => self.read_symbols(layout),
        }
    }

    /// Reads separated cells as the same rows in digits are read, with any header and index.
    fn read_fields(&self, separator: char, drawn: Layout) -> Result<(Board, Layout)> {
        let usual = if lines::is_filler(separator) { separator } else { ',' };
        let (mut text, mut copied) = (String::new(), 0);
        for row in self.rows() {
            text += &self.source.0[copied..self.source.offset(row)];
            text.extend(row.chars().map(|c| match c {
                _ if c == separator => usual,
                _ if Some(c) == self.dead => '0',
                _ if self.live.contains(&c) => '1',
                _ => c,
            }));
            copied = self.source.end(row);
        }
        text += &self.source.0[copied..];
        let (top, mut rows) =
            (self.source.offset(self.above), Rows::new(&text, self.request.max_memory));
        let first = lines::filled_from(&text, top).find(|line| digits::is_row(&text[line.clone()]));
        let read = digits::read(&text, top, first.unwrap_or_default(), &mut rows);
        let mut layout = read.map_err(|error| match error {
            Error::Syntax { line, column, message } if message.starts_with("expected 0 or 1") => {
                Error::Syntax { line, column, message: "expected a cell of one symbol".into() }
            }
            error => error,
        })?;
        layout.separator = layout.separator.replace(usual, &separator.to_string());
        let spellings = rows.spellings();
        let cells = [0, 1].map(|state| spellings[state].replace(['0', '1'], &drawn.cells[state]));
        Ok((rows.into_board()?, Layout { cells, is_drawn: true, ..layout }))
    }

    fn read_symbols(&self, layout: Layout) -> Result<(Board, Layout)> {
        let is_margin = |byte: &u8| *byte == b'\t' || *byte == b' ' && !self.has_spaces();
        let cells = |row: &'a str| {
            let (margin, cells) = row.split_at(row.bytes().take_while(is_margin).count());
            if margin.len() != layout.row_start.len() && !row.is_empty()
                || cells.starts_with(' ') && indent(cells).contains('\t')
            {
                return Err(self.source.error(row, "this row is not indented as the first is"));
            }
            Ok(&cells[..cells.len() - cells.bytes().rev().take_while(is_margin).count()])
        };
        // Editors trim trailing spaces, which leaves a single live symbol in ragged rows.
        let dead = self.dead.unwrap_or(' ');
        let (mut width, mut height) = (0, 0);
        for row in self.rows() {
            let length = cells(row)?.chars().count();
            if length != width && height > 0 && dead != ' ' {
                let why = format!("expected {width} cells, as in the first row, found {length}");
                return Err(self.source.error(&row[row.trim_end().len()..], why));
            }
            (width, height) = (width.max(length), height + 1);
        }
        let mut board = Board::new_within(width, height, self.request.max_memory)?;
        let mut states = Vec::new();
        for (y, row) in self.rows().enumerate() {
            let row = cells(row)?;
            states.clear();
            match u8::try_from(dead).ok().filter(|_| row.is_ascii()) {
                Some(dead) => states.extend(row.bytes().map(|byte| u8::from(byte != dead))),
                None => states.extend(row.chars().map(|c| u8::from(c != dead))),
            }
            let length = states.len().div_ceil(64);
            board.edit_row(y, |words| Encoding::BOOL.pack(&states, &mut words[..length]).ok());
        }
        let has_comments = self.comments(self.body).next().is_some();
        Ok((board, Layout { has_comments, ..layout }))
    }

    /// Fails if the symbols do not say which cells are alive.
    fn check_symbols(&self, symbols: &str) -> Result<()> {
        let could_be_comment = |row: &&str| row.trim_start().starts_with('#');
        let doubtful_row = match (self.dead, &self.live[..]) {
            _ if self.request.symbols().is_some() => None,
            (Some('0'), ['#']) => self
                .rows()
                .find(could_be_comment)
                .filter(|_| self.rows().all(|row| could_be_comment(&row) || !row.contains('#'))),
            (dead, live) if live.len() > 1 && dead != Some('.') => Some(self.body),
            (_, live) => live.iter().any(|&c| !self.is_live(c)).then_some(self.body),
        };
        let why = format!("it is unclear which of the symbols {symbols:?} are alive: use --alive");
        doubtful_row.map_or(Ok(()), |row| Err(self.source.error(row, why)))
    }

    /// How the board is spelt. Fails if that is ambiguous, or a skipped line could be a row.
    fn layout(&self) -> Result<Layout> {
        let Self { source, dead, live, .. } = self;
        let mut alphabet = String::from_iter(dead.iter().chain(live));
        self.check_symbols(&alphabet)?;
        alphabet.extend(self.separator);
        let first = self.rows().next().unwrap_or(self.body);
        let length = first.trim().chars().count();
        let lengths = if self.has_spaces() { 2..=usize::MAX } else { length..=length };
        let shape = RowShape { alphabet, length: length.max(2), lengths };
        let below = self.comments(source.from(self.body));
        for line in Source(self.above).raw_lines().filter(|line| !is_blank(line)).chain(below) {
            let marks = line.chars().filter(|&c| !lines::is_filler(c));
            let cells = marks.clone().filter(|&c| "#.1".contains(c) || shape.alphabet.contains(c));
            let is_mostly_cells = cells.count() * 2 > marks.count();
            shape.check_skipped(*source, line, is_mostly_cells && line.len() == first.len())?;
        }

        // Beside dots, nothing but `O` would be plaintext the next time.
        let live = live.iter().copied().find(|&c| c != 'O').or(live.first().copied());
        let live = live.or(self.request.symbols().and_then(|alive| alive.chars().next()));
        let after_first = &source.0[source.end(first)..];
        let line_end = ["\r\n", "\r"].into_iter().find(|end| after_first.starts_with(end));
        Ok(Layout {
            before: self.above.into(),
            row_start: indent(first).trim_end_matches(|c| c == ' ' && self.has_spaces()).into(),
            cells: [dead.unwrap_or('.'), live.unwrap_or('*')].map(String::from),
            between_rows: line_end.unwrap_or("\n").into(),
            after: source.0[source.end(self.body)..].into(),
            is_drawn: true,
            ..Layout::lines("")
        })
    }
}
