//! Catagolue's names for the objects in a cluster, with a cache of them by shape.

use super::islands::Islands;
use crate::Result;
use crate::analysis::{
    Ending, Limits, PopulationLaw, STEADY_SLOPE, Settler, ShapeId, Shapes, Survey, Track, apgcode,
};
use crate::plane::Plane;
use crate::rule::Rule;
use crate::run::{Context, Engine};
use md5::{Digest, Md5};
use std::sync::Arc;

/// An object's apgcode, or another of Catagolue's names.
pub type Name = Arc<str>;

/// What has no other name.
pub const PATHOLOGICAL: &str = "PATHOLOGICAL";

/// An object is *oversized* if its code would be longer, or if its bounding box, with a border of
/// one cell, has more cells in every phase.
const LONGEST_CODE: usize = 1280;
const LARGEST_BOX: u32 = 40_000;

/// The limit within which one engine of a growing pattern must show, alone, how it grows.
const ENGINE_GENERATIONS: u64 = 1 << 16;

pub struct Catalogue {
    pub shapes: Shapes,
    /// The objects in each shape that has been named.
    names: Vec<Option<Box<[Name]>>>,
}

impl Catalogue {
    pub fn new(rule: Rule) -> Self {
        Self { shapes: Shapes::new(rule), names: Vec::new() }
    }

    /// The objects in a cluster. It must repeat alone within `longest` generations.
    #[inline]
    pub fn names(&mut self, shape: ShapeId, longest: u64, context: &Context) -> Result<&[Name]> {
        if self.names.get(shape).is_none_or(Option::is_none) {
            let track =
                self.shapes.track(shape, longest, context)?.expect("the cluster is periodic");
            let names = self.part(shape, &track, &Context { engine: Engine::Tiles, ..*context })?;
            self.names.resize(self.names.len().max(shape + 1), None);
            self.names[shape] = Some(names.into());
        }
        Ok(self.known_names(shape))
    }

    /// The same, for a shape that has been named.
    #[inline]
    pub fn known_names(&self, shape: ShapeId) -> &[Name] {
        self.names[shape].as_deref().expect("it has been named")
    }

    fn part(&mut self, shape: ShapeId, track: &Track, context: &Context) -> Result<Vec<Name>> {
        let (object, mut names) = (self.shapes.plane(shape)?, Vec::new());
        let islands = Islands::of(&object, track, context)?;
        let mut groups = islands.as_ref().map(Islands::plain_groups).unwrap_or_default();
        if groups.len() < 2 {
            let code = code(&object, track, context)?;
            if let Some(islands) = islands.filter(|it| it.count() > 1) {
                groups = self
                    .in_standard_form(&code, track, context)?
                    .unwrap_or(islands)
                    .searched_groups();
            }
            if groups.len() < 2 {
                return Ok(vec![code.into()]);
            }
        }
        for cells in groups {
            let (group, _) = self.shapes.find_cells(cells.into_iter())?;
            names.extend_from_slice(self.names(group, track.period as u64, context)?);
        }
        Ok(names)
    }

    /// The islands in the phase and the orientation that `code` spells. A few objects can be parted in
    /// more than one way, and this makes the choice the same however they were met.
    fn in_standard_form(
        &mut self,
        code: &str,
        track: &Track,
        context: &Context,
    ) -> Result<Option<Islands>> {
        let Some(pattern) = apgcode::decode(code).transpose()? else { return Ok(None) };
        let (shape, _) = self.shapes.find_cells(pattern.cells()?.map(|(x, y)| [x, y]))?;
        let track =
            self.shapes.track(shape, track.period as u64, context)?.expect("it is the same object");
        Islands::of(&self.shapes.plane(shape)?, &track, context)
    }

    /// Calls `count` with each object that a survey found.
    pub fn name_objects(
        &mut self,
        survey: &Survey,
        context: &Context,
        count: &mut impl FnMut(&str),
    ) -> Result<()> {
        for object in survey.objects() {
            self.names(object.shape, object.track.period as u64, context)?
                .iter()
                .for_each(|name| count(name));
        }
        Ok(())
    }

    /// Calls `count` with each engine of a pattern that grows by `law`, and each object so far.
    pub fn name_growth(
        &mut self,
        plane: &Plane,
        law: &PopulationLaw,
        context: &Context,
        count: &mut impl FnMut(&str),
    ) -> Result<()> {
        let survey = law.survey(plane, &mut self.shapes, context)?;
        self.name_objects(&survey, context, count)?;
        for &(shape, _) in &survey.active {
            // The period of each engine's population divides that of the whole.
            let engine = self.shapes.plane(shape)?;
            let usual = Limits::of(&engine.try_clone()?.into(), ENGINE_GENERATIONS);
            match Settler::new(engine, Limits { period: law.period as u64, watching: 0, ..usual })
                .finish(&mut self.shapes, context)?
            {
                Ending::Growth(law) => count(&linear_code(&law)),
                // Ships whose paths cross at different times make one cluster.
                Ending::Ash(survey) => self.name_objects(&survey, context, count)?,
                Ending::Unknown => count(PATHOLOGICAL),
            }
        }
        Ok(())
    }
}

fn code(object: &Plane, track: &Track, context: &Context) -> Result<String> {
    let (mut phase, mut is_oversized) = (object.try_clone()?, true);
    for _ in 0..track.period {
        let rect = phase.bounding_box().unwrap_or_default().grown(1_u8);
        if rect.width * rect.height <= LARGEST_BOX.into() {
            is_oversized = false;
            break;
        }
        phase.run(1_u8.into(), context)?;
    }
    let period = track.period as u64;
    let prefix = apgcode::prefix(&object.population(), period, track.moves());
    let cells = match is_oversized {
        true => None,
        false => apgcode::encode(object.try_clone()?.into(), period, context)?,
    };
    Ok(match cells.filter(|cells| cells.len() <= LONGEST_CODE) {
        Some(cells) => format!("x{prefix}_{cells}"),
        None => format!("ov_{prefix}"),
    })
}

/// The name of linear growth: two periods, and three moments of the growth over the shorter one.
fn linear_code(PopulationLaw { period, counts }: &PopulationLaw) -> String {
    let growth = |time: usize, over: usize| i128::from(counts[time + over] - counts[time]);
    let repeats = |shorter: &usize| {
        (0..*period).all(|time| growth(time, *period) == growth(time + shorter, *period))
    };
    let shorter = (1..*period).find(repeats).unwrap_or(*period);
    let [first, second, third] = [1, 2, 3]
        .map(|power| (0..*period).map(|time| growth(time, shorter).pow(power)).sum::<i128>());
    format!("yl{period}_{shorter}_{first}_{}", md5_in_hex(&format!("{second}#{third}")))
}

/// The name of any other growth, by its [slope](Settler::slope).
pub fn irregular_code(slope: f64) -> &'static str {
    let names = [
        (STEADY_SLOPE, PATHOLOGICAL),
        (1.65, "zz_REPLICATOR"),
        (2.1, "zz_LINEAR"),
        (2.9, "zz_EXPLOSIVE"),
    ];
    names.into_iter().find(|(below, _)| slope < *below).map_or("zz_QUADRATIC", |(_, name)| name)
}

pub fn md5_in_hex(text: &str) -> String {
    format!("{:032x}", u128::from_be_bytes(Md5::digest(text).into()))
}
