//! The terminal: taking it over, drawing on it, and giving it back.
//!
//! A character is two pixels, one above the other. Only the lines that changed are sent.

use super::camera::OUTSIDE;
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::style::{Color, Colors, Print, ResetColor, SetColors, Stylize};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use std::fmt::Write as _;
use std::io::{self, Write};

pub struct Screen {
    pub columns: usize,
    pub rows: usize,
    shown: Vec<String>,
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
        screen.resize(terminal::size()?);
        Ok(screen)
    }

    pub fn resize(&mut self, (columns, rows): (u16, u16)) {
        (self.columns, self.rows) = (columns.max(1).into(), rows.max(1).into());
        self.shown = vec![String::new(); self.rows];
    }

    /// The width and the height of the picture, in pixels. The last line is for the status.
    pub fn pixels(&self) -> [usize; 2] {
        [self.columns, 2 * (self.rows - 1)]
    }

    /// Shows the picture, with the lines of `notice` over its top.
    pub fn show_picture(&mut self, pixels: &[u8], notice: &str) -> io::Result<()> {
        let mut notice = notice.lines();
        let lines = pixels.chunks(2 * self.columns).map(|pair| match notice.next() {
            Some(text) => self.bar(text),
            None => half_blocks(pair.split_at(self.columns)),
        });
        self.show(0, lines.collect())
    }

    pub fn show_status(&mut self, text: &str) -> io::Result<()> {
        self.show(self.rows - 1, vec![self.bar(text)])
    }

    fn bar(&self, text: &str) -> String {
        format!("{text:0$.0$}", self.columns).reverse().to_string()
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
    let _ = execute!(
        io::stdout(),
        terminal::EnableLineWrap,
        cursor::Show,
        DisableMouseCapture,
        LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

/// The brighter pixel is always the ink, so that the picture is right even without colours.
fn half_blocks((upper, lower): (&[u8], &[u8])) -> String {
    let (mut line, mut colours) = (String::new(), None);
    for (&upper, &lower) in upper.iter().zip(lower) {
        let (ink, paper) = (upper.max(lower), upper.min(lower));
        let (block, ink, paper) = match (upper, lower) {
            _ if upper == lower && ink <= OUTSIDE => (' ', 255, paper),
            _ if upper == lower => ('█', ink, 0),
            _ if upper > lower => ('▀', ink, paper),
            _ => ('▄', ink, paper),
        };
        if colours.replace((ink, paper)) != Some((ink, paper)) {
            let _ = write!(line, "{}", SetColors(Colors::new(colour(ink), colour(paper))));
        }
        line.push(block);
    }
    line
}

/// One of the 256 colours that terminals agree on: black, dark blue, white, or one of 24 greys.
fn colour(shade: u8) -> Color {
    Color::AnsiValue(match shade {
        0 => 16,
        OUTSIDE => 17,
        255 => 231,
        grey => 232 + grey / 11,
    })
}
