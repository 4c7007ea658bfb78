//! `Handicap`.

use leadshot_aim::{Handicap, Inaccuracy};

use super::error::Reason;
use super::proto::handicap::Inaccuracy as InaccuracySpec;
use super::refusal::Refusal;
use super::{check, proto};

/// `radii` is the target's and the projectile's together.
pub fn handicap(spec: proto::Handicap, radii: f64) -> Result<Handicap, Refusal> {
    let inaccuracy = match spec.inaccuracy {
        Some(InaccuracySpec::Spread(degrees)) => {
            Some(Inaccuracy::Spread(check::between(degrees, "handicap.spread", 0.0..=180.0)?))
        }
        Some(InaccuracySpec::Accuracy(fraction)) => {
            let fraction = check::between(fraction, "handicap.accuracy", 0.0..=1.0)?;
            check::needs("handicap.accuracy", radii > 0.0, "target.radius or projectile.radius")?;
            Some(Inaccuracy::Accuracy(fraction))
        }
        None => None,
    };
    if inaccuracy.is_some() && spec.seed.is_none() {
        let complaint = "is required with handicap.spread or handicap.accuracy";
        return Err(Refusal::new(Reason::MissingField, "handicap.seed", complaint));
    }
    Ok(Handicap {
        seed: spec.seed.unwrap_or_default(),
        lead_fraction: check::non_negative(spec.lead_fraction.unwrap_or(1.0), "handicap.lead_fraction")?,
        inaccuracy,
    })
}
