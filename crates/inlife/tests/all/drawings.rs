//! Boards as people draw them.

use crate::short_files::{
    alive, assert_read, assert_refused, cells, next, read, read_with, refusal,
};
use inlife::{Edges, Extent, Options};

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
fn plaintext_is_checked_in_the_frame_in_which_it_was_drawn() {
    let before = read("000/111/000").pattern;
    let check = |rows| inlife::check(&before, &read(rows).pattern, 1u8, &Options::default());
    assert!(check(".O./.O./.O.").unwrap().is_right());
    assert!(!check("O../O../O..").unwrap().is_right());
}

#[test]
fn a_large_spaced_drawing_with_no_dead_cell_left_is_not_written() {
    let mut loaded = read(&["#  .  #"; 2000].join("/"));
    loaded.pattern.set_rule("B012345678/S012345678".parse().unwrap());
    assert!(next(loaded).unwrap_err().contains("would not read back"));
}
