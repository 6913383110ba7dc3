//! One generation as a picture, with live cells in black.
//!
//! A text chunk records the scale, so that a magnified picture reads back as the same board, and a
//! picture of densities is not taken for one.

use super::picture::{self, Picture, Scale};
use super::{Format, Loaded, Style, pbm, rows};
use crate::{Board, Error, Notes, Pattern, Rect, Result};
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

impl Pattern {
    /// A PNG file that shows the whole pattern in under 800 pixels a side, as a notebook wants.
    pub fn thumbnail(&self) -> Result<Vec<u8>> {
        let area = self.scene().unwrap_or_else(picture::one_cell);
        let mut bytes = Vec::new();
        write_shades(
            self,
            &area,
            Scale::fitting(&area, THUMBNAIL_SIDE, THUMBNAIL_SIDE),
            &mut bytes,
        )?;
        Ok(bytes)
    }
}

pub(super) fn write(
    pattern: &Pattern,
    picture: &Picture,
    out: &mut dyn Write,
    max_memory: Option<usize>,
) -> Result<()> {
    let area = pattern.scene();
    let (is_empty, area) = (area.is_none(), area.unwrap_or_else(picture::one_cell));
    let whole_side = if pattern.frame().is_some() { WHOLE_BOARD_SIDE } else { DENSE_SIDE };
    let scale = picture.scale.unwrap_or_else(|| Scale::fitting(&area, whole_side, DENSE_SIDE));
    if scale.zoom > 0 || is_empty {
        return write_shades(pattern, &area, scale, out);
    }
    let times = scale.pixels;
    picture::check_size(area.width * times, area.height * times, LONGEST_SIDE, MOST_PIXELS)?;
    let board = pattern.to_grid(max_memory)?;
    let size = (board.width() * times, board.height() * times);
    let (mut words, mut bytes) = (vec![0; size.0.div_ceil(64)], vec![0; size.0.div_ceil(8)]);
    encode(size, BitDepth::One, scale, pattern.notes(), out, |out| {
        (0..board.height()).try_for_each(|y| {
            pbm::unpack(widened(board.row(y), times, &mut words), &mut bytes);
            bytes.iter_mut().for_each(|byte| *byte = !*byte);
            (0..times).try_for_each(|_| out.write_all(&bytes))
        })
    })
}

fn write_shades(pattern: &Pattern, area: &Rect, scale: Scale, out: &mut dyn Write) -> Result<()> {
    let window = picture::window(pattern, area, scale)?;
    let mut pixels = picture::magnified(pattern.draw(&window).chunks(window.width), scale.pixels);
    pixels.iter_mut().for_each(|shade| *shade = !*shade);
    let size = (window.width * scale.pixels, window.height * scale.pixels);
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
    let texts =
        [("Title", notes.name.clone()), ("Author", notes.author.clone()), ("Comment", comments)];
    let encode = || {
        png.add_text_chunk(SCALE_KEY.into(), scale.to_string())?;
        for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text?))) {
            png.add_itxt_chunk(key.into(), text)?;
        }
        let mut png = png.write_header()?;
        let mut rows = png.stream_writer_with_size(super::BUFFER_BYTES)?;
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

pub(super) fn read(file: &[u8], max_memory: Option<usize>) -> Result<Loaded> {
    let most_bytes = max_memory.map_or(usize::MAX, |bytes| (bytes / 4).max(1 << 20));
    let mut decoder =
        Decoder::new_with_limits(Cursor::new(file), ::png::Limits { bytes: most_bytes });
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = (header.width as usize, header.height as usize);
    picture::check_size(width.into(), height.into(), LONGEST_SIDE, MOST_PIXELS)?;
    let is_bitmap = (header.color_type, header.bit_depth) == (ColorType::Grayscale, BitDepth::One);
    if !is_bitmap {
        decoder.set_transformations(Transformations::normalize_to_color8());
    }
    let mut png = decoder.read_info().map_err(damaged)?;
    recorded_scale(png.info())?;
    let (colour, depth) = png.output_color_type();
    let mut pixels = rows::board(width, height, max_memory.map(|bytes| bytes / 2))?;
    for_each_row(&mut png, most_bytes, |y, bytes| {
        pixels.edit_row(y, |words| pack(bytes, colour, depth, words)).map_err(|x| {
            Error::Invalid(format!("row {y}, column {x}: expected a black or a white pixel"))
        })
    })?;
    // Some editors move the text to the end of the file.
    let recorded = recorded_scale(png.info())?;
    let scale = recorded.unwrap_or(Scale::ONE);
    let comments =
        text(png.info(), "Comment").unwrap_or_default().lines().map(Into::into).collect();
    let notes =
        Notes { name: text(png.info(), "Title"), author: text(png.info(), "Author"), comments };
    let board = if scale == Scale::ONE { pixels } else { shrunk(&pixels, scale.pixels)? };
    let style =
        Style::from(Format::Png).with_picture(Picture { scale: Some(scale), ..Picture::default() });
    let lost = (recorded.is_none() && !is_bitmap).then_some("its colour type and metadata");
    let mut loaded = Loaded { lost, ..Loaded::new(board, style) };
    *loaded.pattern.notes_mut() = notes;
    Ok(loaded)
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
    let mut board = Board::new(pixels.width() / times, pixels.height() / times)?;
    let mut wide = vec![0; pixels.stride()];
    let mut is_even =
        (board.width() * times, board.height() * times) == (pixels.width(), pixels.height());
    for y in 0..board.height() {
        (0..board.width()).for_each(|x| board.set(x, y, pixels.get(x * times, y * times)));
        let wide = widened(board.row(y), times, &mut wide);
        is_even &= (y * times..(y + 1) * times).all(|y| pixels.row(y) == wide);
    }
    let message = format!("the picture is not made of cells of {times}x{times} pixels, as it says");
    if is_even { Ok(board) } else { Err(Error::Invalid(message)) }
}

fn for_each_row(
    png: &mut Reader<Cursor<&[u8]>>,
    most_bytes: usize,
    mut visit: impl FnMut(usize, &[u8]) -> Result<()>,
) -> Result<()> {
    if png.info().interlaced {
        let length = png.output_buffer_size().filter(|&length| length <= most_bytes);
        let mut bytes =
            vec![0; length.ok_or_else(|| damaged(::png::DecodingError::LimitsExceeded))?];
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

/// Black is alive, and white or clear is dead. Fails with the index of any other pixel.
fn pack(bytes: &[u8], colour: ColorType, depth: BitDepth, words: &mut [u64]) -> Result<(), usize> {
    if depth == BitDepth::One {
        pbm::pack(bytes, words);
        words.iter_mut().for_each(|word| *word = !*word);
        return Ok(());
    }
    match colour.samples() {
        1 => pack_pixels(bytes, [0], words),
        2 => pack_pixels(bytes, [0, 255], words),
        3 => pack_pixels(bytes, [0; 3], words),
        _ => pack_pixels(bytes, [0, 0, 0, 255], words),
    }
}

fn pack_pixels<const N: usize>(
    bytes: &[u8],
    black: [u8; N],
    words: &mut [u64],
) -> Result<(), usize> {
    let has_alpha = black[N - 1] != 0;
    let is_valid = |pixel: &[u8; N]| {
        (*pixel == black) | (*pixel == [255; N]) | (has_alpha & (pixel[N - 1] == 0))
    };
    let pixels = bytes.as_chunks().0;
    for (pixels, word) in pixels.chunks(64).zip(words) {
        *word = pixels.iter().rfold(0, |word, pixel| word << 1 | u64::from(*pixel == black));
    }
    pixels.iter().position(|pixel| !is_valid(pixel)).map_or(Ok(()), Err)
}

fn damaged(error: ::png::DecodingError) -> Error {
    match error {
        ::png::DecodingError::LimitsExceeded => {
            Error::TooBig("the picture is too large for the memory limit".into())
        }
        error => Error::Invalid(format!("the PNG file is cut short or damaged ({error})")),
    }
}
