//! Imports and exports mean the same in every loader, from source and from an image.

use crate::support::{Project, Way};

#[test]
fn every_kind_of_export_binds_and_stays_live() {
    Project::new(&[
        (
            "kinds.mjs",
            "export var v = 1; export let l = 2; export const c = 3, { d, e: [f] } = { d: 4, e: [5] };
            export function fn() { return 6 } export async function af() {} export function* gen() {}
            export class K {} const local = 7; export { local, local as renamed };
            export default function () { v++; l++ }",
        ),
        ("value.mjs", "export default 8; export const starred = 9;"),
        (
            "barrel.mjs",
            "export * from './value.mjs'; export * as all from './kinds.mjs';
            export { default as eight } from './value.mjs'; export { default, v } from './kinds.mjs';
            import { l } from './kinds.mjs'; export { l };",
        ),
        (
            "main.mjs",
            "import bump, { v, l, all, eight, starred } from './barrel.mjs';
            import { c, d, f, fn, af, gen, K, local, renamed } from './kinds.mjs';
            console.log(v, l, c, d, f, fn(), local, renamed, eight, starred, af.name, gen.name, K.name);
            bump();
            console.log(v, l, all.v, all.l, bump.name, Object.keys(all).join());",
        ),
    ])
    .prints_in_each_loader(
        "1 2 3 4 5 6 7 7 8 9 af gen K
        2 3 2 3 default K,af,c,d,default,f,fn,gen,l,local,renamed,v",
    );
}

#[test]
fn names_may_be_any_string() {
    Project::new(&[
        (
            "names.mjs",
            "const a = 1, b = 2, c = 3, d = 4; export const 𠮷 = 5, ｚ = 6;
            export { a as 'a b', b as '', c as '*', d as '😀' };",
        ),
        (
            "main.mjs",
            "import { 'a b' as a, '' as b, '*' as c, '😀' as d, 𠮷, ｚ } from './names.mjs';
            import * as names from './names.mjs';
            console.log(a, b, c, d, 𠮷, ｚ, names.𠮷, names.ｚ, JSON.stringify(Object.keys(names)));",
        ),
    ])
    .prints_in_each_loader(r#"1 2 3 4 5 6 5 6 ["","*","a b","😀","𠮷","ｚ"]"#);
}

#[test]
fn slots_go_by_position_among_128_bindings() {
    // The order of declaration, that of import and that of the names all differ.
    let list = |step: usize, item: fn(usize) -> String| {
        (0..128).map(|n| item(n * step % 128)).collect::<Vec<_>>().join(", ")
    };
    let many = format!("export const {};", list(37, |n| format!("n{n} = {n}")));
    let main = format!(
        "import {{ {} }} from './many.mjs'; import * as many from './many.mjs';
        console.log([{}].join(', ')); console.log([{}].join(', '));",
        list(91, |n| format!("n{n}")),
        list(1, |n| format!("n{n}")),
        list(1, |n| format!("many.n{n}")),
    );
    let numbers = list(1, |n| n.to_string());
    Project::new(&[("many.mjs", &many), ("main.mjs", &main)])
        .prints_in_each_loader(&format!("{numbers}\n{numbers}"));
}

#[test]
fn namespaces_may_come_before_between_and_after_named_imports() {
    Project::new(&[
        ("x.mjs", "export const a = 'xa', b = 'xb'; export default 'x';"),
        ("y.mjs", "export const b = 'yb', a = 'ya';"),
        (
            "main.mjs",
            "import * as before from './x.mjs';
            import { a } from './y.mjs';
            import x, * as between from './x.mjs';
            import { b } from './x.mjs';
            import * as after from './y.mjs';
            console.log(before.a, a, x, between.b, b, after.b, before === between);",
        ),
    ])
    .prints_in_each_loader("xa ya x xb xb yb true");
}

#[test]
fn a_cycle_sees_hoisted_functions_and_the_dead_zone() {
    Project::new(&[
        (
            "main.mjs",
            "import { later } from './early.mjs';
            export function hoisted() { return 'hoisted' }
            export var plain = 'var'; export let dead = 'alive'; export class Late {}
            later();",
        ),
        (
            "early.mjs",
            "import { hoisted, plain, dead } from './main.mjs'; import * as main from './main.mjs';
            const attempt = (read) => { try { return read() } catch (error) { return error.message } };
            export const later = () => console.log(
                [hoisted, main.hoisted, () => plain, () => dead, () => main.Late.name].map(attempt).join());
            later();",
        ),
    ])
    .prints_in_each_loader(
        "hoisted,hoisted,,dead is not initialized,Late is not initialized
        hoisted,hoisted,var,alive,Late",
    );
}

#[test]
fn a_module_that_imports_itself_gets_its_own_record() {
    Project::new(&[(
        "main.mjs",
        "import * as self from './main.mjs'; import { count as same } from './main.mjs';
        export * as again from './main.mjs';
        export let count = 0; count++;
        console.log(same, self.count, self.again.again.count, self.again === self);",
    )])
    .prints_in_each_loader("1 1 1 true");
}

#[test]
fn json_commonjs_and_host_modules_export_afresh_to_each_loader() {
    Project::new(&[
        ("data.json", r#"{ "seen": 0 }"#),
        ("common.cjs", "exports.data = require('./data.json'); exports.host = require('host');"),
        ("barrel.mjs", "export * from 'host'; export * as host from 'host';"),
        (
            "main.mjs",
            "import data from './data.json' with { type: 'json' };
            import * as json from './data.json' with { type: 'json' };
            import * as common from './common.cjs';
            import { answer, gc, host } from './barrel.mjs';
            gc.seen ??= 0;
            console.log(++data.seen, json.default.seen, common.data.seen, ++gc.seen);
            console.log(answer, host.answer, common.host.gc === gc);",
        ),
    ])
    .prints_in_each_loader("1 1 1 1\n42 42 true");
}

#[test]
fn every_loader_reports_a_link_error_even_if_nothing_reads_the_import() {
    Project::new(&[
        ("one.mjs", "export const twice = 1; console.log('ran');"),
        ("two.mjs", "export const twice = 2;"),
        ("both.mjs", "export * from './one.mjs'; export * from './two.mjs';"),
        ("missing.mjs", "import { absent } from './one.mjs';"),
        ("forward.mjs", "export { absent } from './one.mjs';"),
        ("ambiguous.mjs", "import { twice } from './both.mjs';"),
        ("native.mjs", "import { absent } from 'host';"),
        (
            "main.mjs",
            "for (const name of ['missing', 'forward', 'ambiguous', 'native', 'missing']) {
                await import(`./${name}.mjs`).catch((error) => console.log(`${error}`.split(' (')[0]));
            }",
        ),
    ])
    .prints_in_each_loader(
        "SyntaxError: The requested module './one.mjs' does not provide an export named 'absent'
        SyntaxError: The requested module './one.mjs' does not provide an export named 'absent'
        SyntaxError: The requested module './both.mjs' has conflicting star exports named 'twice'
        SyntaxError: The requested module 'host' does not provide an export named 'absent'
        SyntaxError: The requested module './one.mjs' does not provide an export named 'absent'",
    );
}

#[test]
fn only_the_imports_that_code_refers_to_are_bound() {
    let project = Project::new(&[
        ("lib.mjs", "export const a = 1, b = 2, c = 3, d = 4;"),
        (
            "main.mjs",
            "import { a, b, c, d } from './lib.mjs'; import * as unused from './lib.mjs';
            export { d };
            console.log(a, (() => () => c)()());",
        ),
    ]);
    assert_eq!(project.prints("1 3").counters.slots_filled, 2);
    assert_eq!(project.run("main.mjs", Way::Source).counters.slots_filled, 2);
}

#[test]
fn eval_reaches_imports_that_nothing_else_refers_to() {
    Project::new(&[
        ("lib.mjs", "export const a = 1, b = 2;"),
        (
            "inner.mjs",
            "import { b } from './lib.mjs'; import * as lib from './lib.mjs';
            export default () => () => eval('b + lib.b') + lib.a;",
        ),
        (
            "main.mjs",
            "import { a } from './lib.mjs'; import * as lib from './lib.mjs';
            import inner from './inner.mjs';
            console.log(eval('a'), eval('lib').a, lib.b, inner()());",
        ),
    ])
    .prints_in_each_loader("1 1 2 5");
}
