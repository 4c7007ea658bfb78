//! What `calibrate` tells a person.

use leadshot_engine::proto::ProjectileSpec;
use leadshot_fit::calibration::{Calibration, Rivals, Verdict, significant};

use super::track_files::TrackFiles;

pub fn fit(calibration: &Calibration, spec: &ProjectileSpec, rivals: &Rivals) -> String {
    let Calibration { log, rule, .. } = calibration;
    let mut lines = vec![
        format!("Fitted {} samples of {} flights: {}.", log.samples(), log.flights.len(), rule.name()),
        format!("Worst miss: {}", misses(calibration)),
    ];
    if !rivals.alike.is_empty() {
        lines.push(format!(
            "These fly the same, each with constants of its own: {}.",
            rivals.alike.join(", ")
        ));
    }
    if let Some((least, most)) = rivals.speeds {
        lines.push(format!(
            "These fit as well with a muzzle speed of {} to {}: {}. If the game's speed is not the one printed, give --speed.",
            figure(least, 5),
            figure(most, 5),
            names(&rivals.other_speed)
        ));
    }
    if rivals.capped_launch {
        lines.push("A faster launch that an engine's speed cap cuts at once would look the same, and aim differently. If the game fires faster than the printed speed, give --speed.".to_owned());
    }
    if rivals.distance > 0.0 {
        lines.push(format!(
            "These fit as well, but end up to {} away on a flight twice as long: {}. Longer flights, at elevations far apart, would decide.",
            figure(rivals.distance, 2),
            names(&rivals.apart)
        ));
    }
    if spec.max_speed == 0.0 {
        lines.push(format!("No speed cap shows up to {}, the fastest logged.", figure(log.top_speed(), 3)));
    }
    lines.join("\n")
}

pub fn no_fit(calibration: &Calibration, files: &TrackFiles) -> String {
    let Calibration { log, miss, rule, .. } = calibration;
    let flight = &log.flights[miss.flight];
    let advice = match calibration.verdict {
        Verdict::UnequalSpeeds(least, most) => format!(
            "Each would fit with a muzzle speed of its own, from {} to {}. Fire at one speed from a shooter at rest, start each track at the launch, and check any --speed or --tick.",
            figure(least, 5),
            figure(most, 5)
        ),
        _ => "End each track before it touches anything. Thrust, spin, homing and drag curves are not fitted, and nor is wind. --tolerance accepts a rougher fit.".to_owned(),
    };
    format!(
        "no rule fits. The closest, {}, misses by {}\n{}: the worst is in the flight that starts here, after {} seconds.\n{advice}",
        rule.name(),
        misses(calibration),
        files.place(flight.file, flight.line),
        figure(miss.time, 3)
    )
}

fn misses(Calibration { miss, parabola, tolerance, .. }: &Calibration) -> String {
    let [miss, parabola, tolerance] = [miss.distance, *parabola, *tolerance].map(|value| figure(value, 2));
    format!("{miss}, where {tolerance} is allowed. A plain parabola's is {parabola}.")
}

/// A rule is named once, so a list is empty when it has only rules named before, with other settings.
fn names(names: &[&str]) -> String {
    if names.is_empty() { "other ticks, substeps or constants".to_owned() } else { names.join(", ") }
}

fn figure(value: f64, digits: usize) -> String {
    format!("{:?}", significant(value, digits)).trim_end_matches(".0").to_owned()
}
