//! HTTP/1.1 by hand, as the plainest of clients speaks it: it writes everything, and only then reads.

use std::io::{Read, Write};

use serde_json::Value;

use super::server::Server;

pub const JSON: &str = "content-type: application/json";

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// `start` is a method and a path.
pub fn exchange(address: &str, start: &str, headers: &[&str], body: &[u8]) -> Reply {
    let mut head = format!("{start} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n");
    head.extend(headers.iter().map(|header| format!("{header}\r\n")));
    if !head.contains("chunked") {
        head += &format!("content-length: {}\r\n", body.len());
    }
    let mut socket = std::net::TcpStream::connect(address).unwrap();
    socket.write_all(&[head.as_bytes(), b"\r\n", body].concat()).unwrap();
    let mut bytes = Vec::new();
    socket.read_to_end(&mut bytes).unwrap();
    let body = bytes.split_off(bytes.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4);
    let head = String::from_utf8(bytes).unwrap();
    Reply { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body }
}

impl Server {
    pub fn post(&self, method: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Reply {
        exchange(&self.address, &format!("POST /leadshot.v1.AimService/{method}"), headers, body.as_ref())
    }
}
