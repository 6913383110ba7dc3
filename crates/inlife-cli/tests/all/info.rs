//! `inlife info` on several inputs, and with `--every`.

use crate::shell::Folder;

#[test]
fn several_inputs_get_a_line_each() {
    let folder = Folder::new();
    let json = folder.ok("inlife info glider board.json --json -g 4");
    let lines = Vec::from_iter(json.lines());
    assert!(
        lines.len() == 2 && lines[0].starts_with(r#"{"file":"glider","rule":"B3/S23""#),
        "{json}"
    );
    assert!(lines[1].contains(r#""file":"board.json""#) && lines[1].contains(r#""edges":"dead""#));

    let report =
        folder.ok("inlife info block missing.rle lwss 2>errors || echo status $?; cat errors");
    let starts = Vec::from_iter(report.lines().map(|line| line.split([':', ';']).next().unwrap()));
    assert_eq!(starts, ["block", "lwss", "status 2", "missing.rle"], "{report}");
}

#[test]
fn every_prints_the_start_the_multiples_and_the_end() {
    let folder = Folder::new();
    let csv = folder.ok("inlife info gosper-gun -g 75 --every 30");
    let last = folder.ok("inlife info gosper-gun -g 75 | awk '/population/ {print $2}'");
    assert_eq!(csv, format!("generation,population\n0,36\n30,41\n60,46\n75,{last}"));
    assert_eq!(
        folder.ok("inlife info glider block -g 2^70 --every 2^70 --json | tail -n 1"),
        "{\"file\":\"block\",\"generation\":1180591620717411303424,\"population\":4}\n"
    );
    assert_eq!(
        folder.ok("inlife info glider -g 1e30 --every 1 | head -n 2 || true"),
        "generation,population\n0,5\n"
    );
    folder.refuses("inlife info glider -g 5 --every 0", "1 or more");
    folder.refuses("inlife info glider --every 5", "--generations");
    folder.refuses("inlife info glider block -g 5 --every 5", "--json");
}
