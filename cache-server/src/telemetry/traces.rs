//! Spans, exported over OTLP.
//!
//! A client must start fast and so has no exporter. It sends its trace context and the time that it
//! spent connecting, and the server records the client's span as well as its own.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use axum::extract::Request;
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
use crate::{Endpoint, methods::Method};

pub(super) struct Traces {
    client: SdkTracerProvider,
    server: SdkTracerProvider,
}

pub(super) struct Spans {
    server: Context,
    client: Option<Context>,
    is_grpc: bool,
}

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

    pub fn begin(&self, method: Method, request: &Request) -> Spans {
        let (Method { name, is_grpc, .. }, now) = (method, SystemTime::now());
        let about = match is_grpc {
            true => {
                vec![KeyValue::new("rpc.system.name", "grpc"), KeyValue::new("rpc.method", name)]
            }
            false => vec![KeyValue::new("http.request.method", request.method().to_string())],
        };
        let child = |parent: &Context, provider: &SdkTracerProvider, kind, start: SystemTime| {
            let span = SpanBuilder::from_name(name).with_kind(kind).with_start_time(start);
            let span = span.with_attributes(about.clone());
            parent.with_span(span.start_with_context(&provider.tracer("preheat"), parent))
        };
        let header = |name: &str| request.headers().get(name)?.to_str().ok();
        let propagator = TraceContextPropagator::new();
        let fields = propagator.fields().filter_map(|it| Some((it.into(), header(it)?.into())));
        let fields: HashMap<String, String> = fields.collect();
        let caller = propagator.extract_with_context(&Context::new(), &fields);
        let connecting = header(CONNECTING_HEADER).and_then(|text| text.parse::<u32>().ok());
        let began = connecting.map(|micros| now - Duration::from_micros(micros.into()));
        let client = began.map(|began| child(&caller, &self.client, SpanKind::Client, began));
        let server = child(client.as_ref().unwrap_or(&caller), &self.server, SpanKind::Server, now);
        Spans { server, client, is_grpc }
    }
}

impl Spans {
    pub fn end(self, status: &Status, attributes: impl Iterator<Item = KeyValue>) -> TraceId {
        let Self { server, client, is_grpc } = &self;
        server.span().set_attributes(attributes);
        for span in [server].into_iter().chain(client).map(Context::span) {
            if *is_grpc {
                span.set_attribute(KeyValue::new("rpc.grpc.status_code", status.code() as i64));
            }
            if status.code() != Code::Ok {
                span.set_status(trace::Status::error(status.message().to_owned()));
            }
            span.end();
        }
        server.span().span_context().trace_id()
    }
}
