//! Where the pattern came from, which decides how it is saved.

use crate::output::is_same_file;
use inlife::format::{Format, Style};
use std::path::{Path, PathBuf};

pub struct Source {
    pub path: Option<PathBuf>,
    pub style: Style,
    /// What the file holds that cannot be written again.
    pub lost: Option<&'static str>,
}

impl Source {
    /// For a pattern that is drawn from nothing.
    pub fn none() -> Self {
        Self { path: None, style: Format::Rle.into(), lost: None }
    }

    /// Saving over the input keeps its header and comments, as `run --in-place` does.
    pub fn style_for(&self, path: &Path) -> Style {
        if self.is_at(path) { self.style.clone() } else { self.style.for_output(None, Some(path)) }
    }

    /// What saving to `path` would remove from the input.
    pub fn lost_by_saving_to(&self, path: &Path) -> Option<&'static str> {
        self.lost.filter(|_| self.is_at(path))
    }

    fn is_at(&self, path: &Path) -> bool {
        is_same_file(self.path.as_deref(), Some(path))
    }
}
