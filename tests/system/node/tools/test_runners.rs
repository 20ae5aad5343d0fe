//! Test runners and their pools of workers.

use super::workspace::Workspace;

/// With its cache, jest would remember that the tests are quick, and start no workers.
const JEST: &str = "jest --maxWorkers 2 --no-cache";
/// Two index the files, and two run the tests.
const JEST_WORKERS: usize = 4;

/// Files finish in any order, so this sorts the output, with the status among it. The order also
/// decides how many empty lines jest prints.
fn in_any_order(line: &str) -> String {
    format!("{{ {line}; echo status $?; }} 2>&1 | grep . | sort")
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn jest_and_its_workers_pass_and_fail_alike() {
    let service = Workspace::new("service");
    let jest = in_any_order(JEST);
    // Under `PREHEAT_SYNC`, a worker's first save can outlast jest's patience.
    service.once(&format!("{jest} | grep -v 'has been force exited'"));
    let warm = service.once(&jest);
    warm.mentions("2 passed, 2 total").mentions("status 0");
    warm.hit_in(1, "bin/jest.js").hit_in(JEST_WORKERS, "processChild.js");
    assert!(warm.missed("compiled_by_program").count("through_vm") > 100, "{}", warm.report);

    service.edit("routes.cjs", "tea: 3", "tea: 4");
    service.twice(&jest).mentions("1 failed, 1 passed").mentions("status 1").hit();
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn jest_workers_that_were_killed_are_warm_on_the_next_run() {
    let service = Workspace::new("service").without_sync();
    let jest = in_any_order(JEST);
    let leak = "setTimeout(() => {}, 60_000);\n";
    let files = ["jest/known.cjs", "jest/unknown.cjs"];
    files.iter().for_each(|file| service.edit(file, "\ntest(", &format!("\n{leak}test(")));
    service.once(&jest).mentions("has been force exited").mentions("status 0");

    files.iter().for_each(|file| service.edit(file, leak, ""));
    service.exec(&jest).mentions("status 0").hit_in(JEST_WORKERS, "processChild.js");
}

fn vitest_passes_and_fails_alike(pool: &str) {
    let prices = Workspace::new("prices").without_sync();
    let vitest = in_any_order(&format!("vitest run --reporter verbose --pool {pool}"));
    let warm = prices.twice(&vitest);
    warm.mentions("Tests  2 passed").mentions("status 0").hit_under_vite(3);
    assert!(warm.missed("compiled_by_program").count("through_vm") >= 4, "{}", warm.report);

    prices.edit("src/total.ts", "Member = 10", "Member = 20");
    prices.once(&vitest).mentions("expected 240 to be 270").mentions("status 1");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn vitest_forks_are_warm_on_the_next_run_although_they_never_exit() {
    vitest_passes_and_fails_alike("forks");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn vitest_threads_are_warm_on_the_next_run_although_they_never_exit() {
    vitest_passes_and_fails_alike("threads");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn vitest_measures_the_same_coverage_with_a_filled_cache() {
    let prices = Workspace::new("prices");
    for pool in ["forks", "threads"] {
        let vitest = format!("vitest run --reporter verbose --pool {pool}");
        prices.exec(&vitest).passes();
        let warm = prices.twice(&in_any_order(&format!("{vitest} --coverage")));
        warm.mentions("total.ts  |   88.88 |    66.66 |     100 |   85.71 | 8");
        warm.mentions("status 0").hit_under_vite(1).missed("stepped_aside");
    }
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn nodes_test_runner_passes_and_fails_alike() {
    let service = Workspace::new("service");
    let warm = service.twice("node --test");
    warm.passes().mentions("pass 2").hit_in(1, "test/known.cjs").hit_in(1, "test/unknown.mjs");

    service.edit("routes.cjs", "tea: 3", "tea: 4");
    service.twice("node --test").ends_with_status(1).mentions("fail 1").hit();
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn nodes_test_runner_measures_the_same_coverage_with_a_filled_cache() {
    let service = Workspace::new("service");
    service.twice("node --test").passes().hit();
    let covered = service.once("node --test --experimental-test-coverage");
    covered.passes().mentions("routes.cjs").missed("stepped_aside");
}
