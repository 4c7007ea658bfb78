//! One stride in a given direction: over the ground, up a step, or through the air.

use std::f64::consts::FRAC_PI_2;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::body::{Collider, ShapeCastHit};

/// The cosine of the steepest slope that it can stand on, 50 degrees.
const WALKABLE_COS: f64 = 0.642;
/// The tangent of that slope.
const WALKABLE_TAN: f64 = 1.194;
/// It rolls over an edge, whatever its step height, if that tilts its footing by under 30 degrees.
const ROLLABLE_COS: f64 = 0.866;
/// A slope this gentle is as good as none.
const LEVEL: f64 = 0.03;
/// On ground that curves up, a stride aims this much steeper, or a fine mesh would stop the walker at every
/// seam.
const RISING_BIAS: f64 = 0.15;
/// Seconds. A stride in the air is short enough for its chord to be within a millimetre of the fall.
const AIR_STRIDE: f64 = 1.0 / 60.0;
/// Seconds. On the ground a stride covers about one radius, but lasts within these bounds.
const GROUND_STRIDE: (f64, f64) = (1.0 / 30.0, 0.25);
/// Strides lengthen to this fraction of the time so far, so their number grows as its logarithm.
const LATE_STRIDE: f64 = 1.0 / 200.0;
/// The least time that a leg of a stride takes, against its longest. With none, the path would jump.
const MIN_LEG_TIME: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct Gait<'a> {
    pub body: Collider<'a>,
    pub up: DVec3,
    pub gravity: f64,
    pub step_height: f64,
    pub jump_speed: f64,
    /// Radians.
    pub max_sidestep: f64,
    /// Horizontal, and the same on any slope.
    pub speed: f64,
}

#[derive(Clone, Copy)]
pub struct WalkerState {
    pub time: f64,
    pub position: DVec3,
    footing: Footing,
}

#[derive(Clone, Copy)]
enum Footing {
    Air { climb: f64 },
    Ground { contact: ShapeCastHit, rising: bool },
}

pub struct Stride {
    /// Timed points before the end.
    pub via: ArrayVec<(f64, DVec3), 2>,
    pub end: WalkerState,
    /// The normal of the wall that cut it short.
    pub wall: Option<DVec3>,
}

impl Footing {
    fn on(contact: ShapeCastHit) -> Self {
        Self::Ground { contact, rising: false }
    }
}

impl Stride {
    /// Shares `duration` among straight moves through `via` and on to `end`.
    fn through(start: &WalkerState, via: &[DVec3], end: DVec3, duration: f64, footing: Footing) -> Self {
        let legs =
            || [start.position].into_iter().chain(via.iter().copied()).zip(via.iter().copied().chain([end]));
        let longest = legs().map(|(from, to)| from.distance(to)).fold(f64::MIN_POSITIVE, f64::max);
        let weight = |(from, to): (DVec3, DVec3)| (from.distance(to) / longest).max(MIN_LEG_TIME);
        let total: f64 = legs().map(weight).sum();
        let times = legs().scan(start.time, |time, leg| {
            *time += duration * weight(leg) / total;
            Some(*time)
        });
        let end = WalkerState { time: start.time + duration, position: end, footing };
        Self { via: times.zip(via.iter().copied()).collect(), end, wall: None }
    }
}

impl Gait<'_> {
    pub fn start(&self, position: DVec3, climb: f64) -> WalkerState {
        WalkerState { time: 0.0, position, footing: Footing::Air { climb } }
    }

    /// Whether it would stay put without a push.
    pub fn is_at_rest(&self, state: &WalkerState) -> bool {
        match state.footing {
            Footing::Air { climb } => self.gravity == 0.0 && climb == 0.0,
            Footing::Ground { .. } => true,
        }
    }

    /// `direction` is horizontal: a unit vector, or shorter for a walker that is held back in the air.
    pub fn stride(&self, state: &WalkerState, direction: DVec3) -> Stride {
        self.body.work.charge(4);
        let walking = (self.body.radius / self.speed).clamp(GROUND_STRIDE.0, GROUND_STRIDE.1);
        let late = state.time * LATE_STRIDE;
        match state.footing {
            Footing::Ground { contact, rising } => {
                self.walk(state, &contact, rising, direction, walking.max(late))
            }
            Footing::Air { climb } if self.gravity > 0.0 => {
                self.fly(state, climb, direction, AIR_STRIDE.max(late))
            }
            Footing::Air { climb } => self.fly(state, climb, direction, walking.max(late)),
        }
    }

    /// The same place, leaving the ground, if a jump would clear what is in the way.
    pub fn jump(&self, state: &WalkerState, direction: DVec3) -> Option<WalkerState> {
        if self.jump_speed == 0.0 || !self.is_at_rest(state) {
            return None;
        }
        let as_high = Self { step_height: self.jump_speed * self.jump_speed / (2.0 * self.gravity), ..*self };
        let clears = as_high.stride(state, direction).wall.is_none();
        clears.then_some(WalkerState { footing: Footing::Air { climb: self.jump_speed }, ..*state })
    }

    fn walk(
        &self,
        state: &WalkerState,
        ground: &ShapeCastHit,
        rising: bool,
        direction: DVec3,
        duration: f64,
    ) -> Stride {
        let slope = -ground.normal.dot(direction) / ground.normal.dot(self.up).max(f64::EPSILON);
        // Past an edge there is no slope to follow down.
        let slope = slope.clamp(if ground.on_edge { 0.0 } else { -WALKABLE_TAN }, WALKABLE_TAN);
        // Rolling over an edge, it goes up only until it is level with the top.
        let rolling = ground.on_edge && slope > LEVEL;
        let to_the_top = self.body.radius * (1.0 - ground.normal.dot(self.up)) / (slope * self.speed);
        let duration = if rolling { duration.min(to_the_top) } else { duration };
        let rising = rising && !ground.on_edge;
        let length = self.speed * duration;
        let shift = (direction + self.up * (slope + if rising { RISING_BIAS } else { 0.0 })) * length;
        let Some(contact) = self.body.sweep(state.position, shift) else {
            return self.settle(state, state.position + shift, length, duration);
        };
        let ends =
            |footing| Stride::through(state, &[], contact.centre, duration * contact.fraction, footing);
        if self.is_walkable(&contact)
            && (!contact.on_edge || contact.normal.dot(ground.normal) >= ROLLABLE_COS)
        {
            return ends(Footing::Ground { contact, rising: true });
        } else if rising && contact.normal.dot(self.up) < -WALKABLE_COS {
            return self.walk(state, ground, false, direction, duration);
        }
        self.meet_wall(ends(Footing::on(*ground)), state, &contact, direction, self.height_of(ground))
    }

    /// Ends a stride over the ground at `ahead`, or on the ground under there if that is near.
    fn settle(&self, state: &WalkerState, ahead: DVec3, length: f64, duration: f64) -> Stride {
        let risen = (ahead - state.position).dot(self.up).max(0.0);
        // It keeps to stairs, but falls off a ledge that is deeper than it is wide.
        let reach = risen
            + self.step_height.min(2.0 * self.body.radius).max(length.min(self.body.radius) * WALKABLE_TAN)
            + 4.0 * self.body.skin;
        let below = self.body.sweep(ahead, -self.up * reach);
        let Some(contact) = below.filter(|contact| self.is_walkable(contact)) else {
            return Stride::through(state, &[], ahead, duration, Footing::Air { climb: 0.0 });
        };
        let level = contact.centre.distance(ahead) <= self.body.skin / 2.0;
        let end = if level { ahead } else { contact.centre };
        let direct = level || self.body.sweep(state.position, end - state.position).is_none();
        Stride::through(
            state,
            if direct { &[] } else { std::slice::from_ref(&ahead) },
            end,
            duration,
            Footing::on(contact),
        )
    }

    fn fly(&self, state: &WalkerState, climb: f64, direction: DVec3, duration: f64) -> Stride {
        let shift = (direction * self.speed + self.up * (climb - self.gravity * duration / 2.0)) * duration;
        let falling = |fraction: f64| Footing::Air { climb: climb - self.gravity * duration * fraction };
        let Some(contact) = self.body.sweep(state.position, shift) else {
            return Stride::through(state, &[], state.position + shift, duration, falling(1.0));
        };
        let ends =
            |footing| Stride::through(state, &[], contact.centre, duration * contact.fraction, footing);
        let head_on = contact.normal.dot(direction) < -1e-6;
        let feet = contact.centre.dot(self.up) - self.body.radius;
        let upright = contact.normal.dot(self.up);
        if self.gravity == 0.0
            && upright.abs() >= WALKABLE_COS
            && shift.angle_between(-contact.normal) >= FRAC_PI_2 - self.max_sidestep
        {
            // Nothing holds it down, so it glances off a floor or a ceiling as it would off a wall.
            ends(Footing::Air { climb: -contact.normal.dot(direction) * self.speed / upright })
        } else if self.gravity == 0.0 {
            self.meet_wall(ends(falling(0.0)), state, &contact, direction, feet)
        } else if self.is_walkable(&contact) {
            ends(Footing::on(contact))
        } else if upright < -1e-6 && shift.dot(self.up) > 0.0 {
            ends(Footing::Air { climb: 0.0 })
        } else if head_on {
            self.meet_wall(ends(falling(contact.fraction)), state, &contact, direction, feet)
        } else {
            self.slide_down(state, &contact, shift, duration, falling(1.0))
        }
    }

    /// Goes on along a slope that is too steep to stand on.
    fn slide_down(
        &self,
        state: &WalkerState,
        slope: &ShapeCastHit,
        shift: DVec3,
        duration: f64,
        falling: Footing,
    ) -> Stride {
        let rest = (shift * (1.0 - slope.fraction)).reject_from_normalized(slope.normal);
        let (end, footing) = match self.body.sweep(slope.centre, rest) {
            None => (slope.centre + rest, falling),
            // It is on the ground, or held between two slopes.
            Some(contact) if self.is_walkable(&contact) || contact.fraction == 0.0 => {
                (contact.centre, Footing::on(contact))
            }
            Some(contact) => (contact.centre, falling),
        };
        Stride::through(state, &[slope.centre], end, duration, footing)
    }

    /// `approach` ends at `wall`. A walker that is already at the wall steps up if it can, and otherwise
    /// reports the wall.
    fn meet_wall(
        &self,
        approach: Stride,
        state: &WalkerState,
        wall: &ShapeCastHit,
        direction: DVec3,
        foothold: f64,
    ) -> Stride {
        if wall.centre.distance(state.position) > 4.0 * self.body.skin {
            return approach;
        }
        let step = self.step_up(state, wall, direction, foothold);
        step.unwrap_or(Stride { via: ArrayVec::new(), end: *state, wall: Some(wall.normal) })
    }

    /// Goes up by the step height, forward and down, if that ends on a ledge that is low enough.
    fn step_up(
        &self,
        state: &WalkerState,
        wall: &ShapeCastHit,
        direction: DVec3,
        foothold: f64,
    ) -> Option<Stride> {
        let highest = self.step_height + 8.0 * self.body.skin;
        if self.step_height == 0.0 || direction == DVec3::ZERO || self.height_of(wall) - foothold > highest {
            return None;
        }
        // A ball wider than the stairs' treads comes down on a later one than it met.
        let base = if wall.on_edge { self.height_of(wall) } else { foothold };
        let lifted = self.body.moved(state.position, self.up * highest);
        [1.0, 0.3].into_iter().find_map(|fraction| {
            let ahead =
                self.body.moved(lifted, direction * (self.body.radius * fraction + 8.0 * self.body.skin));
            let length = ahead.distance(lifted);
            let landing = self.body.sweep(ahead, state.position - lifted - self.up * 4.0 * self.body.skin)?;
            let supports =
                self.is_walkable(&landing) || (landing.on_edge && landing.normal.dot(self.up) > 0.1);
            if length <= 4.0 * self.body.skin || !supports || self.height_of(&landing) - base > highest {
                return None;
            }
            // It need rise no higher than it lands, unless something is in the way down there.
            let corner = landing.centre - (ahead - lifted);
            let is_clear_below = self.body.sweep(corner, ahead - lifted).is_none();
            let via = if is_clear_below { &[corner][..] } else { &[lifted, ahead] };
            let footing = if self.gravity > 0.0 { Footing::on(landing) } else { state.footing };
            Some(Stride::through(state, via, landing.centre, length / self.speed, footing))
        })
    }

    fn is_walkable(&self, contact: &ShapeCastHit) -> bool {
        contact.normal.dot(self.up) >= WALKABLE_COS
    }

    /// The height of the point that the ball touches.
    fn height_of(&self, contact: &ShapeCastHit) -> f64 {
        contact.point.dot(self.up)
    }
}
