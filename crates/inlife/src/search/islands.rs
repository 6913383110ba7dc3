//! Parting a periodic cluster into objects that evolve alone as they do together.
//!
//! An *island* is a group of cells that touch within a generation, or from one to the next. Islands
//! affect each other only at dead cells next to several of them, where together they prevent a birth.
//! So whether a set of islands can stand alone follows from the rule's table, with nothing run.

use crate::Result;
use crate::analysis::Track;
use crate::pattern::groups::DisjointSets;
use crate::plane::{Place, Plane};
use crate::rule::Rule;
use crate::run::{Context, Engine, Reservation};

/// The most live cells, over all phases, of a cluster that is parted.
const MOST_CELLS: usize = 1 << 21;

/// The most groups that islands are shared among, and the most steps in the search for one way.
const MOST_GROUPS: u32 = 7;
const MOST_STEPS: u32 = 1 << 18;

/// In a neighbourhood as [`Rule::next_state`] takes it, the cell itself; and a mark for its next state.
const CENTRE: u16 = 16;
const NEXT: u16 = 512;

/// A dead cell at which some of the islands round it would give a birth: each one's number, in rising
/// order, and its part of the neighbourhood.
type Site = Vec<(u32, u16)>;

pub struct Islands {
    rule: Rule,
    count: usize,
    /// The cells of the first phase, each with its island.
    cells: Vec<(Place, u32)>,
    sites: Vec<Site>,
}

impl Islands {
    /// The islands of a periodic `object`, unless it is too large.
    pub fn of(object: &Plane, track: &Track, context: &Context) -> Result<Option<Self>> {
        let (mut now, mut memory) = (object.try_clone()?, Reservation::default());
        // The cells of every phase, and where each phase ends among them.
        let (mut cells, mut ends) = (Vec::new(), vec![0]);
        for _ in 0..track.period {
            let count =
                cells.len().saturating_add(now.population().try_into().unwrap_or(usize::MAX));
            if count > MOST_CELLS {
                return Ok(None);
            }
            memory.grow_to(count * 512)?;
            cells.extend(now.wrapped_cells()?.map(|(x, y)| [x, y]));
            ends.push(cells.len());
            now.run(1_u8.into(), &Context { engine: Engine::Tiles, ..*context })?;
        }
        let (mut sets, mut sites) = (DisjointSets::new(cells.len() as u32), Vec::<Site>::new());
        let mut marks = Vec::new();
        for phase in 0..track.period as usize {
            marks.clear();
            for (cell, &[x, y]) in (ends[phase]..).zip(&cells[ends[phase]..ends[phase + 1]]) {
                marks.extend(
                    (0..9).map(|bit| ([x + bit % 3 - 1, y + bit / 3 - 1], cell as u32, 1 << bit)),
                );
            }
            let (next, [dx, dy]) =
                if phase + 2 < ends.len() { (phase + 1, [0; 2]) } else { (0, track.displacement) };
            let moved =
                |cell: usize| ([cells[cell][0] + dx, cells[cell][1] + dy], cell as u32, NEXT);
            marks.extend((ends[next]..ends[next + 1]).map(moved));
            marks.sort_unstable();
            for near in marks.chunk_by(|a, b| a.0 == b.0) {
                if near.iter().any(|mark| mark.2 & (CENTRE | NEXT) != 0) {
                    near.iter().for_each(|mark| sets.join(near[0].1 as usize, mark.1 as usize));
                } else if near.len() > 1 {
                    sites.push(near.iter().map(|&(_, cell, bit)| (cell, bit)).collect());
                }
            }
        }
        let ((islands, count), rule) = (sets.number(), object.rule());
        sites.retain_mut(|site| {
            site.iter_mut().for_each(|(cell, _)| *cell = islands[*cell as usize]);
            site.sort_unstable();
            site.dedup_by(|part, kept| (part.0 == kept.0).then(|| kept.1 |= part.1).is_some());
            (1..1 << site.len())
                .any(|chosen: u32| gives_birth(rule, site, |at, _| chosen >> at & 1 == 1))
        });
        let cells = cells[..ends[1]].iter().copied().zip(islands.iter().copied()).collect();
        Ok(Some(Self { rule, count, cells, sites }))
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The cells of the groups that need no search: each island, if all stand alone, or else the sets
    /// of islands that share no site. These do not depend on the object's phase or orientation.
    pub fn plain_groups(&self) -> Vec<Vec<Place>> {
        let mut sets = DisjointSets::new(self.count as u32);
        let stands_alone =
            |site: &Site| site.iter().all(|part| !self.rule.next_state(part.1.into()));
        if !self.sites.iter().all(stands_alone) {
            for site in &self.sites {
                site.iter().for_each(|part| sets.join(site[0].0 as usize, part.0 as usize));
            }
        }
        self.cells_by(sets.number().0)
    }

    /// The cells of the fewest groups, two or more, that each stand alone; or of one, if there are none.
    pub fn searched_groups(&self) -> Vec<Vec<Place>> {
        // A site can be checked once the last of its islands has a group.
        let mut sites_of = vec![Vec::new(); self.count];
        self.sites.iter().for_each(|site| sites_of[site[site.len() - 1].0 as usize].push(site));
        let mut most = 2..=MOST_GROUPS.min(self.count as u32);
        self.cells_by(
            &most.find_map(|most| self.share_among(most, &sites_of)).unwrap_or(vec![0; self.count]),
        )
    }

    /// A group for each island, found by backtracking.
    fn share_among(&self, most: u32, sites_of: &[Vec<&Site>]) -> Option<Vec<u32>> {
        // `highest` has the highest group so far, since a new one always takes the next number.
        let (mut groups, mut highest) = (vec![0], vec![0]);
        for _ in 0..MOST_STEPS {
            let island = groups.len() - 1;
            let births = |site: &&Site| {
                (0..=highest[island])
                    .any(|group| gives_birth(self.rule, site, |_, it| groups[it as usize] == group))
            };
            if !sites_of[island].iter().any(births) {
                if groups.len() < self.count {
                    groups.push(0);
                    highest.push(highest[island]);
                    continue;
                } else if highest[island] > 0 {
                    return Some(groups);
                }
            }
            // The last island that has a further group to try takes it.
            loop {
                let (group, _) = (groups.pop()? + 1, highest.pop());
                let before = *highest.last()?;
                if group <= (before + 1).min(most - 1) {
                    groups.push(group);
                    highest.push(before.max(group));
                    break;
                }
            }
        }
        None
    }

    fn cells_by(&self, group_of: &[u32]) -> Vec<Vec<Place>> {
        let mut groups =
            vec![Vec::new(); group_of.iter().max().map_or(0, |&most| most as usize + 1)];
        self.cells
            .iter()
            .for_each(|&(cell, island)| groups[group_of[island as usize] as usize].push(cell));
        groups
    }
}

/// Whether the chosen islands of a site give a birth there. `is_chosen` gets each one's index and number.
fn gives_birth(rule: Rule, site: &Site, is_chosen: impl Fn(usize, u32) -> bool) -> bool {
    let parts = site.iter().enumerate().filter(|(at, part)| is_chosen(*at, part.0));
    rule.next_state(parts.fold(0, |square, (_, part)| square | usize::from(part.1)))
}
