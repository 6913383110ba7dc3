//! Builds a pattern from parts: Gosper's gun, and an eater that swallows its gliders.
//!
//! The eater is tried in each orientation along the stream, until the whole is an oscillator.

use inlife::format::{self, Format};
use inlife::{Pattern, Symmetry, builtin};

/// The gun fires a glider in this many generations.
const PERIOD: u64 = 30;

fn main() -> inlife::Result<()> {
    let (gun, eater) = (builtin::pattern("gosper-gun")?, builtin::pattern("eater")?);
    let stream = gun.after(3 * PERIOD)?.difference(&gun)?;
    let gliders = stream.bounding_box().expect("the gun has fired");

    for symmetry in Symmetry::all() {
        for across in 0..16 {
            let placed =
                eater.transformed(symmetry)?.shifted(&gliders.x + across, &gliders.y + 8)?;
            let machine = gun.union(&placed)?.after(10 * PERIOD)?;
            if machine.after(PERIOD)? == machine && placed.is_subset(&machine)? {
                return show(machine);
            }
        }
    }
    panic!("no eater swallows the gliders");
}

fn show(mut machine: Pattern) -> inlife::Result<()> {
    machine.notes_mut().name = Some("Gosper's gun with an eater".into());
    format::write(&machine, &Format::Cells.into(), std::io::stdout(), &Default::default())
}
