//! gRPC's length-prefixed messages.

use bytes::{Buf, Bytes, BytesMut};
use futures_util::FutureExt;
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;

use super::status::without_retry;

/// What gRPC puts before a message: a flag byte and a length.
pub const PREFIX: usize = 5;

pub struct Frame {
    pub compressed: bool,
    pub bytes: Bytes,
}

/// The flag and the length that `bytes` begin with, once they are there.
fn prefix(bytes: &[u8]) -> Result<Option<(bool, usize)>, Status> {
    match *bytes {
        [flag @ (0 | 1), a, b, c, d, ..] => Ok(Some((flag == 1, u32::from_be_bytes([a, b, c, d]) as usize))),
        [2..=u8::MAX, ..] => Err(broken()),
        _ => Ok(None),
    }
}

fn broken() -> Status {
    without_retry(Status::internal("the request is not made of whole messages"))
}

/// The only message of a unary call.
pub fn single(mut body: Bytes) -> Result<Frame, Status> {
    let (compressed, _) =
        prefix(&body)?.filter(|(_, length)| PREFIX + length == body.len()).ok_or_else(broken)?;
    body.advance(PREFIX);
    Ok(Frame { compressed, bytes: body })
}

/// A buffer that a response's message is appended to, for [`finish`].
pub fn begin() -> Vec<u8> {
    /// Room for a usual shot's response.
    const CAPACITY: usize = 256;
    let mut output = Vec::with_capacity(CAPACITY);
    output.resize(PREFIX, 0);
    output
}

pub fn finish(mut output: Vec<u8>) -> Vec<u8> {
    let length = (output.len() - PREFIX) as u32;
    output[1..PREFIX].copy_from_slice(&length.to_be_bytes());
    output
}

/// A stream's messages. Their lengths are limited before they get here.
pub struct Frames {
    body: Body,
    buffer: BytesMut,
    /// What was found by looking ahead.
    ahead: Option<Result<Option<Frame>, Status>>,
}

impl Frames {
    pub fn new(body: Body) -> Self {
        Self { body, buffer: BytesMut::new(), ahead: None }
    }

    /// Whether the whole of another message has arrived.
    pub fn has_next(&mut self) -> bool {
        self.ahead = self.next().now_or_never();
        matches!(self.ahead, Some(Ok(Some(_))))
    }

    /// It loses nothing if it is cancelled.
    pub async fn next(&mut self) -> Result<Option<Frame>, Status> {
        if let Some(ahead) = self.ahead.take() {
            return ahead;
        }
        loop {
            if let Some((compressed, length)) =
                prefix(&self.buffer)?.filter(|(_, length)| PREFIX + length <= self.buffer.len())
            {
                // What is left gets a buffer of its own, so that an idle stream does not keep its largest.
                let rest = BytesMut::from(&self.buffer[PREFIX + length..]);
                let bytes = std::mem::replace(&mut self.buffer, rest).freeze().slice(PREFIX..PREFIX + length);
                return Ok(Some(Frame { compressed, bytes }));
            }
            match self.body.frame().await.transpose()? {
                Some(frame) => self.buffer.extend_from_slice(frame.data_ref().map_or(&[], |data| data)),
                None if self.buffer.is_empty() => return Ok(None),
                None => return Err(broken()),
            }
        }
    }
}
