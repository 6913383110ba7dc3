//! The census of one pattern: the objects that it leaves, and how many of each.

use super::catalogue::{Catalogue, PATHOLOGICAL};
use super::entry;
use crate::analysis::{Clusters, Ending, Kind, LONGEST_PERIOD, Limits, REACH, Settler, is_alive};
use crate::geometry::{Edges, SetOperation, set_bits};
use crate::pattern::Pattern;
use crate::plane::{Place, Plane};
use crate::run::{Context, Options, at_most};
use crate::{Error, Result};
use num_bigint::BigUint;
use std::collections::{BTreeMap, BTreeSet};

/// A board is extended by this many cells across its joined edges, so that an object on them is whole.
const UNROLLED: u64 = 128;

/// What a pattern leaves behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The first generation in which it is these objects for good; `None` if it grows for ever.
    pub settles_at: Option<BigUint>,
    /// How many there are of each object, by its apgcode.
    pub objects: BTreeMap<String, u64>,
}

impl Census {
    /// The usual limit of a census, in generations.
    pub const DEFAULT_LIMIT: u64 = 1_000_000;

    /// The objects by falling count, and then by name.
    pub fn most_common(&self) -> Vec<(&str, u64)> {
        let mut objects =
            Vec::from_iter(self.objects.iter().map(|(name, &count)| (name.as_str(), count)));
        objects.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        objects
    }

    fn count(&mut self, name: &str) {
        *entry(&mut self.objects, name) += 1;
    }
}

impl Pattern {
    /// Runs a copy until it settles, and counts its objects by Catagolue's names. Islands that evolve
    /// alone as they do together are counted apart, so a traffic light is four blinkers.
    ///
    /// A gun or a puffer is named too, beside whatever it has made when that is noticed. It is an error
    /// if the pattern does neither within about `limit` generations, or if its rule has B0.
    ///
    /// ```
    /// use inlife::{Census, builtin};
    ///
    /// let census = builtin::pattern("r-pentomino")?.census(Census::DEFAULT_LIMIT, &Default::default())?;
    /// assert_eq!(census.settles_at, Some(1103_u32.into()));
    /// assert_eq!(census.most_common()[..2], [("xs4_33", 8), ("xq4_153", 6)]);
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn census(&self, limit: u64, options: &Options) -> Result<Census> {
        super::check_rule(self.rule())?;
        options.run(self.bytes(), |context| {
            let mut catalogue = Catalogue::new(self.rule());
            let census = match self.as_plane() {
                Some(plane) => self.census_on_plane(plane, limit, &mut catalogue, context)?,
                None => self.census_on_board(limit, &mut catalogue, context)?,
            };
            let why = format!("the pattern does not settle within {limit} generations: raise the limit, unless it explodes or has a period of over {LONGEST_PERIOD}");
            census.ok_or(Error::Invalid(why))
        })
    }

    fn census_on_plane(
        &self,
        plane: &Plane,
        limit: u64,
        catalogue: &mut Catalogue,
        context: &Context,
    ) -> Result<Option<Census>> {
        if !plane.can_be_watched()? {
            return Err(too_large());
        }
        let mut settler = Settler::new(plane.try_clone()?, Limits::of(self, limit));
        let mut census = Census::default();
        let ending = settler.finish(&mut catalogue.shapes, context)?;
        let context = &context.part(1.0..1.0);
        match ending {
            Ending::Ash(survey) => {
                catalogue.name_objects(&survey, context, &mut |name| census.count(name))?;
                let delay =
                    survey.delay(self.clone_cells()?, settler.age, &catalogue.shapes, context)?;
                census.settles_at = Some(self.generation() + delay);
            }
            Ending::Growth(law) => {
                catalogue
                    .name_growth(&settler.plane, &law, context, &mut |name| census.count(name))?
            }
            Ending::Unknown => return Ok(None),
        }
        Ok(Some(census))
    }

    fn census_on_board(
        &self,
        limit: u64,
        catalogue: &mut Catalogue,
        context: &Context,
    ) -> Result<Option<Census>> {
        let found = self.classify_in(limit, context)?;
        let (Some(settles_at), false) = (found.settles_at, found.kind == Kind::Unknown) else {
            return Ok(None);
        };
        let (period, context) = (found.period.unwrap_or(1), &context.part(1.0..1.0));
        let mut now = self.clone_cells()?;
        now.run(&settles_at - self.generation(), context)?;
        // A short envelope cuts up a slow oscillator, and a long one joins a ship to what it passes.
        let mut best: Option<Census> = None;
        for generations in [4, 32, 256, LONGEST_PERIOD].map(|most| most.min(period)) {
            let (mut envelope, mut middle) = (now.clone_cells()?, Self::default());
            for time in 1..=2 * generations {
                now.run(1_u8, context)?;
                envelope.combine(SetOperation::Union, &now)?;
                if time == generations {
                    middle = now.clone_cells()?;
                }
            }
            let census = count_clusters(&middle, &envelope, generations, catalogue, context)?;
            let unnamed = |census: &Census| census.objects.get(PATHOLOGICAL).copied().unwrap_or(0);
            best = best.filter(|best| unnamed(best) <= unnamed(&census)).or(Some(census));
            if generations == period || best.as_ref().is_some_and(|best| unnamed(best) == 0) {
                break;
            }
        }
        Ok(best.map(|census| Census { settles_at: Some(settles_at), ..census }))
    }
}

fn too_large() -> Error {
    Error::TooBig("the pattern is too large for a census".into())
}

/// Names each cluster of the `envelope` of a bounded pattern over so many `generations` each side of `middle`.
fn count_clusters(
    middle: &Pattern,
    envelope: &Pattern,
    generations: u64,
    catalogue: &mut Catalogue,
    context: &Context,
) -> Result<Census> {
    let (bounds, rect) = envelope.bounds().zip(envelope.board_rect()).expect("it is bounded");
    if rect.longer_side().bits() > 62 {
        return Err(too_large());
    }
    let size = [&rect.width, &rect.height].map(|side| at_most(side, u64::MAX) as i64);
    let margins = [bounds.width, bounds.height].map(|side| {
        side.filter(|_| bounds.edges != Edges::Dead)
            .map_or(0, |side| at_most(&side, UNROLLED) as i64)
    });
    let [all, alive] =
        [envelope, middle].map(|it| it.unrolled(UNROLLED)?.words_from(rect.corner()));
    let (mut alive, mut clusters) = (alive?.peekable(), Clusters::default());
    for (place, word) in all? {
        clusters.add_word(place, word, alive.next_if(|it| it.0 == place).map_or(0, |it| it.1))?;
    }
    let (mut census, mut seen) = (Census::default(), BTreeSet::new());
    // How far a cell lies beyond the board, and beyond that, whether its cluster may have been cut off.
    let beyond =
        |cell: Place| [0, 1].map(|axis| (-cell[axis]).max(cell[axis] + 1 - size[axis]).max(0));
    let is_at_rim =
        |cell| (0..2).any(|axis| margins[axis] > 0 && beyond(cell)[axis] + REACH > margins[axis]);
    for cluster in clusters.finish().filter(|cluster| is_alive(cluster)) {
        let cells =
            || cluster.iter().flat_map(|run| (run.x..run.x + run.length).map(|x| [x, run.y]));
        if cells().any(|cell| beyond(cell) != [0; 2]) {
            // A cluster that lies across an edge is seen on both sides. Only its live cells are sure to
            // be the same on each, since its runs may include gaps.
            let live = cluster
                .iter()
                .flat_map(|run| set_bits(run.value).map(|x| (run.x + x as i64, run.y)));
            let on_board = live.filter_map(|(x, y)| {
                bounds.edges.cell_at(x, y, size[0] as usize, size[1] as usize)
            });
            if cells().all(|cell| beyond(cell) != [0; 2]) || !seen.insert(on_board.min()) {
                continue;
            }
        }
        if !cells().any(is_at_rim)
            && let (shape, _) = catalogue.shapes.find(cluster)?
            && catalogue.shapes.track(shape, generations, context)?.is_some()
        {
            let names = catalogue.names(shape, generations, context)?;
            names.iter().for_each(|name| census.count(name));
        } else {
            census.count(PATHOLOGICAL);
        }
    }
    Ok(census)
}
