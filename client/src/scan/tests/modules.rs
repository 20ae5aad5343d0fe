//! Mentions, module syntax and positions.

use crate::scan::{
    MentionKind::{DynamicImport, Import, Require},
    Position, has_module_syntax, locate_export, locate_request, mentions,
};

#[test]
fn each_form_of_request_is_a_mention() {
    for (text, kind) in [
        ("import 'x'", Import),
        ("import from from 'x'", Import),
        ("import a, * as b from 'x' with { type: 'json' }", Import),
        ("import a,{b as c,'d e' as f,as as as,}from'x'", Import),
        ("export * from 'x'", Import),
        ("export * as from from 'x'", Import),
        ("export { default, a as 'b' } from 'x'", Import),
        ("await import('x', options)", DynamicImport),
        ("import(`x`)", DynamicImport),
        ("f(...require('x'))", Require),
    ] {
        let [mention] = &mentions(text)[..] else { panic!("not one mention in {text}") };
        assert_eq!((mention.specifier.as_str(), mention.kind), ("x", kind), "{text}");
        assert_eq!(Some(mention.offset + 1), text.rfind('x'), "{text}");
    }
}

#[test]
fn computed_specifiers_and_lookalikes_are_not_mentions() {
    for text in [
        "require('a' + b)",
        "import(`a${b}`)",
        "a.require('x'); a?.import('x'); this.#require('x')",
        "required('x'); érequire('x'); require.resolve('x')",
        "export { a }; 'x'",
        "export default 'x'",
    ] {
        assert_eq!(mentions(text), [], "{text}");
    }
}

#[test]
fn only_statements_and_import_meta_are_module_syntax() {
    for text in ["import'x'", "import a from 'x'", "f();export{}", "export let a", "f(import.meta)"]
    {
        assert!(has_module_syntax(text), "{text}");
    }
    for text in [
        "import('x')",
        "exports.a = 'export {}'",
        "a.import.meta; a.export\nb",
        "x = { import: 1, export() {} }",
        "class A { export\n b }",
    ] {
        assert!(!has_module_syntax(text), "{text}");
    }
}

fn at(line: u32, column: u32) -> Option<Position> {
    Some(Position { line, column })
}

#[test]
fn a_request_is_located_at_its_binding_or_else_its_specifier() {
    let text = "import('x'); 'é'; require('r');\r\n\
                import { a } from 'y';\n\
                import d, { b as a } from 'x';\n\
                export {\n  a as z } from 'x';";
    assert_eq!(locate_request(text, "x", None), at(3, 27));
    assert_eq!(locate_request(text, "r", None), at(1, 27));
    assert_eq!(locate_request(text, "x", Some("default")), at(3, 8));
    assert_eq!(locate_request(text, "x", Some("b")), at(3, 13));
    assert_eq!(locate_request(text, "x", Some("a")), at(5, 3));
    assert_eq!(locate_request(text, "x", Some("other")), at(3, 27));
    assert_eq!(locate_request(text, "absent", Some("a")), None);
}

#[test]
fn an_export_is_located_where_it_names_a_variable_if_it_does() {
    let text = "import { i } from 'x';\nexport { a as r } from 'x';\nexport { b as a, a as c };";
    assert_eq!(locate_export(text, "a"), at(3, 18));
    assert_eq!(locate_export(text, "r"), at(2, 15));
    assert_eq!(locate_export(text, "i"), None);
}
