//! `info --classify`, `check`, `list`, and patterns by name.

use crate::shell::{Folder, NEXT_BOARD};

#[test]
fn classify_adds_what_applies() {
    let folder = Folder::new();
    let tail = |input: &str| {
        let line = folder.ok(&format!("inlife info {input} --json --classify"));
        line[line.find("\"kind\"").unwrap()..].trim_end().to_string()
    };
    let glider =
        r#""kind":"spaceship","period":4,"displacement":[1,1],"settles_at":0,"apgcode":"xq4_153"}"#;
    assert_eq!(tail("glider"), glider);
    assert_eq!(tail("diehard -g 100"), r#""kind":"dies","settles_at":130}"#);
    assert_eq!(tail("diehard --limit 1e2"), r#""kind":"unknown"}"#);
    assert_eq!(tail("acorn"), r#""kind":"ash","settles_at":5206}"#);
    assert_eq!(tail("gosper-gun"), r#""kind":"gun","period":30}"#);
    assert!(folder.ok("inlife info lidka --classify").contains("within 20000 generations"));
    folder.refuses("inlife info glider --classify --limit 2^70", "2^62");
}

#[test]
fn check_answers_by_its_exit_status() {
    let folder = Folder::new();
    folder.write("next.json", NEXT_BOARD);
    assert_eq!(folder.ok("inlife check board.json next.json"), "AFTER is right.\n");
    folder.ok("inlife run glider -g 9 --size 8x8 --edges torus --format csv | \
               inlife check glider - -g 9 --size 8x8 --edges torus");
    let report = folder.ok("inlife check board.json board.json || echo status $?");
    assert!(report.contains("left unchanged") && report.ends_with("status 1\n"), "{report}");
    folder.refuses("inlife check board.json missing.json", "missing.json");
    folder.refuses("inlife check - -", "only one");
}

#[test]
fn a_name_or_an_apgcode_stands_for_a_missing_file() {
    let folder = Folder::new();
    assert_eq!(folder.ok("inlife run xs4_33 --format json"), "[[1,1],[1,1]]\n");
    assert!(folder.ok("inlife run blinker").ends_with("o$o$o!\n"));
    folder.refuses("inlife run glidr", "did you mean the built-in pattern glider?");
    folder.refuses("inlife run glider --in-place", "existing file");
    assert_eq!(folder.ok("cp board.json glider; inlife run glider"), NEXT_BOARD);
    folder.ok("for name in $(inlife list | cut -d' ' -f1); do inlife info $name; done");
    assert!(folder.ok("inlife list").lines().count() >= 20);
}
