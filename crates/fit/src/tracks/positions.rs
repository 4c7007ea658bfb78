//! Finds the columns of a position: names that differ only by an x, a y and a z.

use csv::StringRecord;

/// What a position is called. Sets that are called so come before others, and the one with no name before all.
const POSITION: [&str; 4] = ["pos", "position", "loc", "location"];
/// Other things that have axes. A set with one of these among its words is never taken for the position.
const OTHERS: &str = "vel velocity linvel angvel speed dot delta acc accel acceleration rot rotation ang angle angles angular \
    euler orientation forward facing heading dir direction look view aim quat quaternion scale size force gyro normal";
/// Nor is one in which one of these letters stands just before the axis, as in `vx` and `dx`.
const OTHER_LETTERS: [&str; 6] = ["v", "d", "a", "q", "r", "f"];

/// The columns whose names are the same but for their axis.
pub struct Set {
    /// What comes before the axis, and after it.
    around: (String, String),
    /// Of each axis. More than one is ambiguous.
    columns: [Vec<usize>; 3],
}

impl Set {
    /// Of the axes that it has.
    pub fn count(&self) -> usize {
        self.columns.iter().filter(|columns| !columns.is_empty()).count()
    }

    /// Lower is likelier.
    fn rank(&self) -> u8 {
        match self.words().collect::<Vec<_>>()[..] {
            [] => 0,
            [word] if POSITION.contains(&word) => 1,
            _ => 2,
        }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.around.0.split_whitespace().chain(self.around.1.split_whitespace())
    }

    fn is_other(&self) -> bool {
        let (before, after) = &self.around;
        let ends_in = |letter: &&str| {
            before.rsplit(' ').next() == Some(letter) || before.trim() == "v" || after.trim() == "v"
        };
        OTHER_LETTERS.iter().any(ends_in)
            || self.words().any(|word| OTHERS.split_whitespace().any(|other| other == word))
    }
}

/// `stems` are the names in lower case, with no units, and with a space between words.
pub fn sets(stems: &[String]) -> Vec<Set> {
    /// No game logs more, and this bounds the work on a line that is no header.
    const MOST_SETS: usize = 4096;
    let mut sets = Vec::<Set>::new();
    for (column, stem) in stems.iter().enumerate() {
        for (place, letter) in stem.char_indices().take(64).filter(|found| ('x'..='z').contains(&found.1)) {
            let around = (stem[..place].to_owned(), stem[place + 1..].to_owned());
            let known = sets.iter().position(|set| set.around == around);
            if known.is_none() && sets.len() < MOST_SETS {
                sets.push(Set { around, columns: Default::default() });
            } else if known.is_none() {
                continue;
            }
            let index = known.unwrap_or(sets.len() - 1);
            sets[index].columns[letter as usize - 'x' as usize].push(column);
        }
    }
    sets.retain(|set| (set.count() > 1 || set.rank() < 2) && !set.is_other());
    sets
}

/// The columns x, y and z. An error ends in a verb, for the caller to name the flag after.
pub fn choose(stems: &[String], names: &StringRecord) -> Result<(usize, usize, Option<usize>), String> {
    let mut sets = sets(stems);
    sets.sort_by_key(|set| (set.count() < 2, set.rank()));
    let listed =
        |set: &Set| set.columns.iter().flatten().map(|&column| &names[column]).collect::<Vec<_>>().join(",");
    let set = match &sets[..] {
        [first, second, ..] if second.count() > 1 && first.rank() == second.rank() => {
            return Err(format!(
                "both {} and {} could be the position: choose",
                listed(first),
                listed(second)
            ));
        }
        [first, ..] => first,
        [] => return Err("no column is named x: name the position's".to_owned()),
    };
    let column = |axis: usize| match set.columns[axis][..] {
        [one, other, ..] => Err(format!(
            "both {:?} and {:?} could be the column {}: choose",
            &names[one],
            &names[other],
            ["x", "y", "z"][axis]
        )),
        ref only => Ok(only.first().copied()),
    };
    let required = |axis: usize| {
        column(axis)?.ok_or(format!("no column is named {}: name the position's", ["x", "y"][axis]))
    };
    Ok((required(0)?, required(1)?, column(2)?))
}
