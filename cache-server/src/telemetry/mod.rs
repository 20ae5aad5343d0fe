//! What the server tells about itself: metrics, traces, a log line for each call, and HTTP pages.

mod calls;
mod metrics;
mod pages;
mod traces;

use std::{sync::Arc, time::Duration};

use opentelemetry::KeyValue;
use opentelemetry_otlp::{MetricExporter, WithExportConfig, WithTonicConfig};
use opentelemetry_sdk::{Resource, metrics::SdkMeterProvider};
use tonic::transport::ClientTlsConfig;

use self::traces::Traces;
pub(crate) use self::{
    calls::{CallRecord, observe},
    metrics::{Lookup, Metrics, Refusal},
    pages::pages,
};
use crate::{Endpoint, ServerError};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// How long a server that stops waits for the collector to take the last spans and metrics.
const LAST_EXPORT: Duration = Duration::from_secs(2);

pub(crate) struct Telemetry {
    pub metrics: Arc<Metrics>,
    /// Reads the metrics, for the HTTP pages.
    registry: prometheus::Registry,
    meters: SdkMeterProvider,
    traces: Option<Traces>,
}

impl Telemetry {
    /// Needs a tokio runtime, which then carries the exports.
    pub fn new(otlp: Option<&Endpoint>) -> Result<Self, ServerError> {
        Self::build(otlp).map_err(ServerError::Telemetry)
    }

    fn build(otlp: Option<&Endpoint>) -> Result<Self, tower::BoxError> {
        let registry = prometheus::Registry::new();
        let reader = opentelemetry_prometheus::exporter().with_registry(registry.clone());
        let mut meters = SdkMeterProvider::builder()
            .with_resource(server_resource())
            .with_reader(reader.scope_info_enabled(false).build()?);
        if let Some(endpoint) = otlp {
            let exporter = exporting_to(endpoint, MetricExporter::builder().with_tonic());
            meters = meters.with_periodic_exporter(exporter.build()?);
        }
        let meters = meters.build();
        let traces = otlp.map(Traces::new).transpose()?;
        Ok(Self { metrics: Arc::new(Metrics::new(&meters)), registry, meters, traces })
    }

    /// Exports what is left.
    pub async fn finish(&self) {
        let mut exports = tokio::task::JoinSet::new();
        let meters = self.meters.clone();
        exports.spawn_blocking(move || meters.shutdown());
        for provider in self.traces.iter().flat_map(Traces::providers) {
            exports.spawn_blocking(move || provider.shutdown());
        }
        // The SDK logs its own failures.
        let _ = tokio::time::timeout(LAST_EXPORT, exports.join_all()).await;
    }
}

/// `OTEL_RESOURCE_ATTRIBUTES` adds to it.
fn server_resource() -> Resource {
    let resource = Resource::builder().with_service_name("preheat-server");
    resource.with_attribute(KeyValue::new("service.version", VERSION)).build()
}

fn exporting_to<B: WithExportConfig + WithTonicConfig>(endpoint: &Endpoint, exporter: B) -> B {
    let exporter = exporter.with_endpoint(endpoint.to_string());
    match endpoint.is_https() {
        true => exporter.with_tls_config(ClientTlsConfig::new().with_native_roots()),
        false => exporter,
    }
}
