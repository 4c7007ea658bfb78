//! `leadshot health`.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::client::Client;
use super::output::Failure;
use super::serve::DEFAULT_ADDRESS;

#[derive(clap::Args)]
pub struct Health {
    /// The server to ask [default: the one on this machine at LEADSHOT_LISTEN, or 127.0.0.1:50051]
    #[arg(long, env = "LEADSHOT_SERVER", value_name = "ADDR")]
    server: Option<String>,

    #[command(flatten)]
    client: Client,
}

impl Health {
    pub fn run(self) -> Result<(), Failure> {
        let address = self.server.unwrap_or_else(|| local_server(self.client.has_tls_files()));
        let check = async |channel, request| HealthClient::new(channel).check(request).await;
        let status = self.client.call(&address, HealthCheckRequest::default(), check)?.status();
        if status != ServingStatus::Serving {
            return Err(format!("{address} is {}", status.as_str_name()));
        }
        println!("{}", status.as_str_name());
        Ok(())
    }
}

/// In a container the check shares the server's environment, and so follows it to another port. If
/// that has TLS and the check was given no certificates, it asks at the admin port.
fn local_server(has_tls_files: bool) -> String {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let admin = variable("LEADSHOT_ADMIN_LISTEN")
        .filter(|_| variable("LEADSHOT_TLS_CERT").is_some() && !has_tls_files);
    let listen = admin.or_else(|| variable("LEADSHOT_LISTEN")).unwrap_or_else(|| DEFAULT_ADDRESS.to_owned());
    match listen.parse::<SocketAddr>() {
        Ok(mut address) if address.ip().is_unspecified() => {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
            address.to_string()
        }
        _ => listen,
    }
}
