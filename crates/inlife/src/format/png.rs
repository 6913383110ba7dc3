//! One generation as a picture, with live cells in black.
//!
//! A text chunk records the scale, so that a magnified picture reads back as the same board, and a
//! picture of densities is not taken for one.

use super::output::{BUFFER_BYTES, Output};
use super::picture::{self, Picture, Scale};
use super::style::{Format, Style};
use super::{excerpts::Excerpts, loaded::Loaded, pbm, request::Request, rows};
use crate::board::Board;
use crate::geometry::Rect;
use crate::pattern::{Notes, Pattern};
use crate::run::{Buffer, Reservation, budget};
use crate::{Error, Result};
use ::png::{BitDepth, ColorType, Decoder, Encoder, Info, Reader, Transformations};
use std::io::{self, Cursor, Write};

pub(super) const MAGIC: &[u8] = b"\x89PNG\r\n\x1a\n";

const SCALE_KEY: &str = "inlife scale";

/// Beyond these sides, a board or the plane is drawn as densities, in `DENSE_SIDE` pixels.
const WHOLE_BOARD_SIDE: u32 = 8192;
const DENSE_SIDE: u32 = 2048;
const THUMBNAIL_SIDE: u32 = 768;

/// The limits of a picture of whole cells, which is made a row at a time. The side is libpng's.
const LONGEST_SIDE: u32 = 1_000_000;
const MOST_PIXELS: u64 = 1 << 32;

/// What the decoder may always take.
const DECODER_BYTES: usize = 1 << 20;

impl Pattern {
    /// A PNG file that shows the whole pattern in under 800 pixels a side, as a notebook wants.
    pub fn thumbnail(&self) -> Result<Vec<u8>> {
        let area = self.scene().unwrap_or_else(picture::one_cell);
        let scale = Scale::fitting(&area, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
        let mut bytes = Vec::new();
        write_shades(self, &area, scale, &mut bytes).map(|()| bytes)
    }
}

/// Fails if a grid, whose size no run changes, cannot be drawn.
pub(super) fn check(pattern: &Pattern, picture: &Picture) -> Result<()> {
    pattern.size().map_or(Ok(()), |_| plan(pattern, picture).map(drop))
}

/// The cells to draw and their scale, unless the picture would be too large.
pub(super) fn plan(pattern: &Pattern, picture: &Picture) -> Result<(Rect, Scale)> {
    let area = pattern.scene().unwrap_or_else(picture::one_cell);
    let whole_side = if pattern.frame().is_some() { WHOLE_BOARD_SIDE } else { DENSE_SIDE };
    let scale = picture.scale.unwrap_or_else(|| Scale::fitting(&area, whole_side, DENSE_SIDE));
    if scale.zoom > 0 {
        return picture::window(pattern, &area, scale).map(|_| (area, scale));
    }
    pattern.check_grid_can_hold(pattern.generation())?;
    let (width, height) = (&area.width * scale.pixels, &area.height * scale.pixels);
    picture::check_size(width.clone(), height.clone(), LONGEST_SIDE, MOST_PIXELS)?;
    Ok((area, scale))
}

/// With `invert`, live cells are white, unless the picture shows densities.
pub fn write(pattern: &Pattern, picture: &Picture, invert: bool, out: &mut Output) -> Result<()> {
    let (area, scale) = plan(pattern, picture)?;
    if scale.zoom > 0 {
        return write_shades(pattern, &area, scale, out);
    }
    // Of a strip or the plane, only the part with live cells is shown.
    let (whole, part);
    let board = if pattern.frame().as_ref() == Some(&area) {
        whole = pattern.to_grid(None)?;
        &*whole
    } else {
        part = pattern.to_board(&area)?;
        &part
    };
    let (times, flip) = (scale.pixels, if invert { 0 } else { u8::MAX });
    let size = (board.width() * times, board.height() * times);
    let (mut words, mut bytes) = (vec![0; size.0.div_ceil(64)], vec![0; size.0.div_ceil(8)]);
    encode(size, BitDepth::One, scale, pattern.notes(), out, |out| {
        (0..board.height()).try_for_each(|y| {
            pbm::unpack(widened(board.row(y), times, &mut words), &mut bytes);
            bytes.iter_mut().for_each(|byte| *byte ^= flip);
            (0..times).try_for_each(|_| out.write_all(&bytes))
        })
    })
}

fn write_shades(pattern: &Pattern, area: &Rect, scale: Scale, out: &mut dyn Write) -> Result<()> {
    let window = picture::window(pattern, area, scale)?;
    let size = (window.width * scale.pixels, window.height * scale.pixels);
    let _pixels = Reservation::new(window.bytes() + size.0 * size.1)?;
    let mut pixels = picture::magnified(pattern.draw(&window).chunks(window.width), scale.pixels);
    pixels.iter_mut().for_each(|shade| *shade = !*shade);
    encode(size, BitDepth::Eight, scale, pattern.notes(), out, |out| out.write_all(&pixels))
}

fn encode(
    (width, height): (usize, usize),
    depth: BitDepth,
    scale: Scale,
    notes: &Notes,
    out: &mut dyn Write,
    write_rows: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut png = Encoder::new(out, width as u32, height as u32);
    png.set_depth(depth);
    png.set_filter(::png::Filter::NoFilter);
    png.set_deflate_compression(::png::DeflateCompression::Level(2));
    let comments = (!notes.comments.is_empty()).then(|| notes.comments.join("\n"));
    let texts = [("Title", &notes.name), ("Author", &notes.author), ("Comment", &comments)];
    let encode = || {
        png.add_text_chunk(SCALE_KEY.into(), scale.to_string())?;
        for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text.clone()?))) {
            png.add_itxt_chunk(key.into(), text)?;
        }
        let mut png = png.write_header()?;
        let mut rows = png.stream_writer_with_size(BUFFER_BYTES)?;
        write_rows(&mut rows)?;
        rows.finish()?;
        png.finish()
    };
    encode().map_err(|error| match error {
        ::png::EncodingError::IoError(cause) => cause.into(),
        error => Error::Invalid(error.to_string()),
    })
}

/// `row` with each cell repeated `times`, in `wide` unless it is `row` itself.
fn widened<'a>(row: &'a [u64], times: usize, wide: &'a mut [u64]) -> &'a [u64] {
    if times == 1 {
        return row;
    }
    wide.fill(0);
    for (index, mut word) in row.iter().copied().enumerate() {
        while word != 0 {
            let first = (index * 64 + word.trailing_zeros() as usize) * times;
            (first..first + times).for_each(|x| wide[x / 64] |= 1 << (x % 64));
            word &= word - 1;
        }
    }
    wide
}

pub(super) fn read(file: &[u8], request: Request) -> Result<Loaded> {
    let style = Style::from(Format::Png).with_alive(Some(request.colour()?));
    let live = if style.is_white_alive() { u8::MAX } else { 0 };
    // The decoder buffers and decodes each chunk of text, and a short one has a large overhead.
    let mut excerpts = Excerpts::default();
    excerpts.reserve(metadata_bytes(file).saturating_mul(16))?;
    let bytes = DECODER_BYTES.max(budget::room() / 2);
    let mut decoder = Decoder::new_with_limits(Cursor::new(file), ::png::Limits { bytes });
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = (header.width as usize, header.height as usize);
    picture::check_size(width.into(), height.into(), LONGEST_SIDE, MOST_PIXELS)?;
    let is_bitmap = (header.color_type, header.bit_depth) == (ColorType::Grayscale, BitDepth::One);
    if !is_bitmap {
        // Cutting 16 bits down to 8 would make black of a sample of 1.
        decoder.set_transformations(Transformations::EXPAND);
    }
    let mut png = decoder.read_info().map_err(damaged)?;
    recorded_scale(png.info())?;
    let pack = packer(png.output_color_type());
    let _rows = Reservation::new(4 * png.output_line_size(width as u32).expect("it was checked"))?;
    let clear = png.info().trns.as_ref().filter(|_| is_bitmap).and_then(|it| it.last().copied());
    let mut pixels = rows::board(width, height)?;
    for_each_row(&mut png, |y, bytes| {
        if clear == Some(live & 1) {
            return Ok(());
        }
        pixels.edit_row(y, |words| pack(bytes, live, words)).map_err(|x| {
            Error::Invalid(format!("row {y}, column {x}: expected a black or a white pixel"))
        })
    })?;
    // Some editors move the text to the end of the file.
    let recorded = recorded_scale(png.info())?;
    let scale = recorded.unwrap_or(Scale::ONE);
    let [name, author, comments] = ["Title", "Author", "Comment"].map(|key| text(png.info(), key));
    let mut lines = comments.iter().flat_map(|text| text.lines());
    lines.try_for_each(|line| excerpts.add_comment(line, str::to_owned))?;
    let board = if scale == Scale::ONE { pixels } else { shrunk(&pixels, scale.pixels)? };
    let style = style.with_picture(Picture { scale: Some(scale), ..Picture::default() });
    let lost = (recorded.is_none() && !is_bitmap || clear.is_some())
        .then_some("its colour type and metadata");
    let mut loaded = Loaded { lost, ..Loaded::new(board, style) };
    *loaded.pattern.notes_mut() = Notes { name, author, comments: excerpts.comments };
    Ok(loaded)
}

/// The bytes of `file` that are outside its chunks of pixels.
fn metadata_bytes(file: &[u8]) -> usize {
    let (mut rest, mut total) = (&file[MAGIC.len()..], 0);
    // A chunk is a length, a type, that many bytes, and a checksum.
    while let Some((&length, tail)) = rest.split_first_chunk() {
        let length = (u32::from_be_bytes(length) as usize).saturating_add(8).min(tail.len());
        total += if tail.starts_with(b"IDAT") { 0 } else { length };
        rest = &tail[length..];
    }
    total
}

fn text(info: &Info, key: &str) -> Option<String> {
    let latin1 = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == key);
    let utf8 = || info.utf8_text.iter().find(|chunk| chunk.keyword == key && !chunk.compressed);
    latin1.map(|chunk| chunk.text.clone()).or_else(|| utf8()?.get_text().ok())
}

fn recorded_scale(info: &Info) -> Result<Option<Scale>> {
    match text(info, SCALE_KEY).map(|scale| scale.parse::<Scale>()).transpose()? {
        Some(scale) if scale.zoom > 0 => Err(Error::Invalid(format!(
            "this picture shows densities at a scale of {scale}, not cells"
        ))),
        scale => Ok(scale),
    }
}

/// The board of which `pixels` is a picture, magnified `times`.
fn shrunk(pixels: &Board, times: usize) -> Result<Board> {
    let (width, height) = (pixels.width(), pixels.height());
    let corner_pixel = |x, y| pixels.get(x * times, y * times);
    let board = Board::from_fn(width / times, height / times, corner_pixel)?;
    let mut wide = vec![0; pixels.stride()];
    let is_magnified = |y| {
        let wide = widened(board.row(y), times, &mut wide);
        (y * times..(y + 1) * times).all(|y| pixels.row(y) == wide)
    };
    let is_even = width % times + height % times == 0 && (0..board.height()).all(is_magnified);
    let message = format!("the picture is not made of cells of {times}x{times} pixels, as it says");
    if is_even { Ok(board) } else { Err(Error::Invalid(message)) }
}

fn for_each_row(
    png: &mut Reader<Cursor<&[u8]>>,
    mut visit: impl FnMut(usize, &[u8]) -> Result<()>,
) -> Result<()> {
    if png.info().interlaced {
        let mut bytes = Buffer::zeroed(png.output_buffer_size().unwrap_or(usize::MAX))?;
        let row_bytes = png.next_frame(&mut bytes).map_err(damaged)?.line_size;
        bytes.chunks(row_bytes).enumerate().try_for_each(|(y, row)| visit(y, row))?;
    } else {
        let mut y = 0;
        while let Some(row) = png.next_row().map_err(damaged)? {
            visit(y, row.data())?;
            y += 1;
        }
    }
    png.finish().map_err(damaged)
}

/// Packs a row of pixels. One is alive if it is opaque and each byte of its colour is `live`. Fails
/// with the index of any that is not black, white or clear.
type Packer = fn(bytes: &[u8], live: u8, words: &mut [u64]) -> Result<(), usize>;

fn packer((colour, depth): (ColorType, BitDepth)) -> Packer {
    match (colour.samples(), depth as u8) {
        (_, 1) => |bytes, live, words| {
            pbm::pack(bytes, words);
            let flip = if live == 0 { u64::MAX } else { 0 };
            words.iter_mut().for_each(|word| *word ^= flip);
            Ok(())
        },
        (1, 8) => pack_pixels::<1, 1>,
        (2, 8) => pack_pixels::<2, 1>,
        (3, 8) => pack_pixels::<3, 3>,
        (_, 8) => pack_pixels::<4, 3>,
        (1, _) => pack_pixels::<2, 2>,
        (2, _) => pack_pixels::<4, 2>,
        (3, _) => pack_pixels::<6, 6>,
        (_, _) => pack_pixels::<8, 6>,
    }
}

/// A pixel has `N` bytes: `COLOUR` of them for its colour, and the rest for its opacity.
fn pack_pixels<const N: usize, const COLOUR: usize>(
    bytes: &[u8],
    live: u8,
    words: &mut [u64],
) -> Result<(), usize> {
    let opaque = |shade| std::array::from_fn(|index| if index < COLOUR { shade } else { u8::MAX });
    let [live, dead]: [[u8; N]; 2] = [live, !live].map(opaque);
    let is_valid = |pixel: &[u8; N]| {
        (*pixel == live) | (*pixel == dead) | ((COLOUR < N) & (pixel[COLOUR..] == [0; N][COLOUR..]))
    };
    let pixels = bytes.as_chunks().0;
    for (pixels, word) in pixels.chunks(64).zip(words) {
        *word = pixels.iter().rfold(0, |word, pixel| word << 1 | u64::from(*pixel == live));
    }
    pixels.iter().position(|pixel| !is_valid(pixel)).map_or(Ok(()), Err)
}

fn damaged(error: ::png::DecodingError) -> Error {
    match error {
        ::png::DecodingError::LimitsExceeded => {
            Error::out_of_memory(budget::room(), budget::limit()).for_purpose("the picture")
        }
        error => Error::Invalid(format!("the PNG file is cut short or damaged ({error})")),
    }
}
