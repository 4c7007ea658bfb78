//! What `calibrate` tells a person.

use leadshot_engine::proto::ProjectileSpec;
use leadshot_fit::calibration::{Calibration, Doubt, Rivals, Verdict, significant};

use super::track_files::TrackFiles;

pub fn fit(calibration: &Calibration, spec: &ProjectileSpec, rivals: &Rivals) -> String {
    let Calibration { log, rule, .. } = calibration;
    let mut lines = vec![
        format!("Fitted {} samples of {} flights: {}.", log.samples(), log.flights.len(), rule.name()),
        format!("Worst miss: {}", misses(calibration)),
    ];
    if calibration.start > 0.0 {
        lines.push(format!(
            "Each flight's first row is {} seconds after its launch.",
            figure(calibration.start, 4)
        ));
    }
    if !rivals.names.is_empty() {
        lines.push(format!(
            "These fit as well, each with constants of its own, and end within {} of it on a flight twice as long: {}.",
            figure(rivals.distance, 2),
            rivals.names.join(", ")
        ));
    }
    if !spec.attractors.is_empty() {
        lines.push("The planet's radius is the most that the flights allow.".to_owned());
    }
    if spec.max_speed == 0.0 {
        lines.push(format!("No speed cap shows up to {}, the fastest logged.", figure(log.top_speed(), 3)));
    }
    lines.join("\n")
}

pub fn undecided(doubt: &Doubt) -> String {
    let cause = match doubt {
        Doubt::Rule([one, other], distance) => format!(
            "Both {one} and {other} fit, and end {} apart on a flight twice as long. Add flights at elevations far apart, such as 5, 30 and 60 degrees, each on a bearing of its own and as long as can be. If a cap cuts the launch, no flight will do: name the engine or the loop's order with --rule.",
            figure(*distance, 2)
        ),
        Doubt::Speed([one, other], [first, second]) => format!(
            "Both {one} at a muzzle speed of {} and {other} at {} fit. Give the game's with --speed.",
            figure(*first, 6),
            figure(*second, 6)
        ),
        Doubt::Cap(speed) => format!(
            "They start at a speed of {}, and so would a faster launch that a speed cap cuts at once, which aims differently. Give the game's muzzle speed with --speed, or add a dive that gets faster than its launch.",
            figure(*speed, 5)
        ),
        Doubt::Start([one, other], seconds) => {
            let (seconds, other) =
                (figure(*seconds, 7), if one == other { "the same with other numbers" } else { other });
            format!(
                "They fit {one} if each first row is the launch, and {other} if it is {seconds} seconds later. Say which with --start 0 or --start {seconds}."
            )
        }
    };
    format!("the flights do not decide. {cause}")
}

pub fn no_fit(calibration: &Calibration, files: &TrackFiles) -> String {
    let Calibration { log, miss, rule, .. } = calibration;
    let flight = &log.flights[miss.flight];
    let advice = match calibration.verdict {
        Verdict::UnequalSpeeds(least, most) => format!(
            "Each would fit with a muzzle speed of its own, from {} to {}. Fire at one speed from a shooter at rest, start each track at the launch or give --start, and give --speed if a cap may cut the launch.",
            figure(least, 5),
            figure(most, 5)
        ),
        _ => "End each track before it touches anything. Thrust, homing, drag curves, wind under quadratic drag and a second planet are not fitted. --tolerance accepts a rougher fit.".to_owned(),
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

fn figure(value: f64, digits: usize) -> String {
    format!("{:?}", significant(value, digits)).trim_end_matches(".0").to_owned()
}
