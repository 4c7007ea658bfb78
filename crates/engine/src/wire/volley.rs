//! `InterceptVolleyRequest` and its response. The arrays are read and written where they lie, since
//! decoding them number by number would cost more than solving them.

use bytes::{Bytes, BytesMut};
use glam::DVec3;
use leadshot_aim::{Launch, Problem};

use super::ceilings::{Ceilings, too_many};
use super::encoding::Sink;
use super::fields::{self, Fields, Value};
use super::proto::number::{
    intercept_volley_request as volley_request, intercept_volley_response as volley_response,
};
use super::refusal::Refusal;
use super::{check, element_limits, proto, request, target};

const ARRAYS: [&str; 3] = ["shooter_positions", "target_positions", "target_velocities"];
const ARRAY_NUMBERS: [u32; 3] =
    [volley_request::SHOOTER_POSITIONS, volley_request::TARGET_POSITIONS, volley_request::TARGET_VELOCITIES];
const DOUBLE: usize = 8;
const VECTOR: usize = 3 * DOUBLE;

#[inline]
pub fn read_vector(vector: &[u8; VECTOR]) -> DVec3 {
    let parts = vector.as_chunks().0;
    DVec3::new(f64::from_le_bytes(parts[0]), f64::from_le_bytes(parts[1]), f64::from_le_bytes(parts[2]))
}

/// A request whose arrays are still bytes. An array may come in pieces, or unpacked.
#[derive(Default)]
pub struct PackedRequest {
    settings: Vec<u8>,
    arrays: [Bytes; 3],
}

impl PackedRequest {
    /// Takes in the next of the `fields` of `request`, and returns how many of its bytes are left to decode.
    pub fn read_field(&mut self, request: &Bytes, fields: &mut Fields<'_>) -> Result<Option<usize>, Refusal> {
        let unread = fields.0;
        let Some((number, value)) = fields.next().transpose()? else { return Ok(None) };
        let Some(index) = ARRAY_NUMBERS.iter().position(|&array| array == number) else {
            let field = &unread[..unread.len() - fields.0.len()];
            self.settings.extend(field);
            return Ok(Some(field.len()));
        };
        match (&mut self.arrays[index], value) {
            (_, Value::Bytes(packed)) if !packed.len().is_multiple_of(DOUBLE) => {
                return Err(Refusal::malformed(format_args!("field {number} ends within a number")));
            }
            (array, Value::Bytes(packed)) if array.is_empty() => *array = request.slice_ref(packed),
            (array, Value::Bytes(packed)) => extend(array, packed),
            (array, Value::Double(single)) => extend(array, &single.to_le_bytes()),
            _ => return Err(fields::wrong_wire_type(number)),
        }
        Ok(Some(0))
    }

    /// Checks the arrays, and returns what the shots have in common.
    pub fn check(&self, ceilings: &Ceilings) -> Result<Problem<'static>, Refusal> {
        let mut settings = proto::InterceptVolleyRequest::default();
        element_limits::decode(&self.settings, ceilings, &mut settings)?;
        let problem = problem(settings, ceilings)?;
        self.check_lengths(ceilings).map(|()| problem)
    }

    /// The shooters' positions, the targets' and their velocities, packed as they came.
    pub fn vectors(&self) -> [&[[u8; VECTOR]]; 3] {
        self.arrays.each_ref().map(|array| array.as_chunks().0)
    }

    fn check_lengths(&self, ceilings: &Ceilings) -> Result<(), Refusal> {
        for (array, field) in self.arrays.iter().zip(ARRAYS) {
            check::whole_vectors(array.len() / DOUBLE, field)?;
        }
        let [shooters, targets, velocities] = self.vectors();
        let mismatch = |field, found: usize, otherwise| {
            let complaint = format_args!(
                "has {found} vectors: give {otherwise}, or as many as {} ({})",
                ARRAYS[1],
                targets.len()
            );
            Err(Refusal::conflict(field, complaint))
        };
        if targets.len() > ceilings.max_volley_shots as usize {
            return Err(too_many(ARRAYS[1], ceilings.max_volley_shots, "--max-volley-shots"));
        } else if ![1, targets.len()].contains(&shooters.len()) {
            return mismatch(ARRAYS[0], shooters.len(), "one");
        } else if ![0, targets.len()].contains(&velocities.len()) {
            return mismatch(ARRAYS[2], velocities.len(), "none");
        }
        Ok(())
    }
}

/// Copies the array only the first time.
fn extend(array: &mut Bytes, more: &[u8]) {
    let mut joined = BytesMut::from(std::mem::take(array));
    joined.extend_from_slice(more);
    *array = joined.freeze();
}

/// A run of a response's shots.
pub struct PackedShots {
    pub outcomes: Vec<u8>,
    launch_velocities: Vec<[u8; VECTOR]>,
    flight_times: Vec<[u8; DOUBLE]>,
}

impl PackedShots {
    /// Each is a hit until it is told otherwise.
    pub fn hits(shots: usize) -> Self {
        Self {
            outcomes: vec![proto::Outcome::Hit as u8; shots],
            launch_velocities: vec![[0; VECTOR]; shots],
            flight_times: vec![[0; DOUBLE]; shots],
        }
    }

    #[inline]
    pub fn set_launch(&mut self, shot: usize, DVec3 { x, y, z }: DVec3, flight_time: f64) {
        self.launch_velocities[shot]
            .copy_from_slice([x.to_le_bytes(), y.to_le_bytes(), z.to_le_bytes()].as_flattened());
        self.flight_times[shot] = flight_time.to_le_bytes();
    }

    fn arrays(&self) -> [&[u8]; 3] {
        [&self.outcomes, self.launch_velocities.as_flattened(), self.flight_times.as_flattened()]
    }
}

/// Each array is written in one piece, so that a client can read it where it lies.
pub fn write_response(runs: &[&PackedShots], output: &mut Vec<u8>) {
    let shots: usize = runs.iter().map(|run| run.outcomes.len()).sum();
    // A key and a length take fewer bytes than a number does.
    output.reserve((1 + VECTOR + DOUBLE) * (shots + 1));
    let fields = [
        (volley_response::OUTCOMES, 1),
        (volley_response::LAUNCH_VELOCITIES, VECTOR),
        (volley_response::FLIGHT_TIMES, DOUBLE),
    ];
    for (index, (number, size)) in fields.into_iter().enumerate().filter(|_| shots > 0) {
        output.open(number, size * shots);
        runs.iter().for_each(|run| output.extend_from_slice(run.arrays()[index]));
    }
}

/// What the shots have in common, checked as one shot would be.
fn problem(
    settings: proto::InterceptVolleyRequest,
    ceilings: &Ceilings,
) -> Result<Problem<'static>, Refusal> {
    let proto::InterceptVolleyRequest { projectile, delay, arc, limits, .. } = settings;
    // The response has only launch velocities: no damage or contacts, and no direction for a shot at no speed.
    if let Some(spec) = &projectile {
        let unanswerable = [
            (spec.splash.is_some(), "projectile.splash"),
            (spec.bounce.is_some(), "projectile.bounce"),
            (spec.homing.is_some(), "projectile.homing"),
        ];
        check::excludes("a volley", &unanswerable)?;
    }
    let shooter = Some(proto::Shooter { delay: check::non_negative(delay, "delay")?, ..Default::default() });
    let request = proto::InterceptRequest { shooter, projectile, arc, limits, ..Default::default() };
    let problem = request::problem(&request, (target::at_origin(0.0), true), None, ceilings)?;
    match problem.projectile.launch {
        Launch::Hitscan => Err(Refusal::conflict("projectile.hitscan", "does not go with a volley")),
        Launch::Speed(0.0) => Err(Refusal::invalid("projectile.speed", "must be above zero in a volley")),
        Launch::MinSpeed if problem.projectile.flight.thrust().acceleration > 0.0 => {
            Err(Refusal::conflict("projectile.thrust", "does not go with projectile.min_speed in a volley"))
        }
        _ => Ok(problem),
    }
}
