//! GIF's compression, for pictures that are mostly empty space.
//!
//! LZW walks a tree of the strings that it has seen, a pixel a step. This one also lists the strings
//! that are all blank, and crosses a blank stretch in one step. With `weezl` 0.1 in its place, a whole
//! GIF takes 6.8 times as long for Gosper's gun, 2.6 for a soup of 256×256 and 2.2 for the acorn.

/// Pixels have at most this many bits.
pub(super) const MOST_BITS: u8 = 4;
const MOST_CODES: usize = 4096;

/// A frame's data: the code size, then the codes, low bit first. A pixel has `bits` bits.
pub(super) fn compress(mut pixels: &[u8], bits: u8) -> Vec<u8> {
    let bits = bits.max(2);
    let (clear, end) = (1 << bits, (1 << bits) + 1);
    // For each code, those of the strings one pixel longer; 0 if there is none.
    let mut longer = vec![[0u16; 1 << MOST_BITS]; end + 1];
    // The codes of one blank, two blanks, and so on.
    let mut blanks = vec![0];
    let mut out = Codes { bytes: vec![bits], pending: 0, pending_bits: 0 };
    out.push(clear, longer.len());
    while let Some(&first) = pixels.first() {
        let (mut code, mut length) = match leading_blanks(&pixels[..pixels.len().min(blanks.len())])
        {
            0 => (usize::from(first), 1),
            length => (blanks[length - 1], length),
        };
        while let Some(next @ 1..) =
            pixels.get(length).map(|&pixel| longer[code][usize::from(pixel)])
        {
            (code, length) = (next.into(), length + 1);
        }
        out.push(code, longer.len());
        pixels = &pixels[length..];
        if longer.len() == MOST_CODES {
            out.push(clear, longer.len());
            longer.truncate(end + 1);
            longer.fill_with(Default::default);
            blanks.truncate(1);
            continue;
        }
        // The decoder adds a code even after the last string, which may widen the end code.
        let pixel = pixels.first().copied().unwrap_or(0);
        if pixel == 0 && blanks.last() == Some(&code) {
            blanks.push(longer.len());
        }
        longer[code][usize::from(pixel)] = longer.len() as u16;
        longer.push(Default::default());
    }
    out.push(end, longer.len());
    out.finish()
}

fn leading_blanks(pixels: &[u8]) -> usize {
    let sure = 16 * pixels.as_chunks().0.iter().take_while(|&&block| block == [0; 16]).count();
    sure + pixels[sure..].iter().take_while(|&&pixel| pixel == 0).count()
}

struct Codes {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl Codes {
    /// Adds `code`, in as many bits as the last of `count` codes needs.
    fn push(&mut self, code: usize, count: usize) {
        self.pending |= (code as u64) << self.pending_bits;
        self.pending_bits += (count - 1).ilog2() + 1;
        if self.pending_bits >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            (self.pending, self.pending_bits) = (self.pending >> 32, self.pending_bits - 32);
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8) as usize]);
        self.bytes
    }
}
