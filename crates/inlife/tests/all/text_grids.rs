//! Grids of 0s and 1s in text: JSON, CSV, and what else programs print.

use crate::grid_files::{GLIDER, cells, read, refusal, written};
use inlife::format::{self, Loaded};

/// The glider as programs write it. Each is written back byte for byte.
const REGULAR_FORMS: &[&str] = &[
    "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
    "[\n  [0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1],\n  [0, 0, 0],\n]\n",
    "[[0,1,0,],[0,0,1,],[1,1,1,],[0,0,0,],]",
    "[[\n0,\n1,\n0\n],[\n0,\n0,\n1\n],[\n1,\n1,\n1\n],[\n0,\n0,\n0\n]]",
    "board = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
    "Example 1:\n\nInput: board = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n",
    "{\"board\": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}",
    "int board[4][3] = {{0,1,0},{0,0,1},{1,1,1},{0,0,0}};",
    "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n[0, 0, 0]\n",
    "[[0 1 0]\n [0 0 1]\n [1 1 1]\n [0 0 0]]\n",
    "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]\n [0. 0. 0.]]\n",
    "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1],\n       [0, 0, 0]], dtype=uint8)\n",
    "[[false,true,false],[false,false,true],[true,true,true],[false,false,false]]",
    "[[\"0\",\"1\",\"0\"],[\"0\",\"0\",\"1\"],[\"1\",\"1\",\"1\"],[\"0\",\"0\",\"0\"]]",
    "0,1,0\n0,0,1\n1,1,1\n0,0,0",
    "0, 1, 0\r\n0, 0, 1\r\n1, 1, 1\r\n0, 0, 0\r\n",
    "0,1,0\r0,0,1\r1,1,1\r0,0,0\r",
    "0,1,0,\n0,0,1,\n1,1,1,\n0,0,0,\n",
    "0;1;0\n0;0;1\n1;1;1\n0;0;0\n",
    "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0\n0,0;0,0;0,0\n",
    "0\t1\t0\n0\t0\t1\n1\t1\t1\n0\t0\t0\n",
    "0|1|0\n0|0|1\n1|1|1\n0|0|0\n",
    "  0 1 0\n  0 0 1\n  1 1 1\n  0 0 0\n",
    "010\n001\n111\n000\n",
    "010\n\n001\n\n111\n\n000\n",
    "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n\"0\",\"0\",\"0\"\n",
    "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE\nFALSE,FALSE,FALSE\n",
    "0.0,1.0,0.0\n0.0,0.0,1.0\n1.0,1.0,1.0\n0.0,0.0,0.0\n",
    "0.000e+00 1.000e+00 0.000e+00\n0.000e+00 0.000e+00 1.000e+00\n\
     1.000e+00 1.000e+00 1.000e+00\n0.000e+00 0.000e+00 0.000e+00\n",
    "\u{feff}0,1,0\n0,0,1\n1,1,1\n0,0,0\n",
    "\n\n010\n001\n111\n000\n\n\n",
    "# a glider, [[sic]]\n010\n001\n111\n000\n# the end\n",
    "Generation 1\n0 1 0\n0 0 1\n1 1 1\n0 0 0\n",
    "P4 oscillators and 1 glider\n010\n001\n111\n000\n",
    "My glider,,\n,,\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n,,\n",
    "a,b,c\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n",
    "x0,x1,x2\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n",
    "0,1,2\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n",
    ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n3,0,0,0\n",
    "\t0\t1\t2\n0\t0\t1\t0\n1\t0\t0\t1\n2\t1\t1\t1\n3\t0\t0\t0\n",
    ",a,b,c\n1,0,1,0\n2,0,0,1\n3,1,1,1\n4,0,0,0\n",
];

#[test]
fn a_grid_as_programs_write_it_is_read_and_written_back_unchanged() {
    for form in REGULAR_FORMS {
        assert_eq!(cells(form), GLIDER, "{form:?}");
        let Loaded { pattern, style, lost, .. } = read(form);
        assert_eq!(String::from_utf8(written(&pattern, &style)).unwrap(), *form);
        assert_eq!(lost, None, "{form:?}");
    }
}

#[test]
fn a_grid_as_people_type_it_is_read() {
    for form in [
        "[[False  True False]\n [False False  True]\n [ tRUE  true  True]\n [False False False]]",
        "[[0,1, 0] ,[0,0,1],\n[1 ,1.0,1],[0,\u{a0}0,0]]",
        "0  1 0 \n 0 0 1\n1 1   1\n0 0 0",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n3  0  0  0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1\n\"4\",0,0,0\n",
        "0,1,0\r\n0,0,1\n1,1,1\r\n0,0,0\n",
        "0,1,0\n0,0,1\r\n1,1,1\n0,0,0\n",
        "0,1,0\n\n0,0,1\n1,1,1\n \n0,0,0\n",
        "```csv\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n```\n",
        "```json\n[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n```\n",
    ] {
        assert_eq!(cells(form), GLIDER, "{form:?}");
    }
}

#[test]
fn small_and_empty_grids_are_cells_and_not_headers() {
    for (form, expected) in [
        ("0,1\n1,1\n", "01/11"),
        (",0,1\n0,1,1\n1,1,0\n2,0,0\n", "11/10/00"),
        ("1", "1"),
        ("1\n0\n", "1/0"),
        ("1.0\n0.0\n", "1/0"),
        ("[[]]", ""),
        ("[]", ""),
        ("[[],[]]", "/"),
    ] {
        assert_eq!(cells(form), expected, "{form:?}");
    }
}

#[test]
fn what_would_not_survive_being_written_back_is_named() {
    let utf16 = "\u{feff}0,1,0\r\n0,0,1\r\n1,1,1\r\n0,0,0\r\n".encode_utf16();
    for (form, lost) in [
        (Vec::from_iter(utf16.clone().flat_map(u16::to_le_bytes)), "encoding"),
        (Vec::from_iter(utf16.flat_map(u16::to_be_bytes)), "encoding"),
        (b"# caf\xe9\n010\n001\n111\n000".into(), "encoding"),
        (b"010\n# a remark\n001\n111\n000".into(), "comments"),
        (b"0 1 0 # top\n0 0 1\n1 1 1\n0 0 0".into(), "comments"),
        (b"[[0,1,0], // top\n[0,0,1],[1,1,1],[0,0,0]]".into(), "comments"),
    ] {
        assert_eq!(cells(&form), GLIDER);
        assert!(read(form).lost.unwrap().contains(lost));
    }
}

#[test]
fn a_faulty_text_grid_is_refused_with_its_place() {
    for (form, expected) in [
        ("[[0,1,0],[0,1]]", "1:14: expected 3 cells, as in the first row, found 2"),
        ("[[0,1],\n[0,2]]", "2:4: expected 0 or 1, found '2'"),
        ("[[0,255]]", "1:5: expected 0 or 1, found '255'"),
        ("[[0,10]]", "1:5: expected 0 or 1, found '10'"),
        ("[[0,0.5]]", "1:5: expected 0 or 1, found '0.5'"),
        ("[[0,1e1]]", "1:5: expected 0 or 1, found '1e1'"),
        ("[[0,-1]]", "1:5: expected 0 or 1, found '-1'"),
        ("[[0,null]]", "1:5: expected 0 or 1, found 'null'"),
        ("[[0,,1]]", "1:5: expected a dead or a live cell, found an empty cell"),
        ("[[0,1],[0,1", "1:12: expected ',' or ']', found the end of the input"),
        ("[[0,1],[0,1]", "1:13: expected '[' or ']', found the end of the input"),
        ("[[0 1 ... 1 0]]", "1:7: expected 0 or 1, found '...'"),
        ("[[[0,1]]]", "1:3: expected 0 or 1, found '['"),
        ("[0,1,0]", "1:2: expected a list of rows"),
        ("[[0,1]]\n[[1,1]]", "2:1: expected nothing after the grid"),
        ("0,1,0\r\n0,1\r\n", "2:4: expected 3 cells"),
        ("010\n0110\n", "2:5: expected 3 cells"),
        ("010\n012\n", "2:3: expected 0 or 1, found '2'"),
        ("0,1,0\n0,,1\n", "2:3: expected a dead or a live cell, found an empty cell"),
        ("0\t1\t0\n\t1\t1\n", "2:1: expected a dead or a live cell, found an empty cell"),
        ("0,1,0\n0;1;0\n", "2:2: expected ',' between cells"),
        ("01\n10\n\n11\n11\n", "4:1: a second grid of 2 rows"),
        ("0,1\n,\n1,1\n", "2:1: expected a dead or a live cell, found an empty cell"),
        ("a,b,c\n0,1,\n1,1,\n", "2:5: expected a dead or a live cell, found an empty cell"),
        ("0,1\n#N/A,1\n1,1\n", "2:1: expected 0 or 1"),
        ("0,1,0\n0,0,1\nTotal,1,1\n", "3:1: expected 0 or 1, found 'Total'"),
        (",0,1,2\n0,0,1,0\n2,0,0,1\n", "3:1: expected the row number 1"),
        ("0,1,2\n0,1\n", "2:4: expected 3 cells, as in the header"),
        ("0,1,2\n", "2:1: expected cells below"),
        ("", "1:1: expected a grid"),
        ("Dear reader,\nthis is prose.\n", "1:1: expected a grid"),
    ] {
        let message = refusal(form);
        assert!(message.starts_with(expected), "{form:?}: {message}");
    }
}

#[test]
fn a_first_row_with_a_slip_is_never_dropped_as_a_title() {
    for first in [
        "0,1,x",
        "x,y,1",
        "O,1,0",
        "O,O,O",
        "0,2,1",
        "2,2,2",
        "0,,1",
        ",0,1",
        "0,1,NaN",
        "Ture,False,True",
        "#DIV/0!,1,0",
        "0,1,#REF!",
        "0,1 0",
    ] {
        let message = refusal(format!("{first}\n0,0,1\n1,1,1\n"));
        assert!(message.starts_with("1:"), "{first}: {message}");
    }
    for first in ["01o", "O1O", "0x1", "x1x", "012", "222", "0.1"] {
        let message = refusal(format!("{first}\n001\n111\n"));
        assert!(message.starts_with("1:"), "{first}: {message}");
    }
}

#[test]
fn a_slip_is_found_at_any_column_of_a_long_row() {
    for (separator, column) in
        ["", ",", ", ", ".0,"].into_iter().flat_map(|it| (1..140).map(move |x| (it, x)))
    {
        let mut row = vec!["1"; 141];
        let first = row.join(separator);
        row[column] = "3";
        let message = refusal(format!("{first}\n{}\n", row.join(separator)));
        let place = format!("2:{}: expected 0 or 1", 1 + column * (1 + separator.len()));
        assert!(message.starts_with(&place), "{separator:?}: {message}");
    }
}

#[test]
fn endless_comments_are_refused_without_a_memory_limit() {
    let comments = format!("#{:999}\n", "").repeat(17_000) + "010";
    assert!(
        format::read(comments.as_bytes(), None).err().unwrap().to_string().contains("only blanks")
    );
}

#[test]
fn a_header_and_an_index_may_be_written_as_floats() {
    assert_eq!(cells(",0.0,1.0,2.0e+00\n0.0,0.0,1.0,0.0\n1.0,1.0,1.0,0.0\n"), "010/110");
}

#[test]
fn a_row_with_dots_for_dead_cells_is_not_a_title() {
    assert!(refusal(". . .\n. . .\n1 0 1\n").contains("two symbols"));
    assert!(refusal(". . .\n1 0 1\n").starts_with("1:1: "));
}

#[test]
fn rows_of_one_field_have_no_index_column() {
    assert!(refusal(",0\n0,\n0,\n0,\n").starts_with("1:1:"));
}

#[test]
fn a_first_row_with_a_long_remark_is_not_a_title() {
    for separator in ["", " ", ",", "\t"] {
        let [top, middle] = [["0", "1", "0"], ["0", "0", "1"]].map(|row| row.join(separator));
        let remarked = |mark| format!("{top} {mark} the top row of the glider\n{middle}\n");
        assert_eq!(cells(remarked("#")), "010/001");
        for mark in ["//", "<-", "is"] {
            assert!(refusal(remarked(mark)).starts_with("1:"), "{separator:?} {mark}");
        }
        assert_eq!(cells(format!("10 cells at most\n{top}\n{middle}\n")), "010/001");
    }
    assert_eq!(cells("0;0#a;b;c"), "00");
}

#[test]
fn a_decimal_comma_does_not_change_what_is_a_title() {
    for row in ["1,0\t0", "1\t0"] {
        assert_eq!(cells(format!("0,0\tto the far south east\n{row}\n")), "10");
    }
}

#[test]
fn an_end_of_file_mark_does_not_make_a_row_a_title() {
    assert_eq!(cells("1\x1a"), "1");
    assert_eq!(cells("1 \x1a ;\n0 \x1a ;"), "1/0");
}

#[test]
fn a_comment_cannot_join_two_rows_in_brackets() {
    let message = refusal("[1 1 1]\n[1 1 1]\n[# 1 1]\n 1 1 1]\n");
    assert!(message.starts_with("3:7: a comment hides"), "{message}");
    assert_eq!(cells("[[0, # a[0]\n1], [1,0]]"), cells("01\n10\n"));
}

#[test]
fn a_row_that_looks_like_a_header_is_not_an_empty_rle() {
    assert!(!refusal("X=0\n!XX\nXXX\nXXX\n").is_empty());
}

#[test]
fn a_row_that_is_packed_in_pieces_keeps_its_cells() {
    let row = String::from_iter((0..200_003).map(|x: u64| if x * x % 7 < 2 { '1' } else { '0' }));
    for gap in [",", ", ", " ;  "] {
        let line = Vec::from_iter(row.chars().map(String::from)).join(gap);
        assert!(cells(format!("{line}\n{line}\n")) == format!("{row}/{row}"), "{gap:?}");
    }
}

#[test]
fn quotes_round_cells_that_are_all_alike_are_not_a_drawing() {
    let rows = [("\"0\"/\"0\"", "0/0"), ("\"1\"/\"1\"", "1/1"), ("'0','0'/'0','0'", "00/00")];
    crate::short_files::assert_read(&rows);
}
