//! The names of the formats, and the choices that a format leaves to its writer.

use super::{Picture, npy, text};
use crate::Pattern;
use crate::words::names;
use std::fmt;
use std::path::Path;

/// Extensions of pictures and videos that cannot be written. Cells under such a name would mislead.
const OTHER_MEDIA: &[&str] = &[
    "3gp", "apng", "avi", "avif", "bmp", "emf", "eps", "flv", "heic", "heif", "ico", "jfif", "jp2",
    "jpe", "jpeg", "jpg", "jxl", "m4v", "mkv", "mng", "mov", "mp4", "mpeg", "mpg", "ogv", "pam",
    "pcx", "pdf", "pgm", "ppm", "ps", "psd", "qoi", "svg", "svgz", "tga", "tif", "tiff", "webm",
    "webp", "wmf", "wmv", "xbm", "xpm",
];

/// A file format. It parses from, and prints as, its [`name`](Format::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A list of rows, each a list of cells.
    Json,
    /// A row a line, with commas between cells.
    Csv,
    /// A row a line, with spaces between cells.
    Txt,
    /// NumPy's array file.
    Npy,
    /// Netpbm's bitmap. Black is alive.
    Pbm,
    /// A picture. Black is alive.
    Png,
    /// An animation.
    Gif,
    /// Run-length encoding, the Life community's usual format.
    Rle,
    /// Plaintext: a picture made of `.` and `O`.
    Cells,
    /// Life 1.05: blocks of `.` and `*`, each at its own place.
    Life105,
    /// Life 1.06: the coordinates of each live cell.
    Life106,
    /// Golly's quadtree, for huge and regular patterns.
    Macrocell,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = {
        use Format::*;
        &[Json, Csv, Txt, Npy, Pbm, Png, Gif, Rle, Cells, Life105, Life106, Macrocell]
    };

    /// Its short name, which also serves as a file extension.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

names!(Format {
    "json": Self::Json, "csv": Self::Csv, "txt": Self::Txt, "npy": Self::Npy, "pbm": Self::Pbm,
    "png": Self::Png, "gif": Self::Gif, "rle": Self::Rle, "cells": Self::Cells,
    "life105": Self::Life105, "life106": Self::Life106, "mc": Self::Macrocell,
});

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A format, and how it is spelt: gzipped or not, with which dtype, separator or header.
///
/// One comes from a [`Format`], for the usual spelling, or from a file that was read.
#[derive(Clone, Debug)]
pub struct Style {
    pub(super) format: Format,
    pub(super) gzip: bool,
    pub(super) layout: Layout,
    /// The live symbols or colour that the file was read with, if it has either.
    pub(super) alive: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Layout {
    Text(Box<text::Layout>),
    Npy(npy::Layout),
    Pbm {
        plain: bool,
    },
    Picture(Picture),
    /// The format has one spelling.
    Fixed,
    /// The file's extension names a kind of picture or video that has no writer.
    Unwritable(String),
}

impl Style {
    pub(super) fn new(format: Format, layout: Layout) -> Self {
        Self { format, gzip: false, layout, alive: None }
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the result is for programs only, and would garble a terminal.
    pub fn is_binary(&self) -> bool {
        self.gzip
            || matches!(
                self.layout,
                Layout::Npy(_) | Layout::Pbm { plain: false } | Layout::Picture(_)
            )
    }

    /// The same style, but a PNG or a GIF is drawn as `picture` says. If that gives no scale, a
    /// picture that was read keeps its own.
    pub fn with_picture(mut self, picture: Picture) -> Self {
        if let Layout::Picture(old) = &mut self.layout {
            *old = Picture { scale: picture.scale.or(old.scale), ..picture };
        }
        self
    }

    pub(super) fn gzipped(self, gzip: bool) -> Self {
        Self { gzip, ..self }
    }

    pub(super) fn with_alive(self, alive: Option<&str>) -> Self {
        Self { alive: alive.map(String::from), ..self }
    }

    pub(super) fn is_white_alive(&self) -> bool {
        self.alive.as_deref() == Some("white")
    }

    /// A bare picture in plaintext is written back as it was drawn only once it has edges. On the
    /// plane it needs the comments that hold its position.
    pub(super) fn layout_for(&self, pattern: &Pattern) -> &Layout {
        match &self.layout {
            Layout::Text(_) if self.format == Format::Cells && !pattern.is_grid() => &Layout::Fixed,
            layout => layout,
        }
    }

    /// The style for a new file, made from one that was read in this style.
    ///
    /// The format is `format`, else the one that the extension of `path` names, else this one.
    /// Where that is this format and `format` is not given, the dtype, separator and symbols carry
    /// over, but no title or header does. The file is gzipped if `path` ends in `.gz`.
    ///
    /// If the extension names another kind of picture or a video, writing in this style fails.
    pub fn for_output(&self, format: Option<Format>, path: Option<&Path>) -> Self {
        let name = path.and_then(Path::file_name).unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        let unzipped = name.strip_suffix(".gz");
        let extension = unzipped.unwrap_or(&name).rsplit_once('.').map_or("", |parts| parts.1);
        let style = match (format, extension, extension.parse()) {
            (Some(format), ..) => format.into(),
            (_, "tsv", _) => text::Layout::lines("\t").into_style(),
            (_, "lif" | "life", _) if self.format != Format::Life105 => Format::Life106.into(),
            (.., Ok(format)) if self.format != format || format == Format::Cells => format.into(),
            // As a GIF it takes every option for pictures, so none is blamed instead.
            _ if OTHER_MEDIA.contains(&extension) => {
                Self::new(Format::Gif, Layout::Unwritable(format!(".{extension}")))
            }
            _ => match &self.layout {
                Layout::Text(layout) => {
                    Self { layout: Layout::Text(layout.bare().into()), ..self.clone() }
                }
                _ => self.clone(),
            },
        };
        style.gzipped(unzipped.is_some())
    }
}

impl From<Format> for Style {
    fn from(format: Format) -> Self {
        match format {
            Format::Json => text::Layout::json().into_style(),
            Format::Csv => text::Layout::lines(",").into_style(),
            Format::Txt => text::Layout::lines(" ").into_style(),
            Format::Npy => Self::new(format, Layout::Npy(npy::Layout::default())),
            Format::Pbm => Self::new(format, Layout::Pbm { plain: false }),
            Format::Png | Format::Gif => Self::new(format, Layout::Picture(Picture::default())),
            _ => Self::new(format, Layout::Fixed),
        }
    }
}
