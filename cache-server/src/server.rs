//! Listening, serving and stopping.

use std::{
    io,
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use tokio::sync::Notify;
use tonic::transport::server::TcpIncoming;

use crate::{
    ServerError, services,
    store::{Store, while_busy},
};

/// How long calls in flight may go on after the signal to stop.
const GRACE: Duration = Duration::from_secs(3);
/// How long a connection may be silent before a ping checks that its client is alive.
const KEEPALIVE: Duration = Duration::from_secs(60);
/// Upload bytes in flight on a connection. tonic's 1 MiB would stall a distant client.
const WINDOW: u32 = 8 << 20;
const STREAMS_PER_CONNECTION: u32 = 64;

/// A server's settings.
#[derive(Clone, Debug)]
pub struct Config {
    /// `host:port`. The host must be a loopback one, and port 0 takes any that is free.
    pub listen: String,
    /// The data folder, which is made if it is absent.
    pub data: PathBuf,
}

/// A server that holds its data folder and its port. Connections queue until it serves.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    store: Store,
}

impl Server {
    /// Opens the data folder and starts listening.
    pub fn bind(config: &Config) -> Result<Self, ServerError> {
        let cannot_listen = |source| ServerError::Listen { address: config.listen.clone(), source };

        let candidates: Vec<_> = config.listen.to_socket_addrs().map_err(cannot_listen)?.collect();
        if let Some(open) = candidates.iter().find(|at| !at.ip().to_canonical().is_loopback()) {
            return Err(ServerError::NotLoopback(open.ip()));
        }
        // Clients of `localhost` try both families, but those of `127.0.0.1` only one.
        let address = candidates.iter().min_by_key(|at| at.is_ipv6());
        let address = address.ok_or_else(|| cannot_listen(io::ErrorKind::NotFound.into()))?;

        let store = Store::open(&config.data)?;
        let taken = |error: &io::Error| error.kind() == io::ErrorKind::AddrInUse;
        let listener = while_busy(|| TcpListener::bind(address), taken).map_err(cannot_listen)?;
        listener.set_nonblocking(true).map_err(cannot_listen)?;
        Ok(Self { address: listener.local_addr().map_err(cannot_listen)?, listener, store })
    }

    /// The address that it listens on, with the real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers calls until `stop` completes, then gives those in flight a moment to finish.
    /// Any that outlast it end with the tokio runtime.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> Result<(), ServerError> {
        let listener = tokio::net::TcpListener::from_std(self.listener)
            .map_err(|source| ServerError::Listen { address: self.address.to_string(), source })?;
        // The builder's own `tcp_nodelay` does not reach a listener that it is handed.
        let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
        let routes = services::routes(Arc::new(self.store)).await?;

        let stopping = Notify::new();
        let serving = tonic::transport::Server::builder()
            .initial_stream_window_size(WINDOW)
            .initial_connection_window_size(WINDOW)
            .max_concurrent_streams(STREAMS_PER_CONNECTION)
            .http2_keepalive_interval(Some(KEEPALIVE))
            .add_routes(routes)
            .serve_with_incoming_shutdown(incoming, stopping.notified());
        let grace = async {
            stop.await;
            stopping.notify_one();
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            result = serving => result.map_err(|error| ServerError::Grpc(error.into())),
            () = grace => Ok(()),
        }
    }
}
