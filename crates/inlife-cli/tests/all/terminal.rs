//! The command on a pseudo-terminal, whose screen the tests read.

use crate::shell::{BASH, Folder, NEXT_BOARD, wait_until};
use pty_process::blocking::{Command, Pty};
use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};

pub struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    emulator: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    /// Runs a shell line on a screen of 80 by 24.
    pub fn new(folder: &Folder, line: &str) -> Self {
        let (pty, other_end) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        // The shell outlives Ctrl-C, to tell how the command ended and what it left behind.
        let script = format!(
            "trap : INT; was=$(stty -g); {line}
            echo \"[status $?, terminal $([ $was = $(stty -g) ] && echo restored)]\"; read"
        );
        let shell =
            Command::new("env").args(BASH).args(["-c", &script]).current_dir(folder.path(""));
        let child = shell
            .env("PATH", Folder::search_path())
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .spawn(other_end)
            .unwrap();
        let emulator = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        let (pty, emulator) = (Arc::new(pty), Arc::new(Mutex::new(emulator)));
        let (source, sink) = (pty.clone(), emulator.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = (&*source).read(&mut bytes) {
                sink.lock().unwrap().process(&bytes[..length]);
            }
        });
        Self { pty, child, emulator }
    }

    pub fn press(&self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    pub fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        wait_until(|| self.screen().contents().contains(text));
    }

    /// Waits for the command to end with `status`, and checks that it tidied the terminal.
    #[track_caller]
    pub fn expect_exit(&self, status: u8) {
        self.wait_for(&format!("[status {status}, terminal restored]"));
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.screen().contents());
        }
        // The command is in the shell's process group.
        let group = rustix::process::Pid::from_child(&self.child);
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        let _ = self.child.wait();
    }
}

#[test]
fn a_long_run_shows_progress_and_ctrl_c_wipes_it_and_spares_the_file() {
    let folder = Folder::new();
    // This rule never settles.
    folder.ok("inlife random 200x200 --seed 1 -o soup.csv");
    let soup = folder.read("soup.csv");
    let terminal =
        Terminal::new(&folder, "inlife run soup.csv -r B2/S --edges torus -g 1e15 --in-place");
    terminal.wait_for("0%");
    terminal.press("\x03");
    terminal.expect_exit(130);
    assert!(!terminal.screen().contents().contains('%'));
    assert_eq!((folder.read("soup.csv"), folder.names().len()), (soup, 2));
}

#[test]
fn a_grid_can_be_typed_and_ended_with_one_ctrl_d() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, "inlife run --format json");
    terminal.wait_for("Ctrl-D");
    terminal.press("11\n10\n\x04");
    terminal.wait_for("[[1,1],[1,1]]");
    terminal.expect_exit(0);
}

#[test]
fn a_binary_format_is_not_written_to_a_terminal() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, "inlife run board.json --format npy");
    terminal.wait_for("npy is binary");
    terminal.expect_exit(2);
}

/// Takes a while to write, so that a signal finds the draft unfinished.
const LONG_WRITE: &str = "inlife random 20000x20000 -o old.csv.gz";

fn wait_for_a_draft(folder: &Folder) {
    let is_filling = |name: &String| folder.path(name).metadata().is_ok_and(|it| it.len() > 1000);
    wait_until(|| folder.names().iter().any(is_filling));
}

#[test]
fn ctrl_c_ends_a_shell_loop() {
    type Wait = fn(&Folder, &Terminal);
    let endless = "inlife random 200x200 --seed 1 > soup; inlife run soup -r B2/S -g 1e15";
    let cases: [(&str, Wait); 3] = [
        ("inlife run", |_, terminal| terminal.wait_for("Ctrl-D")),
        (endless, |_, terminal| terminal.wait_for("0%")),
        (LONG_WRITE, |folder, _| wait_for_a_draft(folder)),
    ];
    for (line, wait) in cases {
        let folder = Folder::new();
        let script = format!("bash -c 'for turn in 1 2; do {line}; touch went-on; done'");
        let terminal = Terminal::new(&folder, &script);
        wait(&folder, &terminal);
        terminal.press("\x03");
        terminal.expect_exit(130);
        assert!(folder.names().iter().all(|name| ["board.json", "soup"].contains(&&**name)));
    }
}

#[test]
#[ignore = "needs strace"]
fn a_signal_that_comes_after_the_last_write_still_ends_the_command() {
    let folder = Folder::new();
    let late =
        "strace -o /dev/null -e inject=fdatasync:signal=TERM inlife run board.json --in-place";
    Terminal::new(&folder, late).expect_exit(143);
    assert_eq!(folder.names(), ["board.json"]);
    assert_eq!(folder.read("board.json"), NEXT_BOARD);
}

#[test]
fn a_signal_that_is_ignored_at_the_start_stays_ignored() {
    for signal in ["HUP", "INT", "TERM"] {
        let folder = Folder::new();
        // Opening the pipe returns once the command has opened it, with its handlers in place.
        let line = format!(
            "trap '' {signal}; mkfifo in; inlife run in & exec 3> in
            kill -{signal} $!; cat board.json >&3; exec 3>&-; wait $!"
        );
        let terminal = Terminal::new(&folder, &line);
        terminal.expect_exit(0);
        terminal.wait_for(NEXT_BOARD.trim_end());
    }
}

#[test]
fn a_hang_up_leaves_no_draft_when_the_output_is_redirected() {
    let folder = Folder::new();
    folder.write("old.csv.gz", "old");
    let line = format!("bash -c 'echo $$ > pid; exec {LONG_WRITE}' > /dev/null 2>&1");
    let terminal = Terminal::new(&folder, &line);
    wait_for_a_draft(&folder);
    folder.ok("kill -HUP $(cat pid); rm pid");
    terminal.expect_exit(129);
    assert_eq!(folder.names(), ["board.json", "old.csv.gz"]);
    assert_eq!(folder.read("old.csv.gz"), "old");
}
