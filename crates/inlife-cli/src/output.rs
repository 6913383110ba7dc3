//! Where a result goes, and in which format.

use crate::failure::{Failure, InFile, Result, printable};
use crate::interrupt;
use crate::names::one_of;
use inlife::format::{self, Format, GridLines, Picture, Scale, Style};
use inlife::{BigUint, Options, Pattern};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Output {
    /// Write to this file, and not to standard output; a final .gz packs it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format to write [default: the one that FILE's extension names, else the input's]
    #[arg(long, ignore_case = true, value_parser = one_of(Format::NAMES))]
    format: Option<Format>,

    /// Pixels along a cell in a PNG or a GIF, such as 8; or 1/4, 1/64 and so on for densities
    #[arg(long, help_heading = "Pictures")]
    scale: Option<Scale>,

    /// Dead cells on each side of a PNG or a GIF [default: a few on the plane, unless it is cropped]
    #[arg(long, value_name = "CELLS", help_heading = "Pictures", allow_negative_numbers = true)]
    margin: Option<u32>,

    /// Draw lines between the cells of a PNG or a GIF; they need a scale of 4 or more
    #[arg(long, help_heading = "Pictures")]
    grid: bool,
}

impl Output {
    /// The file's path, unless it is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&name| name != "-")
    }

    /// The style for what was read in the style `input`. `animation` is for a GIF.
    pub fn style(&self, input: &Style, animation: Picture) -> Result<Style> {
        let mut style = input.for_output(self.format, self.path());
        let format = style.format();
        if let Some(flag) = self.picture_flag()
            && !matches!(format, Format::Png | Format::Gif)
        {
            return Err(Failure::new(format!("{flag} is for png and gif, not {format}")));
        }
        if (animation.frame_step.is_some() || animation.frame_rate.is_some())
            && format != Format::Gif
        {
            return Err(Failure::new(format!("--frame-step and --fps are for gif, not {format}")));
        }
        if let Some(cells) = self.margin {
            style = style.with_margin(cells);
        }
        if self.grid {
            style = style.with_grid_lines(GridLines::On);
        }
        Ok(style.with_picture(Picture { scale: self.scale, ..animation }))
    }

    /// The first flag for pictures that was given.
    fn picture_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--scale", self.scale.is_some()),
            ("--margin", self.margin.is_some()),
            ("--grid", self.grid),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// Whether the flags leave a file in the style `input` as it is.
    pub fn keeps_format(&self, input: &Style) -> bool {
        self.picture_flag().is_none() && self.format.is_none_or(|format| format == input.format())
    }
}

/// Whether both paths lead to one regular file.
pub fn is_same_file(one: Option<&Path>, other: Option<&Path>) -> bool {
    let real = |path: Option<&Path>| path?.canonicalize().ok().filter(|path| path.is_file());
    real(one).is_some_and(|path| Some(path) == real(other))
}

/// A file, or standard output, that is known to accept a result.
pub struct Target<'a> {
    path: Option<&'a Path>,
    pub style: Style,
}

impl<'a> Target<'a> {
    /// Fails now, and not after a long run, if the result could not be written.
    pub fn new(path: Option<&'a Path>, style: Style) -> Result<Self> {
        if let Some(path) = path {
            let _tidy = interrupt::defer_for_file();
            format::check_target(path).in_file(path)?;
        } else if style.is_binary() && io::stdout().is_terminal() {
            let format = style.format();
            let advice = "add -o FILE, or --format txt";
            return Err(Failure::new(format!(
                "{format} is binary and would garble the terminal: {advice}"
            )));
        }
        Ok(Self { path, style })
    }

    /// Fails now if `pattern` could not be written after so many generations.
    pub fn check(&self, pattern: &Pattern, generations: &BigUint, options: &Options) -> Result {
        // Standard output may go to any program, so this one's memory limit does not bind it.
        let read_limit = self.path.and(options.max_memory);
        format::check_writable(pattern, &self.style, generations, read_limit)
            .in_file(self.path.unwrap_or(Path::new("<stdout>")))
    }

    pub fn write(&self, pattern: &mut Pattern, options: &Options) -> Result {
        // A file is first written under another name. A pipe may block, and has nothing to tidy.
        let is_stream = self.path.is_none_or(|path| path.metadata().is_ok_and(|it| !it.is_file()));
        let _tidy = (!is_stream).then(interrupt::defer_for_file);
        if is_stream {
            let notes = pattern.notes_mut();
            let lines = notes.name.iter_mut().chain(&mut notes.author).chain(&mut notes.comments);
            lines.for_each(|line| *line = printable(line));
        }
        let options =
            Options { progress: options.progress.or(Some(&|_| interrupt::check())), ..*options };
        match self.path {
            Some(path) => format::save(pattern, &self.style, path, &options).in_file(path),
            None => format::write(pattern, &self.style, io::stdout().lock(), &options)
                .in_file("<stdout>"),
        }
    }
}
