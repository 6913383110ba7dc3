//! What a file holds: cells on the plane or on a bounded grid, and the notes that came with them.
//!
//! - [`bounded`] is a board with a place in the plane's coordinates, and [`strip`] lets one of its
//!   sides be infinite.
//! - [`sparse`] holds a bounded grid on the plane instead, and [`form`] chooses between the two.
//! - [`background`] is what the cells mean under a rule with B0.
//! - [`reshape`] moves a pattern from one kind of grid to another.
//! - [`cells`] reads and compares its cells. [`draw`] gives them as shades, and [`canvas`] as the
//!   caller's pixels at any [`scale`].
//! - [`edit`] changes its cells, [`algebra`] makes new patterns of it, and [`find`] and [`components`]
//!   take it apart.

mod algebra;
mod background;
mod bounded;
mod bounded_edit;
mod canvas;
mod cells;
mod components;
mod draw;
mod edit;
mod find;
mod form;
pub(crate) mod groups;
mod reshape;
mod scale;
mod sparse;
mod strip;

pub use canvas::Canvas;
pub use draw::Window;
pub(crate) use form::MOST_CELLS_ALWAYS_DENSE;
pub use scale::Scale;

use crate::Result;
use crate::board::Board;
use crate::geometry::{Bounds, Point, Rect};
use crate::plane::Plane;
use crate::rule::{BoundedRule, Rule};
use crate::run::{Context, Options};
use bounded::Bounded;
use num_bigint::{BigInt, BigUint};
use sparse::Sparse;

/// What a file says about its pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Anything else, a line each.
    pub comments: Vec<String>,
}

/// Cells with a rule, on the infinite plane or on any of Golly's bounded grids.
///
/// One made from a [`Board`] is a grid: its top left cell is (0, 0), and a rule with B0 is taken
/// literally. Any other follows Golly: a bounded grid is centred on (0, 0), and under B0 a cell
/// counts as alive if it differs from the background.
///
/// `clone` panics if there is no memory for the copy; [`Pattern::try_clone`] does not.
///
/// ```
/// use inlife::{Board, Extent, Pattern};
///
/// let mut row = Board::new(3, 1)?;
/// (0..3).for_each(|x| row.set(x, 0, true));
/// let mut blinker = Pattern::from(row);
/// blinker.reshape(Some(Extent::Infinite), None, None)?;
/// blinker.advance(1)?;
/// assert_eq!(blinker.bounding_box().unwrap().y, (-1).into());
/// # Ok::<(), inlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    world: World,
    notes: Notes,
    /// Whether the cells came from a file that did not say where on the plane they lie.
    pub(crate) unplaced: bool,
    /// The rectangle that a picture on the plane was drawn in, until its cells change.
    pub(crate) drawn_frame: Option<Rect>,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "patterns are few, and their cells are on the heap")]
enum World {
    Plane(Plane),
    Bounded(Bounded),
    Sparse(Sparse),
}

/// Evaluates `$body` with `$cells` as the plane or the board, which have many methods in common.
macro_rules! on_either {
    ($world:expr, |$cells:ident| $body:expr) => {
        match $world {
            World::Plane($cells) | World::Sparse(Sparse { plane: $cells, .. }) => $body,
            World::Bounded(Bounded { board: $cells, .. }) => $body,
        }
    };
}

/// The empty plane, under Life's rule.
impl Default for Pattern {
    fn default() -> Self {
        Plane::default().into()
    }
}

impl From<Board> for Pattern {
    fn from(board: Board) -> Self {
        Self::new(World::Bounded(Bounded::grid(board)))
    }
}

impl From<Plane> for Pattern {
    fn from(plane: Plane) -> Self {
        Self::new(World::Plane(plane))
    }
}

/// Patterns are equal if the same cells are alive under the same rule and bounds, whatever their
/// notes and generations. It panics if there is no memory to compare them; [`Pattern::try_eq`] does not.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.try_eq(other).expect("there is memory to compare")
    }
}

impl Eq for Pattern {}

impl Pattern {
    fn new(world: World) -> Self {
        Self { world, notes: Notes::default(), unplaced: false, drawn_frame: None }
    }

    /// A grid whose top left cell lies at `corner`.
    pub(crate) fn board_at(board: Board, corner: Point) -> Self {
        Self::new(World::Bounded(Bounded { corner, ..Bounded::grid(board) }))
    }

    /// A copy, if there is memory for one.
    pub fn try_clone(&self) -> Result<Self> {
        let (notes, drawn_frame) = (self.notes.clone(), self.drawn_frame.clone());
        Ok(Self { notes, unplaced: self.unplaced, drawn_frame, ..self.clone_cells()? })
    }

    /// A copy without the notes.
    pub(crate) fn clone_cells(&self) -> Result<Self> {
        Ok(Self::new(match &self.world {
            World::Plane(plane) => World::Plane(plane.try_clone()?),
            World::Bounded(bounded) => World::Bounded(bounded.try_clone()?),
            World::Sparse(sparse) => World::Sparse(sparse.try_clone()?),
        }))
    }

    /// The name, author and comments.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The name, author and comments, to change.
    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.notes
    }

    /// The rule that the pattern runs by.
    pub fn rule(&self) -> Rule {
        on_either!(&self.world, |cells| cells.rule())
    }

    /// Changes the rule, and keeps the cells and the edges.
    pub fn set_rule(&mut self, rule: Rule) {
        on_either!(self.world_mut(), |cells| cells.set_rule(rule))
    }

    /// The size and the edges of the grid; `None` on the plane.
    pub fn bounds(&self) -> Option<Bounds> {
        match &self.world {
            World::Plane(_) => None,
            World::Bounded(bounded) => Some(bounded.bounds()),
            World::Sparse(sparse) => Some(sparse.frame.bounds),
        }
    }

    /// The rule together with the bounds, which prints as Golly spells it.
    pub fn bounded_rule(&self) -> BoundedRule {
        BoundedRule { rule: self.rule(), bounds: self.bounds() }
    }

    /// The kind of grid, in a word: `infinite`, `dead`, `torus`, `shifted-torus`, `klein-bottle`,
    /// `cross-surface`, `sphere`, `strip` or `cylinder`.
    pub fn edges_name(&self) -> &'static str {
        self.bounds().map_or("infinite", |bounds| bounds.name())
    }

    /// The number of the generation that the pattern is in.
    pub fn generation(&self) -> &BigUint {
        on_either!(&self.world, |cells| cells.generation())
    }

    pub(crate) fn set_generation(&mut self, generation: BigUint) {
        on_either!(self.world_mut(), |cells| cells.set_generation(generation))
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        match &self.world {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => plane.population(),
            World::Bounded(bounded) => bounded.board.population().into(),
        }
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        match &self.world {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => plane.is_empty(),
            World::Bounded(bounded) => bounded.board.words().iter().all(|&word| word == 0),
        }
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        match &self.world {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => plane.bounding_box(),
            World::Bounded(bounded) => bounded.bounding_box(),
        }
    }

    /// Advances the pattern in place, with default options.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &Options::default())
    }

    /// Advances the pattern in place. If that fails or is stopped, it is whole, at the generation
    /// that [`Pattern::generation`] gives.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        options: &Options,
    ) -> Result<()> {
        options.run(self.bytes(), |context| self.run(generations, context))
    }

    pub(crate) fn run(&mut self, generations: impl Into<BigUint>, context: &Context) -> Result<()> {
        self.drawn_frame = None;
        match &mut self.world {
            World::Plane(plane) => plane.run(generations.into(), context),
            _ => self.run_bounded(generations.into(), context),
        }
    }

    /// What it takes of the memory limit.
    pub(crate) fn bytes(&self) -> usize {
        on_either!(&self.world, |cells| cells.bytes())
    }

    /// The plane, if the pattern is on it.
    pub fn as_plane(&self) -> Option<&Plane> {
        match &self.world {
            World::Plane(plane) => Some(plane),
            _ => None,
        }
    }

    /// The plane that holds the cells, which a sparse grid has too.
    pub(crate) fn plane(&self) -> Option<&Plane> {
        match &self.world {
            World::Plane(plane) | World::Sparse(Sparse { plane, .. }) => Some(plane),
            World::Bounded(_) => None,
        }
    }

    /// The board that holds the cells, unless they are on the plane. Of a grid with an infinite
    /// side, it is a stretch that holds them all. [`Pattern::board_rect`] says where it lies.
    ///
    /// A large grid with few live cells is not held as a board, so one is made at the first call. If
    /// there is no memory for that, the result is `None`.
    pub fn as_board(&self) -> Option<&Board> {
        match &self.world {
            World::Plane(_) => None,
            World::Bounded(bounded) => Some(&bounded.board),
            World::Sparse(sparse) => sparse.board(),
        }
    }

    /// The rectangle that [`Pattern::as_board`] covers.
    pub fn board_rect(&self) -> Option<Rect> {
        match &self.world {
            World::Plane(_) => None,
            World::Bounded(bounded) => Some(bounded.rect()),
            World::Sparse(sparse) => Some(sparse.rect()),
        }
    }

    /// The width and the height of the grid, if it has four sides.
    pub(crate) fn size(&self) -> Option<(usize, usize)> {
        self.bounds().and_then(|bounds| bounds.size())
    }

    /// The whole grid, if it has four sides.
    pub(crate) fn frame(&self) -> Option<Rect> {
        self.size().and_then(|_| self.board_rect())
    }

    /// Whether the cell at `(x, y)` is alive. The cells just outside a board are those that its
    /// edges lead to.
    pub(crate) fn is_alive_at(&self, x: BigInt, y: BigInt) -> bool {
        match self.sparse_frame() {
            Some(frame) => frame.cell_at([x, y]).is_some_and(|[x, y]| self.get(x, y)),
            None => self.get(x, y),
        }
    }

    /// Whether this is a grid, whose cells mean themselves under any rule.
    pub fn is_grid(&self) -> bool {
        match &self.world {
            World::Plane(_) => false,
            World::Bounded(bounded) => bounded.literal,
            World::Sparse(sparse) => sparse.frame.literal,
        }
    }

    /// The board with its place, if that is how the cells are held.
    fn bounded(&self) -> Option<&Bounded> {
        match &self.world {
            World::Bounded(bounded) => Some(bounded),
            _ => None,
        }
    }

    /// A copy of a bounded grid as a board with its place, however it is held.
    fn to_dense(&self) -> Result<Bounded> {
        match &self.world {
            World::Plane(_) => unreachable!("the pattern is bounded"),
            World::Bounded(bounded) => bounded.try_clone(),
            World::Sparse(sparse) => sparse.to_dense(),
        }
    }

    /// The frame of a bounded grid, unless it is empty or too far away to be held on the plane.
    fn sparse_frame(&self) -> Option<sparse::Frame> {
        match &self.world {
            World::Plane(_) => None,
            World::Bounded(bounded) => bounded.frame(),
            World::Sparse(sparse) => Some(sparse.frame),
        }
    }

    fn world_mut(&mut self) -> &mut World {
        if let World::Sparse(sparse) = &mut self.world {
            // That drops any board that was made from it.
            sparse.plane_mut();
        }
        &mut self.world
    }
}
