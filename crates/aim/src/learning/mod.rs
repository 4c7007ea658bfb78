//! What a world learns while it is played, with no training step.
//!
//! A [`Learner`] belongs to a name. Its memory holds moments of movement and what followed each, and a
//! forecast replays those most like the present. Its record says how each virtual gun would have done.
//! A [`TrackObserver`] feeds it from one track. Nothing here has a length or a speed in it.

mod calibration;
mod fired;
mod keys;
mod learner;
mod memory;
mod moment;
mod neighbours;
mod observer;
mod record;
mod scale;
mod scorecard;
mod trend;
mod views;
mod wave;

pub use calibration::Calibration;
pub use fired::FiredShot;
pub use learner::{Learner, LearnerSnapshot};
pub use memory::Capacity;
pub use moment::{Moment, Told};
pub use observer::TrackObserver;

pub use neighbours::{random_component, replay};
pub use record::{GUNS, Record, Standing, VirtualGun};
pub use scale::Scale;

pub use views::View;
pub use wave::{Contest, Pass, VirtualShot, Wave};
