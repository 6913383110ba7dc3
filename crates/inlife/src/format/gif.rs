//! A run as an animation, in a steady frame that holds all of it.
//!
//! On the plane the run is made twice: first to find the frame, then to draw. Each picture after
//! the first holds only the rectangle that changed. The pattern runs as it is, and a copy of each
//! frame is cropped and turned, so the rule need not have that symmetry.

use super::layout::{LINE_SHADE, Layout, Limits, Sizes};
use super::{framing::Framed, lzw, picture::Picture, style::Style};
use crate::pattern::{Canvas, Pattern};
use crate::run::{Context, Reservation, roughly};
use crate::{Error, Result};
use ::gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use num_bigint::BigUint;
use std::io::Write;
use std::ops::Range;

/// A run of up to this many generations gets a frame for each. A longer one gets about as many.
const USUAL_STEPS: u32 = 500;
const MOST_STEPS: u32 = 100_000;
const SIZES: Sizes = Sizes { whole_side: 1024, dense_side: 1024, limits: Limits::IN_MEMORY };
const USUAL_FRAME_RATE: f64 = 20.0;

/// Fails if even the first frame cannot be drawn.
pub(super) fn check(pattern: &Pattern, style: &Style) -> Result<()> {
    if let Some(rate) = style.picture.frame_rate.filter(|&rate| rate.is_nan() || rate <= 0.0) {
        return Err(Error::Invalid(format!("expected a frame rate above 0, found {rate}")));
    } else if style.picture.frame_step == Some(BigUint::ZERO) {
        return Err(Error::Invalid("expected a frame step of 1 or more, found 0".into()));
    }
    let first = style.framing.apply(pattern)?;
    // A default scale follows the frame, which on the plane only the run can tell.
    let area = if style.picture.scale.is_some() { first.scene() } else { first.frame() };
    Layout::new(&first, area.filter(|it| !it.is_empty()), style, &SIZES).map(drop)
}

pub(super) fn write(
    pattern: &Pattern,
    style: &Style,
    out: &mut dyn Write,
    context: &Context,
) -> Result<()> {
    let (step, first) = (frame_step(&style.picture)?, style.framing.apply(pattern)?);
    let (mut area, mut share_done) = (first.scene(), 0.0);
    if first.frame().is_none() {
        share_done = 0.5;
        for_each_frame(pattern, style, &step, &context.part(0.0..share_done), |framed| {
            let boxes = area.take().into_iter().chain(framed.pattern.bounding_box());
            area = boxes.reduce(|a, b| a.union(&b));
            Ok(())
        })?;
    }
    let layout = Layout::new(&first, area, style, &SIZES)?;
    drop(first);
    let (width, height) = layout.size();
    // Beside the drawing: the last frame, this one magnified, and its codes.
    let _frames = Reservation::new(layout.window.bytes() + 3 * width * height)?;
    // Few colours pack better: two for whole cells, and 16 for densities. Grid lines add one.
    let shade_bits = if layout.scale.zoom == 0 { 1 } else { lzw::MOST_BITS };
    let (darkest, line) = ((1 << shade_bits) - 1, 1 << shade_bits);
    let shades = (0..=darkest).map(|shade| shade * (255 / darkest));
    let shades = shades.chain(layout.has_lines.then_some(LINE_SHADE));
    let palette = Vec::from_iter(shades.flat_map(|shade| [!shade; 3]));
    let bits = shade_bits + u8::from(layout.has_lines);
    let mut gif = Encoder::new(out, width as u16, height as u16, &palette).map_err(fault)?;
    gif.set_repeat(Repeat::Infinite).map_err(fault)?;
    // In hundredths of a second. Browsers slow down anything shorter than two.
    let rate = style.picture.frame_rate.unwrap_or(USUAL_FRAME_RATE);
    let delay = ((100.0 / rate).round() as u16).max(2);
    let (mut shown, mut pixels, stride) =
        (Vec::new(), vec![0; width * height], layout.window.width);
    for_each_frame(pattern, style, &step, &context.part(share_done..1.0), |framed| {
        let mut shades = layout.draw(framed)?;
        shades.iter_mut().for_each(|shade| *shade >>= 8 - shade_bits);
        let (columns, rows) = changed(&shown, &shades, stride);
        let part = rows.clone().map(|y| &shades[y * stride..][columns.clone()]);
        let (width, height) = (layout.pixels(columns.len()), layout.pixels(rows.len()));
        layout.paint(&mut Canvas::new(&mut pixels, width, height)?, part, |shade| shade, line);
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            left: (columns.start * layout.scale.pixels) as u16,
            top: (rows.start * layout.scale.pixels) as u16,
            width: width as u16,
            height: height as u16,
            buffer: lzw::compress(&pixels[..width * height], bits).into(),
            ..Frame::default()
        };
        shown = shades;
        gif.write_lzw_pre_encoded_frame(&frame).map_err(fault)
    })?;
    gif.into_inner().map(drop).map_err(fault)
}

/// The generations from one frame to the next, unless that makes too many frames.
fn frame_step(Picture { generations, frame_step, .. }: &Picture) -> Result<BigUint> {
    let usual = || (generations + (USUAL_STEPS - 1)) / USUAL_STEPS;
    let step = frame_step.clone().unwrap_or_else(usual).max(1u8.into());
    let steps = (generations + &step - 1u8) / &step;
    let why = || format!("{steps} frames are over {MOST_STEPS}: choose a longer frame step");
    if steps > MOST_STEPS.into() { Err(Error::TooBig(why())) } else { Ok(step) }
}

/// Runs a copy of `start`. The last frame is the last generation, even if that makes a short step.
fn for_each_frame(
    start: &Pattern,
    style: &Style,
    step: &BigUint,
    context: &Context,
    mut visit: impl FnMut(&Framed) -> Result<()>,
) -> Result<()> {
    let mut visit = |pattern: &Pattern| visit(&style.framing.apply(pattern)?);
    let mut pattern = start.clone_cells()?;
    visit(&pattern)?;
    context.drive(style.picture.generations.clone(), |left, context| {
        let step = left.min(step);
        pattern.run(step.clone(), &context.part(0.0..roughly(step) / roughly(left)))?;
        visit(&pattern).map(|()| step.clone())
    })
}

/// The columns and rows in which `new` differs from `old`: all if there is no old picture, and one
/// pixel if they are the same.
fn changed(old: &[u8], new: &[u8], width: usize) -> (Range<usize>, Range<usize>) {
    if old.is_empty() {
        return (0..width, 0..new.len() / width);
    }
    let rows = old.chunks(width).zip(new.chunks(width)).enumerate();
    let spans = rows.filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
        let differs = |&x: &usize| old[x] != new[x];
        Some(((0..width).find(differs)?..(0..width).rfind(differs)? + 1, y..y + 1))
    });
    let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    spans.reduce(|a, b| (join(a.0, b.0), join(a.1, b.1))).unwrap_or((0..1, 0..1))
}

fn fault(error: EncodingError) -> Error {
    match error {
        EncodingError::Io(cause) => cause.into(),
        error => Error::Invalid(error.to_string()),
    }
}
