//! The terminal: taking it over, drawing on it, and giving it back.
//!
//! A character is two pixels, one above the other. Only the lines that changed are sent.

use super::picture::{Pixel, half_blocks};
use crate::failure::printable;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::{Color, Print, ResetColor, Stylize};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use std::io::{self, Write};

/// A screen with fewer rows has no line for hints.
const FEWEST_ROWS_FOR_HINTS: usize = 6;

/// Black on pale yellow, so that a question is not mistaken for the hints.
const NOTICE_INK: Color = Color::AnsiValue(16);
const NOTICE_PAPER: Color = Color::AnsiValue(229);

pub struct Screen {
    pub columns: usize,
    rows: usize,
    shown: Vec<String>,
}

/// All that is on the screen at one time.
pub struct Frame {
    pub pixels: Vec<Pixel>,
    /// Lines of ASCII that cover the top left of the picture.
    pub panel: Vec<String>,
    /// Takes the place of the hints or, if they have no line, of the status.
    pub notice: Option<String>,
    pub hints: String,
    pub status: String,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        // Else the message of a panic would vanish with the screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let mut screen = Self { columns: 0, rows: 0, shown: Vec::new() };
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            EnableMouseCapture,
            cursor::Hide,
            terminal::DisableLineWrap
        )?;
        // This marks pasted text, so that its letters are not commands. Old Windows consoles lack it.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        screen.resize(terminal::size()?);
        Ok(screen)
    }

    pub fn resize(&mut self, (columns, rows): (u16, u16)) {
        (self.columns, self.rows) = (columns.max(1).into(), rows.max(1).into());
        self.shown = vec![String::new(); self.rows];
    }

    pub fn picture_rows(&self) -> usize {
        self.rows - if self.rows < FEWEST_ROWS_FOR_HINTS { 1 } else { 2 }
    }

    /// The width and the height of the picture, in pixels.
    pub fn pixels(&self) -> [usize; 2] {
        [self.columns, 2 * self.picture_rows()]
    }

    pub fn show_frame(&mut self, frame: &Frame) -> io::Result<()> {
        let mut panel = frame.panel.iter();
        let mut lines = Vec::from_iter(frame.pixels.chunks(2 * self.columns).map(|pair| {
            let (upper, lower) = pair.split_at(self.columns);
            let Some(text) = panel.next() else { return half_blocks(upper, lower) };
            let covered = text.len().min(self.columns);
            format!(
                "{}{}",
                text[..covered].reverse(),
                half_blocks(&upper[covered..], &lower[covered..])
            )
        }));
        let has_hints = self.rows >= FEWEST_ROWS_FOR_HINTS;
        lines.extend(has_hints.then(|| self.line(&frame.hints)));
        lines.push(self.line(&frame.status).reverse().to_string());
        // A long notice grows upward over the picture, and its end is always shown.
        let notice = frame.notice.as_deref().map_or(Vec::new(), |text| self.wrapped(text));
        let places = lines.iter_mut().rev().skip(has_hints.into());
        for (line, text) in places.zip(notice.iter().rev()) {
            *line = self.line(text).with(NOTICE_INK).on(NOTICE_PAPER).to_string();
        }
        self.show(0, lines)
    }

    pub fn show_status(&mut self, text: &str) -> io::Result<()> {
        self.show(self.rows - 1, vec![self.line(text).reverse().to_string()])
    }

    /// `text` after a space, cut or padded to the width of the screen.
    fn line(&self, text: &str) -> String {
        format!(" {text:0$.0$}", self.columns - 1)
    }

    /// The lines of `text`, which are broken between words where that is possible.
    fn wrapped(&self, text: &str) -> Vec<String> {
        let letters = Vec::from_iter(printable(text).chars());
        let (width, mut rest, mut lines) = ((self.columns - 1).max(1), &letters[..], Vec::new());
        while rest.len() > width {
            let space = rest[..=width].iter().rposition(|&letter| letter == ' ');
            lines.push(String::from_iter(&rest[..space.unwrap_or(width)]));
            rest = &rest[space.map_or(width, |space| space + 1)..];
        }
        lines.push(String::from_iter(rest));
        lines
    }

    fn show(&mut self, first_row: usize, lines: Vec<String>) -> io::Result<()> {
        let mut bytes = Vec::new();
        for (row, line) in (first_row..).zip(lines) {
            if self.shown[row] != line {
                queue!(bytes, cursor::MoveTo(0, row as u16), Print(&line), ResetColor)?;
                self.shown[row] = line;
            }
        }
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// If this fails, the terminal is gone.
fn restore() {
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(
        io::stdout(),
        terminal::EnableLineWrap,
        cursor::Show,
        DisableMouseCapture,
        LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}
