//! Reading and writing small text files whose rows are joined by `/`.

use inlife::format::{self, Format, Loaded, ReadOptions};
use inlife::{Options, Pattern};

pub fn read_with(rows: &str, options: &ReadOptions) -> Result<Loaded, String> {
    let text = rows.replace('/', "\n") + "\n";
    format::read_with(text.as_bytes(), options).map_err(|error| error.to_string())
}

pub fn read(rows: &str) -> Loaded {
    read_with(rows, &ReadOptions::default()).unwrap_or_else(|error| panic!("{rows:?}: {error}"))
}

pub fn refusal(rows: &str) -> String {
    read_with(rows, &ReadOptions::default()).err().unwrap_or_else(|| panic!("{rows:?} was read"))
}

pub fn alive(symbols: &str) -> ReadOptions<'_> {
    ReadOptions { alive: Some(symbols), ..ReadOptions::default() }
}

pub fn from(format: Format) -> ReadOptions<'static> {
    ReadOptions { format: Some(format), ..ReadOptions::default() }
}

/// The cells as digits, after "plane" if that is where they lie.
pub fn cells(pattern: &Pattern) -> String {
    let board = pattern.to_grid(None).unwrap();
    let row =
        |y| String::from_iter((0..board.width()).map(|x| ['0', '1'][usize::from(board.get(x, y))]));
    let world = if pattern.is_grid() { "" } else { "plane " };
    world.to_owned() + &Vec::from_iter((0..board.height()).map(row)).join("/")
}

/// The file as `--in-place` leaves it after one generation.
pub fn next(mut loaded: Loaded) -> Result<String, String> {
    loaded.pattern.advance(1).unwrap();
    let mut bytes = Vec::new();
    format::write(&loaded.pattern, &loaded.style, &mut bytes, &Options::default())
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8(bytes).unwrap().strip_suffix('\n').unwrap().replace('\n', "/"))
}

#[track_caller]
pub fn assert_read(cases: &[(&str, &str)]) {
    for (rows, expected) in cases {
        assert_eq!(cells(&read(rows).pattern), *expected, "{rows:?}");
    }
}

/// Each case is a file, the line that is blamed, and a part of the message.
#[track_caller]
pub fn assert_refused(cases: &[(&str, usize, &str)]) {
    for (rows, line, cause) in cases {
        let message = refusal(rows);
        assert!(
            message.starts_with(&format!("{line}:")) && message.contains(cause),
            "{rows:?}: {message}"
        );
    }
}
