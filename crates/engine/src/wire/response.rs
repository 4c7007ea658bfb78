//! Solutions as encoded protobuf.

use glam::DVec3;
use leadshot_aim::{NamedContact, Outcome, Shot, Solution, Strategy};

use super::encoding::{Encode, Sink};
use super::proto;
use super::proto::number::{
    contact, intercept_response as response, select_target_response as selection, shot, vec3,
};

impl From<&Outcome> for proto::Outcome {
    fn from(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Hit => Self::Hit,
            Outcome::Unreachable => Self::Unreachable,
            Outcome::IterationLimit => Self::IterationLimit,
            Outcome::Expired => Self::Expired,
            Outcome::OutOfTraverse => Self::OutOfTraverse,
            Outcome::Blocked(_) => Self::Blocked,
            Outcome::TooClose => Self::TooClose,
            Outcome::Unsafe(_) => Self::Unsafe,
            Outcome::Miss => Self::Miss,
        }
    }
}

impl From<Strategy> for proto::Strategy {
    fn from(strategy: Strategy) -> Self {
        match strategy {
            Strategy::ClosedForm => Self::ClosedForm,
            Strategy::ForwardIntegration => Self::ForwardIntegration,
            Strategy::StepHalving => Self::StepHalving,
            Strategy::Bracketing => Self::Bracketing,
            Strategy::Shooting => Self::Shooting,
        }
    }
}

impl Encode for DVec3 {
    #[inline(always)]
    fn write(&self, sink: &mut Vec<u8>) {
        sink.double(vec3::X, self.x);
        sink.double(vec3::Y, self.y);
        sink.double(vec3::Z, self.z);
    }
}

impl Encode for Shot {
    #[inline]
    fn write(&self, sink: &mut Vec<u8>) {
        sink.message(shot::DIRECTION, &self.direction);
        sink.message(shot::LAUNCH_POSITION, &self.launch_position);
        sink.message(shot::LAUNCH_VELOCITY, &self.launch_velocity);
        sink.message(shot::IMPACT_POINT, &self.impact_point);
        sink.double(shot::LAUNCH_TIME, self.launch_time);
        sink.double(shot::FLIGHT_TIME, self.flight_time);
        sink.double(shot::MISS_DISTANCE, self.miss_distance);
        sink.optional_double(shot::YAW, self.angles.map(|angles| angles.yaw));
        sink.optional_double(shot::PITCH, self.angles.map(|angles| angles.pitch));
        sink.optional_double(shot::HIT_PROBABILITY, self.hit_probability);
        self.projectile_path.iter().for_each(|point| sink.message(shot::PROJECTILE_PATH, point));
        self.target_path.iter().for_each(|point| sink.message(shot::TARGET_PATH, point));
        if let Some(effect) = &self.effect {
            sink.string(shot::HITBOX, &effect.hitbox);
            effect.contacts.iter().for_each(|contact| sink.message(shot::CONTACTS, contact));
            effect.burst_point.iter().for_each(|point| sink.message(shot::BURST_POINT, point));
            sink.optional_double(shot::DAMAGE, effect.damage);
        }
        sink.optional_double(shot::MODEL_WEIGHT, self.model_weight);
    }
}

impl Encode for NamedContact {
    fn write(&self, sink: &mut Vec<u8>) {
        sink.double(contact::TIME, self.time);
        sink.message(contact::POSITION, &self.position);
        sink.message(contact::NORMAL, &self.normal);
        sink.string(contact::OBSTACLE, &self.obstacle);
    }
}

/// An `InterceptResponse`.
impl Encode for Solution {
    #[inline]
    fn write(&self, sink: &mut Vec<u8>) {
        sink.integer(response::OUTCOME, proto::Outcome::from(&self.outcome) as u64);
        sink.message(response::SHOT, &self.shot);
        sink.integer(response::STRATEGY, proto::Strategy::from(self.strategy) as u64);
        sink.integer(response::ITERATIONS, self.iterations.into());
        self.alternatives.iter().for_each(|shot| sink.message(response::ALTERNATIVES, shot));
        if let Outcome::Blocked(name) | Outcome::Unsafe(name) = &self.outcome {
            sink.string(response::BLOCKED_BY, name);
        }
        self.ideal_shot.iter().for_each(|shot| sink.message(response::IDEAL_SHOT, &**shot));
    }
}

/// A `SelectTargetResponse`.
impl Encode for Option<(usize, Solution)> {
    fn write(&self, sink: &mut Vec<u8>) {
        sink.integer(selection::CANDIDATE, self.as_ref().map_or(-1, |(index, _)| *index as i64) as u64);
        self.iter().for_each(|(_, solution)| sink.message(selection::RESPONSE, solution));
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;
    use crate::wire::proto::descriptor_of;
    use crate::wire::samples::unset_fields;
    use leadshot_aim::mount::Angles;

    fn full_shot() -> Shot {
        let point = |first: f64| DVec3::new(first, first + 0.25, -first);
        Shot {
            direction: point(1.0),
            launch_position: point(2.0),
            launch_velocity: point(3.0),
            impact_point: point(4.0),
            launch_time: 5.0,
            flight_time: 6.0,
            miss_distance: 7.0,
            angles: Some(Angles { yaw: 8.0, pitch: 9.0 }),
            hit_probability: Some(0.0),
            model_weight: Some(0.0),
            projectile_path: vec![point(11.0); 9],
            target_path: vec![point(12.0); 9],
            effect: Some(Box::new(leadshot_aim::Effect {
                hitbox: "head".to_owned(),
                contacts: vec![
                    NamedContact {
                        time: 1.0,
                        position: point(2.0),
                        normal: point(3.0),
                        obstacle: "floor".to_owned()
                    };
                    2
                ],
                burst_point: Some(point(15.0)),
                damage: Some(0.0),
            })),
        }
    }

    #[test]
    fn every_field_of_a_response_is_written_as_prost_writes_it() {
        let solution = Solution {
            outcome: Outcome::Blocked("wall".to_owned()),
            shot: full_shot(),
            strategy: Strategy::Bracketing,
            iterations: 300,
            alternatives: vec![full_shot(), full_shot()],
            ideal_shot: Some(Box::new(full_shot())),
            wave: None,
            overspeed: None,
        };
        let mut bytes = Vec::new();
        Some((200, solution)).write(&mut bytes);
        assert_eq!(proto::SelectTargetResponse::decode(&bytes[..]).unwrap().encode_to_vec(), bytes);
        assert_eq!(unset_fields(descriptor_of::<proto::SelectTargetResponse>(), &bytes), [""; 0]);
    }

    #[test]
    fn any_field_number_has_prosts_key() {
        for number in [1, 15, 16, 2047, 2048] {
            let (mut ours, mut prosts) = (Vec::new(), Vec::new());
            ours.double(number, 1.5);
            ours.integer(number, 300);
            ours.string(number, "text");
            prost::encoding::double::encode(number, &1.5, &mut prosts);
            prost::encoding::uint64::encode(number, &300, &mut prosts);
            prost::encoding::string::encode(number, &"text".to_owned(), &mut prosts);
            assert_eq!(ours, prosts);
        }
    }
}
