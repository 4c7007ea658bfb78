//! The ways to search for the roots of a gap. Each visits flight times in order, from the start of
//! a range to its end, and knows nothing of what flies or what is shot at.

pub mod bracketing;
pub mod closed_form;
pub mod forward_integration;
pub mod step_halving;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    ClosedForm,
    ForwardIntegration,
    StepHalving,
    Bracketing,
    /// Bracketing over trial shots, and a fan of them for whatever is not aimed directly.
    Shooting,
}
