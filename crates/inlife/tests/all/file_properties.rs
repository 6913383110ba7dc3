//! Two properties of the readers and the writers. A string of bytes chooses the case, so the seeded
//! tests and the fuzz targets both run this code.

use inlife::format::{self, Format, Style};
use inlife::{BigInt, Board, Edges, Extent, Options, Pattern, Plane, Rule};

/// Bytes that are used up as choices. Once they run out, every choice is the first.
struct Choices<'a>(std::slice::Iter<'a, u8>);

impl Choices<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.0.next().map_or(0, |&byte| usize::from(byte) % count)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn board(&mut self, width: usize, height: usize) -> Board {
        let live_in_eight = self.pick(&[4, 4, 1, 7, 0, 8]);
        Board::from_fn(width, height, |_, _| self.below(8) < live_in_eight).unwrap()
    }
}

/// A dead cell, a live one, and what stands between two.
const SPELLINGS: [[&str; 3]; 20] = [
    ["0", "1", ""],
    ["0", "1", ","],
    ["0", "1", ", "],
    ["0", "1", ";"],
    ["0", "1", "\t"],
    ["0", "1", " "],
    ["0", "1", "|"],
    ["0.0", "1.0", ","],
    ["0.00e+00", "1.00e+00", " "],
    ["\"0\"", "\"1\"", ","],
    ["false", "true", ","],
    ["False", "True", " "],
    [".", "#", ""],
    [".", "*", ""],
    [".", "o", ""],
    ["-", "X", ""],
    ["0", "X", ""],
    ["_", "█", ""],
    [".", "#", " "],
    [".", "x", ","],
];

fn rows_of(board: &Board, [dead, live, separator]: [&str; 3]) -> Vec<String> {
    let row = |y| (0..board.width()).map(move |x| if board.get(x, y) { live } else { dead });
    (0..board.height()).map(|y| Vec::from_iter(row(y)).join(separator)).collect()
}

/// The size that `text` is read at, or in which it runs once it is given edges.
fn size_of(text: &str) -> Option<(usize, usize)> {
    let mut pattern = format::read(text.as_bytes(), Some(1 << 24)).ok()?.pattern;
    let framed = pattern.reshape(Some(Extent::Bounded(Edges::Dead)), None, None);
    framed.unwrap_or_else(|error| panic!("{text:?} is no longer a grid: {error}"));
    pattern.as_board().map(|board| (board.width(), board.height()))
}

/// Replacing one character in each of one or two rows of a grid, 3×3 or larger, gives an error or a
/// grid of the same size.
pub fn slips_never_change_the_size(choices: &[u8]) {
    let mut choices = Choices(choices.iter());
    let (width, height) = (3 + choices.below(4), 3 + choices.below(4));
    let spelling = choices.pick(&SPELLINGS);
    let brackets = choices.pick(&[["", ""], ["", ""], ["", ""], ["[", "]"], ["[", "],"]]);
    let is_digits = spelling[1].len() > 1 && spelling[1].is_ascii() || spelling[1] == "1";
    let fits_brackets = is_digits && [",", ", ", " "].contains(&spelling[2]);
    let [start, end] = if fits_brackets { brackets } else { ["", ""] };
    let (above, below) = match end {
        "]," => ("[\n", "\n]"),
        _ => choices.pick(&[("", ""), ("", "\n"), ("My board\n", "\n"), ("# A note\n", "\n")]),
    };
    let line_end = choices.pick(&["\n", "\r\n"]);
    let (first, gap) = (choices.below(height), choices.below(height));
    let slips = [first, (first + gap) % height].map(|y| {
        let usual = b"#!$/-.,; \t012Oox*[]";
        let slip = [choices.pick(usual), b' ' + choices.below(95) as u8][choices.below(2)];
        let is_at_start = choices.below(3) == 0;
        (y, choices.below(256) * usize::from(!is_at_start), char::from(slip))
    });
    let rows = rows_of(&choices.board(width, height), spelling);
    let mut rows = Vec::from_iter(rows.iter().map(|row| format!("{start}{row}{end}")));
    let text_of = |rows: &[String]| format!("{above}{}{below}", rows.join(line_end));
    let valid = text_of(&rows);
    // With no dead symbol, the spaces between the cells are dead cells themselves.
    let has_spaces = spelling[2] == " " && !is_digits;
    let columns = if has_spaces && !valid.contains('.') { 2 * width - 1 } else { width };
    assert_eq!(size_of(&valid), Some((columns, height)), "{valid:?}");

    for &(y, x, slip) in &slips[..if gap == 0 { 1 } else { 2 }] {
        let mut row = Vec::from_iter(rows[y].chars());
        let x = x % row.len();
        row[x] = slip;
        rows[y] = String::from_iter(row);
    }
    let text = text_of(&rows);
    match size_of(&text) {
        Some(size) if size == (2 * width - 1, height) && has_spaces => {}
        Some(size) if !starts_with_comment_or_header(&rows[0]) => {
            assert_eq!(size, (width, height), "{text:?}");
        }
        _ => {}
    }
}

/// Whether a first row has become what the manual says is never a row.
fn starts_with_comment_or_header(row: &str) -> bool {
    let fields = row.split([',', ';', '\t', '|', ' ']).map(|field| field.trim_matches('"'));
    let numbers = Vec::from_iter(fields.filter_map(|field| field.parse::<f64>().ok()));
    let has_corner = row.starts_with([' ', ',', ';', '\t', '|']);
    row.starts_with("# ") || numbers == [0.0, 1.0, 2.0] || has_corner && numbers == [0.0, 1.0]
}

/// Files whose styles differ from those of their formats.
const SAMPLES: [&str; 12] = [
    "Title\n2 1\n0 1\n",
    "2\n3\n010\n001\n",
    "a,b,c\n0,1,0\n",
    ",0,1\n0,0,1\n1,0,1\n2,1,1\n",
    "[0, 1]\n[1, 0]\n",
    "{\"title\": \"bar\", \"life\": [[0,1]]}",
    "Generation 1:\n2 3\n.*.\n..*\n",
    "  .#.\n  ..#\n",
    " # \n## \n",
    "0X\n00\n",
    ". # .\n",
    ".O.\n..O\n",
];

/// Whatever is written as cells, in any format or style, reads back as the same cells.
pub fn what_is_written_reads_back(choices: &[u8]) {
    let mut choices = Choices(choices.iter());
    let formats = Vec::from_iter(Format::ALL.iter().copied().filter(|&it| it != Format::Gif));
    let sample = [choices.pick(&SAMPLES), "P1 1 1 0"][choices.below(8) / 7];
    let is_plain = choices.below(2) == 0;
    let style = match is_plain {
        true => Style::from(choices.pick(&formats)),
        false => format::read(sample.as_bytes(), None).unwrap().style,
    };
    let is_gzipped = choices.below(8) == 7;
    let style = if is_gzipped { style.for_output(None, Some("a.gz".as_ref())) } else { style };
    let (width, height) = (choices.pick(&[1, 2, 3, 3, 5, 64, 67]), 1 + choices.below(5));
    let world = choices.below(5);
    let corner = [0; 2].map(|_| BigInt::from(choices.pick(&[0, 1, -1])) << choices.below(70));
    let board = choices.board(width, height);
    let mut pattern = match world {
        0 => Plane::from_board(&board, corner[0].clone(), corner[1].clone()).unwrap().into(),
        _ => Pattern::from(board),
    };
    let suffix = [format!("T{},{}", width + 2, height + 1), format!("T0,{height}")];
    if let Some(suffix) = world.checked_sub(3).map(|index| &suffix[index]) {
        pattern
            .set_bounded_rule(format!("{}:{suffix}", Rule::LIFE).parse().unwrap(), None)
            .unwrap();
    }

    let mut file = Vec::new();
    if let Err(error) = format::write(&pattern, &style, &mut file, &Options::default()) {
        return assert!(!is_plain, "{}: {error}", style.format());
    }
    let text = String::from_utf8_lossy(&file);
    let again = format::read(&file[..], None).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(live_cells(&again.pattern), live_cells(&pattern), "{text:?}");
    if pattern.is_grid() && again.pattern.as_plane().is_none() {
        assert_eq!(again.pattern.as_board(), pattern.as_board(), "{text:?}");
    } else if pattern.as_plane().is_some() && again.pattern.as_plane().is_some() && is_plain {
        assert_eq!(again.pattern.bounding_box(), pattern.bounding_box(), "{text:?}");
    }
}

/// The live cells, counted from the corner of their bounding box.
fn live_cells(pattern: &Pattern) -> Vec<(usize, usize)> {
    let board = pattern.to_grid(None).unwrap();
    let (columns, rows) = board.bounding_box().unwrap_or_default();
    let places = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
    let live = places.filter(|&(x, y)| board.get(x, y));
    live.map(|(x, y)| (x - columns.start, y - rows.start)).collect()
}
