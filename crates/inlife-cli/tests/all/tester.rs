//! `inlife test`, on programs in awk and in the shell.

use crate::shell::{Folder, wait_until};
use crate::terminal::Terminal;
use serde_json::{Value, json};

/// The usual solution with two bits a cell.
const SOLUTION: &str = r#"{
    gsub(/^\[\[|\]\]$/, ""); m = split($0, rows, /\],\[/)
    for (i = 0; i < m; i++) {
        n = split(rows[i + 1], cells, ",")
        for (j = 0; j < n; j++) b[i, j] = cells[j + 1] + 0
    }
    for (i = 0; i < m; i++) for (j = 0; j < n; j++) {
        live = 0
        for (di = -1; di <= 1; di++) for (dj = -1; dj <= 1; dj++) {
            r = i + di; c = j + dj
            if (di == 0 && dj == 0) continue
            if (r >= 0 && r < m && c >= 0 && c < n) live += b[r, c] % 2
        }
        if (live == 3 || live == 2 && b[i, j] == 1) b[i, j] += 2
    }
    for (y = 0; y < m; y++) for (x = 0; x < n; x++)
        printf "%d%s", int(b[y, x] / 2), x < n - 1 ? " " : "\n"
}"#;

/// The JSON of a test, whose exit status must agree with it.
fn report(folder: &Folder, arguments: &str) -> Value {
    let output = folder.command(&format!("inlife test --json {arguments}")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(i32::from(report["passed"] == false)), "{report}");
    report
}

fn script(text: &str, flags: &str) -> Value {
    let folder = Folder::new();
    folder.write("solution.sh", text);
    report(&folder, &format!("{flags} -- sh solution.sh"))
}

#[track_caller]
fn assert_fails(report: &Value, outcome: &str, words: &str) {
    assert_eq!(report["outcome"], outcome, "{report}");
    let text = report["report"].as_str().unwrap();
    assert!(text.contains(words) && text.contains(&report["board"].to_string()), "{text}");
    assert!(text.len() < 8000 && !text.contains('\x1b'), "{text}");
}

fn is_running(folder: &Folder, pid_file: &str) -> bool {
    // An orphan stays a zombie where nothing reaps it, as in a container.
    let state = folder.ok(&format!("ps -o stat= -p $(cat {pid_file}) || true"));
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

#[test]
fn a_right_program_passes_in_any_format() {
    let folder = Folder::new();
    folder.write("life.awk", SOLUTION);
    assert_eq!(report(&folder, "-- awk -f life.awk"), json!({"passed": true, "boards": 24}));
    for format in ["json", "csv", "txt", "npy", "pbm", "rle"] {
        let report = report(&folder, &format!("-- inlife run --format {format}"));
        assert_eq!(report["passed"], true, "{format}: {report}");
    }
    for (gaps, symbols) in [("' '", "01"), ("' '", ".O"), ("' '", "_X"), ("x", ".#")] {
        let report =
            script(&format!("inlife run --format txt | tr -d {gaps} | tr 01 '{symbols}'"), "");
        assert_eq!(report["passed"], true, "{symbols}: {report}");
    }
}

#[test]
fn each_wrong_program_is_told_its_own_mistake() {
    let folder = Folder::new();
    for (right, wrong, words) in [
        ("int(b[y, x] / 2)", "b[y, x]", "final shift"),
        ("b[r, c] % 2", "b[r, c]", "without masking"),
        ("r = i + di;", "live = 0; r = i + di;", "reset inside"),
        ("live = 0\n", "\n", "not reset"),
        ("r >= 0", "r > 0", "top row are not counted"),
        ("c < n)", "c < n - 1)", "right column are not counted"),
        ("j < n; j++) {", "j < n - 1; j++) {", "right column are not updated"),
        ("di <= 1", "di < 1", "neighbours below are missed"),
        ("r = i + di; c = j + dj", "r = (i + di + m) % m; c = (j + dj + n) % n", "wrapped"),
        ("di == 0 && dj == 0", "0", "its own neighbour"),
        ("di == 0 && dj == 0", "di * di + dj * dj != 1", "only four"),
        ("di == 0 && dj == 0", "di == dj && di >= 0", "missed: the lower right"),
        ("r = i + di; c = j + dj", "r = j + di; c = i + dj", "swapped"),
        ("live == 3 ||", "live == 3 || live == 6 && !b[i, j] ||", "wrong rule, B36/S23"),
        ("int(b[y, x] / 2)", "b[y, x] % 2", "unchanged"),
    ] {
        folder.write("life.awk", SOLUTION.replace(right, wrong));
        let report = report(&folder, "-- awk -f life.awk");
        let mistakes = report["mistakes"].as_array().unwrap();
        assert!(mistakes.len() == 1 && mistakes[0].as_str().unwrap().contains(words), "{report}");
        assert_fails(&report, "wrong", "should be");
        assert!(report["board"].to_string().matches(['0', '1']).count() <= 9, "{report}");
    }
}

#[test]
fn a_crash_is_reported_with_the_smallest_board_and_its_errors() {
    let one_row = r#"read b; case $b in *],*) echo $b | inlife run;; *1*) echo oops >&2; exit 3;;
        *) echo $b;; esac"#;
    let report = script(one_row, "");
    assert_eq!((&report["board"], &report["mistakes"]), (&json!([[1]]), &json!([])));
    for words in ["exit status 3", "    oops", "only on boards of one row"] {
        assert_fails(&report, "crashed", words);
    }
    assert_fails(&script("kill -KILL $$", ""), "crashed", "SIGKILL");
    assert_fails(&script("inlife run; exit 1", ""), "crashed", "exit status 1");
}

#[test]
fn junk_and_floods_are_reported() {
    assert_fails(&script("true", ""), "unreadable", "printed nothing");
    assert_fails(&script(r"printf 'hello \033[2J there\n'", ""), "unreadable", "hello \\u{1b}");
    assert_fails(&script(r"printf '\377\000'", ""), "unreadable", "binary data");
    assert_fails(
        &script("echo 'x = 9999999, y = 9999999, rule = B3/S23:P9999999,9999999\n!'", ""),
        "unreadable",
        "not a grid",
    );
    assert_fails(&script("echo '[[0,0]]'", ""), "wrong", "row 0 has length 2, not 1");
    assert_fails(&script("yes", ""), "flooded", "too much output");
}

#[test]
fn any_amount_of_debugging_output_on_standard_error_is_allowed() {
    assert_eq!(script("head -c 1200000 /dev/zero >&2; inlife run", "")["passed"], true);
}

#[test]
fn a_program_that_cannot_run_twice_at_once_still_passes() {
    let exclusive = "mkdir lock || exit 1; sleep 0.02; inlife run; rmdir lock";
    assert_eq!(script(exclusive, "")["passed"], true);
}

#[test]
fn a_hang_is_stopped_with_all_that_the_program_started() {
    let folder = Folder::new();
    folder.write("hang.sh", "sleep 600 & echo $! > child; echo $$ > parent; wait");
    let report = report(&folder, "--timeout 1 -- sh hang.sh");
    assert_fails(&report, "timed out", "limit of 1 s");
    assert_eq!(report["board"], json!([[0]]));
    assert!(!is_running(&folder, "parent"));
    wait_until(|| !is_running(&folder, "child"));
    // A process that is left behind with the pipes open does not hold the test up.
    assert_eq!(script("sleep 600 & inlife run", "")["passed"], true);
}

#[test]
fn ctrl_c_stops_the_test_and_the_program() {
    let folder = Folder::new();
    folder.write("hang.sh", "trap '' INT TERM; echo $$ > pid; mv pid started; exec sleep 600");
    let terminal = Terminal::new(&folder, "inlife test --timeout 600 -- sh hang.sh");
    wait_until(|| folder.path("started").exists());
    terminal.press("\x03");
    terminal.expect_exit(130);
    assert!(!is_running(&folder, "started"));
}

#[test]
fn a_program_that_cannot_be_started_is_an_error() {
    let folder = Folder::new();
    folder.write("solution.py", "");
    folder.refuses("inlife test -- no-such-solution", "cannot run no-such-solution: no such");
    folder.refuses("inlife test -- 'inlife run'", "no shell");
    folder.refuses("inlife test -- solution.py", "not on the PATH");
    folder.refuses("inlife test -- ./solution.py", "interpreter first");
    folder.refuses("inlife test", "PROGRAM");
    folder.refuses("inlife test --timeout 0 -- true", "seconds");
}
