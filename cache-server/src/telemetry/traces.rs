//! Spans, exported over OTLP.
//!
//! A client must start fast and so has no exporter. It sends its trace context and the time that it
//! spent connecting, and the server records the client's span as well as its own.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use http::HeaderMap;
use opentelemetry::{
    Context, KeyValue, TraceId,
    propagation::TextMapPropagator,
    trace::{self, SpanBuilder, SpanKind, TraceContextExt, TracerProvider},
};
use opentelemetry_otlp::{ExporterBuildError, SpanExporter};
use opentelemetry_sdk::{Resource, propagation::TraceContextPropagator, trace::SdkTracerProvider};
use preheat_proto::grpc::CONNECTING_HEADER;
use tonic::{Code, Status};

use super::{exporting_to, server_resource};
use crate::Endpoint;

pub(super) struct Traces {
    client: SdkTracerProvider,
    server: SdkTracerProvider,
}

/// The server's span, and then the client's if it has one.
pub(super) struct Spans(Context, Option<Context>);

impl Traces {
    pub fn new(endpoint: &Endpoint) -> Result<Self, ExporterBuildError> {
        let provider = |resource| {
            let exporter = exporting_to(endpoint, SpanExporter::builder().with_tonic()).build()?;
            Ok(SdkTracerProvider::builder()
                .with_resource(resource)
                .with_batch_exporter(exporter)
                .build())
        };
        let client = Resource::builder_empty().with_service_name("preheat-client").build();
        Ok(Self { client: provider(client)?, server: provider(server_resource())? })
    }

    pub fn providers(&self) -> [SdkTracerProvider; 2] {
        [self.client.clone(), self.server.clone()]
    }

    pub fn begin(&self, method: &'static str, headers: &HeaderMap) -> Spans {
        let now = SystemTime::now();
        let child = |parent: &Context, provider: &SdkTracerProvider, kind, start: SystemTime| {
            let span = SpanBuilder::from_name(method).with_kind(kind).with_start_time(start);
            let about =
                [KeyValue::new("rpc.system.name", "grpc"), KeyValue::new("rpc.method", method)];
            let span = span.with_attributes(about);
            parent.with_span(span.start_with_context(&provider.tracer("preheat"), parent))
        };
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let propagator = TraceContextPropagator::new();
        let fields = propagator.fields().filter_map(|it| Some((it.into(), header(it)?.into())));
        let fields: HashMap<String, String> = fields.collect();
        let caller = propagator.extract_with_context(&Context::new(), &fields);
        let connecting = header(CONNECTING_HEADER).and_then(|text| text.parse::<u32>().ok());
        let began = connecting.map(|micros| now - Duration::from_micros(micros.into()));
        let client = began.map(|began| child(&caller, &self.client, SpanKind::Client, began));
        let server = child(client.as_ref().unwrap_or(&caller), &self.server, SpanKind::Server, now);
        Spans(server, client)
    }
}

impl Spans {
    pub fn end(self, status: &Status, attributes: impl Iterator<Item = KeyValue>) -> TraceId {
        let Self(server, client) = &self;
        server.span().set_attributes(attributes);
        for span in [server].into_iter().chain(client).map(Context::span) {
            span.set_attribute(KeyValue::new("rpc.grpc.status_code", status.code() as i64));
            if status.code() != Code::Ok {
                span.set_status(trace::Status::error(status.message().to_owned()));
            }
            span.end();
        }
        server.span().span_context().trace_id()
    }
}
