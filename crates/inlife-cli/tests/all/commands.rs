//! What `run`, `info`, `random` and `completions` do with their flags.

use crate::shell::{BOARD, Folder, NEXT_BOARD};

#[test]
fn run_prints_the_next_generation_of_a_file_or_a_pipe() {
    let folder = Folder::new();
    for line in [
        "inlife run board.json",
        "inlife run < board.json",
        "cat board.json | inlife run - -o -",
        "gzip -c board.json | inlife run --threads 1 --device cpu --max-memory 1.5MiB",
    ] {
        assert_eq!(folder.ok(line), NEXT_BOARD);
    }
}

#[test]
fn a_board_survives_a_chain_of_conversions() {
    let chain = "inlife run board.json -g 0 -o a.npy.gz; gzip -t a.npy.gz; inlife run a.npy.gz -g 0 -o b.pbm
        inlife run b.pbm -g 0 --format csv | inlife run -g 0 --format TXT | inlife run -g 0 --format json";
    assert_eq!(Folder::new().ok(chain), BOARD);
}

#[test]
fn rule_edges_and_size_change_the_world() {
    let folder = Folder::new();
    assert_eq!(folder.ok("printf '111\n111\n111' | inlife run -r B3/S238"), "101\n010\n101\n");
    assert_eq!(folder.ok("echo 1 | inlife run -r B/S8 --edges torus"), "1\n");
    assert_eq!(folder.ok("echo 1 | inlife run -r B/S8:T1,1"), "1\n");
    assert_eq!(folder.ok("echo 111 | inlife run --size 3x3"), "010\n010\n010\n");
    assert_eq!(folder.ok("echo 111 | inlife run --edges infinite"), "1\n1\n1\n");
    folder.refuses("echo 111 | inlife run --size 2x2", "2x2");
}

#[test]
fn generations_are_spelt_in_many_ways_up_to_two_to_the_thousandth() {
    let folder = Folder::new();
    let block =
        |flags: &str| format!("inlife info --json --edges infinite {flags} <<< [[1,1],[1,1]]");
    for count in ["1000", "1_000", "1e3", "0.1E4", "10^3"] {
        assert!(folder.ok(&block(&format!("-g {count}"))).contains("\"generation\":1000,"));
    }
    let most = inlife::BigUint::from(1u8) << 1000;
    assert!(folder.ok(&block("-g 2^1000")).contains(&format!("\"generation\":{most},")));
    for count in ["2^1001", "1e302", "1e99999999999", "9^999999999"] {
        folder.refuses(&block(&format!("-g {count}")), "at most 2^1000");
    }
    for count in ["-1", "1.5", "1e-3", "many", "''"] {
        folder.refuses(&block(&format!("-g {count}")), "expected a whole number");
    }
}

#[test]
fn every_engine_carries_a_glider_the_same_way() {
    for engine in ["auto", "tiles", "hashlife"] {
        let line =
            format!("inlife info board.json --edges infinite -g 400 --engine {engine} --json");
        assert!(Folder::new().ok(&line).contains(r#"{"x":100,"y":100,"width":3,"height":3}"#));
    }
}

#[test]
fn info_reports_as_a_table_or_as_json() {
    let folder = Folder::new();
    assert_eq!(
        folder.ok("inlife info board.json -g 1 --json"),
        "{\"rule\":\"B3/S23\",\"edges\":\"dead\",\"generation\":1,\"population\":5,\
         \"bounding_box\":{\"x\":0,\"y\":1,\"width\":3,\"height\":3}}\n"
    );
    assert!(folder.ok("echo 0 | inlife info --json").ends_with("\"bounding_box\":null}\n"));
    let table = folder.ok("inlife info board.json");
    assert!(
        table.starts_with("size          3x4\n") && table.contains("population    5\n"),
        "{table}"
    );
}

#[test]
fn random_follows_its_seed_and_its_density() {
    let folder = Folder::new();
    let soup = |flags: &str| folder.ok(&format!("inlife random 100x100 {flags}"));
    assert_eq!(soup("--seed 1"), soup("--seed 1"));
    assert_ne!(soup("--seed 1"), soup("--seed 2"));
    assert_ne!(soup(""), soup(""));
    assert!((850..1150).contains(&soup("--seed 1 --density 0.1").matches('1').count()));
    assert_eq!(folder.ok("inlife random 3x2 --density 1 --format csv"), "1,1,1\n1,1,1\n");
}

#[test]
fn in_place_keeps_what_surrounds_the_cells_or_refuses() {
    let folder = Folder::new();
    for flags in ["--in-place", "-o ./a.csv"] {
        folder.write("a.csv", "# note\r\n;0;1;2\r\n0;0.0;0.0;0.0\r\n1;1.0;1.0;1.0\r\n");
        folder.ok(&format!("inlife run a.csv {flags}"));
        let next = "# note\r\n;0;1;2\r\n0;0.0;1.0;0.0\r\n1;0.0;1.0;0.0\r\n";
        assert_eq!(folder.read("a.csv"), next);
        folder.refuses(&format!("inlife run a.csv {flags} --size 5x5"), "header has 3 columns");
        assert_eq!(folder.read("a.csv"), next);

        folder.write("a.csv", "1,1\n# note\n1,0\n");
        folder.refuses(&format!("inlife run a.csv {flags}"), "a.csv: replacing it would lose");
        assert_eq!(folder.read("a.csv"), "1,1\n# note\n1,0\n");
    }
    assert_eq!(folder.ok("gzip board.json; inlife run *.gz --in-place; zcat *.gz"), NEXT_BOARD);
}

#[test]
fn an_error_is_one_line_that_names_the_place() {
    let folder = Folder::new();
    folder.write("bad.csv", "0,1\n1,2\n");
    for (line, cause) in [
        ("inlife run bad.csv", "bad.csv:2:3: expected 0 or 1, found '2'"),
        ("inlife info < bad.csv", "<stdin>:2:3: "),
        ("inlife run missing.csv", "missing.csv: "),
        ("inlife run .", "directory"),
        ("inlife run --in-place < board.json", "--in-place needs"),
        ("inlife run board.json --in-place -o x", "cannot be used with"),
        ("inlife run board.json --format xml", "json, csv"),
        ("inlife run board.json --rule B9", "B9"),
        ("inlife run board.json --threads 0", "--threads"),
        ("inlife run board.json --max-memory lots", "512M"),
        ("inlife run board.json --generation 2", "--generations"),
        ("inlife random 5", "640x480"),
        ("inlife random 5x5 --density 2", "from 0 to 1"),
        ("inlife random 1000000000x1000000000", "memory limit"),
        ("inlife random 9000x9000 --max-memory 1M", "memory limit of 1 MiB"),
        ("inlife ifno", "'info'"),
    ] {
        folder.refuses(line, cause);
    }
}

#[test]
fn control_characters_from_a_file_never_reach_the_output() {
    let folder = Folder::new();
    folder.write("a.pbm", "P1\n# \x1b[2J\u{9b}2J\n1 1\n1\n");
    assert_eq!(folder.ok("inlife run a.pbm"), "P1\n# \\u{1b}[2J\\u{9b}2J\n1 1\n0\n");
    folder.write("\x1b.csv", "0,1\n0,\x1b[2J\n");
    folder.refuses("inlife run *.csv", "\\u{1b}.csv:2:3: expected 0 or 1, found '\\u{1b}'");
}

#[test]
fn bash_completes_flags_from_the_script() {
    let line = "source <(inlife completions bash); COMP_WORDS=(inlife run --in); COMP_CWORD=2
        _inlife inlife --in run; echo $COMPREPLY";
    assert_eq!(Folder::new().ok(line), "--in-place\n");
}

#[test]
fn picture_flags_reach_the_picture_and_are_refused_for_anything_else() {
    let folder = Folder::new();
    folder.ok("inlife run board.json -g 0 -o a.png --scale 5; inlife run a.png --in-place
        inlife run board.json -g 9 -o a.gif --scale 2 --frame-step 3 --fps 4");
    assert_eq!(folder.ok("inlife run a.png -g 0 --format json"), NEXT_BOARD);
    let [png, gif] = ["a.png", "a.gif"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert_eq!(png[16..24], [0, 0, 0, 15, 0, 0, 0, 20]);
    assert_eq!(gif[..10], *b"GIF89a\x06\0\x08\0");
    let quarter_second = b"\x21\xF9\x04\x04\x19\0";
    assert_eq!(gif.windows(6).filter(|block| block == quarter_second).count(), 4);
    folder.refuses("inlife run board.json --scale 2", "--scale is for png and gif");
    folder.refuses("inlife run board.json -o b.png --fps 2", "for gif");
    folder.refuses("inlife run board.json -o b.png --scale 1/3", "1/2, 1/4");
}
