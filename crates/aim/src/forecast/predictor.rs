//! Simple ways to extend a trail. None has a length or a speed in it, so none assumes a unit.

use glam::DVec3;

use crate::motion::{Accelerating, Motion, Turn};
use crate::numbers::direction_of;
use crate::track::Trail;

/// Windows and periods are in seconds.
#[derive(Clone, Copy)]
pub enum Predictor {
    Still,
    Straight {
        window: f64,
    },
    /// Keeps to its height, at a velocity that fades in about `fade` seconds.
    Level {
        window: f64,
        fade: f64,
    },
    /// Keeps its rate of turn, about any axis.
    Circling {
        window: f64,
    },
    /// Keeps to its height, and keeps this fraction of its rate of turn.
    Veering {
        window: f64,
        fraction: f64,
    },
    Accelerating {
        window: f64,
    },
    /// Keeps to its height, with an acceleration that fades.
    Easing {
        window: f64,
        fade: f64,
    },
    /// Keeps to its height, and goes on slowing until it stops.
    Braking {
        window: f64,
    },
    Repeating {
        period: f64,
    },
    /// Goes back to the middle of where it has been.
    Centred {
        window: f64,
    },
}

/// A predictor, fitted at one moment.
pub enum Prediction<'a> {
    Accelerating(Accelerating),
    Turning(Turn),
    /// It slows evenly, and stops after `time`.
    Stopping {
        velocity: DVec3,
        time: f64,
    },
    /// Its velocity is `lasting` and `fading` together, and the second dies away.
    Fading {
        lasting: DVec3,
        fading: DVec3,
        fade: f64,
    },
    Repeating {
        trail: Trail<'a>,
        start: f64,
        period: f64,
    },
}

impl Predictor {
    /// Whether a rise in its path can be a jump that is yet to begin.
    pub fn knows_jumps(self) -> bool {
        matches!(self, Self::Repeating { .. })
    }

    /// Fits the predictor at the trail's newest sample. `None` if the trail is too short.
    pub fn fit(self, trail: Trail<'_>, up: DVec3) -> Option<Prediction<'_>> {
        let now = trail.now();
        let steady =
            |velocity| Prediction::Accelerating(Accelerating { velocity, acceleration: DVec3::ZERO });
        let level = |vector: DVec3| vector.reject_from_normalized(up);
        let last_two = |window: f64| {
            let window = window.min(trail.duration() / 2.0);
            (trail.times.len() > 2)
                .then(|| (trail.velocity(now - window, window), trail.velocity(now, window), window))
        };
        Some(match self {
            Self::Still => steady(DVec3::ZERO),
            Self::Straight { window } => steady(trail.velocity(now, window)),
            Self::Level { window, fade: f64::INFINITY } => steady(level(trail.velocity(now, window))),
            Self::Level { window, fade } => {
                Prediction::Fading { lasting: DVec3::ZERO, fading: level(trail.velocity(now, window)), fade }
            }
            Self::Circling { window } => {
                let (earlier, latest, window) = last_two(window)?;
                turning(earlier, latest, window, 1.0).map_or_else(|| steady(latest), Prediction::Turning)
            }
            Self::Veering { window, fraction } => {
                let (earlier, latest, window) = last_two(window)?;
                turning(level(earlier), level(latest), window, fraction)
                    .map_or_else(|| steady(level(latest)), Prediction::Turning)
            }
            Self::Accelerating { window } => {
                let (earlier, latest, window) = last_two(window)?;
                let change = latest - earlier;
                Prediction::Accelerating(Accelerating {
                    velocity: latest + change / 2.0,
                    acceleration: change / window,
                })
            }
            Self::Easing { window, fade } => {
                let (earlier, latest, window) = last_two(window)?;
                let acceleration = level(latest - earlier) / window;
                let fading = -acceleration * fade;
                Prediction::Fading {
                    lasting: level(latest) + acceleration * (window / 2.0) - fading,
                    fading,
                    fade,
                }
            }
            Self::Braking { window } => {
                // Whole steps, since interpolation would blur so short a window.
                let (last, steps) =
                    (trail.times.len() - 1, trail.times.len() - trail.count_by(now - window).max(1));
                let [first, middle] =
                    [2 * steps, steps].map(|back| last.checked_sub(back).map(|index| trail.times[index]));
                let (span, window) = (now - middle?, (now - first?) / 2.0);
                let (earlier, latest) =
                    (trail.velocity(middle?, middle? - first?), trail.velocity(now, span));
                let [before, speed] = [earlier, latest].map(|velocity| level(velocity).length());
                // A mean speed is that of the middle of its span.
                let present = (speed - (before - speed) * span / (2.0 * window)).max(0.0);
                if before > speed && present > 0.0 {
                    Prediction::Stopping {
                        velocity: level(latest) * (present / speed),
                        time: window * present / (before - speed),
                    }
                } else {
                    steady(if before > speed { DVec3::ZERO } else { level(latest) })
                }
            }
            Self::Repeating { period } if period > trail.duration() => return None,
            Self::Repeating { period } => Prediction::Repeating { trail, start: now - period, period },
            Self::Centred { window } => {
                const FADE: f64 = 0.2;
                let window = window.min(trail.duration());
                let sum: DVec3 =
                    (0..8).map(|step| trail.at(now - window * f64::from(step) / 8.0) - trail.here()).sum();
                Prediction::Fading { lasting: DVec3::ZERO, fading: sum / (8.0 * FADE), fade: FADE }
            }
        })
    }
}

/// The turn that has these two mean velocities over consecutive windows, with `fraction` of its rate.
fn turning(earlier: DVec3, latest: DVec3, window: f64, fraction: f64) -> Option<Turn> {
    let across = earlier.cross(latest);
    let (axis, along) = (direction_of(across)?, earlier.dot(latest));
    let (sine, lengths) = (across.dot(axis), (earlier.length_squared() * latest.length_squared()).sqrt());
    let angle = sine.atan2(along);
    // A chord points half a window behind, and is shorter than its arc.
    let half = angle / 2.0;
    let velocity =
        (latest * (half * (lengths + along) / sine) + axis.cross(latest) * half).lerp(latest, 1.0 - fraction);
    Some(Turn::new(velocity, axis, (fraction * angle / window).to_degrees())).filter(|_| velocity.is_finite())
}

impl Prediction<'_> {
    pub fn displacement(&self, time: f64) -> DVec3 {
        match *self {
            Self::Accelerating(motion) => motion.displacement(time),
            Self::Turning(ref motion) => motion.displacement(time),
            Self::Stopping { velocity, time: stop } => {
                velocity * (time.min(stop) * (1.0 - time.min(stop) / (2.0 * stop)))
            }
            Self::Fading { lasting, fading, fade } => lasting * time + fading * (time * fade / (time + fade)),
            Self::Repeating { trail, start, period } => {
                let (from, laps) = (trail.at(start), (time / period).floor());
                trail.at(start + time - laps * period) - from + (trail.here() - from) * laps
            }
        }
    }
}

/// Those that every target is tried with. `Tuning::priors` follows this order.
pub const PREDICTORS: [Predictor; 16] = [
    Predictor::Straight { window: 0.1 },
    Predictor::Straight { window: 0.3 },
    Predictor::Straight { window: 1.0 },
    Predictor::Straight { window: 3.0 },
    Predictor::Level { window: 0.04, fade: f64::INFINITY },
    Predictor::Level { window: 0.04, fade: 3.0 },
    Predictor::Still,
    Predictor::Centred { window: 2.0 },
    Predictor::Veering { window: 0.2, fraction: 0.5 },
    Predictor::Circling { window: 0.2 },
    Predictor::Circling { window: 0.5 },
    Predictor::Circling { window: 1.2 },
    Predictor::Accelerating { window: 0.2 },
    Predictor::Easing { window: 0.1, fade: 0.07 },
    Predictor::Easing { window: 0.05, fade: 0.03 },
    Predictor::Braking { window: 0.03 },
];

/// What a scripted mover is best predicted by.
pub const EXACT: Predictor = Predictor::Circling { window: 0.034 };
