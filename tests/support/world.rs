//! A named world, called through `TickWorld`.

use serde_json::{Value, json};
use tonic::transport::Channel;
use tonic::{Request, Status};

use super::message;
use super::proto::aim_service_client::AimServiceClient;
use super::proto::{InterceptStreamResponse, TickWorldRequest};
use super::server::block_on;

/// A world, in a server or in process.
pub trait Ticker {
    fn tick(&mut self, tick: Value) -> InterceptStreamResponse;

    /// Of the next tick.
    fn sequence(&self) -> u64;
}

#[derive(Clone)]
pub struct World {
    pub channel: Channel,
    pub name: String,
    pub token: Option<&'static str>,
    /// Of the next call. The first opens it.
    pub sequence: u64,
}

impl World {
    pub fn new(channel: Channel, name: &str) -> Self {
        Self { channel, name: format!("{name:_<16}"), token: None, sequence: 0 }
    }

    /// Sends `request` as it is, but for the world's name.
    pub fn call(&self, request: TickWorldRequest) -> Result<InterceptStreamResponse, Status> {
        let mut request = Request::new(TickWorldRequest { world: self.name.clone(), ..request });
        if let Some(token) = self.token {
            request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
        }
        let response = block_on(AimServiceClient::new(self.channel.clone()).tick_world(request))?;
        Ok(response.into_inner().tick.unwrap())
    }

    pub fn try_tick(&mut self, tick: Value) -> Result<InterceptStreamResponse, Status> {
        let request = json!({"open": self.sequence == 0, "sequence": self.sequence, "tick": tick});
        self.call(message(request)).inspect(|_| self.sequence += 1)
    }
}

impl Ticker for World {
    fn sequence(&self) -> u64 {
        self.sequence
    }

    #[track_caller]
    fn tick(&mut self, tick: Value) -> InterceptStreamResponse {
        self.try_tick(tick).unwrap()
    }
}

impl InterceptStreamResponse {
    /// For each shot: `hit`, what blocks it, or its error's message.
    pub fn verdicts(&self) -> Vec<String> {
        let verdict = |result| match super::server::unpack(result) {
            Ok(response) if response.outcome() == super::proto::Outcome::Hit => "hit".to_owned(),
            Ok(response) => response.blocked_by,
            Err(error) => error.message,
        };
        self.results.iter().cloned().map(verdict).collect()
    }
}

/// Stands in the way of [`super::valid`], `x` along it.
pub fn wall(id: &str, x: f64) -> Value {
    super::merged(super::cuboid([x, 0.0, 0.0], [0.1, 1.0, 1.0]), &json!({"id": id}))
}
