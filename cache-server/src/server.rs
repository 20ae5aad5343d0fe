//! Listening, serving and stopping.

use std::{
    io,
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    sync::Arc,
    time::Duration,
};

use tokio::sync::Notify;
use tonic::transport::server::TcpIncoming;

use crate::{
    Config, ServerError,
    auth::AuthLayer,
    services,
    store::{Store, while_busy},
    tls::Tls,
};

/// How long calls in flight may go on after the signal to stop.
const GRACE: Duration = Duration::from_secs(3);
/// How long a connection may be silent before a ping checks that its client is alive.
const KEEPALIVE: Duration = Duration::from_secs(60);
/// Upload bytes in flight on a connection. tonic's 1 MiB would stall a distant client.
const WINDOW: u32 = 8 << 20;
const STREAMS_PER_CONNECTION: u32 = 64;

/// A server that holds its data folder and its port. Connections queue until it serves.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    store: Store,
    auth: AuthLayer,
    tls: Option<Tls>,
}

impl Server {
    /// Opens the data folder and starts listening.
    pub fn bind(config: &Config) -> Result<Self, ServerError> {
        let cannot_listen = |source| ServerError::Listen { address: config.listen.clone(), source };

        let candidates: Vec<_> = config.listen.to_socket_addrs().map_err(cannot_listen)?.collect();
        candidates.iter().try_for_each(|at| config.check_exposure(at.ip()))?;
        let (auth, tls) = (AuthLayer::new(config)?, Tls::new(&config.tls)?);
        // Clients of `localhost` try both families, but those of `127.0.0.1` only one.
        let address = candidates.iter().min_by_key(|at| at.is_ipv6());
        let address = address.ok_or_else(|| cannot_listen(io::ErrorKind::NotFound.into()))?;

        let store = Store::open(&config.data)?;
        let taken = |error: &io::Error| error.kind() == io::ErrorKind::AddrInUse;
        let listener = while_busy(|| TcpListener::bind(address), taken).map_err(cannot_listen)?;
        listener.set_nonblocking(true).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        Ok(Self { address, listener, store, auth, tls })
    }

    /// Its address, with the scheme that clients have to use.
    pub fn url(&self) -> String {
        format!("{}://{}", if self.tls.is_some() { "https" } else { "http" }, self.address)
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
        let router = tonic::transport::Server::builder()
            .initial_stream_window_size(WINDOW)
            .initial_connection_window_size(WINDOW)
            .max_concurrent_streams(STREAMS_PER_CONNECTION)
            .http2_keepalive_interval(Some(KEEPALIVE))
            .layer(self.auth)
            .add_routes(routes);
        let serving = async {
            let stopped = stopping.notified();
            match self.tls {
                Some(tls) => {
                    router.serve_with_incoming_shutdown(tls.accept(incoming), stopped).await
                }
                None => router.serve_with_incoming_shutdown(incoming, stopped).await,
            }
        };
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
