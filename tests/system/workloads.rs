//! Real npm packages.

use preheat_tests::{isolated, workloads};

use crate::support::{Machine, Server};

fn prints_what_node_prints(app: &str, at_least_modules: u64) {
    let entry = workloads().join("apps").join(app);
    let node = isolated("node").arg(&entry).output().unwrap();
    assert!(node.status.success() && !node.stdout.is_empty(), "{node:?}");

    let (machine, entry) = (Machine::new(&[]), entry.to_str().unwrap());
    let warm = machine.every_way(entry);
    warm.prints(str::from_utf8(&node.stdout).unwrap().trim_end()).is_warm();
    assert!(warm.count("modules") >= at_least_modules, "{}", warm.report);
    assert_eq!(warm.count("bound_by_name"), 0);
    let from_source = machine.uncached(entry).count("collections");
    assert!(warm.count("collections") <= from_source, "{from_source} against {}", warm.report);

    let directly = || machine.preheat(&["run", "--direct-link", entry]);
    directly().prints(warm.stdout.trim_end()).compiled(0);
    directly().prints(warm.stdout.trim_end()).is_warm();
}

#[test]
fn effect_prints_what_it_prints_on_node() {
    prints_what_node_prints("effect.mjs", 500);
}

#[test]
fn esm_utils_prints_what_it_prints_on_node() {
    prints_what_node_prints("esm-utils.mjs", 900);
}

#[test]
fn graphql_prints_what_it_prints_on_node() {
    prints_what_node_prints("graphql.mjs", 200);
}

#[test]
fn three_prints_what_it_prints_on_node() {
    prints_what_node_prints("three.mjs", 300);
}

#[test]
#[ignore = "is slow"]
fn mathjs_prints_what_it_prints_on_node() {
    prints_what_node_prints("mathjs.mjs", 1000);
}

#[test]
#[ignore = "is slow"]
fn typescript_transpiles_a_file_as_it_does_on_node() {
    prints_what_node_prints("typescript.cjs", 2);
}

/// Prints the figures that `docs/performance.md` quotes.
fn is_shared_between_machines(app: &str, folders: &[&str], second_program: (&str, &str)) {
    let mut server = Server::start();
    let a = Machine::new(&[]).with("PREHEAT_SERVER", &server.url);
    let source = fs_err::read_to_string(workloads().join("apps").join(app)).unwrap();
    a.write("main.mjs", &source);
    for folder in folders.iter().map(|name| format!("node_modules/{name}")) {
        a.copy(&workloads().join(&folder), &folder);
    }
    let first = a.run("main.mjs");
    let (output, modules) = (first.stdout.trim_end(), first.count("modules"));
    first.prints(output).compiled(modules);

    let b = a.another();
    let fetched = b.run("main.mjs");
    fetched.prints(output).compiled(0);
    let counts = ["in_place", "resolved", "bound_by_name", "exchanges", "pushed_bytes"];
    assert_eq!(counts.map(|name| fetched.count(name)), [modules, 0, 0, 1, 0]);
    b.run("main.mjs").prints(output).is_warm();

    a.write("main.mjs", format!("{source}console.log('edited');\n"));
    let edited = a.run("main.mjs");
    edited.prints(&format!("{output}\nedited")).compiled(1);
    let (pushed, pushed_again) = (first.count("pushed_bytes"), edited.count("pushed_bytes"));
    assert!(pushed_again > 0 && pushed_again * 5 <= pushed, "{pushed_again} after {pushed}");
    println!(
        "{app}: pushed {pushed}, fetched {}, edit {pushed_again}",
        fetched.count("fetched_bytes")
    );

    server.restart();
    let b = b.with("PREHEAT_SERVER", &server.url);
    fs_err::remove_dir_all(b.store()).unwrap();
    let restarted = b.run("main.mjs");
    assert_eq!(restarted.prints(output).compiled(0).count("in_place"), modules);

    fs_err::remove_dir_all(b.store()).unwrap();
    b.write("second.mjs", second_program.0);
    let second = b.run("second.mjs");
    second.prints(second_program.1).compiled(1).missed("not_on_server");
    assert!(second.count("cached") > 300, "{}", second.report);
    assert_eq!(second.count("exchanges"), 2);
    b.run("second.mjs").prints(second_program.1).is_warm();
}

#[test]
fn esm_utils_is_compiled_on_one_machine_and_runs_in_place_on_another() {
    let second = "import { sum } from 'lodash-es'; console.log(sum([1, 2]));";
    is_shared_between_machines("esm-utils.mjs", &["date-fns", "lodash-es"], (second, "3"));
}

#[test]
fn three_is_compiled_on_one_machine_and_runs_in_place_on_another() {
    let second =
        "import { Vector2 } from 'three/src/Three.js'; console.log(new Vector2(3, 4).length());";
    is_shared_between_machines("three.mjs", &["three"], (second, "5"));
}
