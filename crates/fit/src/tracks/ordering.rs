//! Puts each track's rows in order of time, and finds tracks that are really several woven together:
//! rounds whose clocks restart, or players who share a name.

use glam::DVec3;
use leadshot_aim::track::teleports::quantile;

use super::rows::Row;

/// A track is woven if this fraction of its length is undone by the very next step. Players turn back
/// too, but in recordings of three games that is under a twentieth.
const ZIGZAG: f64 = 0.25;
/// A few turns back are a player going to and fro through a teleporter.
const LEAST_REVERSALS: usize = 6;
/// Steps under this fraction of the widest track's extent may be noise in the position of one who stands still.
const NOISE: f64 = 0.002;
/// A row's own player is taken to have the nearest of this many rows after it.
const MOST_PLAYERS: usize = 16;
/// A jump to another player is this many times as long as the usual step to that row, which noise seldom is.
const JUMP: f64 = 8.0;
/// A strafer turns back often too, but this fraction of its steps go on much as the one before.
const STEADY: f64 = 0.4;
/// Rows that go back in time more often than one in this many are shuffled, and not in rounds.
const SHORTEST_ROUND: usize = 20;

/// Each track in order of time, with its rounds apart, or else the line at which one is woven.
pub fn in_order(tracks: &[Vec<Row>]) -> Result<Vec<Vec<Row>>, String> {
    let noise = NOISE * tracks.iter().map(|rows| extent(rows)).fold(0.0, f64::max);
    let mut ordered = Vec::new();
    for rows in tracks {
        let by_rounds = |fault: String| {
            let rounds = || rows.chunk_by(|one, next| one.time <= next.time);
            let apart = (rounds().count() * SHORTEST_ROUND <= rows.len())
                .then(|| rounds().map(|round| sorted(round, noise).ok()).collect());
            apart.flatten().ok_or(fault)
        };
        ordered.extend(sorted(rows, noise).map(|rows| vec![rows]).or_else(by_rounds)?);
    }
    Ok(ordered)
}

/// Without the farthest rows each way, since games park the dead far off the map.
fn extent(rows: &[Row]) -> f64 {
    let corner =
        |share: f64| {
            DVec3::from([0, 1, 2].map(|axis| {
                quantile(rows.iter().map(|row| row.position[axis]).collect(), share).unwrap_or(0.0)
            }))
        };
    corner(0.1).distance(corner(0.9))
}

fn sorted(rows: &[Row], noise: f64) -> Result<Vec<Row>, String> {
    let mut rows = rows.to_vec();
    rows.sort_by(|one, other| one.time.total_cmp(&other.time));
    rows.dedup_by(|one, other| (one.time, one.position) == (other.time, other.position));
    if let Some([first, second]) = rows.array_windows().find(|[first, second]| first.time == second.time) {
        return Err(format!(
            "line {}: line {} has the same track at the same time, elsewhere",
            second.line, first.line
        ));
    }
    match zigzag(&rows, noise) {
        Some(line) => {
            Err(format!("line {line}: its track jumps to and fro, as if several were woven together"))
        }
        None => Ok(rows),
    }
}

/// The line of the first turn back, if the rows zigzag.
fn zigzag(rows: &[Row], noise: f64) -> Option<usize> {
    let steps = || rows.array_windows().map(|[from, to]| (to.line, to.position - from.position));
    let length: f64 = steps().map(|(_, step)| step.length()).sum();
    let to_nearest = |(index, row): (usize, &Row)| {
        let later = rows[index + 1..].iter().take(MOST_PLAYERS);
        later.map(|other| other.position.distance_squared(row.position)).reduce(f64::min)
    };
    let own_step = quantile(rows.iter().enumerate().filter_map(to_nearest).collect(), 0.5)?.sqrt();
    // Short steps are left out, since one player may have several rows running between the jumps.
    let shortest = noise.max(length / rows.len() as f64 / 2.0).max(JUMP * own_step);
    let long: Vec<_> = steps().filter(|(_, step)| step.length() > shortest).collect();
    let steady =
        long.array_windows().filter(|[(_, step), (_, next)]| step.distance(*next) < 0.6 * step.length());
    if steady.count() as f64 >= STEADY * long.len() as f64 {
        return None;
    }
    let reversals = || long.array_windows().filter(|[(_, step), (_, next)]| step.dot(*next) < 0.0);
    let undone: f64 =
        reversals().map(|[(_, step), (_, next)]| -step.dot(*next) / step.length().max(next.length())).sum();
    reversals()
        .next()
        .filter(|_| undone > ZIGZAG * length && reversals().count() >= LEAST_REVERSALS)
        .map(|[(line, _), _]| *line)
}
