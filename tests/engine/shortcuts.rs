//! A shot that is found without a search is the one that the search finds. Asking for alternatives
//! forces the search.

use serde_json::json;
use support::proto::{InterceptRequest, Outcome};
use support::random::{Random, case_count};
use support::{message, simulator, xyz};

use crate::harness::Engine;

fn request(random: &mut Random) -> InterceptRequest {
    let speed = random.scale(10.0, 300.0);
    let (range, pace) = (speed * speed / 10.0 * random.scale(0.01, 1.0), speed * random.scale(0.01, 1.5));
    let mut projectile =
        json!({"speed": speed, "gravity": {"y": -10}, "inherit_velocity": random.pick(&[0, 1])});
    if random.chance(0.7) {
        projectile["quadratic_drag"] = (random.scale(0.01, 20.0) * 10.0 / (speed * speed)).into();
        projectile["wind"] = xyz(random.sometimes(0.3, |random| random.vector(speed / 3.0)));
        projectile["linear_drag"] = random.sometimes(0.2, |random| random.scale(0.001, 0.5)).into();
    }
    let shooter = json!({"velocity": xyz(random.vector(speed / 5.0)), "barrel_length": random.pick(&[0, 1]), "delay": 0.1});
    let acceleration = xyz(random.sometimes(0.2, |random| random.vector(5.0)));
    let target = json!({"position": xyz(random.vector(range)), "velocity": xyz(random.vector(pace)), "acceleration": acceleration});
    let arc = random.pick(&["ARC_CHOICE_UNSPECIFIED", "ARC_CHOICE_HIGH"]);
    message(json!({"shooter": shooter, "target": target, "projectile": projectile, "arc": arc}))
}

#[test]
fn the_shortcut_and_the_search_agree() {
    let engine = Engine::new();
    let requests: Vec<_> = (0..case_count(1500)).map(|seed| request(&mut Random::new(seed))).collect();
    let searched: Vec<_> = requests
        .iter()
        .map(|request| InterceptRequest { include_alternatives: true, ..request.clone() })
        .collect();
    let mut shortened = 0;
    for ((request, quick), slow) in
        requests.iter().zip(engine.solve_all(&requests)).zip(engine.solve_all(&searched))
    {
        assert_eq!(quick.outcome, slow.outcome, "{request:?}");
        if quick.outcome() == Outcome::Hit {
            assert!((quick.hit().flight_time - slow.hit().flight_time).abs() < 1e-3, "{request:?}");
            assert_eq!(simulator::check_hit(request, quick.hit()).err(), None, "{request:?}");
            shortened += usize::from((2..=12).contains(&quick.iterations));
        }
    }
    assert!(shortened > requests.len() / 5, "{shortened}");
}
