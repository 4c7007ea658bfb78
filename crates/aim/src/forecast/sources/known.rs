//! What every source has to go by.

use crate::budget::WorkBudget;
use crate::forecast::body::Body;
use crate::forecast::tuning::Tuning;
use crate::history::History;
use crate::problem::Problem;

pub struct Known<'a> {
    pub history: &'a History,
    pub body: Body<'a>,
    pub tuning: &'a Tuning,
    pub problem: &'a Problem<'a>,
    pub work: &'a WorkBudget<'a>,
}
