//! Drawing, placing, undoing and saving in `inlife view`.

use crate::shell::{BOARD, Folder, NEXT_BOARD, wait_until};
use crate::terminal::Terminal;
use crate::viewer::pixels;

const LEFT: u8 = 0;
const RIGHT: u8 = 2;

/// What a terminal sends for a press, drags and a release, at columns and rows counted from 0.
fn drag(button: u8, places: &[(u16, u16)]) -> String {
    let event =
        |code: u8, (x, y): (u16, u16), end| format!("\x1b[<{code};{};{}{end}", x + 1, y + 1);
    let moves = String::from_iter(places[1..].iter().map(|&at| event(button + 32, at, 'M')));
    event(button, places[0], 'M') + &moves + &event(button, places[places.len() - 1], 'm')
}

/// The character that shows a cell, when the viewer has started on the empty plane.
fn at(x: i16, y: i16) -> (u16, u16) {
    ((40 + 2 * x) as u16, (11 + y) as u16)
}

fn open(folder: &Folder, line: &str) -> Terminal {
    let terminal = Terminal::new(folder, line);
    terminal.wait_for("paused");
    terminal
}

/// Saves the pattern under a new name, and gives its cells in reading order.
fn cells(terminal: &Terminal, folder: &Folder) -> Vec<(i64, i64)> {
    let name = format!("{}.life106", folder.names().len());
    terminal.press(&format!("s{name}\r"));
    terminal.wait_for(&format!("saved {name}"));
    Vec::from_iter(inlife::format::load(folder.path(&name), None).unwrap().pattern.cells().unwrap())
}

#[test]
fn with_no_input_it_starts_empty_and_the_keyboard_draws() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view -r HighLife");
    terminal.wait_for("generation 0  population 0  speed 1  2:1  (0, 0)  B36/S23");
    // A cell, then a line with the pen; shift and an arrow moves as L does.
    terminal.press("xJJdL\x1b[1;2CLdKH");
    terminal.wait_for("(2, 1)");
    assert_eq!(cells(&terminal, &folder), [(0, 0), (0, 2), (1, 2), (2, 2), (3, 2)]);
    // From a live cell the pen erases.
    terminal.press("JdHd");
    assert_eq!(cells(&terminal, &folder), [(0, 0), (0, 2), (3, 2)]);
    // The view follows the cursor.
    terminal.press(&format!("{}xL", "L".repeat(49)));
    terminal.wait_for("population 4  speed 1  2:1  (51, 2)");
    assert_eq!(pixels(&terminal), [(76, 26), (77, 26), (76, 27), (77, 27)]);
}

#[test]
fn a_drag_draws_a_line_without_gaps_and_is_undone_as_a_whole() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view");
    terminal.press(&drag(LEFT, &[at(-3, -1), at(3, 1), at(3, 3)]));
    let line = [(-3, -1), (-2, -1), (-1, 0), (0, 0), (1, 0), (2, 1), (3, 1), (3, 2), (3, 3)];
    assert_eq!(cells(&terminal, &folder), line);
    terminal.press(&(drag(RIGHT, &[at(3, 5), at(3, 2)]) + &drag(LEFT, &[at(-3, -1), at(-2, -1)])));
    assert_eq!(cells(&terminal, &folder), line[2..7]);
    terminal.press("u\x1a");
    assert_eq!(cells(&terminal, &folder), line);
    terminal.press("u");
    assert_eq!(cells(&terminal, &folder), []);
    terminal.press("U\x19");
    assert_eq!(cells(&terminal, &folder), line[..7]);
}

#[test]
fn the_mouse_draws_where_it_points_at_every_zoom_that_shows_cells() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view");
    // Moving by an odd number of pixels must not split a character between two cells.
    for (keys, scale, side) in
        [("kh++", "8:1", 8), ("-k", "4:1", 4), ("-k", "2:1", 2), ("-", "1:1", 1)]
    {
        terminal.press(&format!("c{keys}{}\x1b[<35;1;1M", drag(LEFT, &[(33, 9)])));
        terminal.wait_for(&format!("population 1  speed 1  {scale} "));
        wait_until(|| pixels(&terminal).len() == side * side);
        assert!(pixels(&terminal).contains(&(33, 18)), "{scale}");
        assert!(side == 1 || pixels(&terminal).contains(&(33, 19)), "{scale}");
    }
    terminal.press(&format!("-{}", drag(LEFT, &[(5, 5), (9, 9)])));
    terminal.wait_for("too small to draw at 1:2");
    assert_eq!(cells(&terminal, &folder).len(), 1);
}

#[test]
fn undo_covers_runs_and_the_start_includes_what_was_drawn() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view");
    let (row, column) = ([(0, 0), (1, 0), (2, 0)], [(1, -1), (1, 0), (1, 1)]);
    terminal.press("dLLdnnn");
    terminal.wait_for("paused  generation 3 ");
    terminal.press("u");
    terminal.wait_for("generation 0 ");
    assert_eq!(cells(&terminal, &folder), row);
    terminal.press("U");
    terminal.wait_for("generation 3 ");
    assert_eq!(cells(&terminal, &folder), column);
    terminal.press("Lxr");
    terminal.wait_for("later edits");
    assert_eq!(cells(&terminal, &folder), row);
    terminal.press("u");
    assert_eq!(cells(&terminal, &folder), [(1, -1), (1, 0), (3, 0), (1, 1)]);
    terminal.press("c");
    terminal.wait_for("generation 0  population 0 ");
    terminal.press("uuu");
    assert_eq!(cells(&terminal, &folder), row);
    // A new edit leaves nothing to redo.
    terminal.press("xU");
    terminal.wait_for("nothing to redo");
}

#[test]
fn the_oldest_changes_are_forgotten() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view");
    // This burst is also more than crossterm reads at once.
    terminal.press(&"xL".repeat(1002));
    terminal.wait_for("(1002, 0)");
    terminal.press(&"u".repeat(1001));
    terminal.wait_for("nothing to undo");
    assert_eq!(cells(&terminal, &folder), [(0, 0), (1, 0)]);
}

#[test]
fn the_history_gives_way_when_memory_is_short() {
    let folder = Folder::new();
    // The board takes 2 MiB, so ten copies do not fit.
    let terminal = open(&folder, "inlife view --size 4096x4096 --max-memory 12M --threads 1");
    terminal.press(&"+".repeat(12));
    for generation in 1..=10 {
        terminal.press("xn");
        terminal.wait_for(&format!("paused  generation {generation} "));
    }
    terminal.press("u");
    terminal.wait_for("generation 9  population 1 ");
    terminal.press(&"u".repeat(15));
    terminal.wait_for("nothing to undo");
    terminal.press("r");
    terminal.wait_for("generation 0  population 1 ");
}

#[test]
fn a_built_in_pattern_is_previewed_turned_mirrored_and_placed() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view");
    terminal.press("pgli");
    terminal.wait_for("The smallest spaceship");
    terminal.press("\r");
    terminal.wait_for("t turn");
    assert_eq!(terminal.screen().contents().matches('▒').count(), 10);
    terminal.press("tLL\r");
    assert_eq!(cells(&terminal, &folder), [(1, -1), (1, 0), (3, 0), (1, 1), (2, 1)]);
    // The list remembers the glider.
    terminal.press(&format!("up\rm{}", drag(LEFT, &[at(-5, 3)])));
    assert_eq!(cells(&terminal, &folder), [(-5, 2), (-6, 3), (-6, 4), (-5, 4), (-4, 4)]);
    terminal.press("upglidr\r");
    terminal.wait_for("no built-in pattern is called");
    terminal.press("\x7f\x7f\x7f\x7f\x7fxs4_33\r");
    terminal.wait_for("t turn");
    terminal.press("\x1b");
    terminal.wait_for("p pattern");
    assert_eq!(cells(&terminal, &folder), []);
}

#[test]
fn an_edit_outside_a_grid_is_a_message() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view board.json");
    terminal.press("eppulsar\r\r");
    terminal.wait_for("pulsar would reach outside the grid");
    terminal.press(&drag(RIGHT, &[(0, 0)]));
    // The bottom row is drawn from one side of the screen to the other.
    terminal.press(&drag(LEFT, &[(0, 17), (79, 17)]));
    terminal.wait_for("that cell is outside the grid");
    terminal.press("sout.json\r");
    terminal.wait_for("saved out.json");
    assert_eq!(folder.read("out.json"), BOARD.replace("[0,0,0]", "[1,1,1]"));
    terminal.press("unsnext.json\r");
    terminal.wait_for("saved next.json");
    assert_eq!(folder.read("next.json"), NEXT_BOARD);
    assert_eq!(folder.read("board.json"), BOARD);
}

#[test]
fn quitting_asks_only_while_edits_are_unsaved() {
    let folder = Folder::new();
    for (keys, status) in
        [("xuq", 0), ("xnqy", 0), ("xqq", 0), ("nxrsb0\rq", 0), ("x\x03\x03", 130), ("xqsa\rq", 0)]
    {
        let terminal = open(&folder, "inlife view");
        terminal.press(keys);
        terminal.expect_exit(status);
    }
    assert!(folder.read("a").ends_with("o!\n"));
    // Neither a save that failed or was declined, nor an animation, keeps the edits.
    for keys in
        ["xq", "x\x03", "xnq", "nxrq", "xqnq", "xsb\ruq", "xsno/such\rq", "xsa\rnq", "xsa.gif\rq"]
    {
        let terminal = open(&folder, "inlife view");
        terminal.press(keys);
        terminal.wait_for("not saved");
    }
}

#[test]
fn everything_works_in_a_small_terminal() {
    for (rows, columns) in [(1, 1), (2, 3), (5, 20), (8, 30)] {
        let folder = Folder::new();
        let line = format!("stty rows {rows} cols {columns}; inlife view");
        let terminal = Terminal::new(&folder, &line);
        wait_until(|| terminal.screen().alternate_screen());
        // The pauses let each state be drawn.
        for keys in ["?", &" ".repeat(30), "\x1b[<0;1;1M\x1b[<0;1;1m", "cp", "blo\r", "t\r", "-+f"]
        {
            terminal.press(keys);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        terminal.press("sblock.rle\rq");
        terminal.expect_exit(0);
        assert!(folder.read("block.rle").ends_with("2o$2o!\n"));
    }
}

/// What a terminal sends for pasted text.
fn paste(text: &str) -> String {
    format!("\x1b[200~{}\x1b[201~", text.replace('\n', "\r"))
}

#[test]
fn pasted_text_is_a_pattern_or_a_name_and_never_keys() {
    let folder = Folder::new();
    let terminal = open(&folder, "inlife view");
    assert!(terminal.screen().bracketed_paste());
    terminal.press(&paste(&format!("#C {}\nx = 3, y = 1\n3o!\n", "says qy ".repeat(300))));
    terminal.wait_for("t turn");
    terminal.press(&format!("t\r{}", paste("x = 3, y = 1\n3o?!")));
    terminal.wait_for("<pasted text>:2:3: ");
    terminal.press(&paste("x = 100001, y = 1\n100001o!"));
    terminal.wait_for("open it as a file");
    assert_eq!(folder.names(), ["board.json"]);
    assert_eq!(cells(&terminal, &folder), [(0, -1), (0, 0), (0, 1)]);
    terminal.press(&format!("c{}\rs{}", paste("xs4_33\n"), paste("block.rle\n")));
    // Ctrl-H is Backspace, and Ctrl-W is not a letter.
    terminal.press("x\x08\x17\rq");
    terminal.expect_exit(0);
    assert!(folder.read("block.rle").ends_with("2o$2o!\n"));
}

#[test]
fn saving_over_the_input_keeps_its_header_or_says_what_is_lost() {
    let folder = Folder::new();
    folder.write("table.csv", "# mine\na,b,c\n0,1,0\n0,1,0\n0,1,0\n");
    let terminal = open(&folder, "inlife view table.csv");
    terminal.press("ns./table.csv\ryq");
    terminal.expect_exit(0);
    assert_eq!(folder.read("table.csv"), "# mine\na,b,c\n0,0,0\n1,1,1\n0,0,0\n");

    folder.write("notes.csv", "0,1,0\n# the middle\n0,1,0\n");
    let terminal = open(&folder, "inlife view notes.csv");
    terminal.press("snotes.csv\r");
    terminal.wait_for("notes.csv would lose the comments between its rows");
}

#[test]
fn a_warning_about_the_input_is_shown() {
    let folder = Folder::new();
    open(&folder, "inlife view board.json --alive O").wait_for("alive");
}
