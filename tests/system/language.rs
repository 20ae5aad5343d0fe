//! All that bytecode can hold means the same from an image as from source.

use crate::support::Machine;

#[track_caller]
fn prints_every_way(source: &str, expected: &str) {
    for entry in ["main.mjs", "main.cjs"] {
        Machine::new(&[(entry, source)]).every_way(entry).prints(expected);
    }
}

#[test]
fn every_kind_of_constant_survives() {
    prints_every_way(
        r"console.log(1.5, -0, 1e300, 2 ** 31, 5n, -7n, 123456789012345678901234567890n, '42', '');
          console.log(/(?<y>\d{4})-é/iu.exec('2020-É').groups.y, /[\u{1F600}-\u{1F64F}]/u.test('😀'));",
        "1.5 -0 1e+300 2147483648 5n -7n 123456789012345678901234567890n 42 \n2020 true",
    );
}

#[test]
fn strings_and_names_keep_their_exact_characters() {
    prints_every_way(
        r"const é = { 'Ã©': 1, é: 2, '日本': 3, '\ud800': 4, '\udc00x': 5, 'a\0b': 6, 7: 7, '😀': 8, length: 9 };
          const made = ['\xc3' + '\xa9', 'e\u0301'.normalize(), '日' + '本', String.fromCharCode(0xd800),
            String.fromCharCode(0xdc00, 120), ['a', 'b'].join('\0'), 3 + 4, String.fromCodePoint(0x1f600), 'len' + 'gth'];
          console.log(made.map((key) => é[key]).join(''), new Map([['日本', 1]]).get(made[2]), '\ud800'.length);",
        "123456789 1 1",
    );
}

#[test]
fn a_template_object_is_frozen_and_belongs_to_its_site() {
    prints_every_way(
        r"const tag = (parts) => parts, make = () => () => tag`a${1}\n\u{zz}é😀`;
          const [first, second] = [make()(), make()()];
          console.log(first === second, first === tag`a${1}\n\u{zz}é😀`, Object.isFrozen(first), Object.isFrozen(first.raw));
          console.log(JSON.stringify([first, first.raw]));",
        concat!("true false true true\n", r#"[["a",null],["a","\\n\\u{zz}é😀"]]"#),
    );
}

#[test]
fn classes_generators_and_closures_work() {
    prints_every_way(
        r"class A { static #count = 0; #x = 1; static { A.ready = true; } get #double() { return this.#x * 2; }
            static has(o) { return #x in o; } value() { return this.#double + ++A.#count; } }
          class B extends A { ['computed' + 1]() { return super.value(); } }
          function* counter() { for (let i = 0; ; i++) yield () => i; }
          async function* later() { yield await 3; }
          const [zero, one] = counter();
          later().next().then(({ value }) => console.log(A.ready, new B().computed1(), A.has({}), zero(), one(), value));",
        "true 3 false 0 1 3",
    );
}

#[test]
fn direct_eval_sees_the_variables_of_cached_code() {
    prints_every_way(
        r"const outer = 1;
          function f(argument) { let local = 3; { const inner = 4; return eval('outer + argument + local + inner'); } }
          console.log(f(2));",
        "10",
    );
}

#[test]
fn names_made_at_run_time_outgrow_the_pinned_atom_table() {
    prints_every_way(
        r"const many = {};
          for (let i = 0; i < 100_000; i++) many['name' + i] = i;
          console.log(many.name77, many.name99999, Symbol.for('name' + 5) === Symbol.for('name5'));",
        "77 99999 true",
    );
}

#[test]
fn functions_print_their_own_text() {
    let texts =
        ["function  f ( a /* é😀 */ ) { return a }", "async (x) =>  x", "class C { m ( ) { } }"];
    let source = format!(
        "\u{feff}#!/usr/bin/env preheat\r\n// 日本\r\nconst all = [{}];\r\n",
        texts.join(", ")
    );
    let source = source + "console.log([...all, all[2].prototype.m].join('|'));";
    prints_every_way(&source, &(texts.join("|") + "|m ( ) { }"));
}

#[test]
fn bytes_that_are_not_utf8_become_replacement_characters() {
    let machine = Machine::new(&[]);
    machine.write("main.mjs", b"// \xff\xfe\nconst f = () => '\xe9'; console.log(f(), String(f));");
    machine.every_way("main.mjs").prints("\u{fffd} () => '\u{fffd}'");
}

#[test]
fn stack_traces_name_this_checkout_and_the_right_lines() {
    let machine = Machine::new(&[
        (
            "main.mjs",
            "import fail from './lib.cjs';\n\nclass A {\n  run() { fail(); }\n}\nnew A().run();",
        ),
        ("lib.cjs", "module.exports = function fail() { throw new Error('boom'); };"),
    ]);
    let root = machine.root.display();
    let frames = [format!("at fail ({root}/lib.cjs:1:"), format!("at run ({root}/main.mjs:4:")];
    machine.every_way("main.mjs").fails_with(&[
        "Error: boom",
        &frames[0],
        &frames[1],
        "main.mjs:6:",
    ]);
}

#[test]
fn one_payload_serves_two_paths() {
    let same = "export const where = () => new Error().stack.match(/\\/(\\w+)\\.mjs/)[1];";
    let main = "import * as a from './a.mjs'; import * as b from './b.mjs'; console.log(a.where(), b.where());";
    let machine = Machine::new(&[("main.mjs", main), ("a.mjs", same), ("b.mjs", same)]);
    machine.every_way("main.mjs").prints("a b");
    assert_eq!(machine.stored("/payloads/").len(), 2);
}

#[test]
fn a_function_without_a_line_table_has_the_same_position_in_a_stack() {
    let main = "class A {}
                class B { field = null.x }
                for (const fail of [() => A(), () => new B()]) try { fail() } catch (e) { console.log(e.stack) }";
    let warm = Machine::new(&[("main.mjs", main)]).every_way("main.mjs");
    assert!(warm.is_warm().stdout.contains("main.mjs:1:1)"), "{}", warm.stdout);
}
