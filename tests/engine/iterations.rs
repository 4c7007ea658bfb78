//! `limits.max_iterations` bounds all the searching behind a response, and running out is never
//! taken for anything else.

use serde_json::json;
use support::mesh::Mesh;
use support::proto::{InterceptRequest, Outcome};
use support::{corpus, merged, message};

use crate::harness::Engine;

#[test]
fn fewer_iterations_give_the_same_outcome_a_hit_or_the_limit() {
    let level = Mesh::landscape(120.0, 12, 20);
    let engine = Engine::new().and_model().and_level(&level);
    let mut cut_short = 0;
    for seed in (0..1500).filter(|seed| seed % 20 > 4) {
        let limited = |most: u32| {
            let changes = json!({"limits": {"max_iterations": most}, "include_alternatives": false});
            engine.call(message::<InterceptRequest>(merged(corpus::call(seed).1, &changes)))
        };
        let Ok(whole) = limited(1_000_000) else { continue };
        for most in [1, 3, 10, whole.iterations / 2 + 1, whole.iterations.max(2) - 1] {
            let response = limited(most).unwrap();
            assert!(response.iterations <= most, "seed {seed}");
            let allowed = [whole.outcome(), Outcome::IterationLimit];
            assert!(
                allowed.contains(&response.outcome()) || response.outcome() == Outcome::Hit,
                "seed {seed} with {most}: {response:?}"
            );
            cut_short += u32::from(response.outcome() == Outcome::IterationLimit);
        }
    }
    assert!(cut_short > 1000, "{cut_short}");
}

#[test]
fn a_history_counts_every_search_and_keeps_a_hit_that_is_in_hand() {
    let engine = Engine::new();
    let history = json!({"up": {"z": 1}, "times": [0, 0.5, 1], "positions": [20, 0, 0, 20, 2, 0, 20, 4, 0]});
    let solve = |most: u32| {
        engine.solve(json!({"target": {"radius": 0.5, "history": history}, "projectile": {"speed": 40}, "limits": {"max_iterations": most}}))
    };
    let whole = solve(0);
    let first_hit = (1..).map(solve).find(|response| response.outcome() == Outcome::Hit).unwrap();
    assert!(2 * first_hit.iterations <= whole.iterations + 2, "{first_hit:?}\n{whole:?}");
    assert!(first_hit.hit().hit_probability() < whole.hit().hit_probability());
    assert!((first_hit.iterations..whole.iterations).all(|most| solve(most).outcome() == Outcome::Hit));
}
