//! A spec that might explain the flights, and the shots that it fires.

use glam::DVec3;
use leadshot_aim::flight::Start;
use leadshot_aim::mount::Muzzle;
use leadshot_aim::{WorkBudget, direction_of};
use leadshot_engine::proto;

use super::rules::Rule;

/// Places in [`Constants`].
pub const SPEED: usize = 0;
pub const GRAVITY: [usize; 3] = [1, 2, 3];
pub const LINEAR_DRAG: usize = 4;
pub const QUADRATIC_DRAG: usize = 5;
pub const MAX_SPEED: usize = 6;
pub const SPIN: [usize; 2] = [7, 8];
pub const FRICTION: usize = 9;
pub const AIR_SCALE_HEIGHT: usize = 10;
pub const PLANET_CENTRE: [usize; 3] = [11, 12, 13];
pub const PLANET_STRENGTH: usize = 14;
/// It is never fitted, since no flight goes inside.
pub const PLANET_RADIUS: usize = 15;
pub const CONSTANTS: usize = 16;

pub type Constants = [f64; CONSTANTS];

/// The integrator's tolerance, as a fraction of the distance flown. It is far below the fit's finite
/// differences, which would otherwise measure it.
const INTEGRATION_ERROR: f64 = 1e-11;
/// The tangent of 30 degrees. A pull that is nearer to an axis is gravity along that, and a steady push.
const MAX_TILT: f64 = 0.577;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub rule: Rule,
    pub constants: Constants,
}

impl Candidate {
    /// With any steady push.
    pub fn gravity(&self) -> DVec3 {
        GRAVITY.map(|axis| self.constants[axis]).into()
    }

    /// Its rule and its forces, for a person.
    pub fn description(&self) -> String {
        let spec = self.spec();
        let forces = [
            (spec.gravity.is_some(), "gravity"),
            (spec.acceleration.is_some(), "a steady push"),
            (spec.linear_drag() > 0.0, "linear drag"),
            (spec.quadratic_drag > 0.0, "quadratic drag"),
            (spec.spin.is_some(), "spin"),
            (spec.friction > 0.0, "friction"),
            (spec.air_scale_height > 0.0, "air that thins"),
            (!spec.attractors.is_empty(), "a planet"),
            (spec.max_speed > 0.0, "a speed cap"),
        ];
        let names: Vec<_> = forces.into_iter().filter_map(|(acts, name)| acts.then_some(name)).collect();
        format!(
            "{} ({})",
            self.rule.name(),
            if names.is_empty() { "no force".to_owned() } else { names.join(", ") }
        )
    }

    pub fn spec(&self) -> proto::ProjectileSpec {
        let Self { rule, constants } = *self;
        let wire = |DVec3 { x, y, z }| (x != 0.0 || y != 0.0 || z != 0.0).then_some(proto::Vec3 { x, y, z });
        let upright = self.gravity() * DVec3::AXES[self.gravity().abs().max_position()];
        let is_upright = self.gravity().distance(upright) < MAX_TILT * upright.length();
        let gravity = if is_upright { upright + 0.0 } else { self.gravity() };
        let [lift, curve] = SPIN.map(|place| constants[place]);
        let planet = proto::Attractor {
            center: wire(PLANET_CENTRE.map(|axis| constants[axis]).into()),
            strength: constants[PLANET_STRENGTH],
            radius: constants[PLANET_RADIUS],
            id: String::new(),
        };
        proto::ProjectileSpec {
            launch: Some(proto::projectile_spec::Launch::Speed(constants[SPEED])),
            gravity: wire(gravity),
            acceleration: wire(self.gravity() - gravity).map(Box::new),
            spin: (lift != 0.0 || curve != 0.0).then(|| Box::new(proto::Spin { lift, curve })),
            friction: constants[FRICTION],
            air_scale_height: constants[AIR_SCALE_HEIGHT],
            attractors: Vec::from_iter((planet.strength != 0.0).then_some(planet)),
            linear_drag: Some(constants[LINEAR_DRAG]).filter(|&drag| drag > 0.0 || rule.stepping.is_some()),
            quadratic_drag: constants[QUADRATIC_DRAG],
            max_speed: constants[MAX_SPEED],
            stepping: rule.stepping,
            ..Default::default()
        }
    }

    /// How far a shot from `muzzle` toward `aim` has gone at each of `times`, which increase. `None` if a server would refuse
    /// the spec, or if the work ran out.
    pub fn fly(&self, muzzle: DVec3, aim: DVec3, times: &[f64], work: &WorkBudget<'_>) -> Option<Vec<DVec3>> {
        let flight = leadshot_engine::projectile(&self.spec()).ok()?.flight;
        let (speed, until) = (self.constants[SPEED], *times.last()?);
        let tolerance = INTEGRATION_ERROR * speed * until;
        let direction = direction_of(aim)?;
        let curve = flight.fly(
            Start { pivot: muzzle, ..Start::new(Muzzle::moving_at(direction * speed), direction) },
            None,
            until,
            tolerance,
            work,
        );
        (work.charge(times.len() as u64) && curve.known_until() >= until)
            .then(|| times.iter().map(|&time| curve.at(time)).collect())
    }
}
