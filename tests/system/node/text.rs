//! A module's text is what Node would have decoded, whatever its bytes.

use super::either::Either;

const TEXTS: &[(&str, &[u8], &[u8])] = &[
    ("ascii", b"", b"plain"),
    ("latin1", b"", "façade ÿ\u{80}\u{a0}".as_bytes()),
    ("wide", b"", "€ 漢字 🦀 \u{2028}\u{feff}".as_bytes()),
    ("bom", b"\xef\xbb\xbf", b"marked"),
    ("two-boms", b"\xef\xbb\xbf\xef\xbb\xbf", "é".as_bytes()),
    ("shebang", b"#!/usr/bin/env node\r\n", b"script"),
    ("crlf", b"\r\n\r", b"one\r\ntwo\rthree"),
    ("nul", b"", b"a\0b"),
    ("not-utf8", b"// \xff\xfe\n", b"\xe9 \xc0\xaf \xed\xa0\x80 \xf0\x9f\xa6"),
];

#[test]
fn strings_positions_and_function_texts_survive_every_encoding() {
    let main = "import './ballast/index.mjs'; import './empty.mjs';
                for (const name of process.argv.slice(2)) {
                  const { called, idle } = (await import(`./${name}.mjs`)).default;
                  console.log(name, escape(called()), escape(called), escape(idle));
                }";
    let names: Vec<_> = TEXTS.iter().map(|(name, ..)| *name).collect();
    let line = format!("main.mjs {}", names.join(" "));
    for p in Either::each(&[("main.mjs", main), ("empty.mjs", "")]) {
        let start = p.spell("export default { called: () => `");
        for (name, prefix, text) in TEXTS {
            let middle = b"` + new Error().stack.match(/:\\d+:\\d+/), idle() { return `";
            let bytes = [prefix, start.as_bytes(), text, middle, text, b"`; } };"].concat();
            fs_err::write(p.root.join(p.spell(&format!("{name}.mjs"))), bytes).unwrap();
        }
        let run = p.warm(&line);
        assert_eq!(run.stdout.lines().count(), TEXTS.len(), "{}", run.stderr);
        assert!(run.stdout.contains("not-utf8 %uFFFD"), "{}", run.stdout);
    }
}

#[test]
fn a_file_saved_as_utf16_or_with_a_mark_before_its_shebang_ends_as_on_node() {
    for p in Either::each(&[("main.mjs", "import './ballast/index.mjs'; import './odd.mjs';")]) {
        let path = p.root.join(p.spell("odd.mjs"));
        let utf16: Vec<u8> = "\u{feff}let a;".encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs_err::write(&path, utf16).unwrap();
        p.twice("main.mjs").fails_with(&["SyntaxError"]);
        fs_err::write(&path, "\u{feff}#!/usr/bin/env node\n").unwrap();
        assert_eq!(p.twice("main.mjs").status, Some(p.is_commonjs.into()));
    }
}

#[test]
fn a_function_first_called_after_a_collection_finds_its_text() {
    let main = "import './ballast/index.mjs'; import late from './late.mjs';
                if (process.argv[2]) { gc(); gc(); console.log(late(), String(late).length); }";
    let late =
        format!("export default function () {{ return '{}'.length; }};", "ж".repeat(100_000));
    for p in Either::each(&[("main.mjs", main), ("late.mjs", &late)]) {
        p.cached("--expose-gc main.mjs").prints("");
        p.once("--expose-gc main.mjs call").prints("100000 100033").hit();
    }
}
