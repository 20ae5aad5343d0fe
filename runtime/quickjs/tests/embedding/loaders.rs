//! `new Loader()`: what its records share, what they do not, and when they are freed.

use crate::support::{Project, Way, call, tenant};

const COUNTER: (&str, &str) = ("counter.mjs", "export let n = 0; export const next = () => ++n;");

#[test]
fn each_record_has_its_own_state_over_one_executable() {
    let project = Project::new(&[
        COUNTER,
        (
            "app.mjs",
            "export * from './counter.mjs';
            export const meta = import.meta, template = () => ((strings) => strings)`text`;
            export const lazy = () => import('./counter.mjs');
            export const evaluated = () => new Function('return import(`./counter.mjs`)')();",
        ),
        (
            "main.mjs",
            "import { Loader, counters } from 'preheat:runtime';
            const [a, b] = [await new Loader().import('./app.mjs'), await new Loader().import('./app.mjs')];
            a.next(); a.next(); b.next();
            console.log(a.n, b.n, (await a.lazy()).n, (await b.lazy()).n, (await a.evaluated()).n);
            console.log(a.meta === b.meta, a.meta.url === b.meta.url, a.meta.main, import.meta.main);
            console.log(a.template() === a.template(), a.template() === b.template());
            const { loaders, records, executables, executablesShared } = counters();
            console.log(loaders, records, executables, executablesShared);",
        ),
    ]);
    project.prints("2 1 2 1 2\nfalse true false true\ntrue false\n3 6 3 2");
}

#[test]
fn loaders_start_at_once_while_one_is_suspended() {
    Project::new(&[
        COUNTER,
        ("gate.mjs", "export const name = await globalThis.gates.shift();"),
        (
            "app.mjs",
            "import * as gate from './gate.mjs'; import { next } from './counter.mjs';
            console.log(gate.name, next());",
        ),
        (
            "main.mjs",
            "import { Loader } from 'preheat:runtime';
            const slow = Promise.withResolvers();
            globalThis.gates = [slow.promise, 'second', 'third'];
            const [first, ...others] = [0, 1, 2].map(() => new Loader().import('./app.mjs'));
            await Promise.all(others);
            slow.resolve('first');
            await first;",
        ),
    ])
    .prints("second 1\nthird 1\nfirst 1");
}

#[test]
fn a_dropped_loader_is_freed_and_its_successor_shares_its_code() {
    Project::new(&[
        COUNTER,
        ("common.cjs", "exports.resolve = require.resolve;"),
        (
            "app.mjs",
            "import './common.cjs'; import * as counter from './counter.mjs';
            import.meta.resolve;
            export const next = () => counter.next();",
        ),
        (
            "main.mjs",
            "import { Loader, counters } from 'preheat:runtime'; import { gc } from 'host';
            const show = async () => {
                await new Promise(setImmediate);
                gc();
                const { loaders, records, executables, executablesShared } = counters();
                console.log(loaders, records, executables, executablesShared);
            };
            const start = async () => (await new Loader().import('./app.mjs')).next;
            await start().then((next) => void next());
            await show();
            let next = await start();
            await show();
            console.log(next(), next());
            next = null;
            await show();",
        ),
    ])
    .prints("1 3 4 0\n2 6 4 3\n1 2\n1 3 4 3");
}

#[test]
fn a_loader_that_only_a_suspended_module_refers_to_runs_on() {
    Project::new(&[
        ("slow.mjs", "await new Promise((wake) => setTimeout(wake, 1)); export const x = 'woke';"),
        ("app.mjs", "import * as slow from './slow.mjs'; console.log(slow.x);"),
        (
            "main.mjs",
            "import { Loader } from 'preheat:runtime'; import { gc } from 'host';
            new Loader().import('./app.mjs');
            for (let n = 0; n < 5; n++) gc(await 0);",
        ),
    ])
    .prints("woke");
}

#[test]
fn an_override_replaces_a_file_for_every_importer_in_one_loader() {
    Project::new(&[
        ("db.mjs", "export const name = 'real';"),
        ("fake.mjs", "export const shift = 0, name = 'fake';"),
        ("barrel.mjs", "export * from './db.mjs';"),
        ("common.cjs", "module.exports = require('./db.mjs').name;"),
        (
            "app.mjs",
            "import { name } from './barrel.mjs'; import * as db from '../project/db.mjs';
            import required from './common.cjs';
            console.log(name, db.name, required, (await import('./db.mjs')).name);",
        ),
        (
            "main.mjs",
            "import { Loader } from 'preheat:runtime';
            await new Loader().import('./app.mjs');
            await new Loader({ overrides: { './db.mjs': './fake.mjs' } }).import('./app.mjs');
            await new Loader().import('./app.mjs');",
        ),
    ])
    .prints("real real real real\nfake fake fake fake\nreal real real real");
}

#[test]
fn a_file_can_stand_in_for_a_native_module() {
    Project::new(&[
        ("fake.mjs", "export const answer = 7;"),
        ("app.mjs", "export { answer } from 'host';"),
        (
            "main.mjs",
            "import { Loader } from 'preheat:runtime';
            for (const overrides of [{ host: './fake.mjs' }, {}])
                console.log((await new Loader({ overrides }).import('./app.mjs')).answer);",
        ),
    ])
    .prints("7\n42");
}

#[test]
fn a_new_loader_sees_an_edit_and_an_old_one_keeps_what_it_has() {
    let project = Project::new(&[
        ("value.mjs", "export const value = 'old';"),
        ("main.mjs", "import * as it from './value.mjs'; export const read = () => it.value;"),
    ]);
    for runtime in project.runtimes() {
        project.write("value.mjs", "export const value = 'old';");
        let old = tenant(&runtime);
        assert_eq!(call(&old, "read").unwrap(), "old");
        project.write("value.mjs", "export const shift = 0, value = 'new';");
        let new = tenant(&runtime);
        assert_eq!(call(&new, "read").unwrap(), "new");
        assert_eq!(call(&old, "read").unwrap(), "old");
    }
}

#[test]
fn bad_arguments_name_their_cause() {
    Project::new(&[(
        "main.mjs",
        "import { Loader, waitFor } from 'preheat:runtime';
        const attempts = [
            () => new Loader(1),
            () => new Loader({ overrides: { './main.mjs': 1 } }),
            () => new Loader({ overrides: { './absent.mjs': './main.mjs' } }),
            () => new Loader().import(),
            () => new Loader().import('./absent.mjs'),
            () => Loader.prototype.import.call({}, './main.mjs'),
            () => waitFor(Promise.resolve()),
        ];
        for (const attempt of attempts) await Promise.try(attempt).catch((e) => console.log(e.code));",
    )])
    .run("main.mjs", Way::Source)
    .prints(
        "ERR_INVALID_ARG_TYPE
        ERR_INVALID_ARG_TYPE
        ERR_MODULE_NOT_FOUND
        ERR_MISSING_ARGS
        ERR_MODULE_NOT_FOUND
        ERR_INVALID_THIS
        ERR_INVALID_ARG_TYPE",
    );
}
