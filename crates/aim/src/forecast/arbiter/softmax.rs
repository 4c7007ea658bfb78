//! The one rule by which standings become shares.

/// A source with less than this fraction of the best one's share is not worth its time.
const NEGLIGIBLE: f64 = 0.05;

/// Turns standings, the best first, into shares of which the best has one.
pub fn softmax<T>(standings: &mut [(T, f64)]) {
    let best = standings[0].1;
    for (_, standing) in standings.iter_mut() {
        *standing = Some((*standing - best).exp()).filter(|&share| share >= NEGLIGIBLE).unwrap_or(0.0);
    }
    // Absurd samples give standings that are no numbers.
    standings[0].1 = 1.0;
}
