//! Why a server does not start, why a call fails, and the status that each failure becomes.

use std::{
    io,
    net::IpAddr,
    num::NonZeroU16,
    path::{Path, PathBuf},
    time::Duration,
};

use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use hyper::body::Frame;
use preheat_proto::{
    DigestMismatch, InvalidManifest, InvalidNamespace, Namespace,
    grpc::{NAMESPACE_HEADER, WireError, limits::OverLimit},
};
use tonic::Status;

use crate::{
    auth::Right,
    store::{BucketError, NoRoom},
};

/// The server could not start, or could not go on.
#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    /// The address is malformed, unknown or taken.
    #[error("cannot listen on {address:?}")]
    Listen {
        /// The address as it was given.
        address: String,
        /// The system's reason.
        source: io::Error,
    },
    /// Other machines could reach the address.
    #[error(
        "refusing to listen on {0}, which is not a loopback address: the server has no \
         authentication, and whoever can write to it can run code on all its clients. Set \
         --tokens or --tls-client-ca, or --allow-unauthenticated if something else guards it"
    )]
    NotLoopback(IpAddr),
    /// The configuration file, the tokens file, a certificate or a key cannot be used.
    #[error("cannot use {}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The settings do not fit together.
    #[error("{0}")]
    Settings(&'static str),
    /// Another server holds the data folder.
    #[error("another server is using the data folder {}", .0.display())]
    DataInUse(PathBuf),
    /// The data folder cannot be made or written.
    #[error("cannot use the data folder")]
    Data(#[from] io::Error),
    /// The bucket's settings, or the `AWS_*` variables, are unusable.
    #[error("cannot set up the bucket")]
    Bucket(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The exporters cannot be set up.
    #[error("cannot set up the telemetry")]
    Telemetry(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The gRPC layer failed.
    #[error("cannot serve gRPC")]
    Grpc(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl ServerError {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.into(), problem: problem.to_string().trim_end().into() }
    }
}

/// One call failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CallError {
    #[error("the call needs a token")]
    NoToken,
    #[error("the token is not known")]
    UnknownToken,
    /// The same whether or not the namespace exists.
    #[error("the token has no {0} right on the namespace {1}")]
    Forbidden(Right, Namespace),
    #[error("the call has no `{NAMESPACE_HEADER}` metadata")]
    NoNamespace,
    #[error(transparent)]
    Namespace(#[from] InvalidNamespace),
    #[error(transparent)]
    Request(#[from] WireError),
    /// The client's stream broke, or tonic refused one of its messages.
    #[error(transparent)]
    Stream(#[from] Status),
    #[error("the server is busy: it has reached its limit of {0} {1} at once")]
    Busy(NonZeroU16, &'static str),
    #[error("the client sent nothing for {0:?}")]
    Silent(Duration),
    #[error("the call took longer than the server's limit of {0:?}")]
    TooLong(Duration),
    #[error("the client stopped reading")]
    ClientGone,
    #[error(transparent)]
    NoRoom(#[from] NoRoom),
    #[error(transparent)]
    Bucket(#[from] BucketError),
    #[error(transparent)]
    Storage(#[from] io::Error),
    #[error(transparent)]
    Task(#[from] tokio::task::JoinError),
}

pub(crate) type CallResult<T> = Result<T, CallError>;

impl CallError {
    /// For a failure that costs only a miss.
    pub fn log_as_miss(&self) {
        // The bucket logs its own, once for each outage.
        if !matches!(self, Self::Bucket(_)) {
            tracing::warn!("a failure counts as a miss: {self}");
        }
    }
}

impl From<OverLimit> for CallError {
    fn from(error: OverLimit) -> Self {
        Self::Request(error.into())
    }
}

impl From<DigestMismatch> for CallError {
    fn from(error: DigestMismatch) -> Self {
        Self::Request(error.into())
    }
}

impl From<InvalidManifest> for CallError {
    fn from(error: InvalidManifest) -> Self {
        Self::Request(error.into())
    }
}

impl IntoResponse for CallError {
    fn into_response(self) -> Response {
        Status::from(self).into_http()
    }
}

/// The frame that ends an answer.
pub(crate) fn trailers(result: CallResult<()>) -> Frame<Bytes> {
    let mut headers = http::HeaderMap::new();
    let status = result.map_or_else(Status::from, |()| Status::ok(""));
    status.add_header(&mut headers).expect("a status escapes its own text");
    Frame::trailers(headers)
}

impl From<CallError> for Status {
    fn from(error: CallError) -> Self {
        use io::ErrorKind::{QuotaExceeded, StorageFull};

        let message = error.to_string();
        match error {
            CallError::Stream(status) => status,
            CallError::NoToken | CallError::UnknownToken => Status::unauthenticated(message),
            CallError::Forbidden(..) => Status::permission_denied(message),
            CallError::Busy(..) | CallError::Bucket(_) => Status::unavailable(message),
            CallError::NoRoom(_) => Status::resource_exhausted(message),
            CallError::Silent(_) | CallError::TooLong(_) => Status::deadline_exceeded(message),
            CallError::ClientGone => Status::cancelled(message),
            CallError::Request(WireError::OverLimit(_)) => Status::out_of_range(message),
            CallError::NoNamespace | CallError::Namespace(_) | CallError::Request(_) => {
                Status::invalid_argument(message)
            }
            // The details name the server's own paths, so they go to its log alone.
            CallError::Storage(cause) if matches!(cause.kind(), StorageFull | QuotaExceeded) => {
                tracing::error!("{message}");
                Status::resource_exhausted("the server's disk is full")
            }
            CallError::Storage(_) | CallError::Task(_) => {
                tracing::error!("{message}");
                Status::internal("the server failed, and its log says why")
            }
        }
    }
}
