//! The questions that take over the keyboard: saving, quitting, choosing a pattern, and the help.

use super::{Viewer, help};
use crate::failure::{InFile, Result};
use crate::output::Target;
use crossterm::event::KeyCode;
use inlife::format::Format;
use std::path::Path;

pub enum Dialog {
    Help {
        page: usize,
    },
    Choosing,
    /// The name of a file to save is being typed.
    Naming(String),
    /// That file exists.
    Replacing(String),
    /// There are unsaved edits.
    Quitting,
}

impl Viewer<'_> {
    /// Answers a key in `dialog`, which is closed unless this opens it again.
    pub fn reply(&mut self, dialog: Dialog, key: KeyCode) -> Result {
        use KeyCode::{Char, Esc};
        match (dialog, key) {
            (_, Esc) => {}
            (Dialog::Help { page }, _) if page + 1 < self.help_pages().len() => {
                self.dialog = Some(Dialog::Help { page: page + 1 });
            }
            (Dialog::Choosing, _) => self.choose(key)?,
            (Dialog::Naming(name), _) => self.type_name(name, key)?,
            (Dialog::Replacing(name), Char('y')) => self.save(&name)?,
            (Dialog::Quitting, Char('y' | 'q')) => self.is_done = true,
            (Dialog::Quitting, Char('s')) => self.ask_for_name(),
            _ => {}
        }
        Ok(())
    }

    /// Pasted text is never taken for keys. It is a name that is being typed, or else a pattern.
    pub fn paste(&mut self, text: &str) -> Result {
        (self.message, self.stroke) = (None, None);
        // Terminals send the end of a line as a carriage return.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let first_line = text.trim().lines().next().unwrap_or_default();
        match &mut self.dialog {
            Some(Dialog::Naming(name)) => name.push_str(first_line),
            Some(Dialog::Choosing) => self.chooser.edit_text(|typed| typed.push_str(first_line)),
            Some(_) => {}
            None => self.hold_pasted(&text).in_file("<pasted text>")?,
        }
        Ok(())
    }

    pub fn help_pages(&self) -> Vec<Vec<String>> {
        help::pages(self.screen.columns, self.screen.picture_rows())
    }

    pub fn quit(&mut self) {
        self.pause();
        match self.document.has_unsaved_edits() {
            true => self.dialog = Some(Dialog::Quitting),
            false => self.is_done = true,
        }
    }

    pub fn ask_for_name(&mut self) {
        self.pause();
        self.dialog = Some(Dialog::Naming(String::new()));
    }

    pub fn open_chooser(&mut self) {
        self.chooser.reopen();
        (self.dialog, self.held, self.is_drawing) = (Some(Dialog::Choosing), None, true);
        // The list would hide the preview.
        if self.camera.pixel_of(&self.cursor)[0] < self.camera.size[0] as i64 / 2 {
            self.cursor = self.camera.cell_at(self.camera.middle());
        }
    }

    fn choose(&mut self, key: KeyCode) -> Result {
        self.dialog = Some(Dialog::Choosing);
        let page = self.screen.picture_rows() as isize;
        match key {
            KeyCode::Enter => (self.held, self.dialog) = (Some(self.chooser.choice()?), None),
            KeyCode::Up | KeyCode::BackTab => self.chooser.move_by(-1),
            KeyCode::Down | KeyCode::Tab => self.chooser.move_by(1),
            KeyCode::PageUp => self.chooser.move_by(-page),
            KeyCode::PageDown => self.chooser.move_by(page),
            KeyCode::Backspace => self.chooser.edit_text(|text| _ = text.pop()),
            KeyCode::Char(letter) => self.chooser.edit_text(|text| text.push(letter)),
            _ => {}
        }
        Ok(())
    }

    fn type_name(&mut self, mut name: String, key: KeyCode) -> Result {
        match key {
            KeyCode::Enter if name.is_empty() => return Ok(()),
            KeyCode::Enter if Path::new(&name).exists() => {
                self.dialog = Some(Dialog::Replacing(name));
                return Ok(());
            }
            KeyCode::Enter => return self.save(&name),
            KeyCode::Backspace => _ = name.pop(),
            KeyCode::Char(letter) => name.push(letter),
            _ => {}
        }
        self.dialog = Some(Dialog::Naming(name));
        Ok(())
    }

    fn save(&mut self, name: &str) -> Result {
        let path = Path::new(name);
        let target = Target::new(Some(path), self.source.style_for(path)).in_file(name)?;
        self.document
            .with_room(1, |document| target.write(&mut document.pattern, &self.options))
            .in_file(name)?;
        // A GIF is never read, and a PNG may hold only densities.
        let format = target.style.format();
        if !matches!(format, Format::Gif | Format::Png) || format == self.source.style.format() {
            self.document.mark_saved();
        }
        self.message = Some(format!("saved {name}"));
        Ok(())
    }
}
