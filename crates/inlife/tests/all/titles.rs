//! What is skipped as a title or a comment, and what never is.

use crate::short_files::{assert_read, assert_refused, cells, read, refusal};
use inlife::format;

#[test]
fn no_line_that_could_be_a_row_is_skipped() {
    for (rows, place) in [
        ("00000/#0000/#0000/00000", "2:1:"),
        ("01010/#0100/00000", "2:1:"),
        ("0 1 0/0 1 0/# 1 0", "3:1:"),
        ("#,1,0/0,1,0/0,1,0", "1:1:"),
        ("NA,1,NA/NA,NA,NA/0,1,0/1,1,1", "1:1:"),
        ("NA,NA,NA/0,1,0", "1:1:"),
        ("x,y,1/a,b,c/0,1,0", "1:1:"),
        ("falsextrue,false/true,true,true", "1:1:"),
        ("[x, 1, 0]/[0, 1, 0]/[0, 1, 0]", "1:1:"),
        ("[0, 1, 0]/#0, 1, 0]/[0, 1, 0]", "2:1:"),
        ("#a./.#./.#.", "1:1:"),
        ("#---/ XXX/XXXX", "1:1:"),
        ("XXXX/ XXX/#---", "3:1:"),
        ("# a/ # /###", "1:1:"),
        ("  010/# 010/  011", "2:1:"),
        ("A/0/1", "1:1:"),
        ("# . #/# # #/1 # #", "1:1:"),
        ("#[# #/# # #/0 # #", "1:1:"),
        ("#[##/..O./....", "1:1:"),
        ("-#--/#---/# --", "3:1:"),
        (".#. the top row/.#./.#.", "1:1:"),
        (".#.abc.#./........./....#....", "1:1:"),
        ("!*./.*./.*.", "1:1:"),
        ("!/ ## /#  #/ ## ", "3:1:"),
        (" 111/111", "2:1:"),
        ("111/ 111", "2:1:"),
        (".#./ .#.", "2:1:"),
        ("1 1/111", "2:1:"),
        (".#./..#/##", "3:3:"),
        (".#.//.#.", "2:1:"),
        (".* /.*./.*.", "2:4:"),
        (". # ./.## .", "2:2:"),
        (".#./.O.", "2:2:"),
        ("000/020/000", "2:2:"),
        ("3 4/010/010/010", "1:1:"),
        ("3 3/.#./.#./.#./...", "1:1:"),
    ] {
        let message = refusal(rows);
        assert!(message.starts_with(place), "{rows:?}: {message}");
    }
    for rows in [
        "# 0 1 2/0 1 0",
        "# 1 0/0 1 0",
        "Board 1/=======/010",
        "Title/=====/0,1,0",
        "{title}/010",
        "5x5/0,1,0",
        "Start state/False True False",
        "[/  [0,1,0],/  # [1,1,1],/]",
        "# ---/.#.",
        "010/# a",
        "0,1,0/# 1,1,1",
    ] {
        assert_eq!(cells(&read(rows).pattern), "010", "{rows:?}");
    }
}

#[test]
fn a_rule_beside_a_grid_is_not_dropped_in_silence() {
    let warnings = |text: &str| format::read(text.as_bytes(), None).unwrap().warnings;
    for text in [r#"{"rule":"B36/S23","board":[[0,1]]}"#, "# Rule: B36/S23\n.*.\n"] {
        assert!(warnings(text)[0].contains("B36/S23"), "{text}");
    }
    assert!(warnings("# Rule: B3/S23, as a rule of thumb\n0,1\n").is_empty());
}

#[test]
fn unclosed_brackets_in_a_title_take_linear_time() {
    for unit in ["[#", "{#", "\u{a0}#[\n"] {
        let start = std::time::Instant::now();
        assert!(format::read(format!("x{}", unit.repeat(2_000_000)).as_bytes(), None).is_err());
        // Quadratic time would be several minutes.
        assert!(start.elapsed().as_secs() < 30);
    }
}

#[test]
fn a_last_line_with_a_slash_that_could_be_a_drawn_row_is_refused() {
    for text in ["*...\n*.*.\n#N/A\n", "../\n./.\n//a\n"] {
        let error = format::read(text.as_bytes(), None).expect_err(text).to_string();
        assert!(error.starts_with("3:"), "{text:?}: {error}");
    }
}

#[test]
fn a_drawn_row_is_not_skipped_above_one_with_a_stray_separator() {
    for rows in ["0XX/0,0", "XXX/0,0/0,0", "-X-/0,0", "0██/0;0"] {
        assert_refused(&[(rows, 1, "could be a row")]);
    }
    assert_read(&[("t=0/0,1", "01"), ("#--/0,1", "01"), ("***/0,1", "01"), ("all/1.0", "1")]);
}

#[test]
fn text_among_drawn_rows_is_refused() {
    assert_refused(&[
        ("# gen 0/.#./.#./.#./# gen 1/.../###/...", 5, "keep one grid"),
        ("#/# Glider/#/ #/  #/###", 2, "only above or below"),
        ("########/# test #/########/.#....../..#.....", 2, "only above or below"),
        (".#./..#/###/A glider", 4, "titles only above"),
        ("Glider/******/ */  */***", 2, "underline"),
        ("# test #/########/.#....../..#.....", 2, "underline"),
        ("# Glider/#/ #/  #/###", 2, "underline"),
    ]);
    assert_read(&[
        ("#/  X/XXX", "001/111"),
        ("Tetromino//***/ *", "111/010"),
        ("Gen 1/...../.***.", "00000/01110"),
        (".O./..O/OOO/#----", "plane 010/001/111"),
        (".*./.*./.*./\u{a0}", "010/010/010"),
    ]);
}

#[test]
fn a_row_in_words_or_commented_out_is_not_skipped() {
    assert_refused(&[
        ("#0,1,0/0,1,0/0,1,0", 1, "could be a row"),
        ("#010/010/010", 1, "could be a row"),
        ("0,1,0/0,1,0/#1,1,1/0,1,0", 3, "could be a row"),
        ("no,yes,no/no,yes,no/0,1,0", 1, "could be a row"),
        ("..../.*../0 0", 3, "found '0'"),
    ]);
    assert_read(&[
        ("   a  b  c/0  0  1  0/1  0  1  0", "010/010"),
        ("Test case 1/0 1 0", "010"),
        ("Generation 1/0 1", "01"),
        ("a,b/0,1", "01"),
        ("Title/=====/000/000/#", "000/000"),
    ]);
}

#[test]
fn a_refusal_names_the_line_at_fault_and_its_cause() {
    for title in ["Box", "Ann", "T0", "# 0", "#----"] {
        assert_refused(&[(&format!("{title}/.#./..#/###"), 1, "a title needs")]);
    }
    assert_refused(&[
        ("4 8/......../....*.../...**.../......../0 0", 6, "found '0': remove it"),
        ("|0|1|0|/|0|1|0|", 1, "Markdown"),
        ("|a|b|c|/|-|-|-|/|0|1|0|", 2, "Markdown"),
        (r#"[".#.", "..#"]"#, 1, "brackets hold only"),
        ("[['.','#'],['#','.']]", 1, "brackets hold only"),
        ("1,2,3/0,1,0", 1, "columns from 0"),
        ("   0  1  2/0  0  1  0//[1 rows x 3 columns]", 4, "to_csv"),
        ("3/010/010/010", 1, "both sides"),
        ("3/.#./.#./.#.", 1, "both sides"),
    ]);
}
