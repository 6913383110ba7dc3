//! The size of a cell in a picture.

use crate::words::quoted;
use crate::{Error, Result};
use num_bigint::BigUint;
use std::fmt;
use std::str::FromStr;

/// Pixels along the side of a cell: a whole number such as `8`, or one over a power of two such as
/// `1/4`, where each pixel shows the density of its cells. It parses from, and prints as, those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub(crate) pixels: usize,
    /// As in [`Window`](super::Window).
    pub(crate) zoom: u32,
}

impl Scale {
    /// A pixel for each cell.
    pub const ONE: Self = Self { pixels: 1, zoom: 0 };

    /// A cell is this many pixels on a side, from 1 to 1024.
    pub fn magnified(pixels: usize) -> Result<Self> {
        pixels.to_string().parse()
    }

    /// A pixel is this many cells on a side, which must be a power of two.
    pub fn reduced(cells: u64) -> Result<Self> {
        format!("1/{cells}").parse()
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
