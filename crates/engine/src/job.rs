//! The work of one call, as parts whose outputs, end to end, are the response.

use std::sync::Arc;

use bytes::Bytes;
use leadshot_aim::{Solution, WorkBudget};
use prost_reflect::MessageDescriptor;

use crate::calls::surroundings::SharedSurroundings;
use crate::calls::{self, Assignment, Batch, JSON_COST, OutcomeCounts, Unanswered, Volley, reading_work};
use crate::library::Library;
use crate::method::Method;
use crate::wire::{Encode, Error, Refusal, json, proto};

/// Is told how shots went, for metrics.
pub trait Observer {
    /// One that has been solved alone.
    fn shot(&self, _strategy: proto::Strategy, _outcome: proto::Outcome, _iterations: u32) {}

    /// All those of a volley.
    fn volley(&self, _counts: &OutcomeCounts) {}
}

impl Observer for () {}

/// Parts come in stages, and most jobs have only one. Those of one stage may run side by side, on any
/// threads, and the response is the same.
pub struct Job(pub(crate) Kind);

pub(crate) enum Kind {
    Intercept(Arc<Library>, Bytes),
    SelectTarget(Arc<Library>, Bytes),
    Batch(Arc<Batch>),
    Volley(Box<Volley>),
    Assignment(Box<Assignment>),
    Geometry(Arc<Library>, Bytes),
    FromJson(MessageDescriptor, Bytes),
    ToJson(MessageDescriptor, Vec<u8>),
}

impl Job {
    /// Answers an encoded request.
    ///
    /// # Panics
    /// For the methods that need a world, whose jobs come from its ticks.
    #[inline]
    pub fn new(method: Method, library: Arc<Library>, request: Bytes) -> Result<Self, Error> {
        Ok(Self(match method {
            Method::Intercept => Kind::Intercept(library, request),
            Method::SelectTarget => Kind::SelectTarget(library, request),
            Method::InterceptBatch => Kind::Batch(Batch::open(library, request)?.into()),
            Method::InterceptVolley => Kind::Volley(Volley::new(library, request).into()),
            Method::AssignTargets => Kind::Assignment(Assignment::new(library, request, None).into()),
            Method::InterceptStream | Method::TickWorld => panic!("{method:?} needs a world"),
        }))
    }

    /// Answers the playground's query about what lies near a shot. Both are JSON, and neither is in the contract.
    pub fn geometry(library: Arc<Library>, query: Bytes) -> Self {
        Self(Kind::Geometry(library, query))
    }

    /// Turns a method's request from JSON into protobuf.
    pub fn request_from_json(method: Method, request: Bytes) -> Self {
        Self(Kind::FromJson(method.messages().0, request))
    }

    /// Turns a method's response from protobuf into JSON.
    pub fn response_to_json(method: Method, response: Vec<u8>) -> Self {
        Self(Kind::ToJson(method.messages().1, response))
    }

    /// Of the present stage.
    #[inline]
    pub fn parts(&self) -> usize {
        match &self.0 {
            Kind::Batch(batch) => batch.parts(),
            Kind::Volley(volley) => volley.parts(),
            Kind::Assignment(assignment) => assignment.parts(),
            _ => 1,
        }
    }

    /// Begins the next stage, if there is one, once every part of this one has run.
    #[inline]
    pub fn next_stage(&self) -> bool {
        match &self.0 {
            Kind::Volley(volley) => volley.next_stage(),
            Kind::Assignment(assignment) => assignment.next_stage(),
            _ => false,
        }
    }

    /// Appends one part's output. A part that is interrupted appends nothing, and can be run again.
    pub fn run(
        &self,
        part: usize,
        work: &WorkBudget<'_>,
        observer: &dyn Observer,
        output: &mut Vec<u8>,
    ) -> Result<(), Unanswered> {
        let observe = |solution: &Solution| {
            observer.shot(solution.strategy.into(), (&solution.outcome).into(), solution.iterations);
        };
        match &self.0 {
            Kind::Intercept(library, request) => {
                let answer = |solution: &Solution| {
                    observe(solution);
                    solution.write(output);
                };
                calls::intercept(library, request, &SharedSurroundings::default(), None, work, answer)?;
            }
            Kind::SelectTarget(library, request) => {
                let selection = calls::select_target(library, request, work)?;
                selection.iter().for_each(|(_, solution)| observe(solution));
                selection.write(output);
            }
            Kind::Batch(batch) => batch.answer(part, work, output, observe)?,
            Kind::Volley(volley) => {
                volley.run(part, work, output)?.iter().for_each(|counts| observer.volley(counts))
            }
            Kind::Assignment(assignment) => assignment.run(part, work, output, observe)?,
            Kind::Geometry(library, query) => calls::geometry(library, query, work, output)?,
            Kind::FromJson(kind, text) => {
                work.pay(JSON_COST * reading_work(text.len()))?;
                output.extend(json::to_binary(kind, text).map_err(Refusal::unreadable_json)?);
            }
            Kind::ToJson(kind, binary) => {
                work.pay(JSON_COST * reading_work(binary.len()))?;
                let message = json::from_binary(kind.clone(), binary);
                serde_json::to_writer(output, &message).expect("the response was encoded here");
            }
        }
        Ok(())
    }
}
