//! The exports of CommonJS files, oddities included.

use crate::scan::commonjs_exports;

/// Each case is a text, then its names and its re-exports, separated by spaces.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    for &(text, names, reexports) in cases {
        let found = commonjs_exports(text);
        assert_eq!(found.names.join(" "), names, "names of {text}");
        assert_eq!(found.reexports.join(" "), reexports, "re-exports of {text}");
    }
}

#[test]
fn assignments_count_in_any_scope() {
    check(&[
        ("exports.b = exports.a = 1; { module.exports['c'] = exports.b = 2 }", "b a c", ""),
        (r"exports.static = exports.é = exports['\u0061'] = 1", "static é a", ""),
        ("exports.a == 1; exports.b += 1; exports.c; exports[`d`] = 1", "a", ""),
        ("x.exports.a = x.module.exports.b = 1; f(...exports.c = 1); x. exports.d = 1", "d", ""),
    ]);
}

#[test]
fn an_object_literal_is_read_until_it_stops_being_simple() {
    check(&[
        ("module.exports = { a, b: x, 'c': y, ...z, default: true }", "a b c default", ""),
        ("module.exports = { a, b: 1, c }", "a", ""),
        ("module.exports = { a: x.y, b }", "a", ""),
        ("module.exports = { a: x , b }", "a", ""),
        ("module.exports = { a() {}, b }", "a", ""),
        ("module.exports = { get, get a() {}, b }", "get", ""),
        ("module.exports = { a, get b() {} }", "a", ""),
        ("module.exports = { ... x, a }", "", ""),
        ("module.exports = { ...require('x'), a, ...require('y') }", "a", "x y"),
        ("module.exports = { a: require('x'), b }", "a", "x"),
    ]);
}

#[test]
fn a_defined_property_counts_if_reading_it_is_harmless() {
    for (descriptor, names) in [
        ("{ value: f() }", "a"),
        ("{ enumerable: true, get: function get() { return x.y; }, }", "a"),
        ("{ get() { return x['y'] } }", "a"),
        ("{ get() { return f() } }", ""),
        ("{ get: () => x }", ""),
        ("{ enumerable: false, value: 1 }", ""),
    ] {
        check(&[(&format!("Object.defineProperty(exports, 'a', {descriptor})"), names, "")]);
    }
}

/// Node 24 differs from the `cjs-module-lexer` package here.
#[test]
fn a_complex_getter_does_not_withdraw_an_assigned_name() {
    let text = "exports.a = 1; Object.defineProperty(exports, 'a', { get() { return f() } })";
    check(&[(text, "a", "")]);
}

#[test]
fn assigning_the_module_forgets_earlier_reexports() {
    check(&[
        ("module.exports = require('x'); if (y) module.exports = require('y').z", "", "y"),
        ("exports.a = 1; __export(require('x')); module.exports = f", "a", ""),
    ]);
}

#[test]
fn typescript_star_exports_count_at_the_top_level() {
    check(&[
        ("tslib.__exportStar(require('x'), exports); __export(require('y'))", "", "x y"),
        ("{ __export(require('x')) } (0, tslib.__exportStar)(require('y'))", "", ""),
    ]);
}

#[test]
fn babel_and_rollup_star_exports_count_at_the_top_level() {
    let babel = "if (k === 'default' || k === '__esModule') return;";
    let guards = "if (Object.prototype.hasOwnProperty.call(names, k)) return;
                  if (k in exports && exports[k] === x[k]) return;";
    let assign = "exports[k] = x[k];";
    let define = "Object.defineProperty(exports, k, { enumerable: true, get: function () { return x[k]; } });";
    for (body, reexports) in [
        (format!("{babel} {assign}"), "x"),
        (format!("{babel} {guards} {define}"), "x"),
        (format!("if (k !== 'default') {assign}"), "x"),
        (format!("if (k !== 'default' && !exports.hasOwnProperty(k)) {define}"), "x"),
        (format!("if (k !== 'default' && !Object.hasOwnProperty.call(exports, k)) {define}"), "x"),
        (format!("{babel} exports[k] = other[k];"), ""),
        (assign.into(), ""),
    ] {
        let copy = format!("Object.keys(x).forEach(function (k) {{ {body} }});");
        check(&[
            (&format!("var x = require('x'); {copy}"), "", reexports),
            (&format!("const x = _interopRequireWildcard(require('x')); {copy}"), "", reexports),
            (&format!("var x = require('x'); {{ {copy} }}"), "", ""),
            (&format!("var y = require('x'); {copy}"), "", ""),
        ]);
    }
}
