//! The turn that a missile makes toward its target, on top of the forces.

use glam::DVec3;

/// Seconds either side, over which the target's velocity is measured.
const MOMENT: f64 = 1e-5;
/// A step covers at most this fraction of the range, since the line of sight swings as fast as that closes.
const CLOSING: f64 = 0.7;
/// Seconds. The range shortens no step below this, so that a missile gets past the centre of a hollow target.
const BRIEFEST: f64 = 1e-6;
/// Seconds of flight. A pass that is nearer to the centre than this is all but through it.
const NEAR_PASS: f64 = 5e-4;

#[derive(Clone, Copy)]
pub struct Homing {
    /// Radians a second, above zero.
    pub turn_rate: f64,
    pub delay: f64,
    /// Zero for pursuit.
    pub navigation_gain: f64,
}

/// A missile's target. Times count from the launch, and positions are from the pivot.
pub trait Tracked {
    fn centre(&self, age: f64) -> DVec3;

    /// Whether a straight move between two times and positions goes well into it. The flight ends there.
    fn is_pierced(&self, ends: [(f64, DVec3); 2]) -> bool;

    /// As [`crate::motion::Motion::next_corner`].
    fn next_corner(&self, age: f64) -> f64;

    /// What looking at it adds to the cost of a step.
    fn cost(&self) -> u64;
}

#[derive(Clone, Copy)]
pub struct Guidance<'a> {
    homing: Homing,
    target: &'a dyn Tracked,
    /// The target's velocity is measured between these two ages.
    span: [f64; 2],
}

impl<'a> Guidance<'a> {
    pub fn new(homing: Homing, target: &'a dyn Tracked) -> Self {
        Self { homing, target, span: [0.0, f64::INFINITY] }
    }

    /// Looks no further than the target's next corner from this age, and gives the time until that.
    pub(super) fn narrow(&mut self, age: f64) -> f64 {
        self.span = [age, self.target.next_corner(age + BRIEFEST)];
        self.span[1] - age
    }

    pub(super) fn has_arrived(&self, ends: [(f64, DVec3); 2]) -> bool {
        self.target.is_pierced(ends)
    }

    /// What it adds to the cost of a step.
    pub(super) fn cost(&self) -> u64 {
        3 + self.target.cost()
    }
}

/// Pursuit switches between two smooth laws, and a continuous step keeps to one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steering {
    Off,
    /// Toward the target, as fast as it can.
    FlatOut,
    /// It points at the target, and turns as the line of sight does.
    OnCourse,
    Proportional,
}

/// How a continuous step is to steer.
pub struct Plan {
    pub steering: Steering,
    /// Seconds for which that holds.
    pub lasts: f64,
    /// Seconds for which an error of velocity grows, before it has arrived or steered that away.
    pub horizon: f64,
    /// The velocity to start from, with the last of a turn made at once.
    pub velocity: DVec3,
}

/// A missile at one moment.
pub struct Seeker<'a> {
    guidance: &'a Guidance<'a>,
    age: f64,
    velocity: DVec3,
    speed: f64,
    /// A unit vector.
    heading: DVec3,
    /// From it to the target's centre.
    sight: DVec3,
}

impl<'a> Seeker<'a> {
    /// A missile at rest points along the `barrel`.
    pub fn new(
        guidance: &'a Guidance<'a>,
        age: f64,
        position: DVec3,
        velocity: DVec3,
        barrel: DVec3,
    ) -> Self {
        let (sight, heading) = (guidance.target.centre(age) - position, velocity.normalize_or(barrel));
        Self { guidance, age, velocity, speed: velocity.dot(heading), heading, sight }
    }

    /// The target's velocity, less its own.
    fn drift(&self) -> DVec3 {
        let Guidance { target, span, .. } = self.guidance;
        let (before, after) = ((self.age - MOMENT).max(span[0]), (self.age + MOMENT).min(span[1]));
        (target.centre(after) - target.centre(before)) / (after - before) - self.velocity
    }

    /// The angular velocity of the line of sight.
    fn swing(&self) -> DVec3 {
        self.sight.cross(self.drift()) / self.sight.length_squared().max(f64::EPSILON * f64::EPSILON)
    }

    /// Radians between its heading and its target.
    fn angle(&self) -> f64 {
        self.heading.cross(self.sight).length().atan2(self.heading.dot(self.sight))
    }

    /// The unit vector across its heading that leads toward the target.
    fn aside(&self) -> DVec3 {
        self.heading.cross(self.sight).cross(self.heading).normalize_or_zero()
    }

    fn is_waiting(&self) -> bool {
        self.age < self.guidance.homing.delay * (1.0 - 1e-12)
    }

    /// Whether the target is dead astern and stays there. Rounding would then choose the way that it turns.
    pub fn is_undecided(&self) -> bool {
        self.guidance.homing.navigation_gain == 0.0
            && self.heading.dot(self.sight) < 0.0
            && self.heading.distance_squared(-self.sight.normalize_or_zero()) < 1e-16
            && !self.is_waiting()
            && self.swing().length() < 1e-6
    }

    /// Whether it has just gone through the centre of a hollow target, or all but. The way that it then turns
    /// depends on where a game's ticks happen to fall.
    pub fn has_overshot(&self) -> bool {
        let (near, drift) = (self.speed * NEAR_PASS, self.drift());
        !self.is_waiting()
            && self.sight.length() < 4.0 * near
            && self.sight.dot(drift) > 0.0
            && self.sight.cross(drift).length() < near * drift.length()
    }

    /// The acceleration that keeps it on course, while the forces give it `others`.
    fn needed(&self, others: DVec3) -> DVec3 {
        self.swing().cross(self.velocity) - others.reject_from_normalized(self.heading)
    }

    /// The acceleration of its turn, while the forces give it `others`.
    #[inline]
    pub fn turn(&self, steering: Steering, others: DVec3) -> DVec3 {
        let Homing { turn_rate, navigation_gain, .. } = self.guidance.homing;
        let most = turn_rate * self.speed;
        match steering {
            Steering::Off => DVec3::ZERO,
            Steering::FlatOut => self.aside() * most,
            Steering::OnCourse => self.needed(others).clamp_length_max(most),
            Steering::Proportional => {
                (self.swing().cross(self.velocity) * navigation_gain).clamp_length_max(most)
            }
        }
    }

    /// How far it would be moved by making the rest of its turn at once.
    pub fn heading_error(&self, others: DVec3) -> f64 {
        let angle = self.angle();
        let wait = angle / self.guidance.homing.turn_rate;
        angle * wait * (self.speed + others.length() * wait) / 2.0
    }

    /// For a step that may be `allowed` off.
    pub fn plan(&self, others: DVec3, allowed: f64) -> Plan {
        let (Homing { turn_rate, delay, navigation_gain }, velocity) = (self.guidance.homing, self.velocity);
        let closing = (CLOSING * self.sight.length() / self.drift().length()).max(BRIEFEST);
        let horizon = 2.0 * self.sight.length() / self.speed + (delay - self.age).max(0.0);
        if self.is_waiting() {
            return Plan {
                steering: Steering::Off,
                lasts: (delay - self.age).min(closing),
                horizon,
                velocity,
            };
        } else if navigation_gain > 0.0 {
            // A high gain answers a swing of the line of sight that much faster.
            let lasts = closing * (3.0 / navigation_gain).min(1.0);
            return Plan { steering: Steering::Proportional, lasts, horizon, velocity };
        }
        let needed = self.needed(others);
        if self.heading_error(others) <= allowed && self.heading.dot(self.sight) > 0.0 {
            let keeps_up = needed.length() <= turn_rate * self.speed;
            let velocity =
                if keeps_up { self.sight.normalize_or(self.heading) * self.speed } else { velocity };
            return Plan { steering: Steering::OnCourse, lasts: closing, horizon, velocity };
        }
        // Each step stops a little short of pointing at the target, where the law has its corner.
        let narrowing = (turn_rate - needed.dot(self.aside()) / self.speed).max(0.0);
        let narrowing = if self.speed > 0.0 { narrowing } else { turn_rate };
        let lasts = closing.min(0.5 / turn_rate).min(0.9 * self.angle() / narrowing);
        Plan { steering: Steering::FlatOut, lasts, horizon, velocity }
    }

    /// Its velocity after the turn of one whole tick.
    pub fn turned(&self, tick: f64) -> DVec3 {
        let Homing { turn_rate, navigation_gain, .. } = self.guidance.homing;
        let most = turn_rate * tick;
        let (axis, angle) = match navigation_gain {
            _ if self.is_waiting() => return self.velocity,
            0.0 => (self.heading.cross(self.sight).normalize_or_zero(), self.angle()),
            gain => {
                (self.swing().reject_from_normalized(self.heading) * (gain * tick)).normalize_and_length()
            }
        };
        if axis == DVec3::ZERO {
            return self.velocity;
        }
        // The axis is across the velocity.
        let (sin, cos) = angle.min(most).sin_cos();
        self.velocity * cos + axis.cross(self.velocity) * sin
    }
}
