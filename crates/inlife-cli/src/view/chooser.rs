//! The list from which a built-in pattern is chosen. Typing narrows it.

use super::drawing::Held;
use crate::failure::Result;
use inlife::builtin;

/// The list's width in characters.
pub const WIDTH: usize = 21;

#[derive(Default)]
pub struct Chooser {
    pub typed: String,
    /// An index into [`Self::entries`].
    selected: usize,
}

impl Chooser {
    /// The whole list, with the last choice still selected.
    pub fn reopen(&mut self) {
        let last = self.selection();
        self.typed.clear();
        self.selected = builtin::list().position(|entry| Some(entry) == last).unwrap_or(0);
    }

    pub fn edit_text(&mut self, edit: impl FnOnce(&mut String)) {
        edit(&mut self.typed);
        self.selected = 0;
    }

    pub fn move_by(&mut self, lines: isize) {
        let last = self.entries().len().saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(lines).min(last);
    }

    /// Selects what is in `row` of the `rows` that are shown, and says whether anything is there.
    pub fn select_row(&mut self, row: usize, rows: usize) -> bool {
        let index = self.first_shown(rows) + row;
        let exists = row < rows && index < self.entries().len();
        if exists {
            self.selected = index;
        }
        exists
    }

    /// The name and the description of the selected pattern.
    pub fn selection(&self) -> Option<(&'static str, &'static str)> {
        self.entries().get(self.selected).copied()
    }

    /// The selected pattern. Text that is in no name may still be an alias or an apgcode.
    pub fn choice(&self) -> Result<Held> {
        Held::named(self.selection().map_or(&self.typed, |(name, _)| name))
    }

    pub fn lines(&self, rows: usize) -> Vec<String> {
        let shown = self.entries().into_iter().enumerate().skip(self.first_shown(rows)).take(rows);
        let line = |(index, (name, _))| {
            let mark = if index == self.selected { '>' } else { ' ' };
            format!(" {mark} {name:0$}", WIDTH - 3)
        };
        shown.map(line).collect()
    }

    /// The patterns whose names hold the text. Those that start with it come first.
    fn entries(&self) -> Vec<(&'static str, &'static str)> {
        let text = self.typed.to_lowercase().replace(' ', "-");
        let mut entries = Vec::from_iter(builtin::list().filter(|(name, _)| name.contains(&text)));
        entries.sort_by_key(|(name, _)| !name.starts_with(&text));
        entries
    }

    fn first_shown(&self, rows: usize) -> usize {
        self.selected.saturating_sub(rows / 2).min(self.entries().len().saturating_sub(rows))
    }
}
