//! `leadshot solve`.

use std::io::Read;
use std::path::{Path, PathBuf};

use leadshot_engine::proto::{InterceptRequest, InterceptResponse, descriptor_of};
use leadshot_engine::{Ceilings, Encoding, Engine, json};
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

use super::client::{self, Client};
use super::library::LibraryFlags;
use super::output::{Failure, print_json};
use super::raw_codec::RawCodec;

#[derive(clap::Args)]
pub struct Solve {
    /// The request, or - for standard input
    file: PathBuf,

    /// Ask this server, and do not solve in this process
    #[arg(long, env = "LEADSHOT_SERVER", value_name = "ADDR")]
    server: Option<String>,

    #[command(flatten)]
    client: Client,

    #[command(flatten)]
    library: LibraryFlags,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let request = read_request(&self.file)?;
        let response = match &self.server {
            Some(address) => self.client.call(address, request, intercept)?,
            None => self.solve_here(&request)?,
        };
        print_json::<InterceptResponse>(&response)
    }

    fn solve_here(&self, request: &[u8]) -> Result<Vec<u8>, Failure> {
        // The request is the user's own file, and the response goes to nobody else.
        let ceilings =
            Ceilings { max_message_bytes: usize::MAX, max_response_bytes: usize::MAX, ..Ceilings::DEFAULT };
        Engine::from(self.library.open(ceilings)?.contents())
            .call("Intercept", Encoding::Protobuf, request)
            .map_err(|error| client::describe(&Status::new(error.reason.code().into(), error.message)))
    }
}

async fn intercept(channel: Channel, request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>, Status> {
    let mut grpc = tonic::client::Grpc::new(channel).max_decoding_message_size(usize::MAX);
    grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
    let path = http::uri::PathAndQuery::from_static("/leadshot.v1.AimService/Intercept");
    grpc.unary(request, path, RawCodec).await
}

/// As protobuf.
fn read_request(file: &Path) -> Result<Vec<u8>, Failure> {
    let (name, bytes) = if file == Path::new("-") {
        let mut bytes = Vec::new();
        ("standard input".to_owned(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (file.display().to_string(), std::fs::read(file))
    };
    let request = bytes
        .map_err(|error| error.to_string())
        .and_then(|bytes| json::to_binary(&descriptor_of::<InterceptRequest>(), &bytes));
    request.map_err(|error| format!("{name}: {error}"))
}
