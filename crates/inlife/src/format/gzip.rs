//! Unpacking gzip as the `gzip` program does: members may be joined end to end, and zeros may pad
//! the last, as on a tape or in a fixed block.

use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, Read};

pub(super) const MAGIC: &[u8] = b"\x1f\x8b";

/// The decoder of the present member, until the input ends.
pub(super) struct Unpacker<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Unpacker<R> {
    pub fn new(input: R) -> Self {
        Self(Some(GzDecoder::new(input)))
    }
}

impl<R: BufRead> Read for Unpacker<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(bytes)?;
            if count > 0 || bytes.is_empty() {
                return Ok(count);
            }
            let goes_on = skip_zeros(member.get_mut())?;
            self.0 = self.0.take().filter(|_| goes_on).map(|it| GzDecoder::new(it.into_inner()));
        }
        Ok(0)
    }
}

/// Skips padding, and says whether anything follows it.
fn skip_zeros(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = input.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => input.consume(zeros),
        }
    }
}
