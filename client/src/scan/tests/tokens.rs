//! Telling code from comments and literals.

use fastrand::Rng;

use crate::scan::{
    commonjs_exports, has_inline_source_map, has_module_syntax, locate_export, locate_request,
    mentions,
};

fn specifiers(text: &str) -> Vec<String> {
    mentions(text).into_iter().map(|mention| mention.specifier).collect()
}

/// Each text must mention `yes` once, and nothing else.
#[track_caller]
fn check(texts: &[&str]) {
    for text in texts {
        assert_eq!(specifiers(text), ["yes"], "{text}");
    }
}

#[test]
fn comments_and_strings_hide_their_contents() {
    check(&[
        "// require('no')\nrequire('yes')",
        "// — require('no')\u{2028}require('yes')",
        "/*/ require('no') */ require/**/(\u{a0}'yes' // \n)",
        "\u{feff}#!/bin/node `\nrequire('yes')",
        r#""\" require('no') \\"; require('yes')"#,
        "'a\\\r\n require(\"no\")'; require('yes')",
        "'unclosed\nrequire('yes')",
    ]);
}

#[test]
fn templates_nest() {
    check(&[
        "`require('no') $ \\${require('no')} ${require('yes')}`",
        "`${ {a: `${`}`} require('no')`} } require('no')`; require('yes')",
    ]);
}

#[test]
fn a_slash_starts_a_regular_expression_where_an_expression_is_due() {
    for before in [
        "",
        "x =",
        "f(",
        "return",
        "x => ",
        "if (f(x))",
        "for await (x of y)",
        "for (x of",
        "function f() {}",
        "case 1: {}",
        "[...",
        "`${",
    ] {
        check(&[&format!(r#"{before} /[/]\/require("no")'/g, require("yes")"#)]);
    }
}

#[test]
fn a_slash_divides_after_a_value() {
    for before in [
        "x", "f(x)", "x[0]", "1.", "x++", "'s'", "`t`", "/r/", "x.return", "x.if(y)", "of",
        "x = {}",
    ] {
        check(&[&format!("{before} / require('yes') / 2")]);
    }
}

#[test]
fn escapes_are_decoded() {
    let text = "import '\\x61\\u0062\\u{63}\\144\\0\\t\\q\\\r\n\\ud83d\\ude00\\u{1F600}é\\''";
    assert_eq!(specifiers(text), ["abcd\0\tq😀😀é'"]);
    check(&[r"import '\ud800'; import '\u{110000}'; import '\x+1'; import '\u1'; import 'yes'"]);
}

#[test]
fn an_inline_source_map_is_found_anywhere() {
    assert!(has_inline_source_map(
        "//# sourceMappingURL=a.map\n/*# sourceMappingURL=data:, */ f()"
    ));
    assert!(has_inline_source_map("//@ sourceMappingURL= DATA:application/json,{}"));
    assert!(has_inline_source_map("//#\u{a0}sourceMappingURL=data:,"));
    assert!(!has_inline_source_map(r"const isInline = /^[#@]\s+sourceMappingURL=data:/"));
    assert!(!has_inline_source_map("//# sourceMappingURL=data.js.map"));
    assert!(!has_inline_source_map("//# sourceMappingURL=ééé"));
    let prefix = "//# sourceMappingURL=data:application/json;base64,";
    assert!(!has_inline_source_map(&format!("'{prefix}' + map, `{prefix}${{map}}`")));
    assert!(has_inline_source_map(&format!("'{prefix}' + map, '{prefix}e30='")));
}

#[test]
fn deep_nesting_and_long_runs_are_scanned_to_the_end() {
    for piece in ["(", "{", "`${", "import {", "export { a,", "module.exports = {", "/[\n", "'\n"] {
        check(&[&format!("{}; require('yes')", piece.repeat(50_000))]);
    }
}

#[test]
fn noise_gets_an_answer_that_points_into_it() {
    let pieces: Vec<_> =
        "import|export|require(|module.exports=|exports|from|as|Object.keys(|'a'|a\
        |'|\"|`|${|{|}|(|)|[|]|/|*|\\|\\u|\\x|.|...|,|=|:|#!|1| |\n|\r|é|😀|\u{2028}"
            .split('|')
            .collect();
    let mut rng = Rng::with_seed(1);
    let mut found = 0;
    for _ in 0..30_000 {
        let text: String = (0..rng.usize(..24)).map(|_| *rng.choice(&pieces).unwrap()).collect();
        for mention in mentions(&text) {
            assert!(text[mention.offset..].starts_with(['\'', '"', '`']), "{text:?}");
            assert!(locate_request(&text, &mention.specifier, Some("a")).is_some(), "{text:?}");
            found += 1;
        }
        assert!(text.contains("port") || !has_module_syntax(&text), "{text:?}");
        assert!(text.contains("exports") || commonjs_exports(&text).names.is_empty(), "{text:?}");
        assert!(text.contains("export") || locate_export(&text, "a").is_none(), "{text:?}");
    }
    assert!(found > 20, "{found}");
}
