//! What is written opens again: the files of an earlier version, seeded cases, and extreme ones.

use crate::file_properties::{slips_never_change_the_size, what_is_written_reads_back};
use crate::texts::{PATTERN_FORMATS, live, read, soup_rle, write};
use inlife::format::{self, Format, Picture, Style};
use inlife::{BigUint, Board, Extent, Notes, Options, Pattern, builtin};
use std::path::Path;

/// Runs `property` on many strings of seeded bytes.
fn for_seeds(count: usize, property: fn(&[u8])) {
    let bits = Board::random(8 * 400, count, 0.5, 1, None).unwrap();
    for y in 0..count {
        property(&Vec::from_iter(bits.row(y).iter().flat_map(|word| word.to_le_bytes())));
    }
}

#[test]
fn a_slip_in_one_or_two_rows_never_changes_the_size_of_a_grid() {
    for_seeds(50_000, slips_never_change_the_size);
}

#[test]
fn whatever_is_written_as_cells_reads_back_as_the_same_cells() {
    for_seeds(3_000, what_is_written_reads_back);
}

fn saved_by_first_version(name: &str) -> Pattern {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved-by-0.1.0").join(name);
    let loaded = format::load(path, None).unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!((loaded.lost, loaded.warnings), (None, vec![]), "{name}");
    loaded.pattern
}

fn glider_notes() -> Notes {
    let comments = ["A comment, à la carte.", "", "  Indented"].map(String::from).into();
    Notes { name: Some("Glider".into()), author: Some("Richard K. Guy".into()), comments }
}

#[test]
fn pattern_files_of_the_first_version_open_whole() {
    let worlds = [("plane", "B36/S23"), ("torus", "B36/S23:T8,6")];
    let names = PATTERN_FORMATS
        .iter()
        .flat_map(|format| worlds.map(|(world, rule)| (format!("{world}.{format}"), rule)));
    for (name, rule) in names.chain([("plane.rle.gz".into(), "B36/S23")]) {
        let glider = saved_by_first_version(&name);
        assert_eq!(live(&glider), [(-2, -2), (-1, -1), (-3, 0), (-2, 0), (-1, 0)], "{name}");
        assert_eq!(glider.bounded_rule().to_string(), rule, "{name}");
        assert_eq!((glider.generation(), glider.notes()), (&7u8.into(), &glider_notes()), "{name}");
    }
}

#[test]
fn grid_files_of_the_first_version_open_whole() {
    let cells = [(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)];
    let board = Board::from_fn(8, 6, |x, y| cells.contains(&(x, y))).unwrap();
    for extension in ["json", "csv", "tsv", "txt", "npy", "pbm", "png", "csv.gz"] {
        let grid = saved_by_first_version(&format!("grid.{extension}"));
        assert_eq!(grid.as_board(), Some(&board), "{extension}");
    }
    assert_eq!(saved_by_first_version("grid.png").notes(), &glider_notes());
    assert_eq!(
        saved_by_first_version("grid.pbm").notes().comments,
        ["Glider", "Richard K. Guy", "A comment, à la carte.", "", "Indented"]
    );
}

/// Saves `pattern` and loads it within one memory limit, unless it is refused and no file is made.
fn reloaded(pattern: &Pattern, style: impl Into<Style>, limit: usize) -> Result<Pattern, String> {
    let folder = tempfile::tempdir().unwrap();
    let (path, max_memory) = (folder.path().join("file"), Some(limit));
    match format::save(pattern, &style.into(), &path, &Options { max_memory, ..Options::default() })
    {
        Ok(()) => Ok(format::load(&path, max_memory).unwrap().pattern),
        Err(error) if path.exists() => panic!("a file is left after: {error}"),
        Err(error) => Err(error.to_string()),
    }
}

fn full_board(width: usize, height: usize) -> Pattern {
    Board::random(width, height, 1.0, 0, None).unwrap().into()
}

#[test]
fn long_runs_on_a_bounded_grid_take_only_the_memory_of_its_board() {
    for (width, height) in [(70_000_000, 1), (20_000, 20_000), (1000, 100_000)] {
        let board = full_board(width, height);
        let limit = 2 * width.div_ceil(64) * 8 * height + (4 << 20);
        let again = reloaded(&board, Format::Rle, limit).unwrap();
        assert!(again.as_board() == board.as_board(), "{width}x{height}");
    }
}

#[test]
fn runs_land_on_a_bounded_grid_where_they_do_on_the_plane() {
    for left in [-200, -137, -136, -135, -73, -1] {
        let soup = |rule| soup_rle(rule, (left, -2), 131, 4, 3);
        let runs =
            |rule| format!("#CXRLE Pos={left},0\nx = 0, y = 0, rule = {rule}\nob198o$63b130obo!");
        assert_eq!(live(&read(&soup("B3/S23:P400,4"))), live(&read(&soup("B3/S23"))));
        assert_eq!(live(&read(&runs("B3/S23:P400,4"))), live(&read(&runs("B3/S23"))));
    }
}

#[test]
fn gliders_that_have_flown_2_to_the_62_cells_each_way_read_back() {
    let mut pattern = builtin::pattern("r-pentomino").unwrap();
    pattern.advance_with(BigUint::from(1u8) << 64, &Options::default()).unwrap();
    for format in [Format::Life105, Format::Life106] {
        let refusal = reloaded(&pattern, format, 1 << 28).err().unwrap();
        assert!(refusal.contains("2^63") && refusal.contains(".mc"), "{refusal}");
    }
    let mut pattern = builtin::pattern("r-pentomino").unwrap();
    pattern.advance_with(BigUint::from(3u8) << 62, &Options::default()).unwrap();
    for format in [Format::Rle, Format::Life105, Format::Life106] {
        let again = reloaded(&pattern, format, 1 << 28).unwrap();
        assert_eq!(write(&again, Format::Rle), write(&pattern, Format::Rle), "{format}");
    }
}

#[test]
fn a_file_that_would_not_read_back_within_the_memory_limit_is_not_written() {
    let soup = Pattern::from(Board::random(3000, 3000, 0.5, 1, None).unwrap());
    for format in [Format::Json, Format::Csv, Format::Rle, Format::Cells, Format::Life106] {
        let refusal = reloaded(&soup, format, 4 << 20).err().unwrap();
        assert!(refusal.contains("read back"), "{format}: {refusal}");
    }
    assert!(reloaded(&soup, Format::Pbm, 4 << 20).unwrap().as_board() == soup.as_board());
    let picture = Picture { scale: Some("2".parse().unwrap()), ..Picture::default() };
    let refusal = reloaded(&soup, Style::from(Format::Png).with_picture(picture), 4 << 20);
    assert!(refusal.err().unwrap().contains("read back"));

    // These files are short enough, but their cells take more memory on the way in.
    let sparse = Pattern::from(Board::random(3_000_000, 2, 0.02, 1, None).unwrap());
    assert!(reloaded(&sparse, Format::Life106, 16 << 20).err().unwrap().contains("read back"));
    // Life 1.05 already needs more than this to gather a band of rows into blocks.
    assert!(reloaded(&sparse, Format::Life105, 12 << 20).err().unwrap().contains("memory limit"));

    // A quadtree holds a long line in a few squares, and a reader of runs needs them all.
    let mut line = full_board(2_000_000, 1);
    line.reshape(Some(Extent::Infinite), None, None).unwrap();
    assert!(reloaded(&line, Format::Rle, 4 << 20).err().unwrap().contains("read back"));
    for (format, limit) in [(Format::Macrocell, 4 << 20), (Format::Rle, 40 << 20)] {
        assert_eq!(reloaded(&line, format, limit).unwrap().population(), line.population());
    }
}

#[test]
fn a_grid_with_no_cells_is_never_an_empty_line() {
    assert_eq!(write(&read("x = 0, y = 0\n!"), Format::Csv), "0\n");
    assert!(reloaded(&read("[]"), Format::Txt, 1 << 20).err().unwrap().contains("write json"));
}
