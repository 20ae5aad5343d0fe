//! Servers on loopback.

use super::workspace::Workspace;
use crate::operating::baked::in_container;

#[test]
#[ignore = "runs real tools, which is slow"]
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
#[ignore = "runs real tools, which is slow"]
fn opentelemetry_produces_the_same_spans_for_commonjs() {
    produces_the_same_spans("node --require ./traced/setup.cjs traced/main.cjs");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn opentelemetry_produces_the_same_spans_for_es_modules() {
    produces_the_same_spans("node --import ./traced/setup.mjs traced/main.mjs");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn a_tree_from_pnpm_deploy_starts_warm_in_a_container() {
    let w = Workspace::new("service");
    let main =
        "require('./client.cjs').askOnce(require('http').createServer(require('./app.cjs')), '/')
                  .then((answer) => console.log(answer.slice(0, 3)));";
    w.write("packages/service/main.cjs", main);
    let deploy = "pnpm --filter @shop/service deploy --prod --offline --store-dir ~/pnpm \
                  --package-import-method copy --config.inject-workspace-packages=true ../../out";
    w.plain(deploy).passes();
    let baked = w.once("cd ../../out && node main.cjs");
    for start in in_container(&w, &w.root.join("out"), "node main.cjs") {
        start.prints(baked.stdout.trim_end()).is_warm();
        assert!(start.count("modules") > 100 && start.count("replayed") > 100, "{}", start.report);
    }
}
