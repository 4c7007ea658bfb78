//! A gun at the origin against a dodger, one shot at a time, with hits judged here.

use glam::DVec3;
use serde_json::{Value, json};

use super::dodger::{Build, Dodger};
use super::mesh::to_segment;
use super::proto::InterceptResponse;
use super::random::Random;
use super::server::unpack;
use super::world::Ticker;
use super::{merged, vector, xyz};

pub const TICK: f64 = 1.0 / 30.0;
/// Seconds that a shot takes at the dodger's usual range.
const FLIGHT: f64 = 0.9;
const TICKS_A_SHOT: u32 = 36;
/// Its track is forgotten after this many shots, as if it had died.
const SHOTS_A_LIFE: usize = 12;

pub struct Duel {
    pub dodger: Dodger,
    /// Laid over each request.
    pub changes: Value,
    /// Empty for no learning.
    pub learn_as: &'static str,
    /// The fraction of true hits that the game counts, which is less if its hitboxes are not as it says.
    pub counted: f64,
    pub answers: Vec<InterceptResponse>,
    pub ticks: u32,
    pub random: Random,
}

#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub hits: f64,
    /// The mean `hit_probability`.
    pub claimed: f64,
}

impl Duel {
    pub fn new(build: Build, seed: u64) -> Self {
        Self {
            dodger: Dodger::new(build, seed),
            changes: json!({}),
            learn_as: "bot",
            counted: 1.0,
            answers: Vec::new(),
            ticks: 0,
            random: Random::new(seed + 1),
        }
    }

    pub fn shot_speed(&self) -> f64 {
        self.dodger.build.range / FLIGHT
    }

    pub fn play(&mut self, world: &mut impl Ticker, shots: usize) -> Score {
        let (mut tick, mut score) = (
            json!({"forget": ["bot"], "observations": self.fly(DVec3::ZERO).0}),
            Score { hits: 0.0, claimed: 0.0 },
        );
        for count in 1..=shots {
            let Build { up, radius, .. } = self.dodger.build;
            let request = json!({"target": {"radius": radius, "history": {"up": xyz(up), "track": "bot"}}, "projectile": {"speed": self.shot_speed()}});
            tick["requests"] = json!([merged(request, &self.changes)]);
            let mut response = world.tick(tick);
            assert_eq!(response.errors, []);
            self.answers.push(unpack(response.results.remove(0)).unwrap());
            let (shot, time) =
                (self.answers[self.answers.len() - 1].attempt().clone(), f64::from(self.ticks) * TICK);
            let (seen, hit) = self.fly(vector(shot.launch_velocity));
            let fired = json!({"track": "bot", "time": time, "launch_position": {}, "launch_velocity": xyz(vector(shot.launch_velocity)), "hit": hit, "hit_probability": shot.hit_probability});
            tick = json!({"observations": seen, "fired": [fired]});
            if count % SHOTS_A_LIFE == 0 {
                world.tick(tick);
                tick = json!({"forget": ["bot"], "observations": self.fly(DVec3::ZERO).0});
            }
            score.hits += f64::from(hit) / shots as f64;
            score.claimed += shot.hit_probability() / shots as f64;
        }
        score
    }

    /// The hits of an aim at anywhere that the dodger can reach.
    pub fn play_at_random(&mut self, shots: usize) -> f64 {
        let hit = |_: &usize| {
            let (Build { up, speed, moves, .. }, place) = (self.dodger.build, self.dodger.position);
            let flies = moves.iter().any(|&(_, climb, _)| climb != 0.0);
            let drift = up.cross(place).normalize() * self.random.uniform(-1.0, 1.0)
                + up * self.random.uniform(-1.0, 1.0) * f64::from(flies);
            self.fly((place + drift * speed * FLIGHT).normalize() * self.shot_speed()).1
        };
        (0..shots).filter(hit).count() as f64 / shots as f64
    }

    /// Plays until the gun is ready again, and returns the observations and whether the shot hit.
    fn fly(&mut self, velocity: DVec3) -> (Vec<Value>, bool) {
        let (made, mut seen, mut hit) = (self.dodger.see_shot(), Vec::new(), false);
        for step in 0..TICKS_A_SHOT {
            let before = velocity * f64::from(step) * TICK - self.dodger.position;
            self.dodger.step(TICK);
            let after = velocity * f64::from(step + 1) * TICK - self.dodger.position;
            hit |= to_segment(DVec3::ZERO, before, after) <= self.dodger.build.radius;
            self.ticks += 1;
            let (time, position) = (f64::from(self.ticks) * TICK, xyz(self.dodger.position));
            seen.push(json!({"track": "bot", "time": time, "position": position, "learn_as": self.learn_as, "enemy_position": {}}));
        }
        hit &= self.random.chance(self.counted);
        if hit {
            self.dodger.take_hit(made);
        }
        (seen, hit)
    }
}
