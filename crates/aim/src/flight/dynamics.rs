//! The forces on one shot, which both steppers add up. Times count from the shot's [`Start`].

use glam::{DVec3, DVec4};

use super::forces::{Forces, Situation};
use super::guidance::{Guidance, Seeker};
use super::runge_kutta::State;
use super::start::Start;

#[derive(Clone, Copy)]
pub struct Dynamics<'a> {
    pub forces: &'a Forces,
    pub start: Start,
    pub guidance: Option<Guidance<'a>>,
}

impl Dynamics<'_> {
    /// What a step costs, as a multiple of one under gravity and drag alone.
    pub fn cost(&self) -> u64 {
        1 + self.forces.others.len() as u64 + self.guidance.map_or(0, |guidance| guidance.cost())
    }

    /// The time at which the thrust ends.
    pub fn burn_out(&self) -> f64 {
        self.forces.basic.thrust.burn_time - self.start.age
    }

    pub fn thrust(&self, time: f64) -> f64 {
        if time < self.burn_out() { self.forces.basic.thrust.acceleration } else { 0.0 }
    }

    #[inline]
    pub fn in_world(&self, state: &State<DVec4>) -> DVec3 {
        self.start.pivot + (self.start.origin + state.position.truncate())
    }

    #[inline]
    pub fn through_air(&self, velocity: DVec4) -> DVec4 {
        velocity - self.forces.basic.wind.extend(0.0)
    }

    #[inline]
    pub fn airspeed(&self, velocity: DVec4) -> f64 {
        self.through_air(velocity).truncate().length()
    }

    /// Everything but drag, friction and a missile's turn.
    #[inline]
    pub fn push(&self, time: f64, state: &State<DVec4>, thrust: f64) -> DVec4 {
        let along = match self.guidance {
            Some(_) => state.velocity.truncate().normalize_or(self.start.direction),
            None => self.start.direction,
        };
        let at = Situation {
            age: self.start.age + time,
            position: self.in_world(state),
            velocity: state.velocity.truncate(),
            air: self.through_air(state.velocity).truncate(),
            barrel: self.start.direction,
        };
        let others: DVec3 = self.forces.others.iter().map(|force| force.acceleration(&at)).sum();
        (self.forces.basic.gravity + others).extend(0.0) + along.extend(1.0) * thrust
    }

    /// The fraction of its airspeed that it loses in a second, with this factor from the drag curve.
    #[inline]
    pub fn drag(&self, state: &State<DVec4>, airspeed: f64, factor: f64) -> f64 {
        let law = &self.forces.basic;
        (law.linear + law.quadratic * factor * airspeed) * self.forces.density(self.in_world(state))
    }

    /// Likewise, with the curve's own factor.
    #[inline]
    pub fn whole_drag(&self, state: &State<DVec4>) -> f64 {
        let airspeed = if self.forces.basic.quadratic > 0.0 { self.airspeed(state.velocity) } else { 0.0 };
        self.drag(state, airspeed, self.forces.drag_curve.factor(airspeed))
    }

    /// The fraction of its speed that friction takes in a second.
    #[inline]
    pub fn friction(&self, velocity: DVec4) -> f64 {
        match self.forces.friction {
            0.0 => 0.0,
            friction => friction / velocity.truncate().length().max(friction * f64::EPSILON),
        }
    }

    /// Whether friction has stopped it for good.
    #[inline]
    pub fn lies_still(&self, velocity: DVec4) -> bool {
        self.forces.friction > 0.0 && velocity.truncate() == DVec3::ZERO
    }

    #[inline]
    pub fn capped(&self, velocity: DVec4) -> DVec4 {
        let (squared, cap) = (velocity.truncate().length_squared(), self.forces.max_speed);
        if squared > cap * cap { velocity * (cap / squared.sqrt()) } else { velocity }
    }

    /// What it sees of its target, if it homes.
    #[inline]
    pub fn seeker(&self, time: f64, state: &State<DVec4>) -> Option<Seeker<'_>> {
        let position = self.start.origin + state.position.truncate();
        let (age, velocity) = (self.start.age + time, state.velocity.truncate());
        Some(Seeker::new(self.guidance.as_ref()?, age, position, velocity, self.start.direction))
    }

    /// Whether it homes, and went well into its target between two times and positions.
    #[inline]
    pub fn has_arrived(&self, ends: [(f64, DVec4); 2]) -> bool {
        let Start { age, origin, .. } = self.start;
        self.guidance.is_some_and(|guidance| {
            guidance.has_arrived(ends.map(|(time, position)| (age + time, origin + position.truncate())))
        })
    }
}
