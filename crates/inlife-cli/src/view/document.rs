//! The pattern that is being edited, with its start and the changes that can be undone.
//!
//! An edit is remembered as the cells that it changed, so drawing on a huge pattern is cheap. A run
//! cannot be reversed, so it is remembered as a copy of the pattern. Both take from the memory
//! budget, and the oldest copies are forgotten when something else needs the room.

use crate::failure::{Failure, Result};
use inlife::{BigInt, Notes, Pattern, Rect};
use std::collections::VecDeque;
use std::mem::replace;
use std::rc::Rc;

/// The x and the y of a cell.
pub type Cell = [BigInt; 2];

const MOST_CHANGES: usize = 1000;

/// Of those changes, how many may hold a copy of the pattern.
const MOST_COPIES: usize = 20;

pub struct Document {
    pub pattern: Pattern,
    /// A number for the edits that the pattern has had. Running does not change it.
    revision: u64,
    last_revision: u64,
    saved_revision: u64,
    /// What `last_revision` was at that save.
    last_before_save: u64,
    /// The first generation, as it was when it was last run.
    start: Option<Start>,
    done: VecDeque<Change>,
    undone: Vec<Change>,
}

#[derive(Clone)]
struct Start {
    pattern: Rc<Pattern>,
    revision: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Drawing,
    Erasing,
    Placing,
    Running,
    Restarting,
    Clearing,
}

/// What takes the document to the other side of an action. Applying it turns it into its inverse.
struct Change {
    action: Action,
    revision: u64,
    content: Content,
}

#[allow(clippy::large_enum_variant, reason = "most changes are of the larger kind")]
enum Content {
    Cells { cells: Pattern, alive: bool },
    Copy { pattern: Rc<Pattern>, start: Option<Start> },
}

impl Change {
    fn is_copy(&self) -> bool {
        matches!(self.content, Content::Copy { .. })
    }
}

impl Document {
    pub fn new(pattern: Pattern) -> Self {
        let [revision, last_revision, saved_revision, last_before_save] = [0; 4];
        let (start, done, undone) = Default::default();
        Self {
            pattern,
            revision,
            last_revision,
            saved_revision,
            last_before_save,
            start,
            done,
            undone,
        }
    }

    /// With the generation, this determines the cells.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Edits that were left behind by going back to the start count too, but not those that were undone.
    pub fn has_unsaved_edits(&self) -> bool {
        self.revision != self.saved_revision
            || self.done.iter().any(|change| change.revision > self.last_before_save)
    }

    pub fn mark_saved(&mut self) {
        (self.saved_revision, self.last_before_save) = (self.revision, self.last_revision);
    }

    /// Sets all of `cells`, or none, and says whether that changed any. With `extends`, they join
    /// the last change, which must be of the same stroke.
    pub fn edit(&mut self, action: Action, mut cells: Vec<Cell>, extends: bool) -> Result<bool> {
        let alive = action != Action::Erasing;
        cells.retain(|[x, y]| self.pattern.get(x.clone(), y.clone()) != alive);
        if cells.is_empty() {
            return Ok(false);
        }
        let changed = self.with_room(1, |this| {
            let new = Pattern::from_cells(cells.iter().cloned().map(<(_, _)>::from))?;
            let whole_stroke = match this.last_content() {
                Some(Content::Cells { cells, .. }) if extends => Some(cells.union(&new)?),
                _ => None,
            };
            this.pattern.set_cells_of(&new, alive)?;
            Ok(whole_stroke.unwrap_or(new))
        })?;
        let earlier = if extends { self.done.pop_back() } else { None };
        let revision = earlier.map_or(self.revision, |change| change.revision);
        let content = Content::Cells { cells: changed, alive: !alive };
        self.record(Change { action, revision, content });
        self.revision = self.new_revision();
        Ok(true)
    }

    /// Remembers the pattern before it advances. All the running between two edits is one change.
    pub fn prepare_to_run(&mut self) -> Result {
        if self.done.back().is_some_and(|change| change.action == Action::Running) {
            self.undone.clear();
            return Ok(());
        }
        let pattern = Rc::new(self.with_room(0, |this| Ok(this.pattern.try_clone()?))?);
        let (revision, start) = (self.revision, self.earlier_start());
        self.start = start.clone().or(Some(Start { pattern: pattern.clone(), revision }));
        let content = Content::Copy { pattern, start };
        self.record(Change { action: Action::Running, revision, content });
        Ok(())
    }

    /// Goes back to the first generation, with the edits that were made in it.
    pub fn restart(&mut self) -> Result {
        let Some(Start { pattern, revision }) = self.earlier_start() else { return Ok(()) };
        self.replace_with(Action::Restarting, pattern, revision)
    }

    /// Goes back to the first generation, with no live cells and no notes.
    pub fn clear(&mut self) -> Result {
        let start = self.earlier_start();
        if start.is_none() && self.pattern.is_empty() {
            return Ok(());
        }
        let mut empty = self.with_room(0, |this| {
            let first = start.as_ref().map_or(&this.pattern, |start| &start.pattern);
            Ok(first.cropped(&Rect::default())?)
        })?;
        *empty.notes_mut() = Notes::default();
        let revision = self.new_revision();
        self.replace_with(Action::Clearing, Rc::new(empty), revision)
    }

    /// Undoes the last action, if there is one, and says which it was.
    pub fn undo(&mut self) -> Result<Option<Action>> {
        let Some(mut change) = self.done.pop_back() else { return Ok(None) };
        let outcome = self.apply(&mut change).map(|()| Some(change.action));
        if outcome.is_ok() {
            self.undone.push(change)
        } else {
            self.done.push_back(change)
        }
        outcome
    }

    pub fn redo(&mut self) -> Result<Option<Action>> {
        let Some(mut change) = self.undone.pop() else { return Ok(None) };
        let outcome = self.apply(&mut change).map(|()| Some(change.action));
        if outcome.is_ok() {
            self.done.push_back(change)
        } else {
            self.undone.push(change)
        }
        outcome
    }

    /// Tries `work` again for as long as it lacks memory that forgetting a copy could free. The last
    /// `spared` changes are kept in any case.
    pub fn with_room<T>(
        &mut self,
        spared: usize,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        loop {
            let outcome = work(self);
            if !outcome.as_ref().is_err_and(Failure::is_out_of_memory) || !self.forget_copy(spared)
            {
                return outcome;
            }
        }
    }

    /// Forgets the oldest copy, with the changes beyond it, and says whether there was one.
    pub fn forget_copy(&mut self, spared: usize) -> bool {
        let older = self.done.len().saturating_sub(spared);
        if let Some(index) = self.done.iter().take(older).position(Change::is_copy) {
            self.done.drain(..=index);
        } else if let Some(index) = self.undone.iter().position(Change::is_copy) {
            self.undone.drain(..=index);
        } else {
            return false;
        }
        true
    }

    /// The start, unless the pattern is still in that generation and so is the start itself.
    fn earlier_start(&self) -> Option<Start> {
        self.start.clone().filter(|start| start.pattern.generation() != self.pattern.generation())
    }

    fn last_content(&self) -> Option<&Content> {
        self.done.back().map(|change| &change.content)
    }

    fn new_revision(&mut self) -> u64 {
        self.last_revision += 1;
        self.last_revision
    }

    fn replace_with(&mut self, action: Action, pattern: Rc<Pattern>, revision: u64) -> Result {
        let content = Content::Copy { pattern, start: None };
        let mut change = Change { action, revision, content };
        self.apply(&mut change)?;
        self.record(change);
        Ok(())
    }

    fn record(&mut self, change: Change) {
        self.undone.clear();
        self.done.push_back(change);
        if self.done.len() > MOST_CHANGES {
            self.done.pop_front();
        }
        if self.done.iter().filter(|change| change.is_copy()).count() > MOST_COPIES {
            self.forget_copy(0);
        }
    }

    /// After an error, the pattern and `change` are as they were.
    fn apply(&mut self, change: &mut Change) -> Result {
        match &mut change.content {
            Content::Cells { cells, alive } => {
                self.with_room(0, |this| Ok(this.pattern.set_cells_of(cells, *alive)?))?;
                *alive = !*alive;
            }
            Content::Copy { pattern, start } => {
                let next = match Rc::get_mut(pattern) {
                    Some(unshared) => std::mem::take(unshared),
                    None => self.with_room(0, |_| Ok(pattern.try_clone()?))?,
                };
                *pattern = Rc::new(without_caches(replace(&mut self.pattern, next)));
                std::mem::swap(start, &mut self.start);
            }
        }
        std::mem::swap(&mut change.revision, &mut self.revision);
        Ok(())
    }
}

/// A plane that has run can hold far more in HashLife's cache than in cells. A copy has no cache.
fn without_caches(pattern: Pattern) -> Pattern {
    pattern.try_clone().unwrap_or(pattern)
}
