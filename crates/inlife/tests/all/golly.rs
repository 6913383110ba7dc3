//! Exchanging files with Golly, and comparing results with it. These tests need `bgolly`, so
//! they run only when ignored tests are asked for, as `scripts/test` does.

use crate::soups::{random_rule, soup};
use crate::texts::{PATTERN_FORMATS, live, read, run, soup_rle, write};
use inlife::format::Format;
use inlife::{Edges, Pattern, Rule};
use std::fs;
use std::process::Command;

/// How far from the origin cells are looked for.
const REACH: i64 = 200;

/// What bgolly prints, and the file `name` that it leaves, when its folder holds `files`.
fn bgolly(arguments: &[&str], files: &[(&str, &str)], name: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = Command::new("bgolly").args(arguments).current_dir(&folder).output();
    let output = output.expect("bgolly, from the package golly, must be installed");
    // Its exit status says nothing: 10 after a script, and 0 after many errors.
    (
        String::from_utf8(output.stdout).unwrap(),
        fs::read_to_string(folder.path().join(name)).unwrap(),
    )
}

/// The live cells that Golly finds in `text` after some generations.
fn golly_cells(text: &str, generations: usize) -> Vec<(i64, i64)> {
    let steps = "step 1\n".repeat(generations);
    let script = format!("load in\n{steps}copy -{REACH} -{REACH} {REACH} {REACH}\nshowcut\nquit\n");
    let algorithm = if text.starts_with("[M2]") { "HashLife" } else { "QuickLife" };
    let files = [("in", text), ("script", &script)];
    let (printed, _) = bgolly(&["-a", algorithm, "--exec", "script"], &files, "in");
    let point = |line: &str| {
        let (x, y) = line.split_once(' ')?;
        Some((x.parse::<i64>().ok()? - REACH, y.parse::<i64>().ok()? - REACH))
    };
    assert!(printed.contains("pixels copied"), "{printed}");
    printed.lines().filter_map(point).collect()
}

#[track_caller]
fn assert_runs_as_in_golly(rule: &str, seed: u64) {
    let text = soup_rle(rule, (-6, -5), 12, 10, seed);
    for generations in [1, 2, 15] {
        let ours = live(&run(read(&text), generations as u64));
        assert_eq!(ours, golly_cells(&text, generations), "{rule} after {generations}");
    }
}

/// A rule with about half of Hensel's letters for each count.
fn random_hensel(seed: u64) -> String {
    let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
    let coins = soup(64, 14, seed);
    let condition = |row: usize| {
        let chosen = letters[row % 7].chars().enumerate().filter(|&(at, _)| coins.get(at, row));
        let minus = if coins.get(63, row) { "-" } else { "" };
        format!("{}{minus}{}", row % 7 + 1, String::from_iter(chosen.map(|(_, letter)| letter)))
    };
    let side = |first| String::from_iter((first..first + 7).map(condition));
    format!("B{}/S{}", side(0), side(7))
}

#[test]
#[ignore = "needs Golly"]
fn golly_reads_what_we_write() {
    let mut pattern = read(&soup_rle("B36/S23", (-97, -41), 170, 90, 1));
    pattern.notes_mut().name = Some("Soup 12".into());
    pattern.notes_mut().comments = vec!["Of 3o and $, OO!".into()];
    let pattern = run(pattern, 2);
    for format in [Format::Rle, Format::Life105, Format::Life106, Format::Macrocell] {
        let wanted = live(&run(pattern.try_clone().unwrap(), 3));
        assert!(golly_cells(&write(&pattern, format), 3) == wanted, "{format}");
    }
    // Golly finds neither a position nor a rule in plaintext.
    let (x, y) = pattern.bounding_box().map(|rect| (rect.x, rect.y)).unwrap();
    let (left, top) = (i64::try_from(x).unwrap(), i64::try_from(y).unwrap());
    let wanted = Vec::from_iter(live(&pattern).iter().map(|(x, y)| (x - left, y - top)));
    assert!(golly_cells(&write(&pattern, Format::Cells), 0) == wanted);
}

#[test]
#[ignore = "needs Golly"]
fn golly_runs_a_grid_that_we_write_as_we_do() {
    for edges in [Edges::Dead, Edges::Torus, Edges::CrossSurface] {
        let mut board = soup(21, 14, 3);
        board.set_edges(edges).unwrap();
        let grid = Pattern::from(board);
        let later = live(&run(grid.try_clone().unwrap(), 9));
        let wanted = Vec::from_iter(later.iter().map(|(x, y)| (x - 10, y - 7)));
        for format in PATTERN_FORMATS.into_iter().filter(|&format| format != Format::Cells) {
            assert_eq!(golly_cells(&write(&grid, format), 9), wanted, "{edges:?} as {format}");
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn we_read_what_golly_writes() {
    let text = soup_rle("B36/S23", (-20, 7), 90, 40, 2);
    let wanted = run(read(&text), 8);
    let saved = |name| bgolly(&["-h", "-m", "8", "-o", name, "in"], &[("in", &text)], name).1;
    let macrocell = read(&saved("out.mc"));
    assert_eq!((live(&macrocell), macrocell.rule()), (live(&wanted), wanted.rule()));
    assert_eq!(macrocell.generation(), wanted.generation());
    assert!(write(&wanted, Format::Rle).ends_with(&saved("out.rle")));
}

#[test]
#[ignore = "needs Golly"]
fn rules_print_as_in_golly() {
    let hensel = (0..12).map(random_hensel);
    for rule in hensel.chain(["3/23", "b2/s013v", "34/2H"].map(String::from)) {
        let text = format!("x = 1, y = 1, rule = {rule}\no!\n");
        let (_, saved) = bgolly(&["-m", "0", "-o", "out.rle", "in"], &[("in", &text)], "out.rle");
        assert_eq!(write(&read(&text), Format::Rle), saved);
    }
}

#[test]
#[ignore = "needs Golly"]
fn every_kind_of_rule_runs_as_in_golly() {
    let short_maps = ["MAPFmlJlg", "MAPFmlJlhLq0aB7+c3ZpXk/uw"];
    let others = ["B2/S013V", "B2/S34H", "B013/S2", "B02/S238", "B03/S1V", "B02-a/S2i8"];
    for (seed, rule) in (0..).zip(short_maps.into_iter().chain(others)) {
        assert_runs_as_in_golly(rule, seed);
    }
    for seed in 0..8 {
        assert_runs_as_in_golly(&random_rule(seed).to_string(), seed);
        assert_runs_as_in_golly(&random_hensel(seed), seed);
    }
}

#[test]
#[ignore = "needs Golly"]
fn every_topology_runs_as_in_golly() {
    let table = random_rule(9);
    let lopsided = Rule::from_fn(|square| square != 0 && table.next_state(square)).to_string();
    let suffixes = "P12,10 P13,11 T12,10 T12+5,10 T13,10-3 K12*,10 K12,11* K12*+1,10 K12,10*+1 \
        K13*+1,10 C12,11 S12 S13 P0,10 P12,0 T0,10 T12,0";
    for (seed, suffix) in (0..).zip(suffixes.split_whitespace()) {
        for rule in ["B3/S23", &lopsided, "B013/S2", "B02/S238"] {
            assert_runs_as_in_golly(&format!("{rule}:{suffix}"), seed);
        }
    }
}
