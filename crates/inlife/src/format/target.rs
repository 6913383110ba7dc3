//! Replacing a file so that it appears whole or not at all.

use crate::Result;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Fails now if [`save`](super::save) could not begin to write `path`, so that a long run is not
/// made in vain. Nothing is changed.
pub fn check_target(path: impl AsRef<Path>) -> Result<()> {
    if let Target::File { path, old } = Target::find(path.as_ref())? {
        draft_beside(&path, old.as_ref())?;
    }
    Ok(())
}

/// Lets `write` fill a new file, which then takes the place of `path` in one step. `write` is
/// also given the new file's own path, unless `path` is a device or a pipe.
pub fn replace(path: &Path, write: impl FnOnce(&File, Option<&Path>) -> Result<()>) -> Result<()> {
    let Target::File { path, old } = Target::find(path)? else {
        let stream = File::options().append(true).open(path)?;
        write(&stream, None)?;
        return Ok(close(stream)?);
    };
    let (file, draft) = draft_beside(&path, old.as_ref())?.into_parts();
    write(&file, Some(&draft))?;
    sync(&file)?;
    close(file)?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Waits until `file` is stored, since some file systems report a full disk only then.
fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| match error.kind() {
        // A file system that cannot sync can still be written.
        ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
        _ => Err(error),
    })
}

/// Closes `file`. Dropping it would lose an error that a network file system reports only now.
fn close(file: File) -> io::Result<()> {
    #[cfg(unix)]
    nix::unistd::close(file)?;
    #[cfg(not(unix))]
    drop(file);
    Ok(())
}

enum Target {
    /// An ordinary file or a place for one, at the end of any symbolic links.
    File { path: PathBuf, old: Option<Metadata> },
    /// A device, a pipe, or a file that is already open, such as `/dev/stdout`.
    Stream,
}

impl Target {
    fn find(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(old) if !old.is_file() => return Ok(Self::Stream),
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // Link by link, since the last may dangle. `metadata` has already refused a loop.
        let mut path = std::path::absolute(path)?;
        while let Ok(next) = fs::read_link(&path) {
            if path.starts_with("/proc") || path.starts_with("/dev/fd") {
                return Ok(Self::Stream);
            }
            path.pop();
            path.push(next);
        }
        Ok(Self::File { path, old })
    }
}

/// An empty file in the folder of `path`, with the owner and permissions that `path` should have.
fn draft_beside(path: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    if old.is_some() {
        // A rename would replace even a file that is marked read-only.
        File::options().write(true).open(path)?;
    }
    let create = |name: &Path| File::create_new(name);
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::Builder::new().prefix(".inlife-").make_in(folder, create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only a member may give it to a group.
            let _ = fchown(&draft, Some(old.uid()), None);
            let _ = fchown(&draft, None, Some(old.gid()));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}
