//! Telling which format a text is in, and where in it the grid lies.

use crate::short_files::{cells, from, read, read_with, refusal};
use inlife::format::{self, Format};

#[test]
fn only_gollys_plaintext_lies_on_the_plane() {
    for rows in [
        ".O./..O/OOO",
        "...../..O../...O./.OOO.",
        "A glider/.O./..O/OOO",
        "!/.*./..*/***",
        ".#./..#/###/!A glider",
        ".*/..*/***",
        ".x/..O/o*X",
    ] {
        assert_eq!(cells(&read(rows).pattern), "plane 010/001/111", "{rows:?}");
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, expected) in
        [("a.cells", "plane 111"), ("a.CELLS", "plane 111"), ("a.txt", "000/111")]
    {
        std::fs::write(folder.path().join(name), "...\n***\n").unwrap();
        assert_eq!(cells(&format::load(folder.path().join(name), None).unwrap().pattern), expected);
    }
}

#[test]
fn pairs_of_numbers_are_coordinates_only_when_the_format_is_named() {
    for rows in ["4 5/5 5/6 5", "10 10/4 5/5 5/6 5", "-1,0/0,0/1,0", "0 0/1 0/2 0"] {
        assert!(refusal(rows).contains("--from life106"), "{rows:?}");
    }
    let pattern = read_with("4 5/5 5/6 5", &from(Format::Life106)).unwrap().pattern;
    assert_eq!(crate::texts::live(&pattern), [(4, 5), (5, 5), (6, 5)]);
}

#[test]
fn a_format_that_is_named_is_not_guessed() {
    for (rows, format, expected) in [
        (".../OOO", Format::Txt, "000/111"),
        (".../***", Format::Cells, "plane 111"),
        ("0 1/1 1", Format::Life106, "plane 11"),
        ("ooo", Format::Rle, "plane 111"),
        ("[[0,1]]", Format::Json, "01"),
        ("P1 2 1 0 1", Format::Pbm, "01"),
    ] {
        assert_eq!(cells(&read_with(rows, &from(format)).unwrap().pattern), expected, "{format}");
    }
    for &format in Format::ALL.iter().filter(|it| ![Format::Csv, Format::Txt].contains(it)) {
        assert!(read_with("0,1,0/0,1,0", &from(format)).is_err(), "{format}");
    }
    assert!(read_with("[[0,1]]", &from(Format::Csv)).is_err());
}

#[test]
fn an_object_is_read_if_exactly_one_value_is_a_list_of_rows() {
    for rows in [
        r#"{"title":"bar","life":[[0,0,0],[1,1,1],[0,0,0]]}"#,
        r#"{/  "size": [3, 3],/  "life": [/[0,0,0],/[1,1,1],/[0,0,0]/],/  "by": {"name": "I"}/}"#,
        r#"{"a \"[[1]]\" } # \\":1,"life":[[0,0,0],[1,1,1],[0,0,0]]}"#,
    ] {
        let loaded = read(rows);
        assert_eq!((&*cells(&loaded.pattern), loaded.warnings), ("000/111/000", vec![]));
    }
    assert!(refusal(r#"{"before":[[0]],"after":[[1]]}"#).starts_with("1:25: expected one list"));
    assert!(refusal(r#"{"row":[0,1]}"#).starts_with("1:1: expected a list of rows"));
    assert!(refusal(r#"{"life":[[0]],"title":"b"#).contains("the end of the input"));
}
