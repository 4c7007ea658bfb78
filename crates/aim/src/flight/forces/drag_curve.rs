//! A factor on quadratic drag that changes with the airspeed.

/// Straight between its points, and level beyond them.
#[derive(Clone, Default)]
pub struct DragCurve {
    /// Increasing speeds, each with its factor. With none, the factor is one.
    pub points: Vec<(f64, f64)>,
}

/// One straight piece of a curve.
#[derive(Clone, Copy)]
pub struct Segment {
    pub lowest: f64,
    pub highest: f64,
    start: (f64, f64),
    slope: f64,
}

impl Segment {
    /// It carries on straight beyond its ends, so that a step which overshoots one stays smooth.
    #[inline]
    pub fn factor(&self, airspeed: f64) -> f64 {
        self.start.1 + self.slope * (airspeed - self.start.0)
    }
}

impl DragCurve {
    /// At a point, the piece below it, since most shots are slowing.
    pub fn segment(&self, airspeed: f64) -> Segment {
        let above = self.points.partition_point(|point| point.0 < airspeed * (1.0 - 1e-12));
        let (low, high) =
            (above.checked_sub(1).map(|below| self.points[below]), self.points.get(above).copied());
        Segment {
            lowest: low.map_or(f64::NEG_INFINITY, |low| low.0),
            highest: high.map_or(f64::INFINITY, |high| high.0),
            start: low.or(high).unwrap_or((0.0, 1.0)),
            slope: low.zip(high).map_or(0.0, |(low, high)| (high.1 - low.1) / (high.0 - low.0)),
        }
    }

    pub fn factor(&self, airspeed: f64) -> f64 {
        self.segment(airspeed).factor(airspeed)
    }

    /// Its least factor and its greatest.
    pub fn range(&self) -> [f64; 2] {
        [f64::min, f64::max].map(|pick| self.points.iter().map(|point| point.1).reduce(pick).unwrap_or(1.0))
    }
}
