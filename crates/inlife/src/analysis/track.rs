//! Where a periodic object can be, at any time.

use std::ops::RangeInclusive;

/// Cells that are further apart than this along an axis share no neighbour, and so cannot interact.
pub const REACH: i64 = 2;

/// A rectangle that moves at a steady speed, and holds an object in every generation.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    /// Its first and its last cell, at time 0.
    pub corners: [[i64; 2]; 2],
    /// How far it moves in a period.
    pub displacement: [i64; 2],
    pub period: i64,
}

impl Track {
    pub fn at_rest(corners: [[i64; 2]; 2]) -> Self {
        Self { corners, displacement: [0; 2], period: 1 }
    }

    /// The track of an object whose phases, one for each generation of its period, have these corners.
    pub fn round(phases: &[[[i64; 2]; 2]], displacement: [i64; 2]) -> Self {
        let period = phases.len() as i64;
        let track = Self { corners: phases[0], displacement, period };
        let moved_back = |(time, &corners): (i64, _)| Self { corners, ..track }.after(-time);
        (0..).zip(phases).map(moved_back).fold(track, |track, phase| track.with(&phase))
    }

    pub fn moves(&self) -> bool {
        self.displacement != [0; 2]
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        self.displacement.map(|it| it * other.period)
            == other.displacement.map(|it| it * self.period)
    }

    pub fn shifted(&self, [dx, dy]: [i64; 2]) -> Self {
        Self { corners: self.corners.map(|[x, y]| [x + dx, y + dy]), ..*self }
    }

    /// The same track, with time counted from so many generations on. It may grow by a cell.
    #[inline]
    pub fn after(&self, generations: i64) -> Self {
        let moved = self.displacement.map(|it| it * generations);
        let [least, most] = [moved, moved.map(|it| it + self.period - 1)]
            .map(|it| it.map(|it| it.div_euclid(self.period)));
        let [[left, top], [right, bottom]] = self.corners;
        Self {
            corners: [[left + least[0], top + least[1]], [right + most[0], bottom + most[1]]],
            ..*self
        }
    }

    /// The track that also holds `other`, which has the same velocity.
    pub fn with(&self, other: &Self) -> Self {
        let [[first, last], [other_first, other_last]] = [self.corners, other.corners];
        let first = [0, 1].map(|axis| first[axis].min(other_first[axis]));
        Self { corners: [first, [0, 1].map(|axis| last[axis].max(other_last[axis]))], ..*self }
    }

    /// Those of these `times` at which the two may be near enough to interact, if there are any.
    pub fn encounter(
        &self,
        other: &Self,
        times: RangeInclusive<i64>,
    ) -> Option<RangeInclusive<i64>> {
        let (mut start, mut end) = (i128::from(*times.start()), i128::from(*times.end()));
        // Distances and the speed are multiplied by both periods, which makes them whole numbers.
        let scale = i128::from(self.period * other.period);
        for axis in 0..2 {
            let speed = i128::from(
                self.displacement[axis] * other.period - other.displacement[axis] * self.period,
            );
            let least = i128::from(other.corners[0][axis] - REACH - self.corners[1][axis]) * scale;
            let most = i128::from(other.corners[1][axis] + REACH - self.corners[0][axis]) * scale;
            let (least, most, speed) =
                if speed < 0 { (-most, -least, -speed) } else { (least, most, speed) };
            // Most pairs are told apart here, without a division.
            if start > end || speed * start > most || speed * end < least {
                return None;
            } else if speed > 0 {
                start = start.max((least + speed - 1).div_euclid(speed));
                end = end.min(most.div_euclid(speed));
            }
        }
        (start <= end).then_some(start as i64..=end as i64)
    }
}
