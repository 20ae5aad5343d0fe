//! Setting up the client, and noticing when the bucket goes and when it is back.
//!
//! While it is down no call waits for it: requests fail at once, until a probe in the
//! background succeeds.

use std::{
    fmt::Display,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use object_store::{
    BackoffConfig, ClientConfigKey, RetryConfig, UpdateVersion,
    aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey as Key},
    path::Path,
};
use tokio::{sync::watch, time::timeout};
use tokio_rustls::rustls::crypto::ring;

use super::Bucket;
use crate::{
    BucketConfig, ServerError,
    store::{StoreError, StoreResult},
};

/// The client and the prefix, if the settings name a bucket.
pub(super) fn connect(config: &BucketConfig) -> Result<Option<(AmazonS3, Path)>, ServerError> {
    let Some(url) = &config.url else {
        let problem = "bucket.endpoint is set, but bucket.url is not";
        return config.endpoint.as_ref().map_or(Ok(None), |_| Err(ServerError::Settings(problem)));
    };
    let mut builder = AmazonS3Builder::from_env().with_bucket_name(&url.bucket);
    if builder.get_config_value(&Key::AccessKeyId).is_none() && !config.platform_credentials {
        return Err(ServerError::Settings(
            "the bucket needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or \
             bucket.platform_credentials to take a role from the machine or the container",
        ));
    }
    if let Some(region) = &config.region {
        builder = builder.with_region(region);
    }
    if let Some(endpoint) = &config.endpoint {
        builder = builder.with_config(Key::S3Endpoint, endpoint.to_string());
        builder = builder.with_allow_http(!endpoint.is_https());
    }
    // By default object_store would go on retrying for three minutes.
    let backoff = BackoffConfig { init_backoff: Duration::from_millis(25), ..Default::default() };
    let retry = RetryConfig { backoff, max_retries: 3, retry_timeout: Duration::from_secs(5) };
    // This fails if the host program has chosen a TLS provider, which does just as well.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but needs no cmake")]
    let _ = ring::default_provider().install_default();
    let s3 = (builder.with_retry(retry))
        .with_config(Key::Client(ClientConfigKey::Timeout), "120s")
        .with_config(Key::Client(ClientConfigKey::ReadTimeout), "20s")
        .build();
    Ok(Some((s3.map_err(|error| ServerError::Bucket(error.into()))?, url.prefix.clone())))
}

#[derive(Default)]
pub(super) struct Health {
    state: watch::Sender<State>,
    successes: AtomicU64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Counts as up, so that the first calls need not wait for the probe.
    #[default]
    Untried,
    Up,
    Down,
}

impl Bucket {
    pub fn is_up(&self) -> bool {
        *self.health.state.borrow() != State::Down
    }

    pub async fn goes_down(&self) {
        let _ = self.health.state.subscribe().wait_for(|state| *state == State::Down).await;
    }

    pub(super) async fn request<T>(
        &self,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> StoreResult<T> {
        self.request_within(Duration::MAX, request).await
    }

    /// A request with a short timeout, because a program that is starting waits for it.
    pub(super) async fn urgent_request<T>(
        &self,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> StoreResult<T> {
        self.request_within(Duration::from_millis(self.config.patience_ms.get().into()), request)
            .await
    }

    async fn request_within<T>(
        &self,
        limit: Duration,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> StoreResult<T> {
        let successes = self.health.successes.load(Relaxed);
        let in_turn = async {
            let _turn = self.requests.acquire().await;
            request.await
        };
        let answer = tokio::select! {
            biased;
            () = self.goes_down() => return Err(StoreError::BucketDown),
            answer = timeout(limit, in_turn) => answer,
        };
        let problem = match answer {
            Ok(Ok(value)) => {
                self.health.successes.fetch_add(1, Relaxed);
                return Ok(value);
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("it did not answer within {limit:?}"),
        };
        self.counts.bucket_failures.fetch_add(1, Relaxed);
        // The bucket counts as down only if no other request has succeeded meanwhile.
        if self.health.successes.load(Relaxed) == successes {
            self.go_down(problem);
        } else {
            tracing::warn!("a request to the bucket failed: {problem}");
        }
        Err(StoreError::BucketDown)
    }

    fn go_down(&self, problem: impl Display) {
        if self.health.state.send_replace(State::Down) != State::Down {
            tracing::error!("the bucket is of no use, so only the disk is served: {problem}");
        }
    }

    /// Probes the bucket unless it is known to be up. Says whether it is.
    pub async fn reconnect(&self) -> bool {
        let state = *self.health.state.borrow();
        if state == State::Up {
            return true;
        }
        match self.honours_conditions().await {
            Ok(true) if self.health.state.send_replace(State::Up) == State::Down => {
                tracing::info!("the bucket is back");
            }
            Ok(true) => {}
            Ok(false) => self.go_down("it ignores If-Match or If-None-Match on a write"),
            Err(error) => self.go_down(error),
        }
        self.is_up()
    }

    /// A bucket that ignored conditions would let replicas silently undo each other's writes.
    async fn honours_conditions(&self) -> object_store::Result<bool> {
        let path = self.root.clone().join("probe");
        let write = |version| self.replace(&path, version, b"probe".into());
        let wrong = UpdateVersion { e_tag: Some("\"0\"".into()), version: None };
        write(None).await?;
        Ok(write(None).await?.is_none() && write(Some(wrong)).await?.is_none())
    }
}
