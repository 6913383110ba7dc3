//! Running the command from shell lines, in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const BINARY: &str = env!("CARGO_BIN_EXE_inlife");
pub const BOARD: &str = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n";
pub const NEXT_BOARD: &str = "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n";

/// The arguments of `env` that start a shell. The tests may have inherited ignored signals, as a
/// background job does, and a shell cannot undo that itself.
pub const BASH: [&str; 2] = ["--default-signal", "bash"];

/// A temporary folder that starts with `board.json`.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("board.json", BOARD);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// A `PATH` on which `inlife` is the binary under test.
    pub fn search_path() -> String {
        let folder = Path::new(BINARY).parent().unwrap();
        format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("env");
        command.args(BASH).args(["-o", "pipefail", "-ec", line]).env("PATH", Self::search_path());
        command.current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// The output of a line that must succeed in silence.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && errors.is_empty(),
            "{line}: {}: {errors}",
            output.status
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Checks that a line fails with status 2 and one line of error that holds `cause`.
    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let output = self.command(line).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(2), &[][..]),
            "{line}: {errors}"
        );
        assert!(errors.contains(cause) && errors.lines().count() == 1, "{line}: {errors}");
    }
}

/// Waits until `condition` holds. The limit is only there to end a test that would hang.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
