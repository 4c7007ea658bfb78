//! The flags that set the ceilings on one request.

use leadshot_engine::Ceilings;

use crate::flags;

const DEFAULT: Ceilings = Ceilings::DEFAULT;

#[derive(clap::Args)]
#[command(next_help_heading = "Ceilings on a request")]
pub struct CeilingFlags {
    /// The highest limits.max_iterations
    #[arg(long, env = "LEADSHOT_MAX_ITERATIONS", value_name = "N", default_value_t = DEFAULT.max_iterations)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_iterations: u32,

    /// The highest limits.max_time
    #[arg(long, env = "LEADSHOT_MAX_TIME", value_name = "SECONDS", default_value_t = DEFAULT.max_time)]
    #[arg(value_parser = flags::positive)]
    max_time: f64,

    /// The highest limits.tolerance
    #[arg(long, env = "LEADSHOT_MAX_TOLERANCE", value_name = "LENGTH", default_value_t = DEFAULT.max_tolerance)]
    #[arg(value_parser = flags::positive)]
    max_tolerance: f64,

    /// The highest limits.step
    #[arg(long, env = "LEADSHOT_MAX_STEP", value_name = "SECONDS", default_value_t = DEFAULT.max_step)]
    #[arg(value_parser = flags::positive)]
    max_step: f64,

    /// The highest path_points
    #[arg(long, env = "LEADSHOT_MAX_PATH_POINTS", value_name = "N", default_value_t = DEFAULT.max_path_points)]
    max_path_points: u32,

    /// The most requests in a batch or a tick, and the most observations, fired shots or tracks to forget
    #[arg(long, env = "LEADSHOT_MAX_BATCH_ITEMS", value_name = "N", default_value_t = DEFAULT.max_batch_items)]
    max_batch_items: u32,

    /// The most shots in a volley
    #[arg(long, env = "LEADSHOT_MAX_VOLLEY_SHOTS", value_name = "N", default_value_t = DEFAULT.max_volley_shots)]
    max_volley_shots: u32,

    /// The most obstacles in one set of surroundings or one world, and the most ids in a list of them
    #[arg(long, env = "LEADSHOT_MAX_OBSTACLES", value_name = "N", default_value_t = DEFAULT.max_obstacles)]
    max_obstacles: u32,

    /// The most memory for the meshes, heightfields and voxels of one set of surroundings or one tick
    #[arg(long, env = "LEADSHOT_MAX_SHAPE_BYTES", value_name = "BYTES", default_value_t = DEFAULT.max_shape_bytes)]
    max_shape_bytes: u32,

    /// The most waypoints in a request, over all its candidates
    #[arg(long, env = "LEADSHOT_MAX_WAYPOINTS", value_name = "N", default_value_t = DEFAULT.max_waypoints)]
    max_waypoints: u32,

    /// The most hitboxes of one target
    #[arg(long, env = "LEADSHOT_MAX_HITBOXES", value_name = "N", default_value_t = DEFAULT.max_hitboxes)]
    max_hitboxes: u32,

    /// The most candidates in a SelectTarget or AssignTargets call, and the most gunners
    #[arg(long, env = "LEADSHOT_MAX_CANDIDATES", value_name = "N", default_value_t = DEFAULT.max_candidates)]
    max_candidates: u32,

    /// The most pairs of a gunner and a candidate in its range, in one AssignTargets call
    #[arg(long, env = "LEADSHOT_MAX_PAIRS", value_name = "N", default_value_t = DEFAULT.max_pairs)]
    max_pairs: u32,

    /// The most tracks that one world remembers
    #[arg(long, env = "LEADSHOT_MAX_TRACKS", value_name = "N", default_value_t = DEFAULT.max_tracks)]
    max_tracks: u32,

    /// The most samples that a world keeps of one track, however many its last 10 seconds have
    #[arg(long, env = "LEADSHOT_MAX_TRACK_SAMPLES", value_name = "N", default_value_t = DEFAULT.max_track_samples)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_track_samples: u32,

    /// The most names that one world learns. The one that has been out of use longest makes way
    #[arg(long, env = "LEADSHOT_MAX_LEARNT_NAMES", value_name = "N", default_value_t = DEFAULT.max_learnt_names)]
    max_learnt_names: u32,

    /// The memory that one world's learnt names share. The oldest moments make way
    #[arg(long, env = "LEADSHOT_MAX_LEARNT_BYTES", value_name = "BYTES", default_value_t = DEFAULT.max_learnt_bytes)]
    max_learnt_bytes: u32,
}

impl CeilingFlags {
    /// `others` gives the ceilings that have no flag here.
    pub fn over(&self, others: Ceilings) -> Ceilings {
        Ceilings {
            max_iterations: self.max_iterations,
            max_time: self.max_time,
            max_tolerance: self.max_tolerance,
            max_step: self.max_step,
            max_path_points: self.max_path_points,
            max_batch_items: self.max_batch_items,
            max_volley_shots: self.max_volley_shots,
            max_obstacles: self.max_obstacles,
            max_shape_bytes: self.max_shape_bytes,
            max_waypoints: self.max_waypoints,
            max_hitboxes: self.max_hitboxes,
            max_candidates: self.max_candidates,
            max_pairs: self.max_pairs,
            max_tracks: self.max_tracks,
            max_track_samples: self.max_track_samples,
            max_learnt_names: self.max_learnt_names,
            max_learnt_bytes: self.max_learnt_bytes,
            ..others
        }
    }
}
