//! Health, metrics and status over plain HTTP, on a port of their own.

use std::time::{Duration, Instant};

use axum::{Router, extract::State, routing::get};
use http::{StatusCode, header::CONTENT_TYPE};
use prometheus::{TEXT_FORMAT, TextEncoder, proto};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::{Telemetry, VERSION};

type Shown = State<(prometheus::Registry, CancellationToken)>;

pub(crate) fn pages(telemetry: &Telemetry, stopping: &CancellationToken) -> Router {
    let (registry, started) = (telemetry.registry.clone(), Instant::now());
    let health = async |State((_, stopping)): Shown| match stopping.is_cancelled() {
        false => (StatusCode::OK, "serving\n"),
        true => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
    };
    let metrics = async |State((registry, _)): Shown| {
        let text = TextEncoder::new().encode_to_string(&registry.gather());
        text.map(|text| ([(CONTENT_TYPE, TEXT_FORMAT)], text))
            .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
    };
    let status = async move |State((registry, stopping)): Shown| {
        let status = status(&registry.gather(), started.elapsed(), stopping.is_cancelled());
        ([(CONTENT_TYPE, "application/json")], format!("{status:#}\n"))
    };
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .route("/status", get(status))
        .fallback(async || {
            (StatusCode::NOT_FOUND, "The pages are /healthz, /metrics and /status.\n")
        })
        .with_state((registry, stopping.clone()))
}

/// The metrics as JSON. Each is under its short name, and then under the value of each label.
fn status(families: &[proto::MetricFamily], uptime: Duration, is_stopping: bool) -> Value {
    let mut status = json!({
        "version": VERSION,
        "state": if is_stopping { "stopping" } else { "serving" },
        "uptime_seconds": uptime.as_secs(),
    });
    for family in families {
        let Some(name) = family.name().strip_prefix("preheat_") else { continue };
        for metric in family.get_metric() {
            let mut labels: Vec<_> = metric.get_label().iter().collect();
            labels.sort_by_key(|label| label.name());
            let whole = &mut status[name.trim_end_matches("_total")];
            let place = labels.iter().fold(whole, |place, label| &mut place[label.value()]);
            *place = match family.get_field_type() {
                proto::MetricType::COUNTER => json!(metric.get_counter().get_value() as i64),
                proto::MetricType::HISTOGRAM => {
                    let times = metric.get_histogram();
                    json!({ "mean": times.get_sample_sum() / times.get_sample_count() as f64 })
                }
                _ => json!(metric.get_gauge().get_value() as i64),
            };
        }
    }
    for lookups in status["lookups"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        let [hits, misses] = ["hit", "miss"].map(|result| lookups[result].as_f64().unwrap_or(0.0));
        // Before the first lookup this is not a number, which becomes null.
        lookups["hit_rate"] = json!(hits / (hits + misses));
    }
    status
}
