//! A client that sends whatever bytes it is given, and reads only when told to.

use std::time::{Duration, Instant};

use bytes::Bytes;
use h2::client::{ResponseFuture, SendRequest};
use tokio::net::TcpStream;
use tonic::Status;

use super::server::{Server, block_on};

pub struct Raw {
    sender: SendRequest<Bytes>,
    connection: tokio::task::JoinHandle<Result<(), h2::Error>>,
}

/// One message with its prefix.
pub fn framed(message: &[u8]) -> Bytes {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat().into()
}

/// One length-delimited field.
pub fn field(number: u32, contents: &[u8]) -> Vec<u8> {
    let mut encoded = Vec::new();
    prost::encoding::bytes::encode(number, &contents.to_vec(), &mut encoded);
    encoded
}

impl Raw {
    pub fn connect(server: &Server) -> Self {
        block_on(async {
            let socket = TcpStream::connect(&server.address).await.unwrap();
            socket.set_nodelay(true).unwrap();
            // Wide enough that a response left unread stalls only its own call.
            let mut builder = h2::client::Builder::new();
            let (sender, connection) =
                builder.initial_connection_window_size(1 << 24).handshake(socket).await.unwrap();
            Self { sender, connection: tokio::spawn(connection) }
        })
    }

    pub fn open(
        &mut self,
        method: &str,
        headers: &[(&str, &str)],
    ) -> (ResponseFuture, h2::SendStream<Bytes>) {
        self.open_with(http::Method::POST, method, headers)
    }

    pub fn open_with(
        &mut self,
        verb: http::Method,
        method: &str,
        headers: &[(&str, &str)],
    ) -> (ResponseFuture, h2::SendStream<Bytes>) {
        let request = http::Request::builder()
            .method(verb)
            .uri(format!("http://localhost/leadshot.v1.AimService/{method}"));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        block_on(std::future::poll_fn(|context| self.sender.poll_ready(context))).unwrap();
        self.sender
            .send_request(request.header("content-type", "application/grpc").body(()).unwrap(), false)
            .unwrap()
    }

    pub fn call(&mut self, method: &str, headers: &[(&str, &str)], message: &[u8]) -> Status {
        let (response, mut request) = self.open(method, headers);
        // The server may have refused it already.
        let _ = request.send_data(framed(message), true);
        status(response)
    }

    /// Sends messages that already have their prefixes, and reads all the answers.
    pub fn exchange<M: prost::Message + Default>(
        &mut self,
        method: &str,
        headers: &[(&str, &str)],
        frames: &[Bytes],
    ) -> (Vec<M>, Status) {
        let (response, mut request) = self.open(method, headers);
        let _ = request.send_data(frames.concat().into(), true);
        let (messages, status) = messages_and_status(response);
        (messages.iter().map(|bytes| M::decode(&bytes[..]).unwrap()).collect(), status)
    }

    /// The least time, in a second of tries, that a call takes to succeed.
    pub fn fastest(&mut self, method: &str, message: &[u8]) -> Duration {
        let (first, mut fastest) = (Instant::now(), Duration::MAX);
        while first.elapsed().as_secs() < 1 {
            let started = Instant::now();
            assert_eq!(self.call(method, &[], message).code(), tonic::Code::Ok);
            fastest = fastest.min(started.elapsed());
        }
        fastest
    }

    /// Closes the socket with no goodbye.
    pub fn drop_connection(self) {
        self.connection.abort();
    }

    /// Waits for the connection to end, and says whether it did so in good order.
    pub fn closes_cleanly(self) -> bool {
        block_on(self.connection).unwrap().is_ok()
    }
}

/// Reads a response to its end.
pub fn status(response: ResponseFuture) -> Status {
    messages_and_status(response).1
}

pub fn messages_and_status(response: ResponseFuture) -> (Vec<Vec<u8>>, Status) {
    block_on(async {
        let (head, mut body) = response.await.unwrap().into_parts();
        if let Some(status) = Status::from_header_map(&head.headers) {
            return (Vec::new(), status);
        }
        let (mut bytes, mut messages) = (bytes::BytesMut::new(), Vec::new());
        while let Some(data) = body.data().await {
            body.flow_control().release_capacity(data.as_ref().unwrap().len()).unwrap();
            bytes.extend_from_slice(&data.unwrap());
        }
        while let [_, a, b, c, d, ..] = bytes[..] {
            messages.push(bytes.split_to(5 + u32::from_be_bytes([a, b, c, d]) as usize)[5..].to_vec());
        }
        (messages, Status::from_header_map(&body.trailers().await.unwrap().unwrap()).unwrap())
    })
}

/// Messages of 4 MB that hold two million empty elements: the method, and the flag that refuses it.
pub fn swelling_messages() -> [(&'static str, Vec<u8>, &'static str); 7] {
    let empties = |number| field(number, &[]).repeat(2_000_000);
    let route = |waypoints: &[u8]| field(6, waypoints);
    [
        ("InterceptBatch", empties(1), "--max-batch-items"),
        ("InterceptStream", empties(2), "--max-batch-items"),
        ("Intercept", field(7, &empties(2)), "--max-obstacles"),
        ("Intercept", empties(11), "--max-obstacles"),
        ("Intercept", field(2, &route(&empties(1))), "--max-waypoints"),
        ("SelectTarget", empties(2), "--max-candidates"),
        ("SelectTarget", field(2, &route(&field(1, &[]).repeat(2000))).repeat(1000), "--max-waypoints"),
    ]
}
