//! What the mouse does.

use super::dialogs::Dialog;
use super::{Viewer, chooser};
use crate::failure::Result;
use crossterm::event::MouseEventKind::{Down, Drag, Moved, ScrollDown, ScrollUp, Up};
use crossterm::event::{KeyCode, MouseButton, MouseEvent};

impl Viewer<'_> {
    pub fn point(&mut self, mouse: MouseEvent) -> Result {
        if self.dialog.is_some() {
            return self.point_in_dialog(mouse);
        }
        let (column, row) = (i64::from(mouse.column), i64::from(mouse.row));
        let rows = self.screen.picture_rows() as i64;
        // A stroke that strays onto the lines of text stays in the picture.
        let at = [column, 2 * row.min(rows - 1)];
        let from = std::mem::replace(&mut self.pointer, at);
        let leads_stroke = self.stroke.as_ref().map(|stroke| stroke.by_mouse);
        match mouse.kind {
            Down(button) => {
                (self.message, self.stroke) = (None, None);
                if row < rows {
                    self.cursor = self.camera.cell_at(at);
                    self.click(button)?;
                }
            }
            Drag(_) if leads_stroke == Some(true) => {
                self.cursor = self.camera.cell_at(at);
                self.extend_stroke()?;
            }
            Drag(button) if !self.is_drawing || button == MouseButton::Middle => {
                self.camera.pan([0, 1].map(|axis| from[axis] - at[axis]));
            }
            Up(_) => self.stroke = None,
            Moved | Drag(_) if leads_stroke != Some(false) => {
                (self.cursor, self.stroke) = (self.camera.cell_at(at), None);
            }
            ScrollUp | ScrollDown => {
                (self.message, self.stroke) = (None, None);
                self.zoom(if mouse.kind == ScrollUp { 1 } else { -1 }, Some(at));
            }
            _ => {}
        }
        Ok(())
    }

    fn click(&mut self, button: MouseButton) -> Result {
        match button {
            _ if !self.is_drawing => {}
            MouseButton::Middle => {}
            MouseButton::Left if self.held.is_some() => self.place()?,
            MouseButton::Right if self.held.is_some() => self.held = None,
            _ => self.start_stroke(button == MouseButton::Right, true)?,
        }
        Ok(())
    }

    /// Only the list of patterns and the help answer the mouse. A question waits for a key.
    fn point_in_dialog(&mut self, mouse: MouseEvent) -> Result {
        self.pointer = [mouse.column.into(), 2 * i64::from(mouse.row)];
        match (&self.dialog, mouse.kind) {
            (Some(Dialog::Choosing), ScrollUp) => self.chooser.move_by(-1),
            (Some(Dialog::Choosing), ScrollDown) => self.chooser.move_by(1),
            (Some(Dialog::Choosing), Down(MouseButton::Left)) => {
                let is_beside_list = usize::from(mouse.column) >= chooser::WIDTH;
                let rows = self.screen.picture_rows();
                if is_beside_list || self.chooser.select_row(mouse.row.into(), rows) {
                    self.reply(Dialog::Choosing, KeyCode::Enter)?;
                }
            }
            (Some(Dialog::Choosing | Dialog::Help { .. }), Down(_)) => self.dialog = None,
            _ => {}
        }
        Ok(())
    }
}
