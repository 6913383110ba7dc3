//! Saving a `Pattern`, as a file or a picture, and showing it in a notebook.

use crate::arguments::Count;
use crate::errors::OrRaise;
use crate::pattern::Pattern;
use crate::running;
use inlife::Options;
use inlife::format::{self, Format, Picture, Style};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;

#[pymethods]
impl Pattern {
    /// Write a file in `format`, else in the one that its extension names, else as RLE. A final
    /// .gz packs it. Whatever goes wrong, a file that was there stays whole.
    ///
    /// `scale` is the pixels along a cell in a PNG or a GIF, such as 8 or "1/4". A GIF shows the
    /// next `generations`, one frame every `frame_step`, at `fps` frames a second.
    #[pyo3(signature = (path, *, format=None, scale=None, generations=None, frame_step=None, fps=None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn save(
        &self,
        py: Python,
        path: PathBuf,
        format: Option<&str>,
        scale: Option<&Bound<PyAny>>,
        generations: Option<Count>,
        frame_step: Option<Count>,
        fps: Option<f64>,
    ) -> PyResult<()> {
        let format = format.map(str::parse).transpose().or_raise()?;
        let style = Style::from(Format::Rle).for_output(format, Some(&path));
        if style.format() != Format::Gif
            && (generations.is_some() || frame_step.is_some() || fps.is_some())
        {
            return Err(PyValueError::new_err(format!(
                "generations, frame_step and fps are for gif, not {}",
                style.format()
            )));
        }
        let style = style.with_picture(Picture {
            scale: scale.map(|scale| scale.to_string().parse()).transpose().or_raise()?,
            generations: generations.map(|count| count.0).unwrap_or_default(),
            frame_step: frame_step.map(|count| count.0),
            frame_rate: fps,
        });
        running::detached(py, Options::default(), Some(&path), |options| {
            format::save(&self.0, &style, &path, options)
        })
    }

    /// A picture, for notebooks.
    fn _repr_png_(&self, py: Python) -> PyResult<Vec<u8>> {
        running::simply(py, || self.0.thumbnail())
    }
}
