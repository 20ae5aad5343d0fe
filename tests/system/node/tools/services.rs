//! Servers on loopback.

use super::workspace::Workspace;

#[test]
fn a_cluster_answers_alike_and_all_its_processes_are_warm() {
    let service = Workspace::new("service");
    let expected = "200 {\"count\":3}\n404 {}\na worker ended: 0 null\na worker ended: 0 null";
    service.twice("node cluster.cjs").prints(expected).hit_in(3, "cluster.cjs");
}

fn produces_the_same_spans(line: &str) {
    let warm = Workspace::new("service").twice(line);
    warm.passes().hit();
    warm.mentions("instrumentation-http: GET, under nothing");
    warm.mentions("instrumentation-http: GET /stock/:item, under nothing");
    warm.mentions("instrumentation-express: request handler, under GET /stock/:item");
}

#[test]
fn opentelemetry_produces_the_same_spans_for_commonjs() {
    produces_the_same_spans("node --require ./traced/setup.cjs traced/main.cjs");
}

#[test]
fn opentelemetry_produces_the_same_spans_for_es_modules() {
    produces_the_same_spans("node --import ./traced/setup.mjs traced/main.mjs");
}
