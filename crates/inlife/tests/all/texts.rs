//! Patterns from text and as text, and their cells as coordinates.

use inlife::Pattern;
use inlife::format::{self, Format};

pub const PATTERN_FORMATS: [Format; 5] =
    [Format::Rle, Format::Cells, Format::Life105, Format::Life106, Format::Macrocell];

#[track_caller]
pub fn read(text: &str) -> Pattern {
    match format::read(text.as_bytes(), Some(1 << 30)) {
        Ok(loaded) => loaded.pattern,
        Err(error) => panic!("{error}\n{text}"),
    }
}

#[track_caller]
pub fn refusal(text: &str) -> String {
    format::read(text.as_bytes(), Some(1 << 30)).expect_err(text).to_string()
}

pub fn try_write(pattern: &Pattern, format: Format) -> inlife::Result<String> {
    let mut bytes = Vec::new();
    format::write(pattern, &format.into(), &mut bytes, &Default::default())?;
    Ok(String::from_utf8(bytes).unwrap())
}

#[track_caller]
pub fn write(pattern: &Pattern, format: Format) -> String {
    try_write(pattern, format).unwrap()
}

#[track_caller]
pub fn run(mut pattern: Pattern, generations: u64) -> Pattern {
    pattern.advance(generations).unwrap();
    pattern
}

/// The live cells in reading order, found without any reader or writer.
pub fn live(pattern: &Pattern) -> Vec<(i64, i64)> {
    let Some(rect) = pattern.board_rect().or(pattern.bounding_box()) else { return vec![] };
    let copy = pattern.as_plane().map(|plane| plane.to_board(&rect, None).unwrap());
    let board = copy.as_ref().or(pattern.as_board()).unwrap();
    let (left, top) = (i64::try_from(rect.x).unwrap(), i64::try_from(rect.y).unwrap());
    let places = (0..board.height()).flat_map(|y| (0..board.width()).map(move |x| (x, y)));
    let places = places.filter(|&(x, y)| board.get(x, y));
    places.map(|(x, y)| (left + x as i64, top + y as i64)).collect()
}

/// A soup as RLE with no counts, `width` by `height`, whose corner is at `(x, y)`.
pub fn soup_rle(rule: &str, (x, y): (i64, i64), width: usize, height: usize, seed: u64) -> String {
    let row = |row: Vec<bool>| String::from_iter(row.iter().map(|&on| if on { 'o' } else { 'b' }));
    let cells = crate::soups::cells(&crate::soups::soup(width, height, seed));
    let body = Vec::from_iter(cells.into_iter().map(row)).join("$\n");
    format!("#CXRLE Pos={x},{y}\nx = {width}, y = {height}, rule = {rule}\n{body}!\n")
}

/// Blocks that fill a square of this level, one in each 8×8.
pub fn field_of_blocks(level: u32) -> String {
    let node = |level| format!("{level} {0} {0} {0} {0}\n", level - 3);
    format!("[M2]\n$.**$.**$\n{}", String::from_iter((4..=level).map(node)))
}
