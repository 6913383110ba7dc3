//! How the command ends when it cannot finish: one line that says where and why.

use clap::error::ErrorKind;
use inlife::Error;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub use inlife::printable;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// An error, and the file that it is about.
pub struct Failure {
    place: String,
    cause: Error,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Error::Invalid(message.into()).into()
    }

    /// The same failure, as one of the file at `path`.
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        Self { place: path.as_ref().display().to_string(), ..self }
    }

    /// Whether it would be wrong to go on with other inputs.
    pub fn ends_the_program(&self) -> bool {
        self.is_interruption() || self.place == "<stdout>"
    }

    pub fn is_interruption(&self) -> bool {
        matches!(self.cause, Error::Interrupted)
    }

    pub fn is_out_of_memory(&self) -> bool {
        matches!(self.cause, Error::OutOfMemory { .. })
    }

    /// Tells the user, and gives the exit status. An interrupted program ends here.
    pub fn report(&self) -> ExitCode {
        match &self.cause {
            Error::Interrupted => crate::interrupt::die(),
            // The reader has all that it wants.
            Error::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            _ => {
                let _ = writeln!(io::stderr(), "{self}");
                ExitCode::from(2)
            }
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { place, cause } = self;
        let gap = if matches!(cause, Error::Syntax { .. }) { "" } else { " " };
        let message = printable(&format!("{place}:{gap}{cause}"));
        let is_about_memory = matches!(cause, Error::OutOfMemory { limit: Some(_), .. });
        write!(f, "{message}{}", if is_about_memory { " (see --max-memory)" } else { "" })
    }
}

/// Names the file that a failure is about.
pub trait InFile<T> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<Failure>> InFile<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| cause.into().in_file(path))
    }
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Self {
        Self { place: "inlife".into(), cause }
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Error::from(cause).into()
    }
}

/// Clap's message and tips, in one line. A request for help is answered, and ends the program.
impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        if !error.use_stderr()
            || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        {
            error.exit();
        }
        let text = error.to_string();
        let paragraphs = text.trim_start_matches("error: ").split("\n\n");
        let wanted =
            paragraphs.filter(|text| !text.starts_with("Usage:") && !text.starts_with("For more"));
        let lines = wanted.map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
        Self::new(Vec::from_iter(lines).join("; "))
    }
}
