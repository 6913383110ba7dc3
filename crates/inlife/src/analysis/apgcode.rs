//! apgcodes, Catagolue's names for objects: `xs4_33` is the block, and `xq4_153` the glider.
//!
//! After the `_`, the cells are cut into bands five rows high, joined by `z`. Each column of a
//! band is a digit from `0` to `v`, with the top cell in the lowest bit. `w` and `x` are two and
//! three empty columns, and `y0` to `yz` are 4 to 39. Of all phases and orientations, the code is
//! the shortest, and then the first in ASCII order.

use crate::geometry::Symmetry;
use crate::pattern::Pattern;
use crate::plane::PlaneBuilder;
use crate::run::Context;
use crate::words::quoted;
use crate::{Error, Result};
use num_bigint::BigUint;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The most live cells, and the longest side, of a phase that gets a code.
const MOST_CELLS: u16 = 10_000;

pub(super) fn is_small(pattern: &Pattern) -> bool {
    let rect = pattern.bounding_box().unwrap_or_default();
    pattern.population().max(rect.width).max(rect.height) <= MOST_CELLS.into()
}

/// The part between the `x` and the `_`.
pub(crate) fn prefix(population: &BigUint, period: u64, moves: bool) -> String {
    match (moves, period) {
        (false, 1) => format!("s{population}"),
        (false, _) => format!("p{period}"),
        (true, _) => format!("q{period}"),
    }
}

/// The part after the `_` for an object on the plane, unless some phase is too large. Orientations
/// in which the rule would act differently are left out.
pub(crate) fn encode(
    mut object: Pattern,
    period: u64,
    context: &Context,
) -> Result<Option<String>> {
    let symmetries = object.rule().symmetries();
    let (mut cells, mut keys) = (Vec::new(), Vec::new());
    let (mut best, mut code) = (Vec::new(), Vec::new());
    for phase in 0..period {
        if phase > 0 {
            object.run(1_u8, context)?;
        }
        if !is_small(&object) {
            return Ok(None);
        }
        cells.clear();
        object.for_each_run(|x, y, length| {
            cells.extend((x..x + length).map(|x| [x as i32, y as i32]));
            Ok(())
        })?;
        for &symmetry in &symmetries {
            spell(&cells, symmetry, &mut keys, &mut code);
            if best.is_empty() || (code.len(), &code) < (best.len(), &best) {
                std::mem::swap(&mut best, &mut code);
            }
        }
    }
    Ok(Some(best.into_iter().map(char::from).collect()))
}

/// Spells the image of `cells` under `symmetry` into `code`. `keys` is scratch space.
fn spell(cells: &[[i32; 2]], symmetry: Symmetry, keys: &mut Vec<u32>, code: &mut Vec<u8>) {
    let images = || cells.iter().map(|&cell| symmetry.apply(cell));
    let [left, top] = images().fold([i32::MAX; 2], |[a, b], [x, y]| [a.min(x), b.min(y)]);
    // From the top bits down: the band, the column, and the row within the band.
    let key = |[x, y]: [i32; 2]| (y as u32 / 5) << 19 | (x as u32) << 3 | (y as u32 % 5);
    keys.clear();
    keys.extend(images().map(|[x, y]| key([x - left, y - top])));
    keys.sort_unstable();
    code.clear();
    let (mut band, mut next_x) = (0, 0);
    for column in keys.chunk_by(|a, b| a >> 3 == b >> 3) {
        while band < column[0] >> 19 {
            code.push(b'z');
            (band, next_x) = (band + 1, 0);
        }
        let x = (column[0] >> 3 & 0xFFFF) as usize;
        let mut gap = x - next_x;
        while gap >= 4 {
            code.extend([b'y', DIGITS[gap.min(39) - 4]]);
            gap -= gap.min(39);
        }
        code.extend_from_slice([&b""[..], b"0", b"w", b"x"][gap]);
        code.push(DIGITS[column.iter().map(|key| 1 << (key & 7)).sum::<usize>()]);
        next_x = x + 1;
    }
}

/// The cells that `code` names, with their corner at (0, 0). `None` if it does not begin as a code.
pub(crate) fn decode(code: &str) -> Option<Result<Pattern>> {
    let (prefix, bands) = code.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    let pattern = match (kind, number.parse::<u64>().ok()?) {
        ("xp" | "xq", _) => cells(bands),
        ("xs", claimed) => cells(bands).and_then(|still| match still.population() {
            found if found == claimed.into() => Ok(still),
            found => Err(Error::Invalid(format!("it has {found} cells, not {claimed}"))),
        }),
        ("yl", _) => Err(Error::Invalid("only xs, xp and xq codes hold a shape".into())),
        _ => return None,
    };
    Some(pattern.map_err(|error| match error {
        Error::Invalid(why) => Error::Invalid(format!("apgcode {}: {why}", quoted(code))),
        other => other,
    }))
}

fn cells(bands: &str) -> Result<Pattern> {
    let mut cells = PlaneBuilder::default();
    let (mut x, mut top) = (0, 0);
    let mut digits = bands.chars().map(|c| c.to_digit(36).map(i64::from).ok_or(c));
    let unexpected = |c| Error::Invalid(format!("expected a letter or a digit, found {c:?}"));
    let cut_short = || Error::Invalid("it is cut short".into());
    if bands.is_empty() {
        return Err(cut_short());
    }
    while let Some(digit) = digits.next() {
        match digit.map_err(unexpected)? {
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + digits.next().ok_or_else(cut_short)?.map_err(unexpected)?,
            35 => (x, top) = (0, top + 5),
            column => {
                for row in (0..5).filter(|row| column >> row & 1 == 1) {
                    cells.add_run(x, top + row, 1)?;
                }
                x += 1;
            }
        }
    }
    cells.finish(Default::default()).map(Pattern::from)
}
