//! Saving a `Pattern`, as a file or a picture, and showing it in a notebook.

use crate::arguments::{self, Coordinate, Count};
use crate::errors::OrRaise;
use crate::pattern::Pattern;
use crate::running;
use inlife::format::{self, Format, Framing, GridLines, Picture, Scale, Style};
use inlife::{Options, Rect, Symmetry};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;

/// x, y, width and height, as in a `BoundingBox`.
type Crop = (Coordinate, Coordinate, Count, Count);

#[pymethods]
impl Pattern {
    /// Write a file in `format`, else in the one that its extension names, else as RLE. A final
    /// .gz packs it. Whatever goes wrong, a file that was there stays whole.
    ///
    /// `crop` is (x, y, width, height): only those cells are written, and it is the frame of a grid or
    /// a picture. `rotate` and then `flip` turn what is written, as the methods of those names do.
    ///
    /// `scale` is the pixels along a cell in a PNG or a GIF, such as 8 or "1/4". `margin` is the dead
    /// cells on each side, and `grid` draws lines between the cells. A GIF shows the next
    /// `generations`, one frame every `frame_step`, at `fps` frames a second.
    #[pyo3(signature = (
        path, *, format=None, crop=None, rotate=0, flip=None, scale=None, margin=None, grid=false,
        generations=None, frame_step=None, fps=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn save(
        &self,
        py: Python,
        path: PathBuf,
        format: Option<&str>,
        crop: Option<Crop>,
        rotate: i64,
        flip: Option<&str>,
        scale: Option<&Bound<PyAny>>,
        margin: Option<Count>,
        grid: bool,
        generations: Option<Count>,
        frame_step: Option<Count>,
        fps: Option<f64>,
    ) -> PyResult<()> {
        let format = format.map(str::parse).transpose().or_raise()?;
        let style = Style::from(Format::Rle).for_output(format, Some(&path));
        let format = style.format();
        let refusal = |what| Err(PyValueError::new_err(format!("{what}, not {format}")));
        if format != Format::Gif && (generations.is_some() || frame_step.is_some() || fps.is_some())
        {
            return refusal("generations, frame_step and fps are for gif");
        } else if !matches!(format, Format::Png | Format::Gif) && (margin.is_some() || grid) {
            return refusal("margin and grid are for png and gif");
        }
        let style = laid_out(style, margin, Some(grid))
            .with_picture(picture(scale, generations, frame_step, fps)?)
            .with_framing(framing(crop, rotate, flip)?);
        running::detached(py, Options::default(), Some(&path), |options| {
            format::save(&self.0, &style, &path, options)
        })
    }

    /// The next `generations` as a GIF, which a notebook plays. The pattern is unchanged.
    ///
    /// The keywords are those of `save`, but by default there is a grid if the scale has room for one.
    #[pyo3(signature = (
        generations, *, crop=None, rotate=0, flip=None, scale=None, margin=None, grid=None,
        frame_step=None, fps=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn animation<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        crop: Option<Crop>,
        rotate: i64,
        flip: Option<&str>,
        scale: Option<&Bound<PyAny>>,
        margin: Option<Count>,
        grid: Option<bool>,
        frame_step: Option<Count>,
        fps: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let style = laid_out(Format::Gif.into(), margin, grid)
            .with_picture(picture(scale, Some(generations), frame_step, fps)?)
            .with_framing(framing(crop, rotate, flip)?);
        let file = running::detached(py, Options::default(), None, |options| {
            format::to_bytes(&self.0, &style, options)
        })?;
        py.import("inlife")?.call_method1("Image", (PyBytes::new(py, &file), "gif"))
    }

    /// A picture, for notebooks.
    fn _repr_png_(&self, py: Python) -> PyResult<Vec<u8>> {
        running::simply(py, || self.0.thumbnail())
    }
}

/// The PNG file of `inlife.contact_sheet`.
#[pyfunction]
pub fn draw_contact_sheet(
    py: Python,
    patterns: Vec<PyRef<Pattern>>,
    columns: Option<Count>,
    scale: Option<&Bound<PyAny>>,
) -> PyResult<Vec<u8>> {
    let patterns = Vec::from_iter(patterns.iter().map(|pattern| &pattern.0));
    let columns = columns.map(|count| usize::try_from(count.0).unwrap_or(usize::MAX));
    let scale = scale.map(read_scale).transpose()?;
    running::detached(py, Options::default(), None, |options| {
        format::contact_sheet(patterns, columns, scale, options)
    })
}

fn read_scale(scale: &Bound<PyAny>) -> PyResult<Scale> {
    scale.to_string().parse().or_raise()
}

fn picture(
    scale: Option<&Bound<PyAny>>,
    generations: Option<Count>,
    frame_step: Option<Count>,
    fps: Option<f64>,
) -> PyResult<Picture> {
    Ok(Picture {
        scale: scale.map(read_scale).transpose()?,
        generations: generations.map(|count| count.0).unwrap_or_default(),
        frame_step: frame_step.map(|count| count.0),
        frame_rate: fps,
    })
}

fn laid_out(style: Style, margin: Option<Count>, grid: Option<bool>) -> Style {
    let style = style.with_grid_lines(match grid {
        None => GridLines::Auto,
        Some(true) => GridLines::On,
        Some(false) => GridLines::Off,
    });
    match margin {
        Some(cells) => style.with_margin(u32::try_from(cells.0).unwrap_or(u32::MAX)),
        None => style,
    }
}

fn framing(crop: Option<Crop>, rotate: i64, flip: Option<&str>) -> PyResult<Framing> {
    let flip = flip.map(|axis| arguments::named("flip", axis)).transpose()?;
    Ok(Framing {
        crop: crop.map(|(x, y, width, height)| Rect::new(x.0, y.0, width.0, height.0)),
        symmetry: arguments::rotation(rotate)?
            .then(flip.map_or(Symmetry::IDENTITY, Symmetry::flip)),
        ..Framing::default()
    })
}
