//! The layer that counts, times, traces and logs each call, however it ends.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

use axum::{
    body::Body,
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use opentelemetry::KeyValue;
use preheat_proto::Namespace;
use tonic::{Code, Status};

use super::{Lookup, Metrics, Refusal, Telemetry, traces::Spans};
use crate::methods::{Method, stated_length};

/// What is known of one call. Inner layers find it, in an `Arc`, among the request's extensions.
pub(crate) struct CallRecord {
    pub metrics: Arc<Metrics>,
    /// The namespace, and the name of the token if it is a known one.
    caller: OnceLock<(Namespace, Option<String>)>,
    received: AtomicU64,
    hits: AtomicU64,
    misses: AtomicU64,
}

impl CallRecord {
    pub fn identify(&self, namespace: &Namespace, token_name: Option<&str>) {
        self.caller.get_or_init(|| (namespace.clone(), token_name.map(String::from)));
    }

    /// Counts `asked` things that were looked for, of which `found` were there.
    pub fn looked_up(&self, kind: Lookup, asked: usize, found: usize) {
        let (hits, misses) = (found as u64, (asked - found) as u64);
        self.metrics.look_up(kind, hits, misses);
        self.hits.fetch_add(hits, Relaxed);
        self.misses.fetch_add(misses, Relaxed);
    }
}

/// Reports the call when it is dropped: at the end of the answer, or when the client goes.
struct Reporter {
    record: Arc<CallRecord>,
    method: &'static str,
    began: Instant,
    spans: Option<Spans>,
    sent: u64,
    status: Option<Status>,
    /// For plain HTTP, the answer's status and the length of its body.
    http: Option<(StatusCode, u64)>,
}

pub(crate) async fn observe(
    State(telemetry): State<Arc<Telemetry>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (caller, received, hits, misses) = Default::default();
    let metrics = telemetry.metrics.clone();
    metrics.open_calls.add(1, &[]);
    let record = Arc::new(CallRecord { metrics, caller, received, hits, misses });
    let (method, is_head) = (Method::of(&request), request.method() == http::Method::HEAD);
    // Health checks and reflection are not traced, as they would outnumber the real calls.
    let traces =
        telemetry.traces.as_ref().filter(|_| method.right.is_some() && method.name != "other");
    let spans = traces.map(|traces| traces.begin(method, &request));
    let began = Instant::now();
    let mut call = Reporter {
        record: record.clone(),
        method: method.name,
        began,
        spans,
        sent: 0,
        status: None,
        http: None,
    };

    request.extensions_mut().insert(record.clone());
    let request = request.map(|body| {
        Body::new(body.inspect_frame(move |frame| {
            record.received.fetch_add(frame.data_ref().map_or(0, |d| d.len() as u64), Relaxed);
        }))
    });
    let response = next.run(request).await;
    if method.is_grpc {
        // A refusal has its status in the headers, and no body.
        call.note(0, Some(response.headers()));
    } else {
        let length = stated_length(response.headers()).filter(|_| !is_head);
        call.http = Some((response.status(), length.unwrap_or(0)));
        call.status = response.extensions().get().cloned();
    }
    response.map(|body| {
        Body::new(body.map_frame(move |frame| {
            call.note(frame.data_ref().map_or(0, |data| data.len()), frame.trailers_ref());
            frame
        }))
    })
}

impl Reporter {
    fn note(&mut self, sent: usize, headers: Option<&HeaderMap>) {
        self.sent += sent as u64;
        self.status = self.status.take().or_else(|| Status::from_header_map(headers?));
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        let CallRecord { metrics, caller, received, hits, misses } = &*self.record;
        let [received, hits, misses] = [received, hits, misses].map(|count| count.load(Relaxed));
        let status = self.status.take().unwrap_or_else(|| match self.http {
            Some((_, length)) if length == self.sent => Status::ok(""),
            _ => Status::cancelled("the client left"),
        });
        let (method, sent, seconds) = (self.method, self.sent, self.began.elapsed().as_secs_f64());
        let code = format!("{:?}", status.code());

        let labels = [KeyValue::new("method", method), KeyValue::new("status", code.clone())];
        metrics.open_calls.add(-1, &[]);
        metrics.calls.add(1, &labels);
        metrics.duration.record(seconds, &labels[..1]);
        metrics.sent.add(sent, &labels[..1]);
        metrics.received.add(received, &labels[..1]);
        Refusal::of(status.code()).into_iter().for_each(|reason| metrics.refuse(reason));

        let namespace = caller.get().map(|(namespace, _)| namespace.as_str());
        let token_name = caller.get().and_then(|(_, name)| name.as_deref());
        let trace_id = self.spans.take().map(|spans| {
            let counts = [
                ("preheat.sent_bytes", sent),
                ("preheat.received_bytes", received),
                ("preheat.hits", hits),
                ("preheat.misses", misses),
            ];
            let counts = counts.map(|(key, count)| KeyValue::new(key, count as i64));
            let namespace =
                namespace.map(|name| KeyValue::new("preheat.namespace", name.to_owned()));
            let http = self.http.map(|(status, _)| i64::from(status.as_u16()));
            let http = http.map(|status| KeyValue::new("http.response.status_code", status));
            spans.end(&status, counts.into_iter().chain(namespace).chain(http)).to_string()
        });

        let (status, problem) = (status.code(), Some(status.message()).filter(|m| !m.is_empty()));
        macro_rules! log {
            ($level:ident) => {
                tracing::$level!(
                    method,
                    status = code,
                    problem,
                    namespace,
                    token_name,
                    seconds,
                    sent,
                    received,
                    hits,
                    misses,
                    trace_id,
                    "call"
                )
            };
        }
        match status {
            // A line for each call that is refused as too many would add to the overload.
            Code::Ok | Code::Cancelled | Code::Unavailable => log!(debug),
            _ => log!(info),
        }
    }
}
