//! A run as an animation, in a steady frame that holds all of it.
//!
//! On the plane the run is made twice: first to find the frame, then to draw. Each picture after
//! the first holds only the rectangle that changed.

use super::lzw;
use super::picture::{self, Picture, Scale};
use crate::pattern::Pattern;
use crate::run::{Context, Reservation, roughly};
use crate::{Error, Result};
use ::gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use num_bigint::BigUint;
use std::io::Write;
use std::ops::Range;

/// A run of up to this many generations gets a frame for each. A longer one gets about as many.
const USUAL_STEPS: u32 = 500;
const MOST_STEPS: u32 = 100_000;
const LONGEST_SIDE: u32 = 1024;
const USUAL_FRAME_RATE: f64 = 20.0;

/// Fails if even the first frame is too large at the scale that was asked for.
pub(super) fn check(pattern: &Pattern, picture: &Picture) -> Result<()> {
    match picture.scale.zip(pattern.scene()) {
        Some((scale, area)) => picture::window(pattern, &area, scale).map(drop),
        None => Ok(()),
    }
}

pub(super) fn write(
    pattern: &Pattern,
    picture: &Picture,
    out: &mut dyn Write,
    context: &Context,
) -> Result<()> {
    let run = Animation::new(pattern, picture, context)?;
    let mut area = pattern.scene();
    let mut share_done = 0.0;
    if pattern.frame().is_none() {
        share_done = 0.5;
        run.for_each_frame(0.0..share_done, |pattern| {
            area = area.take().into_iter().chain(pattern.bounding_box()).reduce(|a, b| a.union(&b));
            Ok(())
        })?;
    }
    let area = area.unwrap_or_else(picture::one_cell);
    let scale = picture.scale.unwrap_or_else(|| Scale::fitting(&area, LONGEST_SIDE, LONGEST_SIDE));
    let window = picture::window(pattern, &area, scale)?;
    // Beside the drawing: the last frame, this one magnified, and its codes.
    let _frames =
        Reservation::new(window.bytes() + 3 * window.width * window.height * scale.pixels.pow(2))?;
    // Few colours pack better: two for whole cells, and 16 for densities.
    let bits = if scale.zoom == 0 { 1 } else { lzw::MOST_BITS };
    let darkest = (1 << bits) - 1;
    let palette =
        Vec::from_iter((0..=darkest).flat_map(|shade| [255 - shade * (255 / darkest); 3]));
    let pixels = |cells: usize| (cells * scale.pixels) as u16;
    let mut gif =
        Encoder::new(out, pixels(window.width), pixels(window.height), &palette).map_err(fault)?;
    gif.set_repeat(Repeat::Infinite).map_err(fault)?;
    // In hundredths of a second. Browsers slow down anything shorter than two.
    let delay = ((100.0 / picture.frame_rate.unwrap_or(USUAL_FRAME_RATE)).round() as u16).max(2);
    let mut shown = Vec::new();
    run.for_each_frame(share_done..1.0, |pattern| {
        let mut shades = pattern.draw(&window);
        shades.iter_mut().for_each(|shade| *shade >>= 8 - bits);
        let (columns, rows) = changed(&shown, &shades, window.width);
        let part = rows.clone().map(|y| &shades[y * window.width..][columns.clone()]);
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            left: pixels(columns.start),
            top: pixels(rows.start),
            width: pixels(columns.len()),
            height: pixels(rows.len()),
            buffer: lzw::compress(&picture::magnified(part, scale.pixels), bits).into(),
            ..Frame::default()
        };
        shown = shades;
        gif.write_lzw_pre_encoded_frame(&frame).map_err(fault)
    })?;
    gif.into_inner().map(drop).map_err(fault)
}

struct Animation<'a> {
    start: &'a Pattern,
    generations: &'a BigUint,
    step: BigUint,
    context: Context<'a>,
}

impl<'a> Animation<'a> {
    fn new(start: &'a Pattern, picture: &'a Picture, context: &Context<'a>) -> Result<Self> {
        let generations = &picture.generations;
        let usual = || (generations + (USUAL_STEPS - 1)) / USUAL_STEPS;
        let step = picture.frame_step.clone().unwrap_or_else(usual).max(1u8.into());
        let steps = (generations + &step - 1u8) / &step;
        if steps > MOST_STEPS.into() {
            let message =
                format!("{steps} frames are over {MOST_STEPS}: choose a longer frame step");
            return Err(Error::TooBig(message));
        }
        Ok(Self { start, generations, step, context: *context })
    }

    /// Runs a copy of the pattern, as the part `shares` of the whole job. The last frame is the
    /// last generation, even if that makes a short step.
    fn for_each_frame(
        &self,
        shares: Range<f64>,
        mut visit: impl FnMut(&Pattern) -> Result<()>,
    ) -> Result<()> {
        let mut pattern = self.start.clone_cells()?;
        visit(&pattern)?;
        self.context.part(shares).drive(self.generations.clone(), |left, context| {
            let step = left.min(&self.step);
            pattern.run(step.clone(), &context.part(0.0..roughly(step) / roughly(left)))?;
            visit(&pattern).map(|()| step.clone())
        })
    }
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
