//! Hit rates as text.

use leadshot_fit::calibration::significant;
use leadshot_fit::training::trials::{Aimer, DISTANCES, Weapon};
use leadshot_fit::training::{Comparison, Entry, Rate};

const FLIGHT_TIMES: u32 = 7;
const BAR: f64 = 50.0;

fn name(aimer: &Aimer) -> String {
    match aimer {
        Aimer::NoLead => "No lead".to_owned(),
        Aimer::Linear { window, level } => {
            format!("Linear, {window} s{}", if *level { ", level" } else { "" })
        }
        Aimer::Predictor(None) => "History, no model".to_owned(),
        Aimer::Predictor(Some(_)) => "History, model".to_owned(),
        Aimer::Learner => "Learning in play".to_owned(),
    }
}

fn percent(rate: Rate) -> String {
    format!("{:5.1}% ± {:4.1}", 100.0 * rate.fraction, 100.0 * rate.margin)
}

pub fn rates(comparison: &Comparison<'_>, weapon: Weapon) -> String {
    let (shots, speed, radius) =
        (comparison.trials.len(), significant(weapon.speed, 4), significant(weapon.radius, 4));
    let mut text = format!(
        "{shots} shots at speed {speed} and radius {radius}. Nobody dodges them, and no wall blocks them.\n\n"
    );
    text += "Aim                    Hits (95% interval)   To the best classic\n";
    text.extend(comparison.entries.iter().map(|entry| row(&name(&entry.aimer), comparison, entry)));
    // A learner starts from nothing, so its later shots say more.
    let later = comparison.second_half();
    let learners = later.entries.iter().filter(|entry| matches!(entry.aimer, Aimer::Learner));
    text.extend(learners.map(|entry| row("  in the second half", &later, entry)));
    text
}

fn row(label: &str, comparison: &Comparison<'_>, entry: &Entry) -> String {
    let [rate, best] = [entry, comparison.best_classic()].map(|entry| comparison.rate(entry, |_, _| true));
    let ratio =
        if best.fraction > 0.0 { format!("{:.2}", rate.fraction / best.fraction) } else { "-".to_owned() };
    format!("{label:<22} {:<21} {ratio}\n", percent(rate))
}

pub fn plot(comparison: &Comparison<'_>) -> String {
    let mut text = "Hits by flight time\n".to_owned();
    let width = (DISTANCES.end - DISTANCES.start) / f64::from(FLIGHT_TIMES);
    for from in (0..FLIGHT_TIMES).map(|step| DISTANCES.start + width * f64::from(step)) {
        let mut label = format!("{from:.1}-{:.1} s", from + width);
        for (entry, mark) in
            [comparison.best_classic()].into_iter().chain(comparison.predictors()).zip(["░", "▒", "█", "▓"])
        {
            let rate = comparison.rate(entry, |trial, _| (from..from + width).contains(&trial.distance));
            if rate.shots > 0 {
                let bar = mark.repeat((rate.fraction * BAR).round() as usize);
                text += &format!(
                    "{:<10} {:<22} {} {bar}\n",
                    std::mem::take(&mut label),
                    name(&entry.aimer),
                    percent(rate)
                );
            }
        }
    }
    text
}

pub fn calibration(comparison: &Comparison<'_>) -> String {
    let mut text = "hit_probability        Range      Shots  Claimed   Hits\n".to_owned();
    for entry in comparison.predictors() {
        for fifths in (0..5).map(|fifth| fifth..fifth + 1).chain(std::iter::once(0..5)) {
            let rate = comparison.rate(entry, |_, score| {
                fifths.contains(&((5.0 * score.chance.unwrap_or(0.0)) as u32).min(4))
            });
            if rate.shots > 0 {
                let range = format!("{}-{}%", 20 * fifths.start, 20 * fifths.end);
                text += &format!(
                    "{:<22} {range:<8} {:>7}   {:5.1}%  {}\n",
                    name(&entry.aimer),
                    rate.shots,
                    100.0 * rate.claimed,
                    percent(rate)
                );
            }
        }
    }
    text
}
