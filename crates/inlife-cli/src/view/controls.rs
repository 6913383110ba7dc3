//! What the keys and the mouse do.

use super::{Mode, Viewer};
use crate::failure::{InFile, Result};
use crate::numbers::MOST_GENERATIONS_LOG2;
use crate::output::Target;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use inlife::Error;
use std::path::Path;

pub const HELP: &str = "
  space          play or pause         arrows, h j k l, drag   move
  n, enter       one step              + -, wheel              zoom
  ] [            faster, slower        f                       fit
  r              back to the start     s                       save
  ?              this help             q, esc                  quit
 ";

/// At the slowest speed a generation takes 2^4 frames.
const SLOWEST: i32 = -4;

/// Whether `event` is worth breaking off a step for.
pub fn matters(event: &Event) -> bool {
    match event {
        Event::Key(key) => !key.is_release(),
        Event::Mouse(mouse) => mouse.kind != MouseEventKind::Moved,
        _ => matches!(event, Event::Resize(..)),
    }
}

impl Viewer<'_> {
    pub fn answer(&mut self, event: Event) -> Result {
        match event {
            Event::Key(KeyEvent { code, modifiers: KeyModifiers::CONTROL, .. })
                if code.is_char('c') =>
            {
                return Err(Error::Interrupted.into());
            }
            Event::Key(key) => match std::mem::take(&mut self.mode) {
                Mode::Naming(name) => self.type_name(name, key.code),
                Mode::Confirming(name) if key.code.is_char('y') => self.save(&name),
                Mode::Confirming(_) | Mode::Help => {}
                _ => self.press(key.code)?,
            },
            Event::Mouse(mouse) => self.point(mouse),
            Event::Resize(columns, rows) => {
                self.screen.resize((columns, rows));
                self.camera.size = self.screen.pixels();
            }
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self, key: KeyCode) -> Result {
        use KeyCode::*;
        let [across, down] = self.camera.size.map(|side| (side as i64 / 8).max(1));
        match key {
            Char(' ') if self.playing || self.target.is_some() => self.pause(),
            Char(' ') => self.playing = true,
            Char('n') | Enter => {
                self.playing = false;
                self.add_step();
            }
            Char(']') => self.speed = (self.speed + 1).min(MOST_GENERATIONS_LOG2 as i32),
            Char('[') => (self.speed, self.target) = ((self.speed - 1).max(SLOWEST), None),
            Char('r') => {
                self.pause();
                self.pattern = self.start.try_clone()?;
            }
            Left | Char('h') => self.camera.pan([-across, 0]),
            Right | Char('l') => self.camera.pan([across, 0]),
            Up | Char('k') => self.camera.pan([0, -down]),
            Down | Char('j') => self.camera.pan([0, down]),
            Char('+' | '=') => self.camera.zoom(1, None),
            Char('-') => self.camera.zoom(-1, None),
            Char('f') => self.camera.fit(&self.pattern),
            Char('s') => {
                self.pause();
                self.mode = Mode::Naming(String::new());
            }
            Char('?') | F(1) => self.mode = Mode::Help,
            Char('q') | Esc => self.mode = Mode::Done,
            _ => {}
        }
        Ok(())
    }

    fn point(&mut self, mouse: MouseEvent) {
        let at = [mouse.column.into(), 2 * i64::from(mouse.row)];
        match mouse.kind {
            MouseEventKind::Drag(_) => {
                self.camera.pan([0, 1].map(|axis| self.pointer[axis] - at[axis]))
            }
            MouseEventKind::ScrollUp => self.camera.zoom(1, Some(at)),
            MouseEventKind::ScrollDown => self.camera.zoom(-1, Some(at)),
            _ => {}
        }
        self.pointer = at;
    }

    fn type_name(&mut self, mut name: String, key: KeyCode) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter if name.is_empty() => return,
            KeyCode::Enter if Path::new(&name).exists() => {
                return self.mode = Mode::Confirming(name);
            }
            KeyCode::Enter => return self.save(&name),
            KeyCode::Backspace => _ = name.pop(),
            KeyCode::Char(letter) => name.push(letter),
            _ => {}
        }
        self.mode = Mode::Naming(name);
    }

    fn save(&mut self, name: &str) {
        let path = Some(Path::new(name));
        let target = Target::new(path, self.style.for_output(None, path));
        let saved = target.and_then(|target| target.write(&mut self.pattern, &self.options));
        self.mode = Mode::Message(match saved.in_file(name) {
            Ok(()) => format!("saved {name}"),
            Err(failure) => failure.to_string(),
        });
    }
}
