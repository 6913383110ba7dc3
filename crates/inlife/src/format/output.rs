//! Where written bytes go: through a buffer and perhaps gzip, into a file that appears whole or
//! not at all.

use crate::run::Context;
use crate::{Error, Result};
use flate2::{Compression, write::GzEncoder};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Bytes read or written at a time: few calls to the system, and still in the second-level cache.
pub const BUFFER_BYTES: usize = 256 << 10;

pub const READING_BACK: &str = "the file to be read back";

/// A buffered writer that polls the progress callback, and fails once the file is too long.
pub struct Output<'a> {
    /// Writers may append to it directly, if they call [`Output::write_if_full`] often.
    pub buffer: Vec<u8>,
    sink: &'a mut dyn Write,
    pub context: &'a Context<'a>,
    read_limit: Option<usize>,
    length: u64,
}

impl Output<'_> {
    #[inline]
    pub fn write_if_full(&mut self) -> Result<()> {
        if self.buffer.len() < BUFFER_BYTES { Ok(()) } else { self.write_buffer_and(&[]) }
    }

    fn write_buffer_and(&mut self, more: &[u8]) -> Result<()> {
        self.context.poll()?;
        self.length += (self.buffer.len() + more.len()) as u64;
        check_length(self.length, self.read_limit)?;
        self.sink.write_all(self.buffer.drain(..).as_slice())?;
        Ok(self.sink.write_all(more)?)
    }
}

impl Write for Output<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() + bytes.len() < BUFFER_BYTES {
            return self.buffer.write(bytes);
        }
        self.write_buffer_and(bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_buffer_and(&[]).map_err(io::Error::other)?;
        self.sink.flush()
    }
}

/// Lets `write` fill `sink`. Gives the length before gzip, which must be within `read_limit`.
pub fn stream(
    sink: &mut dyn Write,
    gzip: bool,
    context: &Context,
    read_limit: Option<usize>,
    write: impl FnOnce(&mut Output) -> Result<()>,
) -> Result<u64> {
    let buffered = |sink: &mut dyn Write| {
        let mut out = Output { buffer: Vec::new(), sink, context, read_limit, length: 0 };
        write(&mut out).and_then(|()| Ok(out.flush()?)).map_err(Error::out_of_io)?;
        Ok(out.length)
    };
    if !gzip {
        return buffered(sink);
    }
    // Higher levels take several times as long on cells, to save a few per cent.
    let mut packer = GzEncoder::new(sink, Compression::new(2));
    let length = buffered(&mut packer)?;
    packer.finish().and_then(|sink| sink.flush()).map_err(|cause| Error::Io(cause).out_of_io())?;
    Ok(length)
}

/// Fails if a file of this length, which is read whole, would not fit in `read_limit`.
pub fn check_length(bytes: u64, read_limit: Option<usize>) -> Result<()> {
    let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
    let refusal = || Error::out_of_memory(bytes, read_limit).for_purpose(READING_BACK);
    if read_limit.is_some_and(|limit| bytes > limit) { Err(refusal()) } else { Ok(()) }
}

/// Fails now if [`save`](super::save) could not begin to write `path`, so that a long run is not
/// made in vain. Nothing is changed.
pub fn check_target(path: impl AsRef<Path>) -> Result<()> {
    if let Target::File { path, old } = Target::find(path.as_ref())? {
        draft_beside(&path, old.as_ref())?;
    }
    Ok(())
}

/// Writes `text`, such as a haul, to `path`. As with [`save`](super::save), an old file stays whole
/// whatever goes wrong.
pub fn save_text(text: &str, path: impl AsRef<Path>) -> Result<()> {
    replace(path.as_ref(), |mut file, _| Ok(file.write_all(text.as_bytes())?))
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
