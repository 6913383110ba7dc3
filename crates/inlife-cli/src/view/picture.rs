//! What a pixel can show, and how two of them become a character.

use crossterm::style::{Color, Colors, SetColors};
use std::fmt::Write;

/// The later kinds are brighter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pixel {
    Dead,
    /// Every other dead cell while drawing, so that cells can be counted.
    Chequer,
    /// Beyond the edges of a bounded grid.
    Outside,
    /// The cursor, or the pattern that it holds, over a dead cell.
    Marked,
    /// Live cells, with the shade that `Pattern::draw` gives their density.
    Live(u8),
    MarkedLive,
}

impl Pixel {
    pub fn is_live(self) -> bool {
        self > Self::Marked
    }

    pub fn marked(self) -> Self {
        if self.is_live() { Self::MarkedLive } else { Self::Marked }
    }

    /// One of the 256 colours that terminals agree on.
    fn colour(self) -> Color {
        Color::AnsiValue(match self {
            Self::Dead => 16,
            Self::Chequer => 233,
            Self::Outside => 17,
            Self::Marked => 208,
            Self::Live(255) => 231,
            Self::Live(grey) => 232 + grey / 11,
            Self::MarkedLive => 220,
        })
    }
}

/// A line of characters. The brighter pixel is always the ink, and a mark has a texture, so that the
/// picture is right even without colours.
pub fn half_blocks(upper: &[Pixel], lower: &[Pixel]) -> String {
    let (mut line, mut colours) = (String::new(), None);
    for (&upper, &lower) in upper.iter().zip(lower) {
        let (block, ink, paper) = match upper {
            _ if upper > lower => ('▀', upper, lower),
            _ if upper < lower => ('▄', lower, upper),
            Pixel::Dead | Pixel::Chequer | Pixel::Outside => (' ', Pixel::Live(255), upper),
            Pixel::Marked => ('▒', upper, Pixel::Dead),
            Pixel::MarkedLive => ('▓', upper, Pixel::Live(255)),
            Pixel::Live(_) => ('█', upper, Pixel::Dead),
        };
        if colours.replace((ink, paper)) != Some((ink, paper)) {
            let _ = write!(line, "{}", SetColors(Colors::new(ink.colour(), paper.colour())));
        }
        line.push(block);
    }
    line
}
