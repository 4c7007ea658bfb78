//! A guard who walks a round in a world, and is shot at.

use serde_json::{Value, json};

use super::proto::InterceptResponse;
use super::random::Random;
use super::server::unpack;
use super::world::Ticker;
use super::{players, vector, xyz};

/// A patrol that is shot at every half second.
pub struct Patrol {
    pub track: &'static str,
    pub learn_as: &'static str,
    pub model: &'static str,
}

pub const GUARD: Patrol = Patrol { track: "a", learn_as: "guard", model: "" };

impl Patrol {
    pub fn seen(&self, time: f64) -> Value {
        json!({"track": self.track, "learn_as": self.learn_as, "time": time, "position": xyz(players::patrol(time))})
    }

    pub fn request(&self) -> Value {
        let history = json!({"up": {"z": 1}, "track": self.track, "model": self.model});
        json!({"shooter": {"position": {"x": -15, "y": 3, "z": 6}}, "target": {"radius": 0.5, "history": history}, "projectile": {"speed": 25}})
    }

    /// The fraction of the shots that hit, over lives of two seconds: too short to see it go round.
    pub fn play(&self, world: &mut impl Ticker, lives: u32) -> f64 {
        let (random, mut hits) = (&mut Random::new(world.sequence()), 0.0);
        for _ in 0..lives {
            let start = random.uniform(0.0, 100.0);
            world.tick(json!({"forget": [self.track]}));
            for half in 0..4 {
                let times = (1..=10).map(|step| start + f64::from(10 * half + step) * 0.05);
                let tick = json!({"observations": times.map(|time| self.seen(time)).collect::<Vec<_>>(), "requests": [self.request()]});
                let answer = unpack(world.tick(tick).results.remove(0)).unwrap();
                hits += f64::from(hits_patrol(&answer, start + f64::from(half + 1) * 0.5));
            }
        }
        hits / f64::from(4 * lives)
    }
}

fn hits_patrol(answer: &InterceptResponse, now: f64) -> bool {
    let (from, velocity) = (vector(answer.hit().launch_position), vector(answer.hit().launch_velocity));
    (0..1000)
        .map(|step| f64::from(step) * 0.002)
        .any(|time| (from + velocity * time).distance(players::patrol(now + time)) <= 0.5)
}
