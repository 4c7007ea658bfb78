//! Saved memories: what a world has learnt under one name.
//!
//! Every version that was ever written must go on opening. So a memory holds moments, which are facts, and not the
//! keys that they are searched by. Its guns are named, and one that is not known is passed over.

use glam::{DVec3, Vec3};
use leadshot_aim::learning::{Calibration, Learner, Moment, Record, Standing, VirtualGun};
use prost::Message;

use super::envelope::Envelope;

/// As the contract gives it.
pub const MOST_BYTES: usize = 1 << 20;
const ENVELOPE: Envelope = Envelope { noun: "memory", signature: b"leadshot memory\r\n", version: 1 };
/// The newest that are saved, which with the rest just fit in [`MOST_BYTES`].
const MOST_MOMENTS: usize = 7900;
/// The 16-bit numbers of one moment. Lengths and times are in fixed point, so no NaN can be stored.
const NUMBERS: usize = 66;
/// Steps in a second, and in the distance that the target covers in one.
const STEPS: f32 = 1024.0;

#[derive(Message)]
struct Contents {
    /// Empty if no shot has been asked for.
    #[prost(double, repeated, tag = "1")]
    up: Vec<f64>,
    /// The point that positions are measured from, and then the length of one step.
    #[prost(double, repeated, tag = "2")]
    grid: Vec<f64>,
    /// The oldest first, in little-endian numbers.
    #[prost(bytes, tag = "3")]
    moments: Vec<u8>,
    #[prost(message, repeated, tag = "4")]
    guns: Vec<Gun>,
    #[prost(double, repeated, tag = "5")]
    calibration: Vec<f64>,
    #[prost(bool, tag = "6")]
    has_real_shots: bool,
    #[prost(bool, tag = "7")]
    has_real_misses: bool,
}

#[derive(Message)]
struct Gun {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(double, tag = "2")]
    rating: f64,
    #[prost(double, tag = "3")]
    shots: f64,
}

/// In the newest version.
pub fn encode(learner: &Learner) -> Vec<u8> {
    let (record, moments) = (&learner.record, learner.moments());
    let origin = moments.back().map_or(DVec3::ZERO, |moment| moment.position);
    let step = learner.scale().map_or(1.0, |scale| (scale.speed / STEPS).max(f32::MIN_POSITIVE));
    let newest = moments.range(moments.len().saturating_sub(MOST_MOMENTS)..);
    let gun = |gun: VirtualGun| {
        let Standing { rating, shots } = record[gun];
        Gun { name: gun.name().to_owned(), rating, shots }
    };
    let contents = Contents {
        up: learner.up().iter().flat_map(DVec3::to_array).collect(),
        grid: origin.extend(step.into()).to_array().into(),
        moments: newest.flat_map(|moment| numbers(moment, origin, step)).flat_map(i16::to_le_bytes).collect(),
        guns: VirtualGun::all().map(gun).collect(),
        calibration: record.calibration.to_array().into(),
        has_real_shots: record.has_real_shots,
        has_real_misses: record.has_real_misses,
    };
    ENVELOPE.seal(&contents.encode_to_vec())
}

/// From any version up to the newest.
pub fn decode(bytes: &[u8]) -> Result<Learner, String> {
    if bytes.len() > MOST_BYTES {
        return Err(format!("the memory has {} bytes, and none has over {MOST_BYTES}", bytes.len()));
    }
    ENVELOPE.open(bytes, |contents| learner(&Contents::decode(contents).ok()?))
}

fn learner(contents: &Contents) -> Option<Learner> {
    let calibration = Calibration::from_array(contents.calibration[..].try_into().ok()?)?;
    let mut record = Record::default();
    (record.calibration, record.has_real_shots, record.has_real_misses) =
        (calibration, contents.has_real_shots, contents.has_real_misses);
    for Gun { name, rating, shots } in &contents.guns {
        if let Some(gun) = VirtualGun::all().find(|gun| gun.name() == name) {
            (rating.is_finite() && shots.is_finite() && *shots >= 0.0).then_some(())?;
            record[gun] = Standing { rating: *rating, shots: *shots };
        }
    }
    let up = match contents.up[..] {
        [] => None,
        [x, y, z] => Some(Some(DVec3::new(x, y, z)).filter(|up| up.is_normalized())?),
        _ => return None,
    };
    let [x, y, z, step] = contents.grid[..] else { return None };
    let (origin, step) = (DVec3::new(x, y, z), step as f32);
    let (moments, rest) = contents.moments.as_chunks::<{ 2 * NUMBERS }>();
    (origin.is_finite() && step.is_normal() && step > 0.0 && rest.is_empty()).then_some(())?;
    let moments = moments.iter().map(|bytes| moment(bytes, origin, step)).collect::<Option<Vec<_>>>()?;
    Some(Learner::remembering(moments, up, record))
}

/// A number that is too large for its field becomes the largest, which stands for infinity where that can be.
fn numbers(moment: &Moment, origin: DVec3, step: f32) -> impl Iterator<Item = i16> {
    let place = ((moment.position - origin) / f64::from(step)).round().as_ivec3().to_array();
    let vectors =
        moment.velocities.into_iter().chain([moment.from_enemy.unwrap_or_default()]).chain(moment.future);
    let lengths =
        vectors.flat_map(|vector| vector.to_array()).chain(moment.room).map(move |length| length / step);
    let times = [moment.since_reversal, moment.since_change, moment.since_shot].map(|time| time * STEPS);
    let flags =
        i16::from(moment.from_enemy.is_some()) | i16::from(moment.fired_at) << 1 | i16::from(moment.hit) << 2;
    (place.into_iter().flat_map(|number| [number as i16, (number >> 16) as i16]))
        .chain(lengths.chain(times).map(|number| number.round() as i16))
        .chain([flags, moment.known.into()])
}

fn moment(bytes: &[u8; 2 * NUMBERS], origin: DVec3, step: f32) -> Option<Moment> {
    let (place, rest) = bytes.split_at(12);
    let place =
        DVec3::from_array(std::array::from_fn(|axis| i32::from_le_bytes(place.as_chunks().0[axis]).into()));
    let mut numbers = rest.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
    let mut next = || numbers.next().expect("a moment has this many");
    let mut vector = || Vec3::from_array([(); 3].map(|()| f32::from(next()) * step));
    let (velocities, from_enemy, future) = ([(); 7].map(|()| vector()), vector(), [(); 9].map(|()| vector()));
    let mut unbounded = |unit: f32| match next() {
        i16::MAX => f32::INFINITY,
        number => f32::from(number.max(0)) * unit,
    };
    let room = [(); 4].map(|()| unbounded(step));
    let [since_reversal, since_change, since_shot] = [(); 3].map(|()| unbounded(STEPS.recip()));
    let (flags, known) =
        (next(), u8::try_from(next()).ok().filter(|&known| usize::from(known) <= future.len())?);
    Some(Moment {
        position: origin + place * f64::from(step),
        velocities,
        from_enemy: (flags & 1 != 0).then_some(from_enemy),
        room,
        since_reversal,
        since_change,
        since_shot,
        fired_at: flags & 2 != 0,
        hit: flags & 4 != 0,
        future,
        known,
    })
}
