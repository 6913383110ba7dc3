//! A run from start to end: a series of leaps, within the memory cap.

use super::hashlife::{Halt, Leap};
use super::memo::Memo;
use super::tree::{EMPTY, TOP_LEVEL};
use super::{Plane, out_of_memory};
use crate::kernel::Kernel;
use crate::{BigUint, Options, Result};

pub fn advance(plane: &mut Plane, mut left: BigUint, options: &Options) -> Result<()> {
    let kernel = Kernel::new(&plane.rule, options.backend);
    let max_memory = options.max_memory.unwrap_or(usize::MAX);
    let (mut longest, mut cold) = (4, false);
    while left != BigUint::ZERO && plane.tree.root != [EMPTY; 4] {
        options.report(0.0)?;
        let before = plane.background_after(0);
        let odd = before && !plane.background_after(1);
        let log2_length = if odd { 0 } else { longest.min(left.bits() - 1) as u32 };
        let background = [before, plane.background_after(u32::from(log2_length == 0))];
        let (tree, memo, kernel) = (&mut plane.tree, &mut plane.memo, &kernel);
        let poll = &mut || Ok(options.report(0.0)?);
        match (Leap { tree, memo, kernel, log2_length, background, max_memory, poll, work: 0 })
            .run()
        {
            Ok(()) => {
                let length = BigUint::from(1u8) << log2_length;
                left -= &length;
                plane.generation += length;
                (longest, cold) = ((longest + 1).min(TOP_LEVEL.into()), false);
            }
            Err(Halt::Failed(error)) => return Err(*error),
            Err(_) if cold && log2_length == 0 => return Err(out_of_memory(max_memory)),
            Err(_) => {
                longest = u64::from(log2_length - u32::from(cold));
                plane.memo = Memo::new();
                plane.tree = plane.tree.compact()?;
                cold = true;
            }
        }
    }
    plane.generation += left;
    Ok(())
}
