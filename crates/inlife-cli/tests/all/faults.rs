//! Full disks, signals, links, devices and closed pipes lose nothing.

use crate::shell::{BINARY, BOARD, Folder, NEXT_BOARD, wait_until};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};

/// Sends `signal`, and gives the one that the child dies of.
fn stop(mut child: Child, signal: Signal) -> Option<i32> {
    kill_process(Pid::from_child(&child), signal).unwrap();
    wait_until(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().signal()
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    let folder = Folder::new();
    folder
        .refuses("ulimit -f 1; inlife random 999x999 -o board.json", "board.json: File too large");
    assert_eq!((folder.names(), &*folder.read("board.json")), (vec!["board.json".into()], BOARD));
    folder.refuses("inlife run board.json > /dev/full", "<stdout>: No space left");
    folder.refuses("inlife info board.json > /dev/full", "<stdout>: No space left");
}

#[test]
#[ignore = "needs strace"]
fn a_full_disk_that_is_reported_late_leaves_no_new_file() {
    for (call, target) in
        ["fdatasync", "close"].into_iter().flat_map(|call| [(call, "new.json"), (call, "old.json")])
    {
        let folder = Folder::new();
        let run = format!("inlife run board.json -o {target}");
        // A first run shows which of these calls is the last one on a draft, and that one then fails.
        let trace = folder.ok(&format!("touch old.json; strace -y -e trace={call} {run} 2>&1"));
        let calls = Vec::from_iter(trace.lines());
        let number = 1 + calls.iter().rposition(|call| call.contains(".inlife-")).unwrap();
        folder.ok("rm -f new.json; printf old > old.json");
        let failing = format!("strace -o /dev/null -e inject={call}:error=ENOSPC:when={number}");
        folder.refuses(&format!("{failing} {run}"), &format!("{target}: No space left"));
        assert_eq!(folder.names(), ["board.json", "old.json"]);
        assert_eq!(folder.read("old.json"), "old");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_that_cannot_sync_is_still_written() {
    let line = "strace -o /dev/null -e inject=fdatasync:error=EINVAL \
        inlife run board.json -o new.json; cat new.json";
    assert_eq!(Folder::new().ok(line), NEXT_BOARD);
}

#[test]
fn a_signal_in_mid_write_leaves_the_old_file() {
    for signal in [Signal::HUP, Signal::INT, Signal::TERM, Signal::KILL] {
        let folder = Folder::new();
        folder.write("old.csv.gz", "old");
        let line = "exec inlife random 20000x20000 -o old.csv.gz";
        let child = folder.command(line).spawn().unwrap();
        let is_filling =
            |name: &String| folder.path(name).metadata().is_ok_and(|it| it.len() > 1000);
        wait_until(|| folder.names().iter().any(is_filling));
        assert_eq!(stop(child, signal), Some(signal.as_raw()));
        assert_eq!(folder.read("old.csv.gz"), "old");
        assert!(signal == Signal::KILL || folder.names() == ["board.json", "old.csv.gz"]);
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let line = "mkfifo in; nohup inlife run in > out 2>&1 & exec 3> in
        kill -HUP $!; cat board.json >&3; exec 3>&-; wait $!; cat out";
    assert_eq!(Folder::new().ok(line), NEXT_BOARD);
}

#[test]
fn ctrl_c_ends_a_wait_for_input() {
    let folder = Folder::new();
    let mut child = folder.command("exec inlife run").stdin(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    // More than a pipe holds, so the command is reading when this returns.
    pipe.write_all(&[b'\n'; 1 << 20]).unwrap();
    assert_eq!(stop(child, Signal::INT), Some(Signal::INT.as_raw()));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    assert_eq!(Folder::new().ok("inlife random 999x999 | head -c 2"), "[[");
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_new_one_follows_the_umask() {
    let line = "chmod 604 board.json; umask 027; inlife run board.json --in-place
        inlife run board.json -o new.json; ls -l board.json new.json | cut -c 1-10";
    assert_eq!(Folder::new().ok(line), "-rw----r--\n-rw-r-----\n");
}

#[test]
fn a_symbolic_link_is_followed_even_if_it_dangles() {
    let folder = Folder::new();
    folder.ok("mkdir sub; ln -s ../board.json sub/old; ln -s ../new.json sub/new; ln -s loop loop
        inlife run sub/old -o sub/new; inlife run sub/old --in-place; test -L sub/old -a -L sub/new");
    assert_eq!([folder.read("board.json"), folder.read("new.json")], [NEXT_BOARD; 2]);
    folder.refuses("inlife run board.json -o loop", "symbolic links");
}

#[test]
fn a_pipe_or_an_open_file_is_written_and_not_replaced() {
    let folder = Folder::new();
    assert_eq!(folder.ok("mkfifo p; inlife run board.json -o p & cat p; test -p p"), NEXT_BOARD);
    let appended =
        folder.ok("echo kept > log; inlife run board.json -o /dev/stdout >> log; cat log");
    assert_eq!(appended, format!("kept\n{NEXT_BOARD}"));
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    // Root may write anywhere, so it runs a copy of the binary as nobody.
    folder.ok(&format!(
        "cp '{BINARY}' .; inlife random 3000x3000 -o soup.pbm; chmod 755 . inlife
        mkdir -m 555 shut; mkdir -m 777 open; cp board.json open; chmod 444 *.pbm open/*"
    ));
    for target in ["shut/new.json", "open/board.json", "missing/new.json", "open"] {
        let mut command = folder.command(&format!("./inlife run soup.pbm -g 1e18 -o {target}"));
        if geteuid().is_root() {
            command.uid(65534);
        }
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(output.stderr.starts_with(target.as_bytes()), "{output:?}");
    }
    assert_eq!(folder.read("open/board.json"), BOARD);
}

#[test]
fn the_default_memory_limit_respects_ulimit() {
    Folder::new()
        .refuses("ulimit -v 1048576; inlife random 100000x100000", "memory limit of 511 MiB");
}
