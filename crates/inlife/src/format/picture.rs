//! The caller's choices for a PNG or a GIF.

use crate::pattern::Scale;
use num_bigint::BigUint;

/// How a PNG or a GIF is drawn. What is `None` is chosen to suit the pattern.
/// [`Style`](super::Style) adds a margin, grid lines and a crop.
///
/// ```
/// use inlife::format::{self, Format, Picture, Style};
///
/// let blinker = format::read("000\n111\n000".as_bytes(), None)?.pattern;
/// let picture = Picture { generations: 10u8.into(), scale: Some("4".parse()?), ..Picture::default() };
/// let mut gif = Vec::new();
/// format::write(&blinker, &Style::from(Format::Gif).with_picture(picture), &mut gif, &Default::default())?;
/// # Ok::<(), inlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The size of a cell.
    pub scale: Option<Scale>,
    /// How many generations a GIF runs, on a copy of the pattern, after its first frame.
    pub generations: BigUint,
    /// Generations from one frame of a GIF to the next.
    pub frame_step: Option<BigUint>,
    /// Frames a second, up to 50.
    pub frame_rate: Option<f64>,
}

/// Whether a picture has grey lines between its cells. They need a scale of 4 or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GridLines {
    /// It has none.
    #[default]
    Off,
    /// It has them if its scale allows.
    Auto,
    /// The default scale makes room for them, unless the pattern is so large that it is shown as
    /// densities. Asking for too small a scale is an error.
    On,
}
