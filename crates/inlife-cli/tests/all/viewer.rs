//! `inlife view`, driven by keys and the mouse. Its editing is tested in `editor`.

use crate::shell::{Folder, NEXT_BOARD, wait_until};
use crate::terminal::Terminal;

const BEYOND_THE_BOARD: vt100::Color = vt100::Color::Idx(17);
const CURSOR: vt100::Color = vt100::Color::Idx(208);

/// The screen's live pixels as (column, row), row by row.
pub fn pixels(terminal: &Terminal) -> Vec<(u16, u16)> {
    let screen = terminal.screen();
    let places = (0..44).flat_map(|y| (0..80).map(move |x| (x, y)));
    let is_alive = |&(x, y): &(u16, u16)| {
        let cell = screen.cell(y / 2, x).unwrap();
        let is_ink = ["█", ["▀", "▄"][usize::from(y % 2)]].contains(&cell.contents());
        is_ink && ![BEYOND_THE_BOARD, CURSOR].contains(&cell.fgcolor())
    };
    places.filter(is_alive).collect()
}

/// The glider of `board.json`, a pixel a cell, with its corner at `(x, y)`.
fn glider_at(x: u16, y: u16) -> [(u16, u16); 5] {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(dx, dy)| (x + dx, y + dy))
}

#[test]
fn keys_step_play_pause_and_rewind() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, "cat board.json | inlife view --edges infinite");
    terminal.wait_for("paused  generation 0  population 5");
    terminal.press("nnn");
    terminal.wait_for("paused  generation 3 ");
    terminal.press(&format!("{}n", "]".repeat(30)));
    terminal.wait_for("paused  generation 1073741827  population 5  speed 2^30");
    terminal.press("r[ ");
    terminal.wait_for("playing");
    wait_until(|| !terminal.screen().contents().contains("generation 0 "));
    terminal.press(" r?");
    terminal.wait_for("paused  generation 0 ");
    terminal.wait_for("back to the start");
    terminal.press("xq");
    terminal.expect_exit(0);
}

#[test]
fn keys_and_the_mouse_pan_and_zoom_on_the_plane_and_on_a_board() {
    for (flags, to_whole_cells, (x, y)) in
        [("--edges infinite", "-", (39, 21)), ("", "---", (39, 20))]
    {
        let folder = Folder::new();
        let terminal = Terminal::new(&folder, &format!("inlife view board.json {flags}"));
        terminal.wait_for("? help");
        let fitted = pixels(&terminal);
        terminal.press(to_whole_cells);
        wait_until(|| pixels(&terminal) == glider_at(x, y));
        terminal.press("\x1b[Ck");
        wait_until(|| pixels(&terminal) == glider_at(x - 10, y + 5));
        terminal.press("\x1b[<0;10;10M\x1b[<32;13;9M\x1b[<0;13;9m");
        wait_until(|| pixels(&terminal) == glider_at(x - 7, y + 3));
        terminal.press("\x1b[<64;33;13M");
        terminal.wait_for(" 2:1 ");
        assert_eq!(pixels(&terminal).len(), 20);
        terminal.press(&"-".repeat(101));
        terminal.wait_for(" 1:2^100 ");
        assert!((1..=2).contains(&pixels(&terminal).len()));
        terminal.press("f");
        wait_until(|| pixels(&terminal) == fitted);
    }
}

#[test]
fn keys_are_answered_while_an_endless_step_runs() {
    let folder = Folder::new();
    folder.ok("inlife random 40x40 --seed 1 -o soup.pbm");
    for edges in ["torus", "infinite"] {
        let terminal =
            Terminal::new(&folder, &format!("inlife view soup.pbm -r B2/S --edges {edges}"));
        terminal.wait_for("paused");
        terminal.press(&format!("{}n", "]".repeat(50)));
        terminal.wait_for("% playing");
        terminal.press("-");
        terminal.wait_for(" 1:2 ");
        terminal.press(" ");
        terminal.wait_for("paused");
        terminal.press("\x03");
        terminal.expect_exit(130);
    }
}

#[test]
fn saving_asks_before_it_replaces_a_file() {
    let folder = Folder::new();
    folder.write("old.json", "old");
    let terminal = Terminal::new(&folder, "inlife view board.json");
    terminal.wait_for("paused");
    terminal.press("n");
    terminal.wait_for("generation 1 ");
    terminal.press("sold.jsonx\x7f\r");
    terminal.wait_for("old.json exists");
    terminal.press("nsno/such.json\r");
    terminal.wait_for("no/such.json: No such file");
    assert_eq!(folder.read("old.json"), "old");
    terminal.press("sold.json\ry");
    terminal.wait_for("saved old.json");
    assert_eq!(folder.read("old.json"), NEXT_BOARD);
}

#[test]
fn zooming_in_keeps_live_cells_in_sight() {
    let folder = Folder::new();
    // Nothing is near the middle, or near the pointer.
    folder.write("apart.rle", "2o$2o1000000$3000000b2o$3000000b2o!");
    for zoom_in in ["+", "\x1b[<64;70;3M"] {
        let terminal = Terminal::new(&folder, "inlife view apart.rle");
        terminal.wait_for("paused");
        terminal.press(&zoom_in.repeat(30));
        terminal.wait_for(" 8:1 ");
        assert!(!pixels(&terminal).is_empty());
        terminal.press(&"h".repeat(20));
        terminal.wait_for("no live cells in sight");
    }
}

#[test]
fn the_status_gives_the_cell_under_the_mouse_and_the_rule_even_when_narrow() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, "inlife view board.json --edges torus");
    terminal.wait_for("8:1  (1, 2)  B3/S23:T3,4");
    terminal.press("\x1b[<35;25;5M");
    terminal.wait_for("(-1, 0)");
    let terminal = Terminal::new(&folder, "stty cols 40; inlife view glider");
    terminal.wait_for(" paused  gen 0  pop 5  (1, 1)  B3/S23");
    // The help takes two pages.
    terminal.press("?");
    terminal.wait_for("any key for more");
    terminal.press(" ");
    terminal.wait_for("choose a pattern");
}

#[test]
fn the_terminal_is_restored_when_the_viewer_is_killed() {
    for (signal, status) in [("HUP", 129), ("INT", 130), ("QUIT", 131), ("TERM", 143)] {
        let folder = Folder::new();
        let line = "bash -c 'ulimit -c 0; echo $$ > pid; exec inlife view board.json'";
        let terminal = Terminal::new(&folder, line);
        terminal.wait_for("paused");
        folder.ok(&format!("kill -{signal} $(cat pid)"));
        terminal.expect_exit(status);
    }
}

#[test]
fn the_viewer_needs_a_terminal() {
    Folder::new().refuses("inlife view board.json", "needs a terminal");
}
