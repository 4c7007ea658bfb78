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
pub const CONSTANTS: usize = 7;

pub type Constants = [f64; CONSTANTS];

/// The integrator's tolerance, as a fraction of the distance flown. It is far below the fit's finite
/// differences, which would otherwise measure it.
const INTEGRATION_ERROR: f64 = 1e-11;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub rule: Rule,
    pub constants: Constants,
}

impl Candidate {
    pub fn gravity(&self) -> DVec3 {
        GRAVITY.map(|axis| self.constants[axis]).into()
    }

    pub fn spec(&self) -> proto::ProjectileSpec {
        let Self { rule, constants } = *self;
        let DVec3 { x, y, z } = self.gravity();
        proto::ProjectileSpec {
            launch: Some(proto::projectile_spec::Launch::Speed(constants[SPEED])),
            gravity: (self.gravity() != DVec3::ZERO).then_some(proto::Vec3 { x, y, z }),
            linear_drag: Some(constants[LINEAR_DRAG]).filter(|&drag| drag > 0.0 || rule.stepping.is_some()),
            quadratic_drag: constants[QUADRATIC_DRAG],
            max_speed: constants[MAX_SPEED],
            stepping: rule.stepping,
            ..Default::default()
        }
    }

    /// Where a shot toward `aim` is at each of `times`, which increase. `None` if a server would refuse
    /// the spec, or if the work ran out.
    pub fn fly(&self, aim: DVec3, times: &[f64], work: &WorkBudget<'_>) -> Option<Vec<DVec3>> {
        let flight = leadshot_engine::projectile(&self.spec()).ok()?.flight;
        let (speed, until) = (self.constants[SPEED], *times.last()?);
        let tolerance = INTEGRATION_ERROR * speed * until;
        let direction = direction_of(aim)?;
        let curve = flight.fly(
            Start::new(Muzzle::moving_at(direction * speed), direction),
            None,
            until,
            tolerance,
            work,
        );
        (work.charge(times.len() as u64) && curve.known_until() >= until)
            .then(|| times.iter().map(|&time| curve.at(time)).collect())
    }
}
