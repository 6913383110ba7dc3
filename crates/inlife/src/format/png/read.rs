//! Reading a PNG of black and white pixels, and taking off what the writer put round the cells.

use super::{GRID_KEY, MARGIN_KEY, SCALE_KEY, widened};
use crate::board::Board;
use crate::format::layout::Limits;
use crate::format::picture::{GridLines, Picture};
use crate::format::style::{Format, Style};
use crate::format::{excerpts::Excerpts, loaded::Loaded, pbm, request::Request, rows};
use crate::pattern::{Notes, Scale};
use crate::run::{Buffer, Reservation, budget};
use crate::words::quoted;
use crate::{Error, Result};
use ::png::{BitDepth, ColorType, Decoder, Info, Reader, Transformations};
use std::io::Cursor;

/// What the decoder may always take.
const DECODER_BYTES: usize = 1 << 20;

pub fn read(file: &[u8], request: Request) -> Result<Loaded> {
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
    Limits::STREAMED.check(width.into(), height.into())?;
    let is_bitmap = (header.color_type, header.bit_depth) == (ColorType::Grayscale, BitDepth::One);
    if !is_bitmap {
        // Cutting 16 bits down to 8 would make black of a sample of 1.
        decoder.set_transformations(Transformations::EXPAND);
    }
    let mut png = decoder.read_info().map_err(damaged)?;
    let spacing = line_spacing(png.info(), is_bitmap)?;
    let pack = packer(png.output_color_type());
    let _rows = Reservation::new(5 * png.output_line_size(width as u32).expect("it was checked"))?;
    let clear = png.info().trns.as_ref().filter(|_| is_bitmap).and_then(|it| it.last().copied());
    // Grid lines are left out, which makes each cell a pixel smaller.
    let kept = |length: usize| spacing.map_or(length, |it| length - length.div_ceil(it));
    let (mut pixels, mut row) = (rows::board(kept(width), kept(height))?, Vec::new());
    for_each_row(&mut png, |y, bytes| {
        if clear == Some(live & 1) || spacing.is_some_and(|it| y % it == 0) {
            return Ok(());
        }
        let bytes = spacing.map_or(bytes, |it| between_lines(bytes, width, it, &mut row));
        pixels.edit_row(kept(y), |words| pack(bytes, live, words)).map_err(|x| {
            let x = spacing.map_or(x, |it| x + x / (it - 1) + 1);
            Error::Invalid(format!("row {y}, column {x}: expected a black or a white pixel"))
        })
    })?;
    // Some editors move the text to the end of the file.
    let recorded = recorded_scale(png.info())?;
    let scale = recorded.unwrap_or(Scale::ONE);
    let [name, author, comments] = ["Title", "Author", "Comment"].map(|key| text(png.info(), key));
    let mut lines = comments.iter().flat_map(|text| text.lines());
    lines.try_for_each(|line| excerpts.add_comment(line, str::to_owned))?;
    let margin = recorded_margin(png.info())?;
    let board = shrunk(pixels, scale.pixels - usize::from(spacing.is_some()))?;
    let board = without_margin(board.ok_or_else(|| not_cells(scale))?, margin)?;
    let grid_lines = if spacing.is_some() { GridLines::Auto } else { GridLines::Off };
    let style = style.with_picture(Picture { scale: Some(scale), ..Picture::default() });
    let style = Style { margin, grid_lines, ..style };
    let lost = (recorded.is_none() && !is_bitmap || clear.is_some())
        .then_some("its colour type and metadata");
    let mut loaded = Loaded { lost, ..Loaded::new(board, style) };
    *loaded.pattern.notes_mut() = Notes { name, author, comments: excerpts.comments };
    Ok(loaded)
}

/// The bytes of `file` that are outside its chunks of pixels.
fn metadata_bytes(file: &[u8]) -> usize {
    // Chunks follow a signature of 8 bytes. Each is a length, a type, its data, and a checksum.
    let (mut rest, mut total) = (&file[8..], 0);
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

fn recorded_margin(info: &Info) -> Result<Option<u32>> {
    let malformed = |text| Error::Invalid(format!("expected a margin, found {}", quoted(text)));
    let margin = text(info, MARGIN_KEY);
    margin.as_deref().map(|text| text.parse().map_err(|_| malformed(text))).transpose()
}

/// The pixels from one grid line to the next, if there are any.
fn line_spacing(info: &Info, is_bitmap: bool) -> Result<Option<usize>> {
    let scale = recorded_scale(info)?.unwrap_or(Scale::ONE);
    let is_closed = |side: u32| side > 1 && side as usize % scale.pixels == 1;
    match text(info, GRID_KEY).as_deref() {
        None => Ok(None),
        Some("1") if !is_bitmap && is_closed(info.width) && is_closed(info.height) => {
            Ok(Some(scale.pixels))
        }
        Some(_) => Err(not_cells(scale)),
    }
}

/// Copies a row of `width` pixels to `kept`, except for its grid lines.
fn between_lines<'a>(row: &[u8], width: usize, spacing: usize, kept: &'a mut Vec<u8>) -> &'a [u8] {
    let pixel_bytes = row.len() / width;
    kept.clear();
    row.chunks(spacing * pixel_bytes).for_each(|cell| kept.extend(&cell[pixel_bytes..]));
    kept
}

/// The board of which `pixels` is a picture, magnified `times`, if there is one.
fn shrunk(pixels: Board, times: usize) -> Result<Option<Board>> {
    if times == 1 {
        return Ok(Some(pixels));
    }
    let (width, height) = (pixels.width(), pixels.height());
    let corner_pixel = |x, y| pixels.get(x * times, y * times);
    let board = Board::from_fn(width / times, height / times, corner_pixel)?;
    let mut wide = vec![0; pixels.stride()];
    let is_magnified = |y| {
        let wide = widened(board.row(y), 0, times, &mut wide);
        (y * times..(y + 1) * times).all(|y| pixels.row(y) == wide)
    };
    let is_even = width % times + height % times == 0 && (0..board.height()).all(is_magnified);
    Ok(is_even.then_some(board))
}

fn not_cells(scale: Scale) -> Error {
    Error::Invalid(format!(
        "the picture is not made of cells of {scale}x{scale} pixels, as it says"
    ))
}

/// Fails if there is a live cell in the margin, which would be lost.
fn without_margin(board: Board, margin: Option<u32>) -> Result<Board> {
    let Some(margin) = margin else { return Ok(board) };
    let inside = |side: usize| side.checked_sub((margin as usize).saturating_mul(2));
    let size = inside(board.width()).zip(inside(board.height()));
    let inner = size.map(|size| board.window([margin.into(); 2], size)).transpose()?;
    inner.filter(|inner| inner.population() == board.population()).ok_or_else(|| {
        Error::Invalid(format!("the picture has no empty margin of {margin} cells, as it says"))
    })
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
