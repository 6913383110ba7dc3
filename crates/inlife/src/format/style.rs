//! The names of the formats, and the choices that a format leaves to its writer.

use super::picture::{GridLines, Picture};
use super::{dialect::Dialect, framing::Framing};
use crate::pattern::Pattern;
use crate::words::names;
use crate::{Error, Result};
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

    /// Fails if the format's cargo feature is off.
    pub(super) fn check_is_built(self) -> Result<()> {
        let is_built = cfg!(feature = "pictures") || !matches!(self, Self::Png | Self::Gif);
        let why = "PNG and GIF need inlife's cargo feature `pictures`";
        if is_built { Ok(()) } else { Err(Error::Invalid(why.into())) }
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
    /// The live symbols or colour that the file was read with, if it has either.
    pub(super) alive: Option<String>,
    /// For a grid in text.
    pub(super) dialect: Option<Box<Dialect>>,
    /// For NPY: the type of the numbers, and whether they go column by column.
    pub(super) dtype: String,
    pub(super) fortran_order: bool,
    /// For PBM: whether it is `P1`.
    pub(super) plain: bool,
    pub(super) picture: Picture,
    /// For pictures: the cells on each side, unless that is left to the writer.
    pub(super) margin: Option<u32>,
    pub(super) grid_lines: GridLines,
    pub(super) framing: Framing,
    /// The file's extension, if it names a kind of picture or video that has no writer.
    pub(super) unwritable: Option<String>,
}

impl Style {
    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the result is for programs only, and would garble a terminal.
    pub fn is_binary(&self) -> bool {
        let is_binary =
            matches!(self.format, Format::Npy | Format::Pbm | Format::Png | Format::Gif);
        self.gzip || is_binary && !self.plain && self.unwritable.is_none()
    }

    /// The same style, but a PNG or a GIF is drawn as `picture` says. If that gives no scale, a
    /// picture that was read keeps its own.
    pub fn with_picture(self, picture: Picture) -> Self {
        Self { picture: Picture { scale: picture.scale.or(self.picture.scale), ..picture }, ..self }
    }

    /// The same style, but a PNG or a GIF has this many dead cells on each side, up to 1,000. By
    /// default there are a few round a pattern on the plane, and none round a board or a crop.
    pub fn with_margin(self, cells: u32) -> Self {
        Self { margin: Some(cells), ..self }
    }

    /// The same style, with or without lines between the cells of a PNG or a GIF.
    pub fn with_grid_lines(self, grid_lines: GridLines) -> Self {
        Self { grid_lines, ..self }
    }

    /// The same style, but what is written is cropped, turned or shifted, in any format.
    pub fn with_framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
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
    pub(super) fn dialect_for(&self, pattern: &Pattern) -> Option<&Dialect> {
        self.dialect.as_deref().filter(|_| self.format != Format::Cells || pattern.is_grid())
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
            (_, "tsv", _) => Dialect::lines("\t").into(),
            (_, "lif" | "life", _) if self.format != Format::Life105 => Format::Life106.into(),
            (.., Ok(format)) if self.format != format || format == Format::Cells => format.into(),
            // A GIF accepts every option for pictures, so the error names the extension instead.
            _ if OTHER_MEDIA.contains(&extension) => {
                Self { unwritable: Some(extension.into()), ..Format::Gif.into() }
            }
            _ => Self { dialect: self.dialect.as_ref().map(|it| it.bare().into()), ..self.clone() },
        };
        style.gzipped(unzipped.is_some())
    }
}

impl From<Format> for Style {
    fn from(format: Format) -> Self {
        let dialect = match format {
            Format::Json => Some(Dialect::json().into()),
            Format::Csv => Some(Dialect::lines(",").into()),
            Format::Txt => Some(Dialect::lines(" ").into()),
            _ => None,
        };
        Self {
            format,
            gzip: false,
            alive: None,
            dialect,
            dtype: "|u1".into(),
            fortran_order: false,
            plain: false,
            picture: Picture::default(),
            margin: None,
            grid_lines: GridLines::default(),
            framing: Framing::default(),
            unwritable: None,
        }
    }
}

impl From<Dialect> for Style {
    fn from(dialect: Dialect) -> Self {
        let format = match dialect.separator.contains([',', ';']) {
            _ if dialect.bracketed => Format::Json,
            true => Format::Csv,
            false => Format::Txt,
        };
        Self { dialect: Some(dialect.into()), ..format.into() }
    }
}
