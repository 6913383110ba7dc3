//! Boards as people draw them, size lines, and what is never skipped as a title or a comment.

use inlife::format::{self, Format, Loaded, ReadOptions};
use inlife::{Edges, Extent, Options, Pattern};

/// Rows are joined by `/` here, to keep the tables short.
fn read_with(rows: &str, options: &ReadOptions) -> Result<Loaded, String> {
    let text = rows.replace('/', "\n") + "\n";
    format::read_with(text.as_bytes(), options).map_err(|error| error.to_string())
}

fn read(rows: &str) -> Loaded {
    read_with(rows, &ReadOptions::default()).unwrap_or_else(|error| panic!("{rows:?}: {error}"))
}

fn refusal(rows: &str) -> String {
    read_with(rows, &ReadOptions::default()).err().unwrap_or_else(|| panic!("{rows:?} was read"))
}

fn alive(symbols: &str) -> ReadOptions<'_> {
    ReadOptions { alive: Some(symbols), ..ReadOptions::default() }
}

fn from(format: Format) -> ReadOptions<'static> {
    ReadOptions { format: Some(format), ..ReadOptions::default() }
}

/// The cells as digits, after "plane" if that is where they lie.
fn cells(pattern: &Pattern) -> String {
    let board = pattern.to_grid(None).unwrap();
    let row =
        |y| String::from_iter((0..board.width()).map(|x| ['0', '1'][usize::from(board.get(x, y))]));
    let world = if pattern.is_grid() { "" } else { "plane " };
    world.to_owned() + &Vec::from_iter((0..board.height()).map(row)).join("/")
}

/// The file as `--in-place` leaves it after one generation.
fn next(mut loaded: Loaded) -> Result<String, String> {
    loaded.pattern.advance(1).unwrap();
    let mut bytes = Vec::new();
    format::write(&loaded.pattern, &loaded.style, &mut bytes, &Options::default())
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8(bytes).unwrap().strip_suffix('\n').unwrap().replace('\n', "/"))
}

#[test]
fn a_board_in_two_symbols_is_a_grid_in_the_frame_that_was_drawn() {
    for (rows, expected) in [
        ("###/.../.../...", "111/000/000/000"),
        ("-----/-XXX-/-----", "00000/01110/00000"),
        (" * /  */***", "010/001/111"),
        (" */  */***", "010/001/111"),
        (" ## /#  #/ ## ", "0110/1001/0110"),
        (" ##/#  #/ ##", "0110/1001/0110"),
        ("   /###/   ", "000/111/000"),
        ("#//#", "1/0/1"),
        ("##/#", "11/10"),
        ("   /   ", "000/000"),
        (". # ./. # ./. # .", "010/010/010"),
        (".,x,./x,x,.", "010/110"),
        ("\".\", \"x\"//\"x\", \"x\"", "01/11"),
        (",0,1,2/0,.,#,./1,#,#,./,,,", "010/110"),
        (".+./.+./.+.", "010/010/010"),
        (".$./.$./.$.", "010/010/010"),
        ("000/XXX/000", "000/111/000"),
        ("XXX/000/000", "111/000/000"),
        (". . ./1 1 1", "000/111"),
        ("_█_/██_", "010/110"),
        (".O./..*/xXo", "010/001/111"),
        (".../...", "000/000"),
        ("***", "111"),
        ("\t.*./\t..*", "010/001"),
        ("  .#.  /  ..#", "010/001"),
        ("/My glider/# by me//```/.#./..#/```/", "010/001"),
        ("#####/# A note/#####/.*./..*", "010/001"),
    ] {
        assert_eq!(cells(&read(rows).pattern), expected, "{rows:?}");
    }
}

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
fn plaintext_runs_in_its_frame_once_it_has_edges() {
    let dead = Some(Extent::Bounded(Edges::Dead));
    let mut loaded = read(".O./..O/OOO");
    loaded.pattern.reshape(dead, None, None).unwrap();
    assert_eq!(next(loaded).unwrap(), ".../O.O/.OO");

    let mut ragged = read("!A glider/..../.O/..O/OOO").pattern;
    let mut moved = ragged.try_clone().unwrap();
    ragged.reshape(dead, None, None).unwrap();
    assert_eq!(cells(&ragged), "0000/0100/0010/1110");
    moved.advance(40).unwrap();
    assert!(moved.reshape(dead, None, None).unwrap_err().to_string().contains("needs a size"));
}

#[test]
fn a_board_is_written_back_in_its_frame_with_its_symbols_and_its_size_line() {
    for (rows, expected) in [
        ("###/.../.../...", ".#./.#./.../..."),
        ("-----/-XXX-/-----", "--X--/--X--/--X--"),
        ("\u{feff}  ...\r/  ***\r/  ...\r", "\u{feff}  .*.\r/  .*.\r/  .*.\r"),
        (" #/ #/ #", "  /##/  "),
        ("*  /   ", "   /   "),
        (". # ./. # ./. # .", ". . ./# # #/. . ."),
        ("a;b;c/\"x\";\"x\";\"x\"", "a;b;c/\".\";\"x\";\".\""),
        (",0,1,2/0,-,-,-/1,X,X,X", ",0,1,2/0,-,X,-/1,-,X,-"),
        (".../O*O/...", ".*./.*./.*."),
        ("3 4/0 1 0 0/0 1 0 0/0 1 0 0", "3 4/0 0 0 0/1 1 1 0/0 0 0 0"),
        ("4/3/0100/0100/0100", "4/3/0000/1110/0000"),
        ("3 3/.O./.O./.O.", "3 3/.../OOO/..."),
        ("Generation 1:/3 5/...../.***./.....", "Generation 1:/3 5/..*../..*../..*.."),
        (
            "{\"title\":\"bar\",\"life\":[[1,1,1]],\"n\":1}",
            "{\"title\":\"bar\",\"life\":[[0,1,0]],\"n\":1}",
        ),
    ] {
        assert_eq!(next(read(rows)).unwrap(), expected, "{rows:?}");
    }
}

#[test]
fn a_size_line_follows_a_change_of_size_in_its_own_order() {
    for (rows, expected) in
        [("1 3/***", "3 5/..*../..*../..*.."), ("3, 1/111", "5, 3/00100/00100/00100")]
    {
        let mut loaded = read(rows);
        loaded.pattern.reshape(None, Some((5, 3)), None).unwrap();
        assert_eq!(next(loaded).unwrap(), expected);
    }
}

#[test]
fn a_size_line_of_zeros_and_ones_is_a_size_only_if_it_fits() {
    for (row, first) in [("0000000001", "0000000001"), ("#........#", "1000000001")] {
        let board = cells(&read(&format!("10/10{}", format!("/{row}").repeat(10))).pattern);
        assert_eq!(board, [first; 10].join("/"));
    }
    for (rows, expected) in
        [("10/10/01", "10/10/01"), ("1/1/0", "1/1/0"), ("1 1/0", "0"), ("1 1/0 1", "11/01")]
    {
        assert_eq!(cells(&read(rows).pattern), expected);
    }
}

#[test]
fn cells_that_would_read_back_as_others_are_not_written() {
    // One row of spaces is no board.
    let mut loaded = read("## /   ");
    loaded.pattern = read("000").pattern;
    assert!(next(loaded).unwrap_err().contains("would not read back"));
    // Once the last `*` has died, the comment would be a row. Large boards are checked too.
    let loaded = read(&format!("*..{}/#-", "/...".repeat(100_000)));
    assert!(next(loaded).unwrap_err().contains("would not read back"));
}

#[test]
fn symbols_that_do_not_say_which_is_alive_must_be_named() {
    for (rows, symbols, expected) in [
        ("XXXXX/XOOOX/XXXXX", "O", "00000/01110/00000"),
        ("XXXXX/XOOOX/XXXXX", "X", "11111/10001/11111"),
        ("00./000", ".", "001/000"),
        ("0#0/0#0", "#", "010/010"),
        (".. /. ./ ..", " ", "001/010/100"),
        ("X O/O O", "O", "01/11"),
        ("000/###/000", "#", "000/111/000"),
    ] {
        assert!(refusal(rows).contains("--alive"), "{rows:?}");
        assert_eq!(cells(&read_with(rows, &alive(symbols)).unwrap().pattern), expected);
    }
    for (rows, symbols, expected) in
        [("-a-/b--", "ab", "010/100"), ("010", "0", "101"), ("XX", "O", "00")]
    {
        assert_eq!(cells(&read_with(rows, &alive(symbols)).unwrap().pattern), expected);
    }
    assert_eq!(next(read_with("XXX/OOO/XXX", &alive("O")).unwrap()).unwrap(), "XOX/XOX/XOX");
    assert!(read_with("XOX", &alive("o")).is_err());
    assert!(read_with("[[0,1]]", &alive("0")).unwrap().warnings[0].contains("--alive is ignored"));
}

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

#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    for (rows, expected) in cases {
        assert_eq!(cells(&read(rows).pattern), *expected, "{rows:?}");
    }
}

/// Each case is a file, the line that is blamed, and a part of the message.
#[track_caller]
fn assert_refused(cases: &[(&str, usize, &str)]) {
    for (rows, line, cause) in cases {
        let message = refusal(rows);
        assert!(
            message.starts_with(&format!("{line}:")) && message.contains(cause),
            "{rows:?}: {message}"
        );
    }
}

#[test]
fn a_space_separates_only_beside_a_dead_symbol() {
    assert_read(&[
        ("     / * * /     ", "00000/01010/00000"),
        ("* */   /* *", "101/000/101"),
        ("# # #/# # #", "10101/10101"),
        (". . ./. . .", "000/000"),
        (".  #  ./#  #  .", "010/110"),
    ]);
    assert_eq!(next(read(" ### / ### ")).unwrap(), " # # / # # ");
}

#[test]
fn a_spreadsheet_whose_dead_cells_are_empty_is_refused() {
    for rows in [
        ",,/1,1,1/,,",
        ",,/x,x,x/,,",
        "x,,/x,,/x,,",
        "1,,/1,,/1,,",
        "\tx\t/\tx\t/\tx\t",
        "\t1\t/\t1\t",
        "X\t\t/X\t\t/X\t\t",
        ",x,/,x,/,x,",
        ",1,/,1,/,1,",
        "x;x/;",
        "x,,x/x,x,x",
    ] {
        assert!(refusal(rows).contains("fill in the dead cells"), "{rows:?}: {}", refusal(rows));
    }
    assert_read(&[(",,/0,1,0/,,", "010"), ("0,1,/1,1,", "01/11"), ("1,1/1,1", "11/11")]);
}

#[test]
fn rows_of_spaces_count_and_a_size_line_restores_trimmed_ones() {
    assert_read(&[
        ("     /  */  */  */     ", "00000/00100/00100/00100/00000"),
        ("3 5// ***/", "00000/01110/00000"),
        ("3 5// ***", "00000/01110/00000"),
        ("3 3// */ */ *", "010/010/010"),
        (" ,,,/ */ *", "01/01"),
    ]);
    assert_refused(&[("2 2/ ***", 1, "which is 4x1")]);
    assert_eq!(next(read("3 5// ***/")).unwrap(), "3 5/  *  /  *  /  *  ");
    assert_eq!(next(read("   / * /   /# the end")).unwrap(), "   /   /   /# the end");
}

#[test]
fn a_last_line_with_a_slash_that_could_be_a_drawn_row_is_refused() {
    for text in ["*...\n*.*.\n#N/A\n", "../\n./.\n//a\n"] {
        let error = format::read(text.as_bytes(), None).expect_err(text).to_string();
        assert!(error.starts_with("3:"), "{text:?}: {error}");
    }
}

#[test]
fn stray_spaces_after_a_row_do_not_widen_a_ragged_board() {
    assert_refused(&[(" ##/#  # / ##", 2, "widen the board"), (" * /  * /*** ", 2, "widen")]);
    assert_read(&[
        (" * /  */***", "010/001/111"),
        (" *  /  * /*** ", "0100/0010/1110"),
        ("2 4/ */*** ", "0100/1110"),
    ]);
}

#[test]
fn a_comment_does_not_change_how_plaintext_is_read() {
    let wide = format!("{0}O/.O{0}O//O..", "O.O.O..".repeat(19));
    for rows in [".O./..O/OOO", "/....\r/..O.\r/....\r/", "  .O/  O.", &wide] {
        let [bare, commented] = ["", "/# The end"].map(|end| {
            let mut pattern = read(&format!("{rows}{end}")).pattern;
            let mut centred = pattern.try_clone().unwrap();
            centred.reshape(None, Some((200, 9)), None).unwrap();
            let live = crate::texts::live(&pattern);
            pattern.reshape(Some(Extent::Bounded(Edges::Dead)), None, None).unwrap();
            (live, cells(&pattern), cells(&centred))
        });
        assert_eq!(bare, commented, "{rows:?}");
    }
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
fn an_emoji_with_a_variation_selector_is_one_cell() {
    let (white, black) = ("⬜\u{fe0f}", "⬛\u{fe0f}");
    for gap in ["", " ", ","] {
        let row = |cells: [&str; 3]| cells.join(gap);
        let loaded =
            read_with(&vec![row([white, black, white]); 3].join("/"), &alive(black)).unwrap();
        assert_eq!(cells(&loaded.pattern), "010/010/010");
        assert_eq!(next(loaded).unwrap(), [white, black, white].map(|it| row([it; 3])).join("/"));
    }
    assert!(read_with(".👍🏽./.👍🏽.", &alive("👍🏽")).is_err());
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

#[test]
fn plaintext_is_checked_in_the_frame_in_which_it_was_drawn() {
    let before = read("000/111/000").pattern;
    let check = |rows| inlife::check(&before, &read(rows).pattern, 1u8, &Options::default());
    assert!(check(".O./.O./.O.").unwrap().is_right());
    assert!(!check("O../O../O..").unwrap().is_right());
}
