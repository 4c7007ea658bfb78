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
/// Steps under this fraction of that extent may be noise too, unless they recur as the jumps between players do.
const LOUDEST_NOISE: f64 = 0.3;
/// A step recurs if one of the next `SOON` is the same to within `ALIKE` of its length.
const SOON: usize = 16;
const ALIKE: f64 = 0.2;
/// A strafer turns back often too, but this fraction of its steps go on much as the one before.
const STEADY: f64 = 0.4;
/// Rows that go back in time more often than one in this many are shuffled, and not in rounds.
const SHORTEST_ROUND: usize = 20;

/// Each track in order of time, with its rounds apart, or else the line at which one is woven.
pub fn in_order(tracks: &[Vec<Row>]) -> Result<Vec<Vec<Row>>, String> {
    let widest = tracks.iter().map(|rows| extent(rows)).fold(0.0, f64::max);
    let mut ordered = Vec::new();
    for rows in tracks {
        let by_rounds = |fault: String| {
            let rounds = || rows.chunk_by(|one, next| one.time <= next.time);
            let apart = (rounds().count() * SHORTEST_ROUND <= rows.len())
                .then(|| rounds().map(|round| sorted(round, widest).ok()).collect());
            apart.flatten().ok_or(fault)
        };
        ordered.extend(sorted(rows, widest).map(|rows| vec![rows]).or_else(by_rounds)?);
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

fn sorted(rows: &[Row], extent: f64) -> Result<Vec<Row>, String> {
    let mut rows = rows.to_vec();
    rows.sort_by(|one, other| one.time.total_cmp(&other.time));
    rows.dedup_by(|one, other| (one.time, one.position) == (other.time, other.position));
    if let Some([first, second]) = rows.array_windows().find(|[first, second]| first.time == second.time) {
        return Err(format!(
            "line {}: line {} has the same track at the same time, elsewhere",
            second.line, first.line
        ));
    }
    match zigzag(&rows, extent) {
        Some(line) => {
            Err(format!("line {line}: its track jumps to and fro, as if several were woven together"))
        }
        None => Ok(rows),
    }
}

/// The line of the first turn back, if the rows zigzag.
fn zigzag(rows: &[Row], extent: f64) -> Option<usize> {
    let steps = || rows.array_windows().map(|[from, to]| (to.line, to.position - from.position));
    let length: f64 = steps().map(|(_, step)| step.length()).sum();
    // Short steps are left out, since one player may have several rows running between the jumps.
    let shortest = (NOISE * extent).max(length / rows.len() as f64 / 2.0);
    let (lines, long): (Vec<_>, Vec<_>) = steps().filter(|(_, step)| step.length() > shortest).unzip();
    let reversals: Vec<_> =
        long.array_windows().zip(lines).filter(|([step, next], _)| step.dot(*next) < 0.0).collect();
    let longer = |[step, next]: &[DVec3; 2]| step.length().max(next.length());
    let undone: f64 = reversals.iter().map(|(pair, _)| -pair[0].dot(pair[1]) / longer(pair)).sum();
    (undone > ZIGZAG * length && reversals.len() >= LEAST_REVERSALS).then_some(())?;

    let usual = quantile(long.iter().map(|step| step.length()).collect(), 0.5)?;
    let share = |counts: &dyn Fn(usize) -> bool| {
        (0..long.len()).filter(|&index| counts(index)).count() as f64 / long.len() as f64
    };
    let recurs = |index: usize, within: usize, fraction: f64| {
        long[index + 1..]
            .iter()
            .take(within)
            .any(|later| later.distance(long[index]) < fraction * long[index].length())
    };
    let is_noise = usual < LOUDEST_NOISE * extent && share(&|index| recurs(index, SOON, ALIKE)) < 0.5;
    // Players in a row are steady too, but the jump back to the first is long.
    let at_reversals = quantile(reversals.iter().map(|(pair, _)| longer(pair)).collect(), 0.5)?;
    let is_strafing = at_reversals < 1.5 * usual && share(&|index| recurs(index, 1, 0.6)) >= STEADY;
    (!is_noise && !is_strafing).then_some(reversals[0].1)
}
