//! A game loop: edit, step, and draw into a frame buffer.
//!
//! The player drops a glider every 20 frames. A real game would hand `frame` to a window library,
//! such as minifb or softbuffer, each time round; this one prints the last frame.

use inlife::{Canvas, Pattern, Scale};

const WIDTH: usize = 72;
const HEIGHT: usize = 48;
const GLIDER: [(i32, i32); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Pixels are 0x00RRGGBB.
const LIVE: u32 = 0x7F_E0_60;
const DEAD: u32 = 0x10_10_18;

fn main() -> inlife::Result<()> {
    let (mut world, mut frame) = (Pattern::default(), vec![DEAD; WIDTH * HEIGHT]);
    let (corner, scale) = ((-6, -1), Scale::magnified(2)?);
    let colour = |shade| if shade == 0 { DEAD } else { LIVE };

    for tick in 0..80 {
        if tick % 20 == 0 {
            world.set_cells(GLIDER, true)?;
        }
        world.advance(1)?;
        world.draw_into(&mut Canvas::new(&mut frame, WIDTH, HEIGHT)?, corner, scale, colour)?;
    }

    // A character is twice as tall as it is wide, so every other row is left out.
    for row in frame.chunks(WIDTH).step_by(2) {
        let text =
            String::from_iter(row.iter().map(|&pixel| if pixel == LIVE { '█' } else { ' ' }));
        println!("|{text}|");
    }
    println!("generation {}, population {}", world.generation(), world.population());

    // Four gliders of five cells are in sight, at four pixels a cell.
    assert_eq!(frame.iter().filter(|&&pixel| pixel == LIVE).count(), 4 * 5 * 4);
    Ok(())
}
