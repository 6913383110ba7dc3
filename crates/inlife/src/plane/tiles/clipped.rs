//! Running within a rectangle, beyond which no cell comes alive.

use super::{TileSize, Tiles, VISITS_AT_ONCE};
use crate::Result;
use crate::geometry::{Rect, SetOperation, offset};
use crate::kernel::Kernel;
use crate::plane::Plane;
use crate::plane::block::Step;
use crate::plane::leaf::Place;
use crate::plane::tree::Tree;
use crate::run::Context;
use num_bigint::BigInt;

impl Plane {
    /// Advances a pattern that lies within `rect`, between dead edges. On failure it is unchanged.
    pub(crate) fn run_clipped(
        &mut self,
        generations: u64,
        rect: &Rect,
        context: &Context,
    ) -> Result<()> {
        let mut tiles = Tiles::new(&*self.as_tree()?, TileSize::of(context.backend))?;
        let near = |at: BigInt| {
            i64::try_from(at.clamp((-1_i64 << 60).into(), (1_i64 << 60).into())).expect("it fits")
        };
        let corners = [rect.corner(), rect.last()]
            .map(|cell| offset(&tiles.anchor, &self.local(cell)).map(near));
        let (kernel, even) = (Kernel::new(&self.rule, context.backend), self.step(1));
        let odd = Step { background: [even.background[1], even.background[0]], ..even };
        let (mut left, mut visits) = (generations, 0);
        while left > 0 {
            let step = if (generations - left).is_multiple_of(2) { even } else { odd };
            visits += 1 + tiles.step(&kernel, step, context)?;
            tiles.clear_outside(corners);
            left = if tiles.is_asleep(even) { (left - 1) % 2 } else { left - 1 };
            if visits > VISITS_AT_ONCE {
                context.part(1.0 - left as f64 / generations as f64..1.0).poll()?;
                visits = 0;
            }
        }
        let mut tree = Tree::new();
        tiles.build(&mut tree)?;
        *self = self.with_cells(tree.into(), self.origin.clone())?;
        self.generation += generations;
        Ok(())
    }
}

impl Tiles {
    /// Clears what the last step brought to life beyond these corners. A tile in which it did so has
    /// already counted as changed, so nothing more needs to be woken.
    fn clear_outside(&mut self, [first, last]: [Place; 2]) {
        let (size, side, layer) = (self.size, self.size.side(), &mut self.layers[self.now]);
        for visit in self.visits.iter().filter(|visit| visit.changed.any() && !visit.dead) {
            let corner = layer.places[visit.tile as usize].map(|at| at * (side / 2));
            let inside = |axis: usize| {
                (first[axis] - corner[axis]).clamp(0, side)
                    ..(last[axis] + 1 - corner[axis]).clamp(0, side)
            };
            let (columns, rows) = (inside(0), inside(1));
            if (&columns, &rows) != (&(0..side), &(0..side)) {
                let mask = (1 << columns.end) - (1 << columns.start);
                let tile = layer.tile_mut(visit.tile as usize);
                for y in 0..side {
                    let kept = if rows.contains(&y) { mask } else { 0 };
                    size.edit_row(tile, y as usize, kept, SetOperation::Intersection);
                }
            }
        }
    }
}
