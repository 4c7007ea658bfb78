//! Searches along one number, for functions of which nothing is known but their values.

/// Closes in, by so many halvings, on the edge between a number that `holds` and one that does not. Gives the
/// last two, in that order.
pub fn bisect(
    [mut inside, mut outside]: [f64; 2],
    halvings: u32,
    mut holds: impl FnMut(f64) -> bool,
) -> [f64; 2] {
    for _ in 0..halvings {
        let middle = inside.midpoint(outside);
        *if holds(middle) { &mut inside } else { &mut outside } = middle;
    }
    [inside, outside]
}

/// Golden-section search for where a function with one minimum between two ends is least, and its value there.
pub fn minimise(
    [mut near, mut far]: [f64; 2],
    steps: u32,
    mut function: impl FnMut(f64) -> f64,
) -> (f64, f64) {
    const GOLDEN: f64 = 0.381_966_011_250_105;
    let first = near + (far - near) * GOLDEN;
    let mut least = (first, function(first));
    for _ in 0..steps {
        let next = least.0 + (far - least.0) * GOLDEN;
        match function(next) {
            value if value < least.1 => (near, least) = (least.0, (next, value)),
            _ => (near, far) = (next, near),
        }
    }
    least
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_is_bracketed_from_either_side() {
        assert_eq!(bisect([0.0, 8.0], 3, |x| x < 2.5), [2.0, 3.0]);
        assert_eq!(bisect([8.0, 0.0], 3, |x| x > 2.5), [3.0, 2.0]);
    }

    #[test]
    fn a_minimum_is_found_at_a_corner_or_an_end() {
        for at in [0.0, 0.1, 2.0, 4.9, 5.0] {
            let (found, value) = minimise([0.0, 5.0], 30, |x| (x - at).abs());
            assert!((found - at).abs() < 1e-5 && value < 1e-5, "{at}: {found}");
        }
    }
}
