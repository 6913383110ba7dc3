//! The command on a pseudo-terminal, whose screen the tests read.

use crate::shell::{BASH, Folder, wait_until};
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
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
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
