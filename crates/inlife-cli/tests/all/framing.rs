//! `run`'s flags that crop, rotate, flip and shift, and those that lay out a picture.

use crate::shell::{BOARD, Folder};

#[test]
fn the_plane_is_cropped_rotated_flipped_and_shifted_in_that_order() {
    let folder = Folder::new();
    folder.write("a.lif", "#Life 1.06\n-3 1\n5 5\n");
    let cells = |flags: &str| folder.ok(&format!("inlife run a.lif -g 0 {flags} | grep -v '#'"));
    assert_eq!(cells("--shift -3,-4 --flip x --rotate 90 --crop -5,0,5x2"), "-2 -7\n");
    assert_eq!(cells("--rotate 270 --crop=0,0,1e30x2^200"), "5 -5\n");
    assert_eq!(cells("--rotate 180 --flip y --shift=1,0"), "4 1\n-4 5\n");
    let far = "inlife run glider -g 2^102 --crop 2^100,2^100,4x3";
    assert_eq!(folder.ok(&format!("{far} --format txt")), "0 1 0 0\n0 0 1 0\n1 1 1 0\n");
    let home =
        format!("{far} --shift -2^100,-1267650600228229401496703205376 | inlife info --json");
    assert!(folder.ok(&home).contains(r#"{"x":0,"y":0,"width":3,"height":3}"#));
    assert_eq!(folder.ok("inlife run glider --crop 50,50,3x2 --format csv"), "0,0,0\n0,0,0\n");
}

#[test]
fn a_grid_is_cut_down_and_keeps_its_rule_and_notes() {
    let folder = Folder::new();
    let grid = |flags: &str| folder.ok(&format!("inlife run board.json -g 0 {flags}"));
    assert_eq!(grid("--crop 1,1,2x3"), "[[0,1],[1,1],[0,0]]\n");
    assert_eq!(grid("--crop -1,2,3x1"), "[[0,1,1]]\n");
    assert_eq!(grid("--crop 1,1,2x3 --rotate 90 --shift -1,0"), "[[1,0,0],[1,1,0]]\n");
    folder.write("a.pbm", "P1\n# a note\n3 1\n0 1 1\n");
    let rle = folder.ok("inlife run a.pbm -g 0 -r HighLife --crop 1,0,2x1 --format rle");
    assert!(rle.contains("a note") && rle.contains("B36/S23:P2,1"), "{rle}");
}

#[test]
fn a_file_is_framed_in_place() {
    let folder = Folder::new();
    folder.write("a.txt", "2 3\n1 1 0\n0 0 1\n");
    folder.ok("inlife run a.txt -g 0 --in-place --crop 0,0,4x2 --rotate 90 --flip x --shift 0,1");
    assert_eq!(folder.read("a.txt"), "4 2\n0 0\n1 0\n1 0\n0 1\n");
    for name in ["a.npy", "a.pbm", "a.png --grid --margin 1"] {
        let path = &name[..5];
        let turned = folder.ok(&format!(
            "inlife run board.json -g 0 -o {name}; inlife run {path} -g 0 --in-place --rotate 270
             inlife run {path} -g 0 --format json"
        ));
        assert_eq!(turned, "[[0,1,1,0],[1,0,1,0],[0,0,1,0]]\n");
    }
    let size = |name| std::fs::read(folder.path(name)).unwrap()[16..24].to_vec();
    assert_eq!(size("a.png"), [0, 0, 0, 6 * 16 + 1, 0, 0, 0, 5 * 16 + 1]);
    folder.ok("inlife run glider -g 0 -o a.rle; inlife run a.rle -g 0 -o a.rle --shift -7,2");
    assert!(folder.ok("inlife info a.rle --json").contains(r#""x":-7,"y":2"#));
    folder.refuses("inlife run board.json -g 0 --in-place --shift 1,0", "outside the grid");
    assert_eq!(folder.read("board.json"), BOARD);
}

#[test]
fn a_crop_is_the_window_of_a_picture() {
    let folder = Folder::new();
    let run = "inlife run glider -g 40 --crop -1,0,20x10 --rotate 90 --scale 4";
    folder.ok(&format!("{run} -o a.png; {run} -o a.gif --grid --margin 1"));
    let [png, gif] = ["a.png", "a.gif"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert_eq!(png[16..24], [0, 0, 0, 40, 0, 0, 0, 80]);
    assert_eq!(gif[6..10], [49, 0, 89, 0]);
}

#[test]
fn flags_that_are_malformed_or_sure_to_fail_are_refused_before_the_run() {
    let folder = Folder::new();
    folder.ok("inlife random 500x500 --seed 1 -o a.pbm");
    folder.write("named.csv", "a,b,c\n0,1,0\n1,1,1\n1,0,1\n0,0,0\n");
    // Under this rule the soup never settles, so none of its runs would end.
    for (flags, cause) in [
        ("--crop 0,0,0x5", "as in -10,0,40x20"),
        ("--crop 0,0,5,5", "as in -10,0,40x20"),
        ("--crop 0,0,-5x5", "as in -10,0,40x20"),
        ("--shift 3", "as in -3,4"),
        ("--shift --3,1", "as in -3,4"),
        ("--rotate -90", "90, 180, 270"),
        ("--flip z", "x, y"),
        ("--shift 0,-500", "y from 0 to 499"),
        ("--crop 0,0,9x9 --shift 9,0", "x from 0 to 8"),
        ("--crop 0,0,9000x9000 --max-memory 8M", "memory"),
        ("--crop 0,0,1e30x1e30", "a board of"),
        ("--edges infinite --crop 0,0,1e6x1e6", "too many for a grid"),
        ("--edges infinite --crop 0,0,1e6x1e6 -o o.png --scale 2", "smaller scale"),
        ("--edges infinite --crop 0,0,1e4x1e4 -o o.gif --scale 1", "smaller scale"),
        ("--edges infinite -o o.png --grid --scale 2", "a scale of 4 or more"),
        ("--edges infinite -o o.gif --margin 1001", "over 1000"),
        ("--grid", "--grid is for png and gif"),
        ("--margin 1 --in-place", "cannot be used with"),
    ] {
        folder.refuses(&format!("exec inlife run a.pbm -r B2/S -g 1e18 {flags}"), cause);
    }
    folder.refuses("inlife run named.csv --in-place --rotate 90", "header has 3 columns");
}
