//! Compilers, linters and bundlers.

use super::workspace::Workspace;

#[test]
#[ignore = "runs real tools, which is slow"]
fn tsc_emits_the_same_files_and_finds_the_same_errors() {
    let prices = Workspace::new("prices");
    let build = "rm -rf dist && tsc --declaration && cat dist/*";
    prices.twice(build).passes().mentions("export declare function total").hit();

    prices.edit("src/total.ts", "sum: number", "sum: string");
    prices.once("tsc").ends_with_status(2).mentions("error TS2322").hit_in(1, "tsc");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn eslint_finds_the_same_problems_and_obeys_an_edited_configuration() {
    let prices = Workspace::new("prices");
    prices.twice("eslint .").prints("").hit();

    prices.edit("src/format.js", "format(cents)", "format(cent)");
    prices.twice("eslint .").ends_with_status(1).mentions("no-undef").hit();

    prices.edit("eslint.config.js", "recommended", "all");
    prices.twice("eslint .").ends_with_status(1).mentions("no-ternary").hit();
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn a_pnpm_script_is_cached_in_pnpm_and_in_each_tool() {
    let warm = Workspace::new("prices").twice("pnpm run check");
    warm.passes().hit_in(1, "pnpm.cjs").hit_in(1, "bin/tsc").hit_in(1, "bin/eslint.js");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn tsx_runs_the_latest_source_and_maps_its_stacks() {
    let prices = Workspace::new("prices");
    prices.twice("tsx src/main.ts 100 200").prints("2.70 €").hit();
    prices.once("tsx src/main.ts -1").fails_with(&["a price is negative", "src/total.ts:8:11"]);

    prices.edit("src/total.ts", "Member = 10", "Member = 20");
    prices.twice("tsx src/main.ts 100 200").prints("2.40 €").hit();
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn vite_builds_the_same_bundle_and_fails_alike() {
    let prices = Workspace::new("prices");
    let build = "rm -rf dist && vite build && cat dist/main.js";
    prices.twice(build).passes().mentions("a price is negative").hit_under_vite(1);

    prices.edit("vite.config.js", "src/main.ts", "src/mine.ts");
    prices.once(build).ends_with_status(1).mentions("src/mine.ts");
}
