//! A batch that costs its sender little, so that one core can offer ten times what a server's core does.

use bytes::Bytes;
use prost::Message;
use tonic::Status;
use tonic::transport::Channel;

use super::proto::InterceptRequest;

/// An `InterceptBatchRequest` whose items are encoded already.
#[derive(Clone, Message)]
pub struct EncodedBatch {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    requests: Vec<Bytes>,
}

impl EncodedBatch {
    pub fn new(requests: impl Iterator<Item = InterceptRequest>) -> Self {
        Self { requests: requests.map(|request| request.encode_to_vec().into()).collect() }
    }

    /// The results are skipped, and not decoded.
    pub async fn send(self, channel: Channel) -> Result<tonic::Response<()>, Status> {
        let mut grpc = tonic::client::Grpc::new(channel);
        grpc.ready().await.unwrap();
        let path = "/leadshot.v1.AimService/InterceptBatch".parse().unwrap();
        grpc.unary(tonic::Request::new(self), path, tonic_prost::ProstCodec::default()).await
    }
}
