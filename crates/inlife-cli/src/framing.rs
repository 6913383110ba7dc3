//! The flags that crop, rotate, flip and shift the result of a run.

use crate::numbers;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use inlife::format::Framing;
use inlife::{BigInt, BigUint, Rect, Symmetry};

const ROTATIONS: &[(&str, Symmetry)] =
    &[("90", Symmetry::ROTATE_90), ("180", Symmetry::ROTATE_180), ("270", Symmetry::ROTATE_270)];
const FLIPS: &[(&str, Symmetry)] = &[("x", Symmetry::FLIP_X), ("y", Symmetry::FLIP_Y)];

#[derive(clap::Args)]
#[command(next_help_heading = "After the generations, in this order")]
pub struct Flags {
    /// Keep only this rectangle, which is then the frame of a grid or a picture
    #[arg(long, value_name = "X,Y,WxH", value_parser = rectangle, allow_hyphen_values = true)]
    crop: Option<Rect>,

    /// Rotate clockwise: the plane about the cell (0, 0), and a board within its frame
    #[arg(long, value_name = "DEGREES", value_parser = symmetry(ROTATIONS))]
    #[arg(allow_negative_numbers = true)]
    rotate: Option<Symmetry>,

    /// Swap left and right (x), or top and bottom (y)
    #[arg(long, value_name = "AXIS", value_parser = symmetry(FLIPS))]
    flip: Option<Symmetry>,

    /// Move the cells right and down; on a board, none may leave it
    #[arg(long, value_name = "DX,DY", value_parser = offset, allow_hyphen_values = true)]
    shift: Option<(BigInt, BigInt)>,
}

impl Flags {
    pub fn framing(&self) -> Framing {
        let symmetry =
            self.rotate.into_iter().chain(self.flip).fold(Symmetry::IDENTITY, Symmetry::then);
        Framing { crop: self.crop.clone(), symmetry, shift: self.shift.clone().unwrap_or_default() }
    }
}

fn symmetry(names: &'static [(&str, Symmetry)]) -> impl TypedValueParser<Value = Symmetry> {
    let find = |name: String| names.iter().find(|it| it.0 == name).expect("clap checked it").1;
    PossibleValuesParser::new(names.iter().map(|it| it.0)).map(find)
}

/// `-10,0,40x20`.
fn rectangle(text: &str) -> Result<Rect, &'static str> {
    let rectangle = text.rsplit_once(',').and_then(|(corner, size)| {
        let ((x, y), (width, height)) = (offset(corner).ok()?, size.split_once(['x', 'X', '×'])?);
        Some(Rect::new(x, y, magnitude(width)?, magnitude(height)?)).filter(|it| !it.is_empty())
    });
    rectangle.ok_or("expected a corner and a size of 1x1 or more, as in -10,0,40x20")
}

/// `-3,4`.
fn offset(text: &str) -> Result<(BigInt, BigInt), &'static str> {
    let pair = text.split_once(',').and_then(|(x, y)| coordinate(x).zip(coordinate(y)));
    pair.ok_or("expected two whole numbers of up to 2^1000, as in -3,4")
}

fn coordinate(text: &str) -> Option<BigInt> {
    match text.trim().strip_prefix('-') {
        Some(rest) => magnitude(rest).map(|it| -BigInt::from(it)),
        None => magnitude(text).map(BigInt::from),
    }
}

/// Any number of digits, or a count as `--generations` takes it, such as `1e9` or `2^100`.
fn magnitude(text: &str) -> Option<BigUint> {
    text.parse().ok().or_else(|| numbers::generations(text).ok())
}
