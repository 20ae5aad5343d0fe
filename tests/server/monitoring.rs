//! What the server tells other tools.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use opentelemetry_proto::tonic::{
    collector::{
        metrics::v1::{
            ExportMetricsServiceRequest, ExportMetricsServiceResponse,
            metrics_service_server::{MetricsService, MetricsServiceServer},
        },
        trace::v1::{
            ExportTraceServiceRequest, ExportTraceServiceResponse,
            trace_service_server::{TraceService, TraceServiceServer},
        },
    },
    common::v1::any_value::Value::{IntValue, StringValue},
    trace::v1::{Span, span::SpanKind},
};
use preheat_cache_server::{Grants, create_token};
use preheat_client::remote::Remote;
use preheat_tests::{Http, Running, eventually, free_address, http_get, isolated, server_program};
use serde_json::{Value, json};
use tonic::{Request, Response, Status, transport::server::TcpIncoming};

use crate::{
    fixtures::{AFFINITY, Program, lookup, modules, sources},
    harness::{PREHEAT, Process},
};

/// One program that is found and one that is not, and three payloads of four.
fn use_a_little(server: &Process) {
    let (remote, program) = (server.remote(), Program::new(modules(0..3)));
    assert!(program.fetch(&remote).is_none());
    program.publish(&remote);
    program.assert_served_by(&remote);
    assert_eq!(lookup(&remote, &sources(&modules(0..4))).len(), 3);
    eventually(|| server.status()["open_calls"] == 0);
}

#[test]
fn the_status_shows_hit_rates_bytes_and_latency_and_the_manual_names_every_metric() {
    let server = Process::start("");
    use_a_little(&server);
    let status = server.status();
    assert_eq!(status["lookups"]["program"], json!({ "hit": 1, "miss": 1, "hit_rate": 0.5 }));
    assert_eq!(status["lookups"]["payload"]["hit_rate"], 0.75);
    assert_eq!(status["calls"]["preheat.v1.Programs/Fetch"]["Ok"], 2);
    assert!(status["sent_bytes"]["preheat.v1.Programs/Fetch"].as_u64() > Some(20_000));
    assert!(status["received_bytes"]["preheat.v1.Blobs/Upload"].as_u64() > Some(20_000));
    assert!(
        status["call_duration_seconds"]["preheat.v1.Blobs/Upload"]["mean"].as_f64() > Some(0.0)
    );
    assert_eq!(status["disk_cap_bytes"], 10u64 << 30);

    let page = http_get(&server.monitoring(), "/metrics").unwrap().1;
    let types = page.lines().filter_map(|line| line.strip_prefix("# TYPE preheat_"));
    let names: Vec<_> = types.map(|line| line.split(' ').next().unwrap()).collect();
    assert!(names.len() > 15, "{page}");
    for name in names {
        assert!(
            include_str!("../../docs/monitoring.md").contains(&format!("`preheat_{name}`")),
            "{name}"
        );
    }
}

#[test]
fn the_json_log_names_each_call_and_its_token_and_never_holds_one() {
    let folder = tempfile::tempdir().unwrap();
    let tokens = folder.path().join("tokens.toml");
    let grants = Grants { write: vec!["main".parse().unwrap()], ..Grants::default() };
    let token = create_token(&tokens, "ci", &grants).unwrap().0;
    let server = Process::start(&format!(
        "log_format = 'json'\nlog_level = 'debug'\n[auth]\ntokens = {tokens:?}"
    ));
    for namespace in ["main", "other"] {
        let remote = Remote::new(&server.url, namespace.parse().unwrap(), Some(token.clone()));
        let published = Program::new(modules(0..3)).publish_with(&remote.unwrap(), AFFINITY, None);
        assert_eq!(published.is_ok(), namespace == "main");
    }

    eventually(|| server.log().contains("PermissionDenied"));
    let lines: Vec<Value> =
        server.log().lines().map(|l| serde_json::from_str(l).unwrap()).collect();
    let refused = lines.iter().find(|line| line["status"] == "PermissionDenied").unwrap();
    assert_eq!([&refused["namespace"], &refused["token_name"]], ["other", "ci"]);
    assert!(lines.iter().any(|line| line["method"] == "preheat.v1.Programs/Publish"));
    assert!(!server.log().contains(&token[14..]));
    assert_eq!(server.status()["refusals"]["forbidden"], 1);
}

/// Keeps each span with the name of its service, and the names of the metrics.
#[derive(Default)]
struct Receiver {
    spans: Mutex<Vec<(String, Span)>>,
    metrics: Mutex<Vec<String>>,
}

#[tonic::async_trait]
impl TraceService for Receiver {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        for group in request.into_inner().resource_spans {
            let mut attributes = group.resource.unwrap().attributes.into_iter();
            let name = attributes.find(|pair| pair.key == "service.name").unwrap().value;
            let Some(StringValue(name)) = name.unwrap().value else { panic!("no name") };
            let spans = group.scope_spans.into_iter().flat_map(|scope| scope.spans);
            self.spans.lock().unwrap().extend(spans.map(|span| (name.clone(), span)));
        }
        Ok(Response::new(Default::default()))
    }
}

#[tonic::async_trait]
impl MetricsService for Receiver {
    async fn export(
        &self,
        request: Request<ExportMetricsServiceRequest>,
    ) -> Result<Response<ExportMetricsServiceResponse>, Status> {
        let scopes =
            request.into_inner().resource_metrics.into_iter().flat_map(|r| r.scope_metrics);
        self.metrics.lock().unwrap().extend(scopes.flat_map(|s| s.metrics).map(|m| m.name));
        Ok(Response::new(Default::default()))
    }
}

#[test]
fn an_otlp_receiver_gets_the_metrics_and_one_trace_across_client_and_server() {
    let (runtime, receiver) = (tokio::runtime::Runtime::new().unwrap(), Arc::<Receiver>::default());
    let incoming =
        runtime.block_on(async { TcpIncoming::bind(([127, 0, 0, 1], 0).into()) }).unwrap();
    let address = incoming.local_addr().unwrap();
    let services = tonic::transport::Server::builder()
        .add_service(TraceServiceServer::from_arc(receiver.clone()))
        .add_service(MetricsServiceServer::from_arc(receiver.clone()));
    runtime.spawn(services.serve_with_incoming(incoming));
    let mut server = Process::start(&format!("otlp_endpoint = 'http://{address}'"));

    // Each call begins a trace of its own, unless the process is given one.
    for parent in ["", &format!("00-{}-{}-01", "ab".repeat(16), "cd".repeat(8))] {
        let project = tempfile::tempdir().unwrap();
        fs::write(project.path().join("package.json"), "{}").unwrap();
        fs::write(project.path().join("main.mjs"), format!("// {parent}")).unwrap();
        let mut run = isolated(PREHEAT);
        run.args(["run", "main.mjs"]).current_dir(&project).env("TRACEPARENT", parent);
        run.envs([
            ("PREHEAT_DIR", "store"),
            ("PREHEAT_SYNC", "1"),
            ("PREHEAT_TIMEOUT_MS", "60000"),
        ]);
        assert!(run.env("PREHEAT_SERVER", &server.url).status().unwrap().success());
    }
    let mut runner = Http::to(&server.url)
        .with("traceparent", format!("00-{}-{}-01", "ef".repeat(16), "cd".repeat(8)));
    assert_eq!(runner.put("/v8/artifacts/1?slug=main", b"built"), 200);
    assert_eq!(runner.get("/nx/main/v1/cache/1"), None);
    server.process.terminate();
    assert!(server.serving.process.wait().success());

    let spans = receiver.spans.lock().unwrap();
    let (given, own): (Vec<_>, Vec<_>) = spans.iter().partition(|(_, s)| s.trace_id == [0xab; 16]);
    for run in [&given, &own] {
        for method in ["preheat.v1.Programs/Fetch", "preheat.v1.Programs/Publish"] {
            let of = |service: &'static str| {
                run.iter().filter(move |(by, span)| by == service && span.name == method)
            };
            let (_, server) = of("preheat-server").next().unwrap();
            let (_, client) =
                of("preheat-client").find(|(_, s)| s.span_id == server.parent_span_id).unwrap();
            assert_eq!([client.kind(), server.kind()], [SpanKind::Client, SpanKind::Server]);
            assert_eq!(client.trace_id, server.trace_id);
            assert!(client.start_time_unix_nano <= server.start_time_unix_nano);
        }
    }
    assert!(given.iter().any(|(_, span)| span.parent_span_id == [0xcd; 8]));
    for (name, status) in [("turbo/Put", 200), ("nx/Get", 404)] {
        let (_, span) = spans.iter().find(|(_, span)| span.name == name).unwrap();
        let value = |key| span.attributes.iter().find(|it| it.key == key)?.value.clone()?.value;
        assert_eq!(span.trace_id, [0xef; 16]);
        assert_eq!(value("preheat.namespace"), Some(StringValue("main".into())));
        assert_eq!(value("http.response.status_code"), Some(IntValue(status)));
    }
    assert!(receiver.metrics.lock().unwrap().contains(&"preheat.lookups".into()));
}

#[test]
#[ignore = "needs the programs of tests/servers/install"]
fn grpcurl_lists_and_calls_the_services_by_reflection() {
    let server = Process::start("");
    use_a_little(&server);
    let grpcurl = |arguments: &[&str]| {
        let mut command = server_program("grpcurl");
        command.args(["-plaintext", "-H", "preheat-namespace: default"]);
        let output =
            command.arg(server.url.replace("http://", "")).args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let listed = grpcurl(&["list"]);
    let ours: Vec<_> = listed.lines().filter_map(|line| line.strip_prefix("preheat.v1.")).collect();
    assert_eq!(ours, ["Admin", "Blobs", "Payloads", "Programs", "Tags"]);
    assert!(
        grpcurl(&["describe", "preheat.v1.Tags.Watch"])
            .contains("stream .preheat.v1.WatchTagResponse")
    );
    assert!(grpcurl(&["grpc.health.v1.Health/Check"]).contains("SERVING"));
    let stats: Value = serde_json::from_str(&grpcurl(&["preheat.v1.Admin/Stats"])).unwrap();
    assert_eq!([&stats["blobs"], &stats["programs"]], ["6", "1"]);
}

#[test]
#[ignore = "needs the programs of tests/servers/install"]
fn prometheus_scrapes_the_metrics() {
    let (server, folder, address) =
        (Process::start(""), tempfile::tempdir().unwrap(), free_address());
    use_a_little(&server);
    let job = json!({ "job_name": "preheat", "scrape_interval": "1s", "static_configs": [{ "targets": [server.monitoring()] }] });
    fs::write(folder.path().join("prometheus.yml"), json!({ "scrape_configs": [job] }).to_string())
        .unwrap();
    let mut command = server_program("prometheus");
    let _prometheus = Running::quietly(
        command.current_dir(&folder).arg(format!("--web.listen-address={address}")),
    );

    let value = |query: &str| {
        let (_, answer) = http_get(&address, &format!("/api/v1/query?query={query}"))?;
        let answer: Value = serde_json::from_str(&answer).ok()?;
        answer["data"]["result"][0]["value"][1].as_str()?.parse::<f64>().ok()
    };
    eventually(|| value("up") == Some(1.0));
    assert_eq!(value("sum(preheat_lookups_total%7Bresult=%22hit%22%7D)"), Some(4.0));
    assert_eq!(value("preheat_evictions_total"), Some(0.0));
    let latency = value("histogram_quantile(0.5,sum(preheat_call_duration_seconds_bucket)by(le))");
    assert!(latency > Some(0.0));
}
