//! Direct linking changes what is bound, and nothing that a script can see.

use preheat_quickjs::{Error, Runtime};

use crate::support::{Project, Run, Way};

const LIB: (&str, &str) = (
    "lib.mjs",
    "export let count = 0;
    export function add(n = 1) { return count += n; }
    export const name = 'real';",
);
const FAKE: (&str, &str) =
    ("fake.mjs", "export const name = 'fake', count = -1, add = () => 'no';");
const USER: (&str, &str) = (
    "user.mjs",
    "import * as lib from './lib.mjs'; export default () => [lib.name, lib.add(), lib.count].join();",
);

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.direct_link.set(true);
    project
}

/// The output is the same without links, and in further loaders. Gives the counts of links and of
/// namespaces in one loader, which are the same from source and from an image.
#[track_caller]
fn links_and_namespaces(files: &[(&str, &str)], expected: &str) -> (u64, u64) {
    Project::new(files).prints_in_each_loader(expected);
    let project = project(files);
    let counts = |run: Run| (run.counters.direct_links, run.counters.namespaces);
    let warm = counts(project.prints(expected));
    assert_eq!(counts(project.run("main.mjs", Way::Source)), warm);
    warm
}

#[test]
fn reads_and_calls_stay_live_and_need_no_namespace() {
    let main = "import * as lib from './lib.mjs';
        console.log(lib.count, lib.add(), lib.add(lib.count ? lib.add(2) : 0), lib.count, lib.name.length);";
    let files = [("main.mjs", main), LIB];
    assert_eq!(links_and_namespaces(&files, "0 1 6 6 4"), (3, 0));
    let without = Project::new(&files).prints("0 1 6 6 4").counters;
    assert_eq!((without.direct_links, without.namespaces), (0, 1));
}

#[test]
fn links_lead_through_re_exports_and_nested_namespaces() {
    let files = [
        (
            "main.mjs",
            "import * as all from './all.mjs'; import { lib } from './all.mjs';
            console.log(all.lib.add(), all.plus(), all.count, lib.count);",
        ),
        ("all.mjs", "export * from './middle.mjs'; export * as lib from './lib.mjs';"),
        ("middle.mjs", "export * from './lib.mjs'; export { add as plus } from './lib.mjs';"),
        LIB,
    ];
    assert_eq!(links_and_namespaces(&files, "1 2 2 2"), (4, 0));
}

#[test]
fn one_declaration_may_make_several_bindings_that_are_first_used_much_later() {
    let files = [
        (
            "main.mjs",
            "import { gc } from 'host'; import * as many from './many.mjs';
            const late = () => () => class { static sum = many.a + many.b + many.c + many.rest.d; };
            setTimeout(() => { gc(); many.bump(); console.log(late()().sum); }, 1);
            await new Promise((resolve) => setTimeout(resolve, 2));",
        ),
        (
            "many.mjs",
            "export let { a, list: [b, c], ...rest } = { a: 1, list: [2, 3], d: 4 }, bump = () => a += 10;",
        ),
    ];
    assert_eq!(links_and_namespaces(&files, "20"), (5, 0));
}

#[test]
fn a_cycle_sees_hoisted_functions_and_the_dead_zone() {
    let files = [
        (
            "main.mjs",
            "import { read } from './early.mjs';
            export function hoisted() { return 'hoisted'; }
            export const late = () => 'late';
            console.log(read());",
        ),
        (
            "early.mjs",
            "import * as main from './main.mjs';
            export const read = () => main.late();
            console.log(main.hoisted());
            for (const use of [read, () => main.late, () => typeof main.late]) {
                try { use(); } catch (error) { console.log(`${error}`); }
            }",
        ),
    ];
    let dead = "ReferenceError: late is not initialized";
    let expected = format!("hoisted\n{dead}\n{dead}\n{dead}\nlate");
    assert_eq!(links_and_namespaces(&files, &expected), (2, 0));
}

#[test]
fn a_callee_that_can_see_this_gets_the_namespace() {
    let files = [
        (
            "main.mjs",
            "import * as lib from './this.mjs';
            const self = lib.own();
            console.log(self[Symbol.toStringTag], self === await import('./this.mjs'));
            console.log([lib.inArrow(), lib.inEval(), lib.inDefault(), lib.proxy(), await lib.later(),
                lib.steps().next().value, lib.native()].map((seen) => seen === self).join());
            lib.replace();
            console.log(lib.changing() === self, (0, lib.own)(), lib.own`tag` === self, lib.own(...[]) === self);",
        ),
        (
            "this.mjs",
            "export function own() { return this; }
            export function inArrow() { return (() => this)(); }
            export function inEval() { return eval('this'); }
            export function inDefault(seen = this) { return seen; }
            export async function later() { return this; }
            export function* steps() { yield this; }
            export const proxy = new Proxy(() => {}, { apply: (_, self) => self });
            export const native = Object.prototype.valueOf;
            export let changing = () => {}, replace = () => { changing = own; };",
        ),
    ];
    let expected = "Module true\ntrue,true,true,true,true,true,true\ntrue undefined true true";
    assert!(links_and_namespaces(&files, expected).0 >= 10);
}

#[test]
fn any_other_use_gets_the_real_namespace() {
    let uses = [
        ("Object.keys(lib).join()", "add,count,name"),
        ("lib.absent", "undefined"),
        ("lib['na' + 'me']", "real"),
        ("lib?.name", "real"),
        ("'add' in lib", "true"),
        ("eval('lib.name')", "real"),
        ("(({ name }) => name)(lib)", "real"),
        ("attempt(() => lib.count = 1)", "TypeError"),
        ("attempt(() => lib.count += 1)", "TypeError"),
        ("attempt(() => lib.count++)", "TypeError"),
        ("attempt(() => lib.count ||= lib.add())", "TypeError"),
        ("attempt(() => delete lib.count)", "TypeError"),
        ("attempt(() => [lib.count] = [1])", "TypeError"),
    ];
    for (expression, expected) in uses {
        let main = format!(
            "import * as lib from './lib.mjs';
            const attempt = (work) => {{ try {{ work(); }} catch (error) {{ return error.name; }} }};
            console.log(lib.name, `${{{expression}}}`);"
        );
        let counts = links_and_namespaces(&[("main.mjs", &main), LIB], &format!("real {expected}"));
        assert!(counts.0 > 0 && counts.1 == 1, "{expression}: {counts:?}");
    }
}

#[test]
fn a_namespace_that_its_importer_exports_is_still_there() {
    let files = [
        ("main.mjs", "import { lib } from './middle.mjs'; console.log(Object.keys(lib).length);"),
        ("middle.mjs", "import * as lib from './lib.mjs'; lib.add(); export { lib };"),
        LIB,
    ];
    assert_eq!(links_and_namespaces(&files, "3"), (1, 1));
}

#[test]
fn errors_keep_their_words_and_positions_and_functions_their_text() {
    let main = "import * as lib from './lib.mjs'; import * as bad from './bad.mjs';
        for (const use of [() => lib.name(), () => 1 + bad.fail(lib.count), () => bad.nothing.x]) {
            try { use(); } catch (error) { console.log(`${use} ${error}\\n${error.stack}`); }
        }";
    let bad = "export const nothing = null; export function fail() { throw new Error('bad'); }";
    let project = Project::new(&[("main.mjs", main), ("bad.mjs", bad), LIB]);
    let expected = project.run("main.mjs", Way::Source).printed;
    assert!(expected.contains("main.mjs:2:"), "{expected}");
    project.direct_link.set(true);
    for way in [Way::Source, Way::Cache, Way::Cache] {
        let run = project.run("main.mjs", way);
        assert_eq!((&run.printed, run.counters.direct_links), (&expected, 4));
    }
}

#[test]
fn the_importer_and_its_dependency_may_each_be_from_source_or_from_the_image() {
    let main = ("main.mjs", "import use from './user.mjs'; console.log(use());");
    let reordered =
        "export const name = 'edited', other = 0; export let count = 5, add = () => ++count;";
    let edited_user = format!("{} // edited", USER.1);
    for edits in [
        &[("lib.mjs", reordered)][..],
        &[("user.mjs", &edited_user)],
        &[("lib.mjs", reordered), ("user.mjs", &edited_user)],
    ] {
        let project = project(&[main, USER, LIB]);
        assert_eq!(project.prints("real,1,1").counters.direct_links, 3);
        edits.iter().for_each(|(name, text)| project.write(name, text));
        let expected = if edits[0].0 == "lib.mjs" { "edited,6,6" } else { "real,1,1" };
        let mixed = project.run("main.mjs", Way::Cache).prints(expected);
        assert_eq!(mixed.report.compiled, edits.len() as u64);
        let warm = project.run("main.mjs", Way::Cache).prints(expected).warm();
        assert_eq!(warm.counters.direct_links, 3);
    }
}

#[test]
fn json_commonjs_and_host_modules_can_be_read_through_a_namespace() {
    let files = [
        (
            "main.mjs",
            "import * as data from './data.json' with { type: 'json' };
            import * as old from './old.cjs'; import * as host from 'host';
            console.log(data.default.n, old.twice(2), old.default.twice(3), host.answer);",
        ),
        ("data.json", r#"{ "n": 1 }"#),
        ("old.cjs", "exports.twice = (n) => n * 2;"),
    ];
    Project::new(&files).prints_in_each_loader("1 4 6 42");
}

#[test]
fn a_loader_that_overrides_the_target_gets_code_without_the_assumption() {
    let main = "import { Loader } from 'preheat:runtime'; import './fake.mjs';
        const overrides = { './lib.mjs': './fake.mjs' };
        for (const options of [{ overrides }, {}, { overrides }, {}]) {
            console.log((await new Loader(options).import('./user.mjs')).default());
        }";
    let project = project(&[("main.mjs", main), USER, LIB, FAKE]);
    let expected = "fake,no,-1\nreal,1,1\nfake,no,-1\nreal,1,1";
    assert_eq!(project.prints(expected).counters.direct_links, 6);
    assert_eq!(project.run("main.mjs", Way::Source).counters.direct_links, 6);
}

#[test]
fn the_importers_of_a_redefinable_module_stay_indirect() {
    let main = "import * as user from './user.mjs'; console.log(user.default());";
    let project = project(&[("main.mjs", main), USER, LIB]);
    let options = |way, name| {
        let mut options = project.options(way);
        options.redefinable.push(project.path(name));
        options
    };
    for way in [Way::Source, Way::Cache, Way::Cache] {
        let run = project.run_with("main.mjs", options(way, "lib.mjs")).prints("real,1,1");
        assert_eq!(run.counters.direct_links, 1);
    }
    let refused = Runtime::load(project.path("main.mjs"), options(Way::Source, "absent.mjs"));
    assert!(matches!(refused, Err(Error::Redefinable { .. })));
}

#[test]
fn nothing_is_compared_until_there_is_a_second_record_and_never_if_it_is_prelinked() {
    let main = "import { Loader, counters } from 'preheat:runtime';
        globalThis.loaders = [new Loader(), new Loader(), new Loader()];
        for (const loader of loaders) {
            console.log((await loader.import('./user.mjs')).default(), counters().comparisons);
        }";
    let project = project(&[("main.mjs", main), USER, LIB]);
    let from_source = project.run("main.mjs", Way::Source);
    assert_eq!(from_source.prints("real,1,1 0\nreal,1,1 1\nreal,1,1 2").counters.direct_links, 9);
    project.run("main.mjs", Way::Cache);
    project.run("main.mjs", Way::Cache).prints("real,1,1 0\nreal,1,1 0\nreal,1,1 0").warm();
}

#[test]
fn if_the_first_record_is_gone_the_second_links_its_own_code_and_later_ones_share_that() {
    let main = "import { Loader, counters } from 'preheat:runtime'; import { gc } from 'host';
        const once = async () => (await new Loader().import('./user.mjs')).default();
        for (let n = 0; n < 3; n++) {
            const before = counters(), reply = await once();
            await new Promise((resolve) => setTimeout(resolve));
            gc();
            const { loaders, executables, comparisons } = counters();
            console.log(reply, loaders, executables - before.executables, comparisons);
        }";
    let run = project(&[("main.mjs", main), USER, LIB]).run("main.mjs", Way::Source);
    let run = run.prints("real,1,1 1 2 0\nreal,1,1 1 1 0\nreal,1,1 1 0 1");
    assert_eq!(run.counters.direct_links, 9);
}

#[test]
fn a_relocated_image_keeps_its_links() {
    let project =
        project(&[("main.mjs", "import use from './user.mjs'; console.log(use());"), USER, LIB]);
    project.prints("real,1,1");
    let mut options = project.options(Way::Cache);
    options.fresh_hash_key = true;
    let run = project.run_with("main.mjs", options).prints("real,1,1");
    assert_eq!((run.counters.direct_links, run.report.compiled), (3, 0));
}

#[test]
fn the_payloads_are_the_same_with_links_and_without() {
    let project = Project::new(&[
        ("main.mjs", "import use from './user.mjs'; console.log(use());"),
        USER,
        LIB,
    ]);
    project.prints("real,1,1");
    project.direct_link.set(true);
    assert_eq!(project.run("main.mjs", Way::Cache).prints("real,1,1").report.compiled, 0);
    project.direct_link.set(false);
    assert_eq!(project.run("main.mjs", Way::Cache).warm().counters.direct_links, 0);
}
