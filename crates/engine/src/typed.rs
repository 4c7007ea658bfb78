//! The contract's calls, with its messages as Rust types.

use prost::Message;

use crate::engine::{Encoding, Engine};
use crate::method::Method;
use crate::wire::Error;
use crate::wire::proto::{
    AssignTargetsRequest, AssignTargetsResponse, InterceptBatchRequest, InterceptBatchResponse,
    InterceptRequest, InterceptResponse, InterceptStreamRequest, InterceptStreamResponse,
    InterceptVolleyRequest, InterceptVolleyResponse, SelectTargetRequest, SelectTargetResponse,
    TickWorldRequest, TickWorldResponse,
};

impl Engine {
    /// Solves one shot. That there is none is an outcome, and not an error.
    pub fn intercept(&self, request: &InterceptRequest) -> Result<InterceptResponse, Error> {
        self.ask(Method::Intercept, request)
    }

    /// Solves many shots. One that is refused fails alone.
    pub fn intercept_batch(&self, request: &InterceptBatchRequest) -> Result<InterceptBatchResponse, Error> {
        self.ask(Method::InterceptBatch, request)
    }

    /// Solves many plain shots of one projectile, at about a tenth of a batch's cost.
    pub fn intercept_volley(
        &self,
        request: &InterceptVolleyRequest,
    ) -> Result<InterceptVolleyResponse, Error> {
        self.ask(Method::InterceptVolley, request)
    }

    /// Chooses among one shooter's targets.
    pub fn select_target(&self, request: &SelectTargetRequest) -> Result<SelectTargetResponse, Error> {
        self.ask(Method::SelectTarget, request)
    }

    /// Shares targets out among many gunners.
    pub fn assign_targets(&self, request: &AssignTargetsRequest) -> Result<AssignTargetsResponse, Error> {
        self.ask(Method::AssignTargets, request)
    }

    /// Runs the next tick of the engine's own world, which keeps obstacles, tracks and what it has learnt.
    pub fn tick(&self, request: &InterceptStreamRequest) -> Result<InterceptStreamResponse, Error> {
        self.ask(Method::InterceptStream, request)
    }

    /// Runs a tick of a world that has a name, and lasts until it is closed.
    pub fn tick_world(&self, request: &TickWorldRequest) -> Result<TickWorldResponse, Error> {
        self.ask(Method::TickWorld, request)
    }

    /// By way of bytes, so that there is one set of checks.
    fn ask<M: Message + Default>(&self, method: Method, request: &impl Message) -> Result<M, Error> {
        let response = self.call(method.name(), Encoding::Protobuf, &request.encode_to_vec())?;
        Ok(M::decode(&response[..]).expect("the response was encoded here"))
    }
}
