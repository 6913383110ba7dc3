//! What the keys do.

use super::Viewer;
use super::dialogs::Dialog;
use super::document::Action;
use crate::failure::Result;
use crate::numbers::MOST_GENERATIONS_LOG2;
use crossterm::event::KeyCode::{self, *};
use crossterm::event::{KeyEvent, KeyModifiers};
use inlife::{Error, Symmetry};

/// At the slowest speed a generation takes 2^4 frames.
const SLOWEST: i32 = -4;

impl Viewer<'_> {
    pub fn press(&mut self, KeyEvent { code, modifiers, .. }: KeyEvent) -> Result {
        let control = modifiers == KeyModifiers::CONTROL;
        let code = match code {
            // Some terminals send Backspace as Ctrl-H.
            Char('h') if control => Backspace,
            Char('c') if control => code,
            Char('y' | 'z') if control && self.dialog.is_none() => code,
            // Any other would act as its plain letter, or become part of a file's name.
            Char(_) if control => return Ok(()),
            _ => code,
        };
        self.message = None;
        let dialog = self.dialog.take();
        // Any key but those that lead the pen ends a stroke.
        let pen = self.stroke.take().filter(|stroke| !stroke.by_mouse);
        if control && code.is_char('c') {
            if matches!(dialog, Some(Dialog::Quitting)) || !self.document.has_unsaved_edits() {
                return Err(Error::Interrupted.into());
            }
            self.quit();
            return Ok(());
        }
        if let Some(dialog) = dialog {
            return self.reply(dialog, code);
        }
        if let Some(direction) = direction(code) {
            let shift = modifiers.contains(KeyModifiers::SHIFT) || matches!(code, Char('A'..='Z'));
            if shift && self.is_drawing {
                self.stroke = pen;
                return self.move_cursor(direction);
            }
            let distance = self.camera.size.map(|side| (side as i64 / 8).max(1));
            self.camera.pan([0, 1].map(|axis| direction[axis] * distance[axis]));
            self.keep_cursor_in_sight();
            return Ok(());
        }
        if let Some((held, symmetry)) = self.held.as_mut().zip(symmetry(code)) {
            return held.transform(symmetry);
        }
        match code {
            Enter | Char('x' | 'X') if self.held.is_some() => self.place()?,
            Esc if self.held.is_some() || pen.is_some() => self.held = None,
            Char('e') => (self.is_drawing, self.held) = (!self.is_drawing, None),
            Char('p') => self.open_chooser(),
            // The cursor is shown before anything is changed at it.
            Char('x' | 'X' | 'd' | 'D' | 'c') if !self.is_drawing => self.is_drawing = true,
            Char('x' | 'X') => {
                let outcome = self.start_stroke(false, false);
                self.stroke = None;
                outcome?;
            }
            Char('d' | 'D') if pen.is_none() && self.held.is_none() => {
                self.start_stroke(false, false)?;
            }
            Char('c') => {
                self.pause();
                self.document.clear()?;
                self.message = Some("cleared: u undoes that".into());
            }
            Char('u') => self.undo()?,
            Char('z') if control => self.undo()?,
            Char('U') => self.redo()?,
            Char('y') if control => self.redo()?,
            _ => self.press_to_watch(code)?,
        }
        Ok(())
    }

    fn press_to_watch(&mut self, key: KeyCode) -> Result {
        match key {
            Char(' ') if self.is_running() => self.pause(),
            Char(' ') => self.playing = true,
            Char('n') | Enter => {
                self.playing = false;
                self.add_step();
            }
            Char(']') => self.speed = (self.speed + 1).min(MOST_GENERATIONS_LOG2 as i32),
            Char('[') => (self.speed, self.target) = ((self.speed - 1).max(SLOWEST), None),
            Char('r') => self.restart()?,
            Char('+' | '=') => self.zoom(1, None),
            Char('-') => self.zoom(-1, None),
            Char('f') => {
                self.camera.fit(&self.document.pattern);
                self.keep_cursor_in_sight();
            }
            Char('s') => self.ask_for_name(),
            Char('?') | F(1) => self.dialog = Some(Dialog::Help { page: 0 }),
            Char('q') | Esc => self.quit(),
            _ => {}
        }
        Ok(())
    }

    fn restart(&mut self) -> Result {
        self.pause();
        let revision = self.document.revision();
        self.document.restart()?;
        if self.document.revision() != revision {
            self.message =
                Some("the start does not have your later edits: u returns to them".into());
        }
        Ok(())
    }

    fn undo(&mut self) -> Result {
        self.pause();
        let action = self.document.undo()?;
        self.message = Some(action.map_or("nothing to undo".into(), |it| report("undid", it)));
        Ok(())
    }

    fn redo(&mut self) -> Result {
        self.pause();
        let action = self.document.redo()?;
        self.message = Some(action.map_or("nothing to redo".into(), |it| report("redid", it)));
        Ok(())
    }
}

fn report(verb: &str, action: Action) -> String {
    let what = match action {
        Action::Drawing => "drawing",
        Action::Erasing => "erasing",
        Action::Placing => "placing a pattern",
        Action::Running => "the run",
        Action::Restarting => "going back to the start",
        Action::Clearing => "clearing",
    };
    format!("{verb} {what}")
}

fn direction(key: KeyCode) -> Option<[i64; 2]> {
    match key {
        Left | Char('h' | 'H') => Some([-1, 0]),
        Right | Char('l' | 'L') => Some([1, 0]),
        Up | Char('k' | 'K') => Some([0, -1]),
        Down | Char('j' | 'J') => Some([0, 1]),
        _ => None,
    }
}

fn symmetry(key: KeyCode) -> Option<Symmetry> {
    match key {
        Char('t') => Some(Symmetry::ROTATE_90),
        Char('T') => Some(Symmetry::ROTATE_270),
        Char('m') => Some(Symmetry::FLIP_X),
        Char('M') => Some(Symmetry::FLIP_Y),
        _ => None,
    }
}
