//! What the playground draws of levels and terrain.

use leadshot_aim::WorkBudget;
use leadshot_aim::scene::{Nearby, SceneView};

use super::surroundings::SharedSurroundings;
use super::unanswered::{JSON_COST, Unanswered, reading_work};
use crate::library::Library;
use crate::wire::{GeometryQuery, Refusal, write_geometry};

/// About as many as a page can redraw while something is dragged.
const MOST_PIECES: usize = 10_000;
/// Units of work in writing one piece's numbers.
const WRITING_WORK: u64 = 20;

/// Appends the answer to a query, both in JSON. The empty query, `{}`, asks for the levels' names.
pub fn geometry(
    library: &Library,
    text: &[u8],
    work: &WorkBudget<'_>,
    output: &mut Vec<u8>,
) -> Result<(), Unanswered> {
    work.pay(JSON_COST * reading_work(text.len()))?;
    if text == b"{}" {
        let names: Vec<&String> = library.levels.keys().collect();
        serde_json::to_writer(output, &names).expect("a Vec takes any bytes");
        return Ok(());
    }
    let GeometryQuery { surroundings, line, radius } = GeometryQuery::read(text)?;
    let surroundings = SharedSurroundings::new(surroundings);
    let nearby = match surroundings.prepare(library, work)?.as_ref().map_err(Refusal::clone)? {
        Some(scene) => Nearby::find(SceneView::new(scene, &[]), line, radius, MOST_PIECES, work)?,
        None => Nearby { pieces: Vec::new(), radius },
    };
    work.pay(WRITING_WORK * nearby.pieces.len() as u64)?;
    write_geometry(&nearby, output);
    Ok(())
}
