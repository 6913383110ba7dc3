//! Where written bytes go: through a buffer, and perhaps gzip.

use crate::run::Context;
use crate::{Error, Result};
use flate2::{Compression, write::GzEncoder};
use std::io::{self, Write};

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
