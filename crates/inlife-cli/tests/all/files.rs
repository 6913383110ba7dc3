//! How the command reads drawn boards, and what it refuses to write.

use crate::shell::{BOARD, Folder};

#[test]
fn a_drawn_board_runs_as_its_spelling_in_digits_does() {
    let folder = Folder::new();
    folder.write("a.txt", "###\n...\n...\n...\n");
    let next = ".#.\n.#.\n...\n...\n";
    assert_eq!(folder.ok("inlife run a.txt"), next);
    assert_eq!(folder.ok("inlife run a.txt --size 3x4"), next);
    folder.ok("cp a.txt b.txt; inlife run b.txt --in-place; inlife check a.txt b.txt");
    assert_eq!(folder.read("b.txt"), next);
    assert_eq!(folder.ok("inlife run a.txt --edges infinite"), "#\n#\n#\n");
}

#[test]
fn check_reads_both_files_the_same_way() {
    let folder = Folder::new();
    folder.write("a", "XXX\nOOO\nXXX\n");
    folder.write("b", "XOX\nXOX\nXOX\n");
    folder.refuses("inlife check a b", "--alive");
    folder.ok("inlife check a b --alive O");
    folder.write("a", "4 5\n5 5\n6 5\n");
    folder.write("b", "5 4\n5 5\n5 6\n");
    folder.refuses("inlife check a b", "--from life106");
    folder.ok("inlife check a b --from life106");

    // The right shape in the wrong part of the frame is wrong.
    folder.write("a", "OOO\n...\n...\n");
    folder.write("right", ".O.\n.O.\n...\n");
    folder.write("moved", "...\n.O.\n.O.\n");
    assert_eq!(folder.ok("inlife run a --edges dead"), folder.read("right"));
    folder.ok("inlife check a right --edges dead");
    assert_eq!(folder.ok("inlife check a moved --edges dead > /dev/null || echo $?"), "1\n");
}

#[test]
fn every_subcommand_that_reads_takes_alive_and_from() {
    let folder = Folder::new();
    assert!(folder.ok("echo P1 3 1 0 0 1 | inlife info --alive white").contains("population    2"));
    assert_eq!(folder.ok("echo OOO | inlife run --from txt"), ".O.\n");
    assert_eq!(folder.ok("echo -.- | inlife run -g 0 --alive - --format csv"), "1,0,1\n");
    for subcommand in ["run", "info", "check", "view"] {
        let help = folder.ok(&format!("inlife {subcommand} --help"));
        assert!(help.contains("--alive") && help.contains("--from"), "{subcommand}");
    }
}

#[test]
fn a_second_pattern_gets_one_line_on_standard_error() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n");
    assert_eq!(folder.ok("inlife run a.rle --format json 2> errors"), "[[1],[1],[1]]\n");
    let errors = folder.read("errors");
    assert!(errors.starts_with("a.rle: warning: 3:1: a second pattern"), "{errors}");
    assert_eq!(errors.lines().count(), 1);
}

#[test]
fn a_picture_or_a_video_that_cannot_be_written_is_refused() {
    let folder = Folder::new();
    for line in [
        "run glider -o x.svg",
        "run glider -o x.JPG --scale 2",
        "run glider -o x.mp4 --fps 5",
        "random 3x3 -o x.webp.gz",
    ] {
        folder.refuses(
            &format!("inlife {line}"),
            "the formats are json, csv, txt, npy, pbm, png, gif",
        );
    }
    assert_eq!(folder.names(), ["board.json"]);
    assert_eq!(folder.ok("inlife run board.json -g 0 -o x.out; cat x.out"), BOARD);
    assert_eq!(folder.ok("inlife run board.json -g 0 -o x.svg --format json; cat x.svg"), BOARD);
}

#[test]
fn what_could_not_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.ok("inlife random 3000x3000 --seed 1 -o a.pbm; inlife run a.pbm -g 0 -o a.rle");
    // Under these rules the soup never settles, so none of the runs would end.
    for (flags, cause) in [
        ("a.pbm -r B03/S23 -o o.rle", "write it in a grid format"),
        ("a.rle -r B03/S23 -o o.csv", "no grid can hold"),
        ("a.pbm -r B2/S -o o.png --scale 1000", "smaller scale"),
        ("a.pbm -r B2/S -o o.gif --scale 100 --edges infinite", "smaller scale"),
        ("a.pbm -r B2/S -o o.csv --max-memory 16M", "read back"),
        ("a.pbm -r B2/S -o o.svg", "the formats are"),
    ] {
        folder.refuses(&format!("exec inlife run {flags} -g 1e18"), cause);
    }
}

#[test]
fn a_file_that_is_replaced_can_be_read_again() {
    let folder = Folder::new();
    assert_eq!(
        folder.ok("echo 1,0 > a.csv; inlife run a.csv --in-place --edges infinite; cat a.csv"),
        "0\n"
    );
    folder.ok("inlife run r-pentomino -g 0 -o r.lif; cp r.lif old.lif");
    folder.refuses("inlife run r.lif --in-place -g 2^64", "macrocell");
    assert_eq!(folder.read("r.lif"), folder.read("old.lif"));
}

#[test]
fn a_huge_full_board_is_a_small_rle_that_reads_back() {
    let folder = Folder::new();
    for (size, population) in [("70000000x1", "70000000"), ("70000x70000", "4900000000")] {
        let line = format!("inlife random {size} --density 1 -o a.rle; inlife info a.rle --json");
        assert!(folder.ok(&line).contains(&format!("\"population\":{population},")));
        assert!(folder.read("a.rle").len() < 600_000);
    }
}
