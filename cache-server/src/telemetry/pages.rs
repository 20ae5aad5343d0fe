//! Health, metrics and status over plain HTTP, on a port of their own.

use std::{sync::Arc, time::Instant};

use axum::{Router, response::IntoResponse, routing::get};
use http::{StatusCode, header::CONTENT_TYPE};
use prometheus::{TEXT_FORMAT, TextEncoder};
use tokio_util::sync::CancellationToken;

use super::{Telemetry, status::status};

pub(crate) fn pages(telemetry: &Arc<Telemetry>, stopping: &CancellationToken) -> Router {
    let health = {
        let stopping = stopping.clone();
        async move || match stopping.is_cancelled() {
            false => (StatusCode::OK, "serving\n"),
            true => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
        }
    };
    let metrics = {
        let registry = telemetry.registry.clone();
        async move || match TextEncoder::new().encode_to_string(&registry.gather()) {
            Ok(text) => ([(CONTENT_TYPE, TEXT_FORMAT)], text).into_response(),
            Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
        }
    };
    let status = {
        let (registry, stopping) = (telemetry.registry.clone(), stopping.clone());
        let started = Instant::now();
        async move || {
            let status = status(&registry.gather(), started.elapsed(), stopping.is_cancelled());
            ([(CONTENT_TYPE, "application/json")], format!("{status:#}\n"))
        }
    };
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .route("/status", get(status))
        .fallback(async || {
            (StatusCode::NOT_FOUND, "The pages are /healthz, /metrics and /status.\n")
        })
}
