//! Keeps a mixture's components out of walls, by sweeping only a few of them.
//!
//! Those few are spread over the mixture by weight and distance, as k-means++ seeds are. Every
//! component is then confined by the surfaces that the nearest of them met.

use glam::Vec3A;

use super::Mixture;
use crate::forecast::confines::Surfaces;
use crate::model::component::leg_at;

const MOST_SWEPT: usize = 8;
/// A component is not worth a sweep if its weight, times its squared distance in radii from a swept one, is under this.
const NEGLIGIBLE: f32 = 0.01;

impl Mixture<'_> {
    /// Keeps the components out of walls, for shots that land by about `time`.
    pub fn confined(mut self, time: f64) -> Self {
        let confines = self.body.confines.as_ref().and_then(|confines| {
            if self.knows_the_level { confines.without_level() } else { Some(confines.clone()) }
        });
        // A fall has met its walls already.
        let Some(confines) =
            confines.filter(|_| !self.body.corrects_replays() || self.body.time_in_air(time) < time)
        else {
            return self;
        };
        let leg = leg_at(time);
        let ends: Vec<Vec3A> = self.components.iter().map(|component| component.points[leg]).collect();
        let least = NEGLIGIBLE * ((self.problem.forecast_radius() / self.unit) as f32).powi(2);
        // For each component, the nearest that has been swept, and the squared distance to it.
        let (mut swept, mut nearest) = (Vec::<Surfaces>::new(), vec![(usize::MAX, 1e30); ends.len()]);
        while swept.len() < MOST_SWEPT {
            let needs =
                self.components.iter().zip(&nearest).map(|(component, nearest)| component.weight * nearest.1);
            let neediest = needs.enumerate().max_by(|one, other| one.1.total_cmp(&other.1));
            let Some((index, _)) = neediest.filter(|&(_, need)| need > least) else { break };
            for (nearest, end) in nearest.iter_mut().zip(&ends) {
                let apart = end.distance_squared(ends[index]);
                if apart < nearest.1 {
                    *nearest = (swept.len(), apart);
                }
            }
            swept.push(confines.survey(&mut self.in_game(&self.components[index].points)[..=leg]));
        }
        for (index, (sweep, _)) in nearest.into_iter().enumerate() {
            if let Some(surfaces) = swept.get(sweep).filter(|surfaces| !surfaces.is_empty()) {
                let mut points = self.in_game(&self.components[index].points);
                self.stops[index] = confines.confine_by(surfaces, &mut points);
                self.components[index].points = points.map(|(_, point)| self.in_local_frame(point));
            }
        }
        self
    }
}
