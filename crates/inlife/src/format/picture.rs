//! What PNG and GIF share: the choice of a scale, and of the part of the pattern that is shown.

use crate::geometry::Rect;
use crate::pattern::{Pattern, Window};
use crate::words::quoted;
use crate::{Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::fmt;
use std::str::FromStr;

/// A small pattern is magnified to about this many pixels, but by no more than `MOST_MAGNIFIED`.
const PLEASANT_SIDE: u32 = 512;
const MOST_MAGNIFIED: u32 = 16;

/// The most pixels in a picture that is held in memory: a GIF's frame or a picture of densities.
const MOST_PIXELS: u64 = 1 << 26;

/// How a PNG or a GIF is drawn. What is `None` is chosen to suit the pattern.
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

/// Pixels along the side of a cell: a whole number such as `8`, or one over a power of two such as
/// `1/4`, where each pixel shows the density of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub(super) pixels: usize,
    /// As in [`Window`].
    pub(super) zoom: u32,
}

impl Scale {
    pub(super) const ONE: Self = Self { pixels: 1, zoom: 0 };

    /// A scale for `area`: whole cells if no side is longer than `whole_side`, and else densities
    /// in at most `dense_side` pixels.
    pub(super) fn fitting(area: &Rect, whole_side: u32, dense_side: u32) -> Self {
        let side = area.longer_side();
        match side.to_u32().filter(|&side| side <= whole_side) {
            Some(side) => {
                Self { pixels: (PLEASANT_SIDE / side).clamp(1, MOST_MAGNIFIED) as usize, zoom: 0 }
            }
            None => Self { pixels: 1, zoom: ((side - 1u8) / dense_side).bits() as u32 },
        }
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let scale = match text.strip_prefix("1/") {
            _ if text.len() > 400 => None,
            Some(cells) => (cells.parse::<BigUint>().ok().filter(|cells| cells.count_ones() == 1))
                .map(|cells| Self { pixels: 1, zoom: cells.bits() as u32 - 1 }),
            None => (text.parse().ok().filter(|pixels| (1..=1024).contains(pixels)))
                .map(|pixels| Self { pixels, zoom: 0 }),
        };
        scale.ok_or_else(|| {
            let wanted = "a scale from 1 to 1024, or one of 1/2, 1/4, 1/8 and so on";
            Error::Invalid(format!("expected {wanted}, found {}", quoted(text)))
        })
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.zoom {
            0 => write!(f, "{}", self.pixels),
            zoom => write!(f, "1/{}", BigUint::from(1u8) << zoom),
        }
    }
}

/// A picture cannot be empty, so that of nothing shows one dead cell.
pub(super) fn one_cell() -> Rect {
    Rect::new(0, 0, 1u8, 1u8)
}

/// The window that shows `area`, before it is magnified, unless the picture would be too large.
pub(super) fn window(pattern: &Pattern, area: &Rect, scale: Scale) -> Result<Window> {
    let Rect { x, y, width, height } = pattern.pixels_over(area, scale.zoom);
    check_size(&width * scale.pixels, &height * scale.pixels, u16::MAX.into(), MOST_PIXELS)?;
    let [width, height] = [width, height].map(|side| side.to_usize().expect("it was checked"));
    Ok(Window { x, y, zoom: scale.zoom, width, height })
}

pub(super) fn check_size(width: BigUint, height: BigUint, longest: u32, most: u64) -> Result<()> {
    if *(&width).max(&height) > longest.into() || &width * &height > most.into() {
        return Err(Error::TooBig(format!(
            "a picture of {width}x{height} pixels is too large: choose a smaller scale"
        )));
    }
    Ok(())
}

/// The rows with each pixel repeated `times` across and `times` down.
pub(super) fn magnified<'a>(rows: impl Iterator<Item = &'a [u8]>, times: usize) -> Vec<u8> {
    let mut pixels = Vec::new();
    for row in rows {
        let start = pixels.len();
        pixels.resize(start + row.len() * times, 0);
        let cells = pixels[start..].chunks_exact_mut(times).zip(row);
        cells.filter(|it| *it.1 != 0).for_each(|(wide, &pixel)| wide.fill(pixel));
        (1..times).for_each(|_| pixels.extend_from_within(start..start + row.len() * times));
    }
    pixels
}
